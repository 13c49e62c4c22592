"""The gate through which every engine's path passes to become a Tour."""

import numpy as np

from knightstour.check.legality import closes, legal_moves
from knightstour.check.rules import broken_rule
from knightstour.model.board import Board
from knightstour.model.parts import Crop
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.tour import ListedRoute, Tour
from knightstour.runtime.arrays import Ints


def checked_tour(request: Request, path: Ints, method: str) -> Tour:
    return checked_tours(request, np.asarray(path)[None], method)[0]


def checked_tours(request: Request, paths: Ints, method: str) -> list[Tour]:
    """The only way from an engine's paths to Tours. A failure here is a bug, never the user's fault."""
    board, paths = request.board, np.asarray(paths, np.int64)
    if fault := _fault(request, paths):
        raise AssertionError(f"{method} gave a wrong {request}: {fault}. Please report this.")
    closed = closes(board, request.piece, paths[:, 0], paths[:, -1])
    if request.closed and not closed.all():
        raise AssertionError(f"{method} gave a {request} that does not close. Please report this.")
    return [
        Tour(board, request.piece, ListedRoute(path, board.shape), method, is_closed)
        for path, is_closed in zip(paths, closed.tolist(), strict=True)
    ]


def checked_part(whole: Board, piece: Piece, closed: bool, path: Ints, method: str = "verified") -> Tour:
    """As `checked_tour`, for the part of the board that the path covers."""
    crop = Crop(whole, path)
    return crop.outward(checked_tour(Request(crop.board, piece, closed), path - crop.corner, method))


def _fault(request: Request, paths: Ints) -> str | None:
    board, axes = request.board, len(request.board.shape)
    if paths.shape[1:] != (board.size, axes) or ((paths < 0) | (paths >= board.shape)).any():
        return "it has the wrong length or leaves the board"
    visited = np.zeros((len(paths), *board.shape), bool)
    visited[(np.arange(len(paths))[:, None], *np.moveaxis(paths, -1, 0))] = True
    if not (visited.all() if board.holes is None else (visited != board.holes).all()):
        return "it misses a square"
    origins, goals = paths[:, :-1].reshape(-1, axes), paths[:, 1:].reshape(-1, axes)
    if not legal_moves(board, request.piece, origins, goals).all():
        return "it makes an illegal move"
    if any((paths[:, step - 1] != square).any() for step, square in board.clues.items()):
        return "it ignores a clue"
    return broken_rule(request, paths)
