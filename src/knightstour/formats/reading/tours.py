"""Decide what kind of tour a file holds. Each reader offers readings, and the one that fits best wins."""

from __future__ import annotations

import contextlib
import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from knightstour.formats.reading.algebraic import algebraic_reading
from knightstour.formats.reading.coordinates import (
    coordinate_reading,
    find_tuples,
    flat_readings,
    number_readings,
)
from knightstour.formats.reading.decoding import decode, require_cells, simplified
from knightstour.formats.reading.grids import Grid, grid_reading, is_grid_cell
from knightstour.formats.reading.hints import Hints, Reading
from knightstour.formats.reading.markup import without_exponents, without_types
from knightstour.formats.reading.saved import NPY_SIGNATURE, body_text, json_object, read_npy, saved_reading
from knightstour.formats.reading.tables import Table, read_tables
from knightstour.model.errors import InputError, LimitError
from knightstour.model.squares import shape_name

_ROW_AND_COLUMN = re.compile(r"(?i)(?<![a-z0-9])r([0-9]{1,7})c([0-9]{1,7})(?![a-z0-9])")
_GRID_LINE = re.compile(r"(?m)^(?:[ \t|,]*+[0-9]++){3,}+[ \t|,]*+$")
_MAX_TWICE_READ = 200_000  # Characters.
_PLAUSIBLE = 0.5  # A layout is believed when at least this share of its moves is legal.
_VARIED = 0.6  # Step numbers are nearly all different. Coordinates repeat.
_SAMPLED_NUMBERS = 3_000


def read_tour(data: bytes | str, hints: Hints) -> Reading:
    """The tour in a file's contents. The time is linear in their size."""
    if isinstance(data, bytes) and data.startswith(NPY_SIGNATURE):
        return read_tour_array(read_npy(data), hints, zero_is_hole=True)
    text = simplified(decode(data))
    if (fields := json_object(text)) is not None:
        if saved := saved_reading(fields, hints):
            return saved
        text = simplified(decode(body_text(fields)))
    text = without_exponents(without_types(text))
    if _ROW_AND_COLUMN.search(text[:20_000]):
        text = _ROW_AND_COLUMN.sub(r"(\1,\2)", text)
    if re.search(r"[0-9][.,]? \.\.\.,? +[0-9]", text[:20_000]) and "[" in text[:200]:
        raise InputError("the array was printed with ... in place of some cells: save it whole")
    if not re.search("[0-9]", text):
        raise InputError("the input has no step numbers and no squares, so it is not a tour")
    if hints.layout == "grid" and len(re.findall(r"\([0-9]+, ?[0-9]+\)", text[:_MAX_TWICE_READ])) > 5:
        text = (
            "\n".join(_GRID_LINE.findall(text)) or text
        )  # A list of pairs beside the grid is not rows of it.
    if hints.allows("squares") and (squares := algebraic_reading(text, hints)):
        return _with_any_grid(squares, text, hints)
    return _read_numbers(text, hints, holes_unstated=fields is not None)


def _with_any_grid(listed: Reading, text: str, hints: Hints) -> Reading:
    """A program may print its tour twice, as a list and as a grid, and the two may disagree."""
    lines = _GRID_LINE.findall(text) if hints.layout is None and len(text) < _MAX_TWICE_READ else []
    with contextlib.suppress(InputError):
        grid = Grid.from_table(read_tables("\n".join(lines), is_grid_cell)[0])
        if grid.variety >= _VARIED and grid.values.shape == listed.attempt.board.shape:
            return replace(listed, rivals=(*listed.rivals, grid_reading(grid, hints)))
    return listed


