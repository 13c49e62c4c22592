"""A sweep whose layers are kept in a temporary file, for jobs that go back to them."""

import bisect
import math
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from knightstour.outcome.errors import Undecided
from knightstour.runtime.arrays import Ints
from knightstour.sweep import tuning
from knightstour.sweep.checkpoint import SavedLayer
from knightstour.sweep.engine import Engine, Sweep
from knightstour.sweep.pages import read_blocks
from knightstour.sweep.plan import WHOLE, SweepPlan
from knightstour.sweep.records import Block
from knightstour.sweep.stores import Findings


class KeptLayers:
    """The layers before the `kept` steps, which are asked for from the last to the first.

    If the disk cannot hold them all, it holds a run of them, and earlier ones are swept again when needed.
    With `folds`, every layer that can be folded is, so the layers do not depend on the threads or memory.
    """

    def __init__(self, sweep: Sweep, engine: Engine, kept: Sequence[int], folds: bool) -> None:
        self._sweep, self._engine, self._kept, self._folds = sweep, engine, kept, folds
        self._file = tempfile.TemporaryFile(dir=engine.folder)  # noqa: SIM115
        self._spans: dict[int, tuple[int, int]] = {}  # Where each layer begins and ends, in bytes.

    def close(self) -> None:
        self._file.close()

    def count(self) -> Counter[int]:
        """Sweep to the end. Returns the loops that are finished in the relay from each step."""
        return self._keep_until(len(self._sweep.plan.steps))

    def before(self, step: int) -> Iterator[Block]:
        """The layer before that step, in parts."""
        if step not in self._spans:
            self._keep_until(step)
        return read_blocks(self._file, *self._spans[step], self._engine.clock)

    def count_from(self, step: int, plan: SweepPlan) -> int:
        """The loops that are finished from that step on, by a plan that differs from there."""
        blocks, findings = self.before(step), Findings()
        begins, ends = self._spans[step]
        states = int(self._sweep.expected.states[max(0, step - 1)])
        start = SavedLayer(step, states, ends - begins, blocks, Counter())
        for _ in self._engine.drive(replace(self._sweep, plan=plan), start, findings, [len(plan.steps)], 0):
            pass
        return findings.totals[WHOLE]

    def _keep_until(self, last: int) -> Counter[int]:
        sweep, engine = self._sweep, self._engine
        self._file.seek(0)
        self._file.truncate()
        kept = np.array(self._kept[: bisect.bisect_right(self._kept, last)], np.int64)
        sizes = sweep.expected.nbytes[np.maximum(kept - 1, 0)]
        room = tuning.KEPT_SHARE * shutil.disk_usage(engine.folder).free
        fitting = int((np.cumsum(sizes[::-1]) <= room).sum())
        self._spans = dict.fromkeys(kept[-max(1, fitting) :].tolist(), (0, 0))
        start, stops = sweep.first_layer(), sorted({*kept.tolist(), last})
        self._write(0, (block.words for block in start.blocks))
        findings, finished = Findings(), Counter[int]()
        for relay in engine.drive(sweep, start, findings, stops, 0 if self._folds else math.inf):
            finished[relay.first] = findings.totals.pop(WHOLE, 0)
            self._write(relay.end, engine.store.words())
        return finished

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
            text = f"the layers could not be kept in {self._engine.folder}: {error}"
            raise Undecided(text, "memory") from None
        self._spans[step] = begins, self._file.tell()
