"""A sweep whose layers are kept in a temporary file, for jobs that go back to them."""

from __future__ import annotations

import bisect
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import numpy as np

from knightstour.outcome.errors import Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import report
from knightstour.sweep.blocks import block_of
from knightstour.sweep.engine import Engine, Prepared
from knightstour.sweep.pages import spill_folder
from knightstour.sweep.plan import WHOLE, Plan
from knightstour.sweep.schedule import Schedule
from knightstour.sweep.stages import Stage, Tally, Task
from knightstour.sweep.states import Block, first_record
from knightstour.sweep.sweep import tabled_ends

_DISK_SHARE = 0.3  # Of the free space. The forecast may be low, and the sweep itself may spill.
_READ_WORDS = 1 << 19


class Layers:
    """The layers before the `kept` steps, which are asked for from the last to the first.

    If the disk cannot hold them all, it holds a run of them, and earlier ones are swept again when needed.
    With `folds`, every layer that can be folded is, so the layers do not depend on the threads or memory.
    """

    def __init__(self, sweep: Prepared, engine: Engine, kept: Sequence[int], folds: bool) -> None:
        self._sweep, self._engine, self._kept, self._folds = sweep, engine, kept, folds
        self._folder = spill_folder(engine.resources.folder)
        self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        self._spans: dict[int, tuple[int, int]] = {}  # Where each layer begins and ends, in bytes.

    def close(self) -> None:
        self._file.close()

    def count(self) -> Counter[int]:
        """Sweep to the end. Returns the loops that are finished in the stage from each step."""
        return self._keep_until(len(self._sweep.plan.steps))

    def before(self, step: int) -> Iterator[Block]:
        """The layer before that step, in parts."""
        if step not in self._spans:
            self._keep_until(step)
        return self._read(*self._spans[step])

    def count_from(self, first: int, plan: Plan) -> int:
        """The loops that are finished from that step on, by a plan that differs from there."""
        stages = self._stages(plan, first, self.before(first), [len(plan.steps)], folds=True)
        return sum(loops for _, loops in stages)

    def _keep_until(self, last: int) -> Counter[int]:
        self._file.seek(0)
        self._file.truncate()
        kept = np.array(self._kept[: bisect.bisect_right(self._kept, last)], np.int64)
        sizes = self._sweep.expected.nbytes[np.maximum(kept - 1, 0)]
        fitting = int((np.cumsum(sizes[::-1]) <= _DISK_SHARE * shutil.disk_usage(self._folder).free).sum())
        self._spans = dict.fromkeys(kept[-max(1, fitting) :].tolist(), (0, 0))
        plan, finished = self._sweep.plan, Counter[int]()
        start = first_record(plan.first_pattern)
        self._write(0, [start])
        stops = sorted({*kept.tolist(), last})
        for stage, loops in self._stages(plan, 0, [block_of(start)], stops, self._folds):
            finished[stage.first] = loops
            self._write(stage.end, self._engine.sweeper.store.words())
        return finished

    def _stages(
        self, plan: Plan, first: int, layer: Iterable[Block], stops: list[int], folds: bool
    ) -> Iterator[tuple[Stage, int]]:
        """Each stage once it has run, and the loops that it finished. One ends at each of the `stops`."""
        store, expected = self._engine.sweeper.store, self._sweep.expected

        def stage_from(step: int) -> Stage:
            stop = stops[min(bisect.bisect_right(stops, step), len(stops) - 1)]
            return Schedule(plan, expected.nbytes, store.budget).stage_from(step, stop)

        stage, states = stage_from(first), 0
        store.load(layer, stage.sorting)
        while stage.steps and store.nbytes:
            following, tally = stage_from(stage.end), Tally()
            tabled = tabled_ends(states or store.nbytes // 8, store.budget.room)
            fold = plan.fold(stage.end) if folds else None
            task = Task(stage, following.sorting, tabled, fold)
            with closing(store.advance([task], tally)) as shares:
                for _ in shares:
                    report(f"counting: square {stage.end} of {len(plan.steps)}", stage.end / len(plan.steps))
                    self._engine.clock.check()
            yield stage, tally.totals[WHOLE]
            stage, states = following, tally.states[stage.end - 1]

    def _write(self, step: int, pages: Iterable[Ints]) -> None:
        if step not in self._spans:
            return
        begins = self._file.seek(0, os.SEEK_END)
        try:
            for words in pages:
                self._engine.clock.check()
                self._file.write(words.data)
            self._file.flush()
        except OSError as error:
            raise Undecided(f"the layers could not be kept in {self._folder}: {error}", "memory") from None
        self._spans[step] = begins, self._file.tell()

    def _read(self, begins: int, ends: int) -> Iterator[Block]:
        """Each block lasts until the next is asked for."""
        buffer = np.empty(min(_READ_WORDS, (ends - begins) // 8), np.int64)
        while begins < ends:
            self._engine.clock.check()
            words = buffer[: (ends - begins) // 8]
            self._file.seek(begins)
            self._file.readinto(words.data)
            block = block_of(words)
            if not len(block.starts):  # One record is longer than the buffer.
                buffer = np.empty(2 * len(buffer), np.int64)
            begins += block.words.nbytes
            yield block
