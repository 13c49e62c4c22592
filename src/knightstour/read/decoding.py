"""From a file to plain text, whatever saved it, within stated limits."""

from __future__ import annotations

import codecs
import os
import re
import sys
import unicodedata

import numpy as np

from knightstour.model.errors import InputError, LimitError, quoted
from knightstour.model.limits import MAX_GRAPH_SQUARES
from knightstour.model.squares import Shape, shape_name

MAX_FILE_BYTES = 64 * 2**20
MAX_LINES = 1_200_000
MAX_WORDS = 9_000_000  # Two coordinates for each square of the largest board, and some to spare.
MAX_NESTING = 32
MAX_CELLS = MAX_GRAPH_SQUARES

_BOMS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive or a workbook (save the sheet as CSV)",
    b"\xd0\xcf\x11\xe0": "an Office document (save the sheet as CSV)",
    b"%PDF": "a PDF document",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8\xff": "a JPEG picture (convert it to PNG)",
    b"\x1f\x8b": "compressed with gzip",
}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_LOOKALIKES = {"│┃║¦┆┊╎": "|", "−–—‐‑‒": "-", "“”„": '"', "‘’": "'", "،、": ",", "\ufe0f": ""}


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
    _require_size(len(data))
    return data


def decode(data: bytes | str) -> str:
    """Text with Unix line ends and no invisible characters. Binary, empty and oversized input is refused."""
    _require_size(len(data))
    text = data if isinstance(data, str) else _guess_encoding(data)
    text = _COLOUR_CODE.sub("", text).rstrip("\x1a")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = re.sub("[\x85\u2028\u2029]", "\n", _INVISIBLE.sub("", text))
    if _CONTROL.search(text):
        raise InputError("the input is binary data, not text")
    if not text or text.isspace():
        raise InputError("the input is empty")
    if text.count("\n") > MAX_LINES:
        raise LimitError(f"the input is past the limit of {MAX_LINES:,} lines")
    _require_few_words(text)
    return text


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


def require_cells(shape: Shape) -> None:
    if np.prod(shape, dtype=object) > MAX_CELLS:
        raise LimitError(f"the input spans {shape_name(shape)} cells, and the limit is {MAX_CELLS:,}")


def _require_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(f"the input is past the limit of {MAX_FILE_BYTES // 2**20} MiB")


def _guess_encoding(data: bytes) -> str:
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise InputError(f"the input is {kind}, not text")
    encodings = [encoding for mark, encoding in _BOMS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:200]:
        encodings = ["utf-16-le" if data[1:200:2].count(0) > data[:200:2].count(0) else "utf-16-be"]
        if data[:200].count(0) * 4 < len(data[:200]):
            raise InputError("the input is binary data, not text")
    # Old Windows code pages: a Hebrew move list has letters from alef on, each just before a digit.
    hebrew = len(re.findall(rb"[\xe0-\xfa][0-9]", data[:400])) >= 3
    for encoding in encodings or ["utf-8", "cp1255" if hebrew else "cp1252", "cp437"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise InputError("the input is binary data, or text that was cut short")


def _require_few_words(text: str) -> None:
    """Check, at the speed of NumPy, what would make the readers slow or deep."""
    codes = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
    kinds = np.full(256, 0, np.int8)
    kinds[list(b"[({")], kinds[list(b"])}")] = 1, -1
    brackets = kinds[codes]
    brackets = brackets[brackets != 0]
    if len(brackets) > 2 * MAX_WORDS or np.cumsum(brackets, dtype=np.int32).max(initial=0) > MAX_NESTING:
        raise LimitError(f"the input's brackets are nested too deeply: the limit is {MAX_NESTING} levels")
    if len(codes) > MAX_WORDS:
        in_word = np.ones(256, bool)
        in_word[list(b" \t\n,;|[](){}-")] = False
        letters = in_word[codes]
        words = int(np.count_nonzero(letters[1:] & ~letters[:-1]))
        if max(words, *map(text.count, ",;|\t")) > MAX_WORDS:
            raise LimitError(f"the input is past the limit of {MAX_WORDS:,} numbers and words")
