"""The move graph: squares numbered in reading order, and for each the squares one move away."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from knightstour.model.board import Board
from knightstour.model.limits import MAX_GRAPH_MOVES
from knightstour.model.network import Network
from knightstour.model.piece import Piece, Vector
from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock

_ROWS = 1 << 15  # Of the move table at a time, to stay in the cache.


@dataclass(frozen=True, eq=False)
class Graph:
    """Vertex v's neighbours are `targets[offsets[v]:offsets[v + 1]]`. Both arrays are int32.

    Each move is listed from both of its ends, unless the graph is `one_way`. A tour must make the
    `required` moves, each a row of two vertices, in one direction or the other.
    """

    offsets: Ints
    targets: Ints
    required: Ints = field(default_factory=lambda: np.zeros((0, 2), np.int64), kw_only=True)
    one_way: bool = field(default=False, kw_only=True)

    @staticmethod
    def from_arcs(size: int, sources: Ints, targets: Ints) -> Graph:
        order = np.argsort(sources, kind="stable")
        return Graph(_offsets(np.bincount(sources, minlength=size)), targets[order].astype(np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, vertex: int) -> Ints:
        return self.targets[self.offsets[vertex] : self.offsets[vertex + 1]]

    @property
    def degrees(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def sources(self) -> Ints:
        """For each entry of `targets`, the vertex that it is a neighbour of."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degrees)

    def lists(self) -> list[list[int]]:
        targets = self.targets.tolist()
        return [targets[low:high] for low, high in itertools.pairwise(self.offsets.tolist())]

    def edges(self) -> Ints:
        """Each move once, whatever its direction, as a row (lower vertex, higher vertex)."""
        graph = self.undirected()
        sources = graph.sources
        return np.column_stack([sources, graph.targets])[sources < graph.targets]

    def has(self, sources: Ints, targets: Ints) -> Mask:
        """For each source and target, whether a move leads from the one to the other."""
        return np.isin(self._codes(sources, targets), self._codes(self.sources, self.targets))

    def among(self, moves: Ints) -> Mask:
        """For each entry of `targets`, whether it is one of these moves, in either direction."""
        listed = np.concatenate([self._codes(*moves.T), self._codes(*moves.T[::-1])])
        return np.isin(self._codes(self.sources, self.targets), listed)

    def _codes(self, sources: Ints, targets: Ints) -> Ints:
        return np.asarray(sources, np.int64) * len(self) + targets

    def undirected(self) -> Self:
        """The graph in which every move may be made both ways."""
        if not self.one_way:
            return self
        both = np.union1d(self._codes(self.sources, self.targets), self._codes(self.targets, self.sources))
        plain = Graph.from_arcs(len(self), *np.divmod(both, len(self)))
        return replace(self, offsets=plain.offsets, targets=plain.targets, one_way=False)

    def keeping(self, kept: Mask) -> Self:
        """The graph with only these entries of `targets`."""
        degrees = np.bincount(self.sources[kept], minlength=len(self))
        return replace(self, offsets=_offsets(degrees), targets=self.targets[kept])

    def restricted(self, keep: Mask) -> Self:
        """The graph on the kept vertices, numbered afresh in the same order.

        Required moves that leave them are dropped, so the caller has to see to those.
        """
        number = np.cumsum(keep, dtype=np.int32) - 1
        sources = self.sources
        kept = keep[sources] & keep[self.targets]
        degrees = np.bincount(sources[kept], minlength=len(self))[keep]
        required = number[self.required[keep[self.required].all(axis=1)]]
        return replace(self, offsets=_offsets(degrees), targets=number[self.targets[kept]], required=required)


@dataclass(frozen=True, eq=False)
class MoveGraph(Graph):
    """A graph that knows its board. `number` is a grid of vertices, with -1 on the holes."""

    number: Ints
    cells: Ints  # For each vertex, its index into the flattened grid.
    isotropic: bool  # Whether every rotation or reflection that keeps the shape and holes keeps the moves.
    has_shape: bool = field(default=True, kw_only=True)  # A user's own graph has none.

    def vertex(self, square: tuple[int, ...]) -> int:
        return int(self.number[square])

    def squares(self, vertices: Ints | list[int]) -> Ints:
        return np.stack(np.unravel_index(self.cells[vertices], self.number.shape), axis=-1)

    def vertices(self, squares: Any) -> Ints:
        """The vertex of each square, in an array whose last axis holds the squares' indices."""
        return np.asarray(self.number[tuple(np.moveaxis(np.asarray(squares), -1, 0))], np.int64)

    def keeping(self, kept: Mask) -> Self:
        return replace(super().keeping(kept), isotropic=False)

    def restricted(self, keep: Mask) -> Self:
        cells = self.cells[keep]
        number = _numbered(self.number.shape, cells)
        return replace(super().restricted(keep), number=number, cells=cells, isotropic=False)


def move_graph(board: Board, piece: Piece, clock: Clock | None = None, reach: int | None = None) -> MoveGraph:
    """Build the graph in time linear in its size. `reach` cuts a rider's moves to that many leaps."""
    graph = _listed_graph(board) if isinstance(board, Network) else _leap_graph(board, piece, clock, reach)
    if board.forbidden:
        graph = graph.keeping(~graph.among(graph.vertices(board.forbidden)))
    if board.required:
        graph = replace(graph, required=graph.vertices(board.required))
    if isinstance(board, Network) or piece.forward_only:
        graph = replace(graph, one_way=not graph.has(graph.targets, graph.sources).all())
    return graph


