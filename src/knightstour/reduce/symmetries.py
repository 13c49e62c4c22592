"""The rotations and reflections of a board."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.measures import named_images
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock

MAX_SYMMETRY_SIDES = 5


@dataclass(frozen=True, eq=False)
class Symmetry:
    image: Ints  # The vertex that each vertex goes to.

    def powers(self) -> Ints:
        """The identity, the symmetry, the symmetry twice, and so on, one a row, until they repeat."""
        rows = [np.arange(len(self.image), dtype=np.int64)]
        while ((again := self.image[rows[-1]]) != rows[0]).any():
            rows.append(again)
        return np.array(rows)


def symmetries(graph: MoveGraph) -> list[Symmetry]:
    """The motions that keep the moves and the required moves too."""
    return [motion for motion in motions(graph) if keeps_moves(graph, motion)]


def motions(graph: MoveGraph) -> list[Symmetry]:
    """All that keep the shape and its holes, the identity first. Each acts differently.

    A tour may be kept by one that does not keep every move, as on a cylinder if it never crosses the seam.
    """
    number = np.atleast_1d(graph.number.squeeze())
    if number.ndim > MAX_SYMMETRY_SIDES:
        raise LimitError(f"symmetries are worked out for boards of up to {MAX_SYMMETRY_SIDES} sides")
    axes = range(number.ndim)
    flips = [flipped for count in range(number.ndim + 1) for flipped in itertools.combinations(axes, count)]
    return _kept(
        graph, (np.flip(number.transpose(order), f) for order in itertools.permutations(axes) for f in flips)
    )


def named_motions(graph: MoveGraph, name: str) -> list[Symmetry]:
    return _kept(graph, (grid for kind, grid in named_images(graph.number) if kind == name))


def bare_graph(request: Request, clock: Clock | None = None) -> MoveGraph:
    """The graph with no move required or forbidden. A tour may have a symmetry that those rules lack."""
    return replace(request, board=request.board.replace(required=(), forbidden=())).graph(clock)


def _kept(graph: MoveGraph, grids: Iterable[Ints]) -> list[Symmetry]:
    number = np.atleast_1d(graph.number.squeeze())
    found: dict[bytes, Symmetry] = {}
    for grid in grids:
        moved = np.atleast_1d(grid.squeeze())
        if np.array_equal(moved < 0, number < 0):
            image = moved[number >= 0].astype(np.int64)
            found.setdefault(image.tobytes(), Symmetry(image))
    return list(found.values())


def keeps_moves(graph: MoveGraph, motion: Symmetry) -> bool:
    image = motion.image
    if set(map(frozenset, image[graph.required].tolist())) != set(map(frozenset, graph.required.tolist())):
        return False
    return graph.isotropic or bool(graph.has(image[graph.sources], image[graph.targets]).all())
