"""Weights that show why the loops of a cover can never be merged.

On a two-coloured graph, any cover comes from any other by flipping alternating cycles. Give each vertex a
*level* that never falls along an alternating path, and rises wherever the path goes from one loop to another.
If that can be done, no alternating cycle joins two loops, and a path joins no more than there are levels.
"""

from collections.abc import Iterator

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.clock import Clock
from knightstour.model.graph import Graph
from knightstour.solving.cover import largest_cover, short_vertices
from knightstour.solving.merging import label_loops, merge_cover
from knightstour.solving.survey import survey
from knightstour.theory.problem import Witness

_MOST_WORK = 30_000_000  # Rounds times edges.
_MOST_VERTICES = 100_000


def weights(graph: Graph, clock: Clock, rng: np.random.Generator) -> Iterator[Witness]:
    """A candidate witness, for a loop or a path, if the graph has two colours and loops that stay apart."""
    if len(graph) > _MOST_VERTICES or (colour := survey(graph)[1]) is None:
        return
    links = largest_cover(graph, True, clock, rng)
    if len(short_vertices(links)) or merge_cover(graph, links, clock, rng) is not None:
        return
    if (level := _levels(graph, colour, links, clock)) is not None:
        # Now a move weighs the top level plus its rise, so the moves between loops are the heavy ones.
        weight = np.where(colour, level.max() - level, level)
        heavy = np.flatnonzero(weight)
        yield Witness("weights", tuple(heavy.tolist()), tuple(weight[heavy].tolist()))


def _levels(graph: Graph, colour: Mask, links: Ints, clock: Clock) -> Ints | None:
    """Longest paths, by Bellman and Ford. A path leaves one colour by unused edges, and the other by used."""
    sources, targets = graph.sources, graph.targets
    onward = colour[sources] != (links[sources] == targets[:, None]).any(axis=1)
    sources, targets = sources[onward], targets[onward]
    loop = label_loops(links)[0]
    rise = loop[sources] != loop[targets]
    level = np.zeros(len(graph), np.int64)
    for _ in range(min(len(graph), _MOST_WORK // len(sources))):
        clock.check()
        reached = level[sources] + rise
        if (reached <= level[targets]).all():
            return level
        np.maximum.at(level, targets, reached)
    return None
