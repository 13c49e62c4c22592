"""Decide what kind of tour a file holds. Each reader offers readings, and the one that fits best wins."""

from __future__ import annotations

import contextlib
import math
import re
from dataclasses import replace

import numpy as np

from knightstour.model.errors import InputError, LimitError
from knightstour.read.algebraic import algebraic_readings
from knightstour.read.choosing import (
    best_reading,
    is_on_board,
    is_plausible,
    is_puzzle,
    last_resort,
    unknown_layout,
)
from knightstour.read.grids import Grid, grid_reading, is_grid_cell
from knightstour.read.hints import Hints, Reading, UnknownLayout
from knightstour.read.lists import text_readings
from knightstour.read.markup import without_exponents, without_html, without_types
from knightstour.read.orders import distinct_rows
from knightstour.read.saved import NPY_SIGNATURE, body_text, json_object, read_npy, saved_reading
from knightstour.read.source import Source, simplified
from knightstour.read.tables import Table, read_tables
from knightstour.read.values import VARIED, read_tour_array

_ROW_AND_COLUMN = re.compile(r"(?i)(?<![a-z0-9])r([0-9]{1,7})c([0-9]{1,7})(?![a-z0-9])")
_GRID_LINE = re.compile(r"(?m)^(?:[ \t|,]*+[0-9]++){3,}+[ \t|,]*+$")
_EMPTY_HEADER = re.compile(r"(?m)^[| ]++(?=\n[| :]*+-)")  # Markdown asks for a header row.
_MAX_TWICE_READ = 200_000  # Characters.
_SAMPLED_NUMBERS = 3_000
_SEVERAL_TOURS = "the input seems to hold several tours: give one tour a file"


def read_tour(data: bytes | str, hints: Hints) -> Reading:
    """The tour in a file's contents. The time is linear in their size."""
    if isinstance(data, bytes) and data.startswith(NPY_SIGNATURE):
        array = read_npy(data)
        # Tours are saved as 32-bit integers with 0 on the holes. In any other array a 0 may be unvisited.
        return read_tour_array(array, hints, zero_is_hole=array.dtype == "<i4")
    text = simplified(Source(data).text)
    if (fields := json_object(text)) is not None:
        if saved := saved_reading(fields, hints):
            return saved
        text = simplified(Source(body_text(fields)).text)
    text = without_exponents(without_types(without_html(text)))
    if _ROW_AND_COLUMN.search(text[:20_000]):
        text = _ROW_AND_COLUMN.sub(r"(\1,\2)", text)
    if re.search(r"[0-9][.,]? \.\.\.,? +[0-9]", text[:20_000]) and "[" in text[:200]:
        raise InputError("the array was printed with ... in place of some cells: save it whole")
    if not re.search("[0-9]", text):
        raise InputError("the input has no step numbers and no squares, so it is not a tour")
    try:
        return _written_twice(text, hints) or _read_text(text, hints)
    except UnknownLayout:
        if hints.board is not None:
            with contextlib.suppress(InputError):
                elsewhere = _read_text(text, replace(hints, board=None))
                if elsewhere.fills_board and not is_on_board(elsewhere, hints):
                    return elsewhere  # It is a tour of another board, and will be judged so.
        raise


def _read_text(text: str, hints: Hints) -> Reading:
    """A grid is plain to see. Only what is not one is tried as a list."""
    seen: list[Reading] = []
    grids, problem = _grids(text, hints)
    lines = [grid for grid in grids if min(grid.values.shape) == 1 and not grid.marks]
    tables = [grid for grid in grids if grid not in lines and (grid.variety >= VARIED or hints.layout)]
    as_grid = best_reading((grid_reading(grid, hints) for grid in tables), hints, seen)
    # Two columns, or a few numbers, may as well be a list.
    if as_grid and as_grid.fit(hints).fresh > 4 and as_grid.attempt.board.shape[-1] > 2:
        return as_grid
    if seen and tables[0].marks and is_puzzle(seen[0]):
        return seen[0]
    as_list, list_problem = _as_list(text, hints, seen)
    if problem and as_list and as_list.option == ("layout", "grid") and as_list.fit(hints).share < 1:
        raise problem  # It is a grid with a bad cell, and not one that was written flat.
    if as_line := next(filter(None, (_as_line(line, as_list, hints) for line in lines)), None):
        return as_line
    if found := best_reading(filter(None, [as_grid, as_list]), hints, []) or last_resort(seen, hints):
        return found
    if any(grid.values.ndim > 2 and grid.variety < VARIED for grid in grids):
        raise InputError(_SEVERAL_TOURS)
    raise problem or list_problem or unknown_layout(seen, hints)


