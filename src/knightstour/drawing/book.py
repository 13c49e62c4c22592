"""What a book of puzzles holds. `pages.py` sets it on paper."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from knightstour.drawing.figure import Figure

MOST_PER_PAGE = 24


@dataclass(frozen=True)
class Sheet:
    """`note` is printed beside the number, and the answer's caption under the answer."""

    puzzle: Figure
    answer: Figure
    note: str = ""


@dataclass(frozen=True)
class Book:
    """A style may replace the `title` and the `rules`."""

    sheets: Sequence[Sheet]
    title: str
    rules: str

    def only_figure(self) -> Figure:
        """The first puzzle as a picture of its own."""
        return replace(self.sheets[0].puzzle, title=self.title, caption=self.rules)
