"""What a long job has found so far. It goes to the page with each report of progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_latest: dict[str, Any] = {}


@contextmanager
def previews() -> Iterator[Callable[[dict[str, Any]], None]]:
    """Gives the block a function that sets the preview. A worker runs one job at a time."""
    try:
        yield lambda answer: _latest.update(preview=answer)
    finally:
        _latest.clear()


def latest_preview() -> dict[str, Any]:
    return _latest
