"""The jobs of Design: a board from a picture or text, and its tour and its starts."""

import base64

from knightstour.api.inputs import board_from_image, board_from_text
from knightstour.api.solving import solve, starts
from knightstour.drawing.subjects import tour_figure
from knightstour.model.errors import InputError
from knightstour.model.piece import KNIGHT
from knightstour.web.fields import Fields, require_showable
from knightstour.web.limits import MAX_SEARCH_SECONDS
from knightstour.web.views import Json, cells, layout, view


def shape_job(fields: Fields) -> Json:
    if "image" in fields:
        try:
            png = base64.b64decode(fields.text("image"), validate=True)
        except ValueError:
            raise InputError("the image must be a PNG in base 64") from None
        board = board_from_image(png, fields.number("side"))
    else:
        board = board_from_text(fields.text("text") + "\n")  # With a line break, it cannot be a name.
    require_showable(board.shape)
    return {"status": "found", "layout": layout(board, KNIGHT)}


def solve_job(fields: Fields) -> Json:
    request = fields.request()
    tour = solve(
        request.board,
        piece=request.piece,
        closed=request.closed,
        trim=fields.flag("trim"),
        seed=fields.number("seed"),
        time_limit=MAX_SEARCH_SECONDS,
    )
    ends = f"from {tour.board.name(tour[0])} to {tour.board.name(tour[-1])}"
    return {"status": "found", "text": f"All {len(tour):,} squares, {ends}"} | view(tour_figure(tour))


def starts_job(fields: Fields) -> Json:
    """The map is for choosing a start, so it sets aside any that is chosen already."""
    request = fields.request()
    board = request.board.replace(clues={step: at for step, at in request.board.clues.items() if step > 1})
    squares = starts(board, piece=request.piece, closed=request.closed, time_limit=MAX_SEARCH_SECONDS)
    return {"status": "found", "scene": {"chosen": cells(squares, board)}}
