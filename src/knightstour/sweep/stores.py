"""Carrying a layer through its stages: one bucket anywhere, and all of them by threads under a memory cap."""

import contextlib
import ctypes
import os
import queue
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil

from knightstour.outcome.errors import Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.machine import available_memory, format_bytes
from knightstour.sweep import tuning
from knightstour.sweep.pages import Layer, Pages
from knightstour.sweep.ranks import TABLES
from knightstour.sweep.records import Block, Sorting, Workspace, block_of, sorted_by_bucket, split
from knightstour.sweep.schedule import Stage, budget, untouched_by
from knightstour.sweep.step import SlotMirror, Step, folded, take_step

Tick = Callable[[float], None]  # A store calls it now and then with the share done. It may raise.
_SECTOR = 2**13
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
        tables, steps = TABLES.covering(self.tabled_ends), self.stage.steps

        def carried(block: Block, done: int) -> Iterator[Block]:
            if done == len(steps):
                yield from folded(block, self.fold, tables, space) if self.fold else [block]
                return
            for part in _parts(block, steps[done:]):
                if space.stop[0]:
                    return
                tight = done + 1 == len(steps)
                after = take_step(part, steps[done], tables, space, findings.totals, f"step {done}", tight)
                findings.states[self.stage.first + done] += int(after.sizes.sum())
                yield from carried(after, done + 1)

        for block in carried(block_of(words), 0):
            yield from split(block, self.next_sorting, space)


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


def _return_freed_memory() -> None:
    """glibc keeps freed blocks for reuse, where they count against the cap but serve no large array."""
    with contextlib.suppress(AttributeError, OSError, TypeError):  # Another C library.
        ctypes.CDLL(None).malloc_trim(0)


def default_memory(share: float = 0.7) -> int:
    """A cap that leaves room for the rest of the machine."""
    return memory_in_use() + int(share * available_memory())


class LocalStore:
    """Holds a sweep's layer, and advances it with threads."""

    def __init__(self, threads: int, memory: int, folder: Path | None = None) -> None:
        self.budget, self._memory = budget(threads, memory), memory
        # Each bucket has a page open, and those together may take an eighth of the room.
        page_bytes = min(self.budget.room // (8 * tuning.MOST_BUCKETS), tuning.LARGEST_PAGE)
        self._pages = Pages(max(1, page_bytes // _SECTOR) * _SECTOR // 8, folder, self._is_full)
        self._layer = Layer(Sorting(0, 1), self._pages)
        self._stop = np.zeros(1, np.bool_)
        self._idle_spaces: queue.SimpleQueue[Workspace] = queue.SimpleQueue()
        for _ in range(self.budget.threads):
            self._idle_spaces.put(Workspace(self._stop))

    @property
    def nbytes(self) -> int:
        return 8 * sum(self._layer.lengths)

    @property
    def disk_bytes(self) -> int:
        """The most that has been on disk at once."""
        return self._pages.file.size

    def words(self) -> Iterator[Ints]:
        return self._layer.words()

    def load(self, blocks: Iterable[Block], sorting: Sorting) -> None:
        self._layer.close()
        self._layer, space = Layer(sorting, self._pages), Workspace()
        for block in blocks:
            self._layer.extend(split(block, sorting, space))

    def advance(self, tasks: Sequence[StageTask], findings: Findings, tick: Tick) -> None:
        """Carry each group of the layer through the stages, by way of layers of its own."""
        old, total, done = self._layer, sum(self._layer.lengths), 0.0
        steps = tasks[-1].stage.end - tasks[0].stage.first
        self._layer = Layer(tasks[-1].next_sorting, self._pages)
        if 8 * total > tuning.THREAD_BYTES:
            _return_freed_memory()

        def tick_within_stage(share: float) -> None:
            tick(done + share * weight)

        with contextlib.ExitStack() as stack:
            stack.callback(old.close)
            for group in sorted(old.groups, key=old.words_in, reverse=True):
                source, buckets = old, group
                for task in tasks:
                    goal = self._layer if task is tasks[-1] else Layer(task.next_sorting, self._pages)
                    if goal is not self._layer:
                        stack.callback(goal.close)
                    weight = old.words_in(group) / total * len(task.stage.steps) / steps
                    findings.add(self._carry(task, source, buckets, goal, tick_within_stage))
                    if goal is not self._layer:  # The next group is smaller, so this memory will do for it.
                        self._layer.spare_words = sum(goal.lengths)
                    source, buckets, done = goal, goal.groups[0], done + weight

    def _carry(self, task: StageTask, source: Layer, buckets: list[int], goal: Layer, tick: Tick) -> Findings:
        """These buckets through one stage."""
        carried: list[int] = []

        def carry(job: list[int]) -> Findings:
            found, space = Findings(), self._idle_spaces.get()
            try:
                for bucket in job:
                    if self._stop[0]:
                        break
                    goal.extend(task.run(source.take(bucket, space), space, found))
                    carried.append(bucket)
                    if self._is_heavy(source.lengths[bucket]):
                        space.clear()
                        _return_freed_memory()
            finally:
                self._idle_spaces.put(space)
            return found

        findings, total = Findings(), source.words_in(buckets)
        if 8 * total < tuning.THREADED_BYTES:
            tick(0.0)
            return carry([bucket for bucket in buckets if source.lengths[bucket]])
        pool = ThreadPoolExecutor(self.budget.threads)
        waiting = {pool.submit(carry, job) for job in self._jobs(source, buckets)}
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
        return findings

    def _jobs(self, layer: Layer, buckets: Sequence[int]) -> list[list[int]]:
        """The largest buckets go first, so that no thread is left with one at the end.

        Memory has room for only one heavy bucket at a time, so those make a single job.
        """
        order = sorted(filter(layer.lengths.__getitem__, buckets), key=lambda bucket: -layer.lengths[bucket])
        heavy = [bucket for bucket in order if self._is_heavy(layer.lengths[bucket])]
        return [heavy, *([bucket] for bucket in order[len(heavy) :])]

    def _is_heavy(self, words: int) -> bool:
        return tuning.WORKING_COPIES * 8 * words > max(self.budget.working, tuning.THREAD_BYTES)

    def _is_full(self) -> bool:
        used = memory_in_use()
        if used > 1.5 * self._memory:
            raise Undecided(
                f"one bucket of states outgrew the memory cap of {format_bytes(self._memory)}", "memory"
            )
        return used > tuning.BASE_BYTES + self.budget.layer_room

    def close(self) -> None:
        self._layer.close()
        self._pages.close()
        self._idle_spaces = queue.SimpleQueue()
