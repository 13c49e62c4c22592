"""The jobs of Design: a tour, another, a better one, one for each part, and the working starts."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

import knightstour as kt
from knightstour.check.tours import checked_tour
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour
from knightstour.outcome.words import counted
from knightstour.runtime.clock import Clock
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_EXHIBIT_SECONDS, MAX_SEARCH_SECONDS
from knightstour.web.previews import previews
from knightstour.web.views import Json, tour_view
from knightstour.write.layouts import cells


def solve_job(fields: Fields) -> Json:
    """The solver's tour or, with a `path`, that one once it is checked."""
    request = fields.request()
    if fields.numbers("path"):
        return tour_view(_given_tour(fields, request))
    trim, seed = fields.flag("trim"), fields.number("seed")
    return tour_view(kt.solve(request, trim=trim, seed=seed, time_limit=MAX_SEARCH_SECONDS))


def _given_tour(fields: Fields, request: Request) -> Tour:
    path = np.array(fields.squares("path", request.board.shape))
    try:
        return checked_tour(request, path, "given")
    except AssertionError:  # For once the path is the user's, so a wrong one is no bug.
        raise InputError(f"the path that was given is not a {request}") from None


def another_job(fields: Fields) -> Json:
    """A tour that lacks at least one move of the given one, or the status "only" if there is none."""
    request, clock, seed = fields.request(), Clock(MAX_SEARCH_SECONDS), fields.number("seed")
    board, squares = request.board, list(_given_tour(fields, request))
    moves = [tuple(sorted(move)) for move in pairwise(squares + squares[:1] if request.closed else squares)]
    Random(seed).shuffle(moves)
    for move in moves:
        if move in board.required:
            continue
        clock.check()
        with suppress(NoTour):
            other = kt.solve(request, forbid=[move], seed=seed, time_limit=MAX_SEARCH_SECONDS)
            return tour_view(checked_tour(request, other.path(), "another"))
    return {"status": "only"}


def untangle_job(fields: Fields) -> Json:
    from knightstour.solving.best.scoring import Goal
    from knightstour.solving.best.search import best_tour, improvements

    request, goal = fields.request(), Goal(fields.text("measure", "turns"))
    first = _given_tour(fields, request)
    with previews() as preview, improvements(lambda tour: preview(tour_view(tour))):
        best = best_tour(request, goal, Clock(MAX_EXHIBIT_SECONDS), fields.number("seed"), first=first)
    return tour_view(best) | {"optimal": best.optimal}


def parts_job(fields: Fields) -> Json:
    request = fields.request()
    tours = kt.solve(request, parts=True, seed=fields.number("seed"), time_limit=MAX_SEARCH_SECONDS)
    left_out = f", which leave out {counted(len(tours.dropped), 'square')}" if tours.dropped else ""
    return {
        "status": "found",
        "title": counted(len(tours), "part"),
        "text": f"Each has a tour of its own, in its own colour{left_out}",
        "scene": {
            "parts": [cells(tour.path(), request.board) for tour in tours],
            "closed": all(tour.closed for tour in tours),
            "marked": cells(tours.dropped, request.board),
        },
    }


def starts_job(fields: Fields) -> Json:
    """The map is for choosing a start, so it sets aside any that is chosen already."""
    request = fields.request()
    board = request.board.replace(clues={step: at for step, at in request.board.clues.items() if step > 1})
    squares = kt.starts(replace(request, board=board), time_limit=MAX_SEARCH_SECONDS)
    return {"status": "found", "scene": {"chosen": cells(squares, board)}}
