"""The grades, as sets of rules."""

from collections.abc import Mapping
from typing import NamedTuple

from knightstour.solving.deduction import rules
from knightstour.solving.deduction.worksheet import Worksheet


class Level(NamedTuple):
    rules: int
    horizon: int  # How many moves a route is followed from a placed step.


# Each holds all the rules of the one before it. A puzzle that none of them finishes is fiendish.
LEVELS = {
    "easy": Level(rules.REACH | rules.TWO_WAYS, 1),
    "medium": Level(rules.REACH | rules.TWO_WAYS | rules.FULL_SQUARE | rules.UNUSED_MOVE, 3),
    "hard": Level(rules.STRONGEST, rules.ANY_DISTANCE),
}


def is_solved_by(level: Level, sheet: Worksheet, clues: Mapping[int, int]) -> bool:
    """Whether the level's rules fill the grid. If they do, no other tour fits the clues."""
    sheet.fill(clues)
    return sheet.settle(rules.reasoning(sheet.grid, level.rules, level.horizon)) and sheet.is_full


def difficulty_of(sheet: Worksheet, clues: Mapping[int, int]) -> str:
    """For clues that are known to fit exactly one tour."""
    return next((name for name, level in LEVELS.items() if is_solved_by(level, sheet, clues)), "fiendish")
