"""The chain of deductions: always the simplest kind that is on offer, with just the findings that it needs.

The worksheet holds only what has been told: the placed steps, and the *findings*, each made by one rule at
one square. Which steps can reach which squares is worked out afresh for each deduction, like pencil marks.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph
from knightstour.puzzles.levels import LEVELS, Level
from knightstour.puzzles.values import Deduction
from knightstour.puzzles.wording import FINDING_RULES, Narrator, hardest
from knightstour.runtime.clock import Clock, report
from knightstour.solving.deduction import rules
from knightstour.solving.deduction.grid import EMPTY, members
from knightstour.solving.deduction.worksheet import Worksheet

_EASY, _MEDIUM, _HARD = LEVELS.values()
# What is tried, in order. Each level first looks as little ahead as it can, and does without findings.
_STAGES = [
    _EASY._replace(rules=0),
    _EASY,
    Level(0, 2),
    _MEDIUM._replace(rules=0),
    _MEDIUM._replace(horizon=1),
    _MEDIUM,
    _HARD._replace(rules=0),
    _MEDIUM._replace(horizon=_HARD.horizon),
    _HARD,
]


class Finding(NamedTuple):
    rule: int
    square: int


class Contradiction(Exception):
    """The rules show that no tour fits."""


class Explainer:
    def __init__(self, board: Board, graph: MoveGraph, sheet: Worksheet, clock: Clock) -> None:
        self._sheet, self._narrator, self._clock = sheet, Narrator(board, graph, sheet), clock
        self._told = sheet.save()
        self._last_step = 0

    def deductions(self) -> Iterator[Deduction]:
        """Fill the worksheet for as long as a rule applies. Raises Contradiction if one shows."""
        while (deduction := self.next()) is not None:
            report("explaining", 1 - len(self._sheet.empty_squares) / self._sheet.size)
            yield deduction

    def next(self) -> Deduction | None:
        for stage in _STAGES:
            findings = [
                Finding(rule, square)
                for rule in FINDING_RULES
                if rule & stage.rules
                for square in range(self._sheet.size)
            ]
            if self._offers(findings, stage.horizon):
                return self._deduce(findings, stage.horizon)
        return None

    def _offers(self, findings: list[Finding], horizon: int) -> list[tuple[int, int]]:
        """Pencil in what these findings imply, and give each step and square that is then certain."""
        self._clock.check()
        self._sheet.restore(self._told)
        self._apply(rules.REACH, findings, horizon)
        return _singles(self._sheet)

    def _apply(self, everywhere: int, findings: list[Finding], horizon: int) -> None:
        using = rules.reasoning(self._sheet.grid, everywhere, horizon, places=False)
        for rule, square in findings:
            using.rules[square] |= rule
        self._sheet.wake()
        if not self._sheet.settle(using):
            raise Contradiction

    def _deduce(self, findings: list[Finding], horizon: int) -> Deduction:
        sheet = self._sheet
        needed = _fewest(findings, lambda some: bool(self._offers(some, horizon)))
        said: list[tuple[str, str]] = []
        while not (offers := self._offers([], horizon)):
            said.append(next(filter(None, (self._tell(finding, horizon) for finding in needed))))
        step, square = min(offers, key=self._effort)
        said.append(self._narrator.placing(step, square, horizon))
        sheet.restore(self._told)
        sheet.place({step: square})
        self._told, self._last_step = sheet.save(), step
        names, sentences = zip(*said, strict=True)
        return Deduction(step + 1, self._narrator.square(square), hardest(names), " ".join(sentences))

    def _tell(self, finding: Finding, horizon: int) -> tuple[str, str] | None:
        """Make the finding for good, and give its rule and sentence. None if it finds nothing as yet."""
        sheet, grid = self._sheet, self._sheet.grid
        pencilled, status = grid.steps.copy(), grid.status.copy()
        self._apply(0, [finding], horizon)
        struck = pencilled[finding.square] & ~grid.steps[finding.square]
        changed = [arc for arc in sheet.arcs(finding.square) if grid.status[arc] != status[arc]]
        if not changed and not struck.any():
            return None
        said = self._narrator.finding(finding.rule, finding.square, changed, members(struck))
        # Keep the moves as they now are, and of the pencil marks only what this finding struck.
        grid.steps[:] = self._told[: grid.steps.size].reshape(grid.steps.shape)
        grid.steps[finding.square] &= ~struck
        self._told = sheet.save()
        return said

    def _effort(self, offer: tuple[int, int]) -> tuple[bool, int, int]:
        """People carry on from a placed step, and from where they left off."""
        step = offer[0]
        return not self._narrator.placed_beside(step), abs(step - self._last_step), step


def _singles(sheet: Worksheet) -> list[tuple[int, int]]:
    """Each step that has one square left, and each square that has one step left, unless already placed."""
    steps = sheet.grid.steps
    seen = np.bitwise_or.accumulate(steps)
    if np.bitwise_count(seen[-1]).sum() < sheet.size:
        raise Contradiction
    seen_twice = np.bitwise_or.reduce(seen[:-1] & steps[1:])
    only_step = np.bitwise_count(steps).sum(axis=1) == 1
    certain = np.where(only_step[:, None], steps, steps & ~seen_twice)
    squares = np.flatnonzero(certain.any(axis=1) & (sheet.grid.step_on == EMPTY))
    return [(step, square) for square in squares.tolist() for step in members(certain[square])]


def _fewest(findings: list[Finding], suffice: Callable[[list[Finding]], bool]) -> list[Finding]:
    """Leave out ever smaller runs of findings, the hardest first, until none can be spared."""
    run = len(findings)
    while run > 1:
        run = (run + 1) // 2
        for first in reversed(range(0, len(findings), run)):
            if suffice(rest := findings[:first] + findings[first + run :]):
                findings = rest
    return findings
