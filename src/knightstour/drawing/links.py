"""Moves outside the path: a graph, plain, grouped or weighted, and required and forbidden moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.ground import legend
from knightstour.drawing.layout import Layout
from knightstour.drawing.moves import move_pieces
from knightstour.drawing.scene import Dots, Lines, Mark, crosses, divided
from knightstour.runtime.arrays import Floats, Ints

_PALEST_WEIGHT = 24  # Earlier shades of heat would vanish on the board.
_DASHES = 17


def links(figure: Figure, layout: Layout) -> Iterator[Mark]:
    if figure.links is None or not len(figure.links):
        return
    pieces, moves = _pieces(figure.links, figure, layout)
    colours = layout.colours
    if figure.link_weights is not None:
        yield from _weighted(pieces, moves, figure.link_weights, layout)
    elif figure.link_groups is None:
        opacity = 1 if layout.style.bare else 0.4
        yield Lines(pieces, colours.line, layout.stroke(layout.thickness * 0.4), opacity)
    else:
        groups = np.asarray(figure.link_groups)[moves]
        groups = np.where(groups < 0, len(colours.groups), groups % len(colours.groups))
        thickness = layout.stroke(layout.thickness)
        for group in np.unique(groups).tolist():
            wrong = group == len(colours.groups)
            colour, weight = (colours.wrong, 1.4) if wrong else (colours.groups[group], 0.8)
            yield Lines(pieces[groups == group], colour, thickness * weight)


def _weighted(pieces: Floats, moves: Ints, weights: Sequence[int], layout: Layout) -> Iterator[Mark]:
    """A line's width is in proportion to its weight, and the heavy lie on top. A weight of 0 is dashed."""
    most = max(weights)
    shades = layout.colours.path if layout.style.colour else layout.colours.heat[_PALEST_WEIGHT:]
    shares = np.array([weight / (most or 1) for weight in weights])[moves]  # Counts may be past a float.
    unused = np.array([weight == 0 for weight in weights])[moves]
    yield Lines(_dashed(pieces[unused]), layout.colours.hole, layout.thickness * 0.25)
    places = (shares * (len(shades) - 1)).round().astype(int)
    widest = layout.stroke(layout.thickness * 2.2)
    for place in np.unique(places[~unused]).tolist():
        share = max(0.08, place / (len(shades) - 1))
        yield Lines(pieces[(places == place) & ~unused], shades[place], widest * share)
    if not layout.style.bare:
        yield from legend(shades, 0, most, layout)


def required_moves(figure: Figure, layout: Layout) -> Iterator[Mark]:
    if figure.board.required:
        pieces, _ = _pieces(figure.board.required, figure, layout)
        yield Lines(pieces, layout.colours.required, max(5, layout.cell * 0.26))


def forbidden_moves(figure: Figure, layout: Layout) -> Iterator[Mark]:
    if figure.board.forbidden:
        pieces, _ = _pieces(figure.board.forbidden, figure, layout)
        colour, middles, reach = layout.colours.wrong, pieces.mean(axis=1), max(2.5, layout.cell * 0.09)
        yield Lines(_dashed(pieces), colour, layout.thickness * 0.55)
        yield Dots(middles, 1.7 * reach, palette.PAPER)
        yield Lines(crosses(middles, reach), colour, layout.thickness * 0.8)


def _pieces(moves: object, figure: Figure, layout: Layout) -> tuple[Floats, Ints]:
    ends = np.asarray(moves, np.int64)
    return move_pieces(figure.board, figure.piece, layout, ends[:, 0], ends[:, 1])


def _dashed(pieces: Floats) -> Floats:
    """The dashes stop short of both ends, where numbers may stand."""
    return divided(pieces, _DASHES)[:, 2:-2:2].reshape(-1, 2, 2)
