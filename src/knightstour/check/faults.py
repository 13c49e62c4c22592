"""The checker for tours that users bring: every fault, in the order of the steps."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from knightstour.check.legality import among_moves, is_move, legal_moves
from knightstour.check.slips import is_swap, mistyped, move_cause, wrapping
from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.squares import Square
from knightstour.outcome.advice import Advice, Naming, as_keyword
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Ints, Mask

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
    breaks: tuple[int, ...] = ()  # Steps that no move leads to, where the moves came in no order.
    strangers: Mapping[int, str] = field(default_factory=dict)  # By place, names that the graph lacks.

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
    advice: Advice | None = field(default=None, repr=False)  # The text, if it names an option.

    @property
    def square(self) -> Square | None:
        """The one square to point at: where a wrong move arrives, or else the first."""
        return self.squares[-1 if self.kind.endswith("-move") else 0] if self.squares else None

    def worded(self, naming: Naming) -> Fault:
        if self.advice is None:
            return self
        return replace(self, text=self.advice.worded(lambda advice: naming(advice) or f"a {advice.value}"))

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
    """The first MAX_LISTED_FAULTS faults, and the number of all. The board's own rules are demands too."""
    checker = _Checker(attempt, piece)
    checker.check_numbers()
    checker.check_squares()
    checker.check_chain()
    checker.check_moves()
    checker.check_rules(closed)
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

    def add(
        self, kind: str, step: int | None, text: str, squares: Any = (), advice: Advice | None = None
    ) -> None:
        shown = tuple(map(tuple, np.asarray(squares)[:MAX_FAULT_SQUARES].tolist()))
        self.faults.append(Fault(kind, None if step is None else int(step), text, shown, advice))
        self.count += 1

    def listed(self, found: Ints | Sequence[int]) -> list[int]:
        """The first few faults of a kind, to be put into words. The rest are only counted."""
        self.count += max(0, len(found) - MAX_LISTED_FAULTS)
        return list(map(int, found[:MAX_LISTED_FAULTS]))

    def name(self, place: int) -> str:
        square, shape = self.squares[place], self.board.shape
        if place % len(self.squares) in self.attempt.strangers:
            return self.attempt.strangers[place % len(self.squares)]
        if len(shape) == 2 and square[0] < shape[0] and 0 <= square[1] < 26 and not self.inside[place]:
            return f"{chr(ord('a') + square[1])}{shape[0] - square[0]}"
        return self.board.name(square)

    def step(self, step: int) -> str:
        written = step - 1 + self.attempt.first
        return f"step {step}" if written == step else f"step {step} (written {written})"

    def check_numbers(self) -> None:
        steps, size = self.steps, self.board.size
        numbers, firsts, uses = np.unique(steps, return_index=True, return_counts=True)
        slips = mistyped(self.board, self.piece, self.squares, steps) if self.inside.all() else {}
        for at in self.listed(np.flatnonzero(uses > 1)):
            places = range(firsts[at], firsts[at] + uses[at])
            where = f"on {self.board.names(self.squares[places])}"
            if wrong := [place for place in slips if place in places]:
                places = range(wrong[0], wrong[0] + 1)
                where = f"{self.name(wrong[0])} holds it in place of {self.step(slips[wrong[0]])}"
            text = f"{self.step(numbers[at])} is repeated: {where}"
            self.add("repeated-number", numbers[at], text, self.squares[places])

        too_high = numbers > max(size, len(steps))
        for at in self.listed(np.flatnonzero(too_high)):
            text = f"{self.step(numbers[at])} on {self.name(firsts[at])} is past the last step, {size}"
            self.add("number-too-large", numbers[at], text, self.squares[firsts[at] :][:1])

        present = numbers[~too_high]
        bounds = np.concatenate([[0], present, [max(min(len(steps), size), present.max(initial=0)) + 1]])
        for at in self.listed(np.flatnonzero(np.diff(bounds) > 1)):
            low, high = bounds[at] + 1, bounds[at + 1] - 1
            which = f"{self.step(low)} is" if low == high else f"{self.step(low)} to {self.step(high)} are"
            text = f"{which} missing"
            holders = [place for place, step in slips.items() if step == low == high]
            for place in holders:
                written = steps[place] - 1 + self.attempt.first
                text += f": it belongs on {self.name(place)}, which holds {written}"
            self.add("missing-number", low, text, self.squares[holders])

    def check_squares(self) -> None:
        board, steps = self.board, self.steps
        for at in self.listed(np.flatnonzero(~self.inside)):
            where = "off" if board.drawable else "not in"
            text = f"{self.step(steps[at])}, {self.name(at)}, is {where} the {board}"
            self.add("off-board", steps[at], text)

        places = np.flatnonzero(self.inside)
        cells = np.ravel_multi_index(tuple(self.squares[places].T), board.shape)
        unvisited = board.mask().ravel()
        for at in self.listed(places[~unvisited[cells]]):
            text = f"{self.step(steps[at])} lands on {self.name(at)}, which is a hole"
            self.add("hole", steps[at], text, self.squares[at : at + 1])

        first_visit = np.full(unvisited.size, len(steps))
        np.minimum.at(first_visit, cells, places)
        for at in self.listed(np.flatnonzero(first_visit[cells] != places)):
            place, before = places[at], steps[first_visit[cells[at]]]
            text = f"{self.step(steps[place])} returns to {self.name(place)}, which was {self.step(before)}"
            self.add("repeated-square", steps[place], text, self.squares[place : place + 1])

        unvisited[cells] = False
        if len(left := np.argwhere(unvisited.reshape(board.shape))):
            names = board.names(left[:6])
            names = names if len(left) <= 6 else f"{len(left):,} squares, among them {names},"
            text = f"{names} {'is' if len(left) == 1 else 'are'} never visited"
            stops = len(steps) < board.size and steps.max(initial=0) == len(steps)
            if stops:
                text = f"the path stops after {len(steps)} of {board.size} squares: {text}"
            self.add("unvisited", len(steps) + 1 if stops else None, text, left)

    def check_chain(self) -> None:
        departures, breaks = self.attempt.departures, self.attempt.breaks
        for step in self.listed(list(departures)):
            text = f"the move to step {step} is written from {self.board.name(departures[step])}"
            self.add("broken-chain", step, f"{text}, but step {step - 1} is {self.name(step - 2)}")
        for step in self.listed(breaks):
            text = f"the moves fall into {counted(len(breaks) + 1, 'separate piece')}"
            text += f": the one that ends on {self.name(step - 2)} does not go on to {self.name(step - 1)}"
            self.add("broken-chain", step, text, self.squares[step - 2 : step])

    @cached_property
    def moves(self) -> Ints:
        """The places that a move leaves from. The last place leads back to the first if the file says so."""
        steps = self.steps
        # A repeated number leaves it open which square is meant, so its moves are not judged.
        changes = np.diff(steps, prepend=-1, append=-1) != 0
        sure = changes[:-1] & changes[1:] & self.inside
        follows = np.append(
            (np.diff(steps) == 1) & ~np.isin(steps[1:], self.attempt.breaks), self.attempt.returns
        )
        return np.flatnonzero(follows & sure & np.roll(sure, -1))

    def ends(self, moves: Ints) -> tuple[Ints, Ints]:
        return self.squares[moves], self.squares[(moves + 1) % len(self.squares)]

    def add_move(self, kind: str, place: int, fault: str, cause: Advice | str = "") -> None:
        goal, step = (place + 1) % len(self.squares), self.steps[place] + 1
        text = f"{self.step(step)}, from {self.name(place)} to {self.name(goal)}, {fault}"
        if isinstance(cause, str):
            self.add(kind, step, text + cause, self.squares[[place, goal]])
        else:
            advice = replace(cause, text=text + cause.text)
            self.add(kind, step, advice.worded(as_keyword), self.squares[[place, goal]], advice)

    def check_moves(self) -> None:
        board, piece = self.board, self.piece
        illegal = self.moves[~legal_moves(board, piece, *self.ends(self.moves))]
        # Where a square or a number is wrong as well, a slip is the likelier cause.
        slipped = any(fault.kind != "unvisited" for fault in self.faults)
        wraps = None if slipped else wrapping(board, piece, *self.ends(illegal))
        if wraps and is_swap(board, piece, self.squares, illegal):
            wraps = None
        not_a_move = f"is not a {piece}'s move: " if board.drawable else "is not a move: "
        for place in self.listed(illegal):
            origin, goal = (tuple(end[0].tolist()) for end in self.ends(np.array([place])))
            self.add_move("illegal-move", place, not_a_move, wraps or move_cause(board, piece, origin, goal))

    def check_rules(self, closed: bool) -> None:
        """The move back to the start counts only if a closed tour is asked for, or the file makes it."""
        board = self.board
        if not (board.required or board.forbidden):
            return
        finished = len(self.steps) >= board.size
        may_return = finished and self.inside[[0, -1]].all() and self.closes()
        made = np.union1d(self.moves, [len(self.steps) - 1]) if closed and may_return else self.moves
        forbidden = made[among_moves(board, board.forbidden, *self.ends(made))]
        for place in self.listed(forbidden):
            self.add_move("forbidden-move", place, "is a forbidden move")
        if not (finished and board.required):
            return
        used = np.stack(self.ends(made[among_moves(board, board.required, *self.ends(made))]), axis=1)
        kept = {tuple(sorted(map(tuple, move))) for move in used.tolist()}
        for at in self.listed(np.flatnonzero([move not in kept for move in board.required])):
            move = board.required[at]
            self.add("required-move", None, f"the required move {board.move_name(move)} is never made", move)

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
        for at in self.listed(np.flatnonzero(unmet)):
            kind, step, square = demands[at]
            text = f"{self.step(step)} is on {self.name(places[at])}, and must be on {board.name(square)}"
            self.add(kind, step, text, [square])
        finished = len(steps) >= board.size and self.inside[[0, -1]].all() and not self.attempt.returns
        if closed and finished and not self.closes():
            text = f"the tour is not closed: from {self.name(-1)} back to {self.name(0)} is not a move"
            text = text if len(steps) >= 3 else "a closed tour has at least 3 squares"
            self.add("not-closed", steps[-1], text, self.squares[[-1, 0]])
