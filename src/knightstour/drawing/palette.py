"""The colours. The path's gradient is dark throughout, so that white numbers read on any part of it."""

import numpy as np

PAPER = "#ffffff"
LIGHT_SQUARE = "#f8f2e4"
DARK_SQUARE = "#e9dec6"
HOLE = "#8d8f99"
EDGE = "#a3967c"
INK = "#27324f"
SOFT_INK = "#6d7385"
RULE = "#e3e4e9"
RED = "#cf2e2e"
PALE_RED = "#f7c3bb"
GREEN = "#1d8348"
PALE_GREEN = "#c2e6c8"
CLUE = "#f9dc86"
SEAMS = ("#2a76c6", "#d98a00")
GROUPS = ("#2a66b8", "#0f8f86", "#8146b5", "#d98200", "#5c8a1e", "#c2478f", "#27324f", "#8a5a2b")

SHADES = 128


def _blend(*stops: str) -> tuple[str, ...]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, SHADES)
    shades = np.array([np.interp(places, np.arange(len(stops)), channel) for channel in channels]).T
    return tuple("#" + bytes(shade).hex() for shade in shades.round().astype(np.uint8))


GRADIENT = _blend("#0b8f8a", "#1f6bb5", "#4b3fa7", "#97319a", "#d23c66", "#e8730f")
HEAT = _blend("#fdf3d6", "#f9cd7c", "#ee8a4e", "#c8446c", "#7a2c8c", "#2c2a6b")
