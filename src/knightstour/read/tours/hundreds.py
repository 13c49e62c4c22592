"""Steps written modulo 100, as writers on magic tours do: 99, 00, 01. The moves tell which 01 comes when."""

from __future__ import annotations

import numpy as np

from knightstour.check.legality import legal_moves
from knightstour.outcome.errors import LimitError
from knightstour.read.hints import Hints
from knightstour.runtime.arrays import Ints

MAX_STEPS = 2_500
_MAX_TRIES = 1_000_000


def with_hundreds(values: Ints, hints: Hints) -> Ints | None:
    """The grid with its full step numbers, or None if its numbers are not 1, 2, 3, ... modulo 100."""
    cells = np.flatnonzero(values >= 0)
    digits = values.ravel()[cells]
    if not 100 <= len(cells) <= MAX_STEPS or sorted(digits) != sorted(np.arange(1, len(cells) + 1) % 100):
        return None
    squares = np.argwhere(values >= 0)
    origins, goals = np.nonzero((digits[:, None] + 1) % 100 == digits)
    board = hints.plain_board(values.shape)
    legal = legal_moves(board, hints.mover, squares[origins], squares[goals])
    onward = [goals[legal & (origins == origin)].tolist() for origin in range(len(cells))]
    path = _longest_path(np.flatnonzero(digits == 1).tolist(), onward)
    while len(path) < len(cells):  # The tour has a mistake. Number the rest, so that it can be shown.
        holders = np.setdiff1d(np.flatnonzero(digits == (len(path) + 1) % 100), path).tolist()
        path.append(max(holders, key=lambda holder: holder in onward[path[-1]]))
    steps = values.copy()
    steps.flat[cells[path]] = np.arange(1, len(cells) + 1)
    return steps


def _longest_path(starts: list[int], onward: list[list[int]]) -> list[int]:
    path: dict[int, None] = {}  # A set that keeps its order.
    longest: list[int] = []
    choices = [iter(starts)]
    for _ in range(_MAX_TRIES):
        if not choices or len(longest) == len(onward):
            return longest
        if (square := next((goal for goal in choices[-1] if goal not in path), None)) is not None:
            path[square] = None
            choices.append(iter(onward[square]))
            longest = list(path) if len(path) > len(longest) else longest
        elif choices.pop() and path:
            path.popitem()
    raise LimitError("the steps are written modulo 100, and leave too many ways open: write them in full")
