"""Type for PNG and GIF: Pillow's own face for plain text, and a system font for any other letters."""

from __future__ import annotations

import shutil
import subprocess
import unicodedata
from functools import lru_cache

from PIL import ImageFont

from knightstour.model.errors import InputError, quoted

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Where there is no fontconfig to ask: the wide-ranging faces of macOS and Windows.
_USUAL_FILES = (
    "Arial Unicode.ttf",
    "segoeui.ttf",
    "Nirmala.ttf",
    "Nirmala.ttc",
    "msyh.ttc",
    "DejaVuSans.ttf",
)
_NO_LETTER = "\U0010fffd"  # Every font draws this as its missing-letter box.


def font_for(text: str, size: float) -> tuple[Font, str]:
    """A font that has all the letters, and the text to draw with it."""
    if text.isascii():
        return _font(None, size), text
    letters = "".join(sorted({letter for letter in text if unicodedata.category(letter)[0] not in "CZ"}))
    if file := _file_with(letters):
        return _font(file, size), text
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    if bare.isascii():  # A missing accent is better than a missing picture.
        return _font(None, size), bare
    raise InputError(f"no installed font has the letters of {quoted(text)}: install one, or save as .svg")


@lru_cache(maxsize=64)
def _font(file: str | None, size: float) -> Font:
    return ImageFont.truetype(file, max(1, size)) if file else ImageFont.load_default(max(1, size))


@lru_cache(maxsize=4096)
def _file_with(letters: str) -> str | None:
    return next((file for file in (*_matched(letters), *_USUAL_FILES) if _has(file, letters)), None)


def _matched(letters: str) -> list[str]:
    if not (program := shutil.which("fc-match")):
        return []
    pattern = "sans-serif:charset=" + " ".join(f"{ord(letter):x}" for letter in letters)
    return subprocess.run(
        [program, "-f", "%{file}", pattern], capture_output=True, text=True
    ).stdout.splitlines()


def _has(file: str, letters: str) -> bool:
    try:
        font = ImageFont.truetype(file, 16, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        return False
    missing = bytes(font.getmask(_NO_LETTER))
    return all(bytes(font.getmask(letter)) != missing for letter in letters)
