"""A request in the terms of its graph, and what is left of it once the played moves are taken out."""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.problem import EXHAUSTED, Problem, Refuted
from knightstour.check.rules import first_half, motion_of
from knightstour.model.graph import Graph, MoveGraph
from knightstour.model.request import Request
from knightstour.reduce.symmetries import Symmetry, named_motions
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock


@dataclass(frozen=True)
class Task:
    """Put the vertices in the order of a tour. `clues` maps places, which count from 0, to vertices."""

    graph: MoveGraph
    closed: bool
    clues: dict[int, int]

    @staticmethod
    def of(request: Request, graph: MoveGraph) -> Task:
        clues = {step - 1: graph.vertex(square) for step, square in request.board.clues.items()}
        return Task(graph, request.closed, clues)

    def played_moves(self) -> list[tuple[int, int]]:
        """The moves between clues that follow one another."""
        size, clues = len(self.graph), self.clues
        places = ((place, (place + 1) % size if self.closed else place + 1) for place in clues)
        return [(clues[place], clues[after]) for place, after in places if after in clues]

    def with_played_moves(self) -> MoveGraph:
        """The graph in which those moves are required."""
        played = np.array(self.played_moves(), np.int64).reshape(-1, 2)
        return replace(self.graph, required=np.concatenate([self.graph.required, played]))

    def numbered(self, drawing: Ints, is_loop: bool, half: Mask | None = None) -> Ints | None:
        """The drawing in a direction, and if it is a loop from a start, that the rules allow.

        `half` marks the vertices that must come first.
        """
        # An open tour's required moves must come between its first square and its last.
        uncut = set(map(frozenset, self.graph.required.tolist())) if is_loop and not self.closed else set()
        for order in (drawing,) if self.graph.one_way else (drawing, drawing[::-1]):
            for cut in self._cuts(order, half) if is_loop else [0]:
                tour = np.roll(order, -cut)
                half_first = half is None or half[tour[: half.sum()]].all()
                if half_first and self.fits(tour) and frozenset(tour[[0, -1]].tolist()) not in uncut:
                    return tour
        return None

    def _cuts(self, loop: Ints, half: Mask | None) -> Iterable[int]:
        """The places in a loop at which the tour might begin."""
        for place, vertex in self.clues.items():
            return [int((loop == vertex).argmax()) - place]
        if half is None:
            return range(len(loop))
        return list(np.flatnonzero(half[loop] & ~np.roll(half[loop], 1)))

    def fits(self, order: Ints) -> bool:
        return all(order[place] == vertex for place, vertex in self.clues.items())


@dataclass(frozen=True)
class Conditions:
    """What a request asks beyond its task. A tour must have one of the `symmetries`, unless that is None."""

    half: Mask | None = None
    symmetries: list[Symmetry] | None = None
    shifts: bool = True  # Whether a loop that a symmetry shifts along counts as having it.
    reverses: bool = True
    loops: bool = True  # Whether to take the symmetric tours whose ends are a move apart.


NO_CONDITIONS = Conditions()


def conditions_of(request: Request, clock: Clock) -> Conditions:
    half, name = first_half(request) if request.halves else None, request.symmetry
    symmetries = named_motions(request.graph(clock), motion_of(name)) if name else None
    if any(len(symmetry.powers()) == 1 for symmetry in symmetries or ()):
        symmetries = None  # It moves no square, so every tour has it.
    return Conditions(half, symmetries, shifts=name != "bergholtian", reverses=name != "eulerian")


@dataclass(frozen=True)
class Remainder:
    """What is left to solve once the clues that run on from each end are taken as played."""

    problem: Problem
    vertices: Ints  # The whole graph's vertex for each of the problem's.
    before: list[int]
    after: list[int]

    def whole(self, order: Ints) -> Ints:
        return np.concatenate([self.before, self.vertices[order], self.after]).astype(np.int64)

    @property
    def clues_used(self) -> int:
        """How many clues the problem honours. A loop can be turned to fit any one."""
        return len(self.before) + len(self.after) + len(self.problem.fixed_ends) + self.problem.closed


def played_runs(places: Container[int], size: int) -> tuple[int, int]:
    """How many of the clued places, which count from 0, run on from the start, and back from the end."""
    head = next(place for place in range(size + 1) if place not in places)
    tail = next(run for run in range(size + 1) if size - 1 - run not in places or head + run == size)
    return head, tail


def loose_clues(request: Request) -> list[int]:
    """The clued steps that are in neither of those runs."""
    size = request.board.size
    head, tail = played_runs({step - 1 for step in request.board.clues}, size)
    return [step for step in request.board.clues if head < step <= size - tail]


def remainder(task: Task) -> Remainder:
    """Clues away from the ends are left out. In a closed tour the two runs are one, round the seam.

    Raises Refuted if the runs are no paths, or leave no room for a required move.
    """
    graph, clues, size = task.graph, task.clues, len(task.graph)
    head, tail = played_runs(clues, size)
    opening = [clues[place] for place in range(head)]
    closing = [clues[place] for place in range(size - tail, size)]
    runs = [opening, closing]
    if task.closed:
        runs = [closing + opening]
        if len(runs[0]) < 2:
            return Remainder(Problem(graph, True), np.arange(size), [], [])
        opening, closing = runs[0][1:], runs[0][:1]
    keep = np.ones(size, bool)
    keep[opening[:-1] + closing[1:]] = False
    rest = _after_playing(graph, [move for run in runs for move in itertools.pairwise(run)])
    if not keep[rest.required].all():
        raise Refuted(EXHAUSTED)
    vertices = np.flatnonzero(keep)
    first, last = (int(np.searchsorted(vertices, run[0])) if run else None for run in (opening[-1:], closing))
    problem = Problem(rest if keep.all() else rest.restricted(keep), False, first, last)
    return Remainder(problem, vertices, opening[:-1], closing[1:])


def _after_playing(graph: Graph, played: list[tuple[int, int]]) -> Graph:
    """The graph in which only the moves that are still to be made are required."""
    if not all(goal in graph[origin] for origin, goal in played):
        raise Refuted(EXHAUSTED)
    if not len(graph.required):
        return graph
    made = set(map(frozenset, played))
    return replace(graph, required=graph.required[[frozenset(move) not in made for move in graph.required]])
