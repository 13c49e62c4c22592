"""The chain of deductions: always the simplest kind that is on offer, with just the findings that it needs.

The pad holds only what has been told. A copy of it takes every finding of a level until a step can be placed,
and then all the findings that the step can do without are left out.
"""

from collections.abc import Iterator
from itertools import islice

from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph
from knightstour.puzzles.inferences import Inference, Level, apply, contradictions, findings, placings
from knightstour.puzzles.levels import LEVELS, Clues, Judge
from knightstour.puzzles.pad import Pad, members
from knightstour.puzzles.values import DIFFICULTIES, RULE_GRADES, Deduction, Finding
from knightstour.puzzles.wording import Narrator
from knightstour.runtime.clock import Clock, report
from knightstour.solving.deduction import rules

*_LOWER, _HARD = LEVELS.values()
_STAGES = [*_LOWER, Level(_LOWER[-1].rules | rules.SHORT_LOOP, _HARD.horizon), _HARD]
_RIVALS, _ROOMY = 6, 150  # So many arguments are compared, to tell the shortest, up to so many squares.


class Explainer:
    def __init__(self, board: Board, graph: MoveGraph, closed: bool, clues: Clues, clock: Clock) -> None:
        self._pad, self._clock, self._last_step = Pad(graph, closed, clues), clock, 0
        self._rivals = _RIVALS if len(graph) <= _ROOMY else 1
        self._narrator = Narrator(board, graph, self._pad)

    def deductions(self, judge: Judge | None) -> Iterator[Deduction]:
        """Fill the pad for as long as a rule applies, or with a judge, a trial."""
        while self._pad.missing and (deduction := self.next() or (judge and self._after_trial(judge))):
            report("explaining", 1 - self._pad.missing.bit_count() / self._pad.size)
            yield deduction

    @property
    def is_contradicted(self) -> bool:
        return any(contradictions(self._pad))

    def next(self, told: tuple[Finding, ...] = ()) -> Deduction | None:
        if not (argument := self._simplest_argument()):
            return None
        *leading, placing = argument
        told += tuple(map(self._narrator.tell, leading))
        self._last_step = placing[0](self._pad, *placing[1:])[1]
        last = self._narrator.tell(placing)
        rule = max((one.rule for one in (*told, last)), key=list(RULE_GRADES).index)
        return Deduction(self._last_step + 1, last.squares[0], rule, last.text, last.evidence, told)

    def _simplest_argument(self) -> list[Inference] | None:
        scratch, found = self._pad.copy(), list[Inference]()
        for stage in _STAGES:
            for ready in self._offers(self._pad, stage):
                return [ready]
            is_news = stage != _STAGES[0]  # A beginner makes no findings.
            while is_news:
                is_news = self._extend(found, scratch, findings(scratch, stage))
                if goals := list(islice(self._offers(scratch, stage), self._rivals)):
                    return self._shortest(self._pad, found, goals)
        return None

    def _offers(self, pad: Pad, stage: Level) -> Iterator[Inference]:
        return (one for one in placings(pad, stage, self._last_step) if one[0](pad, *one[1:]))

    def _extend(self, found: list[Inference], pad: Pad, inferences: Iterator[Inference]) -> bool:
        """Apply the inferences, and add those that make a mark to `found`. False if none does."""
        self._clock.check()
        new = [one for one in inferences if apply(pad, one)]
        found += new
        return bool(new)

    def _shortest(self, pad: Pad, found: list[Inference], goals: list[Inference]) -> list[Inference]:
        return min((self._needed(pad, found, [goal]) for goal in goals), key=len)

    def _needed(self, pad: Pad, found: list[Inference], rest: list[Inference]) -> list[Inference]:
        """`rest`, after those of `found` that its last inference needs (Junker's QuickXplain)."""
        self._clock.check()
        *leading, (goal, *about) = rest
        if goal(_after(pad, leading), *about):
            return rest
        if len(found) == 1:
            return found + rest
        early, late = found[: len(found) // 2], found[len(found) // 2 :]
        return self._needed(pad, early, self._needed(_after(pad, early), late, rest))

    def _after_trial(self, judge: Judge) -> Deduction | None:
        """Refute one of two options, in the choice that leaves the easiest puzzle, and carry on."""
        pad = self._pad
        placed = {step: next(members(pad.places[step])) for step in range(pad.size) if pad.is_placed(step)}
        rests = {wrong: DIFFICULTIES.index(judge.difficulty(known)) for wrong, known in judge.trials(placed)}
        best = [wrong for wrong, rest in rests.items() if rest == min(rests.values())]
        refutations = {wrong: self._refutation(*wrong) for wrong in best[: self._rivals]}
        if not refutations:
            return None
        step, square = min(refutations, key=lambda wrong: len(refutations[wrong]))
        return self.next(self._narrator.tell_trial(step, square, refutations[step, square]))

    def _refutation(self, step: int, square: int) -> list[Inference]:
        supposed = self._pad.copy()
        supposed.place(step, 1 << square)
        scratch, found = supposed.copy(), list[Inference]()
        while not (goals := list(islice(contradictions(scratch), self._rivals))):
            rounds = (kind(scratch, stage) for stage in _STAGES for kind in (placings, findings))
            if not any(self._extend(found, scratch, inferences) for inferences in rounds):
                raise AssertionError("the judge found a contradiction that the inferences miss")
        return self._shortest(supposed, found, goals)


def _after(pad: Pad, inferences: list[Inference]) -> Pad:
    pad = pad.copy()
    for one in inferences:
        apply(pad, one)
    return pad
