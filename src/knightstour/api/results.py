"""What results have in common.

A result has `as_json()`. To be saved, it has a `figure()` as a Drawn does, or else it is a Document.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, ClassVar

from knightstour.model.display import Display
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.outcome.words import listed
from knightstour.write.destination import check_writable, whole_file

File = str | os.PathLike[str]
_WIDEST_COLUMN = 40
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Drawn:
    """A result that is saved, and shown in a notebook, as its `figure()`."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"

    def _repr_svg_(self) -> str | None:
        return Display.svg(self)


class Document:
    """A result that writes itself, in any of its `formats`."""

    formats: ClassVar[tuple[str, ...]]
    has_look: ClassVar[bool] = False  # Whether it takes the keywords of `draw`.

    @classmethod
    def check_file(cls, file: Path) -> None:
        """Fail now, not after the work, if such a result cannot be saved there."""
        if format_of(file) not in cls.formats:
            extensions = listed([f".{format}" for format in cls.formats], joiner="or")
            raise InputError(f"cannot write {file}: the extension for this result is {extensions}")
        check_writable(file)

    def save(self, file: File, **style: Any) -> None:
        """Write the file, whole or not at all, in the format that its extension names."""
        if style and not self.has_look:
            raise InputError("this result has no look to choose", Advice("Leave out {}", next(iter(style))))
        self.check_file(path := as_path(file))
        with whole_file(path) as stream:
            self._write(format_of(path), stream, **style)

    def _write(self, format: str, stream: IO[bytes]) -> None:
        raise NotImplementedError


def as_path(file: File) -> Path:
    if not isinstance(file, str | os.PathLike) or "\0" in os.fspath(file):
        raise InputError(f"{quoted(file)} is not a file name")
    return Path(file)


def format_of(file: Path) -> str:
    return file.suffix.lower().removeprefix(".")


def aligned(rows: Sequence[Sequence[str]], left: int = 0) -> Iterator[str]:
    """The lines of a table. The first `left` columns are flush left, and the others flush right."""
    widths = [min(_WIDEST_COLUMN, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = [*map(str.ljust, row[:left], widths), *map(str.rjust, row[left:], widths[left:])]
        yield "  ".join(cells).rstrip()


def printable(text: str) -> str:
    """Control characters written as escapes, so that a file's name cannot steer a terminal or end a row."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
