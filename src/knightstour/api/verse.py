"""Text laid along a tour, and read back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Unpack, cast

import numpy as np

from knightstour.api.attempts import TourLike, load_source
from knightstour.api.checking import check_tour, load_tour
from knightstour.api.inputs import BoardLike, checked_seed, make_request, pose, several, whole_number
from knightstour.api.keywords import BoardKeywords, PieceLike, TourKeywords, takes
from knightstour.api.results import Drawn, File
from knightstour.check.tours import checked_tour
from knightstour.drawing.figure import Book, BookItem, BookSection, Figure
from knightstour.history.gallery import HistoricTour
from knightstour.model.board import Board, TopologyName
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import Square, SquareLike
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, NoTour, one_of, quoted
from knightstour.outcome.reason import Reason
from knightstour.read.hints import shape_text
from knightstour.read.source import Source, is_loadable, load, names_file
from knightstour.read.tables.verse import MAX_TEXT_CELLS, MAX_TEXT_CHARACTERS, read_text_grid
from knightstour.runtime.clock import Clock
from knightstour.verse import writing as verse
from knightstour.verse.fitting import fitted_tour, shortened, tour_for, without_rules
from knightstour.verse.search import search_readings

MAX_READINGS = 10_000
SEARCH_SECONDS = 60.0
_TITLE = "Find the hidden text"


@dataclass(frozen=True, eq=False, repr=False)
class Verse(Drawn):
    """A text on a tour: `cells[k]` stands on `tour[k]`. It draws as the solution, and `puzzle` without it.

    `words` is the text as words of a word list, where one guided the reading. `sentence` is the text as it
    was written, with its spaces, where that is known.
    """

    tour: Tour
    cells: list[str]
    words: list[str] = field(default_factory=list)
    sentence: str = ""

    @property
    def text(self) -> str:
        return "".join(self.cells)

    def grid(self) -> np.ndarray[Any, Any]:
        """The cells as they stand on the board, with "" on the holes."""
        grid = np.full(self.tour.shape, "", object)
        grid[tuple(self.tour.path().T)] = self.cells
        return grid

    @property
    def puzzle(self) -> Figure:
        """The sheet to print: the text alone, with its first square marked."""
        tour = self.tour
        caption = f"Start on {tour.board.name(tour[0])}, and read every square once by {tour.piece}'s moves."
        return self._figure(title=_TITLE, caption=caption, chosen=[tour[0]])

    def figure(self) -> Figure:
        return self._figure(title="Solution", caption=str(self), path=self.tour.path(), closed=False)

    def book(self, *others: Verse) -> Book:
        """The puzzle and its answer, and those of any others, to save as .pdf."""
        verses = [self, *others]
        pieces = " or ".join(dict.fromkeys(f"{one.tour.piece}'s" for one in verses))
        rules = f"Start on the shaded square, and read every square once by {pieces} moves."
        return Book([BookSection([BookItem(one.puzzle, one.figure()) for one in verses], rules)], _TITLE)

    def _figure(self, **shown: Any) -> Figure:
        labels = dict(zip(self.tour, self.cells, strict=True))
        return Figure(without_rules(self.tour.board), self.tour.piece, labels=labels, **shown)

    def as_json(self) -> dict[str, Any]:
        fields = self.tour.as_json() | {"holes": np.argwhere(~self.tour.board.mask()).tolist()}
        return fields | {
            "text": self.text,
            "cells": self.cells,
            "words": self.words,
            "sentence": str(self),
            "grid": self.grid().tolist(),
        }

    def __str__(self) -> str:
        single = all(len(verse.letters(verse.spelling(cell))) <= 1 for cell in self.cells)
        return self.sentence or " ".join(self.words) or ("" if single else " ").join(self.cells)

    def __repr__(self) -> str:
        return f"<Verse: {quoted(str(self))} on the {self.tour.board}>"


@dataclass(frozen=True)
class VerseReadings:
    """The different texts that a grid gives. `complete` says that there are no others.

    `reading` says how the file was understood.
    """

    readings: list[Verse]
    complete: bool
    reading: str
    searched: bool = True  # False if the grid was read along a known tour.

    @property
    def text(self) -> str:
        return self.readings[0].text

    @property
    def unique(self) -> bool | None:
        """None if one reading was found, and the time ran out before another was ruled out."""
        return False if len(self.readings) > 1 else self.complete or None

    def figure(self) -> Figure:
        return self.readings[0].figure()

    def as_json(self) -> dict[str, Any]:
        readings = [
            {"text": one.text, "cells": one.cells, "words": one.words, "path": one.tour.path().tolist()}
            for one in self.readings
        ]
        fields = {"status": "found", "text": self.text, "unique": self.unique, "complete": self.complete}
        return fields | {
            "shape": list(self.readings[0].tour.shape),
            "reading": self.reading,
            "readings": readings,
        }


@takes(TourKeywords, piece=None)
def write_verse(
    text: str,
    board: BoardLike | None = None,
    *,
    tour: TourLike | None = None,
    unit: verse.UnitName | None = None,
    level: bool = False,
    start: SquareLike | None = None,
    seed: int | str | None = None,
    time_limit: float | None = None,
    **rules: Unpack[TourKeywords],
) -> Verse:
    """Lay a text's `letters`, `syllables` or `words` along the given tour, or along one that is found.

    With no board and no tour, a board is chosen to fit. Squares that a short text leaves over become
    holes. Syllables are marked with hyphens, except in scripts whose characters are syllables.
    `level` takes capitals and final letters off the puzzle. A list of verses is saved as a .pdf book.

    >>> write_verse("notebook").tour.shape
    (3, 3)
    """
    if not isinstance(text, str):
        raise InputError(f"a verse is text, not {quoted(text)}")
    if unit is not None:
        one_of(unit, "unit", verse.UNITS)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise LimitError(f"the text is past the limit of {MAX_TEXT_CHARACTERS:,} characters")
    text, clock, seed = Source(text).text, Clock(time_limit), checked_seed(seed)
    piece, closed = rules.pop("piece", None), rules.pop("closed", False)
    topology = rules.pop("topology", None)
    demands: dict[str, Any] = {"topology": topology, "closed": closed, "start": start}
    if board is not None:
        board = pose(board, **cast(BoardKeywords, rules))
    elif any(value is not None for value in rules.values()):
        raise InputError("holes, clues and the way to read a board need a board: give one too")
    route = None if tour is None else load_tour(tour, board=board, piece=piece, **demands)
    request = None
    if route is not None:
        request = Request(route.board, route.piece)
    elif board is not None:
        request = make_request(board, piece=piece, **demands)
    elif start is not None:
        raise InputError("a start square needs a board to be on: give a board too")
    if request:
        request.refuse("a verse", "graph")
    chosen_unit = unit or verse.choose_unit(text, request.board.size if request else None)
    cells = verse.split_text(text, chosen_unit)
    _require_room(len(cells), chosen_unit, request, closed)
    if route is not None:
        route = shortened(route, len(cells))
    elif request:
        route = tour_for(request, len(cells), clock, seed)
    else:
        mover = Piece.parse(piece or "knight")
        route = fitted_tour(len(cells), mover, topology or "flat", closed, clock, seed)
    shown = list(map(verse.levelled, cells)) if level else cells
    return Verse(route, shown, sentence=verse.sentence(text, chosen_unit))


def _require_room(cells: int, unit: str, request: Request | None, closed: bool) -> None:
    squares = request.board.size if request else cells
    if max(cells, squares) > MAX_TEXT_CELLS:
        raise LimitError(f"the verse is past the limit of {MAX_TEXT_CELLS:,} squares")
    if request and (cells > squares or ((closed or request.closed) and cells < squares)):
        raise InputError(f"the text has {cells:,} {unit}, and the {request.board} has {squares:,} squares")


def read_verse(
    source: File | bytes,
    *,
    tour: TourLike | None = None,
    start: SquareLike | None = None,
    phrase: str | None = None,
    words: File | Iterable[str] | None = None,
    piece: PieceLike | None = None,
    topology: TopologyName | None = None,
    closed: bool = False,
    limit: int = 20,
    encoding: str | None = None,
    time_limit: float | None = None,
) -> VerseReadings:
    """Read a grid of text (a file, its contents, or a gallery name) along a tour, or search for readings.

    The search is guided by the `start`, by a `phrase` that the text holds, and by `words` (a file or a
    list) that it is made of. It stops at `limit` different texts, or after 60 seconds unless told
    otherwise. Raises NoTour if nothing fits.

    >>> read_verse("o o e\\nb # n\\nk t o", words=["note", "book"], phrase="eb").text
    'notebook'
    """
    limit = whole_number(limit, "the limit", 1, MAX_READINGS)
    clock = Clock(SEARCH_SECONDS if time_limit is None else time_limit)
    file, own_tour = _verse_source(source, encoding)
    table = read_text_grid(file.text)
    grid = np.array(table.cells, object).reshape(table.shape)
    board = Board(table.shape, holes=grid == "", topology=topology or "flat")
    said = [shape_text(table.shape), f"{board.size} squares with text", *table.notes, *file.notes]
    guided = phrase is not None or words is not None
    if tour is not None and guided:
        raise InputError("a phrase or a word list guides a search, and with a tour given there is none")
    if tour is None and own_tour is not None and not (guided or start):
        tour, said = own_tour, [*said, "along its own tour"]
    if tour is not None:
        route = _route(tour, board, piece=piece, topology=topology, closed=closed, start=start)
        return VerseReadings([_along(route, grid, [])], True, ", ".join(said), searched=False)
    if start is None and (start := _capitals(grid)) is not None:
        said.append(f"the capitals on {board.name(start)} mark the start")
    request = make_request(board, piece=piece, closed=closed, start=start)
    listed = None if words is None else _word_list(words, encoding)
    found, complete = search_readings(
        request, grid[board.mask()].tolist(), phrase or "", listed, limit, clock
    )
    readings = [_along(route, grid, split) for route, split in found]
    if not readings:
        guides = ["holds the phrase"] if phrase else []
        guides += [] if words is None else ["is made of the listed words"]
        which = f"gives a text that {' and '.join(guides)}" if guides else "exists"
        text = f"No {request} {which}: the search tried every path. The grid was read as {', '.join(said)}."
        raise NoTour(Reason("exhaustive", text), request)
    return VerseReadings(readings, complete, ", ".join(said))


def _along(tour: Tour, grid: np.ndarray[Any, Any], words: list[str]) -> Verse:
    return Verse(tour, [grid[square] for square in tour], words)


def _route(tour: TourLike, board: Board, **demands: Any) -> Tour:
    """The tour on the grid's board. A short text may stand on only the first steps of a longer tour."""
    verdict = check_tour(tour, board=board, **demands)
    if verdict.tour is not None:
        return verdict.tour
    steps = board.size
    if verdict.shape == board.shape and len(verdict.path) > steps and verdict.errors[0].step == steps + 1:
        return checked_tour(Request(verdict.board, verdict.piece), verdict.path[:steps], "verified")
    raise InputError(f"the tour does not fit the grid of text: {verdict.errors[0]}")


