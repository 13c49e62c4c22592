"""Files that are written whole or not at all."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from knightstour.model.errors import InputError, LimitError
from knightstour.model.limits import format_bytes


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
        trial = _draft_name(target)  # Only trying tells: permissions are not the whole story.
        trial.touch(exist_ok=False)
        trial.unlink()
        if size > (free := shutil.disk_usage(target.parent).free):
            raise LimitError(
                f"{file} would take about {format_bytes(size)}, and its disk has {format_bytes(free)} free"
            )


@contextmanager
def whole_file(file: Path) -> Iterator[IO[bytes]]:
    """A draft beside the file, which takes the file's place only if the block finishes."""
    with _named_failures(file):
        target = Path(os.path.realpath(file))  # A link stays a link.
        if _is_stream(target):
            with target.open("wb") as stream:
                yield stream
            return
        draft = _draft_name(target)
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _is_stream(target: Path) -> bool:
    """A pipe or a device is written to, never replaced."""
    return target.exists() and not target.is_file()


def _draft_name(target: Path) -> Path:
    return target.with_name(f".knightstour-{os.urandom(6).hex()}.part")


@contextmanager
def _named_failures(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {file}: {(error.strerror or str(error)).lower()}") from None
