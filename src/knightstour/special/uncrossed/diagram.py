"""The first sweep: every way to lay moves that do not clash, whether or not they form a single path.

Stray loops are allowed here, so a state need only say what the rest of the board can still do:

    words 0, 1   a bit for each move ahead that is still open; move m has bit m % 128
    word 2       a bit for each square ahead that has one move and *needs* another, the nearest lowest;
                 and from bit 60 the number of spare ends

A square is declared an end of the path as soon as it gets its move, so a need is never waived. That lets
`_settle` close the moves that can no longer be used, which makes many states equal.

The states and the choices between them are kept as a layered diagram. One pass back through it gives each
state the most moves that can follow it, and that bound keeps the second sweep (joining.py) small.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.jit import bare_kernel, lowest_bit, popcount
from knightstour.special.uncrossed.layer import BATCH, Layer, best_places
from knightstour.special.uncrossed.plan import MAX_MOVES_AHEAD, MAX_SQUARES_AHEAD, Plan, clash

MAX_WIDTH = 1 << 23  # States at one square.
_WORKING_BYTES = 400  # For each state of a layer, while the next is made.
DEAD = -(2**14)  # The bound of a state that cannot be completed.
_NEEDS = (1 << MAX_SQUARES_AHEAD) - 1

# For a narrowed sweep: what a square ahead promises, by its open moves, without and with a need; and what a
# move already laid and a spare end are worth on that scale.
_PROMISE = np.array([[0, 0, 60, 70, 80, 85, 90, 95, 100], [0, 15, 15, 18, 22, 26, 30, 35, 40]])
_MOVE_WORTH, _END_WORTH = 100, 150

Watch = Callable[[int, int], None]  # Called often, with the square reached and the bytes about to be taken.


@dataclass(eq=False)
class Step:
    """The choices at one square. State s has those from `offsets[s]` up to `offsets[s + 1]`.

    A choice holds a move in each byte: 0 for none, else 2 * (1 + its place among the square's moves), plus 1
    if the square that it reaches is an end of the path.
    """

    offsets: Ints
    choices: Ints
    children: Ints
    bounds: Ints  # For each state after the step, the most moves that can follow.


@dataclass(frozen=True, eq=False)
class Diagram:
    steps: list[Step]
    bound: int  # No path in the diagram has more moves.
    whole: bool  # No state was dropped, so the diagram holds every path.


def build_diagram(plan: Plan, width: int, watch: Watch) -> Diagram:
    """Sweep the plan, keeping at each square the `width` most promising states."""
    front, states = _Front(plan), _first_state(plan)
    steps, whole = [], True
    for square in range(len(plan)):
        step, states = _step(front, square, states, watch)
        if len(states) > width:
            whole = False
            states = _narrow(front, step, states, width)
        steps.append(step)
    return _bounded(plan, steps, states, whole, watch)


def whole_diagram(plan: Plan, most: int, watch: Watch) -> Diagram | None:
    """Sweep the plan and keep every state. None as soon as it is plain that they will number over `most`."""
    front, states = _Front(plan), _first_state(plan)
    steps, total = [], 0
    for square in range(len(plan)):
        step, states = _step(front, square, states, watch)
        steps.append(step)
        total += len(states)
        # Layers keep roughly their size until the front reaches the far side.
        expected = total + len(states) * max(0, len(plan) - plan.squares_ahead - square) // 2
        if len(states) > MAX_WIDTH or expected > most:
            return None
    return _bounded(plan, steps, states, True, watch)


def _first_state(plan: Plan) -> Ints:
    return np.array([[0, 0, plan.spare_ends << MAX_SQUARES_AHEAD, 0, 0]])


def _bounded(plan: Plan, steps: list[Step], last_states: Ints, whole: bool, watch: Watch) -> Diagram:
    bounds = np.where(last_states[:, 2] == 0, 0, DEAD).astype(np.int16)
    for step in reversed(steps):
        watch(len(plan), len(step.offsets) * bounds.itemsize)
        step.bounds, bounds = bounds, np.empty(len(step.offsets) - 1, np.int16)
        _pass_back(step.offsets, step.choices, step.children, step.bounds, bounds)
    return Diagram(steps, int(bounds[0]), whole)


class _Front:
    """The masks that the step at one square works with. Squares are counted from that one."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.clashes = np.zeros((MAX_MOVES_AHEAD, 2), np.int64)  # By a move's bit: the moves that it closes.
        self.squares = np.zeros(MAX_MOVES_AHEAD, np.int64)  # By a move's bit: its two squares.
        self.touching = np.zeros((MAX_SQUARES_AHEAD, 2), np.int64)  # By square: its moves.
        self.entering = np.zeros(3, np.int64)  # What comes into view at this step, laid out as a state.
        self.own = np.zeros((0, 2), np.int64)  # The square's own moves, as (bit, goal).
        self.in_view = 0  # The squares whose moves all have bits.
        self.unsettled = 0  # Those of them that have just become so.
        self._last_move = np.zeros(len(plan), np.int64)
        np.maximum.at(self._last_move, plan.moves, np.arange(len(plan.moves))[:, None])
        self._moves_seen = 0
        self.made = np.empty((BATCH + 2 * int(np.diff(plan.first).max()) ** 2 + 1, 5), np.int64)

    def advance(self, square: int) -> None:
        plan = self.plan
        low, high = int(plan.first[square]), int(plan.first[square + 1])
        seen = min(low + plan.moves_ahead, len(plan.moves))
        _fill_masks(
            plan.points, plan.moves, square, low, self._moves_seen, seen,
            self.clashes, self.squares, self.touching, self.entering,
        )  # fmt: skip
        self._moves_seen = seen
        ahead = range(plan.squares_ahead - 1 if square else 0, plan.squares_ahead)
        self.entering[2] = sum(1 << at for at in ahead if square + at in plan.ports)
        self.own = np.column_stack([np.arange(low, high) % MAX_MOVES_AHEAD, plan.moves[low:high, 1] - square])
        visible = self._last_move[square : square + plan.squares_ahead] < seen
        in_view = int.from_bytes(np.packbits(visible, bitorder="little").tobytes(), "little") & ~1
        self.in_view, self.unsettled = in_view, in_view & ~(self.in_view >> 1)


@bare_kernel
def _fill_masks(
    points: Ints, moves: Ints, square: int, low: int, fresh: int, high: int,
    clashes: Ints, squares: Ints, touching: Ints, entering: Ints,
) -> None:  # fmt: skip
    """Bring the masks up to date for the moves from `low` to `high`, of which those from `fresh` are new."""
    touching[:] = 0
    entering[:] = 0
    for move in range(low, high):
        bit = move % MAX_MOVES_AHEAD
        word, mask = bit >> 6, 1 << (bit & 63)
        squares[bit] = 0
        for side in range(2):
            ahead = moves[move, side] - square
            if ahead < MAX_SQUARES_AHEAD:
                squares[bit] |= 1 << ahead
                touching[ahead, word] |= mask
        if move < fresh:
            continue
        entering[word] |= mask
        clashes[bit, 0] = clashes[bit, 1] = 0
        for other in range(low, move):
            other_bit = other % MAX_MOVES_AHEAD
            clashes[other_bit, word] &= ~mask
            if clash(points, moves[move, 0], moves[move, 1], moves[other, 0], moves[other, 1]):
                clashes[other_bit, word] |= mask
                clashes[bit, other_bit >> 6] |= 1 << (other_bit & 63)


def _step(front: _Front, square: int, states: Ints, watch: Watch) -> tuple[Step, Ints]:
    watch(square, _WORKING_BYTES * len(states))
    front.advance(square)
    layer = Layer(3, len(states) * 3 // 2 + 64)
    offsets = np.zeros(len(states) + 1, np.int32)
    choices, children = [np.empty(0, np.uint16)], [np.empty(0, np.int32)]
    done = 0
    while done < len(states):
        done, count = _expand(
            states, done, front.entering, front.own, front.clashes, front.squares, front.touching,
            front.in_view, front.unsettled, front.made, offsets,
        )  # fmt: skip
        choices.append(front.made[:count, 4].astype(np.uint16))
        children.append(np.empty(count, np.int32))
        layer.add(front.made[:count], children[-1])
        watch(square, 0)
    return Step(offsets, np.concatenate(choices), np.concatenate(children), offsets[:0]), layer.rows


@bare_kernel
def _is_open(low: int, high: int, bit: int) -> bool:
    return (low if bit < 64 else high) >> (bit & 63) & 1 != 0


@bare_kernel
def _lay(
    low: int, high: int, needs: int, code: int, own: Ints, clashes: Ints, touching: Ints
) -> tuple[int, int, int]:
    """The state after one move, given as a byte of a choice."""
    bit, goal = own[(code >> 1) - 1, 0], own[(code >> 1) - 1, 1]
    low, high = low & ~clashes[bit, 0], high & ~clashes[bit, 1]
    if code & 1 or needs >> goal & 1:
        return low & ~touching[goal, 0], high & ~touching[goal, 1], needs & ~(1 << goal)
    return low, high, needs | 1 << goal


@bare_kernel
def _squares_of(low: int, high: int, squares: Ints) -> int:
    found = 0
    while low:
        found |= squares[lowest_bit(low)]
        low &= low - 1
    while high:
        found |= squares[64 + lowest_bit(high)]
        high &= high - 1
    return found


@bare_kernel
def _settle(
    low: int, high: int, needs: int, spare: int, unsettled: int, in_view: int,
    clashes: Ints, squares: Ints, touching: Ints,
) -> tuple[int, int, bool]:  # fmt: skip
    """Close the moves that no completion can use. The flag is false if a need cannot be met."""
    watched = in_view & needs if spare else in_view
    while unsettled & watched:
        square = lowest_bit(unsettled & watched)
        unsettled ^= 1 << square
        shut_low, shut_high = low & touching[square, 0], high & touching[square, 1]
        ways = popcount(shut_low) + popcount(shut_high)
        if ways == 0 and needs >> square & 1:
            return low, high, False
        if ways != 1:
            continue
        if needs >> square & 1:  # Its one move is forced. Otherwise that move leads to a dead end.
            bit = lowest_bit(shut_low) if shut_low else 64 + lowest_bit(shut_high)
            rivals_low, rivals_high = clashes[bit, 0], clashes[bit, 1]
            filled = squares[bit] & needs & ~(1 << square)
            if filled:
                rivals_low |= touching[lowest_bit(filled), 0] & ~shut_low
                rivals_high |= touching[lowest_bit(filled), 1] & ~shut_high
            shut_low, shut_high = low & rivals_low, high & rivals_high
        low, high = low ^ shut_low, high ^ shut_high
        unsettled |= _squares_of(shut_low, shut_high, squares)
    return low, high, True


@bare_kernel
def _expand(
    states: Ints, start: int, entering: Ints, own: Ints, clashes: Ints, squares: Ints, touching: Ints,
    in_view: int, unsettled: int, made: Ints, offsets: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Write the successors of states from `start` on, until a batch is full. Returns how far and how many."""
    count = 0
    for state in range(start, len(states)):
        open_low, open_high = states[state, 0] | entering[0], states[state, 1] | entering[1]
        had_needs = states[state, 2] & _NEEDS | entering[2]
        had_spare = states[state, 2] >> MAX_SQUARES_AHEAD
        codes = 0  # A bit for each byte that a choice may hold.
        for move in range(len(own)):
            if _is_open(open_low, open_high, own[move, 0]):
                may_end = had_spare > 0 and not had_needs >> own[move, 1] & 1
                codes |= (12 if may_end else 4) << 2 * move
        firsts = codes | (~had_needs & 1)
        while firsts:
            first = lowest_bit(firsts)
            firsts &= firsts - 1
            seconds = 1 if had_needs & 1 or first == 0 else 1 | codes & -(2 << (first | 1))
            while seconds:
                second = lowest_bit(seconds)
                seconds &= seconds - 1
                laid = (first > 0) + (second > 0)
                spare = had_spare - (first & 1) - (second & 1) - ((had_needs ^ laid) & 1)
                if spare < 0:
                    continue
                low, high, needs = open_low, open_high, had_needs
                if first:
                    low, high, needs = _lay(low, high, needs, first, own, clashes, touching)
                if second:
                    if not _is_open(low, high, own[(second >> 1) - 1, 0]):
                        continue
                    low, high, needs = _lay(low, high, needs, second, own, clashes, touching)
                low, high = low & ~touching[0, 0], high & ~touching[0, 1]
                changed = unsettled | _squares_of(open_low ^ low, open_high ^ high, squares)
                if spare < had_spare:
                    changed = in_view
                low, high, alive = _settle(
                    low, high, needs, spare, changed, in_view, clashes, squares, touching
                )
                if alive:
                    made[count, 0], made[count, 1] = low, high
                    made[count, 2] = needs >> 1 | spare << MAX_SQUARES_AHEAD
                    made[count, 3], made[count, 4] = states[state, 3] + laid, first | second << 8
                    count += 1
        offsets[state + 1] = offsets[start] + count
        if count >= BATCH:
            return state + 1, count
    return len(states), count


def _narrow(front: _Front, step: Step, states: Ints, width: int) -> Ints:
    """Keep the most promising states, and drop the choices that lead to the others."""
    scores = np.empty(len(states), np.int64)
    _score(states, front.touching, front.in_view, scores)
    kept = best_places(scores, width)
    renumbered = np.full(len(states), -1, np.int32)
    renumbered[kept] = np.arange(width)
    count = _drop_choices(step.offsets, step.choices, step.children, renumbered)
    step.choices, step.children = step.choices[:count].copy(), step.children[:count].copy()
    return states.take(kept, axis=0)


@bare_kernel
def _score(states: Ints, touching: Ints, in_view: int, scores: Ints) -> None:
    for state in range(len(states)):
        low, high, needs = states[state, 0], states[state, 1], states[state, 2]
        score = _MOVE_WORTH * states[state, 3] + _END_WORTH * (needs >> MAX_SQUARES_AHEAD)
        waiting = in_view
        while waiting:
            square = lowest_bit(waiting)
            waiting &= waiting - 1
            ways = popcount(low & touching[square, 0]) + popcount(high & touching[square, 1])
            score += _PROMISE[needs >> (square - 1) & 1, min(ways, 8)]
        scores[state] = score


@bare_kernel
def _drop_choices(offsets: Ints, choices: Ints, children: Ints, renumbered: Ints) -> int:
    count = start = 0
    for state in range(1, len(offsets)):
        for choice in range(start, offsets[state]):
            choices[count], children[count] = choices[choice], renumbered[children[choice]]
            count += children[count] >= 0
        start, offsets[state] = offsets[state], count
    return count


@bare_kernel
def moves_in(choice: int) -> int:
    return (choice > 0) + (choice > 255)


@bare_kernel
def _pass_back(offsets: Ints, choices: Ints, children: Ints, later: Ints, bounds: Ints) -> None:
    for state in range(len(bounds)):
        most = DEAD
        for choice in range(offsets[state], offsets[state + 1]):
            most = max(most, later[children[choice]] + moves_in(choices[choice]))
        bounds[state] = most if most >= 0 else DEAD
