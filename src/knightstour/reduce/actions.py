"""The ways in which a group of symmetries can map a tour to itself.

The symmetries that keep a loop move it as they would a polygon: the powers of one shift, and perhaps as
many reversals. An open tour has at most one, which reverses it.
"""

import itertools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from knightstour.reduce.symmetries import Symmetry
from knightstour.runtime.arrays import Ints

IDENTITY = 0


class Action(NamedTuple):
    """Symmetries, by their numbers in a Group, that all keep one tour. The identity counts as a shift."""

    shifts: frozenset[int]
    reversals: frozenset[int] = frozenset()

    @property
    def members(self) -> frozenset[int]:
        return self.shifts | self.reversals

    def extends(self, other: "Action") -> bool:
        return self != other and self.shifts >= other.shifts and self.reversals >= other.reversals


NO_SYMMETRY = Action(frozenset([IDENTITY]))


class Group:
    """A board's symmetries, numbered from the identity."""

    def __init__(self, symmetries: list[Symmetry]) -> None:
        self.symmetries = symmetries
        self._numbers = {symmetry.image.tobytes(): number for number, symmetry in enumerate(symmetries)}

    def __len__(self) -> int:
        return len(self.symmetries)

    def numbers(self, symmetries: Iterable[Symmetry]) -> frozenset[int]:
        return frozenset(self._numbers[symmetry.image.tobytes()] for symmetry in symmetries)

    def images(self, numbers: Iterable[int]) -> Ints:
        return np.array([self.symmetries[number].image for number in sorted(numbers)])

    def product(self, one: int, other: int) -> int:
        return self._numbers[self.symmetries[one].image[self.symmetries[other].image].tobytes()]

    def powers(self, number: int) -> frozenset[int]:
        return self.numbers(map(Symmetry, self.symmetries[number].powers()))

    def conjugate(self, number: int, by: int) -> int:
        """The same symmetry, as it looks once the board has been turned by another."""
        turn, image = self.symmetries[by].image, self.symmetries[number].image
        return self._numbers[turn[image[np.argsort(turn)]].tobytes()]

    def turned(self, action: Action, by: int) -> Action:
        return Action(*(frozenset(self.conjugate(number, by) for number in part) for part in action))

    def simple_actions(self, number: int, closed: bool) -> list[Action]:
        """The ways in which this one symmetry can keep a tour."""
        powers = self.powers(number)
        reversing = [Action(NO_SYMMETRY.shifts, frozenset([number]))] if len(powers) == 2 else []
        return [Action(powers), *reversing] if closed else reversing

    def actions(self, numbers: Iterable[int], closed: bool) -> list[Action]:
        """Every action that one of these symmetries generates, or two that reverse."""
        others = sorted(set(numbers) - {IDENTITY})
        found = [action for number in others for action in self.simple_actions(number, closed)]
        involutions = [number for number in others if len(self.powers(number)) == 2]
        for one, other in itertools.combinations(involutions, 2) if closed else ():
            shifts = self.powers(self.product(one, other))
            found.append(Action(shifts, frozenset(self.product(one, shift) for shift in shifts)))
        return list(dict.fromkeys(found))
