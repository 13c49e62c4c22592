"""The best tour by a measure: the way in."""

import math
import time
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from knightstour.check import measures
from knightstour.check.tours import checked_tour
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.machine import require_memory
from knightstour.solving.auto import find_tour
from knightstour.solving.best.annealing import Annealer, Entry
from knightstour.solving.best.folding import Folded, fold
from knightstour.solving.best.forms import Form, forms_of, ordered, refuse_loose_clues, scaffold_form
from knightstour.solving.best.scoring import Goal, check_measurable, crossing_pairs
from knightstour.solving.best.watching import watcher
from knightstour.solving.trimming import trimmed_tour

MAX_BEST_SQUARES = 1_000_000
MAX_PROOF_SQUARES = 2_500
_SCAFFOLD_SQUARES = range(3_000, 40_000)  # Below, there is no need. Above, there is no time to explore.
_BYTES_A_MOVE = 400
_BYTES_A_CROSSING = 150
_SECONDS_BETWEEN_SHOWINGS = 0.25
_SECONDS_BEFORE_PROOF = 3
_SECONDS_A_SQUARE_BEFORE_PROOF = 0.02


def check_request(request: Request, goal: Goal, prove: bool = False) -> None:
    """Raise InputError for what the search cannot honour."""
    check_measurable(request.board, goal.measure)
    request.refuse("the search for the best tour", "halves")
    refuse_loose_clues(request)
    if request.piece.rides or request.piece.forward_only:
        raise InputError(f"the search for the best tour is for leapers, and the {request.piece} is not one")
    if request.board.size > MAX_BEST_SQUARES:
        raise LimitError(f"the search for the best tour takes boards of up to {MAX_BEST_SQUARES:,} squares")
    if prove and request.board.size > MAX_PROOF_SQUARES:
        raise LimitError(f"a proof is sought only on boards of up to {MAX_PROOF_SQUARES:,} squares")
    if prove and find_spec("ortools") is None:
        raise InputError("a proof needs the solver CP-SAT: install it with pip install ortools")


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
    check_request(request, goal, prove)
    if first is None:
        first = (trimmed_tour if trim else find_tour)(request, clock, seed)
    if len(first) < request.board.size:
        request = replace(request, board=first.board)  # What trimming left.
    search = _Search(request, goal, clock, np.random.default_rng(seed or 0), first)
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


class _Search:
    """The best tour so far, and the work of improving it."""

    def __init__(
        self, request: Request, goal: Goal, clock: Clock, rng: np.random.Generator, first: Tour
    ) -> None:
        self.request, self.goal, self.clock, self.rng, self.first = request, goal, clock, rng, first
        self.graph = request.graph()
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
            moves = self.best.folded.moves[self.best.folded.uses(self.best.edges)]
            path = self.graph.squares(ordered(self.request, self.graph, moves))
        tour = checked_tour(self.request, path, "annealing")
        tour.score, tour.optimal = self.goal.sign * self.cost, self.cost <= self.bound
        tour.work, tour.dropped = dict(self.work), self.first.dropped
        return tour

    def run(self, prove: bool) -> None:
        if self.cost <= self.bound:
            return
        self.clock.check()
        report(f"{self.goal}: preparing")
        forms, scaffold = self._folded_forms()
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

    def _folded_forms(self) -> tuple[list[Folded], Folded | None]:
        """The forms that a tour may have, and perhaps a scaffold for the last of them."""
        graph, moves = self.graph, self.graph.edges()
        crossings = np.zeros((0, 2), np.int32)
        if self.goal.measure == "crossings":
            crossings = crossing_pairs(graph, moves, self.clock)
        require_memory(_BYTES_A_MOVE * len(moves) + _BYTES_A_CROSSING * len(crossings), "the search")

        def folded(form: Form | None) -> Folded | None:
            self.clock.check()
            return None if form is None else fold(graph, moves, crossings, form, self.goal)

        forms = list(forms_of(self.request, graph, self.clock))
        graphs = [folded(form) for form in forms]
        wants_scaffold = self.goal == Goal("crossings") and len(graph) in _SCAFFOLD_SQUARES
        scaffold = None
        if wants_scaffold and self.request.symmetry is None and graphs[-1]:
            scaffold = folded(scaffold_form(graph, forms[-1]))
        return [each for each in graphs if each], scaffold

    def _starts(self, forms: list[Folded], scaffold: Folded | None) -> list[Entry]:
        """A cover of each form, where one is quick to find."""
        order, starts = self.graph.vertices(self.first.path()), []
        for folded in forms:
            cover = folded.cover_along(order, self.first.closed)
            if cover is None:
                cover = folded.some_cover(self.clock, self.rng)
            if cover is not None:
                starts.append(Entry(folded, cover))
        if starts and scaffold and (cover := scaffold.some_cover(self.clock, self.rng)) is not None:
            starts.append(Entry(scaffold, cover, scaffold_for=forms[-1]))
        return starts

    def _anneal(self, annealer: Annealer) -> None:
        for _ in annealer.slices():
            self.work["steps"] = annealer.steps
            self._offer(annealer.best.folded, annealer.best.edges, annealer.best.cost)
            report(f"{self.goal}: best so far {self.goal.sign * self.cost:,}", min(1.0, annealer.spent))
            self._show()
            if self.cost <= self.bound:
                return

    def _prove(self, forms: list[Folded]) -> None:
        """Every tour has one of the forms, so the least of their bounds holds for all."""
        from knightstour.solving.best.proof import Proof

        bounds = [-math.inf] * len(forms)
        for index, folded in enumerate(forms):
            seconds = self._seconds_left / (len(forms) - index)
            if seconds <= 0:
                return
            proof = Proof(folded, self.cost, Clock(seconds if math.isfinite(seconds) else None))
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
                    self._offer(folded, proof.edges, proof.cost)
                bounds[index] = proof.bound
                self.bound = max(self.bound, min(*bounds, self.cost))

    def _offer(self, folded: Folded, edges: Ints, cost: int) -> None:
        if cost < self.cost:
            self.best = Entry(folded, edges, cost)

    def _show(self) -> None:
        callback = watcher.get()
        due = time.monotonic() > self._shown_at + _SECONDS_BETWEEN_SHOWINGS
        if callback and due and self.cost < self._shown_cost:
            callback(self.tour())
            self._shown_cost, self._shown_at = self.cost, time.monotonic()
