"""What the further rules of a request mean, and the check of a finished path against them.

Like `legality`, this shares nothing with the engines.
"""

from typing import Literal, get_args

import numpy as np

from knightstour.check.legality import among_moves, closes, legal_moves
from knightstour.check.measures import symmetries
from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError
from knightstour.runtime.arrays import Ints, Mask

SymmetryName = Literal["half-turn", "quarter-turn", "mirror", "eulerian", "bergholtian"]
SYMMETRIES: tuple[str, ...] = get_args(SymmetryName)
LOOP_SYMMETRIES = ("eulerian", "bergholtian")  # The half-turn shifts the loop along, or reverses it.


def check_moves(board: Board, piece: Piece) -> None:
    """Raise InputError if a required or forbidden move is not one that the piece could make."""
    for kind, moves in (("required", board.required), ("forbidden", board.forbidden)):
        if not moves:
            continue
        one, other = np.array(moves).swapaxes(0, 1)
        legal = legal_moves(board, piece, one, other) | legal_moves(board, piece, other, one)
        if not legal.all():
            name = board.move_name(moves[int(legal.argmin())])
            what = f"a {piece}'s move on the {board}" if board.drawable else "an edge of the graph"
            raise InputError(f"the {kind} move {name} is not {what}")


def motion_of(symmetry: str | None) -> str:
    """The turn or reflection that a symmetry is about."""
    return "half-turn" if symmetry in LOOP_SYMMETRIES else str(symmetry)


def check_shape_rules(request: Request) -> None:
    """Raise InputError if the board is of a kind for which the symmetry or the halves mean nothing."""
    if not request.board.drawable and (request.symmetry or request.halves):
        raise InputError("a graph has no shape, so it has no symmetry or halves to ask for")
    if request.symmetry == "quarter-turn" and len(request.board.shape) > 2:
        raise InputError("a quarter-turn is for boards with two sides; in a box, choose half-turn or mirror")
    if request.halves:
        first_half(request)


def first_half(request: Request) -> Mask:
    """For each square in reading order, whether a tour by halves takes it first.

    That is the top half, or the left if the rows are odd in number; but the other one if a clue says so.
    """
    board = request.board
    axes = [axis for axis, side in enumerate(board.shape) if side % 2 == 0]
    if not axes:
        raise InputError(f"the {board} cannot be cut into halves, since every side is odd")
    middle = board.shape[axes[0]] // 2
    top: Mask = board.squares()[:, axes[0]] < middle
    if min(top.sum(), (~top).sum()) < 2:
        raise InputError(f"each half of the {board} needs at least two squares")
    for step, square in board.clues.items():
        top_first_fits = (square[axes[0]] < middle) == (step <= top.sum())
        if not top_first_fits:
            return ~top
    return top


def broken_rule(request: Request, paths: Ints) -> str | None:
    """The first rule that one of these full and legal paths breaks, if any."""
    board = request.board
    if board.required or board.forbidden:
        moves = board.size if request.closed else board.size - 1
        origins, goals = paths[:, :moves], np.roll(paths, -1, axis=1)[:, :moves]
        if among_moves(board, board.forbidden, origins, goals).any():
            return "it makes a forbidden move"
        if (among_moves(board, board.required, origins, goals).sum(axis=1) < len(board.required)).any():
            return "it misses a required move"
    if request.halves:
        first = np.zeros(board.shape, bool)
        first[board.mask()] = first_half(request)
        if not first[tuple(np.moveaxis(paths[:, : first.sum()], -1, 0))].all():
            return "it leaves the first half early"
    if request.symmetry:
        loops = closes(board, request.piece, paths[:, 0], paths[:, -1])
        for path, closed in zip(paths, loops.tolist(), strict=True):
            if not _has_symmetry(board, path, closed, request.symmetry):
                return f"it lacks {request.symmetry} symmetry"
    return None


def _has_symmetry(board: Board, path: Ints, closed: bool, name: str) -> bool:
    if name not in LOOP_SYMMETRIES:
        return name in symmetries(board, path, closed)
    turned = np.array(board.shape) - 1 - path
    shifted = np.array_equal(turned, np.roll(path, len(path) // 2, axis=0))
    return shifted if name == "eulerian" else not shifted and "half-turn" in symmetries(board, path, closed)
