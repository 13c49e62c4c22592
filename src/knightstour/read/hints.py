"""What the user says about a file, and what a reader says back."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from knightstour.check.faults import Attempt
from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.squares import Shape, SquareLike, shape_name
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, one_of, quoted
from knightstour.outcome.words import plural

Layout = Literal["grid", "squares", "pairs", "xy", "indices", "successors", "moves"]
LAYOUTS: tuple[str, ...] = get_args(Layout)


class UnknownLayout(InputError):
    """No way of reading the input makes most of its moves legal."""


@dataclass(frozen=True)
class Hints:
    """Whatever is None is left to the reader."""

    board: Board | None = None
    piece: Piece | None = None
    topology: str | None = None
    layout: str | None = None
    count_from: int | None = None
    hole: str | None = None
    labels: bool | None = None
    start: SquareLike | None = None  # Where to begin a loop whose moves come in no order.

    def __post_init__(self) -> None:
        if self.layout is not None:
            one_of(self.layout, "layout", LAYOUTS)
        if self.count_from not in (None, 0, 1):
            raise InputError(f"a file counts from 0 or from 1, not from {quoted(self.count_from)}")
        if not isinstance(self.hole, str | None):
            raise InputError(f"the hole symbols are given as text, not as {quoted(self.hole)}")

    @property
    def mover(self) -> Piece:
        return self.piece or KNIGHT

    def calls_hole(self, mark: str) -> bool:
        """Whether `hole` names this mark. The empty mark is blank space, and `-` also names `--`."""
        named = (self.hole or "").split() or ["blank"]
        if not mark:
            return "blank" in named
        return self.hole != "none" and any(mark in (name, name * len(mark)) for name in named)

    def plain_board(self, shape: Shape) -> Board:
        return Board(shape, topology=self.topology or "flat")

    def allows(self, *layouts: str) -> bool:
        return self.layout in (None, *layouts)


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to read a file. `option` asks for it, and `rivals` are other ways that the file leaves open."""

    attempt: Attempt
    said: tuple[str, ...]  # How it was read, a phrase for each choice.
    option: tuple[str, object] = ("layout", "grid")
    rivals: tuple[Reading, ...] = ()
    piece: Piece | None = None  # If the file names one.
    evident: bool = False  # The writing itself shows the layout, as `a1` and `(0, 2)` do.
    advice: tuple[Advice, ...] = ()
    assumed: tuple[Advice, ...] = ()  # How to settle a guess that will do for a picture, but not a verdict.

    @property
    def text(self) -> str:
        return ", ".join(self.said)

    @property
    def fills_board(self) -> bool:
        return len(self.attempt.steps) == self.attempt.board.size

    def as_claimed(self, fields: dict[str, Any]) -> Reading:
        """JSON that says `"closed": true` of a whole tour claims its closing move."""
        if fields.get("closed") is True and len(self.attempt.steps) >= max(3, self.attempt.board.size):
            return replace(self, attempt=replace(self.attempt, returns=True))
        return self

    def noted(self, said: tuple[str, ...]) -> Reading:
        """With more phrases, which hold for its rivals too."""
        return replace(self, said=self.said + said, rivals=tuple(rival.noted(said) for rival in self.rivals))


def shape_text(shape: Shape) -> str:
    if len(shape) != 2:
        return f"a {shape_name(shape)} box, layer by layer"
    return f"{shape[0]} {plural('row', shape[0])} x {shape[1]} {plural('column', shape[1])}"
