"""Tours as .txt, .csv, .json and .npy, a window of the board or a stretch of the path at a time."""

from __future__ import annotations

import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO

import numpy as np

from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.squares import Shape, Square
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import report

DATA_FORMATS = ("txt", "csv", "json", "npy")
JSON_VERSION = 1
JSON_VERSION_WITH_RULES = 2  # A release that would drop required and forbidden moves refuses it.
NPY_HOLES_TAG = b"\nknightstour: 0 is a hole\n"  # It follows the array, where NumPy does not look.
WINDOW_SQUARES = 1 << 18

Window = tuple[slice, ...]
GridSource = Callable[[Window], Ints]

_BLANK = 0  # A byte that pads a number, and is dropped where columns need not line up.


def data_size(board: Board, format: str) -> int:
    """About how many bytes the file takes: never much less than the truth."""
    cells = math.prod(board.shape)
    if format == "json":
        return cells * (sum(len(str(side - 1)) + 1 for side in board.shape) + 3)
    return cells * (_grid_type(board).itemsize if format == "npy" else len(str(board.size)) + 1)


def write_npy(board: Board, grid: GridSource, stream: IO[bytes]) -> None:
    dtype = _grid_type(board)
    header = {"descr": dtype.str, "fortran_order": False, "shape": board.shape}
    np.lib.format.write_array_header_1_0(stream, header)
    for _, window in _windows(board.shape):
        stream.write(np.ascontiguousarray(grid(window), dtype).data)
    if board.holes is not None:
        stream.write(NPY_HOLES_TAG)


def write_grid(board: Board, grid: GridSource, format: str, stream: IO[bytes]) -> None:
    """Steps, with `#` on holes and `.` on unvisited squares: lined up for txt, between commas for csv."""
    width = len(str(board.size))
    for first, window in _windows(board.shape):
        steps = grid(window).ravel()
        letters = _digits(steps, max(width, len(str(steps.max()))), after=b" " if format == "txt" else b",")
        letters[steps == 0, -2] = ord(".")
        if board.holes is not None:
            letters[board.holes[window].ravel() & (steps == 0), -2] = ord("#")
        if format == "txt":
            letters[letters == _BLANK] = ord(" ")
        letters[(-first - 1) % board.shape[-1] :: board.shape[-1], -1] = ord("\n")
        if len(board.shape) > 2:
            blank_lines = _blank_lines(board.shape, first + np.arange(1, len(steps) + 1))
            breaks = np.arange(len(board.shape) - 2) < blank_lines[:, None]
            letters = np.hstack([letters, (breaks * ord("\n")).astype(np.uint8)])
        stream.write(letters.tobytes().replace(bytes([_BLANK]), b""))


def write_words(board: Board, words: Mapping[Square, str], format: str, stream: IO[bytes]) -> None:
    """The same layout for cells that hold text, or numbers of any size."""
    cells = np.where(board.mask(), ".", "#").astype(object)
    for square, word in words.items():
        cells[square] = spreadsheet_text(word) if format == "csv" else word
    width = max(map(len, cells.flat))
    rows = cells.reshape(-1, board.shape[-1])
    text = io.StringIO()
    for row, gap in zip(
        rows, _blank_lines(board.shape, np.arange(1, len(rows) + 1) * rows.shape[1]), strict=True
    ):
        if format == "csv":
            csv.writer(text, lineterminator="\n").writerow(row)
        else:
            text.write(" ".join(cell.rjust(width) for cell in row) + "\n")
        text.write("\n" * gap)
    stream.write(text.getvalue().encode(errors="replace"))


def spreadsheet_text(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else text


def write_rules(board: Board, stream: IO[bytes]) -> None:
    """The required and forbidden moves, as the lines that may follow a board's grid."""
    for word, moves in (("require", board.required), ("forbid", board.forbidden)):
        if moves:
            stream.write(f"{word}: {' '.join(map(board.move_name, moves))}\n".encode())


def write_json(board: Board, piece: Piece, closed: bool, path: Iterable[Ints], stream: IO[bytes]) -> None:
    """`path` comes in stretches."""
    head: dict[str, object] = {"format": "knightstour-tour", "version": JSON_VERSION, "shape": board.shape}
    head |= {"topology": board.topology}
    if board.required or board.forbidden:
        head |= {"version": JSON_VERSION_WITH_RULES, "required": board.required, "forbidden": board.forbidden}
    stream.write(json.dumps(head)[:-1].encode() + b', "holes": ')
    _write_squares([] if board.holes is None else [np.argwhere(board.holes)], stream)
    stream.write(f', "piece": {json.dumps(piece.name)}, "closed": {json.dumps(closed)}, "path": '.encode())
    _write_squares(path, stream)
    stream.write(b"}\n")


def _write_squares(stretches: Iterable[Ints], stream: IO[bytes]) -> None:
    stream.write(b"[")
    skipped = len(b", ")  # The first square has no comma before it.
    for squares in filter(len, stretches):
        width = len(str(squares.max()))
        letters = _digits(squares.ravel(), width, after=b",").reshape(len(squares), -1)
        letters[:, -1] = ord("]")
        opening = np.broadcast_to(np.frombuffer(b", [", np.uint8), (len(squares), 3))
        stream.write(np.hstack([opening, letters]).tobytes().replace(bytes([_BLANK]), b"")[skipped:])
        skipped = 0
    stream.write(b"]")


def _grid_type(board: Board) -> np.dtype[np.signedinteger]:
    return np.dtype("<i4" if board.size < 2**31 else "<i8")


def _windows(shape: Shape) -> Iterator[tuple[int, Window]]:
    """Windows that cover the board in reading order, each with the place of its first cell."""
    axis = next(axis for axis in range(len(shape)) if math.prod(shape[axis + 1 :]) <= WINDOW_SQUARES)
    slab = math.prod(shape[axis + 1 :])
    stride = WINDOW_SQUARES // slab
    for number in range(math.prod(shape[:axis])):
        outer = [slice(int(index), int(index) + 1) for index in np.unravel_index(number, shape[:axis])]
        for low in range(0, shape[axis], stride):
            first = (number * shape[axis] + low) * slab
            report("writing", first / math.prod(shape))
            yield first, (*outer, slice(low, low + stride))


def _digits(numbers: Ints, width: int, after: bytes) -> Ints:
    """A row of bytes for each number: its digits, padded on the left, then `after`."""
    letters = np.empty((width + 1, len(numbers)), np.uint8)
    letters[width] = ord(after)
    rest: Ints = numbers.astype(np.uint32 if width < 10 else np.uint64)
    for place in reversed(range(width)):
        higher = rest // 10
        letters[place] = rest - 10 * higher + ord("0")
        if place < width - 1:
            letters[place] *= rest > 0
        rest = higher
    return np.ascontiguousarray(letters.T)


def _blank_lines(shape: Shape, written: Ints) -> Ints:
    """How many follow once so many cells are written: one after a layer, two after a 3-D block, and so on."""
    lines = np.zeros(len(written), np.int64)
    for axis in range(1, len(shape) - 1):
        lines += written % math.prod(shape[axis:]) == 0
    return np.where(written < math.prod(shape), lines, 0)
