"""How many tours fit a puzzle's clues, how hard it is, and why."""

import contextlib

import numpy as np

from knightstour.check.tours import checked_tour
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError, NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.puzzles.explaining import Contradiction, Explainer
from knightstour.puzzles.levels import difficulty_of
from knightstour.puzzles.values import Deduction, Grade
from knightstour.reduce.task import Task
from knightstour.runtime.clock import Clock
from knightstour.solving.deduction.finding import some_tours
from knightstour.solving.deduction.orders import MAX_DEDUCTION_SQUARES
from knightstour.solving.deduction.worksheet import Worksheet
from knightstour.solving.general import solve_on_graph


def grade(request: Request, clock: Clock) -> Grade:
    graph, clues, sheet = _prepared(request, clock)
    chain: list[Deduction] = []
    with contextlib.suppress(Contradiction):  # The deductions before it are kept.
        chain.extend(Explainer(request.board, graph, sheet, clock).deductions())
    reason = _plain_obstacle(request, graph, clock)
    sheet.fill(clues)
    orders = [] if reason else some_tours(sheet, 2, clock, np.random.default_rng(0))
    if not orders:
        return Grade(request.board, "none", None, tuple(chain), (), reason or _no_tour(request))
    tours = tuple(checked_tour(request, graph.squares(order), "search") for order in orders)
    if len(tours) == 2:
        return Grade(request.board, "many", None, tuple(chain), tours)
    return Grade(request.board, "one", difficulty_of(sheet, clues), tuple(chain), tours)


def next_deduction(request: Request, clock: Clock) -> Deduction | None:
    """The simplest deduction, or None if no rule applies. Raises NoTour if the rules show a contradiction."""
    graph, clues, sheet = _prepared(request, clock)
    if not sheet.settle():
        raise NoTour(_plain_obstacle(request, graph, clock) or _no_tour(request), request)
    sheet.fill(clues)
    return Explainer(request.board, graph, sheet, clock).next()


def _prepared(request: Request, clock: Clock) -> tuple[MoveGraph, dict[int, int], Worksheet]:
    request.refuse("a puzzle", "symmetry", "halves")
    if (size := request.board.size) > MAX_DEDUCTION_SQUARES:
        raise LimitError(f"the puzzle has {size:,} squares, and the limit is {MAX_DEDUCTION_SQUARES:,}")
    graph = request.graph(clock)
    clues = Task.of(request, graph).clues
    return graph, clues, Worksheet(graph, request.closed, clues)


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
