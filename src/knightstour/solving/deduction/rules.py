"""The rules of deduction. Each looks at one square, and takes away only what no tour can use.

A rule that applies still applies, or has nothing left to do, once the grid is narrower. So the grid that
`settle` ends with does not depend on the order of the work, and a set of rules defines a grade.
"""

from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, popcount, wide
from knightstour.solving.deduction.grid import (
    ALL,
    ASLEEP,
    BROKEN_AT,
    CERTAIN,
    DROPPED,
    EMPTY,
    NARROWED,
    NONE,
    OPEN,
    PLACED,
    Grid,
    Moves,
    bit,
    count_steps,
    drop,
    end_steps,
    link,
    lowest_step,
    may_close,
    narrow,
    place,
    predecessors,
    successors,
)

# A set of rules is a sum of these.
REACH, ONLY_STEP, TWO_WAYS, FULL_SQUARE, UNUSED_MOVE, SHORT_LOOP, IN_AND_OUT = (1 << n for n in range(7))
# IN_AND_OUT finds all that REACH does.
STRONGEST = ONLY_STEP | TWO_WAYS | FULL_SQUARE | UNUSED_MOVE | SHORT_LOOP | IN_AND_OUT
ANY_DISTANCE = 1 << 30


class Reasoning(NamedTuple):
    rules: int
    horizon: int  # REACH follows routes for this many moves from a placed step.
    in_sight: Ints  # Scratch: the steps within the horizon after a placed step, and those before one.


def reasoning(grid: Grid, rules: int, horizon: int = ANY_DISTANCE) -> Reasoning:
    return Reasoning(rules, horizon, np.full((2, grid.steps.shape[1]), ALL))


@bare_kernel
def _look_ahead(moves: Moves, grid: Grid, using: Reasoning) -> None:
    size = len(grid.steps)
    for word in range(grid.steps.shape[1]):
        using.in_sight[0, word] = using.in_sight[1, word] = NONE
    for step in range(size):
        grid.awake[step] = NARROWED
        if grid.square_of[step] == EMPTY:
            continue
        for distance in range(1, using.horizon + 1):
            for side, near in enumerate((step + distance, step - distance)):
                if moves.closed or 0 <= near < size:
                    using.in_sight[side, (near % size) >> 6] |= bit(near % size)


@inner_kernel
def _reach(moves: Moves, grid: Grid, square: int, in_sight: Ints, along_joins: bool) -> None:
    """A step needs the step before it, and the step after it, to be a move away."""
    for word in range(grid.steps.shape[1]):
        if not grid.steps[square, word]:
            continue
        entered, left = end_steps(len(grid.steps), word, moves.closed)
        allowed = ALL
        for arc in range(moves.offsets[square], moves.offsets[square + 1]):
            if grid.status[arc] != DROPPED:
                coming, going = _by_way_of(moves, grid, arc, word)
                entered, left = entered | coming, left | going
                if along_joins and grid.status[arc] == CERTAIN and grid.step_on[moves.targets[arc]] != EMPTY:
                    allowed &= coming | going
        allowed &= (entered | ~in_sight[0, word]) & (left | ~in_sight[1, word])
        narrow(moves, grid, square, word, allowed)


@inner_kernel
def _by_way_of(moves: Moves, grid: Grid, arc: int, word: int) -> tuple[np.uint64, np.uint64]:
    """One word of the steps at which the piece could come in by this arc, and go out by it."""
    other = moves.targets[arc]
    coming = successors(grid.steps, other, word, moves.closed) & moves.ways[arc, 0]
    going = predecessors(grid.steps, other, word, moves.closed) & moves.ways[arc, 1]
    return coming, going


@inner_kernel
def _in_and_out(moves: Moves, grid: Grid, square: int) -> None:
    """A step needs a move in and a different move out, and the square's certain moves are among the two."""
    for word in range(grid.steps.shape[1]):
        if not grid.steps[square, word]:
            continue
        open_in, open_out = end_steps(len(grid.steps), word, moves.closed)
        certain_in = certain_out = by_two_certain = NONE
        by_two_open = open_in & open_out
        for arc in range(moves.offsets[square], moves.offsets[square + 1]):
            coming, going = _by_way_of(moves, grid, arc, word)
            # Masks, not branches: the status of a move is too hard for the processor to predict.
            if_open = ALL if grid.status[arc] == OPEN else NONE
            by_two_open |= ((coming & open_out) | (going & open_in)) & if_open
            open_in, open_out = open_in | (coming & if_open), open_out | (going & if_open)
            if_certain = ALL if grid.status[arc] == CERTAIN else NONE
            by_two_certain |= ((coming & certain_out) | (going & certain_in)) & if_certain
            certain_in, certain_out = certain_in | (coming & if_certain), certain_out | (going & if_certain)
        by_one_of_each = (certain_in & open_out) | (certain_out & open_in)
        narrow(moves, grid, square, word, (by_two_open, by_one_of_each, by_two_certain)[grid.lines[square]])


@inner_kernel
def _unused_moves(moves: Moves, grid: Grid, square: int) -> None:
    """A move is of no use unless its squares can hold two steps in a row."""
    for arc in range(moves.offsets[square], moves.offsets[square + 1]):
        if grid.status[arc] != OPEN:
            continue
        for word in range(grid.steps.shape[1]):
            if grid.steps[square, word]:
                coming, going = _by_way_of(moves, grid, arc, word)
                if grid.steps[square, word] & (coming | going):
                    break
        else:
            drop(moves, grid, square, arc)


