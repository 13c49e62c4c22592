"""What a sweep decides at one square: up to two moves to later squares.

A move is written as a *code* of one byte: twice its number among the square's own moves, counted from 1,
plus ENDS_THERE if the square that it reaches is an end of the path. A *choice* is two codes, the first in
the low byte. The second is NO_MOVE if the first is.
"""

from typing import NamedTuple

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import inner_kernel

NO_MOVE, ENDS_THERE = 0, 1
CODE_BITS, CHOICE_BITS = 8, 16
CODE_MASK, CHOICE_MASK = (1 << CODE_BITS) - 1, (1 << CHOICE_BITS) - 1


class Step(NamedTuple):
    """The choices at one square. State s has those from `offsets[s]` up to `offsets[s + 1]`."""

    offsets: Ints
    choices: Ints
    children: Ints  # The state that each choice leads to.
    bounds: Ints  # For each state after the step, the most moves that can follow.


@inner_kernel
def code_of(move: int) -> int:
    return 2 * (move + 1)


@inner_kernel
def move_of(code: int) -> int:
    return (code >> 1) - 1


@inner_kernel
def moves_in(choice: int) -> int:
    return (choice > NO_MOVE) + (choice > CODE_MASK)
