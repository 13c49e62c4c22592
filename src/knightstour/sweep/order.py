"""The order of the sweep, which decides how many states it meets.

The board is taken line by line. Within a line, the order is the cheapest path through the line's subsets,
by a rough measure of the states: the product, over the frontier, of the degrees that a vertex may have.
A user's graph has no lines, so its vertices are first given places along one.
"""

import itertools
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from knightstour.model.graph import Graph, MoveGraph
from knightstour.outcome.errors import LimitError
from knightstour.reduce.loops import Loops
from knightstour.reduce.survey import distances
from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.clock import Clock
from knightstour.sweep import tuning
from knightstour.sweep.plan import TOO_WIDE
from knightstour.sweep.records import SLOTS

_END_WEIGHT = 2  # A path's end also multiplies the pairings.
_MOST_SPECTRAL_VERTICES = 1500  # Eigenvectors take cubic time.
_SHAPES = 5  # The slowest vibrations of the graph, of which the first is no motion at all.
_ANGLES = 8


def best_order(loops: Loops, clock: Clock, first_axis: int | None = None, paired: bool = False) -> list[int]:
    """The squares in sweeping order. With `first_axis`, the sweep advances along that axis.

    If `paired`, a square and its mirror image in the line go together, so that the sweep can fold often.
    """
    sides, near = loops.places.max(axis=(0, 1)) + 1, loops.neighbours()
    axes = sorted(range(len(sides)), key=lambda axis: (axis != first_axis, -sides[axis]))
    orders = itertools.islice(itertools.permutations(axes), tuning.AXIS_ORDERS)
    candidates = (_lines(loops.places, axes, sides) for axes in orders if first_axis in (None, axes[0]))
    order = min(_line_by_line(near, lines, paired, clock) for lines in candidates)[1]
    if not order:
        raise LimitError(TOO_WIDE)
    return order


def _lines(places: Ints, axes: tuple[int, ...], sides: Ints) -> Iterator[list[int]]:
    keys = np.ravel_multi_index(tuple(places[..., list(axes)].T), sides[list(axes)]).min(axis=0)
    for _, members in itertools.groupby(
        np.argsort(keys).tolist(), lambda vertex: keys[vertex] // sides[axes[-1]]
    ):
        while line := list(itertools.islice(members, tuning.LONGEST_SEARCHED_LINE)):
            yield line


def _line_by_line(
    near: list[list[int]], lines: Iterator[list[int]], paired: bool, clock: Clock
) -> tuple[float, list[int]]:
    """The logarithm of the cost, and the order; which is empty if the frontier grows too wide."""
    swept, met = [False] * len(near), [0] * len(near)  # `met` counts a vertex's swept neighbours.
    order: list[int] = []
    width, cost = 0.0, -np.inf
    frontier: set[int] = set()
    for line in lines:
        clock.check()
        reached = dict.fromkeys(line, 0)
        for place, vertex in enumerate(line):
            for other in near[vertex]:
                if not swept[other]:
                    reached[other] = reached.get(other, 0) | 1 << place
        own = {vertex: 1 << place for place, vertex in enumerate(line)}
        affected = [
            (own.get(u, 0), by, min(met[u], 2), min(len(near[u]) - met[u], 2 + len(line)))
            for u, by in reached.items()
        ]
        places, line_cost, growth = _cheapest_path(len(line), tuple(sorted(affected)), paired)
        order += [line[place] for place in places]
        cost, width = np.logaddexp(cost, width + line_cost), width + growth
        frontier = (frontier | reached.keys()) - own.keys()
        if len(frontier) > SLOTS:
            return np.inf, []
        for vertex in line:
            swept[vertex] = True
            for other in near[vertex]:
                met[other] += 1
    return round(float(cost), 6), order


@lru_cache(maxsize=256)
def _cheapest_path(
    length: int, affected: tuple[tuple[int, int, int, int], ...], paired: bool
) -> tuple[list[int], float, float]:
    """Each affected vertex is (its own bit, its neighbours' bits, neighbours swept, neighbours left)."""
    subsets = np.arange(1 << length)
    widths: Floats = np.zeros(len(subsets))
    for own, by, met, left in affected:
        more = np.bitwise_count(subsets & by).astype(int)
        behind, ahead = met + more, left - more
        degrees = 1 * (ahead >= 2) + _END_WEIGHT * ((behind >= 1) & (ahead >= 1)) + (behind >= 2)
        widths += np.where(subsets & own, 0, np.log(np.maximum(degrees, 1)))
    widths -= widths[0]
    bits = 1 << np.arange(length)
    if paired:
        images = (subsets[:, None] & bits != 0) @ bits[::-1]
        widths[np.bitwise_count(subsets & ~images) > 1] = np.inf
    cost, last = np.full(len(subsets), -np.inf), np.zeros(len(subsets), int)
    for size in range(1, length + 1):
        layer = subsets[np.bitwise_count(subsets) == size]
        before = np.where(layer[:, None] & bits, cost[layer[:, None] ^ bits], np.inf).round(9)
        last[layer] = length - 1 - before[:, ::-1].argmin(axis=1)
        cost[layer] = np.logaddexp(before.min(axis=1), widths[layer])
    places, subset = [], subsets[-1]
    while subset:
        places.append(int(last[subset]))
        subset ^= 1 << places[-1]
    return places[::-1], float(cost[-1]), float(widths[-1])


def coordinates(graph: MoveGraph) -> Ints:
    """Where the sweep takes the vertices to lie: one row for each."""
    if graph.has_shape:
        return graph.squares(np.arange(len(graph)))
    plain = graph.undirected()
    ranks = [np.argsort(np.argsort(line.round(9), kind="stable")) for line in _linings_up(plain)]
    rank = min(ranks, key=lambda rank: _cost(plain, rank))
    return np.column_stack([np.zeros_like(rank), rank])


def _linings_up(graph: Graph) -> list[Floats]:
    """Ways to put the vertices on a line so that neighbours lie close together."""
    far_corner = int(distances(graph, 0).argmax())
    lines = [np.arange(len(graph), dtype=float), distances(graph, far_corner).astype(float)]
    if len(graph) <= _MOST_SPECTRAL_VERTICES:
        # The slowest vibrations of a graph vary least along its edges. A board's run along its sides,
        # but a square board's two may come mixed at any angle.
        laplacian = np.diag(graph.degrees.astype(float))
        laplacian[graph.sources, graph.targets] = -1
        shapes = np.linalg.eigh(laplacian)[1].T[1:_SHAPES]
        angles = np.arange(_ANGLES) * np.pi / _ANGLES
        for one, other in itertools.combinations(shapes, 2):
            lines += [np.cos(angle) * one + np.sin(angle) * other for angle in angles]
    return lines + [-line for line in lines]


def _cost(graph: Graph, rank: Ints) -> float:
    """The logarithm of a rough count of the states: each vertex of the frontier multiplies them."""
    first_reached = rank.copy()
    np.minimum.at(first_reached, graph.sources, rank[graph.targets])
    widths = np.cumsum(np.bincount(first_reached, minlength=len(rank)) - 1)
    return float(np.logaddexp.reduce(widths))
