"""The question as the classic methods see it: squares are the numbers 0, 1, 2... in reading order."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from knightstour.model.graph import Graph
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.outcome.errors import LimitError
from knightstour.runtime.clock import Clock
from knightstour.runtime.machine import require_memory

MAX_CLASSIC_MOVES = 40_000_000
_SQUARES_A_SLICE = 5_000

# A method yields (kind, detail) as it works, and returns its tour. The kinds are those of `Event`.
Signal = tuple[str, Any]
Signals = Generator[Signal, None, list[int]]


class Failure(Exception):
    """A method gave up. That says nothing about whether a tour exists."""

    def __init__(self, kind: str, text: str) -> None:
        super().__init__(text)
        self.kind = kind


@dataclass
class Run:
    """One use of a method: its dice, its clock, its path so far and a count of its work."""

    random: Random
    clock: Clock
    path: list[int] = field(default_factory=list)
    work: Counter[str] = field(default_factory=Counter)
    start: int | None = None  # For Warnsdorff's rule, in place of its usual first square.

    @staticmethod
    def seeded(seed: int | None, clock: Clock) -> Run:
        return Run(Random(int(seed or 0)), clock)


class Terrain:
    """`moves[square]` are the squares one move away, and `clues[step]` is the square fixed for that step."""

    def __init__(self, request: Request, clock: Clock) -> None:
        self.request = request
        self.graph = graph = request.graph(clock)
        if len(graph.targets) > MAX_CLASSIC_MOVES:
            raise LimitError(f"the classic methods are limited to {MAX_CLASSIC_MOVES:,} moves")
        require_memory(16 * len(graph.targets) + 200 * len(graph), f"this method on the {request.board}")
        self.size = len(graph)
        self.moves = _neighbours(graph, clock)
        self.arrivals = self.moves  # The squares from which each can be reached.
        if graph.one_way:
            self.arrivals = _neighbours(Graph.from_arcs(self.size, graph.targets, graph.sources), clock)
        self.clues = {step: graph.vertex(square) for step, square in request.board.clues.items()}
        self._clued = set(self.clues.values())

    def allowed(self, step: int, squares: Sequence[int]) -> Sequence[int]:
        """Those of the squares that the clues let be this step."""
        if step in self.clues:
            return [square for square in squares if square == self.clues[step]]
        if self._clued.isdisjoint(squares):
            return squares
        return [square for square in squares if square not in self._clued]

    @cached_property
    def starts(self) -> Sequence[int]:
        if self.request.closed and not self.clues:
            return [0]  # A loop passes through every square, so any one will do.
        return self.allowed(1, range(self.size))

    def is_tour(self, path: list[int]) -> bool:
        if len(path) < self.size:
            return False
        return not self.request.closed or (self.size >= 3 and path[0] in self.moves[path[-1]])

    @cached_property
    def squares(self) -> list[Square]:
        """Each square as users see it."""
        return list(map(tuple, self.request.board.squares().tolist()))

    def name(self, square: int) -> str:
        return self.request.board.name(self.graph.squares([square])[0])

    @cached_property
    def remoteness(self) -> list[int]:
        """For each square, a number that grows with its distance from the centre."""
        board = self.request.board
        distances: list[int] = ((2 * board.squares() + 1 - board.shape) ** 2).sum(axis=1).tolist()
        return distances


def _neighbours(graph: Graph, clock: Clock) -> list[tuple[int, ...]]:
    """Plain tuples, which Python reads fastest. They share one object for each square, to save memory."""
    squares = np.arange(len(graph)).astype(object)
    neighbours: list[tuple[int, ...]] = []
    for first in range(0, len(graph), _SQUARES_A_SLICE):
        offsets = graph.offsets[first : first + _SQUARES_A_SLICE + 1]
        targets = tuple(squares[graph.targets[offsets[0] : offsets[-1]]].tolist())
        neighbours += [targets[low:high] for low, high in itertools.pairwise((offsets - offsets[0]).tolist())]
        clock.check()
    return neighbours
