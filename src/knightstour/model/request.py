"""The one question that every engine is asked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.squares import Square
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import counted, listed
from knightstour.runtime.clock import Clock

# The rules that a request may have beyond its board, piece, `closed` and ends.
_RULE_NAMES = {
    "clues": "clues or a played path",
    "required": "required moves",
    "forbidden": "forbidden moves",
    "symmetry": "a symmetry",
    "halves": "halves",
    "graph": "a graph with no board",
}


@dataclass(frozen=True)
class Request:
    """A tour of this board by this piece, with every rule that it must obey.

    The board carries the rules that are tied to squares: required and forbidden moves, and clues. A start,
    an end and a partly played path are all clues: step 1, the last step, and steps 1 to k. With `closed`
    false, either kind of tour answers. An engine honours each rule or calls `refuse`; it never ignores one.
    """

    board: Board
    piece: Piece = KNIGHT
    closed: bool = False
    symmetry: str | None = None
    halves: bool = False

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

    @property
    def rules(self) -> set[str]:
        """The names of the further rules that are present."""
        board = self.board
        present = {
            "clues": self.inner_clues,
            "required": board.required,
            "forbidden": board.forbidden,
            "symmetry": self.symmetry,
            "halves": self.halves,
            "graph": not board.drawable,
        }
        return {name for name, value in present.items() if value}

    @property
    def is_plain(self) -> bool:
        """Whether this is a whole rectangle with no rule but a start, as theorems and tiles need."""
        return self.board.is_rectangle and self.end is None and not self.rules

    @property
    def has_one_way_moves(self) -> bool:
        return (self.piece.forward_only or not self.board.drawable) and self.graph().one_way

    def refuse(self, job: str, *rules: str) -> None:
        """Raise InputError if the request has one of these rules, which the job cannot honour."""
        if found := [_RULE_NAMES[rule] for rule in rules if rule in self.rules]:
            raise InputError(f"{job} cannot take {listed(found)}")

    def graph(self, clock: Clock | None = None) -> MoveGraph:
        """The moves that a tour may make, with those that it must make marked."""
        return move_graph(self.board, self.piece, clock)

    def with_clues(self, clues: Mapping[int, Square]) -> Request:
        """The same request with further clues."""
        return replace(self, board=self.board.replace(clues={**self.board.clues, **clues}))

    def __str__(self) -> str:
        return self.describe()

    def describe(self, plural: bool = False) -> str:
        board = self.board
        words = ["closed"] if self.closed else []
        words += [self.piece.tour_name + ("s" if plural else ""), f"of the {board}"]
        for word, square in (("from", self.start), ("to", self.end)):
            if square is not None:
                words.append(f"{word} {board.name(square)}")
        features = [f"{self.symmetry} symmetry"] if self.symmetry else []
        features += [counted(len(board.required), "required move")] if board.required else []
        features += [counted(len(board.forbidden), "forbidden move")] if board.forbidden else []
        if features:
            words.append(f"with {listed(features)}")
        if self.inner_clues:
            words.append("that fit the clues" if plural else "that fits the clues")
        return " ".join(words) + (", one half first" if self.halves else "")
