"""Sets the process up, so that the command behaves alike on every system."""

import _thread
import atexit
import errno
import gc
import glob
import io
import os
import signal
import sys
import threading
from typing import Any, NoReturn

_READER_LEFT = 141  # The exit code that a POSIX shell reports for SIGPIPE.
stop_signals: list[int] = []  # Those that have come, other than Ctrl-C's. The first gives the exit code.


class _Stopped(SystemExit, KeyboardInterrupt):
    """Whatever keeps its work at Ctrl-C keeps it at this too. If nothing catches it, the end is quiet."""


def prepare_process() -> None:
    """Call this once, before `sys.argv` is read."""
    if sys.platform == "win32":
        _make_up_for_windows()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            _prepare_stream(stream)
    if hasattr(signal, "SIGPIPE") and not {"serve", "count"} & set(sys.argv[1:2]):
        # End quietly when the reader of a pipe leaves. Commands that use sockets must outlive a lost peer.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # `nohup` asks to ignore one.
            signal.signal(number, _stop)
    sys.unraisablehook = _repeat_a_dropped_stop
    # Hunting for cycles of garbage among the imported modules would take a quarter of a short run.
    atexit.register(gc.freeze)
    if sys.argv[1:2] in (["solve"], ["count"]):
        gc.set_threshold(100_000)


def _make_up_for_windows() -> None:
    """Its shells leave wildcards to the program, and it has no signal for a pipe whose reader has left."""
    sys.argv[1:] = [word for argument in sys.argv[1:] for word in _expanded(argument)]
    if sys.stdout and not sys.stdout.isatty():
        pipe = io.BufferedWriter(_Pipe(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(pipe, sys.stdout.encoding)


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.EPIPE):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # Else Python tries again as it ends.
            raise SystemExit(_READER_LEFT) from None


def _prepare_stream(stream: io.TextIOWrapper) -> None:
    """Files and pipes get UTF-8 and LF, whatever the system's habit."""
    if not stream.isatty():
        stream.reconfigure(encoding=None if os.environ.get("PYTHONIOENCODING") else "utf-8", newline="\n")
    stream.reconfigure(errors="backslashreplace")


def _stop(number: int, _frame: object) -> NoReturn:
    """Unwind as for Ctrl-C, which saves the work so far, removes scratch files and stops child processes."""
    signal.signal(number, lambda *_: None)  # `timeout` sends two: the second must not cut the saving short.
    stop_signals.append(number)
    raise _Stopped(128 + number)


def _repeat_a_dropped_stop(dropped: Any) -> None:
    """Python drops an exception that is raised in a destructor or in a callback from C."""
    if not isinstance(dropped.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(dropped)
        return
    number: int = signal.SIGINT
    if stop_signals:
        number = stop_signals[-1]
        signal.signal(number, _stop)
    again = threading.Timer(0.1, _thread.interrupt_main, [number])
    again.daemon = True
    again.start()


def _expanded(argument: str) -> list[str]:
    return (sorted(glob.glob(argument)) if "*" in argument else []) or [argument]
