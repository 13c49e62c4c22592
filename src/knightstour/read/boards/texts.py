"""Boards in free text or in an array: a drawing with its header, a FEN position, or facts."""

from __future__ import annotations

import operator
import re
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.squares import Shape, shape_name
from knightstour.outcome.errors import InputError
from knightstour.read.boards.drawings import read_drawing
from knightstour.read.boards.facts import read_facts
from knightstour.read.boards.fen import read_fen
from knightstour.read.boards.headers import split_header
from knightstour.read.boards.legends import NAME_THE_HOLE, Legend, read_legend
from knightstour.read.hints import Hints, shape_text
from knightstour.read.limits import require_cells
from knightstour.read.posed import Posed
from knightstour.read.source import simplified
from knightstour.read.tables.cells import whole_numbers
from knightstour.read.tables.markup import plain
from knightstour.read.tables.rectangles import CellTable
from knightstour.read.tables.sheets import WORD, stated_shape

_QUOTED_ROW = r"""(?:"[^"\n]{2,}+"|'[^'\n]{2,}+')"""
_QUOTED_ROWS = re.compile(rf"\s*\[\s*{_QUOTED_ROW}(?:\s*,\s*{_QUOTED_ROW})++,?\s*\]\s*")


def read_board_text(text: str, hints: Hints) -> Posed:
    text = simplified(text)
    if facts := read_facts(text):
        return facts
    if _QUOTED_ROWS.fullmatch(text):
        text = "\n".join(row[1:-1] for row in re.findall(_QUOTED_ROW, text))
    header, text = split_header(plain(text))
    if position := read_fen(text):
        return header.applied(_sized(position, header.shape))
    if text.strip():
        drawn = _from_table(*read_drawing(text, header.shape or stated_shape(text), hints), hints)
    elif header.shape:
        drawn = Posed(Board(header.shape), shape_text(header.shape))
    else:
        raise InputError("the input has no size and no rows of squares, so it is not a board")
    posed = header.applied(_sized(drawn, header.shape))
    _require_nothing_unsaid(text, posed.board)
    return posed


def _require_nothing_unsaid(text: str, board: Board) -> None:
    """A caption that names a plain square, as "The knight is on a1" does, asks for something."""
    captions = "\n".join(filter(WORD.search, text.split("\n")))
    for name in re.findall(r"(?<![\w/])[a-z][0-9]{1,2}\b(?!\.\w)", captions):
        try:
            square = board.square(name)
        except InputError:
            continue  # It is a hole, or no square at all.
        if square not in board.clues.values():
            raise InputError(
                f"a caption names {name}: write `start: {name}`, `end:` or `holes:`, or delete it"
            )


def _from_table(table: CellTable, legend: Legend, hints: Hints) -> Posed:
    squares = {cell for cell, meaning in legend.meanings.items() if meaning not in legend.holes}
    holes = ~np.fromiter(map(squares.__contains__, table.cells), bool).reshape(table.shape)
    colours = np.indices(table.shape, sparse=True)
    if hints.hole is None and min(table.shape) > 2 and len(np.unique(holes ^ (sum(colours) % 2 == 0))) == 1:
        raise InputError("the symbols alternate, so they may be the colours of squares", NAME_THE_HOLE)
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
    indices = np.stack(np.unravel_index(np.array(list(places), int), table.shape), axis=-1).tolist()
    return Posed(board.replace(clues=dict(zip(places.values(), indices, strict=True))), said)


def _sized(drawn: Posed, stated: Shape | None) -> Posed:
    """A size line must be right. But blank holes at the right or the bottom leave no trace in the rows."""
    board = drawn.board
    if stated is None or sorted(stated) == sorted(board.shape):
        return drawn
    is_larger = len(stated) == len(board.shape) == 2 and all(map(operator.ge, stated, board.shape))
    if not (is_larger and "blank is a hole" in drawn.text):
        raise InputError(
            f"the size line says {shape_name(stated)}, and the rows make {shape_name(board.shape)}"
        )
    require_cells(stated)
    lost = [(0, side - shown) for side, shown in zip(stated, board.shape, strict=True)]
    filled_out = Board(stated, holes=~np.pad(board.mask(), lost), clues=board.clues)
    return Posed(filled_out, f"{drawn.text}, filled out to {shape_name(stated)} as its size line says")


def read_board_array(array: np.ndarray[Any, Any], hints: Hints) -> Posed:
    """A mask, true or 1 on the squares; or a grid of clues, with 0 for unknown and -1 for a hole."""
    if array.dtype.kind not in "biuf" or array.ndim < 2 or not array.size or not np.isfinite(array).all():
        raise InputError("a board is a size, a mask of its squares or a grid of clues, and this is none")
    require_cells(array.shape)
    if array.dtype.kind == "b":
        return Posed(Board(array.shape, holes=~array), f"{shape_text(array.shape)}, false is a hole")
    cells = list(map(str, whole_numbers(array).clip(min=-1).ravel().tolist()))
    return _from_table(CellTable(array.shape, cells), read_legend(cells, hints, is_delimited=False), hints)
