"""What there is to say about a path: its crossings, angles and symmetries, and the sums of its lines."""

from __future__ import annotations

import hashlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.squares import Shape
from knightstour.runtime.arrays import Ints, Mask

MAX_PAIRED_MOVES = 5_000  # Up to here every two moves are compared, however long they are.
MAX_CROSSING_WORK = 4 * 10**9  # Cells of the board, times the ways in which two moves can cross.
_MAX_DIRECTIONS = 200
_MAX_REACH = 100


def crossings(board: Board, path: Ints, closed: bool = False) -> int | None:
    """How many pairs of moves cross, drawn as straight lines. Moves that only touch or overlap do not.

    None on a box or a wrapped board, and for very many long moves. Linear for a leaper.
    """
    if len(board.shape) != 2 or board.topology != "flat":
        return None
    origins, goals = _moves(np.asarray(path, np.int64), closed)
    if len(origins) <= MAX_PAIRED_MOVES:
        vectors = goals - origins
        return sum(
            int(_cross(vectors[move], origins[:move] - origins[move], vectors[:move]).sum())
            for move in range(len(origins))
        )
    return _crossings_by_direction(board.shape, origins, goals)


def _moves(path: Ints, closed: bool) -> tuple[Ints, Ints]:
    return (path, np.roll(path, -1, axis=0)) if closed else (path[:-1], path[1:])


def _cross(first: Ints, offsets: Ints, second: Ints) -> Mask:
    """Whether the move `first` from (0, 0) crosses each move `second` from `offsets`."""

    def side(line: Ints, point: Ints) -> Ints:
        return np.asarray(np.sign(line[..., 0] * point[..., 1] - line[..., 1] * point[..., 0]))

    straddled = side(first, offsets) * side(first, offsets + second) < 0
    return np.asarray(straddled & (side(second, -offsets) * side(second, first - offsets) < 0))


def _crossings_by_direction(shape: Shape, origins: Ints, goals: Ints) -> int | None:
    """Moves in two given directions cross only at a few offsets: slide one's mask over the other's."""
    vectors = goals - origins
    backwards = ((vectors[:, 0] < 0) | ((vectors[:, 0] == 0) & (vectors[:, 1] < 0)))[:, None]
    origins, vectors = np.where(backwards, goals, origins), np.where(backwards, -vectors, vectors)
    codes = vectors[:, 0] * 2 * shape[1] + vectors[:, 1]
    kinds, examples = np.unique(codes, return_index=True)
    directions = vectors[examples]
    reach = int(np.abs(directions).max())
    if len(kinds) > _MAX_DIRECTIONS or len(kinds) * reach > 4 * _MAX_REACH:
        return None
    areas = np.outer(directions[:, 0], directions[:, 1])
    if int(np.abs(areas - areas.T).sum()) // 2 * math.prod(shape) > MAX_CROSSING_WORK:
        return None
    masks = np.zeros((len(kinds), *shape), bool)
    masks[np.searchsorted(kinds, codes), origins[:, 0], origins[:, 1]] = True
    near = np.argwhere(np.ones((2 * reach + 1, 4 * reach + 1), bool)) - (reach, 2 * reach)
    total = 0
    for one, other in itertools.combinations(range(len(kinds)), 2):
        for offset in near[_cross(directions[one], near, directions[other])].tolist():
            here, there = _overlap(shape, offset), _overlap(shape, [-step for step in offset])
            total += int(np.count_nonzero(masks[one][here] & masks[other][there]))
    return total


def _overlap(shape: Shape, offset: list[int]) -> tuple[slice, ...]:
    """The cells that are still on the board when moved by the offset."""
    return tuple(
        slice(max(0, -step), max(0, side - max(0, step))) for side, step in zip(shape, offset, strict=True)
    )


def angles(board: Board, path: Ints, closed: bool = False) -> dict[str, int] | None:
    """At how many squares the two moves make an `acute`, `right`, `obtuse` or `straight` angle.

    The ends of an open path have no angle. A rider that doubles back makes an acute one.
    None on a wrapped board, where a move has no one direction.
    """
    if board.topology != "flat":
        return None
    origins, goals = _moves(np.asarray(path, np.int64), closed)
    arriving, leaving = _moves(goals - origins, closed)
    onward = (arriving * leaving).sum(axis=1)
    straight = (_direction(arriving) == _direction(leaving)).all(axis=1)
    kinds = {
        "acute": onward < 0,
        "right": onward == 0,
        "obtuse": (onward > 0) & ~straight,
        "straight": straight,
    }
    return {kind: int(found.sum()) for kind, found in kinds.items()}


