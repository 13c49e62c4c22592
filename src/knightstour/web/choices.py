"""The library's lists and limits that the page's menus need. They are served as the module `choices.js`."""

import json

from knightstour.api.watching import TITLES
from knightstour.check.rules import SYMMETRIES
from knightstour.puzzles.values import DIFFICULTIES
from knightstour.web.limits import MAX_PAGE_CELLS

LAYOUTS = {
    "grid": "A grid of step numbers",
    "squares": "Squares such as a1",
    "pairs": "Pairs: row, column",
    "xy": "Pairs: x, y",
    "indices": "Square numbers in reading order",
    "successors": "For each square, the next",
    "moves": "Moves, not squares",
}


def choices_module() -> str:
    values = {
        "METHODS": TITLES,
        "SYMMETRIES": SYMMETRIES,
        "DIFFICULTIES": DIFFICULTIES,
        "LAYOUTS": LAYOUTS,
        "MAX_CELLS": MAX_PAGE_CELLS,
    }
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in values.items())
