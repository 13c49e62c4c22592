"""The "ways left" rule, by which every search that goes a step at a time drops a hopeless path.

`ways[v]` counts the neighbours that could still be next to v in the tour: those that the path has not
left behind. An unvisited vertex with one way is a *dead end*, and has to be the last. So a path is lost at
its second dead end, and a loop at its first. A vertex on the path has VISITED added, so it never counts.
"""

import numpy as np

from knightstour.model.graph import Graph
from knightstour.reduce.survey import survey
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import inner_kernel

VISITED = 1 << 30


@inner_kernel
def leave(vertex: int, offsets: Ints, targets: Ints, ways: Ints) -> int:
    """Take a vertex from its neighbours' ways. Returns the dead ends made; a stranded vertex counts two."""
    dead_ends = 0
    for arc in range(offsets[vertex], offsets[vertex + 1]):
        ways[targets[arc]] -= 1
        dead_ends += (ways[targets[arc]] == 1) + 2 * (ways[targets[arc]] == 0)
    return dead_ends


@inner_kernel
def come_back(vertex: int, offsets: Ints, targets: Ints, ways: Ints) -> None:
    for arc in range(offsets[vertex], offsets[vertex + 1]):
        ways[targets[arc]] += 1


def possible_starts(graph: Graph, closed: bool) -> list[int]:
    """The vertices that the colours let a tour start from. A graph in parts has none."""
    part, colour = survey(graph.undirected())
    if part.any():
        return []
    everywhere = list(range(len(graph)))
    if colour is None:
        return everywhere
    larger = max(colour, ~colour, key=np.count_nonzero)
    surplus = 2 * np.count_nonzero(larger) - len(graph)
    if surplus == 0:
        return everywhere
    return list(np.flatnonzero(larger).tolist()) if surplus == 1 and not closed else []
