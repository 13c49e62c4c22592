"""Boards in free text or in an array: a drawing with its header, a FEN position, or facts."""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.squares import shape_name
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import counted
from knightstour.read.boards.drawings import read_drawing
from knightstour.read.boards.facts import read_facts
from knightstour.read.boards.fen import ChessPosition, read_fen
from knightstour.read.boards.headers import BoardHeader, split_header
from knightstour.read.boards.legends import NAME_THE_HOLE, Legend, read_legend
from knightstour.read.hints import Hints, shape_text
from knightstour.read.limits import require_cells
from knightstour.read.posed import Posed
from knightstour.read.source import simplified
from knightstour.read.tables.markup import plain
from knightstour.read.tables.rectangles import CellTable
from knightstour.runtime.arrays import Ints

_QUOTED_ROW = r"""(?:"[^"\n]{2,}+"|'[^'\n]{2,}+')"""
_QUOTED_ROWS = re.compile(rf"\s*\[\s*{_QUOTED_ROW}(?:\s*,\s*{_QUOTED_ROW})++,?\s*\]\s*")


def read_board_text(text: str, hints: Hints) -> Posed:
    text = simplified(text)
    if facts := read_facts(text):
        return Posed(*facts)
    if position := read_fen(text):
        return _from_position(position)
    if _QUOTED_ROWS.fullmatch(text):
        text = "\n".join(row[1:-1] for row in re.findall(_QUOTED_ROW, text))
    header, text = split_header(plain(text))
    if text.strip():
        return _with_header(_from_table(*read_drawing(text, header.shape, hints), hints), header)
    if header.shape is None:
        raise InputError("the input has no size and no rows of squares, so it is not a board")
    return _with_header(Posed(Board(header.shape), shape_text(header.shape)), header)


def _from_position(position: ChessPosition) -> Posed:
    board = Board(
        position.others.shape, holes=position.others, clues={1: position.start} if position.start else {}
    )
    said = ["FEN", shape_text(board.shape)]
    said += [f"the knight on {board.name(position.start)} is the start"] if position.start else []
    said += ["other pieces are holes"] if board.holes is not None else []
    return Posed(board, ", ".join(said))


def _from_table(table: CellTable, legend: Legend, hints: Hints) -> Posed:
    hole_cells = {"", *legend.meanings} - {
        cell for cell, meaning in legend.meanings.items() if meaning not in legend.holes
    }
    holes = np.fromiter(map(hole_cells.__contains__, table.cells), bool).reshape(table.shape)
    colours = np.indices(table.shape, sparse=True)
    if hints.hole is None and min(table.shape) > 2 and len(np.unique(holes ^ (sum(colours) % 2 == 0))) == 1:
        raise InputError(
            "the symbols alternate, so they may be colours, and not squares and holes", NAME_THE_HOLE
        )
    board = Board(table.shape, holes=holes)
    end_steps = {symbol: 1 if end == "start" else board.size for symbol, end in legend.ends.items()}
    steps = {cell: end_steps.get(str(meaning), meaning) for cell, meaning in legend.meanings.items()}
    places = {
        place: step for place, cell in enumerate(table.cells) if isinstance(step := steps.get(cell), int)
    }
    said = ", ".join([shape_text(table.shape), *legend.said, *table.notes])
    if len(set(places.values())) < len(places):
        raise InputError("the board has more than one start, or more than one end")
    if (highest := max(places.values(), default=0)) > board.size:
        raise InputError(
            f"clue {highest} is past the board's {board.size} squares, read as: {said}", NAME_THE_HOLE
        )
    squares = np.stack(np.unravel_index(np.array(list(places), int), table.shape), axis=-1).tolist()
    return Posed(board.replace(clues=dict(zip(places.values(), squares, strict=True))), said)


def _with_header(reading: Posed, header: BoardHeader) -> Posed:
    board, said = reading.board, [reading.text]
    if header.shape and header.binding and sorted(header.shape) != sorted(board.shape):
        # Blank holes at the right or the bottom leave no trace in the rows.
        lost = [(0, stated - side) for stated, side in zip(header.shape, board.shape, strict=False)]
        is_flat = len(header.shape) == len(board.shape) == 2
        if "blank is a hole" not in reading.text or not is_flat or min(more for _, more in lost) < 0:
            stated, drawn = shape_name(header.shape), shape_name(board.shape)
            raise InputError(f"the size line says {stated}, and the rows make {drawn}")
        require_cells(header.shape)
        board = Board(header.shape, holes=~np.pad(board.mask(), lost), clues=board.clues)
        said.append(f"filled out to {shape_name(board.shape)} as its size line says")
    if header.holes:
        board = board.replace(holes=[*np.argwhere(~board.mask()).tolist(), *header.holes])
        said.append(f"{counted(len(header.holes), 'hole')} listed")
    if header.required or header.forbidden:
        board = board.replace(required=header.required, forbidden=header.forbidden)
        said.append(f"{len(board.required)} required and {len(board.forbidden)} forbidden moves")
    for word, step, given in (("start", 1, header.start), ("end", board.size, header.end)):
        if given is None:
            continue
        # Indices count from 0, unless only counting from 1 puts them on the board.
        from_one = not isinstance(given, str) and min(given) > 0 and any(map(int.__eq__, given, board.shape))
        square = board.square([int(index) - 1 for index in given] if from_one else given)
        if board.clues.get(step, square) != square:
            raise InputError(f"the {word} line says {board.name(square)}, and the rows mark another square")
        board = board.replace(clues=board.clues | {step: square})
        how = "" if isinstance(given, str) else f" (row and column from {int(from_one)})"
        said.append(f"the {word} is {board.name(square)}{how}")
    return Posed(board, ", ".join(said))


def read_board_array(array: np.ndarray[Any, Any], hints: Hints) -> Posed:
    """A mask, true or 1 on the squares; or a grid of clues, with 0 for unknown and -1 for a hole."""
    if array.dtype.kind not in "biuf" or array.ndim < 2 or not array.size or not np.isfinite(array).all():
        raise InputError(
            "a board is a size, a mask of its squares or a grid of clues, and this array is none"
        )
    require_cells(array.shape)
    if array.dtype.kind == "b":
        return Posed(Board(array.shape, holes=~array), f"{shape_text(array.shape)}, false is a hole")
    if (array % 1 != 0).any() or (abs(array.astype(float)) > 1e15).any():
        raise InputError("the board's array must hold whole numbers, of at most 15 digits")
    numbers: Ints = array.astype(np.int64).clip(min=-1)
    cells = list(map(str, numbers.ravel().tolist()))
    return _from_table(CellTable(array.shape, cells), read_legend(cells, hints, is_delimited=False), hints)
