"""The one question that every engine is asked."""

from __future__ import annotations

from dataclasses import dataclass

from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.squares import Square


@dataclass(frozen=True)
class Request:
    """A tour of this board by this piece.

    A start, an end and a partly played path are all clues of the board: step 1, the last step, and
    steps 1 to k. With `closed` false, either kind of tour answers.
    """

    board: Board
    piece: Piece = KNIGHT
    closed: bool = False

    @property
    def start(self) -> Square | None:
        return self.board.clues.get(1)

    @property
    def end(self) -> Square | None:
        return self.board.clues.get(self.board.size) if self.board.size > 1 else None

    @property
    def inner_clues(self) -> dict[int, Square]:
        """The clues other than the start and the end."""
        return {step: square for step, square in self.board.clues.items() if 1 < step < self.board.size}

    def __str__(self) -> str:
        return self.describe()

    def describe(self, plural: bool = False) -> str:
        text = f"{'closed ' * self.closed}{self.piece}'s tour{'s' * plural} of the {self.board}"
        for word, square in (("from", self.start), ("to", self.end)):
            if square is not None:
                text += f" {word} {self.board.name(square)}"
        return f"{text} that fit{'s' * (not plural)} the clues" if self.inner_clues else text
