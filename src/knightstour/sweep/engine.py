"""Plans sweeps and drives them with the resources at hand, and knows beforehand which are beyond those."""

import bisect
import math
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
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.reduce.loops import Loops, closed_loops
from knightstour.runtime.arrays import Floats
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.machine import format_bytes, usable_cores
from knightstour.sweep import tuning
from knightstour.sweep.checkpoint import Checkpoint, SavedLayer
from knightstour.sweep.cluster import ClusterStore, task_count, worker_machine
from knightstour.sweep.forecast import Expected, expected_layers
from knightstour.sweep.order import best_order
from knightstour.sweep.pages import spill_folder, spill_room
from knightstour.sweep.plan import SweepPlan, find_mirror, make_plan
from knightstour.sweep.ranks import MAX_ENDS, PAIRINGS, table_bytes
from knightstour.sweep.records import block_of, first_record
from knightstour.sweep.schedule import Budget, Demand, Machine, Relay, Schedule, budget
from knightstour.sweep.stores import Findings, LocalStore, StageTask, memory_in_use, program_bytes
from knightstour.sweep.workers import WorkerLost

_STEP_SECONDS = 2e-4
_TASK_SECONDS = 0.02
_DISK_BYTES_A_SECOND = 5e8
_NETWORK_BYTES_A_SECOND = 1e9  # Into each worker.
_MOST_LOSSES = 20  # Of workers, with no progress between.


@dataclass(frozen=True)
class Resources:
    """What a count may use."""

    threads: int
    memory: int
    folder: Path | None = None  # For checkpoints, and for states that spill.
    scheduler: Any = None
    workers: int = 0  # Only for a forecast: a cluster of that many, each with these threads and memory.


@dataclass(frozen=True)
class Forecast:
    """What a sweep would need. `memory` and `disk` are bytes under the memory cap in force."""

    peak_states: int
    all_states: int
    memory: int
    disk: int
    seconds: float


@dataclass(frozen=True)
class ClusterForecast(Forecast):
    """`memory` and `disk` are for each worker, and `traffic` is the bytes that pass between them in all."""

    workers: int
    traffic: int
    tasks: int


