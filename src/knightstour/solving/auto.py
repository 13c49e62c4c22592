"""The choice of method."""

from dataclasses import replace
from functools import partial

from knightstour.check.tours import checked_tour
from knightstour.model.limits import MAX_TOURED_SQUARES
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import LimitError, NoTour
from knightstour.outcome.reason import Reason
from knightstour.runtime.clock import Clock
from knightstour.solving.tiles.building import tiled_tour
from knightstour.theory.pawn import pawn_tours
from knightstour.theory.rectangles import refute_rectangle


def find_tour(request: Request, clock: Clock, seed: int | None = None) -> Tour:
    """A checked tour that obeys every rule. Raises NoTour with a proof, or Undecided."""
    # The engines are imported late, so that an answer with no search is quick.
    if request.symmetry:
        from knightstour.solving.symmetric import symmetric_tour

        any_tour = partial(find_tour, replace(request, symmetry=None), clock, seed)
        return symmetric_tour(request, any_tour, clock, seed)
    if not request.halves and (tour := construct(request, seed)) is not None:
        return tour
    from knightstour.solving.general import halves_tour, searched_tour

    if not request.halves:
        return searched_tour(request, clock, seed)
    find_tour(replace(request, halves=False), clock, seed)  # With no tour at all, there is a better reason.
    return halves_tour(request, clock, seed)


def construct(request: Request, seed: int | None = None) -> Tour | None:
    """Answer with no search, where a theorem or a construction applies."""
    board = request.board
    if board.size > MAX_TOURED_SQUARES:
        raise LimitError(f"the board is past the limit of {MAX_TOURED_SQUARES:,} squares")
    if request.closed and board.size < 3:
        raise NoTour(Reason("too-small", "A closed tour has at least 3 squares."), request)
    if board.size == 1 and not request.symmetry:
        return checked_tour(request, board.squares(), "blocks")
    if request.piece.forward_only and request.rules <= {"clues"}:
        return checked_tour(request, pawn_tours(request)[0], "blocks")
    if request.is_plain:
        refute_rectangle(request)
        return tiled_tour(request, seed)
    return None
