"""The job of Watch: a run as a list of events."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import knightstour as kt
from knightstour import Event
from knightstour.check.legality import is_move
from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.runtime.clock import Clock
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_EVENT_MOVES, MAX_EVENTS, MAX_EXHIBIT_SECONDS, MAX_SEARCH_SECONDS
from knightstour.web.views import Json
from knightstour.write.layouts import cells, layout

_SEEDS_TO_TRY = 100
_MOST_SQUARES_TO_TRY = 36  # On a larger board, next to no run of backtracking is short.
_SECONDS_FOR_A_LOOP = 4.0


def watch_job(fields: Fields) -> Json:
    request = replace(fields.request(), symmetry=None)  # No method that can be watched keeps one.
    method, seed = fields.text("method", "auto"), fields.number("seed")
    if method == "auto":
        events = list(_walk(request, fields))
    elif method == "neural" and (obstacle := _no_loop(request)):
        events = [obstacle]
    else:
        if fields.flag("ending") and seed is not None and request.board.size <= _MOST_SQUARES_TO_TRY:
            seed = _seed_that_ends(request, method, seed)
        events = list(_first_part(_run(request, method, seed)))
    return {
        "status": "found",
        "layout": layout(request.board, request.piece),
        "events": [_described(event, request) for event in events],
        "seed": seed,
    }


def _run(request: Request, method: Any, seed: int | None) -> Iterator[Event]:
    return kt.watch(request, method, seed=seed, time_limit=MAX_EXHIBIT_SECONDS)


def _seed_that_ends(request: Request, method: str, first: int) -> int:
    """The next seed whose run is short enough to be shown to its end, or `first` if none is found soon."""
    clock = Clock(MAX_EXHIBIT_SECONDS)
    for seed in range(first, first + _SEEDS_TO_TRY):
        if next(islice(_run(request, method, seed), MAX_EVENTS, None), None) is None:
            return seed
        if clock.expired:
            break
    return first


def _no_loop(request: Request) -> Event | None:
    """The network makes only closed tours, so where there is none it has nothing to find."""
    _run(request, "neural", None)  # Refuses what the network cannot take.
    try:
        kt.solve(request, closed=True, time_limit=_SECONDS_FOR_A_LOOP)
    except NoTour as proof:
        if request.closed:
            return Event("impossible", proof.reason.squares, text=proof.reason.text)
        return Event("undecided", text=f"The network makes only closed tours. {proof.reason.text}")
    except Undecided:
        pass
    return None


def _walk(request: Request, fields: Fields) -> Iterator[Event]:
    """A tour, step by step. One that the page hands over goes through the solver too, which checks it."""
    path = fields.squares("path", request.board.shape)
    try:
        tour = kt.solve(request, path=path, seed=fields.number("seed"), time_limit=MAX_SEARCH_SECONDS)
    except NoTour as proof:
        yield Event("impossible", proof.reason.squares, text=proof.reason.text)
    else:
        yield from (Event("step", (square,)) for square in tour[:-1])
        yield Event("found", tuple(tour))


def _first_part(events: Iterator[Event]) -> Iterator[Event]:
    moves = 0
    for event in islice(events, MAX_EVENTS):
        yield event
        if (moves := moves + len(event.added) + len(event.removed)) > MAX_EVENT_MOVES:
            break
    if next(events, None):
        limit = f"{MAX_EVENT_MOVES:,} switched moves" if moves > MAX_EVENT_MOVES else f"{MAX_EVENTS:,} events"
        yield Event(
            "undecided", text=f"the method was still at work after {limit}, the most that the page shows"
        )


def _described(event: Event, request: Request) -> Json:
    board, squares = request.board, event.squares
    described = event.as_json()
    for name in {"squares", "added", "removed"} & set(described):
        described[name] = cells(described[name], board)
    if event.kind == "found":
        described["closed"] = len(squares) > 2 and is_move(board, request.piece, squares[-1], squares[0])
    return described