def rows_of(pairs: Ints, table: Ints) -> Ints:
    """The row of the table that holds each pair along the last axis, in either order, or -1."""

    def codes(rows: Ints) -> Ints:
        return np.asarray((rows.min(axis=-1).astype(np.int64) << 32) + rows.max(axis=-1))

    known, wanted = codes(table), codes(pairs)
    order = np.argsort(known)
    rows = order[np.searchsorted(known[order], wanted).clip(max=len(known) - 1)]
    return np.where(known[rows] == wanted, rows, -1)


def _numbered(shape: tuple[int, ...], cells: Ints) -> Ints:
    number = np.full(shape, -1, np.int32)
    number.flat[cells] = np.arange(len(cells))
    return number


def _listed_graph(board: Network) -> MoveGraph:
    cells = np.arange(len(board.nodes))
    arcs = Graph.from_arcs(len(cells), *board.arcs.T)
    whole = MoveGraph(
        arcs.offsets, arcs.targets, _numbered(board.shape, cells), cells, False, has_shape=False
    )
    return whole.restricted(board.mask().ravel())


def _leap_graph(board: Board, piece: Piece, clock: Clock | None, reach: int | None) -> MoveGraph:
    cells = np.flatnonzero(board.mask())
    number = _numbered(board.shape, cells)
    vectors = piece.vectors(len(board.shape))
    _require_moves(board, piece, _least_columns(board, piece, vectors, reach) * number.size)
    clock, columns = clock or Clock(), [np.full(len(cells), -1, np.int32)]
    for vector in vectors:
        for landing in _landings(board, number, cells, vector, reach if piece.rides else 1):
            _require_moves(board, piece, len(columns) * len(cells))
            columns.append(landing)
            clock.check()
    degrees, targets = [], []
    for first in range(0, len(cells), _ROWS):
        clock.check()
        table = np.stack([column[first : first + _ROWS] for column in columns], axis=1)
        table = table if board.topology == "flat" else _without_repeats(table, first)
        degrees.append((table >= 0).sum(axis=1))
        targets.append(table[table >= 0])
    del columns
    isotropic = board.topology in ("flat", "torus") and not piece.forward_only
    return MoveGraph(_offsets(np.concatenate(degrees)), np.concatenate(targets), number, cells, isotropic)


def _require_moves(board: Board, piece: Piece, moves: int) -> None:
    if moves > MAX_GRAPH_MOVES:
        raise LimitError(f"the {piece} on the {board} is past the limit of {MAX_GRAPH_MOVES:,} moves")


def _least_columns(board: Board, piece: Piece, vectors: list[Vector], reach: int | None) -> int:
    """A quick lower bound on the columns of the move table, to refuse a huge graph before building it."""
    total = 0
    for vector in vectors:
        leaps = min((side - 1) // abs(step) for side, step in zip(board.shape, vector, strict=True) if step)
        blocked = board.holes is not None or not piece.rides
        total += min(leaps, 1 if blocked else reach or leaps)
    return total


def _landings(board: Board, number: Ints, cells: Ints, vector: Vector, reach: int | None) -> Iterator[Ints]:
    """Where each vertex lands after 1, 2, ... leaps in one direction, or -1 once it is stopped."""
    moving = np.ones(len(cells), bool)
    for leaps in itertools.count(1):
        landing = _shifted(board, number, [leaps * step for step in vector]).ravel()[cells]
        moving &= landing >= 0
        if not moving.any():
            return
        yield np.where(moving, landing, -1)
        # Two laps of a twisted seam restore the direction, so the ride repeats from here.
        periods = (board.shape[0], 2 * board.shape[1]) if board.twisted else board.shape
        if leaps == reach or all(
            leaps * step % side == 0 for step, side in zip(vector, periods, strict=True)
        ):
            return


def _shifted(board: Board, number: Ints, vector: list[int]) -> Ints:
    """The grid of the vertices that lie at `vector` from each cell, with -1 off the board."""
    places = [index + step for index, step in zip(np.indices(board.shape, sparse=True), vector, strict=True)]
    if board.twisted:
        flipped = places[1] // board.shape[1] % 2 == 1
        places[0] = np.where(flipped, board.shape[0] - 1 - places[0], places[0])
    shifted: Ints = number[tuple(place % side for place, side in zip(places, board.shape, strict=True))]
    for place, side, wraps in zip(places, board.shape, board.wraps, strict=True):
        if not wraps:
            np.copyto(shifted, -1, where=(place < 0) | (place >= side))
    return shifted


def _without_repeats(table: Ints, first: int) -> Ints:
    """Round a seam, two leaps may reach one square, or a leap may come back to its start."""
    table = np.sort(table, axis=1)
    table[:, 1:][table[:, 1:] == table[:, :-1]] = -1
    table[table == first + np.arange(len(table))[:, None]] = -1
    return table


def _offsets(degrees: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(degrees)]).astype(np.int32)
