"""What the two depth-first searches share: bounds on sums. Dead ends are found by `solving/ways.py`."""

from typing import NamedTuple

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import inner_kernel

PAUSED, FOUND, EXHAUSTED = 0, 1, 2
SLICE = 1 << 20  # Tries between two looks at the clock.


class Sums(NamedTuple):
    """For each line of the board, the sum that it still needs, and how many numbers are left to make it."""

    need: Ints
    left: Ints


@inner_kernel
def out_of_reach(need: int, count: int, lowest: int, highest: int, gap: int) -> bool:
    """Whether `count` numbers from `lowest` to `highest`, at least `gap` apart, cannot add up to `need`."""
    spread = gap * (count * (count - 1) >> 1)
    return (need < count * lowest + spread) | (need > count * highest - spread)


@inner_kernel
def enter(sums: Sums, line: int, number: int, sign: int) -> None:
    """Write a number on a line (`sign` 1), or rub it out (-1)."""
    sums.need[line] -= sign * number
    sums.left[line] -= sign
