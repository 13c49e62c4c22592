"""One path as marks: on the board with its dots, ends and numbers, or as a bare stroke."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import LEAST_DETAILED_CELL, Layout
from knightstour.drawing.moves import move_pieces
from knightstour.drawing.scene import Box, Dots, Lines, Mark, Text, ring
from knightstour.drawing.words import LETTER_WIDTH
from knightstour.model.tour import CHUNK
from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.clock import report

if TYPE_CHECKING:
    from knightstour.drawing.tone import Tone

_LINE, _WRONG = palette.SHADES, palette.SHADES + 1  # These two follow the shades of the gradient.
_BARE_STROKE = 0.16  # Of a square.
_FAINT = 0.4


def bare_path(figure: Figure, layout: Layout, tone: Tone | None) -> Iterator[Mark]:
    if tone:
        for pieces, shades, _ in _moves(figure, layout, _shades(figure, layout)):
            yield from tone.swelling(pieces, shades, _inks(layout))
        return
    thickness = layout.stroke(min(_BARE_STROKE * layout.cell, 1.5 * layout.thickness))
    yield from _lines(figure, layout, _shades(figure, layout), thickness)


def marked_path(figure: Figure, layout: Layout) -> Iterator[Mark]:
    path, shades, inks = np.asarray(figure.path, np.int64), _shades(figure, layout), _inks(layout)
    if under_text(figure) or (layout.numbers and (layout.colours.grid or layout.small)):
        yield from _written_path(figure, layout, shades)
        return
    yield from _lines(figure, layout, shades, layout.stroke(layout.thickness))
    digits = len(str(figure.board.size))
    radius = layout.thickness * 1.35
    if layout.numbers:
        radius = max(9.5, layout.cell * 0.225 + 2 * max(0, digits - 2))
    if layout.cell >= LEAST_DETAILED_CELL:
        yield from (Dots(layout.centres(path[run]), radius, inks[shade]) for shade, run in _runs(shades))
    ends = layout.centres(path[[0, -1]][: len(path)])
    end_radius = radius if layout.numbers else max(4, radius * 1.4)
    yield from _ends(ends, inks[shades[0]], inks[shades[-1]], end_radius, figure.growing is not None)
    if layout.numbers:
        size = radius * min(1.08, 2.75 / digits)
        for (x, y), step, shade in zip(layout.centres(path), figure.step_numbers(), shades, strict=True):
            yield Text(x, y, str(step), size, palette.legible_on(inks[shade], palette.INK), bold=True)


def under_text(figure: Figure) -> bool:
    """Whether text is written along the path, which then gives way to it."""
    return figure.path is not None and len(figure.path) > 0 and tuple(figure.path[0]) in figure.labels


def _written_path(figure: Figure, layout: Layout, shades: Ints) -> Iterator[Mark]:
    """What is written on the squares leads: their labels, or else their steps. A faint line joins them."""
    centres, colours, labelled = layout.centres(figure.path), layout.colours, under_text(figure)
    clues = set(figure.board.clues.values())
    given = np.array([square in clues for square in map(tuple, np.asarray(figure.path).tolist())])
    if not (layout.small and layout.numbers):
        thickness = layout.stroke(layout.thickness * (0.55 if colours.grid else 0.7))
        yield from _lines(figure, layout, shades, thickness, _FAINT)
        yield Dots(centres[~given], layout.cell * (0.3 if labelled else 0.26), palette.PAPER)
        yield Dots(centres[given], layout.cell * (0.3 if labelled else 0.26), colours.clue)
    reach = layout.cell * (0.32 if labelled else 0.39)
    yield ring(centres[0], reach, _inks(layout)[shades[0]], 1.6)
    if labelled:
        return
    if len(centres) > 1 and figure.growing is None:
        x, y = centres[-1] - reach
        yield Box(x, y, 2 * reach, 2 * reach, None, colours.ink, 1.6, reach / 4)
    digits = len(str(figure.board.size))
    size = layout.cell * min(0.46 if layout.small else 0.34, 0.68 / (LETTER_WIDTH * digits))
    for (x, y), step, bold in zip(centres, figure.step_numbers(), given.tolist(), strict=True):
        yield Text(x, y, str(step), size, colours.ink, bold=bold)


def _inks(layout: Layout) -> tuple[str, ...]:
    return (*layout.colours.path, layout.colours.line, layout.colours.wrong)


def _shades(figure: Figure, layout: Layout) -> Ints:
    """For each step its place in `_inks`. Red must stand out, so mistakes get no gradient."""
    length = len(figure.step_numbers())
    if len(set(layout.colours.path)) == 1 or len(figure.marked) or len(figure.wrong_steps):
        return np.full(length, _LINE, np.uint8)
    return np.linspace(0, palette.SHADES - 1, figure.growing or length, dtype=np.uint8)[:length]


def _runs(values: Ints) -> Iterator[tuple[int, slice]]:
    """Each run of equal values: the value, and where the run lies."""
    cuts = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)] if len(values) else []
    return ((int(values[low]), slice(low, high)) for low, high in itertools.pairwise(cuts))


def _moves(figure: Figure, layout: Layout, shades: Ints) -> Iterator[tuple[Floats, Ints, Floats]]:
    """A stretch at a time: pieces, their shades, and their weights: heavy if wrong, light between layers."""
    path, steps = np.asarray(figure.path, np.int64), figure.step_numbers()
    count = len(path) if figure.closed and len(path) > 2 else len(path) - 1
    repeated = steps[1:][steps[1:] == steps[:-1]]  # Nobody knows which square such a number means.
    for first in range(0, count, CHUNK):
        if count > CHUNK:
            report("drawing", first / count)
        leaving = np.arange(first, min(count, first + CHUNK))
        arriving = (leaving + 1) % len(path)
        joined = (steps[arriving] - steps[leaving] == 1) | (arriving == 0)
        joined &= ~np.isin(steps[leaving], repeated) & ~np.isin(steps[arriving], repeated)
        leaving, arriving = leaving[joined], arriving[joined]
        pieces, moves = move_pieces(figure, layout, path[np.column_stack([leaving, arriving])])
        colours = shades[leaving]
        colours[np.isin(steps[arriving], figure.wrong_steps)] = _WRONG
        weights = np.where(layout.layer_of(path[leaving]) == layout.layer_of(path[arriving]), 1, 0.5)
        weights[colours == _WRONG] = 1.5
        yield pieces, colours[moves], weights[moves]


def _lines(
    figure: Figure, layout: Layout, shades: Ints, thickness: float, opacity: float = 1
) -> Iterator[Mark]:
    inks = _inks(layout)
    for pieces, colours, weights in _moves(figure, layout, shades):
        for weight in (0.5, 1, 1.5):
            some = pieces[weights == weight]
            for colour, run in _runs(colours[weights == weight]):
                if colour == _WRONG:  # In black and white, only its weight tells a mistake.
                    yield Lines(some[run], inks[colour], max(thickness, layout.thickness) * weight)
                else:
                    yield Lines(some[run], inks[colour], thickness * weight, opacity)


def _ends(centres: Floats, first: str, last: str, radius: float, growing: bool) -> Iterator[Mark]:
    """A ring round the start, and a square on the end. A path that still grows has a plain head."""
    yield Dots(centres[:1], radius + 3.5, palette.PAPER)
    yield ring(centres[0], radius + 3.5, first, 2)
    yield Dots(centres[:1], radius, first)
    if len(centres) > 1 and not growing:
        for half, fill, stroke in ((radius + 3, palette.PAPER, last), (radius - 0.5, last, None)):
            x, y = centres[-1] - half
            yield Box(x, y, 2 * half, 2 * half, fill, stroke, 2, half / 4)
    elif len(centres) > 1:
        yield Dots(centres[-1:], radius + 2, last)
