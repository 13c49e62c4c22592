"""Tours whose rows have one sum and whose columns have one sum."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, Unpack

from knightstour.api.inputs import BoardLike, checked_seed, make_request, whole_number
from knightstour.api.keywords import TourKeywords, takes
from knightstour.api.results import Drawn, File
from knightstour.check.measures import line_sums
from knightstour.drawing.figure import Figure
from knightstour.magic_tours.structure import quadrant_structure
from knightstour.model.tour import Tour
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError, NoTour, one_of
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock

DEFAULT_SECONDS = 60
_SECONDS = {"": DEFAULT_SECONDS, "plan": 20}  # By job. The others have no time limit unless given one.


@dataclass(frozen=True)
class MagicCount:
    """What a complete search has found: all that there is if `complete`, and otherwise `note` says why not.

    The search is made of `pieces`. `seconds_left` is a rough forecast, or None if it finished no piece.
    """

    complete: bool
    note: str = ""
    interrupted: bool = False
    classes: int = 0
    numberings: int = 0
    pieces: int = 0
    pieces_done: int = 0
    seconds_left: float | None = None

    def as_json(self) -> dict[str, Any]:
        """The fields that `magic --count --json` prints."""
        fields = {name: value for name, value in vars(self).items() if name != "interrupted"}
        counts = {"classes": str(self.classes), "numberings": str(self.numberings)}
        return {"status": "counted" if self.complete else "undecided"} | fields | counts

    def __str__(self) -> str:
        classes = counted(self.classes, "class", "classes")
        found = f"{counted(self.numberings, 'magic numbering')}, in {classes} up to symmetry and reversal"
        if self.complete:
            return found
        if self.seconds_left is None:
            return f"At least {found}: {self.note}. That is too little for a forecast"
        left = timedelta(seconds=round(self.seconds_left))
        forecast = (
            f"At that rate the rest takes {left}, and often far longer: a few pieces hold most of the work"
        )
        return f"At least {found}: {self.note}. {forecast}"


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
        sums, structure = line_sums(tour.grid()), quadrant_structure(tour.grid())
        kind, caption = {
            "rows": ("Row-magic", f"Rows sum to {sums.rows[0]}"),
            "columns": ("Column-magic", f"Columns sum to {sums.columns[0]}"),
            "both": ("Semi-magic", f"Rows sum to {sums.rows[0]} and columns to {sums.columns[0]}"),
        }[sums.equal]
        if sums.diagonals:
            caption += f", the diagonals to {sums.diagonals[0]} and {sums.diagonals[1]}"
        return Figure(
            tour.board,
            tour.piece,
            tour.path(),
            tour.closed,
            line_sums=True,
            blocks=structure.blocks if structure else (),
            title=f"{'Fully magic' if sums.magic == 'full' else kind} {tour}",
            caption=f"{caption}. {structure or ''}".strip(),
        )

    def __str__(self) -> str:
        found = f"{counted(len(self), 'magic tour')} of the {self[0].board}"
        return f"{found}, distinct up to symmetry and reversal: {self.note or 'there are no others'}"


def _described(tour: Tour) -> dict[str, Any]:
    sums = line_sums(tour.grid())
    return {
        "path": tour.path().tolist(),
        "closed": tour.closed,
        "magic": sums.magic,
        "row_sum": None if sums.equal == "columns" else sums.rows[0],
        "column_sum": None if sums.equal == "rows" else sums.columns[0],
        "diagonals": list(sums.diagonals),
    }


@takes(TourKeywords)
def magic(
    board: BoardLike,
    *,
    lines: Literal["rows", "columns", "both"] = "both",
    full: bool = False,
    limit: int | None = None,
    seed: int | None = None,
    all: bool = False,
    count: bool = False,
    plan: bool = False,
    threads: int | None = None,
    checkpoint: File | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
    **rules: Unpack[TourKeywords],
) -> MagicTours | Any:
    """Tours whose `lines` have one sum, and with `full` whose diagonals have that sum too.

    The search goes on until it has `limit` tours, has nothing left to try, or has used `time_limit`, which
    is 60 seconds by default. Ctrl-C gives those so far, marked `interrupted`.
    With no tour to return it raises NoTour or Undecided.

    `all` is the complete search, with no time limit by default. It takes `threads`, a folder for its
    `checkpoint`, and a Dask `scheduler`. So do two jobs that give a MagicCount in place of tours: `count`,
    and `plan`, which forecasts the time from a sample of 20 seconds.

    >>> magic("8x8", limit=1)[0].grid().sum(axis=0).tolist()
    [260, 260, 260, 260, 260, 260, 260, 260]
    """
    from knightstour.magic_tours import problem, search

    request, which = make_request(board, **rules), one_of(lines, "lines", [*problem.AXES])
    job = "plan" if plan else "count" if count else "all" if all else ""
    clock = Clock(_SECONDS.get(job) if time_limit is None else time_limit)
    machines = {"threads": threads, "checkpoint": checkpoint, "scheduler": scheduler}
    for name, value in ({"limit": limit, "seed": seed} if job else machines).items():
        if value is not None and job:
            raise InputError(
                "the complete search seeks every tour, in one order", Advice("Leave out {}", name)
            )
        if value is not None:
            raise InputError(f"only the complete search takes {name}", Advice("Add {}", "all", True))
    if job:
        from knightstour.api.count_options import make_resources

        resources = make_resources(threads, None, checkpoint, scheduler)
        try:
            found = search.every_tour(search.posed(request, clock, which, bool(full)), clock, resources, job)
        except NoTour:
            if job == "all":
                raise
            return MagicCount(complete=True)
    else:
        most = problem.MAX_MAGIC_TOURS if limit is None else whole_number(limit, "the limit", 1)
        if most > problem.MAX_MAGIC_TOURS:
            raise LimitError(
                f"a search returns at most {problem.MAX_MAGIC_TOURS:,} magic tours, not {most:,}"
            )
        seed = checked_seed(seed) or 0
        found = search.first_tours(search.posed(request, clock, which, bool(full)), clock, most, seed)
    ending = (not found.note, found.note, isinstance(found.stop, KeyboardInterrupt))
    return MagicTours(tuple(found.tours), *ending) if found.tours else MagicCount(*ending, **found.totals)
