"""The jobs of Explore: small parts of a tour that is never built.

Steps go out as decimal strings, since JavaScript's numbers are exact only up to 2^53.
"""

import re
from functools import lru_cache
from itertools import pairwise

import numpy as np

import knightstour as kt
from knightstour.api.inputs import whole_number
from knightstour.drawing.figure import Figure
from knightstour.model.board import Board
from knightstour.model.squares import Shape, shape_name
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.runtime.arrays import Ints
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_LOOKUP_SECONDS, MAX_WINDOW_SIDE
from knightstour.web.views import Json, file_view

_SAMPLES_A_SIDE = 24
_SHADES = 64
_MOST_NUMBERED = 6_000  # A view with more squares is too far out to show their steps.


def _read_tour(fields: Fields) -> Tour:
    if len(shape := fields.numbers("shape")) != 2:
        raise InputError("Explore shows boards with two sides")
    return _tour(tuple(shape), fields.flag("closed"), fields.number("seed"))


@lru_cache(maxsize=8)
def _tour(shape: Shape, closed: bool, seed: int | None) -> Tour:
    return kt.solve(Board(shape), closed=closed, seed=seed, time_limit=MAX_LOOKUP_SECONDS)


def _read_window(fields: Fields, tour: Tour, most: int | None = None) -> tuple[int, int, int, int]:
    if len(window := fields.numbers("window")) != 4:
        raise InputError("a window is [top, left, rows, columns]")
    top, left, rows, columns = window
    if min(rows, columns) < 1 or top + rows > tour.shape[0] or left + columns > tour.shape[1]:
        raise InputError(f"the window is empty, or not within the {shape_name(tour.shape)} board")
    if most and max(rows, columns) > most:
        raise LimitError(f"the window is past the limit of {most} squares a side: zoom in first")
    return top, left, rows, columns


def _successors(steps: Ints) -> Ints:
    """For each cell of a window, the cell of the next step, or -1 if that lies outside."""
    order = np.argsort(steps, axis=None)
    follows = np.diff(steps.flat[order]) == 1
    following = np.full(steps.size, -1)
    following[order[:-1][follows]] = order[1:][follows]
    return following


def _typed_square(text: str) -> str:
    """A name such as a1, or a row and a column, which may have commas between their thousands."""
    for reading in (text, re.sub(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", "", text)):
        if match := re.fullmatch(r"\(?([0-9]+)[,\s]+([0-9]+)\)?", reading):
            return ",".join(match.groups())
    if not text[:1].isalpha():
        raise InputError(f"cannot read {quoted(text)} as a row and a column: write them like 1,000, 25")
    return text


def locate_job(fields: Fields) -> Json:
    """The step on a square, or the square of a step."""
    tour = _read_tour(fields)
    if "step" in fields:
        digits = re.sub(r"[\s,_]", "", fields.text("step"))
        given = int(digits) if re.fullmatch("[0-9]{1,30}", digits) else fields.text("step")
        place = whole_number(given, "the step", 1, tour.board.size) - 1
    else:
        place = tour.index(_typed_square(fields.text("square")))
    return {"status": "found", "step": str(place + 1), "square": tour[place], "closed": tour.closed}


def window_job(fields: Fields) -> Json:
    tour = _read_tour(fields)
    top, left, rows, columns = window = _read_window(fields, tour, MAX_WINDOW_SIDE)
    steps = tour.grid(slice(top, top + rows), slice(left, left + columns))
    following = _successors(steps)
    if tour.closed and steps.min() == 1 and steps.max() == tour.board.size:
        following[steps.argmax()] = steps.argmin()
    return {
        "status": "found",
        "window": window,
        "next": following.tolist(),
        "shares": _shares(steps),
        "steps": list(map(str, steps.flat)) if steps.size <= _MOST_NUMBERED else None,
    }


def export_window_job(fields: Fields) -> Json:
    """The steps in a window, as a text file."""
    tour = _read_tour(fields)
    top, left, rows, columns = _read_window(fields, tour, MAX_WINDOW_SIDE)
    steps = tour.grid(slice(top, top + rows), slice(left, left + columns))
    labels = {square: str(step) for square, step in np.ndenumerate(steps)}
    return file_view(Figure(Board((rows, columns)), labels=labels), fields, "txt")


def sample_job(fields: Fields) -> Json:
    """A window of any size, cut into a few patches, with the order of the step in the middle of each."""
    tour = _read_tour(fields)
    top, left, height, width = _read_window(fields, tour)
    rows, columns = _cuts(top, height), _cuts(left, width)
    steps = [tour.index((row, column)) for row in _middles(rows) for column in _middles(columns)]
    return {"status": "found", "rows": rows, "columns": columns, "shares": _shares(np.array(steps))}


def _cuts(first: int, length: int) -> list[int]:
    return sorted({first + length * part // _SAMPLES_A_SIDE for part in range(_SAMPLES_A_SIDE + 1)})


def _middles(cuts: list[int]) -> list[int]:
    return [(low + high) // 2 for low, high in pairwise(cuts)]


def _shares(steps: Ints) -> list[float]:
    """Each step's rank among the others, from 0 to 1."""
    ranks = np.argsort(np.argsort(steps, axis=None))
    return list((ranks * _SHADES // steps.size / _SHADES).tolist())
