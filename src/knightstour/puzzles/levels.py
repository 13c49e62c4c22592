"""The grades, as sets of rules."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib.util import find_spec

from knightstour.model.graph import Graph
from knightstour.puzzles import inferences
from knightstour.puzzles.inferences import Level
from knightstour.puzzles.pad import Pad, members
from knightstour.runtime.clock import Clock
from knightstour.solving.deduction import rules
from knightstour.solving.deduction.worksheet import Worksheet

_EASY_RULES = rules.REACH | rules.ONLY_STEP | rules.TWO_WAYS
# Each holds all the rules of the one before it. A puzzle that none of them finishes is fiendish.
LEVELS = {
    "beginner": Level(rules.REACH, 1),
    "easy": Level(_EASY_RULES, 1),
    "medium": Level(_EASY_RULES | rules.FULL_SQUARE | rules.UNUSED_MOVE, 3),
    "hard": Level(rules.STRONGEST, rules.ANY_DISTANCE),
}
_PLAIN_WORK = 10_000  # Puzzles times squares squared. Up to here, plain Python is done before Numba loads.

Clues = Mapping[int, int]


class Judge:
    """Says what the rules make of sets of clues. `work` is about how many puzzles' worth it will be asked."""

    def __init__(self, graph: Graph, closed: bool, clock: Clock, work: float) -> None:
        self._graph, self._closed, self._clock = graph, closed, clock
        is_plain = work * len(graph) ** 2 <= _PLAIN_WORK or find_spec("numba") is None
        self._sheet = None if is_plain else Worksheet(graph, closed)

    def settled(self, clues: Clues, level: Level = LEVELS["hard"]) -> Pad | Worksheet | None:
        """The grid when the rules have no more to find, until the next call. None for a contradiction."""
        self._clock.check()
        if (sheet := self._sheet) is None:
            pad = Pad(self._graph, self._closed, clues)
            return pad if inferences.settle(pad, level) else None
        sheet.fill(clues)
        return sheet if sheet.settle(rules.reasoning(sheet.grid, *level)) else None

    def filled(self, clues: Clues) -> dict[int, int] | None:
        """The clues, with all that the rules add to them. None for a contradiction."""
        if (grid := self.settled(clues)) is None:
            return None
        sets = grid.step_sets(list(range(len(self._graph))))
        return {steps.bit_length() - 1: square for square, steps in sets.items() if steps.bit_count() == 1}

    def solves(self, clues: Clues, level: Level = LEVELS["hard"]) -> bool:
        """Whether the level's rules fill the grid. If they do, no other tour fits the clues."""
        grid = self.settled(clues, level)
        return grid is not None and grid.is_full

    def difficulty(self, clues: Clues) -> str:
        """For clues that are known to fit exactly one tour."""
        return next((name for name, level in LEVELS.items() if self.solves(clues, level)), "fiendish")

    def trials(self, clues: Clues) -> Iterator[tuple[tuple[int, int], Clues]]:
        """For choices between two: the step and square that fails, and the clues with the other added."""
        if (grid := self.settled(clues)) is None:
            return
        options = defaultdict(list)
        for square, steps in grid.step_sets(list(range(len(self._graph)))).items():
            for step in members(steps):
                options["step", step].append((step, square))
                options["square", square].append((step, square))
        for pair in (pair for pair in options.values() if len(pair) == 2):
            for wrong, right in (pair, pair[::-1]):
                if self.settled({**clues, wrong[0]: wrong[1]}) is None:
                    yield wrong, {**clues, right[0]: right[1]}
                    break

    def needs_one_trial_at_most(self, clues: Clues) -> bool:
        return self.solves(clues) or any(self.solves(known) for _, known in self.trials(clues))
