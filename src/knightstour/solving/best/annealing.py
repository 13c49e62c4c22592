"""Runs of annealing: how each is cooled, and how the work is shared among them.

On a large board the broad pattern of a tour freezes early in a run, and some patterns are far better than
others. So half of the work goes to many short runs from the start, and half to long runs that polish the best
of them. The runs of a round go side by side, one a core.
"""

import itertools
import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.runtime.machine import usable_cores
from knightstour.solving.best import worms
from knightstour.solving.best.pricing import Priced
from knightstour.solving.best.scoring import Goal
from knightstour.solving.best.snapshots import empty_snapshot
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

_FIRM_FROM = 0.8  # From this share of a run, the penalty rises for as long as the cover has flaws.
_QUENCH_FROM = 0.9
_MOST_URGENCY = 100
_FORBIDDING = 1e6
_KNIGHT_CROSSINGS = 9  # How many moves cross one of the knight's, for which the recipes were tuned.


@dataclass(frozen=True)
class Recipe:
    """The settings of a run. Temperatures, slack and penalties are in multiples of `unit`."""

    hot: float
    cold: float
    greed: float  # How many times colder the choice of a step is than the judging of a worm.
    slack: float
    first_penalty: float
    last_penalty: float
    unit: float = 1.0

    def cautious(self) -> "Recipe":
        """The same, but never splitting a tour: less good, yet it needs no time to join loops again."""
        return replace(self, first_penalty=_FORBIDDING, last_penalty=_FORBIDDING)


def recipe_for(goal: Goal, priced: Priced) -> Recipe:
    """Greed pays where a good tour has long straight lines to follow, as the knight's calmest tours have."""
    period = priced.form.fold.period
    if goal.measure != "crossings":
        greed = 1.5 if goal.most else 3
        return Recipe(1.5, 0.4, greed, slack=1, first_penalty=1, last_penalty=3, unit=period)
    tangle = max(1, len(priced.tables.crossed) / len(priced.tables.base_price) / _KNIGHT_CROSSINGS)
    greed, unit = max(1.3, 4 / tangle), period * math.sqrt(tangle)
    return Recipe(2.0, 0.9, greed, slack=2, first_penalty=1, last_penalty=5, unit=unit)


class Chain:
    """A cover by loops of one folded graph, and the best tour that it has been."""

    def __init__(self, priced: Priced, edges: Ints, recipe: Recipe, rng: np.random.Generator) -> None:
        tables, size = priced.tables, priced.size
        widest = 2 * int(np.diff(tables.offsets[: tables.first_hub + 1]).max())
        self.priced, self.recipe = priced, recipe
        self.urgency = 0.0
        self.cover = worms.Cover(
            links=np.full((size, 2), len(tables.target) - 1, np.uint32),
            bent=np.zeros(size, np.int8),
            price=tables.base_price.copy(),
            tally=np.zeros(5, np.int64),
            best_links=np.zeros((size, 2), np.uint32),
            snapshot=empty_snapshot(size),
            random=rng.integers(0, 2**63, 1),
            trail=np.zeros(2 * worms.LONGEST_WORM + 2, np.uint32),
            options=np.zeros((widest, 2), np.uint32),
            odds=np.zeros(widest),
        )
        self.cover.tally[worms.BEST] = NO_TOUR
        worms.lay(tables, self.cover, edges.astype(np.int64))

    @property
    def best_cost(self) -> int:
        return int(self.cover.tally[worms.BEST])

    def best_edges(self) -> Ints:
        return np.sort(self.cover.best_links >> 1, axis=None)[::2]

    def advance(self, progress: float, steps: int) -> None:
        """Anneal for some steps, at the temperature for this share of a run."""
        recipe, tally = self.recipe, self.cover.tally
        temperature = recipe.unit * recipe.hot * (recipe.cold / recipe.hot) ** progress
        if progress > _QUENCH_FROM:
            temperature /= 1 + 2 * (progress - _QUENCH_FROM) / (1 - _QUENCH_FROM)
        is_stuck = progress > _FIRM_FROM and tally[worms.TOURS] == 0
        self.urgency = min(1.2 * self.urgency + 0.5, _MOST_URGENCY) if is_stuck else 0.7 * self.urgency
        penalty = recipe.first_penalty * (recipe.last_penalty / recipe.first_penalty) ** progress
        # Where moves earn, cutting one loses, and a worm needs room for that.
        earnings = max(0.0, -2 * float(tally[worms.COST]) / self.priced.size)
        changes = np.arange(-worms.WIDEST_CHANGE, worms.WIDEST_CHANGE + 1)
        climate = worms.Climate(
            temperature=temperature,
            odds=np.exp(np.clip(-recipe.greed * changes / temperature, -300, 300)),
            slack=recipe.unit * (recipe.slack + self.urgency / 2) + earnings,
            penalty=recipe.unit * (penalty + self.urgency),
            stray_share=0.01 + min(0.5, self.urgency / 20),
        )
        worms.anneal(self.priced.tables, self.cover, climate, steps)


