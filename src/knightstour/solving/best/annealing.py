"""Chains of worms, cooled side by side in rounds."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock
from knightstour.model.limits import usable_cores
from knightstour.solving.best import worms
from knightstour.solving.best.folding import Folded
from knightstour.solving.best.loops import empty_snapshot
from knightstour.solving.best.scoring import Goal

_FIXED_CHAINS = 4  # With no time limit, the result must not depend on the cores.
_FIXED_STEPS_A_VERTEX = 60_000
_FIXED_STEPS = 50_000_000
_ROUND_ENDS = (1 / 64, 1 / 8)  # Two quick rounds give a good tour early, and show which form is best.
_ROUND_STEPS_A_VERTEX = 100_000  # A longer round gains less than a new one.
_SLICE_STEPS = 200_000
_AGREEING_CHAINS = 24


@dataclass(frozen=True)
class Recipe:
    """The settings of a round, in units of the cost of one angle or crossing."""

    hot: float
    cold: float
    greed: float  # How many times colder the choice of a step is than the judging of a worm.
    slack: float
    penalty: float
    last_penalty: float
    calm_share: float = 0.03
    first_calm: float = 0.03
    stray_share: float = 0.05
    firm_from: float = 0.8


def recipe_for(goal: Goal) -> Recipe:
    if goal.measure == "crossings":
        return Recipe(hot=2.0, cold=0.9, greed=4, slack=2, penalty=1, last_penalty=5)
    return Recipe(hot=1.5, cold=0.4, greed=3, slack=1, penalty=1, last_penalty=3)


class Chain:
    """A cover by loops of one folded graph, and the best tour that it has been."""

    def __init__(self, folded: Folded, edges: Ints, rng: np.random.Generator) -> None:
        tables, size = folded.tables, folded.size
        widest = 2 * int(np.diff(tables.offsets[: tables.first_hub + 1]).max())
        self.folded = folded
        self.urgency = 0.0
        self.region = np.arange(size, dtype=np.uint32)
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
        self.cover.tally[worms.BEST] = worms.NO_TOUR
        worms.lay(tables, self.cover, edges.astype(np.int64))

    @property
    def best_cost(self) -> int:
        return int(self.cover.tally[worms.BEST])

    def best_edges(self) -> Ints:
        return np.unique(self.cover.best_links >> 1)

    def advance(self, recipe: Recipe, progress: float, steps: int) -> None:
        """Anneal for some steps, at the temperature for this share of a round."""
        tally, unit = self.cover.tally, self.folded.period
        temperature = unit * recipe.hot * (recipe.cold / recipe.hot) ** progress
        # Late in a round, the penalty rises for as long as the cover has flaws.
        stubborn = progress > recipe.firm_from and tally[worms.TOURS] == 0
        self.urgency = min(self.urgency + 0.5, 100) if stubborn else 0.7 * self.urgency
        penalty = unit * (recipe.penalty * (recipe.last_penalty / recipe.penalty) ** progress + self.urgency)
        calm_share = recipe.first_calm * (recipe.calm_share / recipe.first_calm) ** min(1, 2 * progress)
        # Where moves earn, cutting one loses, and a worm needs room for that.
        earnings = max(0.0, -2 * float(tally[worms.COST]) / self.folded.size)
        changes = np.arange(-worms.WIDEST_CHANGE, worms.WIDEST_CHANGE + 1)
        odds = np.exp(np.clip(-recipe.greed * changes / temperature, -300, 300))
        slack = unit * (recipe.slack + self.urgency / 2) + earnings
        climate = worms.Climate(temperature, odds, slack, penalty, calm_share, recipe.stray_share, self.region)
        worms.anneal(self.folded.tables, self.cover, climate, steps)


@dataclass
class Entry:
    """A form of tour, with the best of its covers so far."""

    folded: Folded
    edges: Ints
    cost: int = worms.NO_TOUR


class Annealer:
    """Spends `seconds`, or a fixed number of steps if that is infinite, on improving the entries."""

    def __init__(self, entries: list[Entry], goal: Goal, seconds: float, rng: np.random.Generator) -> None:
        self.entries, self.rng = entries, rng
        self.recipe = recipe_for(goal)
        self.size = max(entry.folded.size for entry in entries)
        self.clock = Clock(seconds) if math.isfinite(seconds) else None
        self.chains = usable_cores() if self.clock else _FIXED_CHAINS
        self.steps = 0  # Of one chain.
        self.all_steps = 0

    @property
    def spent(self) -> float:
        """The share of the time or the work that has gone."""
        if self.clock:
            return self.clock.elapsed / self.clock.limit
        return self.steps / min(_FIXED_STEPS, _FIXED_STEPS_A_VERTEX * self.size)

    @property
    def best(self) -> Entry:
        return min(self.entries, key=lambda entry: entry.cost)

    def slices(self) -> Iterator[None]:
        """Anneal, with a pause after each short slice of work."""
        agreeing = 0
        with ThreadPoolExecutor(usable_cores()) as pool:
            for end in _ROUND_ENDS:
                yield from self._round(pool, self._turns(self.entries), end)
            while self.spent < 0.98 and agreeing < _AGREEING_CHAINS:
                record = self.best.cost
                costs = yield from self._round(pool, self._turns(self._promising()), 1.0)
                agreeing = costs.count(self.best.cost) + (agreeing if self.best.cost == record else 0)

    def _promising(self) -> list[Entry]:
        """The forms that are near enough to the best to overtake it."""
        best = self.best
        margin = best.folded.period + abs(best.cost) // 50
        return [entry for entry in self.entries if entry.cost <= best.cost + margin]

    def _turns(self, entries: list[Entry]) -> list[Entry]:
        """The entry of each chain: every one at least once, and the better ones more often."""
        ranked = sorted(entries, key=lambda entry: entry.cost)
        return [ranked[chain % len(ranked)] for chain in range(max(self.chains, len(ranked)))]

    def _round(self, pool: ThreadPoolExecutor, entries: list[Entry], end: float) -> Iterator[None]:
        chains = [Chain(entry.folded, entry.edges, self.rng) for entry in entries]
        began, first_step = self.spent, self.steps
        longest = _ROUND_STEPS_A_VERTEX * self.size
        steps = min(_SLICE_STEPS, 100 * self.size)
        for chain in chains:
            chain.advance(self.recipe, 0.0, 0)  # Any compiling happens here, in the caller's thread.
        progress = 0.0
        while progress < 1:
            for work in [pool.submit(chain.advance, self.recipe, progress, steps) for chain in chains]:
                work.result()
            self.steps += steps
            self.all_steps += steps * len(chains)
            for entry, chain in zip(entries, chains, strict=True):
                if chain.best_cost < entry.cost:
                    entry.edges, entry.cost = chain.best_edges(), chain.best_cost
            yield
            progress = max((self.spent - began) / max(end - began, 1e-9), (self.steps - first_step) / longest)
        return [chain.best_cost for chain in chains]
