"""One step of the sweep: the states before a vertex is taken become the states after.

It runs in two passes. The first, here, works on patterns alone, and lists for each new pattern the *arcs*
that lead to it: an old record and a choice of moves. The second (sums.py) takes the new patterns one by one,
and adds up the states that their arcs bring.

Whatever a vertex does amounts to one link between two slots. If it is a path's end, the link joins it to
the neighbour it moves to. If it is untouched, the link joins the two neighbours that it goes between.
"""

import itertools
from collections import Counter
from typing import NamedTuple

import numpy as np

from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, popcount, prefetch, scrambled, wide
from knightstour.sweep.ranks import MAX_ENDS, RankTables
from knightstour.sweep.records import SLOT_MASK, SLOTS, Block, Workspace, header, only_count
from knightstour.sweep.sums import ARC, GOAL, add_up
from knightstour.sweep.supply import SCRATCH, is_supplied

TOO_MANY_ENDS = f"the sweep meets more than {MAX_ENDS} loose ends at once, which is its limit"
_NO_ROOM, _PAST_THE_LIMIT = -1, -2
_EMPTY = -1
_READ_AHEAD = 6  # Records.
WORTH_A_TEST = (
    400  # States that flow into a pattern. With fewer, the test of supply costs more than it saves.
)
_BOTH_DEGREES = 1 | 1 << SLOTS  # The two bits of slot 0 in a pattern.


class Step(NamedTuple):
    """Sets of slots are bit masks."""

    bit: int  # The vertex's slot.
    choices: Ints  # Rows (slot, slot, parity bit, both slots): "nothing", then single moves, then pairs.
    pairs_from: int
    watched: Ints  # Vertices short of choices: rows (own slot, neighbours' slots, neighbours with no slot).
    boards: Ints  # Each board of a series has its own: rows (slots beyond it, where its watched rows end).
    closings: Ints  # Rows (pattern, label): joining the last two ends into this pattern finishes a loop.
    ahead: Ints  # Near the end, all the vertices still to come, as supply.py wants them. Else empty.
    touched: int  # The slots that the step may change,
    frontier: int  # and those in use before it.


class SlotMirror(NamedTuple):
    """The mirror, in terms of slots. It leaves the lowest ones alone, and reverses the order of the rest."""

    unpaired: int
    pairs: Ints  # Rows (slot, its image). The pair that stays untouched for longest comes first.


class _Arcs(NamedTuple):
    goals: Ints
    arcs: Ints
    finished: Ints  # Rows (old record, which of the step's closings it meets), ended by -1.


def take_step(
    block: Block,
    step: Step,
    tables: RankTables,
    space: Workspace,
    totals: Counter[int],
    name: str,
    tight: bool,
) -> Block:
    """The next block, which lasts until the workspace is next used with that name.

    The name must differ from the old block's. Finished loops are added to `totals`, by their closing's label.
    A block that will not be stored need not be packed `tight`.
    """
    most = len(block.starts) * max(1, step.pairs_from - 1, len(step.choices) - step.pairs_from)
    finished = space.array("finished", 2 * most + 2).reshape(-1, 2)
    found = _Arcs(space.array("goals", most, GOAL), space.array("arcs", most, ARC), finished)
    goals, room = _NO_ROOM, 2 << len(block.starts).bit_length()
    while goals == _NO_ROOM:
        room *= 2
        goals = _list_arcs(block, step, found, space.array("index", room, np.int32))
    if goals == _PAST_THE_LIMIT:
        raise LimitError(TOO_MANY_ENDS)
    if len(step.ahead):
        goals = _keep_supplied(found.goals[:goals], step.ahead, WORTH_A_TEST, np.empty(SCRATCH, np.int64))
    for start, closing in itertools.takewhile(lambda row: row[0] >= 0, finished):
        totals[int(step.closings[closing, 1])] += only_count(block.words, start)
    return add_up(block.words, found.goals[:goals], found.arcs, tables, space, name, tight)


@inner_kernel
def choice_range(step: Step, pattern: int) -> tuple[int, int]:
    """The choices open to the vertex: none to make if it is full, else one move or two."""
    if pattern >> SLOTS & step.bit:
        return 0, 1
    return (1, step.pairs_from) if pattern & step.bit else (step.pairs_from, len(step.choices))


@inner_kernel
def linked_slots(step: Step, choice: int) -> int:
    return int(step.choices[choice, 3])


@inner_kernel
def next_pattern(step: Step, pattern: int, choice: int) -> int:
    """The pattern after that choice, or -1 if the choice would give a slot a third move."""
    slots = linked_slots(step, choice)
    if pattern >> SLOTS & slots:
        return -1
    filled = (pattern & slots) << SLOTS
    return int(((pattern ^ slots ^ step.choices[choice, 2]) | filled) & ~(step.bit << SLOTS))


@inner_kernel
def _is_stuck(watched: Ints, ends: int, full: int) -> bool:
    """Whether a vertex can no longer get its two moves, or is needed by more neighbours than it can serve."""
    starved, once, twice, thrice = False, 0, 0, 0
    for row in range(len(watched)):
        bit, neighbours, unseen = watched[row, 0], watched[row, 1] & ~full, watched[row, 2]
        spare = unseen + popcount(neighbours) - 2 + int(ends & bit != 0) + 64 * int(full & bit != 0)
        starved |= spare < 0
        needed = neighbours if spare == 0 else 0
        thrice |= twice & needed
        twice |= once & needed
        once |= needed
    return bool(starved or thrice or twice & ends)


