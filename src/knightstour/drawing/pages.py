"""Puzzles as pages, with the answers at the back: loose sheets to hand out, or a book to bind."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from knightstour.drawing import front_matter
from knightstour.drawing.figure import MOST_PER_PAGE, Book, BookItem, BookSection, Figure
from knightstour.drawing.front_matter import Chapter
from knightstour.drawing.layout import key_to_rules
from knightstour.drawing.panels import SMALL_SIZE, Anchor, BookGrid, PageSetter, Panel, stacked
from knightstour.drawing.scene import Inset, Scene, Text
from knightstour.drawing.style import Style
from knightstour.drawing.words import runs_leftwards
from knightstour.model.board import Board
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import plural
from knightstour.runtime.clock import report

# The side of a square on paper, in millimetres.
_BOUND_SQUARE, _WRITING_SQUARE = 10, 8  # A pencil needs this much.
_READING_SQUARE, _LARGEST_ANSWER_SQUARE = 5.5, 14
_SMALLEST_SQUARE = 3

_COLUMN_GAP, _ROW_GAP = 24, 16  # Pixels.


class _BookPage(NamedTuple):
    body: Panel
    chapter: str = ""  # Without one, the page shows no number.
    running_head: tuple[str, str] | None = None


class _Arrangement(NamedTuple):
    square: float  # Its side in pixels.
    columns: int
    rows: int


def check_fit(board: Board, count: int, style: Style) -> None:
    """Refuse a book whose puzzles cannot fit its pages, before they are made."""
    blanks = [BookItem(Figure(board), Figure(board))] * min(count, MOST_PER_PAGE)
    _puzzle_pages(PageSetter(style, False), BookSection(blanks, "Rules"), "Title", [""] * len(blanks))


def book_pages(book: Book, style: Style) -> Iterator[Scene]:
    usual = book.title.replace("'", "’") if style.bound else book.title
    title = usual if style.title is None else style.title
    style = replace(style, style="board" if style.style == "board" else "print", title=title)
    sections = [replace(section, rules=_rules(section, style)) for section in book.sections]
    book = replace(book, sections=sections, title=title)
    # A bound book's own words are English, whatever its title.
    setter = PageSetter(style, not style.bound and runs_leftwards(title or sections[0].rules))
    counter = map(str, itertools.count(1)) if len(book.sheets) > 1 else itertools.repeat("")
    numbers = [list(itertools.islice(counter, len(section.sheets))) for section in sections]
    pages = _bound_pages(setter, book, numbers) if style.bound else _loose_pages(setter, book, numbers)
    for number, page in enumerate(pages, 1):
        report("setting the pages", (number - 1) / len(pages))
        yield _scene(setter, page, number, len(pages) > 1)


def _rules(section: BookSection, style: Style) -> str:
    usual = f"{section.rules} {key_to_rules(section.sheets[0].puzzle.board)}".strip()
    return usual if style.rules is None else style.rules


def _loose_pages(setter: PageSetter, book: Book, numbers: list[list[str]]) -> list[_BookPage]:
    """Every page repeats its heading, so that it can be handed out alone."""
    bodies = []
    for section, own in zip(book.sections, numbers, strict=True):
        bodies += _puzzle_pages(setter, section, book.title, own)
    return [_BookPage(body, book.title) for body in bodies + _answer_pages(setter, book, numbers)]


def _bound_pages(setter: PageSetter, book: Book, numbers: list[list[str]]) -> list[_BookPage]:
    """The title and the contents are on right-hand pages, and the last leaf is whole."""
    pieces = dict.fromkeys(section.sheets[0].puzzle.piece for section in book.sections)
    chapters = [front_matter.lesson(setter, piece) for piece in pieces]
    for place, (section, own) in enumerate(zip(book.sections, numbers, strict=True), 1):
        span = f"Puzzles {own[0]} to {own[-1]}" if len(own) > 1 else f"Puzzle {own[0] or 1}"
        bodies = front_matter.opening(setter, section, place, span) + _puzzle_pages(setter, section, "", own)
        chapters.append(Chapter(f"{place}. {section.name}", bodies, section.kind, f"{span}. {section.kind}."))
    chapters.append(Chapter(_answers_title(setter.style, book), _answer_pages(setter, book, numbers)))

    pages = [_BookPage(front_matter.title_page(setter, book)), _BookPage(Panel(0))]
    for chapter in [front_matter.contents(setter, chapters, len(pages)), *chapters]:
        for place, body in enumerate(chapter.pages):
            pages.append(_BookPage(body, chapter.name, (chapter.name, chapter.kind) if place else None))
    return pages + [_BookPage(Panel(0))] * (len(pages) % 2)


def _scene(setter: PageSetter, page: _BookPage, number: int, numbered: bool) -> Scene:
    is_right = number % 2 == 1
    left = setter.margin + setter.gutter * is_right
    marks: list[Inset | Text] = [Inset(left, setter.top, 1, page.body.marks)]
    if page.running_head:
        head = stacked([setter.line(*page.running_head, SMALL_SIZE), setter.rule()])
        marks.append(Inset(left, setter.top - 36, 1, head.marks))
    if numbered and (page.chapter or not setter.style.bound):
        outer: Anchor = "end" if is_right else "start"
        folio = setter.words(str(number), SMALL_SIZE, outer if setter.style.bound else "middle")
        marks.append(Inset(left, setter.height - setter.margin + 4, 1, folio.marks))
    described, millimetres = page.chapter or setter.style.title or "", setter.width * setter.pixel
    return Scene(setter.width, setter.height, marks, described, setter.colours.paper, millimetres)


def _puzzle_pages(setter: PageSetter, section: BookSection, title: str, numbers: list[str]) -> list[Panel]:
    """As many on a page as were asked for, or else the most that leave room to write. They fill it."""
    style = setter.style
    heading = Panel(0) if style.bound else setter.heading(title, section.rules)
    depth = setter.depth - heading.height
    has_notes = not style.bound or len({sheet.note for sheet in section.sheets}) > 1
    grids = [
        BookGrid(replace(sheet.puzzle, caption=""), style, number, sheet.note * has_notes)
        for number, sheet in zip(numbers, section.sheets, strict=True)
    ]
    wide = max(grid.wide for grid in grids)
    comfortable = _BOUND_SQUARE if style.bound else _WRITING_SQUARE
    least = (style.width / wide if style.width else comfortable) / setter.pixel
    # In a bound book, a last page that is mostly empty would look like a mistake.
    counts = [count for count in (6, 4, 2, 1) if not (style.bound and count > 2 and len(grids) % count)]
    for count in [style.per_page] if style.per_page else counts:
        count = min(count, len(grids))
        options = (_arranged(setter, grids, n, math.ceil(count / n), depth) for n in range(1, count + 1))
        square, columns, rows = max(options, key=lambda option: option.square)
        if square >= least:
            break
    if style.width and square < least:
        most = max(0, int(square * wide * setter.pixel))
        raise InputError(f"with {count} on a page, a puzzle can be at most {most} mm wide")
    square = least if style.width else square
    if square * setter.pixel < _SMALLEST_SQUARE:
        raise InputError(
            f"with {count} on a page, the squares would be under {_SMALLEST_SQUARE} mm, too small to read"
        )
    pages = []
    for on_page in _groups(grids, count):
        panels = [setter.row(row, square, columns) for row in _groups(on_page, columns)]
        spare = depth - rows * panels[0].height
        gap = Panel(max(_ROW_GAP, spare / (rows + 1)) if rows > 1 else 0)
        top = Panel(min(5 * _ROW_GAP, (spare - (rows - 1) * gap.height) / 2))
        pages.append(stacked([heading, top, *(stacked([panel, gap]) for panel in panels)]))
    return pages


def _arranged(
    setter: PageSetter, grids: Sequence[BookGrid], columns: int, rows: int, depth: float
) -> _Arrangement:
    wide, high = max(grid.wide for grid in grids), max(grid.high for grid in grids)
    square = ((setter.room + _COLUMN_GAP) / columns - _COLUMN_GAP) / wide
    for _ in range(2):  # Captions wrap to the width of the grid, which the first round settles.
        words = setter.words_room(grids, square * wide)
        square = min(square, ((depth + _ROW_GAP) / rows - _ROW_GAP - words) / high)
    return _Arrangement(square, columns, rows)


def _answer_pages(setter: PageSetter, book: Book, numbers: list[list[str]]) -> list[Panel]:
    """Rows of as many answers as can be read. One section's follow another's on the same page."""
    if setter.style.answers is False:
        return []
    style, panels = replace(setter.style, coordinates=False), []
    heading = setter.heading(_answers_title(style, book))
    depth = setter.depth - heading.height - _ROW_GAP
    for section, own in zip(book.sections, numbers, strict=True):
        grids = [BookGrid(sheet.answer, style, n) for n, sheet in zip(own, section.sheets, strict=True)]
        has_text = bool(grids[0].figure.labels)  # Its step numbers are small, in the corners.
        least = (_WRITING_SQUARE if has_text else _READING_SQUARE) / setter.pixel
        for columns in range(min(4, len(book.sheets)), 0, -1):
            if (square := _arranged(setter, grids, columns, 1, depth).square) >= least:
                break
        square = min(square, _LARGEST_ANSWER_SQUARE / setter.pixel)
        panels += [stacked([Panel(6), setter.row(row, square, columns)]) for row in _groups(grids, columns)]
    return setter.flowed([heading, *panels]) if style.bound else setter.flowed(panels, [heading])


def _answers_title(style: Style, book: Book) -> str:
    return plural("Answer", len(book.sheets)) if style.answers_title is None else style.answers_title


def _groups(grids: Sequence[BookGrid], size: int) -> list[Sequence[BookGrid]]:
    return [grids[first : first + size] for first in range(0, len(grids), size)]
