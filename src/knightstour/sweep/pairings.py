"""Which path ends belong together, as one small number.

k ends can be paired in (k-1)!! = 1, 3, 15, 105... ways. A pairing's *rank* is written in mixed radix: the
first digit says which of the other k-1 ends is joined to the lowest end, the next digit does the same for
the lowest end that is left, and so on. A rank does not say where the ends are, so one set of tables serves
every step of every board: a move changes a rank by two look-ups, or by one in a table of their product.
"""

import threading
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, popcount, wide

MAX_ENDS = 20  # Ranks stay inside 31 bits.
LOOP = -1
PAIRINGS = np.cumprod([1, *range(1, MAX_ENDS + 2, 2)])  # PAIRINGS[k // 2] is (k-1)!!
RANK_MASKS = np.array([(1 << (pairings - 1).bit_length()) - 1 for pairings in PAIRINGS.tolist()])

# For k ends there are four groups of tables. Table j of each group gives the rank after
TO_FRONT = wide(0)  # end j becomes the lowest,
FROM_FRONT = wide(1)  # the lowest end becomes end j,
JOIN = wide(2)  # a move joins the lowest end to end j,
REVERSE = wide(3)  # or the ends from j on are put in reverse order.
MOST_UNREVERSED = 5  # The last group goes only up to this j.

# The tables for k ends are followed by the products for k - 2, which take less room than they do.
_ENDS = np.arange(0, MAX_ENDS + 1, 2)
_SINGLE_SIZES = (3 * _ENDS + MOST_UNREVERSED + 1) * PAIRINGS[:-1]
_PRODUCT_SIZES = np.array([0, *(2 * _ENDS**2 * PAIRINGS[:-1])[:-1]])
_STARTS = np.cumsum([0, *(_SINGLE_SIZES + _PRODUCT_SIZES)])
_PRODUCT_STARTS = (_STARTS[:-1] + _SINGLE_SIZES)[1:]


class Tables(NamedTuple):
    ends: int  # The most that they cover. The products cover two fewer.
    ranks: Ints


@inner_kernel
def table_start(ends: int, group: int, end: int) -> int:
    return int(_STARTS[ends // 2] + (group * ends + end) * PAIRINGS[ends // 2])


@inner_kernel
def product_start(ends: int, front: int, group: int, end: int) -> int:
    """For table `front` of TO_FRONT, followed by table `end` of the group, which is FROM_FRONT or JOIN."""
    table = ((group - FROM_FRONT) * ends + front) * ends + end
    return int(_PRODUCT_STARTS[ends // 2] + table * PAIRINGS[ends // 2])


def table_bytes(ends: int) -> int:
    return 4 * int(_STARTS[ends // 2 + 1])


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
def _fill_generators(generators: Ints, ends: int, partner: Ints) -> None:
    slots = (1 << ends) - 1
    for rank in range(generators.shape[1]):
        generators[0, rank] = relinked(rank, slots << 1, wide(2), wide(0), partner)
        generators[1, rank] = relinked(rank, slots << 1, ends, wide(0), partner)
        generators[2, rank] = relinked(rank, slots, wide(0), wide(1), partner)
        generators[3, rank] = reversed_rank(rank, ends, wide(0), partner)


def _groups(ranks: Ints, ends: int) -> list[Ints]:
    """The four groups for that many ends, with a row for each table."""
    tables = ranks[_STARTS[ends // 2] :][: _SINGLE_SIZES[ends // 2]].reshape(-1, PAIRINGS[ends // 2])
    return np.split(tables, [ends, 2 * ends, 3 * ends])


def _fill_groups(ranks: Ints, ends: int) -> None:
    """Four tables are worked out rank by rank. It is far quicker to make the others from those."""
    to_front, from_front, join, reverse = _groups(ranks, ends)
    unchanged = np.arange(PAIRINGS[ends // 2], dtype=np.int32)
    generators = np.empty((4, len(unchanged)), np.int32)
    _fill_generators(generators, ends, np.zeros(32, np.int64))
    swap, last_to_front, join_first_two, reverse[0] = generators  # `swap` exchanges the first two ends.
    front_to_last = np.empty_like(unchanged)
    front_to_last[last_to_front] = to_front[0] = from_front[0] = unchanged
    for end in range(1, ends):
        to_front[end] = to_front[end - 1].take(swap)
        from_front[end][to_front[end]] = unchanged
        join[end] = join_first_two.take(to_front[end])
        swap = last_to_front.take(swap.take(front_to_last))  # The same, for the next two ends.
    for end in range(min(ends - 1, MOST_UNREVERSED)):
        reverse[end + 1] = from_front[end].take(last_to_front.take(reverse[end]))


def _fill_products(ranks: Ints, ends: int) -> None:
    to_front, from_front, join, _ = _groups(ranks, ends)
    products = ranks[_PRODUCT_STARTS[ends // 2] :].reshape(2, ends, ends, PAIRINGS[ends // 2])
    for front, table in enumerate(to_front):
        products[0, front] = from_front.take(table, axis=1)
        products[1, front, front + 1 :] = join[front + 1 :].take(table, axis=1)  # The lower end goes first.


class _TableMaker:
    """Tables are built when a sweep grows large enough to repay them, and then kept."""

    def __init__(self) -> None:
        self._built = Tables(0, np.zeros(0, np.int32))
        self._lock = threading.Lock()

    def covering(self, ends: int) -> Tables:
        with self._lock:
            while self._built.ends < ends:
                more = self._built.ends + 2
                ranks = np.zeros(_STARTS[more // 2 + 1], np.int32)
                ranks[: len(self._built.ranks)] = self._built.ranks
                _fill_groups(ranks, more)
                _fill_products(ranks, more - 2)
                self._built = Tables(more, ranks)
            return self._built


TABLES = _TableMaker()
