"""Carrying a layer through its stages: one bucket anywhere, and all of them by threads under a memory cap."""

import contextlib
import ctypes
import os
import queue
import sys
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import psutil

from knightstour.outcome.errors import Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.runtime.machine import available_memory, format_bytes
from knightstour.sweep import tuning
from knightstour.sweep.pages import Buckets, BucketSource, Layer, Pages, append_words, checksum
from knightstour.sweep.ranks import TABLES
from knightstour.sweep.records import Block, Sorting, Workspace, block_of, joined, sorted_by_bucket, split
from knightstour.sweep.schedule import Budget, Demand, Machine, Stage, budget, untouched_by
from knightstour.sweep.step import SlotMirror, Step, folded, take_step

Tick = Callable[[float], None]  # A store calls it now and then with the share done. It may raise.
Held = TypeVar("Held", bound=Buckets)
_SMALLEST_PAGE = 2**13
_process = cache(psutil.Process)  # Making one takes as long as a small stage.


@dataclass
class Findings:
    """Finished loops by label, and the states after each step."""

    totals: Counter[int] = field(default_factory=Counter)
    states: Counter[int] = field(default_factory=Counter)

    def add(self, other: "Findings") -> None:
        self.totals.update(other.totals)
        self.states.update(other.states)


@dataclass(frozen=True)
class StageTask:
    """What it takes to carry any bucket through one stage, on any machine.

    With no `fold`, the states keep their plain meaning: the partial tours that look like that.
    """

    stage: Stage
    next_sorting: Sorting
    tabled_ends: int
    fold: SlotMirror | None = None

    def run(self, words: Ints, space: Workspace, findings: Findings) -> Iterator[tuple[int, Ints]]:
        """Pairs (next bucket, records for it). Copy each before asking for the next."""
        blocks = self._carried(block_of(words), 0, space, findings)
        for block in joined(blocks, min(len(words), tuning.JOINED_WORDS), space):
            yield from split(block, self.next_sorting, space)

    def _carried(self, block: Block, done: int, space: Workspace, findings: Findings) -> Iterator[Block]:
        """Through the steps that are not `done`."""
        tables, steps = TABLES.covering(self.tabled_ends), self.stage.steps
        if done == len(steps):
            yield from folded(block, self.fold, tables, space) if self.fold else [block]
            return
        for part in _parts(block, steps[done:]):
            if space.stop[0]:
                return
            tight = done + 1 == len(steps)
            after = take_step(part, steps[done], tables, space, findings.totals, f"step {done}", tight)
            findings.states[self.stage.first + done] += int(after.sizes.sum())
            yield from self._carried(after, done + 1, space, findings)


