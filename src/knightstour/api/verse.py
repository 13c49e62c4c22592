"""Text laid along a tour, and read back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knightstour.api.checking import TourLike, load_tour, verify
from knightstour.api.inputs import BoardLike, PieceLike, make_request, names_file, several, whole_number
from knightstour.drawing.figure import Figure
from knightstour.formats.reading.decoding import decode, read_bytes
from knightstour.formats.reading.hints import shape_text
from knightstour.formats.reading.texts import MAX_TEXT_CELLS, MAX_TEXT_CHARACTERS, read_text_grid
from knightstour.model.board import Board
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, LimitError, NoTour, Undecided, quoted
from knightstour.model.graph import move_graph
from knightstour.model.piece import Piece
from knightstour.model.reason import Reason
from knightstour.model.request import Request
from knightstour.model.squares import Square, SquareLike
from knightstour.model.tour import Tour, checked_tour
from knightstour.solving.auto import find_tour
from knightstour.special import verse
from knightstour.special.gallery import find_historic
from knightstour.special.verse_search import MAX_SEARCHED_SQUARES, SearchCut, VerseSearch, WordList

MAX_READINGS = 10_000
SEARCH_SECONDS = 60.0
_STEPS_AFTER_TWO_READINGS = 200_000  # Once it is not unique, more readings are only a courtesy.

File = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Verse:
    """A text on a tour: `cells[k]` stands on `tour[k]`. It draws as the solution, and `puzzle` without it.

    `words` is the text as words of a word list, where one guided the reading.
    """

    tour: Tour
    cells: list[str]
    words: list[str] = field(default_factory=list)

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
        return self._figure(title="Find the hidden text", caption=caption, chosen=[tour[0]])

    def figure(self) -> Figure:
        return self._figure(title="Solution", caption=str(self), path=self.tour.path(), closed=False)

    def _figure(self, **shown: Any) -> Figure:
        labels = dict(zip(self.tour, self.cells, strict=True))
        return Figure(self.tour.board.replace(clues={}), self.tour.piece, labels=labels, **shown)

    def as_json(self) -> dict[str, Any]:
        fields = self.tour.as_json() | {"holes": np.argwhere(~self.tour.board.mask()).tolist()}
        return fields | {
            "text": self.text,
            "cells": self.cells,
            "words": self.words,
            "grid": self.grid().tolist(),
        }

    def __str__(self) -> str:
        single = all(len(verse.letters(verse.spelling(cell))) <= 1 for cell in self.cells)
        return " ".join(self.words) or ("" if single else " ").join(self.cells)

    def __repr__(self) -> str:
        return f"<Verse: {quoted(str(self))} on the {self.tour.board}>"

    def _repr_svg_(self) -> str | None:
        from knightstour.api.output import notebook_svg

        return notebook_svg(self)


@dataclass(frozen=True)
class VerseReadings:
    """The different texts that a grid gives. `complete` says that there are no others.

    `reading` says how the file was understood.
    """

    readings: list[Verse]
    complete: bool
    reading: str

    @property
    def text(self) -> str:
        return self.readings[0].text

    @property
    def unique(self) -> bool | None:
        """None if one reading was found, and the time ran out before another was ruled out."""
        return False if len(self.readings) > 1 else self.complete or None

    def as_json(self) -> dict[str, Any]:
        readings = [
            {
                "text": found.text,
                "cells": found.cells,
                "words": found.words,
                "path": found.tour.path().tolist(),
            }
            for found in self.readings
        ]
        fields = {"status": "found", "text": self.text, "unique": self.unique, "complete": self.complete}
        return fields | {
            "shape": list(self.readings[0].tour.shape),
            "reading": self.reading,
            "readings": readings,
        }


def write_verse(
    text: str,
    board: BoardLike | None = None,
    *,
    tour: TourLike | None = None,
    unit: str | None = None,
    piece: PieceLike | None = None,
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
) -> Verse:
    """Lay a text's `letters`, `syllables` or `words` along the given tour, or along one that is found.

    With no board and no tour, a board is chosen to fit. Squares that a short text leaves over become
    holes. Syllables are marked with hyphens, except in scripts whose characters are syllables.

    >>> write_verse("notebook").tour.shape
    (3, 3)
    """
    if not isinstance(text, str):
        raise InputError(f"a verse is text, not {quoted(text)}")
    if unit not in (None, *verse.UNITS):
        raise InputError(f"unknown unit {quoted(unit)}: choose from {', '.join(verse.UNITS)}")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise LimitError(f"the text is past the limit of {MAX_TEXT_CHARACTERS:,} characters")
    text, clock = decode(text), Clock(time_limit)
    seed = None if seed is None else whole_number(seed, "the seed")
    demands: dict[str, Any] = {"topology": topology, "closed": closed, "start": start}
    route = None if tour is None else load_tour(tour, board=board, piece=piece, **demands)
    if route is not None:
        request = Request(route.board, route.piece)
    elif board is not None:
        request = make_request(board, piece=piece or "knight", **demands)
    elif start is not None:
        raise InputError("a start square needs a board to be on: give a board too")
    else:
        cells = _cells(text, unit, None, False)
        mover = Piece.parse(piece or "knight")
        return Verse(verse.fitted_tour(len(cells), mover, topology or "flat", closed, clock, seed), cells)
    cells = _cells(text, unit, request.board, closed)
    return Verse(verse.shortened(route or find_tour(request, clock, seed), len(cells)), cells)


def _cells(text: str, unit: str | None, board: Board | None, closed: bool) -> list[str]:
    unit = unit or verse.choose_unit(text, board.size if board else None)
    cells = verse.split_text(text, unit)
    if max(len(cells), board.size if board else 0) > MAX_TEXT_CELLS:
        raise LimitError(f"the verse is past the limit of {MAX_TEXT_CELLS:,} squares")
    if board and (len(cells) > board.size or (closed and len(cells) < board.size)):
        raise InputError(f"the text has {len(cells):,} {unit}, and the {board} has {board.size:,} squares")
    return cells


def read_verse(
    source: File | bytes,
    *,
    tour: TourLike | None = None,
    start: SquareLike | None = None,
    phrase: str | None = None,
    words: File | Iterable[str] | None = None,
    piece: PieceLike | None = None,
    topology: str | None = None,
    closed: bool = False,
    limit: int = 20,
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
    data, own_tour = _verse_source(source)
    table = read_text_grid(data)
    grid = np.array(table.cells, object).reshape(table.shape)
    board = Board(table.shape, holes=grid == "", topology=topology or "flat")
    said = [shape_text(table.shape), f"{board.size} squares with text", *table.notes]
    guided = phrase is not None or words is not None
    if tour is not None and guided:
        raise InputError("a phrase or a word list guides a search, and with a tour given there is none")
    if tour is None and own_tour is not None and not (guided or start):
        tour, said = own_tour, [*said, "along its own tour"]
    if tour is not None:
        route = _route(tour, board, piece=piece, topology=topology, closed=closed, start=start)
        return VerseReadings([Verse(route, [grid[square] for square in route])], True, ", ".join(said))
    if start is None and (start := _capitals(grid)) is not None:
        said.append(f"the capitals on {board.name(start)} mark the start")
    request = make_request(board, piece=piece or "knight", closed=closed, start=start)
    readings, complete = _search(request, grid, phrase or "", words, limit, clock)
    if not readings:
        guides = ["holds the phrase"] * bool(phrase) + ["is made of the listed words"] * (words is not None)
        which = f"gives a text that {' and '.join(guides)}" if guides else "exists"
        text = f"No {request} {which}: the search tried every path. The grid was read as {', '.join(said)}."
        raise NoTour(Reason("exhaustive", text), request)
    return VerseReadings(readings, complete, ", ".join(said))


def _route(tour: TourLike, board: Board, **demands: Any) -> Tour:
    """The tour on the grid's board. A short text may stand on only the first steps of a longer tour."""
    verdict = verify(tour, board=board, **demands)
    if verdict.tour is not None:
        return verdict.tour
    steps = board.size
    if verdict.shape == board.shape and len(verdict.path) > steps and verdict.errors[0].step == steps + 1:
        return checked_tour(Request(verdict.board, verdict.piece), verdict.path[:steps], "verified")
    raise InputError(f"the tour does not fit the grid of text: {verdict.errors[0]}")


