"""Layers of states spread over a Dask cluster, with the same buckets and kernel as on one machine.

Each worker thread owns a share of the buckets. A stage is one task a share. Once the sizes of the new
buckets are known, they are dealt into even shares, and each result is cut into a parcel for each share. Dask
moves the parcels, and works out again whatever a lost worker held.
"""

import contextlib
import heapq
import logging
import pickle
import threading
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knightstour.outcome.errors import InputError, Undecided, quoted
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.sources import fingerprint
from knightstour.sweep import tuning
from knightstour.sweep.records import Block, Sorting, Workspace, split
from knightstour.sweep.schedule import Budget
from knightstour.sweep.stores import Findings, StageTask, Tick

Parcel = dict[int, Ints]  # The records of some buckets.
WORKER_WAIT_SECONDS = 30
_CONNECT_SECONDS = 5


def _carry(task: StageTask, *parcels: Parcel) -> tuple[Parcel, tuple[Findings, Counter[int]]]:
    """On a worker: the share's states after the stage, with the findings and the bytes of the new buckets."""
    space, findings = Workspace(), Findings()
    pieces = defaultdict(list)
    for bucket in {bucket for parcel in parcels for bucket in parcel}:
        words = np.concatenate([parcel[bucket] for parcel in parcels if bucket in parcel])
        for goal, records in task.run(words, space, findings):
            pieces[goal].append(records.copy())
    outgoing = {goal: np.concatenate(pieces.pop(goal)) for goal in list(pieces)}
    return outgoing, (findings, Counter({goal: words.nbytes for goal, words in outgoing.items()}))


def _pick(buckets: list[int], result: tuple[Parcel, object]) -> Parcel:
    return {bucket: result[0][bucket] for bucket in buckets if bucket in result[0]}


def _summary(result: tuple[Parcel, object]) -> object:
    return result[1]


def _dealt(sizes: Counter[int], count: int) -> list[list[int]]:
    """The buckets in up to `count` even shares: each, from the largest down, joins the lightest."""
    shares: list[tuple[int, list[int]]] = [(0, []) for _ in range(min(count, len(sizes)))]
    for bucket, size in sizes.most_common():
        load, buckets = shares[0]
        heapq.heapreplace(shares, (load + size, [*buckets, bucket]))
    return [buckets for _, buckets in shares]


def _guard(module: str, ours: str) -> Callable[..., Any]:
    """A function that runs a pickled call, unless the worker's copy of that module differs from ours.

    Being nested, it travels as code and not by name. So it runs as it stands here, whatever the worker has
    installed. It must use no name from this file.
    """

    def guarded(call: bytes, *inputs: Any) -> Any:
        import pickle

        from distributed import get_worker

        try:
            from knightstour.runtime.sources import fingerprint

            theirs = fingerprint(module)
        except ImportError:
            theirs = None
        if theirs != ours:
            raise ImportError("another version", name=module, path=get_worker().address)
        function, arguments = pickle.loads(call)
        return function(*arguments, *inputs)

    return guarded


