"""Words as a shape that suits a leaper: heavy, rounded letters that stand well apart."""

import unicodedata
from importlib.resources import files

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from knightstour.drawing.palette import BLACK
from knightstour.drawing.raster import paint
from knightstour.drawing.scene import Scene, Text
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.read.pictures.silhouettes import bounds

MAX_LETTERS = 100
TYPE_SIZE = 200  # Pixels, as are the next three.
_LINE, _GAP, _ROUNDING = 270, 6, 5
_INKED = 150  # Of 255. A little past half way, which adds weight.
_HEAVY_FACE = str(files("reportlab") / "fonts" / "VeraBd.ttf")


def lettering(text: str) -> Image.Image:
    """Black on white, with each line centred."""
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"the text must be a word or a few, not {quoted(text)}")
    if len(text) > MAX_LETTERS:
        raise LimitError(f"the text is past the limit of {MAX_LETTERS} characters")
    lines = [" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines()]
    width = 2 * TYPE_SIZE * (1 + max(map(len, lines)))
    rounded = (_line(line, width).filter(ImageFilter.GaussianBlur(_ROUNDING)) for line in lines if line)
    ink = np.vstack([np.asarray(line) < _INKED for line in rounded])
    if not ink.any():
        raise InputError(f"the text {quoted(text)} has no letter that shows")
    return Image.fromarray(~ink[bounds(ink)])


def _line(line: str, width: int) -> Image.Image:
    """Western letters have the same heavy face everywhere. Others have the boldest that is installed."""
    text = Text(width / 2, _LINE / 2, line, TYPE_SIZE, BLACK, bold=True)
    if not line.isprintable() or line.encode("cp1252", "ignore").decode("cp1252") != line:
        try:
            return paint(Scene(width, _LINE, [text], ""), 1, 1).convert("L")
        except InputError:  # Its advice to save as SVG would not help a shape.
            raise InputError(f"no installed font has every letter of {quoted(line)}: install one") from None
    picture = Image.new("L", (width, _LINE), "white")
    face = ImageFont.truetype(_HEAVY_FACE, TYPE_SIZE, layout_engine=ImageFont.Layout.BASIC)
    left = text.left(face.getlength(line) + _GAP * len(line))
    for count, letter in enumerate(line, 1):
        right = left + face.getlength(line[:count]) + _GAP * count
        ImageDraw.Draw(picture).text((right, text.baseline), letter, BLACK, face, "rs")
    return picture
