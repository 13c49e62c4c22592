"""Moves as lines: how any move is cut into pieces, and the marks of the moves that lie outside the path."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from knightstour.check.legality import legal_moves
from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.ground import legend
from knightstour.drawing.layout import Layout
from knightstour.drawing.scene import Dots, Lines, Mark, crosses, divided
from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.runtime.arrays import Floats, Ints, Mask

_TICK = 0.43  # Of a square: the length of the mark at each end of a move between layers.
_MOST_LAPS = 3  # A leap that goes round more often than this is drawn as a plain line.

_PALEST_WEIGHT = 24  # Earlier shades of heat would vanish on the board.
_DASHES = 17


def move_pieces(figure: Figure, layout: Layout, moves: object) -> tuple[Floats, Ints]:
    """The straight pieces that show the moves, in order, and for each piece the index of its move.

    A move that crosses a seam, or changes layer, is drawn from each of its ends.
    """
    board = figure.board
    origins, goals = np.asarray(moves, np.int64).swapaxes(0, 1)
    starts, ends = layout.centres(origins), layout.centres(goals)
    whole = np.stack([starts, ends], axis=1)
    if board.topology == "flat" and layout.layers == 1:
        return whole, np.arange(len(whole))
    leaps, flipped = _unrolled(board, figure.piece, origins, goals)
    changes_layer = (origins[:, :-2] != goals[:, :-2]).any(axis=1)
    split = changes_layer | flipped | (leaps != (goals - origins)[:, -2:]).any(axis=1)
    backwards = -leaps * np.where(flipped[:, None], (-1, 1), (1, 1))
    farthest = np.where(changes_layer, _TICK / np.maximum(1, np.linalg.norm(leaps, axis=1)), 1)
    leaving = np.stack([starts, starts + _reach(layout, origins, leaps, farthest)], axis=1)
    arriving = np.stack([ends + _reach(layout, goals, backwards, farthest), ends], axis=1)
    pieces = np.stack([np.where(split[:, None, None], leaving, whole), arriving], axis=1)
    wanted = np.column_stack([np.ones(len(split), bool), split])
    return pieces[wanted], np.nonzero(wanted)[0]


def _unrolled(board: Board, piece: Piece, origins: Ints, goals: Ints) -> tuple[Ints, Mask]:
    """Each move's rows and columns on the unrolled surface, and whether it arrives upside down."""
    distances = goals - origins
    flipped = np.zeros(len(origins), bool)
    if board.topology == "flat":
        return distances[:, -2:], flipped
    plane = Board(board.shape)  # With no seam and no hole, legality goes by distance alone.
    waiting = np.flatnonzero(~legal_moves(plane, piece, origins, goals))
    shortest = np.full(len(origins), np.inf)
    *_, rows, columns = board.shape
    for row_laps, column_laps in itertools.product(*(_laps(wraps) for wraps in board.wraps[-2:])):
        images = goals[waiting]
        for axis, side in enumerate(board.shape[:-2]):
            if board.wraps[axis]:
                images[:, axis] -= side * np.round(distances[waiting, axis] / side).astype(int)
        if upside_down := board.twisted and column_laps % 2 == 1:
            images[:, -2] = rows - 1 - images[:, -2]
        images[:, -2:] += (row_laps * rows, column_laps * columns)
        leaps = images - origins[waiting]
        lengths = np.linalg.norm(leaps, axis=1)
        better = legal_moves(plane, piece, origins[waiting], images) & (lengths < shortest[waiting])
        moves = waiting[better]
        distances[moves, -2:] = leaps[better, -2:]
        shortest[moves], flipped[moves] = lengths[better], upside_down
    return distances[:, -2:], flipped


def _laps(wraps: bool) -> range:
    return range(-_MOST_LAPS, _MOST_LAPS + 1) if wraps else range(1)


def _reach(layout: Layout, squares: Ints, leaps: Ints, farthest: Floats) -> Floats:
    """How far, in pixels, each leap goes before it meets the board's edge."""
    centres = squares[:, -2:] + 0.5
    room = np.where(leaps > 0, (layout.rows, layout.columns) - centres, centres)
    shares = (room / np.maximum(np.abs(leaps), 1e-9)).min(axis=1)
    reach: Floats = leaps[:, ::-1] * np.minimum(shares, farthest)[:, None] * layout.cell
    return reach


def links(figure: Figure, layout: Layout) -> Iterator[Mark]:
    if figure.links is None or not len(figure.links):
        return
    pieces, moves = move_pieces(figure, layout, figure.links)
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
        pieces, _ = move_pieces(figure, layout, figure.board.required)
        yield Lines(pieces, layout.colours.required, max(5, layout.cell * 0.26))


def forbidden_moves(figure: Figure, layout: Layout) -> Iterator[Mark]:
    if figure.board.forbidden:
        pieces, _ = move_pieces(figure, layout, figure.board.forbidden)
        colour, middles, reach = layout.colours.wrong, pieces.mean(axis=1), max(2.5, layout.cell * 0.09)
        yield Lines(_dashed(pieces), colour, layout.thickness * 0.55)
        yield Dots(middles, 1.7 * reach, palette.PAPER)
        yield Lines(crosses(middles, reach), colour, layout.thickness * 0.8)


def _dashed(pieces: Floats) -> Floats:
    """The dashes stop short of both ends, where numbers may stand."""
    return divided(pieces, _DASHES)[:, 2:-2:2].reshape(-1, 2, 2)
