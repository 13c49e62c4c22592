"""The files of puzzles that `write/saved_puzzles.py` describes."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from knightstour.model.board import Board, parse_shape
from knightstour.model.piece import Piece
from knightstour.model.squares import shape_name
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.posed import Posed
from knightstour.read.saved.objects import (
    distinct_clues,
    json_object,
    require_version,
    saved_board,
    saved_clues,
)
from knightstour.read.source import blamed_on
from knightstour.write.saved_puzzles import FORMAT, MOVE_KINDS, SEVERAL_SETS

_HEADING = re.compile(r"^[ \t]*Puzzle\b.*$", re.MULTILINE)
_SETTINGS = re.compile(rf"^[ \t]*(?={FORMAT}\b)", re.MULTILINE)


def read_puzzles(text: str) -> list[Posed]:
    """The puzzles in a file that `puzzles_file` wrote, whatever their sets. Empty if it is something else."""
    puzzles = [posed for one in read_sets(text) for posed in one]
    return [
        replace(posed, text=f"puzzle {number} of {len(puzzles)}, {posed.text}")
        for number, posed in enumerate(puzzles, 1)
    ]


def read_sets(text: str) -> list[list[Posed]]:
    if FORMAT not in text:
        return []
    if texts := _SETTINGS.split(text)[1:]:  # A title may stand above the settings.
        return list(map(_from_text, texts))
    if (fields := json_object(text)) is None or fields.get("format") != FORMAT:
        raise InputError("the file of puzzles is damaged: its settings are not on a line of their own")
    with blamed_on("the file of puzzles"):
        require_version(fields["version"], SEVERAL_SETS, "the file of puzzles")
        return _some(list(map(_from_json, fields["sets"] if fields["version"] == SEVERAL_SETS else [fields])))


def _from_json(fields: dict[str, Any]) -> list[Posed]:
    board = saved_board(fields)
    boards = [board.replace(clues=saved_clues(puzzle["clues"])) for puzzle in fields["puzzles"]]
    return _posed(boards, fields["piece"], fields["closed"] is True)


def _posed(boards: list[Board], piece_name: str, closed: bool) -> list[Posed]:
    piece = Piece.parse(piece_name)
    kind = f"{'closed ' if closed else ''}{piece.tour_name}"
    return _some([Posed(board, f"made for a {kind} of the {board}", piece, closed) for board in boards])


def _some(found: list[Any]) -> list[Any]:
    if not found:
        raise InputError("the file, or a set in it, holds no puzzle")
    return found


def _from_text(text: str) -> list[Posed]:
    head, *grids = _HEADING.split(text)
    settings = dict(setting.strip().partition(" ")[::2] for setting in head.split(";"))
    require_version(settings.pop(FORMAT, None), SEVERAL_SETS, "the file of puzzles")
    shape, closed = parse_shape(settings.pop("shape", "")), settings.pop("closed", "no")
    if shape is None or closed not in ("yes", "no"):
        raise InputError("the first line needs a shape such as 8x8, and closed must be yes or no")
    piece, topology = settings.pop("piece", "knight"), settings.pop("topology", "flat")
    moves: dict[str, Any] = {kind: settings.pop(kind, "").split() for kind in MOVE_KINDS}
    if settings:
        raise InputError(f"the first line has the unknown setting {quoted(next(iter(settings)))}")
    boards = []
    for number, grid in enumerate(grids, 1):
        cells = grid.split()
        if len(cells) != math.prod(shape) or not all(re.fullmatch("[.#]|[0-9]{1,9}", cell) for cell in cells):
            raise InputError(f"puzzle {number} must be a {shape_name(shape)} grid of numbers, . and #")
        table = np.array(cells).reshape(shape)
        board = Board(shape, holes=table == "#", topology=topology, **moves)
        clues = [(int(cell), square) for square, cell in np.ndenumerate(table) if cell.isdigit()]
        boards.append(board.replace(clues=distinct_clues(clues)))
    return _posed(boards, piece, closed == "yes")
