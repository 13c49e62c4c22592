"""What a book is set from: panels of words or grids, which stand one under another within the margins."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from knightstour.drawing.compose import on_the_board
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import Layout
from knightstour.drawing.palette import palette_for
from knightstour.drawing.paper import MARGIN, PIXEL, paper_sides
from knightstour.drawing.pdf import printed_width
from knightstour.drawing.scene import Box, Inset, Mark, Text
from knightstour.drawing.style import Style
from knightstour.drawing.words import height_of, paragraph, wrapped
from knightstour.outcome.errors import InputError

# Lengths are in the pixels of a 6 by 9 inch page. Other papers enlarge or reduce them, within limits.
_WIDTH, _HEIGHT = 576, 864
_LEAST_ZOOM, _MOST_ZOOM = 0.5, 1.25
_GUTTER = 7  # Millimetres that the binding takes. With the margin, it is enough for 800 pages.
SMALL_SIZE = 11
_NUMBER_ROOM = 23
_COORDINATES_ROOM, _WIDEST_GAP = 20, 56

Anchor = Literal["start", "middle", "end"]


class Panel(NamedTuple):
    """Marks as wide as the page's text, measured from the panel's own top left."""

    height: float
    marks: Iterable[Mark] = ()


def stacked(panels: Iterable[Panel]) -> Panel:
    top, insets = 0.0, []
    for panel in panels:
        insets.append(Inset(0, top, 1, panel.marks))
        top += panel.height
    return Panel(top, insets)


class BookGrid:
    """A figure with its words. It is `wide` and `high` in squares, with its seams and coordinates."""

    def __init__(self, figure: Figure, style: Style, number: str = "", note: str = "", cell: int = 48):
        self.figure, self.number, self.note = figure, number, note
        # Numbering a grid makes its squares large enough to write in.
        look = replace(style, title="", rules=None, numbers=figure.path is None or style.numbers is not False)
        self.layout = layout = Layout(figure, look, small=True, cell=cell)
        layout.coordinates = style.coordinates and len(layout.shape) == 2
        self.beside = _COORDINATES_ROOM * layout.coordinates
        self.wide = (layout.board_width + 2 * layout.seam + self.beside) / cell
        self.high = (layout.bottom + layout.seam + self.beside - layout.title_top) / cell


class PageSetter:
    """Sets panels for one paper. The text is `room` wide and `depth` high, and a `pixel` is so many mm."""

    def __init__(self, style: Style, leftwards: bool) -> None:
        self.style, self.leftwards, self.colours = style, leftwards, palette_for(style)
        wide, high = paper_sides(style.paper or "a4")
        short, long = sorted((wide, high))
        zoom = min(short / PIXEL / _WIDTH, long / PIXEL / _HEIGHT, _MOST_ZOOM if style.bound else 1)
        if zoom < _LEAST_ZOOM:
            raise InputError(f"paper of {wide:g} x {high:g} mm is too small for a book")
        self.pixel = PIXEL * zoom
        self.width, self.height = wide / self.pixel, high / self.pixel
        self.margin = MARGIN / PIXEL
        self.gutter = _GUTTER / self.pixel if style.bound else 0
        self.room = self.width - 2 * self.margin - self.gutter
        self.top = self.margin + (24 if style.bound else -10)  # A bound page has a running head.
        self.depth = self.height - self.top - self.margin - 14

    def lines(self, text: str, size: float, width: float, bold: bool = False) -> list[str]:
        """The longest lines that fit, in the type that will print them."""
        for percent in range(140, 45, -5):
            lines = wrapped(text, size, width * percent / 100)
            if all(printed_width(line, bold) * size <= width for line in lines):
                break
        return lines

    def words(self, text: str, size: float = 14, anchor: Anchor = "start", bold: bool = False) -> Panel:
        x = {"start": 0, "middle": self.room / 2, "end": self.room}[anchor]
        lines = self.lines(text, size, self.room, bold)
        look = Text(x, 0, "", size, self.colours.text, anchor, bold)
        return Panel(height_of(lines, size), list(paragraph(lines, look)))

    def line(self, name: str, other: str, size: float) -> Panel:
        """A bold name on the left, and other words on the right. Both shrink if they would meet."""
        size = min(size, self.room / (printed_width(name, True) + printed_width(other, False) + 2))
        left, right = self.words(name, size, bold=True), self.words(other, size, "end")
        return Panel(left.height, [*left.marks, *right.marks])

    def rule(self, thickness: float = 0.6) -> Panel:
        return Panel(thickness + 4, [Box(0, 4, self.room, thickness, self.colours.text)])

    def heading(self, title: str, rules: str = "") -> Panel:
        if self.style.bound:
            return stacked([self.words(title, 25, bold=True), self.rule(1.5), Panel(10)])
        return stacked([self.words(title, 25, "middle", True), self.words(rules, anchor="middle"), Panel(8)])

    def words_room(self, grids: Sequence[BookGrid], width: float) -> float:
        """The height of the number over a grid, and of the longest caption under one."""
        captions = (self.lines(grid.figure.caption, SMALL_SIZE, width) for grid in grids)
        longest = max(captions, key=len)
        return _NUMBER_ROOM + (height_of(longest, SMALL_SIZE) + 5 if longest else 0)

    def row(self, grids: Sequence[BookGrid], square: float, columns: int) -> Panel:
        """Grids side by side in the first of so many columns, which are centred."""
        width = square * max(grid.wide for grid in grids)
        gap = min(_WIDEST_GAP, (self.room - columns * width) / max(1, columns - 1))
        first = (self.room - columns * (width + gap) + gap) / 2
        places = range(columns)[::-1] if self.leftwards else range(columns)
        insets = [
            Inset(first + place * (width + gap), 0, 1, self._grid(grid, square))
            for place, grid in zip(places, grids, strict=False)
        ]
        return Panel(square * max(grid.high for grid in grids) + self.words_room(grids, width), insets)

    def _grid(self, grid: BookGrid, square: float) -> Iterator[Mark]:
        layout, colours, width = grid.layout, self.colours, grid.wide * square
        scale = square / layout.cell
        left = grid.beside * scale
        number = Text(left, 12, grid.number, 13 if square < 30 else 16, colours.text, "start", True)
        note = Text(width, 12, grid.note, SMALL_SIZE, colours.soft_text, "end")
        if self.leftwards:
            number, note = replace(number, x=note.x, anchor="end"), replace(note, x=number.x, anchor="start")
        yield from (number, note)
        corner = (left - (layout.left - layout.seam) * scale, _NUMBER_ROOM - layout.title_top * scale)
        yield Inset(*corner, scale, on_the_board(grid.figure, layout))
        look = Text((left + width) / 2, _NUMBER_ROOM + grid.high * square + 5, "", SMALL_SIZE, colours.text)
        yield from paragraph(self.lines(grid.figure.caption, SMALL_SIZE, width), look)

    def flowed(self, panels: Iterable[Panel], heading: Sequence[Panel] = ()) -> list[Panel]:
        """The panels on as many pages as they need, each under the heading."""
        pages: list[list[Panel]] = []
        for panel in panels:
            if not pages or stacked([*pages[-1], panel]).height > self.depth + 1:
                pages.append([*heading])
            pages[-1].append(panel)
        return list(map(stacked, pages))
