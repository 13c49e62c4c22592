"""Puzzles as the pages of a book: several to a page, numbered, with the answers at the back."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from knightstour.drawing.compose import on_the_board
from knightstour.drawing.figure import MOST_PER_PAGE, Book, BookItem, Figure
from knightstour.drawing.layout import Layout, key_to_rules
from knightstour.drawing.palette import palette_for
from knightstour.drawing.paper import MARGIN, PAPERS, PIXEL
from knightstour.drawing.scene import Box, Inset, Mark, Scene, Text
from knightstour.drawing.style import Style
from knightstour.drawing.words import height_of, paragraph, runs_leftwards, wrapped
from knightstour.model.board import Board
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import plural
from knightstour.runtime.clock import report

# The side of a square on paper, in millimetres.
_LARGEST_SQUARE = 20
_WRITING_SQUARE = 8  # A pencil needs this much.
_READING_SQUARE = 6
_SMALLEST_SQUARE = 3

# Lengths in pixels, 96 to the inch.
_MARGIN = MARGIN / PIXEL
_TITLE_SIZE, _RULES_SIZE, _NUMBER_SIZE, _SMALL_SIZE = 25, 13.5, 16, 11
_NUMBER_ROOM = 23
_GUTTER, _ROW_GAP = 32, 18
_FOOT = 14


class _PlacedGrid(NamedTuple):
    """One grid on a page. Its `width` and `height` take in the seams round it, before it is scaled."""

    number: int
    note: str
    caption: str
    figure: Figure
    layout: Layout

    @property
    def width(self) -> float:
        return self.layout.board_width + 2 * self.layout.seam

    @property
    def height(self) -> float:
        return self.layout.bottom + self.layout.seam - self.top

    @property
    def top(self) -> float:
        return self.layout.title_top


class _Arrangement(NamedTuple):
    square: float  # Its side in pixels.
    grids: int
    columns: int
    rows: int


def check_fit(board: Board, count: int, style: Style) -> None:
    """Refuse a book whose puzzles cannot fit its pages, before they are made."""
    blank = BookItem(Figure(board), Figure(board))
    next(book_pages(Book([blank] * min(count, MOST_PER_PAGE), "Title", "Rules"), style))


def book_pages(book: Book, style: Style) -> Iterator[Scene]:
    style = replace(style, style="board" if style.style == "board" else "print", tone=None, plotter=False)
    title = book.title if style.title is None else style.title
    rules = style.rules
    if rules is None:
        rules = f"{book.rules} {key_to_rules(book.sheets[0].puzzle.board)}".strip()
    leftwards = runs_leftwards(title or rules)
    # Numbering a grid makes its squares large enough to write in.
    grid = replace(style, title="", rules=None, numbers=True)
    solved = replace(grid, numbers=style.numbers is not False)
    puzzles, answers = [], []
    for number, sheet in enumerate(book.sheets, 1):
        puzzles.append(_PlacedGrid(number, sheet.note, "", sheet.puzzle, Layout(sheet.puzzle, grid)))
        answers.append(
            _PlacedGrid(
                number, "", sheet.answer.caption, sheet.answer, Layout(sheet.answer, solved, small=True)
            )
        )

    front = _Section(title, rules, leftwards, style, puzzles)
    sections = [(front, front.arrange((6, 4, 2, 1), _WRITING_SQUARE, style.per_page, style.width))]
    if style.answers:
        heading = plural("Answer", len(answers)) if style.answers_title is None else style.answers_title
        back = _Section(heading, "", leftwards, style, answers)
        has_text = bool(answers[0].figure.labels)  # Its step numbers are small, in the corners.
        sections.append(
            (back, back.arrange((12, 9, 6, 4, 2, 1), _WRITING_SQUARE if has_text else _READING_SQUARE))
        )
    pages = [
        (section, section.entries[first : first + arrangement.grids], arrangement)
        for section, arrangement in sections
        for first in range(0, len(section.entries), arrangement.grids)
    ]
    for number, (section, entries, arrangement) in enumerate(pages, 1):
        report("setting the pages", (number - 1) / len(pages))
        marks = [*section.marks(entries, arrangement), *section.foot(number, len(pages))]
        yield Scene(section.width, section.height, marks, title, section.colours.paper, section.width * PIXEL)


class _Section:
    """The puzzles, or the answers. Every page repeats the heading, so that it can be handed out alone."""

    def __init__(
        self, title: str, rules: str, leftwards: bool, style: Style, entries: list[_PlacedGrid]
    ) -> None:
        self.entries = entries
        self.leftwards = leftwards
        self.colours = palette_for(style)
        self.width, self.height = (side / PIXEL for side in PAPERS[style.paper or "a4"])
        self.room = self.width - 2 * _MARGIN
        self.title = wrapped(title, _TITLE_SIZE, self.room)
        self.rules = wrapped(rules, _RULES_SIZE, self.room)
        self.rules_top = _MARGIN - 10 + height_of(self.title, _TITLE_SIZE) + 2
        self.top = self.rules_top + height_of(self.rules, _RULES_SIZE) + 16
        self.depth = self.height - _MARGIN - _FOOT - self.top
        # The largest grid, in squares.
        self.wide = max(entry.width / entry.layout.cell for entry in entries)
        self.high = max(entry.height / entry.layout.cell for entry in entries)

    def arrange(
        self, counts: Sequence[int], comfortable: float, wanted: int | None = None, width: float | None = None
    ) -> _Arrangement:
        """How many go on a page, and how: those `wanted`, or the most of `counts` that are comfortable."""
        least = width / PIXEL / self.wide if width else comfortable / PIXEL
        for count in [wanted] if wanted else counts:
            count = min(count, len(self.entries))
            best = self._best_for(count)
            if best.square >= least:
                break
        if width and best.square < least:
            most = best.square * self.wide * PIXEL
            raise InputError(f"with {count} on a page, a puzzle can be at most {max(0, int(most))} mm wide")
        best = best._replace(square=least if width else min(best.square, _LARGEST_SQUARE / PIXEL))
        if best.square * PIXEL < _SMALLEST_SQUARE:
            raise InputError(
                f"with {count} on a page, the squares would be under {_SMALLEST_SQUARE} mm, too small to read"
            )
        return best

    def _best_for(self, count: int) -> _Arrangement:
        options = []
        for columns in range(1, count + 1):
            rows = math.ceil(count / columns)
            square = (self.room - (columns - 1) * _GUTTER) / columns / self.wide
            for _ in range(2):  # Captions wrap to the width of the grid, which the first round settles.
                words = _NUMBER_ROOM + self._caption_room(square * self.wide)
                square = min(square, ((self.depth + _ROW_GAP) / rows - _ROW_GAP - words) / self.high)
            options.append(_Arrangement(square, count, columns, rows))
        return max(options, key=lambda option: option.square)

    def _caption_room(self, width: float) -> float:
        captions = {entry.caption for entry in self.entries}
        longest = max((wrapped(caption, _SMALL_SIZE, width) for caption in captions), key=len)
        return height_of(longest, _SMALL_SIZE) + 5 if longest else 0

    def marks(self, entries: Sequence[_PlacedGrid], arrangement: _Arrangement) -> Iterator[Mark]:
        middle, colours = self.width / 2, self.colours
        yield from paragraph(self.title, Text(middle, _MARGIN - 10, "", _TITLE_SIZE, colours.text, bold=True))
        yield from paragraph(self.rules, Text(middle, self.rules_top, "", _RULES_SIZE, colours.text))
        square, _, columns, rows = arrangement
        width = square * self.wide
        height = _NUMBER_ROOM + square * self.high + self._caption_room(width)
        # Spare room opens the gaps, but only so far: the grids stay together under their heading.
        gutter = min(2 * _GUTTER, (self.room - columns * width) / max(1, columns - 1))
        gap = min(5 * _ROW_GAP, (self.depth + _ROW_GAP - rows * height) / rows)
        left = middle - (columns * (width + gutter) - gutter) / 2
        for place, entry in enumerate(entries):
            row, column = divmod(place, columns)
            if self.leftwards:
                column = columns - 1 - column
            x, y = left + column * (width + gutter), self.top + (gap - _ROW_GAP) / 2 + row * (height + gap)
            yield from self._entry(entry, Box(x, y, width, height), square / entry.layout.cell)

    def _entry(self, entry: _PlacedGrid, room: Box, scale: float) -> Iterator[Mark]:
        layout, colours, width = entry.layout, self.colours, entry.width * scale
        left, top = room.x + (room.width - width) / 2, room.y + _NUMBER_ROOM
        number = Text(left, room.y + 9, str(entry.number), _NUMBER_SIZE, colours.text, "start", True)
        note = Text(left + width, room.y + 11, entry.note, _SMALL_SIZE, colours.soft_text, "end")
        if self.leftwards:
            number, note = replace(number, x=note.x, anchor="end"), replace(note, x=number.x, anchor="start")
        yield from (number, note) if len(self.entries) > 1 else (note,)
        corner = (left - (layout.left - layout.seam) * scale, top - entry.top * scale)
        yield Inset(*corner, scale, on_the_board(entry.figure, layout))
        look = Text(left + width / 2, top + entry.height * scale + 5, "", _SMALL_SIZE, colours.text)
        yield from paragraph(wrapped(entry.caption, _SMALL_SIZE, room.width), look)

    def foot(self, number: int, count: int) -> Iterator[Mark]:
        if count > 1:
            y = self.height - _MARGIN + _FOOT / 2
            yield Text(self.width / 2, y, str(number), _SMALL_SIZE, self.colours.soft_text)
