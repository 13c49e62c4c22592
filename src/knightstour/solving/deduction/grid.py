"""What is known of a tour: the steps that each square can hold, and the moves that it can use.

Here steps count from 0, and squares are the vertices of the graph. A set of steps is a row of 64-bit words.
Every change only narrows the grid, and wakes the squares that may now have something to deduce.
"""

from typing import NamedTuple

import numpy as np

from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, popcount, wide

OPEN, CERTAIN, DROPPED = 0, 1, 2  # What is known of a move.
ASLEEP, WOKEN, NARROWED = 0, 1, 3  # Whether anything has changed near a square, or in its own steps too.
EMPTY = -1
BROKEN_AT, PLACED, CERTAIN_MOVES = 0, 1, 2  # The entries of `Grid.tally`.
NONE, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)
_TOP = np.uint64(63)


class Moves(NamedTuple):
    """The graph, with even a one-way move listed from both of its ends. Each listing is an *arc*."""

    offsets: Ints
    targets: Ints
    twin: Ints  # The same move, as listed from its other end.
    ways: Ints  # For each arc, ALL or NONE twice: whether the piece may come in by it, and go out by it.
    closed: bool


class Grid(NamedTuple):
    """Every field is a view of `memory`, so one copy saves or restores the grid."""

    memory: Ints
    steps: Ints  # For each square, the steps that it can hold.
    status: Ints  # For each arc, OPEN, CERTAIN or DROPPED.
    step_on: Ints  # For each square, the step placed on it, or EMPTY.
    square_of: Ints  # For each step, the square that it is placed on, or EMPTY.
    lines: Ints  # For each square, how many of its moves are certain.
    far_end: Ints  # Certain moves join into chains. For each end of a chain, the other end.
    awake: Ints
    tally: Ints  # The square where a contradiction showed (or EMPTY), steps placed, and certain moves.


def two_way_moves(graph: Graph, closed: bool) -> Moves:
    size = len(graph)
    sources, targets = graph.sources.astype(np.int64), graph.targets.astype(np.int64)
    forward, backward = sources * size + targets, targets * size + sources
    arcs = np.union1d(forward, backward)
    sources, targets = np.divmod(arcs, size)
    ways = np.where(np.column_stack([np.isin(arcs, backward), np.isin(arcs, forward)]), ALL, NONE)
    offsets = np.searchsorted(sources, np.arange(size + 1))
    twin = np.searchsorted(arcs, targets * size + sources)
    # Unsigned, so that Numba need not check each index for being negative.
    return Moves(offsets.astype(np.uint32), targets.astype(np.uint32), twin.astype(np.uint32), ways, closed)


