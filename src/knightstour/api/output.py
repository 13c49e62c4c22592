"""Pictures and files.

A *thing* is a Tour, a NoTour, a Board (its move graph), a Figure, or any result with a `figure()` method.
"""

from __future__ import annotations

import io
import math
import os
from dataclasses import fields
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Protocol

import numpy as np

from knightstour.api.inputs import BoardLike, PieceLike, whole_number
from knightstour.drawing.figure import Figure, Style
from knightstour.drawing.pictures import MAX_PIXELS, PICTURE_FORMATS, check_picture, write_picture
from knightstour.drawing.subjects import graph_figure, tour_figure, witness_figure
from knightstour.drawing.terminal import cell_texts, fits_terminal, grid_text
from knightstour.formats import writers
from knightstour.formats.destination import check_writable, whole_file
from knightstour.model.board import Board
from knightstour.model.clock import report
from knightstour.model.errors import InputError, NoTour, quoted
from knightstour.model.limits import require_memory
from knightstour.model.piece import KNIGHT
from knightstour.model.tour import CHUNK, Tour

if TYPE_CHECKING:
    from knightstour.api.checking import TourLike

FORMATS = writers.DATA_FORMATS + PICTURE_FORMATS
MAX_NOTEBOOK_SQUARES = 40_000
_SUMMARY_STEPS = 5
_PICTURE_BYTES_A_SQUARE = 6


class Result(Protocol):
    def figure(self) -> Figure: ...


Thing = Tour | NoTour | Board | Figure | Result
File = str | os.PathLike[str]


class Picture(str):
    """SVG text that shows itself in a notebook."""

    def _repr_svg_(self) -> str:
        return str(self)


def save(thing: Thing, file: File, **style: Any) -> None:
    """Write a file, whole or not at all, in the format that its extension names.

    .txt, .csv and .npy hold the grid, and .json the path; all four are streamed, whatever the size.
    .svg, .png and .gif are pictures, and take the keywords of `draw`.
    """
    subject = _subject(thing)
    format, look = check_destination(file, _board(subject), **style), make_style(**style)
    with whole_file(Path(file)) as stream:
        _write(subject, format, look, stream)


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
        from knightstour.api.drawables import read_drawable

        subject = read_drawable(thing, piece=piece, topology=topology).figure
    elif piece is not None or topology is not None:
        raise InputError("this result has its own piece and topology")
    if file is None:
        return Picture(render(subject, "svg", **style).decode())
    save(subject, file, **style)
    return None


def render(thing: Thing, format: str, **style: Any) -> bytes:
    """The bytes that `save` would write to a file with that extension."""
    subject, look = _subject(thing), make_style(**style)
    format = _checked_format(format, look, f"the format {quoted(format)}")
    require_memory(2 * _checked_size(_board(subject), format, look), f"the .{format} file")
    stream = io.BytesIO()
    _write(subject, format, look, stream)
    return stream.getvalue()


def check_destination(file: File, board: Board | None = None, **style: Any) -> str:
    """Fail now, not after a search, if a result on this board cannot be saved there. Returns the format."""
    if not isinstance(file, str | os.PathLike) or "\0" in os.fspath(file):
        raise InputError(f"{quoted(file)} is not a file name")
    path, look = Path(file), make_style(**style)
    named = f"the extension {quoted(path.suffix)}" if path.suffix else "a name with no extension"
    format = _checked_format(path.suffix, look, f"{named} ({path})")
    check_writable(path, _checked_size(board, format, look) if board else 0)
    return format


def check_picture_destination(file: File, **style: Any) -> None:
    if check_destination(file, **style) not in PICTURE_FORMATS:
        raise InputError(f"cannot draw to {file}: a picture's extension is .svg, .png or .gif")


def terminal_text(thing: Thing, colour: bool = False) -> str:
    """The labelled grid, with no heading. A tour too large for a terminal gets a summary, and the rest ""."""
    subject = _subject(thing)
    if fits_terminal(_board(subject)):
        return grid_text(Figure(subject) if isinstance(subject, Board) else _figure(subject), colour)
    if not isinstance(subject, Tour):
        return ""
    short = len(subject) <= 2 * _SUMMARY_STEPS
    parts = [subject[:]] if short else [subject[:_SUMMARY_STEPS], subject[-_SUMMARY_STEPS:]]
    steps = " ... ".join(" ".join(map(subject.board.name, squares)) for squares in parts)
    hint = "The grid is too large to show here; -o FILE saves it."
    return f"{len(subject):,} squares: {steps}\n{hint}"


