"""How many tours fit a puzzle's clues, how hard it is, and why."""

from itertools import islice, takewhile

import numpy as np

from knightstour.check.tours import checked_tour
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError, NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.puzzles.explaining import Explainer
from knightstour.puzzles.levels import Judge
from knightstour.puzzles.values import Deduction, Grade
from knightstour.reduce.task import Task
from knightstour.runtime.clock import Clock
from knightstour.solving.deduction.finding import some_tours
from knightstour.solving.deduction.orders import MAX_DEDUCTION_SQUARES
from knightstour.solving.deduction.worksheet import Worksheet
from knightstour.solving.general import solve_on_graph


def grade(request: Request, clock: Clock, explained: bool = True) -> Grade:
    graph, clues, judge = _prepared(request, clock)
    reason, orders, filled = None, [], judge.filled(clues)
    if filled is not None and len(filled) == len(graph):
        orders = [np.array([filled[step] for step in range(len(graph))])]
    elif not (reason := _plain_obstacle(request, graph, clock)) and filled is not None:
        orders = some_tours(Worksheet(graph, request.closed, clues), 2, clock, np.random.default_rng(0))
    chain: tuple[Deduction, ...] = ()
    if explained:
        explainer = Explainer(request.board, graph, request.closed, clues, clock)
        if filled is None:
            chain = tuple(takewhile(lambda _: not explainer.is_contradicted, explainer.deductions(None)))
        elif len(orders) == 1:
            chain = tuple(explainer.deductions(judge))
        else:  # To find that no rule applies takes the explainer far longer than the judge.
            chain = tuple(islice(explainer.deductions(None), len(filled) - len(clues)))
    if not orders:
        return Grade(request.board, "none", None, chain, (), reason or _no_tour(request))
    tours = tuple(checked_tour(request, graph.squares(order), "search") for order in orders)
    if len(tours) == 2:
        return Grade(request.board, "many", None, chain, tours)
    return Grade(request.board, "one", judge.difficulty(clues), chain, tours)


def next_deduction(request: Request, clock: Clock) -> Deduction | None:
    """The simplest deduction, or None if no rule applies. Raises NoTour if the rules show a contradiction."""
    graph, clues, judge = _prepared(request, clock)
    if (filled := judge.filled(clues)) is None:
        raise NoTour(_plain_obstacle(request, graph, clock) or _no_tour(request), request)
    return None if filled == clues else Explainer(request.board, graph, request.closed, clues, clock).next()


def _prepared(request: Request, clock: Clock) -> tuple[MoveGraph, dict[int, int], Judge]:
    request.refuse("a puzzle", "symmetry", "halves")
    if (size := request.board.size) > MAX_DEDUCTION_SQUARES:
        raise LimitError(f"the puzzle has {size:,} squares, and the limit is {MAX_DEDUCTION_SQUARES:,}")
    graph = request.graph(clock)
    return graph, Task.of(request, graph).clues, Judge(graph, request.closed, clock, 1)


def _plain_obstacle(request: Request, graph: MoveGraph, clock: Clock) -> Reason | None:
    """Why there is no tour, if the solver's quick methods can tell."""
    try:
        solve_on_graph(request, graph, clock, np.random.default_rng(0), complete=False)
    except NoTour as proof:
        return proof.reason
    except Undecided:
        clock.check()
    return None


def _no_tour(request: Request) -> Reason:
    return Reason("exhaustive", f"An exhaustive search found no {request}.")
