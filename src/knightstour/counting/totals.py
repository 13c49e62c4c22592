"""The exact number of tours, under any rules."""

import hashlib
import math
from dataclasses import replace
from functools import cache

import numpy as np

from knightstour.check.problem import Refuted
from knightstour.counting.choice import count_all, posed, refusing
from knightstour.counting.enumeration import count_by_search, log_tours
from knightstour.counting.forms import LoopForm, loop_form
from knightstour.counting.invariant import count_symmetric
from knightstour.model.network import Network
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError, NoTour, Undecided
from knightstour.reduce.halves import HalfEnds, half_task, junctions
from knightstour.reduce.task import Task, conditions_of
from knightstour.runtime.arrays import Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.general import solve_task
from knightstour.sweep.engine import Engine, Resources
from knightstour.theory.pawn import pawn_tours

MAX_LISTED_TOURS = 10**8  # Where no loops stand for the tours, they are listed, and that is far slower.
_HOPELESS_LOG = math.log(1000 * MAX_LISTED_TOURS)


def engine_for(request: Request, resources: Resources, clock: Clock, variant: str = "") -> Engine:
    """`variant` tells apart jobs that sweep differently for one request, such as a series."""
    problem = f"a {request} ({variant})" if variant else f"a {request}"
    return Engine(resources, clock, problem, _identity(request, "halves" if request.halves else variant))


def _identity(request: Request, variant: str) -> str:
    """Checkpoints store this hash, so the text behind it is a part of their format."""
    board, piece = request.board, request.piece
    holes = None if board.holes is None else np.flatnonzero(board.holes).tolist()
    facts: list[object] = [board.shape, board.topology, holes, dict(board.clues)]
    facts += [piece.leaps, piece.rides, piece.forward_only, request.closed, variant]
    if board.required or board.forbidden or request.symmetry:
        facts += [board.required, board.forbidden, request.symmetry]
    if isinstance(board, Network):
        facts.append(board.arcs.tolist())
    return hashlib.sha256(repr(tuple(facts)).encode()).hexdigest()


def count_directed(request: Request, engine: Engine, name: str = "all") -> int:
    """Numberings that obey the rules. A loop with no clue counts once in each direction."""
    if request.piece.forward_only and request.rules <= {"clues"} and not engine.is_checking:
        try:
            return pawn_tours(request)[1]
        except NoTour:
            return 0
    if (form := posed(request, engine.clock, engine.is_checking)) is None:
        return 0
    with refusing(request):
        if isinstance(form, LoopForm):
            return count_all(form, engine, name)
        conditions = conditions_of(request, engine.clock)
        if conditions.symmetries is not None:
            return count_symmetric(request, form, conditions, engine, name)
        if conditions.half is not None:
            return _count_halves(form, conditions.half, engine)
        return _count_task(form, engine, name)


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


def count_if_few(request: Request, task: Task, engine: Engine, job: str) -> int:
    """The directed tours, for a job that lists them all. If they are plainly too many, it does not count."""
    conditions = conditions_of(request, engine.clock)
    is_hopeless = log_tours(task, conditions) - len(task.graph.required) > _HOPELESS_LOG
    if is_hopeless or (tours := count_directed(request, engine)) > MAX_LISTED_TOURS:
        raise LimitError(
            f"with a symmetry, halves or clues in the middle, {job} goes through every tour. The limit is "
            f"{MAX_LISTED_TOURS:,}, and there {'seem to be' if is_hopeless else 'are'} more "
            f"{request.describe(plural=True)}"
        )
    return tours


def _count_task(task: Task, engine: Engine, name: str) -> int:
    try:
        form = loop_form(task)
    except Refuted:  # The clues are no path. Only a check gets this far with them.
        form = None
    return count_by_search(task, engine) if form is None else count_all(form, engine, name)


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
    engine.used.add("the split into halves")

    @cache
    def paths(second: bool, ends: HalfEnds) -> int:
        part = half_task(task, half, second, ends)
        tips = (0, len(part.graph) - 1)
        if part.clues.keys() <= set(tips) and not part.graph.one_way:  # Either direction has as many.
            part = replace(part, clues=dict(zip(tips, sorted(part.clues.values()), strict=False)))
        name = f"half {int(second)} {np.flatnonzero(half ^ second)[list(part.clues.values())].tolist()}"
        if name not in counts:
            counts[name] = _count_if_any(part, engine, name)
        return counts[name]

    return sum((first := paths(False, a)) and first * paths(True, b) for a, b in junctions(task, half))
