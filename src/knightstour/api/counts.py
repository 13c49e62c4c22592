"""The result of an exact count."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightstour.drawing.figure import Figure
from knightstour.model.errors import InputError
from knightstour.model.request import Request

CONVENTIONS = {
    "directed": "a tour and its reverse are two",
    "undirected": "a tour and its reverse are one",
    "classes": "undirected, and the same under the board's rotations and reflections",
}


def digits(number: int, grouped: bool = False) -> str:
    """A count in decimal, even past the 4,300 digits at which `str` gives up."""
    return format(Decimal(number), ",f" if grouped else "f")


@dataclass(frozen=True, eq=False, repr=False)
class Count:
    """Exact counts. `directed` counts numberings, and a closed tour once in each direction.

    `undirected` is None where a start, an end or a clue fixes the direction. `classes` and `by_start`
    (a grid of Python integers) are None unless asked for. `by_symmetry` splits the classes of undirected
    tours on a board with two sides. Two counts are equal if they give the same figures for the same request.
    """

    directed: int
    undirected: int | None
    classes: int | None
    by_start: NDArray[Any] | None
    _request: Request
    by_symmetry: dict[str, int] | None = field(default=None, kw_only=True)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._request.board.shape

    def as_json(self) -> dict[str, Any]:
        board = self._request.board
        fields: dict[str, Any] = {"shape": list(self.shape), "closed": self._request.closed}
        fields |= {name: digits(value) for name, value in totals(self).items()}
        if self.by_symmetry is not None:
            fields["by_symmetry"] = {kind: digits(classes) for kind, classes in self.by_symmetry.items()}
        if self.by_start is not None:
            grid = np.vectorize(digits, otypes=[object])(self.by_start).tolist()
            fields["by_start"] = (
                grid if board.drawable else dict(zip(map(board.name, board.squares()), grid[0], strict=True))
            )
        return fields

    def figure(self) -> Figure:
        if self.by_start is None:
            raise InputError("only a count by start can be drawn")
        title = f"{'Closed tours' if self._request.closed else 'Tours'} from each square"
        return Figure(self._request.board, self._request.piece, heat=self.by_start, title=title)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Count):
            return NotImplemented
        return self._request == other._request and self.as_json() == other.as_json()

    def __hash__(self) -> int:
        return hash((self._request, self.directed))

    def __repr__(self) -> str:
        figures = {name: getattr(self, name) for name in CONVENTIONS}
        shown = [f"{name}={None if value is None else digits(value)}" for name, value in figures.items()]
        grid = "None" if self.by_start is None else f"<a {self._request.board} of counts>"
        return f"Count({', '.join(shown)}, by_start={grid})"


def totals(count: Count) -> dict[str, int]:
    """The figure in each convention that applies."""
    return {name: getattr(count, name) for name in CONVENTIONS if getattr(count, name) is not None}
