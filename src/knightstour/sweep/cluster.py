"""A sweep on a Dask cluster: the schedule of one machine, with the workers' threads in place of its own.

States stay on the worker that made them, in memory or on its disk (shares.py). Whoever is given a bucket
fetches its pieces straight from the others. This process knows only their sizes, and hands out the work.
All workers take each group of a relay together, so that its widest layers fit their memory between them.
"""

import itertools
import math
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.sweep import tuning
from knightstour.sweep.pages import Buckets, append_words, checksum, spill_folder, spill_room
from knightstour.sweep.records import Block, Sorting
from knightstour.sweep.schedule import Demand, Machine, budget
from knightstour.sweep.shares import Holding, on_share, open_share
from knightstour.sweep.stores import Findings, StageTask, Store, Tick, default_memory
from knightstour.sweep.workers import Call, WorkerLost, Workers

_ENROLLING_SECONDS = 1  # Between looks for new workers.


def worker_machine(threads: int, memory_limit: int, disk: float) -> Machine:
    return Machine(threads, int(tuning.WORKER_SHARE * memory_limit), tuning.WORKER_BYTES, disk)


def task_count(nbytes: float, buckets: int, threads: int) -> int:
    """For a group of that size, in one stage."""
    rounds = math.ceil(nbytes / (threads * tuning.JOB_BYTES))
    return min(buckets, rounds * threads if nbytes > tuning.SHARED_BYTES else 1)


def _free_room(folder: str) -> tuple[int, int]:
    """On a worker: its machine's memory and disk."""
    return default_memory(share=0.95), spill_room(spill_folder(Path(folder)))


class SpreadLayer(Buckets):
    def __init__(self, sorting: Sorting, number: int) -> None:
        super().__init__(sorting)
        self.number = number
        self.held: dict[str, Counter[int]] = {}  # For each worker, the words that it has of each bucket.

    def note(self, address: str, lengths: Counter[int]) -> None:
        """A worker's threads answer in any order, but its buckets only grow."""
        known = self.held.setdefault(address, Counter())
        for bucket, more in (lengths - known).items():
            known[bucket] += more
            self.lengths[bucket] += more


