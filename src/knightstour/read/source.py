"""The one way in. A path, stdin, an open file, bytes and text all become a Source, which is read once."""

from __future__ import annotations

import io
import json
import math
import os
import re
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib import format as npy

from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.read.limits import MAX_CELLS, MAX_FILE_BYTES, require_bytes, require_short_text
from knightstour.read.workbooks import is_workbook, read_sheets

FORMATS = (
    "text, CSV, JSON, .npy and workbooks (.xlsx, .xls, .ods); for a board, also pictures and graphs "
    "(edge lists, matrices, TSPLIB, DIMACS, GraphML, GML, DOT, graph6)"
)
_UNREAD = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"%PDF": "a PDF document",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture",
    b"GIF8": "a GIF picture",
    b"\x1f\x8b": "compressed with gzip",
    b"BZh9": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"7z\xbc\xaf": "a 7z archive",
    b"\x80\x04\x95": "a Python pickle",
    b"\x80\x05\x95": "a Python pickle",
    b"MATLAB 5": "a MATLAB file",
    b"* GraphBase graph": "a Stanford GraphBase graph",
    b"%%MatrixMarket": "a Matrix Market file",
    b"*Vertices": "a Pajek graph",
}
# A grid is too short to tell a rare code page from a common one, so only the common ones compete.
_ENCODINGS = [
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (437, 866, 874, 932, 949, *range(1250, 1258))),
    *("koi8-r", "gb18030", "big5", "euc-jp"),
]
_HEBREW_SQUARE = re.compile(rb"(?<![\x80-\xffA-Za-z])[\xe0-\xfa][0-9]")
_MAX_NAME_LENGTH = 1024
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_LOOKALIKES = {"│┃║¦┆┊╎": "|", "−–—‐‑‒": "-", "“”„": '"', "‘’": "'", "،、": ",", "\ufe0f": ""}


@dataclass(frozen=True)
class Source:
    """What a file holds. `name` is "" for text that was given as it is. `encoding` overrules detection."""

    data: bytes | str = field(repr=False)
    name: str = ""
    encoding: str | None = None

    def __post_init__(self) -> None:
        require_bytes(len(self.data))

    @cached_property
    def text(self) -> str:
        """With Unix line ends and no invisible characters. Binary, empty and oversized input is refused."""
        text = _COLOUR_CODE.sub("", self._decoded[0]).rstrip("\x1a")
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if not text.isascii():
            text = re.sub("[\x85\u2028\u2029]", "\n", _INVISIBLE.sub("", text))
        if _CONTROL.search(text):
            raise _unread("binary data")
        if not text or text.isspace():
            raise InputError("the input is empty")
        require_short_text(text)
        return text

    @property
    def notes(self) -> tuple[str, ...]:
        """Phrases for the reading: the encoding, unless it is UTF-8, or the sheets of a workbook."""
        return self._decoded[1]

    @cached_property
    def sheets(self) -> dict[str, str]:
        """Each sheet that is not empty, as text with tabs. Only a workbook has any."""
        return read_sheets(self.data) if isinstance(self.data, bytes) and is_workbook(self.data) else {}

    @cached_property
    def array(self) -> np.ndarray[Any, Any] | None:
        """What a .npy file holds. Its header is checked first, since it can ask for any amount of memory."""
        if not (isinstance(self.data, bytes) and self.data.startswith(npy.MAGIC_PREFIX)):
            return None
        with blamed_on("the .npy file"):
            is_first_version = npy.read_magic(stream := io.BytesIO(self.data)) == (1, 0)
            read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
            shape, _, dtype = read_header(stream)
            if math.prod(shape) > 3 * MAX_CELLS:
                raise LimitError(f"the array is past the limit of {MAX_CELLS:,} cells")
            if dtype.kind not in "biuf":
                raise InputError("the .npy file holds objects or text, not numbers")
            return npy.read_array(io.BytesIO(self.data), allow_pickle=False)

    def mentions(self, word: str) -> bool:
        """Whether an ASCII word occurs, in any encoding. Unlike `text`, it may be asked of binary data."""
        if isinstance(self.data, str):
            return word in self.data
        return word.encode() in self.data.replace(b"\0", b"")

    def one_sheet(self) -> Source:
        """For a reader that takes one table. A sheet of notes has a single column, and is passed over."""
        if len(self.sheets) < 2:
            return self
        tables = [name for name, text in self.sheets.items() if "\t" in text]
        if len(tables) != 1:
            raise InputError(f"the workbook has {len(self.sheets)} sheets: save the one that you mean alone")
        return Source(self.sheets[tables[0]], self.name)

    @cached_property
    def _decoded(self) -> tuple[str, tuple[str, ...]]:
        if len(self.sheets) == 1:
            return next((text, (f"the sheet {quoted(name)}",)) for name, text in self.sheets.items())
        if self.sheets:
            titled = (f"Sheet: {name}\n{text}" for name, text in self.sheets.items())
            return "\n".join(titled), (f"a workbook of {len(self.sheets)} sheets",)
        head = self.data[:40] if isinstance(self.data, bytes) else self.data[:40].encode(errors="replace")
        for signature, kind in _UNREAD.items():
            if head.startswith(signature):
                raise _unread(kind)
        return (self.data, ()) if isinstance(self.data, str) else _decode(self.data, self.encoding)


