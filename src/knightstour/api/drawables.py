"""`draw`, and what it is given as something to draw: a tour in any layout, a gallery name, or a board."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from typing import Any

from knightstour.api.checking import TourLike, Verdict, check_tour
from knightstour.api.inputs import BoardLike, PieceLike, SizeLike, describe_board, graph_format, load_source
from knightstour.api.output import File, Picture, Thing, check_picture_destination, is_result, render, save
from knightstour.drawing.figure import Figure
from knightstour.drawing.pictures import check_drawable
from knightstour.drawing.subjects import graph_figure, parts_figure
from knightstour.model.advice import Naming, as_keyword
from knightstour.model.board import Board
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.words import counted
from knightstour.read.decoding import decode
from knightstour.read.images import is_picture
from knightstour.special.gallery import HistoricTour
from knightstour.special.puzzles.values import Puzzle
from knightstour.write.saved_parts import is_saved_parts, read_parts
from knightstour.write.saved_puzzles import read_puzzles

_SIZE = re.compile(r"\s*[0-9]+(\s*[xX×]\s*[0-9]*)*\s*")
_BARE_BOARD = re.compile(rb"(\xef\xbb\xbf)?[-.#xXoO*_01,\s]+")


@dataclass(frozen=True)
class Drawable:
    """`fault` is None for a board, "" for a valid tour, and else says what is wrong."""

    thing: Figure | list[Puzzle]
    reading: str
    fault: str | None

    @property
    def board(self) -> Board:
        return (self.thing if isinstance(self.thing, Figure) else self.thing[0]).board


def draw(
    thing: Thing | TourLike | BoardLike,
    file: File | None = None,
    *,
    piece: PieceLike | None = None,
    topology: str | None = None,
    size: SizeLike | None = None,
    hole: str | None = None,
    **style: Any,
) -> Picture | None:
    """Save a picture as .svg, .png, .pdf or .gif; with no file, return SVG text that a notebook shows.

    Give a result, anything that `verify` reads, or a board for its move graph; `piece`, `topology`, `size`
    and `hole` are for the last two. The look is set by these keywords:

    - `style`: "board", "line" (the bare stroke) or "print" (black and white);
    - `numbers` (by default small boards have them) and `title` ("" for the board alone);
    - `colour` (several make a gradient), `gradient` (False for one ink) and `background` ("none" for none);
    - `stroke` ("0.5mm", or 0.2 of a square) and `tone` (a picture, whose darkness widens the stroke);
    - `pixels` (the longer side), `width` ("120mm") and `paper` ("a4" or "letter");
    - `plotter`: one unbroken stroke for each part, and nothing else.

    >>> "zebra's 120 moves" in draw("8x8", piece="zebra")
    True
    """
    if file is not None:
        check_picture_destination(file, **style)
    subject: Any = thing
    if isinstance(thing, Board) or not is_result(thing):
        subject = read_drawable(thing, piece=piece, topology=topology, size=size, hole=hole).thing
    elif any(given is not None for given in (piece, topology, size, hole)):
        raise InputError("this result has its own piece and topology, size and holes")
    if file is None:
        return Picture(render(subject, "svg", **style).decode())
    save(subject, file, **style)
    return None


def read_drawable(
    source: Any,
    *,
    piece: PieceLike | None = None,
    topology: str | None = None,
    size: SizeLike | None = None,
    hole: str | None = None,
    naming: Naming = as_keyword,
    **reading: Any,
) -> Drawable:
    """`reading` holds further keywords of `verify`."""

    def as_board() -> Drawable:
        given = f"{decode(source)}\n" if isinstance(source, bytes) and not is_picture(source) else source
        board, text = describe_board(given, topology=topology, size=size, hole=hole)
        check_drawable(board)
        return Drawable(graph_figure(board, Piece.parse(piece or "knight")), text, None)

    if _is_board(source):
        return as_board()
    source = load_source(source)
    if is_picture(source):
        return as_board()
    if isinstance(source, bytes) and (saved := _saved(source)):
        if any(given is not None for given in (piece, topology, size, hole, *reading.values())):
            raise InputError("this saved file has its own board and piece, and only one way to be read")
        return saved
    data = source.encode(errors="replace") if isinstance(source, str) else source
    # Only squares and holes: a lone 1 would be the first step of a path, and several are a mask.
    bare = isinstance(data, bytes) and bool(_BARE_BOARD.fullmatch(data)) and data.count(b"1") != 1
    try:
        verdict = check_tour(source, piece=piece, topology=topology, size=size, hole=hole, **reading).worded(
            naming
        )
    except InputError:
        if bare:
            return as_board()
        raise
    if bare and not verdict.valid:
        return as_board()
    if isinstance(data, bytes) and _is_puzzle(verdict):
        board, text = describe_board(f"{decode(data)}\n", topology=topology, hole=hole)
        return Drawable(
            Figure(board, verdict.piece), f"a puzzle, since most steps are left out: {text}", None
        )
    check_drawable(verdict.board)
    figure = verdict.figure()
    if isinstance(source, HistoricTour) and verdict.valid:
        figure = replace(figure, title=str(source), caption=f"{figure.title}.")
    return Drawable(figure, verdict.reading, "" if verdict.valid else str(verdict))


def _saved(data: bytes) -> Drawable | None:
    """Tours of parts, or puzzles, in the product's own files."""
    if is_saved_parts(data):
        tours = read_parts(data)
        return Drawable(parts_figure(tours), f"a saved {tours}", "")
    if requests := read_puzzles(data):
        puzzles = [_solved(request, number) for number, request in enumerate(requests, 1)]
        return Drawable(puzzles, counted(len(puzzles), "saved puzzle"), None)
    return None


def _solved(request: Request, number: int) -> Puzzle:
    """The file may have been edited, so the answer and the grade are worked out again."""
    from knightstour.special.puzzles.grading import grade

    found = grade(request, Clock())
    if found.difficulty is None:
        how_many = "no solution" if found.solutions == "none" else "more than one solution"
        raise InputError(f"puzzle {number} has {how_many}, so it cannot be printed with its answer")
    return Puzzle(request.board, request.piece, request.closed, found.tours[0], found.difficulty)


def _is_puzzle(verdict: Verdict) -> bool:
    """A grid with a few scattered numbers holds clues. A path, even a short one, has none missing."""
    kinds = {fault.kind for fault in verdict.errors}
    return "missing-number" in kinds and 2 * len(verdict.path) <= verdict.board.size


def _is_board(source: object) -> bool:
    if graph_format(source) or hasattr(source, "is_directed"):  # A graph's file, or a NetworkX graph.
        return True
    if isinstance(source, str):
        return bool(_SIZE.fullmatch(source)) and not os.path.isfile(source)
    if isinstance(source, tuple):
        return all(isinstance(side, int) for side in source)
    return isinstance(source, int | Board)
