"""From a figure to a scene: the ground, then links, the path, marks and text."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.ground import graph_ground, ground, heat_shades, short_number
from knightstour.drawing.layout import LEAST_DETAILED_CELL, Layout
from knightstour.drawing.moves import forbidden_moves, links, required_moves
from knightstour.drawing.paper import millimetres_a_pixel
from knightstour.drawing.paths import bare_path, marked_path, under_text
from knightstour.drawing.scene import Box, Dots, Lines, Mark, Scene, Text, crosses, polyline, ring
from knightstour.drawing.style import Style
from knightstour.drawing.words import CAPTION_SIZE, LETTER_WIDTH, TITLE_SIZE, paragraph, text_width
from knightstour.model.network import Network
from knightstour.model.squares import Square
from knightstour.outcome.errors import InputError

if TYPE_CHECKING:
    from knightstour.drawing.tone import Tone

_TONING_PEN = 0.3  # Millimetres.


def compose(figure: Figure, style: Style) -> Scene:
    layout = Layout(figure, style)
    drawn = _bare(figure, layout) if style.bare else on_the_board(figure, layout)
    middle, colours = layout.width / 2, layout.colours
    heading = Text(middle, layout.title_top, "", TITLE_SIZE, colours.text, bold=True)
    caption = Text(middle, layout.caption_top, "", CAPTION_SIZE, colours.soft_text)
    marks = itertools.chain(paragraph(layout.title, heading), paragraph(layout.caption, caption), drawn)
    description = " ".join(layout.title) or figure.title or f"The {figure.board}"
    return Scene(layout.width, layout.height, marks, description, layout.colours.paper)


def plotter_scene(figure: Figure, style: Style) -> Scene:
    """One unbroken stroke for each part, so moves over seams and between layers are straight lines."""
    if not (parts := figure.each_part()):
        raise InputError("a plotter picture shows a path, and there is none here")
    layout = Layout(figure, style)
    tone, pen = _tone(figure, layout), _TONING_PEN / millimetres_a_pixel(layout.width, layout.height, style)
    thickness = layout.stroke(pen if tone else min(1.4, max(layout.width, layout.height) / 400))
    strokes = []
    for part in parts:
        points = layout.centres(part.path)
        if part.closed or len(points) == 1:
            points = np.concatenate([points, points[:1]])
        if tone:
            points = tone.zigzag(points, thickness)
        strokes.append(Lines(polyline(points), layout.colours.line, thickness))
    return Scene(layout.width, layout.height, strokes, figure.title, None)


def _bare(figure: Figure, layout: Layout) -> Iterator[Mark]:
    yield from links(figure, layout)
    tone = _tone(figure, layout)
    for part in figure.each_part():
        yield from bare_path(part, layout, tone)


def _tone(figure: Figure, layout: Layout) -> Tone | None:
    if layout.style.tone is None:
        return None
    from knightstour.drawing.tone import Tone  # It loads Pillow.

    return Tone(figure, layout)


def on_the_board(figure: Figure, layout: Layout) -> Iterator[Mark]:
    board = figure.board
    yield from graph_ground(figure, layout, board) if isinstance(board, Network) else ground(figure, layout)
    yield from required_moves(figure, layout)
    yield from links(figure, layout)
    for top, left, height, width in figure.blocks:
        x, y = layout.left + left * layout.cell, layout.top + top * layout.cell
        sides = (width * layout.cell, height * layout.cell)
        yield Box(x, y, *sides, None, layout.colours.edge, layout.thickness)
    for part in figure.each_part():
        yield from marked_path(part, layout)
    yield from forbidden_moves(figure, layout)
    if layout.cell < LEAST_DETAILED_CELL:
        yield from _tiny_marks(figure, layout)
    else:
        yield from _square_marks(figure, layout)


def _tiny_marks(figure: Figure, layout: Layout) -> Iterator[Mark]:
    colours = layout.colours
    if len(figure.marked) <= 100:  # Else a few small squares would be lost on a large board.
        yield from (ring(centre, 7, colours.wrong, 1.5) for centre in layout.centres(figure.marked))
    yield Dots(layout.centres(figure.marked), layout.cell * 0.4, colours.wrong)
    yield Dots(layout.centres(figure.dropped), layout.cell * 0.4, colours.soft_text)


def _square_marks(figure: Figure, layout: Layout) -> Iterator[Mark]:
    """Red and green do not survive every printer or eye, so those squares also get a shape."""
    colours, board = layout.colours, figure.board
    taken = set(figure.labels)
    for part in figure.each_part():
        taken |= set(map(tuple, np.asarray(part.path).tolist()))
    clues = {square: str(step) for step, square in board.clues.items() if square not in taken}
    taken |= set(clues)
    marked = [tuple(square) for square in figure.marked]
    for centre in layout.centres([square for square in marked if square in taken]):
        yield ring(centre, layout.cell * 0.42, colours.wrong, 2)
    free = [square for square in marked if square not in taken]
    yield Dots(layout.centres(free), layout.cell / 6, colours.wrong)
    dropped = crosses(layout.centres(figure.dropped), layout.cell * 0.17)
    yield Lines(dropped, colours.soft_text, layout.thickness * 1.1)
    chosen = [square for square in figure.chosen if tuple(square) not in taken]
    yield Dots(layout.centres(chosen), layout.cell * 0.16, colours.right)
    if figure.links is not None and len(figure.links):
        yield Dots(layout.centres([*clues, *figure.labels]), layout.cell * 0.25, palette.PAPER)
    yield from _labels({**clues, **figure.labels}, layout, bold=bool(clues and colours.grid))
    if layout.numbers and figure.path is not None and under_text(figure):
        yield from _corner_steps(figure.path.tolist(), figure.step_numbers().tolist(), layout)
    if figure.heat is not None and layout.numbers and not figure.labels:
        yield from _heat_values(figure, layout)


def _labels(labels: Mapping[Square, str], layout: Layout, bold: bool) -> Iterator[Mark]:
    widest = max([1, *map(text_width, labels.values())])
    size = layout.cell * min(0.46 if layout.colours.grid else 0.4, 0.82 / (LETTER_WIDTH * widest))
    for (x, y), text in zip(layout.centres(list(labels)).tolist(), labels.values(), strict=True):
        yield Text(x, y, text, size, layout.colours.ink, bold=bold)


def _corner_steps(squares: Sequence[Square], steps: Sequence[int], layout: Layout) -> Iterator[Mark]:
    """Small step numbers, as in a crossword, where the middle of the square holds text."""
    corners = layout.centres(squares) - layout.cell * np.array([0.44, 0.345])
    for (x, y), step in zip(corners.tolist(), steps, strict=True):
        yield Text(x, y, str(step), layout.cell * 0.23, layout.colours.ink, "start")


def _heat_values(figure: Figure, layout: Layout) -> Iterator[Mark]:
    squares = figure.board.squares()
    at = tuple(squares.T)
    texts = [short_number(value) for value in np.asarray(figure.heat)[at]]
    size = layout.cell * min(0.3, 0.88 / (LETTER_WIDTH * max(map(len, texts))))
    fills = [layout.colours.heat[max(0, shade)] for shade in heat_shades(figure)[at]]
    for (x, y), text, fill in zip(layout.centres(squares).tolist(), texts, fills, strict=True):
        yield Text(x, y, text, size, palette.legible_on(fill, layout.colours.ink))