@inner_kernel
def _moves_needed(moves: Moves, grid: Grid, square: int) -> tuple[int, int]:
    """The fewest and the most moves that the square may have in the tour: two, or one at an end."""
    as_end = in_middle = NONE
    for word in range(grid.steps.shape[1]):
        first, last = end_steps(len(grid.steps), word, moves.closed)
        as_end |= grid.steps[square, word] & (first | last)
        in_middle |= grid.steps[square, word] & ~(first | last)
    if not as_end | in_middle:
        grid.tally[BROKEN_AT] = square
    fewest = 1 if as_end else 2
    return min(fewest, len(grid.steps) - 1), 2 if in_middle else 1


@inner_kernel
def _two_ways(moves: Moves, grid: Grid, square: int, fewest: int) -> None:
    """A square that has no move to spare uses all that it has. With only one, it is an end."""
    left = 0
    for arc in range(moves.offsets[square], moves.offsets[square + 1]):
        left += grid.status[arc] != DROPPED
    if left < fewest:
        grid.tally[BROKEN_AT] = square
    elif left == fewest:
        for arc in range(moves.offsets[square], moves.offsets[square + 1]):
            if grid.status[arc] == OPEN:
                link(moves, grid, square, arc)
        for word in range(grid.steps.shape[1] if left == 1 else 0):
            first, last = end_steps(len(grid.steps), word, moves.closed)
            narrow(moves, grid, square, word, first | last)


@inner_kernel
def _is_passed(moves: Moves, grid: Grid, square: int) -> bool:
    """Whether the square is filled, and the steps on both sides of it are placed."""
    size, step = len(grid.steps), wide(grid.step_on[square])
    if step == EMPTY:
        return False
    before = (step == 0 and not moves.closed) or grid.square_of[(step - 1) % size] != EMPTY
    after = (step == size - 1 and not moves.closed) or grid.square_of[(step + 1) % size] != EMPTY
    return bool(before and after)


@inner_kernel
def _examine(moves: Moves, grid: Grid, square: int, using: Reasoning) -> None:
    rules = using.rules
    if rules & REACH:
        _reach(moves, grid, square, using.in_sight, rules & ONLY_STEP != 0)
    if rules & IN_AND_OUT:
        _in_and_out(moves, grid, square)
    narrowed = grid.awake[square] == NARROWED
    grid.awake[square] = ASLEEP  # Those two have no more to find until a move or a neighbour changes.
    fewest, most = _moves_needed(moves, grid, square)
    if grid.lines[square] >= most and (rules & FULL_SQUARE or _is_passed(moves, grid, square)):
        for arc in range(moves.offsets[square], moves.offsets[square + 1]):
            if grid.status[arc] == OPEN:
                drop(moves, grid, square, arc)
        return
    if rules & UNUSED_MOVE and narrowed:
        _unused_moves(moves, grid, square)
    if rules & SHORT_LOOP and grid.lines[square] == 1 and not may_close(moves, grid):
        for arc in range(moves.offsets[square], moves.offsets[square + 1]):
            if grid.status[arc] == OPEN and moves.targets[arc] == grid.far_end[square]:
                drop(moves, grid, square, arc)
    if rules & TWO_WAYS:
        _two_ways(moves, grid, square, fewest)


@bare_kernel
def _place_singles(moves: Moves, grid: Grid, rules: int) -> None:
    """Place each step that has one square left, and with ONLY_STEP, each square's only step."""
    size, words = grid.steps.shape
    for word in range(words):
        once = twice = NONE
        for square in range(size):
            twice |= once & grid.steps[square, word]
            once |= grid.steps[square, word]
        if popcount(wide(once)) < min(64, size - 64 * word):
            homeless = 64 * word + lowest_bit(wide(~once))
            grid.tally[BROKEN_AT] = _nearest_filled(grid, homeless)
            return
        for square in range(size):
            only_here = grid.steps[square, word] & ~twice
            if only_here and grid.step_on[square] == EMPTY:
                place(moves, grid, 64 * word + wide(lowest_bit(only_here)), square)
    for square in range(size if rules & ONLY_STEP else 0):
        if grid.step_on[square] == EMPTY and count_steps(grid.steps, square) == 1:
            place(moves, grid, lowest_step(grid.steps, square), square)


@bare_kernel
def _nearest_filled(grid: Grid, step: int) -> int:
    """The square of the placed step that is nearest to this one in the tour."""
    size = len(grid.steps)
    for distance in range(size):
        for near in (max(step - distance, 0), min(step + distance, size - 1)):
            if grid.square_of[near] != EMPTY:
                return wide(grid.square_of[near])
    return 0


@bare_kernel
def settle(moves: Moves, grid: Grid, using: Reasoning) -> bool:
    """Apply the rules until they find nothing more. False if they find a contradiction."""
    seen_placed, busy = -1, True
    while busy and grid.tally[BROKEN_AT] == EMPTY:
        if using.horizon != ANY_DISTANCE and seen_placed != grid.tally[PLACED]:
            _look_ahead(moves, grid, using)
        seen_placed, busy = wide(grid.tally[PLACED]), False
        for square in range(len(grid.steps)):
            if grid.awake[square]:
                busy = True
                _examine(moves, grid, square, using)
                if grid.tally[BROKEN_AT] != EMPTY:
                    return False
        _place_singles(moves, grid, using.rules)
        busy |= seen_placed != grid.tally[PLACED]
    return bool(grid.tally[BROKEN_AT] == EMPTY)
