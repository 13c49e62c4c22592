"""The lower part of a scene: squares, holes, seams, heat, and the words round the board."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import CAPTION_SIZE, LINE_SPACING, TITLE_SIZE, Layout
from knightstour.drawing.scene import Box, Cells, Lines, Mark, Text, polyline
from knightstour.model.arrays import Floats, Ints
from knightstour.model.squares import file_name

_PLAIN = (
    None,
    palette.DARK_SQUARE,
    palette.PAPER,
    palette.HOLE,
    palette.CLUE,
    palette.PALE_GREEN,
    palette.PALE_RED,
)
_LIGHT, _DARK, _OUTSIDE, _HOLE, _CLUE, _CHOSEN, _MARKED = range(len(_PLAIN))
_LEAST_CHEQUERED_CELL = 8
_SHAPED_SHARE = 0.15  # Fewer holes are grey; more make the board a shape cut out of the paper.


def ground(figure: Figure, layout: Layout) -> Iterator[Mark]:
    colours = _square_colours(figure, layout).reshape(layout.layers, layout.rows, layout.columns)
    width, height = layout.columns * layout.cell, layout.rows * layout.cell
    for layer, (x, y) in enumerate(layout.corners(np.arange(layout.layers)).tolist()):
        yield Box(x, y, width, height, palette.LIGHT_SQUARE)
        yield Cells(x, y, layout.cell, colours[layer], _PLAIN + palette.HEAT)
        yield Lines(_outline(colours[layer]) * layout.cell + (x, y), palette.EDGE, min(1.2, layout.cell / 6))
        yield from _seams(figure, x, y, width, height)
        if layout.layer_names:
            name = ",".join(map(str, np.unravel_index(layer, layout.shape[:-2])))
            yield Text(x + width / 2, y - layout.seam - 10, f"layer {name}", 11, palette.SOFT_INK)
    if layout.coordinates:
        yield from _coordinates(layout)
    if figure.line_sums and layout.layers == 1:
        yield from _line_sums(figure.grid(), layout)
    if figure.heat is not None:
        yield from _heat_legend(figure, layout)
    yield from _words(layout)


def _square_colours(figure: Figure, layout: Layout) -> Ints:
    board = figure.board
    colours = np.zeros(board.shape, np.uint8)
    if layout.cell >= _LEAST_CHEQUERED_CELL and figure.heat is None:
        colours[sum(np.indices(board.shape, sparse=True)) % 2 == 1] = _DARK
    if figure.heat is not None:
        shades = heat_shades(figure)
        colours[shades >= 0] = len(_PLAIN) + shades[shades >= 0]
    if board.holes is not None:
        colours[board.holes] = _OUTSIDE if board.holes.mean() > _SHAPED_SHARE else _HOLE
        if len(figure.dropped):
            colours[tuple(np.transpose(figure.dropped))] = _OUTSIDE
    # A start or an end is plain from the path, so it is tinted only while there is none.
    ends = (1, board.size) if figure.path is not None else ()
    clues = [square for step, square in board.clues.items() if step not in ends]
    for colour, squares in ((_CLUE, clues), (_CHOSEN, figure.chosen), (_MARKED, figure.marked)):
        if len(squares):
            colours[tuple(np.transpose(squares))] = colour
    return colours


def heat_shades(figure: Figure) -> Ints:
    """For each square its place in `palette.HEAT`, or -1 where the value is 0."""
    values = np.asarray(figure.heat)
    shares = (values / (values.max() or 1)).astype(float)  # Counts may be past the range of a float.
    return np.where(values > 0, (shares * (palette.SHADES - 1)).round(), -1).astype(np.int16)


def short_number(value: Any) -> str:
    """A number in at most about seven characters."""
    if value == int(value) and value < 10**6:
        return f"{int(value):,}"
    exact = Decimal(value.item() if isinstance(value, np.generic) else value)
    return f"{exact:.3g}".replace("e+", "e")


def _outline(colours: Ints) -> Floats:
    """The straight runs of the border between the board and the paper, in cells."""
    inside = np.pad(colours != _OUTSIDE, 1)
    pieces = []
    for axes, grid in (([0, 1], inside), ([1, 0], inside.T)):
        changes = np.diff(grid[1:] != grid[:-1], axis=1)
        lines, places = np.nonzero(changes)
        pieces.append(np.column_stack([places, lines])[:, axes].reshape(-1, 2, 2))
    return np.concatenate(pieces).astype(float)


def _seams(figure: Figure, x: float, y: float, width: float, height: float) -> Iterator[Mark]:
    """Edges of one colour are glued together so that their arrows agree."""
    board, away = figure.board, 6
    edges = []
    if board.wraps[-1]:
        right = [(x + width + away, y + height), (x + width + away, y)]
        edges += [(0, [(x - away, y + height), (x - away, y)]), (0, right[::-1] if board.twisted else right)]
    if board.wraps[-2]:
        edges += [(1, [(x, level), (x + width, level)]) for level in (y - away, y + height + away)]
    for seam, (tail, head) in edges:
        along = np.subtract(head, tail) / math.dist(head, tail)
        tip = np.add(head, tail) / 2 + 4 * along
        arrow = [tip - 8 * along + 4 * along[::-1], tip, tip - 8 * along - 4 * along[::-1]]
        yield Lines(
            np.concatenate([polyline([tail, head]), polyline(np.array(arrow))]), palette.SEAMS[seam], 2
        )


def _coordinates(layout: Layout) -> Iterator[Mark]:
    size = min(12, layout.cell * 0.55)
    for row in range(layout.rows):
        y = layout.top + (row + 0.5) * layout.cell
        yield Text(layout.left - layout.seam - 7, y, str(layout.rows - row), size, palette.SOFT_INK, "end")
    for column in range(layout.columns):
        x = layout.left + (column + 0.5) * layout.cell
        yield Text(x, layout.bottom + layout.seam + 12, file_name(column), size, palette.SOFT_INK)


def _line_sums(grid: Ints, layout: Layout) -> Iterator[Mark]:
    size = min(13, layout.cell / (0.66 * len(str(grid.sum(axis=0).max()))))
    right = layout.left + layout.columns * layout.cell + layout.seam + 8
    for row, total in enumerate(grid.sum(axis=1).ravel()):
        yield Text(
            right, layout.top + (row + 0.5) * layout.cell, str(total), size, palette.INK, "start", True
        )
    for column, total in enumerate(grid.sum(axis=0).ravel()):
        x = layout.left + (column + 0.5) * layout.cell
        yield Text(x, layout.top - layout.seam - 12, str(total), size, palette.INK, bold=True)


def _heat_legend(figure: Figure, layout: Layout) -> Iterator[Mark]:
    side, count = 8, 16
    x, y = (layout.width - side * count) // 2, layout.legend_top + 4
    yield Cells(x, y, side, np.linspace(0, palette.SHADES - 1, count).astype(np.uint8)[None], palette.HEAT)
    yield Text(x - 6, y + side / 2, "0", 11, palette.SOFT_INK, "end")
    most = short_number(np.asarray(figure.heat).max())
    yield Text(x + side * count + 6, y + side / 2, most, 11, palette.SOFT_INK, "start")


def _words(layout: Layout) -> Iterator[Mark]:
    for lines, top, size, colour in (
        (layout.title, layout.title_top, TITLE_SIZE, palette.INK),
        (layout.caption, layout.caption_top, CAPTION_SIZE, palette.SOFT_INK),
    ):
        for number, line in enumerate(lines):
            y = top + (number + 0.5) * size * LINE_SPACING
            yield Text(layout.width / 2, y, line, size, colour, bold=size == TITLE_SIZE)
