"""The result goes to stdout; notes and progress go to stderr."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from knightstour.model.clock import progress

_QUIET_SECONDS = 0.4  # Quick work shows no bar.
_BAR_WIDTH = 20


def note(text: str) -> None:
    print(text, file=sys.stderr)


def print_json(fields: Mapping[str, object]) -> None:
    print(json.dumps(fields))


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


class _Bar:
    """One line of the terminal, rewritten in place, and wiped before anything else is printed."""

    def __init__(self) -> None:
        self.next_time = time.monotonic() + _QUIET_SECONDS
        self.shown = False

    def show(self, text: str, fraction: float | None) -> None:
        if time.monotonic() < self.next_time and not text.startswith("compiling"):
            return
        self.next_time = time.monotonic() + 0.1
        if fraction is not None:
            filled = round(_BAR_WIDTH * fraction)
            text = f"[{'#' * filled:-<{_BAR_WIDTH}}] {fraction:4.0%} {text}"
        os.write(2, f"\r{text[: shutil.get_terminal_size().columns - 1]}\x1b[K".encode(errors="replace"))
        self.shown = True

    def wipe(self) -> None:
        if self.shown:
            os.write(2, b"\r\x1b[K")
            self.shown = False


class _WipingStream:
    def __init__(self, stream: object, bar: _Bar) -> None:
        self._stream = stream
        self._bar = bar

    def __getattr__(self, name: str) -> object:
        if name in ("write", "writelines", "buffer"):
            self._bar.wipe()
        return getattr(self._stream, name)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the engines' progress while the block runs, if stderr is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    bar, streams = _Bar(), (sys.stdout, sys.stderr)
    sys.stdout, sys.stderr = (_WipingStream(stream, bar) for stream in streams)
    try:
        with progress(bar.show):
            yield
    finally:
        bar.wipe()
        sys.stdout, sys.stderr = streams
