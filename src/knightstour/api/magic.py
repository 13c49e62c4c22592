"""Tours whose rows have one sum and whose columns have one sum."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Unpack

from knightstour.api.inputs import BoardLike, checked_seed, make_request, whole_number
from knightstour.api.keywords import TourKeywords, takes
from knightstour.api.results import Drawn
from knightstour.drawing.figure import Figure
from knightstour.magic_tours.structure import quadrant_structure
from knightstour.model.tour import Tour
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock

DEFAULT_SECONDS = 60


@dataclass(frozen=True, eq=False, repr=False)
class MagicTours(Drawn):
    """One or more checked magic tours, no two alike up to symmetry and reversal.

    `complete` is true only when it is proved that there are no others. Otherwise `note` says what ended the
    search.
    """

    tours: tuple[Tour, ...]
    complete: bool
    note: str
    interrupted: bool = False

    def __len__(self) -> int:
        return len(self.tours)

    def __iter__(self) -> Iterator[Tour]:
        return iter(self.tours)

    def __getitem__(self, index: int) -> Tour:
        return self.tours[index]

    def grid(self, index: int = 0) -> Ints:
        """The step numbers of one of the tours."""
        return self[index].grid()

    def as_json(self) -> dict[str, Any]:
        """The fields that `magic --json` prints."""
        return {
            "status": "found",
            "shape": list(self[0].shape),
            "piece": self[0].piece.name,
            "topology": self[0].board.topology,
            "complete": self.complete,
            "note": self.note,
            "tours": [_described(tour) for tour in self],
        }

    def figure(self, index: int = 0) -> Figure:
        """One of the tours with its line sums, and its quadrants outlined if they have structure."""
        tour = self[index]
        fields = _described(tour)
        structure = quadrant_structure(tour.grid())
        kind = "Fully magic" if fields["magic"] == "full" else "Semi-magic"
        caption = f"Rows sum to {fields['row_sum']} and columns to {fields['column_sum']}"
        if diagonals := fields["diagonals"]:
            caption += f", the diagonals to {diagonals[0]} and {diagonals[1]}"
        return Figure(
            tour.board,
            tour.piece,
            tour.path(),
            tour.closed,
            line_sums=True,
            blocks=structure.blocks if structure else (),
            title=f"{kind} {tour}",
            caption=f"{caption}. {structure or ''}".strip(),
        )

    def __str__(self) -> str:
        found = f"{counted(len(self), 'magic tour')} of the {self[0].board}"
        return f"{found}, distinct up to symmetry and reversal: {self.note or 'there are no others'}"


def _described(tour: Tour) -> dict[str, Any]:
    grid = tour.grid()
    row_sum, column_sum = int(grid.sum(axis=1).max()), int(grid.sum(axis=0).max())
    diagonals = [int(grid.trace()), int(grid[::-1].trace())] if grid.shape[0] == grid.shape[1] else []
    return {
        "path": tour.path().tolist(),
        "closed": tour.closed,
        "magic": "full" if diagonals == [row_sum, column_sum] == [row_sum] * 2 else "semi",
        "row_sum": row_sum,
        "column_sum": column_sum,
        "diagonals": diagonals,
    }


@takes(TourKeywords)
def magic(
    board: BoardLike,
    *,
    full: bool = False,
    limit: int | None = None,
    seed: int | str | None = None,
    time_limit: float | None = None,
    **rules: Unpack[TourKeywords],
) -> MagicTours:
    """Semi-magic tours, or with `full` those whose diagonals have the same sum too.

    The search goes on until it has `limit` tours, has nothing left to try, or has used `time_limit`, which
    is 60 seconds by default. Ctrl-C gives those so far, marked `interrupted`.
    With no tour to return it raises NoTour or Undecided.

    >>> magic("8x8", limit=1)[0].grid().sum(axis=0).tolist()
    [260, 260, 260, 260, 260, 260, 260, 260]
    """
    request = make_request(board, **rules)
    clock = Clock(DEFAULT_SECONDS if time_limit is None else time_limit)
    limit = None if limit is None else whole_number(limit, "the limit", 1)
    seed = checked_seed(seed) or 0

    from knightstour.magic_tours.search import INTERRUPTED, magic_tours

    tours, note = magic_tours(request, clock, bool(full), limit, seed)
    return MagicTours(tuple(tours), not note, note, note == INTERRUPTED)
