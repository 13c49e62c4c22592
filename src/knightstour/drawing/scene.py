"""A scene: a few kinds of shape, in pixels from the top left. Every picture format draws just these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from knightstour.model.arrays import Floats, Ints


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
class Cells:
    """A grid of square cells. Each holds an index into `colours`, where None is see-through."""

    x: float
    y: float
    side: float
    indices: Ints
    colours: Sequence[str | None]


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


Mark = Box | Cells | Lines | Dots | Text


@dataclass(frozen=True)
class Scene:
    width: int
    height: int
    marks: Iterable[Mark]  # Read once, so that a large picture is never held whole.
    description: str  # For screen readers.


def polyline(points: Sequence[Sequence[float]] | Floats) -> Floats:
    """The pieces that join the points in order."""
    corners = np.asarray(points, float)
    return np.stack([corners[:-1], corners[1:]], axis=1)
