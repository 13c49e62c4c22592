"""The lower part of a scene: squares, holes, grid lines, seams, heat, and the words round the board."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import Layout
from knightstour.drawing.scene import Box, Dots, Lines, Mark, Mosaic, Text, polyline
from knightstour.model.network import Network
from knightstour.model.squares import file_name
from knightstour.runtime.arrays import Floats, Ints

_LIGHT, _DARK, _OUTSIDE, _HOLE, _CLUE, _CHOSEN, _MARKED, _FIRST_HEAT = range(8)
_LEAST_CHEQUERED_CELL = 8
_SHAPED_SHARE = 0.15  # Fewer holes are grey; more make the board a shape cut out of the paper.


def ground(figure: Figure, layout: Layout) -> Iterator[Mark]:
    colours = _square_colours(figure, layout).reshape(layout.layers, layout.rows, layout.columns)
    width, height = layout.columns * layout.cell, layout.rows * layout.cell
    inks = layout.colours
    # One box under the squares is shorter to write, but see-through paper could not cover it again.
    light = None if inks.paper else inks.light
    tints = (inks.clue, inks.chosen, inks.marked)
    fills = (light, inks.dark or light, inks.paper, inks.hole, *tints, *inks.heat)
    border = min(2.6, layout.cell / 8) if inks.grid else min(1.2, layout.cell / 6)
    for layer, (x, y) in enumerate(layout.corners(np.arange(layout.layers)).tolist()):
        if inks.paper:
            yield Box(x, y, width, height, inks.light)
        yield Mosaic(x, y, layout.cell, colours[layer], fills)
        if inks.grid:
            lines = _borders(colours[layer], np.logical_and) * layout.cell + (x, y)
            yield Lines(lines, inks.grid, min(0.9, layout.cell / 40))
        yield Lines(_borders(colours[layer], np.logical_xor) * layout.cell + (x, y), inks.edge, border)
        yield from _seams(figure, Box(x, y, width, height), inks.seams)
        if layout.layer_names:
            name = ",".join(map(str, np.unravel_index(layer, layout.shape[:-2])))
            yield Text(x + width / 2, y - layout.seam - 10, f"layer {name}", 11, inks.soft_text)
    if layout.coordinates:
        yield from _coordinates(layout)
    if figure.line_sums and layout.layers == 1:
        yield from _line_sums(figure.grid(), layout)
    if figure.heat is not None:
        yield from legend(inks.heat, 0, np.asarray(figure.heat).max(), layout)


def graph_ground(figure: Figure, layout: Layout, graph: Network) -> Iterator[Mark]:
    """The edges, and a disc on each node in the colour that its square would have."""
    inks, present = layout.colours, graph.mask()[0]
    centres, arcs = layout.centres(np.argwhere(np.ones(graph.shape))), graph.arcs
    if figure.links is None:
        yield Lines(centres[arcs[present[arcs].all(axis=1)]], inks.dark or inks.bar, layout.thickness * 0.4)
    fills = (inks.light, inks.light, None, None, inks.clue, inks.chosen, inks.marked, *inks.heat)
    colours = _square_colours(figure, layout)[0]
    yield Dots(centres[present], 0.36 * layout.cell, inks.edge)
    for colour in np.unique(colours).tolist():
        if fill := fills[colour]:
            yield Dots(centres[colours == colour], 0.345 * layout.cell, fill)
    if figure.heat is not None:
        yield from legend(inks.heat, 0, np.asarray(figure.heat).max(), layout)


def _square_colours(figure: Figure, layout: Layout) -> Ints:
    board = figure.board
    colours = np.zeros(board.shape, np.uint8)
    if layout.cell >= _LEAST_CHEQUERED_CELL and figure.heat is None:
        colours[sum(np.indices(board.shape, sparse=True)) % 2 == 1] = _DARK
    if figure.heat is not None:
        shades = heat_shades(figure)
        colours[shades >= 0] = _FIRST_HEAT + shades[shades >= 0]
    if board.holes is not None:
        colours[board.holes] = _OUTSIDE if board.holes.mean() > _SHAPED_SHARE else _HOLE
        if len(figure.dropped):
            colours[tuple(np.transpose(figure.dropped))] = _OUTSIDE
    # A start or an end is plain from the path, so it is tinted only in a puzzle or its answer.
    ends = (1, board.size) if figure.path is not None and not (layout.colours.grid or layout.small) else ()
    clues = [square for step, square in board.clues.items() if step not in ends]
    for colour, squares in ((_CLUE, clues), (_CHOSEN, figure.chosen), (_MARKED, figure.marked)):
        if len(squares):
            colours[tuple(np.transpose(squares))] = colour
    return colours


def heat_shades(figure: Figure) -> Ints:
    """For each square its place in the palette's `heat`, or -1 where the value is 0."""
    values = np.asarray(figure.heat)
    shares = (values / (values.max() or 1)).astype(float)  # Counts may be past the range of a float.
    return np.where(values > 0, (shares * (palette.SHADES - 1)).round(), -1).astype(np.int16)