def _direction(moves: Ints) -> Ints:
    return np.asarray(moves // np.gcd.reduce(moves, axis=1).clip(min=1)[:, None])


def canonical(board: Board, path: Ints, closed: bool = False) -> str:
    """A digest that paths share if they differ only by a turn, a reflection, direction and a loop's start."""
    path = np.asarray(path, np.int64)
    starts = _outermost(board.shape, path) if closed else [0]
    forms = []
    for start in starts:
        forwards = np.roll(path, -start, axis=0)
        backwards = np.roll(forwards[::-1], 1, axis=0) if closed else forwards[::-1]
        forms += [_turned_digest(board, forwards), _turned_digest(board, backwards)]
    return min(forms)


def _outermost(shape: Shape, path: Ints) -> list[int]:
    """The places of the squares nearest to a corner. Every turn or reflection picks the same ones."""
    depths = np.sort(np.minimum(path, np.array(shape) - 1 - path), axis=1)
    least = depths[np.lexsort(depths.T)[0]]
    return list(np.flatnonzero((depths == least).all(axis=1)).tolist())


def _turned_digest(board: Board, path: Ints) -> str:
    """A symmetry flips axes and reorders them, so take the lesser way along each, and sort them."""
    if not board.drawable:  # A graph's own symmetries are not sought.
        return hashlib.sha256(path.astype("<i4").tobytes()).hexdigest()[:32]
    axes = []
    for side, wraps, along in zip(board.shape, board.wraps, path.T, strict=True):
        ways = (way.astype("<i4").tobytes() for way in (along, side - 1 - along))
        axes.append(f"{side} {wraps} ".encode() + min(ways))
    in_order = axes if board.twisted else sorted(axes)
    return hashlib.sha256(b"".join([board.topology.encode(), *in_order])).hexdigest()[:32]


def symmetries(board: Board, path: Ints, closed: bool = False) -> list[str]:
    """Which of `half-turn`, `quarter-turn` and `mirror` leave the drawn path as it is.

    A mirror lies along an axis or a diagonal. On a box, `half-turn` reverses every axis.
    """
    path = np.asarray(path, np.int64)
    place = np.full(board.shape, -1, np.int32)
    place[tuple(path.T)] = np.arange(len(path))
    found: list[str] = []
    for name, image in named_images(place):
        if name not in found and _same_moves(image[tuple(path.T)], closed):
            found.append(name)
    return found


def named_images(grid: Ints) -> Iterator[tuple[str, Ints]]:
    """The grid after each turn or reflection that has a name."""
    square = grid.ndim == 2 and grid.shape[0] == grid.shape[1]
    yield "half-turn", np.flip(grid)
    if square:
        yield "quarter-turn", np.rot90(grid)
        yield "mirror", grid.T
        yield "mirror", np.flip(grid).T
    for axis, side in enumerate(grid.shape):
        if side > 1:
            yield "mirror", np.flip(grid, axis)


def _same_moves(places: Ints, closed: bool) -> bool:
    """Whether a path that takes the squares in this order draws the same line."""
    jumps = np.abs(np.diff(places))
    return bool(places.min() >= 0 and ((jumps == 1) | (closed & (jumps == len(places) - 1))).all())


@dataclass(frozen=True)
class LineSums:
    """The sums of the step numbers. A square board has two diagonals, the one from the top left first."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]
    diagonals: tuple[int, ...]

    @property
    def equal(self) -> str:
        """Which lines have one sum: `both`, `rows`, `columns` or `none`."""
        rows, columns = len(set(self.rows)) == 1, len(set(self.columns)) == 1
        return ("both" if columns else "rows") if rows else ("columns" if columns else "none")

    @property
    def magic(self) -> str:
        """`semi` if all rows have one sum and all columns have one, `full` if the diagonals share it too."""
        if self.equal != "both":
            return "none"
        return "full" if set(self.diagonals) == {self.rows[0]} else "semi"

    def as_json(self) -> dict[str, Any]:
        return {"rows": list(self.rows), "columns": list(self.columns), "diagonals": list(self.diagonals)}


def step_grid(board: Board, path: Ints) -> Ints:
    """The step numbers from 1, with 0 where the path does not go."""
    grid = np.zeros(board.shape, np.int64)
    grid[tuple(np.asarray(path).T)] = np.arange(1, len(path) + 1)
    return grid


def line_sums(grid: Ints) -> LineSums:
    """The sums of a two-sided grid of step numbers."""
    grid = np.asarray(grid, np.int64)
    diagonals = (int(grid.trace()), int(grid[::-1].trace())) if grid.shape[0] == grid.shape[1] else ()
    return LineSums(tuple(grid.sum(axis=1).tolist()), tuple(grid.sum(axis=0).tolist()), diagonals)


def magic_kind(grid: Ints) -> str:
    """`none`, `semi` or `full`. In a box the lines run along every axis, and a cube has long diagonals."""
    if grid.ndim == 2:
        return line_sums(grid).magic
    sums = [grid.sum(axis, np.int64) for axis in range(grid.ndim)]
    if any(lines.min() != lines.max() for lines in sums):
        return "none"
    if len(set(grid.shape)) > 1:
        return "semi"
    along = np.arange(len(grid))
    diagonals = itertools.product((along, along[::-1]), repeat=grid.ndim)
    return "full" if all(grid[diagonal].sum() == sums[0].max() for diagonal in diagonals) else "semi"
