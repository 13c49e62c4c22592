"""Symmetric tours: tour the board folded by the symmetry, and unfold the result."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.check.problem import Problem, Refuted
from knightstour.check.rules import first_half, motion_of
from knightstour.check.tours import checked_tour
from knightstour.model.graph import Graph, MoveGraph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.reduce.folding import SMALLEST_QUOTIENT, quotient, shift_is_possible, symmetrised
from knightstour.reduce.subdividing import plain
from knightstour.reduce.symmetries import Symmetry, asked_symmetries, bare_graph, may_reverse, may_shift
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.conditions import conditions_of
from knightstour.solving.depth_first import shuffled_orders
from knightstour.solving.halves import junctions
from knightstour.solving.hamilton import find_order
from knightstour.solving.sat.loops import find_loop
from knightstour.solving.survey import survey
from knightstour.theory.asymmetry import no_symmetric_tour

_UNFOLDINGS = 30  # A loop on the folded board unfolds into one loop about every other time.


def require_symmetric_board(request: Request, clock: Clock) -> None:
    if not asked_symmetries(request, clock):
        text = (
            f"The {request.board} itself has no {motion_of(request.symmetry)} symmetry, so no tour of it has."
        )
        raise NoTour(Reason("symmetry", text), request)


def symmetric_tour(request: Request, any_tour: Tour, clock: Clock, seed: int | None) -> Tour:
    """A tour whose drawing the symmetry maps to itself. `any_tour` obeys the other rules."""
    candidates = asked_symmetries(request, clock)
    if any(symmetry.is_identity for symmetry in candidates):
        return any_tour
    task, rng = Task.of(request, request.graph(clock)), np.random.default_rng(seed or 0)
    half = first_half(request) if request.halves else None
    shapes = [True] if request.closed else [True, False]  # Loop, or path.
    can_fold = len(task.graph) >= 4 * SMALLEST_QUOTIENT and not task.graph.one_way
    drawings = _drawings(request, task, half, shapes, clock, rng)
    refuted = can_fold
    for drawing, is_loop in itertools.islice(drawings, _UNFOLDINGS if can_fold else 0):
        if (order := task.numbered(drawing, is_loop, half)) is not None:
            return checked_tour(request, task.graph.squares(order), "symmetry")
        refuted = False  # Folding knows nothing of a clue that stands alone, so a search has to decide.
    if not refuted:
        with contextlib.suppress(Refuted):
            _, order = next(shuffled_orders([task], clock, rng, conditions_of(request, clock)))
            return checked_tour(request, task.graph.squares(order), "symmetry")
    colour = survey(bare_graph(request).undirected())[1]
    raise NoTour(no_symmetric_tour(request, candidates, colour), request)


def _drawings(
    request: Request,
    task: Task,
    half: Mask | None,
    shapes: list[bool],
    clock: Clock,
    rng: np.random.Generator,
) -> Iterator[tuple[Ints, bool]]:
    """Symmetric loops (True) and paths (False) that make the played moves. Some, if there are any."""
    name, candidates = request.symmetry, asked_symmetries(request, clock)
    for complete, symmetry, is_loop in itertools.product((False, True), candidates, shapes):
        for graph in _graphs(replace(task, closed=is_loop), half, symmetry):
            clock.check()
            search = _FoldedSearch(graph, symmetry, clock, rng, complete)
            if not is_loop:
                yield from zip(search.paths(task.clues), itertools.repeat(False))
            if is_loop and may_reverse(name):
                yield from zip(search.reversed_loops(), itertools.repeat(True))
            if is_loop and may_shift(name):
                yield from zip(search.shifted_loops(), itertools.repeat(True))


def _graphs(task: Task, half: Mask | None, symmetry: Symmetry) -> Iterator[MoveGraph]:
    """Graphs that the symmetry keeps, in which played moves, and those between the halves, are required."""

    def kept(graph: MoveGraph) -> list[MoveGraph]:
        symmetric = symmetrised(graph, symmetry.powers())
        return [] if symmetric is None else [symmetric]

    graph = task.with_played_moves()
    if half is None:
        yield from kept(graph)
        return
    within = half[graph.sources] == half[graph.targets]
    for (first, leave), (enter, last) in junctions(task, half):
        bridges = [(a, b) for a, b in ((leave, enter), (last, first)) if a is not None and b is not None]
        if {frozenset(symmetry.image[list(move)].tolist()) for move in bridges} == set(
            map(frozenset, bridges)
        ):
            bridged = graph.keeping(within | graph.among(np.array(bridges)))
            yield from kept(replace(bridged, required=np.concatenate([graph.required, bridges])))


class _FoldedSearch:
    """Unless `complete`, only the quick methods are tried, and they may miss a tour."""

    def __init__(
        self, graph: MoveGraph, symmetry: Symmetry, clock: Clock, rng: np.random.Generator, complete: bool
    ) -> None:
        self.graph, self.symmetry, self.clock, self.rng, self.complete = graph, symmetry, clock, rng, complete
        self.folded = folded = quotient(graph, symmetry.powers())
        pairs = np.unique(folded.orbit[folded.moves], axis=0)
        required = folded.orbit[folded.moves[folded.required]]
        self.small = replace(
            Graph.from_arcs(folded.size, pairs.ravel(), pairs[:, ::-1].ravel()), required=required
        )
        # Two required moves between the same two orbits close a loop too soon.
        self.hopeless = len(np.unique(required, axis=0)) < len(required)

    def paths(self, clues: dict[int, int]) -> Iterator[Ints]:
        image = self.symmetry.image
        given = [clues[place] for place in (0, len(image) - 1) if place in clues]
        tips = self.folded.orbit[given[:1]].tolist() or list(range(self.folded.size))
        for half in self._halves(tips, self.folded.middles({1})):
            yield np.concatenate([half, image[half[image[half] != half][::-1]]])

    def reversed_loops(self) -> Iterator[Ints]:
        image = self.symmetry.image
        for half in self._halves(*self.folded.pivot_pairs({1}, {1})):
            yield np.concatenate([half, image[half[image[half] != half][::-1]]])

    def shifted_loops(self) -> Iterator[Ints]:
        folded = self.folded
        if self.hopeless or not shift_is_possible(folded, self.symmetry, survey(self.graph)[1]):
            return
        if self.complete:
            with contextlib.suppress(Refuted):
                yield self._shifted_by_sat()
            return
        for _ in range(_UNFOLDINGS):
            if (orbits := self._order(Problem(self.small, True))) is None:
                return
            lap = self._unfolded(np.append(orbits, orbits[0]))
            turns = folded.sheet[lap[-1]] * np.arange(folded.period) % folded.period
            if len(set(turns)) == len(turns):
                yield self.symmetry.powers()[turns][:, lap[:-1]].ravel()

    def _shifted_by_sat(self) -> Ints:
        """Without the moves inside an orbit, a loop that the symmetry keeps cannot be reversed by it."""
        orbit, powers = self.folded.orbit, self.symmetry.powers()
        required = powers[:, self.folded.moves[self.folded.required]]
        graph = self.graph.keeping(orbit[self.graph.sources] != orbit[self.graph.targets])
        reduction = plain(Problem(replace(graph, required=required.reshape(-1, 2)), True))
        extras = len(graph) + np.arange(required.size).reshape(required.shape)
        image = np.concatenate([self.symmetry.image, np.roll(extras, -1, axis=0).ravel()])
        return reduction.restored(find_loop(reduction.problem.graph, self.clock, self.rng, symmetry=image))

    def _halves(self, starts: list[int], stops: list[int]) -> Iterator[Ints]:
        """Half of a tour that the symmetry reverses, between two sets of orbits."""
        if starts and stops and self.folded.period == 2 and not self.hopeless:
            orbits = self._order(Problem(self.small), (np.array(starts), np.array(stops)))
            if orbits is not None:
                yield self._unfolded(orbits)

    def _order(self, problem: Problem, ends: tuple[Ints, Ints] | None = None) -> Ints | None:
        try:
            return find_order(problem, self.clock, self.rng, ends, complete=self.complete, explain=False)[0]
        except Refuted:
            return None
        except Undecided as stop:
            if stop.reason.kind != "heuristic":
                raise
            return None

    def _unfolded(self, orbits: Ints) -> Ints:
        """A path on the board through these orbits. Where two moves would do, chance picks."""
        orbit, near = self.folded.orbit.tolist(), self.graph.lists()
        required = set(map(frozenset, self.graph.required.tolist()))
        path = [orbit.index(orbits[0])]
        for wanted, draw in zip(orbits[1:].tolist(), self.rng.random(len(orbits) - 1).tolist(), strict=True):
            choices = [vertex for vertex in near[path[-1]] if orbit[vertex] == wanted]
            choices = [vertex for vertex in choices if frozenset((path[-1], vertex)) in required] or choices
            path.append(choices[int(draw * len(choices))])
        return np.array(path)
