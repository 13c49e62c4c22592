"""Counts loops with the resources at hand, and knows beforehand which counts are beyond them."""

from __future__ import annotations

import shutil
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knightstour.counting.checkpoint import Checkpoint
from knightstour.counting.forecast import Expected, expected_layers
from knightstour.counting.loops import Loops, closed_loops
from knightstour.counting.mirror import find_mirror
from knightstour.counting.ordering import best_order
from knightstour.counting.pages import spill_folder
from knightstour.counting.plan import WHOLE, Plan, make_plan
from knightstour.counting.store import BASE_BYTES, LocalStore
from knightstour.counting.sweep import Store, Sweeper
from knightstour.model.arrays import Floats
from knightstour.model.board import Board
from knightstour.model.clock import Clock
from knightstour.model.errors import LimitError
from knightstour.model.graph import move_graph
from knightstour.model.limits import format_bytes
from knightstour.model.piece import KNIGHT

_BENEFIT_OF_DOUBT = 3  # A forecast may be too high, so only a count this far beyond the resources is refused.
_STEP_SECONDS = 1e-4
_LARGE_SWEEP_FACTOR = 1.3  # Large layers miss the cache, and so cost more a state than the trial does.


@dataclass(frozen=True)
class Resources:
    """What a count may use."""

    threads: int
    memory: int
    folder: Path | None = None  # For checkpoints, and for states that spill.
    scheduler: Any = None


Means = Resources


@dataclass(frozen=True)
class Forecast:
    """What a sweep would need. `memory` and `disk` are bytes under the memory cap in force."""

    peak_states: int
    all_states: int
    memory: int
    disk: int
    seconds: float


@dataclass(frozen=True)
class Prepared:
    name: str  # Different for each sweep of a count. Checkpoints store it.
    loops: Loops
    prefixes: Sequence[int]
    plan: Plan
    expected: Expected

    @property
    def states(self) -> Floats:
        """Expected after each step."""
        return self.expected.states

    def with_mirror(self, mirror: list[int] | None, clock: Clock) -> Prepared:
        """The same sweep, folded by that mirror or by none."""
        if mirror == self.plan.mirror:
            return self
        plan = make_plan(self.loops, self.plan.order, clock, self.prefixes, mirror)
        return replace(self, plan=plan, expected=expected_layers(self.loops, plan, clock))


def prepare(
    loops: Loops, name: str, clock: Clock, order: list[int] | None = None, prefixes: Sequence[int] = ()
) -> Prepared:
    """Raises LimitError if the frontier is too wide."""
    order = order or best_order(loops, clock)
    plan = make_plan(loops, order, clock, prefixes, find_mirror(loops, order, prefixes))
    return Prepared(name, loops, prefixes, plan, expected_layers(loops, plan, clock))


class Engine:
    """Runs the sweeps of one count, which `problem` names in words and `identity` exactly."""

    def __init__(self, resources: Resources, clock: Clock, problem: str = "", identity: str = "") -> None:
        self.resources, self.clock = resources, clock
        self._checkpoint = (
            Checkpoint(resources.folder, problem, identity, clock) if resources.folder else None
        )
        try:
            self.sweeper = Sweeper(self._store(), clock, self._checkpoint)
        except BaseException:
            self._release()
            raise

    def _store(self) -> Store:
        if self.resources.scheduler is None:
            return LocalStore(self.resources.threads, self.resources.memory, self.resources.folder)
        from knightstour.counting.cluster import ClusterStore

        return ClusterStore(self.resources.scheduler, self.clock)

    def _release(self) -> None:
        if self._checkpoint:
            self._checkpoint.close()

    def close(self) -> None:
        self.sweeper.store.close()
        self._release()

    def saved_order(self, name: str) -> list[int] | None:
        return self._checkpoint.order(name) if self._checkpoint else None

    def count(self, loops: Loops, name: str) -> int:
        return self.run(self.feasible(prepare(loops, name, self.clock, self.saved_order(name))))[WHOLE]

    def feasible(self, sweep: Prepared) -> Prepared:
        """Raises LimitError if the sweep is hopeless here."""
        store = self.sweeper.store
        room = store.room * (store.threads if self.resources.scheduler else 1)
        room += shutil.disk_usage(spill_folder(self.resources.folder)).free
        if sweep.expected.nbytes.max() > _BENEFIT_OF_DOUBT * room:
            raise LimitError(
                f"the sweep would hold about {sweep.states.max():.0e} states in "
                f"{format_bytes(sweep.expected.nbytes.max())}, "
                f"and memory and disk together have {format_bytes(room)}"
            )
        return sweep

    def run(self, sweep: Prepared) -> Counter[int]:
        """Loops by label."""
        if self._checkpoint:
            if (totals := self._checkpoint.finished(sweep.name)) is not None:
                return totals
            if self._checkpoint.order(sweep.name):
                sweep = sweep.with_mirror(self._checkpoint.mirror(), self.clock)
        return self.sweeper.sweep(sweep.plan, sweep.name, sweep.expected)


def forecast_sweep(sweep: Prepared, resources: Resources, planning: float) -> Forecast:
    """`planning` is the time that it took to get this far, which a count takes too."""
    stored = int(sweep.expected.nbytes.max())
    overhead = BASE_BYTES
    memory = min(resources.memory, overhead + stored)
    work = float(sweep.expected.work.sum())
    seconds = (
        planning
        + _STEP_SECONDS * len(sweep.states)
        + work * _seconds_a_state() * _LARGE_SWEEP_FACTOR / resources.threads
    )
    # While a stage runs, the old layer's file stays whole beside the new one's.
    disk = int(1.6 * (overhead + stored - memory))
    return Forecast(int(sweep.states.max()), int(sweep.states.sum()), memory, disk, round(seconds, 2))


def _seconds_a_state() -> float:
    """This machine's speed, from a trial of a twentieth of a second."""
    board = Board((8, 6))
    trial = prepare(
        closed_loops(board.squares()[:, None], move_graph(board, KNIGHT).edges()), "trial", Clock()
    )
    rates = []
    for _ in range(3):  # The first run also loads the kernels.
        engine, started = Engine(Resources(1, 2**62), Clock()), time.process_time()
        engine.run(trial)
        rates.append((time.process_time() - started) / engine.sweeper.visited)
        engine.close()
    return min(rates)
