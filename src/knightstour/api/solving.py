"""One tour: finding it, finding a place in it, and where it can start."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from knightstour.api.inputs import BoardLike, PieceLike, make_request, read_board, several, whole_number
from knightstour.model.board import Board
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, NoTour, quoted
from knightstour.model.request import Request
from knightstour.model.squares import Square, SquareLike, is_square_name
from knightstour.model.tour import Tour
from knightstour.solving.auto import construct, find_tour
from knightstour.solving.tiles.building import no_blocks

METHODS = ("auto", "blocks", "backtracking", "warnsdorff", "neural")


def solve(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    path: str | Sequence[SquareLike] = (),
    method: str = "auto",
    symmetry: str | None = None,
    halves: bool = False,
    trim: bool = False,
    seed: int | None = None,
    time_limit: float | None = None,
    tie_break: str | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
) -> Tour:
    """A checked tour. Raises NoTour, with its reason, if there is none, and Undecided if time runs out.

    `path` holds the squares played so far: a list, or anything that `verify` reads.
    A plain rectangle takes constant time and memory; most other
    boards take time about linear in their size.

    >>> solve("5x6", closed=True, start="a1").grid().shape
    (5, 6)
    """
    board = read_board(board, topology=topology)
    played = played_squares(path, board)
    request = make_request(board, piece=piece, closed=closed, start=start, end=end, played=played)
    clock = Clock(time_limit)
    seed = None if seed is None else whole_number(seed, "the seed")
    _check_choices(
        method, symmetry, halves, trim, tie_break is not None or attempts is not None or merge_loops
    )
    if symmetry is not None:
        from knightstour.solving.symmetric import symmetric_tour

        return symmetric_tour(request, symmetry, clock, seed)
    if halves:
        from knightstour.solving.halves import halves_tour

        return halves_tour(request, clock, seed)
    if trim:
        from knightstour.solving.trimming import trimmed_tour

        return trimmed_tour(request, clock, seed)
    if method == "auto":
        return find_tour(request, clock, seed)
    if method == "blocks":
        return _blocks(request, seed)
    from knightstour.solving.classic import run_classic

    return run_classic(request, method, clock, seed, tie_break, attempts, merge_loops)


def played_squares(path: str | Sequence[SquareLike], board: Board) -> Sequence[SquareLike]:
    if not isinstance(path, str):
        return several(path, "the path")
    if all(map(is_square_name, path.split())):
        return path.split()
    from knightstour.api.checking import verify

    verdict = verify(path, board=board, time_limit=1e-9)  # Only its reading is wanted, not its search.
    if faults := [
        fault for fault in verdict.errors if fault.kind not in ("unvisited", "illegal-move", "clue")
    ]:
        raise InputError(f"the played path is not a path: {faults[0].text}")
    return list(verdict.path.tolist())


def _check_choices(method: str, symmetry: str | None, halves: bool, trim: bool, tuned: bool) -> None:
    from knightstour.theory.symmetries import NAMES

    if method not in METHODS:
        raise InputError(f"unknown method {quoted(method)}: choose from {', '.join(METHODS)}")
    if symmetry is not None and symmetry not in NAMES:
        raise InputError(f"unknown symmetry {quoted(symmetry)}: choose from {', '.join(NAMES)}")
    chosen = {"symmetry": symmetry, "halves": halves, "trim": trim, f"the method {method}": method != "auto"}
    if len(wanted := [name for name, value in chosen.items() if value]) > 1:
        raise InputError(f"{wanted[0]} and {wanted[1]} each need their own search, so choose one")
    if tuned and method in ("auto", "blocks"):
        raise InputError("tie-breaks, attempts and merging loops belong to the methods warnsdorff and neural")


def _blocks(request: Request, seed: int | None) -> Tour:
    if tour := construct(request, seed):
        return tour
    raise no_blocks(request)


class Place(NamedTuple):
    step: int
    square: Square


def locate(
    board: BoardLike,
    *,
    steps: Iterable[int] = (),
    squares: Iterable[SquareLike] = (),
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
) -> list[Place]:
    """Places in the tour that `solve` gives: first the steps (from 1), then the squares.

    >>> locate("1000000000x1000000000", start="0,0", steps=[1])
    [Place(step=1, square=(0, 0))]
    """
    request = make_request(board, piece=piece, topology=topology, closed=closed, start=start, end=end)
    wanted_steps = [whole_number(step, "a step", 1, request.board.size) for step in several(steps, "steps")]
    wanted_squares = [request.board.square(square) for square in several(squares, "squares")]
    tour = solve(request.board, piece=piece, closed=closed, seed=seed, time_limit=time_limit)
    return [Place(step, tour[step - 1]) for step in wanted_steps] + [
        Place(tour.index(square) + 1, square) for square in wanted_squares
    ]


def starts(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    end: SquareLike | None = None,
    time_limit: float | None = None,
) -> list[Square]:
    """The squares that a tour can start from, in reading order. Empty if there is no tour.

    >>> len(starts("5x5"))
    13
    """
    from knightstour.solving.starts import working_starts

    request = make_request(board, piece=piece, topology=topology, closed=closed, end=end)
    try:
        return list(map(tuple, np.argwhere(working_starts(request, Clock(time_limit))).tolist()))
    except NoTour:
        return []
