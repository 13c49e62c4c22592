"""From what users type to model objects."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from knightstour.model.board import Board, parse_shape
from knightstour.model.errors import InputError, quoted
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import SquareLike

BoardLike = Board | str | int | Sequence[int] | os.PathLike[str] | np.ndarray[Any, Any]
PieceLike = Piece | str


def read_board(board: BoardLike, *, topology: str | None = None) -> Board:
    """A Board from a size (`8`, `"5x6"`, `(4, 4, 4)`), a file, the text of a board, or a mask."""
    if isinstance(board, Integral) and not isinstance(board, bool):
        board = Board((int(board), int(board)))
    elif isinstance(board, str) and (shape := parse_shape(board)):
        board = Board(shape)
    elif isinstance(board, str) and re.fullmatch(r"[-0-9xX× .]*", board):
        raise InputError(f"cannot read {quoted(board)} as a board size: write it like 8, 5x6 or 4x4x4")
    elif not isinstance(board, Board):
        board = Board(board)  # type: ignore[arg-type]
    return board if topology is None else board.replace(topology=topology)


def make_request(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    played: Sequence[SquareLike] = (),
) -> Request:
    """The request, with the start, the end and the squares played so far added to the board's clues."""
    board = read_board(board, topology=topology)
    if len(played) > board.size:
        raise InputError(f"the path has {len(played):,} steps, and the board has {board.size:,} squares")
    clues = dict(board.clues)
    for step, given in [(1, start), (board.size, end), *enumerate(played, 1)]:
        if given is not None and clues.setdefault(step, square := board.square(given)) != square:
            raise InputError(f"step {step} cannot be both {board.name(clues[step])} and {board.name(square)}")
    return Request(board.replace(clues=clues), Piece.parse(piece), bool(closed))


def whole_number(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """Check an argument such as a seed, a limit or a number of trials."""
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a whole number {span}, not {quoted(value)}")
    return int(value)
