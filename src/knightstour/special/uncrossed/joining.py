"""The second sweep: through the diagram again, now following which squares are joined, to get one path.

A state is a state of the diagram (word 0) and then a byte for each square ahead: 0 if no piece of path stops
there, else the byte's place for the square at that piece's other end, or _END. Only states whose bound can
still reach a target are kept, so the sweep is small when the target is near the diagram's own bound.
"""

from __future__ import annotations

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.jit import bare_kernel
from knightstour.special.uncrossed.diagram import Diagram, Watch, moves_in
from knightstour.special.uncrossed.layer import BATCH, Layer, best_places
from knightstour.special.uncrossed.plan import LOOSE, Plan

MAX_PORTS = 180  # With the squares ahead, their places fit a byte.
_END = 255
_FIRST_PLACE = 8
_LENGTH = 32  # A value is the number of moves shifted by this, plus their tie-breaking bonuses.
_GOES_ON, _FINISHED, _STRAY_LOOP = 0, 1, 2


def longest_path(
    plan: Plan, diagram: Diagram, least: int, width: int, bonuses: Ints, watch: Watch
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
    plan: Plan, diagram: Diagram, target: int, width: int, bonuses: Ints, watch: Watch
) -> tuple[Ints | None, bool]:
    places, states = _start(plan)
    words = states.shape[1] - 2
    made = np.empty((BATCH + 2 * int(np.diff(plan.first).max()) ** 2 + 1, words + 2), np.int64)
    unused = np.empty(len(made), np.int32)
    best = np.array([-1, 0, 0])  # The best finished path: its value, its last square and its trail there.
    trails: list[Ints] = []  # For each state of each layer, its parent and the choice made there.
    whole = True
    for square, step in enumerate(diagram.steps):
        watch(len(plan), 8 * states.nbytes)
        own = slice(plan.first[square], plan.first[square + 1])
        goals, gains = places[plan.moves[own, 1]], bonuses[plan.rows[own]] + (1 << _LENGTH)
        layer, done = Layer(words, 2 * len(states) + 64), 0
        while done < len(states):
            done, count = _expand(
                states, done, step.offsets, step.choices, step.children, step.bounds, target,
                square, places[square], goals, gains, plan.closed, made, made.view(np.uint8), best,
            )  # fmt: skip
            layer.add(made[:count], unused)
            watch(len(plan), 0)
        states = layer.rows
        if len(states) > width:
            whole = False
            states = states[best_places((states[:, words] >> _LENGTH) + step.bounds[states[:, 0]], width)]
        trails.append(states[:, -1].copy())
        if not len(states):
            break
    return (None if best[0] < 0 else _traced(plan, trails, int(best[1]), int(best[2]))), whole


def _start(plan: Plan) -> tuple[Ints, Ints]:
    """Each square's byte, and the first state. Ports keep a byte each, and other squares take turns."""
    places = _FIRST_PLACE + len(plan.ports) + np.arange(len(plan)) % plan.squares_ahead
    places[list(plan.ports)] = _FIRST_PLACE + np.arange(len(plan.ports))
    states = np.zeros((1, int(places.max()) // 8 + 3), np.int64)
    for port, mate in plan.ports.items():
        states.view(np.uint8)[0, places[port]] = _END if mate == LOOSE else places[mate]
    return places, states


def _traced(plan: Plan, trails: list[Ints], last: int, trail: int) -> Ints:
    moves = []
    for square in range(last, -1, -1):
        moves += [plan.first[square] + code // 2 - 1 for code in divmod(trail & 0xFFFF, 256) if code]
        trail = int(trails[square - 1][trail >> 16]) if square else 0
    return plan.rows.take(moves)


@bare_kernel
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
def _expand(
    states: Ints, start: int, offsets: Ints, choices: Ints, children: Ints, bounds: Ints, target: int,
    square: int, here: int, goals: Ints, gains: Ints, closed: bool, made: Ints, mates: Ints, best: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Write the successors of states from `start` on, until a batch is full. `mates` is `made` as bytes."""
    words, count = states.shape[1] - 2, 0
    for state in range(start, len(states)):
        for arc in range(offsets[states[state, 0]], offsets[states[state, 0] + 1]):
            choice, value = choices[arc] & 0xFFFF, states[state, words]
            if (value >> _LENGTH) + moves_in(choice) + bounds[children[arc]] < target:
                continue
            for word in range(1, words):
                made[count, word] = states[state, word]
            if moves_in(choice) == 1 and mates[count, here] == 0:
                mates[count, here] = _END
            trail, outcome = state << 16 | choice, _GOES_ON
            while choice:
                move = ((choice & 255) >> 1) - 1
                if choice & 1:
                    mates[count, goals[move]] = _END
                outcome = _join(mates, count, here, goals[move], closed)
                value += gains[move]
                choice >>= 8
            if outcome == _GOES_ON:
                made[count, 0], made[count, words], made[count, words + 1] = children[arc], value, trail
                count += 1
            elif outcome == _FINISHED and value > best[0] and value >> _LENGTH >= target:
                other_pieces = 0
                for word in range(1, words):
                    other_pieces |= made[count, word]
                if not other_pieces:
                    best[0], best[1], best[2] = value, square, trail
        if count >= BATCH:
            return state + 1, count
    return len(states), count