def _verse_source(source: File | bytes, encoding: str | None) -> tuple[Source, Tour | None]:
    if not is_loadable(source):
        raise InputError(f"a grid of text is a file or a string, not {quoted(source)}")
    entry = load_source(source, encoding)
    if not isinstance(entry, HistoricTour):
        return entry.one_sheet(), None
    if entry.verse is None:
        raise InputError(f"the gallery's {entry.name} has no verse: give it as the tour, with a grid of text")
    return Source(entry.verse), entry.tour


def _capitals(grid: np.ndarray[Any, Any]) -> Square | None:
    """Printed puzzles mark the first syllable by setting it, alone of all, in capitals."""
    capitals = [
        square for square, cell in np.ndenumerate(grid) if cell.isupper() and len(verse.spelling(cell)) > 1
    ]
    return capitals[0] if len(capitals) == 1 else None


def _word_list(words: File | Iterable[str], encoding: str | None) -> Iterator[str]:
    if isinstance(words, os.PathLike) or (isinstance(words, str) and names_file(words)):
        words = load(words, encoding).text
    for word in words.replace(",", " ").split() if isinstance(words, str) else several(words, "words"):
        if not isinstance(word, str):
            raise InputError(f"a word list holds text, not {quoted(word)}")
        yield word.partition("/")[0]  # A Hunspell dictionary has flags after a slash.