def short_number(value: Any) -> str:
    """A number in at most about seven characters."""
    if value == int(value) and value < 10**6:
        return f"{int(value):,}"
    exact = Decimal(value.item() if isinstance(value, np.generic) else value)
    return f"{exact:.3g}".replace("e+", "e")


def _borders(colours: Ints, between: np.ufunc) -> Floats:
    """Straight runs of the sides of cells. `between` is told which of a side's two cells are on the board."""
    inside = np.pad(colours != _OUTSIDE, 1)
    pieces = []
    for axes, grid in (([0, 1], inside), ([1, 0], inside.T)):
        changes = np.diff(between(grid[1:], grid[:-1]), axis=1)
        lines, places = np.nonzero(changes)
        pieces.append(np.column_stack([places, lines])[:, axes].reshape(-1, 2, 2))
    return np.concatenate(pieces).astype(float)


def _seams(figure: Figure, layer: Box, colours: Sequence[str]) -> Iterator[Mark]:
    """Edges of one colour are glued together so that their arrows agree."""
    board, away = figure.board, 6
    x, y, width, height = layer.x, layer.y, layer.width, layer.height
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
        yield Lines(np.concatenate([polyline([tail, head]), polyline(np.array(arrow))]), colours[seam], 2)


def _coordinates(layout: Layout) -> Iterator[Mark]:
    size, colour = min(12, layout.cell * 0.55), layout.colours.soft_text
    for row in range(layout.rows):
        y = layout.top + (row + 0.5) * layout.cell
        yield Text(layout.left - layout.seam - 7, y, str(layout.rows - row), size, colour, "end")
    for column in range(layout.columns):
        x = layout.left + (column + 0.5) * layout.cell
        yield Text(x, layout.bottom + layout.seam + 12, file_name(column), size, colour)


def _line_sums(grid: Ints, layout: Layout) -> Iterator[Mark]:
    size = min(13, layout.cell / (0.66 * len(str(grid.sum(axis=0).max()))))
    right = layout.left + layout.columns * layout.cell + layout.seam + 8
    for row, total in enumerate(grid.sum(axis=1).ravel()):
        y = layout.top + (row + 0.5) * layout.cell
        yield Text(right, y, str(total), size, layout.colours.text, "start", bold=True)
    for column, total in enumerate(grid.sum(axis=0).ravel()):
        x = layout.left + (column + 0.5) * layout.cell
        yield Text(x, layout.top - layout.seam - 12, str(total), size, layout.colours.text, bold=True)


def legend(shades: Sequence[str], least: Any, most: Any, layout: Layout) -> Iterator[Mark]:
    """A strip of the shades under the board, between the values that its ends stand for."""
    side, count, colour = 8, 16, layout.colours.soft_text
    x, y = (layout.width - side * count) // 2, layout.legend_top + 4
    yield Mosaic(x, y, side, np.linspace(0, len(shades) - 1, count).astype(np.uint8)[None], shades)
    yield Text(x - 6, y + side / 2, short_number(least), 11, colour, "end")
    yield Text(x + side * count + 6, y + side / 2, short_number(most), 11, colour, "start")
