"""A sweep's layers: the distinct states at one square, and the choices that lead on from them.

A choice lays up to two moves to later squares. A move is written as a *code* of one byte: twice its number
among the square's own moves, counted from 1, plus ENDS_THERE if the square that it reaches is an end of the
path. A *choice* is two codes, the first in the low byte. The second is NO_MOVE if the first is.
"""

from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel

NO_MOVE, ENDS_THERE = 0, 1
CODE_BITS, CHOICE_BITS = 8, 16
CODE_MASK, CHOICE_MASK = (1 << CODE_BITS) - 1, (1 << CHOICE_BITS) - 1

BATCH = 1 << 13  # States are made this many at a time, so that their look-ups overlap in the memory system.
_MIXER = -0x61C8864680B583EB


class Choices(NamedTuple):
    """The choices at one square. State s has those from `offsets[s]` up to `offsets[s + 1]`."""

    offsets: Ints
    choices: Ints
    children: Ints  # The state that each choice leads to.
    bounds: Ints  # For each state after the step, the most moves that can follow.


@inner_kernel
def code_of(move: int) -> int:
    return 2 * (move + 1)


@inner_kernel
def move_of(code: int) -> int:
    return (code >> 1) - 1


@inner_kernel
def moves_in(choice: int) -> int:
    return (choice > NO_MOVE) + (choice > CODE_MASK)


class StateLayer:
    """Distinct states. A row holds a state's int64 words, the best value that reaches it, and a payload."""

    def __init__(self, words: int, expected: int) -> None:
        self.words = words
        self.size = 0
        self._rows = np.empty((0, words + 2), np.int64)
        self._make_room(expected)

    @property
    def rows(self) -> Ints:
        return self._rows[: self.size]

    def add(self, rows: Ints, places: Ints) -> None:
        """Merge the rows in, and write to `places` where each one's state is."""
        if self.size + len(rows) > len(self._rows):
            self._make_room(2 * (self.size + len(rows)))
        self.size = _merge(self._index, self._rows, self.size, rows, places)

    def _make_room(self, states: int) -> None:
        old = self.rows
        self._rows = np.empty((states, self.words + 2), np.int64)
        self._index = np.full(1 << (2 * states).bit_length(), -1, np.int32)
        if len(old):
            _merge(self._index, self._rows, 0, old, np.empty(len(old), np.int32))


@bare_kernel
def _merge(index: Ints, held: Ints, size: int, rows: Ints, places: Ints) -> int:
    words, last = rows.shape[1] - 2, len(index) - 1
    for row in range(len(rows)):
        mixed = 0
        for word in range(words):
            mixed = (mixed ^ rows[row, word]) * _MIXER
            mixed ^= mixed >> 32
        places[row] = (mixed * _MIXER >> 32) & last
    for row in range(len(rows)):
        probe = places[row]
        while True:
            place = index[probe]
            if place < 0:
                place = index[probe] = size
                size += 1
                for word in range(words + 2):
                    held[place, word] = rows[row, word]
                break
            difference = 0
            for word in range(words):
                difference |= held[place, word] ^ rows[row, word]
            if difference == 0:
                if rows[row, words] > held[place, words]:
                    held[place, words], held[place, words + 1] = rows[row, words], rows[row, words + 1]
                break
            probe = (probe + 1) & last
        places[row] = place
    return size


def best_places(scores: Ints, most: int) -> Ints:
    """The places of the `most` highest scores, in order of place. The earlier wins a tie."""
    least = np.partition(scores, len(scores) - most)[len(scores) - most]
    keep = scores > least
    keep[np.flatnonzero(scores == least)[: most - np.count_nonzero(keep)]] = True
    return np.flatnonzero(keep)
