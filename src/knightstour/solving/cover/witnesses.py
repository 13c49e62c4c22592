"""Witnesses that a cover by loops gives, if it cannot be completed or its loops cannot be merged."""

from collections.abc import Iterator

import numpy as np

from knightstour.check.problem import EXHAUSTED, Problem, Refuted, Witness
from knightstour.model.graph import Graph
from knightstour.reduce.survey import survey
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.cover.covering import alternating_reach, largest_cover
from knightstour.solving.cover.links import short_vertices
from knightstour.solving.cover.merging import label_loops, merge_cover
from knightstour.theory.obstructions import refute_by

_LOOPS_EXAMINED = 6
_FEWEST_VERTICES = 150  # To weigh. A smaller board is left to SAT, whose proof other programs can check.
_MOST_VERTICES = 100_000
_MOST_WORK = 20_000_000  # Rounds times edges, for one choice of loops.
_SIZES_TRIED = 6


def doubled(graph: Graph, clock: Clock, rng: np.random.Generator) -> tuple[Graph, Ints]:
    """A two-coloured graph with two copies of each vertex. It has a cover whenever the original has."""
    offsets = np.concatenate([graph.offsets, graph.offsets[1:] + graph.offsets[-1]])
    double = Graph(offsets, np.concatenate([graph.targets + len(graph), graph.targets]))
    return double, largest_cover(double, True, clock, rng)


def refute_by_cover(problem: Problem, graph: Graph, links: Ints) -> None:
    """Where a largest cover falls short, what the short vertices can reach is a crowded set."""
    short = short_vertices(links)
    if len(short) == 0:
        return
    root_sets = [*short[:_LOOPS_EXAMINED, None], *short[-_LOOPS_EXAMINED:, None], short]
    reaches = (alternating_reach(graph.offsets, graph.targets, links, roots) for roots in root_sets)
    crowds = sorted((reach[reach < len(problem.graph)] for reach in reaches), key=len)
    refute_by(problem, (Witness.of("crowded", crowd) for crowd in crowds))
    raise Refuted(EXHAUSTED)


def cuts(problem: Problem, graph: Graph, links: Ints, clock: Clock) -> Iterator[Witness]:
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
                yield Witness.of("cut", border)


def weights(graph: Graph, clock: Clock, rng: np.random.Generator) -> Iterator[Witness]:
    """Candidate witnesses, for a loop or a path, if the graph has two colours and loops that stay apart.

    Any other cover comes from this one by flipping alternating cycles, and a path by flipping one
    alternating path as well. Those flips must enter every loop. Choose some loops, and give each vertex a
    *level*: the most times that an alternating path can enter them on its way there. If the levels are
    finite, no cycle enters a chosen loop; if they stay below the number chosen, no path enters them all.
    """
    if not _FEWEST_VERTICES <= len(graph) <= _MOST_VERTICES or (colour := survey(graph)[1]) is None:
        return
    links = largest_cover(graph, True, clock, rng)
    if len(short_vertices(links)) or merge_cover(graph, links, clock, rng) is not None:
        return
    loop, sizes = label_loops(links)
    # An alternating path leaves one colour by unused edges, and the other by used ones.
    onward = graph.keeping(
        colour[graph.sources] != (links[graph.sources] == graph.targets[:, None]).any(axis=1)
    )
    # Loops of one size tend to be images of each other, in corners that no one path can reach.
    for chosen in [sizes > 0, *(sizes == size for size in np.unique(sizes)[:_SIZES_TRIED])]:
        entrances = chosen[loop] & ~colour
        if (level := _levels(onward, loop, entrances, clock)) is not None:
            # No unused move weighs less than the top level, or one less than that within a chosen loop.
            weight = np.where(colour, level.max() - level, level - entrances)
            heavy = np.flatnonzero(weight)
            yield Witness("weights", tuple(heavy.tolist()), tuple(weight[heavy].tolist()))


def _levels(onward: Graph, loop: Ints, entrances: Mask, clock: Clock) -> Ints | None:
    """Longest paths, by the method of Bellman and Ford. To start in a chosen loop is to enter it."""
    sources, targets = onward.sources, onward.targets
    rise = entrances[targets] & (loop[sources] != loop[targets])
    level = entrances.astype(np.int64)
    for _ in range(min(len(onward), _MOST_WORK // len(sources))):
        clock.check()
        reached = level[sources] + rise
        if (reached <= level[targets]).all():
            return level
        np.maximum.at(level, targets, reached)
    return None
