"""Runs of steps that need no exchange of states.

A step changes few slots. Over a short run of steps some slots stay *still*, so states that differ there
never meet. Bucketing by those slots gives independent work: for the cache, threads, disk and cluster.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from knightstour.counting.pairings import TABLES
from knightstour.counting.plan import Step
from knightstour.counting.states import Block, Workspace, batches, joined, split
from knightstour.counting.transitions import take_step

BLOCK_STATES = 400_000  # A block beyond this is split before its next step.
_LONGEST_STAGE = 8
_MOST_BUCKETS = 4096
_SHARED_STATES = 60_000  # A smaller layer is not worth sharing out.
_PATTERNS_A_BUCKET = 10  # Of the still slots, so that the buckets come out even enough.
_LOOKAHEAD = 4  # Buckets are chosen for the largest layer within this many steps.


@dataclass(frozen=True)
class Stage:
    first: int
    steps: Sequence[Step]
    buckets: int

    @property
    def end(self) -> int:
        return self.first + len(self.steps)

    @property
    def still(self) -> int:
        return _still(self.steps)


def _still(steps: Sequence[Step]) -> int:
    return steps[0].frontier & ~reduce(or_, (step.touched for step in steps)) if steps else 0


def likely_states(expected: Sequence[float], step: int, states: int, first: int) -> float:
    """The size of the stage from `first`, given the states before an earlier `step` and the forecast."""
    then = expected[step - 1] if step else 1.0
    return states * max([1.0, *expected[max(0, first - 1) : first + _LOOKAHEAD]]) / max(1.0, then)


def plan_stage(steps: Sequence[Step], first: int, states: float, bucket_states: int, hands: int) -> Stage:
    """The longest stage from step `first` with enough buckets for its states and its threads (`hands`)."""
    buckets = math.ceil(min(_MOST_BUCKETS, states / bucket_states))
    if states > _SHARED_STATES and hands > 1:
        buckets = max(buckets, 4 * hands)
    run = list(steps[first : first + _LONGEST_STAGE])
    while buckets > 1 and len(run) > 1 and 3 ** _still(run).bit_count() < buckets * _PATTERNS_A_BUCKET:
        run.pop()
    return Stage(first, run, max(1, min(buckets, 3 ** _still(run).bit_count())))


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
    """What it takes to carry any bucket through one stage, on any machine."""

    stage: Stage
    next_still: int
    next_buckets: int
    tabled_ends: int

    def run(
        self, blocks: Iterable[Block], space: Workspace, tally: Tally, check: Callable[[], None]
    ) -> Iterator[dict[int, Block]]:
        """The bucket's states at the end of the stage, by next bucket. `check` may raise, to stop."""
        tables, steps = TABLES.covering(self.tabled_ends), self.stage.steps
        waiting = [(0, part) for part in _divided(list(blocks), steps, space)]
        while waiting:
            done, part = waiting.pop()
            block = joined(part, space)
            del part
            while block.states and done < len(steps):
                check()
                block = take_step(block, steps[done], tables, space, tally.totals)
                tally.states[self.stage.first + done] += block.states
                done += 1
                if done < len(steps) and (parts := _parts(_weight(block), steps[done:])) > 1:
                    smaller = split(block, _still(steps[done:]), parts, space, salt=done + 1)
                    waiting += [(done, [part]) for part in smaller.values()]
                    break
            else:
                yield split(block, self.next_still, self.next_buckets, space)


def _weight(block: Block) -> int:
    """The room that a block takes while in use, in states of one limb. A pattern's arcs take about six."""
    return block.counts.size + 6 * len(block.patterns)


def _parts(weight: int, steps: Sequence[Step]) -> int:
    return 1 if weight <= BLOCK_STATES else min(2 * weight // BLOCK_STATES, 3 ** _still(steps).bit_count())


def _divided(blocks: list[Block], steps: Sequence[Step], space: Workspace) -> list[list[Block]]:
    """A bucket in parts that can go through the steps apart. Empties the list as it goes."""
    parts = _parts(sum(map(_weight, blocks)), steps)
    if parts == 1:
        return [blocks] if blocks else []
    divided: list[list[Block]] = [[] for _ in range(parts)]
    for batch in batches((blocks.pop() for _ in range(len(blocks))), 2 * BLOCK_STATES):
        for part, block in split(joined(batch, space), _still(steps), parts, space, salt=1).items():
            divided[part].append(block)
    return [part for part in divided if part]