def _parts(block: Block, steps: Sequence[Step]) -> Iterator[Block]:
    """The records in sets that never meet in these steps. None is empty, and nothing is copied."""
    weight = len(block.words) + tuning.WORDS_A_PATTERN * len(block.starts)
    if weight > tuning.PART_WORDS:
        sorting = Sorting(untouched_by(steps), 1 + 2 * weight // tuning.PART_WORDS)
        ordered = sorted_by_bucket(block, sorting, salt=len(steps))
        for low, high in pairwise(ordered.records.tolist()):
            if low < high:
                yield Block(block.words, ordered.block.starts[low:high])
    elif len(block.starts):
        yield block


def memory_in_use() -> int:
    return int(_process(os.getpid()).memory_info().rss)


def program_bytes() -> int:
    """What this process holds before any state."""
    return max(tuning.BASE_BYTES, memory_in_use() + tuning.NUMBA_BYTES * ("numba" not in sys.modules))


def _give_back(space: Workspace | None = None) -> None:
    """glibc keeps freed blocks for reuse, where they count against the cap but serve no large array."""
    if space:
        space.clear()
    with contextlib.suppress(AttributeError, OSError, TypeError):  # Another C library.
        ctypes.CDLL(None).malloc_trim(0)


def default_memory(share: float = 0.7) -> int:
    """A cap that leaves room for the rest of the machine."""
    return memory_in_use() + int(share * available_memory())


class Store(ABC, Generic[Held]):
    """Holds a sweep's layer, and takes it through the relays. A sweep calls `begin`, `load` and `advance`."""

    machines: list[Machine]
    budget: Budget
    _layer: Held

    @property
    def nbytes(self) -> int:
        return 8 * sum(self._layer.lengths)

    def advance(self, tasks: Sequence[StageTask], findings: Findings, tick: Tick) -> None:
        """Carry each group of the layer through the stages, by way of layers of its own."""
        old, total, done = self._layer, sum(self._layer.lengths), 0.0
        steps = tasks[-1].stage.end - tasks[0].stage.first
        self._layer = self.new_layer(tasks[-1].next_sorting)

        def tick_within_stage(share: float) -> None:
            tick(done + share * weight)

        for group in sorted(old.groups, key=old.words_in, reverse=True):
            source, buckets = old, group
            for task in tasks:
                goal = self._layer if task is tasks[-1] else self.new_layer(task.next_sorting)
                weight = old.words_in(group) / total * len(task.stage.steps) / steps
                # The largest buckets go first, so that no thread is left with one at the end.
                filled = sorted(filter(source.lengths.__getitem__, buckets), key=source.lengths.__getitem__)
                findings.add(self._carry(task, source, filled[::-1], goal, tick_within_stage))
                if goal is not self._layer:  # The next group is smaller, so this memory will do for it.
                    self._layer.spare_words = sum(goal.lengths)
                source, buckets, done = goal, goal.groups[0], done + weight

    @abstractmethod
    def new_layer(self, sorting: Sorting) -> Held: ...

    @abstractmethod
    def _carry(self, task: StageTask, source: Held, buckets: list[int], goal: Held, tick: Tick) -> Findings:
        """These buckets through one stage."""


class LocalStore(Store[Layer]):
    """The states in one process. What exceeds its memory goes to the folder."""

    def __init__(self, machine: Machine, folder: Path, clock: Clock) -> None:
        self.machines, self._folder, self._clock = [machine], folder, clock
        self._stop, self._heavy_bucket = np.zeros(1, np.bool_), threading.Lock()
        self._pages = Pages(1, 0, folder, self._is_full)

    @property
    def disk_bytes(self) -> int:
        """The most that has been on disk at once."""
        return self._pages.file.size

    def begin(self, demand: Demand) -> None:
        self.clear()
        self.budget, cap = budget(self.machines, demand), self.machines[0].memory
        self._high_water = min(
            tuning.HIGH_WATER * cap, cap - demand.reserved
        )  # The next bucket may be heavy.
        # Each bucket of two layers has a page open, and those together may take an eighth of the room.
        wanted = min(self.budget.room // (16 * tuning.MOST_BUCKETS), tuning.LARGEST_PAGE)
        page_bytes = 1 << max(wanted, _SMALLEST_PAGE).bit_length() - 1
        self._pages = Pages(page_bytes // 8, self.budget.layer_room, self._folder, self._is_full)
        for _ in range(self.budget.threads):
            self._idle_spaces.put(Workspace(self._stop))

    def new_layer(self, sorting: Sorting) -> Layer:
        return Layer(sorting, self._pages)

    def load(self, blocks: Iterable[Block], sorting: Sorting, _file: Path | None) -> None:
        self._layer = self.new_layer(sorting)
        fill(self._layer, blocks)

    def words(self) -> Iterator[Ints]:
        return self._layer.words()

    def save(self, path: Path) -> int:
        """Returns the file's checksum."""
        return append_words(path, self.words(), 0, self._clock)

    def checksum(self, path: Path) -> int:
        return checksum(path, self._clock)

    def carry_bucket(self, task: StageTask, sources: Sequence[BucketSource], goal: Layer) -> Findings:
        """On any thread. Memory has room for only one heavy bucket at a time."""
        found, space = Findings(), self._idle_spaces.get()
        try:
            if self._is_heavy(sum(source.words for source in sources)):
                with self._heavy_bucket:
                    self._carry_in_single_steps(task, sources, goal, space, found)
                    _give_back(space)
            else:
                self._carry_whole(task, sources, goal, space, found)
        finally:
            self._idle_spaces.put(space)
        return found

    def _carry_whole(
        self, task: StageTask, sources: Sequence[BucketSource], goal: Layer, space: Workspace, found: Findings
    ) -> None:
        ends = [0, *accumulate(source.words for source in sources)]
        words = space.array("bucket", ends[-1])
        for source, (low, high) in zip(sources, pairwise(ends), strict=True):
            source.take(words[low:high])
        goal.extend(task.run(words, space, found))
        if words.nbytes > tuning.THREADED_BYTES and self._is_full():
            _give_back(space)

    def _carry_in_single_steps(
        self, task: StageTask, sources: Sequence[BucketSource], goal: Layer, space: Workspace, found: Findings
    ) -> None:
        """One step leaves more slots alone than a stage does. So it has smaller buckets, which can spill."""
        count = min(tuning.STEP_BUCKETS, 1 + 4 * sum(one.words for one in sources) // tuning.PART_WORDS)
        stages = [Stage(done, [step], count) for done, step in enumerate(task.stage.steps, task.stage.first)]
        layers = [*(self.new_layer(stage.sorting) for stage in stages), goal]
        fill(layers[0], (block for source in sources for block in source.blocks()))
        for stage, (before, after) in zip(stages, pairwise(layers), strict=True):
            one = replace(
                task, stage=stage, next_sorting=after.sorting, fold=task.fold if after is goal else None
            )
            for bucket in np.flatnonzero(before.lengths).tolist():
                if not self._stop[0]:
                    self._carry_whole(one, [before.source(bucket)], after, space, found)

    def _carry(self, task: StageTask, source: Layer, buckets: list[int], goal: Layer, tick: Tick) -> Findings:
        carried: list[int] = []

        def carry(job: list[int]) -> Findings:
            found = Findings()
            for bucket in job:
                if self._stop[0]:
                    break
                found.add(self.carry_bucket(task, [source.source(bucket)], goal))
                carried.append(bucket)
            return found

        findings, total = Findings(), source.words_in(buckets)
        if 8 * total < tuning.THREADED_BYTES:
            tick(0.0)
            return carry(buckets)
        # The heavy buckets make a single job, so that no thread waits for its turn.
        heavy = [bucket for bucket in buckets if self._is_heavy(source.lengths[bucket])]
        jobs = [heavy, *([bucket] for bucket in buckets[len(heavy) :])]
        pool = ThreadPoolExecutor(self.budget.threads)
        waiting = {pool.submit(carry, job) for job in jobs}
        try:
            while waiting:
                finished, waiting = wait(waiting, timeout=0.1, return_when=FIRST_EXCEPTION)
                for job in finished:
                    findings.add(job.result())
                tick(source.words_in(carried) / total)
        finally:
            self._stop[0] = True  # Threads are still at work if one has failed, or time has run out.
            pool.shutdown(cancel_futures=True)
            self._stop[0] = False
        if 8 * total > tuning.THREAD_BYTES:
            _give_back()
        return findings

    def _is_heavy(self, words: int) -> bool:
        return tuning.STAGE_COPIES * 8 * words > self.budget.working + tuning.THREAD_BYTES

    def _is_full(self) -> bool:
        used, cap = memory_in_use(), self.machines[0].memory
        if used > 1.5 * cap:
            raise Undecided(f"one bucket of states outgrew the memory cap of {format_bytes(cap)}", "memory")
        return used > self._high_water

    def clear(self) -> None:
        """Give back the memory and the disk, until the next sweep begins."""
        self._layer = self.new_layer(Sorting(0, 1))
        self._pages.close()
        self._idle_spaces: queue.SimpleQueue[Workspace] = queue.SimpleQueue()

    close = clear


def fill(layer: Layer, blocks: Iterable[Block]) -> None:
    space = Workspace()
    for block in blocks:
        layer.extend(split(block, layer.sorting, space))