def _verse_source(source: File | bytes) -> tuple[bytes | str, Tour | None]:
    if not isinstance(source, str | bytes | os.PathLike):
        raise InputError(f"a grid of text is a file or a string, not {quoted(source)}")
    if isinstance(source, bytes) or (isinstance(source, str) and not names_file(source)):
        return source, None
    entry = None if os.path.isfile(source) else find_historic(os.fspath(source))
    if entry is None:
        return read_bytes(source), None
    if entry.verse is None:
        raise InputError(f"the gallery's {entry.name} has no verse: give it as the tour, with a grid of text")
    return entry.verse, entry.tour


def _capitals(grid: np.ndarray[Any, Any]) -> Square | None:
    """Printed puzzles mark the first syllable by setting it, alone of all, in capitals."""
    capitals = [
        square for square, cell in np.ndenumerate(grid) if cell.isupper() and len(verse.spelling(cell)) > 1
    ]
    return capitals[0] if len(capitals) == 1 else None


def _word_list(words: File | Iterable[str]) -> Iterator[str]:
    if isinstance(words, os.PathLike) or (isinstance(words, str) and names_file(words)):
        words = decode(read_bytes(words))
    for word in words.replace(",", " ").split() if isinstance(words, str) else several(words, "words"):
        if not isinstance(word, str):
            raise InputError(f"a word list holds text, not {quoted(word)}")
        yield word.partition("/")[0]  # A Hunspell dictionary has flags after a slash.


def _search(
    request: Request,
    grid: np.ndarray[Any, Any],
    phrase: str,
    words: File | Iterable[str] | None,
    limit: int,
    clock: Clock,
) -> tuple[list[Verse], bool]:
    board = request.board
    if board.size > MAX_SEARCHED_SQUARES:
        raise LimitError(
            f"a search for a reading is limited to {MAX_SEARCHED_SQUARES} squares: give the tour"
        )
    if request.piece.forward_only:
        raise InputError("a search for a reading needs a piece whose moves go both ways: give the tour")
    graph, cells = move_graph(board, request.piece, clock), grid[board.mask()].tolist()
    spellings = [verse.spelling(cell) for cell in cells]
    known = None if words is None else WordList(_word_list(words), set("".join(spellings)))
    search = VerseSearch(graph.lists(), spellings, request.closed, known, clock)
    found: dict[str, Verse] = {}
    try:
        for path in search.tours(
            graph.vertex(request.start) if request.start else None, verse.spelling(phrase)
        ):
            text = "".join(spellings[vertex] for vertex in path)
            if text in found:
                continue
            if len(found) >= max(2, limit):
                raise SearchCut
            tour = checked_tour(request, graph.squares(path), "backtracking")
            found[text] = Verse(tour, [cells[vertex] for vertex in path], known.split(text) if known else [])
            if len(found) == 2:
                search.allowance = _STEPS_AFTER_TWO_READINGS + 100 * board.size * limit
    except (SearchCut, Undecided):
        if not found:
            raise
        return list(found.values()), False
    return list(found.values()), True
