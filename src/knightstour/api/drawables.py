"""`draw`, and what it is given as something to draw: a tour in any layout, a gallery name, or a board."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from typing import Any

from knightstour.api.attempts import TourLike, load_source
from knightstour.api.checking import check_tour
from knightstour.api.inputs import BoardLike, make_request, pose
from knightstour.api.keywords import PieceKeywords, PieceLike, takes
from knightstour.api.output import Picture, Thing, check_destination, is_result, render, save
from knightstour.api.results import File, as_path
from knightstour.api.verdict import Verdict
from knightstour.drawing.figure import Figure
from knightstour.drawing.pictures import PICTURE_FORMATS, check_drawable
from knightstour.drawing.subjects import graph_figure, parts_figure
from knightstour.history.gallery import HistoricTour
from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.request import Request
from knightstour.outcome.advice import Advice, Naming, as_keyword
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import counted
from knightstour.puzzles.values import Puzzle
from knightstour.read.graphs.formats import EDGE_SUFFIXES, graph_format
from knightstour.read.hints import Layout
from knightstour.read.pictures.images import is_picture
from knightstour.read.saved.parts import read_parts
from knightstour.read.source import Source
from knightstour.runtime.clock import Clock
from knightstour.write.destination import check_apart
from knightstour.write.saved_puzzles import FORMAT as PUZZLES_FORMAT

_SIZE = re.compile(r"\s*[0-9]+(\s*[xX×]\s*[0-9]*)*\s*")
_BARE_BOARD = re.compile(r"[-.#xXoO*_01,\s]+")
_OF_TOUR = ("board", "layout", "count_from", "labels")


class ReadingKeywords(PieceKeywords, total=False):
    board: BoardLike | None
    layout: Layout | None
    count_from: int | None
    labels: bool | None


@dataclass(frozen=True)
class Drawable:
    """`fault` is None for a board, "" for a valid tour, and else says what is wrong."""

    thing: Figure | list[Puzzle]
    reading: str
    fault: str | None

    @property
    def board(self) -> Board:
        return (self.thing if isinstance(self.thing, Figure) else self.thing[0]).board


@takes(ReadingKeywords, piece=None)
def draw(thing: Thing | TourLike | BoardLike, file: File | None = None, **style: Any) -> Picture | None:
    """Save a picture as .svg, .png, .pdf or .gif; with no file, return SVG text that a notebook shows.

    Give a result, anything that `verify` reads, or a board for its move graph; the keywords of `verify`
    and `read_board` are for the last two. The look is set by these:

    - `style`: "board", "line" (the bare stroke) or "print" (black and white);
    - `numbers` (by default small boards have them) and `title` ("" for the board alone);
    - `colour` (several make a gradient), `gradient` (False for one ink) and `background` ("none" for none);
    - `stroke` ("0.5mm", or 0.2 of a square) and `tone` (a picture, whose darkness widens the stroke);
    - `pixels` (the longer side), `width` ("120mm") and `paper` ("a4" or "letter");
    - `plotter`: one unbroken stroke for each part, and nothing else.

    >>> "zebra's 120 moves" in draw("8x8", piece="zebra")
    True
    """
    reading = {name: style.pop(name, None) for name in ReadingKeywords.__annotations__}
    reading = {name: value for name, value in reading.items() if value is not None}
    if file is not None:
        check_apart([as_path(file)], [thing, reading.get("board")])
        if check_destination(file, **style) not in PICTURE_FORMATS:
            raise InputError(f"cannot draw to {file}: a picture's extension is .svg, .png, .pdf or .gif")
    subject: Any = thing
    if isinstance(thing, Board) or not is_result(thing):
        subject = read_drawable(thing, **reading).thing
    elif reading:
        raise InputError("this result has its own piece and topology, size and holes")
    if file is None:
        return Picture(render(subject, "svg", **style).decode())
    save(subject, file, **style)
    return None


def read_drawable(source: Any, naming: Naming = as_keyword, **keywords: Any) -> Drawable:
    """What the source holds, judged by its content. `keywords` are the ReadingKeywords that were given."""
    is_shaped = keywords.keys() & {"holes", "clues", "read_as"} and "board" not in keywords
    if is_shaped or _names_board(source):
        return _moves(source, **keywords)
    source = load_source(source, keywords.pop("encoding", None))
    file = source if isinstance(source, Source) else None
    if is_picture(file.data if file else source):
        return _moves(source, **keywords)
    if file and (saved := _saved(file)):
        if keywords:
            raise InputError("this saved file has its own board and piece, and only one way to be read")
        return saved
    text = file.text if file and not file.mentions("NUMPY") else ""
    # Only squares and holes: a lone 1 would be the first step of a path, and several are a mask.
    is_bare = _BARE_BOARD.fullmatch(text) and text.count("1") != 1 and "layout" not in keywords
    if is_bare or graph_format(text):
        return _moves(source, **keywords)
    verdict = check_tour(source, **keywords).worded(naming)
    if text and _is_puzzle(verdict):
        hole = None if "board" in keywords else keywords.get("hole")
        board = pose(source, topology=keywords.get("topology"), hole=hole).board
        return Drawable(Figure(board, verdict.piece), "a puzzle, since most steps are left out", None)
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


def _saved(file: Source) -> Drawable | None:
    """Tours of parts, or puzzles, in the product's own files."""
    if tours := read_parts(file):
        return Drawable(parts_figure(tours), f"a saved {tours}", "")
    if file.mentions(PUZZLES_FORMAT):
        from knightstour.read.saved.puzzles import read_puzzles

        saved = [make_request(posed) for posed in read_puzzles(file.text)]
        puzzles = [_solved(request, number) for number, request in enumerate(saved, 1)]
        return Drawable(puzzles, counted(len(puzzles), "saved puzzle"), None)
    return None


def _solved(request: Request, number: int) -> Puzzle:
    """The file may have been edited, so the answer and the grade are worked out again."""
    from knightstour.puzzles.grading import grade

    found = grade(request, Clock())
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
