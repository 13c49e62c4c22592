"""Time limits and progress reports for long work."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from numbers import Real

from knightstour.outcome.errors import InputError, Undecided, quoted
from knightstour.runtime.context import holding

COMPILING = "compiling (only on first use)"
Listener = Callable[[str, float | None], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def progress(listener: Listener) -> AbstractContextManager[None]:
    """Within the block, long work calls `listener(text, fraction)`; the fraction is None if unknown."""
    return holding(_listener, listener)


def report(text: str, fraction: float | None = None) -> None:
    if listener := _listener.get():
        listener(COMPILING if Clock.compiling_since else text, fraction)


class Clock:
    """A deadline. Engines work in short slices and call `check` between them, which also lets Ctrl-C in."""

    # Compiling happens once an install, so clocks stand still for it. It may be under way in another thread.
    compiling_seconds = 0.0
    compiling_since: float | None = None

    def __init__(self, limit: float | None = None) -> None:
        if limit is not None and not (isinstance(limit, Real) and limit > 0):
            raise InputError(f"the time limit must be a positive number of seconds, not {quoted(limit)}")
        self.limit = math.inf if limit is None else limit
        self._started = self._now()

    @staticmethod
    def _now() -> float:
        return (Clock.compiling_since or time.monotonic()) - Clock.compiling_seconds

    @property
    def elapsed(self) -> float:
        return self._now() - self._started

    @property
    def expired(self) -> bool:
        return self.elapsed > self.limit

    def check(self) -> None:
        if self.expired:
            raise Undecided(f"the time limit of {self.limit:g} s ran out")
