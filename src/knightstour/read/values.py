"""Tours given as Python values. Their shape says what they are, so nothing is ever left out of them."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.errors import InputError
from knightstour.model.limits import MAX_SIDES
from knightstour.read.choosing import best_reading, last_resort, unknown_layout
from knightstour.read.coordinates import coordinate_reading
from knightstour.read.grids import Grid, grid_reading
from knightstour.read.hints import Hints, Reading
from knightstour.read.indices import index_readings
from knightstour.read.limits import require_cells
from knightstour.read.lists import Numbers, number_readings
from knightstour.read.orders import Order

_MAX_RIVAL_NUMBERS = 50_000
VARIED = 0.6  # Step numbers are nearly all different. Coordinates repeat.


def read_tour_array(array: np.ndarray[Any, Any], hints: Hints, zero_is_hole: bool = False) -> Reading:
    """A grid of step numbers, or a path with one square a row."""
    if array.dtype.kind not in "iuf" or array.size == 0 or array.ndim == 0:
        raise InputError("a tour is a grid of step numbers or a list of squares, and this array is neither")
    blank = np.isnan(array)
    numbers = np.where(blank, -1, array) if blank.any() else array
    if (abs(numbers.astype(float)) > 1e15).any() or (array.dtype.kind == "f" and (numbers % 1 != 0).any()):
        raise InputError("the array must hold whole numbers, of at most 15 digits")
    numbers = numbers.astype(np.int64)
    if numbers.ndim == 1 or not hints.allows("grid", "pairs", "xy"):
        return _flat(numbers.ravel(), hints)
    marks = {mark: mask for mark, mask in (("nan", blank), ("-1", (numbers < 0) & ~blank)) if mask.any()}
    grid = Grid(numbers.clip(min=-1), marks, hole_marks=("0",) if zero_is_hole else ())
    if _is_path(numbers, grid, hints):
        reading = _as_path(numbers, hints)
    else:
        require_cells(numbers.shape)
        reading = grid_reading(grid, hints)
    fit = reading.fit(hints)
    if fit.illegal > fit.legal and hints.layout is None and numbers.size <= _MAX_RIVAL_NUMBERS:
        # Moves or successors, perhaps. That is a guess, so it is only offered.
        other = best_reading(number_readings(Numbers(numbers.ravel()), hints), hints, [])
        if other is not None and other.option[1] in ("moves", "successors", "indices"):
            return replace(reading, rivals=(*reading.rivals, other))
    return reading


def _flat(numbers: Ints, hints: Hints) -> Reading:
    """One number a square, unless only coordinates make sense of them."""
    seen: list[Reading] = []
    found = (
        best_reading(index_readings(numbers, None, hints), hints, seen)
        or best_reading(number_readings(Numbers(numbers), hints), hints, seen)
        or last_resort(seen, hints)
    )
    if found is None:
        raise unknown_layout(seen, hints)
    return found


def _is_path(numbers: Ints, grid: Grid, hints: Hints) -> bool:
    is_listed = numbers.ndim == 2 and 2 <= numbers.shape[1] <= MAX_SIDES
    axes = None if hints.board is None else len(hints.board.shape)
    if hints.layout in ("pairs", "xy") and not (is_listed and axes in (None, numbers.shape[1])):
        raise InputError("a list of squares has one row a square, and one column for each side of the board")
    if hints.layout or not is_listed or axes not in (None, numbers.shape[1]):
        return hints.layout in ("pairs", "xy")
    # Steps are all different, and count up with no gap. Coordinates hardly ever do.
    steps = np.sort(numbers[numbers > 0])
    counts_up = len(steps) > 0 and bool((steps == np.arange(1, len(steps) + 1)).all())
    if hints.board is not None and hints.board.shape != numbers.shape:
        return bool((numbers.max(axis=0) <= max(hints.board.shape)).all()) or grid.variety < VARIED
    if counts_up and len(steps) >= numbers.size - 1 and numbers.size > 4:
        return False
    if numbers.shape[1] == 2 and hints.board is None and not (counts_up and len(steps) == 4):
        return True
    if grid.variety < VARIED and hints.board is None:
        return True
    if not len(steps) or math.prod((numbers.max(axis=0) + 1).tolist()) > 10_000:
        return not len(steps)
    path_fit = _as_path(numbers, hints).fit(hints)
    return path_fit.share == 1 and (not counts_up or grid_reading(grid, hints).fit(hints).share < 1)


def _as_path(squares: Ints, hints: Hints) -> Reading:
    """Rows and columns count from 0, as everywhere in the library, unless from 1 they fill a whole board."""
    size = hints.board.size if hints.board else math.prod(squares.max(axis=0).tolist())
    reading = coordinate_reading(Order(squares), None, hints)
    if len(squares) >= size > 1:
        return reading
    usual = replace(hints, layout=hints.layout or "pairs", count_from=hints.count_from or 0)
    plain = coordinate_reading(Order(squares), None, usual)
    return replace(plain, rivals=reading.rivals) if plain.text == reading.text else plain
