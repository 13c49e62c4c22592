"""What `verify` returns."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from knightstour.model import measures
from knightstour.model.arrays import Ints
from knightstour.model.board import Board
from knightstour.model.clock import Clock, report
from knightstour.model.errors import InputError, NoTour, Undecided
from knightstour.model.faults import Attempt, Fault
from knightstour.model.legality import is_move
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.tour import Tour, checked_tour
from knightstour.special.magic.structure import QuadrantStructure, quadrant_structure

if TYPE_CHECKING:
    from knightstour.drawing.figure import Figure

MAX_RESCUE_SQUARES = 10_000
RESCUE_SECONDS = 5.0


@dataclass(frozen=True)
class Alternative:
    """Another way to read the file, under which the verdict differs. `flag` asks for it.

    `reading` holds only what differs from the reading that was chosen.
    """

    reading: str
    flag: str
    valid: bool
    text: str

    def __str__(self) -> str:
        return f"With {self.flag} the verdict differs ({self.reading}): {self.text}."


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """Whether a tour is right, where it first goes wrong, and what is notable about it.

    `errors` holds the first faults in the order of their steps, and `error_count` counts them all.
    `reading` says how the input was understood, and goes on to the `alternatives` if there are any.
    """

    _attempt: Attempt
    piece: Piece
    errors: list[Fault]
    error_count: int
    reading: str
    alternatives: list[Alternative] = field(default_factory=list)
    _closed_wanted: bool = False
    _time_limit: float | None = None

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
        demands = ("not-closed", "wrong-start", "wrong-end", "clue")
        return self.error_count == len(self.errors) and all(error.kind in demands for error in self.errors)

    @cached_property
    def closed(self) -> bool:
        ends = map(tuple, self.path[[-1, 0]])
        return self._is_tour and len(self.path) >= 3 and is_move(self.board, self.piece, *ends)

    @cached_property
    def tour(self) -> Tour | None:
        return checked_tour(Request(self.board, self.piece), self.path, "verified") if self.valid else None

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
        return self._is_tour or self._stopped_short

    @cached_property
    def symmetry(self) -> list[str]:
        """Those of `half-turn`, `quarter-turn` and `mirror` that leave the drawn tour as it is."""
        return measures.symmetries(self.board, self.path, self.closed) if self._is_tour else []

    @cached_property
    def _grid(self) -> Ints:
        return measures.step_grid(self.board, self.path)

    @cached_property
    def magic(self) -> str:
        return measures.magic_kind(self._grid) if self._is_tour else "none"

    @cached_property
    def sums(self) -> measures.LineSums | None:
        """The sums of the `rows`, `columns` and `diagonals`, with steps from 1."""
        return measures.line_sums(self._grid) if self._is_tour and len(self.shape) == 2 else None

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
        viable, lost = 0, len(self.path) + 1
        try:
            # The start alone is often settled by a theorem, and the whole path is often merely unfinished.
            trials = [len(self.path), 1]
            while lost - viable > 1:
                steps = trials.pop() if trials else (viable + lost) // 2
                report("looking for the last step that could be saved")
                viable, lost = (steps, lost) if self._can_finish(steps, clock) else (viable, steps)
        except (Undecided, InputError):
            return None
        return viable

    def _can_finish(self, steps: int, clock: Clock) -> bool:
        from knightstour.solving.auto import find_tour

        played = {step: tuple(square) for step, square in enumerate(self.path[:steps].tolist(), 1)}
        if any(step > steps and square in played.values() for step, square in self.board.clues.items()):
            return False
        board = self.board.replace(clues=self.board.clues | played)
        try:
            find_tour(Request(board, self.piece, self._closed_wanted), clock)
        except NoTour:
            return False
        return True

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
            "alternatives": [vars(alternative) for alternative in self.alternatives],
            "errors": [error.as_json() for error in self.errors],
            "error_count": self.error_count,
            "last_viable_step": self.last_viable_step,
            "crossings": self.crossings,
            "turns": self.turns,
            "angles": self.angles,
            "canonical": self.canonical,
            "magic": self.magic,
            "symmetry": self.symmetry,
            "sums": self.sums.as_json() if self.sums else None,
            "quadrants": self.quadrants.as_json() if self.quadrants else None,
        }

    def __str__(self) -> str:
        if self.errors:
            more = f" (the first of {self.error_count:,} faults)" if self.error_count > 1 else ""
            return f"invalid: {self.errors[0]}{more}"
        ends = f"from {self.board.name(self.path[0])} to {self.board.name(self.path[-1])}"
        kind = "a closed" if self.closed else "an open"
        return f"valid: {kind} {self.piece}'s tour of the {self.board} {ends}"

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"

    def figure(self) -> Figure:
        """The path with its mistakes marked, or with its sums if it is magic."""
        from knightstour.drawing.figure import Figure

        inside, title = self._attempt.inside, str(self)
        figure = Figure(self.board.replace(clues={}), self.piece, self.path[inside], self.closed)
        if self.valid:
            title = title.removeprefix("valid: ").split(" ", 1)[1]
            blocks = self.quadrants.blocks if self.quadrants else ()
            sums = self.magic != "none" and self.sums is not None
            return replace(figure, title=title[0].upper() + title[1:], line_sums=sums, blocks=blocks)
        moves = [error for error in self.errors if error.kind == "illegal-move"]
        marked = [error.squares[-1:] if error in moves else error.squares for error in self.errors]
        # Most of a board in red would only bury the other mistakes.
        marked = [squares for squares in marked if len(squares) <= max(8, self.board.size // 4)]
        return replace(
            figure,
            closed=self.closed or self._attempt.returns,
            steps=np.asarray(self._attempt.steps[inside]),
            marked=[square for squares in marked for square in squares if _within(square, self.shape)],
            wrong_steps=[error.step for error in moves if error.step],
            title=f"Invalid: {self.error_count:,} fault{'s' * (self.error_count > 1)}",
            caption=f"First fault: {self.errors[0]}.",
        )

    def _repr_svg_(self) -> str | None:
        from knightstour.api.output import notebook_svg

        return notebook_svg(self)


def _within(square: tuple[int, ...], shape: tuple[int, ...]) -> bool:
    return len(square) == len(shape) and all(0 <= at < side for at, side in zip(square, shape, strict=True))
