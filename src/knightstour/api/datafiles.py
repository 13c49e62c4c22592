"""Results as .txt, .csv, .json and .npy."""

from __future__ import annotations

import json
import math
from typing import IO, Any

import numpy as np

from knightstour.drawing.figure import Figure
from knightstour.drawing.terminal import cell_texts
from knightstour.model.board import Board
from knightstour.model.squares import Square
from knightstour.model.tour import CHUNK, Tour
from knightstour.outcome.errors import InputError
from knightstour.runtime.clock import report
from knightstour.runtime.machine import require_memory
from knightstour.write import writers


def write_tour(tour: Tour, format: str, stream: IO[bytes]) -> None:
    def stretch(first: int) -> Any:
        report("writing", first / len(tour))
        return tour.path(first, first + CHUNK)

    if not tour.board.drawable:
        _write_names(tour, format, stream)
    elif format == "json":
        writers.write_json(
            tour.board, tour.piece, tour.closed, map(stretch, range(0, len(tour), CHUNK)), stream
        )
    elif format == "npy":
        writers.write_npy(tour.board, lambda window: tour.grid(*window), stream)
    else:
        writers.write_grid(tour.board, lambda window: tour.grid(*window), format, stream)


def write_figure(figure: Figure, format: str, stream: IO[bytes]) -> None:
    if figure.link_weights is not None:
        raise InputError(f"a count by move is drawn as .svg, .png or .pdf, not .{format}")
    board = figure.board
    require_memory(16 * math.prod(board.shape), f"the grid of the {board}")
    has_words = bool(figure.labels) or figure.heat is not None
    if format in ("txt", "csv") and has_words:
        writers.write_words(board, cell_texts(figure), format, stream)
    elif format in ("txt", "csv"):
        writers.write_grid(board, figure.grid().__getitem__, format, stream)
        if not figure.each_part():
            writers.write_rules(board, stream)
    elif figure.path is None and not figure.parts:
        raise InputError(
            f"a .{format} file holds a path, and there is none here: use .txt, .csv or a picture"
        )
    elif format == "npy":
        writers.write_npy(board, figure.grid().__getitem__, stream)
    else:
        writers.write_json(board, figure.piece, figure.closed, [np.asarray(figure.path)], stream)


def _write_names(tour: Tour, format: str, stream: IO[bytes]) -> None:
    """A tour of a user's own graph has no grid, so its vertices go one to a line."""
    if format == "json":
        stream.write(json.dumps(tour.as_json()).encode() + b"\n")
    else:
        names: dict[Square, str] = {(place, 0): str(vertex) for place, vertex in enumerate(tour)}
        writers.write_words(Board((len(tour), 1)), names, format, stream)
