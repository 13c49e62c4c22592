"""The board folded by a group of symmetries. Its tours are the board's tours that the group keeps.

A symmetry that maps a loop to itself either *shifts* the loop along or *reverses* it. One that maps an
open tour to itself reverses it. A reversal has a *pivot* wherever it turns round: a square that it keeps
in place, or a move between a square and its image. So a shifted loop folds into a loop, and a reversed
one into a path between two pivots.

A group is given as `members`: the image of each vertex under each symmetry, one a row, the identity first.
"""

import math
from collections.abc import Set
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from knightstour.model.graph import MoveGraph
from knightstour.reduce.symmetries import Symmetry
from knightstour.runtime.arrays import Ints, Mask

SMALLEST_QUOTIENT = 4  # With fewer orbits, a loop could use one edge twice.


class Pivot(NamedTuple):
    orbit: int
    member: int  # The symmetry that would turn round here.
    compulsory: bool  # A fixed square, or a required move, has to be a pivot.


@dataclass(frozen=True, eq=False)
class Quotient:
    """A vertex for each orbit of squares, and an edge for each orbit of moves between two of them."""

    orbit: Ints  # The orbit of each vertex.
    sheet: Ints  # The member that takes the orbit's first vertex to this one.
    period: int  # The number of members.
    moves: Ints  # One move (a row of two vertices) for each edge; it starts on an orbit's first vertex.
    required: Mask  # For each of those moves.
    fixed: list[int]  # The orbits that have fewer than `period` squares.
    pivots: list[Pivot]

    @property
    def size(self) -> int:
        return int(self.orbit.max()) + 1

    def pivot_pairs(self, first: Set[int], second: Set[int]) -> tuple[list[int], list[int]]:
        """The orbits that each end of a folded loop may lie on, if members of these sets reverse it there."""
        compulsory = [pivot for pivot in self.pivots if pivot.compulsory]
        ends = []
        for members in (first, second):
            taken = [pivot for pivot in compulsory if pivot.member in members][:1]
            compulsory = [pivot for pivot in compulsory if pivot not in taken]
            optional = [pivot for pivot in self.pivots if pivot.member in members and not pivot.compulsory]
            ends.append([pivot.orbit for pivot in taken or optional])
        return ([], []) if compulsory else (ends[0], ends[1])

    def middles(self, members: Set[int]) -> list[int]:
        """The orbits that the middle of an open tour may lie on, if one of these members reverses it."""
        return self.pivot_pairs(members, frozenset())[0]


def symmetrised(graph: MoveGraph, members: Ints) -> MoveGraph | None:
    """The moves whose images are all allowed, with the images of required moves required too.

    None if one of those is not allowed.
    """
    if not graph.isotropic:
        sources, targets = graph.sources, graph.targets
        graph = graph.keeping(
            np.all([graph.has(image[sources], image[targets]) for image in members], axis=0)
        )
    required = np.unique(np.sort(members[:, graph.required].reshape(-1, 2)), axis=0)
    return replace(graph, required=required) if graph.has(*required.T).all() else None


def quotient(graph: MoveGraph, members: Ints) -> Quotient:
    """The graph must be one that the members keep."""
    leaders, orbit = np.unique(members.min(axis=0), return_inverse=True)
    sheet = (members[:, leaders[orbit]] == np.arange(len(graph))).argmax(axis=0)
    leading = leaders[orbit[graph.sources]] == graph.sources
    sources, targets = graph.sources[leading], graph.targets[leading]
    required = graph.among(graph.required)[leading]
    # A fixed square's moves come in mirrored pairs, and one of each pair stands for both.
    twin = ((members[:, sources] == sources) & (members[:, targets] < targets)).any(axis=0)
    kept = (orbit[sources] < orbit[targets]) & ~twin
    inside = orbit[sources] == orbit[targets]
    pivots = [
        Pivot(at, member + 1, True) for member, at in np.argwhere(members[1:, leaders] == leaders).tolist()
    ]
    fixed = sorted({pivot.orbit for pivot in pivots})
    hinges = zip(
        orbit[sources[inside]].tolist(),
        sheet[targets[inside]].tolist(),
        required[inside].tolist(),
        strict=True,
    )
    pivots += map(Pivot._make, hinges)
    moves = np.column_stack([sources[kept], targets[kept]])
    return Quotient(orbit, sheet, len(members), moves, required[kept], fixed, pivots)


def shift_is_possible(folded: Quotient, symmetry: Symmetry, colour: Ints | None) -> bool:
    """A shift has no pivot, and changes a square's colour exactly when it is an odd number of steps."""
    if any(pivot.compulsory for pivot in folded.pivots) and folded.size > 1:
        return False
    swaps_colours = colour is not None and colour[0] != colour[symmetry.image[0]]
    steps = [folded.size * turns for turns in range(1, folded.period) if math.gcd(turns, folded.period) == 1]
    return not folded.fixed and (colour is None or any(step % 2 == swaps_colours for step in steps))
