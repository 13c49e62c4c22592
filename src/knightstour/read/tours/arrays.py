"""Tours given as arrays or Python lists. Their shape says what they are, so nothing is left out."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knightstour.model.limits import MAX_SIDES
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError
from knightstour.read.hints import Hints, Reading
from knightstour.read.limits import require_cells
from knightstour.read.tables.cells import whole_numbers
from knightstour.read.tours.choosing import choose, score
from knightstour.read.tours.coordinates import coordinate_reading
from knightstour.read.tours.lists import Numbers, number_readings
from knightstour.read.tours.numberings import NumberGrid, numberings
from knightstour.read.tours.orders import Order
from knightstour.runtime.arrays import Ints

_MAX_RIVAL_NUMBERS = 50_000
_MAX_DOUBTFUL_CELLS = 10_000  # Steps, if taken for coordinates, span a vast box.


def read_saved_array(array: np.ndarray[Any, Any], is_tagged: bool, hints: Hints) -> Reading:
    """Tours are saved with 0 on the holes. Without the tag that says so, a stuck path looks just the same."""
    reading = read_array(array, hints)
    holed = next((rival for rival in reading.rivals if rival.option == ("hole", "0")), None)
    if array.dtype != "<i4" or holed is None:
        return reading
    advice = (
        Advice("If the zeros are holes, say so with {}", "hole", "0"),
        Advice("If they are squares that were never visited, use {}", "hole", "none"),
    )
    return replace(holed, option=reading.option, assumed=() if is_tagged else advice)


def read_array(array: np.ndarray[Any, Any], hints: Hints) -> Reading:
    """A grid of step numbers, a path with one square a row, or one number a square."""
    if array.dtype.kind not in "iuf" or array.size == 0 or array.ndim == 0:
        raise InputError("a tour is a grid of step numbers or a list of squares, and this array is neither")
    blank = np.isnan(array)
    numbers = whole_numbers(np.where(blank, -1, array) if blank.any() else array)
    as_list = partial(number_readings, Numbers(numbers.ravel()))
    if numbers.ndim == 1 or not hints.allows("grid", "pairs", "xy"):
        return choose([as_list], hints)
    marks = {mark: mask for mark, mask in (("nan", blank), ("-1", (numbers < 0) & ~blank)) if mask.any()}
    readers = [partial(_as_grid, NumberGrid(numbers.clip(min=-1), marks)), partial(_as_path, numbers)]
    reading = choose(readers if _is_full_grid(numbers) else readers[::-1], hints, is_vouched=True)
    if score(reading, hints).share < 0.5 and hints.layout is None and numbers.size <= _MAX_RIVAL_NUMBERS:
        with suppress(InputError):  # Moves or successors, perhaps. That is a guess, so it is only offered.
            if (other := choose([as_list], hints)).option[1] in ("moves", "successors", "indices"):
                return replace(reading, rivals=(*reading.rivals, other))
    return reading


def _is_full_grid(numbers: Ints) -> bool:
    steps = np.arange(numbers.size) + (numbers.min() > 0)
    return numbers.size > 2 and np.array_equal(np.sort(numbers, axis=None), steps)


def _as_grid(grid: NumberGrid, hints: Hints) -> Iterator[Reading]:
    is_pairs = grid.values.shape[1:] == (2,) and not (hints.board and hints.board.shape == grid.values.shape)
    if hints.layout == "grid" or (not hints.layout and (not is_pairs or _is_full_grid(grid.values))):
        require_cells(grid.values.shape)
        yield from numberings(grid, hints)


def _as_path(squares: Ints, hints: Hints) -> Iterator[Reading]:
    """Rows and columns count from 0, as everywhere in the library, unless from 1 they fill a whole board."""
    axes = [len(hints.board.shape)] if hints.board else range(2, MAX_SIDES + 1)
    if squares.ndim != 2 or squares.shape[1] not in axes:
        if hints.layout in ("pairs", "xy"):
            raise InputError("a list of squares has a row for each square, and a column for each side")
        return
    span = math.prod(squares.max(axis=0).tolist())
    is_vast = squares.shape[1] > 2 and span > max(_MAX_DOUBTFUL_CELLS, len(squares))
    if hints.layout == "grid" or (is_vast and not (hints.layout or hints.board)):
        return
    reading = coordinate_reading(Order(squares), None, hints)
    if not len(squares) >= (hints.board.size if hints.board else span) > 1:
        usual = replace(hints, layout=hints.layout or "pairs", count_from=hints.count_from or 0)
        plain = coordinate_reading(Order(squares), None, usual)
        reading = replace(plain, rivals=reading.rivals) if plain.text == reading.text else plain
    yield replace(reading, evident=True)
