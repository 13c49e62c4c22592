"""Turn a search for a path into a search for a loop, by joining its ends through a short extra chain."""

import numpy as np

from knightstour.check.problem import Problem
from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints, Mask


def possible_ends(problem: Problem, colour: Mask | None) -> tuple[Ints, Ints]:
    """Where the path may start, and where it may stop. With no end fixed, it may be found reversed."""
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


def closed_graph(problem: Problem, starts: Ints, stops: Ints) -> Graph:
    """The graph with extra vertices after its own: a chain from the starts to the stops.

    The chain has 3 or 4 vertices, to keep the total even and so a two-coloured graph two-coloured.
    """
    graph = problem.graph
    chain = len(graph) + np.arange(4 - len(graph) % 2)
    here = np.concatenate([starts, stops, chain[:-1]])
    there = np.concatenate([np.full(len(starts), chain[0]), np.full(len(stops), chain[-1]), chain[1:]])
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
