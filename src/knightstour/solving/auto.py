"""The choice of method."""

import contextlib
from dataclasses import replace

import numpy as np

from knightstour.check.tours import checked_tour
from knightstour.model.graph import move_graph
from knightstour.model.limits import MAX_TOURED_SQUARES
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import LimitError, NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.runtime.clock import Clock
from knightstour.solving.pawn import pawn_tours
from knightstour.solving.tiles import tiled_tour
from knightstour.theory.rectangles import refute_rectangle

_RIDER_SHORTCUT_SQUARES = 400
_RIDER_SHORTCUT_REACH = 3


def find_tour(request: Request, clock: Clock, seed: int | None = None) -> Tour:
    """A checked tour that obeys every rule. Raises NoTour with a proof, or Undecided."""
    if not (request.symmetry or request.halves):
        return construct(request, seed) or _search(request, clock, seed)
    from knightstour.solving.halves import halves_tour
    from knightstour.solving.symmetric import require_symmetric_board, symmetric_tour

    if request.symmetry:
        require_symmetric_board(request, clock)
    # A board with no tour at all has a better reason than these rules could give.
    simpler = replace(request, symmetry=None) if request.symmetry else replace(request, halves=False)
    tour = find_tour(simpler, clock, seed)
    if request.symmetry:
        return symmetric_tour(request, tour, clock, seed)
    return halves_tour(request, clock, seed)


def construct(request: Request, seed: int | None = None) -> Tour | None:
    """Answer with no search, where a theorem or a construction applies."""
    board = request.board
    if board.size > MAX_TOURED_SQUARES:
        raise LimitError(f"the board is past the limit of {MAX_TOURED_SQUARES:,} squares")
    if request.closed and board.size < 3:
        raise NoTour(Reason("too-small", "A closed tour has at least 3 squares."), request)
    if board.size == 1 and not request.symmetry:
        return checked_tour(request, board.squares(), "blocks")
    if request.piece.forward_only and request.rules <= {"clues"}:
        return checked_tour(request, pawn_tours(request)[0], "blocks")
    if request.is_plain:
        refute_rectangle(request)
        return tiled_tour(request, seed)
    return None


def _search(request: Request, clock: Clock, seed: int | None) -> Tour:
    from knightstour.solving.general import solve_on_graph

    board, rng = request.board, np.random.default_rng(seed or 0)
    if board.is_rectangle and (board.required or board.forbidden):
        _refute_without_moves(request)
    if request.piece.rides and board.size > _RIDER_SHORTCUT_SQUARES and not board.required:
        # A rider's whole graph is huge, and its short moves nearly always suffice.
        graph = move_graph(board, request.piece, clock, reach=_RIDER_SHORTCUT_REACH)
        with contextlib.suppress(NoTour, Undecided):
            return solve_on_graph(request, graph, clock, rng, complete=False)
    return solve_on_graph(request, request.graph(clock), clock, rng)


def _refute_without_moves(request: Request) -> None:
    """What a theorem rules out on the bare rectangle, no further rule allows."""
    start = {1: request.start} if request.start else {}
    refute_rectangle(replace(request, board=request.board.replace(clues=start, required=(), forbidden=())))
