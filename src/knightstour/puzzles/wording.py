"""The names of the rules, and the sentences that say how they were used."""

import itertools
from collections.abc import Iterable

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph
from knightstour.model.squares import Square
from knightstour.outcome.words import listed
from knightstour.solving.deduction import rules
from knightstour.solving.deduction.grid import CERTAIN, DROPPED, EMPTY
from knightstour.solving.deduction.worksheet import Worksheet

# From the simplest to the hardest, each with its grade.
RULE_GRADES = {
    "next-step": "easy",
    "only-step": "easy",
    "two-ways": "easy",
    "short-route": "medium",
    "full-square": "medium",
    "unused-move": "medium",
    "long-route": "hard",
    "short-loop": "hard",
    "in-and-out": "hard",
}
# The rules that lead up to placing a step.
FINDING_RULES = {
    rules.TWO_WAYS: "two-ways",
    rules.FULL_SQUARE: "full-square",
    rules.UNUSED_MOVE: "unused-move",
    rules.SHORT_LOOP: "short-loop",
    rules.IN_AND_OUT: "in-and-out",
}


def hardest(names: Iterable[str]) -> str:
    return max(names, key=list(RULE_GRADES).index)


class Narrator:
    """Describes the worksheet as it stands. Its sentences count steps from 1."""

    def __init__(self, board: Board, graph: MoveGraph, sheet: Worksheet) -> None:
        self._board, self._graph, self._sheet, self._grid = board, graph, sheet, sheet.grid

    def square(self, vertex: int) -> Square:
        return tuple(self._graph.squares([vertex])[0].tolist())

    def placed_beside(self, step: int) -> list[int]:
        return [near for near in self._beside(step) if self._grid.square_of[near] != EMPTY]

    def finding(self, rule: int, square: int, arcs: list[int], struck: list[int]) -> tuple[str, str]:
        """The rule has just settled these arcs of the square, and struck these steps from it."""
        name, joined = self._name(square), self._joined(square)
        others = self._names(self._sheet.moves.targets[arcs].tolist(), "or")
        step = int(self._grid.step_on[square])
        if rule == rules.TWO_WAYS and len(joined) == 2:
            text = f"{name} has only two moves left, so it is joined to {self._names(joined)}."
        elif rule == rules.TWO_WAYS:
            text = f"{name} has only one move left, so it is an end, joined to {self._names(joined)}."
        elif rule == rules.FULL_SQUARE:
            text = f"{name} is joined to {self._names(joined)}, so it cannot also be joined to {others}."
        elif rule == rules.SHORT_LOOP:
            text = f"{name} is not joined to {others}: that would close a loop too soon."
        elif rule == rules.UNUSED_MOVE and step != EMPTY:
            text = f"{name} is not joined to {others}, which cannot be {_numbers(self._beside(step))}."
        elif rule == rules.UNUSED_MOVE:
            text = f"{name} is not joined to {others}: they cannot hold two steps in a row."
        else:
            text = self._without_way_through(square, struck)
        return FINDING_RULES[rule], text

    def _without_way_through(self, square: int, struck: list[int]) -> str:
        left, joined = self._sheet.steps_for(square), self._joined(square)
        way = "a move in and a different move out"
        if joined:
            way += f" that join it to {self._names(joined)}"
        if len(left) < len(struck):
            return f"{self._name(square)} can only be {_numbers(left)}: no other step has {way}."
        return f"{self._name(square)} cannot be {_numbers(struck)}, for want of {way}."

    def placing(self, step: int, square: int, horizon: int) -> tuple[str, str]:
        """The step has one square left, or the square one step, by pencil marks that look this far ahead."""
        beside, has_one_step = self.placed_beside(step), len(self._sheet.steps_for(square)) == 1
        origins = f"both {_numbers(beside, 'and')}" if len(beside) == 2 else _numbers(beside)
        rivals = sorted(self._empty_squares_near(beside) - {square})
        lines = [near for near in beside if self._grid.square_of[near] in self._joined(square)]
        if beside and not rivals:
            rule, why = "next-step", f"no other empty square is a move from {origins}"
        elif lines and has_one_step:
            rule, why = "only-step", self._along_line(step, lines[0])
        elif len(self._sheet.squares_for(step)) > 1:
            rule, why = "only-step", "no other step can reach it"
        elif beside and horizon == 1:
            excuses = listed([self._excuse(rival, step) for rival in rivals])
            rule, why = "next-step", f"it must be a move from {origins}, and {excuses}"
        else:
            rule, why = "next-step", self._on_every_route(step)
        if horizon > 1:
            rule = "long-route" if horizon == rules.ANY_DISTANCE else "short-route"
        return rule, f"{step + 1} goes on {self._name(square)}: {why}."

    def _along_line(self, step: int, joined_step: int) -> str:
        why = f"it is joined to {joined_step + 1}"
        for other in set(self._beside(joined_step)) - {step}:
            is_placed = self._grid.square_of[other] != EMPTY
            why += f", and {other + 1} {'is already placed' if is_placed else 'cannot reach it'}"
        return why

    def _excuse(self, square: int, step: int) -> str:
        """Why an empty square cannot hold the step, though it is a move from the steps beside it."""
        beside = self._beside(step)
        for arc in self._sheet.arcs(square):
            other, status = int(self._grid.step_on[self._sheet.moves.targets[arc]]), self._grid.status[arc]
            if status == CERTAIN and other not in (EMPTY, *beside):
                return f"{self._name(square)} is joined to {other + 1}"
            if status == DROPPED and other in beside:
                return f"{self._name(square)} is not joined to {other + 1}"
        return f"{self._name(square)} has been ruled out"

    def _on_every_route(self, step: int) -> str:
        placed, size = np.flatnonzero(self._grid.square_of != EMPTY).tolist(), self._sheet.size
        before, after = [one for one in placed if one < step], [one for one in placed if one > step]
        if self._sheet.moves.closed:
            before, after = before or placed, after or placed
        if before and after:
            moves = (after[0] - before[-1]) % size or size
            return (
                f"every possible route of {moves} moves from {before[-1] + 1} to {after[0] + 1} has it there"
            )
        if before:
            return f"every possible route onward from {before[-1] + 1} has it there"
        return (
            f"every possible route up to {after[0] + 1} has it there" if after else "no other square is left"
        )

    def _beside(self, step: int) -> list[int]:
        size, closed = self._sheet.size, self._sheet.moves.closed
        return [near % size for near in (step - 1, step + 1) if closed or 0 <= near < size]

    def _empty_squares_near(self, steps: list[int]) -> set[int]:
        sheet = self._sheet
        around = [sheet.moves.targets[sheet.arcs(self._grid.square_of[step])].tolist() for step in steps]
        return set(sheet.empty_squares.tolist()).intersection(*around)

    def _joined(self, square: int) -> list[int]:
        arcs = [arc for arc in self._sheet.arcs(square) if self._grid.status[arc] == CERTAIN]
        return [int(self._sheet.moves.targets[arc]) for arc in arcs]

    def _name(self, square: int) -> str:
        name, step = self._board.name(self.square(square)), self._grid.step_on[square]
        return name if step == EMPTY else f"{name} ({step + 1})"

    def _names(self, squares: list[int], joiner: str = "and") -> str:
        return _listed([self._name(square) for square in squares], joiner)


def _numbers(steps: list[int], joiner: str = "or") -> str:
    """As in "3, 7 to 12 or 20"."""
    items = []
    for _, pairs in itertools.groupby(enumerate(steps), lambda pair: pair[1] - pair[0]):
        run = [str(step + 1) for _, step in pairs]
        items += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    return _listed(items, joiner)


def _listed(items: list[str], joiner: str) -> str:
    return listed(items, joiner=joiner) if items else ""
