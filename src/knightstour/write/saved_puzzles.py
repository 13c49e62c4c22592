"""Files of puzzles: as JSON, with the answers, or as text, without.

The puzzles of a *set* share a board and its rules. Version 1 holds one set. In version 2, the JSON has a list
of such `sets`, and in the text one follows another. Each is a line of settings, then its puzzles:

    knightstour-puzzles 1; shape 3x4; topology flat; piece knight; closed no

    Puzzle 1 (easy)
     1  .  .  .
     ...
"""

from __future__ import annotations

import io
import itertools
import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.squares import shape_name
from knightstour.puzzles.values import Puzzle
from knightstour.write.writers import write_words

FORMAT, ONE_SET, SEVERAL_SETS = "knightstour-puzzles", 1, 2
MOVE_KINDS = ("required", "forbidden")


def split_into_sets(puzzles: Sequence[Puzzle]) -> list[list[Puzzle]]:
    return [list(run) for _, run in itertools.groupby(puzzles, _settings)]


def puzzles_json(sets: Sequence[Sequence[Puzzle]]) -> dict[str, Any]:
    if len(sets) == 1:
        return {"format": FORMAT, "version": ONE_SET} | _set_json(sets[0])
    return {"format": FORMAT, "version": SEVERAL_SETS, "sets": list(map(_set_json, sets))}


def _set_json(puzzles: Sequence[Puzzle]) -> dict[str, Any]:
    board, piece, closed = _settings(puzzles[0])
    return {
        "shape": list(board.shape),
        "topology": board.topology,
        "holes": np.argwhere(~board.mask()).tolist(),
        "piece": piece.name,
        "closed": closed,
        **{kind: np.array(getattr(board, kind)).tolist() for kind in MOVE_KINDS},
        "puzzles": [puzzle.as_json() for puzzle in puzzles],
    }


def puzzles_file(sets: Sequence[Sequence[Puzzle]], format: str) -> bytes:
    """The contents of a .json or a .txt file."""
    if format == "json":
        return f"{json.dumps(puzzles_json(sets))}\n".encode()
    stream, numbers = io.BytesIO(), itertools.count(1)
    for puzzles in sets:
        board, piece, closed = _settings(puzzles[0])
        settings = [f"{FORMAT} {ONE_SET if len(sets) == 1 else SEVERAL_SETS}"]
        settings += [f"shape {shape_name(board.shape)}", f"topology {board.topology}"]
        settings += [f"piece {piece.name}", f"closed {'yes' if closed else 'no'}"]
        for kind in MOVE_KINDS:
            if moves := getattr(board, kind):
                settings.append(f"{kind} {' '.join(map(board.move_name, moves))}")
        stream.write(b"\n" * bool(stream.tell()) + f"{'; '.join(settings)}\n".encode())
        for puzzle in puzzles:
            stream.write(f"\nPuzzle {next(numbers)} ({puzzle.difficulty})\n".encode())
            write_words(board, {square: str(step) for step, square in puzzle.clues.items()}, "txt", stream)
    return stream.getvalue()


def _settings(puzzle: Puzzle) -> tuple[Board, Piece, bool]:
    return puzzle.board.replace(clues={}), puzzle.piece, puzzle.closed
