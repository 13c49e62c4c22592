"""The jobs of Design: a tour, another, a better one, one for each part, the starts, and the count."""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np

import knightstour as kt
from knightstour.check.tours import checked_tour
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, NoTour, Undecided
from knightstour.outcome.words import counted
from knightstour.runtime.clock import Clock
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_EXHIBIT_SECONDS, MAX_JOB_BYTES, MAX_SEARCH_SECONDS
from knightstour.web.views import Json, as_control, previews, tour_view
from knightstour.write.layouts import cells

_MEMORY = MAX_JOB_BYTES * 2 // 3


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


def count_job(fields: Fields) -> Json:
    request = fields.request()
    if _is_too_large(request):
        raise _declined("the count needs more time or memory than the page allows")
    try:
        total = kt.count(request, memory=_MEMORY, time_limit=MAX_SEARCH_SECONDS)
    except LimitError as limit:
        raise _declined(limit.worded(as_control).removesuffix(".")) from None
    return {"status": "found"} | total.as_json()


def _is_too_large(request: Request) -> bool:
    try:
        needs = kt.forecast(request, memory=_MEMORY, time_limit=MAX_SEARCH_SECONDS)
    except InputError:
        return False  # No one sweep fits, but a search may: counting decides.
    return needs.disk > 0 or needs.seconds > MAX_SEARCH_SECONDS


def _declined(text: str) -> Undecided:
    """Undecided and not an error, since the page also counts unasked."""
    return Undecided(f"{text}. The command line can count further, and can estimate", "limit")
