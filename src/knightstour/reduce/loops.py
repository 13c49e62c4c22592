"""Every engine looks for loops, so an open tour becomes one: extra vertices, the *hubs*, join its two ends.

A sweep takes as few hubs as will do (`path_loops`), and the solver a chain of them (`closed_graph`).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.problem import Ends, Problem
from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints, Mask


@dataclass(frozen=True, eq=False)
class Loops:
    """Undirected loops through every vertex.

    The first vertices are squares, at `places`. Any others are hubs.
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


def spokes(ends: Sequence[int] | Ints, hub: int) -> Ints:
    """A row (end, hub) for each end."""
    return np.column_stack([ends, np.full(len(ends), hub)]).astype(np.int64)


def path_loops(places: Ints, moves: Ints, starts: Sequence[int], stops: Sequence[int]) -> Loops:
    """One loop for each path from a start to a stop. If the two lists are equal, for each undirected path."""
    size, tips = len(places), []
    if list(starts) == list(stops):
        return replace(closed_loops(places, np.concatenate([moves, spokes(starts, size)])), size=size + 1)
    for ends in (starts, stops):
        tips.append(ends[0] if len(ends) == 1 else size)
        if len(ends) != 1:
            moves, size = np.concatenate([moves, spokes(ends, size)]), size + 1
    return replace(closed_loops(places, moves), size=size, tied=(tips[0], tips[1]))


def possible_ends(problem: Problem, colour: Mask | None) -> Ends:
    """Where the path may start, and where it may stop. With no end fixed, it may be found reversed."""
    if problem.allowed_ends:
        return problem.allowed_ends
    size, first, last = len(problem.graph), problem.first, problem.last
    starts = stops = np.arange(size)
    if colour is not None:
        if size % 2:
            start_colour = 2 * colour.sum() > size
        else:
            start_colour = colour[first] if first is not None else last is not None and not colour[last]
        starts = np.flatnonzero(colour == start_colour)
        stops = starts if size % 2 else np.flatnonzero(colour != start_colour)
    starts, stops = (ends[ends < size - problem.inner] for ends in (starts, stops))
    return starts if first is None else np.array([first]), stops if last is None else np.array([last])


def closed_graph(graph: Graph, starts: Ints, stops: Ints) -> Graph:
    """The graph with extra vertices after its own: a chain from the starts to the stops.

    The chain has 3 or 4 vertices, to keep the total even and so a two-coloured graph two-coloured.
    """
    chain = len(graph) + np.arange(4 - len(graph) % 2)
    edges = [spokes(starts, chain[0]), spokes(stops, chain[-1]), np.column_stack([chain[:-1], chain[1:]])]
    here, there = np.concatenate(edges).T
    sources, targets = np.concatenate([here, there]), np.concatenate([there, here])
    offsets = np.concatenate([graph.offsets, np.full(len(chain), graph.offsets[-1])])
    order = np.argsort(sources, kind="stable")
    added = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=chain[-1] + 1))])
    merged = np.insert(graph.targets, offsets[sources[order] + 1], targets[order])
    return Graph((offsets + added).astype(np.int32), merged)


def turned(loop: Ints, vertex: int, place: int = 0) -> Ints:
    """The loop, begun so that the vertex is at that place."""
    return np.roll(loop, place - int((loop == vertex).argmax()))


def facing_away(loop: Ints, vertex: int, behind: int) -> Ints:
    """The loop from the vertex, in the direction that leaves its neighbour `behind` for last."""
    loop = turned(loop, vertex)
    return turned(loop[::-1], vertex) if loop[1] == behind else loop


def opened(loop: Ints, size: int) -> Ints:
    """The path that is left when the chain is taken out of the loop, from its start to its stop."""
    return facing_away(loop, size, size + 1)[1 : size + 1]
