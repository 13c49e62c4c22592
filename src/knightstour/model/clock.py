"""Time limits and progress reports for long work."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real

from knightstour.model.errors import InputError, Undecided, quoted

Listener = Callable[[str, float | None], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def progress(listener: Listener) -> Iterator[None]:
    """Within the block, long work calls `listener(text, fraction)`; the fraction is None if unknown."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(text: str, fraction: float | None = None) -> None:
    if listener := _listener.get():
        listener(text, fraction)


class Clock:
    """A deadline. Engines work in short slices and call `check` between them, which also lets Ctrl-C in."""

    compiling_seconds = 0.0  # Compiling happens once an install, so it is not charged to any search.

    def __init__(self, limit: float | None = None) -> None:
        if limit is not None and not (isinstance(limit, Real) and limit > 0):
            raise InputError(f"the time limit must be a positive number of seconds, not {quoted(limit)}")
        self.limit = math.inf if limit is None else limit
        self._started = self._now()

    @staticmethod
    def _now() -> float:
        return time.monotonic() - Clock.compiling_seconds

    @property
    def elapsed(self) -> float:
        return self._now() - self._started

    @property
    def expired(self) -> bool:
        return self.elapsed > self.limit

    def check(self) -> None:
        if self.expired:
            raise Undecided(f"the time limit of {self.limit:g} s ran out")
