"""Any board, piece and clues: from a request to a graph problem, and its answer back again."""

from dataclasses import dataclass

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock
from knightstour.model.errors import NoTour, Undecided
from knightstour.model.graph import Graph, MoveGraph
from knightstour.model.request import Request
from knightstour.model.tour import Tour, checked_tour
from knightstour.solving.closing import turned
from knightstour.solving.clues import clue_places, fit_clues, refute_clue_gaps
from knightstour.solving.hamilton import find_order
from knightstour.solving.survey import survey
from knightstour.theory.explanations import explain
from knightstour.theory.problem import Problem, Refuted


@dataclass(frozen=True)
class Remainder:
    """What is left to solve once the clues that run on from each end are taken as played."""

    problem: Problem
    vertices: Ints  # The whole graph's vertex for each of the problem's.
    before: list[int]
    after: list[int]

    def whole(self, order: Ints) -> Ints:
        return np.concatenate([self.before, self.vertices[order], self.after]).astype(np.int64)


def remainder(graph: Graph, closed: bool, clues: dict[int, int]) -> Remainder:
    """Clues away from the ends are ignored. In a closed tour the two runs are one, round the seam."""
    size = len(graph)
    head = next(place for place in range(size + 1) if place not in clues)
    tail = next(
        place for place in range(size - head + 1) if size - 1 - place not in clues or head + place == size
    )
    opening = [clues[place] for place in range(head)]
    closing = [clues[place] for place in range(size - tail, size)]
    if closed:
        run = closing + opening
        if len(run) < 2:
            return Remainder(Problem(graph, True), np.arange(size), [], [])
        opening, closing = run[1:], run[:1]
    keep = np.ones(size, bool)
    keep[opening[:-1] + closing[1:]] = False
    vertices = np.flatnonzero(keep)
    first, last = (int(np.searchsorted(vertices, run[0])) if run else None for run in (opening[-1:], closing))
    problem = Problem(graph if keep.all() else graph.restricted(keep), False, first, last)
    return Remainder(problem, vertices, opening[:-1], closing[1:])


def solve_on_graph(
    request: Request, graph: MoveGraph, clock: Clock, rng: np.random.Generator, **effort: bool
) -> Tour:
    """`effort` holds the keywords `complete` and `explain` of `find_order`."""
    clues = clue_places(request, graph)
    if len(clues) > 1 and (request.closed or request.inner_clues or len(graph) == 2):
        refute_clue_gaps(request, graph, survey(graph)[1], clock)
    left = remainder(graph, request.closed, clues)
    try:
        order, method = find_order(left.problem, clock, rng, None, **effort)
        order = left.whole(order)
        if request.closed and clues:
            order = turned(order, clues[min(clues)], min(clues))
        if any(order[place] != vertex for place, vertex in clues.items()):
            if not effort.get("complete", True):
                raise Undecided("the tour that merging loops gives does not fit the clues", "heuristic")
            order, method = fit_clues(request, graph, survey(graph)[1], clock, rng)
    except Refuted as refuted:
        reason = explain(request, left.problem, refuted.witness, graph.squares(left.vertices))
        raise NoTour(reason, request) from None
    return checked_tour(request, graph.squares(order), method)
