"""Symmetric tours: tour the board folded by the symmetry, and unfold the result."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from knightstour.check.problem import EXHAUSTED, Problem, Refuted
from knightstour.check.tours import checked_tour
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.reduce.folding import SMALLEST_FOLD, Fold, Form, symmetric_forms
from knightstour.reduce.subdividing import plain
from knightstour.reduce.task import Conditions, Task, conditions_of
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.depth_first.search import shuffled_orders
from knightstour.solving.hamilton import find_order
from knightstour.solving.sat.loops import find_loop
from knightstour.theory.asymmetry import no_symmetric_tour

_UNFOLDINGS = 30  # A loop on the folded board unfolds into one loop about every other time.


def symmetric_tour(request: Request, any_tour: Callable[[], Tour], clock: Clock, seed: int | None) -> Tour:
    """A tour whose drawing the symmetry maps to itself. `any_tour` finds one that obeys the other rules."""
    conditions = conditions_of(request, clock)
    if conditions.symmetries is None:
        return any_tour()
    if conditions.symmetries:
        any_tour()  # A board with no tour at all has a better reason than its symmetry could give.
        task, rng = Task.of(request, request.graph(clock)), np.random.default_rng(seed or 0)
        with contextlib.suppress(Refuted):
            order = _symmetric_order(task, conditions, clock, rng)
            return checked_tour(request, task.graph.squares(order), "symmetry")
    raise NoTour(no_symmetric_tour(request, conditions), request)


def _symmetric_order(task: Task, conditions: Conditions, clock: Clock, rng: np.random.Generator) -> Ints:
    """Raises Refuted if there is none."""
    if len(task.graph) >= 4 * SMALLEST_FOLD and not task.graph.one_way:
        drawings = (
            (drawing, form.is_loop)
            for complete in (False, True)
            for form in symmetric_forms(task, conditions, clock)
            for drawing in _drawings(form, clock, rng, complete)
        )
        drawing = None
        for drawing, is_loop in itertools.islice(drawings, _UNFOLDINGS):
            if (order := task.numbered(drawing, is_loop, conditions.half)) is not None:
                return order
        if drawing is None:
            raise Refuted(EXHAUSTED)
    # Folding knows nothing of a clue that stands alone, so a search has to decide.
    return next(shuffled_orders([task], clock, rng, conditions))[1]


def _drawings(form: Form, clock: Clock, rng: np.random.Generator, complete: bool) -> Iterator[Ints]:
    """Some tours of the form. Unless `complete`, only the quick methods are tried, which may miss them."""
    if complete and form.ends is None:
        with contextlib.suppress(Refuted):
            yield _shifted_by_sat(form.fold, clock, rng)
        return
    for _ in range(1 if form.ends else _UNFOLDINGS):
        if (part := lifted_tour(form, clock, rng, complete)) is None:
            return
        if (drawing := form.unfolded(part)) is not None:
            yield drawing


def lifted_tour(form: Form, clock: Clock, rng: np.random.Generator, complete: bool = False) -> Ints | None:
    """A tour of the folded board, as a path on the whole one, if the solver finds one."""
    try:
        if form.problem:
            return form.lifted(find_order(form.problem, clock, rng, complete=complete, explain=False)[0], rng)
    except Refuted:
        pass
    except Undecided as stop:
        if stop.reason.kind != "heuristic":
            raise
    return None


def _shifted_by_sat(fold: Fold, clock: Clock, rng: np.random.Generator) -> Ints:
    """Without the moves inside an orbit, a loop that the symmetry keeps cannot be reversed by it."""
    graph, (moves, is_required) = fold.graph, fold.edges
    required = fold.members[:, moves[is_required]]
    graph = graph.keeping(fold.orbit[graph.sources] != fold.orbit[graph.targets])
    reduction = plain(Problem(replace(graph, required=required.reshape(-1, 2)), True))
    extras = len(graph) + np.arange(required.size).reshape(required.shape)
    image = np.concatenate([fold.members[1], np.roll(extras, -1, axis=0).ravel()])
    return reduction.restored(find_loop(reduction.problem.graph, clock, rng, symmetry=image))
