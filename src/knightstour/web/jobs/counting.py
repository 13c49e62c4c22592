"""The job that counts a puzzle's tours, if that fits the page's time and memory."""

import knightstour as kt
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.web.fields import Fields
from knightstour.web.limits import MAX_JOB_BYTES, MAX_SEARCH_SECONDS
from knightstour.web.views import Json, as_control

_MEMORY = MAX_JOB_BYTES * 2 // 3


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
