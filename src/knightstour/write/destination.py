"""Files that are written whole or not at all, and never at the cost of what was there to keep."""

from __future__ import annotations

import itertools
import os
import shutil
import signal
import stat
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from knightstour.outcome.errors import InputError, LimitError
from knightstour.runtime.machine import format_bytes


def check_writable(file: Path, size: int = 0) -> None:
    """Refuse a file that cannot be written, or whose `size` in bytes does not fit on its disk."""
    with _named_failures(file):
        target = Path(os.path.realpath(file))
        if target.is_dir():
            raise InputError(f"cannot write {file}: it is a folder")
        if not target.parent.is_dir():
            raise InputError(f"cannot write {file}: the folder {file.parent} does not exist")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {file}: the file is read-only")
        if _is_stream(target):
            return
        with _draft_beside(target) as trial:  # Only trying tells: permissions are not the whole story.
            trial.touch(exist_ok=False)
        if size > (free := shutil.disk_usage(target.parent).free):
            raise LimitError(
                f"{file} would take about {format_bytes(size)}, and its disk has {format_bytes(free)} free"
            )


def check_apart(files: Iterable[str | os.PathLike[str]], inputs: Iterable[object]) -> None:
    """Refuse a file that is named twice, or is one of the inputs, by whatever link or spelling.

    An input that is no file's name is passed over, and `-` is the file that stdin comes from.
    """
    read = {_identity(0 if one == "-" else one) for one in inputs if isinstance(one, str | os.PathLike)}
    written = set()
    for file in files:
        identity = _identity(file) or os.path.realpath(file)
        if identity in read:
            raise InputError(f"cannot write {file}: it is also the input, which would be lost")
        if identity in written:
            raise InputError(f"cannot write {file} twice: give each output a file of its own")
        written.add(identity)


def _identity(file: int | str | os.PathLike[str]) -> tuple[int, int] | None:
    """What all the names of one ordinary file share."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def place_for_partial(file: Path) -> Path:
    """The file, if that replaces nothing. Else a free name such as book.partial.pdf or book.partial-2.pdf."""
    if not file.is_file():
        return file
    marks = itertools.chain(["partial"], (f"partial-{number}" for number in itertools.count(2)))
    places = (file.with_stem(f"{file.stem}.{mark}") for mark in marks)
    return next(place for place in places if not os.path.lexists(place))


@contextmanager
def whole_file(file: Path) -> Iterator[IO[bytes]]:
    """A draft beside the file, which takes the file's place only if the block finishes."""
    with _named_failures(file):
        target = Path(os.path.realpath(file))  # A link stays a link.
        if _is_stream(target):
            with target.open("wb") as stream:
                yield stream
            return
        with _draft_beside(target) as draft:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)


def _is_stream(target: Path) -> bool:
    """A pipe or a device is written to, never replaced."""
    return target.exists() and not target.is_file()


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """A name for a hidden file, which is gone after the block, even if SIGTERM ends the program."""
    draft = target.with_name(f".knightstour-{os.urandom(6).hex()}.part")

    def remove_and_end(number: int, _frame: object) -> None:
        try:
            draft.unlink(missing_ok=True)
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    # Only the main thread may set a handler, and a program that has its own keeps it.
    in_main_thread = threading.current_thread() is threading.main_thread()
    on_guard = in_main_thread and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if on_guard:
        signal.signal(signal.SIGTERM, remove_and_end)
    try:
        yield draft
    finally:
        if on_guard:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        draft.unlink(missing_ok=True)


@contextmanager
def _named_failures(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {file}: {(error.strerror or str(error)).lower()}") from None
