"""The measures of a tour, as tables. Every measure counts pairs of moves that the tour uses together.

`check/measures.py` measures a finished path. The two share no code, so each checks the other.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph
from knightstour.outcome.errors import InputError, LimitError, one_of
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock

MEASURES = ("turns", "crossings", "acute-angles", "right-angles", "obtuse-angles")
MAX_CROSSING_PAIRS = 30_000_000


@dataclass(frozen=True)
class Goal:
    """The fewest or the most of a measure. A search always lowers the *cost*, which is `sign * score`."""

    measure: str
    most: bool = False

    def __post_init__(self) -> None:
        one_of(self.measure, "measure", MEASURES)

    @property
    def sign(self) -> int:
        return -1 if self.most else 1

    def __str__(self) -> str:
        return f"{'most' if self.most else 'fewest'} {self.measure.replace('-', ' ')}"


def check_measurable(board: Board, measure: str) -> None:
    """Raise InputError unless the measure has a meaning on this board."""
    one_of(measure, "measure", MEASURES)
    if not board.drawable:
        raise InputError(f"a graph has no geometry, so its tours have no {measure}")
    if board.topology != "flat":
        raise InputError(f"{measure} are measured on flat boards only, and the {board} wraps round")
    if measure == "crossings" and len(board.shape) != 2:
        raise InputError(f"crossings are measured on boards with two sides, not in the {board}")


def scoring_pairs(graph: MoveGraph, measure: str, clock: Clock) -> Ints:
    """The pairs of moves that each add 1 to the score, once each. Moves are rows of `graph.edges()`."""
    moves = graph.edges()
    if measure == "crossings":
        return crossing_pairs(graph, moves, clock)
    # Arc 2m leaves the first square of move m, and arc 2m + 1 its second.
    origins = moves.ravel()
    vectors = graph.squares(moves[:, ::-1].ravel()) - graph.squares(origins)
    arcs = np.argsort(origins, kind="stable")
    pairs = [np.empty((0, 2), np.int64)]
    for gap in range(1, int(graph.degrees.max())):
        one, other = arcs[:-gap], arcs[gap:]
        counted = (origins[one] == origins[other]) & angle_counts(measure, vectors[one], vectors[other])
        pairs.append(np.column_stack([one[counted], other[counted]]) // 2)
    return np.concatenate(pairs)


def angle_counts(measure: str, one: Ints, other: Ints) -> Mask:
    """Whether the measure counts the angle between two vectors that leave one square."""
    product = (one * other).sum(axis=-1)
    parallel = product**2 == (one**2).sum(axis=-1) * (other**2).sum(axis=-1)
    straight = parallel & (product < 0)
    counted = {
        "turns": ~straight,
        "acute-angles": product > 0,
        "right-angles": product == 0,
        "obtuse-angles": (product < 0) & ~straight,
        "crossings": np.zeros_like(straight),
    }
    return np.asarray(counted[measure])


def crossing_pairs(graph: MoveGraph, moves: Ints, clock: Clock) -> Ints:
    """The pairs of rows of `moves` that cross. Each move goes from its lower vertex to its higher."""
    origins = graph.squares(moves[:, 0])
    vectors, kind = np.unique(graph.squares(moves[:, 1]) - origins, axis=0, return_inverse=True)
    of_kind = [np.flatnonzero(kind.ravel() == which) for which in range(len(vectors))]
    pairs, total = [np.empty((0, 2), np.int32)], 0
    for second, others in enumerate(of_kind):
        move_from = np.full(graph.number.shape, -1, np.int32)
        move_from[tuple(origins[others].T)] = others
        for first, ones in enumerate(of_kind[:second]):
            for offset in _crossing_offsets(vectors[first], vectors[second]):
                clock.check()
                places = origins[ones] + offset
                inside = ((places >= 0) & (places < move_from.shape)).all(axis=1)
                found = np.column_stack([ones[inside], move_from[tuple(places[inside].T)]])
                pairs.append(found[found[:, 1] >= 0].astype(np.int32))
                total += len(pairs[-1])
                if total > MAX_CROSSING_PAIRS:
                    raise LimitError(
                        f"the board is past the limit of {MAX_CROSSING_PAIRS:,} pairs of moves that can cross"
                    )
    return np.concatenate(pairs)


def _crossing_offsets(first: Ints, second: Ints) -> Ints:
    """Where `second` can start so as to cross `first` from (0, 0): at s·first − t·second, 0 < s, t < 1."""
    corners = np.array([s * first - t * second for s, t in itertools.product((0, 1), repeat=2)])
    offsets = np.argwhere(np.ones(np.ptp(corners, axis=0) + 1, bool)) + corners.min(axis=0)
    area = first[0] * second[1] - first[1] * second[0]
    inside = np.ones(len(offsets), bool)
    for side in (first, second):
        scaled = np.sign(area) * (offsets[:, 0] * side[1] - offsets[:, 1] * side[0])  # t or s times the area.
        inside &= (scaled > 0) & (scaled < abs(area))
    return np.asarray(offsets[inside])
