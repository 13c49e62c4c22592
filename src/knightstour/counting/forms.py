"""A task as loops to count, and the way back from those loops to its tours and moves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from knightstour.model.graph import Graph, rows_of
from knightstour.reduce.loops import Loops, closed_loops, facing_away, path_loops, possible_ends, turned
from knightstour.reduce.subdividing import Reduction, plain
from knightstour.reduce.survey import survey
from knightstour.reduce.symmetries import symmetries
from knightstour.reduce.task import Remainder, Task, remainder
from knightstour.runtime.arrays import Ints
from knightstour.sweep import tuning
from knightstour.sweep.order import coordinates

if TYPE_CHECKING:  # The static site counts with no engine.
    from knightstour.sweep.engine import Engine, Sweep

SMALLEST_SWEEP = 4  # On fewer squares a loop could use one edge twice.


@dataclass(frozen=True)
class LoopForm:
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

    def moves_of(self, edges: Ints) -> Ints:
        """For each pair of the loops' vertices, the row of the board's moves that it stands for, or -1."""
        square = np.full(self.loops.size + 1, -1)  # A hub, or the vertex that ties the ends, is no square.
        square[: len(self.reduction.origin)] = self.left.vertices[self.reduction.origin]
        ends, moves = square[edges], np.full(len(edges), -1)
        are_moves = (ends >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1])
        moves[are_moves] = rows_of(ends[are_moves], self.task.graph.edges())
        return moves


def loop_form(task: Task) -> LoopForm | None:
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
    return LoopForm(task, left, reduction, loops, 1 if problem.fixed_ends or task.graph.one_way else 2)


def with_late_starts(form: LoopForm, sweep: Sweep, engine: Engine) -> tuple[Sweep, int] | None:
    """With both ends free, a cheaper sweep if the board's symmetry gives one, and the weight of its loops.

    Squares that a symmetry exchanges start equally many tours, so the one that is swept last stands for all,
    by as many edges to the hub. Until the sweep gets there, a state has only one free end to place.
    """
    graph, mirror = form.task.graph, sweep.plan.mirror
    single, paired = f"{sweep.name}, late starts", f"{sweep.name}, late pairs of starts"
    saved = engine.saved_order(single) or engine.saved_order(paired)
    suits = form.left.problem.free_ends == 2 and len(form.loops.places) == len(graph)
    small = sweep.expected.states.sum() < tuning.QUICK_STATES or graph.number.ndim > 3
    if not suits or engine.saved_order(sweep.name) or (small and not saved):
        return None
    order = saved or sweep.plan.order
    starts, stops = possible_ends(form.left.problem, survey(graph)[1])
    images = [symmetry.image[starts] for symmetry in symmetries(graph)]
    when = np.argsort(order)[[image for image in images if np.isin(image, starts).all()]]
    latest, weights = np.unique(when.max(axis=0), return_counts=True)
    if len(latest) == len(starts):
        return None
    name, shares = single, np.zeros(len(graph), np.int64)
    shares[np.array(order)[latest]] = weights
    can_pair = not saved and mirror and np.isin(np.array(mirror)[starts], starts).all()
    if mirror and (can_pair or engine.saved_order(paired)):
        # Each shares its weight with its mirror image, so that the sweep can still fold.
        name, shares = paired, (shares + shares[mirror[: len(graph)]]) // 2
    common = int(np.gcd.reduce(shares))
    late_starts = np.repeat(np.arange(len(graph)), shares // common)
    loops = path_loops(form.loops.places, graph.edges(), late_starts.tolist(), stops.tolist())
    cheaper = engine.prepare(loops, name, order)
    if not saved and cheaper.expected.states.sum() >= sweep.expected.states.sum():
        return None
    # Where the ends differ in colour, only the tours that start on one of the colours were counted.
    return cheaper, common * (1 if np.array_equal(starts, stops) else 2)


def search_graph(loops: Loops) -> tuple[Graph, Ints]:
    """The loops as a plain graph, and pairs of its edges whose score is odd just when a loop's parity is."""
    edges = loops.edges
    if loops.tied:
        one, other = loops.tied
        edges = np.concatenate([edges, [(one, loops.size, 0), (other, loops.size, 0)]])
    size = loops.size + (loops.tied is not None)
    arcs = np.concatenate([edges, edges[:, [1, 0, 2]]])
    graph = Graph.from_arcs(size, arcs[:, 0], arcs[:, 1])
    arcs = arcs[np.argsort(arcs[:, 0], kind="stable")]
    one, other, odd = arcs[arcs[:, 0] < arcs[:, 1]].T  # In the order of `graph.edges()`.
    # An odd edge scores with whichever edge goes on from its first vertex.
    pairs = [
        (edge, onward, 1)
        for edge in np.flatnonzero(odd).tolist()
        for onward in np.flatnonzero((one == one[edge]) | (other == one[edge])).tolist()
        if onward != edge
    ]
    return graph, np.array(pairs, np.int64).reshape(-1, 3)
