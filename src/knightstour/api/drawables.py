"""`draw`, and what it is given as something to draw: a tour in any layout, a gallery name, or a board."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from typing import Any

from knightstour.api.checking import TourLike, Verdict, verify
from knightstour.api.inputs import BoardLike, PieceLike, SizeLike, describe_board, load_source
from knightstour.api.output import File, Picture, Thing, check_picture_destination, is_result, render, save
from knightstour.drawing.figure import Figure
from knightstour.drawing.pictures import check_drawable
from knightstour.drawing.subjects import graph_figure, parts_figure
from knightstour.formats.reading.decoding import decode
from knightstour.formats.reading.images import is_picture
from knightstour.formats.saved_parts import is_saved_parts, read_parts
from knightstour.model.board import Board
from knightstour.model.errors import InputError
from knightstour.model.piece import Piece
from knightstour.special.gallery import HistoricTour

_SIZE = re.compile(r"\s*[0-9]+(\s*[xX×]\s*[0-9]*)*\s*")
_BARE_BOARD = re.compile(rb"(\xef\xbb\xbf)?[-.#xXoO*_01,\s]+")


@dataclass(frozen=True)
class Drawable:
    """`fault` is None for a board, "" for a valid tour, and else says what is wrong."""

    figure: Figure
    reading: str
    fault: str | None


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
        subject = read_drawable(thing, piece=piece, topology=topology, size=size, hole=hole).figure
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
    if isinstance(source, bytes) and is_saved_parts(source):
        if any(given is not None for given in (piece, topology, size, hole, *reading.values())):
            raise InputError("saved tours of parts have their own board and piece, and one way to be read")
        return Drawable(parts_figure(tours := read_parts(source)), f"a saved {tours}", "")
    data = source.encode(errors="replace") if isinstance(source, str) else source
    # Only squares and holes: a lone 1 would be the first step of a path, and several are a mask.
    bare = isinstance(data, bytes) and bool(_BARE_BOARD.fullmatch(data)) and data.count(b"1") != 1
    try:
        verdict = verify(source, piece=piece, topology=topology, hole=hole, **reading)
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
    figure = verdict.figure()
    if isinstance(source, HistoricTour) and verdict.valid:
        figure = replace(figure, title=str(source), caption=f"{figure.title}.")
    return Drawable(figure, verdict.reading, "" if verdict.valid else str(verdict))


def _is_puzzle(verdict: Verdict) -> bool:
    """A grid with a few scattered numbers holds clues. A path, even a short one, has none missing."""
    kinds = {fault.kind for fault in verdict.errors}
    return "missing-number" in kinds and 2 * len(verdict.path) <= verdict.board.size


def _is_board(source: object) -> bool:
    if isinstance(source, str):
        return bool(_SIZE.fullmatch(source)) and not os.path.isfile(source)
    if isinstance(source, tuple):
        return all(isinstance(side, int) for side in source)
    return isinstance(source, int | Board)
