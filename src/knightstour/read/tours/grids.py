"""A tour written as a table of step numbers. The readings are a product: margins, rectangle, stacking."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.outcome.errors import InputError, LimitError
from knightstour.read.hints import Hints, Reading
from knightstour.read.tables.cells import cell_value
from knightstour.read.tables.margins import trimmings
from knightstour.read.tables.markup import EMPTY_HEADER, plain_lines
from knightstour.read.tables.rectangles import (
    Cells,
    CellTable,
    aligned,
    padded,
    rectangle,
    stackings,
    trimmed,
)
from knightstour.read.tables.sheets import Sheet, read_sheet
from knightstour.read.tours.numberings import VARIED, NumberGrid, numberings
from knightstour.runtime.arrays import Mask

_SAMPLED_NUMBERS = 3_000
_MIN_FIGURE_GAPS = 12


def grid_readings(text: str, hints: Hints) -> Iterator[Reading]:
    """If the text looks like a grid but none can be made of it, the error says what is wrong."""
    numbers = re.findall(r"(?<![0-9.+-])0*[1-9][0-9]*+(?:\.[0-9]+)?", text[: 20 * _SAMPLED_NUMBERS])
    is_varied = len(set(numbers)) >= VARIED * len(numbers) or hints.layout == "grid"
    if not hints.allows("grid") or not (is_varied or len(numbers) < _SAMPLED_NUMBERS):
        return  # A long list of coordinates is spared the trouble.
    sheet = read_sheet(*plain_lines(EMPTY_HEADER.sub(r"\1\n", text) if "|" in text else text), is_row)
    problem = None
    for bare in itertools.islice(trimmings(sheet, hints.labels), None if sheet.is_small else 4):
        try:
            for grid in _grids(bare, hints):
                for reading in numberings(grid, hints):
                    yield replace(reading, evident=_is_evident(grid))
        except LimitError:
            raise
        except InputError as error:
            problem = problem or error
    if problem and is_varied and (len(numbers) > 5 or hints.layout):
        raise problem


def is_row(cells: list[str]) -> bool:
    """One bad cell does not make a caption of a row: it is a mistake, to be reported."""
    if "".join(cells).isdecimal():
        return True
    filled = list(filter(None, cells))
    bad = sum(cell_value(cell) is None for cell in filled)
    is_indented = len(cells) > 2 and not any(cells[:2])  # A title would stand further left.
    return 4 * bad <= len(filled) or (bad == 1 and (len(filled) > 2 or is_indented))


def _grids(sheet: Sheet, hints: Hints) -> Iterator[NumberGrid]:
    for table in _tables(sheet, hints) if sheet.rows else ():
        grid = NumberGrid.from_table(table)
        is_outlined = list(grid.marks) == [""] and not sheet.delimiter and _is_figure(grid.marks[""])
        is_one_line = min(table.shape) == 1 and not grid.marks
        # A rook tours any one line of numbers, so they would hide every fault of a list.
        if not (is_one_line and hints.piece and hints.piece.rides and _may_be_list(grid, hints)):
            yield replace(grid, hole_marks=("",)) if is_outlined else grid


def _tables(sheet: Sheet, hints: Hints) -> Iterator[CellTable]:
    """A given board settles how the rows are stacked into layers, and whether empty margins belong to it."""
    whole = sheet.with_blank_rows()
    with_edges = stackings(padded([row.cells for row in whole.rows]), whole)
    bare = (table for cells in _rectangles(sheet) for table in stackings(cells, sheet))
    if hints.board is None:
        yield from with_edges if sheet.is_framed else bare
        return
    shape = hints.board.shape
    for table in itertools.chain(bare, with_edges if sheet.delimiter else ()):
        fits = table.shape[-1] == shape[-1] and len(table.cells) == math.prod(shape)
        yield replace(table, shape=shape) if fits else table


def _rectangles(sheet: Sheet) -> Iterator[Cells]:
    filled = [row.filled for row in sheet.rows]
    if len(set(map(len, filled))) == 1:
        yield padded(filled)
        if sheet.is_small:  # Rows of one length may yet have blanks in different places.
            placed = rectangle(sheet) if sheet.delimiter else aligned(sheet.rows)
            yield from [trimmed(placed)] if placed and trimmed(placed) != filled else []
    elif not sheet.delimiter and (numbered := _without_loose_signs(filled)):
        yield numbered
    else:
        yield trimmed(rectangle(sheet))


def _without_loose_signs(rows: Cells) -> Cells | None:
    """A first or last step may have its decoration a space away, as in `* 1 *` and `1 (start)`."""
    numbered = [[cell for cell in row if re.search("[0-9]", cell)] for row in rows]
    decorated = sum(len(kept) < len(row) for kept, row in zip(numbered, rows, strict=True))
    is_even = len(set(map(len, numbered))) == 1 and len(numbered[0]) > 1
    return numbered if is_even and decorated <= min(2, len(rows) - 1) else None


def _is_evident(grid: NumberGrid) -> bool:
    """One line of numbers does not look like a grid, unless it counts up."""
    return min(grid.values.shape) > 1 or bool(grid.marks) or _counts_up(grid)


def _counts_up(line: NumberGrid) -> bool:
    steps = line.values.ravel()
    return bool((steps.min() == 1 or len(steps) > 2) and (abs(np.diff(steps)) == 1).all())


def _may_be_list(line: NumberGrid, hints: Hints) -> bool:
    size = line.values.size
    fills_a_rectangle = any(size % side == 0 for side in range(2, math.isqrt(size) + 1))
    return fills_a_rectangle and not (_counts_up(line) or hints.layout or hints.board)


def _is_figure(blank: Mask) -> bool:
    """Whether blank space outlines a figure, as no stuck walk does: large, symmetric, with no corners."""
    corners = blank[np.ix_(*[[0, -1]] * blank.ndim)]
    images = [np.flip(blank), *(np.flip(blank, axis) for axis in range(blank.ndim))]
    symmetric = any((image == blank).all() for image in images)
    return bool(symmetric and corners.all() and _MIN_FIGURE_GAPS <= blank.sum() < blank.size / 2)
