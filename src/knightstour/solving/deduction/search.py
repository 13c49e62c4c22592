"""A complete search on top of the rules. It can be paused.

The grids on the stack share no tour, and between them they hold every tour not yet found. The search settles
the top one. If that leaves a choice, it stacks the grid without one option, and goes on with that option.
"""

from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Floats, Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.runtime.kernels import bare_kernel, inner_kernel, wide
from knightstour.runtime.machine import require_memory
from knightstour.solving.deduction.grid import (
    BROKEN_AT,
    EMPTY,
    Grid,
    Moves,
    bit,
    can_hold,
    count_steps,
    lowest_step,
    narrow,
    place,
)
from knightstour.solving.deduction.rules import Reasoning, settle
from knightstour.solving.deduction.worksheet import Worksheet

_HEIGHT, _NODES = 0, 1
_A_TURN = 1 << 30  # More than any other part of a score.
_WORK_A_SLICE = 3_000_000  # Nodes, times the size of a grid.


class _Policy(NamedTuple):
    wanted: Mask  # The squares to fill. They must be independent of the other empty squares.
    learns: bool
    trouble: Floats  # For each square, how often a contradiction has shown there.
    turn: Ints  # For each square, a rank: gaps are filled first from the squares of lowest rank.
    guide: Ints  # For each step, the square to try first, or EMPTY.


class GridSearch:
    """A search from the worksheet's present grid, which it then uses as scratch.

    By default it fills short gaps first, which suits going through all tours. Given `trouble`, it adds to
    that record and goes first where contradictions have shown, which suits finding one.
    """

    def __init__(
        self,
        sheet: Worksheet,
        *,
        squares: list[int] | None = None,
        turn: Ints | None = None,
        trouble: Floats | None = None,
        guide: Ints | None = None,
    ) -> None:
        self._sheet = sheet
        wanted = np.full(sheet.size, squares is None)
        wanted[squares or []] = True
        self._policy = _Policy(
            wanted,
            trouble is not None,
            np.ones(sheet.size) if trouble is None else trouble,
            np.zeros(sheet.size, np.int64) if turn is None else turn,
            np.full(sheet.size, EMPTY) if guide is None else guide,
        )
        self._stack = np.empty((16, len(sheet.grid.memory)), np.uint64)
        self._stack[0] = sheet.grid.memory
        self._counters = np.array([1, 0])

    @property
    def finished(self) -> bool:
        return bool(self._counters[_HEIGHT] == 0)

    @property
    def pending(self) -> Ints:
        """The saved grids that are still to be searched."""
        return self._stack[: self._counters[_HEIGHT]].copy()

    def tours(self, nodes: int, most: int, clock: Clock) -> Ints:
        """Search on for that many nodes, or until `most` tours are found. One tour a row."""
        found = np.empty((most, self._sheet.size), np.int64)
        return found[: self._run(nodes, found, clock)]

    def count(self, nodes: int, clock: Clock) -> int:
        """Search on for that many nodes, and say how many ways to fill the wanted squares were passed."""
        return self._run(nodes, np.empty((0, 0), np.int64), clock)

    def _run(self, nodes: int, found: Ints, clock: Clock) -> int:
        sheet, counters, tours = self._sheet, self._counters, 0
        last_node = counters[_NODES] + nodes
        a_slice = 1 + _WORK_A_SLICE // (len(sheet.grid.memory) + len(sheet.moves.targets))
        while not self.finished and counters[_NODES] < last_node and not 0 < len(found) == tours:
            clock.check()
            if counters[_HEIGHT] + 2 > len(self._stack):
                require_memory(2 * self._stack.nbytes, "the search for a tour that fits the clues")
                self._stack = np.concatenate([self._stack, np.empty_like(self._stack)])
            stop = min(last_node, counters[_NODES] + a_slice)
            using, policy, stack = sheet.strongest, self._policy, self._stack
            tours += _search(sheet.moves, sheet.grid, using, policy, stack, counters, stop, found[tours:])
        return tours


