"""The board folded by a group of symmetries. Its tours are the board's tours that the group keeps.

A symmetry that maps a loop to itself either *shifts* the loop along or *reverses* it. One that maps an
open tour to itself reverses it. A reversal has a *pivot* wherever it turns round: a square that it keeps
in place, or a move between a square and its image. So a shifted loop folds into a loop, and a reversed
one into a path between two pivots.

That makes three *forms* of symmetric tour: a shifted loop, a reversed loop and a reversed path. A tour whose
ends are a move apart counts as a loop, even where open tours are asked for.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knightstour.check.problem import Ends, Problem
from knightstour.model.graph import Graph, MoveGraph
from knightstour.reduce.halves import bridged_graphs
from knightstour.reduce.survey import survey
from knightstour.reduce.task import Conditions, Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock

SMALLEST_FOLD = 4  # With fewer orbits, a loop could use one edge twice.


def symmetric_forms(task: Task, conditions: Conditions, clock: Clock) -> Iterator[Form]:
    """Every symmetric tour has one of these forms. They know of the clues only the ends and played moves."""
    ends = [task.clues[place] for place in (0, len(task.graph) - 1) if place in task.clues]
    for symmetry, is_loop in itertools.product(conditions.symmetries or (), (True, False)):
        is_wanted = conditions.loops if is_loop else not task.closed
        if not is_wanted:
            continue
        shaped, half = replace(task, closed=is_loop), conditions.half
        for graph in [shaped.with_played_moves()] if half is None else bridged_graphs(shaped, half, symmetry):
            clock.check()
            if fold := fold_by(graph, symmetry.powers()):
                yield from fold.loop_forms(conditions) if is_loop else fold.path_forms(ends)


def plain_forms(task: Task) -> Iterator[Form]:
    """With no symmetry nothing folds, and a tour is a path or a loop."""
    vertices = np.arange(len(task.graph))
    if not task.closed:
        ends = task.clues.get(0), task.clues.get(len(vertices) - 1)
        starts, stops = (vertices if end is None else np.array([end]) for end in ends)
        yield Form(Fold(task.with_played_moves(), vertices[None]), False, (starts, stops))
    yield Form(Fold(replace(task, closed=True).with_played_moves(), vertices[None]), True)


def fold_by(graph: MoveGraph, members: Ints) -> Fold | None:
    """Fold the moves whose images are all allowed, with the images of required moves required too.

    None if one of those is not allowed, or if the board falls apart.
    """
    if not graph.isotropic:
        allowed = [graph.has(image[graph.sources], image[graph.targets]) for image in members]
        graph = graph.keeping(np.all(allowed, axis=0))
    required = np.unique(np.sort(members[:, graph.required].reshape(-1, 2)), axis=0)
    fold = Fold(replace(graph, required=required), members)
    return fold if graph.has(*required.T).all() and not fold.survey[0].any() else None


class Pivot(NamedTuple):
    orbit: int
    member: int  # The symmetry that would turn round here.
    compulsory: bool  # A fixed square, or a required move, has to be a pivot.


class Fold:
    """A vertex for each *orbit*, or set of squares that the group exchanges, and an edge for each of moves.

    `members` has the image of each vertex under each symmetry, one a row, the identity first. An orbit's
    first square is its *leader*. A square's `sheet` is the member that takes its leader to it.
    """

    def __init__(self, graph: MoveGraph, members: Ints) -> None:
        self.graph, self.members, self.period = graph, members, len(members)
        self.leaders, self.orbit = np.unique(members.min(axis=0), return_inverse=True)
        self.size = len(self.leaders)
        self.sheet = (members[:, self.leaders[self.orbit]] == np.arange(len(graph))).argmax(axis=0)
        self.is_fixed = np.bincount(self.orbit)[self.orbit] < self.period  # Some member keeps the square.

    @cached_property
    def survey(self) -> tuple[Ints, Mask | None]:
        return survey(self.graph)

    @cached_property
    def _leaders_moves(self) -> tuple[Ints, Ints, Mask]:
        """The source and target of each move from a leader, and whether it is required."""
        graph = self.graph
        leading = np.repeat(self.sheet == 0, graph.degrees)
        return graph.sources[leading], graph.targets[leading], graph.among(graph.required)[leading]

    @cached_property
    def edges(self) -> tuple[Ints, Mask]:
        """For each edge between two orbits, one of its moves as a row, and whether it is required."""
        sources, targets, required = self._leaders_moves
        # A fixed square's moves come in mirrored pairs, and one of each pair stands for both.
        twin = ((self.members[1:, sources] == sources) & (self.members[1:, targets] < targets)).any(axis=0)
        kept = (self.orbit[sources] < self.orbit[targets]) & ~twin
        return np.column_stack([sources[kept], targets[kept]]), required[kept]

    @cached_property
    def pivots(self) -> list[Pivot]:
        sources, targets, required = self._leaders_moves
        squares = np.argwhere(self.members[1:, self.leaders] == self.leaders).tolist()
        hinges = np.flatnonzero(self.orbit[sources] == self.orbit[targets])
        return [Pivot(orbit, member + 1, True) for member, orbit in squares] + [
            Pivot(self.orbit[sources[at]], self.sheet[targets[at]], required[at]) for at in hinges
        ]

    @property
    def shifts(self) -> list[int]:
        """By how many steps a symmetry could shift a loop, if the members are its powers.

        A shift has no pivot, and changes a square's colour exactly when it is an odd number of steps.
        """
        if self.is_fixed.any() or (self.size > 1 and any(pivot.compulsory for pivot in self.pivots)):
            return []
        colour = self.survey[1]
        steps = [self.size * turns for turns in range(1, self.period) if math.gcd(turns, self.period) == 1]
        if colour is None:
            return steps
        return [step for step in steps if step % 2 == (colour[0] != colour[self.members[1, 0]])]

    def loop_forms(self, conditions: Conditions) -> Iterator[Form]:
        """The forms of a loop that one symmetry keeps, if the members are its powers."""
        if conditions.reverses and self.period == 2 and (ends := self.loop_ends({1}, {1})):
            yield Form(self, True, ends)
        if conditions.shifts and self.shifts:
            yield Form(self, True)

    def path_forms(self, given_ends: Iterable[int] = ()) -> Iterator[Form]:
        if self.period == 2 and (ends := self.path_ends({1}, given_ends)):
            yield Form(self, False, ends)

    def loop_ends(self, first: Set[int], second: Set[int]) -> Ends | None:
        """Where a folded loop may start and stop, if members of these sets reverse it there."""
        starts, stops = self._turning_points(first, second)
        return (np.array(starts), np.array(stops)) if starts and stops else None

    def path_ends(self, reversals: Set[int], given_ends: Iterable[int] = ()) -> Ends | None:
        """Where a folded path may start and stop: on both ends of the whole, and in its middle."""
        starts, middles = np.arange(self.size), self._turning_points(reversals, frozenset())[0]
        for end in given_ends:
            starts = starts[starts == self.orbit[end]]
        return (starts, np.array(middles)) if len(starts) and middles else None

    def _turning_points(self, first: Set[int], second: Set[int]) -> list[list[int]]:
        """The orbits where each of the two sets could reverse a tour that uses all the compulsory pivots."""
        compulsory = [pivot for pivot in self.pivots if pivot.compulsory]
        points = []
        for members in (first, second):
            taken = [pivot for pivot in compulsory if pivot.member in members][:1]
            compulsory = [pivot for pivot in compulsory if pivot not in taken]
            optional = [pivot for pivot in self.pivots if pivot.member in members and not pivot.compulsory]
            points.append([pivot.orbit for pivot in taken or optional])
        return [[], []] if compulsory else points


@dataclass(frozen=True, eq=False)
class Form:
    """Tours that fold into a path between the orbits of `ends`, or with no `ends` into a loop."""

    fold: Fold
    is_loop: bool  # Of the whole tour.
    ends: Ends | None = None

    @cached_property
    def problem(self) -> Problem | None:
        """The folded tour, with one edge for all that join two orbits. None if two of those are required."""
        fold, (moves, is_required) = self.fold, self.fold.edges
        pairs, required = np.unique(fold.orbit[moves], axis=0), fold.orbit[moves[is_required]]
        if len(np.unique(required, axis=0)) < len(required):
            return None
        graph = replace(Graph.from_arcs(fold.size, pairs.ravel(), pairs[:, ::-1].ravel()), required=required)
        is_free = self.ends is None or all(len(np.unique(orbits)) == fold.size for orbits in self.ends)
        return Problem(graph, self.ends is None, allowed_ends=None if is_free else self.ends)

    def lifted(self, orbits: Ints, rng: np.random.Generator) -> Ints:
        """A path on the board along the folded tour, and round to its first orbit if that is a loop.

        Where two moves would do, chance picks.
        """
        if self.ends is None:
            orbits = np.append(orbits, orbits[0])
        if self.fold.period == 1:
            return orbits
        orbit, near = self.fold.orbit.tolist(), self.fold.graph.lists()
        required = set(map(frozenset, self.fold.graph.required.tolist()))
        path = [orbit.index(orbits[0])]
        for wanted, draw in zip(orbits[1:].tolist(), rng.random(len(orbits) - 1).tolist(), strict=True):
            choices = [vertex for vertex in near[path[-1]] if orbit[vertex] == wanted]
            choices = [vertex for vertex in choices if frozenset((path[-1], vertex)) in required] or choices
            path.append(choices[int(draw * len(choices))])
        return np.array(path)

    def unfolded(self, part: Ints) -> Ints | None:
        """A lifted path and its images, in order. None if a shift makes several loops of them."""
        members, period = self.fold.members, self.fold.period
        if self.ends:
            return np.concatenate([part, members[1, part[members[1, part] != part][::-1]]])
        turns = self.fold.sheet[part[-1]] * np.arange(period) % period
        return members[turns][:, part[:-1]].ravel() if len(set(turns)) == period else None
