"""A board as it was given, with all that came with it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from knightstour.model.board import Board
from knightstour.model.piece import Piece


@dataclass(frozen=True)
class Posed:
    """`text` says how it was read, and is "" where there was nothing to interpret, as for a size."""

    board: Board
    text: str = ""
    piece: Piece | None = None  # If a saved file names one.
    closed: bool = False  # A saved puzzle asks for a closed tour.

    def noted(self, *phrases: str) -> Posed:
        return replace(self, text=", ".join([self.text, *phrases]))
