"""A tour with as many steps as a text has pieces."""

import contextlib
import math

import numpy as np

from knightstour.check.tours import checked_tour
from knightstour.model.board import Board
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.request import Request
from knightstour.model.squares import Shape
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour
from knightstour.runtime.clock import Clock
from knightstour.solving.auto import find_tour

_SHAPES_TRIED = 30


def without_rules(board: Board) -> Board:
    return board.replace(clues={}, required=(), forbidden=())


def tour_for(request: Request, steps: int, clock: Clock, seed: int | None) -> Tour:
    """The first steps of a tour. A rule that the steps left out might be the ones to keep is refused."""
    if steps < request.board.size:
        job = f"a text that fills {steps:,} of the {request.board.size:,} squares"
        request.refuse(job, "required")
        if max(request.board.clues, default=0) > steps:
            raise InputError(f"{job} cannot reach the clue for step {max(request.board.clues):,}")
    return shortened(find_tour(request, clock, seed), steps)


def shortened(tour: Tour, steps: int) -> Tour:
    """The first steps of a tour, as a tour of a board whose other squares are holes."""
    if steps == len(tour):
        return tour
    path, holes = tour.path(0, steps), np.ones(tour.shape, bool)
    holes[tuple(path.T)] = False
    if tour.piece.rides:
        raise InputError(
            f"the text fills {steps} of {len(tour)} squares, and the {tour.piece} cannot pass holes"
        )
    return checked_tour(
        Request(without_rules(tour.board).replace(holes=holes), tour.piece), path, tour.method
    )


def fitted_tour(
    steps: int, piece: Piece, topology: str, closed: bool, clock: Clock, seed: int | None
) -> Tour:
    """A tour of this length on a board that is nearly square and has few holes."""
    if closed and (steps < 4 or (steps % 2 and piece == KNIGHT and topology == "flat")):
        raise InputError(f"a closed tour cannot have {steps} steps: change the length of the text by one")
    for shape in _shapes(steps):
        spare = math.prod(shape) - steps
        holes = np.zeros(shape, bool)
        if shape == (3, 3):
            holes[1, 1] = piece == KNIGHT and steps < 9  # The knight cannot reach the centre.
        elif closed or piece.rides:
            holes.flat[steps:] = True
        if closed and holes.sum() != spare:
            continue
        with contextlib.suppress(NoTour):
            board = Board(shape, holes=holes, topology=topology)
            return shortened(find_tour(Request(board, piece, closed), clock, seed), steps)
    raise InputError(f"no small board has a {piece}'s tour of {steps} steps for this text: give a board")


def _shapes(steps: int) -> list[Shape]:
    side = math.isqrt(steps)
    shapes: list[Shape] = [
        (rows, columns)
        for rows in range(max(3, side // 2), side + 8)
        for least in [max(rows, -(-steps // rows))]
        for columns in range(least, least + 3)
    ]
    shapes.sort(key=lambda shape: (math.prod(shape) + 2 * shape[1] / shape[0], shape))
    return shapes[:_SHAPES_TRIED]
