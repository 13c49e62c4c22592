"""Tours from history, with their credits. The data is in gallery.toml."""

import difflib
import json
import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np

from knightstour.check.tours import checked_tour
from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, quoted

CATALOGUE = "catalogue"


@dataclass(frozen=True)
class HistoricTour:
    """A tour with its author, its date, and the source of our copy. `verse` is the text written on it."""

    name: str
    author: str
    date: str
    source: str
    note: str
    grid: str
    piece: str = "knight"
    verse: str | None = None

    @cached_property
    def tour(self) -> Tour:
        steps = np.array([line.replace("#", "0").split() for line in self.grid.splitlines()]).astype(int)
        board = Board(steps.shape, holes=steps == 0)
        path = board.squares()[np.argsort(steps[steps > 0])]
        return checked_tour(Request(board, Piece.parse(self.piece)), path, "gallery")

    def as_json(self) -> dict[str, Any]:
        credit = {
            field: getattr(self, field) for field in ("name", "author", "date", "source", "note", "verse")
        }
        holes = np.argwhere(~self.tour.board.mask()).tolist()
        return credit | self.tour.as_json() | {"holes": holes}

    def __str__(self) -> str:
        return f"{self.author}, {self.date}"

    def __repr__(self) -> str:
        return f"<HistoricTour {self.name}: {self}>"

    def _repr_svg_(self) -> str | None:
        return self.tour._repr_svg_()


@cache
def historic_tours() -> dict[str, HistoricTour]:
    entries = tomllib.loads(files(__package__).joinpath("gallery.toml").read_text("utf-8"))
    return {name: HistoricTour(name, **entry) for name, entry in entries.items()}


@cache
def magic_catalogue() -> dict[str, HistoricTour]:
    """The magic tours of the chessboard, one of each class, as `magic 8x8 --all` finds them."""
    entries = {}
    for number, line in enumerate(files(__package__).joinpath("magic-8x8.jsonl").read_text().splitlines(), 1):
        steps = (np.array(json.loads(line)) @ [8, 1]).argsort().reshape(8, 8) + 1
        grid = "\n".join(" ".join(map(str, row)) for row in steps)
        name, note = f"{CATALOGUE}_{number}", "One of the 140 classes, up to symmetry and reversal."
        entries[name] = HistoricTour(
            name, "Magic catalogue", f"no. {number}", "knightstour magic", note, grid
        )
    return entries


def _matches(name: str) -> list[HistoricTour]:
    """The tour of that name, or else those whose names have these words in them: `beverley`, `Al-Adli`."""
    key, tours = re.sub(r"[-\s]+", "_", name.strip().lower()), historic_tours()
    if key.startswith(CATALOGUE) and key in magic_catalogue():
        return [magic_catalogue()[key]]
    return [tours[key]] if key in tours else [tours[known] for known in tours if f"_{key}_" in f"_{known}_"]


def find_historic(name: str) -> HistoricTour | None:
    """None if there is no such tour, since the name may be a missing file's."""
    matches = _matches(name) if re.search("[A-Za-z]{4}", name) else []
    if len(matches) > 1:
        raise InputError(f"{quoted(name)} may be {' or '.join(match.name for match in matches)}")
    return matches[0] if matches else None


def historic(name: str) -> HistoricTour:
    if found := find_historic(name):
        return found
    close = difflib.get_close_matches(name[:80].lower(), historic_tours(), 1)
    advice = f"did you mean {close[0]}?" if close else f"choose from {', '.join(historic_tours())}"
    raise InputError(f"the gallery has no tour called {quoted(name)}: {advice}")
