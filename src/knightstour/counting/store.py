"""A sweep's layer on one machine: the threads that advance it, and the memory cap that they keep to."""

from __future__ import annotations

import contextlib
import ctypes
import queue
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from knightstour.counting.blocks import split
from knightstour.counting.pages import Layer, Pages
from knightstour.counting.stages import MOST_BUCKETS, Stage, Tally, Task
from knightstour.counting.states import Block, Workspace
from knightstour.model.arrays import Ints
from knightstour.model.errors import InputError, Undecided
from knightstour.model.limits import available_memory, format_bytes

BASE_BYTES = 170 * 10**6  # Python, Numba and the smaller tables.
THREAD_BYTES = 30 * 10**6
_WORKING_SHARE = 1 / 5  # Of the room, kept for the buckets that the threads have in hand.
_LARGEST_PAGE, _SECTOR = 2**18, 2**13
_THREADED_BYTES = 100_000  # A smaller layer is carried in less time than a thread takes to start.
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

    @property
    def bucket_bytes(self) -> int:
        """The heaviest bucket is about twice the average."""
        return min(self.working // (2 * _WORKING_COPIES), 64 * 10**6)

    @property
    def part_words(self) -> int:
        """Each step of a stage may hold a part of this size, and what grows from it."""
        return max(self.working, THREAD_BYTES) // (16 * 8)


def budget(threads: int, memory: int) -> Budget:
    least = BASE_BYTES + 2 * THREAD_BYTES
    if memory < least:
        raise InputError(f"counting needs a memory cap of at least {format_bytes(least)}")
    room = memory - BASE_BYTES
    threads = min(threads, room // (2 * THREAD_BYTES))
    working = int(_WORKING_SHARE * room / threads)
    return Budget(threads, room, working, room - threads * working)


class _Stopped(Exception):
    """Another thread failed, or time ran out."""


class LocalStore:
    """Holds a sweep's layer, and advances it with threads."""

    def __init__(self, threads: int, memory: int, folder: Path | None = None) -> None:
        self.budget, self._memory = budget(threads, memory), memory
        self.threads, self.room, self.bucket_bytes = (
            self.budget.threads,
            self.budget.room,
            self.budget.bucket_bytes,
        )
        # Each bucket has a page open, and those together may take an eighth of the room.
        page_bytes = min(self.room // (8 * MOST_BUCKETS), _LARGEST_PAGE)
        self._pages = Pages(max(1, page_bytes // _SECTOR) * _SECTOR // 8, folder, self._is_full)
        self._layer = Layer(0, self._pages)
        self._spaces: queue.SimpleQueue[Workspace] = queue.SimpleQueue()
        for _ in range(self.threads):
            self._spaces.put(Workspace())
        self._stop = threading.Event()

    @property
    def nbytes(self) -> int:
        return 8 * sum(self._layer.lengths)

    @property
    def disk_bytes(self) -> int:
        """The most that has been on disk at once."""
        return self._pages.file.size

    def words(self) -> Iterator[Ints]:
        return self._layer.words()

    def load(self, blocks: Iterable[Block], stage: Stage) -> None:
        self._layer.clear()
        self._layer, space = Layer(stage.buckets, self._pages), Workspace()
        for block in blocks:
            for bucket, words in split(block, stage.untouched, stage.buckets, space):
                self._layer.add(bucket, words)

    def advance(self, task: Task, tally: Tally) -> Generator[float]:
        """Carry the layer through a stage, yielding the share done now and then."""
        old, self._layer = self._layer, Layer(task.next_buckets, self._pages)
        self._stop.clear()
        if 8 * sum(old.lengths) > THREAD_BYTES:
            _return_freed_memory()
        carried: list[int] = []  # The words of each bucket that is done.
        if 8 * sum(old.lengths) < _THREADED_BYTES:
            yield 0.0
            tally.add(self._carry(task, old, np.flatnonzero(old.lengths).tolist(), carried))
            return
        pool = ThreadPoolExecutor(self.threads)
        waiting = {pool.submit(self._carry, task, old, buckets, carried) for buckets in self._jobs(old)}
        try:
            while waiting:
                finished, waiting = wait(waiting, timeout=0.1, return_when=FIRST_EXCEPTION)
                for job in finished:
                    tally.add(job.result())
                yield sum(carried) / sum(old.lengths)
        finally:
            self._stop.set()
            pool.shutdown(cancel_futures=True)
            old.clear()

    def _jobs(self, layer: Layer) -> list[list[int]]:
        """The largest buckets go first, so that no thread is left with one at the end.

        Memory has room for only one heavy bucket at a time, so those make a single job.
        """
        order = sorted(np.flatnonzero(layer.lengths).tolist(), key=layer.lengths.__getitem__, reverse=True)
        heavy = [bucket for bucket in order if self._is_heavy(layer.lengths[bucket])]
        return [heavy, *([bucket] for bucket in order[len(heavy) :])]

    def _is_heavy(self, words: int) -> bool:
        return _WORKING_COPIES * 8 * words > max(self.budget.working, THREAD_BYTES)

    def _carry(self, task: Task, layer: Layer, buckets: list[int], carried: list[int]) -> Tally:
        tally, space = Tally(), self._spaces.get()
        try:
            for bucket in buckets:
                self._carry_bucket(task, layer.take(bucket, space), space, tally)
                carried.append(layer.lengths[bucket])
                if self._is_heavy(layer.lengths[bucket]):  # Give its room back.
                    space = Workspace()
                    _return_freed_memory()
        finally:
            self._spaces.put(space)
        return tally

    def _carry_bucket(self, task: Task, words: Ints, space: Workspace, tally: Tally) -> None:
        for goal, records in task.run(words, space, tally, self._check):
            self._layer.add(goal, records)

    def _check(self) -> None:
        if self._stop.is_set():
            raise _Stopped

    def _is_full(self) -> bool:
        used = memory_in_use()
        if used > 1.5 * self._memory:
            raise Undecided(
                f"one bucket of states outgrew the memory cap of {format_bytes(self._memory)}", "memory"
            )
        return used > BASE_BYTES + self.budget.layer_room

    def close(self) -> None:
        self._layer.clear()
        self._pages.close()
        while not self._spaces.empty():
            self._spaces.get()
