"""What a sweep is asked: squares in order, the moves between them, and which moves exclude each other."""

from dataclasses import dataclass

import numpy as np

from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.kernels import bare_kernel

MAX_SQUARES_AHEAD = 60  # One word of a state holds a bit for each, and the count of spare ends.
MAX_MOVES_AHEAD = 128  # Two words hold a bit for each.
LOOSE = -1  # In `ports`: the kept part that leaves this square stops at an end of the path.


@dataclass(frozen=True, eq=False)
class PathPlan:
    """The sweep takes the squares in order, and at each decides its moves to later squares.

    When only a part of a path is redrawn, `ports` maps each square where a kept piece stops to the square at
    that piece's other end, or to LOOSE.
    """

    points: Ints  # The row and column of each square.
    moves: Ints  # Sorted rows (earlier square, later square).
    rows: Ints  # For each move, its row among those that `make_plan` was given.
    first: Ints  # Square v decides the moves from first[v] up to first[v + 1].
    squares_ahead: int  # A decision touches only this many squares, counting its own...
    moves_ahead: int  # ...and this many moves.
    closed: bool
    ports: dict[int, int]

    @property
    def spare_ends(self) -> int:
        return 0 if self.closed else 2 - sum(mate == LOOSE for mate in self.ports.values())

    @property
    def most_choices(self) -> int:
        """No state has more successors."""
        return 2 * int(np.diff(self.first).max()) ** 2 + 1

    def __len__(self) -> int:
        return len(self.points)


def make_plan(
    points: Ints, moves: Ints, closed: bool, ports: dict[int, int] | None = None
) -> PathPlan | None:
    """A plan that takes `points` in reading order, or None if its front would not fit in a state."""
    used = np.unique(moves)
    order = used[np.lexsort(points[used].T[::-1])]
    place = np.zeros(len(points), np.int64)
    place[order] = np.arange(len(order))
    pairs = np.sort(place[moves], axis=1)
    rows = np.lexsort(pairs.T[::-1])
    pairs = pairs[rows]
    squares_ahead = int((pairs[:, 1] - pairs[:, 0]).max(initial=0)) + 1
    if squares_ahead > MAX_SQUARES_AHEAD:
        return None
    ordered = np.ascontiguousarray(points[order], np.int64)
    first = np.searchsorted(pairs[:, 0], np.arange(len(order) + 1))
    moves_ahead = _moves_ahead(ordered, pairs, first)
    if moves_ahead > MAX_MOVES_AHEAD:
        return None
    placed = {int(place[at]): LOOSE if to == LOOSE else int(place[to]) for at, to in (ports or {}).items()}
    return PathPlan(ordered, pairs, rows, first, squares_ahead, moves_ahead, closed, placed)


@bare_kernel
def _moves_ahead(points: Ints, moves: Ints, first: Ints) -> int:
    most = 1
    for move in range(len(moves)):
        origin, goal = moves[move, 0], moves[move, 1]
        # A move that starts after this one's goal lies wholly beyond it.
        for other in range(first[goal + 1] - 1, first[origin] + most - 1, -1):
            meets = moves[other, 0] == goal or moves[other, 1] == goal
            if meets or clash(points, origin, goal, moves[other, 0], moves[other, 1]):
                most = other + 1 - first[origin]
                break
        most = max(most, first[origin + 1] - first[origin])
    return most


@bare_kernel
def _turn(points: Ints, a: int, b: int, c: int) -> int:
    """Positive, negative or 0 as c lies to one side of the line ab, to the other, or on it."""
    rise, run = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
    turn: int = rise * (points[c, 1] - points[a, 1]) - run * (points[c, 0] - points[a, 0])
    return turn


@bare_kernel
def _inside(points: Ints, a: int, b: int, c: int) -> bool:
    """Whether c, known to be on the line ab, is strictly between a and b."""
    down = (points[a, 0] - points[c, 0]) * (points[b, 0] - points[c, 0])
    return bool(down + (points[a, 1] - points[c, 1]) * (points[b, 1] - points[c, 1]) < 0)


@bare_kernel
def clash(points: Ints, a: int, b: int, c: int, d: int) -> bool:
    """Whether the different moves ab and cd share a point that is not an end of both."""
    turn_c, turn_d = _turn(points, a, b, c), _turn(points, a, b, d)
    if turn_c * turn_d > 0:
        return False
    turn_a, turn_b = _turn(points, c, d, a), _turn(points, c, d, b)
    return (
        (turn_c * turn_d < 0 and turn_a * turn_b < 0)
        or (turn_c == 0 and _inside(points, a, b, c))
        or (turn_d == 0 and _inside(points, a, b, d))
        or (turn_a == 0 and _inside(points, c, d, a))
        or (turn_b == 0 and _inside(points, c, d, b))
    )


@bare_kernel
def mark_clashes(points: Ints, moves: Ints, kept: Ints, clashing: Mask) -> None:
    """For each of `moves`, whether it clashes with one of `kept`."""
    for move in range(len(moves)):
        clashing[move] = False
        for other in range(len(kept)):
            if clash(points, moves[move, 0], moves[move, 1], kept[other, 0], kept[other, 1]):
                clashing[move] = True
                break
