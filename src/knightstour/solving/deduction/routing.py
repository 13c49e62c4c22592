"""A quick way to one tour when the clues are few: let the steps bargain for the squares.

Keep a *walk*: a square for every step, with legal moves and all the clues met, but free to repeat squares and
so to miss others. Reroute it a stretch at a time along the cheapest way, while a square's price rises for as
long as it is shared and falls for as long as it is missed. A walk that misses no square is a tour. Chip
designers route wires so (McMurchie and Ebeling's PathFinder). It cannot show that no tour exists.
"""

from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.clock import Clock
from knightstour.runtime.kernels import bare_kernel, inner_kernel, wide
from knightstour.solving.deduction.grid import DROPPED, EMPTY, Moves, can_hold
from knightstour.solving.deduction.worksheet import Worksheet

_SHORTEST_STRETCH, _LONGEST_STRETCH = 3, 12  # In moves.
# Sharing a square costs 1. These are on the same scale, and were tuned on random king and knight puzzles.
_PRICE_STEP, _PRICE_DECAY, _NOISE = 0.3, 0.99, 0.1


class _Walk(NamedTuple):
    steps: Ints  # The grid's steps for each square,
    usable: Ints  # and for each arc, whether the walk may go out by it.
    squares: Ints
    visits: Ints  # For each square, how many steps are on it.
    toll: Floats


class _Ways(NamedTuple):
    """The cheapest ways along a stretch. Each array has a row for each step of it."""

    cost: Floats  # For each square. Infinite where there is no way, and everywhere between stretches.
    came_from: Ints
    reached: Ints  # The squares that have a way: the first `filled` entries of the row.
    filled: Ints


class Router:
    """Works on a copy of the worksheet's grid, which must be settled and have a step placed."""

    def __init__(self, sheet: Worksheet, rng: np.random.Generator) -> None:
        self._moves, self._rng, size = sheet.moves, rng, sheet.size
        usable = (sheet.grid.status != DROPPED) & (sheet.moves.ways[:, 1] != 0)
        self._walk = _Walk(
            sheet.grid.steps.copy(),
            usable,
            np.zeros(size, np.int64),
            np.zeros(size, np.int64),
            np.zeros(size),
        )
        rows = _LONGEST_STRETCH + 1
        came_from, reached = np.zeros((2, rows, size), np.int64)
        self._ways = _Ways(np.full((rows, size), np.inf), came_from, reached, np.zeros(rows, np.int64))
        self._price = np.zeros(size)
        first = int(np.argmax(sheet.grid.square_of != EMPTY)) if sheet.moves.closed else 0
        _wander(self._moves, self._walk, first, int(sheet.squares_for(first)[0]))

    @property
    def squares(self) -> Ints:
        """The walk as it stands."""
        return self._walk.squares.copy()

    def improve(self, sweeps: int, clock: Clock) -> bool:
        """Reroute the whole walk up to that many times, and say whether it is now a tour."""
        walk, size = self._walk, len(self._price)
        for _ in range(sweeps):
            clock.check()
            walk.toll[:] = self._price + _NOISE * self._rng.random(size)
            lengths = self._rng.integers(_SHORTEST_STRETCH, _LONGEST_STRETCH + 1, size)
            _sweep(self._moves, walk, self._ways, lengths)
            if walk.visits.all():
                return True
            self._price = _PRICE_DECAY * self._price + _PRICE_STEP * (walk.visits - 1)
        return False


@bare_kernel
def _wander(moves: Moves, walk: _Walk, first: int, square: int) -> None:
    """A first walk. It is never stuck: on a settled grid, each step that a square can hold has a next."""
    size = len(walk.squares)
    for step in range(first, first + size):
        walk.squares[step % size] = square
        walk.visits[square] += 1
        fewest = size + 1
        for arc in range(moves.offsets[square], moves.offsets[square + 1]):
            other = wide(moves.targets[arc])
            if (
                walk.usable[arc]
                and can_hold(walk.steps, other, (step + 1) % size)
                and walk.visits[other] < fewest
            ):
                square, fewest = other, walk.visits[other]


@bare_kernel
def _sweep(moves: Moves, walk: _Walk, ways: _Ways, lengths: Ints) -> None:
    """Reroute stretches of these lengths, from the start to the end. Each overlaps the last by a move."""
    size = len(walk.squares)
    first, last_step = wide(0), size + 1 if moves.closed else size - 1
    for wanted in lengths:
        length = min(wanted, last_step - first, size - 1)
        _reroute(moves, walk, ways, first, length)
        if first + length == last_step:
            break
        first += length - 1


@inner_kernel
def _reroute(moves: Moves, walk: _Walk, ways: _Ways, first: int, length: int) -> None:
    """The two ends of the stretch stay where they are, unless they are ends of an open tour."""
    size, old_cost = len(walk.squares), 0.0
    for step in range(first, first + length + 1):
        square = walk.squares[step % size]
        walk.visits[square] -= 1
        old_cost += walk.toll[square] + walk.visits[square]
    origin, goal = walk.squares[first % size], walk.squares[(first + length) % size]
    free_start, free_end = first == 0 and not moves.closed, first + length == size - 1 and not moves.closed
    for square in range(size) if free_start else range(origin, origin + 1):
        if can_hold(walk.steps, square, first % size):
            _offer(ways, wide(0), square, square, walk.toll[square] + walk.visits[square])
    for row in range(1, length + 1):
        _extend(moves, walk, ways, row, (first + row) % size)
    for index in range(ways.filled[length] if free_end else 0):
        if ways.cost[length, ways.reached[length, index]] < ways.cost[length, goal]:
            goal = ways.reached[length, index]
    is_cheaper = ways.cost[length, goal] <= old_cost
    for row in range(length, -1, -1):
        if is_cheaper:
            walk.squares[(first + row) % size], goal = goal, ways.came_from[row, goal]
        walk.visits[walk.squares[(first + row) % size]] += 1
        for index in range(ways.filled[row]):
            ways.cost[row, ways.reached[row, index]] = np.inf
        ways.filled[row] = 0


@inner_kernel
def _extend(moves: Moves, walk: _Walk, ways: _Ways, row: int, step: int) -> None:
    """Lengthen every way by a move. A way pays for crossing itself too."""
    for index in range(ways.filled[row - 1]):
        origin = ways.reached[row - 1, index]
        for arc in range(moves.offsets[origin], moves.offsets[origin + 1]):
            square = wide(moves.targets[arc])
            cost = ways.cost[row - 1, origin] + walk.toll[square] + walk.visits[square]
            if cost < ways.cost[row, square] and walk.usable[arc] and can_hold(walk.steps, square, step):
                earlier = origin
                for earlier_row in range(row - 1, 0, -1):
                    earlier = ways.came_from[earlier_row, earlier]
                    cost += earlier == square
                _offer(ways, row, square, origin, cost)


@inner_kernel
def _offer(ways: _Ways, row: int, square: int, origin: int, cost: float) -> None:
    if ways.cost[row, square] == np.inf:
        ways.reached[row, ways.filled[row]] = square
        ways.filled[row] += 1
    if cost < ways.cost[row, square]:
        ways.cost[row, square], ways.came_from[row, square] = cost, origin
