"""Distances, parts and colours of a graph."""

import numpy as np

from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.kernels import thrifty_kernel

FAR = 2**30


@thrifty_kernel
def _spread(offsets: Ints, targets: Ints, roots: Ints) -> tuple[Ints, Ints, bool]:
    """Breadth-first search from each root not yet reached: depths, parts, and whether a cycle is odd."""
    size = len(offsets) - 1
    depth, part, queue = np.full(size, FAR, np.int32), np.full(size, -1, np.int32), np.empty(size, np.int32)
    head, tail, odd_cycle = 0, 0, False
    for root in roots:
        if part[root] < 0:
            depth[root], part[root], queue[tail] = 0, root, root
            tail += 1
        while head < tail:
            vertex = queue[head]
            head += 1
            for edge in range(offsets[vertex], offsets[vertex + 1]):
                other = targets[edge]
                odd_cycle |= depth[other] == depth[vertex]
                if depth[other] == FAR:
                    depth[other], part[other], queue[tail] = depth[vertex] + 1, root, other
                    tail += 1
    return depth, part, odd_cycle


def distances(graph: Graph, vertex: int) -> Ints:
    """The fewest moves from the vertex to each other, or FAR."""
    return _spread(graph.offsets, graph.targets, np.array([vertex]))[0]


def survey(graph: Graph) -> tuple[Ints, Mask | None]:
    """The connected part of each vertex, and a colouring that every move changes, if there is one."""
    depth, part, odd_cycle = _spread(graph.offsets, graph.targets, np.arange(len(graph)))
    return part, None if odd_cycle else depth % 2 == 1
