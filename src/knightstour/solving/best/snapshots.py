"""Count the loops of a changing cover, in time about the square root of its size.

A *snapshot* lists the vertices loop by loop. Every vertex whose links have changed since is *marked*, and so
are the first and last of each listed loop. Between two marks the cover still runs as listed, so a walk round
a loop jumps from mark to mark. When the marks grow many, a new snapshot clears them.
"""

import math
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, wide

FORWARDS, BACKWARDS = 0, 1


class Snapshot(NamedTuple):
    order: Ints  # The vertex at each place.
    place: Ints
    onward: Ints  # The arc from each place to the next.
    shifted: Ints  # The sum of the shifts up to each place.
    is_marked: Mask
    bits: Ints  # A bit for each marked place: counted from the front in one row, from the back in the other.
    marked: Ints  # The marked vertices, in the order of marking.
    seen: Mask
    loops: Ints  # Their number, and then the place at which each ends.


def empty_snapshot(size: int) -> Snapshot:
    order, place, onward, shifted, marked = (np.zeros(size, np.uint32) for _ in range(5))
    bits = np.zeros((2, size // 64 + 1), np.int64)
    is_marked, seen, loops = np.zeros(size, bool), np.zeros(size, bool), np.zeros(size + 1, np.uint32)
    return Snapshot(order, place, onward, shifted, is_marked, bits, marked, seen, loops)


@inner_kernel
def other_link(links: Ints, vertex: int, arc: int) -> int:
    return wide(links[vertex, 0] ^ links[vertex, 1]) ^ arc


@inner_kernel
def _flip_mark(snapshot: Snapshot, vertex: int) -> None:
    snapshot.is_marked[vertex] ^= True
    place = wide(snapshot.place[vertex])
    mirrored = len(snapshot.place) - 1 - place
    snapshot.bits[FORWARDS, place >> 6] ^= 1 << (place & 63)
    snapshot.bits[BACKWARDS, mirrored >> 6] ^= 1 << (mirrored & 63)


@inner_kernel
def mark(snapshot: Snapshot, marks: int, vertex: int) -> int:
    """Returns the new number of marks."""
    if snapshot.is_marked[vertex]:
        return marks
    _flip_mark(snapshot, vertex)
    snapshot.marked[marks] = vertex
    return marks + 1


@inner_kernel
def unmark(snapshot: Snapshot, kept: int, marks: int) -> None:
    for index in range(kept, marks):
        _flip_mark(snapshot, wide(snapshot.marked[index]))


@bare_kernel
def take_snapshot(snapshot: Snapshot, links: Ints, target: Ints, shift: Ints) -> int:
    """Returns the number of marks."""
    size = len(links)
    for vertex in range(size):
        snapshot.seen[vertex] = snapshot.is_marked[vertex] = False
    for word in range(snapshot.bits.shape[1]):
        snapshot.bits[FORWARDS, word] = snapshot.bits[BACKWARDS, word] = 0
    place = marks = shifted = loops = 0
    for first in range(size):
        if snapshot.seen[first]:
            continue
        vertex, arc = first, wide(links[first, 0])
        while not snapshot.seen[vertex]:
            snapshot.seen[vertex] = True
            snapshot.order[place], snapshot.place[vertex] = vertex, place
            snapshot.onward[place], snapshot.shifted[place] = arc, shifted
            place, shifted = place + 1, shifted + wide(shift[arc])
            vertex = wide(target[arc])
            arc = other_link(links, vertex, arc ^ 1)
        marks = mark(snapshot, mark(snapshot, marks, first), wide(snapshot.order[place - 1]))
        loops += 1
        snapshot.loops[loops] = place
    snapshot.loops[0] = loops
    return marks


@inner_kernel
def vertex_on_loop(snapshot: Snapshot, which: float, where: float) -> int:
    """A vertex on a loop of the snapshot. Both are chosen by a number between 0 and 1."""
    loop = wide(which * snapshot.loops[0])
    first = wide(snapshot.loops[loop]) if loop else 0
    return wide(snapshot.order[first + wide(where * (snapshot.loops[loop + 1] - first))])


@inner_kernel
def _next_bit(bits: Ints, row: int, place: int) -> int:
    word = place >> 6
    rest = bits[row, word] & (-1 << (place & 63))
    while rest == 0:
        word += 1
        rest = bits[row, word]
    return 64 * word + lowest_bit(rest)


@bare_kernel
def count_loops(snapshot: Snapshot, marks: int, links: Ints, target: Ints, shift: Ints, laps: int) -> int:
    """The number of loops in the unfolded cover."""
    last = len(links) - 1
    for index in range(marks):
        snapshot.seen[snapshot.marked[index]] = False
    loops = 0
    for index in range(marks):
        vertex = wide(snapshot.marked[index])
        if snapshot.seen[vertex]:
            continue
        arc, shifted = wide(links[vertex, 0]), 0
        while not snapshot.seen[vertex]:
            snapshot.seen[vertex] = True
            behind, vertex, back = vertex, wide(target[arc]), arc ^ 1
            shifted += wide(shift[arc])
            if not snapshot.is_marked[vertex]:
                place = wide(snapshot.place[vertex])
                if place > snapshot.place[behind]:
                    goal = _next_bit(snapshot.bits, FORWARDS, place)
                    back = wide(snapshot.onward[goal - 1]) ^ 1
                else:
                    goal = last - _next_bit(snapshot.bits, BACKWARDS, last - place)
                    back = wide(snapshot.onward[goal])
                shifted += wide(snapshot.shifted[goal]) - wide(snapshot.shifted[place])
                vertex = wide(snapshot.order[goal])
            arc = other_link(links, vertex, back)
        loops += math.gcd(shifted, laps)
    return loops
