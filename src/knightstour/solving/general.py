"""Any board, piece, moves and clues: from a request to a graph problem, and its answer back again."""

from dataclasses import replace

import numpy as np

from knightstour.check.problem import Refuted, Witness
from knightstour.check.tours import checked_tour
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.reduce.closing import turned
from knightstour.reduce.subdividing import relaxed
from knightstour.reduce.task import Task, remainder
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.gaps import refute_clue_gaps
from knightstour.solving.hamilton import find_order
from knightstour.solving.survey import survey
from knightstour.theory.explanations import explain
from knightstour.theory.moves import refute_moves


def solve_on_graph(
    request: Request, graph: MoveGraph, clock: Clock, rng: np.random.Generator, **effort: bool
) -> Tour:
    """For a request with no symmetry and no halves. `effort` is as in `find_order`."""
    refute_moves(request, graph)
    task = Task.of(request, graph)
    if len(task.clues) > 1 and (request.closed or request.inner_clues or len(graph) == 2):
        refute_clue_gaps(request, graph, survey(graph.undirected())[1], clock)
    try:
        order, method = solve_task(task, clock, rng, **effort)
    except Refuted as refuted:
        raise NoTour(_reason(request, task, refuted.witness), request) from None
    return checked_tour(request, graph.squares(order), method)


def solve_task(task: Task, clock: Clock, rng: np.random.Generator, **effort: bool) -> tuple[Ints, str]:
    """The vertices in order, and the method that found them. Raises Refuted if there is no such order."""
    left = remainder(task)
    order, method = find_order(left.problem, clock, rng, None, **effort)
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
        return Reason("exhaustive", f"An exhaustive search found no {request}.")
    left = remainder(task)
    problem = relaxed(left.problem)
    reason = explain(request, problem, witness, task.graph.squares(left.vertices))
    provisos = ["Leave out the forbidden moves."] if request.board.forbidden else []
    if len(problem.graph.targets) < len(left.problem.graph.undirected().targets):
        provisos.append("Where a square's required moves are all that it can make, leave out its others.")
    if task.graph.one_way:
        provisos.append("Even if every move could be made both ways, there would be no tour.")
    return replace(reason, text=" ".join([*provisos, reason.text]))
