"""A puzzle, a grade and a deduction, as users get them."""

from dataclasses import dataclass
from typing import Any

from knightstour.model.board import Board
from knightstour.model.display import Display
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.model.tour import Tour
from knightstour.outcome.reason import Reason
from knightstour.outcome.words import counted

DIFFICULTIES = ("beginner", "easy", "medium", "hard", "fiendish")
# From the simplest to the hardest, each with its grade.
RULE_GRADES = {
    "next-step": "beginner",
    **dict.fromkeys(["only-step", "two-ways"], "easy"),
    **dict.fromkeys(["short-route", "full-square", "unused-move"], "medium"),
    **dict.fromkeys(["long-route", "short-loop", "in-and-out"], "hard"),
    "trial": "fiendish",
}
_SEAMS = {
    "cylinder": "The left and right edges join.",
    "torus": "Opposite edges join.",
    "mobius": "The left and right edges join, with top and bottom swapped.",
    "klein": "Opposite edges join, and crossing left or right swaps top and bottom.",
}
_PLAIN_MOVES = {
    "king": "touches the one before it, at a side or a corner",
    "wazir": "shares a side with the one before it",
}


@dataclass(frozen=True, repr=False)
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
        """What a solver has to be told."""
        size = self.board.size
        text = f"Fill in the numbers 1 to {size} so that each {self._move()}."
        if self.closed:
            text += f" The tour is a loop: 1 follows {size} in the same way."
        return f"{text} {_SEAMS.get(self.board.topology, '')}".strip()

    def _move(self) -> str:
        piece = self.piece
        if piece.name in _PLAIN_MOVES:
            return _PLAIN_MOVES[piece.name]
        if piece.rides or piece.forward_only or piece.name == "knight":
            return f"is a {piece}'s move from the one before it"
        # A leap leaves out its zeros, so one along a line has a single distance.
        leaps = ", or ".join(" by ".join(map(str, (*leap, 0)[: max(2, len(leap))])) for leap in piece.leaps)
        return f"is a leap of {leaps} from the one before it"

    def as_json(self) -> dict[str, Any]:
        return {
            "clues": [{"step": step, "square": list(square)} for step, square in self.board.clues.items()],
            "path": self.solution.path().tolist(),
            "difficulty": self.difficulty,
        }

    def __str__(self) -> str:
        kind = f"closed {self.piece.tour_name}" if self.closed else self.piece.tour_name
        return f"{self.difficulty} {kind} puzzle on the {self.board}, {counted(len(self.clues), 'clue')}"

    def __repr__(self) -> str:
        return f"<Puzzle: {self}>"

    def _repr_svg_(self) -> str | None:
        return Display.svg(self)


@dataclass(frozen=True)
class Finding:
    """A short step of an argument about `squares`, which rests on those in `evidence` and on earlier steps.

    One that is `supposed` holds only within a trial.
    """

    rule: str
    text: str
    squares: tuple[Square, ...]
    evidence: tuple[Square, ...]
    supposed: bool = False


@dataclass(frozen=True)
class Deduction:
    """A step that can be on one square only. `findings` lead up to `text`, and `rule` is the hardest used."""

    step: int
    square: Square
    rule: str
    text: str
    evidence: tuple[Square, ...] = ()
    findings: tuple[Finding, ...] = ()

    def __str__(self) -> str:
        return " ".join([*(finding.text for finding in self.findings), self.text])


@dataclass(frozen=True, repr=False)
class Grade:
    """`solutions` is "none", "one" or "many", and `tours` holds none, the one, or two that differ.

    Only a puzzle with one solution has a `difficulty`, and only one with none has a `reason`.
    """

    board: Board
    solutions: str
    difficulty: str | None
    deductions: tuple[Deduction, ...]
    tours: tuple[Tour, ...]
    reason: Reason | None = None

    def as_json(self) -> dict[str, Any]:
        """The fields that `puzzle grade --json` prints."""
        squares = self.board.json_squares
        deductions = [
            vars(one)
            | {
                "square": self.board.json_square(one.square),
                "evidence": squares(one.evidence),
                "findings": [
                    vars(finding)
                    | {"squares": squares(finding.squares), "evidence": squares(finding.evidence)}
                    for finding in one.findings
                ],
            }
            for one in self.deductions
        ]
        fields: dict[str, Any] = {
            "status": "found" if self.tours else "impossible",
            "solutions": self.solutions,
            "difficulty": self.difficulty,
            "deductions": deductions,
            "tours": [{"path": self.board.json_squares(tour.path())} for tour in self.tours],
        }
        return fields | {"reason": self.reason.as_json()} if self.reason else fields

    def __str__(self) -> str:
        if self.solutions == "one":
            return f"The puzzle has one solution, and is {self.difficulty}."
        if self.solutions == "many":
            return "The puzzle has more than one solution."
        return f"The puzzle has no solution. {self.reason.text if self.reason else ''}".strip()

    def __repr__(self) -> str:
        return f"<Grade: {self}>"
