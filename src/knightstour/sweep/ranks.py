"""Which path ends belong together, as one small number.

k ends can be paired in (k-1)!! = 1, 3, 15, 105... ways. A pairing's *rank* is written in mixed radix: the
first digit says which of the other k-1 ends is joined to the lowest end, the next digit does the same for
the lowest end that is left, and so on. A rank does not say where the ends are, so one set of tables serves
every step of every board: a move changes a rank by two look-ups, or by one in a table of their product.

A change is named by the two `slots` that a move links. With no slots the ranks stay as they are. With ~n for
slots, all ends but those in n's slots are reversed. An end's *number* is its place among the ends, from 0.
"""

import threading
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, popcount, unsigned, wide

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
_NEW_PATH = wide(4)  # One more kind of change, which needs no group of its own.
NO_TABLE = -1
_NEVER_TABLED = 99

# The tables for k ends are followed by the products for k - 2, which take less room than they do.
_ENDS = np.arange(0, MAX_ENDS + 1, 2)
_SINGLE_SIZES = (3 * _ENDS + MOST_UNREVERSED + 1) * PAIRINGS[:-1]
_PRODUCT_SIZES = np.array([0, *(2 * _ENDS**2 * PAIRINGS[:-1])[:-1]])
_STARTS = np.cumsum([0, *(_SINGLE_SIZES + _PRODUCT_SIZES)])
_PRODUCT_STARTS = (_STARTS[:-1] + _SINGLE_SIZES)[1:]


class RankTables(NamedTuple):
    ends: int  # The most that they cover. The products cover two fewer.
    ranks: Ints


