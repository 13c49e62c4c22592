"""Weights that show why the loops of a cover can never be merged.

On a two-coloured graph, any other cover comes from this one by flipping alternating cycles, and a path by
flipping one alternating path as well. Those flips must enter every loop. Choose some loops, and give each
vertex a *level*: the most times that an alternating path can enter them on its way there. If the levels are
finite, no cycle enters a chosen loop; if they stay below the number chosen, no path enters them all.
"""

from collections.abc import Iterator

import numpy as np

from knightstour.check.problem import Witness
from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.cover import largest_cover
from knightstour.solving.links import short_vertices
from knightstour.solving.merging import label_loops, merge_cover
from knightstour.solving.survey import survey

_FEWEST_VERTICES = 150  # A smaller board is left to SAT, whose proof other people's programs can check.
_MOST_VERTICES = 100_000
_MOST_WORK = 20_000_000  # Rounds times edges, for one choice of loops.
_SIZES_TRIED = 6


def weights(graph: Graph, clock: Clock, rng: np.random.Generator) -> Iterator[Witness]:
    """Candidate witnesses, for a loop or a path, if the graph has two colours and loops that stay apart."""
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
