"""A task as loops to sweep."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from knightstour.reduce.loops import Loops, closed_loops, facing_away, path_loops, possible_ends, turned
from knightstour.reduce.subdividing import Reduction, plain
from knightstour.reduce.survey import survey
from knightstour.reduce.symmetries import symmetries
from knightstour.reduce.task import Remainder, Task, remainder
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.sweep.coordinates import coordinates
from knightstour.sweep.engine import Prepared, prepare

SMALLEST_SWEEP = 4  # On fewer squares a loop could use one edge twice.
_WORTH_REDUCING = 10**7  # States.


@dataclass(frozen=True)
class Sweepable:
    task: Task
    left: Remainder
    reduction: Reduction
    loops: Loops
    weight: int  # The directed tours that each loop stands for.

    def tour(self, loop: Ints, backwards: bool = False) -> Ints:
        """A loop as a tour of the task: cut open between its ends, and turned to fit the clues.

        A loop that stands for two tours gives the other if `backwards`.
        """
        squares = len(self.loops.places)
        if self.loops.tied:
            loop = facing_away(loop, *self.loops.tied)
        elif not self.left.problem.closed:
            loop = turned(loop, squares)
        order = self.reduction.restored(loop[loop < squares])
        order = self.left.whole(order[::-1] if backwards and self.weight == 2 else order)
        place, vertex = min(self.task.clues.items(), default=(0, 0))
        return turned(order, vertex, place) if self.task.closed else order


def sweepable(task: Task) -> Sweepable | None:
    """None if clues in the middle of the tour, or the board's smallness, call for a search."""
    left = remainder(task)
    if len(left.vertices) < SMALLEST_SWEEP or len(task.clues) > left.clues_used:
        return None
    reduction = plain(left.problem)
    problem = reduction.problem
    places = coordinates(task.graph)[left.vertices[reduction.origin]][:, None]
    if problem.closed:
        loops = closed_loops(places, problem.graph.edges())
    else:
        starts, stops = possible_ends(problem, survey(problem.graph)[1])
        loops = path_loops(places, problem.graph.edges(), starts.tolist(), stops.tolist())
    return Sweepable(task, left, reduction, loops, 1 if problem.fixed_ends or task.graph.one_way else 2)


def reduced(
    form: Sweepable,
    sweep: Prepared,
    clock: Clock,
    saved_order: Callable[[str], list[int] | None] = lambda _: None,
) -> tuple[Sweepable, Prepared]:
    """With both ends free, a cheaper sweep if the board's symmetry gives one.

    Squares that a symmetry exchanges start equally many tours, so the one that is swept last stands for all,
    by as many edges to the hub. Until the sweep gets there, a state has only one free end to place.
    """
    graph, mirror = form.task.graph, sweep.plan.mirror
    single, paired = f"{sweep.name}, late starts", f"{sweep.name}, late pairs of starts"
    saved = saved_order(single) or saved_order(paired)
    suits = form.left.problem.free_ends == 2 and len(form.loops.places) == len(graph)
    small = sweep.states.sum() < _WORTH_REDUCING or graph.number.ndim > 3
    if not suits or saved_order(sweep.name) or (small and not saved):
        return form, sweep
    order = saved or sweep.plan.order
    starts, stops = possible_ends(form.left.problem, survey(graph)[1])
    images = [symmetry.image[starts] for symmetry in symmetries(graph)]
    when = np.argsort(order)[[image for image in images if np.isin(image, starts).all()]]
    latest, weights = np.unique(when.max(axis=0), return_counts=True)
    if len(latest) == len(starts):
        return form, sweep
    name, shares = single, np.zeros(len(graph), np.int64)
    shares[np.array(order)[latest]] = weights
    can_pair = not saved and mirror and np.isin(np.array(mirror)[starts], starts).all()
    if mirror and (can_pair or saved_order(paired)):
        # Each shares its weight with its mirror image, so that the sweep can still fold.
        name, shares = paired, (shares + shares[mirror[: len(graph)]]) // 2
    common = int(np.gcd.reduce(shares))
    late_starts = np.repeat(np.arange(len(graph)), shares // common)
    loops = path_loops(form.loops.places, graph.edges(), late_starts.tolist(), stops.tolist())
    cheaper = prepare(loops, name, clock, order)
    if not saved and cheaper.states.sum() >= sweep.states.sum():
        return form, sweep
    # Where the ends differ in colour, only the tours that start on one of the colours were counted.
    return replace(form, loops=loops, weight=common * (1 if np.array_equal(starts, stops) else 2)), cheaper
