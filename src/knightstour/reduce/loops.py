"""Every count is a count of loops through all the vertices of some graph. This builds those graphs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knightstour.runtime.arrays import Ints


@dataclass(frozen=True, eq=False)
class Loops:
    """Undirected loops through every vertex.

    The first vertices are squares, at `places`. Any others are *hubs*, which stand for the gap between
    the two ends of a path.
    """

    places: Ints  # (squares, images, axes): on a folded board a vertex stands for several squares.
    size: int
    edges: Ints  # Rows (vertex, vertex, parity). Two vertices may have several.
    tied: tuple[int, int] | None = None  # A link, not among the edges, that every loop uses.
    parity: int = 0  # Count only the loops whose edges' parities add up to this, modulo 2.

    def neighbours(self) -> list[list[int]]:
        near: list[set[int]] = [set() for _ in range(self.size)]
        for one, other in self.edges[:, :2].tolist():
            near[one].add(other)
            near[other].add(one)
        return [sorted(others) for others in near]


def closed_loops(places: Ints, moves: Ints, parities: Ints | int = 0, parity: int = 0) -> Loops:
    edges = np.column_stack([moves, np.broadcast_to(parities, len(moves))]).astype(np.int64)
    return Loops(places, len(places), edges, parity=parity)


def path_loops(places: Ints, moves: Ints, starts: Sequence[int], stops: Sequence[int]) -> Loops:
    """One loop for each path from a start to a stop. If the two lists are equal, for each undirected path."""
    size, edges = len(places), closed_loops(places, moves).edges

    def spokes(hub: int, ends: Sequence[int]) -> Ints:
        return np.array([(end, hub, 0) for end in ends], np.int64).reshape(-1, 3)

    if list(starts) == list(stops):
        return Loops(places, size + 1, np.concatenate([edges, spokes(size, starts)]))
    tips = []
    for ends in (starts, stops):
        tips.append(ends[0] if len(ends) == 1 else size)
        if len(ends) != 1:
            edges, size = np.concatenate([edges, spokes(size, ends)]), size + 1
    return Loops(places, size, edges, (tips[0], tips[1]))
