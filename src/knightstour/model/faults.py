"""The checker for tours that users bring: every fault, in the order of the steps."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.board import TOPOLOGIES, Board
from knightstour.model.legality import is_move, legal_moves
from knightstour.model.piece import PIECES, Piece
from knightstour.model.squares import Square, square_names

MAX_LISTED_FAULTS = 100
MAX_FAULT_SQUARES = 10_000


@dataclass(frozen=True, eq=False)
class Attempt:
    """What a file claims: `squares[i]` is step `steps[i]`. The steps are sorted, and may repeat or skip."""

    board: Board
    squares: Ints
    steps: Ints
    first: int = 1  # The number that the file writes for step 1.
    returns: bool = False  # The file goes back to its first square at the end.
    departures: Mapping[int, Square] = field(default_factory=dict)  # Moves written from the wrong square.

    @staticmethod
    def from_path(board: Board, path: Ints) -> Attempt:
        """Squares in order. A closed tour may repeat its start."""
        returns = len(path) > 3 and bool((path[0] == path[-1]).all())
        path = np.asarray(path[:-1] if returns else path, np.int64)
        return Attempt(board, path, np.arange(1, len(path) + 1), returns=returns)

    @property
    def inside(self) -> Mask:
        return np.asarray(((self.squares >= 0) & (self.squares < self.board.shape)).all(axis=1))


@dataclass(frozen=True)
class Fault:
    """One mistake. `step` counts from 1, and is None for a fault of the whole tour."""

    kind: str
    step: int | None
    text: str
    squares: tuple[Square, ...] = ()

    def __str__(self) -> str:
        return self.text

    def as_json(self) -> dict[str, Any]:
        squares = [list(square) for square in self.squares]
        return {"kind": self.kind, "step": self.step, "text": self.text, "squares": squares}


def find_faults(
    attempt: Attempt,
    piece: Piece,
    closed: bool = False,
    start: Square | None = None,
    end: Square | None = None,
) -> tuple[list[Fault], int]:
    """The first MAX_LISTED_FAULTS faults, and the number of all. A clue of the board is a demand too."""
    checker = _Checker(attempt, piece)
    checker.check_numbers()
    checker.check_squares()
    checker.check_moves()
    checker.check_demands(closed, start, end)
    faults = sorted(checker.faults, key=lambda fault: math.inf if fault.step is None else fault.step)
    return faults[:MAX_LISTED_FAULTS], checker.count


class _Checker:
    def __init__(self, attempt: Attempt, piece: Piece) -> None:
        self.attempt, self.piece = attempt, piece
        self.board, self.steps, self.squares = attempt.board, attempt.steps, attempt.squares
        self.inside = attempt.inside
        self.faults: list[Fault] = []
        self.count = 0

    def add(self, kind: str, step: int | None, text: str, squares: Any = ()) -> None:
        shown = tuple(map(tuple, np.asarray(squares)[:MAX_FAULT_SQUARES].tolist()))
        self.faults.append(Fault(kind, None if step is None else int(step), text, shown))
        self.count += 1

    def add_each(self, places: Ints, add: Callable[[int], None]) -> None:
        """Count them all, but put only the first few into words."""
        for place in places[:MAX_LISTED_FAULTS].tolist():
            add(place)
        self.count += max(0, len(places) - MAX_LISTED_FAULTS)

    def name(self, place: int) -> str:
        square, shape = self.squares[place], self.board.shape
        if len(shape) == 2 and square[0] < shape[0] and 0 <= square[1] < 26 and not self.inside[place]:
            return f"{chr(ord('a') + square[1])}{shape[0] - square[0]}"
        return self.board.name(square)

    def step(self, step: int) -> str:
        written = step - 1 + self.attempt.first
        return f"step {step}" if written == step else f"step {step} (written {written})"

    def check_numbers(self) -> None:
        steps, size = self.steps, self.board.size
        numbers, firsts, uses = np.unique(steps, return_index=True, return_counts=True)

        def repeated(at: int) -> None:
            squares = self.squares[firsts[at] : firsts[at] + uses[at]]
            names = square_names(list(map(tuple, squares[:MAX_FAULT_SQUARES])), self.board.shape)
            self.add(
                "repeated-number", numbers[at], f"{self.step(numbers[at])} is repeated: on {names}", squares
            )

        self.add_each(np.flatnonzero(uses > 1), repeated)
        too_high = numbers > max(size, len(steps))

        def beyond(at: int) -> None:
            text = f"{self.step(numbers[at])} on {self.name(firsts[at])} is past the last step, {size}"
            self.add("number-too-large", numbers[at], text, self.squares[firsts[at] :][:1])

        self.add_each(np.flatnonzero(too_high), beyond)
        present = numbers[~too_high]
        bounds = np.concatenate([[0], present, [max(min(len(steps), size), present.max(initial=0)) + 1]])

        def missing(at: int) -> None:
            low, high = bounds[at] + 1, bounds[at + 1] - 1
            which = f"{self.step(low)} is" if low == high else f"{self.step(low)} to {self.step(high)} are"
            self.add("missing-number", low, f"{which} missing")

        self.add_each(np.flatnonzero(np.diff(bounds) > 1), missing)

    def check_squares(self) -> None:
        board, steps = self.board, self.steps

        def outside(at: int) -> None:
            self.add("off-board", steps[at], f"{self.step(steps[at])}, {self.name(at)}, is off the {board}")

        self.add_each(np.flatnonzero(~self.inside), outside)
        places = np.flatnonzero(self.inside)
        cells = np.ravel_multi_index(tuple(self.squares[places].T), board.shape)
        unvisited = board.mask().ravel()

        def on_hole(at: int) -> None:
            text = f"{self.step(steps[at])} lands on {self.name(at)}, which is a hole"
            self.add("hole", steps[at], text, self.squares[at : at + 1])

        self.add_each(places[~unvisited[cells]], on_hole)
        first_visit = np.full(unvisited.size, len(steps))
        np.minimum.at(first_visit, cells, places)

        def again(at: int) -> None:
            place, before = places[at], steps[first_visit[cells[at]]]
            text = f"{self.step(steps[place])} returns to {self.name(place)}, which was {self.step(before)}"
            self.add("repeated-square", steps[place], text, self.squares[place : place + 1])

        self.add_each(np.flatnonzero(first_visit[cells] != places), again)
        unvisited[cells] = False
        if len(left := np.argwhere(unvisited.reshape(board.shape))):
            names = square_names(list(map(tuple, left[:6])), board.shape)
            names = names if len(left) <= 6 else f"{len(left):,} squares, among them {names},"
            text = f"{names} {'is' if len(left) == 1 else 'are'} never visited"
            stops = len(steps) < board.size and steps.max(initial=0) == len(steps)
            if stops:
                text = f"the path stops after {len(steps)} of {board.size} squares: {text}"
            self.add("unvisited", len(steps) + 1 if stops else None, text, left)

    def check_moves(self) -> None:
        steps, squares = self.steps, self.squares
        for step, square in list(self.attempt.departures.items())[:MAX_LISTED_FAULTS]:
            text = f"the move to step {step} is written from {self.board.name(square)}"
            self.add("broken-chain", step, f"{text}, but step {step - 1} is {self.name(step - 2)}")
        self.count += max(0, len(self.attempt.departures) - MAX_LISTED_FAULTS)
        # A repeated number leaves it open which square is meant, so its moves are not judged.
        changes = np.diff(steps, prepend=-1, append=-1) != 0
        sure = changes[:-1] & changes[1:] & self.inside
        moves = np.flatnonzero((np.diff(steps) == 1) & sure[:-1] & sure[1:])
        illegal = moves[~legal_moves(self.board, self.piece, squares[moves], squares[moves + 1])]
        self.add_each(illegal, lambda at: self.add_illegal(at, at + 1, steps[at + 1]))
        if self.attempt.returns and sure[0] and sure[-1] and not self.closes():
            self.add_illegal(len(steps) - 1, 0, len(steps) + 1)

    def add_illegal(self, origin: int, goal: int, step: int) -> None:
        squares = self.squares[[origin, goal]]
        text = (
            f"{self.step(step)}, from {self.name(origin)} to {self.name(goal)}, is not a {self.piece}'s move"
        )
        hint = _hint(self.board, self.piece, *map(tuple, squares.tolist()))
        self.add("illegal-move", step, f"{text}: {hint}", squares)

    def closes(self) -> bool:
        ends = self.squares[[-1, 0]]
        return len(self.steps) >= 3 and is_move(self.board, self.piece, *map(tuple, ends))

    def check_demands(self, closed: bool, start: Square | None, end: Square | None) -> None:
        board, steps = self.board, self.steps
        demands = [("clue", step, square) for step, square in board.clues.items()]
        demands += [("wrong-start", 1, start)] if start else []
        demands += [("wrong-end", board.size, end)] if end else []
        wanted = np.array([step for _, step, _ in demands], np.int64)
        places = np.searchsorted(steps, wanted).clip(max=len(steps) - 1)
        asked = np.array([square for _, _, square in demands], np.int64).reshape(-1, len(board.shape))
        unmet = (steps[places] == wanted) & (self.squares[places] != asked).any(axis=1)

        def add_unmet(at: int) -> None:
            kind, step, square = demands[at]
            text = f"{self.step(step)} is on {self.name(places[at])}, and must be on {board.name(square)}"
            self.add(kind, step, text, [square])

        self.add_each(np.flatnonzero(unmet), add_unmet)
        finished = len(steps) >= board.size and self.inside[[0, -1]].all() and not self.attempt.returns
        if closed and finished and not self.closes():
            text = f"the tour is not closed: from {self.name(-1)} back to {self.name(0)} is not a move"
            text = text if len(steps) >= 3 else "a closed tour has at least 3 squares"
            self.add("not-closed", steps[-1], text, self.squares[[-1, 0]])


def _hint(board: Board, piece: Piece, origin: Square, goal: Square) -> str:
    """The likely cause of an illegal move."""
    if origin == goal:
        return "it stays where it is"
    plain = Board(board.shape)
    if piece.rides and is_move(plain, piece, origin, goal):
        return "it passes over a hole"
    if not piece.rides and len(board.shape) == 2:
        for topology in TOPOLOGIES[1:]:
            if is_move(plain.replace(topology=topology), piece, origin, goal):
                return f"it wraps round an edge, which --topology {topology} allows"
        width = board.shape[1]
        jump = (goal[0] - origin[0]) * width + goal[1] - origin[1]
        if any(down * width + across == jump for down, across in piece.vectors(2)):
            return "it wraps round an edge into another row, as an index into a flat array does"
    distances = ",".join(
        map(str, sorted(abs(there - here) for here, there in zip(origin, goal, strict=True)))
    )
    leapers_first = sorted(PIECES.values(), key=lambda other: (other.rides, other.name == "queen"))
    for other in leapers_first:
        if not other.forward_only and is_move(plain, other, origin, goal):
            return f"it is a{'n' * (other.name[0] == 'a')} {other}'s move ({distances})"
    return f"it is a leap of {distances}"
