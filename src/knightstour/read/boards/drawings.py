"""The cells of a drawn board. No line is dropped that could be a row, and no edge is guessed."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from knightstour.model.squares import Shape, shape_name
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.boards.legends import TRUTH_WORDS, Legend, read_legend
from knightstour.read.hints import Hints
from knightstour.read.tables.cells import cell_value
from knightstour.read.tables.margins import without_labels
from knightstour.read.tables.markup import EMPTY_HEADER, plain_lines
from knightstour.read.tables.rectangles import Cells, CellTable, padded, rectangle, stackings, trimmed
from knightstour.read.tables.sheets import LAYER, Row, Sheet, read_sheet

_SIGNS = re.compile(r"(?m)^ *([-_.#*012xoXOSNKE]{2,}+) *$")
_DASHES = re.compile(r"(?m)^ *-{3,}+ *$")
_SIZE_OR_DATE = re.compile("[2-9][x×][0-9]|[0-9][/:][0-9]|[2-9][0-9]*-[0-9]|[0-9]-[0-9]?[2-9]")
_PACKED_ROW = re.compile(r"(?:[\W_0-9]++|[xoXOSNKEs](?![a-np-wyz]))+")
_MIN_FLAT_BOARD = 9  # One line of so many cells may be a whole board, written flat.


def read_drawing(text: str, stated: Shape | None, hints: Hints) -> tuple[CellTable, Legend]:
    """`stated` is a size that the file gives, which settles what the rows leave open."""
    text = _spaced_out(text)
    sheet = read_sheet(*plain_lines(text), lambda cells: all(map(_is_cell, set(cells))))
    if not sheet.rows:
        raise InputError("the input has no rows of squares: write one line a row, with . for a square")
    every = [cell for row in sheet.rows for cell in row.cells]
    is_sparse = 2 * len({cell for cell in set(every) if cell.strip("0").isdecimal()}) <= len(every)
    sheet = without_labels(sheet, numbered=is_sparse and hints.labels is not False)
    is_packed = _is_packed(sheet)
    is_delimited = sheet.delimiter is not None and not is_packed
    cells = padded([_characters(row, sheet) for row in sheet.rows]) if is_packed else rectangle(sheet)
    legend = read_legend([cell for row in trimmed(cells) for cell in row], hints, is_delimited)
    if is_delimited and not legend.squares:  # The blank cells may all lie at the edges.
        whole = padded([row.cells for row in sheet.with_blank_rows().rows])
        legend = read_legend([cell for row in whole for cell in row], hints, is_delimited)
    if "-" in legend.squares and not sheet.delimiter and _DASHES.search(text):
        raise InputError("a line of dashes may be a rule or a row of squares: write . for a square")
    for caption in sheet.captions:
        _require_caption(caption, sheet, legend, is_packed)
        if hints.hole is None:
            legend.require_agreement(caption.line)
    if is_delimited and "" in legend.squares:
        sheet = sheet.with_blank_rows()
        _require_even_rows([row.cells for row in sheet.rows])
        cells = [row.cells for row in sheet.rows]
        if not (hints.hole == "none" or (sheet.is_framed and not EMPTY_HEADER.search(text))):
            sheet, cells = _within_sure_edges(sheet, stated, legend)
    else:
        cells = trimmed(cells)
        if "" in legend.holes and hints.hole is None:
            _require_no_short_row(cells, legend)
    tables = stackings(cells, sheet, lines_may_be_rows="" in legend.holes)
    return _only_table(list(tables), stated, bool(LAYER.search(text))), legend


def _spaced_out(text: str) -> str:
    """Lines of one length that are drawn in a few signs are rows, though some look like rules or dates."""
    widths = {len(line) for line in _SIGNS.findall(text) if line.strip("-")} if "-" in text else set()
    if len(widths) != 1:
        return text
    return _SIGNS.sub(lambda line: " ".join(line[1]) if len(line[1]) in widths else line[0], text)


def _is_cell(cell: str) -> bool:
    if cell_value(cell) is not None or cell.lower() in TRUTH_WORDS:
        return True
    return bool(_PACKED_ROW.fullmatch(cell)) and not _SIZE_OR_DATE.search(cell[:40])


def _is_packed(sheet: Sheet) -> bool:
    """Whether each character is a cell, as in `#..#`, rather than each word, as in `__ 12 ..`."""
    rows = [row.filled for row in sheet.rows]
    if all(len(row) == 1 for row in rows):
        return all(len(row[0]) > 2 for row in rows) or not (
            sheet.delimiter or (len(rows) == 1 and rows[0][0].isdigit())
        )
    words = set() if sheet.delimiter else {word for row in rows for word in row}
    symbols = {word for word in words if not re.fullmatch(r"-?[0-9]{1,7}(\.0*)?|(?!x+$)[A-Za-z]{3,5}", word)}
    runs = Counter(word[0] for word in symbols)
    return any(len(set(word)) > 1 or len(word) > 7 for word in symbols) or max(runs.values(), default=0) > 1


def _characters(row: Row, sheet: Sheet) -> list[str]:
    return list(map(str.strip, row.filled[0] if sheet.delimiter else row.line.rstrip()))


def _require_caption(caption: Row, sheet: Sheet, legend: Legend, is_packed: bool) -> None:
    """A line with words may be a title, a footer or the name of a layer. It may also be a damaged row."""
    words = [cell for cell in caption.filled if not _is_cell(cell)]
    others = [cell for cell in caption.filled if _is_cell(cell)]
    if sheet.rows[0].number < caption.number < sheet.rows[-1].number:
        may_be_row = not LAYER.match(caption.line)
    elif is_packed or len(caption.cells) == 1:
        line = "".join(caption.filled)
        may_be_row = 2 * sum(character in legend.meanings for character in line) >= len(line)
    elif sheet.delimiter:
        is_title = all(re.match(r"(#+ )?[^\W\d]{2}", word) for word in words) and not others
        is_one_word = len(words) == 1 and " " not in words[0]
        may_be_row = len(caption.cells) > 1 and (not is_title or (is_one_word and "" in legend.squares))
    elif len(caption.cells) == max(len(row.cells) for row in sheet.rows):
        may_be_row = len(others) >= len(words)
    else:  # Only a row with blank holes is short.
        signs = others[caption.cells[0] == "#" :]
        may_be_row = "" in legend.holes and len(words) <= len(signs) and set(signs) <= set(legend.meanings)
    if may_be_row or _holds_row(caption, sheet, legend, is_packed):
        shown = quoted(caption.line.strip())
        raise InputError(f"cannot read line {caption.number} as a row, and it may not be a title: {shown}")


def _holds_row(caption: Row, sheet: Sheet, legend: Legend, is_packed: bool) -> bool:
    """Whether a whole row stands in the line, with a remark before or after it."""
    if is_packed:
        widths = {len(row.line.strip()) for row in sheet.rows}
        return any(
            len(word) in widths and set(word) <= legend.meanings.keys() for word in caption.line.split()
        )
    signs = sum(cell in legend.meanings for cell in caption.filled)
    return signs >= max(2, *(len(row.filled) for row in sheet.rows))


def _require_even_rows(rows: Cells) -> None:
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in enumerate(rows, 1):
        if len(row) != usual:
            raise InputError(
                f"row {number} has {len(row)} cells where others have {usual}. Write # on any hole",
                Advice("If blank space is a hole, say so with {}", "hole", "blank"),
            )


def _require_no_short_row(cells: Cells, legend: Legend) -> None:
    """A row that only ends early is more likely a slip than a shape, unless several do."""
    rows = [list(filter(None, row)) for row in cells]
    if all(row == whole[: len(row)] for row, whole in zip(rows, cells, strict=True)):
        usual = Counter(map(len, rows)).most_common(1)[0][1]
        if "." in legend.squares or usual == len(rows) - 1:
            _require_even_rows(rows)


def _within_sure_edges(sheet: Sheet, stated: Shape | None, legend: Legend) -> tuple[Sheet, Cells]:
    """Where blank cells are squares, an empty row or column at an edge may as well be a margin.

    It belongs to the board if the board could not hold its highest clue without it.
    """
    cells = np.array([row.cells for row in sheet.rows], object)
    filled = np.argwhere(cells != "")
    first, last, height, width = filled.min(axis=0), filled.max(axis=0) + 1, *cells.shape
    if stated and math.prod(stated) == cells.size:
        return sheet, cells.tolist()
    if stated and len(stated) == 2:
        # The size must leave one place for the board.
        lowest, highest = np.maximum(last - stated, 0), np.minimum(first, np.subtract(cells.shape, stated))
        if (lowest == highest).all():
            (top, left), (bottom, right) = lowest, lowest + stated
            return replace(sheet, rows=sheet.rows[top:bottom]), cells[top:bottom, left:right].tolist()
    squares = cells.size - sum(legend.meanings.get(cell) in legend.holes for cell in cells.flat)
    spare = squares - max(legend.clues, default=0)
    for shape, lost, axis in (((height - 1, width), width, 0), ((height, width - 1), height, 1)):
        if (first[axis] > 0 or last[axis] < cells.shape[axis]) and lost <= spare:
            whole, less = shape_name(cells.shape), shape_name(shape)
            raise InputError(
                f"the board has an empty {('row', 'column')[axis]} at its edge, so it may be {whole}, "
                f"or {less} with a margin. Write . on the empty squares, or delete any margin",
                Advice(f"To take all of {whole}, use {{}}", "hole", "none"),
            )
    return sheet, cells.tolist()


def _only_table(tables: list[CellTable], stated: Shape | None, has_layers: bool) -> CellTable:
    """A tie is a question."""
    for table in tables:
        if stated and len(stated) > 2 and math.prod(stated) == len(table.cells):
            return replace(table, shape=stated)
        if stated and len(stated) == len(table.shape) and sorted(stated) == sorted(table.shape):
            return table
    table = tables[0]
    if len(tables) > 1 and not (has_layers and len(table.shape) > 2):
        shapes = " or ".join(shape_name(table.shape) for table in tables)
        raise InputError(f"with its empty lines the board may be {shapes}: give its size on a line above")
    if table.shape[0] == 1 and len(table.cells) >= _MIN_FLAT_BOARD:
        raise InputError(
            f"the board is one line of {len(table.cells)} cells: write one line a row, "
            f"or if it has only one, put 1x{len(table.cells)} on a line above"
        )
    return table