def _read_numbers(text: str, hints: Hints, holes_unstated: bool) -> Reading:
    grids: list[Grid] = []
    problem = f"cannot read the input as {hints.layout or 'a grid or a move list'}"
    if hints.layout == "grid" or (hints.layout is None and not _repeats_a_lot(text)):
        try:
            tables = read_tables(text, is_grid_cell, hints.labels)
            grids = [Grid.from_table(table) for table in _on_board(tables, hints)]
        except LimitError:
            raise
        except InputError as error:
            problem = str(error)
    rowed = [grid for grid in grids if min(grid.values.shape) > 1 or grid.marks]
    readings = [_grid_reading(grid, hints, len(grids)) for grid in rowed if grid.variety >= _VARIED]
    if any(reading.fit(hints) >= _PLAUSIBLE for reading in readings):
        return _best(readings, hints)
    tuples = find_tuples(text) if hints.allows("pairs", "xy") else None
    if tuples is not None and (paired := coordinate_reading(tuples, hints, text, holes_unstated)):
        axes = paired.attempt.squares.shape[1]
        if hints.layout or paired.fit(hints) >= _PLAUSIBLE or (axes == 2 and not readings):
            return _with_any_grid(paired, text, hints)
    flat = flat_readings(text, hints)
    # A list that was wrapped into lines must prove itself. One on a single line is nothing else.
    if not (hints.layout == "indices" or (grids and not rowed)):
        flat = [reading for reading in flat if reading.fit(hints) >= 0.8 and len(reading.attempt.steps) > 5]
    for line in grids if flat and not rowed and hints.layout is None else ():
        # A rook tours any line of numbers, so a board of one row is believed only where no other fits.
        reading, steps = _grid_reading(line, hints, 2), np.diff(line.values.ravel())
        if reading.fit(hints) == 1 and (min(flat[0].attempt.board.shape) == 1 or (abs(steps) == 1).all()):
            return reading
    if readings or flat:
        return _best(readings + flat, hints)
    if any(grid.values.ndim > 2 for grid in rowed) and not hints.layout:
        raise InputError("the input seems to hold several tours: give one tour a file")
    if rowed:
        return grid_reading(rowed[0], hints)
    raise InputError(problem)


def _repeats_a_lot(text: str) -> bool:
    """A quick look that spares a long list of coordinates the trouble of being read as a grid."""
    numbers = re.findall(r"(?<![0-9.+-])0*[1-9][0-9]*+(?:\.[0-9]+)?", text[: 20 * _SAMPLED_NUMBERS])
    short_lines = len(text) < 40 * text.count("\n") or text[:3000].count(",") < 3 * len(
        re.findall("[(\\[]", text[:3000])
    )
    return short_lines and len(numbers) > _SAMPLED_NUMBERS and 2 * len(set(numbers)) < len(numbers)


def _on_board(tables: list[Table], hints: Hints) -> list[Table]:
    """A given board settles which table is meant, and how its rows are stacked into layers."""
    if hints.board is None:
        return tables
    shape = hints.board.shape
    stackable = [
        table for table in tables if table.shape[-1] == shape[-1] and len(table.cells) == math.prod(shape)
    ]
    return [replace(stackable[0], shape=shape)] if stackable else tables


def _grid_reading(grid: Grid, hints: Hints, choices: int) -> Reading:
    reading = grid_reading(grid, hints)
    return reading if choices == 1 else replace(reading, flag=f"--board {shape_name(grid.values.shape)}")


def _best(readings: list[Reading], hints: Hints) -> Reading:
    """The reading with most legal moves, if it is plausible; else the likeliest layout."""
    fits = [reading.fit(hints) for reading in readings]
    best = readings[int(np.argmax(fits))] if max(fits) >= _PLAUSIBLE else readings[0]
    likely = [
        other for other, fit in zip(readings, fits, strict=True) if fit >= _PLAUSIBLE or other is readings[0]
    ]
    others = [other for other in likely if other.text != best.text]
    return replace(best, rivals=(*best.rivals, *others))


def read_tour_array(array: np.ndarray[Any, Any], hints: Hints, zero_is_hole: bool = False) -> Reading:
    """A grid of step numbers, or a path with one square a row."""
    if array.dtype.kind not in "iuf" or array.size == 0 or array.ndim == 0:
        raise InputError("a tour is a grid of step numbers or a list of squares, and this array is neither")
    blank = np.isnan(array)
    numbers = np.where(blank, -1, array) if blank.any() else array
    if (abs(numbers.astype(float)) > 1e15).any() or (array.dtype.kind == "f" and (numbers % 1 != 0).any()):
        raise InputError("the array must hold whole numbers, of at most 15 digits")
    numbers = numbers.astype(np.int64)
    if numbers.ndim == 1:
        if not (readings := number_readings(numbers, hints)):
            raise InputError("cannot read the list of numbers as a tour")
        return _best(readings, hints)
    marks = {mark: mask for mark, mask in (("nan", blank), ("-1", (numbers < 0) & ~blank)) if mask.any()}
    grid = Grid(numbers.clip(min=-1), marks, zero_is_hole=zero_is_hole)
    listed = numbers.ndim == 2 and numbers.shape[1] > 1 and hints.allows("pairs", "xy")
    on_board = hints.board is not None and hints.board.shape == numbers.shape
    if listed and (hints.layout or (grid.variety < _VARIED and not on_board) or numbers.shape[1] == 2):
        paired = coordinate_reading(numbers, hints, holes_unstated=True)
        sure = hints.layout or (numbers.shape[1] == 2 and grid.variety < _VARIED)
        if paired and (sure or (paired.fit(hints) >= _PLAUSIBLE and not (on_board and grid.variety == 1))):
            return paired
    require_cells(numbers.shape)
    return grid_reading(grid, hints)
