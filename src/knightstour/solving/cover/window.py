"""A small part of a large cover by loops, which can be worked on as a graph of its own."""

import numpy as np

from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints, Mask


class Window:
    """The vertices that are `inside`, and one stand-in for each stretch of a loop that runs outside.

    A stand-in has only two neighbours, so every cover of the window keeps its links, and has as many loops
    as the whole cover would. Only one loop may leave the window: `main_loop` lists its vertices in order.
    """

    def __init__(self, graph: Graph, links: Ints, inside: Mask, main_loop: Ints) -> None:
        self._inside, self._vertices = inside, np.flatnonzero(inside)
        size = len(self._vertices)
        number = np.full(len(graph), -1, np.int32)
        number[self._vertices] = np.arange(size)

        in_window = inside[main_loop]
        leaving = np.flatnonzero(in_window & ~np.roll(in_window, -1))
        returning = np.flatnonzero(in_window & ~np.roll(in_window, 1))
        if returning[0] <= leaving[0]:
            returning = np.roll(returning, -1)
        ends = number[main_loop[np.concatenate([leaving, returning])]]
        stand_ins = np.tile(size + np.arange(len(leaving)), 2)

        sources, targets = _arcs_from(graph, self._vertices)
        sources, targets = number[sources[inside[targets]]], number[targets[inside[targets]]]
        self.graph = Graph.from_arcs(
            size + len(leaving),
            np.concatenate([sources, ends, stand_ins]),
            np.concatenate([targets, stand_ins, ends]),
        )
        own_links = number[links[self._vertices]]
        own_links[own_links < 0] = stand_ins[np.argsort(ends, kind="stable")]
        self.links = np.concatenate([own_links, np.column_stack(np.split(ends, 2))])

    def copy_into(self, links: Ints) -> None:
        """Bring the whole cover up to date with the window's."""
        rows, own_links = links[self._vertices], self.links[: len(self._vertices)]
        rows[self._inside[rows]] = self._vertices[own_links[own_links < len(self._vertices)]]
        links[self._vertices] = rows


def surroundings(graph: Graph, region: Mask, moves: int, most: int) -> Mask | None:
    """The vertices within so many moves of the region, or None if there are more than `most`."""
    near, border = region.copy(), np.flatnonzero(region)
    for _ in range(moves):
        if np.count_nonzero(near) > most:
            break
        reached = _arcs_from(graph, border)[1]
        fresh = np.zeros_like(near)
        fresh[reached[~near[reached]]] = True
        near |= fresh
        border = np.flatnonzero(fresh)
    return near if np.count_nonzero(near) <= most else None


def _arcs_from(graph: Graph, vertices: Ints) -> tuple[Ints, Ints]:
    firsts = graph.offsets[vertices]
    degrees = graph.offsets[vertices + 1] - firsts
    arcs = np.repeat(firsts - (np.cumsum(degrees) - degrees), degrees) + np.arange(degrees.sum())
    return np.repeat(vertices, degrees), graph.targets[arcs]
