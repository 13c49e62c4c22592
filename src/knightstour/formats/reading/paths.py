"""What all move lists share: from-to pairs, and the size of a board that the list does not state."""

from __future__ import annotations

import math
import re
from dataclasses import replace

import numpy as np

from knightstour.formats.reading.decoding import require_cells
from knightstour.formats.reading.grids import looks_like_holes
from knightstour.formats.reading.hints import Hints, Reading, shape_text
from knightstour.model.arrays import Ints
from knightstour.model.board import Board
from knightstour.model.faults import Attempt
from knightstour.model.squares import Shape

SIZE = re.compile(r"(?<![^\W_])([0-9]{1,7})(?:[xX×]| [xX×] | by )([0-9]{1,7})(?![^\W_])")


def stated_shape(text: str) -> Shape | None:
    """A size such as `8x8` in a caption."""
    size = SIZE.search(text[:1000])
    return (int(size[1]), int(size[2])) if size else None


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


def unchained(points: Ints) -> tuple[Ints, dict[int, Ints]]:
    """Turn from-to pairs into a path. Also returns, by step, each origin that is not the last goal."""
    if len(points) < 4 or len(points) % 2:
        return points, {}
    follows = (points[1:-1:2] == points[2::2]).all(axis=1)
    if 2 * follows.sum() <= len(follows):
        return points, {}
    breaks = {int(move) + 3: points[2 * move + 2] for move in np.flatnonzero(~follows)}
    return np.concatenate([points[:1], points[1::2]]), breaks


def path_reading(
    path: Ints,
    shape: Shape,
    kind: str,
    layout: str,
    hints: Hints,
    departures: dict[int, Ints] | None = None,
    holes_unstated: bool = False,
) -> Reading:
    """Squares that a list leaves out are unvisited, unless its format is known to leave holes unstated."""
    require_cells(shape)
    given = hints.board is not None and hints.board.shape == shape
    board = hints.board if hints.board is not None and given else hints.plain_board(shape)
    origins = {step: tuple(square.tolist()) for step, square in (departures or {}).items()}
    attempt = replace(Attempt.from_path(board, path), departures=origins)
    text = f"{kind}, on {shape_text(shape)}" + ", back to the start" * attempt.returns
    reading = Reading(attempt, text, f"--layout {layout}")
    left = np.ones(shape, bool)
    left[tuple(attempt.squares[attempt.inside].T)] = False
    if given or left.all() or not left.any():
        return reading
    holed = replace(attempt, board=Board(shape, holes=left, topology=board.topology))
    as_holes = Reading(holed, f"{text}, with holes where it does not go", "--hole=blank")
    if hints.hole is not None:
        return as_holes if hints.calls_hole("") else reading
    if holes_unstated and looks_like_holes(left, attempt, hints):
        return replace(as_holes, rivals=(replace(reading, flag="--hole=none"),))
    return replace(reading, rivals=(as_holes,)) if 2 * left.sum() <= left.size else reading
