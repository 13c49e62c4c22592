"""Model objects as the page draws them: a *layout* is a board, and a *scene* is what lies on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knightstour.drawing.figure import Figure
from knightstour.model.arrays import Ints
from knightstour.model.board import Board
from knightstour.model.errors import NoTour
from knightstour.model.measures import line_sums
from knightstour.model.piece import Piece
from knightstour.web.fields import is_showable

Json = dict[str, Any]


def cells(squares: Ints | Sequence[Sequence[Any]], board: Board) -> list[Any]:
    """Squares, or lists of squares, as their places in reading order."""
    if not len(squares):
        return []
    indices = tuple(np.moveaxis(np.asarray(squares), -1, 0))
    return list(np.asarray(np.ravel_multi_index(indices, board.shape)).tolist())


def layout(board: Board, piece: Piece) -> Json:
    return {
        "title": str(board),
        "shape": board.shape,
        "topology": board.topology,
        "size": board.size,
        "holes": np.flatnonzero(~board.mask()).tolist(),
        "clues": list(zip(board.clues, cells(list(board.clues.values()), board), strict=True)),
        "piece": piece.name,
        "rides": piece.rides,
        "vectors": piece.vectors(len(board.shape)) if board.topology != "flat" else [],  # To draw seams.
    }


def view(figure: Figure) -> Json:
    board = figure.board
    corners = [
        ((top, left), (top + rows - 1, left + columns - 1)) for top, left, rows, columns in figure.blocks
    ]
    scene = {
        "path": cells(() if figure.path is None else figure.path, board),
        "steps": None if figure.steps is None else figure.step_numbers().tolist(),
        "closed": bool(figure.closed),
        "marked": cells(figure.marked, board),
        "wrongSteps": [int(step) for step in figure.wrong_steps],
        "blocks": cells(corners, board),
        "sums": line_sums(figure.grid()).as_json() if figure.line_sums else None,
    }
    return {"layout": layout(board, figure.piece), "scene": scene}


def impossible(proof: NoTour) -> Json:
    """The reason, and its witness marked on the board if that is small enough to show."""
    reason, request = proof.reason, proof.request
    answer: Json = {"status": "impossible", "reason": {"kind": reason.kind, "text": reason.text}}
    if request and is_showable(request.board.shape):
        answer |= view(Figure(request.board, request.piece, marked=reason.squares))
    return answer
