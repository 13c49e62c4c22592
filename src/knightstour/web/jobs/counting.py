"""The job that counts a puzzle's tours, if that fits the page's time and memory."""

from knightstour.api.counting import count, forecast
from knightstour.model.errors import InputError, LimitError
from knightstour.model.request import Request
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_JOB_BYTES, MAX_SEARCH_SECONDS
from knightstour.web.views import Json

_MEMORY = MAX_JOB_BYTES * 2 // 3


def count_job(fields: Fields) -> Json:
    request = fields.request()
    if _is_too_large(request):
        return _declined("it needs more time or memory than the page allows. Try --plan")
    try:
        total = count(
            request.board,
            piece=request.piece,
            closed=request.closed,
            time_limit=MAX_SEARCH_SECONDS,
            memory=_MEMORY,
        )
    except LimitError as limit:
        return _declined(str(limit))
    return {"status": "found"} | total.as_json()


def _is_too_large(request: Request) -> bool:
    try:
        needs = forecast(request.board, piece=request.piece, closed=request.closed, memory=_MEMORY)
    except InputError:
        return False  # No sweep fits, but a search may: `count` decides.
    return needs.disk > 0 or needs.seconds > MAX_SEARCH_SECONDS


def _declined(text: str) -> Json:
    """An answer and not an error, since the page also counts unasked."""
    text = text.replace("Try --", "In a terminal, try knightstour count --")
    return {"status": "undecided", "reason": {"kind": "limit", "text": text}}
