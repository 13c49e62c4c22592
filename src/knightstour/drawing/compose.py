"""From a figure to a scene: the ground, then links, the path, marks and text."""

from __future__ import annotations

import itertools
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.figure import Figure, Style
from knightstour.drawing.ground import ground, heat_shades, short_number
from knightstour.drawing.layout import LETTER_WIDTH, Layout
from knightstour.drawing.moves import move_pieces
from knightstour.drawing.scene import Box, Dots, Lines, Mark, Scene, Text
from knightstour.model.arrays import Floats, Ints
from knightstour.model.squares import Square
from knightstour.model.tour import CHUNK

_LEAST_DETAILED_CELL = 14  # Smaller squares get no dots, crosses or clue numbers.
_PATH_COLOURS = (*palette.GRADIENT, palette.INK, palette.RED)
_INK, _RED = palette.SHADES, palette.SHADES + 1


def compose(figure: Figure, style: Style) -> Scene:
    layout = Layout(figure, style)
    parts = (ground(figure, layout), _links(figure, layout), _blocks(figure, layout))
    marks = itertools.chain(*parts, _path(figure, layout, style), _square_marks(figure, layout))
    description = " ".join(layout.title) or figure.title or f"The {figure.board}"
    return Scene(layout.width, layout.height, marks, description)


def _thickness(layout: Layout) -> float:
    return float(np.interp(layout.cell, (4, 14, 56), (1.1, 2, 3.4)))


def _runs(values: Ints) -> Iterator[tuple[int, slice]]:
    """Each run of equal values: the value, and where the run lies."""
    cuts = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)] if len(values) else []
    return ((int(values[low]), slice(low, high)) for low, high in itertools.pairwise(cuts))


def _links(figure: Figure, layout: Layout) -> Iterator[Mark]:
    if figure.links is None or not len(figure.links):
        return
    links = np.asarray(figure.links, np.int64)
    pieces, moves = move_pieces(figure.board, figure.piece, layout, links[:, 0], links[:, 1])
    if figure.link_groups is None:
        yield Lines(pieces, palette.INK, _thickness(layout) * 0.4, opacity=0.4)
        return
    colours = (*palette.GROUPS, palette.RED)
    groups = np.asarray(figure.link_groups)[moves]
    groups = np.where(groups < 0, len(palette.GROUPS), groups % len(palette.GROUPS))
    for group in np.unique(groups).tolist():
        weight = 1.4 if colours[group] == palette.RED else 0.8
        yield Lines(pieces[groups == group], colours[group], _thickness(layout) * weight)


def _blocks(figure: Figure, layout: Layout) -> Iterator[Mark]:
    for top, left, height, width in figure.blocks:
        x, y = layout.left + left * layout.cell, layout.top + top * layout.cell
        yield Box(x, y, width * layout.cell, height * layout.cell, None, palette.EDGE, _thickness(layout))


def _path(figure: Figure, layout: Layout, style: Style) -> Iterator[Mark]:
    if figure.path is None or not len(figure.path):
        return
    path, steps = np.asarray(figure.path, np.int64), figure.step_numbers()
    shades = np.full(len(path), _INK, np.uint8)
    # Red must stand out, so it never shares a picture with the gradient.
    if style.gradient and not (len(figure.marked) or len(figure.wrong_steps)):
        shades = np.linspace(0, palette.SHADES - 1, figure.growing or len(path), dtype=np.uint8)[: len(path)]
    moves = len(path) if figure.closed and len(path) > 2 else len(path) - 1
    for first in range(0, moves, CHUNK):
        leaving = np.arange(first, min(moves, first + CHUNK))
        yield from _moves(figure, path, steps, shades, leaving, layout)
    if _under_labels(figure):
        yield Dots(layout.centres(path), layout.cell * 0.3, palette.PAPER)
        yield _ring(layout.centres(path[0])[0], layout.cell * 0.36, _PATH_COLOURS[shades[0]], 2)
        return
    digits = len(str(figure.board.size))
    radius = (
        max(9.5, layout.cell * 0.225 + 2 * max(0, digits - 2))
        if layout.numbers
        else _thickness(layout) * 1.35
    )
    if layout.cell >= _LEAST_DETAILED_CELL:
        yield from (
            Dots(layout.centres(path[run]), radius, _PATH_COLOURS[shade]) for shade, run in _runs(shades)
        )
    ends = layout.centres(path[[0, -1]][: len(path)])
    yield from _ends(figure, ends, shades, radius if layout.numbers else max(4, radius * 1.4))
    if layout.numbers:
        size = radius * min(1.08, 2.75 / digits)
        for (x, y), step in zip(layout.centres(path).tolist(), steps.tolist(), strict=True):
            yield Text(x, y, str(step), size, palette.PAPER, bold=True)


