"""The choices of how a picture looks, and how they are read from what users type."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from knightstour.outcome.errors import InputError, quoted

if TYPE_CHECKING:
    from PIL.Image import Image

StyleName = Literal["board", "line", "print"]

TRANSPARENT = "none"
LEAST_WIDTH, MOST_WIDTH = 5, 5_000  # Millimetres. A PDF page ends at 5,080.
MILLIMETRES = {"mm": 1, "cm": 10, "in": 25.4, "pt": 25.4 / 72}
_LENGTH = re.compile(r"\s*([0-9]*\.?[0-9]+)\s*(mm|cm|in|pt)?\s*", re.IGNORECASE)
_ONE_COLOUR = re.compile(r"[^\s,(]+(?:\([^)]*\))?")


class Stroke(NamedTuple):
    """The width of the path: in millimetres, or else in squares."""

    width: float
    in_millimetres: bool


@dataclass(frozen=True)
class Style:
    """The keywords of `draw` and `save`, once read. None leaves a choice to the picture's size and kind."""

    numbers: bool | None = None
    gradient: bool = True
    plotter: bool = False
    pixels: int | None = None
    title: str | None = None
    style: StyleName | None = None
    colour: tuple[str, ...] | None = None  # One ink, or the stops of a gradient.
    background: str | None = None
    stroke: Stroke | None = None
    tone: Image | None = None
    width: float | None = None  # Millimetres.
    paper: str | None = None  # A name, or width by height.
    rules: str | None = None
    per_page: int | None = None
    answers: bool | None = None  # By default a book has them, and a picture does not.
    answers_title: str | None = None
    coordinates: bool = False
    bound: bool | None = None  # By default a book of several sets is.
    author: str | None = None

    @property
    def bare(self) -> bool:
        """Whether the stroke is drawn alone."""
        return self.style == "line" or self.plotter or self.tone is not None


def read_width(given: object) -> float:
    """Millimetres, from a length such as "120mm" or "4in", or from a bare number of them."""
    number, unit = _length(given, "width", "120mm, 12cm or 4.5in")
    width = number * MILLIMETRES[unit or "mm"]
    if not LEAST_WIDTH <= width <= MOST_WIDTH:
        raise InputError(f"the width must be from {LEAST_WIDTH} to {MOST_WIDTH:,} mm, not {quoted(given)}")
    return width


def read_stroke(given: object) -> Stroke:
    number, unit = _length(given, "stroke", "0.5mm, or 0.2 for a fifth of a square")
    stroke = Stroke(number * MILLIMETRES[unit], True) if unit else Stroke(number, False)
    if not 0 < stroke.width <= (100 if unit else 1):
        raise InputError(f"the stroke must be over 0, and at most 1 square or 100 mm, not {quoted(given)}")
    return stroke


def _length(given: object, name: str, examples: str) -> tuple[float, str | None]:
    found = _LENGTH.fullmatch(str(given))
    if not found or not math.isfinite(float(found[1])):
        raise InputError(f"cannot read {quoted(given)} as the {name}: write it like {examples}")
    return float(found[1]), found[2] and found[2].lower()


def read_colours(given: object) -> tuple[str, ...]:
    """One colour, or several: in a list, or split by commas or spaces."""
    names = _ONE_COLOUR.findall(given) if isinstance(given, str) else given
    if not isinstance(names, list | tuple) or not names or not all(isinstance(name, str) for name in names):
        raise _no_colour(given)
    return tuple(map(_read_colour, names))


def read_background(given: object) -> str:
    return TRANSPARENT if str(given).lower() in (TRANSPARENT, "transparent") else _read_colour(given)


def _read_colour(given: object) -> str:
    """As #rrggbb, so that nothing else that users type gets into a file."""
    from PIL import ImageColor

    if not isinstance(given, str):
        raise _no_colour(given)
    try:  # A shell takes a bare # for a comment, so it may be left out.
        channels = ImageColor.getrgb(f"#{given}" if re.fullmatch("[0-9a-fA-F]{6}", given) else given.strip())
        if len(channels) == 3:
            return "#" + bytes(channels).hex()
    except ValueError:
        pass
    raise _no_colour(given)


def _no_colour(given: object) -> InputError:
    return InputError(f"cannot read {quoted(given)} as a solid colour: write it like navy or #1f6bb5")
