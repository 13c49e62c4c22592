"""From whatever a user gives as a tour to a reading of it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import IO, Any

import numpy as np

from knightstour.history.gallery import HistoricTour, find_historic
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.read.hints import Hints, Reading
from knightstour.read.limits import MAX_CELLS, require_cells
from knightstour.read.source import Source, as_json_source, is_loadable, load
from knightstour.read.tours.files import read_tours
from knightstour.read.tours.names import names_reading, read_names
from knightstour.read.tours.orders import Order
from knightstour.read.tours.paths import path_reading

TourLike = (
    str
    | bytes
    | os.PathLike[str]
    | IO[Any]
    | Tour
    | HistoricTour
    | Mapping[Any, Any]
    | Sequence[Any]
    | np.ndarray[Any, Any]
)
_MAX_GALLERY_NAME = 80


def read_attempts(source: TourLike | Source, hints: Hints) -> list[Reading]:
    """A reading of each tour that the source holds."""
    given = load_source(source)
    graph = hints.board if hints.board is not None and not hints.board.drawable else None
    if isinstance(given, HistoricTour):
        return [_as_given(given.tour, f"the gallery's {given.name}", hints)]
    if isinstance(given, Tour):
        return [_as_given(given, "a Tour", hints)]
    if isinstance(given, Mapping):
        given = as_json_source(given)
    if isinstance(given, Source):
        return read_tours(given, hints) if graph is None else [read_names(given.text, graph)]
    if not isinstance(given, Sequence | np.ndarray):
        raise InputError(
            f"cannot read {quoted(given)} as a tour: give text, a file, a grid or a list of squares"
        )
    if isinstance(given, Sequence) and len(given) > MAX_CELLS:
        raise LimitError(f"the list is past the limit of {MAX_CELLS:,} squares")
    return _read_values(given, hints) if graph is None else [names_reading(list(given), graph)]


def read_attempt(source: TourLike | Source, hints: Hints) -> Reading:
    """For work that has room for only one tour."""
    first, *others = read_attempts(source, hints)
    if others:
        raise InputError(f"the input holds {1 + len(others)} tours: give one tour a file")
    return first


def gallery_tour(text: str) -> HistoricTour | None:
    return find_historic(text) if len(text) < _MAX_GALLERY_NAME else None


def _read_values(values: Sequence[Any] | np.ndarray[Any, Any], hints: Hints) -> list[Reading]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("the rows of the list differ in length, or it is nested too deeply") from None
    if array.dtype.kind in "iuf":
        from knightstour.read.tours.arrays import read_array

        return [read_array(array, hints)]
    return read_tours(Source("\n".join(map(str, values)) if array.ndim == 1 else str(array.tolist())), hints)


def _as_given(tour: Tour, kind: str, hints: Hints) -> Reading:
    require_cells(tour.shape)
    board, given = tour.board, hints.board
    if given is not None and not given.drawable:
        return names_reading(list(tour), given)
    if given is not None and given.shape == tour.shape:
        board = given
    board = board.replace(topology=hints.topology or tour.board.topology)
    reading = path_reading(Order(tour.path()), tour.shape, kind, "pairs", replace(hints, board=board))
    if tour.closed and tour.board.required:  # Its closing move may be one of them.
        reading = replace(reading, attempt=replace(reading.attempt, returns=True))
    return replace(reading, piece=tour.piece)


def load_source(source: Any, encoding: str | None = None) -> Any:
    """The one rule for a file or a gallery name: a file of that name wins, then the gallery.

    Returns a Source, the HistoricTour, or the thing itself if it is neither a file nor text.
    """
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    if name and (entry := gallery_tour(name)) and not os.path.isfile(name):
        return entry
    return load(source, encoding) if is_loadable(source) else source
