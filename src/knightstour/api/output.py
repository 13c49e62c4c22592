"""Pictures and files.

A *thing* is a Tour, a TourSet, a NoTour, a Board (its move graph), a Puzzle, a list of them or of such
lists, or any result with a `figure()` method. Its *subject* is what is written: a result gives way to its
figure or chart.
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Protocol

from knightstour.api.datafiles import write_figure, write_tour
from knightstour.api.results import Document, File, as_path
from knightstour.api.styles import make_style
from knightstour.drawing import pictures, unused
from knightstour.drawing.figure import BarChart, Book, Figure
from knightstour.drawing.pictures import PICTURE_FORMATS, check_picture, fits_notebook, write_picture
from knightstour.drawing.style import Style
from knightstour.drawing.subjects import graph_figure, parts_figure, puzzle_book, tour_figure, witness_figure
from knightstour.drawing.terminal import MAX_TERMINAL_SQUARES, fits_terminal, grid_text, printable
from knightstour.model.board import Board
from knightstour.model.parts import TourSet
from knightstour.model.piece import KNIGHT
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour, Undecided, quoted
from knightstour.outcome.words import counted
from knightstour.puzzles.values import Puzzle
from knightstour.runtime.machine import require_memory
from knightstour.write import writers
from knightstour.write.destination import check_apart, check_writable, whole_file
from knightstour.write.saved_puzzles import puzzles_file, split_into_sets

FORMATS = writers.DATA_FORMATS + PICTURE_FORMATS
_SEVERAL_SHEETS_FORMATS = ("pdf", "html", "json", "txt")
_ONE_SHEET_FORMATS = ("svg", "png", "csv")
_SUMMARY_STEPS = 5
_PICTURE_BYTES_A_SQUARE = 6


class Result(Protocol):
    def figure(self) -> Figure | BarChart: ...


Subject = Tour | TourSet | NoTour | Board | Figure | BarChart | Book
Thing = Subject | Undecided | Puzzle | Sequence[Puzzle | Sequence[Puzzle]] | Result | Sequence[Result]


class Picture(str):
    """SVG text that shows itself in a notebook."""

    def _repr_svg_(self) -> str:
        return str(self)


def save(thing: Thing | Document, file: File, **style: Any) -> None:
    """Write a file, whole or not at all, in the format that its extension names.

    .txt, .csv and .npy hold the grid, and .json the path; all four are streamed, whatever the size.
    .svg, .png, .pdf and .gif are pictures, and take the keywords of `draw`. Puzzles, in a list or in
    a list for each section, are a book as .pdf, and are played as .html.
    A graph, a run of `watch`, a comparison and marks have formats of their own.
    """
    check_apart([as_path(file)], [style.get("tone")])
    if isinstance(thing, Document):
        thing.save(file, **style)
        return
    subject, look = _subject(thing), make_style(**style)
    format = _checked_destination(file, _board(subject), look, _sheets(subject))
    with whole_file(Path(file)) as stream:
        _write(thing, subject, format, look, stream)


def render(thing: Thing, format: str, **style: Any) -> bytes:
    """The bytes that `save` would write to a file with that extension."""
    subject, look = _subject(thing), make_style(**style)
    format = _checked_format(format, look, _sheets(subject), f"the format {quoted(format)}")
    require_memory(2 * _checked_size(_board(subject), format, look), f"the .{format} file")
    stream = io.BytesIO()
    _write(thing, subject, format, look, stream)
    return stream.getvalue()


def check_destination(file: File, board: Board | None = None, *, sheets: int = 0, **style: Any) -> str:
    """Fail now, not after a search, if a result on this board cannot be saved there. Returns the format.

    `sheets` is the number of puzzles, if the result will be puzzles.
    """
    look = make_style(**style)
    format = _checked_destination(file, board, look, sheets)
    pictures.check_style(board, format, look, sheets)
    return format


def is_result(thing: object) -> bool:
    """Whether it can be saved as it is, with nothing to be read first."""
    return isinstance(thing, Subject | Puzzle) or bool(puzzle_sets(thing)) or hasattr(thing, "figure")


def terminal_text(thing: Thing, colour: bool = False) -> str:
    """The labelled grid, with no heading. A tour too large for a terminal gets a summary, and the rest ""."""
    subject = _subject(thing)
    board, shown = _board(subject), subject.only_figure() if isinstance(subject, Book) else subject
    if board is None or isinstance(shown, BarChart):
        return ""
    if board.drawable and fits_terminal(board):
        return grid_text(Figure(shown) if isinstance(shown, Board) else _figure(shown), colour)
    if not board.drawable and isinstance(shown, Tour) and len(shown) <= MAX_TERMINAL_SQUARES:
        return printable(" ".join(map(str, shown)))
    if not isinstance(shown, Tour | TourSet):
        return ""
    tours = [shown] if isinstance(shown, Tour) else shown
    hint = f"The {'grid' if board.drawable else 'tour'} is too large to show here; -o FILE saves it."
    return "\n".join([*map(_summary, tours), hint])


def notebook_svg(thing: Thing) -> str | None:
    """None, which a notebook takes as "show the text instead", for what cannot be shown unasked."""
    subject = _subject(thing)
    if (board := _board(subject)) is not None and not fits_notebook(board):
        return None
    if isinstance(subject, Board):  # A board has no piece, so it shows no moves.
        return pictures.notebook_svg(Figure(subject))
    return render(subject, "svg").decode()


def _summary(tour: Tour) -> str:
    short = len(tour) <= 2 * _SUMMARY_STEPS
    ends = [tour.path(0, _SUMMARY_STEPS), tour.path(max(0, len(tour) - _SUMMARY_STEPS), len(tour))]
    stretches = [tour.path()] if short else ends
    steps = " ... ".join(" ".join(map(tour.board.name, squares.tolist())) for squares in stretches)
    return f"{counted(len(tour), 'square')}: {printable(steps)}"


def _checked_destination(file: File, board: Board | None, style: Style, sheets: int) -> str:
    path = as_path(file)
    named = f"the extension {quoted(path.suffix)}" if path.suffix else "a name with no extension"
    format = _checked_format(path.suffix, style, sheets, f"{named} ({path})")
    check_writable(path, _checked_size(board, format, style))
    return format


def _checked_format(given: str, style: Style, sheets: int, named: str) -> str:
    format = str(given).lower().removeprefix(".")
    choices: tuple[str, ...] = FORMATS if not sheets else _SEVERAL_SHEETS_FORMATS
    if sheets == 1:
        choices += _ONE_SHEET_FORMATS
    if format not in choices:
        what = f" for {counted(sheets, 'puzzle')}" if sheets else ""
        raise InputError(
            f"cannot write {named}{what}: choose from {', '.join('.' + name for name in choices)}"
        )
    if style.plotter and format not in ("svg", "pdf"):
        raise InputError(f"a plotter picture is an .svg or .pdf file, not .{format}")
    return format


def _checked_size(board: Board | None, format: str, style: Style) -> int:
    if board is None:
        return 0
    if format == "html":
        from knightstour.write.playable import check_playable

        check_playable(board)
        return 0
    if format in writers.DATA_FORMATS:
        if format == "npy" and not board.drawable:
            raise InputError("a graph of your own has no grid: save the result as .json or .txt")
        return writers.data_size(board, format)
    check_picture(board, format, style)
    return _PICTURE_BYTES_A_SQUARE * board.size


def puzzle_sets(thing: Any) -> list[list[Puzzle]]:
    """The sections that puzzles, or lists of them, make. Empty for anything else."""
    things: Any = thing if isinstance(thing, list | tuple) else [thing]
    if all(isinstance(one, Puzzle) for one in things):
        return split_into_sets(things)
    lists: Any = [one if isinstance(one, list | tuple) else [one] for one in things]
    if all(isinstance(one, Puzzle) for puzzles in lists for one in puzzles):
        return [one for puzzles in lists for one in split_into_sets(puzzles)]
    return []


def _subject(thing: Thing) -> Subject:
    """Tours stay as they are, since they may be far too large to hold as figures."""
    if isinstance(thing, Subject):
        return thing
    if sets := puzzle_sets(thing):
        return puzzle_book(sets)
    if isinstance(thing, list | tuple) and thing and all(hasattr(one, "book") for one in thing):  # Verses.
        return _subject(thing[0].book(*thing[1:]))
    if isinstance(thing, Undecided) and thing.path is not None and (request := vars(thing).get("request")):
        return Figure(request.board, request.piece, thing.path, caption=thing.reason.text)
    if callable(figure := getattr(thing, "figure", None)):
        return _subject(figure())
    if isinstance(tour := getattr(thing, "tour", None), Tour):  # A tour from the gallery.
        return tour
    raise InputError(f"cannot save {quoted(thing)}: give a tour, a board or another result")


def _sheets(subject: Subject) -> int:
    return len(subject.sheets) if isinstance(subject, Book) else 0


def _board(subject: Subject) -> Board | None:
    if isinstance(subject, BarChart):
        return None
    if isinstance(subject, Book):
        return subject.sheets[0].puzzle.board
    if isinstance(subject, NoTour):
        return subject.request.board if subject.request else witness_figure(subject).board
    return subject if isinstance(subject, Board) else subject.board


def _figure(subject: Tour | TourSet | NoTour | Board | Figure) -> Figure:
    if isinstance(subject, Tour):
        return tour_figure(subject)
    if isinstance(subject, TourSet):
        return parts_figure(subject)
    if isinstance(subject, NoTour):
        return witness_figure(subject)
    return graph_figure(subject, KNIGHT) if isinstance(subject, Board) else subject


def _write(thing: Thing, subject: Subject, format: str, style: Style, stream: IO[bytes]) -> None:
    if isinstance(subject, Book) and format in _ONE_SHEET_FORMATS:
        subject, style = subject.only_figure(bool(style.answers)), replace(style, answers=None)
    if format in PICTURE_FORMATS:
        drawn = subject if isinstance(subject, BarChart | Book) else _figure(subject)
        write_picture(drawn, format, style, stream)
    elif format == "html":
        _write_playable(puzzle_sets(thing), style, stream)
    else:
        _write_data(subject, puzzle_sets(thing), format, stream)
        unused.without(style, unused.in_data_file(format))


def _write_playable(sets: list[list[Puzzle]], style: Style, stream: IO[bytes]) -> None:
    from knightstour.write.playable import playable_html

    if not sets:
        raise InputError("only puzzles with numbers can be played as .html: save these as .pdf")
    unused.without(style, unused.in_data_file("html", but=("title", "rules")))
    book, puzzles = puzzle_book(sets), [puzzle for one in sets for puzzle in one]
    names = [f"{n}. {section.name}" for n, section in enumerate(book.sections, 1) for _ in section.sheets]
    title = book.title if style.title is None else style.title
    text = playable_html(puzzles, title, style.rules, names if len(sets) > 1 else ())
    stream.write(text.encode(errors="replace"))


def _write_data(subject: Subject, sets: list[list[Puzzle]], format: str, stream: IO[bytes]) -> None:
    if sets and format in ("json", "txt"):
        stream.write(puzzles_file(sets, format))
    elif isinstance(subject, Tour):
        write_tour(subject, format, stream)
    elif isinstance(subject, TourSet) and format == "json":
        from knightstour.write.saved_parts import write_parts

        write_parts(subject, stream)
    elif isinstance(subject, NoTour):
        raise InputError(
            f"there is no tour to save as .{format}; the reason can be drawn as .svg, .png or .pdf"
        )
    elif isinstance(subject, BarChart):
        raise InputError(f"a chart is saved as .svg, .png or .pdf, not .{format}")
    elif isinstance(subject, Book) and len(subject.sheets) > 1:
        raise InputError(f"several sheets are saved as .pdf, not .{format}")
    elif isinstance(subject, Book):
        write_figure(subject.only_figure(), format, stream)
    else:
        write_figure(Figure(subject) if isinstance(subject, Board) else _figure(subject), format, stream)