def _as_list(text: str, hints: Hints, seen: list[Reading]) -> tuple[Reading | None, InputError | None]:
    """The best list in chess notation, or else in numbers; or what is wrong with it."""
    found, problem = None, None
    for readings in (algebraic_readings, text_readings):
        try:
            found = found or best_reading(readings(text, hints), hints, seen)
        except LimitError:
            raise
        except InputError as error:
            problem = problem or error
    if any(_is_several_tours(reading) and is_plausible(reading, hints) for reading in seen):
        raise InputError(_SEVERAL_TOURS)
    return found, problem


def _as_line(line: Grid, as_list: Reading | None, hints: Hints) -> Reading | None:
    """A rook tours any line of numbers, so a board of one row is believed only where no other is filled."""
    in_order = (abs(np.diff(line.values.ravel())) == 1).all()
    if line.variety < 1 or (as_list and as_list.fills_board and not in_order):
        return None
    reading = grid_reading(line, hints)
    is_whole = reading.fit(hints).share == 1 and reading.attempt.steps[-1] == line.values.size
    return reading if is_whole and (is_on_board(reading, hints) or not as_list) else None


def _grids(text: str, hints: Hints) -> tuple[list[Grid], InputError | None]:
    """The grids that the text may hold, or what is wrong with it if it looks like one but is not."""
    numbers = re.findall(r"(?<![0-9.+-])0*[1-9][0-9]*+(?:\.[0-9]+)?", text[: 20 * _SAMPLED_NUMBERS])
    varied = len(set(numbers)) >= VARIED * len(numbers)
    # A long list of coordinates is spared the trouble of being read as a grid.
    if not hints.allows("grid") or not (varied or hints.layout or len(numbers) < _SAMPLED_NUMBERS):
        return [], None
    try:
        grids = [Grid.from_table(table) for table in _tables(text, hints)]
    except LimitError:
        raise
    except InputError as error:
        return [], error if (varied and len(numbers) > 5) or hints.layout else None
    return [grid for grid in grids if (grid.values > 0).any() or (grid.values == 0).sum() == 1], None


def _tables(text: str, hints: Hints) -> list[Table]:
    """A given board settles how the rows are stacked into layers, and whether empty margins belong to it."""
    tables = read_tables(text, is_grid_cell, hints.labels)
    if hints.board is None:
        return [whole] if (whole := _with_blank_edges(text, tables[0], hints)) else tables
    shape = hints.board.shape
    if tables[0].delimiter and len(tables[0].cells) < math.prod(shape):
        tables += read_tables(text, is_grid_cell, hints.labels, keep_empty=True)
    stackable = [
        table for table in tables if table.shape[-1] == shape[-1] and len(table.cells) == math.prod(shape)
    ]
    return [replace(stackable[0], shape=shape)] if stackable else tables


def _with_blank_edges(text: str, table: Table, hints: Hints) -> Table | None:
    """Empty cells between bars were drawn on purpose, unlike the margins of a spreadsheet."""
    if table.delimiter != "|" or len(table.shape) > 2 or len(text) > _MAX_TWICE_READ:
        return None
    whole = read_tables(_EMPTY_HEADER.sub("", text), is_grid_cell, hints.labels, keep_empty=True)[0]
    filled = np.argwhere(np.array(whole.cells).reshape(whole.shape) != "")
    is_padded = tuple(np.ptp(filled, axis=0) + 1) == table.shape != whole.shape
    return whole if is_padded else None


def _written_twice(text: str, hints: Hints) -> Reading | None:
    """A program may print its tour as a list and as a grid, and the two may disagree."""
    rows = _GRID_LINE.findall(text) if len(text) < _MAX_TWICE_READ else []
    if len(rows) < 2 or len(re.findall("[0-9]+", rest := _GRID_LINE.sub("", text))) < 8:
        return None
    with contextlib.suppress(InputError):
        grid = _read_text("\n".join(rows), replace(hints, layout="grid"))
        listed = _read_text(rest, replace(hints, layout=None if hints.layout == "grid" else hints.layout))
        if listed.option != grid.option and listed.attempt.board.shape == grid.attempt.board.shape:
            if hints.layout == "grid":
                return grid.noted(("the list beside it left out",))
            listed = listed.noted(("the grid beside it left out",))
            return replace(listed, rivals=(*listed.rivals, grid))
    return None


def _is_several_tours(reading: Reading) -> bool:
    """Whether the list visits every square, and then every square again."""
    squares, size = reading.attempt.squares, reading.attempt.board.size
    if size < 4 or len(squares) < 2 * size - 1:
        return False
    return all(len(distinct_rows(part)[0]) >= size - 1 for part in (squares[:size], squares[-size:]))