@inner_kernel
def bit_length(value: int) -> int:
    for shift in (1, 2, 4, 8, 16, 32):
        value |= value >> shift
    return popcount(value)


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
        self._built = RankTables(0, np.zeros(0, np.int32))
        self._lock = threading.Lock()

    def covering(self, ends: int) -> RankTables:
        with self._lock:
            while self._built.ends < ends:
                more = self._built.ends + 2
                ranks = np.zeros(_STARTS[more // 2 + 1], np.int32)
                ranks[: len(self._built.ranks)] = self._built.ranks
                _fill_groups(ranks, more)
                _fill_products(ranks, more - 2)
                self._built = RankTables(more, ranks)
            return self._built


TABLES = _TableMaker()


@inner_kernel
def _number(ends: int, slot_bit: int) -> int:
    return popcount(ends & (slot_bit - 1))


@inner_kernel
def _change(ends: int, slots: int) -> tuple[int, int, int]:
    """The kind, and two numbers: of an end before and after, of two ends, or 0 and the first reversed."""
    after, low = ends ^ slots, slots & -slots
    if slots < 0:
        return REVERSE, wide(0), min(popcount(ends) - 1, popcount(ends & ~slots))
    if ends & slots == 0:
        return _NEW_PATH, _number(after, low), _number(after, slots ^ low)
    if ends & slots == slots:
        return JOIN, _number(ends, low), _number(ends, slots ^ low)
    return FROM_FRONT, _number(ends, ends & slots), _number(after, after & slots)


@inner_kernel
def ends_needed(ends: int, slots: int) -> int:
    """The tables for that many ends serve this arc."""
    if ends == 0 or (slots < 0 and popcount(ends & ~slots) > MOST_UNREVERSED):
        return _NEVER_TABLED
    return popcount(ends) if slots < 0 else max(popcount(ends), popcount(ends ^ slots))


@inner_kernel
def table_pair(ends: int, slots: int, tabled_ends: int) -> tuple[int, int]:
    """Where the two tables start that serve the arc. The first is NO_TABLE if the second is enough."""
    count = popcount(ends)
    if slots == 0:
        return NO_TABLE, table_start(count, TO_FRONT, wide(0))
    kind, one, other = _change(ends, slots)
    if kind == REVERSE:
        return NO_TABLE, table_start(count, REVERSE, other)
    if kind == _NEW_PATH:
        return NO_TABLE, _new_path_start(count + 2, one, other)
    if count < tabled_ends:
        return NO_TABLE, product_start(count, one, kind, other)
    return table_start(count, TO_FRONT, one), table_start(count, kind, other)


@inner_kernel
def _new_path_start(count: int, low: int, high: int) -> int:
    """A new path from the front to its high end is a new first digit; then the front goes to the low end."""
    return table_start(count, FROM_FRONT, low) + int((high - 1) * PAIRINGS[count // 2 - 1])


@inner_kernel
def _first_path(rank: int, count: int) -> tuple[int, int]:
    """The partner of end 0, and the rank of the other paths."""
    weight = np.uint32(PAIRINGS[count // 2 - 1])
    digit = wide(np.uint32(rank) // weight)
    return digit + 1, rank - digit * wide(weight)


@inner_kernel
def _without_path(tables: Ints, rank: int, count: int, end: int) -> tuple[int, int]:
    """The partner of that end, and the rank of the other paths. It needs the tables for two ends fewer."""
    first, others = _first_path(rank, count)
    if end in (0, first):
        return first - end, others
    inner_end = end - 1 - (end > first)
    fronted = tables[unsigned(table_start(count - 2, TO_FRONT, inner_end) + others)]
    partner, rest = _first_path(wide(fronted), count - 2)
    partner += partner > inner_end
    partner += partner >= first
    return partner, int((first - (end < first) - (partner < first) - 1) * PAIRINGS[count // 2 - 2]) + rest


@inner_kernel
def _with_path(tables: Ints, rank: int, count: int, one: int, other: int) -> int:
    """The reverse of `_without_path`: the rank among `count` ends, once a path joins these two."""
    low, high, weight = min(one, other), max(one, other), int(PAIRINGS[count // 2 - 1])
    if low == 0:
        return (high - 1) * weight + rank
    first, rest = _first_path(rank, count - 2)
    first += first >= low
    first += first >= high
    start = _new_path_start(count - 2, low - 1 - (low > first), high - 1 - (high > first))
    return (first - 1) * weight + int(tables[unsigned(start + rest)])


@inner_kernel
def _changed(tables: Ints, rank: int, count: int, change: tuple[int, int, int]) -> int:
    """The new rank, by the tables for two ends fewer than `count`: one path is taken out and put back."""
    kind, one, other = change
    if kind == _NEW_PATH:
        return _with_path(tables, rank, count, one, other)
    partner, rest = _without_path(tables, rank, count, one)
    if kind == FROM_FRONT:
        partner -= partner > one
        return _with_path(tables, rest, count, other, partner + (partner >= other))
    if kind == REVERSE:
        kept = min(count - 3, other - (other > 0) - (other > partner))
        rest = wide(tables[unsigned(table_start(count - 2, REVERSE, kept) + rest)])
        opposite = other + count - 1
        partner = partner if partner < other else opposite - partner
        return _with_path(tables, rest, count, wide(0) if other else opposite, partner)
    if partner == other:
        return LOOP
    old, new = other - 1 - (other > partner), partner - (partner > one) - (partner > other)
    fronted = tables[unsigned(table_start(count - 2, TO_FRONT, old) + rest)]
    return int(tables[unsigned(table_start(count - 2, FROM_FRONT, new) + fronted)])


@bare_kernel
def relink_all(ranks: Ints, ends: int, slots: int, tables: RankTables, partner: Ints) -> None:
    """Give each rank its new value, or LOOP: by the tables, just beyond them, or end by end."""
    needed = ends_needed(ends, slots)
    if slots == 0:
        return
    if needed <= tables.ends:
        first, second = table_pair(ends, slots, tables.ends)
        for state, rank in enumerate(ranks):
            moved = rank if first == NO_TABLE else tables.ranks[unsigned(first + rank)]
            ranks[state] = tables.ranks[unsigned(second + moved)]
    elif needed == tables.ends + 2:
        change = _change(ends, slots)
        for state, rank in enumerate(ranks):
            ranks[state] = _changed(tables.ranks, wide(rank), needed, change)
    elif slots < 0:
        for state, rank in enumerate(ranks):
            ranks[state] = reversed_rank(wide(rank), popcount(ends), popcount(ends & ~slots), partner)
    else:
        for state, rank in enumerate(ranks):
            ranks[state] = relinked(wide(rank), ends, lowest_bit(slots), bit_length(slots) - 1, partner)
