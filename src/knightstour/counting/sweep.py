"""The sweep itself: stage after stage, wherever the states are kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from knightstour.counting.blocks import block_of
from knightstour.counting.checkpoint import Checkpoint
from knightstour.counting.forecast import Expected
from knightstour.counting.plan import Plan
from knightstour.counting.stages import Stage, Tally, Task, past_the_peak, plan_stage
from knightstour.counting.states import Block, first_record
from knightstour.counting.store import Budget, memory_in_use
from knightstour.model.arrays import Floats, Ints
from knightstour.model.clock import Clock, report
from knightstour.model.errors import Undecided
from knightstour.model.limits import format_bytes

# Tables for that many ends repay their making once a layer has that many states, and need that much room.
_TABLES = [(16, 400_000_000, 3 * 10**9), (14, 1_500_000, 10**8), (12, 20_000, 0), (8, 0, 0)]
_FOLDED_STATES = 2000  # A smaller layer is not worth folding.
_LOOKAHEAD = 4  # Buckets are chosen for the largest layer within this many steps.


class Store(Protocol):
    budget: Budget

    @property
    def nbytes(self) -> int: ...
    @property
    def disk_bytes(self) -> int: ...
    def words(self) -> Iterator[Ints]: ...
    def load(self, blocks: Iterable[Block], stage: Stage) -> None: ...
    def advance(self, task: Task, tally: Tally) -> Generator[float]: ...
    def close(self) -> None: ...


def tabled_ends(states: float, room: int) -> int:
    return next(
        ends for ends, least_states, least_room in _TABLES if states >= least_states and room >= least_room
    )


def next_stage(plan: Plan, first: int, nbytes: Floats, correction: float, budget: Budget) -> Stage:
    """The stage from step `first`. The layers are likely to be `correction` times the `nbytes` expected."""
    widest = correction * nbytes[max(0, first - 1) : first + _LOOKAHEAD].max(initial=1.0)
    stage = plan_stage(plan, first, widest, budget.bucket_bytes, budget.threads)
    if stage.steps and correction * nbytes[stage.end - 1] > budget.layer_room:
        return past_the_peak(plan, stage, correction * nbytes, budget.working)
    return stage


@dataclass
class Sweeper:
    """Runs the sweeps of one count. `peak`, `peak_bytes` and `visited` add up their states."""

    store: Store
    clock: Clock
    checkpoint: Checkpoint | None = None
    peak: int = 0
    peak_bytes: int = 0
    visited: int = 0
    _settled: tuple[int, Counter[int]] = field(default_factory=lambda: (0, Counter()))
    _fraction: float = 0.0

    def settled(self) -> tuple[int, Counter[int]]:
        """The squares that the latest sweep got through, and its totals then, even if it was cut short.

        In a series, the total is final for each board of at most that many squares.
        """
        return self._settled

    def sweep(self, plan: Plan, name: str, expected: Expected) -> Counter[int]:
        """Loops by label. `name` is the checkpoint's key; what is `expected` sizes the stages and the bar."""
        self._settled, self._fraction = (0, Counter()), 0.0
        try:
            tally = self._sweep(plan, name, expected)
        except Undecided as stop:
            where = f"{self._settled[0]} of {len(plan.steps)} squares, about {self._fraction:.0%} of its work"
            raise Undecided(f"{stop.reason.text}. The sweep had done {where}", stop.reason.kind) from None
        if self.checkpoint:
            self.checkpoint.finish(name, tally.totals)
        self._settled = len(plan.steps), tally.totals
        self.peak = max([self.peak, *tally.states.values()])
        self.visited += tally.states.total()
        return tally.totals

    def _sweep(self, plan: Plan, name: str, expected: Expected) -> Tally:
        saved = self.checkpoint.resume(name) if self.checkpoint else None
        tally = Tally(saved.totals if saved else Counter())
        step, states, nbytes = (saved.step, saved.states, saved.nbytes) if saved else (0, 1, 0)
        self._settled = step, tally.totals.copy()
        stage = self._stage(plan, expected, step, step, nbytes)
        self.store.load(saved.blocks if saved else [block_of(first_record(plan.first_pattern))], stage)
        fractions = np.concatenate([[0], np.cumsum(expected.work)]) / expected.work.sum()
        while stage.steps and self.store.nbytes:
            self.peak_bytes = max(self.peak_bytes, self.store.nbytes)
            following = self._stage(plan, expected, stage.end, stage.first, self.store.nbytes)
            tabled = tabled_ends(states, self.store.budget.room)
            fold = plan.fold(stage.end) if states >= _FOLDED_STATES else None
            task = Task(
                stage, following.untouched, following.buckets, tabled, fold, self.store.budget.part_words
            )
            where = f"square {stage.first + 1} of {len(plan.steps)}, {states:,} states"
            with closing(self.store.advance(task, tally)) as shares:
                for share in shares:
                    self._fraction = float(
                        (1 - share) * fractions[stage.first] + share * fractions[stage.end]
                    )
                    report(f"{where}, {format_bytes(memory_in_use())}", self._fraction)
                    self.clock.check()
            stage, states = following, tally.states[stage.end - 1]
            self._settled = stage.first, tally.totals.copy()
            checkpoint = self.checkpoint if stage.steps else None
            if (
                checkpoint
                and checkpoint.is_due()
                and checkpoint.has_room(self.store.nbytes, self.store.disk_bytes)
            ):
                checkpoint.save(name, plan, stage.first, states, tally.totals, self.store.words())
        return tally

    def _stage(self, plan: Plan, expected: Expected, first: int, known: int, nbytes: int) -> Stage:
        """The stage from step `first`, given that the layer before the step `known` has that many bytes."""
        then = expected.nbytes[known - 1] if known else 1.0
        return next_stage(plan, first, expected.nbytes, nbytes / max(1.0, then), self.store.budget)
