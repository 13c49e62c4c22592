"""Pieces, each a set of leaps."""

from __future__ import annotations

import itertools
import math
import re
from dataclasses import dataclass, field

from knightstour.model.limits import MAX_DIRECTIONS, MAX_LEAP, MAX_SIDES
from knightstour.outcome.errors import InputError, LimitError, quoted

Leap = tuple[int, ...]  # The distances that are not 0, smallest first: the knight's is (1, 2).
Vector = tuple[int, ...]

_EVERY_NEIGHBOUR = tuple((1,) * axes for axes in range(1, MAX_SIDES + 1))
_LEAP = re.compile(r"\(?[0-9]{1,12}(,[0-9]{1,12})+\)?")


@dataclass(frozen=True)
class Piece:
    """How a piece moves. A rider repeats one leap in a line; the pawn only goes up the board.

    >>> Piece.parse("0,3+2,2").leaps
    ((2, 2), (3,))
    """

    name: str = field(compare=False)
    leaps: tuple[Leap, ...]
    rides: bool = False
    forward_only: bool = False

    @staticmethod
    def parse(given: str | Piece) -> Piece:
        """A piece by name, as a leap such as `2,3`, or as a union such as `0,3+2,2` or `knight+wazir`."""
        if isinstance(given, Piece):
            return given
        text = re.sub(r"\s", "", str(given).lower())
        if text in PIECES:
            return PIECES[text]
        leaps = tuple(sorted({leap for part in text.split("+") for leap in _parse_leaps(part, given)}))
        same = [piece for piece in PIECES.values() if piece == Piece(text, leaps)]
        return same[0] if same else Piece(re.sub("[()]", "", text), leaps)

    def vectors(self, axes: int) -> list[Vector]:
        """Every direction of one leap on a board with that many axes, in a fixed order."""
        if self.forward_only:
            return [(*[0] * (axes - 2), -1, 0)]
        vectors: list[Vector] = []
        for leap in (leap for leap in self.leaps if len(leap) <= axes):
            repeats = math.prod(math.factorial(leap.count(distance)) for distance in set(leap))
            if len(vectors) + 2 ** len(leap) * math.perm(axes, len(leap)) // repeats > MAX_DIRECTIONS:
                raise LimitError(f"the {self} has more than {MAX_DIRECTIONS:,} directions on this board")
            for placed in _arrangements((0,) * (axes - len(leap)) + leap):
                vectors += itertools.product(*({-distance, distance} for distance in placed))
        return sorted(vectors)

    @property
    def tour_name(self) -> str:
        return "tour" if self == TRAVELLER else f"{self}'s tour"

    def __str__(self) -> str:
        return self.name if self.name in PIECES or self == TRAVELLER else f"({self.name}) leaper"


def _arrangements(distances: Vector) -> list[Vector]:
    """The distinct orders of the distances."""
    if not distances:
        return [()]
    places = {distance: place for place, distance in enumerate(distances)}
    return [
        (distance, *rest)
        for distance, place in places.items()
        for rest in _arrangements(distances[:place] + distances[place + 1 :])
    ]


def _parse_leaps(part: str, given: str) -> tuple[Leap, ...]:
    if part in PIECES:
        if PIECES[part].rides or PIECES[part].forward_only:
            raise InputError(f"a union joins leapers, and the {part} is not one")
        return PIECES[part].leaps
    if not _LEAP.fullmatch(part):
        raise InputError(
            f"unknown piece {quoted(given)}: choose from {', '.join(PIECES)}, "
            "or give a leap such as 2,3 or a union such as 0,3+2,2"
        )
    leap = tuple(sorted(distance for distance in map(int, part.strip("()").split(",")) if distance))
    if not leap:
        raise InputError(f"the leap {quoted(part)} goes nowhere")
    if leap[-1] > MAX_LEAP:
        raise LimitError(f"the leap {quoted(part)} is past the limit of {MAX_LEAP:,} squares")
    return (leap,)


PIECES = {
    piece.name: piece
    for piece in [
        Piece("knight", ((1, 2),)),
        Piece("king", _EVERY_NEIGHBOUR),
        Piece("queen", _EVERY_NEIGHBOUR, rides=True),
        Piece("rook", ((1,),), rides=True),
        Piece("bishop", ((1, 1),), rides=True),
        Piece("pawn", ((1,),), forward_only=True),
        Piece("wazir", ((1,),)),
        Piece("ferz", ((1, 1),)),
        Piece("camel", ((1, 3),)),
        Piece("zebra", ((2, 3),)),
        Piece("giraffe", ((1, 4),)),
        Piece("antelope", ((3, 4),)),
        Piece("fiveleaper", ((3, 4), (5,))),
    ]
}
KNIGHT = PIECES["knight"]
TRAVELLER = Piece("traveller", ())  # On a user's own graph, whose edges say how it moves.
