"""Counts of the tours that symmetries keep, made on the board folded by them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knightstour.counting.choice import count_all
from knightstour.counting.enumeration import count_by_search, ordered_search, require_searchable
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.reduce.actions import Action, Group
from knightstour.reduce.folding import SMALLEST_FOLD, Fold, fold_by
from knightstour.reduce.loops import closed_loops, path_loops
from knightstour.reduce.subdividing import subdivided_edges
from knightstour.reduce.symmetries import bare_graph, keeps_moves, motions, symmetries
from knightstour.reduce.task import Conditions, Task
from knightstour.sweep.engine import Engine

_BATCH = 10_000


class Family(NamedTuple):
    """The undirected tours whose drawing has just this action. A drawing is a loop if the tour closes."""

    action: Action
    is_loop: bool
    tours: int
    kept: int  # The pairs of such a tour and a keeper that maps it to itself, as Burnside's lemma needs.


def count_symmetric(request: Request, task: Task, conditions: Conditions, engine: Engine, name: str) -> int:
    """Directed tours that have one of the symmetries of the conditions."""
    if not task.closed and (task.clues or request.halves):
        return _count_with_one_cut(request, task, conditions, engine, name)
    played = task.played_moves()
    runs = len(task.clues) - len(played)
    if task.graph.one_way or request.halves or runs > 1:
        return count_by_search(task, engine, conditions)
    # One run of clues only requires its moves, and says which way round a loop goes.
    counter = InvariantCounter(request, task.with_played_moves(), engine, name)
    asked = counter.group.numbers(conditions.symmetries or ())
    # Of two mirrors one may shift a loop, and then it is their product that reverses it.
    products = {counter.group.product(one, other) for one in asked for other in asked}
    families = counter.families(asked | products, conditions)
    return sum(family.tours for family in families) * (1 if played else 2)


def _count_with_one_cut(
    request: Request, task: Task, conditions: Conditions, engine: Engine, name: str
) -> int:
    """Where the rules say at which move a loop opens: the closed tours, and then those that cannot close."""
    ends = [task.clues[place] for place in (0, len(task.graph) - 1) if place in task.clues]
    if len(task.graph.required) and np.isin(ends, task.graph.required).all():
        # The closing move might be a required one, which only a closed tour makes.
        return count_by_search(task, engine, conditions)
    paths = count_by_search(task, engine, replace(conditions, loops=False))
    closed = replace(request, closed=True), replace(task, closed=True)
    return paths + count_symmetric(*closed, conditions, engine, f"{name}, loops")


class InvariantCounter:
    """Counts undirected tours of the graph. `group` has the motions of the board's shape."""

    def __init__(self, request: Request, graph: MoveGraph, engine: Engine, name: str) -> None:
        self.request, self.closed = request, request.closed
        self.graph, self.engine, self.name = graph, engine, name
        engine.used.add("the handling of symmetric tours")
        bare = bare_graph(request, engine.clock)
        # Checkpoints know the bare board's own symmetries by their numbers, so those come first.
        self.group = Group(sorted(motions(bare), key=lambda motion: not keeps_moves(bare, motion)))
        self.keepers = self.group.numbers(symmetries(graph))  # Those that keep the rules too.
        self._known: dict[Action, int] = {}

    def families(self, numbers: Iterable[int], conditions: Conditions) -> Iterator[Family]:
        """The tours that one of these symmetries keeps, and that meet the conditions."""
        actions = [action for action in self.group.actions(numbers, True) if self._meets(action, conditions)]
        if self.closed:
            for action, loops in self._exactly(actions).items():
                yield Family(action, True, loops, loops * len(action.members & self.keepers))
            return
        closed = replace(self.request, closed=True)
        of_loops = InvariantCounter(closed, self.graph, self.engine, f"{self.name}, loops")
        cuts = len(self.graph) - len(self.graph.required)  # A loop opens at any move that is not required.
        for action, loops in of_loops._exactly(actions).items():
            even_cuts = sum(map(self._hinges, action.reversals & self.keepers))
            yield Family(action, True, loops * cuts, loops * (cuts + even_cuts))
            if len(action.members) == 2 and action.reversals:
                paths = self.kept(action) - of_loops.kept(action) * self._hinges(min(action.reversals))
                yield Family(action, False, paths, paths * len(action.members & self.keepers))

    def _meets(self, action: Action, conditions: Conditions) -> bool:
        """Whether a tour with this action has one of the asked symmetries, in a way that counts."""
        if conditions.symmetries is None:
            return True
        asked = self.group.numbers(conditions.symmetries)
        return bool(
            (conditions.shifts and action.shifts & asked)
            or (conditions.reverses and action.reversals & asked)
        )

    def _hinges(self, reversal: int) -> int:
        """How many of a reversed loop's two pivots are moves at which it opens into a reversed path."""
        image, required = self.group.symmetries[reversal].image, self.graph.required
        fixed_squares = (image == np.arange(len(image))).sum()
        return int(2 - fixed_squares - (image[required[:, 0]] == required[:, 1]).sum())

    def _exactly(self, actions: Iterable[Action]) -> dict[Action, int]:
        """For each action, the tours that have it and none of the larger ones among these."""
        at_least = {action: self.kept(action) for action in actions}
        exact: dict[Action, int] = {}
        for action in sorted(at_least, key=lambda action: -len(action.members)):
            exact[action] = at_least[action] - sum(
                tours for other, tours in exact.items() if other.extends(action)
            )
        return exact

    def kept(self, action: Action) -> int:
        """The loops, or unless `closed` the paths, that have the action, and perhaps more symmetry."""
        if action not in self._known:
            self.engine.clock.check()
            tours = self._count(action)
            self._known |= {self.group.turned(action, keeper): tours for keeper in self.keepers}
        return self._known[action]

    def _count(self, action: Action) -> int:
        group = self.group
        generator = min(action.shifts, key=lambda number: (-len(group.powers(number)), number))
        powers, shifted = group.symmetries[generator].powers(), len(action.shifts) > 1
        fold = fold_by(self.graph, group.images(action.members) if action.reversals else powers)
        if fold is None or (shifted and not Fold(fold.graph, powers).shifts):
            return 0
        # One parity tells the sweep that a tour unfolds whole, but only if the period is a power of 2.
        if fold.period.bit_count() > 1 or fold.size < SMALLEST_FOLD:
            return self._compared(fold.graph, action, generator if shifted else min(action.reversals))
        moves, required = fold.edges
        places = self.graph.squares(fold.members[:, fold.leaders].T)
        places, edges = subdivided_edges(places, fold.orbit[moves], required)
        # Checkpoints store these names.
        numbers = sorted(action.reversals) or [generator]
        name = f"{self.name}, symmetry {' '.join(str(number - 1) for number in numbers)}"
        if not action.reversals:
            parities = np.pad(fold.sheet[moves[:, 1]] % 2, (0, required.sum()))
            return count_all(closed_loops(places, edges, parities, parity=1), self.engine, f"{name} shifts")
        # Two reversals generate the whole group just when they are not conjugate, or it has no others.
        rows = {number: row for row, number in enumerate(sorted(action.members))}
        first = {rows[group.conjugate(min(action.reversals), by)] for by in action.members}
        second = {rows[number] for number in action.reversals} - first
        ends = fold.loop_ends(first, second or first) if self.closed else fold.path_ends(first)
        if ends is None:
            return 0
        starts, stops = (orbits.tolist() for orbits in ends)
        both_ways = starts == stops and (second or not self.closed)  # Each direction gives a tour.
        paths = count_all(path_loops(places, edges, starts, stops), self.engine, name)
        return 2 * paths if both_ways else paths

    def _compared(self, graph: MoveGraph, action: Action, generator: int) -> int:
        """Go through the tours that one of the symmetries keeps, and try a reversal on each."""
        reverses = generator in action.reversals
        conditions = Conditions(None, [self.group.symmetries[generator]], not reverses, reverses)
        task, size = Task(graph, self.closed, {}), len(graph)
        require_searchable(task, conditions)
        search, tours = ordered_search(task, conditions), 0
        while not search.finished:
            self.engine.clock.check()
            orders = search.tours(100 * _BATCH, _BATCH)
            for image in self.group.images(action.reversals)[:1]:
                places = np.take_along_axis(np.argsort(orders), image[orders], axis=1)
                steps_back = -np.diff(places) % size if self.closed else -np.diff(places)
                orders = orders[(steps_back == 1).all(axis=1)]
            tours += len(orders)
        return tours // 2
