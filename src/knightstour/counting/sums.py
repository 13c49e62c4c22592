"""The second pass of a step: for each new pattern, add up the states that its arcs bring.

Each rank of the pattern in hand has a *place*, with a flag and a sum. Flags and sums are all zero between
patterns. Where a fair share of the possible ranks occur, rank r has place r + 1, so the states come out in
rising order, and place 0 swallows those that close a loop too early. Otherwise places come from hashing.
"""

from typing import NamedTuple

import numpy as np

from knightstour.counting.pairings import (
    FROM_FRONT,
    JOIN,
    LOOP,
    MOST_UNREVERSED,
    PAIRINGS,
    REVERSE,
    TO_FRONT,
    Tables,
    relinked,
    reversed_rank,
    table_start,
)
from knightstour.counting.states import (
    LIMB_BITS,
    SLOT_MASK,
    Block,
    Counts,
    Header,
    Workspace,
    bit_length,
    bits_from,
    header,
    limb_from,
    record_words,
    scrambled,
    unsigned,
    write_record,
)
from knightstour.model.arrays import Ints
from knightstour.model.jit import bare_kernel, inner_kernel, lowest_bit, popcount, wide

# A new pattern: its first arc, the states and the moves that its arcs bring, and their longest count.
GOAL = np.dtype([(name, np.int64) for name in ("pattern", "arc", "inflow", "moves", "count_bits")])
# An arc: the old record, the slots that are linked, the moves that link them, and the goal's next arc.
# With no slots the ranks stay as they are. With ~n for slots, all ends but those in n's slots are reversed.
ARC = np.dtype([("start", np.int64), ("slots", np.int32), ("moves", np.int32), ("next", np.int64)])

_SPARSEST = 64  # With more possible ranks than this for each state that flows in, hashing is quicker.
_MOST_PLACED_ENDS = 16


class _Scratch(NamedTuple):
    sums: Ints
    flags: Ints  # A byte for each place,
    flag_words: Ints  # which are read eight at a time.
    keys: Ints  # The rank at each place, when hashing.
    ranks: Ints  # The states of one record, on their way in or out.
    limbs: Ints
    partner: Ints


class _Layout(NamedTuple):
    """How one goal's sums are kept."""

    hashed: bool
    places: int
    width: int
    limb_bits: int  # Few enough that no limb overflows, so carries wait until the end.


