"""Runs of steps that need no exchange of states.

A step changes few slots. Over a short run of steps some slots stay *untouched*, so states that differ there
never meet. Bucketing by those slots gives independent work: for the cache, threads, disk and cluster.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from operator import or_

from knightstour.runtime.arrays import Ints
from knightstour.sweep.blocks import Sorting, block_of, sorted_by_bucket, split
from knightstour.sweep.pairings import TABLES
from knightstour.sweep.plan import Fold, Step
from knightstour.sweep.states import Block, Workspace
from knightstour.sweep.transitions import folded, take_step

MOST_BUCKETS = 2048
PART_WORDS = 250_000  # A block beyond this goes through its next step in parts, which fit the cache.
_WORDS_A_PATTERN = 16  # What its arcs take.


@dataclass(frozen=True)
class Stage:
    first: int
    steps: Sequence[Step]
    buckets: int

    @property
    def end(self) -> int:
        return self.first + len(self.steps)

    @property
    def untouched(self) -> int:
        return untouched_by(self.steps)

    @property
    def sorting(self) -> Sorting:
        return Sorting(self.untouched, self.buckets)


def untouched_by(steps: Sequence[Step]) -> int:
    return steps[0].frontier & ~reduce(or_, (step.touched for step in steps)) if steps else 0


@dataclass
class Tally:
    """Finished loops by label, and the states after each step."""

    totals: Counter[int] = field(default_factory=Counter)
    states: Counter[int] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        self.totals.update(other.totals)
        self.states.update(other.states)


@dataclass(frozen=True)
class Task:
    """What it takes to carry any bucket through one stage, on any machine.

    With no `fold`, the states keep their plain meaning: the partial tours that look like that.
    """

    stage: Stage
    next_sorting: Sorting
    tabled_ends: int
    fold: Fold | None = None

    def run(self, words: Ints, space: Workspace, tally: Tally) -> Iterator[tuple[int, Ints]]:
        """Pairs (next bucket, records for it). Copy each before asking for the next."""
        tables, steps = TABLES.covering(self.tabled_ends), self.stage.steps

        def carried(block: Block, done: int) -> Iterator[Block]:
            if done == len(steps):
                yield from folded(block, self.fold, tables, space) if self.fold else [block]
                return
            for part in _parts(block, steps[done:]):
                if space.stop[0]:
                    return
                is_last = done + 1 == len(steps)
                after = take_step(part, steps[done], tables, space, tally.totals, f"step {done}", is_last)
                tally.states[self.stage.first + done] += int(after.sizes.sum())
                yield from carried(after, done + 1)

        for block in carried(block_of(words), 0):
            yield from split(block, self.next_sorting, space)


def _parts(block: Block, steps: Sequence[Step]) -> Iterator[Block]:
    """The records in sets that never meet in these steps. None is empty, and nothing is copied."""
    weight = len(block.words) + _WORDS_A_PATTERN * len(block.starts)
    if weight > PART_WORDS:
        sorting = Sorting(untouched_by(steps), 1 + 2 * weight // PART_WORDS)
        ordered = sorted_by_bucket(block, sorting, salt=len(steps))
        for low, high in pairwise(ordered.records.tolist()):
            if low < high:
                yield Block(block.words, ordered.block.starts[low:high])
    elif len(block.starts):
        yield block
