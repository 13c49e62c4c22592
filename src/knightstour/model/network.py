"""A user's own graph, as a board of one row whose moves are listed instead of worked out."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.limits import MAX_GRAPH_SQUARES
from knightstour.model.squares import Square
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Floats, Ints, Mask

MAX_NETWORK_VERTICES = min(1_000_000, MAX_GRAPH_SQUARES)
MAX_NETWORK_EDGES = 5_000_000


def require_network_size(vertices: int, edges: int = 0) -> None:
    if vertices > MAX_NETWORK_VERTICES:
        raise LimitError(f"the graph is past the limit of {MAX_NETWORK_VERTICES:,} vertices")
    if edges > MAX_NETWORK_EDGES:
        raise LimitError(f"the graph is past the limit of {MAX_NETWORK_EDGES:,} edges")


def tuple_name(name: str) -> str:
    """`0,1` or `(0,1)` as Python prints it: `(0, 1)`."""
    return f"({', '.join(part.strip() for part in name.strip('()').split(','))})"


class Network(Board):
    """Node k is the square (0, k). `arcs` has a row (from, to) for each direction of each move.

    Users name squares by their nodes, or by those as strings. Below `api/`, a square is always (0, k).
    `positions` has a row (x, y) for each node, if the graph came with them.
    """

    drawable = False

    def __init__(
        self, nodes: Sequence[Hashable], arcs: Ints, positions: Floats | None = None, **rules: Any
    ) -> None:
        if not nodes:
            raise InputError("the graph has no vertices")
        self.nodes = tuple(nodes)
        self.positions = positions
        self._by_node = {node: vertex for vertex, node in enumerate(nodes)}
        self._by_name = {str(node): vertex for vertex, node in enumerate(nodes)}
        pairs = np.asarray(arcs, np.int64).reshape(-1, 2)
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]  # No tour stays where it is.
        self._arc_codes = np.unique(pairs[:, 0] * len(nodes) + pairs[:, 1])
        if rules.get("topology", "flat") != "flat":
            raise InputError("a graph lists its own moves, so it has no topology to choose")
        super().__init__((1, len(nodes)), **rules)

    @property
    def arcs(self) -> Ints:
        """Each once, in order."""
        return np.column_stack(np.divmod(self._arc_codes, len(self.nodes)))

    def joins(self, origins: Ints, goals: Ints) -> Mask:
        """For each row of the two arrays of squares, whether a move leads from one to the other."""
        return np.isin(origins[:, 1] * len(self.nodes) + goals[:, 1], self._arc_codes)

    def replace(self, **changes: Any) -> Network:
        return Network(self.nodes, self.arcs, self.positions, **(self._settings() | changes))

    @property
    def is_rectangle(self) -> bool:
        return False

    def square(self, given: Any) -> Square:
        vertex = self._by_node.get(given) if isinstance(given, Hashable) else None
        if vertex is None:
            name = str(given).strip()
            vertex = self._by_name.get(name, self._by_name.get(tuple_name(name)))
        if vertex is None or (self.holes is not None and self.holes[0, vertex]):
            raise InputError(f"the graph has no vertex {quoted(given)}")
        return (0, vertex)

    def _stored_square(self, given: Any) -> Square:
        return self.square(given) if isinstance(given, str) else super().square(given)

    def public(self, square: Iterable[int]) -> Any:
        return self.nodes[tuple(square)[1]]

    def name(self, square: Iterable[int]) -> str:
        return str(self.public(square))

    def json_square(self, square: Iterable[int]) -> str:
        return self.name(square)

    def json_squares(self, squares: Any) -> list[Any]:
        return [self.name(square) for square in squares]

    def _identity(self) -> tuple[object, ...]:
        return (*super()._identity(), self.nodes, self._arc_codes.tobytes())

    def __str__(self) -> str:
        return f"graph with {counted(self.size, 'vertex', 'vertices')}"
