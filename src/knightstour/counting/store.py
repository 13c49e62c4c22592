"""Layers of states on one machine: in memory while they fit the cap, and on disk beyond it."""

from __future__ import annotations

import contextlib
import ctypes
import errno
import io
import queue
import shutil
import tempfile
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path
from typing import IO

import psutil

from knightstour.counting.stages import BLOCK_STATES, Stage, Tally, Task
from knightstour.counting.states import Block, Workspace, batches, joined, read_block, split, write_block
from knightstour.model.errors import InputError, Undecided
from knightstour.model.limits import available_memory, format_bytes

_BASE_BYTES = 170 * 10**6  # Python, Numba and the smaller tables.
_THREAD_BYTES = 100 * BLOCK_STATES
_WORKING_BYTES = 50  # For each state of a bucket that will not divide, while it is being carried.
_DISK_RESERVE = 2 * 10**8


def memory_in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def _return_freed_memory() -> None:
    """glibc keeps freed blocks for reuse, where they count against the cap but serve no large array."""
    with contextlib.suppress(AttributeError, OSError, TypeError):  # Another C library.
        ctypes.CDLL(None).malloc_trim(0)


def default_memory(share: float = 0.7) -> int:
    """A cap that leaves room for the rest of the machine."""
    return memory_in_use() + int(share * available_memory())


def least_memory(threads: int) -> int:
    return _BASE_BYTES + 2 * threads * _THREAD_BYTES


class _Stopped(Exception):
    """Another thread failed, or time ran out."""


class _Layer:
    """For each bucket, its blocks, or where they lie in the layer's spill file."""

    def __init__(self, buckets: int, folder: Path | None) -> None:
        self.buckets: list[list[Block | int]] = [[] for _ in range(buckets)]
        self.sizes = [0] * buckets
        self._folder = folder
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()

    def add(self, parts: dict[int, Block], spill: bool) -> None:
        with self._lock:
            entries: Iterable[Block | int] = parts.values()
            if spill and parts:
                entries = self._spilled(parts.values())
            for (bucket, block), entry in zip(parts.items(), entries, strict=True):
                self.buckets[bucket].append(entry)
                self.sizes[bucket] += block.states

    def _spilled(self, blocks: Iterable[Block]) -> list[int]:
        folder = self._folder or tempfile.gettempdir()
        try:
            # A file with no name vanishes however the process ends.
            self._file = file = self._file or tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
            if shutil.disk_usage(folder).free < _DISK_RESERVE:
                raise OSError(errno.ENOSPC, "No space left on device")
            places = []
            for block in blocks:
                places.append(file.seek(0, io.SEEK_END))
                write_block(block, file)
            file.flush()
        except OSError as error:
            raise Undecided(
                f"memory is full, and states cannot go to {folder}: {error.strerror}", "memory"
            ) from None
        return places

    def load(self, entry: Block | int) -> Block:
        if isinstance(entry, Block):
            return entry
        assert self._file
        with self._lock:
            self._file.seek(entry)
            return read_block(self._file)

    def take(self, bucket: int) -> Iterator[Block]:
        while self.buckets[bucket]:
            yield self.load(self.buckets[bucket].pop())

    def close(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):  # Closing flushes, which fails on a full disk.
                self._file.close()


class LocalStore:
    """Holds a sweep's layer, and advances it with threads."""

    def __init__(self, threads: int, memory: int, folder: Path | None = None) -> None:
        if memory < least_memory(1):
            raise InputError(f"counting needs a memory cap of at least {format_bytes(least_memory(1))}")
        self.hands = max(count for count in range(1, threads + 1) if least_memory(count) <= memory)
        self.room = memory - _BASE_BYTES
        self.bucket_states = max(BLOCK_STATES // 2, min(8_000_000, self.room // (400 * self.hands)))
        # Each thread needs room for the bucket in its hands, beyond what the layers hold.
        self._spill_above = memory - self.hands * (_THREAD_BYTES // 2 + 24 * self.bucket_states)
        self._memory = memory
        self._folder = folder
        self._layer = _Layer(0, folder)
        self._spaces: queue.SimpleQueue[Workspace] = queue.SimpleQueue()
        for _ in range(self.hands):
            self._spaces.put(Workspace())
        self._stop = threading.Event()
        self._heavy = threading.Lock()

    @property
    def states(self) -> int:
        return sum(self._layer.sizes)

    def blocks(self) -> Iterator[Block]:
        return (self._layer.load(entry) for bucket in self._layer.buckets for entry in bucket)

    def load(self, blocks: Iterable[Block], stage: Stage) -> None:
        self._layer.close()
        self._layer, space = _Layer(stage.buckets, self._folder), Workspace()
        for batch in batches(blocks, BLOCK_STATES):
            self._layer.add(split(joined(batch, space), stage.still, stage.buckets, space), self._is_full())

    def advance(self, task: Task, tally: Tally) -> Generator[float]:
        """Carry the layer through a stage, yielding the share done now and then."""
        old, self._layer = self._layer, _Layer(task.next_buckets, self._folder)
        # The largest buckets go first, so that no thread is left with one at the end.
        order = sorted(range(len(old.sizes)), key=old.sizes.__getitem__, reverse=True)
        pool = ThreadPoolExecutor(self.hands)
        self._stop.clear()
        if memory_in_use() > self._spill_above:
            _return_freed_memory()
        jobs = {pool.submit(self._carry, task, old, bucket): bucket for bucket in order}
        waiting, total = set(jobs), max(1, sum(old.sizes))
        try:
            while waiting:
                finished, waiting = wait(waiting, timeout=0.1, return_when=FIRST_EXCEPTION)
                for job in finished:
                    tally.add(job.result())
                yield 1 - sum(old.sizes[jobs[job]] for job in waiting) / total
        finally:
            self._stop.set()
            pool.shutdown(cancel_futures=True)
            old.close()

    def _carry(self, task: Task, layer: _Layer, bucket: int) -> Tally:
        # Buckets are uneven. Under a tight cap the heaviest take turns, and give their room back.
        heavy = _WORKING_BYTES * layer.sizes[bucket] * self.hands > self.room / 2
        tally, space = Tally(), self._spaces.get()
        try:
            with self._heavy if heavy else contextlib.nullcontext():
                if heavy:
                    _return_freed_memory()
                for parts in task.run(layer.take(bucket), space, tally, self._check):
                    self._layer.add(parts, self._is_full())
                if heavy:
                    space = Workspace()
        finally:
            self._spaces.put(space)
        return tally

    def _check(self) -> None:
        if self._stop.is_set():
            raise _Stopped

    def _is_full(self) -> bool:
        used = memory_in_use()
        if used > 1.5 * self._memory:
            raise Undecided(
                f"one bucket of states outgrew the memory cap of {format_bytes(self._memory)}", "memory"
            )
        return used > self._spill_above

    def close(self) -> None:
        self._layer.close()
