"""The second pass of a step: for each new pattern, add up the states that its arcs bring.

Each rank of the pattern in hand has a *place*, which holds its sum. All sums are zero between patterns.
Where a fair share of the possible ranks occur, rank r has place r + 1, so the states come out in rising
order, and place 0 swallows those that close a loop too early. Otherwise places come from hashing.
"""

from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.kernels import (
    bare_kernel,
    inner_kernel,
    lowest_bit,
    popcount,
    prefetch,
    scrambled,
    unsigned,
    wide,
    word_at_byte,
)
from knightstour.sweep.ranks import (
    LOOP,
    NO_TABLE,
    PAIRINGS,
    RankTables,
    bit_length,
    ends_needed,
    relink_all,
    table_pair,
)
from knightstour.sweep.records import (
    LIMB_BITS,
    SHORT_BITS,
    SLOT_MASK,
    Block,
    Counts,
    Header,
    Workspace,
    header,
    limb_from,
    read_ranks,
    record_words,
    short_bits_from,
    write_record,
)

# A new pattern: its first arc, the states and the moves that its arcs bring, and their longest count.
GOAL = np.dtype([(name, np.int64) for name in ("pattern", "arc", "inflow", "moves", "count_bits")])
# An arc: the old record, its slots (see ranks.py), the moves that link them, and the goal's next arc.
ARC = np.dtype([("start", np.int64), ("slots", np.int32), ("moves", np.int32), ("next", np.int64)])

_SPARSEST = 32  # With more possible ranks than this for each state that flows in, hashing is quicker.
_MOST_CHEAP_ENDS = 18  # Beyond this, as with long counts, an empty place costs more.
_CACHED_PLACES = 1000  # So few stay in the nearest cache.
_RUN = 2048  # States whose new ranks stay in the nearest cache.
_NEARLY_ALL = 0.7  # A record with this share of the possible ranks holds them all.


class _Scratch(NamedTuple):
    sums: Ints
    keys: Ints  # When hashing, one more than the rank at each place, or 0.
    ranks: Ints  # The states of one record, on their way in or out.
    limbs: Ints
    partner: Ints
    stop: Mask


class _Places(NamedTuple):
    """How one goal's sums are kept."""

    hashed: bool
    places: int
    width: int
    limb_bits: int  # Few enough that no limb overflows, so carries wait until the end.


def add_up(
    old: Ints, goals: Ints, arcs: Ints, tables: RankTables, space: Workspace, name: str, tight: bool = True
) -> Block:
    """The goals' records, from the old words. They lie in the workspace under that name."""
    places, limbs, states, words = _room_needed(goals)
    scratch = _Scratch(
        space.zeros("sums", limbs + 64),
        space.zeros("keys", places, np.int32),
        space.array("ranks", states, np.int32),
        space.array("limbs", limbs),
        space.array("partner", 32),
        space.stop,
    )
    new = Block(space.array(name, words), np.empty(len(goals), np.int64))
    records, words = _add_up(old, goals, arcs, tables, scratch, new, tight)
    return Block(new.words[:words], new.starts[:records])


@inner_kernel
def _growth(goal: Ints) -> int:
    """The bits that a count can gain. With k ends left, one move brings at most k + 1 ranks to each."""
    return bit_length(wide(goal["moves"]) * (popcount(wide(goal["pattern"]) & SLOT_MASK) + 1))


