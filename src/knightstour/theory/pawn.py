"""The pawn goes only forward, so its tours can be written down."""

import numpy as np

from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour
from knightstour.outcome.reason import Reason
from knightstour.runtime.arrays import Ints


def pawn_tours(request: Request) -> tuple[Ints, int]:
    """A tour that fits the clues, as squares, and how many there are. Raises NoTour if there is none."""
    board = request.board
    files = np.delete(np.array(board.shape), -2)
    if board.holes is None and files.max() > 1:
        here, there = (0,) * len(board.shape), tuple(side - 1 for side in board.shape)
    else:
        squares = board.squares()
        astray = (np.delete(squares - squares[0], -2, axis=1) != 0).any(axis=1)
        here, there = tuple(squares[0].tolist()), tuple(squares[astray.argmax()].tolist())
    if here != there:
        text = f"A pawn keeps its file, so it cannot visit both {board.name(here)} and {board.name(there)}."
        raise NoTour(Reason("unreachable", text, (here, there)), request)
    graph = request.graph()
    size, stuck = len(graph), np.flatnonzero(graph.degrees == 0)
    if len(stuck) == 0 or (len(stuck) == 1 and not request.closed):
        firsts = range(size) if len(stuck) == 0 else [(stuck[0] - 1) % size]
        for step, square in board.clues.items():
            firsts = [first for first in [(graph.vertex(square) + step - 1) % size] if first in firsts]
        if firsts:
            return graph.squares((firsts[0] - np.arange(size)) % size), 1 if request.closed else len(firsts)
    raise NoTour(Reason("pawn", f"A pawn only steps up its file, and that gives no {request}."), request)
