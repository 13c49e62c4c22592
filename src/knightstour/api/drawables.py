"""`draw`, and what it is given as something to draw: a tour in any layout, a gallery name, or a board."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeGuard

from knightstour.api.attempts import TourLike, load_source
from knightstour.api.checking import check_tour
from knightstour.api.inputs import BoardLike, make_request, pose, whole_number
from knightstour.api.keywords import PieceKeywords, PieceLike, takes
from knightstour.api.output import Picture, Thing, check_destination, is_result, puzzle_sets, render, save
from knightstour.api.results import File, as_path, format_of
from knightstour.api.verdict import Verdict
from knightstour.drawing.figure import Figure
from knightstour.drawing.pictures import PICTURE_FORMATS, check_drawable
from knightstour.drawing.subjects import graph_figure, parts_figure
from knightstour.history.gallery import HistoricTour
from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, Piece
from knightstour.outcome.advice import Advice, Naming, as_keyword
from knightstour.outcome.errors import InputError, quoted
from knightstour.outcome.words import counted
from knightstour.puzzles.values import Puzzle
from knightstour.read.graphs.formats import EDGE_SUFFIXES, graph_format
from knightstour.read.hints import Layout
from knightstour.read.pictures.images import is_picture
from knightstour.read.posed import Posed
from knightstour.read.saved.parts import read_parts
from knightstour.read.source import Source, is_loadable, load
from knightstour.runtime.clock import Clock, report
from knightstour.write.destination import check_apart
from knightstour.write.saved_puzzles import FORMAT as PUZZLES_FORMAT

_SIZE = re.compile(r"\s*[0-9]+(\s*[xX×]\s*[0-9]*)*\s*")
_BARE_BOARD = re.compile(r"[-.#xXoO*_01,\s]+")
_OF_TOUR = ("board", "layout", "count_from", "labels")
PUZZLE_FORMATS = ("html", "json", "txt")  # What `draw` writes of puzzles, beside pictures.


class ReadingKeywords(PieceKeywords, total=False):
    board: BoardLike | None
    layout: Layout | None
    count_from: int | None
    labels: bool | None
    number: int | None


@dataclass(frozen=True)
class Drawable:
    """`fault` is None for a board, "" for a valid tour, and else says what is wrong."""

    thing: Figure | list[list[Puzzle]]
    reading: str
    fault: str | None

    @property
    def board(self) -> Board:
        return (self.thing if isinstance(self.thing, Figure) else self.thing[0][0]).board

    @property
    def sheets(self) -> int:
        return 0 if isinstance(self.thing, Figure) else sum(map(len, self.thing))


@takes(ReadingKeywords, piece=None)
def draw(thing: Thing | TourLike | BoardLike, file: File | None = None, **style: Any) -> Picture | None:
    """Save a picture as .svg, .png, .pdf or .gif; with no file, return SVG text that a notebook shows.

    Give a result, anything that `verify` reads, or a board for its move graph; the keywords of `verify`
    and `read_board` are for the last two. The look is set by these:

    - `style`: "board", "line" (the bare stroke) or "print" (black and white);
    - `numbers` (by default small boards have them) and `title` ("" for the board alone);
    - `colour` (several make a gradient), `gradient` (False for one ink) and `background` ("none" for none);
    - `stroke` ("0.5mm", or 0.2 of a square) and `tone` (a picture, whose darkness widens the stroke);
    - `pixels` (the longer side), `width` ("120mm") and `paper` ("a4", "letter" or "6x9in");
    - `plotter`: one unbroken stroke for each part, and nothing else. A `tone` makes it zigzag.

    Saved puzzles, a list of such files, or lists of puzzles make one book: .pdf, .html, .json or .txt.
    `number` picks one puzzle, and `answers` fills in its picture. A .pdf also takes `rules`, `per_page`,
    `answers_title`, `coordinates`, `author` and `bound` (a title page, contents, lessons and a gutter).

    >>> "zebra's 120 moves" in draw("8x8", piece="zebra")
    True
    """
    reading = {name: style.pop(name, None) for name in ReadingKeywords.__annotations__}
    reading = {name: value for name, value in reading.items() if value is not None}
    if file is not None:
        check_apart([as_path(file)], [*(thing if _lists_files(thing) else [thing]), reading.get("board")])
        check_destination(file, sheets=int(format_of(as_path(file)) in PUZZLE_FORMATS), **style)
    subject: Any = thing
    if isinstance(thing, Board) or not is_result(thing) or (puzzle_sets(thing) and "number" in reading):
        subject = read_drawable(thing, answered=bool(style.get("answers")), **reading).thing
    elif reading:
        raise InputError("this result has its own piece and topology, size and holes")
    if file is not None and not puzzle_sets(subject):
        check_pictures([as_path(file)])
    if file is None:
        return Picture(render(subject, "svg", **style).decode())
    save(subject, file, **style)
    return None


def check_pictures(files: Sequence[Path]) -> None:
    if wrong := [file for file in files if format_of(file) not in PICTURE_FORMATS]:
        raise InputError(f"cannot draw to {wrong[0]}: a picture's extension is .svg, .png, .pdf or .gif")


def read_drawable(
    source: Any, naming: Naming = as_keyword, answered: bool = False, **keywords: Any
) -> Drawable:
    """What the source holds, judged by its content. `keywords` are the ReadingKeywords that were given.

    A grid of clues is solved only if it is to be `answered`.
    """
    if _lists_files(source) or "number" in keywords:
        return _book(source if _lists_files(source) else [source], **keywords)
    is_shaped = keywords.keys() & {"holes", "clues", "read_as"} and "board" not in keywords
    if is_shaped or _names_board(source):
        return _moves(source, **keywords)
    source = load_source(source, keywords.pop("encoding", None))
    file = source if isinstance(source, Source) else None
    if is_picture(file.data if file else source):
        return _moves(source, **keywords)
    if file and file.mentions(PUZZLES_FORMAT):
        return _book([file], **keywords)
    if file and (tours := read_parts(file)):
        _refuse_keywords(keywords)
        return Drawable(parts_figure(tours), f"a saved {tours}", "")
    text = file.text if file and not file.mentions("NUMPY") else ""
    # Only squares and holes: a lone 1 would be the first step of a path, and several are a mask.
    is_bare = _BARE_BOARD.fullmatch(text) and text.count("1") != 1 and "layout" not in keywords
    if is_bare or graph_format(text):
        return _moves(source, **keywords)
    verdict = check_tour(source, **keywords).worded(naming)
    if text and _is_puzzle(verdict):
        hole = None if "board" in keywords else keywords.get("hole")
        board = pose(source, topology=keywords.get("topology"), hole=hole).board
        shown = [[_solved(Posed(board, "", verdict.piece))]] if answered else Figure(board, verdict.piece)
        return Drawable(shown, "a puzzle, since most steps are left out", None)
    check_drawable(verdict.board)
    figure = verdict.figure()
    if isinstance(source, HistoricTour) and verdict.valid:
        figure = replace(figure, title=str(source), caption=f"{figure.title}.")
    return Drawable(figure, verdict.reading, "" if verdict.valid else str(verdict))


def _moves(source: Any, piece: PieceLike | None = None, **on_board: Any) -> Drawable:
    if of_tour := [name for name in _OF_TOUR if name in on_board]:
        raise InputError("this is a board, and not a tour", Advice("Leave out {}", of_tour[0]))
    posed = pose(source, **on_board)
    check_drawable(posed.board)
    return Drawable(graph_figure(posed.board, Piece.parse(piece or posed.piece or KNIGHT)), "", None)


def _lists_files(thing: object) -> TypeGuard[Sequence[Any]]:
    """Whether it is the sources of a book, and not the squares of a tour or the rows of a grid."""
    return isinstance(thing, list | tuple) and any(
        isinstance(one, os.PathLike) or (isinstance(one, str) and one.lower().endswith((".json", ".txt")))
        for one in thing
    )


def _book(
    sources: Sequence[Any], number: Any = None, encoding: str | None = None, **keywords: Any
) -> Drawable:
    """The puzzles are numbered through all the sources, as the book numbers them."""
    sets = [one for source in sources for one in puzzle_sets(source) or _saved_sets(source, encoding)]
    _refuse_keywords(keywords)
    given = [puzzle for one in sets for puzzle in one]
    if number is not None:
        number = whole_number(number, "the number of the puzzle", 1, len(given))
        return Drawable(
            [[_solved(given[number - 1], number, len(given))]], f"puzzle {number} of {len(given)}", None
        )
    numbers = itertools.count(1)
    solved = [[_solved(puzzle, next(numbers), len(given)) for puzzle in one] for one in sets]
    return Drawable(solved, counted(len(given), "saved puzzle"), None)


def _saved_sets(source: Any, encoding: str | None) -> Sequence[Sequence[Posed | Puzzle]]:
    from knightstour.read.saved.puzzles import read_sets

    file = load(source, encoding) if is_loadable(source) else None
    if not (file and file.mentions(PUZZLES_FORMAT)):
        raise InputError(f"{quoted(source)} is not a file of puzzles, such as `puzzle make` saves")
    return read_sets(file.text)


def _refuse_keywords(keywords: dict[str, Any]) -> None:
    if keywords:
        raise InputError("this saved file has its own board and piece, and only one way to be read")


def _solved(given: Posed | Puzzle, number: int = 1, count: int = 1) -> Puzzle:
    """The file may have been edited, so the answer and the grade are worked out again."""
    from knightstour.puzzles.grading import grade

    if isinstance(given, Puzzle):
        return given
    report("working out the answers", (number - 1) / count)
    request = make_request(given)
    found = grade(request, Clock(), explained=False)
    if found.difficulty is None:
        how_many = "no solution" if found.solutions == "none" else "more than one solution"
        raise InputError(f"puzzle {number} has {how_many}, so it cannot be printed with its answer")
    return Puzzle(request.board, request.piece, request.closed, found.tours[0], found.difficulty)


def _is_puzzle(verdict: Verdict) -> bool:
    """A grid with a few scattered numbers holds clues. A path, even a short one, has none missing."""
    kinds = {fault.kind for fault in verdict.errors}
    return "missing-number" in kinds and 2 * len(verdict.path) <= verdict.board.size


def _names_board(source: object) -> bool:
    if hasattr(source, "is_directed"):  # A NetworkX graph.
        return True
    if isinstance(source, str | os.PathLike) and os.path.splitext(source)[1].lower() in EDGE_SUFFIXES:
        return True
    if isinstance(source, str):
        return bool(_SIZE.fullmatch(source)) and not os.path.isfile(source)
    if isinstance(source, tuple):
        return all(isinstance(side, int) for side in source)
    return isinstance(source, int | Board)
