"""A puzzle, a grade and a deduction, as users get them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.model.tour import Tour

DIFFICULTIES = ("easy", "medium", "hard", "fiendish")


@dataclass(frozen=True)
class Puzzle:
    """A board whose clues fit exactly one tour. `closed` is the rule that the tour must close."""

    board: Board
    piece: Piece
    closed: bool
    solution: Tour
    difficulty: str

    @property
    def clues(self) -> dict[int, Square]:
        return dict(self.board.clues)

    @property
    def request(self) -> Request:
        return Request(self.board, self.piece, self.closed)

    @property
    def rules(self) -> str:
        return (
            f"Write the numbers 1 to {self.board.size} so that each is a {self.piece}'s move from the last."
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "clues": [{"step": step, "square": list(square)} for step, square in self.board.clues.items()],
            "path": self.solution.path().tolist(),
            "difficulty": self.difficulty,
        }


@dataclass(frozen=True)
class Deduction:
    """A step that can be on one square only. `rule` names the hardest rule that `text` uses."""

    step: int
    square: Square
    rule: str
    text: str

    def as_json(self) -> dict[str, Any]:
        return {"step": self.step, "square": list(self.square), "rule": self.rule, "text": self.text}


@dataclass(frozen=True)
class Grade:
    """`solutions` is "none", "one" or "many", and `tours` holds none, the one, or two that differ."""

    solutions: str
    difficulty: str | None
    deductions: tuple[Deduction, ...]
    tours: tuple[Tour, ...]
    reason: str = ""
