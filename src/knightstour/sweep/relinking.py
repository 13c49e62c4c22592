"""What an arc does to the ranks of a record: by tables, just beyond the tables, or end by end.

An arc's `slots` are the two that it links. With no slots the ranks stay as they are. With ~n for slots, all
ends but those in n's slots are reversed. An end's *number* is its place among the ends, from 0.
"""

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, popcount, wide
from knightstour.sweep.pairings import (
    FROM_FRONT,
    JOIN,
    LOOP,
    MOST_UNREVERSED,
    PAIRINGS,
    REVERSE,
    TO_FRONT,
    Tables,
    product_start,
    relinked,
    reversed_rank,
    table_start,
)
from knightstour.sweep.states import bit_length, unsigned

NO_TABLE = -1
_NEVER_TABLED = 99
_NEW_PATH = wide(4)  # A kind of change, beside FROM_FRONT (an end moves), JOIN and REVERSE.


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
def relink_all(ranks: Ints, ends: int, slots: int, tables: Tables, partner: Ints) -> None:
    """Give each rank its new value, or LOOP."""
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
