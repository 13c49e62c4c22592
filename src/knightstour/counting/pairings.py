"""Which path ends belong together, as one small number.

k ends can be paired in (k-1)!! = 1, 3, 15, 105... ways. A pairing's *rank* is written in mixed radix: the
first digit says which of the other k-1 ends is joined to the lowest end, the next digit does the same for
the lowest end that is left, and so on. A rank does not say where the ends are, so one set of tables serves
every step of every board: a move changes a rank by two look-ups.
"""

import threading
from typing import NamedTuple

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.jit import bare_kernel, inner_kernel, lowest_bit, popcount, wide

MAX_ENDS = 20  # Ranks stay inside 31 bits.
LOOP = -1
PAIRINGS = np.cumprod([1, *range(1, MAX_ENDS + 2, 2)])  # PAIRINGS[k // 2] is (k-1)!!
RANK_MASKS = np.array([(1 << (pairings - 1).bit_length()) - 1 for pairings in PAIRINGS.tolist()])

# For k ends there are four groups of k tables. Table j of each group gives the rank after
TO_FRONT = wide(0)  # end j becomes the lowest,
FROM_FRONT = wide(1)  # the lowest end becomes end j,
JOIN = wide(2)  # a move joins the lowest end to end j,
REVERSE = wide(3)  # or the ends from j on are put in reverse order.
MOST_UNREVERSED = 5  # The last group is filled only up to this j.
_GROUP_STARTS = np.cumsum([0, *(4 * 2 * pairs * PAIRINGS[pairs] for pairs in range(MAX_ENDS // 2))])


class Tables(NamedTuple):
    ends: int  # The most that they cover.
    ranks: Ints


@inner_kernel
def table_start(ends: int, group: int, end: int) -> int:
    return int(_GROUP_STARTS[ends // 2] + (group * ends + end) * PAIRINGS[ends // 2])


def table_bytes(ends: int) -> int:
    return 4 * sum((3 * k + MOST_UNREVERSED + 1) * int(PAIRINGS[k // 2]) for k in range(2, ends + 1, 2))


@inner_kernel
def find_partners(rank: int, ends: int, partner: Ints) -> None:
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


@inner_kernel
def rank_of(ends: int, partner: Ints) -> int:
    rank = 0
    while ends:
        bit = 1 << partner[lowest_bit(ends)]
        ends &= ends - 1
        rank = rank * popcount(ends) + popcount(ends & (bit - 1))
        ends ^= bit
    return rank


@bare_kernel
def relinked(rank: int, ends: int, a: int, b: int, partner: Ints) -> int:
    """The rank after a move joins slots a and b, or LOOP. `ends` has a bit for each slot that is an end."""
    partner[a], partner[b] = a, b  # A slot that is not an end yet is a path of no moves.
    find_partners(rank, ends, partner)
    far_a, far_b = partner[a], partner[b]
    if far_a == b:
        return LOOP
    partner[far_a], partner[far_b] = far_b, far_a
    return rank_of(ends ^ (1 << a) ^ (1 << b), partner)


@bare_kernel
def reversed_rank(rank: int, count: int, first: int, partner: Ints) -> int:
    """The rank after the ends from number `first` on, of `count` in all, are put in reverse order."""
    find_partners(rank, (1 << count) - 1, partner)
    opposite = first + count - 1
    for end in range(count):
        if partner[end] >= first:
            partner[end] = opposite - partner[end]
    for end in range(first, (opposite + 1) // 2):
        partner[end], partner[opposite - end] = partner[opposite - end], partner[end]
    return rank_of((1 << count) - 1, partner)


@bare_kernel
def _fill(tables: Ints, ends: int, partner: Ints) -> None:
    slots = (1 << ends) - 1
    for end in range(ends):
        for rank in range(PAIRINGS[ends // 2]):
            moved = relinked(rank, slots << 1, end + 1, wide(0), partner)
            tables[table_start(ends, TO_FRONT, end) + rank] = moved
            tables[table_start(ends, FROM_FRONT, end) + moved] = rank
            if end:
                tables[table_start(ends, JOIN, end) + rank] = relinked(rank, slots, wide(0), end, partner)
            if end <= MOST_UNREVERSED:
                tables[table_start(ends, REVERSE, end) + rank] = reversed_rank(rank, ends, end, partner)


class _TableMaker:
    """Tables are built when a sweep grows large enough to repay them, and then kept."""

    def __init__(self) -> None:
        self._built = Tables(0, np.zeros(0, np.int32))
        self._lock = threading.Lock()

    def covering(self, ends: int) -> Tables:
        with self._lock:
            while self._built.ends < ends:
                more = self._built.ends + 2
                ranks = np.zeros(_GROUP_STARTS[more // 2 + 1], np.int32)
                ranks[: len(self._built.ranks)] = self._built.ranks
                _fill(ranks, more, np.zeros(32, np.int64))
                self._built = Tables(more, ranks)
            return self._built


TABLES = _TableMaker()
