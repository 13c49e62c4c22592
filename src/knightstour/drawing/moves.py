"""Moves as straight pieces. One that crosses a seam, or changes layer, is drawn from each of its ends."""

from __future__ import annotations

import itertools

import numpy as np

from knightstour.check.legality import legal_moves
from knightstour.drawing.layout import Layout
from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.runtime.arrays import Floats, Ints, Mask

_TICK = 0.43  # Of a square: the length of the mark at each end of a move between layers.
_MOST_LAPS = 3  # A leap that goes round more often than this is drawn as a plain line.


def move_pieces(
    board: Board, piece: Piece, layout: Layout, origins: Ints, goals: Ints
) -> tuple[Floats, Ints]:
    """The pieces that show the moves, in order, and for each piece the index of its move."""
    starts, ends = layout.centres(origins), layout.centres(goals)
    whole = np.stack([starts, ends], axis=1)
    if board.topology == "flat" and layout.layers == 1:
        return whole, np.arange(len(whole))
    leaps, flipped = _unrolled(board, piece, origins, goals)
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
