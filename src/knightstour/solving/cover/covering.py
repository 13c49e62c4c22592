"""A cover of a graph by disjoint loops (a 2-factor), from a greedy start and augmenting paths.

The terms are those of links.py. On a two-coloured graph, an alternating path joins two short vertices
whenever a larger cover exists.
"""

import numpy as np

from knightstour.model.graph import Graph
from knightstour.reduce.survey import survey
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.kernels import thrifty_kernel, wide
from knightstour.solving.cover.links import flip_to_root, linked, missing, relink, short_vertices
from knightstour.solving.cover.pushing import push_loose_ends

UNSEEN, OUTER, INNER = 0, 1, 2  # An alternating path leaves an outer vertex by an unused edge.
_SHAKES = 60
_WORTH_PUSHING = 20_000  # Vertices.


def largest_cover(graph: Graph, two_coloured: bool, clock: Clock, rng: np.random.Generator) -> Ints:
    """As many links as can be found: the most possible if the graph is two-coloured."""
    clock.check()
    size = len(graph)
    links = np.full((size, 2), -1, np.int32)
    _link_greedily(graph.offsets, graph.targets, links, rng.integers(0, 256, size, np.uint8))
    if two_coloured and size >= _WORTH_PUSHING and (dark := survey(graph)[1]) is not None:
        push_loose_ends(graph, links, dark, clock)
    shakes = 0 if two_coloured else _SHAKES
    while len(short := short_vertices(links)):
        clock.check()
        report(f"covering the board with loops: {len(short):,} loose ends")
        if _augment(graph.offsets, graph.targets, links, short) == 0:
            if shakes == 0:
                break
            shakes -= 1  # An odd cycle can hide a path from the search, so move the loose ends and retry.
            _shake(graph.offsets, graph.targets, links, short, rng.integers(0, 2**30, len(short)))
    return links


@thrifty_kernel
def _link_greedily(offsets: Ints, targets: Ints, links: Ints, luck: Ints) -> None:
    """In reading order, link each vertex to the neighbours with fewest choices; serve the desperate first."""
    size = len(links)
    spare = offsets[1:] - offsets[:-1] - 2  # Choices beyond those that the vertex needs.
    urgent = np.empty(size, np.int32)
    waiting = 0
    for vertex in range(size):
        if spare[vertex] <= 0:
            urgent[waiting] = vertex
            waiting += 1
    cursor = 0
    while waiting or cursor < size:
        if waiting:
            waiting -= 1
            vertex = urgent[waiting]
        else:
            vertex = cursor
            cursor += 1
        for _ in range(missing(links, vertex)):
            best, best_score = -1, 1 << 60
            for edge in range(offsets[vertex], offsets[vertex + 1]):
                other = targets[edge]
                score = spare[other] * 256 + (luck[other] ^ luck[vertex])
                if score < best_score and missing(links, other) and not linked(links, vertex, other):
                    best, best_score = other, score
            if best < 0:
                break
            relink(links, vertex, -1, best)
            relink(links, best, -1, vertex)
            for end in (wide(vertex), wide(best)):
                if missing(links, end):
                    continue
                for edge in range(offsets[end], offsets[end + 1]):
                    other = targets[edge]
                    if not linked(links, end, other):
                        spare[other] -= 1
                        if spare[other] == 0:
                            urgent[waiting] = other
                            waiting += 1


@thrifty_kernel
def _augment(offsets: Ints, targets: Ints, links: Ints, short: Ints) -> int:
    """Grow a tree from every short vertex at once, and flip a path wherever two trees touch."""
    size = len(links)
    role = np.zeros(size, np.uint8)
    parent, root, queue = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.int32)
    spent = np.zeros(size, np.bool_)
    for place, vertex in enumerate(short):
        role[vertex], parent[vertex], root[vertex], queue[place] = OUTER, -1, vertex, vertex
    head, tail, flipped = 0, len(short), 0
    while head < tail and 2 * flipped + 1 < len(short):
        outer = wide(queue[head])
        head += 1
        if spent[root[outer]]:
            continue
        for edge in range(offsets[outer], offsets[outer + 1]):
            other = wide(targets[edge])
            if role[other] == INNER or linked(links, outer, other):
                continue
            if role[other] == UNSEEN:
                role[other], parent[other] = INNER, outer
                for side in range(2):
                    onward = links[other, side]
                    if role[onward] == UNSEEN:
                        role[onward], parent[onward], root[onward] = OUTER, other, root[outer]
                        queue[tail] = onward
                        tail += 1
            elif root[other] != root[outer] and not spent[root[other]]:
                spent[root[other]] = spent[root[outer]] = True
                flip_to_root(links, parent, outer, other)
                flip_to_root(links, parent, other, outer)
                flipped += 1
                break
    return flipped


@thrifty_kernel
def _shake(offsets: Ints, targets: Ints, links: Ints, short: Ints, luck: Ints) -> None:
    """Each short vertex takes a link from a random neighbour."""
    for place, vertex in enumerate(short):
        degree = offsets[vertex + 1] - offsets[vertex]
        if degree == 0 or not missing(links, vertex):
            continue
        other = wide(targets[offsets[vertex] + luck[place] // 2 % degree])
        if not linked(links, vertex, other):
            loser = wide(links[other, luck[place] % 2])
            relink(links, vertex, -1, other)
            relink(links, other, loser, vertex)
            if loser >= 0:
                relink(links, loser, other, -1)


@thrifty_kernel
def alternating_reach(offsets: Ints, targets: Ints, links: Ints, roots: Ints) -> Ints:
    """The vertices that alternating paths from the roots reach by a used edge, and the roots."""
    reached = np.zeros(len(links), np.bool_)
    reached[roots] = True
    stack = list(roots)
    while stack:
        outer = stack.pop()
        for inner in targets[offsets[outer] : offsets[outer + 1]]:
            if not linked(links, outer, wide(inner)):
                for onward in links[inner]:
                    if onward >= 0 and not reached[onward]:
                        reached[onward] = True
                        stack.append(wide(onward))
    return np.flatnonzero(reached)
