"""Text beyond the built-in type, for PNG, GIF and PDF alike: installed fonts, shaped by HarfBuzz."""

import itertools
import re
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import regex
import uharfbuzz as harfbuzz
from bidi import get_display
from PIL import ImageFont

from knightstour.outcome.errors import InputError, quoted

# Where there is no fontconfig to ask: the wide-ranging faces of macOS and Windows.
_USUAL_BOLD_FILES = ("Arial Bold.ttf", "arialbd.ttf")
_USUAL_FILES = (
    "Arial.ttf",
    "arial.ttf",
    "Arial Unicode.ttf",
    "segoeui.ttf",
    "Nirmala.ttf",
    "Nirmala.ttc",
    "msyh.ttc",
    "malgun.ttf",
    "seguisym.ttf",
    "Apple Symbols.ttf",
    "DejaVuSans.ttf",
)


class Glyph(NamedTuple):
    """A letter's shape in a font, and its place: from the line's left end and up, in type sizes."""

    file: str
    number: int
    x: float
    y: float


class ShapedLine(NamedTuple):
    glyphs: list[Glyph]  # From the left.
    width: float


def typeset(text: str, bold: bool, built_in: str) -> ShapedLine | str:
    """The line as glyphs, or as text if its letters are all in the encoding of the built-in type."""
    text = " ".join(text.split())
    text = "".join("?" if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    if _can_encode(composed := unicodedata.normalize("NFC", text), built_in):
        return composed
    if line := _shaped(text, bold):
        return line
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    if _can_encode(bare, built_in):  # A missing accent is better than a missing picture.
        return bare
    missing = "".join(letter for letter in regex.findall(r"\X", text) if not _file_with(letter, bold))
    raise InputError(f"no installed font has the letters {quoted(missing)}: install one, or save as .svg")


@lru_cache(maxsize=64)
def font_in(file: str) -> Any:
    return harfbuzz.Font(harfbuzz.Face(Path(file).read_bytes()))


def _can_encode(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


@lru_cache(maxsize=4096)
def _shaped(text: str, bold: bool) -> ShapedLine | None:
    glyphs, x = [], 0.0
    for level, run, file in _runs_in_fonts(text, bold):
        if not file:
            return None
        font, buffer = font_in(file), harfbuzz.Buffer()
        buffer.add_str(run)
        buffer.direction = "rtl" if level % 2 else "ltr"
        buffer.flags = harfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        buffer.guess_segment_properties()
        harfbuzz.shape(font, buffer)
        size = font.face.upem
        for shape, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append(Glyph(file, shape.codepoint, x + place.x_offset / size, place.y_offset / size))
            x += place.x_advance / size
    return ShapedLine(glyphs, x)


def _runs_in_fonts(text: str, bold: bool) -> Iterator[tuple[int, str, str | None]]:
    """The runs from the left, each with a font. What the font of a run's words lacks is found one by one."""
    for level, run in runs_from_the_left(text):
        main = _file_with(regex.sub(r"\p{So}", "", run), bold)
        letters = regex.findall(r"\X", run)
        fonts = [main if main and _has(main, letter) else _file_with(letter, bold) for letter in letters]
        groups = itertools.groupby(zip(fonts, letters, strict=True), lambda pair: pair[0])
        pieces = [(level, "".join(letter for _, letter in group), file) for file, group in groups]
        yield from reversed(pieces) if level % 2 else pieces


def runs_from_the_left(text: str) -> list[tuple[int, str]]:
    """The line's runs, each with its level, in the order in which they stand."""
    runs = list(_runs(text))
    for least in range(max(level for level, _ in runs), 0, -1):
        runs = list(_turned(runs, least))
    return runs


def _turned(runs: list[tuple[int, str]], least: int) -> Iterator[tuple[int, str]]:
    """The runs, with each stretch of that level or higher in reverse order."""
    for is_high, group in itertools.groupby(runs, lambda run: run[0] >= least):
        stretch = list(group)
        yield from reversed(stretch) if is_high else stretch


def _runs(text: str) -> Iterator[tuple[int, str]]:
    """Stretches of one level and one script, as HarfBuzz needs them. A sign goes with the letter before."""
    scripts = list(map(_script, text))
    current = next(filter(None, scripts), None)
    for place, script in enumerate(scripts):
        scripts[place] = current = script or current
    letters = zip(_levels(text), scripts, text, strict=True)
    for (level, _), run in itertools.groupby(letters, lambda letter: letter[:2]):
        yield level, "".join(letter for _, _, letter in run)


def _levels(text: str) -> list[int]:
    """Each letter's level in the Unicode Bidirectional Algorithm: even runs rightwards, and odd leftwards."""
    # The library gives levels only in this report, with one for each byte of UTF-8.
    report = str(get_display(text, debug=True)).rpartition("levels:")[2]
    of_byte = re.findall("[0-9]+", report)
    first_bytes = itertools.accumulate((len(letter.encode()) for letter in text[:-1]), initial=0)
    return [int(of_byte[byte]) for byte in first_bytes]


def _script(letter: str) -> str | None:
    buffer = harfbuzz.Buffer()
    buffer.add_str(letter)
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return script


def fonts_with(text: str, bold: bool) -> Iterator[str]:
    """The fonts that have all the letters, best first."""
    return (file for file in _candidates(_codes(text), bold) if _has(file, text))


def _file_with(text: str, bold: bool) -> str | None:
    return next(fonts_with(text, bold), None)


def _has(file: str, text: str) -> bool:
    return all(map(font_in(file).get_nominal_glyph, _codes(text)))


def _codes(text: str) -> set[int]:
    """Joiners, marks of direction and the like need no glyph."""
    return set(map(ord, regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text)))


def _candidates(letters: set[int], bold: bool) -> Iterator[str]:
    if program := shutil.which("fc-match"):
        pattern = "Arial,sans-serif:outline=true:color=false:weight=" + ("bold" if bold else "regular")
        yield from _matched(program, pattern)  # The usual face first, as one answer serves all texts.
        charset = " ".join(f"{letter:x}" for letter in sorted(letters))
        yield from _matched(program, f"{pattern}:charset={charset}")
    for name in (*_USUAL_BOLD_FILES, *_USUAL_FILES) if bold else _USUAL_FILES:
        yield from _located(name)
    yield str(files("reportlab") / "fonts" / ("VeraBd.ttf" if bold else "Vera.ttf"))  # It is always there.


@lru_cache(maxsize=4096)
def _matched(program: str, pattern: str) -> list[str]:
    answer = subprocess.run([program, "-f", "%{file}", pattern], capture_output=True, text=True)
    return answer.stdout.splitlines()


@lru_cache
def _located(name: str) -> list[str]:
    """Pillow knows where each system keeps its fonts."""
    try:
        return [str(ImageFont.truetype(name).path)]
    except OSError:
        return []
