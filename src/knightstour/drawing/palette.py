"""The colours. The path's gradient is dark throughout, so that white numbers read on any part of it."""

from dataclasses import dataclass, replace

import numpy as np

from knightstour.drawing.style import TRANSPARENT, Style

PAPER = "#ffffff"
BLACK = "#000000"
INK = "#27324f"
SOFT_INK = "#6d7385"
RULE = "#e3e4e9"
GROUPS = ("#2a66b8", "#0f8f86", "#8146b5", "#d98200", "#5c8a1e", "#c2478f", "#27324f", "#8a5a2b")

SHADES = 128


def _blend(*stops: str) -> tuple[str, ...]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, SHADES)
    shades = np.array([np.interp(places, np.arange(len(stops)), channel) for channel in channels]).T
    return tuple("#" + bytes(shade).hex() for shade in shades.round().astype(np.uint8))


GRADIENT = _blend("#0b8f8a", "#1f6bb5", "#4b3fa7", "#97319a", "#d23c66", "#e8730f")


@dataclass(frozen=True)
class Palette:
    """The colour of each part of a picture. `text` stands on the paper, and `ink` on the board."""

    paper: str | None = PAPER
    text: str = INK
    soft_text: str = SOFT_INK
    light: str = "#f8f2e4"
    dark: str | None = "#e9dec6"
    grid: str | None = None
    edge: str = "#a3967c"
    hole: str = "#8d8f99"
    ink: str = INK
    path: tuple[str, ...] = GRADIENT  # From the first step to the last.
    line: str = INK  # Where the path has one colour, and for moves outside it.
    wrong: str = "#cf2e2e"
    marked: str = "#f7c3bb"
    right: str = "#1d8348"
    chosen: str = "#c2e6c8"
    clue: str = "#f9dc86"
    required: str = "#f6c344"
    bar: str = "#4f8ccb"
    seams: tuple[str, ...] = ("#2a76c6", "#d98a00")
    groups: tuple[str, ...] = GROUPS
    heat: tuple[str, ...] = _blend("#fdf3d6", "#f9cd7c", "#ee8a4e", "#c8446c", "#7a2c8c", "#2c2a6b")


_PRINT = Palette(
    text=BLACK,
    soft_text="#444444",
    light=PAPER,
    dark=None,
    grid=BLACK,
    edge=BLACK,
    hole="#333333",
    ink=BLACK,
    path=_blend(BLACK),
    line=BLACK,
    wrong=BLACK,
    marked="#cccccc",
    right=BLACK,
    chosen="#dddddd",
    clue="#e8e8e8",
    required="#c0c0c0",
    bar="#999999",
    seams=(BLACK, "#999999"),
    groups=(BLACK, "#888888"),
    heat=_blend("#f4f4f4", BLACK),
)


def palette_for(style: Style) -> Palette:
    colours = _PRINT if style.style == "print" or style.plotter else Palette()
    if style.background == TRANSPARENT:
        colours = replace(colours, paper=None)
    elif style.background:
        colours = replace(colours, paper=style.background)
        if is_dark(style.background):
            colours = replace(colours, text=PAPER, soft_text="#d0d0d0")
    if style.colour:
        colours = replace(colours, line=style.colour[0], path=_blend(*style.colour))
    elif style.bare:
        colours = replace(colours, line=colours.text, path=_blend(colours.text))
    return colours if style.gradient else replace(colours, path=_blend(colours.line))


def lightness(colour: str) -> float:
    """From 0 for black to 1 for white."""
    red, green, blue = bytes.fromhex(colour[1:])
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def is_dark(colour: str) -> bool:
    return lightness(colour) < 0.6


def legible_on(colour: str, ink: str) -> str:
    return PAPER if is_dark(colour) else ink
