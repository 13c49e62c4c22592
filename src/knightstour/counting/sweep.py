"""The sweep itself: stage after stage, wherever the states are kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

from knightstour.counting.checkpoint import Checkpoint
from knightstour.counting.plan import Plan
from knightstour.counting.stages import Stage, Tally, Task, likely_states, plan_stage
from knightstour.counting.states import Block, first_block
from knightstour.counting.store import memory_in_use
from knightstour.model.clock import Clock, report
from knightstour.model.limits import format_bytes

# Tables for that many ends repay their making once a layer has that many states, and need that much room.
_TABLES = [(16, 60_000_000, 3 * 10**9), (14, 1_500_000, 0), (12, 20_000, 0), (8, 0, 0)]


class Store(Protocol):
    hands: int
    room: int
    bucket_states: int

    @property
    def states(self) -> int: ...
    def blocks(self) -> Iterator[Block]: ...
    def load(self, blocks: Iterable[Block], stage: Stage) -> None: ...
    def advance(self, task: Task, tally: Tally) -> Generator[float]: ...
    def close(self) -> None: ...


@dataclass
class Sweeper:
    """Runs the sweeps of one count. `peak` and `visited` add up their states."""

    store: Store
    clock: Clock
    checkpoint: Checkpoint | None = None
    peak: int = 0
    visited: int = 0

    def sweep(self, plan: Plan, name: str, expected: list[float]) -> Counter[int]:
        """Loops by label. `name` is the checkpoint's key; `expected` states size stages and the bar."""
        saved = self.checkpoint.resume(name) if self.checkpoint else None
        tally = Tally(saved.totals if saved else Counter())
        step, states = (saved.step, saved.states) if saved else (0, 1)
        stage = self._stage(plan, step, likely_states(expected, step, states, step))
        self.store.load(saved.blocks if saved else [first_block(plan.first_pattern)], stage)
        whole, done = sum(expected) or 1, sum(expected[: stage.first])
        while stage.steps and (states := self.store.states):
            following = self._stage(plan, stage.end, likely_states(expected, stage.first, states, stage.end))
            tabled = next(
                ends for ends, least, room in _TABLES if states >= least and self.store.room >= room
            )
            task = Task(stage, following.still, following.buckets, tabled)
            weight = sum(expected[stage.first : stage.end])
            with closing(self.store.advance(task, tally)) as shares:
                for share in shares:
                    self.clock.check()
                    text = (
                        f"square {stage.first + 1} of {len(plan.steps)}, {states:,} states, "
                        f"{format_bytes(memory_in_use())}"
                    )
                    report(text, (done + share * weight) / whole)
            stage, done = following, done + weight
            if self.checkpoint and stage.steps and self.checkpoint.is_due():
                self.checkpoint.save(name, plan.order, stage.first, tally.totals, self.store.blocks())
        if self.checkpoint:
            self.checkpoint.finish(name, tally.totals)
        self.peak = max([self.peak, *tally.states.values()])
        self.visited += tally.states.total()
        return tally.totals

    def _stage(self, plan: Plan, first: int, states: float) -> Stage:
        return plan_stage(plan.steps, first, states, self.store.bucket_states, self.store.hands)
