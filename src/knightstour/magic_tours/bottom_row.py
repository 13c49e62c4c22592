"""Whether the steps in the chessboard's top three rows leave its bottom row a way to reach its sum.

That row has four even steps and four odd ones. No two are consecutive, and each is three or more from every
step in the top rows. Sets of steps are bits.
"""

import functools
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, scrambled, unsigned, wide

_KNOWN_BITS = 18


class BottomRow(NamedTuple):
    total: int
    known: Ints  # A hash table of sets of steps: in column 1 some that will do, in column 0 some that won't.
    most: Ints  # Working space: the greatest sum of so many steps.


@functools.cache
def _known(_total: int) -> Ints:
    """Threads may share it, as an entry is one word."""
    return np.zeros((2**_KNOWN_BITS, 2), np.int64)


def bottom_row(total: int) -> BottomRow:
    return BottomRow(total, _known(total), np.zeros(9, np.int64))


@inner_kernel
def can_follow(row: BottomRow, taken: int) -> bool:
    later = taken | taken << 1 | taken << 2
    free = ~(later | wide(unsigned(taken) >> unsigned(1) | unsigned(taken) >> unsigned(2)))
    known = row.known[unsigned(scrambled(free) & len(row.known) - 1)]
    if free == known[0]:
        return False
    if free == known[1]:
        return True
    count, step = 0, 63
    while count < 8 and step >= 0:
        is_free = free >> step & 1
        row.most[count + 1] = row.most[count] + step
        count, step = count + is_free, step - 1 - is_free
    will_do = (
        count == 8 and row.most[8] >= row.total and _adds_up(free, wide(4), wide(4), row.total, row.most)
    )
    known[int(will_do)] = free
    return bool(will_do)


@inner_kernel
def _least_sum(steps: int, count: int) -> int:
    """Beyond any total if there are too few."""
    total = 0
    for _ in range(count):
        total += lowest_bit(steps) if steps else 1024
        steps &= ~(3 * (steps & -steps))
    return total


@bare_kernel
def _adds_up(steps: int, evens: int, odds: int, total: int, most: Ints) -> bool:
    """Whether so many even and odd ones of these steps have that total."""
    count = evens + odds
    if count == 1:
        return 0 <= total < 64 and steps >> total & 1 == 1
    while _least_sum(steps, count) <= total:
        step, steps = lowest_bit(steps), steps & steps - 1
        odd = step & 1
        may_be_lowest = (odds if odd else evens) > 0 and step + most[count - 1] >= total
        if may_be_lowest and _adds_up(steps & ~(2 << step), evens - 1 + odd, odds - odd, total - step, most):
            return True
    return False
