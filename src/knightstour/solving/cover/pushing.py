"""Complete a cover of a large two-coloured graph by pushing its loose ends downhill (push-relabel).

Holes leave some regions with too many dark squares and others with too many light ones, so the last loose
ends of a cover are far from their partners. Growing trees from them pairs off only a few in each search of
the whole board. Here one search serves them all: it gives each vertex a *height*, which is never more than
the length of its shortest alternating path to a short light vertex. A short dark vertex then takes a link
from its lowest light neighbour, which leaves another dark vertex short, lower down, and so on until the
loose end meets a light one.
"""

import numpy as np

from knightstour.model.graph import Graph
from knightstour.reduce.survey import FAR
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.kernels import inner_kernel, kernel, prefetch, wide
from knightstour.solving.cover.links import linked, relink, short_vertices

_LEAD = 3  # Vertices.


def push_loose_ends(graph: Graph, links: Ints, dark: Mask, clock: Clock) -> None:
    """Add links until no alternating path joins two short vertices."""
    while True:
        clock.check()
        short = short_vertices(links)
        report(f"covering the board with loops: {len(short):,} loose ends")
        goals, movable = short[~dark[short]], short[dark[short]]
        height, searched = _measure_heights(graph.offsets, graph.targets, links, goals, len(movable))
        movable = movable[height[movable] < FAR]
        if len(movable) == 0:
            return
        loose_ends = np.repeat(movable, (links[movable] < 0).sum(axis=1))
        # Heights go stale as links move, so measure again once pushing has cost about as much as measuring.
        _push(graph.offsets, graph.targets, links, height, loose_ends, searched // 2 + len(graph) // 50 + 1)


@inner_kernel
def _look_ahead(offsets: Ints, targets: Ints, links: Ints, height: Ints, soon: int, later: int) -> None:
    """The vertices in line lie all over the board, so each would otherwise wait for memory."""
    prefetch(targets, wide(offsets[later]))
    prefetch(links, later)
    for edge in range(offsets[soon], offsets[soon + 1], 2):
        prefetch(height, wide(targets[edge]))
        prefetch(links, wide(targets[edge]))


@kernel
def _measure_heights(offsets: Ints, targets: Ints, links: Ints, goals: Ints, sought: int) -> tuple[Ints, int]:
    """Search back from the goals until `sought` short dark vertices are met. Also says how far it went."""
    height, queue = np.full(len(links), FAR, np.int32), np.empty(len(links), np.int32)
    for place, goal in enumerate(goals):
        height[goal], queue[place] = 0, goal
    head, tail = 0, len(goals)
    while head < tail and sought:
        light = wide(queue[head])
        head += 1
        if head + 3 * _LEAD < tail:
            prefetch(offsets, wide(queue[head + 3 * _LEAD]))
            soon, later = wide(queue[head + _LEAD]), wide(queue[head + 2 * _LEAD])
            _look_ahead(offsets, targets, links, height, soon, later)
        for edge in range(offsets[light], offsets[light + 1]):
            dark = wide(targets[edge])
            if height[dark] == FAR and not linked(links, light, dark):
                height[dark] = height[light] + 1
                sought -= min(links[dark, 0], links[dark, 1]) < 0
                for side in range(2):
                    onward = links[dark, side]
                    if onward >= 0 and height[onward] == FAR:
                        height[onward], queue[tail] = height[dark] + 1, onward
                        tail += 1
    if head < tail:  # What the search did not reach is at least as high as where it stopped.
        beyond = height[queue[head]] + 1
        for vertex in range(len(links)):
            if height[vertex] == FAR:
                height[vertex] = beyond
    return height, head


@kernel
def _push(offsets: Ints, targets: Ints, links: Ints, height: Ints, loose_ends: Ints, pushes: int) -> None:
    """Move the loose ends in turn, a step each, until all are gone or the pushes are used up."""
    left = len(loose_ends)
    while left and pushes > 0:
        pushes -= left
        moving, left = left, 0
        for place in range(moving):
            dark = loose_ends[place]
            light, lowest = -1, FAR
            for edge in range(offsets[dark], offsets[dark + 1]):
                other = wide(targets[edge])
                if height[other] < lowest and not linked(links, dark, other):
                    light, lowest = other, height[other]
            if light < 0:
                continue
            height[dark] = lowest + 1
            loser, keeper = wide(links[light, 0]), wide(links[light, 1])
            if keeper < 0 or (loser >= 0 and height[keeper] < height[loser]):
                loser, keeper = keeper, loser
            relink(links, dark, -1, light)
            relink(links, light, loser, dark)
            if keeper >= 0:
                height[light] = min(height[dark], height[keeper]) + 1
            if loser >= 0:
                relink(links, loser, light, -1)
                loose_ends[left] = loser
                left += 1
