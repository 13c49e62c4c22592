"""A way for a front end to see each better tour while the search goes on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from knightstour.model.tour import Tour

watcher: ContextVar[Callable[[Tour], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def improvements(callback: Callable[[Tour], None]) -> Iterator[None]:
    """Within the block, a search calls `callback(tour)` with its best so far, up to four times a second."""
    token = watcher.set(callback)
    try:
        yield
    finally:
        watcher.reset(token)
