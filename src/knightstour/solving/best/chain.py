"""One run of annealing: a cover by loops, and how it is cooled."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.solving.best import worms
from knightstour.solving.best.folding import Folded
from knightstour.solving.best.loops import empty_snapshot
from knightstour.solving.best.scoring import Goal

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


def recipe_for(goal: Goal, folded: Folded) -> Recipe:
    """Greed pays where a good tour has long straight lines to follow, as the knight's calmest tours have."""
    if goal.measure != "crossings":
        greed = 1.5 if goal.most else 3
        return Recipe(1.5, 0.4, greed, slack=1, first_penalty=1, last_penalty=3, unit=folded.period)
    tangle = max(1, len(folded.tables.crossed) / len(folded.tables.base_price) / _KNIGHT_CROSSINGS)
    greed, unit = max(1.3, 4 / tangle), folded.period * math.sqrt(tangle)
    return Recipe(2.0, 0.9, greed, slack=2, first_penalty=1, last_penalty=5, unit=unit)


class Chain:
    """A cover by loops of one folded graph, and the best tour that it has been."""

    def __init__(self, folded: Folded, edges: Ints, recipe: Recipe, rng: np.random.Generator) -> None:
        tables, size = folded.tables, folded.size
        widest = 2 * int(np.diff(tables.offsets[: tables.first_hub + 1]).max())
        self.folded, self.recipe = folded, recipe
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
        self.cover.tally[worms.BEST] = worms.NO_TOUR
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
        earnings = max(0.0, -2 * float(tally[worms.COST]) / self.folded.size)
        changes = np.arange(-worms.WIDEST_CHANGE, worms.WIDEST_CHANGE + 1)
        climate = worms.Climate(
            temperature=temperature,
            odds=np.exp(np.clip(-recipe.greed * changes / temperature, -300, 300)),
            slack=recipe.unit * (recipe.slack + self.urgency / 2) + earnings,
            penalty=recipe.unit * (penalty + self.urgency),
            stray_share=0.01 + min(0.5, self.urgency / 20),
        )
        worms.anneal(self.folded.tables, self.cover, climate, steps)
