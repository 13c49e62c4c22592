"""Merge a cover by loops into one loop.

Two loops merge when two edges, one from each, can be swapped for two that join them. Where no such swap
is left, a longer alternating cycle through the stray loop is flipped, and swapping starts again.
"""

import numpy as np

from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.kernels import bare_kernel, thrifty_kernel, wide
from knightstour.solving.cover.links import flip_to_root, linked, relink
from knightstour.solving.cover.window import Window, surroundings

_FIRST_RADIUS = 256  # Vertices that one search for an alternating cycle may visit, at first.
_WORTH_A_WINDOW = 20_000  # Vertices.
_WINDOW_MOVES = 3


def merge_cover(
    graph: Graph,
    links: Ints,
    clock: Clock,
    seed: np.random.Generator | int | None = None,
    patience: int = 100,
) -> Ints | None:
    """The vertices of one loop in order, or None after `patience` rounds with no gain. Changes `links`."""
    rng = np.random.default_rng(seed or 0)
    fewest, idle = len(graph), 0
    while True:
        clock.check()
        loop, sizes = label_loops(links)
        loops = len(sizes) - _swap_edges(graph.offsets, graph.targets, links, loop, sizes)
        if loops == 1:
            return walk(links)
        fewest, idle = (loops, 0) if loops < fewest else (fewest, idle + 1)
        if idle >= patience:
            return None
        report(f"merging loops: {loops:,} left")
        wants_window = idle == 0 and len(graph) >= _WORTH_A_WINDOW
        if wants_window and _merge_nearby(graph, links, loop, sizes, clock, rng):
            continue
        radius = min(_FIRST_RADIUS << min(idle // 2, 20), _FIRST_RADIUS + 2 * len(graph) // (loops - 1))
        _flip_cycles(
            graph.offsets, graph.targets, links, loop, sizes, radius, int(rng.integers(1, 2**31 - 1))
        )


def _merge_nearby(
    graph: Graph, links: Ints, loop: Ints, sizes: Ints, clock: Clock, rng: np.random.Generator
) -> bool:
    """Merge in a window round the stray loops, where a round costs little. False if they are too many."""
    stray = loop != np.argmax(sizes)
    inside = surroundings(graph, stray, _WINDOW_MOVES, most=len(graph) // 4)
    if inside is None or np.count_nonzero(inside & ~stray) < 2:  # A stand-in needs two neighbours.
        return False
    window = Window(graph, links, inside, _follow(links, int(np.argmin(stray)), int(sizes.max())))
    merge_cover(window.graph, window.links, clock, rng, patience=30)
    window.copy_into(links)
    return True


def walk(links: Ints) -> Ints:
    """The vertices in order, if the links make one loop."""
    return _follow(links, 0, len(links))


@bare_kernel
def _onward(links: Ints, previous: int, vertex: int) -> int:
    return int(links[vertex, 0] + links[vertex, 1] - previous)


@thrifty_kernel
def _follow(links: Ints, first: int, length: int) -> Ints:
    order = np.empty(length, np.int64)
    order[0], order[1] = first, links[first, 0]
    for place in range(2, length):
        order[place] = _onward(links, order[place - 2], order[place - 1])
    return order


@thrifty_kernel
def label_loops(links: Ints) -> tuple[Ints, Ints]:
    """The loop of each vertex, and the size of each loop."""
    # Joining sets in reading order stays in the processor's cache, as walking round a long loop does not.
    loop = np.empty(len(links), np.int32)
    for vertex in range(len(links)):
        loop[vertex] = mine = vertex
        for side in range(2):
            if links[vertex, side] < vertex:
                theirs = _leader(loop, wide(links[vertex, side]))
                loop[max(mine, theirs)] = min(mine, theirs)
                mine = min(mine, theirs)
    sizes = np.zeros(len(links) // 3 + 1, np.int32)
    loops = 0
    for vertex in range(len(links)):  # Each points to an earlier one of its loop, or is the first.
        if loop[vertex] == vertex:
            loop[vertex] = loops
            loops += 1
        else:
            loop[vertex] = loop[loop[vertex]]
        sizes[loop[vertex]] += 1
    return loop, sizes[:loops]


@bare_kernel
def _leader(merged_into: Ints, loop: int) -> int:
    while merged_into[loop] != loop:
        merged_into[loop] = merged_into[merged_into[loop]]
        loop = merged_into[loop]
    return loop


@bare_kernel
def _adjacent(offsets: Ints, targets: Ints, one: int, other: int) -> bool:
    if offsets[one + 1] - offsets[one] > offsets[other + 1] - offsets[other]:
        one, other = other, one
    for edge in range(offsets[one], offsets[one + 1]):  # noqa: SIM110
        if targets[edge] == other:
            return True
    return False


@thrifty_kernel
def _swap_edges(offsets: Ints, targets: Ints, links: Ints, loop: Ints, sizes: Ints) -> int:
    """Replace a-a2 and b-b2 by a-b and a2-b2 wherever that joins two loops. Updates `loop` and `sizes`."""
    merged_into = np.arange(len(sizes))
    largest, merges = np.argmax(sizes), 0
    for a in range(len(links)):
        if loop[a] == largest:
            continue
        for edge in range(offsets[a], offsets[a + 1]):
            b = wide(targets[edge])
            if loop[b] == loop[a]:
                continue
            mine, theirs = _leader(merged_into, wide(loop[a])), _leader(merged_into, wide(loop[b]))
            for sides in range(4 if mine != theirs else 0):
                a2, b2 = wide(links[a, sides & 1]), wide(links[b, sides >> 1])
                if _adjacent(offsets, targets, a2, b2):
                    relink(links, a, a2, b)
                    relink(links, b, b2, a)
                    relink(links, a2, a, b2)
                    relink(links, b2, b, a2)
                    merged_into[mine] = theirs
                    sizes[theirs] += sizes[mine]
                    sizes[mine] = 0
                    merges += 1
                    break
    for vertex in range(len(links)):
        loop[vertex] = _leader(merged_into, wide(loop[vertex]))
    return merges


@thrifty_kernel
def _flip_cycles(
    offsets: Ints, targets: Ints, links: Ints, loop: Ints, sizes: Ints, radius: int, seed: int
) -> None:
    """For each loop but the largest, bring a random edge that leaves it into the cover."""
    exits = np.zeros((len(sizes), 3), np.int64)  # Edges seen, and the two ends of the one chosen.
    largest = np.argmax(sizes)
    for vertex in range(len(links)):
        if loop[vertex] != largest:
            for edge in range(offsets[vertex], offsets[vertex + 1]):
                if loop[targets[edge]] != loop[vertex]:
                    exits[loop[vertex], 0] += 1
                    seed = seed * 48271 % (2**31 - 1)  # Park and Miller's generator.
                    if seed % exits[loop[vertex], 0] == 0:
                        exits[loop[vertex], 1], exits[loop[vertex], 2] = vertex, targets[edge]
    seen_by = np.full(len(links), -1, np.int32)
    parent, queue = np.empty(len(links), np.int32), np.empty(len(links), np.int32)
    for stray in range(len(sizes)):
        inside, outside = exits[stray, 1], exits[stray, 2]
        if exits[stray, 0] and not linked(links, inside, outside):
            _flip_cycle(offsets, targets, links, inside, outside, radius, stray, seen_by, parent, queue)


@bare_kernel
def _flip_cycle(
    offsets: Ints,
    targets: Ints,
    links: Ints,
    root: int,
    first: int,
    radius: int,
    mark: int,
    seen_by: Ints,
    parent: Ints,
    queue: Ints,
) -> None:
    """Flip the shortest alternating cycle that starts with the unused edge root-first, if one is near."""
    seen_by[root], parent[root], queue[0] = mark, -1, root
    head, tail = 0, 1
    while head < tail < radius:
        outer = wide(queue[head])
        head += 1
        for edge in range(offsets[outer], offsets[outer + 1]):
            inner = wide(targets[edge])
            if seen_by[inner] == mark or linked(links, outer, inner) or (outer == root and inner != first):
                continue
            if linked(links, inner, root):
                relink(links, inner, root, outer)
                relink(links, root, inner, -1)
                flip_to_root(links, parent, outer, inner)
                return
            seen_by[inner], parent[inner] = mark, outer
            for side in range(2):
                onward = links[inner, side ^ (mark + head) & 1]
                if seen_by[onward] != mark:
                    seen_by[onward], parent[onward], queue[tail] = mark, inner, onward
                    tail += 1