class ClusterStore:
    """`scheduler` is an address, or a `distributed.Client`, which stays open afterwards."""

    disk_bytes = 0  # On this machine. The workers do their own spilling.

    def __init__(self, scheduler: Any, clock: Clock) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a cluster needs Dask: install knightstour with its extra [cluster]") from None
        self._dask, self._clock = distributed, clock
        self._guarded = _guard(__name__, fingerprint(__name__))
        self._shares: list[list[Any]] = []
        self.nbytes = 0
        self._closing = contextlib.ExitStack()
        try:
            self._client = (
                scheduler if isinstance(scheduler, distributed.Client) else self._connect(scheduler)
            )
            self._enrol()
        except BaseException:
            self.close()
            raise

    def _connect(self, address: object) -> Any:
        if not (isinstance(address, str) and address.strip()):
            raise InputError(f"a scheduler is an address or a distributed.Client, not {quoted(address)}")
        # Dask logs each lost connection with a traceback. What matters of that reaches the user as an error.
        for name in ("distributed", "tornado.application"):
            log = logging.getLogger(name)
            self._closing.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
        self._closing.callback(client.close)
        return client

    def _enrol(self) -> None:
        """Share the work among the workers that are there now."""
        with contextlib.suppress(TimeoutError):
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        if not workers:
            raise InputError("the Dask scheduler has no workers")
        self._homes = [address for address in sorted(workers) for _ in range(workers[address]["nthreads"])]
        self.threads = len(self._homes)
        limits = [worker["memory_limit"] or 2**62 for worker in workers.values()]
        self.budget = Budget(self.threads, min(limits), tuning.WORKER_BYTES, sum(limits))

    def _submit(self, share: int | None, function: Any, arguments: tuple[Any, ...], *inputs: Any) -> Any:
        """With no share, it runs where its input lies, so that the whole of a result never moves."""
        home = (
            {}
            if share is None
            else {"workers": [self._homes[share % self.threads]], "allow_other_workers": True}
        )
        key = f"knightstour{function.__name__}-{uuid.uuid4().hex}"
        return self._client.submit(
            self._guarded, pickle.dumps((function, arguments)), *inputs, key=key, **home
        )

    def load(self, blocks: Iterable[Block], sorting: Sorting) -> None:
        """The states travel inside tasks, not as scattered data, so that Dask can send them again."""
        self._shares, self.nbytes, space = [[] for _ in range(self.threads)], 0, Workspace()
        for block in blocks:
            parcels: list[Parcel] = [{} for _ in self._shares]
            for bucket, words in split(block, sorting, space):
                parcels[bucket % self.threads][bucket] = words
                self.nbytes += words.nbytes
            for share, parcel in enumerate(parcels):
                self._shares[share].append(self._submit(share, dict, (parcel,)))

    def words(self) -> Iterator[Ints]:
        for parcels in self._shares:
            for parcel in parcels:
                yield from self._awaited(parcel.result, self._clock.check).values()

    def advance(self, tasks: Sequence[StageTask], findings: Findings, tick: Tick) -> None:
        (task,) = tasks  # A cluster's budget asks for no relays.
        if task.next_sorting.buckets > 1 and self.threads > 1:
            buckets = max(task.next_sorting.buckets, tuning.BUCKETS_A_SHARE * self.threads)
            task = replace(task, next_sorting=task.next_sorting._replace(buckets=buckets))
        results = [
            self._submit(share, _carry, (task,), *parcels) for share, parcels in enumerate(self._shares)
        ]
        summaries = [self._submit(None, _summary, (), result) for result in results]
        self._shares, sizes = [], Counter[int]()
        try:
            for done, summary in enumerate(summaries):
                part, new_sizes = self._awaited(summary.result, partial(tick, done / len(summaries)))
                findings.add(part)
                sizes.update(new_sizes)
            tick(1.0)
            self.nbytes = sizes.total()
            count = self.threads * (1 + self.nbytes // (tuning.SHARE_BYTES * self.threads))
            self._shares = [
                [self._submit(None, _pick, (buckets,), result) for result in results]
                for buckets in _dealt(sizes, count)
            ]
        finally:
            results.clear()  # An exception keeps this frame alive, and with it a whole layer on the workers.
            summaries.clear()

    def _awaited(self, call: Callable[[], Any], meanwhile: Callable[[], None]) -> Any:
        """The call's answer, unless the cluster fails, or has had no worker for too long."""
        answer, last_seen, census = _in_background(call), time.monotonic(), None
        while not wait([answer], timeout=0.2).done:
            census = census or _in_background(self._client.nthreads)
            if census.done():
                if not census.exception() and census.result():
                    last_seen = time.monotonic()
                census = None
            alone = time.monotonic() - last_seen
            if alone > WORKER_WAIT_SECONDS:
                text = f"the cluster lost its last worker, and none joined within {WORKER_WAIT_SECONDS} s"
                raise Undecided(text, "cluster")
            if alone > 2:
                self._clock.check()
                report(f"the cluster has no worker: waiting up to {WORKER_WAIT_SECONDS} s for one")
            else:
                meanwhile()
        try:
            return answer.result()
        except ImportError as error:
            if error.name != __name__:
                raise
            raise InputError(
                f"the Dask worker at {error.path} has another version of knightstour, or none. "
                "Install the same version on every machine, and restart the workers"
            ) from None
        except (self._dask.KilledWorker, self._dask.CancelledError, OSError) as error:
            raise Undecided(f"the cluster failed: {str(error).splitlines()[0]}", "cluster") from None

    def close(self) -> None:
        self._shares = []
        self._closing.close()


def _in_background(call: Callable[[], Any]) -> Future[Any]:
    """Dask's calls can block for ever. In a thread of their own they stop neither the clock nor the exit."""
    answer: Future[Any] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return answer
