"""Which path ends belong together, as one small number.

k ends can be paired in (k-1)!! = 1, 3, 15, 105... ways. A pairing's *rank* is written in mixed radix: the
first digit says which of the other k-1 ends is joined to the lowest end, the next digit does the same for
the lowest end that is left, and so on. A rank does not say where the ends are, so one set of tables serves
every step of every board: a move changes a rank by two look-ups.
"""

import threading

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.jit import bare_kernel, lowest_bit, popcount

MAX_ENDS = 20  # Ranks stay inside 31 bits.
LOOP = -1
PAIRINGS = np.cumprod([1, *range(1, MAX_ENDS + 2, 2)])  # PAIRINGS[k // 2] is (k-1)!!

# For k ends there are three groups of k tables. Table j of each group gives the rank after
TO_FRONT = 0  # end j becomes the lowest,
FROM_FRONT = 1  # the lowest end becomes end j,
JOIN = 2  # or a move joins the lowest end to end j.
_GROUP_STARTS = np.cumsum([0, *(3 * 2 * pairs * PAIRINGS[pairs] for pairs in range(MAX_ENDS // 2))])


@bare_kernel
def table_start(ends: int, group: int, end: int) -> int:
    return int(_GROUP_STARTS[ends // 2] + (group * ends + end) * PAIRINGS[ends // 2])


@bare_kernel
def relinked(rank: int, ends: int, a: int, b: int, partner: Ints) -> int:
    """The rank after a move joins slots a and b, or LOOP. `ends` has a bit for each slot that is an end."""
    partner[a], partner[b] = a, b  # A slot that is not an end yet is a path of no moves.
    left, pairs, digits = ends, popcount(ends) // 2, np.uint32(rank)
    while left:
        low = lowest_bit(left)
        others = left = left & (left - 1)
        pairs -= 1
        weight = np.uint32(PAIRINGS[pairs])
        digit = digits // weight
        digits -= digit * weight
        for _ in range(digit):
            others &= others - 1
        high = lowest_bit(others)
        left ^= 1 << high
        partner[low], partner[high] = high, low
    far_a, far_b = partner[a], partner[b]
    if far_a == b:
        return LOOP
    partner[far_a], partner[far_b] = far_b, far_a
    left, rank = ends ^ (1 << a) ^ (1 << b), 0
    while left:
        bit = 1 << partner[lowest_bit(left)]
        left &= left - 1
        rank = rank * popcount(left) + popcount(left & (bit - 1))
        left ^= bit
    return rank


@bare_kernel
def _fill(tables: Ints, ends: int, partner: Ints) -> None:
    slots = (1 << ends) - 1
    for end in range(ends):
        for rank in range(PAIRINGS[ends // 2]):
            moved = relinked(rank, slots << 1, end + 1, 0, partner)
            tables[table_start(ends, TO_FRONT, end) + rank] = moved
            tables[table_start(ends, FROM_FRONT, end) + moved] = rank
            if end:
                tables[table_start(ends, JOIN, end) + rank] = relinked(rank, slots, 0, end, partner)


class Tables:
    """The tables for up to `ends` ends. They are built when a sweep grows large enough to repay them."""

    def __init__(self) -> None:
        self._built: tuple[int, Ints] = (0, np.zeros(0, np.int32))
        self._lock = threading.Lock()

    def covering(self, ends: int) -> tuple[int, Ints]:
        with self._lock:
            while self._built[0] < ends:
                more = self._built[0] + 2
                tables = np.zeros(_GROUP_STARTS[more // 2 + 1], np.int32)
                tables[: len(self._built[1])] = self._built[1]
                _fill(tables, more, np.zeros(32, np.int64))
                self._built = (more, tables)
            return self._built


TABLES = Tables()
