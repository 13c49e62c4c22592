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
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from knightstour.model.board import Board, parse_shape
from knightstour.model.errors import InputError, quoted
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import shape_name
from knightstour.read.decoding import decode, require_cells
from knightstour.read.saved import json_object
from knightstour.special.puzzles.values import Puzzle
from knightstour.write.writers import write_words

FORMAT, VERSION = "knightstour-puzzles", 1
_MOVE_KINDS = ("required", "forbidden")
_HEADING = re.compile(r"^[ \t]*Puzzle\b.*$", re.MULTILINE)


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
        **{kind: np.array(getattr(board, kind)).tolist() for kind in _MOVE_KINDS},
        "puzzles": [puzzle.as_json() for puzzle in puzzles],
    }


def puzzles_file(puzzles: Sequence[Puzzle], format: str) -> bytes:
    """The contents of a .json or a .txt file."""
    if format == "json":
        return f"{json.dumps(puzzles_json(puzzles))}\n".encode()
    board, piece, closed = _shared(puzzles)
    settings = [f"{FORMAT} {VERSION}", f"shape {shape_name(board.shape)}", f"topology {board.topology}"]
    settings += [f"piece {piece.name}", f"closed {'yes' if closed else 'no'}"]
    for kind in _MOVE_KINDS:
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


def describe_saved(requests: list[Request], number: int) -> str:
    request = requests[number - 1]
    kind = f"closed {request.piece.tour_name}" if request.closed else request.piece.tour_name
    return f"puzzle {number} of {len(requests)}, made for a {kind} of the {request.board}"


def read_puzzles(data: bytes | str) -> list[Request] | None:
    """The puzzles in a file that `puzzles_file` wrote, or None if it is something else."""
    if FORMAT not in (data if isinstance(data, str) else data.decode("latin-1").replace("\0", "")):
        return None
    text = decode(data)
    if text.lstrip().startswith(FORMAT):
        return _from_text(text.strip())
    if (fields := json_object(text)) is None or fields.get("format") != FORMAT:
        return None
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
    rules = {key: fields[key] for key in ("topology", "holes", *_MOVE_KINDS)}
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
    moves: dict[str, Any] = {kind: settings.pop(kind, "").split() for kind in _MOVE_KINDS}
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