@dataclass(frozen=True)
class Sweep:
    name: str  # Different for each sweep of a count. Checkpoints store it.
    loops: Loops
    plan: SweepPlan
    expected: Expected

    def first_layer(self) -> SavedLayer:
        return SavedLayer(0, 1, 0, [block_of(first_record(self.plan.first_pattern))], Counter())

    @property
    def demand(self) -> Demand:
        """Neither a bucket nor the sums of one pattern can go to disk while they are in hand."""
        peak = int(self.expected.nbytes.argmax())
        states, nbytes = float(self.expected.states[peak]), float(self.expected.nbytes[peak])
        near = self.plan.steps[max(0, peak - tuning.LONGEST_RELAY) : peak + tuning.LONGEST_RELAY]
        ends = min(MAX_ENDS, max(step.frontier.bit_count() for step in near))
        record = min(PAIRINGS[ends // 2], tuning.RECORD_SHARE * states) * max(8, nbytes / states)
        heaviest = max(tuning.RECORD_COPIES * record, tuning.BUCKET_SHARE * nbytes)
        return Demand(int(heaviest) + tuning.SQUARE_BYTES * self.loops.size, self.expected.states.max())

    def stored_bytes(self, shares: Budget, only_peak: bool = False) -> Floats:
        """The most that is stored at once, during each relay."""
        nbytes = self.expected.nbytes
        if nbytes.max() < tuning.THREAD_BYTES:
            return tuning.SLACK * nbytes
        schedule = Schedule(self.plan, nbytes, shares)
        relays = schedule.relays_at_the_peak() if only_peak else schedule.relays()
        return np.array([tuning.SLACK * relay.stored_bytes(nbytes) for relay in relays])

    def working_bytes(self, shares: Budget) -> float:
        """On one machine: the tables, and what the threads have in hand."""
        tables = table_bytes(shares.tabled_ends(self.expected.states.max()))
        in_hand = tuning.THREAD_BYTES + min(shares.working, 5 * shares.bucket_bytes)
        return tables + shares.threads * min(in_hand, float(self.expected.nbytes.max()) / 4)


class Engine:
    """Runs the sweeps of one count, which `problem` names in words and `identity` exactly."""

    def __init__(self, resources: Resources, clock: Clock, problem: str = "", identity: str = "") -> None:
        self.resources, self.clock, self._held = resources, clock, program_bytes()
        self.room = resources.memory - self._held  # Bytes, for all that the count holds in this process.
        self.peak = 0  # The states of the widest layer so far.
        self.used: set[str] = set()  # The methods and shortcuts so far, in words.
        self.is_checking = False  # Whether the count is being made again, by other methods.
        # The squares that the latest run got through, and its totals then, even if it was cut short.
        self.settled: tuple[int, Counter[int]] = 0, Counter()
        self._share_done = 0.0
        self._checkpoint = None
        self.store: LocalStore | ClusterStore
        with ExitStack() as stack:
            if resources.folder:
                self._checkpoint = Checkpoint(resources.folder, problem, identity, clock)
                stack.callback(self._checkpoint.close)
            self.folder = spill_folder(resources.folder)
            if resources.scheduler is None:
                machine = Machine(resources.threads, resources.memory, self._held, spill_room(self.folder))
                self.store = LocalStore(machine, self.folder, clock)
            else:
                self.store = ClusterStore(resources.scheduler, clock)
            stack.callback(self.store.close)
            self._closing = stack.pop_all()

    def close(self) -> None:
        self._closing.close()

    @property
    def machines(self) -> list[Machine]:
        threads, memory, workers = self.resources.threads, self.resources.memory, self.resources.workers
        return [worker_machine(threads, memory, math.inf)] * workers or self.store.machines

    def saved_order(self, name: str) -> list[int] | None:
        """The order of the squares, if the checkpoint holds that sweep under way."""
        saved = self._checkpoint.under_way(name) if self._checkpoint else None
        return saved["order"] if saved else None

    def saved_totals(self, name: str) -> Counter[int] | None:
        """The loops by label, if the checkpoint holds that sweep finished."""
        return self._checkpoint.finished(name) if self._checkpoint else None

    def prepare(
        self,
        loops: Loops,
        name: str,
        order: list[int] | None = None,
        prefixes: Sequence[int] = (),
        folds: bool = True,
    ) -> Sweep:
        """Raises LimitError if the frontier is too wide. For `prefixes`, see `make_plan`."""
        least = self._held + tuning.SQUARE_BYTES * loops.size + tuning.THREAD_BYTES
        if least > self.resources.memory and not self.resources.workers:
            raise InputError(_too_little(least, self.resources.memory))

        def planned(order: list[int], mirror: list[int] | None) -> Sweep:
            plan = make_plan(loops, order, self.clock, prefixes, mirror)
            return Sweep(name, loops, plan, expected_layers(loops, plan, self.clock))

        if self._checkpoint and (saved := self._checkpoint.under_way(name)):
            return planned(saved["order"], saved.get("mirror"))
        first = order or best_order(loops, self.clock)
        sweep = planned(first, mirror := find_mirror(loops, first, prefixes) if folds else None)
        if order or not mirror or sweep.expected.states.max() < tuning.PAIRED_STATES:
            return sweep
        paired = planned(best_order(loops, self.clock, paired=True), mirror)
        return (
            paired if tuning.PAIRED_COST * paired.expected.work.sum() < sweep.expected.work.sum() else sweep
        )

    def require_room(self, sweep: Sweep, correction: float = 1 / tuning.BENEFIT_OF_DOUBT) -> None:
        """Raise LimitError if layers of that many times the size expected will not fit memory and disk."""
        if self.saved_totals(sweep.name) is not None:
            return
        free, is_local = sum(machine.disk for machine in self.machines), self.resources.scheduler is None
        if self._spill(sweep, correction) > free:
            raise LimitError(
                f"the sweep would hold about {sweep.expected.states.max():.0e} states and need "
                f"{format_bytes(self._spill(sweep))} of disk, but there is {format_bytes(free)} free "
                + (f"for it in {self.folder}" if is_local else "on the workers")
            )
        for machine in self.machines:
            if (least := machine.least_memory(sweep.demand.reserved)) > machine.memory:
                share, where = (1, "") if is_local else (tuning.WORKER_SHARE, "on each worker, ")
                raise LimitError(where + _too_little(least / share, machine.memory / share))

    def _spill(self, sweep: Sweep, correction: float = 1.0) -> float:
        """The most bytes on disk, if the layers are that many times the size expected."""
        shares = budget(self.machines, sweep.demand)
        stored = correction * float(sweep.stored_bytes(shares, only_peak=True).max())
        return max(0.0, stored - shares.layer_room)

    def run(self, sweep: Sweep) -> Counter[int]:
        """Loops by label."""
        for _ in self.running(sweep):
            pass
        return self.settled[1]

    def running(self, sweep: Sweep) -> Iterator[None]:
        """Pauses when more is `settled`. It goes on from the checkpoint, and again if a worker is lost."""
        self.used |= {"the compiled sweep", *["folding by a mirror"] * bool(sweep.plan.mirror)}
        if (totals := self.saved_totals(sweep.name)) is not None:
            self.settled = len(sweep.plan.steps), totals
            return
        self.settled, self._share_done = (0, Counter()), 0.0
        furthest = losses = 0
        try:
            while losses < _MOST_LOSSES:
                try:
                    yield from self._run_once(sweep)
                    return
                except WorkerLost:
                    losses = 1 if self.settled[0] > furthest else losses + 1
                    furthest = max(furthest, self.settled[0])
                    report("a worker is lost: going back to the last checkpoint, or the start")
            raise WorkerLost(f"the cluster lost a worker {losses} times, and got no further")
        except Undecided as stop:
            squares = f"{self.settled[0]} of {len(sweep.plan.steps)} squares"
            text = (
                f"{stop.reason.text}. The sweep had done {squares}, about {self._share_done:.0%} of its work"
            )
            raise Undecided(text, stop.reason.kind) from None

    def _run_once(self, sweep: Sweep) -> Iterator[None]:
        checkpoint, squares, store = self._checkpoint, len(sweep.plan.steps), self.store
        spill = self._spill(sweep, tuning.SPILL_MARGIN) if checkpoint else 0
        start = (checkpoint.resume(sweep.name, store.checksum) if checkpoint else None) or sweep.first_layer()
        findings = Findings(start.totals.copy())
        self.settled = start.step, start.totals
        for relay in self.drive(sweep, start, findings, [squares], tuning.FOLDED_STATES):
            self.settled = relay.end, findings.totals
            if checkpoint and relay.end < squares and checkpoint.is_due() and self._can_save(spill):
                states = findings.states[relay.end - 1]
                checkpoint.save(sweep.name, sweep.plan, relay.end, states, findings.totals, store.save)
            yield
        if checkpoint:
            checkpoint.finish(sweep.name, findings.totals)
        self.peak = max([self.peak, *findings.states.values()])
        self.settled = squares, findings.totals

    def _can_save(self, spill: float) -> bool:
        """Whether a checkpoint would leave the sweep the disk that it needs to spill that many bytes."""
        folder, store = self.resources.folder or self.folder, self.store
        to_spill = (
            max(0, spill - store.disk_bytes) if isinstance(store, LocalStore) and folder == self.folder else 0
        )
        fits = store.nbytes + to_spill < shutil.disk_usage(folder).free
        if not fits:
            report(f"no room in {folder} for a checkpoint at this stage")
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
            if nbytes < tuning.TELLING_BYTES:
                correction = max(1.0, correction)
            stop = stops[min(bisect.bisect_right(stops, first), len(stops) - 1)]
            return Schedule(plan, correction * expected.nbytes, store.budget).relay_from(first, stop)

        def tick(share: float) -> None:
            before, after = shares[relay.first], shares[relay.end]
            self._share_done = float(min(after, before + share * (after - before)))
            where = f"square {relay.first + 1} of {len(plan.steps)}, {states:,} states"
            report(f"{where}, {format_bytes(memory_in_use())}", self._share_done)
            self.clock.check()

        store.begin(sweep.demand)
        relay, states = relay_from(start.step, start.step, start.nbytes), start.states
        store.load(start.blocks, relay.sorting, start.file)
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
        store.clear()


def _too_little(least: float, cap: float) -> str:
    enough = format_bytes(1.005 * least)  # However it is rounded.
    return f"the sweep needs at least {enough} of memory, which is beyond the cap of {format_bytes(cap)}"


def forecast_sweep(sweep: Sweep, engine: Engine) -> Forecast:
    """If the sweep cannot keep to its memory cap, the forecast has the least that it needs."""
    machines, demand, expected = engine.machines, sweep.demand, sweep.expected
    shares, smallest = budget(machines, demand), min(machines, key=lambda machine: machine.memory)
    stored = sweep.stored_bytes(shares)
    uncapped = smallest.held + demand.reserved + sweep.working_bytes(budget([smallest], demand))
    cap = max(smallest.memory, smallest.least_memory(demand.reserved))
    memory = min(cap, uncapped + stored.max() / len(machines))
    spilled = np.maximum(0, stored - shares.layer_room) / len(machines)
    figures = int(expected.states.max()), int(expected.states.sum()), int(memory), int(spilled.max())
    seconds = engine.clock.elapsed + _STEP_SECONDS * len(expected.states)  # A count has to plan too.
    work = float(expected.work.sum()) * _seconds_a_state()
    seconds += 2 * float(spilled.sum()) / _DISK_BYTES_A_SECOND
    if engine.resources.scheduler is None and not engine.resources.workers:
        return Forecast(*figures, round(seconds + work / min(shares.threads, usable_cores()), 2))
    traffic = tasks = 0
    for relay in Schedule(sweep.plan, expected.nbytes, shares).relays():
        for stage in relay.stages:
            nbytes = float(expected.nbytes[max(0, stage.first - 1)])
            traffic += int(nbytes * (1 - 1 / len(machines)))
            tasks += relay.groups * task_count(nbytes / relay.groups, stage.buckets, shares.threads)
    seconds += (work + tasks * _TASK_SECONDS) / shares.threads
    seconds += traffic / len(machines) / _NETWORK_BYTES_A_SECOND
    return ClusterForecast(*figures, round(seconds, 2), len(machines), traffic, tasks)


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
