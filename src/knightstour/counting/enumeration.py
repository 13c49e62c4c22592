"""Tours one at a time, in lexicographic order."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock, report
from knightstour.model.errors import NoTour
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.request import Request
from knightstour.solving.clues import clue_places
from knightstour.solving.depth_first import DepthFirst
from knightstour.solving.general import solve_on_graph
from knightstour.solving.pawn import pawn_tours

SLICE = 1_000_000
_PATIENCE = 200_000  # Nodes with no tour before the solver is asked whether the branch is lost.
_BATCH_SQUARES = 1 << 16


def searched_request(request: Request, graph: MoveGraph) -> DepthFirst:
    """A loop has no first square of its own, so with no clue it is read from the first of the board."""
    clues = clue_places(request, graph)
    return DepthFirst(graph, request.closed, clues or ({0: 0} if request.closed else {}))


def enumerate_tours(request: Request, clock: Clock) -> Iterator[Ints]:
    """Each directed tour as squares, so as many as `count` says."""
    return itertools.chain.from_iterable(tour_batches(request, clock))


def tour_batches(request: Request, clock: Clock) -> Iterator[Ints]:
    """The same tours, a stack of them at a time."""
    if request.piece.forward_only:
        tours = pawn_tours(request)
        yield from (path[None] for path in itertools.islice(tours, 1 if request.closed else None))
        return
    graph = move_graph(request.board, request.piece, clock)
    search = searched_request(request, graph)
    while not search.finished:
        clock.check()
        found = search.tours(_PATIENCE, max(1, _BATCH_SQUARES // len(graph)))
        if len(found):
            yield graph.squares(found)
        elif not request.inner_clues and not search.finished:
            report("searching")
            search.abandon(_first_lost_step(request, graph, search.path, clock))


def _first_lost_step(request: Request, graph: MoveGraph, path: Ints, clock: Clock) -> int:
    """The length of the shortest beginning of the path that no tour has, or one more than its length."""
    steps = list(enumerate(map(tuple, graph.squares(path).tolist()), 1))
    low, high = 0, len(path) + 1
    while high - low > 1:
        middle = (low + high) // 2
        begun = replace(
            request, board=request.board.replace(clues=request.board.clues | dict(steps[:middle]))
        )
        try:
            solve_on_graph(begun, graph, clock, np.random.default_rng(0), explain=False)
            low = middle
        except NoTour:
            high = middle
    return high


def count_by_search(search: DepthFirst, clock: Clock, nodes: float = np.inf) -> int:
    """The tours in the next `nodes` nodes of the search."""
    tours = done = 0
    while not search.finished and done < nodes:
        clock.check()
        report(f"searching: {tours:,} tours in {done:,} moves")
        tours += search.count(SLICE)
        done += SLICE
    return tours