class _Round(NamedTuple):
    steps_a_vertex: int
    until: float  # A run is hurried if need be, to end when this share of the time or work has gone.
    skipped: float = 0.0  # A run that skips its hottest part keeps more of its tour.
    cautious: bool = False


_GLANCE = _Round(200, until=0.1, cautious=True)  # For a fair tour early.
_HURRY = _Round(10**9, until=1.0, skipped=0.4, cautious=True)  # If there was not even time for the glance.
_EXPLORATION = _Round(2_000, until=0.5)
_POLISHES = (_Round(8_000, until=1.0), _Round(8_000, until=1.0, skipped=0.4))


@dataclass(frozen=True, eq=False)
class Entry:
    """A cover of a folded graph: with a `cost`, a tour.

    A *scaffold* is a symmetric cover of a board whose tour need not be symmetric. It is quicker to explore,
    but unfolds into several loops, which are joined when it is polished in the graph `scaffold_for`.
    """

    priced: Priced
    edges: Ints
    cost: int = NO_TOUR
    scaffold_for: Priced | None = None

    def unfolded(self) -> "Entry":
        if self.scaffold_for is None:
            return self
        edges = self.scaffold_for.edge_of[0, self.priced.uses(self.edges)]
        return Entry(self.scaffold_for, edges)


class Annealer:
    """Spends `seconds`, or a fixed number of steps if that is infinite, on finding the `best` entry."""

    def __init__(self, starts: list[Entry], goal: Goal, seconds: float, rng: np.random.Generator) -> None:
        self.starts, self.goal, self.rng = starts, goal, rng
        self.best = starts[0]
        self.steps = 0
        # The kernels load or compile here, in the caller's thread, before the time is shared out.
        loading, first = Clock(), starts[0]
        Chain(first.priced, first.edges, recipe_for(goal, first.priced), rng).advance(0.0, 0)
        self._clock = Clock(max(seconds - loading.elapsed, 1e-9)) if math.isfinite(seconds) else None
        self._chains = usable_cores() if self._clock else FIXED_CHAINS
        size = max(start.priced.size for start in starts)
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
            leading = self._leaders[0].priced if self._leaders else None
            yield from (other for other in self.starts if other.priced is leading)
            yield start

    def _round(self, pool: ThreadPoolExecutor, entries: list[Entry], plan: _Round) -> Iterator[None]:
        """A run from each entry."""
        began, chains = self.spent, []
        for entry in entries:
            recipe = recipe_for(self.goal, entry.priced)
            chains.append(
                Chain(entry.priced, entry.edges, recipe.cautious() if plan.cautious else recipe, self.rng)
            )
        length = plan.steps_a_vertex * max(_LEAST_VERTICES, entries[0].priced.size)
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
                    self.best, self._agreeing = Entry(chain.priced, chain.best_edges(), chain.best_cost), 0
            yield
            progress = max(done / length, (self.spent - began) / max(plan.until - began, 1e-9))
        results = [
            Entry(chain.priced, chain.best_edges(), chain.best_cost, entry.scaffold_for)
            for entry, chain in zip(entries, chains, strict=True)
            if chain.best_cost < NO_TOUR
        ]
        self._agreeing += sum(result.cost == self.best.cost for result in results)
        others = [leader for leader in self._leaders if leader not in entries]
        self._leaders = sorted(results + others, key=lambda entry: entry.cost)[: self._chains]
