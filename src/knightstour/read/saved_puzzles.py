"""The files of puzzles that `write/saved_puzzles.py` describes."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from knightstour.model.board import Board, parse_shape
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import shape_name
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.limits import require_cells
from knightstour.read.posed import Posed
from knightstour.read.saved import json_object
from knightstour.write.saved_puzzles import FORMAT, MOVE_KINDS, VERSION

_HEADING = re.compile(r"^[ \t]*Puzzle\b.*$", re.MULTILINE)
_SETTINGS = re.compile(rf"^[ \t]*{FORMAT}\b", re.MULTILINE)


def read_puzzles(text: str) -> list[Posed]:
    """The puzzles in a file that `puzzles_file` wrote. Empty if it is something else."""
    requests = _requests(text) if FORMAT in text else []
    return [
        Posed(
            one.board, f"puzzle {number} of {len(requests)}, made for a {_kind(one)}", one.piece, one.closed
        )
        for number, one in enumerate(requests, 1)
    ]


def _kind(request: Request) -> str:
    return f"{'closed ' if request.closed else ''}{request.piece.tour_name} of the {request.board}"


def _requests(text: str) -> list[Request]:
    if settings := _SETTINGS.search(text):  # A title may stand above them.
        return _from_text(text[settings.start() :].strip())
    if (fields := json_object(text)) is None or fields.get("format") != FORMAT:
        raise InputError("the file of puzzles is damaged: its settings are not on a line of their own")
    try:
        return _from_json(fields)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the file of puzzles is damaged: a field is missing or wrong ({error})") from None


def _check(version: object, puzzles: int) -> None:
    if str(version) != str(VERSION):
        raise InputError(
            f"the puzzles are in format version {quoted(version)}, and this release reads {VERSION}"
        )
    if not puzzles:
        raise InputError("the file holds no puzzle")


def _from_json(fields: dict[str, Any]) -> list[Request]:
    _check(fields["version"], len(fields["puzzles"]))
    require_cells(Board(fields["shape"]).shape)
    rules = {key: fields[key] for key in ("topology", "holes", *MOVE_KINDS)}
    board, piece = Board(fields["shape"], **rules), Piece.parse(fields["piece"])
    clue_lists = [
        [(clue["step"], clue["square"]) for clue in puzzle["clues"]] for puzzle in fields["puzzles"]
    ]
    return [Request(_with_clues(board, clues), piece, fields["closed"] is True) for clues in clue_lists]


def _from_text(text: str) -> list[Request]:
    head, *grids = _HEADING.split(text)
    settings = dict(setting.strip().partition(" ")[::2] for setting in head.split(";"))
    _check(settings.pop(FORMAT, None), len(grids))
    shape, closed = parse_shape(settings.pop("shape", "")), settings.pop("closed", "no")
    if shape is None or closed not in ("yes", "no"):
        raise InputError("the first line needs a shape such as 8x8, and closed must be yes or no")
    piece, topology = Piece.parse(settings.pop("piece", "knight")), settings.pop("topology", "flat")
    moves: dict[str, Any] = {kind: settings.pop(kind, "").split() for kind in MOVE_KINDS}
    if settings:
        raise InputError(f"the first line has the unknown setting {quoted(next(iter(settings)))}")
    requests = []
    for number, grid in enumerate(grids, 1):
        cells = grid.split()
        if len(cells) != math.prod(shape) or not all(re.fullmatch("[.#]|[0-9]{1,9}", cell) for cell in cells):
            raise InputError(f"puzzle {number} must be a {shape_name(shape)} grid of numbers, . and #")
        table = np.array(cells).reshape(shape)
        board = Board(shape, holes=table == "#", topology=topology, **moves)
        clues = [(int(cell), square) for square, cell in np.ndenumerate(table) if cell.isdigit()]
        requests.append(Request(_with_clues(board, clues), piece, closed == "yes"))
    return requests


def _with_clues(board: Board, clues: list[tuple[int, Any]]) -> Board:
    if len(dict(clues)) < len(clues):
        raise InputError("a puzzle has the same clue more than once")
    return board.replace(clues=dict(clues))
