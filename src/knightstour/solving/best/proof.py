"""Ask CP-SAT for a loop through a folded graph that is cheaper than the best one known."""

import itertools
import math
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.best.pricing import Priced

_FIXED_WORK = 60.0  # In CP-SAT's own units, which are near to seconds but the same on every run.
_PAUSE_SECONDS = 0.1


class Proof:
    """No loop costs less than `bound`. If one beats `to_beat`, `edges` and `cost` give the best found."""

    def __init__(self, priced: Priced, to_beat: int, clock: Clock) -> None:
        self.priced, self.clock = priced, clock
        self.bound = -math.inf
        self.cost = to_beat
        self.edges: Ints | None = None
        self._model = cp_model.CpModel()
        self._used = [self._model.new_bool_var("") for _ in priced.ends]
        self._add_loop()
        self._add_ends_apart()
        terms = [
            *zip(self._used, priced.tables.base_price.tolist(), strict=True),
            *self._angles(),
            *self._crossings(),
        ]
        self._total = cp_model.LinearExpr.weighted_sum(*zip(*terms, strict=True))
        self._model.add(self._total < to_beat)
        self._model.minimize(self._total)

    def slices(self) -> Generator[None, None, None]:
        """Solve in another thread, with pauses in this one. Closing the iterator stops the solver."""
        solver = cp_model.CpSolver()
        solver.parameters.catch_sigint_signal = False
        solver.parameters.linearization_level = 2
        solver.parameters.num_workers = 1
        if math.isinf(self.clock.limit):
            solver.parameters.max_deterministic_time = _FIXED_WORK
        solver.best_bound_callback = self._raise_bound
        with ThreadPoolExecutor(1) as pool:
            solving = pool.submit(solver.solve, self._model)
            try:
                while wait([solving], _PAUSE_SECONDS).not_done and not self.clock.expired:
                    yield
            finally:
                while not solving.done():
                    solver.stop_search()
                    wait([solving], _PAUSE_SECONDS)
                self._read(solver, solving.result())

    def _raise_bound(self, bound: float) -> None:
        if math.isfinite(bound):
            self.bound = min(self.cost, max(self.bound, math.ceil(bound - 1e-6)))

    def _read(self, solver: cp_model.CpSolver, status: Any) -> None:
        if status == cp_model.MODEL_INVALID:
            raise AssertionError(f"CP-SAT refused the model: {self._model.validate()}. Please report this.")
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            self.edges = np.flatnonzero([solver.value(edge) for edge in self._used])
            self.cost = int(solver.value(self._total))
        if status in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            self.bound = self.cost

    def _add_loop(self) -> None:
        model, tables = self._model, self.priced.tables
        target = tables.target.tolist()
        taken = [model.new_bool_var("") for _ in tables.shift]
        for edge, used in enumerate(self._used):
            model.add(used == taken[2 * edge] + taken[2 * edge + 1])
            if tables.is_required[edge]:
                model.add(used == 1)
        model.add_circuit([(target[arc ^ 1], target[arc], literal) for arc, literal in enumerate(taken)])
        for vertex in range(self.priced.size):
            model.add(sum(self._used[arc >> 1] for arc in self._arcs(vertex)) == 2)
        if tables.laps > 1:  # That is 2 or 4, so the loop unfolds into one just if its shifts are odd in sum.
            odd = [self._used[edge] for edge in np.flatnonzero(tables.shift[::2] % 2)]
            model.add(sum(odd) == 2 * model.new_int_var(0, len(odd), "") + 1)

    def _arcs(self, vertex: int) -> list[int]:
        tables = self.priced.tables
        return list(tables.arcs[tables.offsets[vertex] : tables.offsets[vertex + 1]].tolist())

    def _add_ends_apart(self) -> None:
        tables, ends = self.priced.tables, self.priced.ends.tolist()
        if not tables.ends_apart:
            return
        starts, stops = (
            {ends[arc >> 1][0]: self._used[arc >> 1] for arc in self._arcs(hub)}
            for hub in (tables.first_hub, tables.first_hub + 1)
        )
        for start, starts_here in starts.items():
            near = [int(tables.target[arc]) for arc in self._arcs(start)]
            too_near = [stops[stop] for stop in near if stop in stops and stop < tables.first_hub]
            if start < tables.first_hub:
                self._model.add_at_most_one(starts_here, *too_near)

    def _angles(self) -> Iterator[tuple[Any, int]]:
        """A variable for each pair of arcs at a vertex. That is many, but it makes the bound tight."""
        tables = self.priced.tables
        for vertex in range(tables.first_hub if tables.bend.any() else 0):
            self.clock.check()
            arcs = self._arcs(vertex)
            pairs = {pair: self._model.new_bool_var("") for pair in itertools.combinations(arcs, 2)}
            self._model.add_exactly_one(pairs.values())
            for arc in arcs:
                self._model.add(self._used[arc >> 1] == sum(pairs[pair] for pair in pairs if arc in pair))
            for (one, other), both in pairs.items():
                yield both, int(tables.bend[tables.heading[one], tables.heading[other]])

    def _crossings(self) -> Iterator[tuple[Any, int]]:
        tables = self.priced.tables
        for edge, one in enumerate(self._used):
            self.clock.check()
            for index in range(tables.crossing_offsets[edge], tables.crossing_offsets[edge + 1]):
                if tables.crossed[index] < edge:
                    other, both = self._used[tables.crossed[index]], self._model.new_bool_var("")
                    self._model.add_bool_or(~one, ~other, both)
                    self._model.add_bool_and(one, other).only_enforce_if(both)
                    yield both, int(tables.crossing_cost[index])
