"""Squares as coordinates, such as `(0, 2)`: from 0 or from 1, with the row or the column first."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from knightstour.model.board import Board
from knightstour.model.squares import Shape
from knightstour.read.hints import Hints, Reading
from knightstour.read.tours.orders import Order, orders
from knightstour.read.tours.paths import path_reading, spanned_shape
from knightstour.runtime.arrays import Ints

_MAX_RIVAL_SQUARES = 10_000
_MAX_EMPTINESS = 50  # Cells of the board for each square listed. Past that, the numbers are something else.


def coordinate_readings(
    points: Ints, stated: Shape | None, hints: Hints, column_first: bool = False, evident: bool = False
) -> Iterator[Reading]:
    """`stated` is a size that the text gives, and `column_first` says that it labels the axes so."""
    if not hints.allows("pairs", "xy", "moves", "successors"):
        return
    if hints.board is not None and len(hints.board.shape) != points.shape[1]:
        return
    cells = math.prod(points.max(axis=0).tolist())
    if cells > _MAX_EMPTINESS * len(points) and not (hints.board or hints.layout or evident):
        return
    for order in orders(points, hints):
        yield replace(coordinate_reading(order, stated, hints, column_first), evident=evident)


def coordinate_reading(
    order: Order, stated: Shape | None, hints: Hints, column_first: bool = False
) -> Reading:
    """The usual way to count, unless the board rules it out. The other ways are its rivals."""
    path, board = order.path, hints.board
    swaps = [hints.layout == "xy"] if hints.layout in ("pairs", "xy") else [column_first, not column_first]
    swaps = swaps if path.shape[1] == 2 else [hints.layout == "xy"]
    bases = [0, 1] if hints.count_from is None else [hints.count_from]
    if board is None:
        base, swapped = _likely_base(path) if len(bases) > 1 else bases[0], swaps[0]
    else:
        # One stray square is a slip, and no reason to turn the board over.
        _, base, _, swapped = min(
            (_misfits(_counted(path, base, swap), board) + 1.5 * rank, base, rank, swap)
            for base in bases
            for rank, swap in enumerate(swaps)
        )

    def read(base: int, swapped: bool) -> Reading:
        moved = order.moved(lambda squares: _counted(squares, base, swapped))
        shape = board.shape if board else spanned_shape(moved.path, stated)
        pairs = "(column, row) pairs" if swapped else "(row, column) pairs"
        kind = f"{pairs if len(shape) == 2 else 'coordinates'} from {base}"
        return path_reading(moved, shape, kind, "xy" if swapped else "pairs", hints)

    reading = read(base, swapped)
    rivals = list(reading.rivals)
    if len(swaps) > 1 and len(path) < _MAX_RIVAL_SQUARES:
        rivals.append(replace(read(base, not swapped), option=("layout", "pairs" if swapped else "xy")))
    if len(bases) > 1 and path.min() > 0 and len(path) < _MAX_RIVAL_SQUARES:
        rivals.append(replace(read(1 - base, swapped), option=("count_from", 1 - base)))
    return replace(reading, rivals=tuple(rivals))


def _counted(squares: Ints, base: int, swapped: bool) -> Ints:
    return (squares[:, ::-1] if swapped else squares) - base


def _misfits(squares: Ints, board: Board) -> int:
    """How many are off the board or on its holes."""
    inside = squares[((squares >= 0) & (squares < board.shape)).all(axis=1)]
    on_holes = 0 if board.holes is None else int(board.holes[tuple(inside.T)].sum())
    return len(squares) - len(inside) + on_holes


def _likely_base(path: Ints) -> int:
    """With no board to go by, a list counts from 1 only if it then fills most of the board that it spans."""
    zeros, cells = int((path <= 0).any(axis=1).sum()), math.prod(path.max(axis=0).tolist())
    if zeros == 0:
        return int(len(path) > 5 and path.min(axis=0).max() == 1 and 2 * len(path) > cells)
    return int(zeros == 1 and len(path) > 11 and len(path) >= cells)
