"""The result goes to stdout; notes and progress go to stderr."""

import json
import math
import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from knightstour.runtime.clock import COMPILING, Clock, progress

_QUIET_SECONDS = 0.4  # Quick work shows no bar.
_FIRST_LOG_SECONDS = 10
_SHORTEST_LOG_GAP, _LONGEST_LOG_GAP = 30, 300


def say(text: str) -> None:
    _bar.wipe()
    print(text)


def note(text: str) -> None:
    with suppress(OSError):  # A log that cannot be written is no reason to lose the work.
        _bar.wipe()
        print(text, file=sys.stderr)


def json_text(fields: Mapping[str, object]) -> str:
    return json.dumps(_with_exact_twins(fields))


def print_json(fields: Mapping[str, object]) -> None:
    say(json_text(fields))


def _with_exact_twins(value: object) -> object:
    """Beside each field NAME with an integer that JavaScript would round, NAME_exact has decimal strings."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
        return [_with_exact_twins(entry) for entry in value]
    if not isinstance(value, Mapping):
        return value
    fields = {}
    for name, field in value.items():
        fields[name] = _with_exact_twins(field)
        if name != "path" and _would_be_rounded(field):  # A path is long, and only a small board's is shown.
            fields[f"{name}_exact"] = _as_strings(field)
    return fields


def _would_be_rounded(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_would_be_rounded, value))
    return isinstance(value, int) and abs(value) >= 2**53


def _as_strings(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_as_strings(entry) for entry in value]
    return str(value) if isinstance(value, int) else value


def use_colour() -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and sys.stdout.isatty() and _enable_colour_codes()


def _enable_colour_codes() -> bool:
    """Whether the terminal obeys them. The classic Windows console does so only when asked."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        virtual_terminal_processing = 4
        system, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        return bool(
            system.GetConsoleMode(console, ctypes.byref(mode))
            and system.SetConsoleMode(console, mode.value | virtual_terminal_processing)
        )
    return True


class _Bar:
    """One line of the terminal, rewritten in place, and wiped before anything else is printed."""

    def __init__(self) -> None:
        self.next_time = 0.0
        self._line: Any = None

    def show(self, text: str, fraction: float | None) -> None:
        if time.monotonic() < self.next_time and text != COMPILING:
            return
        self.next_time = time.monotonic() + 0.1
        if self._line is None:
            from tqdm import tqdm

            tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a killed process leaves behind.
            self._line = tqdm(total=1, leave=False, dynamic_ncols=True, bar_format="{desc}")
        self._line.bar_format = "{desc}" if fraction is None else "|{bar:20}| {percentage:3.0f}% {desc}"
        self._line.n = fraction or 0
        self._line.set_description_str(text)

    def wipe(self) -> None:
        if self._line is not None:
            self._line.close()
            self._line = None


_bar = _Bar()


class _Log:
    """A line now and then, for a file or a pipe. The gaps grow with the run, to keep the log short."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._next_time: float = _FIRST_LOG_SECONDS
        self._latest_fraction = math.inf
        self._task_began = (0.0, 0.0)  # The time and the fraction, which is above 0 if the task is resumed.

    def show(self, text: str, fraction: float | None) -> None:
        now = self._clock.elapsed
        if fraction is not None:
            if fraction < self._latest_fraction:
                self._task_began = (now, fraction)
            self._latest_fraction = fraction
        if now < self._next_time or text == COMPILING:
            return
        self._next_time = now + min(max(now / 10, _SHORTEST_LOG_GAP), _LONGEST_LOG_GAP)
        outlook = "" if fraction is None else f" ({self._outlook(now, fraction)})"
        note(f"[{timedelta(seconds=round(now))}] {text}{outlook}")

    def _outlook(self, now: float, fraction: float) -> str:
        began, first_fraction = self._task_began
        if not first_fraction < fraction < 1:
            return f"{fraction:.0%} done"
        seconds_left = (now - began) * (1 - fraction) / (fraction - first_fraction)
        return f"{fraction:.0%} done, about {_duration(seconds_left)} left"


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{math.ceil(seconds)} s"


def _has_room_for_a_bar() -> bool:
    """A container's terminal may say that it has no lines, and tqdm then draws nothing."""
    with suppress(OSError):
        return os.get_terminal_size(sys.stderr.fileno()).lines > 0
    return sys.stderr.isatty()


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the engines' progress while the block runs: as a bar if stderr is a terminal, else as a log."""
    _bar.next_time = time.monotonic() + _QUIET_SECONDS
    try:
        with progress(_bar.show if _has_room_for_a_bar() else _Log(Clock()).show):
            yield
    finally:
        _bar.wipe()