@inner_kernel
def _layout(goal: Ints) -> _Places:
    ends = popcount(goal["pattern"] & SLOT_MASK)
    growth = _growth(goal)
    limb_bits = LIMB_BITS - growth
    width = 1 if goal["count_bits"] <= limb_bits else (goal["count_bits"] + growth - 1) // limb_bits + 1
    places = PAIRINGS[ends // 2] + 1
    sparsest = _SPARSEST if width == 1 and ends <= _MOST_CHEAP_ENDS else _SPARSEST // 8
    hashed = places > sparsest * (goal["inflow"] + 2)
    if hashed:
        places = 2 * goal["inflow"]
    return _Places(hashed, places, width, limb_bits if width > 1 else LIMB_BITS)


@bare_kernel
def _room_needed(goals: Ints) -> tuple[int, int, int, int]:
    """The most places, limbs and states that one goal needs, and the words for all of them."""
    places = limbs = states = words = 0
    for goal in goals:
        layout = _layout(goal)
        places, limbs = max(places, layout.places), max(limbs, layout.places * layout.width)
        states = max(states, goal["inflow"] + 1)
        rank_bits = bit_length(PAIRINGS[popcount(goal["pattern"] & SLOT_MASK) // 2])
        state_bits = rank_bits + goal["count_bits"] + _growth(goal) + 7  # It may be rounded up to bytes.
        words += record_words(min(2 * goal["inflow"], layout.places), state_bits)
    return places, limbs, states, words


@inner_kernel
def _add_gapless(old: Ints, head: Header, table: Ints, sums: Ints, in_bytes: bool) -> None:
    """For ranks 0, 1, 2... Each case that a caller spells out is compiled to a leaner loop."""
    count_mask = (1 << head.count_bits) - 1
    place, stride = (
        (head.first_bit >> 3, head.count_bits >> 3) if in_bytes else (head.first_bit, head.count_bits)
    )
    for rank in range(head.size):
        count = word_at_byte(old, place) if in_bytes else short_bits_from(old, place)
        sums[unsigned(table[unsigned(rank)] + 1)] += count & count_mask
        place += stride


@bare_kernel
def _add_in_runs(
    old: Ints, head: Header, first: Ints | None, second: Ints, moves: int, scratch: _Scratch
) -> None:
    """Look up a run of ranks, and then add their counts.

    A processor may hold back each read until it knows where earlier writes go. In one loop the look-ups would
    then wait for memory one by one.
    """
    size, gap_bits, count_bits, rank_mask, first_bit = head
    gap_mask, count_mask, stride, rank = (1 << gap_bits) - 1, (1 << count_bits) - 1, gap_bits + count_bits, -1
    moved, sums = scratch.ranks, scratch.sums
    for done in range(0, size, _RUN):
        bit, length = first_bit + done * stride, min(_RUN, size - done)
        for state in range(length):
            rank = rank + 1 + (short_bits_from(old, bit + state * stride) & gap_mask) & rank_mask
            moved[unsigned(state)] = second[unsigned(rank if first is None else wide(first[unsigned(rank)]))]
        for state in range(length):
            count = short_bits_from(old, bit + gap_bits + state * stride) & count_mask
            sums[unsigned(moved[unsigned(state)] + 1)] += moves * count


@inner_kernel
def _fetch_all(old: Ints, head: Header, ranks: Ints, back: tuple[int, int], sums: Ints) -> None:
    """For a record with every rank, which an arc only shuffles. `back` has the tables that undo the shuffle.

    Reading here and there costs the cache far less than adding here and there.
    """
    first, second, mask = ranks[max(0, back[0]) :], ranks[back[1] :], (1 << head.count_bits) - 1
    for rank in range(head.size):
        origin = second[unsigned(rank if back[0] == NO_TABLE else wide(first[unsigned(rank)]))]
        sums[unsigned(rank + 1)] += short_bits_from(old, head.first_bit + origin * head.count_bits) & mask


@bare_kernel
def _add_plainly(
    old: Ints, head: Header, ranks: Ints, pair: tuple[int, int], moves: int, scratch: _Scratch
) -> None:
    """The common case: ranks from tables, no hashing, and counts of up to SHORT_BITS."""
    first, second = ranks[max(0, pair[0]) :], ranks[pair[1] :]
    if pair[0] != NO_TABLE:
        _add_in_runs(old, head, first, second, moves, scratch)
    elif head.gap_bits or moves > 1:
        _add_in_runs(old, head, None, second, moves, scratch)
    elif head.count_bits % 8 == 0:
        _add_gapless(old, head, second, scratch.sums, True)
    else:
        _add_gapless(old, head, second, scratch.sums, False)


@bare_kernel
def _add_any(old: Ints, head: Header, moves: int, layout: _Places, scratch: _Scratch) -> None:
    """Add the counts of a record whose new ranks are in `scratch.ranks`."""
    sums, keys = scratch.sums, scratch.keys
    for state in range(head.size):
        place = key = wide(scratch.ranks[unsigned(state)]) + 1
        if key == LOOP + 1:
            continue
        if layout.hashed:
            place = scrambled(key) * layout.places >> 31
            while keys[unsigned(place)] and keys[unsigned(place)] != key:
                place = place + 1 if place + 1 < layout.places else 0
            keys[unsigned(place)] = key
        for limb in range(layout.width):
            part = limb_from(old, head, state, limb, layout.limb_bits)
            sums[unsigned(place * layout.width + limb)] += moves * part


@bare_kernel
def _collect_plainly(places: int, scratch: _Scratch) -> int:
    """As `_collect`, with no hashing and one limb."""
    sums, ranks, limbs, size = scratch.sums, scratch.ranks, scratch.limbs, 0
    for first in range(1, places, 64):
        in_use = 0  # A bit for each of 64 places, found without a branch.
        for place in range(64):
            in_use |= wide(sums[unsigned(first + place)] != 0) << place
        while in_use:
            place = first + lowest_bit(in_use)
            in_use &= in_use - 1
            ranks[unsigned(size)], limbs[unsigned(size)] = place - 1, sums[unsigned(place)]
            sums[unsigned(place)] = 0
            size += 1
    return size


@bare_kernel
def _collect(layout: _Places, scratch: _Scratch) -> int:
    """Move the sums above zero to `scratch.ranks` and `scratch.limbs`, and return their number."""
    sums, keys, width, size = scratch.sums, scratch.keys, layout.width, 0
    for place in range(layout.places):
        carry = any_bits = 0
        for limb in range(width):
            carry += sums[unsigned(place * width + limb)]
            any_bits |= carry
            scratch.limbs[unsigned(size * width + limb)] = carry & (1 << layout.limb_bits) - 1
            sums[unsigned(place * width + limb)] = 0
            carry >>= layout.limb_bits
        scratch.ranks[unsigned(size)] = (keys[unsigned(place)] if layout.hashed else place) - 1
        keys[unsigned(place)] = 0
        size += any_bits != 0
    return size


@inner_kernel
def _has_nearly_all(sums: Ints) -> bool:
    in_use = 0
    for place in range(len(sums)):
        in_use += sums[unsigned(place)] != 0
    return in_use >= _NEARLY_ALL * len(sums)


@inner_kernel
def _write_sums(goal: Ints, layout: _Places, scratch: _Scratch, words: Ints, start: int, tight: bool) -> int:
    """Write the goal's record, if it has any state, and clear the sums. Returns where the record ends."""
    pattern = wide(goal["pattern"])
    if layout.hashed or layout.width > 1:
        size = _collect(layout, scratch)
    else:
        scratch.sums[0], sums = 0, scratch.sums[1 : layout.places]
        if goal["inflow"] >= _NEARLY_ALL * len(sums) and _has_nearly_all(sums):
            every_rank = Counts(len(sums), scratch.ranks[:0], sums, layout.width, layout.limb_bits)
            end = write_record(words, start, pattern, every_rank, tight)
            sums[:] = 0
            return end
        size = _collect_plainly(layout.places, scratch)
    states = Counts(size, scratch.ranks[:size], scratch.limbs, layout.width, layout.limb_bits)
    return write_record(words, start, pattern, states, tight) if size else start


@inner_kernel
def _add_arc(
    old: Ints, arc: Ints, goal: Ints, layout: _Places, tables: RankTables, scratch: _Scratch
) -> None:
    start, slots, moves = wide(arc["start"]), wide(arc["slots"]), wide(arc["moves"])
    head, ends, new_ends = header(old, start), old[start] & SLOT_MASK, goal["pattern"] & SLOT_MASK
    is_plain = layout.width == 1 and not layout.hashed and head.count_bits <= SHORT_BITS
    is_whole = head.size == layout.places - 1 > _CACHED_PLACES and head.gap_bits == 0
    if not is_plain or ends_needed(ends, slots) > tables.ends:
        ranks = scratch.ranks[: head.size]
        read_ranks(old, head, ranks)
        relink_all(ranks, ends, slots, tables, scratch.partner)
        _add_any(old, head, moves, layout, scratch)
    elif is_whole and moves == 1 and popcount(ends) == popcount(new_ends):
        _fetch_all(old, head, tables.ranks, table_pair(new_ends, slots, tables.ends), scratch.sums)
    else:
        _add_plainly(old, head, tables.ranks, table_pair(ends, slots, tables.ends), moves, scratch)


@inner_kernel
def _prefetch_for(goals: Ints, number: int, arcs: Ints, old: Ints) -> None:
    """Send for the records that the next goal will read, and for the first arc of the one after."""
    prefetch(arcs, wide(goals[min(number + 2, len(goals) - 1)]["arc"]))
    link = goals[min(number + 1, len(goals) - 1)]["arc"]
    while link >= 0:
        prefetch(old, arcs[link]["start"])
        prefetch(old, arcs[link]["start"] + 8)
        link = arcs[link]["next"]


@bare_kernel
def _add_up(
    old: Ints, goals: Ints, arcs: Ints, tables: RankTables, scratch: _Scratch, new: Block, tight: bool
) -> tuple[int, int]:
    """Fill the new block, and return its numbers of records and words."""
    records, used = 0, wide(0)
    for number, goal in enumerate(goals):
        if scratch.stop[0]:
            break
        _prefetch_for(goals, number, arcs, old)
        layout, link = _layout(goal), goal["arc"]
        while link >= 0:
            _add_arc(old, arcs[link], goal, layout, tables, scratch)
            link = arcs[link]["next"]
        new.starts[records], used = used, _write_sums(goal, layout, scratch, new.words, used, tight)
        records += used > new.starts[records]
    return records, used
