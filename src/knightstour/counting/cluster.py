"""Layers of states spread over a Dask cluster, with the same buckets and kernel as on one machine.

Each worker thread owns a share of the buckets. A stage is one task a share. Once the sizes of the new
buckets are known, they are dealt into even shares, and each result is cut into a parcel for each share. Dask
moves the parcels, and works out again whatever a lost worker held.
"""

from __future__ import annotations

import contextlib
import heapq
import uuid
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from operator import getitem
from typing import Any

import numpy as np

from knightstour.counting.stages import BLOCK_STATES, Stage, Tally, Task
from knightstour.counting.states import Block, Workspace, batches, joined, split
from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock, report
from knightstour.model.errors import InputError, Undecided, quoted

Parcel = dict[int, list[Block]]
_CONNECT_SECONDS = 5
_SHARE_STATES = 40_000_000  # A thread takes its buckets in several tasks beyond this.
_BUCKETS_A_THREAD = 16  # Shares are fixed before they run, so they need small buckets to come out even.


def _carry(task: Task, *parcels: Parcel) -> tuple[Parcel, tuple[Tally, Counter[int]]]:
    """On a worker: the share's states after the stage, with the tally and the sizes of the new buckets."""
    space, tally, sizes = Workspace(), Tally(), Counter[int]()
    outgoing: Parcel = defaultdict(list)
    for bucket in {bucket for parcel in parcels for bucket in parcel}:
        blocks = [block for parcel in parcels for block in parcel.get(bucket, [])]
        for parts in task.run(blocks, space, tally, lambda: None):
            for goal, block in parts.items():
                outgoing[goal].append(block)
                sizes[goal] += block.states
    return {goal: _fewer(blocks) for goal, blocks in outgoing.items()}, (tally, sizes)


def _pick(result: tuple[Parcel, object], buckets: Ints) -> Parcel:
    return {bucket: result[0][bucket] for bucket in buckets.tolist() if bucket in result[0]}


def _dealt(sizes: Counter[int], count: int) -> list[Ints]:
    """The buckets in up to `count` even shares: each, from the largest down, joins the lightest."""
    shares: list[tuple[int, list[int]]] = [(0, []) for _ in range(min(count, len(sizes)))]
    for bucket, size in sizes.most_common():
        load, buckets = shares[0]
        heapq.heapreplace(shares, (load + size, [*buckets, bucket]))
    return [np.array(buckets) for _, buckets in shares]


def _fewer(blocks: list[Block]) -> list[Block]:
    """Many small arrays travel slowly, so join those that are stored alike."""
    alike = defaultdict(list)
    while blocks:
        block = blocks.pop()
        alike[block.counts.dtype, block.counts.shape[1]].append(block)
    runs = (run for same in alike.values() for run in batches(same, BLOCK_STATES))
    return [Block(*map(np.concatenate, zip(*run, strict=True))) if len(run) > 1 else run[0] for run in runs]


def _parcel(parts: dict[int, Block], share: int, shares: int) -> Parcel:
    return {bucket: [block] for bucket, block in parts.items() if bucket % shares == share}


class ClusterStore:
    """`scheduler` is an address, or a `distributed.Client`, which stays open afterwards."""

    bucket_states = 4_000_000

    def __init__(self, scheduler: Any, clock: Clock) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a cluster needs Dask: install knightstour with its extra [cluster]") from None
        self._dask, self._clock = distributed, clock
        self._ours = not isinstance(scheduler, distributed.Client)
        if self._ours and not (isinstance(scheduler, str) and scheduler.strip()):
            raise InputError(f"a scheduler is an address or a distributed.Client, not {quoted(scheduler)}")
        try:
            options = {"timeout": _CONNECT_SECONDS, "set_as_default": False}
            self._client = distributed.Client(scheduler, **options) if self._ours else scheduler
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(scheduler)}: {error}") from None
        self._shares: list[list[Any]] = []
        self.states = 0
        with contextlib.suppress(TimeoutError):
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        self._threads = [
            address for address, worker in sorted(workers.items()) for _ in range(worker["nthreads"])
        ]
        if not self._threads:
            self.close()
            raise InputError("the Dask scheduler has no workers")
        self.hands = len(self._threads)
        self.room = min(worker["memory_limit"] or 2**62 for worker in workers.values())

    def _submit(self, share: int, function: Any, *arguments: Any) -> Any:
        home = {"workers": [self._threads[share % self.hands]], "allow_other_workers": True}
        return self._client.submit(function, *arguments, key=f"knightstour-{uuid.uuid4().hex}", **home)

    def _take(self, function: Any, result: Any, part: object) -> Any:
        """Part of a result. With no home, this runs where the result lies, so the whole of it never moves."""
        return self._client.submit(function, result, part, key=f"parcel-{uuid.uuid4().hex}")

    def load(self, blocks: Iterable[Block], stage: Stage) -> None:
        """The states travel inside tasks, not as scattered data, so that Dask can send them again."""
        self._shares, self.states, space = [[] for _ in range(self.hands)], 0, Workspace()
        for batch in batches(blocks, BLOCK_STATES):
            parts = split(joined(batch, space), stage.still, stage.buckets, space)
            self.states += sum(block.states for block in batch)
            for share, parcels in enumerate(self._shares):
                parcels.append(self._submit(share, _Sealed(_parcel(parts, share, self.hands))))

    def blocks(self) -> Iterator[Block]:
        for parcels in self._shares:
            for parcel in parcels:
                for blocks in self._result(parcel).values():
                    yield from blocks

    def advance(self, task: Task, tally: Tally) -> Generator[float]:
        if task.next_buckets > 1 and self.hands > 1:
            task = replace(task, next_buckets=max(task.next_buckets, _BUCKETS_A_THREAD * self.hands))
        results = [self._submit(share, _carry, task, *parcels) for share, parcels in enumerate(self._shares)]
        summaries = [self._take(getitem, result, 1) for result in results]
        self._shares, sizes = [], Counter[int]()
        for done, summary in enumerate(summaries):
            yield done / len(summaries)
            while not self._is_ready(summary):
                yield done / len(summaries)
            part, more = self._result(summary)
            tally.add(part)
            sizes += more
        self.states = sizes.total()
        count = self.hands * (1 + self.states // (_SHARE_STATES * self.hands))
        self._shares = [
            [self._take(_pick, result, buckets) for result in results] for buckets in _dealt(sizes, count)
        ]
        results.clear()  # Dask's timeouts keep this frame alive, and with it a whole layer on the workers.

    def _is_ready(self, future: Any) -> bool:
        try:
            self._dask.wait([future], timeout=0.2)
        except TimeoutError:
            return False
        except self._dask.CancelledError:
            pass  # Asking for its result says so.
        return True

    def _result(self, future: Any) -> Any:
        while not self._is_ready(future):
            self._clock.check()
            report("waiting for the cluster")
        try:
            return future.result()
        except (self._dask.KilledWorker, self._dask.CancelledError, OSError) as error:
            raise Undecided(f"the cluster failed: {error}", "cluster") from None

    def close(self) -> None:
        self._shares = []
        if self._ours:
            self._client.close()


class _Sealed:
    """A task that returns its parcel. Dask would search a bare dictionary for futures, and rebuild it."""

    def __init__(self, parcel: Parcel) -> None:
        self._parcel = parcel

    def __call__(self) -> Parcel:
        return self._parcel
