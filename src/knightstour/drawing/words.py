"""Text by its rough measure, which needs no font: how wide it is, and where its lines break."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from knightstour.drawing.scene import Text

LETTER_WIDTH = 0.58  # Of the type size: a little over the average of the usual sans-serif faces.
TITLE_SIZE, CAPTION_SIZE = 17, 13
_LINE_SPACING = 1.4
_LONGEST_LINE = 110
_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"


def text_width(text: str) -> int:
    """Columns of a terminal: none for a combining mark, two for a wide letter."""
    visible = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in visible)


def runs_leftwards(text: str) -> bool:
    """Whether the first letter with a direction of its own is Hebrew, Arabic or the like."""
    kinds = map(unicodedata.bidirectional, text)
    return next((kind for kind in kinds if kind in ("L", "R", "AL")), "L") != "L"


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Lines that fit the width in pixels. Each keeps the direction of the whole, whatever it begins with."""
    columns = min(_LONGEST_LINE, width / ((0.93 + 0.3 * _share_of_capitals(text)) * LETTER_WIDTH * size))
    lines = textwrap.wrap(text, max(1, int(columns * len(text) / max(1, text_width(text)))))
    leftwards = runs_leftwards(text)
    mark = _RIGHT_TO_LEFT_MARK if leftwards else _LEFT_TO_RIGHT_MARK
    return [line if runs_leftwards(line) == leftwards else mark + line for line in lines]


def _share_of_capitals(text: str) -> float:
    """Beyond the few that any sentence has."""
    return max(0, sum(map(str.isupper, text)) / max(1, len(text)) - 0.15)


def height_of(lines: Sequence[str], size: float) -> float:
    """The height that the lines take."""
    return len(lines) * size * _LINE_SPACING


def paragraph(lines: Sequence[str], look: Text) -> Iterator[Text]:
    """The lines one under another. `look` gives their type, their `x`, and the top of the first."""
    for number, line in enumerate(lines):
        yield replace(look, text=line, y=look.y + (number + 0.5) * look.size * _LINE_SPACING)
