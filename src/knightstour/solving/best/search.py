"""The best tour by a measure: the way in."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from contextvars import ContextVar
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from knightstour.check import measures
from knightstour.check.tours import checked_tour
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.reduce.folding import Form, fold_by, plain_forms, symmetric_forms
from knightstour.reduce.symmetries import keeps_moves, named_motions
from knightstour.reduce.task import Task, conditions_of, loose_clues
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.context import holding
from knightstour.runtime.machine import require_memory
from knightstour.solving.auto import find_tour
from knightstour.solving.best.annealing import Annealer, Entry
from knightstour.solving.best.pricing import Priced, price
from knightstour.solving.best.scoring import Goal, check_measurable, crossing_pairs
from knightstour.solving.symmetric import lifted_tour
from knightstour.solving.trimming import trimmed_tour

MAX_BEST_SQUARES = 1_000_000
MAX_PROOF_SQUARES = 2_500
_SCAFFOLD_SQUARES = range(3_000, 40_000)  # Below, there is no need. Above, there is no time to explore.
_BYTES_A_MOVE = 400
_BYTES_A_CROSSING = 150
_SECONDS_BETWEEN_SHOWINGS = 0.25
_SECONDS_BEFORE_PROOF = 3
_SECONDS_A_SQUARE_BEFORE_PROOF = 0.02
_watcher: ContextVar[Callable[[Tour], None] | None] = ContextVar("_watcher", default=None)


def improvements(callback: Callable[[Tour], None]) -> AbstractContextManager[None]:
    """Within the block, a search calls `callback(tour)` with its best so far, up to four times a second."""
    return holding(_watcher, callback)


def check_best_request(request: Request, goal: Goal, prove: bool = False) -> None:
    """Raise InputError for what the search cannot honour."""
    check_measurable(request.board, goal.measure)
    request.refuse("the search for the best tour", "halves")
    if loose := loose_clues(request):  # The others are required moves.
        raise InputError(
            "the search for the best tour takes a start, an end and a played path, but no clue that "
            f"stands apart from them, as step {loose[0]} does"
        )
    if request.piece.rides or request.piece.forward_only:
        raise InputError(f"the search for the best tour is for leapers, and the {request.piece} is not one")
    if request.board.size > MAX_BEST_SQUARES:
        raise LimitError(f"the search for the best tour takes boards of up to {MAX_BEST_SQUARES:,} squares")
    if prove and request.board.size > MAX_PROOF_SQUARES:
        raise LimitError(f"a proof is sought only on boards of up to {MAX_PROOF_SQUARES:,} squares")
    if prove and find_spec("ortools") is None:
        raise InputError("a proof needs the solver CP-SAT: pip install ortools, on Python 3.14 or earlier")


def best_tour(
    request: Request,
    goal: Goal,
    clock: Clock,
    seed: int | None = None,
    *,
    prove: bool = False,
    trim: bool = False,
    first: Tour | None = None,
) -> Tour:
    """The best tour found, with its `score`, and `optimal` if proved. It begins from `first`, if given.

    It works until the clock runs out, or for a fixed number of steps if that has no limit. Once there is a
    first tour, Ctrl-C too gives the best so far, with `interrupted` in its `work`.
    """
    check_best_request(request, goal, prove)
    if first is None:
        first = (trimmed_tour if trim else find_tour)(request, clock, seed)
    if len(first) < request.board.size:
        request = replace(request, board=first.board)  # What trimming left.
    search = _Improver(request, goal, clock, np.random.default_rng(seed or 0), first)
    try:
        search.run(prove)
    except Undecided:
        pass  # The time ran out while tables were being built, so the best so far stands.
    except KeyboardInterrupt:
        search.work["interrupted"] = 1
    if prove and math.isfinite(search.bound):
        search.work["bound"] = int(goal.sign * search.bound)
    tour = search.tour()
    if (measured := _measured(tour, goal.measure)) != tour.score:
        raise AssertionError(f"a {request} scored {tour.score}, but measures {measured}. Please report this.")
    return tour


def _measured(tour: Tour, measure: str) -> int:
    """The score as `verify` gives it."""
    if measure == "crossings":
        crossings = measures.crossings(tour.board, tour.path(), tour.closed)
        if crossings is None:
            raise LimitError(
                f"the {tour.piece}'s moves are too long to count their crossings on so large a board"
            )
        return crossings
    angles = measures.angles(tour.board, tour.path(), tour.closed)
    assert angles is not None
    return sum(angles.values()) - angles["straight"] if measure == "turns" else angles[measure.split("-")[0]]


def _plain_bound(goal: Goal, squares: int) -> float:
    """A score is never negative, and a square has one angle at most."""
    if not goal.most or squares < 3:
        return 0
    return -math.inf if goal.measure == "crossings" else -squares


def _scaffold_form(graph: MoveGraph, loop: Form) -> Form | None:
    """Covers that a turn of the board keeps, if it has such a turn. They lead the way to a plain loop."""
    for turn in (*named_motions(graph, "quarter-turn"), *named_motions(graph, "half-turn")):
        fold = fold_by(loop.fold.graph, turn.powers()) if keeps_moves(graph, turn) else None
        if fold and not fold.is_fixed.any():
            return Form(fold, is_loop=True)
    return None


class _Improver:
    """The best tour so far, and the work of improving it."""

    def __init__(
        self, request: Request, goal: Goal, clock: Clock, rng: np.random.Generator, first: Tour
    ) -> None:
        self.request, self.goal, self.clock, self.rng, self.first = request, goal, clock, rng, first
        self.graph = request.graph()
        self.task = Task.of(request, self.graph)
        self.best: Entry | None = None
        self.first_cost = goal.sign * _measured(first, goal.measure)
        self.bound = _plain_bound(goal, len(first))  # No tour costs less.
        self.work: dict[str, int] = {}
        self._shown_cost, self._shown_at = math.inf, -math.inf

    @property
    def cost(self) -> int:
        return self.first_cost if self.best is None else self.best.cost

    def tour(self) -> Tour:
        if self.best is None:
            path = self.first.path()
        else:
            order = self.task.numbered(*self.best.priced.order_along(self.best.edges))
            assert order is not None, f"no direction of the best {self.request} fits its rules"
            path = self.graph.squares(order)
        tour = checked_tour(self.request, path, "annealing")
        tour.score, tour.optimal = self.goal.sign * self.cost, self.cost <= self.bound
        tour.work, tour.dropped = dict(self.work), self.first.dropped
        return tour

    def run(self, prove: bool) -> None:
        if self.cost <= self.bound:
            return
        self.clock.check()
        report(f"{self.goal}: preparing")
        forms, scaffold = self._priced_forms()
        starts = self._starts(forms, scaffold)
        seconds = self._seconds_left
        if prove and math.isfinite(seconds):
            seconds = min(
                seconds / 3, _SECONDS_BEFORE_PROOF + _SECONDS_A_SQUARE_BEFORE_PROOF * len(self.graph)
            )
        if starts and seconds > 0:
            self._anneal(Annealer(starts, self.goal, seconds, self.rng))
        if prove and self.cost > self.bound:
            self._prove(forms)

    @property
    def _seconds_left(self) -> float:
        return self.clock.limit - self.clock.elapsed

    def _priced_forms(self) -> tuple[list[Priced], Priced | None]:
        """The forms that a tour may have, and perhaps a scaffold for the last of them."""
        graph, moves = self.graph, self.graph.edges()
        crossings = np.zeros((0, 2), np.int32)
        if self.goal.measure == "crossings":
            crossings = crossing_pairs(graph, moves, self.clock)
        require_memory(_BYTES_A_MOVE * len(moves) + _BYTES_A_CROSSING * len(crossings), "the search")

        def priced(form: Form, is_scaffold: bool = False) -> Priced | None:
            self.clock.check()
            return price(form, moves, crossings, self.goal, is_scaffold)

        conditions = conditions_of(self.request, self.clock)
        if conditions.symmetries:
            return list(filter(None, map(priced, symmetric_forms(self.task, conditions, self.clock)))), None
        graphs, scaffold = list(map(priced, plain_forms(self.task))), None
        if self.goal == Goal("crossings") and len(graph) in _SCAFFOLD_SQUARES and graphs[-1]:
            form = _scaffold_form(graph, graphs[-1].form)
            scaffold = priced(form, is_scaffold=True) if form else None
        return list(filter(None, graphs)), scaffold

    def _starts(self, forms: list[Priced], scaffold: Priced | None) -> list[Entry]:
        """A cover of each form, where one is quick to find."""
        order, starts = self.graph.vertices(self.first.path()), []
        for priced in forms:
            cover = priced.cover_along(np.append(order, order[0]) if self.first.closed else order)
            if cover is not None or (cover := self._some_cover(priced)) is not None:
                starts.append(Entry(priced, cover))
        if starts and scaffold and (cover := self._some_cover(scaffold)) is not None:
            starts.append(Entry(scaffold, cover, scaffold_for=forms[-1]))
        return starts

    def _some_cover(self, priced: Priced) -> Ints | None:
        path = lifted_tour(priced.form, self.clock, self.rng)
        return None if path is None else priced.cover_along(path)

    def _anneal(self, annealer: Annealer) -> None:
        for _ in annealer.slices():
            self.work["steps"] = annealer.steps
            self._offer(annealer.best.priced, annealer.best.edges, annealer.best.cost)
            report(f"{self.goal}: best so far {self.goal.sign * self.cost:,}", min(1.0, annealer.spent))
            self._show()
            if self.cost <= self.bound:
                return

    def _prove(self, forms: list[Priced]) -> None:
        """Every tour has one of the forms, so the least of their bounds holds for all."""
        from knightstour.solving.best.proof import Proof

        bounds = [-math.inf] * len(forms)
        for index, priced in enumerate(forms):
            seconds = self._seconds_left / (len(forms) - index)
            if seconds <= 0:
                return
            proof = Proof(priced, self.cost, Clock(seconds if math.isfinite(seconds) else None))
            try:
                with closing(proof.slices()) as slices:
                    for _ in slices:
                        bound = max(
                            self.bound, min(proof.bound, *bounds[:index], *bounds[index + 1 :], self.cost)
                        )
                        known = f", bound {self.goal.sign * bound:,}" if math.isfinite(bound) else ""
                        report(f"{self.goal}: seeking a proof; best {self.goal.sign * self.cost:,}{known}")
            finally:
                if proof.edges is not None:
                    self._offer(priced, proof.edges, proof.cost)
                bounds[index] = proof.bound
                self.bound = max(self.bound, min(*bounds, self.cost))

    def _offer(self, priced: Priced, edges: Ints, cost: int) -> None:
        if cost < self.cost:
            self.best = Entry(priced, edges, cost)

    def _show(self) -> None:
        callback = _watcher.get()
        due = time.monotonic() > self._shown_at + _SECONDS_BETWEEN_SHOWINGS
        if callback and due and self.cost < self._shown_cost:
            callback(self.tour())
            self._shown_cost, self._shown_at = self.cost, time.monotonic()
