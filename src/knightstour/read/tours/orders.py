"""The orders in which a list may give its squares: as they are visited, as moves, or as successors."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from knightstour.outcome.errors import InputError
from knightstour.read.hints import Hints
from knightstour.runtime.arrays import Ints

_MAX_COMPARED = 100_000
_MIN_SQUARES = 6  # A shorter list that repeats its squares is more likely a walk that doubles back.


@dataclass(frozen=True, eq=False)
class Order:
    """Squares in the order of their visits, one a row."""

    path: Ints
    departures: dict[int, Ints] = field(default_factory=dict)  # By step, origins that are not the last goal.
    breaks: tuple[int, ...] | None = None  # If the moves came in no order: the steps that none leads to.
    one_way: bool = False  # They came as the successor of each square.

    def moved(self, change: Callable[[Ints], Ints]) -> Order:
        """The same order, with the squares in other coordinates."""
        departures = {step: change(origin[None])[0] for step, origin in self.departures.items()}
        return replace(self, path=change(self.path), departures=departures)


def orders(points: Ints, hints: Hints, rows_go_up: bool = False) -> Iterator[Order]:
    """The orders that may be meant, likeliest first. `rows_go_up` is for the ranks of chess."""
    if _goes_round_twice(points):
        raise InputError("the input seems to hold several tours: put an empty line between them")
    paired = len(points) >= 4 and len(points) % 2 == 0
    follows = (points[1:-1:2] == points[2::2]).all(axis=1) if paired else np.zeros(1, bool)
    if hints.layout not in ("moves", "successors"):
        if 2 * follows.sum() > len(follows):
            departures = {int(move) + 3: points[2 * move + 2] for move in np.flatnonzero(~follows)}
            yield Order(np.concatenate([points[:1], points[1::2]]), departures)
        else:
            yield Order(points)
    if paired and hints.allows("moves") and (hints.layout or not follows.all()):
        squares, ends = distinct_rows(points)
        # In a list of moves, most squares come twice, or four times if each move is given both ways.
        if hints.layout == "moves" or max(_MIN_SQUARES, len(points) / 5) <= len(squares) <= 0.7 * len(points):
            yield chained(ends.reshape(-1, 2)).moved(lambda path: squares[path[:, 0]])
    if points.shape[1] > 1 and hints.allows("successors") and _is_full(points):
        rows = -points[:, 0] if rows_go_up else points[:, 0]
        in_reading_order = np.lexsort([*points.T[:0:-1], rows])
        moves = np.column_stack([np.arange(len(points)), np.argsort(in_reading_order)])
        yield chained(moves, one_way=True).moved(lambda path: points[in_reading_order[path[:, 0]]])


def _goes_round_twice(points: Ints) -> bool:
    """Whether the list visits all its squares, and then all of them again."""
    if len(points) > _MAX_COMPARED or len(points) < 2 * (size := len(distinct_rows(points)[0])) - 1:
        return False
    rounds = (points[:size], points[-size:])
    return size > _MIN_SQUARES and all(len(distinct_rows(part)[0]) == size for part in rounds)


def _is_full(points: Ints) -> bool:
    """Whether each square of the rectangle that they span comes once."""
    cells = math.prod((np.ptp(points, axis=0) + 1).tolist())
    return _MIN_SQUARES <= cells == len(points) == len(distinct_rows(points)[0])


def distinct_rows(points: Ints) -> tuple[Ints, Ints]:
    """The rows that occur, and for each row of `points` its place among them."""
    order = np.lexsort(points.T)
    is_new = np.concatenate([[True], np.diff(points[order], axis=0).any(axis=1)])
    places = np.empty(len(points), np.int64)
    places[order] = np.cumsum(is_new) - 1
    return points[order[is_new]], places


def chained(moves: Ints, one_way: bool = False) -> Order:
    """Join moves between numbered squares end to end. Each is used, so a spare one shows as a fault."""
    pairs = [(origin, goal) for origin, goal in moves.tolist()]
    if not one_way and set(pairs) == {pair[::-1] for pair in pairs}:
        pairs = [pair for pair in pairs if pair[0] <= pair[1]]
    exits: defaultdict[int, list[int]] = defaultdict(list)  # A square's moves. The last is tried first.
    for end in (0,) if one_way else (1, 0):
        for move in reversed(range(len(pairs))):
            exits[pairs[move][end]].append(move)
    goals = {goal for _, goal in pairs}
    origins = [origin for origin, _ in pairs]
    loose_ends = [] if one_way else [square for square in [*origins, *goals] if len(exits[square]) % 2]
    starts = loose_ends + [square for square in origins if square not in goals] + origins
    used: set[int] = set()
    pieces = []
    for start in starts:
        piece = [start]
        while onward := exits[piece[-1]]:
            if (move := onward.pop()) not in used:
                used.add(move)
                piece.append(sum(pairs[move]) - piece[-1])
        if len(piece) > 1:
            pieces.append(piece)
    if len(pieces) > 1:
        pieces = [piece[:-1] if piece[0] == piece[-1] else piece for piece in pieces]
    breaks = np.cumsum([len(piece) for piece in pieces[:-1]], dtype=np.int64) + 1
    return Order(np.concatenate(pieces)[:, None], breaks=tuple(breaks.tolist()), one_way=one_way)


def with_named_ends(points: Ints, before: Ints, after: Ints) -> Ints:
    """A square in a caption such as "Start at a1" is a step if the list itself lacks it."""

    def lacking(squares: Ints) -> Ints:
        return squares[:0] if any((points == square).all(axis=1).any() for square in squares) else squares

    if after.tolist() == [[len(points)]] and points.min() == 0:
        after = after[:0]  # "End 64" after 64 indices from 0 is their count.
    return np.concatenate([lacking(before), points, lacking(after)])
