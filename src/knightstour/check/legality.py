"""Is this a move? The checker's own answer, which shares nothing with the move graph that engines use.

The graph goes from a square to where it leads. Here both squares are given, and congruences say whether
some leap joins them.
"""

import math
from collections.abc import Sequence

import numpy as np

from knightstour.model.board import Board
from knightstour.model.network import Network
from knightstour.model.piece import Piece
from knightstour.model.squares import Move
from knightstour.runtime.arrays import Ints, Mask

_POINTS = 1 << 18


def legal_moves(board: Board, piece: Piece, origins: Ints, goals: Ints) -> Mask:
    """For each row of `origins` and `goals` (squares of the board), whether one move joins them.

    This is how the piece moves. The board's forbidden moves are a rule on top: see `among_moves`.
    """
    if isinstance(board, Network):
        return board.joins(origins, goals)
    if board.topology == "flat" and not piece.forward_only and (board.holes is None or not piece.rides):
        return _legal_in_the_open(piece, np.abs(goals - origins))
    legal = np.zeros(len(origins), bool)
    for vector in directions(piece, len(board.shape)):
        waiting = np.flatnonzero(~legal & (origins != goals).any(axis=1))
        done, longest = 0, 2 * math.lcm(*board.shape) if piece.rides else 1
        while len(waiting) and done < longest:
            # Try more leaps at a time as fewer moves are left, or a long ride would be slow.
            leaps = np.arange(done, min(longest, done + 1 + min(done, _POINTS // len(waiting)))) + 1
            reached, on_board = fold(board, origins[waiting] + leaps[:, None, None] * vector)
            unblocked = np.logical_and.accumulate(on_board)
            legal[waiting] = (unblocked & (reached == goals[waiting]).all(axis=-1)).any(axis=0)
            home = (reached == origins[waiting]).all(axis=-1).any(axis=0) & (not board.twisted)
            waiting, done = waiting[unblocked[-1] & ~legal[waiting] & ~home], int(leaps[-1])
    return legal


def _legal_in_the_open(piece: Piece, distances: Ints) -> Mask:
    """With no seam, and no hole in the way, only the distances along the axes matter."""
    axes = distances.shape[1]
    distances = np.sort(distances, axis=1)
    if piece.rides:
        distances = distances // np.maximum(np.gcd.reduce(distances, axis=1), 1)[:, None]
    legal = np.zeros(len(distances), bool)
    for leap in piece.leaps:
        if len(leap) <= axes:
            legal |= (distances == (0,) * (axes - len(leap)) + leap).all(axis=1)
    return legal


def directions(piece: Piece, axes: int) -> list[tuple[int, ...]]:
    vectors = piece.vectors(axes)
    if not piece.forward_only and vectors and not _legal_in_the_open(piece, np.abs(vectors)).all():
        raise AssertionError(f"the directions of the {piece} do not match its leaps")
    return vectors


def fold(board: Board, points: Ints) -> tuple[Ints, Mask]:
    """Points of the unrolled surface as squares, and which of them are on the board and not holes."""
    laps, squares = np.divmod(points, board.shape)
    on_board: Mask = np.asarray(((laps == 0) | board.wraps).all(axis=-1))
    if board.twisted:
        squares[..., 0] = np.where(laps[..., 1] & 1, board.shape[0] - 1 - squares[..., 0], squares[..., 0])
    if board.holes is not None:
        on_board &= ~board.holes[tuple(np.moveaxis(squares, -1, 0))]
    return squares, on_board


def is_move(board: Board, piece: Piece, origin: tuple[int, ...], goal: tuple[int, ...]) -> bool:
    return bool(legal_moves(board, piece, np.array([origin]), np.array([goal]))[0])


def among_moves(board: Board, moves: Sequence[Move], origins: Ints, goals: Ints) -> Mask:
    """For each row of `origins` and `goals`, whether it is one of the moves, in either direction."""
    if not moves:
        return np.zeros(origins.shape[:-1], bool)

    def codes(one: Ints, other: Ints) -> Ints:
        here, there = np.ravel_multi_index(tuple(np.moveaxis(np.stack([one, other]), -1, 0)), board.shape)
        return np.asarray(np.minimum(here, there) * math.prod(board.shape) + np.maximum(here, there))

    return np.isin(codes(origins, goals), codes(*np.array(moves).swapaxes(0, 1)))


def closes(board: Board, piece: Piece, firsts: Ints, lasts: Ints) -> Mask:
    """Whether a tour with each of these first and last squares may return to its start."""
    allowed = legal_moves(board, piece, lasts, firsts) & ~among_moves(board, board.forbidden, lasts, firsts)
    return allowed & (board.size >= 3)
