"""Where a sweep's stages begin and end, so that the buckets are small and the stored layers narrow.

A step changes few slots. Over a *stage*, which is a short run of steps, some slots stay untouched, so states
that differ there never meet. Those slots sort a layer into *buckets*, which are independent work: for the
cache, threads, disk and cluster. A slot that the stage touches would keep the count right, but multiply work.

Layers swell and shrink again along each line of the board. The few slots that a whole line leaves untouched
give too few buckets, but they do give independent *groups* of buckets. In a *relay*, each group goes through
several stages on its own, so the wide layers between those stages are never whole.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import reduce
from itertools import takewhile
from operator import or_
from typing import NamedTuple

from knightstour.runtime.arrays import Floats
from knightstour.sweep import tuning
from knightstour.sweep.plan import SweepPlan
from knightstour.sweep.ranks import table_bytes
from knightstour.sweep.records import Sorting
from knightstour.sweep.step import Step


class Machine(NamedTuple):
    """One process that holds states. All are bytes but `threads`."""

    threads: int
    memory: int
    held: int  # By the program itself.
    disk: float = math.inf

    def least_memory(self, reserved: int) -> int:
        return self.held + reserved + tuning.THREAD_BYTES


class Demand(NamedTuple):
    """What a sweep needs of every machine, however many of its states go to disk."""

    reserved: int  # Bytes, for the plan and the heaviest bucket.
    states: float  # In the widest layer, which decides the tables.


@dataclass(frozen=True)
class Budget:
    """How memory caps are shared out. All are bytes but `threads`."""

    threads: int
    room: int  # On the smallest machine, beyond the program and what is reserved.
    working: int  # For each thread, beyond what the layers hold.
    layer_room: int = 0  # On all machines together.
    relay_bytes: float = math.inf  # A larger layer is better not kept whole.

    @property
    def bucket_bytes(self) -> int:
        """The heaviest bucket is about twice the average."""
        return min(self.working // (2 * tuning.WORKING_COPIES), 64 * 10**6)

    def tabled_ends(self, states: float) -> int:
        """The most ends that get tables, for a layer of that many states."""
        return max(ends for ends, repaid, room in tuning.TABLES if states >= repaid and self.room >= room)


def budget(machines: Sequence[Machine], demand: Demand) -> Budget:
    shares = [astuple(_budget_of(machine, demand)) for machine in machines]
    threads, room, working, layer_room, relay_bytes = zip(*shares, strict=True)
    return Budget(sum(threads), min(room), min(working), sum(layer_room), sum(relay_bytes))


def _budget_of(machine: Machine, demand: Demand) -> Budget:
    """Stored layers can go to disk, so they get what all else leaves."""
    room = max(tuning.THREAD_BYTES, machine.memory - machine.held - demand.reserved)
    left = room - table_bytes(Budget(1, room, 0).tabled_ends(demand.states))
    threads = max(1, min(machine.threads, left // (2 * tuning.THREAD_BYTES)))
    working = int(tuning.WORKING_SHARE * room / threads)
    layer_room = max(0, left - threads * (tuning.THREAD_BYTES + working))
    relay_bytes = min((room - threads * working) / 2, threads * tuning.RELAY_BYTES_A_THREAD)
    return Budget(threads, room, working, layer_room, relay_bytes)


@dataclass(frozen=True)
class Stage:
    first: int
    steps: Sequence[Step]
    buckets: int

    @property
    def end(self) -> int:
        return self.first + len(self.steps)

    @property
    def sorting(self) -> Sorting:
        return Sorting(untouched_by(self.steps), self.buckets)


def untouched_by(steps: Sequence[Step]) -> int:
    return steps[0].frontier & ~reduce(or_, (step.touched for step in steps)) if steps else 0


@dataclass(frozen=True)
class Relay:
    """Most are one stage with one group. Each stage has the buckets that one group needs."""

    stages: Sequence[Stage]
    groups: int = 1

    @property
    def first(self) -> int:
        return self.stages[0].first

    @property
    def end(self) -> int:
        return self.stages[-1].end

    @property
    def sorting(self) -> Sorting:
        """Of the layer before it."""
        steps = [step for stage in self.stages for step in stage.steps]
        return self.stages[0].sorting._replace(group_slots=untouched_by(steps), groups=self.groups)

    def stored_bytes(self, nbytes: Floats) -> float:
        """The most at one time: the larger of its two layers, and what one group holds on the way."""
        whole = max(nbytes[self.first - 1] if self.first else 0, nbytes[self.end - 1])
        widest = max((nbytes[stage.first - 1] for stage in self.stages[1:]), default=0.0)
        return float(whole + widest * _heaviest_group(self.sorting.group_slots))


def _heaviest_group(slots: int) -> float:
    """Its share of a layer."""
    return min(1, tuning.HEAVY_END_SHARE ** slots.bit_count() + 1 / tuning.GROUPS)


@dataclass(frozen=True)
class Schedule:
    """`nbytes` are the sizes expected after each step."""

    plan: SweepPlan
    nbytes: Floats
    budget: Budget

    def relays(self, first: int = 0) -> Iterator[Relay]:
        while first < len(self.plan.steps):
            relay = self.relay_from(first, len(self.plan.steps))
            yield relay
            first = relay.end

    def relays_at_the_peak(self) -> Iterator[Relay]:
        """Those round the widest layer, which on a long board are found far sooner than all."""
        peak = int(self.nbytes.argmax())
        earlier = range(max(0, peak - 2 * tuning.LONGEST_RELAY), peak - tuning.LONGEST_RELAY)
        first = 1 + min(earlier, key=self.nbytes.__getitem__, default=-1)
        return takewhile(lambda relay: relay.first <= peak + tuning.LONGEST_RELAY, self.relays(first))

    def relay_from(self, first: int, stop: int) -> Relay:
        """One stage, unless the layers ahead are large and a relay needs less room. It ends by `stop`."""
        if self.nbytes[first : first + tuning.LONGEST_STAGE].max(initial=0) <= self.budget.relay_bytes:
            return Relay([self._stage_from(first, stop)])
        last = self._narrow_end(first, stop)
        stages = [self._stage_from(first, last)]
        while stages[-1].end < last:
            stages.append(self._stage_from(stages[-1].end, last))
        if len(stages) == 1:
            return Relay(stages)
        share = _heaviest_group(untouched_by(self.plan.steps[first:last]))
        stages = [self._for_a_group(stage, share) for stage in stages]
        # The first layer has the buckets of all the groups at once.
        stages[0] = replace(stages[0], buckets=min(stages[0].buckets, tuning.MOST_BUCKETS // tuning.GROUPS))
        return Relay(stages, tuning.GROUPS)

    def _narrow_end(self, first: int, stop: int) -> int:
        """Where the first relay ends, in the best way to cut up the steps ahead.

        A relay costs the cube of its room, so that the largest count for most.
        """
        horizon = min(first + 3 * tuning.LONGEST_RELAY, stop)
        best = {horizon: (0.0, horizon)}
        for start in reversed(range(first, horizon)):
            ends = range(start + 1, min(start + tuning.LONGEST_RELAY, horizon) + 1)
            best[start] = min((self._room(start, end) ** 3 + best[end][0], end) for end in ends)
        return best[first][1]

    def _room(self, first: int, end: int) -> float:
        share = _heaviest_group(untouched_by(self.plan.steps[first:end]))
        if share > tuning.MOST_GROUP_SHARE and end > first + 1:
            return math.inf
        return self._stored(end) + share * float(self.nbytes[first : end - 1].max(initial=0))

    def _for_a_group(self, stage: Stage, share: float) -> Stage:
        buckets = max(math.ceil(share * stage.buckets), tuning.BUCKETS_A_THREAD * self.budget.threads)
        return replace(stage, buckets=min(buckets, tuning.MOST_BUCKETS))

    def _stage_from(self, first: int, last: int) -> Stage:
        """The longest stage between those steps that has enough buckets, ending at a fold if possible."""
        run = self.plan.steps[first : min(first + tuning.LONGEST_STAGE, last)]
        while len(run) > 1 and tuning.END_SHARE ** untouched_by(run).bit_count() > self._most_share(
            first, run
        ):
            run.pop()
        folds = (length for length in range(1, len(run) + 1) if first + length in self.plan.symmetric)
        run = run[: max(folds, default=len(run))]
        return Stage(first, run, min(self._buckets(first, run), 3 ** untouched_by(run).bit_count()))

    def _most_share(self, first: int, run: Sequence[Step]) -> float:
        """Of a layer, for the heaviest bucket of that stage."""
        roomy_share = self.budget.working / tuning.ROOM_A_BUCKET / max(1.0, self.nbytes[max(0, first - 1)])
        return max(2 / self._buckets(first, run), min(2 / tuning.FAIR_BUCKETS, float(roomy_share)))

    def _buckets(self, first: int, run: Sequence[Step]) -> int:
        """A bucket swells with the layer, so the largest on its way decides."""
        ahead = max(len(run), tuning.SIZING_LOOKAHEAD)
        layer_bytes = self.nbytes[max(0, first - 1) : first + ahead].max(initial=1.0)
        fair = min(tuning.FAIR_BUCKETS, layer_bytes / tuning.SMALL_BUCKET_BYTES)
        wanted = max(layer_bytes / self.budget.bucket_bytes, fair)
        if layer_bytes > tuning.SHARED_BYTES and self.budget.threads > 1:
            wanted = max(wanted, tuning.BUCKETS_A_THREAD * self.budget.threads)
        return max(1, math.ceil(min(tuning.MOST_BUCKETS, wanted)))

    def _stored(self, end: int) -> float:
        return float(self.nbytes[end - 1]) * (1 if end in self.plan.symmetric else tuning.UNFOLDED_COST)
