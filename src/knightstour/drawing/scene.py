"""A scene: a few kinds of shape, in pixels from the top left. Every picture format draws just these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from knightstour.drawing.palette import PAPER
from knightstour.runtime.arrays import Floats, Ints


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str | None = None
    stroke: str | None = None
    thickness: float = 1
    rounding: float = 0


@dataclass(frozen=True)
class Mosaic:
    """A grid of square cells. Each holds an index into `colours`, where None is see-through."""

    x: float
    y: float
    side: float
    indices: Ints
    colours: Sequence[str | None]

    def runs(self) -> Iterator[tuple[str, Ints]]:
        """Each colour, with the column, row and length of every run of it along a row."""
        for index in np.flatnonzero(np.bincount(self.indices.ravel())).tolist():
            if colour := self.colours[index]:
                rows, columns = np.nonzero(
                    np.diff(self.indices == index, axis=1, prepend=False, append=False)
                )
                yield colour, np.column_stack([columns[::2], rows[::2], columns[1::2] - columns[::2]])


@dataclass(frozen=True)
class Lines:
    """Straight pieces with round ends, as an array (pieces, 2 ends, x and y)."""

    pieces: Floats
    colour: str
    thickness: float
    opacity: float = 1

    def strokes(self) -> Iterator[Floats]:
        """The points of each run of pieces that a pen draws without lifting."""
        lifts = np.flatnonzero((self.pieces[1:, 0] != self.pieces[:-1, 1]).any(axis=1)) + 1
        for run in np.split(self.pieces, lifts) if len(self.pieces) else ():
            yield np.concatenate([run[:1, 0], run[:, 1]])


@dataclass(frozen=True)
class Dots:
    centres: Floats
    radius: float
    colour: str


@dataclass(frozen=True)
class Text:
    """One line, with `y` at the middle of its digits."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False

    @property
    def baseline(self) -> float:
        return self.y + 0.355 * self.size

    def left(self, width: float) -> float:
        """Where the line begins, if it is so wide."""
        return self.x - width * {"start": 0, "middle": 0.5, "end": 1}[self.anchor]


@dataclass(frozen=True)
class Inset:
    """Marks that are scaled, and then moved right by `x` and down by `y`."""

    x: float
    y: float
    scale: float
    marks: Iterable[Mark]


Mark = Box | Mosaic | Lines | Dots | Text | Inset


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    marks: Iterable[Mark]  # Read once, so that a large picture is never held whole.
    description: str  # For screen readers.
    background: str | None = PAPER  # None is see-through.
    millimetres: float | None = None  # The width in print, if the scene has a true size.


def polyline(points: Sequence[Sequence[float]] | Floats) -> Floats:
    """The pieces that join the points in order."""
    corners = np.asarray(points, float)
    return np.stack([corners[:-1], corners[1:]], axis=1)


def ring(centre: Floats, radius: float, colour: str, thickness: float) -> Box:
    x, y = centre - radius
    return Box(x, y, 2 * radius, 2 * radius, None, colour, thickness, radius)


def crosses(centres: Floats, reach: float) -> Floats:
    """The two pieces of an X on each centre."""
    arms = reach * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
    return np.reshape(centres[:, None, None] + arms, (-1, 2, 2))


def divided(pieces: Floats, count: int) -> Floats:
    """Each piece cut into equal ones, as an array (pieces, count, 2 ends, x and y)."""
    shares = np.linspace(0, 1, count + 1)[:, None]
    points = pieces[:, :1] * (1 - shares) + pieces[:, 1:] * shares
    return np.stack([points[:, :-1], points[:, 1:]], axis=2)
