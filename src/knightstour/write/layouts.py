"""A board as the browser's board modules take it. A *cell* is a square's place in reading order, from 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.runtime.arrays import Ints


def cells(squares: Ints | Sequence[Sequence[Any]], board: Board) -> list[Any]:
    """Squares, or lists of squares, as cells."""
    if not len(squares):
        return []
    indices = tuple(np.moveaxis(np.asarray(squares), -1, 0))
    return list(np.asarray(np.ravel_multi_index(indices, board.shape)).tolist())


def layout(board: Board, piece: Piece) -> dict[str, Any]:
    return {
        "title": str(board),
        "shape": board.shape,
        "topology": board.topology,
        "size": board.size,
        "holes": np.flatnonzero(~board.mask()).tolist(),
        "clues": list(zip(board.clues, cells(list(board.clues.values()), board), strict=True)),
        "require": cells(board.required, board),
        "forbid": cells(board.forbidden, board),
        "piece": piece.name,
        "rides": piece.rides,
        "vectors": piece.vectors(len(board.shape)) if board.topology != "flat" else [],  # To draw seams.
    }


def playable_layout(request: Request) -> dict[str, Any]:
    """The layout, and for each cell the cells that are a move from it."""
    graph = request.graph()
    moves: list[list[int]] = [
        [] if vertex < 0 else graph.cells[graph[vertex]].tolist() for vertex in graph.number.flat
    ]
    return layout(request.board, request.piece) | {"moves": moves}
