"""The complete solver for any graph: obstructions, then cover and merge, then exhaustive search."""

import contextlib
from collections.abc import Iterator
from itertools import chain

import numpy as np

from knightstour.check.problem import EXHAUSTED, Problem, Refuted, Witness
from knightstour.model.graph import Graph
from knightstour.outcome.errors import Undecided
from knightstour.reduce.closing import closed_graph, opened, possible_ends
from knightstour.reduce.subdividing import Ends, plain, relaxed
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.cover import alternating_reach, largest_cover
from knightstour.solving.links import short_vertices
from knightstour.solving.merging import label_loops, merge_cover
from knightstour.solving.survey import survey
from knightstour.solving.weighing import weights
from knightstour.theory.obstructions import dead_ends, forced_moves, refute_by, small_cuts

_LOOPS_EXAMINED = 6


def find_order(
    problem: Problem,
    clock: Clock,
    rng: np.random.Generator,
    ends: Ends | None = None,
    *,
    complete: bool = True,
    explain: bool = True,
) -> tuple[Ints, str]:
    """The vertices in the order of a tour, and the method that found it. Raises Refuted if there is none.

    `ends` narrows where a path may start and stop. Unless `complete`, a hard case raises Undecided.
    Unless `explain`, no time goes into looking for a witness once the answer is known.
    """
    size = len(problem.graph)
    if problem.closed and size < 3:
        raise Refuted(EXHAUSTED)
    if problem.graph.one_way or len(problem.graph.required):
        return _find_by_reduction(problem, clock, rng, ends, complete, explain)
    clock.check()
    colour = refute_cheaply(problem)
    clock.check()
    starts, stops = possible_ends(problem, colour)
    if size == 1:
        return starts, "cover-and-merge"
    two_coloured = colour is not None and ends is None
    graph = problem.graph if problem.closed else closed_graph(problem, *(ends or (starts, stops)))
    try:
        loop, method = _find_loop(problem, graph, two_coloured, clock, rng, complete)
    except Refuted as refuted:
        if explain and refuted.witness is EXHAUSTED:
            refute_by(problem, small_cuts(problem, clock))
        raise
    return loop if problem.closed else opened(loop, size), method


def _find_by_reduction(
    problem: Problem, clock: Clock, rng: np.random.Generator, ends: Ends | None, complete: bool, explain: bool
) -> tuple[Ints, str]:
    """Any witness is one for the relaxed problem, as the extra vertices would mean nothing to a reader."""
    refute_cheaply(relaxed(problem))
    reduction = plain(problem, ends)
    try:
        order, method = find_order(
            reduction.problem, clock, rng, reduction.ends, complete=complete, explain=False
        )
    except Refuted:
        if explain:
            with contextlib.suppress(Undecided):
                find_order(relaxed(problem), clock, rng, ends, complete=False)
        raise Refuted(EXHAUSTED) from None
    return reduction.restored(order), method


def refute_cheaply(problem: Problem) -> Mask | None:
    """Raise Refuted for what one pass over the graph shows. Returns its two colours, if it has them."""
    part, colour = survey(problem.graph)
    if part.any():
        sizes = np.bincount(part)
        smallest = np.flatnonzero(sizes == sizes[sizes > 0].min())[0]
        refute_by(problem, [_witness("unreachable", np.flatnonzero(part == smallest))])
    if colour is not None:
        surplus = 2 * int(colour.sum()) - len(colour)
        for marked, excess in ((True, surplus), (False, -surplus)):
            if excess + sum(colour[end] != marked for end in problem.fixed_ends) > (not problem.closed):
                refute_by(problem, [_witness("colours", np.flatnonzero(colour == marked))])
    refute_by(problem, dead_ends(problem))
    return colour


def _find_loop(
    problem: Problem, graph: Graph, two_coloured: bool, clock: Clock, rng: np.random.Generator, complete: bool
) -> tuple[Ints, str]:
    links = largest_cover(graph, two_coloured, clock, rng)
    if len(short_vertices(links)):
        refute_by(problem, forced_moves(problem, clock))
        _refute_cover(problem, *((graph, links) if two_coloured else _doubled(graph, clock, rng)))
    else:
        if (loop := merge_cover(graph, links, clock, rng, patience=6)) is not None:
            return loop, "cover-and-merge"
        refute_by(problem, chain(forced_moves(problem, clock), _cuts(problem, graph, links, clock)))
        if (loop := merge_cover(graph, links, clock, rng)) is not None:
            return loop, "cover-and-merge"
        refute_by(problem, weights(problem.graph, clock, rng))
    if not complete:
        raise Undecided("merging loops did not find a tour", "heuristic")
    from knightstour.solving.branching.restarts import try_restarts  # Few boards get this far.

    if (loop := try_restarts(graph, clock, rng)) is not None:
        return loop, "search"
    from knightstour.solving.sat.loops import find_loop

    return find_loop(graph, clock, rng, hint=links), "sat"


def _doubled(graph: Graph, clock: Clock, rng: np.random.Generator) -> tuple[Graph, Ints]:
    """A two-coloured graph with two copies of each vertex. It has a cover whenever the original has."""
    offsets = np.concatenate([graph.offsets, graph.offsets[1:] + graph.offsets[-1]])
    double = Graph(offsets, np.concatenate([graph.targets + len(graph), graph.targets]))
    return double, largest_cover(double, True, clock, rng)


def _refute_cover(problem: Problem, graph: Graph, links: Ints) -> None:
    """Where a largest cover falls short, what the short vertices can reach is a crowded set."""
    short = short_vertices(links)
    if len(short) == 0:
        return
    root_sets = [*short[:_LOOPS_EXAMINED, None], *short[-_LOOPS_EXAMINED:, None], short]
    reaches = (alternating_reach(graph.offsets, graph.targets, links, roots) for roots in root_sets)
    crowds = sorted((reach[reach < len(problem.graph)] for reach in reaches), key=len)
    refute_by(problem, (_witness("crowded", crowd) for crowd in crowds))
    raise Refuted(EXHAUSTED)


def _cuts(problem: Problem, graph: Graph, links: Ints, clock: Clock) -> Iterator[Witness]:
    """The borders of the loops that would not merge, and of what alternating paths reach from them."""
    size = len(problem.graph)
    loop, sizes = label_loops(links)
    sources, targets = problem.graph.sources, problem.graph.targets
    for stray in np.argsort(sizes, kind="stable")[:_LOOPS_EXAMINED]:
        members = np.flatnonzero(loop == stray)
        roots = [members[:1], links[members[0], :1].astype(np.int64)]
        for region in [members, *(alternating_reach(graph.offsets, graph.targets, links, r) for r in roots)]:
            clock.check()
            inside = np.zeros(len(graph), bool)
            inside[region] = True
            border = np.flatnonzero(np.bincount(targets[inside[sources] & ~inside[targets]]))
            if len(border) <= min(len(region), size - len(region)):
                yield _witness("cut", border)


def _witness(kind: str, vertices: Ints) -> Witness:
    return Witness(kind, tuple(vertices.tolist()))