def _moves(
    figure: Figure, path: Ints, steps: Ints, shades: Ints, leaving: Ints, layout: Layout
) -> Iterator[Mark]:
    """The moves that leave these places of the path: thick if wrong, and thin between layers."""
    arriving = (leaving + 1) % len(path)
    joined = (steps[arriving] - steps[leaving] == 1) | (arriving == 0)
    leaving, arriving = leaving[joined], arriving[joined]
    pieces, moves = move_pieces(figure.board, figure.piece, layout, path[leaving], path[arriving])
    colours = shades[leaving]
    colours[np.isin(steps[arriving], figure.wrong_steps)] = _RED
    weights = np.where(layout.layer_of(path[leaving]) == layout.layer_of(path[arriving]), 1, 0.5)
    weights[colours == _RED] = 1.5
    faint = _under_labels(figure)
    for weight in (0.5, 1, 1.5):
        chosen = weights[moves] == weight
        some, thickness = pieces[chosen], _thickness(layout) * weight * (0.7 if faint else 1)
        for colour, run in _runs(colours[moves[chosen]]):
            yield Lines(some[run], _PATH_COLOURS[colour], thickness, opacity=0.45 if faint else 1)


def _under_labels(figure: Figure) -> bool:
    """Whether text is written along the path, which then gives way to it."""
    return figure.path is not None and tuple(figure.path[0]) in figure.labels


def _ring(centre: Floats, radius: float, colour: str, thickness: float) -> Box:
    return Box(
        centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius, None, colour, thickness, radius
    )


def _ends(figure: Figure, centres: Floats, shades: Ints, radius: float) -> Iterator[Mark]:
    """A ring round the start, and a square on the end. A path that still grows has a plain head."""
    first, last = _PATH_COLOURS[shades[0]], _PATH_COLOURS[shades[-1]]
    yield Dots(centres[:1], radius + 3.5, palette.PAPER)
    yield _ring(centres[0], radius + 3.5, first, 2)
    yield Dots(centres[:1], radius, first)
    if len(centres) > 1 and figure.growing is None:
        for half, fill, stroke in ((radius + 3, palette.PAPER, last), (radius - 0.5, last, None)):
            x, y = centres[-1] - half
            yield Box(x, y, 2 * half, 2 * half, fill, stroke, 2, half / 4)
    elif len(centres) > 1:
        yield Dots(centres[-1:], radius + 2, last)


def _square_marks(figure: Figure, layout: Layout) -> Iterator[Mark]:
    """Red and green do not survive every printer or eye, so those squares also get a shape."""
    taken = set(figure.labels)
    if layout.cell < _LEAST_DETAILED_CELL:
        if len(figure.marked) <= 100:  # Else a few small squares would be lost on a large board.
            yield from (_ring(centre, 7, palette.RED, 1.5) for centre in layout.centres(figure.marked))
        yield Dots(layout.centres(figure.marked), layout.cell * 0.4, palette.RED)
        yield Dots(layout.centres(figure.dropped), layout.cell * 0.4, palette.SOFT_INK)
        return
    if figure.path is not None:
        taken |= set(map(tuple, np.asarray(figure.path).tolist()))
    clues = {square: str(step) for step, square in figure.board.clues.items() if square not in taken}
    taken |= set(clues)
    marked = [tuple(square) for square in figure.marked]
    for centre in layout.centres([square for square in marked if square in taken]):
        yield _ring(centre, layout.cell * 0.42, palette.RED, 2)
    yield Dots(
        layout.centres([square for square in marked if square not in taken]), layout.cell / 6, palette.RED
    )
    yield _crosses(figure.dropped, layout, palette.SOFT_INK)
    chosen = [square for square in figure.chosen if tuple(square) not in taken]
    yield Dots(layout.centres(chosen), layout.cell * 0.16, palette.GREEN)
    if figure.links is not None and len(figure.links):
        yield Dots(layout.centres([*clues, *figure.labels]), layout.cell * 0.25, palette.PAPER)
    yield from _labels({**clues, **figure.labels}, layout)
    if figure.heat is not None and layout.numbers and not figure.labels:
        yield from _heat_values(figure, layout)


def _crosses(squares: Sequence[Square], layout: Layout, colour: str) -> Lines:
    arms = layout.cell * 0.17 * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
    pieces = (layout.centres(squares)[:, None, None] + arms).reshape(-1, 2, 2)
    return Lines(pieces, colour, _thickness(layout) * 1.1)


def text_width(text: str) -> int:
    """Columns of a terminal: none for a combining mark, two for a wide letter."""
    visible = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in visible)


def _labels(labels: Mapping[Square, str], layout: Layout) -> Iterator[Mark]:
    widest = max([1, *map(text_width, labels.values())])
    size = layout.cell * min(0.4, 0.86 / (LETTER_WIDTH * widest))
    for (x, y), text in zip(layout.centres(list(labels)).tolist(), labels.values(), strict=True):
        yield Text(x, y, text, size, palette.INK)


def _heat_values(figure: Figure, layout: Layout) -> Iterator[Mark]:
    squares = figure.board.squares()
    at = tuple(squares.T)
    texts = [short_number(value) for value in np.asarray(figure.heat)[at]]
    size = layout.cell * min(0.3, 0.88 / (LETTER_WIDTH * max(map(len, texts))))
    for (x, y), text, shade in zip(
        layout.centres(squares).tolist(), texts, heat_shades(figure)[at], strict=True
    ):
        yield Text(x, y, text, size, palette.PAPER if shade > palette.SHADES / 2 else palette.INK)
