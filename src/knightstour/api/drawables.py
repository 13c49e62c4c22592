"""`draw`, and what it is given as something to draw: a tour in any layout, a gallery name, or a board."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from typing import Any

from knightstour.api.checking import TourLike, Verdict, verify
from knightstour.api.inputs import BoardLike, PieceLike, board_from_image, describe_board, names_file
from knightstour.api.output import File, Picture, Thing, check_picture_destination, render, save
from knightstour.drawing.figure import Figure
from knightstour.drawing.subjects import graph_figure
from knightstour.formats.reading.decoding import decode, read_bytes
from knightstour.model.board import Board
from knightstour.model.errors import InputError, NoTour
from knightstour.model.piece import Piece
from knightstour.model.tour import Tour
from knightstour.special.gallery import HistoricTour, find_historic

_PNG = b"\x89PNG"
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
    **style: Any,
) -> Picture | None:
    """Save a picture as .svg, .png or .gif; with no file, return SVG text that shows itself in a notebook.

    Give a result, anything that `verify` reads, or a board for its move graph; `piece` and `topology` are
    for the last two. The look: `numbers` (by default small boards have them), `gradient` (False for one
    ink), `plotter` (one unbroken stroke), `pixels` (the longer side) and `title` ("" for the board alone).

    >>> "zebra's 120 moves" in draw("8x8", piece="zebra")
    True
    """
    if file is not None:
        check_picture_destination(file, **style)
    subject: Any = thing
    if not (isinstance(thing, Tour | NoTour | Figure) or hasattr(thing, "figure")):
        subject = read_drawable(thing, piece=piece, topology=topology).figure
    elif piece is not None or topology is not None:
        raise InputError("this result has its own piece and topology")
    if file is None:
        return Picture(render(subject, "svg", **style).decode())
    save(subject, file, **style)
    return None


def read_drawable(
    source: Any,
    *,
    piece: PieceLike | None = None,
    topology: str | None = None,
    size: str | None = None,
    hole: str | None = None,
    **reading: Any,
) -> Drawable:
    """`reading` holds further keywords of `verify`."""

    def as_board() -> Drawable:
        if isinstance(source, bytes) and source.startswith(_PNG):
            board, text = describe_board(board_from_image(source, size, hole=hole), topology=topology)
        else:
            given = f"{decode(source)}\n" if isinstance(source, bytes) else source
            board, text = describe_board(given, topology=topology, size=size, hole=hole)
        return Drawable(graph_figure(board, Piece.parse(piece or "knight")), text, None)

    if _is_board(source):
        return as_board()
    if isinstance(source, os.PathLike) or (isinstance(source, str) and names_file(source)):
        name = os.fspath(source)
        source = (None if os.path.isfile(name) else find_historic(name)) or read_bytes(name)
    data = source.encode(errors="replace") if isinstance(source, str) else source
    # Only squares and holes: a lone 1 would be the first step of a path, and several are a mask.
    bare = isinstance(data, bytes) and bool(_BARE_BOARD.fullmatch(data)) and data.count(b"1") != 1
    if isinstance(data, bytes) and data.startswith(_PNG):
        return as_board()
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
