"""The sweep itself: stage after stage, wherever the states are kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from knightstour.outcome.errors import Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.machine import format_bytes
from knightstour.sweep.blocks import Sorting, block_of
from knightstour.sweep.checkpoint import Checkpoint
from knightstour.sweep.forecast import Expected
from knightstour.sweep.plan import Plan
from knightstour.sweep.schedule import Relay, Schedule
from knightstour.sweep.stages import Tally, Task
from knightstour.sweep.states import Block, first_record
from knightstour.sweep.store import Budget, memory_in_use

# Tables for that many ends repay their making once a layer has that many states, and need that much room.
_TABLES = [(16, 400_000_000, 3 * 10**9), (14, 1_500_000, 10**8), (12, 20_000, 0), (8, 0, 0)]
_FOLDED_STATES = 2000  # A smaller layer is not worth folding.


class Store(Protocol):
    budget: Budget

    @property
    def nbytes(self) -> int: ...
    @property
    def disk_bytes(self) -> int: ...
    def words(self) -> Iterator[Ints]: ...
    def load(self, blocks: Iterable[Block], sorting: Sorting) -> None: ...
    def advance(self, tasks: Sequence[Task], tally: Tally) -> Generator[float]: ...
    def close(self) -> None: ...


def tabled_ends(states: float, room: int) -> int:
    return next(
        ends for ends, least_states, least_room in _TABLES if states >= least_states and room >= least_room
    )


@dataclass
class Sweeper:
    """Runs the sweeps of one count. `peak` and `visited` add up their states."""

    store: Store
    clock: Clock
    checkpoint: Checkpoint | None = None
    peak: int = 0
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
        relay = self._relay(plan, expected, step, step, nbytes)
        self.store.load(
            saved.blocks if saved else [block_of(first_record(plan.first_pattern))], relay.sorting
        )
        fractions = np.concatenate([[0], np.cumsum(expected.work)]) / expected.work.sum()
        while relay.first < len(plan.steps) and self.store.nbytes:
            following = self._relay(plan, expected, relay.end, relay.first, self.store.nbytes)
            where = f"square {relay.first + 1} of {len(plan.steps)}, {states:,} states"
            tabled = tabled_ends(expected.states[relay.first : relay.end].max(), self.store.budget.room)
            tasks = _tasks(plan, relay, following, tabled, folds=states >= _FOLDED_STATES)
            with closing(self.store.advance(tasks, tally)) as shares:
                for share in shares:
                    self._fraction = float(np.interp(share, (0, 1), fractions[[relay.first, relay.end]]))
                    report(f"{where}, {format_bytes(memory_in_use())}", self._fraction)
                    self.clock.check()
            relay, states = following, tally.states[relay.end - 1]
            self._settled = relay.first, tally.totals.copy()
            checkpoint = self.checkpoint if relay.first < len(plan.steps) else None
            if (
                checkpoint
                and checkpoint.is_due()
                and checkpoint.has_room(self.store.nbytes, self.store.disk_bytes)
            ):
                checkpoint.save(name, plan, relay.first, states, tally.totals, self.store.words())
        return tally

    def _relay(self, plan: Plan, expected: Expected, first: int, known: int, nbytes: int) -> Relay:
        """The relay from step `first`, given that the layer before the step `known` has that many bytes."""
        correction = nbytes / max(1.0, expected.nbytes[known - 1]) if known else 1.0
        return Schedule(plan, correction * expected.nbytes, self.store.budget).relay_from(first)


def _tasks(plan: Plan, relay: Relay, following: Relay, tabled: int, folds: bool) -> list[Task]:
    """One for each stage of the relay."""
    sortings = [*(stage.sorting for stage in relay.stages[1:]), following.sorting]
    return [
        Task(stage, sorting, tabled, plan.fold(stage.end) if folds else None)
        for stage, sorting in zip(relay.stages, sortings, strict=True)
    ]
