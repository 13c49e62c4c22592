"""What a picture shows: a figure, a bar chart or a book. They know nothing of pixels or file formats."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.squares import Square
from knightstour.runtime.arrays import Ints

MOST_PER_PAGE = 24


@dataclass(frozen=True, eq=False)
class Figure:
    """A board and whatever lies on it. Holes, clues, rules, seams and layers come from the board itself."""

    board: Board
    piece: Piece = KNIGHT
    path: Ints | None = None  # One square a row, all within the shape. It may be partial, or wrong.
    closed: bool = False  # Draw the move from the last square back to the first.
    steps: Ints | None = None  # The number of each row of `path`, if not 1, 2, 3...; a gap breaks the line.
    parts: Sequence[tuple[Ints, bool]] = ()  # In place of `path`: several, each with its `closed`.
    marked: Sequence[Square] = ()  # Squares in red: a witness, or mistakes.
    wrong_steps: Sequence[int] = ()  # For each k, the move that arrives at step k is drawn in red.
    chosen: Sequence[Square] = ()  # Squares in green: starts that work, or candidates.
    dropped: Sequence[Square] = ()  # Holes that `trim` made.
    labels: Mapping[Square, str] = field(default_factory=dict)  # Text shown in place of step numbers.
    heat: NDArray[Any] | None = None  # A number for each square, in the board's shape; dtype object will do.
    line_sums: bool = False  # Show the sum of the steps in each row and column.
    links: Ints | None = None  # Moves outside the path, as an array (moves, 2, axes).
    link_groups: Ints | None = None  # A number for each link. Each group gets a colour, and -1 is red.
    link_weights: Sequence[int] | None = None  # A count for each link, shown by its width and colour.
    blocks: Sequence[tuple[int, int, int, int]] = ()  # Outlines, each (top, left, height, width).
    growing: int | None = None  # The path is on its way to this many squares, and has no end mark yet.
    is_reason: bool = False  # It shows why there is no tour, so its links are only the setting.
    title: str = ""
    caption: str = ""

    def each_part(self) -> list[Figure]:
        """A figure for each path that there is to draw."""
        if self.path is not None and len(self.path):
            return [self]
        return [replace(self, path=path, closed=closed, parts=()) for path, closed in self.parts]

    def step_numbers(self) -> Ints:
        if self.steps is not None:
            return np.asarray(self.steps)
        return np.arange(1, 1 + (0 if self.path is None else len(self.path)))

    def grid(self) -> Ints:
        """The step on each square, from the paths and the clues, or 0."""
        grid = np.zeros(self.board.shape, np.int64)
        for step, square in self.board.clues.items():
            grid[square] = step
        for part in self.each_part():
            grid[tuple(np.asarray(part.path).T)] = part.step_numbers()
        return grid


@dataclass(frozen=True)
class BarChart:
    """`counts` holds how many things have each score, and `intervals` the low and high of estimates."""

    counts: Mapping[int, int | float]
    title: str
    score_name: str
    count_name: str = "directed tours"
    intervals: Mapping[int, tuple[int | float, int | float]] = field(default_factory=dict)
    caption: str = ""


@dataclass(frozen=True)
class BookItem:
    """`note` is printed beside the number, and the answer's caption under the answer."""

    puzzle: Figure
    answer: Figure
    note: str = ""


@dataclass(frozen=True)
class BookSection:
    """Puzzles under one set of rules. Only a bound book prints the other words."""

    sheets: Sequence[BookItem]
    rules: str
    name: str = ""
    kind: str = ""
    advice: str = ""


@dataclass(frozen=True)
class Book:
    """Puzzles, for `pages.py` to set on paper. A style may replace the `title` and the rules."""

    sections: Sequence[BookSection]
    title: str
    grades: str = ""  # A book without them, as one of verses, cannot be bound.

    @property
    def sheets(self) -> list[BookItem]:
        return [sheet for section in self.sections for sheet in section.sheets]

    def only_figure(self, answered: bool = False) -> Figure:
        """The first puzzle, or its answer, as a picture of its own."""
        first = self.sheets[0]
        if answered:
            return replace(first.answer, title=f"{self.title}: the answer")
        return replace(first.puzzle, title=self.title, caption=self.sections[0].rules)
