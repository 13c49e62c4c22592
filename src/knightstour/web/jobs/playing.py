"""The jobs of Play: the legal moves, the board as a text file, and whether a game can still be won."""

import numpy as np

import knightstour as kt
from knightstour.drawing.figure import Figure
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.outcome.errors import InputError, NoTour
from knightstour.runtime.clock import Clock
from knightstour.solving.starts import viable_entries
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_SEARCH_SECONDS
from knightstour.web.views import Json, file_view
from knightstour.write.layouts import cells, layout, playable_layout


def board_job(fields: Fields) -> Json:
    request = fields.request()
    described = playable_layout(request) if fields.flag("moves") else layout(request.board, request.piece)
    return {"status": "found", "layout": described}


def export_job(fields: Fields) -> Json:
    """The numbers on a board, as a text file. The page copies its own pictures."""
    request = fields.request()
    path, steps = fields.squares("path", request.board.shape), fields.numbers("steps")
    if steps and len(steps) != len(path):
        raise InputError("there must be one step for each square of the path")
    figure = Figure(
        request.board, path=np.array(path) if path else None, steps=np.array(steps) if steps else None
    )
    return file_view(figure, fields, "txt")


def read_entries(fields: Fields, request: Request) -> list[tuple[int, Square]]:
    """What the player has entered, in that order: a `path` from step 1, or `entries` of any steps."""
    board = request.board
    entries = [*enumerate(fields.squares("path", board.shape), 1), *fields.steps("entries", board.shape)]
    known = dict(board.clues)
    for step, square in entries:
        if known.setdefault(step, square) != square:
            raise InputError(f"step {step} cannot be both {board.name(known[step])} and {board.name(square)}")
    return entries


def outlook_job(fields: Fields) -> Json:
    """A checked tour that fits the entries, or else the first entry after which there is none."""
    request, clock = fields.request(), Clock(MAX_SEARCH_SECONDS)
    entries = read_entries(fields, request)
    try:
        tour = kt.solve(request.with_clues(dict(entries)), time_limit=MAX_SEARCH_SECONDS)
    except NoTour:
        kt.solve(request, time_limit=MAX_SEARCH_SECONDS)  # If this fails too, the puzzle is at fault.
        return {"status": "lost", "lostFrom": viable_entries(request, entries, clock) + 1}
    return {"status": "found", "path": cells(tour.path(), request.board)}
