"""Counts loops with the resources at hand, and knows beforehand which counts are beyond them."""

from __future__ import annotations

import shutil
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import KNIGHT
from knightstour.outcome.errors import LimitError
from knightstour.reduce.loops import Loops, closed_loops
from knightstour.runtime.arrays import Floats
from knightstour.runtime.clock import Clock
from knightstour.runtime.machine import format_bytes, usable_cores
from knightstour.sweep.checkpoint import Checkpoint
from knightstour.sweep.forecast import Expected, expected_layers
from knightstour.sweep.mirror import find_mirror
from knightstour.sweep.ordering import best_order
from knightstour.sweep.pages import spill_folder
from knightstour.sweep.pairings import table_bytes
from knightstour.sweep.plan import Plan, make_plan
from knightstour.sweep.schedule import Schedule
from knightstour.sweep.store import BASE_BYTES, THREAD_BYTES, Budget, LocalStore, budget
from knightstour.sweep.sweep import Store, Sweeper, tabled_ends

_BENEFIT_OF_DOUBT = 1.5  # A forecast may be too high, so only a count this far beyond the disk is refused.
_SPILL_MARGIN = 1.2  # It may also be too low, so checkpoints leave room for layers this much larger.
_STEP_SECONDS = 2e-4
_DISK_BYTES_A_SECOND = 5e8
_SLACK = 1.1  # Pages that are part filled, and the overlap of one layer with the next.


@dataclass(frozen=True)
class Resources:
    """What a count may use."""

    threads: int
    memory: int
    folder: Path | None = None  # For checkpoints, and for states that spill.
    scheduler: Any = None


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

    def stored_bytes(self, shares: Budget, only_peak: bool = False) -> Floats:
        """The most that is stored at once, during each relay."""
        nbytes = self.expected.nbytes
        if nbytes.max() < THREAD_BYTES:
            return _SLACK * nbytes
        schedule = Schedule(self.plan, nbytes, shares)
        relays = schedule.relays_at_the_peak() if only_peak else schedule.relays()
        return np.array([_SLACK * relay.stored_bytes(nbytes) for relay in relays])

    def working_bytes(self, shares: Budget) -> float:
        """The tables, and what the threads have in hand."""
        tables = table_bytes(tabled_ends(self.states.max(), shares.room))
        in_hand = THREAD_BYTES + min(shares.working, 5 * shares.bucket_bytes)
        return tables + shares.threads * min(in_hand, float(self.expected.nbytes.max()) / 4)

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
        from knightstour.sweep.cluster import ClusterStore

        return ClusterStore(self.resources.scheduler, self.clock)

    def _release(self) -> None:
        if self._checkpoint:
            self._checkpoint.close()

    def close(self) -> None:
        self.sweeper.store.close()
        self._release()

    def saved_order(self, name: str) -> list[int] | None:
        return self._checkpoint.order(name) if self._checkpoint else None

    def has_saved(self, name: str) -> bool:
        """Whether the checkpoint holds that sweep, finished or under way."""
        finished = self._checkpoint is not None and self._checkpoint.finished(name) is not None
        return finished or self.saved_order(name) is not None

    def feasible(self, sweep: Prepared) -> Prepared:
        """Raises LimitError if the sweep will not fit in memory and on disk."""
        if self._checkpoint and self._checkpoint.finished(sweep.name) is not None:
            return sweep
        folder = spill_folder(self.resources.folder)
        free = shutil.disk_usage(folder).free
        if self._spill(sweep, 1 / _BENEFIT_OF_DOUBT) > free:
            raise LimitError(
                f"the sweep would hold about {sweep.states.max():.0e} states and need "
                f"{format_bytes(self._spill(sweep))} of disk, but {folder} has {format_bytes(free)} free"
            )
        return sweep

    def _spill(self, sweep: Prepared, correction: float = 1.0) -> float:
        """The most bytes on disk, if the layers are that many times the size expected."""
        shares = self.sweeper.store.budget
        stored = correction * float(sweep.stored_bytes(shares, only_peak=True).max())
        return max(0.0, stored + sweep.working_bytes(shares) - shares.layer_room)

    def run(self, sweep: Prepared) -> Counter[int]:
        """Loops by label."""
        if self._checkpoint:
            if (totals := self._checkpoint.finished(sweep.name)) is not None:
                return totals
            if self._checkpoint.order(sweep.name):
                sweep = sweep.with_mirror(self._checkpoint.mirror(), self.clock)
            self._checkpoint.spill_bytes = self._spill(sweep, _SPILL_MARGIN)
        return self.sweeper.sweep(sweep.plan, sweep.name, sweep.expected)


def forecast_sweep(sweep: Prepared, resources: Resources, planning: float) -> Forecast:
    """`planning` is the time that it took to get this far, which a count takes too."""
    shares = budget(resources.threads, resources.memory)
    held = sweep.stored_bytes(shares) + sweep.working_bytes(shares)
    memory = min(resources.memory, BASE_BYTES + float(held.max()))
    spilled = np.maximum(0, held - shares.layer_room)
    seconds = (
        planning
        + _STEP_SECONDS * len(sweep.states)
        + sweep.expected.work.sum() * _seconds_a_state() / min(shares.threads, usable_cores())
        + 2 * spilled.sum() / _DISK_BYTES_A_SECOND
    )
    states = int(sweep.states.max()), int(sweep.states.sum())
    return Forecast(*states, int(memory), int(spilled.max()), round(float(seconds), 2))


def _seconds_a_state() -> float:
    """This machine's speed, from a trial of a fifth of a second."""
    board, clock = Board((10, 6)), Clock()
    trial = prepare(closed_loops(board.squares()[:, None], move_graph(board, KNIGHT).edges()), "trial", clock)
    times = []
    for _ in range(3):  # The first run also loads the kernels.
        with closing(Engine(Resources(1, 2**62), clock)) as engine:
            started = time.process_time()
            engine.run(trial)
            times.append(time.process_time() - started)
    return min(times) / float(trial.expected.work.sum())
