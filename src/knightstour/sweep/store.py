"""A sweep's layer on one machine: the threads that advance it, and the memory cap that they keep to."""

from __future__ import annotations

import contextlib
import ctypes
import math
import queue
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from knightstour.outcome.errors import InputError, Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.machine import available_memory, format_bytes
from knightstour.sweep.blocks import Sorting, split
from knightstour.sweep.pages import Layer, Pages
from knightstour.sweep.stages import MOST_BUCKETS, Tally, Task
from knightstour.sweep.states import Block, Workspace

BASE_BYTES = 170 * 10**6  # Python, Numba and the smaller tables.
THREAD_BYTES = 30 * 10**6
_WORKING_SHARE = 1 / 5  # Of the room, kept for the buckets that the threads have in hand.
_LARGEST_PAGE, _SECTOR = 2**18, 2**13
_THREADED_BYTES = 100_000  # A smaller layer is carried in less time than a thread takes to start.
_RELAY_BYTES_A_THREAD = 500 * 10**6  # A group of a smaller layer would leave threads idle.
_WORKING_COPIES = 3  # A bucket in hand takes that many times its stored size.


def memory_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def _return_freed_memory() -> None:
    """glibc keeps freed blocks for reuse, where they count against the cap but serve no large array."""
    with contextlib.suppress(AttributeError, OSError, TypeError):  # Another C library.
        ctypes.CDLL(None).malloc_trim(0)


def default_memory(share: float = 0.7) -> int:
    """A cap that leaves room for the rest of the machine."""
    return memory_in_use() + int(share * available_memory())


