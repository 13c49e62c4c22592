"""One number a square: indices into the flattened board, successors, or a grid written flat."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from knightstour.check.legality import legal_moves
from knightstour.model.squares import Shape
from knightstour.read.hints import Hints, Reading
from knightstour.read.limits import MAX_CELLS
from knightstour.read.tours.numberings import NumberGrid, numberings
from knightstour.read.tours.orders import Order, chained, orders
from knightstour.read.tours.paths import path_reading
from knightstour.runtime.arrays import Ints

_SAMPLED_MOVES = 300


def index_readings(
    numbers: Ints, stated: Shape | None, hints: Hints, only_moves: bool = False
) -> Iterator[Reading]:
    """`only_moves` says that the numbers are written two by two."""
    if numbers.max() > MAX_CELLS + 1 or len(numbers) > 2 * MAX_CELLS:
        return
    stated = hints.board.shape if hints.board else stated
    stated = stated if stated and min(stated) > 0 else None
    if hints.allows("indices", "moves") and numbers.min() >= 0:
        for order in orders(numbers[:, None], hints):
            if not only_moves or hints.layout or len(order.path) < len(numbers):
                yield from _listed(order, stated, hints)
    if only_moves and not hints.layout:
        return
    if hints.allows("grid") and numbers.max() > 0:
        yield from _flat_grid(numbers, stated, hints)
    if hints.allows("successors") and len(numbers) > 3:
        for base in (0, 1) if hints.count_from is None else (hints.count_from,):
            yield from _successors(numbers - base, base, stated, hints)


def _listed(order: Order, stated: Shape | None, hints: Hints) -> Iterator[Reading]:
    if hints.count_from is not None:
        bases = [hints.count_from]
    else:
        bases = [0] if order.path.min() == 0 else [0, 1] if hints.board else [1, 0]
    for base in bases:
        indices = order.path[:, 0] - base
        cells = int(indices.max()) + 1
        areas = [cells, len(indices), (math.isqrt(max(0, cells - 1)) + 1) ** 2]
        if shape := stated or _best_shape(indices[:-1], indices[1:], areas, hints):
            moved = order.moved(partial(_unravelled, shape=shape, base=base))
            yield path_reading(moved, shape, f"square indices from {base}, row by row", "indices", hints)


def _flat_grid(numbers: Ints, stated: Shape | None, hints: Hints) -> Iterator[Reading]:
    cells = np.argsort(numbers, kind="stable")
    cells = cells[numbers[cells] > 0]
    fits = stated and math.prod(stated) == len(numbers)
    if shape := stated if fits else _best_shape(cells[:-1], cells[1:], [len(numbers)], hints):
        for reading in numberings(NumberGrid.from_array(numbers.reshape(shape), ("written flat",)), hints):
            yield replace(reading, evident=False)


def _successors(goals: Ints, base: int, stated: Shape | None, hints: Hints) -> Iterator[Reading]:
    """Entry k is the square after square k. The last square of a path points to itself or to none.

    A solver may close the path through one extra square, whose entry comes last.
    """
    for cells in (len(goals), len(goals) - 1):
        origins = np.flatnonzero((goals >= 0) & (goals != cells) & (goals != np.arange(len(goals))))
        origins = origins[origins < cells]
        if not len(origins) or (stated and math.prod(stated) != cells):
            continue
        moves = np.column_stack([origins, goals[origins]])
        shape = stated or _best_shape(moves[:, 0], moves[:, 1], [cells], hints)
        if shape and (hints.layout or _legal_share(moves[:, 0], moves[:, 1], shape, hints) > 0.5):
            order = chained(moves, one_way=True).moved(partial(_unravelled, shape=shape))
            kind = f"square indices from {base}, row by row"
            yield path_reading(order, shape, kind, "indices", hints)


def _unravelled(indices: Ints, shape: Shape, base: int = 0) -> Ints:
    """Like np.unravel_index, but an index past the end gives a square off the board."""
    rows, rest = np.divmod(indices.ravel() - base, math.prod(shape[1:]))
    return np.stack([rows, *np.unravel_index(rest, shape[1:])], axis=-1)


def _legal_share(origins: Ints, goals: Ints, shape: Shape, hints: Hints) -> float:
    moves = np.column_stack([origins[:_SAMPLED_MOVES], goals[:_SAMPLED_MOVES]])
    inside = moves[((moves >= 0) & (moves < math.prod(shape))).all(axis=1)]
    ends = (_unravelled(inside[:, end], shape) for end in (0, 1))
    return int(legal_moves(hints.plain_board(shape), hints.mover, *ends).sum()) / max(1, len(moves))


def _best_shape(origins: Ints, goals: Ints, areas: list[int], hints: Hints) -> Shape | None:
    """Of the rectangles with one of these areas, the squarest on which most of the moves are legal."""
    shapes = [
        shape
        for area in dict.fromkeys(areas)
        for side in range(math.isqrt(max(0, area)), 1, -1)
        if area % side == 0 and area <= MAX_CELLS
        for shape in ((side, area // side), (area // side, side))
    ]

    def fit(shape: Shape) -> float:
        share = _legal_share(origins, goals, shape, hints)
        return min(share, 0.8) if share >= 0.5 else 0  # A few mistakes must not change the shape.

    return max(shapes, key=fit, default=None)
