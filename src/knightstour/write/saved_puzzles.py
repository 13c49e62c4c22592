"""Files of puzzles that share a board and its rules: as JSON, with the answers, or as text, without.

The text is a line of settings, then a heading and a grid for each puzzle:

    knightstour-puzzles 1; shape 3x4; topology flat; piece knight; closed no

    Puzzle 1 (easy)
     1  .  .  .
     ...
"""

from __future__ import annotations

import io
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.squares import shape_name
from knightstour.outcome.errors import InputError
from knightstour.puzzles.values import Puzzle
from knightstour.write.writers import write_words

FORMAT, VERSION = "knightstour-puzzles", 1
MOVE_KINDS = ("required", "forbidden")


def puzzles_json(puzzles: Sequence[Puzzle]) -> dict[str, Any]:
    board, piece, closed = _shared(puzzles)
    return {
        "format": FORMAT,
        "version": VERSION,
        "shape": list(board.shape),
        "topology": board.topology,
        "holes": np.argwhere(~board.mask()).tolist(),
        "piece": piece.name,
        "closed": closed,
        **{kind: np.array(getattr(board, kind)).tolist() for kind in MOVE_KINDS},
        "puzzles": [puzzle.as_json() for puzzle in puzzles],
    }


def puzzles_file(puzzles: Sequence[Puzzle], format: str) -> bytes:
    """The contents of a .json or a .txt file."""
    if format == "json":
        return f"{json.dumps(puzzles_json(puzzles))}\n".encode()
    board, piece, closed = _shared(puzzles)
    settings = [f"{FORMAT} {VERSION}", f"shape {shape_name(board.shape)}", f"topology {board.topology}"]
    settings += [f"piece {piece.name}", f"closed {'yes' if closed else 'no'}"]
    for kind in MOVE_KINDS:
        if moves := getattr(board, kind):
            settings.append(f"{kind} {' '.join(map(board.move_name, moves))}")
    stream = io.BytesIO()
    stream.write(f"{'; '.join(settings)}\n".encode())
    for number, puzzle in enumerate(puzzles, 1):
        stream.write(f"\nPuzzle {number} ({puzzle.difficulty})\n".encode())
        write_words(board, {square: str(step) for step, square in puzzle.clues.items()}, "txt", stream)
    return stream.getvalue()


def _shared(puzzles: Sequence[Puzzle]) -> tuple[Board, Piece, bool]:
    settings = {(puzzle.board.replace(clues={}), puzzle.piece, puzzle.closed) for puzzle in puzzles}
    if len(settings) != 1:
        raise InputError("the puzzles in one .json or .txt file must share their board, piece and rules")
    return settings.pop()
