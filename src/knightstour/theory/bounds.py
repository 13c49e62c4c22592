"""Bounds on the number of tours."""

import math
from dataclasses import dataclass

from knightstour.model.piece import KNIGHT
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError

MAX_BOUND_SQUARES = 40_000


@dataclass(frozen=True)
class Bound:
    """A bound on undirected tours. `value` is None where only its growth is known."""

    source: str
    kind: str  # "upper" or "lower"
    value: int | None
    text: str


def known_bounds(request: Request) -> list[Bound]:
    board = request.board
    if board.clues:
        raise InputError("the bounds are for undirected tours, so they cannot take a start, an end or clues")
    request.refuse("the bounds", "required", "symmetry", "halves")
    if board.size > MAX_BOUND_SQUARES:
        raise LimitError(f"bounds are worked out for boards of up to {MAX_BOUND_SQUARES:,} squares")
    moves = len(request.graph().edges())
    used = board.size - (not request.closed)
    choices = f"a tour picks {used:,} of the {moves:,} moves"
    bounds = [Bound("Jaenisch (1862)", "upper", math.comb(moves, used), choices)]
    side, source = board.shape[0], "Kyek, Parberry and Wegener (1997)"
    is_square = board.is_rectangle and board.shape == (side, side) and not board.forbidden
    if request.closed and request.piece == KNIGHT and is_square:
        if side == 8:
            bounds.append(Bound(source, "upper", 3019 * 10**19, "their published bound for this board"))
        if side % 2 == 0 and side >= 6:
            text = "on even n x n boards the number grows at least as fast as 1.3535^(n^2)"
            bounds.append(Bound(source, "lower", None, f"{text}, up to a constant factor"))
    return bounds
