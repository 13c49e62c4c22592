"""The second sweep: through the diagram again, now following which squares are joined, to get one path.

The moves laid so far always form separate pieces of path, with no loop. A state is a state of the diagram
(word 0), and then a byte for each square ahead, its *mate*: 0 if no piece stops there, else the place of the
byte for that piece's other end, or _END if that is an end of the whole path. After the state's words, its
row holds a *value* and a *trail*: the row that it came from, above the bits of the choice made there.

Only states whose bound can still reach a target are kept, so the sweep is small when the target is near the
diagram's own bound.
"""

from inspect import unwrap
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel
from knightstour.uncrossed_paths.diagram import Diagram, Watch
from knightstour.uncrossed_paths.layer import (
    BATCH,
    CHOICE_BITS,
    CHOICE_MASK,
    CODE_BITS,
    CODE_MASK,
    ENDS_THERE,
    Choices,
    StateLayer,
    best_places,
    move_of,
    moves_in,
)
from knightstour.uncrossed_paths.plan import LOOSE, PathPlan

MAX_PORTS = 180  # With the squares ahead, their places fit a byte.
_END = 255
_FIRST_PLACE = 8  # The bytes before it are word 0.
_LENGTH = 32  # A value is the number of moves shifted by this, plus their tie-breaking bonuses.
_GOES_ON, _FINISHED, _STRAY_LOOP = 0, 1, 2
_VALUE, _SQUARE, _TRAIL = 0, 1, 2  # Of the best finished path: its value, its last square, its trail there.


class _Deciding(NamedTuple):
    """The square being decided."""

    square: int
    place: int  # Of its byte.
    goals: Ints  # For each of its moves, the place of the byte of the square reached,
    gains: Ints  # and what it adds to the value.
    target: int
    closed: bool


class _Results(NamedTuple):
    made: Ints  # A batch of successors,
    mates: Ints  # and the same memory as bytes.
    best: Ints


def longest_path(
    plan: PathPlan, diagram: Diagram, least: int, width: int, bonuses: Ints, watch: Watch
) -> tuple[Ints | None, bool]:
    """The moves of the diagram's longest path, if it has `least` or more; and whether none was overlooked.

    Moves are numbered as `make_plan` was given them.
    Among paths of one length, the highest sum of `bonuses` (one a move, each below 2^16) wins.
    """
    slack = 0
    while diagram.bound >= least:
        target = max(least, diagram.bound - slack)
        moves, whole = _sweep(plan, diagram, target, width, bonuses, watch)
        if moves is not None or target == least:
            return moves, whole
        # Once states are being dropped, the targets in between would only repeat the same work.
        slack = slack + 1 + slack // 3 if whole else diagram.bound
    return None, True


def _sweep(
    plan: PathPlan, diagram: Diagram, target: int, width: int, bonuses: Ints, watch: Watch
) -> tuple[Ints | None, bool]:
    places, states = _start(plan)
    words = states.shape[1] - 2
    made = np.empty((BATCH + plan.most_choices, words + 2), np.int64)
    unused = np.empty(len(made), np.int32)
    best = np.array([-1, 0, 0])
    results = _Results(made, made.view(np.uint8), best)
    trails: list[Ints] = []  # For each state of each layer.
    whole = True
    for square, step in enumerate(diagram.steps):
        watch(len(plan), 8 * states.nbytes)
        own = slice(plan.first[square], plan.first[square + 1])
        goals, gains = places[plan.moves[own, 1]], bonuses[plan.rows[own]] + (1 << _LENGTH)
        turn = _Deciding(square, int(places[square]), goals, gains, target, plan.closed)
        layer, done = StateLayer(words, 2 * len(states) + 64), 0
        while done < len(states):
            done, count = _expand(step, turn, states, done, results)
            layer.add(made[:count], unused)
            watch(len(plan), 0)
        states = layer.rows
        if len(states) > width:
            whole = False
            states = states[best_places((states[:, words] >> _LENGTH) + step.bounds[states[:, 0]], width)]
        trails.append(states[:, -1].copy())
        if not len(states):
            break
    return (None if best[_VALUE] < 0 else _traced(plan, trails, int(best[_SQUARE]), int(best[_TRAIL]))), whole


def _start(plan: PathPlan) -> tuple[Ints, Ints]:
    """Each square's byte, and the first state. Ports keep a byte each, and other squares take turns."""
    places = _FIRST_PLACE + len(plan.ports) + np.arange(len(plan)) % plan.squares_ahead
    places[list(plan.ports)] = _FIRST_PLACE + np.arange(len(plan.ports))
    states = np.zeros((1, int(places.max()) // 8 + 3), np.int64)
    for port, mate in plan.ports.items():
        states.view(np.uint8)[0, places[port]] = _END if mate == LOOSE else places[mate]
    return places, states


def _traced(plan: PathPlan, trails: list[Ints], last: int, trail: int) -> Ints:
    moves = []
    for square in range(last, -1, -1):
        codes = divmod(trail & CHOICE_MASK, 1 << CODE_BITS)
        moves += [plan.first[square] + unwrap(move_of)(code) for code in codes if code]
        trail = int(trails[square - 1][trail >> CHOICE_BITS]) if square else 0
    return plan.rows.take(moves)


@inner_kernel
def _join(mates: Ints, row: int, here: int, there: int, closed: bool) -> int:
    """Add the move between two squares, given as the places of their bytes."""
    near = mates[row, here] if mates[row, here] else here
    far = mates[row, there] if mates[row, there] else there
    mates[row, here] = mates[row, there] = 0
    if near == there:
        return _FINISHED if closed else _STRAY_LOOP
    if near != _END:
        mates[row, near] = far
    if far != _END:
        mates[row, far] = near
    return _FINISHED if near == far else _GOES_ON


@bare_kernel
def _expand(step: Choices, turn: _Deciding, states: Ints, start: int, results: _Results) -> tuple[int, int]:
    """Write the successors of states from `start` on, until a batch is full. Returns how far and how many."""
    made, mates, best = results
    offsets, choices, children, bounds = step
    square, here, goals, gains, target, closed = turn
    words, count = states.shape[1] - 2, 0
    for state in range(start, len(states)):
        for arc in range(offsets[states[state, 0]], offsets[states[state, 0] + 1]):
            choice, value = choices[arc] & CHOICE_MASK, states[state, words]
            if (value >> _LENGTH) + moves_in(choice) + bounds[children[arc]] < target:
                continue
            for word in range(1, words):
                made[count, word] = states[state, word]
            if moves_in(choice) == 1 and mates[count, here] == 0:
                mates[count, here] = _END  # A square with just one move is an end.
            trail, outcome = state << CHOICE_BITS | choice, _GOES_ON
            while choice:
                move = move_of(choice & CODE_MASK)
                if choice & ENDS_THERE:
                    mates[count, goals[move]] = _END
                outcome = _join(mates, count, here, goals[move], closed)
                value += gains[move]
                choice >>= CODE_BITS
            if outcome == _GOES_ON:
                made[count, 0], made[count, words], made[count, words + 1] = children[arc], value, trail
                count += 1
            elif outcome == _FINISHED and value > best[_VALUE] and value >> _LENGTH >= target:
                other_pieces = 0
                for word in range(1, words):
                    other_pieces |= made[count, word]
                if not other_pieces:
                    best[_VALUE], best[_SQUARE], best[_TRAIL] = value, square, trail
        if count >= BATCH:
            return state + 1, count
    return len(states), count
