"""Words as a shape that suits a leaper: heavy, rounded letters that stand well apart."""

import unicodedata
from importlib.resources import files

import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from knightstour.drawing.palette import BLACK
from knightstour.drawing.raster import paint
from knightstour.drawing.scene import Scene, Text
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.read.pictures.silhouettes import bounds
from knightstour.runtime.arrays import Mask

MAX_LETTERS = 100
TYPE_SIZE = 200  # Pixels, as are the next three.
_LINE, _SPACE, _GAP = 270, 50, 8
_HEAVY_FACE = str(files("reportlab") / "fonts" / "VeraBd.ttf")
_ROUNDING = ImageFilter.GaussianBlur(5)
# Other scripts join their letters, or run leftwards, so they are set a line at a time.
_SEPARATE_LETTERS = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\p{Common}\p{Inherited}]*")


def lettering(text: str) -> Image.Image:
    """Black on white, with each line centred."""
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"the text must be a word or a few, not {quoted(text)}")
    if len(text) > MAX_LETTERS:
        raise LimitError(f"the text is past the limit of {MAX_LETTERS} characters")
    lines = [" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines()]
    rows = [_line(line) for line in lines if line]
    ink = np.zeros((_LINE * len(rows), max(row.shape[1] for row in rows)), bool)
    for band, row in zip(np.split(ink, len(rows)), rows, strict=True):
        left = (ink.shape[1] - row.shape[1]) // 2
        band[:, left : left + row.shape[1]] = row
    if not ink.any():
        raise InputError(f"the text {quoted(text)} has no letter that shows")
    return Image.fromarray(~ink[bounds(ink)])


def _line(text: str) -> Mask:
    is_western = text.isprintable() and text.encode("cp1252", "ignore").decode("cp1252") == text
    letters = regex.findall(r"\X", text) if _SEPARATE_LETTERS.fullmatch(text) else [text]
    return np.hstack([np.pad(_inked(letter, is_western), ((0, 0), (_GAP, _GAP))) for letter in letters])


def _inked(letters: str, is_western: bool) -> Mask:
    """Western letters have the same heavy face everywhere. Others have the boldest that is installed."""
    width = 2 * TYPE_SIZE * (len(letters) + 1)
    text = Text(width / 2, _LINE / 2, letters, TYPE_SIZE, BLACK, bold=True)
    if is_western:
        picture, face = Image.new("L", (width, _LINE), "white"), ImageFont.truetype(_HEAVY_FACE, TYPE_SIZE)
        ImageDraw.Draw(picture).text((text.x, text.baseline), letters, BLACK, face, "ms")
    else:
        picture = paint(Scene(width, _LINE, [text], ""), 1, 1).convert("L")
    ink = np.asarray(picture.filter(_ROUNDING)) < 140  # A little past half way, which adds weight.
    return ink[:, bounds(ink)[1]] if ink.any() else ink[:, :_SPACE]
