"""Several tours that share a board, one for each separate part of its shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from knightstour.model.board import Board
from knightstour.model.display import Display
from knightstour.model.limits import MAX_JSON_PATH
from knightstour.model.piece import Piece
from knightstour.model.squares import Square
from knightstour.model.tour import ListedRoute, Tour
from knightstour.runtime.arrays import Ints, Mask


class PartBoard(Board):
    """A board that keeps the list of its squares, and makes the mask of its holes only when asked.

    With a mask each, thousands of parts would hold thousands of copies of the whole shape.
    """

    def __init__(self, whole: Board, squares: Ints) -> None:
        self.shape, self.topology, self.size = whole.shape, whole.topology, len(squares)
        self._squares = squares
        self.clues = self._checked_clues({})
        self.required = self.forbidden = ()
        self._finished = True

    @property
    def holes(self) -> Mask | None:  # type: ignore[override]
        holes = np.ones(self.shape, bool)
        holes[tuple(self._squares.T)] = False
        return holes if self.size < holes.size else None


class Crop:
    """The least box round some squares of a board. Work in it costs the part's size, and not the whole's."""

    def __init__(self, whole: Board, squares: Ints) -> None:
        self._whole = whole
        if whole.topology != "flat":  # Moves wrap round the whole board.
            self.corner, shape = np.zeros_like(squares[0]), whole.shape
        else:
            self.corner, shape = squares.min(axis=0), np.ptp(squares, axis=0) + 1
        holes = np.ones(shape, bool)
        holes[tuple((squares - self.corner).T)] = False
        self.board = Board(holes.shape, holes=holes, topology=whole.topology)

    def outward(self, tour: Tour) -> Tour:
        """A tour in the box, with the coordinates of the whole board."""
        path = tour.path() + self.corner
        board = PartBoard(self._whole, path)
        placed = Tour(board, tour.piece, ListedRoute(path, board.shape), tour.method, tour.closed)
        placed.work = tour.work
        placed.score, placed.optimal = tour.score, tour.optimal
        placed.dropped = tuple(tuple((square + self.corner).tolist()) for square in tour.dropped)
        return placed


@dataclass(frozen=True, repr=False)
class TourSet(Sequence[Tour]):
    """A sequence of tours, one a part. Each keeps the coordinates of `board`, which is the whole shape."""

    board: Board
    piece: Piece
    tours: tuple[Tour, ...]

    def __len__(self) -> int:
        return len(self.tours)

    @overload
    def __getitem__(self, place: int) -> Tour: ...
    @overload
    def __getitem__(self, place: slice) -> tuple[Tour, ...]: ...
    def __getitem__(self, place: int | slice) -> Tour | tuple[Tour, ...]:
        return self.tours[place]

    @cached_property
    def dropped(self) -> tuple[Square, ...]:
        """The squares that no tour visits: those trimmed away, and the specks too small to tour."""
        left = self.board.mask()
        for tour in self.tours:
            left[tuple(tour.path().T)] = False
        return tuple(map(tuple, np.argwhere(left).tolist()))

    @property
    def score(self) -> int | None:
        """The sum of the parts' scores, if they have them."""
        scores = [tour.score for tour in self.tours if tour.score is not None]
        return sum(scores) if scores else None

    @property
    def optimal(self) -> bool | None:
        return None if self.score is None else all(tour.optimal for tour in self.tours)

    def as_json(self) -> dict[str, Any]:
        """The fields that `solve --parts --json` prints."""
        fields: dict[str, Any] = {"status": "found", "shape": list(self.board.shape)}
        fields |= {"piece": self.piece.name, "topology": self.board.topology}
        if self.score is not None:
            fields |= {"score": self.score, "optimal": self.optimal}
        if self.dropped:
            fields["dropped"] = [list(square) for square in self.dropped]
        # Each part's holes are nearly the whole board, so many parts are listed without them.
        is_small = len(self) * math.prod(self.board.shape) <= MAX_JSON_PATH
        return fields | {"tours": [tour.as_json() if is_small else _brief_json(tour) for tour in self.tours]}

    def __str__(self) -> str:
        parts = "the one part" if len(self) == 1 else f"each of {len(self):,} parts"
        kind = "closed " if all(tour.closed for tour in self.tours) else ""
        return f"{kind}{self.piece}'s tour of {parts} of the {self.board}"

    def __repr__(self) -> str:
        return f"<TourSet: {self}>"

    def _repr_svg_(self) -> str | None:
        return Display.svg(self)


def _brief_json(tour: Tour) -> dict[str, Any]:
    fields: dict[str, Any] = {"closed": tour.closed, "method": tour.method, "path": tour.path().tolist()}
    return fields if tour.score is None else fields | {"score": tour.score, "optimal": bool(tour.optimal)}
