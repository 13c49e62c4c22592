"""The results of counting."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from knightstour.counting.estimates import Estimate
from knightstour.drawing.figure import BarChart, Figure
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import sentence

if TYPE_CHECKING:
    from knightstour.counting.recurrences import Recurrence
    from knightstour.counting.samples import Interval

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
    tours on a board with two sides. `by_move` maps each move, a pair of squares, to the directed tours that
    use it, and `distribution` does the same for each score of the `measure`. With a `modulus`, the counts
    are residues. A count that is `checked` has the `second_route` that agreed, and what the two routes
    `shared`. Two counts are equal if they give the same figures for the same request.
    """

    directed: int
    undirected: int | None
    classes: int | None
    by_start: NDArray[Any] | None
    _request: Request
    by_symmetry: dict[str, int] | None = field(default=None, kw_only=True)
    by_move: dict[tuple[Any, Any], int] | None = field(default=None, kw_only=True)
    measure: str | None = field(default=None, kw_only=True)
    distribution: dict[int, int] | None = field(default=None, kw_only=True)
    recurrence: Recurrence | None = field(default=None, kw_only=True)
    modulus: int | None = field(default=None, kw_only=True)
    second_route: tuple[str, ...] = field(default=(), kw_only=True)
    shared: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def checked(self) -> bool:
        return bool(self.second_route)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._request.board.shape

    @property
    def start_shares(self) -> NDArray[np.float64] | None:
        """`by_start` as shares of `directed`, in floats that Matplotlib can show. Holes are NaN."""
        if self.by_start is None:
            return None
        shares = (self.by_start / max(1, self.directed)).astype(float)
        return np.where(self._request.board.mask(), shares, np.nan)

    def as_json(self) -> dict[str, Any]:
        check = {"checked": True, "second_route": list(self.second_route), "shared": list(self.shared)}
        return self._figures() | (check if self.checked else {})

    def _figures(self) -> dict[str, Any]:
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
        if self.by_move is not None:
            fields["by_move"] = [
                {"move": [board.json_square(board.square(end)) for end in move], "directed": digits(tours)}
                for move, tours in self.by_move.items()
            ]
        if self.distribution is not None:
            fields["measure"] = self.measure
            fields["distribution"] = [
                {"score": score, "directed": digits(tours)} for score, tours in self.distribution.items()
            ]
        if self.modulus is not None:
            fields["modulus"] = digits(self.modulus)
        if self.recurrence is not None:
            fields["recurrence"] = self.recurrence.as_json()
        return fields

    def figure(self) -> Figure | BarChart:
        board, piece = self._request.board, self._request.piece
        tours = "Closed tours" if self._request.closed else "Tours"
        if self.by_start is not None:
            return Figure(board, piece, heat=self.by_start, title=f"{tours} from each square")
        if self.by_move is not None:
            links = np.array([list(map(board.square, move)) for move in self.by_move], np.int64)
            return Figure(
                board,
                piece,
                links=links.reshape(-1, 2, len(board.shape)),
                link_weights=list(self.by_move.values()),
                title=f"{tours} that use each move",
                caption="Directed counts: a tour and its reverse are two. No tour uses a dashed move.",
            )
        if self.distribution is not None:
            return _chart(self._request, str(self.measure), self.distribution)
        raise InputError("only a count by start, by move or by a measure can be drawn")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Count):
            return NotImplemented
        return self._request == other._request and self._figures() == other._figures()

    def __hash__(self) -> int:
        return hash((self._request, self.directed))

    def __repr__(self) -> str:
        figures = {name: getattr(self, name) for name in CONVENTIONS}
        shown = [f"{name}={None if value is None else digits(value)}" for name, value in figures.items()]
        shown += [f"modulus={self.modulus}"] if self.modulus else []
        grid = "None" if self.by_start is None else f"<a {self._request.board} of counts>"
        return f"Count({', '.join(shown)}, by_start={grid})"


@dataclass(frozen=True)
class EstimatedDistribution(Estimate):
    """For each score of the `measure` that the uniform `draws` met, its directed tours with a 95% interval.

    The total is exact, so `estimate`, `low` and `high` are equal.
    """

    measure: str
    draws: int
    distribution: dict[int, Interval] = field(hash=False)
    _request: Request = field(repr=False)

    def as_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in ("estimate", "low", "high", "populations")}
        rows = [{"score": score, **tours._asdict()} for score, tours in self.distribution.items()]
        facts = {"directed": digits(int(self.estimate)), "measure": self.measure, "draws": self.draws}
        return fields | facts | {"distribution": rows}

    def figure(self) -> BarChart:
        rows = self.distribution.items()
        return replace(
            _chart(self._request, self.measure, {score: tours.estimate for score, tours in rows}),
            intervals={score: (tours.low, tours.high) for score, tours in rows},
            caption=f"Estimated from {self.draws:,} uniform draws, with 95% intervals.",
        )


def heading(request: Request) -> str:
    return sentence(request.describe(plural=True) + ("" if request.closed else ", open or closed"))


def _chart(request: Request, measure: str, tours: dict[int, int]) -> BarChart:
    return BarChart(tours, heading(request), measure.replace("-", " "))


def totals(count: Count) -> dict[str, int]:
    """The figure in each convention that applies."""
    return {name: getattr(count, name) for name in CONVENTIONS if getattr(count, name) is not None}
