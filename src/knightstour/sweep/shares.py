"""One worker's share of a sweep: a local store, whose buckets other workers can fetch."""

import asyncio
import itertools
import threading
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import wait
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.sweep import tuning
from knightstour.sweep.pages import BucketSource, Layer, append_words, read_blocks, spill_folder
from knightstour.sweep.records import Block, Sorting
from knightstour.sweep.schedule import Demand, Machine
from knightstour.sweep.stores import Findings, LocalStore, StageTask, fill
from knightstour.sweep.workers import WorkerLost

Layers = dict[int, tuple[Sorting, int]]  # Those in use, by number: the sorting and the spare words.
_SHARES: dict[str, "Share"] = {}


class Holding(NamedTuple):
    """The part of a bucket that one share holds."""

    address: str
    share: str
    layer: int
    bucket: int
    words: int


def open_share(machine: Machine, demand: Demand) -> str:
    """Returns the share's name. It lasts while Dask keeps that result, so it goes when the client does."""
    from distributed import get_worker

    worker, name = get_worker(), uuid.uuid4().hex
    key, _SHARES[name] = worker.get_current_task(), Share(worker, machine, demand)

    async def keep() -> None:
        while key in worker.state.tasks and worker.status.name != "closed":
            await asyncio.sleep(0.1)
        _SHARES.pop(name).close()

    worker.handlers["knightstour_take"] = _serve
    worker.loop.add_callback(keep)
    return name


def on_share(names: dict[str, str], layers: Layers, method: str, *arguments: Any) -> Any:
    """Call a method of this worker's share. `names` has each worker's, by address."""
    from distributed import get_worker

    share = _named(names[get_worker().address])
    share.keep_only(layers)
    return getattr(share, method)(*arguments)


def _named(name: str) -> "Share":
    if (share := _SHARES.get(name)) is None:  # The worker has been restarted at the same address.
        raise WorkerLost
    return share


def _serve(share: str, layer: int, bucket: int, words: int) -> Any:
    from distributed.protocol import to_serialize

    return {"words": to_serialize(_named(share).layers[layer].take(bucket, np.empty(words, np.int64)))}


class Share:
    """Methods that add to a layer return the words that each of its buckets now has here."""

    def __init__(self, worker: Any, machine: Machine, demand: Demand) -> None:
        self._worker, self._clock, self._lock = worker, Clock(), threading.Lock()
        self._store = LocalStore(machine, spill_folder(Path(worker.local_directory)), self._clock)
        self._store.begin(demand)
        self.layers: dict[int, Layer] = {}
        self._reading: Iterator[Ints] = iter(())

    def keep_only(self, layers: Layers) -> None:
        with self._lock:
            self.layers = {n: self.layers.get(n) or self._store.new_layer(layers[n][0]) for n in layers}
            for number, (_, spare_words) in layers.items():
                self.layers[number].spare_words = spare_words

    def carry(
        self, task: StageTask, buckets: list[list[Holding]], goal: int
    ) -> tuple[Findings, Counter[int]]:
        findings, layer = Findings(), self.layers[goal]
        for holdings in buckets:
            self._clock.check()
            sources = [BucketSource(holding.words, partial(self._take, holding)) for holding in holdings]
            findings.add(self._store.carry_bucket(task, sources, layer))
        return findings, self._lengths(goal)

    def _take(self, holding: Holding, words: Ints) -> Ints:
        if holding.address == self._worker.address:
            return self.layers[holding.layer].take(holding.bucket, words)
        for first in range(0, len(words), tuning.READ_WORDS):
            part = words[first : first + tuning.READ_WORDS]
            part[:] = self._fetch(holding._replace(words=len(part)))
        return words

    def _fetch(self, holding: Holding) -> Any:
        async def ask() -> Any:
            request = holding._asdict()
            return await self._worker.rpc(request.pop("address")).knightstour_take(**request)

        answer = asyncio.run_coroutine_threadsafe(ask(), self._worker.loop.asyncio_loop)
        while not wait([answer], timeout=0.2).done:
            self._clock.check()
        try:
            return answer.result()["words"]
        except OSError:
            raise WorkerLost from None

    def _lengths(self, layer: int) -> Counter[int]:
        return +Counter(dict(enumerate(self.layers[layer].lengths)))

    def add(self, layer: int, blocks: Iterable[Block]) -> Counter[int]:
        fill(self.layers[layer], blocks)
        return self._lengths(layer)

    def read(self, layer: int, path: Path, begins: int, wanted: int) -> Counter[int]:
        """Add the file's records from that byte on, until they make up the bytes wanted."""
        with path.open("rb") as stream:
            for block in read_blocks(stream, begins, path.stat().st_size, self._clock):
                if 8 * sum(self.layers[layer].lengths) >= wanted:
                    break
                self.add(layer, [block])
        return self._lengths(layer)

    def write(self, layer: int, path: Path, crc: int) -> int:
        return append_words(path, self.layers[layer].words(), crc, self._clock)

    def next_pages(self, layer: int, from_the_start: bool) -> list[Ints]:
        if from_the_start:
            self._reading = self.layers[layer].words()
        return [page.copy() for page in itertools.islice(self._reading, 32)]

    def close(self) -> None:
        self._clock.limit = 0  # This ends any work that is still under way.
        self.layers = {}
        self._store.close()
