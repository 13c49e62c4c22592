"""A request as loops to sweep."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from knightstour.counting.engine import Prepared, prepare
from knightstour.counting.loops import Loops, closed_loops, path_loops
from knightstour.model.clock import Clock
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.solving.closing import possible_ends
from knightstour.solving.clues import clue_places
from knightstour.solving.general import Remainder, remainder
from knightstour.solving.survey import survey
from knightstour.theory.symmetries import symmetries

SMALLEST_SWEEP = 4  # On fewer squares a loop could use one edge twice.
_WORTH_REDUCING = 10**7  # States.


@dataclass(frozen=True)
class Sweepable:
    loops: Loops
    left: Remainder
    weight: int  # The directed tours that each loop stands for.


def sweepable(request: Request, graph: MoveGraph) -> Sweepable | None:
    """None if clues in the middle of the tour, or the board's smallness, call for a search."""
    clues = clue_places(request, graph)
    left = remainder(graph, request.closed, clues)
    problem, places = left.problem, graph.squares(left.vertices)[:, None]
    settled = len(left.before) + len(left.after) + len(problem.fixed_ends) + problem.closed
    if len(places) < SMALLEST_SWEEP or len(clues) > settled:
        return None
    if problem.closed:
        return Sweepable(closed_loops(places, problem.graph.edges()), left, 2)
    starts, stops = possible_ends(problem, survey(problem.graph)[1])
    loops = path_loops(places, problem.graph.edges(), starts.tolist(), stops.tolist())
    return Sweepable(loops, left, 1 if problem.fixed_ends else 2)


def reduced(
    form: Sweepable,
    sweep: Prepared,
    graph: MoveGraph,
    clock: Clock,
    saved_order: Callable[[str], list[int] | None] = lambda _: None,
) -> tuple[Sweepable, Prepared]:
    """With both ends free, a cheaper sweep if the board's symmetry gives one.

    Squares that a symmetry exchanges start equally many tours, so the one that is swept last stands for all,
    by as many edges to the hub. Until the sweep gets there, a state has only one free end to place.
    """
    name = f"{sweep.name}, late starts"
    saved = saved_order(name)
    small = sweep.states.sum() < _WORTH_REDUCING or graph.number.ndim > 3
    if form.left.problem.free_ends < 2 or saved_order(sweep.name) or (small and not saved):
        return form, sweep
    order = saved or sweep.plan.order
    starts, stops = possible_ends(form.left.problem, survey(graph)[1])
    images = [symmetry.image[starts] for symmetry in symmetries(graph)]
    when = np.argsort(order)[[image for image in images if np.isin(image, starts).all()]]
    latest, weights = np.unique(when.max(axis=0), return_counts=True)
    if len(latest) == len(starts):
        return form, sweep
    common = int(np.gcd.reduce(weights))
    late_starts = np.repeat(np.array(order)[latest], weights // common)
    loops = path_loops(form.loops.places, graph.edges(), late_starts.tolist(), stops.tolist())
    cheaper = prepare(loops, name, clock, order)
    if not saved and cheaper.states.sum() >= sweep.states.sum():
        return form, sweep
    # Where the ends differ in colour, only the tours that start on one of the colours were counted.
    return replace(form, loops=loops, weight=common * (1 if np.array_equal(starts, stops) else 2)), cheaper
