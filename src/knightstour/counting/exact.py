"""Exact counts: which loops to count for a request."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np

from knightstour.check.problem import Refuted
from knightstour.counting.choice import OutOfReach, count_weighted, planned
from knightstour.counting.enumeration import MAX_COUNT_SQUARES, count_by_search
from knightstour.counting.estimate import MAX_ESTIMATE_SQUARES
from knightstour.counting.forms import Sweepable, reduced, sweepable
from knightstour.counting.invariant import count_symmetric
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import LimitError, NoTour, Undecided
from knightstour.reduce.halves import Ends, half_task, junctions
from knightstour.reduce.task import Task, conditions_of
from knightstour.runtime.arrays import Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.auto import construct
from knightstour.solving.general import solve_on_graph, solve_task
from knightstour.sweep.engine import Engine, Prepared
from knightstour.theory.pawn import pawn_tours


def plainly_impossible(request: Request, clock: Clock) -> bool:
    """Whether the solver's quick methods show that there is no tour."""
    simpler = replace(request, symmetry=None, halves=False)
    try:
        if construct(simpler) is None and request.board.size <= MAX_COUNT_SQUARES:
            rng = np.random.default_rng(0)
            solve_on_graph(simpler, request.graph(clock), clock, rng, complete=False, explain=False)
    except NoTour:
        return True
    except Undecided:
        clock.check()
    return False


def hopeless(request: Request, why: str) -> LimitError:
    reach = (
        "" if request.board.size <= MAX_ESTIMATE_SQUARES else f", on up to {MAX_ESTIMATE_SQUARES:,} squares"
    )
    advice = [] if request.symmetry else [Advice(f"Try {{}}{reach}", "estimate")]
    return LimitError(f"no exact count is in reach for a {request}: {why}", *advice)


def require_countable(request: Request) -> None:
    if request.board.size > MAX_COUNT_SQUARES:
        raise hopeless(request, f"the limit is {MAX_COUNT_SQUARES:,} squares")


def counted_graph(request: Request, clock: Clock) -> MoveGraph:
    require_countable(request)
    return request.graph(clock)


def count_directed(request: Request, engine: Engine, name: str = "all") -> int:
    """Numberings that obey the rules. A loop with no clue counts once in each direction."""
    if plainly_impossible(request, engine.clock):
        return 0
    if request.piece.forward_only and request.rules <= {"clues"}:
        return pawn_tours(request)[1]
    task = Task.of(request, counted_graph(request, engine.clock))
    conditions = conditions_of(request, engine.clock)
    try:
        if conditions.symmetries is not None:
            return count_symmetric(request, task, conditions, engine, name)
        if conditions.half is not None:
            return _count_halves(task, conditions.half, engine)
        return _count_task(task, engine, name)
    except OutOfReach as limit:
        raise hopeless(request, limit.text) from None


def count_undirected(request: Request, directed: int, engine: Engine) -> int | None:
    """The tours when a tour and its reverse are one. None if the rules fix the direction."""
    if request.board.clues or (request.halves and not request.closed):
        return None
    if directed == 0 or request.board.size == 1:
        return directed
    if not request.has_one_way_moves:
        return directed // 2
    graph = request.graph(engine.clock)
    both_ways = replace(graph.keeping(graph.has(graph.targets, graph.sources)), one_way=False)
    if not both_ways.has(*both_ways.required.T).all():
        return directed
    return directed - _count_if_any(Task(both_ways, request.closed, {}), engine, "both ways") // 2


def require_in_reach(request: Request, engine: Engine, name: str) -> None:
    """Raise LimitError now if counting this request later would be refused."""
    if request.symmetry or plainly_impossible(request, engine.clock):
        return
    if form := sweepable(Task.of(request, counted_graph(request, engine.clock))):
        try:
            engine.feasible(_cheapest_sweep(form, engine, name)[1])
        except LimitError:
            count_directed(request, engine, name)  # Only a search could do it, and that knows at once.


def _count_task(task: Task, engine: Engine, name: str) -> int:
    if (form := sweepable(task)) is None:
        return count_by_search(task, engine.clock)
    return count_weighted(form.loops, form.weight, engine, lambda: _cheapest_sweep(form, engine, name))


def _cheapest_sweep(form: Sweepable, engine: Engine, name: str) -> tuple[int, Prepared]:
    form, sweep = reduced(form, planned(form.loops, engine, name), engine.clock, engine.saved_order)
    return form.weight, sweep


def _count_if_any(task: Task, engine: Engine, name: str) -> int:
    try:
        solve_task(task, engine.clock, np.random.default_rng(0), complete=False, explain=False)
    except Refuted:
        return 0
    except Undecided:
        engine.clock.check()
    return _count_task(task, engine, name)


def _count_halves(task: Task, half: Mask, engine: Engine) -> int:
    """For each way to join the halves, the paths through the first times those through the second."""
    counts: dict[str, int] = {}

    @cache
    def paths(second: bool, ends: Ends) -> int:
        part = half_task(task, half, second, ends)
        tips = (0, len(part.graph) - 1)
        if part.clues.keys() <= set(tips) and not part.graph.one_way:  # Either direction has as many.
            part = replace(part, clues=dict(zip(tips, sorted(part.clues.values()), strict=False)))
        name = f"half {int(second)} {np.flatnonzero(half ^ second)[list(part.clues.values())].tolist()}"
        if name not in counts:
            counts[name] = _count_if_any(part, engine, name)
        return counts[name]

    return sum((first := paths(False, a)) and first * paths(True, b) for a, b in junctions(task, half))