class ClusterStore(Store[SpreadLayer]):
    """Its methods raise WorkerLost if states have gone. The sweep must then `begin` again."""

    def __init__(self, scheduler: Any, clock: Clock) -> None:
        self._workers, self._clock = Workers(scheduler, clock, __name__), clock
        self._machines: dict[str, Machine] = {}
        self._shares: dict[str, tuple[str, Any]] = {}  # The name of each, and the future that keeps it.
        self._in_use: WeakValueDictionary[int, SpreadLayer] = WeakValueDictionary()
        self._numbers = itertools.count()
        try:
            self._enrol()
        except BaseException:
            self.close()
            raise

    def _enrol(self) -> None:
        present, self._enrolled_at = self._workers.enrol(), time.monotonic()
        if self._shares.keys() - present.keys():
            raise WorkerLost
        hosts = Counter(worker["host"] for worker in present.values())
        asked = {
            address: self._workers.submit(address, partial(_free_room, present[address]["local_directory"]))
            for address in present.keys() - self._machines.keys()
        }
        for address, future in asked.items():
            worker, neighbours = present[address], hosts[present[address]["host"]]
            memory, disk = self._workers.result(address, future)
            limit = worker["memory_limit"] or memory // neighbours
            self._machines[address] = worker_machine(
                worker["nthreads"], min(limit, memory), disk / neighbours
            )
        self._machines = {address: self._machines[address] for address in sorted(present)}
        self.machines = list(self._machines.values())

    def begin(self, demand: Demand) -> None:
        self.clear()
        self._demand = demand
        self._workers.checked.clear()  # One may have been restarted at the same address.
        self._open_shares()

    def _open_shares(self) -> None:
        """On every worker that has none yet."""
        self._enrol()
        for address in self._machines.keys() - self._shares.keys():
            future = self._workers.submit(address, partial(open_share, self._machines[address], self._demand))
            self._shares[address] = self._workers.result(address, future), future
        self.budget = budget(self.machines, self._demand)

    def new_layer(self, sorting: Sorting) -> SpreadLayer:
        layer = SpreadLayer(sorting, next(self._numbers))
        self._in_use[layer.number] = layer
        return layer

    def _call(self, method: str, *arguments: Any) -> Call:
        """A method of Share, for whichever worker gets the call."""
        names = {address: name for address, (name, _) in self._shares.items()}
        layers = {n: (layer.sorting, layer.spare_words // len(names)) for n, layer in self._in_use.items()}
        return partial(on_share, names, layers, method, *arguments)

    def advance(self, tasks: Sequence[StageTask], findings: Findings, tick: Tick) -> None:
        if time.monotonic() > self._enrolled_at + _ENROLLING_SECONDS:
            self._open_shares()
        super().advance(tasks, findings, tick)

    def _carry(
        self, task: StageTask, source: SpreadLayer, buckets: list[int], goal: SpreadLayer, tick: Tick
    ) -> Findings:
        def holdings(bucket: int) -> list[Holding]:
            holders = ((address, held[bucket]) for address, held in source.held.items() if held[bucket])
            return [
                Holding(address, self._shares[address][0], source.number, bucket, n) for address, n in holders
            ]

        # Each bucket, from the largest down, joins the lightest job. The heaviest jobs go out first.
        count = task_count(8 * source.words_in(buckets), len(buckets), self.budget.threads)
        jobs: list[list[int]] = [[] for _ in range(count)]
        loads = [0] * count
        for bucket in buckets:
            lightest = loads.index(min(loads))
            jobs[lightest].append(bucket)
            loads[lightest] += source.lengths[bucket]
        calls = (self._call("carry", task, list(map(holdings, job)), goal.number) for job in jobs)
        slots = [
            address
            for address, machine in self._machines.items()
            for _ in range(budget([machine], self._demand).threads)
        ]
        findings, answers = Findings(), list[str]()
        for address, (found, lengths) in self._workers.each(calls, slots, lambda: tick(len(answers) / count)):
            findings.add(found)
            goal.note(address, lengths)
            answers.append(address)
        return findings

    def _is_shared(self, folder: Path) -> bool:
        """Whether every worker can write in that very folder. If not, its files pass through this process."""
        with tempfile.NamedTemporaryFile(dir=folder.absolute()) as probe:
            return all(
                self._workers.ask(one, partial(os.access, probe.name, os.W_OK)) for one in self._machines
            )

    def load(self, blocks: Iterable[Block], sorting: Sorting, file: Path | None) -> None:
        layer = self._layer = self.new_layer(sorting)
        if file and self._is_shared(file.parent):
            wanted = math.ceil(file.stat().st_size / len(self._shares))
            for address in self._shares:
                call = self._call("read", layer.number, file.absolute(), self.nbytes, wanted)
                layer.note(address, self._workers.ask(address, call))
        else:
            for address, block in zip(itertools.cycle(self._shares), blocks):
                layer.note(address, self._workers.ask(address, self._call("add", layer.number, [block])))

    def words(self) -> Iterator[Ints]:
        for address in self._layer.held:
            is_first = True
            while pages := self._workers.ask(address, self._call("next_pages", self._layer.number, is_first)):
                yield from pages
                is_first = False

    def save(self, path: Path) -> int:
        """Returns the file's checksum."""
        if not self._is_shared(path.parent):
            return append_words(path, self.words(), 0, self._clock)
        crc = 0
        for address in self._layer.held:
            crc = self._workers.ask(address, self._call("write", self._layer.number, path.absolute(), crc))
        return crc

    def checksum(self, path: Path) -> int:
        """It comes before a sweep begins, perhaps just after a loss."""
        self.clear()
        self._enrol()
        if not self._is_shared(path.parent):
            return checksum(path, self._clock)
        return int(self._workers.ask(min(self._machines), partial(checksum, path.absolute(), Clock())))

    def clear(self) -> None:
        while self._shares:
            self._shares.popitem()[1][1].release()

    def close(self) -> None:
        self.clear()
        self._workers.close()
