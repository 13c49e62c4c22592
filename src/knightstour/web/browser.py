"""Runs one job in the static site's Web Worker, as worker.py does for the server."""

import signal
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from knightstour.runtime.clock import Clock, progress
from knightstour.web.answers import answer
from knightstour.web.limits import MAX_SEARCH_SECONDS
from knightstour.web.replies import json_reply, undecided
from knightstour.web.stand_ins import install_for_counts


def run(name: str, body: str, tell: Callable[[str], None], is_cancelled: Callable[[], bool]) -> str:
    """The worker raises SIGINT a few times a second, as a chance to report or to stop."""
    if name == "count":
        install_for_counts()
    clock, latest = Clock(MAX_SEARCH_SECONDS), dict[str, Any]()

    def pause(_signal: int, frame: FrameType | None) -> None:
        if any("importlib" in caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame)):
            return  # A module that is stopped halfway may never load.
        if clock.expired or is_cancelled():
            raise KeyboardInterrupt
        tell(json_reply(latest).body.decode())

    try:
        signal.signal(signal.SIGINT, pause)
        with progress(lambda text, fraction: latest.update(text=text, fraction=fraction)):
            reply = answer(name, body.encode())
    except KeyboardInterrupt:
        late = f"the time limit of {clock.limit:g} s ran out, as a browser runs no compiled code"
        reply = undecided("time-limit", late) if clock.expired else undecided("cancelled", "it was cancelled")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return reply.body.decode()
