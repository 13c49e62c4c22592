"""Plans sweeps and drives them with the resources at hand, and knows beforehand which are beyond those."""

import bisect
import shutil
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import KNIGHT
from knightstour.outcome.errors import LimitError, Undecided
from knightstour.reduce.loops import Loops, closed_loops
from knightstour.runtime.arrays import Floats
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.machine import format_bytes, usable_cores
from knightstour.sweep import tuning
from knightstour.sweep.checkpoint import Checkpoint, SavedLayer
from knightstour.sweep.cluster import ClusterStore
from knightstour.sweep.forecast import Expected, expected_layers
from knightstour.sweep.order import best_order
from knightstour.sweep.pages import spill_folder
from knightstour.sweep.plan import SweepPlan, find_mirror, make_plan
from knightstour.sweep.ranks import table_bytes
from knightstour.sweep.records import block_of, first_record
from knightstour.sweep.schedule import Budget, Relay, Schedule, budget
from knightstour.sweep.stores import Findings, LocalStore, StageTask, memory_in_use

_STEP_SECONDS = 2e-4
_DISK_BYTES_A_SECOND = 5e8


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
class Sweep:
    name: str  # Different for each sweep of a count. Checkpoints store it.
    loops: Loops
    plan: SweepPlan
    expected: Expected

    def first_layer(self) -> SavedLayer:
        return SavedLayer(0, 1, 0, [block_of(first_record(self.plan.first_pattern))], Counter())

    def stored_bytes(self, shares: Budget, only_peak: bool = False) -> Floats:
        """The most that is stored at once, during each relay."""
        nbytes = self.expected.nbytes
        if nbytes.max() < tuning.THREAD_BYTES:
            return tuning.SLACK * nbytes
        schedule = Schedule(self.plan, nbytes, shares)
        relays = schedule.relays_at_the_peak() if only_peak else schedule.relays()
        return np.array([tuning.SLACK * relay.stored_bytes(nbytes) for relay in relays])

    def working_bytes(self, shares: Budget) -> float:
        """The tables, and what the threads have in hand."""
        tables = table_bytes(shares.tabled_ends(self.expected.states.max()))
        in_hand = tuning.THREAD_BYTES + min(shares.working, 5 * shares.bucket_bytes)
        return tables + shares.threads * min(in_hand, float(self.expected.nbytes.max()) / 4)


