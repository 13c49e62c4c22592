"""Tours one at a time, in lexicographic order."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.check.problem import Refuted
from knightstour.counting.choice import MAX_COUNT_SQUARES, TOO_MANY, OutOfReach
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError
from knightstour.reduce.task import NO_CONDITIONS, Conditions, Task, conditions_of, remainder
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.auto import find_tour
from knightstour.solving.deduction.orders import can_deduce, count_orders, order_batches
from knightstour.solving.depth_first.search import DepthFirst
from knightstour.solving.starts import last_viable_step
from knightstour.sweep.engine import Engine

MAX_LOG_SEARCH = 30  # A search is tried only where the board has fewer than about e^30 covers by loops.
_SLICE = 1_000_000
_PATIENCE = 200_000  # Nodes with no tour before the solver is asked whether the branch is lost.
_BATCH_SQUARES = 1 << 16


def ordered_search(task: Task, conditions: Conditions = NO_CONDITIONS) -> DepthFirst:
    """A loop has no first square of its own, so unless a rule gives one it is read from the board's first."""
    unanchored = task.closed and not task.clues and conditions.half is None
    return DepthFirst(replace(task, clues={0: 0}) if unanchored else task, conditions)


def require_listable(request: Request, clock: Clock) -> None:
    """Raise NoTour, with the solver's reason, if there is no tour to list."""
    if request.board.size > MAX_COUNT_SQUARES:
        raise LimitError(f"tours are listed on boards of up to {MAX_COUNT_SQUARES:,} squares")
    find_tour(request, clock)


def tour_batches(request: Request, clock: Clock) -> Iterator[Ints]:
    """Each directed tour as squares, so as many as `count` says, a stack of them at a time."""
    graph = request.graph(clock)
    task, conditions = Task.of(request, graph), conditions_of(request, clock)
    if _can_deduce(task, conditions) and _has_loose_clues(task):
        yield from map(graph.squares, order_batches(graph, task.closed, task.clues, clock))
        return
    search = ordered_search(task, conditions)
    while not search.finished:
        clock.check()
        found = search.tours(_PATIENCE, max(1, _BATCH_SQUARES // len(graph)))
        if len(found):
            yield graph.squares(found)
        elif not (search.finished or _has_loose_clues(task)):
            report("searching")
            search.abandon(last_viable_step(request, graph.squares(search.path), clock) + 1)


def _has_loose_clues(task: Task) -> bool:
    """Whether there are clues beyond the runs that are played from the ends."""
    try:
        return len(task.clues) > remainder(task).clues_used
    except Refuted:  # The runs are no paths.
        return True


def _can_deduce(task: Task, conditions: Conditions) -> bool:
    return conditions.half is None and conditions.symmetries is None and can_deduce(task.graph)


def log_tours(task: Task, conditions: Conditions = NO_CONDITIONS) -> float:
    """A rough guess at the logarithm of the number of tours, which is more often too high than too low."""
    # A symmetry leaves only part of a tour free. A clue keeps about one tour in as many as there are squares.
    period = min((len(symmetry.powers()) for symmetry in conditions.symmetries or ()), default=1)
    graph = task.graph
    if conditions.half is not None:
        graph = graph.keeping(conditions.half[graph.sources] == conditions.half[graph.targets])
    # Bethe's approximation to the number of covers by loops.
    spare = graph.degrees[graph.degrees > 2].astype(float)
    used = 2 / spare
    entropy = -(used * np.log(used) + (1 - used) * np.log(1 - used))
    log_covers = float((np.log(spare * (spare - 1) / 2) - spare / 2 * entropy).sum())
    return log_covers / period - len(task.clues) * math.log(len(graph))


def require_searchable(task: Task, conditions: Conditions = NO_CONDITIONS) -> None:
    """Raise OutOfReach if there seem to be too many tours to go through."""
    if log_tours(task, conditions) >= MAX_LOG_SEARCH:
        raise OutOfReach(f"these rules call for a search, and {TOO_MANY}")


def count_by_search(task: Task, engine: Engine, conditions: Conditions = NO_CONDITIONS) -> int:
    """By deduction or depth first. Where both can count, a check takes the other."""
    require_searchable(task, conditions)
    if _can_deduce(task, conditions) and _has_loose_clues(task) != engine.is_checking:
        engine.used.add("the search by deduction")
        return count_orders(
            task.graph, task.closed, {0: 0} if task.closed and not task.clues else task.clues, engine.clock
        )
    engine.used.add("the depth-first search")
    search, tours, nodes = ordered_search(task, conditions), 0, 0
    while not search.finished:
        engine.clock.check()
        report(f"searching: {tours:,} tours in {nodes:,} moves")
        tours += search.count(_SLICE)
        nodes += _SLICE
    return tours
