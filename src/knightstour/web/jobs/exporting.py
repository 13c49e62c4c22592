"""Files written by the same code as the command's. The page asks for text, and copies its own pictures."""

import numpy as np

from knightstour.api.output import render
from knightstour.drawing.figure import Figure
from knightstour.model.board import Board
from knightstour.outcome.errors import InputError, quoted
from knightstour.web.fields import Fields
from knightstour.web.jobs.exploring import read_tour, read_window, successors
from knightstour.web.limits import MAX_WINDOW_SIDE
from knightstour.web.views import Json, file_view

_FORMATS = ("svg", "png", "txt")


def export_job(fields: Fields) -> Json:
    """A file of a layout and a scene."""
    request = fields.request()
    board, shape = request.board, request.board.shape
    path, steps = fields.squares("path", shape), fields.numbers("steps")
    if steps and len(steps) != len(path):
        raise InputError("there must be one step for each square of the path")
    links = np.array(fields.squares("links", shape, 2)).reshape(-1, 2, len(shape))
    corners = np.array(fields.squares("blocks", shape, 2) if len(shape) == 2 else []).reshape(-1, 4).tolist()
    figure = Figure(
        board,
        request.piece,
        np.array(path) if path else None,
        request.closed,
        steps=np.array(steps) if steps else None,
        marked=fields.squares("marked", shape),
        wrong_steps=fields.numbers("wrongSteps"),
        chosen=fields.squares("chosen", shape),
        line_sums="sums" in fields and len(shape) == 2,
        links=links if len(links) else None,
        blocks=[(top, left, bottom - top + 1, right - left + 1) for top, left, bottom, right in corners],
    )
    return _file(figure, fields)


def export_window_job(fields: Fields) -> Json:
    """A file of a window on a huge tour: its steps as text, or its moves as a picture."""
    tour = read_tour(fields)
    top, left, rows, columns = read_window(fields, tour, MAX_WINDOW_SIDE)
    steps = tour.grid(slice(top, top + rows), slice(left, left + columns))
    board = Board((rows, columns))
    if fields.text("format") == "txt":
        return _file(
            Figure(board, labels={square: str(step) for square, step in np.ndenumerate(steps)}), fields
        )
    following = successors(steps)
    origins = np.flatnonzero(following >= 0)
    links = board.squares()[np.column_stack([origins, following[origins]])]
    caption = f"Rows {top:,} to {top + rows - 1:,}, columns {left:,} to {left + columns - 1:,}."
    return _file(
        Figure(board, links=links, title=f"Part of a tour of the {tour.board}", caption=caption), fields
    )


def _file(figure: Figure, fields: Fields) -> Json:
    if (format := fields.text("format")) not in _FORMATS:
        raise InputError(f"the format must be one of {', '.join(_FORMATS)}, not {quoted(format)}")
    return file_view(render(figure, format))