@dataclass(frozen=True)
class Budget:
    """How a memory cap is shared out. All are bytes but `threads`."""

    threads: int
    room: int  # On one machine, beyond the program itself.
    working: int  # For each thread, beyond what the layers hold.
    layer_room: int  # On all machines together.
    relay_bytes: float = math.inf  # A larger layer is better not kept whole.

    @property
    def bucket_bytes(self) -> int:
        """The heaviest bucket is about twice the average."""
        return min(self.working // (2 * _WORKING_COPIES), 64 * 10**6)


def budget(threads: int, memory: int) -> Budget:
    least = BASE_BYTES + 2 * THREAD_BYTES
    if memory < least:
        raise InputError(f"counting needs a memory cap of at least {format_bytes(least)}")
    room = memory - BASE_BYTES
    threads = min(threads, room // (2 * THREAD_BYTES))
    working = int(_WORKING_SHARE * room / threads)
    layer_room = room - threads * working
    return Budget(threads, room, working, layer_room, min(layer_room / 2, threads * _RELAY_BYTES_A_THREAD))


@dataclass(frozen=True)
class _Leg:
    """One group's way through one stage."""

    task: Task
    source: Layer
    goal: Layer
    carried: list[int] = field(default_factory=list)  # The buckets that are done.


class LocalStore:
    """Holds a sweep's layer, and advances it with threads."""

    def __init__(self, threads: int, memory: int, folder: Path | None = None) -> None:
        self.budget, self._memory = budget(threads, memory), memory
        # Each bucket has a page open, and those together may take an eighth of the room.
        page_bytes = min(self.budget.room // (8 * MOST_BUCKETS), _LARGEST_PAGE)
        self._pages = Pages(max(1, page_bytes // _SECTOR) * _SECTOR // 8, folder, self._is_full)
        self._layer, self._groups = Layer(0, self._pages), 1
        self._spaces = [Workspace() for _ in range(self.budget.threads)]
        self._idle_spaces: queue.SimpleQueue[Workspace] = queue.SimpleQueue()
        for space in self._spaces:
            self._idle_spaces.put(space)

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
        self._layer, self._groups, space = self._new_layer(sorting), sorting.groups, Workspace()
        for block in blocks:
            for bucket, words in split(block, sorting, space):
                self._layer.add(bucket, words)

    def _new_layer(self, sorting: Sorting) -> Layer:
        return Layer(sorting.groups * sorting.buckets, self._pages)

    def advance(self, tasks: Sequence[Task], tally: Tally) -> Generator[float]:
        """Carry each group of the layer through the stages, yielding the share done now and then."""
        old, total, done = self._layer, sum(self._layer.lengths), 0.0
        groups = np.arange(len(old.lengths)).reshape(self._groups, -1).tolist()
        self._layer, self._groups = self._new_layer(tasks[-1].next_sorting), tasks[-1].next_sorting.groups
        if 8 * total > THREAD_BYTES:
            _return_freed_memory()
        with contextlib.closing(old):
            for group in sorted(groups, key=old.words_in, reverse=True):
                weight = old.words_in(group) / total
                with contextlib.closing(self._relay(tasks, old, group, tally)) as shares:
                    yield from (done + weight * share for share in shares)
                done += weight

    def _relay(
        self, tasks: Sequence[Task], source: Layer, buckets: Sequence[int], tally: Tally
    ) -> Generator[float]:
        """One group, by way of layers of its own."""
        first, steps = tasks[0].stage.first, tasks[-1].stage.end - tasks[0].stage.first
        with contextlib.ExitStack() as stack:
            goals = [self._new_layer(task.next_sorting) for task in tasks[:-1]]
            for goal in goals:
                stack.callback(goal.close)
            for task, goal in zip(tasks, [*goals, self._layer], strict=True):
                shares = stack.enter_context(
                    contextlib.closing(self._run(_Leg(task, source, goal), buckets, tally))
                )
                for share in shares:
                    yield (task.stage.first - first + share * len(task.stage.steps)) / steps
                if goal is not self._layer:  # The next group is smaller, so this one's memory will do for it.
                    self._layer.spare_words = sum(goal.lengths)
                source, buckets = goal, range(len(goal.lengths))

    def _run(self, leg: _Leg, buckets: Sequence[int], tally: Tally) -> Generator[float]:
        total = leg.source.words_in(buckets)
        if 8 * total < _THREADED_BYTES:
            yield 0.0
            tally.add(self._carry(leg, [bucket for bucket in buckets if leg.source.lengths[bucket]]))
            return
        pool = ThreadPoolExecutor(self.budget.threads)
        waiting = {pool.submit(self._carry, leg, job) for job in self._jobs(leg.source, buckets)}
        try:
            while waiting:
                finished, waiting = wait(waiting, timeout=0.1, return_when=FIRST_EXCEPTION)
                for job in finished:
                    tally.add(job.result())
                yield leg.source.words_in(leg.carried) / total
        finally:
            self._set_stop(True)  # Threads are still at work if one has failed, or time has run out.
            pool.shutdown(cancel_futures=True)
            self._set_stop(False)

    def _set_stop(self, stop: bool) -> None:
        for space in self._spaces:
            space.stop[0] = stop

    def _jobs(self, layer: Layer, buckets: Sequence[int]) -> list[list[int]]:
        """The largest buckets go first, so that no thread is left with one at the end.

        Memory has room for only one heavy bucket at a time, so those make a single job.
        """
        order = sorted(filter(layer.lengths.__getitem__, buckets), key=lambda bucket: -layer.lengths[bucket])
        heavy = [bucket for bucket in order if self._is_heavy(layer.lengths[bucket])]
        return [heavy, *([bucket] for bucket in order[len(heavy) :])]

    def _is_heavy(self, words: int) -> bool:
        return _WORKING_COPIES * 8 * words > max(self.budget.working, THREAD_BYTES)

    def _carry(self, leg: _Leg, buckets: list[int]) -> Tally:
        tally, space = Tally(), self._idle_spaces.get()
        try:
            for bucket in buckets:
                if space.stop[0]:
                    break
                self._carry_bucket(leg, bucket, space, tally)
                if self._is_heavy(leg.source.lengths[bucket]):
                    space.clear()
                    _return_freed_memory()
        finally:
            self._idle_spaces.put(space)
        return tally

    def _carry_bucket(self, leg: _Leg, bucket: int, space: Workspace, tally: Tally) -> None:
        for goal, words in leg.task.run(leg.source.take(bucket, space), space, tally):
            leg.goal.add(goal, words)
        leg.carried.append(bucket)

    def _is_full(self) -> bool:
        used = memory_in_use()
        if used > 1.5 * self._memory:
            raise Undecided(
                f"one bucket of states outgrew the memory cap of {format_bytes(self._memory)}", "memory"
            )
        return used > BASE_BYTES + self.budget.layer_room

    def close(self) -> None:
        self._layer.close()
        self._pages.close()
        for space in self._spaces:
            space.clear()
