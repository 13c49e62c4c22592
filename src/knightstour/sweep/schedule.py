"""Where a sweep's stages begin and end, so that the buckets are small and the stored layers narrow.

Layers swell and shrink again along each line of the board. The few slots that a whole line leaves untouched
give too few buckets, but they do give independent *groups* of buckets. In a *relay*, each group goes through
several stages on its own, so the wide layers between those stages are never whole.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from knightstour.runtime.arrays import Floats
from knightstour.sweep.blocks import Sorting
from knightstour.sweep.plan import Plan
from knightstour.sweep.stages import MOST_BUCKETS, Stage, untouched_by
from knightstour.sweep.store import Budget

_LONGEST_STAGE, _LONGEST_RELAY = 8, 12
_LOOKAHEAD = 4  # Buckets are chosen for the largest layer within this many steps.
_SHARED_BYTES = 1_500_000  # A smaller layer is not worth sharing out.
_SMALL_BUCKET_BYTES = 4_000_000
_FAIR_BUCKETS = 64  # Working space goes with a bucket's size, so there are this many unless they are small.
_BUCKETS_A_THREAD = 8
_ROOM_A_BUCKET = 9  # With this many times the room of a heavy bucket, a stage may be longer.
_GROUPS = 16
_MOST_GROUP_SHARE = 0.6  # A relay with a heavier group saves too little.
# Patterns with many ends hold most of the states. This share of the states has an end in a given slot,
_END_SHARE = 0.6
_HEAVY_END_SHARE = 0.68  # or at worst this.
_UNFOLDED_COST = 1.5  # A layer that cannot be folded is worth that many times its size, as later ones grow.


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
    return min(1, _HEAVY_END_SHARE ** slots.bit_count() + 1 / _GROUPS)


@dataclass(frozen=True)
class Schedule:
    """`nbytes` are the sizes expected after each step."""

    plan: Plan
    nbytes: Floats
    budget: Budget

    def relays(self, first: int = 0) -> Iterator[Relay]:
        relay = self.relay_from(first)
        while relay.first < relay.end:
            yield relay
            relay = self.relay_from(relay.end)

    def relays_at_the_peak(self) -> Iterator[Relay]:
        """Those round the widest layer, which on a long board are found far sooner than all."""
        peak = int(self.nbytes.argmax())
        earlier = range(max(0, peak - 2 * _LONGEST_RELAY), peak - _LONGEST_RELAY)
        first = 1 + min(earlier, key=self.nbytes.__getitem__, default=-1)
        return takewhile(lambda relay: relay.first <= peak + _LONGEST_RELAY, self.relays(first))

    def relay_from(self, first: int) -> Relay:
        """One stage, unless the layers ahead are large and a relay would need less room."""
        if self.nbytes[first : first + _LONGEST_STAGE].max(initial=0) <= self.budget.relay_bytes:
            return Relay([self.stage_from(first, len(self.plan.steps))])
        last = self._narrow_end(first)
        stages = [self.stage_from(first, last)]
        while stages[-1].end < last:
            stages.append(self.stage_from(stages[-1].end, last))
        if len(stages) == 1:
            return Relay(stages)
        share = _heaviest_group(untouched_by(self.plan.steps[first:last]))
        return Relay([self._for_a_group(stage, share) for stage in stages], _GROUPS)

    def _narrow_end(self, first: int) -> int:
        """Where the first relay ends, in the best way to cut up the steps ahead.

        A relay costs the cube of its room, so that the largest count for most.
        """
        horizon = min(first + 3 * _LONGEST_RELAY, len(self.plan.steps))
        best = {horizon: (0.0, horizon)}
        for start in reversed(range(first, horizon)):
            ends = range(start + 1, min(start + _LONGEST_RELAY, horizon) + 1)
            best[start] = min((self._room(start, end) ** 3 + best[end][0], end) for end in ends)
        return best[first][1]

    def _room(self, first: int, end: int) -> float:
        share = _heaviest_group(untouched_by(self.plan.steps[first:end]))
        if share > _MOST_GROUP_SHARE and end > first + 1:
            return math.inf
        return self._stored(end) + share * float(self.nbytes[first : end - 1].max(initial=0))

    def _for_a_group(self, stage: Stage, share: float) -> Stage:
        buckets = max(math.ceil(share * stage.buckets), _BUCKETS_A_THREAD * self.budget.threads)
        return replace(stage, buckets=min(buckets, MOST_BUCKETS // _GROUPS))

    def stage_from(self, first: int, last: int) -> Stage:
        """The longest stage between those steps that has enough buckets, ending at a fold if possible."""
        buckets = self._buckets(self.nbytes[max(0, first - 1) : first + _LOOKAHEAD].max(initial=1.0))
        roomy_share = self.budget.working / _ROOM_A_BUCKET / max(1.0, self.nbytes[max(0, first - 1)])
        largest_share = max(2 / buckets, min(2 / _FAIR_BUCKETS, roomy_share))
        run = self.plan.steps[first : min(first + _LONGEST_STAGE, last)]
        while len(run) > 1 and _END_SHARE ** untouched_by(run).bit_count() > largest_share:
            run.pop()
        folds = (length for length in range(1, len(run) + 1) if first + length in self.plan.symmetric)
        run = run[: max(folds, default=len(run))]
        return Stage(first, run, min(buckets, 3 ** untouched_by(run).bit_count()))

    def _buckets(self, layer_bytes: float) -> int:
        fair = min(_FAIR_BUCKETS, layer_bytes / _SMALL_BUCKET_BYTES)
        wanted = max(layer_bytes / self.budget.bucket_bytes, fair)
        if layer_bytes > _SHARED_BYTES and self.budget.threads > 1:
            wanted = max(wanted, _BUCKETS_A_THREAD * self.budget.threads)
        return max(1, math.ceil(min(MOST_BUCKETS, wanted)))

    def _stored(self, end: int) -> float:
        return float(self.nbytes[end - 1]) * (1 if end in self.plan.symmetric else _UNFOLDED_COST)
