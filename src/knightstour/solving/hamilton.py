"""The complete solver for any graph: obstructions, then cover and merge, then exhaustive search."""

import contextlib
from itertools import chain

import numpy as np

from knightstour.check.problem import EXHAUSTED, Problem, Refuted
from knightstour.model.graph import Graph
from knightstour.outcome.errors import Undecided
from knightstour.reduce.loops import closed_graph, opened, possible_ends
from knightstour.reduce.subdividing import plain, relaxed
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.cover.covering import largest_cover
from knightstour.solving.cover.links import short_vertices
from knightstour.solving.cover.merging import merge_cover
from knightstour.solving.cover.witnesses import cuts, doubled, refute_by_cover, weights
from knightstour.theory.obstructions import forced_moves, refute_by, refute_cheaply, small_cuts


def find_order(
    problem: Problem, clock: Clock, rng: np.random.Generator, *, complete: bool = True, explain: bool = True
) -> tuple[Ints, str]:
    """The vertices in the order of a tour, and the method that found it. Raises Refuted if there is none.

    Unless `complete`, a hard case raises Undecided. Unless `explain`, no time goes into looking for a
    witness once the answer is known.
    """
    size = len(problem.graph)
    if problem.closed and size < 3:
        raise Refuted(EXHAUSTED)
    if problem.graph.one_way or len(problem.graph.required):
        return _find_by_reduction(problem, clock, rng, complete, explain)
    clock.check()
    colour = refute_cheaply(problem)
    clock.check()
    if size == 1:
        return np.arange(1), "cover-and-merge"
    two_coloured = colour is not None and problem.allowed_ends is None
    graph = problem.graph if problem.closed else closed_graph(problem.graph, *possible_ends(problem, colour))
    try:
        loop, method = _find_loop(problem, graph, two_coloured, clock, rng, complete)
    except Refuted as refuted:
        if explain and refuted.witness is EXHAUSTED:
            refute_by(problem, small_cuts(problem, clock))
        raise
    return loop if problem.closed else opened(loop, size), method


def _find_by_reduction(
    problem: Problem, clock: Clock, rng: np.random.Generator, complete: bool, explain: bool
) -> tuple[Ints, str]:
    """Any witness is one for the relaxed problem, as the extra vertices would mean nothing to a reader."""
    refute_cheaply(relaxed(problem))
    reduction = plain(problem)
    try:
        order, method = find_order(reduction.problem, clock, rng, complete=complete, explain=False)
    except Refuted:
        if explain:
            with contextlib.suppress(Undecided):
                find_order(relaxed(problem), clock, rng, complete=False)
        raise Refuted(EXHAUSTED) from None
    return reduction.restored(order), method


def _find_loop(
    problem: Problem, graph: Graph, two_coloured: bool, clock: Clock, rng: np.random.Generator, complete: bool
) -> tuple[Ints, str]:
    links = largest_cover(graph, two_coloured, clock, rng)
    if len(short_vertices(links)):
        refute_by(problem, forced_moves(problem, clock))
        refute_by_cover(problem, *((graph, links) if two_coloured else doubled(graph, clock, rng)))
    else:
        if (loop := merge_cover(graph, links, clock, rng, patience=6)) is not None:
            return loop, "cover-and-merge"
        refute_by(problem, chain(forced_moves(problem, clock), cuts(problem, graph, links, clock)))
        if (loop := merge_cover(graph, links, clock, rng)) is not None:
            return loop, "cover-and-merge"
        refute_by(problem, weights(problem.graph, clock, rng))
    if not complete:
        raise Undecided("merging loops did not find a tour", "heuristic")
    from knightstour.solving.branching.search import try_restarts  # Few boards get this far.

    if (loop := try_restarts(graph, clock, rng)) is not None:
        return loop, "search"
    from knightstour.solving.sat.loops import find_loop

    return find_loop(graph, clock, rng, hint=links), "sat"
