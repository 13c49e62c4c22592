"""Several tours that share a board, one for each separate part of its shape."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from knightstour.model.board import Board, notebook_picture
from knightstour.model.piece import Piece
from knightstour.model.squares import Square
from knightstour.model.tour import Tour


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
        return fields | {"tours": [tour.as_json() for tour in self.tours]}

    def __str__(self) -> str:
        parts = "the one part" if len(self) == 1 else f"each of {len(self):,} parts"
        kind = "closed " if all(tour.closed for tour in self.tours) else ""
        return f"{kind}{self.piece}'s tour of {parts} of the {self.board}"

    def __repr__(self) -> str:
        return f"<TourSet: {self}>"

    def _repr_svg_(self) -> str | None:
        return notebook_picture(self)
