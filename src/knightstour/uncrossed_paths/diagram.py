"""The first sweep: every way to lay moves that do not clash, whether or not they form a single path.

The states (front.py) and the choices between them are kept as a layered diagram. One pass back gives each
state the most moves that can follow it, and that bound keeps the second sweep (joining.py) small.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, lowest_bit, popcount
from knightstour.uncrossed_paths.front import (
    CHOICE,
    HIGH,
    LAID,
    LOW,
    NEEDS,
    SPARE_SHIFT,
    STATE_WORDS,
    Front,
    Masks,
    expand,
    has,
)
from knightstour.uncrossed_paths.layer import Choices, StateLayer, best_places, moves_in
from knightstour.uncrossed_paths.plan import PathPlan

MAX_WIDTH = 1 << 23  # States at one square.
_WORKING_BYTES = 400  # For each state of a layer, while the next is made.
DEAD = -(2**14)  # The bound of a state that cannot be completed.

# For a narrowed sweep: what a square ahead promises, by its open moves, without and with a need; and what a
# move already laid and a spare end are worth on that scale.
_PROMISE = np.array([[0, 0, 60, 70, 80, 85, 90, 95, 100], [0, 15, 15, 18, 22, 26, 30, 35, 40]])
_MOVE_WORTH, _END_WORTH = 100, 150

Watch = Callable[[int, int], None]  # Called often, with the square reached and the bytes about to be taken.


@dataclass(frozen=True, eq=False)
class Diagram:
    steps: list[Choices]
    bound: int  # No path in the diagram has more moves.
    whole: bool  # No state was dropped, so the diagram holds every path.


def build_diagram(plan: PathPlan, width: int, watch: Watch) -> Diagram:
    """Sweep the plan, keeping at each square the `width` most promising states."""
    front, states = Front(plan), _first_state(plan)
    steps, whole = [], True
    for square in range(len(plan)):
        step, states = _step(front, square, states, watch)
        if len(states) > width:
            whole = False
            step, states = _narrow(front.masks, step, states, width)
        steps.append(step)
    return _bounded(plan, steps, states, whole, watch)


def whole_diagram(plan: PathPlan, most: int, watch: Watch) -> Diagram | None:
    """Sweep the plan and keep every state. None as soon as it is plain that they will number over `most`."""
    front, states = Front(plan), _first_state(plan)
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


def _first_state(plan: PathPlan) -> Ints:
    return np.array([[0, 0, plan.spare_ends << SPARE_SHIFT, 0, 0]])


def _bounded(plan: PathPlan, steps: list[Choices], last_states: Ints, whole: bool, watch: Watch) -> Diagram:
    bounds = np.where(last_states[:, NEEDS] == 0, 0, DEAD).astype(np.int16)
    for square in reversed(range(len(steps))):
        step = steps[square] = steps[square]._replace(bounds=bounds)
        watch(len(plan), len(step.offsets) * bounds.itemsize)
        bounds = np.empty(len(step.offsets) - 1, np.int16)
        _pass_back(step, bounds)
    return Diagram(steps, int(bounds[0]), whole)


def _step(front: Front, square: int, states: Ints, watch: Watch) -> tuple[Choices, Ints]:
    watch(square, _WORKING_BYTES * len(states))
    front.advance(square)
    layer = StateLayer(STATE_WORDS, len(states) * 3 // 2 + 64)
    offsets = np.zeros(len(states) + 1, np.int32)
    choices, children = [np.empty(0, np.uint16)], [np.empty(0, np.int32)]
    done = 0
    while done < len(states):
        done, count = expand(front.masks, states, done, front.made, offsets)
        choices.append(front.made[:count, CHOICE].astype(np.uint16))
        children.append(np.empty(count, np.int32))
        layer.add(front.made[:count], children[-1])
        watch(square, 0)
    return Choices(offsets, np.concatenate(choices), np.concatenate(children), offsets[:0]), layer.rows


def _narrow(masks: Masks, step: Choices, states: Ints, width: int) -> tuple[Choices, Ints]:
    """Keep the most promising states, and drop the choices that lead to the others."""
    scores = np.empty(len(states), np.int64)
    _score(masks, states, scores)
    kept = best_places(scores, width)
    renumbered = np.full(len(states), -1, np.int32)
    renumbered[kept] = np.arange(width)
    count = _drop_choices(step.offsets, step.choices, step.children, renumbered)
    step = step._replace(choices=step.choices[:count].copy(), children=step.children[:count].copy())
    return step, states.take(kept, axis=0)


@bare_kernel
def _score(masks: Masks, states: Ints, scores: Ints) -> None:
    for state in range(len(states)):
        low, high, needs = states[state, LOW], states[state, HIGH], states[state, NEEDS]
        score = _MOVE_WORTH * states[state, LAID] + _END_WORTH * (needs >> SPARE_SHIFT)
        waiting = masks.in_view
        while waiting:
            square = lowest_bit(waiting)
            waiting &= waiting - 1
            ways = popcount(low & masks.touching[square, LOW]) + popcount(high & masks.touching[square, HIGH])
            in_need = has(needs, square - 1)  # The state has moved on by a square, and the masks have not.
            score += _PROMISE[int(in_need), min(ways, 8)]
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
def _pass_back(step: Choices, bounds: Ints) -> None:
    for state in range(len(bounds)):
        most = DEAD
        for choice in range(step.offsets[state], step.offsets[state + 1]):
            most = max(most, step.bounds[step.children[choice]] + moves_in(step.choices[choice]))
        bounds[state] = most if most >= 0 else DEAD
