"""A sentence for each inference, with the squares that it is about and those that it rests on."""

import copy
import itertools
from dataclasses import replace

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph
from knightstour.outcome.words import listed
from knightstour.puzzles import inferences
from knightstour.puzzles.inferences import Inference
from knightstour.puzzles.levels import LEVELS
from knightstour.puzzles.pad import Pad, has, members
from knightstour.puzzles.values import Finding
from knightstour.solving.deduction.rules import ANY_DISTANCE

_ROUTES = {LEVELS["medium"].horizon: "short-route", ANY_DISTANCE: "long-route"}  # By how far they look.
_MOST_WORDS = 70
_LIST_LENGTHS = (40, 24, 16, 8, 3)  # Lists are cut ever shorter, until the sentence fits.
_MOST_RECALLED = 8  # The places of a step, when an earlier sentence has listed them.

Said = tuple[str, str, int, int]  # The rule, the words, the squares concerned, and the evidence.


class Narrator:
    """Each inference has a method of its name here, which sees the pad before the mark is made."""

    def __init__(self, board: Board, graph: MoveGraph, pad: Pad) -> None:
        self._board, self._pad, self._longest = board, pad, _LIST_LENGTHS[0]
        self._squares = [tuple(square) for square in graph.squares(np.arange(pad.size)).tolist()]
        self._listed = [pad.empty] * pad.size  # For each step, its places when they were last listed.

    def tell(self, inference: Inference) -> Finding:
        """Say the inference, and make its mark."""
        kind, *about = inference
        for self._longest in _LIST_LENGTHS:
            said: Said = getattr(self, f"_{kind.__name__}")(*about)
            if len(said[1].split()) <= _MOST_WORDS:
                break
        if kind(self._pad, *about) is not True:
            inferences.apply(self._pad, inference)
        return self._finding(*said)

    def tell_trial(self, step: int, square: int, refutation: list[Inference]) -> tuple[Finding, ...]:
        """Suppose that the step is on the square, on a copy of the pad. Then strike it from the pad."""
        aside, only, name = copy.copy(self), 1 << square, self._name(square)
        aside._pad, aside._listed = self._pad.copy(), self._listed.copy()
        aside._pad.place(step, only)
        opening = self._finding("trial", f"No rule goes further, so try {step + 1} on {name}.", only, only)
        supposed = [replace(one, supposed=True) for one in (opening, *map(aside.tell, refutation))]
        self._pad.keep_places(step, ~only)
        text = f"That is impossible, so {step + 1} is not on {name}. Rub out all that followed from it."
        clash = supposed[-1].squares or supposed[-1].evidence
        return *supposed, Finding("trial", text, opening.squares, clash)

    def _finding(self, rule: str, text: str, about: int, evidence: int) -> Finding:
        squares, rests_on = (tuple(self._squares[one] for one in members(bits)) for bits in (about, evidence))
        return Finding(rule, text, squares, rests_on)

    def _route(self, step: int, horizon: int = ANY_DISTANCE) -> Said:
        pad, kept = self._pad, inferences.places_left(self._pad, step, horizon)
        verb = "goes on" if kept.bit_count() == 1 else "can only be on"
        claim = f"{step + 1} {verb} {self._names(kept, 'or')}" if kept else f"{step + 1} has no place left"
        if not (sides := self._telling_sides(step, horizon, kept)):
            others = self._listed[step] & ~kept
            why = f"each of its other places ({self._names(others)}) has been filled or ruled out"
            return "only-step", f"{claim}: {why}.", kept, others
        rivals, struck, origins = pad.empty & ~kept, pad.places[step] & ~kept, 0
        for near, way in sides:
            leaps = pad.onward if way > 0 else pad.back
            rivals = sum(1 << one for one in members(rivals) if leaps[one] & pad.places[near])
            origins |= pad.places[near]
        rule = next(
            name
            for far, name in ({1: "next-step"} | _ROUTES).items()
            if all(has(pad.in_sight(-way, far), step) for _, way in sides)
        )
        where = "both " * (len(sides) - 1) + " and ".join(self._step_and_places(near) for near, _ in sides)
        if kept.bit_count() > 1 and 2 * struck.bit_count() < (kept | rivals).bit_count():
            why = f"the moves left from there do not reach {where}"
            return rule, f"{step + 1} cannot be on {self._names(struck, 'or')}: {why}.", struck, origins
        if kept.bit_count() > 1:
            self._listed[step] = kept
        elif 0 < struck.bit_count() < rivals.bit_count():
            why = f"from its other places ({self._names(struck)}) the moves left do not reach {where}"
            return rule, f"{claim}: {why}.", kept, origins | struck
        why = f"no {'other ' * bool(kept)}empty square is a move from {where}"
        why += f", apart from {self._names(rivals)}, ruled out above" if rivals else ""
        return rule, f"{claim}: {why}.", kept, origins | rivals

    _only_place = _no_place = _route

    def _telling_sides(self, step: int, horizon: int, kept: int) -> list[tuple[int, int]]:
        """The steps beside this one that are placed, or that help to narrow its places to `kept`."""
        pad, sides = self._pad, inferences.reaches(self._pad, step, horizon)
        for near, way in sorted(sides, key=lambda side: -pad.places[side[0]].bit_count()):
            other_side = next((squares for side, squares in sides.items() if side != (near, way)), -1)
            if pad.places[step] & other_side == kept and not pad.is_placed(near):
                del sides[near, way]
        return list(sides)

    def _step_and_places(self, step: int) -> str:
        places = self._pad.places[step]
        if places.bit_count() > _MOST_RECALLED:
            return f"{step + 1} (on any of its {places.bit_count()} places)"
        return f"{step + 1} (on {self._names(places, 'or', numbered=False)})"

    def _joined_step(self, square: int) -> Said:
        partner = (self._pad.joined[square] & ~self._pad.empty).bit_length() - 1
        beside = inferences.steps_across(self._pad, square, partner)
        step, other = beside & self._pad.steps[square], beside & ~self._pad.steps[square]
        fate = "has been ruled out there" if other & self._pad.missing else "is already placed"
        text = f"{self._numbers(step)} goes on {self._name(square)}: it is joined to {self._name(partner)}"
        text += f", and {self._numbers(other)} {fate}." if other else "."
        return "only-step", text, 1 << square, 1 << partner

    def _only_step(self, square: int, horizon: int = ANY_DISTANCE) -> Said:
        pad, name, left = self._pad, self._name(square), self._pad.moves[square]
        step, held = inferences.steps_left(pad, square, horizon), pad.steps_of(left)
        rivals = sum(
            1 << one
            for one in members(pad.missing & ~step)
            if all(has(held, near) for near, _ in pad.beside(one))
        )
        text = f"{self._numbers(step)} goes on {name}" if step else f"No number is left for {name}"
        text += f": it can move only to {self._names(left)}, which can hold only {self._numbers(held)}."
        text += f" No {'other ' * bool(step)}missing number has its neighbours among those"
        cause = "above" if pad.onward[square] == pad.back[square] else "above or by its one-way moves"
        text += f", apart from {self._numbers(rivals, 'and')}, ruled out there {cause}." if rivals else "."
        names = ({1: "only-step"} | _ROUTES).items()
        rule = next(name for far, name in names if inferences.steps_left(pad, square, far) == step)
        return rule, text, 1 << square, left

    _no_step = _only_step

    def _along_join(self, square: int, other: int) -> Said:
        pad, name, other_name = self._pad, self._name(square), self._name(other)
        steps, is_empty = inferences.steps_across(pad, square, other), has(pad.empty, other)
        holding = f", which can only be {self._numbers(pad.steps[other])}" if is_empty else ""
        text = f"{name} is joined to {other_name}{holding}, so it can only be {self._numbers(steps)}."
        if is_empty and (struck := pad.steps[square] & ~steps).bit_count() < steps.bit_count():
            lacking = self._numbers(pad.shifted(struck, 1) | pad.shifted(struck, -1))
            why = f"it is joined to {other_name}, which cannot be {lacking}"
            text = f"{name} cannot be {self._numbers(struck)}: {why}."
        return "in-and-out" if is_empty else "only-step", text, 1 << square, 1 << other

    def _moves_left(self, square: int, consequence: str) -> Said:
        pad, left = self._pad, self._pad.moves[square]
        lost = (pad.onward[square] | pad.back[square]) & ~left
        text = f"{self._name(square)} can move " + (f"only to {self._names(left)}" if left else "nowhere")
        text += f", as it cannot be joined to {self._names(lost, 'or')}" if lost else ""
        return "two-ways", f"{text}. {consequence}.", 1 << square, left | lost

    def _two_ways(self, square: int) -> Said:
        if self._pad.moves[square].bit_count() == 2:
            return self._moves_left(square, "It needs two moves, so it is joined to both")
        return self._moves_left(square, "It needs a move, so it is joined to that square")

    def _dead_end(self, square: int) -> Said:
        return self._moves_left(square, f"So it is an end, and can only be {self._numbers(self._pad.ends)}")

    def _stranded(self, square: int) -> Said:
        needs = "two moves" if inferences.fewest_moves(self._pad, square) == 2 else "a move"
        return self._moves_left(square, f"But it needs {needs}")

    def _joins(self, square: int) -> str:
        as_end = " is an end, and" if inferences.most_moves(self._pad, square) == 1 else ""
        return f"{self._name(square)}{as_end} is joined to {self._names(self._pad.joined[square])}"

    def _full_square(self, square: int) -> Said:
        joined = self._pad.joined[square]
        others = self._pad.moves[square] & ~joined
        text = f"{self._joins(square)}, so it cannot also be joined to {self._names(others, 'or')}."
        return "full-square", text, 1 << square | others, joined

    def _crowded(self, square: int) -> Said:
        text = f"{self._joins(square)}, which is too many."
        return "full-square", text, 1 << square, self._pad.joined[square]

    def _torn(self, square: int) -> Said:
        others = self._pad.joined[square] & ~self._pad.moves[square]
        text = f"{self._name(square)} must be joined to {self._names(others)}, but has no such move left."
        return "unused-move", text, 1 << square, others

    def _unused_move(self, *pair: int) -> Said:
        pad = self._pad
        square, other = sorted(pair, key=lambda one: (pad.steps[one].bit_count(), has(pad.empty, one)))
        name, other_name, both = self._name(square), self._name(other), 1 << square | 1 << other
        holding = f"{name} can only be {self._numbers(pad.steps[square])}, and " * has(pad.empty, square)
        why = f"{holding}{other_name} cannot be {self._numbers(inferences.steps_across(pad, other, square))}"
        return "unused-move", f"{name} is not joined to {other_name}: {why}.", both, both

    def _short_loop(self, square: int) -> Said:
        chain = inferences.chain(self._pad, square)
        ends, loop = 1 << square | 1 << chain[-1], self._list([self._name(one) for one in chain], "and")
        text = f"{loop} are joined in a row, so joining the first to the last would close a loop too soon."
        if has(self._pad.joined[square], chain[-1]):
            text = f"{loop} are joined in a loop, which closes too soon."
        return "short-loop", text, ends, sum(1 << one for one in chain)

    _early_loop = _short_loop

    def _in_and_out(self, square: int, step: int) -> Said:
        ways, joined = inferences.ways_through(self._pad, square, step), self._pad.joined[square]
        options = [
            f"{'only ' if squares else ''}{self._names(squares, 'or', numbered=False)} can be {near + 1}"
            for near, squares in ways.items()
        ]
        why = f"of the squares that it can move to, {', and '.join(options)}"
        if all(ways.values()):
            is_shared = len(ways) == 2 and len(set(ways.values())) == max(ways.values()).bit_count() == 1
            why += (
                ". One square cannot be both" if is_shared else f". But it is joined to {self._names(joined)}"
            )
        text = f"{self._name(square)} cannot be {step + 1}: {why}."
        return "in-and-out", text, 1 << square, self._pad.moves[square]

    def _name(self, square: int, numbered: bool = True) -> str:
        name, is_filled = self._board.name(self._squares[square]), not has(self._pad.empty, square)
        return f"{name} ({self._pad.steps[square].bit_length()})" if numbered and is_filled else name

    def _names(self, squares: int, joiner: str = "and", numbered: bool = True) -> str:
        return self._list([self._name(square, numbered) for square in members(squares)], joiner)

    def _numbers(self, steps: int, joiner: str = "or") -> str:
        """As in "3, 7 to 12 or 20"."""
        items = []
        for _, pairs in itertools.groupby(enumerate(members(steps)), lambda pair: pair[1] - pair[0]):
            run = [str(step + 1) for _, step in pairs]
            items += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
        return self._list(items, joiner)

    def _list(self, items: list[str], joiner: str) -> str:
        return listed(items[: self._longest], len(items), joiner) if items else "none"
