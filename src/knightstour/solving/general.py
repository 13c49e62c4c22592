"""Any board, piece, moves, clues and halves: from a request to a graph problem, and its answer back again."""

import contextlib
from dataclasses import replace
from functools import cache

import numpy as np

from knightstour.check.problem import Refuted, Witness
from knightstour.check.rules import first_half
from knightstour.check.tours import checked_tour
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.reduce.halves import HalfEnds, half_task, junctions
from knightstour.reduce.loops import turned
from knightstour.reduce.subdividing import relaxed
from knightstour.reduce.task import Task, remainder
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.hamilton import find_order
from knightstour.theory.clashes import refute_clashes
from knightstour.theory.explanations import exhausted, explain
from knightstour.theory.rectangles import refute_rectangle

_RIDER_SHORTCUT_SQUARES = 400
_RIDER_SHORTCUT_REACH = 3


def searched_tour(request: Request, clock: Clock, seed: int | None) -> Tour:
    """For a request with no symmetry and no halves."""
    board, rng = request.board, np.random.default_rng(seed or 0)
    if board.is_rectangle and (board.required or board.forbidden):
        _refute_without_moves(request)
    if request.piece.rides and board.size > _RIDER_SHORTCUT_SQUARES and not board.required:
        # A rider's whole graph is huge, and its short moves nearly always suffice.
        graph = move_graph(board, request.piece, clock, reach=_RIDER_SHORTCUT_REACH)
        with contextlib.suppress(NoTour, Undecided):
            return solve_on_graph(request, graph, clock, rng, complete=False)
    return solve_on_graph(request, request.graph(clock), clock, rng)


def _refute_without_moves(request: Request) -> None:
    """What a theorem rules out on the bare rectangle, no further rule allows."""
    start = {1: request.start} if request.start else {}
    refute_rectangle(replace(request, board=request.board.replace(clues=start, required=(), forbidden=())))


def halves_tour(request: Request, clock: Clock, seed: int | None) -> Tour:
    task = Task.of(request, request.graph(clock))
    half, rng = first_half(request), np.random.default_rng(seed or 0)

    @cache
    def path(second: bool, ends: HalfEnds) -> Ints | None:
        clock.check()
        try:
            order = solve_task(half_task(task, half, second, ends), clock, rng, explain=False)[0]
        except Refuted:
            return None
        return np.flatnonzero(half ^ second)[order]

    for ends, other_ends in junctions(task, half):
        if path(False, (None, None)) is None or path(True, (None, None)) is None:
            break
        if (one := path(False, ends)) is not None and (two := path(True, other_ends)) is not None:
            return checked_tour(request, task.graph.squares(np.concatenate([one, two])), "halves")
    marked = tuple(map(tuple, request.board.squares()[half].tolist()))
    raise NoTour(Reason("exhaustive", f"{exhausted(request).text} That half is marked.", marked), request)


def solve_on_graph(
    request: Request, graph: MoveGraph, clock: Clock, rng: np.random.Generator, **effort: bool
) -> Tour:
    """`effort` is as in `find_order`."""
    refute_clashes(request, graph, clock)
    task = Task.of(request, graph)
    try:
        order, method = solve_task(task, clock, rng, **effort)
    except Refuted as refuted:
        raise NoTour(_reason(request, task, refuted.witness), request) from None
    return checked_tour(request, graph.squares(order), method)


def solve_task(task: Task, clock: Clock, rng: np.random.Generator, **effort: bool) -> tuple[Ints, str]:
    """The vertices in order, and the method that found them. Raises Refuted if there is no such order."""
    left = remainder(task)
    order, method = find_order(left.problem, clock, rng, **effort)
    order = left.whole(order)
    if task.closed and task.clues:
        order = turned(order, task.clues[min(task.clues)], min(task.clues))
    if task.fits(order):
        return order, method
    if not effort.get("complete", True):
        raise Undecided("the tour that merging loops gives does not fit the clues", "heuristic")
    from knightstour.solving.deduction.orders import one_order

    return one_order(task.graph, task.closed, task.clues, clock, rng), "search"


def _reason(request: Request, task: Task, witness: Witness) -> Reason:
    if witness.kind == "exhaustive":
        return exhausted(request)
    left = remainder(task)
    problem = relaxed(left.problem)
    reason = explain(request, problem, witness, task.graph.squares(left.vertices))
    provisos = ["Leave out the forbidden moves."] if request.board.forbidden else []
    if len(problem.graph.targets) < len(left.problem.graph.undirected().targets):
        provisos.append("Where a square's required moves are all that it can make, leave out its others.")
    if task.graph.one_way:
        provisos.append("Even if every move could be made both ways, there would be no tour.")
    return replace(reason, text=" ".join([*provisos, reason.text]))
