"""The rotations and reflections of a board, and the ways in which a tour can share one.

A symmetry that maps a loop to itself either *shifts* the loop along or *reverses* it. One that maps an
open tour to itself reverses it. A reversal has a *pivot* wherever it turns round: a square that it keeps
in place, or a move between a square and its image.
"""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.errors import LimitError
from knightstour.model.graph import MoveGraph
from knightstour.model.measures import named_images

MAX_SYMMETRY_SIDES = 5
NAMES = ("half-turn", "quarter-turn", "mirror")


@dataclass(frozen=True, eq=False)
class Symmetry:
    image: Ints  # The vertex that each vertex goes to.

    def powers(self) -> Ints:
        """The identity, the symmetry, the symmetry twice, and so on, one a row, until they repeat."""
        rows = [np.arange(len(self.image))]
        while ((again := self.image[rows[-1]]) != rows[0]).any():
            rows.append(again)
        return np.array(rows)


def symmetries(graph: MoveGraph) -> list[Symmetry]:
    """All that keep the board's shape, holes and moves, the identity first. Each acts differently."""
    number = np.atleast_1d(graph.number.squeeze())
    if number.ndim > MAX_SYMMETRY_SIDES:
        raise LimitError(f"symmetries are worked out for boards of up to {MAX_SYMMETRY_SIDES} sides")
    axes = range(number.ndim)
    flips = [flipped for count in range(number.ndim + 1) for flipped in itertools.combinations(axes, count)]
    return _kept(
        graph, (np.flip(number.transpose(order), f) for order in itertools.permutations(axes) for f in flips)
    )


def named_symmetries(graph: MoveGraph, name: str) -> list[Symmetry]:
    return _kept(graph, (grid for kind, grid in named_images(graph.number) if kind == name))


def _kept(graph: MoveGraph, grids: Iterable[Ints]) -> list[Symmetry]:
    number = np.atleast_1d(graph.number.squeeze())
    found: dict[bytes, Symmetry] = {}
    for grid in grids:
        moved = np.atleast_1d(grid.squeeze())
        if np.array_equal(moved < 0, number < 0):
            image = moved[number >= 0].astype(np.int64)
            if graph.isotropic or (_moves(graph, image) == _moves(graph, np.arange(len(graph)))).all():
                found.setdefault(image.tobytes(), Symmetry(image))
    return list(found.values())


def _moves(graph: MoveGraph, image: Ints) -> Ints:
    return np.sort(image[graph.sources] * len(graph) + image[graph.targets])


@dataclass(frozen=True, eq=False)
class Quotient:
    """The board folded by a symmetry: a vertex for each orbit of squares, an edge for each of moves."""

    orbit: Ints  # The orbit of each vertex.
    sheet: Ints  # How many times the symmetry is applied to the orbit's first vertex to reach this one.
    period: int
    moves: Ints  # One move (a row of two vertices) for each edge; it starts on an orbit's first vertex.
    fixed: list[int]  # The orbits that have fewer than `period` squares.
    hinges: list[int]  # The orbits whose squares are a move apart.

    @property
    def size(self) -> int:
        return int(self.orbit.max()) + 1

    @property
    def pivot_pairs(self) -> tuple[list[int], list[int]]:
        """The orbits that each end of a reversed loop's half may lie on. A fixed square has to be an end."""
        if self.period != 2 or len(self.fixed) > 2:
            return [], []
        return self.fixed[:1] or self.hinges, self.fixed[1:] or self.hinges

    @property
    def pivots(self) -> list[int]:
        """The orbits that the middle of a symmetric open tour may lie on."""
        return [] if self.period != 2 or len(self.fixed) > 1 else self.fixed or self.hinges


def quotient(graph: MoveGraph, symmetry: Symmetry) -> Quotient:
    powers = symmetry.powers()
    period = len(powers)
    leaders, orbit = np.unique(powers.min(axis=0), return_inverse=True)
    sheet = -powers.argmin(axis=0) % period
    is_fixed = np.bincount(orbit) < period
    sources, targets = graph.sources, graph.targets
    leading = leaders[orbit[sources]] == sources
    # A fixed square's moves come in mirrored pairs, and one of each pair stands for both.
    twin = is_fixed[orbit[sources]] & (sheet[targets] > 0)
    kept = leading & (orbit[sources] < orbit[targets]) & ~twin
    hinges = np.unique(orbit[sources[orbit[sources] == orbit[targets]]])
    moves = np.column_stack([sources[kept], targets[kept]])
    return Quotient(orbit, sheet, period, moves, np.flatnonzero(is_fixed).tolist(), hinges.tolist())


def shift_is_possible(folded: Quotient, symmetry: Symmetry, colour: Ints | None) -> bool:
    """A shift moves every square, and changes its colour exactly when it is an odd number of steps."""
    swaps_colours = colour is not None and colour[0] != colour[symmetry.image[0]]
    steps = [folded.size * turns for turns in range(1, folded.period) if math.gcd(turns, folded.period) == 1]
    return not folded.fixed and (colour is None or any(step % 2 == swaps_colours for step in steps))
