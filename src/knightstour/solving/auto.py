"""The choice of method."""

import contextlib

import numpy as np

from knightstour.model.clock import Clock
from knightstour.model.errors import NoTour, Undecided
from knightstour.model.graph import move_graph
from knightstour.model.reason import Reason
from knightstour.model.request import Request
from knightstour.model.tour import Tour, checked_tour
from knightstour.solving.pawn import pawn_tours
from knightstour.solving.tiles import tiled_tour
from knightstour.theory.rectangles import refute_rectangle

_RIDER_SHORTCUT_SQUARES = 400
_RIDER_SHORTCUT_REACH = 3


def find_tour(request: Request, clock: Clock, seed: int | None = None) -> Tour:
    """A checked tour. Raises NoTour with a proof, or Undecided when the clock runs out."""
    if tour := construct(request, seed):
        return tour
    from knightstour.solving.general import solve_on_graph

    board, rng = request.board, np.random.default_rng(seed or 0)
    if request.piece.rides and board.size > _RIDER_SHORTCUT_SQUARES:
        # A rider's whole graph is huge, and its short moves nearly always suffice.
        graph = move_graph(board, request.piece, clock, reach=_RIDER_SHORTCUT_REACH)
        with contextlib.suppress(NoTour, Undecided):
            return solve_on_graph(request, graph, clock, rng, complete=False)
    return solve_on_graph(request, move_graph(board, request.piece, clock), clock, rng)


def construct(request: Request, seed: int | None = None) -> Tour | None:
    """Answer with no search, where a theorem or a construction applies."""
    board = request.board
    if request.closed and board.size < 3:
        raise NoTour(Reason("too-small", "A closed tour has at least 3 squares."), request)
    if board.size == 1:
        return checked_tour(request, board.squares(), "blocks")
    if request.piece.forward_only:
        return checked_tour(request, next(pawn_tours(request)), "blocks")
    if board.is_rectangle and set(board.clues) <= {1}:
        refute_rectangle(request)
        return tiled_tour(request, seed)
    return None