def add_up(old: Ints, goals: Ints, arcs: Ints, tables: Tables, space: Workspace, name: str) -> Block:
    """The goals' records, from the old words. They lie in the workspace under that name."""
    places, limbs, states, words = _room_needed(goals, arcs, old)
    flag_words = space.array("flags", places // 8)
    scratch = _Scratch(
        space.array("sums", limbs),
        flag_words.view(np.uint8),
        flag_words,
        space.array("keys", places, np.int32),
        space.array("ranks", states, np.int32),
        space.array("limbs", limbs),
        space.array("partner", 32),
    )
    new = Block(space.array(name, words), np.empty(len(goals), np.int64))
    records, words = _add_up(old, goals, arcs, tables, scratch, new)
    return Block(new.words[:words], new.starts[:records])


@inner_kernel
def _layout(goal: Ints) -> _Layout:
    ends = popcount(goal["pattern"] & SLOT_MASK)
    places = PAIRINGS[ends // 2] + 1
    hashed = ends > _MOST_PLACED_ENDS or places > _SPARSEST * (goal["inflow"] + 2)
    if hashed:
        places = 3 * goal["inflow"]
    growth = bit_length(goal["moves"] * (ends + 1))  # Joining two ends maps that many ranks to one.
    limb_bits = LIMB_BITS - growth
    width = 1 if goal["count_bits"] <= limb_bits else (goal["count_bits"] + growth - 1) // limb_bits + 1
    return _Layout(hashed, (places + 63) & -64, width, limb_bits if width > 1 else LIMB_BITS)


@bare_kernel
def _room_needed(goals: Ints, arcs: Ints, old: Ints) -> tuple[int, int, int, int]:
    """The most places, limbs and states that one goal needs, and the words for all of them."""
    places = limbs = states = words = 0
    for goal in goals:
        layout = _layout(goal)
        places, limbs = max(places, layout.places), max(limbs, layout.places * layout.width)
        states = max(states, goal["inflow"])
        state_bits = 31 + min(goal["count_bits"] + 31, layout.width * layout.limb_bits)
        words += record_words(min(goal["inflow"], layout.places), state_bits)
    return places, limbs, states, words


@inner_kernel
def _table_pair(ends: int, slots: int) -> tuple[int, int]:
    """Where the two tables start that together do to a rank what an arc with these slots does."""
    count, after = popcount(ends), ends ^ slots
    unchanged = table_start(count, TO_FRONT, 0)
    if slots == 0:
        return unchanged, unchanged
    if slots < 0:
        return unchanged, table_start(count, REVERSE, min(count - 1, popcount(ends & ~slots)))
    low = slots & -slots
    high = slots ^ low
    if ends & slots == slots:
        first, second = popcount(ends & (low - 1)), popcount(ends & (high - 1))
        return table_start(count, TO_FRONT, first), table_start(count, JOIN, second)
    if ends & slots:
        old, new = popcount(ends & ((ends & slots) - 1)), popcount(after & ((after & slots) - 1))
        return table_start(count, TO_FRONT, old), table_start(count, FROM_FRONT, new)
    # A new path from the front to its high end is a new first digit; then the front moves to the low end.
    digit = (popcount(after & (high - 1)) - 1) * PAIRINGS[count // 2]
    return unchanged, table_start(count + 2, FROM_FRONT, popcount(after & (low - 1))) + digit


@bare_kernel
def _add_plainly(
    old: Ints, head: Header, first: Ints, second: Ints, moves: int, sums: Ints, flags: Ints
) -> None:
    """The common case, with no branch: ranks from two tables, no hashing, and counts of one limb."""
    size, gap_bits, count_bits, rank_mask, bit = head
    gap_mask, count_mask, gaps = (1 << gap_bits) - 1, (1 << count_bits) - 1, 0
    for _ in range(size):
        bits = bits_from(old, bit)
        gaps += bits & gap_mask
        count = bits >> gap_bits if gap_bits + count_bits <= 64 else bits_from(old, bit + gap_bits)
        place = unsigned(second[unsigned(first[unsigned(gaps & rank_mask)])] + 1)
        sums[place] += moves * (count & count_mask)
        flags[place] = 1
        bit += gap_bits + count_bits


@bare_kernel
def _read_ranks(old: Ints, head: Header, ranks: Ints) -> None:
    gaps = 0
    for state in range(head.size):
        bit = head.first_bit + state * (head.gap_bits + head.count_bits)
        gaps += bits_from(old, bit) & (1 << head.gap_bits) - 1
        ranks[state] = gaps & head.rank_mask


@bare_kernel
def _relink_without_tables(ranks: Ints, ends: int, slots: int, partner: Ints) -> None:
    for state, rank in enumerate(ranks):
        if slots < 0:
            ranks[state] = reversed_rank(wide(rank), popcount(ends), popcount(ends & ~slots), partner)
        elif slots:
            ranks[state] = relinked(wide(rank), ends, lowest_bit(slots), bit_length(slots) - 1, partner)


@bare_kernel
def _add_any(old: Ints, head: Header, moves: int, layout: _Layout, scratch: _Scratch) -> None:
    """Add the counts of a record whose new ranks are in `scratch.ranks`."""
    sums, flags, keys = scratch.sums, scratch.flags, scratch.keys
    for state in range(head.size):
        rank = wide(scratch.ranks[state])
        if rank == LOOP:
            continue
        place = rank + 1
        if layout.hashed:
            place = 1 + (scrambled(rank) * (layout.places - 1) >> 31)
            while flags[unsigned(place)] and keys[unsigned(place)] != rank:
                place = place + 1 if place + 1 < layout.places else 1
            keys[unsigned(place)] = rank
        flags[unsigned(place)] = 1
        bit = head.first_bit + state * (head.gap_bits + head.count_bits) + head.gap_bits
        for limb in range(layout.width):
            part = limb_from(old, bit, head.count_bits, limb, layout.limb_bits)
            sums[unsigned(place * layout.width + limb)] += moves * part


@bare_kernel
def _collect(layout: _Layout, scratch: _Scratch) -> int:
    """Move the sums to `scratch.ranks` and `scratch.limbs`, and return the number of states."""
    sums, flag_words, ranks, limbs = scratch.sums, scratch.flag_words, scratch.ranks, scratch.limbs
    scratch.flags[0], sums[0], size = 0, 0, 0
    for first in range(0, layout.places, 64):
        flagged = 0
        for word in range(8):
            # The product gathers the lowest bits of eight bytes in the top byte.
            eight = flag_words[unsigned((first >> 3) + word)] * 0x0102040810204080 >> 56 & 255
            flagged |= eight << 8 * word
        for word in range(8):
            flag_words[unsigned((first >> 3) + word)] = 0
        while flagged:
            place = first + lowest_bit(flagged)
            flagged &= flagged - 1
            ranks[unsigned(size)] = scratch.keys[unsigned(place)] if layout.hashed else place - 1
            if layout.width == 1:
                limbs[unsigned(size)], sums[unsigned(place)] = sums[unsigned(place)], 0
            else:
                carry = 0
                for limb in range(layout.width):
                    carry += sums[unsigned(place * layout.width + limb)]
                    sums[unsigned(place * layout.width + limb)] = 0
                    limbs[unsigned(size * layout.width + limb)] = carry & (1 << layout.limb_bits) - 1
                    carry >>= layout.limb_bits
            size += 1
    return size


@bare_kernel
def _add_up(
    old: Ints, goals: Ints, arcs: Ints, tables: Tables, scratch: _Scratch, new: Block
) -> tuple[int, int]:
    """Fill the new block, and return its numbers of records and words."""
    records = used = 0
    for goal in goals:
        layout, link = _layout(goal), goal["arc"]
        while link >= 0:
            arc = arcs[link]
            link, slots, moves = arc["next"], wide(arc["slots"]), wide(arc["moves"])
            head, ends = header(old, arc["start"]), old[arc["start"]] & SLOT_MASK
            by_table = ends != 0 and max(popcount(ends), popcount(goal["pattern"] & SLOT_MASK)) <= tables.ends
            by_table &= slots >= 0 or popcount(ends & ~slots) <= MOST_UNREVERSED
            pair = _table_pair(ends, slots) if by_table else (0, 0)
            first, second = tables.ranks[pair[0] :], tables.ranks[pair[1] :]
            if by_table and layout.width == 1 and not layout.hashed:
                _add_plainly(old, head, first, second, moves, scratch.sums, scratch.flags)
                continue
            ranks = scratch.ranks[: head.size]
            _read_ranks(old, head, ranks)
            if by_table:
                for state in range(head.size):
                    ranks[state] = second[unsigned(first[unsigned(ranks[state])])]
            else:
                _relink_without_tables(ranks, ends, slots, scratch.partner)
            _add_any(old, head, moves, layout, scratch)
        size = _collect(layout, scratch)
        if size:
            states = Counts(size, scratch.ranks, scratch.limbs, layout.width, layout.limb_bits)
            new.starts[records] = used
            used = write_record(new.words, used, goal["pattern"], states)
            records += 1
    return records, used