class Engine:
    """Runs the sweeps of one count, which `problem` names in words and `identity` exactly."""

    def __init__(self, resources: Resources, clock: Clock, problem: str = "", identity: str = "") -> None:
        self.resources, self.clock, self.folder = resources, clock, spill_folder(resources.folder)
        self.peak = 0  # The states of the widest layer so far.
        # The squares that the latest run got through, and its totals then, even if it was cut short.
        self.settled: tuple[int, Counter[int]] = 0, Counter()
        self._share_done = 0.0
        self._checkpoint = None
        self.store: LocalStore | ClusterStore
        with ExitStack() as stack:
            if resources.folder:
                self._checkpoint = Checkpoint(resources.folder, problem, identity, clock)
                stack.callback(self._checkpoint.close)
            if resources.scheduler is None:
                self.store = LocalStore(resources.threads, resources.memory, resources.folder)
            else:
                self.store = ClusterStore(resources.scheduler, clock)
            stack.callback(self.store.close)
            self._closing = stack.pop_all()

    def close(self) -> None:
        self._closing.close()

    def saved_order(self, name: str) -> list[int] | None:
        """The order of the squares, if the checkpoint holds that sweep under way."""
        saved = self._checkpoint.under_way(name) if self._checkpoint else None
        return saved["order"] if saved else None

    def saved_totals(self, name: str) -> Counter[int] | None:
        """The loops by label, if the checkpoint holds that sweep finished."""
        return self._checkpoint.finished(name) if self._checkpoint else None

    def prepare(
        self, loops: Loops, name: str, order: list[int] | None = None, prefixes: Sequence[int] = ()
    ) -> Sweep:
        """Raises LimitError if the frontier is too wide. For `prefixes`, see `make_plan`."""
        if self._checkpoint and (saved := self._checkpoint.under_way(name)):
            plan = make_plan(loops, saved["order"], self.clock, prefixes, saved.get("mirror"))
        else:
            order = order or best_order(loops, self.clock)
            plan = make_plan(loops, order, self.clock, prefixes, find_mirror(loops, order, prefixes))
        return Sweep(name, loops, plan, expected_layers(loops, plan, self.clock))

    def require_room(self, sweep: Sweep) -> None:
        """Raise LimitError if the sweep will not fit in memory and on disk."""
        free = shutil.disk_usage(self.folder).free
        if self.saved_totals(sweep.name) is None and self._spill(sweep, 1 / tuning.BENEFIT_OF_DOUBT) > free:
            raise LimitError(
                f"the sweep would hold about {sweep.expected.states.max():.0e} states and need "
                f"{format_bytes(self._spill(sweep))} of disk, but {self.folder} has {format_bytes(free)} free"
            )

    def _spill(self, sweep: Sweep, correction: float = 1.0) -> float:
        """The most bytes on disk, if the layers are that many times the size expected."""
        shares = self.store.budget
        stored = correction * float(sweep.stored_bytes(shares, only_peak=True).max())
        return max(0.0, stored + sweep.working_bytes(shares) - shares.layer_room)

    def run(self, sweep: Sweep) -> Counter[int]:
        """Loops by label. It goes on from the checkpoint, and keeps that up to date."""
        if (totals := self.saved_totals(sweep.name)) is not None:
            return totals
        checkpoint, squares = self._checkpoint, len(sweep.plan.steps)
        spill = self._spill(sweep, tuning.SPILL_MARGIN) if checkpoint else 0
        self.settled, self._share_done = (0, Counter()), 0.0
        try:
            start = (checkpoint.resume(sweep.name) if checkpoint else None) or sweep.first_layer()
            findings = Findings(start.totals.copy())
            self.settled = start.step, start.totals
            for relay in self.drive(sweep, start, findings, [squares], tuning.FOLDED_STATES):
                self.settled = relay.end, findings.totals.copy()
                if checkpoint and relay.end < squares and checkpoint.is_due() and self._can_save(spill):
                    states, layer = findings.states[relay.end - 1], self.store.words()
                    checkpoint.save(sweep.name, sweep.plan, relay.end, states, findings.totals, layer)
        except Undecided as stop:
            where = f"{self.settled[0]} of {squares} squares, about {self._share_done:.0%} of its work"
            raise Undecided(f"{stop.reason.text}. The sweep had done {where}", stop.reason.kind) from None
        if checkpoint:
            checkpoint.finish(sweep.name, findings.totals)
        self.peak = max([self.peak, *findings.states.values()])
        return findings.totals

    def _can_save(self, spill: float) -> bool:
        """Whether a checkpoint would leave the sweep the disk that it needs to spill that many bytes."""
        fits = self.store.nbytes + max(0, spill - self.store.disk_bytes) < shutil.disk_usage(self.folder).free
        if not fits:
            report(f"no room in {self.folder} for a checkpoint at this stage")
        return fits

    def drive(
        self, sweep: Sweep, start: SavedLayer, findings: Findings, stops: Sequence[int], folded_states: float
    ) -> Iterator[Relay]:
        """Each relay once it has run, while the store holds the layer after it.

        A relay ends at each of the `stops`, and the sweep at the last. Layers are folded wherever they can
        be, once they have `folded_states` states.
        """
        plan, expected, store = sweep.plan, sweep.expected, self.store
        shares = np.concatenate([[0], np.cumsum(expected.work)]) / expected.work.sum()

        def relay_from(first: int, known: int, nbytes: int) -> Relay:
            """The forecast is corrected by the layer before the step `known`, which has that many bytes."""
            correction = nbytes / max(1.0, expected.nbytes[known - 1]) if known else 1.0
            stop = stops[min(bisect.bisect_right(stops, first), len(stops) - 1)]
            return Schedule(plan, correction * expected.nbytes, store.budget).relay_from(first, stop)

        def tick(share: float) -> None:
            before, after = shares[relay.first], shares[relay.end]
            self._share_done = float(min(after, before + share * (after - before)))
            where = f"square {relay.first + 1} of {len(plan.steps)}, {states:,} states"
            report(f"{where}, {format_bytes(memory_in_use())}", self._share_done)
            self.clock.check()

        relay, states = relay_from(start.step, start.step, start.nbytes), start.states
        store.load(start.blocks, relay.sorting)
        while relay.first < stops[-1] and store.nbytes:
            following = relay_from(relay.end, relay.first, store.nbytes)
            tabled = store.budget.tabled_ends(expected.states[relay.first : relay.end].max())
            sortings = [*(stage.sorting for stage in relay.stages[1:]), following.sorting]
            tasks = [
                StageTask(stage, sorting, tabled, plan.fold(stage.end) if states >= folded_states else None)
                for stage, sorting in zip(relay.stages, sortings, strict=True)
            ]
            store.advance(tasks, findings, tick)
            yield relay
            relay, states = following, findings.states[relay.end - 1]


def forecast_sweep(sweep: Sweep, resources: Resources, planning: float) -> Forecast:
    """`planning` is the time that it took to get this far, which a count takes too."""
    shares = budget(resources.threads, resources.memory)
    held = sweep.stored_bytes(shares) + sweep.working_bytes(shares)
    memory = min(resources.memory, tuning.BASE_BYTES + float(held.max()))
    spilled = np.maximum(0, held - shares.layer_room)
    seconds = (
        planning
        + _STEP_SECONDS * len(sweep.expected.states)
        + sweep.expected.work.sum() * _seconds_a_state() / min(shares.threads, usable_cores())
        + 2 * spilled.sum() / _DISK_BYTES_A_SECOND
    )
    states = int(sweep.expected.states.max()), int(sweep.expected.states.sum())
    return Forecast(*states, int(memory), int(spilled.max()), round(float(seconds), 2))


def _seconds_a_state() -> float:
    """This machine's speed, from a trial of a fifth of a second."""
    board, times = Board((10, 6)), []
    loops = closed_loops(board.squares()[:, None], move_graph(board, KNIGHT).edges())
    with closing(Engine(Resources(1, 2**62), Clock())) as engine:
        trial = engine.prepare(loops, "trial")
        for _ in range(3):  # The first run also loads the kernels.
            started = time.process_time()
            engine.run(trial)
            times.append(time.process_time() - started)
    return min(times) / float(trial.expected.work.sum())