@inner_kernel
def _copy(source: Ints, target: Ints) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inner_kernel
def _gap(moves: Moves, grid: Grid, step: int, direction: int) -> int:
    """The moves from this placed step to the next. A gap that runs to a free end counts double."""
    size, length = len(grid.steps), 1
    while moves.closed or 0 <= step + length * direction < size:
        if grid.square_of[(step + length * direction) % size] != EMPTY:
            return length
        length += 1
    return 2 * length


@inner_kernel
def _options(moves: Moves, grid: Grid, policy: _Policy, origin: int, step: int) -> tuple[int, float, int]:
    """Of the squares a move from `origin` that can hold the step: how many, their trouble, and the best."""
    count, trouble, best, least_freedom = 0, 0.0, EMPTY, np.inf
    for arc in range(moves.offsets[origin], moves.offsets[origin + 1]):
        square = wide(moves.targets[arc])
        if can_hold(grid.steps, square, step) and policy.wanted[square]:
            count += 1
            trouble += policy.trouble[square]
            freedom = count_steps(grid.steps, square) / policy.trouble[square]
            if square == policy.guide[step]:
                freedom = 0.0
            if freedom < least_freedom:
                best, least_freedom = square, freedom
    return count, trouble, best


@bare_kernel
def _choose(moves: Moves, grid: Grid, policy: _Policy) -> tuple[int, int]:
    """The step and square to try next, or EMPTY twice if the wanted squares are full."""
    size, lowest, choice = len(grid.steps), np.inf, (EMPTY, EMPTY)
    for origin in range(size):
        placed = wide(grid.step_on[origin])
        if placed == EMPTY or grid.lines[origin] == 2:
            continue
        for direction in (-1, 1):
            step = (placed + direction) % size
            if grid.square_of[step] != EMPTY or (step != placed + direction and not moves.closed):
                continue
            count, trouble, square = _options(moves, grid, policy, origin, step)
            if policy.learns:
                score = count * (count + 1) / (trouble + policy.trouble[origin])
            else:
                score = policy.turn[origin] * _A_TURN + count * _gap(moves, grid, placed, direction)
            if count and score < lowest:
                lowest, choice = score, (step, square)
    if policy.learns or choice[0] == EMPTY:
        for square in range(size):
            if grid.step_on[square] == EMPTY and policy.wanted[square]:
                score = count_steps(grid.steps, square) / policy.trouble[square]
                if score < lowest:
                    lowest, choice = score, (_step_to_try(grid, policy, square), square)
    return choice


@bare_kernel
def _step_to_try(grid: Grid, policy: _Policy, square: int) -> int:
    for step in range(len(grid.steps)):
        if policy.guide[step] == square and can_hold(grid.steps, square, step):
            return step
    return lowest_step(grid.steps, square)


@bare_kernel
def _search(
    moves: Moves,
    grid: Grid,
    using: Reasoning,
    policy: _Policy,
    stack: Ints,
    counters: Ints,
    stop: int,
    found: Ints,
) -> int:
    """Search until node `stop`, or until the stack or `found` is full. With no room at all, only count."""
    height, tours = counters[_HEIGHT], 0
    while 0 < height < len(stack) - 1 and counters[_NODES] < stop and not 0 < len(found) == tours:
        counters[_NODES] += 1
        height -= 1
        _copy(stack[height], grid.memory)
        if not settle(moves, grid, using):
            if policy.learns:
                policy.trouble[grid.tally[BROKEN_AT]] += 1
            continue
        step, square = _choose(moves, grid, policy)
        if step == EMPTY:
            for index in range(found.shape[1]):
                found[tours, index] = grid.square_of[index]
            tours += 1
            continue
        _copy(grid.memory, stack[height + 1])
        narrow(moves, grid, square, step >> 6, ~bit(step))
        _copy(grid.memory, stack[height])
        _copy(stack[height + 1], grid.memory)
        place(moves, grid, step, square)
        _copy(grid.memory, stack[height + 1])
        height += 2
    counters[_HEIGHT] = height
    return tours
