"""Which choices of style can have no effect on a file. Each gets a warning, and the file is still made."""

import warnings
from collections.abc import Iterator
from dataclasses import fields, replace

from knightstour.drawing.figure import Book, Figure
from knightstour.drawing.style import TRANSPARENT, Style
from knightstour.outcome.advice import Advice, as_keyword

_BOOK_KEYWORDS = ("per_page", "answers", "answers_title", "coordinates", "bound", "author")
_DEFAULT = Style()

Unused = Iterator[tuple[tuple[str, ...], str]]  # Keywords, and on what they have no effect.


class UnusedStyle(UserWarning):
    def __init__(self, advice: Advice) -> None:
        super().__init__(advice.worded(as_keyword))
        self.advice = advice


def without(style: Style, unused: Unused) -> Style:
    """The style with those keywords at their defaults, after a warning for each that was given."""
    for names, where in unused:
        for name in names:
            if (value := getattr(style, name)) == getattr(_DEFAULT, name):
                continue
            shown = value if isinstance(value, bool) or name == "style" else None
            warnings.warn(UnusedStyle(Advice(f"{{}} has no effect on {where}.", name, shown)), stacklevel=2)
            style = replace(style, **{name: getattr(_DEFAULT, name)})
    return style


def in_data_file(format: str, but: tuple[str, ...] = ()) -> Unused:
    yield tuple(field.name for field in fields(Style) if field.name not in but), f"a .{format} file"


def in_format(style: Style, format: str) -> Unused:
    if format == "gif":
        yield ("width", "paper"), "a .gif file"
        if style.background == TRANSPARENT:
            yield ("background",), "a .gif file, which cannot be see-through"
    elif format == "pdf":
        yield ("pixels",), "a .pdf file"
    elif format == "svg" and (style.width or style.paper):
        yield ("pixels",), "an .svg file with a true size"


def in_figure(style: Style, figure: Figure) -> Unused:
    yield _BOOK_KEYWORDS, "anything but a book of puzzles"
    has_path = bool(figure.path is not None and len(figure.path)) or bool(figure.parts)
    has_links = figure.links is not None and len(figure.links) > 0
    if style.plotter:
        wanted = [name for name in ("numbers", "title", "rules") if getattr(style, name)]
        yield (*wanted, *(() if style.style == "line" else ("style",))), "a plotter file"
        if style.tone is None:  # A tone needs to know whether the paper is darker than the pen.
            yield ("background",), "a plotter file"
        return
    if not has_path:
        yield ("tone",), "a picture with no path"
        if not has_links:
            yield ("colour", "stroke"), "a picture with no moves"
        if style.style == "line" and (figure.is_reason or not has_links):
            yield ("style",), "a picture with no path"
        if style.numbers and figure.heat is None and not figure.board.clues:
            yield ("numbers",), "a picture with no path"
    elif style.bare and style.numbers:
        yield ("numbers",), "a bare stroke"


def in_chart(style: Style) -> Unused:
    yield (*_BOOK_KEYWORDS, "numbers", "plotter", "stroke", "tone", "rules"), "a chart"
    if style.style == "line":
        yield ("style",), "a chart"


def in_book(style: Style, book: Book) -> Unused:
    yield ("plotter", "tone", "pixels", *(("style",) if style.style == "line" else ())), "a book of puzzles"
    if not book.grades:
        yield ("bound",), "a book of verses"
    if not (style.bound and book.grades):
        yield ("author",), "loose sheets, which have no title page"
    if all(len(sheet.puzzle.board.shape) > 2 for sheet in book.sheets):
        yield ("coordinates",), "a box"
    if style.answers is False:
        yield ("answers_title", "numbers"), "a book with no answers"
    if style.numbers is not False or style.answers is False:
        yield ("colour", "stroke"), "a book whose answers are numbers, not lines"
