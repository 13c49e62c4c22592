"""A grid and its moves, as Python code uses them."""

from collections.abc import Mapping

import numpy as np

from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints
from knightstour.solving.deduction import grid as grids
from knightstour.solving.deduction.grid import BROKEN_AT, EMPTY, PLACED
from knightstour.solving.deduction.rules import STRONGEST, Reasoning, reasoning, settle


class Worksheet:
    """One working grid. Other grids are kept as copies of its memory, which `save` makes."""

    def __init__(self, graph: Graph, closed: bool, clues: Mapping[int, int] | None = None) -> None:
        self.size = len(graph)
        self.moves = grids.two_way_moves(graph, closed)
        self.grid = grids.blank_grid(self.moves)
        self.strongest = reasoning(self.grid, STRONGEST)
        self.has_required_moves = len(graph.required) > 0
        if closed and self.size < 3:
            self.grid.tally[BROKEN_AT] = 0
        for square, other in graph.required.tolist():
            if arcs := [arc for arc in self.arcs(square) if self.moves.targets[arc] == other]:
                grids.link(self.moves, self.grid, square, arcs[0])
            else:
                self.grid.tally[BROKEN_AT] = square
        self._blank = self.save()
        self.fill(clues or {})

    def arcs(self, square: int) -> range:
        return range(self.moves.offsets[square], self.moves.offsets[square + 1])

    def save(self) -> Ints:
        return self.grid.memory.copy()

    def restore(self, saved: Ints) -> None:
        self.grid.memory[:] = saved

    def fill(self, clues: Mapping[int, int]) -> None:
        """Start afresh from these clues, which map steps (from 0) to squares."""
        self.restore(self._blank)
        self.place(clues)

    def place(self, squares: Mapping[int, int]) -> None:
        steps = np.fromiter(squares, np.int64)
        grids.place_all(self.moves, self.grid, steps, np.fromiter(squares.values(), np.int64))

    def settle(self, using: Reasoning | None = None) -> bool:
        """Apply the rules, by default all of them. False if they find a contradiction."""
        return settle(self.moves, self.grid, using or self.strongest)

    @property
    def is_full(self) -> bool:
        return bool(self.grid.tally[PLACED] == self.size)

    @property
    def empty_squares(self) -> Ints:
        return np.flatnonzero(self.grid.step_on == EMPTY)

    def squares_for(self, step: int) -> Ints:
        return np.flatnonzero(self.grid.steps[:, step // 64] & np.uint64(1 << step % 64))

    def step_sets(self, squares: list[int]) -> dict[int, int]:
        """For each of these squares, the steps that it can hold, as the bits of one number."""
        rows = self.grid.steps[squares].astype("<u8")
        octets = rows.view(f"V{8 * rows.shape[1]}").ravel().tolist()
        return {square: int.from_bytes(row, "little") for square, row in zip(squares, octets, strict=True)}