def notebook_svg(thing: Thing) -> str | None:
    """None, which a notebook takes as "show the text instead", for a board too large to show unasked."""
    subject = _subject(thing)
    shape = _board(subject).shape
    if math.prod(shape) > MAX_NOTEBOOK_SQUARES or math.prod(shape[:-2]) > MAX_NOTEBOOK_SQUARES // 100:
        return None
    return render(subject, "svg").decode()


def make_style(**style: Any) -> Style:
    known = [field.name for field in fields(Style)]
    if unknown := [name for name in style if name not in known]:
        raise InputError(f"unknown picture keyword {quoted(unknown[0])}: choose from {', '.join(known)}")
    if style.get("pixels") is not None:
        style["pixels"] = whole_number(style["pixels"], "pixels", 16, MAX_PIXELS)
    if not isinstance(style.get("title"), str | None):
        raise InputError(f"a title is text, not {quoted(style['title'])}")
    return Style(**style)


def _checked_format(given: str, style: Style, named: str) -> str:
    format = str(given).lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(f"cannot write {named}: choose from {', '.join('.' + name for name in FORMATS)}")
    if style.plotter and format != "svg":
        raise InputError(f"a plotter picture is an .svg file, not .{format}")
    return format


def _checked_size(board: Board, format: str, style: Style) -> int:
    if format not in PICTURE_FORMATS:
        return writers.data_size(board, format)
    check_picture(board, format, style)
    return _PICTURE_BYTES_A_SQUARE * board.size


def _subject(thing: Thing) -> Tour | NoTour | Board | Figure:
    """Tours stay as they are, since they may be far too large to hold as figures."""
    if isinstance(thing, Tour | NoTour | Board | Figure):
        return thing
    if callable(getattr(thing, "figure", None)):
        return thing.figure()
    if isinstance(tour := getattr(thing, "tour", None), Tour):  # A tour from the gallery.
        return tour
    raise InputError(f"cannot save {quoted(thing)}: give a tour, a board or another result")


def _board(subject: Tour | NoTour | Board | Figure) -> Board:
    if isinstance(subject, NoTour):
        return subject.request.board if subject.request else witness_figure(subject).board
    return subject if isinstance(subject, Board) else subject.board


def _figure(subject: Tour | NoTour | Board | Figure) -> Figure:
    if isinstance(subject, Tour):
        return tour_figure(subject)
    if isinstance(subject, NoTour):
        return witness_figure(subject)
    return graph_figure(subject, KNIGHT) if isinstance(subject, Board) else subject


def _write(subject: Tour | NoTour | Board | Figure, format: str, style: Style, stream: IO[bytes]) -> None:
    if format in PICTURE_FORMATS:
        write_picture(_figure(subject), format, style, stream)
    elif isinstance(subject, Tour):
        _write_tour(subject, format, stream)
    elif isinstance(subject, NoTour):
        raise InputError(f"there is no tour to save as .{format}; the reason can be drawn as .svg or .png")
    else:
        _write_figure(Figure(subject) if isinstance(subject, Board) else subject, format, stream)


def _write_tour(tour: Tour, format: str, stream: IO[bytes]) -> None:
    def stretch(first: int) -> Any:
        report("writing", first / len(tour))
        return tour.path(first, first + CHUNK)

    if format == "json":
        writers.write_json(
            tour.board, tour.piece, tour.closed, map(stretch, range(0, len(tour), CHUNK)), stream
        )
    elif format == "npy":
        writers.write_npy(tour.board, lambda window: tour.grid(*window), stream)
    else:
        writers.write_grid(tour.board, lambda window: tour.grid(*window), format, stream)


def _write_figure(figure: Figure, format: str, stream: IO[bytes]) -> None:
    board = figure.board
    require_memory(16 * math.prod(board.shape), f"the grid of the {board}")
    has_words = bool(figure.labels) or figure.heat is not None
    if format in ("txt", "csv") and has_words:
        writers.write_words(board, cell_texts(figure), format, stream)
    elif format in ("txt", "csv"):
        writers.write_grid(board, figure.grid().__getitem__, format, stream)
    elif figure.path is None:
        raise InputError(
            f"a .{format} file holds a path, and there is none here: use .txt, .csv or a picture"
        )
    elif format == "npy":
        writers.write_npy(board, figure.grid().__getitem__, stream)
    else:
        writers.write_json(board, figure.piece, figure.closed, [np.asarray(figure.path)], stream)