def load(thing: Any, encoding: str | None = None) -> Source:
    """A Source from a path, `-` for stdin, an open file, bytes or text. What a file holds is never a name."""
    if isinstance(thing, Source):
        return thing
    if isinstance(thing, os.PathLike) or (isinstance(thing, str) and names_file(thing)):
        return Source(read_bytes(thing), os.fspath(thing), encoding)
    if not hasattr(thing, "read"):
        return Source(thing, "", encoding)
    try:
        return Source(thing.read(MAX_FILE_BYTES + 1), str(getattr(thing, "name", "")), encoding)
    except (OSError, UnicodeError, ValueError) as error:
        raise InputError(f"cannot read the open file: {error}") from None


def as_json_source(fields: Mapping[Any, Any]) -> Source:
    """A dict is read as the file that it would be."""

    def as_list(value: Any) -> Any:
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else list(value)

    try:
        return Source(json.dumps({str(key): value for key, value in fields.items()}, default=as_list))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read the dict: {error}") from None


def is_loadable(thing: object) -> bool:
    return isinstance(thing, Source | str | bytes | os.PathLike) or hasattr(thing, "read")


def names_file(text: str) -> bool:
    """Whether a string is meant as a file (or `-` for stdin), rather than being the contents of one."""
    if "\n" in text or "\r" in text or len(text) > _MAX_NAME_LENGTH or not text.strip():
        return False
    few_numbers = len(re.findall("[0-9]+", text)) < 4
    word = re.fullmatch(r"[\w.~/\\:-]*[^\W_][\w.~/\\:-]*", text) and few_numbers
    return (
        text == "-" or bool(word or re.search(r"\.[A-Za-z][A-Za-z0-9]{1,7}$", text)) or os.path.exists(text)
    )


def read_bytes(file: str | os.PathLike[str]) -> bytes:
    """The contents of a file, or of stdin for `-`."""
    try:
        if file == "-":
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if sys.stdin else b""
        else:
            with open(file, "rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot read {quoted(os.fspath(file))}: {cause}") from None
    require_bytes(len(data))
    return data


@contextmanager
def blamed_on(file: str) -> Iterator[None]:
    """Each library has errors of its own for a damaged file, and lets some of Python's through."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{file} is damaged: {quoted(str(error))}") from None


def simplified(text: str) -> str:
    """Digits of any script, typographic dashes, odd spaces and box-drawing bars, as their ASCII kin."""
    if text.isascii():
        return text
    table = {ord(odd): plain for odds, plain in _LOOKALIKES.items() for odd in odds}
    for character in set(text):
        if character.isdecimal():
            table[ord(character)] = str(unicodedata.decimal(character))
        elif unicodedata.category(character) == "Zs":
            table[ord(character)] = " "
        elif "！" <= character <= "～":
            table[ord(character)] = unicodedata.normalize("NFKC", character)
    return text.translate(table)


def _decode(data: bytes, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    if encoding is None:
        if b"\0" not in data:
            with suppress(UnicodeDecodeError):
                return data.decode("utf-8"), ()  # Nearly every file, and the detector takes 0.2 s to load.
            if len(_HEBREW_SQUARE.findall(data[:400])) >= 3:  # Lone letters tell the detector nothing.
                return _decode(data, "cp1255")
        import chardet

        guess = chardet.detect(data.rstrip(b"\x1a"), max_bytes=len(data), include_encodings=_ENCODINGS)
        if (encoding := guess["encoding"]) is None:
            raise _unread("binary data")
    try:
        return data.decode(encoding), (f"in the encoding {encoding}",)
    except UnicodeError:
        advice = Advice("Name its encoding with {}", "encoding")
        raise InputError(f"the input is cut short, or is not text in {encoding}", advice) from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"unknown encoding {quoted(encoding)}: name one such as utf-8 or cp1255") from None


def _unread(kind: str) -> InputError:
    return InputError(f"the input is {kind}, which is not read here. The formats are {FORMATS}")
