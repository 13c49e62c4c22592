"""A person's pencil marks, in plain Python. Steps count from 0, and squares are the vertices of the graph.

A set of squares or of steps is the bits of one number, which makes a pad quick to copy and to narrow.
"""

import copy
import operator
from collections.abc import Iterator, Mapping
from typing import Self

import numpy as np

from knightstour.model.graph import Graph
from knightstour.solving.deduction.rules import ANY_DISTANCE


def has(bits: int, member: int) -> bool:
    return bits >> member & 1 == 1


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _transposed(rows: list[int]) -> list[int]:
    packed = np.frombuffer(b"".join(row.to_bytes(len(rows) // 8 + 1, "little") for row in rows), np.uint8)
    bits = np.unpackbits(packed.reshape(len(rows), -1), axis=1, count=len(rows), bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(bits.T, axis=1, bitorder="little")]


class Pad:
    """It takes any mark, even one that contradicts another. Noticing that is the job of a rule."""

    def __init__(self, graph: Graph, closed: bool, clues: Mapping[int, int]) -> None:
        size = self.size = len(graph)
        self.closed, self.ends = closed, 0 if closed else 1 | 1 << size - 1
        self.onward, self.back, self.joined = [0] * size, [0] * size, [0] * size
        for square, other in zip(graph.sources.tolist(), graph.targets.tolist(), strict=True):
            self.onward[square] |= 1 << other
            self.back[other] |= 1 << square
        self.moves: list[int] = list(map(operator.or_, self.onward, self.back))  # Not yet ruled out.
        self.empty: int = (1 << size) - 1 - sum(1 << square for square in clues.values())
        self.missing: int = (1 << size) - 1 - sum(1 << step for step in clues)
        self.places, self._steps = [self.empty] * size, [self.missing] * size
        self._lost: dict[int, int] = {}  # For a step, the places that `_steps` does not know it has lost.
        for step, square in clues.items():
            self.places[step], self._steps[square] = 1 << square, 1 << step
        for square, other in graph.required.tolist():
            self.join(square, 1 << other)
        for step, square in clues.items():
            self.place(step, 1 << square)

    def copy(self) -> Self:
        other = copy.copy(self)
        other.places, other._steps, other._lost = self.places.copy(), self._steps.copy(), self._lost.copy()
        other.moves, other.joined = self.moves.copy(), self.joined.copy()
        return other

    @property
    def steps(self) -> list[int]:
        """Those of each square. They catch up only when asked for, as a route loses hundreds of places."""
        if self._lost and sum(map(int.bit_count, self._lost.values())) > 4 * self.size:
            self._steps, self._lost = _transposed(self.places), {}
        while self._lost:
            step, squares = self._lost.popitem()
            others = ~(1 << step)
            for square in members(squares):
                self._steps[square] &= others
        return self._steps

    @property
    def is_full(self) -> bool:
        return not self.empty

    def step_sets(self, squares: list[int]) -> dict[int, int]:
        return {square: self.steps[square] for square in squares}

    def steps_of(self, squares: int) -> int:
        steps = 0
        for square in members(squares):
            steps |= self.steps[square]
        return steps

    def is_placed(self, step: int) -> bool:
        return not has(self.missing, step)

    def beside(self, step: int) -> list[tuple[int, int]]:
        """The steps before and after this one, each with its direction from it."""
        around = ((step - 1, -1), (step + 1, 1))
        return [(near % self.size, way) for near, way in around if self.closed or 0 <= near < self.size]

    def shifted(self, steps: int, way: int) -> int:
        """The steps just after these, or if `way` is -1, just before them."""
        last = self.size - 1
        if way > 0:
            return (steps << 1) & ~(2 << last) | (steps >> last if self.closed else 0)
        return steps >> 1 | ((steps & 1) << last if self.closed else 0)

    def in_sight(self, way: int, horizon: int) -> int:
        """The steps that are at most so many moves on from a placed one. With no limit, any step will do."""
        everything = (1 << self.size) - 1
        if horizon == ANY_DISTANCE:
            return self.shifted(everything, way)
        steps = 0
        for _ in range(horizon):
            steps = self.shifted(steps | everything - self.missing, way)
        return steps

    def keep_places(self, step: int, squares: int) -> None:
        self._lost[step] = self._lost.get(step, 0) | self.places[step] & ~squares
        self.places[step] &= squares

    def keep_steps(self, square: int, steps: int) -> None:
        for step in members(self.steps[square] & ~steps):
            self.places[step] ^= 1 << square
        self.steps[square] &= steps

    def join(self, square: int, others: int) -> None:
        self.joined[square] |= others
        for other in members(others):
            self.joined[other] |= 1 << square

    def cut(self, square: int, others: int) -> None:
        self.moves[square] &= ~others
        for other in members(others):
            self.moves[other] &= ~(1 << square)

    def place(self, step: int, only: int) -> None:
        """Write the step on the one square in `only`, and mark what goes without saying."""
        square = only.bit_length() - 1
        self.keep_places(step, only)
        self.keep_steps(square, 1 << step)
        self.empty &= ~only
        self.missing &= ~(1 << step)
        linked, placed = 0, [(near, way) for near, way in self.beside(step) if self.is_placed(near)]
        for near, way in placed:
            self.join(square, self.places[near])
            linked |= self.places[near] & (self.onward if way > 0 else self.back)[square]
        self.cut(square, self.moves[square] & ~self.empty & ~linked)
        for passed in (step, *(near for near, _ in placed)):
            if all(self.is_placed(near) for near, _ in self.beside(passed)):
                used_up = self.places[passed].bit_length() - 1
                self.cut(used_up, self.moves[used_up] & self.empty)
