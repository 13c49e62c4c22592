"""The squares and moves of a board as the search sees them, the path in hand, and the best so far."""

from __future__ import annotations

import numpy as np

from knightstour.model.graph import move_graph
from knightstour.model.request import Request
from knightstour.runtime.arrays import Ints


class Field:
    def __init__(self, request: Request) -> None:
        # A rider's long move touches the squares that it passes, so stopping on each only adds moves.
        graph = move_graph(request.board, request.piece, reach=1)
        self.points = np.ascontiguousarray(request.board.squares(), np.int64)
        arcs = np.column_stack([graph.sources, graph.targets]).astype(np.int64)
        self.moves = np.unique(np.sort(arcs, axis=1), axis=0)
        self.closed = request.closed
        self.one_way = graph.one_way
        self.path = self._best = np.zeros(0 if self.closed else 1, np.int64)  # Places in `points`.
        self.start_again(0)

    def start_again(self, move: int) -> None:
        """Put the path aside if it is the best so far, and go back to one move, or to no loop."""
        self._best = self.best_path
        if self.closed:
            self.path = self.path[:0]
        elif len(self.moves):
            self.path = self.moves[move]

    @property
    def best_path(self) -> Ints:
        return max(self._best, self.path, key=len)

    @property
    def best_length(self) -> int:
        return len(self.best_path) - (not self.closed)

    @property
    def is_full(self) -> bool:
        """Whether the best path uses every square, which proves it the longest."""
        return len(self.best_path) == len(self.points)

    @property
    def length(self) -> int:
        return len(self.path) - (not self.closed)

    def path_moves(self) -> Ints:
        return np.column_stack([self.path, np.roll(self.path, -1)])[: self.length]

    def adopt(self, moves: Ints) -> None:
        """Take as the path the one that these moves, in any order, make."""
        # A square's two neighbours add up to a known sum, so each gives the other.
        sums = np.zeros(len(self.points), np.int64)
        np.add.at(sums, moves, moves[:, ::-1])
        if self.closed:
            path = moves[0].tolist()
        else:
            start = int(np.argmax(np.bincount(moves.ravel()) == 1))
            path = [start, int(sums[start])]
        neighbours = sums.tolist()
        for _ in range(len(moves) - 1 - self.closed):
            path.append(neighbours[path[-1]] - path[-2])
        self.path = np.array(path)