@inner_kernel
def is_hopeless(step: Step, pattern: int) -> bool:
    """Whether the pattern is of no use to any of the boards that the sweep counts."""
    ends, full, first = pattern & SLOT_MASK, pattern >> SLOTS & SLOT_MASK, 0
    for board in range(len(step.boards)):
        beyond, last = step.boards[board, 0], step.boards[board, 1]
        if (ends | full) & beyond == 0 and not _is_stuck(step.watched[first:last], ends, full):
            return False
        first = last
    return True


@inner_kernel
def _begin_goal(goal: Ints, pattern: int) -> None:
    goal["pattern"], goal["arc"] = pattern, _EMPTY
    goal["inflow"] = goal["moves"] = goal["count_bits"] = 0


@inner_kernel
def _add_arc(goal: Ints, arcs: Ints, used: int, old: Ints, start: int, slots: int) -> int:
    """Returns the number of arcs in use. Parallel moves share an arc."""
    goal["moves"] += 1
    if goal["arc"] >= 0 and arcs[goal["arc"]]["start"] == start:
        arcs[goal["arc"]]["moves"] += 1
        return used
    arc, head = arcs[used], header(old, start)
    arc["start"], arc["slots"], arc["moves"], arc["next"] = start, slots, 1, goal["arc"]
    goal["arc"], goal["count_bits"] = used, max(goal["count_bits"], head.count_bits)
    goal["inflow"] += head.size
    return used + 1


@bare_kernel
def _list_arcs(block: Block, step: Step, found: _Arcs, index: Ints) -> int:
    """Fill `found`, and return the number of new patterns. `index` is a hash table of them."""
    index[:] = _EMPTY
    goals, arcs, finished = 0, wide(0), 0
    for record, start in enumerate(block.starts):
        prefetch(block.words, block.starts[min(record + _READ_AHEAD, len(block.starts) - 1)])
        old = block.words[start]
        low, high = choice_range(step, old)
        for choice in range(low, high):
            new = next_pattern(step, old, choice)
            if new < 0:
                continue
            if new & SLOT_MASK == 0 and choice:  # The last two ends were joined.
                for closing in range(len(step.closings)):
                    if step.closings[closing, 0] == new:
                        found.finished[finished, 0], found.finished[finished, 1] = start, closing
                        finished += 1
                continue
            place = scrambled(new) & (len(index) - 1)
            while index[place] != _EMPTY and found.goals[index[place]]["pattern"] != new:
                place = (place + 1) & (len(index) - 1)
            if index[place] == _EMPTY:
                if is_hopeless(step, new):
                    continue
                if 4 * goals > 3 * len(index):
                    return _NO_ROOM
                if popcount(new & SLOT_MASK) > MAX_ENDS:
                    return _PAST_THE_LIMIT
                index[place] = goals
                _begin_goal(found.goals[goals], new)
                goals += 1
            goal = found.goals[index[place]]
            arcs = _add_arc(goal, found.arcs, arcs, block.words, start, linked_slots(step, choice))
    found.finished[finished, 0] = -1
    return goals


@bare_kernel
def _keep_supplied(goals: Ints, ahead: Ints, lightest: int, scratch: Ints) -> int:
    """Move the goals that pass the test, or are too light for it, to the front. Returns their number."""
    kept = 0
    for goal in goals:
        if goal["inflow"] < lightest or is_supplied(ahead, goal["pattern"], scratch):
            goals[kept] = goal
            kept += 1
    return kept


def folded(block: Block, fold: SlotMirror, tables: RankTables, space: Workspace) -> tuple[Block, Block]:
    """The records that face the fold's way already, and the mirror images of the others."""
    records = len(block.starts)
    goals, arcs = space.array("goals", records, GOAL), space.array("arcs", records, ARC)
    kept = np.empty(records, np.int64)
    turned = _list_images(block, fold, goals, arcs, kept)
    images = add_up(block.words, goals[:turned], arcs, tables, space, "images")
    return Block(block.words, kept[: records - turned]), images


@bare_kernel
def _list_images(block: Block, fold: SlotMirror, goals: Ints, arcs: Ints, kept: Ints) -> int:
    turned = wide(0)
    for record, start in enumerate(block.starts):
        prefetch(block.words, block.starts[min(record + _READ_AHEAD, len(block.starts) - 1)])
        pattern = image = block.words[start]
        leaning = 0  # The first pair of slots with unequal degrees decides.
        for pair in range(len(fold.pairs)):
            left, right = fold.pairs[pair, 0], fold.pairs[pair, 1]
            on_left, on_right = pattern >> left & _BOTH_DEGREES, pattern >> right & _BOTH_DEGREES
            image ^= (on_left ^ on_right) << left | (on_left ^ on_right) << right
            leaning = leaning or on_left - on_right
        if leaning < 0:
            _begin_goal(goals[turned], image)
            turned = _add_arc(goals[turned], arcs, turned, block.words, start, ~fold.unpaired)
        else:
            kept[record - turned] = start
    return turned
