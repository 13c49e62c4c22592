"""What `verify` returns."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from knightstour.api.results import Drawn
from knightstour.check import measures
from knightstour.check.faults import Attempt, Fault
from knightstour.check.legality import closes
from knightstour.check.tours import checked_tour
from knightstour.drawing.figure import Figure
from knightstour.magic_tours.structure import QuadrantStructure, quadrant_structure
from knightstour.model.board import Board
from knightstour.model.parts import PartBoard
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.advice import Advice, Naming, as_flag, as_keyword
from knightstour.outcome.errors import InputError, Undecided
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock

MAX_RESCUE_SQUARES = 10_000
RESCUE_SECONDS = 5.0
_DEMANDS = ("not-closed", "wrong-start", "wrong-end", "clue", "required-move", "forbidden-move")


@dataclass(frozen=True)
class Alternative:
    """Another way to read the file, under which the verdict differs. Setting `option` to `value` asks for it.

    `reading` holds only what differs from the reading that was chosen, and `text` is the other verdict.
    """

    reading: str
    option: str
    value: object
    valid: bool
    text: str

    @property
    def advice(self) -> Advice:
        return Advice(f"With {{}} the verdict differs ({self.reading}): {self.text}", self.option, self.value)

    @property
    def flag(self) -> str:
        """The option as it is typed on the command line."""
        if self.option == "hole" and re.fullmatch(r"[-\w.]+", str(self.value)):
            return f"--hole={self.value}"
        return as_flag(self.advice)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"flag": self.flag}

    def __str__(self) -> str:
        return f"{self.advice.worded(as_keyword)}."


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Drawn):
    """Whether a tour is right, where it first goes wrong, and what is notable about it.

    `errors` holds the first faults in the order of their steps, and `error_count` counts them all.
    `read_as` says how the input was understood. `advice` and `alternatives` say what else it might mean.
    If a file holds several complete tours, `tours` has a verdict on each, and this one describes the first
    that is wrong, or else the first.
    """

    _attempt: Attempt
    piece: Piece
    errors: list[Fault]
    error_count: int
    read_as: str
    alternatives: list[Alternative] = field(default_factory=list)
    advice: tuple[Advice, ...] = ()
    _closed_wanted: bool = False
    _time_limit: float | None = None
    _naming: Naming = field(default_factory=lambda: as_keyword)
    tours: tuple[Verdict, ...] = ()

    def worded(self, naming: Naming) -> Verdict:
        """A copy whose sentences name options as a front end does."""
        errors = [error.worded(naming) for error in self.errors]
        tours = tuple(verdict.worded(naming) for verdict in self.tours)
        return replace(self, errors=errors, tours=tours, _naming=naming)

    @property
    def notes(self) -> list[str]:
        """The advice and the alternatives, a sentence each."""
        every = [*self.advice, *(alternative.advice for alternative in self.alternatives)]
        return [sentence for advice in every if (sentence := advice.worded(self._naming))]

    @property
    def reading(self) -> str:
        """How the input was understood, and then the notes."""
        return ". ".join([self.read_as, *self.notes])

    @property
    def valid(self) -> bool:
        return not self.errors

    def __bool__(self) -> bool:
        return self.valid

    @property
    def board(self) -> Board:
        return self._attempt.board

    @property
    def shape(self) -> tuple[int, ...]:
        return self.board.shape

    @property
    def path(self) -> Ints:
        """The squares in the order of their steps, right or wrong, one a row."""
        return self._attempt.squares

    @cached_property
    def _is_tour(self) -> bool:
        """Whether it is a tour, though perhaps not the one that was asked for."""
        return self.error_count == len(self.errors) and all(error.kind in _DEMANDS for error in self.errors)

    @cached_property
    def closed(self) -> bool:
        return self._is_tour and bool(closes(self.board, self.piece, self.path[:1], self.path[-1:])[0])

    @cached_property
    def tour(self) -> Tour | None:
        if not self.valid:
            return None
        return checked_tour(Request(self.board, self.piece, self.closed), self.path, "verified")

    @cached_property
    def crossings(self) -> int | None:
        """Pairs of moves that cross, the closing move included. None where a measure does not apply."""
        return measures.crossings(self.board, self.path, self.closed) if self._is_line else None

    @cached_property
    def angles(self) -> dict[str, int] | None:
        """At how many squares the two moves make an `acute`, `right`, `obtuse` or `straight` angle."""
        return measures.angles(self.board, self.path, self.closed) if self._is_line else None

    @property
    def turns(self) -> int | None:
        """The squares where the direction changes: all angles but the straight ones."""
        return None if self.angles is None else sum(self.angles.values()) - self.angles["straight"]

    @cached_property
    def canonical(self) -> str:
        """Equal for tours that are the same up to symmetry, direction and, if closed, start."""
        return measures.canonical(self.board, self.path, self.closed)

    @property
    def _is_line(self) -> bool:
        return self.board.drawable and (self._is_tour or self._stopped_short)

    @property
    def _is_drawn_tour(self) -> bool:
        return self.board.drawable and self._is_tour

    @property
    def _has_lines(self) -> bool:
        """A part has no rows and columns of its own to sum."""
        return self._is_drawn_tour and not isinstance(self.board, PartBoard)

    @cached_property
    def symmetry(self) -> list[str]:
        """Those of `half-turn`, `quarter-turn` and `mirror` that leave the drawn tour as it is."""
        return measures.symmetries(self.board, self.path, self.closed) if self._is_drawn_tour else []

    @cached_property
    def _grid(self) -> Ints:
        return measures.step_grid(self.board, self.path)

    @cached_property
    def magic(self) -> str:
        return measures.magic_kind(self._grid) if self._has_lines else "none"

    @cached_property
    def sums(self) -> measures.LineSums | None:
        """The sums of the `rows`, `columns` and `diagonals`, with steps from 1."""
        return measures.line_sums(self._grid) if self._has_lines and len(self.shape) == 2 else None

    @property
    def magic_lines(self) -> str:
        """Which lines of a flat grid have one sum: `both`, `rows`, `columns` or `none`."""
        return self.sums.equal if self.sums else "none"

    @cached_property
    def quadrants(self) -> QuadrantStructure | None:
        return quadrant_structure(self._grid) if self.magic != "none" else None

    @property
    def _stopped_short(self) -> bool:
        return [error.kind for error in self.errors] == ["unvisited"]

    @cached_property
    def last_viable_step(self) -> int | None:
        """For a legal path that stops short: the last step from which a tour was still possible.

        0 means that no tour has its start. None means that the question does not arise, or that the
        search, which runs on first use, was not finished.
        """
        if not self._stopped_short or self.board.size > MAX_RESCUE_SQUARES:
            return None
        clock = Clock(RESCUE_SECONDS if self._time_limit is None else self._time_limit)
        from knightstour.solving.starts import last_viable_step

        try:
            return last_viable_step(Request(self.board, self.piece, self._closed_wanted), self.path, clock)
        except (Undecided, InputError):
            return None

    def as_json(self) -> dict[str, Any]:
        """The fields that `verify --json` prints."""
        return {
            "valid": self.valid,
            "closed": self.closed,
            "shape": list(self.shape),
            "squares": self.board.size,
            "piece": self.piece.name,
            "topology": self.board.topology,
            "reading": self.reading,
            "read_as": self.read_as,
            "notes": self.notes,
            "alternatives": [alternative.as_json() for alternative in self.alternatives],
            "errors": [
                error.as_json() | {"squares": self.board.json_squares(error.squares)} for error in self.errors
            ],
            "error_count": self.error_count,
            "last_viable_step": self.last_viable_step,
            "crossings": self.crossings,
            "turns": self.turns,
            "angles": self.angles,
            "canonical": self.canonical,
            "magic": self.magic,
            "magic_lines": self.magic_lines,
            "symmetry": self.symmetry,
            "sums": self.sums.as_json() if self.sums else None,
            "quadrants": self.quadrants.as_json() if self.quadrants else None,
        } | ({"tours": [verdict.as_json() for verdict in self.tours]} if self.tours else {})

    @property
    def summary(self) -> str:
        """The first fault, or what kind of tour it is."""
        if self.tours:
            right = [verdict.valid for verdict in self.tours]
            place = 0 if self.valid else right.index(False)
            tally = f"the file holds {len(right):,} tours, with {sum(right):,} valid"
            return f"{tally}; tour {place + 1:,}: {self.tours[place].summary}"
        if self.errors:
            more = f" (the first of {self.error_count:,} faults)" if self.error_count > 1 else ""
            return f"{self.errors[0]}{more}"
        return f"a closed {self._tour_name}" if self.closed else f"an open {self._tour_name}"

    @property
    def _tour_name(self) -> str:
        first, last = map(self.board.name, self.path[[0, -1]])
        return f"{self.piece.tour_name} of the {self.board} from {first} to {last}"

    def __str__(self) -> str:
        return f"{'valid' if self.valid else 'invalid'}: {self.summary}"

    def figure(self) -> Figure:
        """The path with its mistakes marked, or with its sums if it is magic."""
        inside = self._attempt.inside
        figure = Figure(self.board.replace(clues={}), self.piece, self.path[inside], self.closed)
        if self.valid:
            title = f"{'Closed' if self.closed else 'Open'} {self._tour_name}"
            blocks = self.quadrants.blocks if self.quadrants else ()
            sums = self.magic_lines != "none" and min(self.shape) > 1
            return replace(figure, title=title, line_sums=sums, blocks=blocks)
        moves = [error for error in self.errors if error.kind in ("illegal-move", "forbidden-move")]
        marked = [error.squares[-1:] if error in moves else error.squares for error in self.errors]
        # Most of a board in red would only bury the other mistakes.
        marked = [squares for squares in marked if len(squares) <= max(8, self.board.size // 4)]
        return replace(
            figure,
            closed=self.closed or self._attempt.returns,
            steps=np.asarray(self._attempt.steps[inside]),
            marked=sorted(
                {square for squares in marked for square in squares if _within(square, self.shape)}
            ),
            wrong_steps=[error.step for error in moves if error.step],
            title=f"Invalid: {counted(self.error_count, 'fault')}",
            caption=f"First fault: {self.errors[0]}.",
        )


def _within(square: tuple[int, ...], shape: tuple[int, ...]) -> bool:
    return len(square) == len(shape) and all(0 <= at < side for at, side in zip(square, shape, strict=True))