def blank_grid(moves: Moves) -> Grid:
    size, arcs = len(moves.offsets) - 1, len(moves.targets)
    words = -(-size // 64)
    # In words: the sets of steps, a byte for each arc, then five 16-bit numbers a square and the tally.
    lengths = [size * words, -(-arcs // 8), -(-(5 * size + 3) // 4)]
    memory = np.zeros(sum(lengths), np.uint64)
    steps, status, numbers = np.split(memory, np.cumsum(lengths)[:-1])
    by_square = np.split(numbers.view(np.int16), size * np.arange(1, 6))
    grid = Grid(memory, steps.reshape(size, words), status.view(np.int8)[:arcs], *by_square)
    grid.steps[:] = ALL
    grid.steps[:, -1] >>= np.uint64(-size % 64)
    grid.step_on[:] = grid.square_of[:] = grid.tally[BROKEN_AT] = EMPTY
    grid.far_end[:] = np.arange(size)
    grid.awake[:] = NARROWED
    return grid


@inner_kernel
def bit(step: int) -> np.uint64:
    """The step, as a member of its word, which is word `step >> 6`."""
    return ONE << np.uint64(step & 63)


@inner_kernel
def can_hold(steps: Ints, square: int, step: int) -> bool:
    return bool(steps[square, step >> 6] & bit(step))


@inner_kernel
def count_steps(steps: Ints, square: int) -> int:
    count = 0
    for word in range(steps.shape[1]):
        count += wide(popcount(steps[square, word]))
    return count


@inner_kernel
def lowest_step(steps: Ints, square: int) -> int:
    word = 0
    while not steps[square, word]:
        word += 1
    return 64 * word + wide(lowest_bit(steps[square, word]))


@inner_kernel
def successors(steps: Ints, square: int, word: int, closed: bool) -> np.uint64:
    """One word of the steps that come just after those of the square."""
    shifted: np.uint64 = steps[square, word] << ONE
    if word > 0:
        shifted |= steps[square, word - 1] >> _TOP
    elif closed and can_hold(steps, square, len(steps) - 1):
        shifted |= ONE
    return shifted


@inner_kernel
def predecessors(steps: Ints, square: int, word: int, closed: bool) -> np.uint64:
    """One word of the steps that come just before those of the square."""
    shifted: np.uint64 = steps[square, word] >> ONE
    if word < steps.shape[1] - 1:
        shifted |= steps[square, word + 1] << _TOP
    elif closed and steps[square, 0] & ONE:
        shifted |= bit(len(steps) - 1)
    return shifted


@inner_kernel
def end_steps(size: int, word: int, closed: bool) -> tuple[np.uint64, np.uint64]:
    """One word of the steps that need no move in, and of those that need no move out."""
    first = ONE if word == 0 and not closed else NONE
    last = bit(size - 1) if word == (size - 1) >> 6 and not closed else NONE
    return first, last


@inner_kernel
def narrow(moves: Moves, grid: Grid, square: int, word: int, allowed: np.uint64) -> None:
    """Of this word of the square's steps, keep only those allowed."""
    lost = grid.steps[square, word] & ~allowed
    if not lost:
        return
    grid.steps[square, word] &= allowed
    grid.awake[square] = NARROWED
    # Only a neighbour that can hold a step next to a lost one cares. At a word's edge, any may.
    at_edge = lost & (ONE | ONE << _TOP | bit(len(grid.steps) - 1)) != NONE
    beside_lost = lost << ONE | lost >> ONE
    for arc in range(moves.offsets[square], moves.offsets[square + 1]):
        other = moves.targets[arc]
        cares = at_edge | (grid.steps[other, word] & beside_lost != NONE)
        grid.awake[other] |= cares & (grid.status[arc] != DROPPED)


@inner_kernel
def drop(moves: Moves, grid: Grid, square: int, arc: int) -> None:
    """The tour does not use this move."""
    if grid.status[arc] == CERTAIN:
        grid.tally[BROKEN_AT] = square
    elif grid.status[arc] == OPEN:
        grid.status[arc] = grid.status[moves.twin[arc]] = DROPPED
        grid.awake[square] |= WOKEN
        grid.awake[moves.targets[arc]] |= WOKEN


@bare_kernel
def link(moves: Moves, grid: Grid, square: int, arc: int) -> None:
    """The tour uses this move, in one direction or the other."""
    if grid.status[arc] == CERTAIN:
        return
    other = moves.targets[arc]
    early_loop = grid.far_end[square] == other and not may_close(moves, grid)
    if grid.status[arc] == DROPPED or grid.lines[square] == 2 or grid.lines[other] == 2 or early_loop:
        grid.tally[BROKEN_AT] = square
        return
    grid.status[arc] = grid.status[moves.twin[arc]] = CERTAIN
    grid.lines[square] += 1
    grid.lines[other] += 1
    grid.tally[CERTAIN_MOVES] += 1
    one_end, other_end = grid.far_end[square], grid.far_end[other]
    grid.far_end[one_end], grid.far_end[other_end] = other_end, one_end
    for touched in (square, wide(other), wide(one_end)):
        grid.awake[touched] |= WOKEN


@inner_kernel
def may_close(moves: Moves, grid: Grid) -> bool:
    """Whether a move may join the two ends of a chain: only as the last move of a closed tour."""
    return bool(moves.closed and grid.tally[CERTAIN_MOVES] == len(grid.steps) - 1)


@bare_kernel
def place(moves: Moves, grid: Grid, step: int, square: int) -> None:
    """Write the step on the square, and settle its moves to the other squares that are filled."""
    size = len(grid.steps)
    if not can_hold(grid.steps, square, step):
        grid.tally[BROKEN_AT] = square
        return
    if grid.step_on[square] == step:
        return
    grid.step_on[square], grid.square_of[step] = step, square
    grid.tally[PLACED] += 1
    for word in range(grid.steps.shape[1]):
        narrow(moves, grid, square, word, bit(step) if word == step >> 6 else NONE)
    for other in range(size):
        if other != square and can_hold(grid.steps, other, step):
            narrow(moves, grid, other, step >> 6, ~bit(step))
    for arc in range(moves.offsets[square], moves.offsets[square + 1]):
        beside = wide(grid.step_on[moves.targets[arc]])
        if beside == EMPTY:
            continue
        if abs(beside - step) == 1 or (moves.closed and abs(beside - step) == size - 1):
            link(moves, grid, square, arc)
        else:
            drop(moves, grid, square, arc)


@bare_kernel
def place_all(moves: Moves, grid: Grid, steps: Ints, squares: Ints) -> None:
    for index in range(len(steps)):
        place(moves, grid, steps[index], squares[index])
