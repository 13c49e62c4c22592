"""What the user says about a file, and what a reader says back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from knightstour.model.board import Board
from knightstour.model.errors import InputError, quoted
from knightstour.model.faults import Attempt
from knightstour.model.legality import legal_moves
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.squares import Shape, shape_name

LAYOUTS = ("grid", "squares", "pairs", "xy", "indices")
_SAMPLED_MOVES = 2_000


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

    def __post_init__(self) -> None:
        if self.layout not in (None, *LAYOUTS):
            raise InputError(f"unknown layout {quoted(self.layout)}: choose from {', '.join(LAYOUTS)}")
        if self.count_from not in (None, 0, 1):
            raise InputError(f"a file counts from 0 or from 1, not from {quoted(self.count_from)}")
        if not isinstance(self.hole, str | None):
            raise InputError(f"the hole symbols are given as text, not as {quoted(self.hole)}")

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
    """One way to read a file. `flag` asks for it, and `rivals` are other ways that the file leaves open."""

    attempt: Attempt
    text: str
    flag: str = ""
    rivals: tuple[Reading, ...] = ()
    piece: Piece | None = None  # If the file names one.

    def fit(self, hints: Hints) -> float:
        """The share of moves that are legal. A wrong tour still has most; a wrong layout has few."""
        board, squares = self.attempt.board, self.attempt.squares[:_SAMPLED_MOVES]
        squares = squares[((squares >= 0) & (squares < board.shape)).all(axis=1)]
        if len(squares) < 2:
            return 0.0
        legal = legal_moves(board, hints.piece or KNIGHT, squares[:-1], squares[1:])
        return np.count_nonzero(legal) / (min(len(self.attempt.squares), _SAMPLED_MOVES) - 1)


def shape_text(shape: Shape) -> str:
    if len(shape) != 2:
        return f"a {shape_name(shape)} box, layer by layer"
    return f"{shape[0]} row{'s' * (shape[0] != 1)} x {shape[1]} column{'s' * (shape[1] != 1)}"


def mark_text(mark: str) -> str:
    return f"`{mark}`" if mark else "blank"
