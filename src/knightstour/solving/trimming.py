"""Drop a few squares from a shape that has no tour, each chosen from the reason why it has none."""

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.clock import Clock, report
from knightstour.model.errors import InputError, NoTour, Undecided
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.solving.auto import find_tour
from knightstour.solving.general import solve_on_graph
from knightstour.solving.survey import survey

_SQUARES_FOR_RETRIES = 4000  # A small board is trimmed several times, and the least loss kept.
_MOST_TRIES = 12


def trimmed_tour(request: Request, clock: Clock, seed: int | None) -> Tour:
    """A tour of the whole board if it has one, else of most of it. The loss is small, not proved least."""
    if request.inner_clues or request.piece.forward_only:
        raise InputError("trimming keeps a start and an end, but no clues or played path, and no pawn")
    try:
        return find_tour(request, clock, seed)
    except NoTour as proof:
        failure = proof
    rng = np.random.default_rng(seed or 0)
    tries = min(_MOST_TRIES, 1 + _SQUARES_FOR_RETRIES // request.board.size)
    tours = [tour for _ in range(tries) if (tour := _trim(request, clock, rng))]
    if not tours:
        raise failure
    best = max(tours, key=len)
    best.dropped = tuple(map(tuple, np.argwhere(request.board.mask() & ~best.board.mask()).tolist()))
    return best


def _trim(request: Request, clock: Clock, rng: np.random.Generator) -> Tour | None:
    while True:
        board = request.board
        graph = move_graph(board, request.piece, clock)
        report(f"trimming: {board.size:,} squares left")
        try:
            return solve_on_graph(request, graph, clock, rng, complete=False)
        except (NoTour, Undecided) as obstacle:
            clock.check()
            kind, marked = obstacle.reason.kind, [graph.vertex(square) for square in obstacle.reason.squares]
        free = np.ones(len(graph), bool)
        free[[graph.vertex(square) for square in board.clues.values()]] = False
        drop = _to_drop(request, graph, kind, np.array(marked, int), free, rng)
        if len(drop) == 0 or board.size - len(drop) < (3 if request.closed else max(1, len(board.clues))):
            return None
        holes = ~board.mask()
        holes.flat[graph.cells[drop]] = True
        ends = {1: request.start, board.size - len(drop): request.end} if request.end else {1: request.start}
        clues = {step: square for step, square in ends.items() if square is not None}
        request = Request(board.replace(holes=holes, clues=clues), request.piece, request.closed)


def _to_drop(
    request: Request, graph: MoveGraph, kind: str, marked: Ints, free: Mask, rng: np.random.Generator
) -> Ints:
    if kind == "unreachable":
        part = survey(graph)[0]
        kept = np.bincount(part).argmax() if free.all() else part[~free][0]
        return np.flatnonzero((part != kept) & free)
    suspects = marked if kind in ("colours", "dead-ends", "crowded", "forced") else np.arange(len(graph))
    suspects = rng.permutation(suspects[free[suspects]])
    suspects = suspects[np.argsort(graph.degrees[suspects], kind="stable")]  # The most awkward go first.
    if kind == "dead-ends":
        return suspects[: max(1, len(suspects) - (0 if request.closed else 2))]
    if kind == "colours":
        return suspects[: max(1, (2 * len(marked) - len(graph)) // 2)]
    return suspects[:1]
