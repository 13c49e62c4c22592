"""The job of Watch: a run as a list of events."""

from collections.abc import Iterator
from itertools import islice

from knightstour.api.classic import watch
from knightstour.api.solving import solve
from knightstour.model.errors import NoTour
from knightstour.model.legality import is_move
from knightstour.model.request import Request
from knightstour.solving.classic.events import Event
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_EVENT_MOVES, MAX_EVENTS, MAX_EXHIBIT_SECONDS, MAX_SEARCH_SECONDS
from knightstour.web.views import Json, cells, layout


def watch_job(fields: Fields) -> Json:
    request, method = fields.request(), fields.text("method", "auto")
    if method == "auto":
        events = _walk(request, fields)
    else:
        events = watch(
            request.board,
            method,
            piece=request.piece,
            closed=request.closed,
            seed=fields.number("seed"),
            time_limit=MAX_EXHIBIT_SECONDS,
        )
    described = [_described(event, request) for event in _first_part(events)]
    return {"status": "found", "layout": layout(request.board, request.piece), "events": described}


def _walk(request: Request, fields: Fields) -> Iterator[Event]:
    """A tour, step by step. One that the page hands over goes through the solver too, which checks it."""
    try:
        tour = solve(
            request.board,
            piece=request.piece,
            closed=request.closed,
            path=fields.squares("path", request.board.shape),
            seed=fields.number("seed"),
            time_limit=MAX_SEARCH_SECONDS,
        )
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
