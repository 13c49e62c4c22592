"""What all move lists share: the board that they lie on, which the list may not state."""

from __future__ import annotations

import contextlib
import math
from dataclasses import replace

import numpy as np

from knightstour.check.faults import Attempt
from knightstour.model.squares import Shape, parse_square
from knightstour.outcome.errors import InputError
from knightstour.read.hints import Hints, Reading, shape_text
from knightstour.read.limits import require_cells
from knightstour.read.tours.orders import Order
from knightstour.runtime.arrays import Ints


def spanned_shape(points: Ints, stated: Shape | None = None) -> Shape:
    """The board that squares counted from 0 lie on. A stray square does not stretch a board that fits."""
    shape = tuple(max(1, int(side) + 1) for side in points.max(axis=0))
    if stated and len(shape) == 2:
        for sides in (stated, stated[::-1]):
            if 10 * (points >= sides).any(axis=1).sum() <= len(points) and min(sides) > 0:
                return sides
    if len(points) > 3 and math.prod(shape) > len(points):
        usual = tuple(int(side) + 1 for side in np.sort(points, axis=0)[-2])
        visits = len(points) - bool((points[0] == points[-1]).all())
        if min(usual) > 0 and math.prod(usual) == visits:
            return usual
    return shape


def path_reading(order: Order, shape: Shape, kind: str, layout: str, hints: Hints) -> Reading:
    """Squares that a list leaves out are unvisited, unless the user says that they are holes."""
    require_cells(shape)
    given = hints.board if hints.board is not None and hints.board.shape == shape else None
    attempt = Attempt.from_path(given or hints.plain_board(shape), order.path)
    origins = {step: tuple(square.tolist()) for step, square in order.departures.items()}
    attempt = replace(attempt, departures=origins)
    said = [kind, f"on {shape_text(shape)}"] if attempt.board.drawable else [kind]
    if order.breaks is not None:
        attempt = attempt if order.breaks else _from_start(attempt, hints, may_reverse=not order.one_way)
        attempt = replace(attempt, breaks=order.breaks, returns=attempt.returns and not order.breaks)
        layout = "successors" if order.one_way else "moves"
        how = "as successors (entry k follows square k)" if order.one_way else "as moves in no order"
        said.insert(1, how)
    elif attempt.returns:
        said.append("back to the start")
    reading = Reading(attempt, tuple(said), ("layout", layout))
    return reading if given else _with_holes(reading, hints)


def _from_start(attempt: Attempt, hints: Hints, may_reverse: bool) -> Attempt:
    """Moves in no order do not say where the tour begins, so it begins where it was asked to."""
    board, squares = attempt.board, attempt.squares
    start = board.clues.get(1)
    if hints.start is not None:
        with contextlib.suppress(InputError):
            start = parse_square(hints.start, board.shape) if board.drawable else board.square(hints.start)
    if start is None:
        return attempt
    places = np.flatnonzero((squares == start).all(axis=1))
    if len(places) and attempt.returns:
        return replace(attempt, squares=np.roll(squares, -places[0], axis=0))
    if len(places) and may_reverse and places[0] == len(squares) - 1:
        return replace(attempt, squares=squares[::-1])
    return attempt


def _with_holes(reading: Reading, hints: Hints) -> Reading:
    """Holes where the list does not go: as the reading if the user asks for that, and else as its rival."""
    attempt = reading.attempt
    left = np.ones(attempt.board.shape, bool)
    left[tuple(attempt.squares[attempt.inside].T)] = False
    if left.all() or not left.any():
        return reading
    holed = replace(attempt, board=attempt.board.replace(holes=left))
    as_holes = replace(reading, attempt=holed, said=(*reading.said, "with holes where it does not go"))
    if hints.hole is not None:
        return as_holes if hints.calls_hole("") else reading
    if 2 * left.sum() > left.size:
        return reading
    return replace(reading, rivals=(replace(as_holes, option=("hole", "blank")),))
