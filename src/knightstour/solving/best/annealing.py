"""How the work is shared among runs of annealing.

On a large board the broad pattern of a tour freezes early in a run, and some patterns are far better than
others. So half of the work goes to many short runs from the start, and half to long runs that polish the best
of them. The runs of a round go side by side, one a core.
"""

import itertools
import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.runtime.machine import usable_cores
from knightstour.solving.best.chain import Chain, recipe_for
from knightstour.solving.best.folding import Folded
from knightstour.solving.best.scoring import Goal
from knightstour.solving.best.worms import NO_TOUR

# With no time limit, the work must not depend on the cores.
FIXED_CHAINS = 4
FIXED_STEPS = 35_000_000
FIXED_STEPS_A_VERTEX = 60_000

_LEAST_VERTICES = 200  # A smaller graph's runs are as long as if it had this many.
_LEAST_SLICES = 60
_SLICE_STEPS = 200_000
_SCAFFOLD_TURNS = 12  # Its runs are short, and differ widely.
_AGREEING_RUNS = 100  # When this many runs from the start end at the best cost, more time will not help.


class _Plan(NamedTuple):
    steps_a_vertex: int
    until: float  # A run is hurried if need be, to end when this share of the time or work has gone.
    skipped: float = 0.0  # A run that skips its hottest part keeps more of its tour.
    cautious: bool = False


_GLANCE = _Plan(200, until=0.1, cautious=True)  # For a fair tour early.
_HURRY = _Plan(10**9, until=1.0, skipped=0.4, cautious=True)  # If there was not even time for the glance.
_EXPLORATION = _Plan(2_000, until=0.5)
_POLISHES = (_Plan(8_000, until=1.0), _Plan(8_000, until=1.0, skipped=0.4))


@dataclass(frozen=True, eq=False)
class Entry:
    """A cover of a folded graph: with a `cost`, a tour.

    A *scaffold* is a symmetric cover of a board whose tour need not be symmetric. It is quicker to explore,
    but unfolds into several loops, which are joined when it is polished in the graph `scaffold_for`.
    """

    folded: Folded
    edges: Ints
    cost: int = NO_TOUR
    scaffold_for: Folded | None = None

    def unfolded(self) -> "Entry":
        if self.scaffold_for is None:
            return self
        edges = self.scaffold_for.edge_of[0, self.folded.uses(self.edges)]
        return Entry(self.scaffold_for, edges)


class Annealer:
    """Spends `seconds`, or a fixed number of steps if that is infinite, on finding the `best` entry."""

    def __init__(self, starts: list[Entry], goal: Goal, seconds: float, rng: np.random.Generator) -> None:
        self.starts, self.goal, self.rng = starts, goal, rng
        self.best = starts[0]
        self.steps = 0
        # The kernels load or compile here, in the caller's thread, before the time is shared out.
        loading, first = Clock(), starts[0]
        Chain(first.folded, first.edges, recipe_for(goal, first.folded), rng).advance(0.0, 0)
        self._clock = Clock(max(seconds - loading.elapsed, 1e-9)) if math.isfinite(seconds) else None
        self._chains = usable_cores() if self._clock else FIXED_CHAINS
        size = max(start.folded.size for start in starts)
        self._fixed_steps = FIXED_CHAINS * min(FIXED_STEPS, FIXED_STEPS_A_VERTEX * size)
        self._leaders: list[Entry] = []  # The results of the best runs, the best first.
        self._agreeing = 0

    @property
    def spent(self) -> float:
        """The share of the time or the work that has gone."""
        return self._clock.elapsed / self._clock.limit if self._clock else self.steps / self._fixed_steps

    def slices(self) -> Iterator[None]:
        """Anneal, with a pause after each short slice of work."""
        with ThreadPoolExecutor(usable_cores()) as pool:
            yield from self._round(pool, [self.starts[0]] * self._chains, _GLANCE)
            if self.spent >= _GLANCE.until:
                yield from self._round(pool, [self.best] * self._chains, _HURRY)
                return
            for start in self._starts_in_turn():
                if self._agreeing >= _AGREEING_RUNS:
                    return
                if self.spent > 0.45:
                    break
                yield from self._round(pool, [start] * self._chains, _EXPLORATION)
            for polish in itertools.cycle(_POLISHES):
                if self.spent > 0.98:
                    return
                leaders = itertools.islice(itertools.cycle(self._leaders or self.starts), self._chains)
                entries = [leader.unfolded() for leader in leaders]
                self._leaders = [leader for leader in self._leaders if leader.scaffold_for is None]
                yield from self._round(pool, entries, polish)

    def _starts_in_turn(self) -> Iterator[Entry]:
        """Each start in turn, but with every other turn for the one that leads."""
        scaffolds = [start for start in self.starts if start.scaffold_for] * _SCAFFOLD_TURNS
        yield from scaffolds + self.starts
        for start in itertools.cycle(scaffolds + self.starts):
            leading = self._leaders[0].folded if self._leaders else None
            yield from (other for other in self.starts if other.folded is leading)
            yield start

    def _round(self, pool: ThreadPoolExecutor, entries: list[Entry], plan: _Plan) -> Iterator[None]:
        """A run from each entry."""
        began, chains = self.spent, []
        for entry in entries:
            recipe = recipe_for(self.goal, entry.folded)
            chains.append(
                Chain(entry.folded, entry.edges, recipe.cautious() if plan.cautious else recipe, self.rng)
            )
        length = plan.steps_a_vertex * max(_LEAST_VERTICES, entries[0].folded.size)
        steps = min(_SLICE_STEPS, length // _LEAST_SLICES, self._fixed_steps // (20 * _LEAST_SLICES))
        done, progress = 0, 0.0
        while progress < 1:
            stage = plan.skipped + (1 - plan.skipped) * progress
            for work in [pool.submit(chain.advance, stage, steps) for chain in chains]:
                work.result()
            done += steps
            self.steps += steps * len(chains)
            for entry, chain in zip(entries, chains, strict=True):
                if chain.best_cost < self.best.cost and entry.scaffold_for is None:
                    self.best, self._agreeing = Entry(chain.folded, chain.best_edges(), chain.best_cost), 0
            yield
            progress = max(done / length, (self.spent - began) / max(plan.until - began, 1e-9))
        results = [
            Entry(chain.folded, chain.best_edges(), chain.best_cost, entry.scaffold_for)
            for entry, chain in zip(entries, chains, strict=True)
            if chain.best_cost < NO_TOUR
        ]
        self._agreeing += sum(result.cost == self.best.cost for result in results)
        others = [leader for leader in self._leaders if leader not in entries]
        self._leaders = sorted(results + others, key=lambda entry: entry.cost)[: self._chains]
