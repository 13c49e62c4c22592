"""The formula of an exhaustive search. Every tour satisfies it, so if nothing does, there is no tour.

Stored certificates are compared with it byte for byte: any change here needs a new version of the format.
"""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from knightstour.check.certificates.question import Question, Rejected, neighbours
from knightstour.check.certificates.symmetry import symmetry_cases
from knightstour.check.rules import first_half
from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Ints, Mask

MAX_LITERALS = 20_000_000
_MAX_NUMBERED_SQUARES = 2000
_FEW = 10  # Up to this many literals, each forbidden subset is named.
LOOP = 1  # The variable that says that the tour is a loop.


class Encoding:
    """Variable 2 + k says that the tour uses `links[k]`: a move, or an arc if some moves are one-way.

    If `numbered`, there is also a variable for each step that each square could be. Without those, the only
    clues that count are the ends and those that follow each other.
    """

    def __init__(self, question: Question, numbered: bool) -> None:
        if question.size < 2 + question.closed:
            raise Rejected("the board is too small for a formula")
        self.question, self.variables, self._literals = question, LOOP, 0
        self.clauses: list[list[int]] = []
        self.links = question.arcs if question.one_way else question.moves
        self._count_literals(2 * len(self.links))
        self._variable: dict[tuple[int, int], int] = {}
        for one, other in self.links.tolist():
            self._variable[one, other] = self._fresh()
            if not question.one_way:
                self._variable[other, one] = self.variables
        self._onward = neighbours(question.size, question.arcs)
        self._back = neighbours(question.size, question.arcs[:, ::-1])
        self._say_degrees()
        self._say_fixed_moves()
        if question.request.halves:
            self._say_halves()
        if question.request.symmetry:
            self._say_symmetry()
        if numbered:
            self._say_steps()

    def add_cut(self, squares: Ints) -> None:
        """Some move joins these squares to the others."""
        inside = np.bincount(squares, minlength=self.question.size) > 0
        if inside.all() or not inside.any():
            raise Rejected("a cut must hold some squares, but not all")
        origins, goals = inside[self.links].T
        must_leave = self.question.one_way and self.question.closed
        self._add(self._chosen(origins & ~goals if must_leave else origins != goals))

    def dimacs(self) -> bytes:
        names = [",".join(map(str, square)) for square in self.question.squares.tolist()]
        join = ">" if self.question.one_way else "-"
        lines = [f"c {LOOP} the tour is a loop"]
        lines += [f"c {self._variable[a, b]} {names[a]} {join} {names[b]}" for a, b in self.links.tolist()]
        lines.append(f"p cnf {self.variables} {len(self.clauses)}")
        lines += [" ".join(map(str, [*clause, 0])) for clause in self.clauses]
        return "\n".join([*lines, ""]).encode()

    def _say_degrees(self) -> None:
        """Each square is entered once unless it is the first, and left once unless it is the last."""
        question = self.question
        if question.closed or not question.request.symmetry:  # A symmetric open tour may be a symmetric loop.
            self._add([LOOP if question.closed else -LOOP])
        first, last = (self._say_end(step) for step in (1, question.size))
        for square in range(question.size):
            entries = [self._variable[other, square] for other in self._back[square]]
            exits = [self._variable[square, other] for other in self._onward[square]]
            if question.one_way:
                self._exactly(1, entries + first[square])
                self._exactly(1, exits + last[square])
            else:
                self._exactly(2, exits + first[square] + last[square])

    def _say_end(self, step: int) -> list[list[int]]:
        """For each square, the variable that puts this end of the path on it, if it can be there."""
        question = self.question
        possible = self._colour_fits(step) & (not question.closed)
        if step in question.clues:
            possible &= np.arange(question.size) == question.clues[step]
        variables = [[self._fresh()] if here else [] for here in possible.tolist()]
        self._exactly(1, [LOOP, *itertools.chain(*variables)])
        return variables

    def _colour_fits(self, step: int) -> Mask:
        """Where a step of a path can be, if every move changes colour. A SAT solver is slow to see this."""
        question, colour = self.question, self.question.colour
        if colour is None:
            return np.ones(question.size, bool)
        if question.clues:
            known_step, square = min(question.clues.items())
            first_colour = colour[square] + known_step - 1
        elif question.size % 2:
            first_colour = 2 * colour.sum() > question.size
        elif question.one_way:
            return np.ones(question.size, bool)
        else:
            first_colour = 0  # The ends differ in colour, and the path may be read from either.
        return np.asarray((colour + first_colour + step - 1) % 2 == 0)

    def _say_fixed_moves(self) -> None:
        for one, other in self.question.required.tolist():
            self._add(self._using((one, other), (other, one)))
        for origin, goal in self.question.played.tolist():
            self._add(self._using((origin, goal)))

    def _say_halves(self) -> None:
        """A path crosses between the halves once, and a loop once more, from its end to its start."""
        question, request = self.question, self.question.request
        origins, goals = first_half(request)[self.links].T
        crossing = origins != goals
        self._at_most(2 if question.closed or request.symmetry else 1, self._chosen(crossing))
        for step in (1, question.size):
            if question.closed and step in question.clues:
                self._add(self._chosen(crossing & (self.links == question.clues[step]).any(axis=1)))

    def _say_symmetry(self) -> None:
        """One of the cases holds, and in it the image of each move of the tour is a move of the tour."""
        cases = [(self._fresh(), case) for case in symmetry_cases(self.question)]
        self._add([holds for holds, _ in cases])
        for holds, (action, image, hinges) in cases:
            for link, (one, other) in zip(self.links.tolist(), image[self.links].tolist(), strict=True):
                self._add([-holds, -self._variable[tuple(link)], *self._using((one, other), (other, one))])
            used_hinges = self._chosen(self.question.among(np.sort(self.links), hinges))
            if action == "shift":
                self._add([-holds, LOOP])
                for hinge in used_hinges if self.question.size > 4 else ():
                    self._add([-holds, -hinge])
            elif action == "reversal" and (image != np.arange(len(image))).all():
                self._add([-holds, *used_hinges])

    def _say_steps(self) -> None:
        """Each step is on one square, each square has one step, and the tour's moves join steps in a row."""
        question, size = self.question, self.question.size
        possible = self._possible_steps()
        self._count_literals(int(possible.sum()))
        table = np.zeros((size, size), np.int64)
        table[possible] = [self._fresh() for _ in range(possible.sum())]
        for line in (*table, *table.T):
            self._exactly(1, line[line > 0].tolist())
        at = table.tolist()
        for place, square in np.argwhere(possible).tolist():
            here, before, after = at[place][square], at[place - 1], at[(place + 1) % size]
            has_before, has_after = question.closed or place > 0, question.closed or place < size - 1
            if has_before:
                self._add([-here, *filter(None, (before[other] for other in self._back[square]))])
            if has_after:
                self._add([-here, *filter(None, (after[other] for other in self._onward[square]))])
            for other in self._onward[square] if has_after else ():
                move = self._variable[square, other]
                if after[other]:
                    self._add([-here, -after[other], move])
                if has_before:
                    self._add([-here, -move, *filter(None, (before[other], after[other]))])

    def _possible_steps(self) -> Mask:
        """Whether each step, counted from 0, could be on each square, going by walks from the clues."""
        question, size = self.question, self.question.size
        if size > _MAX_NUMBERED_SQUARES:
            raise LimitError(f"a formula for clues takes {_MAX_NUMBERED_SQUARES:,} squares at most")
        possible = np.ones((size, size), bool)
        if question.request.halves:
            half = first_half(question.request)
            possible &= half == (np.arange(size) < half.sum())[:, None]
        for step, square in question.clues.items():
            possible[step - 1, np.arange(size) != square] = False
            possible[np.arange(size) != step - 1, square] = False
        laps = [*range(size)] * (2 if question.closed else 1)
        for places, (origins, goals) in ((laps, question.arcs.T), (laps[::-1], question.arcs.T[::-1])):
            for place, following in itertools.pairwise(places):
                possible[following] &= np.bincount(goals[possible[place, origins]], minlength=size) > 0
        return possible

    def _using(self, *arcs: tuple[int, int]) -> list[int]:
        return sorted({self._variable[arc] for arc in arcs if arc in self._variable})

    def _chosen(self, links: Mask) -> list[int]:
        return list((np.flatnonzero(links) + LOOP + 1).tolist())

    def _exactly(self, count: int, literals: Sequence[int]) -> None:
        for subset in itertools.combinations(literals, max(0, len(literals) - count + 1)):
            self._add(subset)
        self._at_most(count, literals)

    def _at_most(self, count: int, literals: Sequence[int]) -> None:
        if len(literals) <= _FEW:
            for subset in itertools.combinations(literals, count + 1):
                self._add(-literal for literal in subset)
            return
        more_than = [self._fresh() for _ in range(count)]  # More than 0, 1, ... of the literals so far.
        for literal in literals:
            before, more_than = more_than, [self._fresh() for _ in range(count)]
            self._add([-literal, more_than[0]])
            self._add([-literal, -before[-1]])
            for earlier, now in zip(before, more_than, strict=True):
                self._add([-earlier, now])
            for earlier, raised in zip(before, more_than[1:], strict=False):
                self._add([-literal, -earlier, raised])

    def _fresh(self) -> int:
        self.variables += 1
        return self.variables

    def _add(self, literals: Iterable[int]) -> None:
        clause = list(dict.fromkeys(literals))
        self._count_literals(len(clause))
        self.clauses += [clause] if clause else [[LOOP], [-LOOP]]  # Not every tool reads an empty clause.

    def _count_literals(self, more: int) -> None:
        self.question.clock.check()
        self._literals += more
        if self._literals > MAX_LITERALS:
            raise LimitError(f"the formula is past the limit of {MAX_LITERALS:,} literals")
