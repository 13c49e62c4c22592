"""One step of the sweep: the states before a vertex is taken become the states after.

It runs in two passes. The first works on patterns alone, and lists for each new pattern the *arcs* that
lead to it: an old pattern and a choice of moves. The second takes the new patterns one by one, and adds up
the states that their arcs bring. A pattern has few states, so that adding stays in the cache.

Whatever a vertex does amounts to one link between two slots. If it is a path's end, the link joins it to
the neighbour it moves to. If it is untouched, the link joins the two neighbours that it goes between.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from knightstour.counting.pairings import (
    FROM_FRONT,
    JOIN,
    LOOP,
    MAX_ENDS,
    PAIRINGS,
    TO_FRONT,
    relinked,
    table_start,
)
from knightstour.counting.plan import Step
from knightstour.counting.states import (
    LIMB_BITS,
    LIMB_MASK,
    SLOT_MASK,
    SLOTS,
    Block,
    Workspace,
    as_integer,
    scrambled,
)
from knightstour.model.arrays import Ints
from knightstour.model.errors import LimitError
from knightstour.model.jit import bare_kernel, popcount, wide

_SOURCE, _CHOICE, _NEXT = 0, 1, 2  # The fields of an arc.
_PATTERN, _FIRST_ARC, _INFLOW = 0, 1, 2  # The fields of a new pattern.
_NO_ROOM, _TOO_MANY_ENDS = -1, -2
_EMPTY, _DEAD = -1, -2


class _Arcs(NamedTuple):
    arcs: Ints
    goals: Ints  # The new patterns.
    firsts: Ints  # Where each old pattern's states start.
    finished: Ints  # Rows (old pattern, which of the step's closings it meets), ended by -1.


def take_step(
    block: Block, step: Step, tables: tuple[int, Ints], space: Workspace, totals: Counter[int]
) -> Block:
    """The next block. Finished tours are added to `totals`, under the label of their closing."""
    patterns, limbs = len(block.patterns), block.counts.shape[1]
    most = patterns * max(1, step.pairs_from - 1, len(step.choices) - step.pairs_from)
    plan = _Arcs(
        space.array("arcs", 3 * most, np.int32).reshape(-1, 3),
        space.array("goals", 3 * most, np.int64).reshape(-1, 3),
        space.array("firsts", patterns, np.int64),
        np.full((len(step.closings) * len(step.choices) + 1, 2), -1),
    )
    goals, room = _NO_ROOM, 2 << patterns.bit_length()
    while goals == _NO_ROOM:
        room *= 2
        goals = _list_arcs(block, step, plan, space.array("index", room, np.int32))
    if goals == _TOO_MANY_ENDS:
        raise LimitError(f"the sweep meets more than {MAX_ENDS} loose ends at once, which is its limit")
    for source, closing in plan.finished[plan.finished[:, 0] >= 0].tolist():
        totals[int(step.closings[closing, 1])] += as_integer(block.counts[plan.firsts[source]])
    inflow = plan.goals[:goals, _INFLOW]
    room = max(int(PAIRINGS[tables[0] // 2]), 2 * int(inflow.max(initial=0)))
    after = space.block(goals, int(inflow.sum()) + 2, limbs)
    partner = space.array("partner", 32, np.int64)
    while (sizes := _add_up(block, step, plan, *tables, space.array("seen", room, np.int32), partner, after))[
        0
    ] < 0:
        limbs += 1
        after = space.block(goals, after.states, limbs, again=True)
    return Block(
        after.patterns[: sizes[0]],
        after.sizes[: sizes[0]],
        after.ranks[1 : sizes[1]],
        after.counts[1 : sizes[1]],
    )


@bare_kernel
def choice_range(step: Step, pattern: int) -> tuple[int, int]:
    """The choices open to the vertex: none to make if it is full, else one move or two."""
    if pattern >> SLOTS & step.bit:
        return 0, 1
    return (1, step.pairs_from) if pattern & step.bit else (step.pairs_from, len(step.choices))


@bare_kernel
def linked_slots(step: Step, choice: int) -> int:
    return int(step.choices[choice, 3])


@bare_kernel
def next_pattern(step: Step, pattern: int, choice: int) -> int:
    """The pattern after that choice, or -1 if the choice would give a slot a third move."""
    slots = linked_slots(step, choice)
    if pattern >> SLOTS & slots:
        return -1
    filled = (pattern & slots) << SLOTS
    return int(((pattern ^ slots ^ step.choices[choice, 2]) | filled) & ~(step.bit << SLOTS))


@bare_kernel
def _hopeless(step: Step, pattern: int) -> bool:
    """Whether a vertex can no longer get its two moves, or is needed by more neighbours than it can serve."""
    ends, full = pattern & SLOT_MASK, pattern >> SLOTS & SLOT_MASK
    starved, once, twice, thrice = False, 0, 0, 0
    for row in range(len(step.watched)):
        bit, neighbours, unseen = step.watched[row, 0], step.watched[row, 1] & ~full, step.watched[row, 2]
        spare = unseen + popcount(neighbours) - 2 + int(ends & bit != 0) + 64 * int(full & bit != 0)
        starved |= spare < 0
        needed = neighbours if spare == 0 else 0
        thrice |= twice & needed
        twice |= once & needed
        once |= needed
    return bool(starved or thrice or twice & ends)


@bare_kernel
def _list_arcs(block: Block, step: Step, plan: _Arcs, index: Ints) -> int:
    """Fill the plan, and return the number of new patterns. `index` is a hash table of them."""
    index[:] = _EMPTY
    goals = arcs = first = finished = 0
    for source, old in enumerate(block.patterns):
        plan.firsts[source] = first
        first += block.sizes[source]
        low, high = choice_range(step, old)
        for choice in range(low, high):
            new = next_pattern(step, old, choice)
            if new < 0:
                continue
            if new & SLOT_MASK == 0 and choice:  # The last two ends were joined.
                for closing in range(len(step.closings)):
                    if step.closings[closing, 0] == new:
                        plan.finished[finished, 0], plan.finished[finished, 1] = source, closing
                        finished += 1
                continue
            place = scrambled(new) & (len(index) - 1)
            while index[place] != _EMPTY and plan.goals[index[place], _PATTERN] != new:
                place = (place + 1) & (len(index) - 1)
            goal = index[place]
            if goal == _EMPTY:
                if 4 * goals > 3 * len(index):
                    return _NO_ROOM
                goal = index[place] = goals
                goals += 1
                plan.goals[goal, _PATTERN], plan.goals[goal, _INFLOW] = new, 0
                plan.goals[goal, _FIRST_ARC] = _DEAD if _hopeless(step, new) else _EMPTY
                if popcount(new & SLOT_MASK) > MAX_ENDS and plan.goals[goal, _FIRST_ARC] != _DEAD:
                    return _TOO_MANY_ENDS
            if plan.goals[goal, _FIRST_ARC] != _DEAD:
                plan.arcs[arcs, _SOURCE], plan.arcs[arcs, _CHOICE] = source, choice
                plan.arcs[arcs, _NEXT] = plan.goals[goal, _FIRST_ARC]
                plan.goals[goal, _FIRST_ARC] = arcs
                plan.goals[goal, _INFLOW] += block.sizes[source]
                arcs += 1
    return goals


@bare_kernel
def _table_pair(ends: int, slots: int) -> tuple[int, int]:
    """Where the two tables start that together do what linking these slots does to a rank."""
    count, after = popcount(ends), ends ^ slots
    low = slots & -slots
    high = slots ^ low
    if slots == 0:
        return table_start(count, TO_FRONT, 0), table_start(count, TO_FRONT, 0)
    if ends & slots == slots:
        return table_start(count, TO_FRONT, popcount(ends & (low - 1))), table_start(
            count, JOIN, popcount(ends & (high - 1))
        )
    if ends & slots:
        old, new = popcount(ends & ((ends & slots) - 1)), popcount(after & ((after & slots) - 1))
        return table_start(count, TO_FRONT, old), table_start(count, FROM_FRONT, new)
    # A new path from the front to its high end is a new first digit; then the front moves to the low end.
    digit = (popcount(after & (high - 1)) - 1) * PAIRINGS[count // 2]
    return table_start(count, TO_FRONT, 0), table_start(
        count + 2, FROM_FRONT, popcount(after & (low - 1))
    ) + digit


@bare_kernel
def _add_limbs(block: Block, state: int, after: Block, row: int, fresh: bool) -> int:
    """Add one count to another. Returns the carry out of the last limb."""
    carry = 0
    for limb in range(after.counts.shape[1]):
        carry += block.counts[state, limb] if limb < block.counts.shape[1] else 0
        carry += 0 if fresh else after.counts[row, limb]
        after.counts[row, limb] = carry & LIMB_MASK
        carry >>= LIMB_BITS
    return carry


@bare_kernel
def _add_small(
    block: Block,
    states: tuple[int, int],
    tables: Ints,
    pair: tuple[int, int],
    seen: Ints,
    after: Block,
    rows: tuple[int, int],
) -> tuple[int, int]:
    """The common case, without branches: ranks from the tables, and counts of one limb.

    `seen[rank]` is the rank's row, if it is at least `rows[0]`. Returns the rows in use, and any carry.
    """
    first, second = np.uint64(pair[0]), np.uint64(pair[1])
    floor, used, every_sum = np.uint64(rows[0]), np.uint64(rows[1]), 0
    counts, sums = block.counts.flat, after.counts.flat
    for state in range(np.uint64(states[0]), np.uint64(states[1])):
        rank = tables[second + np.uint64(tables[first + block.ranks[state]])]
        if rank == LOOP:
            continue
        row = np.uint64(seen[np.uint64(rank)])
        fresh = row < floor
        row = used if fresh else row
        sums[used] = 0
        seen[np.uint64(rank)], after.ranks[row] = row, rank
        total = sums[row] + counts[state]
        sums[row] = total
        every_sum |= total
        used += np.uint64(fresh)
    return wide(used), every_sum >> LIMB_BITS


@bare_kernel
def _add_up(
    block: Block, step: Step, plan: _Arcs, tabled: int, tables: Ints, seen: Ints, partner: Ints, after: Block
) -> tuple[int, int]:
    """Fill `after`, and return its numbers of patterns and states; or -1 if a count needs another limb.

    Row 0 of `after` is left out, so that 0 in `seen` can mean "not seen".
    """
    seen[:] = 0
    patterns, used = 0, 1
    for goal in range(len(after.patterns)):
        pattern, arc, floor = plan.goals[goal, _PATTERN], plan.goals[goal, _FIRST_ARC], used
        count = popcount(pattern & SLOT_MASK)
        while arc >= 0:
            source, choice = plan.arcs[arc, _SOURCE], wide(plan.arcs[arc, _CHOICE])
            arc = plan.arcs[arc, _NEXT]
            ends, first = block.patterns[source] & SLOT_MASK, plan.firsts[source]
            states = (first, first + block.sizes[source])
            by_table = 0 < popcount(ends) <= tabled and count <= tabled
            pair = _table_pair(ends, linked_slots(step, choice)) if by_table else (0, 0)
            if by_table and after.counts.shape[1] == 1:
                used, carry = _add_small(block, states, tables, pair, seen, after, (floor, used))
            else:
                carry = 0
                for state in range(states[0], states[1]):
                    rank = wide(block.ranks[state])
                    if by_table:
                        rank = tables[pair[1] + tables[pair[0] + rank]]
                    elif choice:
                        rank = relinked(rank, ends, step.choices[choice, 0], step.choices[choice, 1], partner)
                    if rank == LOOP:
                        continue
                    place = rank
                    if count > tabled:  # Too many ranks for a place each, so `seen` is a hash table.
                        width = 2 * plan.goals[goal, _INFLOW]
                        place = scrambled(rank) * width >> 31
                        while seen[place] >= floor and after.ranks[seen[place]] != rank:
                            place = place + 1 if place + 1 < width else 0
                    fresh = seen[place] < floor
                    if fresh:
                        seen[place], after.ranks[used] = used, rank
                        used += 1
                    carry |= _add_limbs(block, state, after, wide(seen[place]), fresh)
            if carry:
                return -1, -1
        if used > floor:
            after.patterns[patterns], after.sizes[patterns] = pattern, used - floor
            patterns += 1
    return patterns, used
