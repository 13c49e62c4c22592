"""How many tours use each move.

The loops that avoid an edge are those of a sweep that lacks it. That sweep differs from the whole one only
from the edge's own step, so it starts from a kept layer, and an edge near the end costs almost nothing.
Of the edges that a symmetry exchanges, only the last is counted. Every loop has two edges at each vertex,
which gives some of the costliest for free.
"""

from collections import Counter
from contextlib import closing
from dataclasses import replace

import numpy as np

from knightstour.counting.choice import searchable
from knightstour.counting.classes import request_symmetries
from knightstour.counting.enumeration import tour_batches
from knightstour.counting.exact import counted_graph, plainly_impossible
from knightstour.counting.forms import Sweepable
from knightstour.counting.methods import choose_method, count_if_few
from knightstour.counting.scores import loop_form, move_rows, moves_of_edges, moves_used
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import report
from knightstour.solving.branching.search import count_loops
from knightstour.sweep.engine import Engine, Prepared
from knightstour.sweep.layers import Layers
from knightstour.sweep.plan import Plan


def count_by_move(request: Request, engine: Engine) -> tuple[int, Ints, list[int]]:
    """The directed tours, the moves as pairs of squares, and the tours that use each in either direction.

    The move from the last square to the first counts only if the request is for closed tours.
    """
    graph = counted_graph(request, engine.clock)
    moves = graph.edges()
    if plainly_impossible(request, engine.clock):
        total, uses = 0, [0] * len(moves)
    elif (form := loop_form(request, graph)) is None:
        total, uses = _listed(request, graph, engine)
    else:
        total, uses = _from_loops(request, form, engine)
    return total, graph.squares(moves), uses


def _listed(request: Request, graph: MoveGraph, engine: Engine) -> tuple[int, list[int]]:
    total = count_if_few(request, engine, "a count by move")
    uses, seen = np.zeros(len(graph.edges()), np.int64), 0
    for batch in tour_batches(request, engine.clock) if total else ():
        uses += moves_used(graph, batch, request.closed).sum(axis=0)
        seen += len(batch)
        report("going through the tours", seen / total)
    return total, uses.tolist()


def _from_loops(request: Request, form: Sweepable, engine: Engine) -> tuple[int, list[int]]:
    graph = form.task.graph
    sweep = choose_method(request, form, engine, late_starts=False).sweep
    if sweep is None:
        loop_graph = searchable(form.loops)[0]
        census = count_loops(loop_graph, engine.clock, threads=engine.resources.threads)
        assert census is not None
        moves = moves_of_edges(form, loop_graph.edges())
        loops, by_edge = census.loops, census.by_edge.tolist()
    else:
        moves = moves_of_edges(form, form.loops.edges[:, :2])
        leaders = _leaders(request, graph, moves)
        loops, by_edge = _swept(sweep, leaders, np.flatnonzero(moves >= 0).tolist(), engine)
    uses = [0] * len(graph.edges())
    for move, with_edge in zip(moves.tolist(), by_edge, strict=True):
        if move >= 0:
            uses[move] += form.weight * with_edge
    for move in move_rows(graph, np.array(form.task.played_moves(), np.int64).reshape(-1, 2)).tolist():
        uses[move] = form.weight * loops
    return form.weight * loops, uses


def _leaders(request: Request, graph: MoveGraph, moves: Ints) -> list[int]:
    """A label for each edge of the loops. Edges with the same label are used equally often."""
    own = -1 - np.arange(len(moves))
    if graph.one_way:
        return list(own.tolist())
    images = [move_rows(graph, each.image[graph.edges()]) for each in request_symmetries(request, graph)]
    return list(np.where(moves >= 0, np.min(images, axis=0)[moves], own).tolist())


def _swept(sweep: Prepared, labels: list[int], wanted: list[int], engine: Engine) -> tuple[int, list[int]]:
    """The loops, and those with each of the `wanted` edges. The figures for other edges mean nothing."""
    plan, edges = sweep.plan, sweep.loops.edges[:, :2].tolist()
    when = np.argsort([*plan.order, *range(len(plan.order), sweep.loops.size)]).tolist()
    steps = [min(when[one], when[other]) for one, other in edges]
    last_edges = {labels[edge]: edge for edge in sorted(wanted, key=steps.__getitem__)}
    kept = sorted({steps[edge] for edge in last_edges.values()})
    with closing(Layers(sweep, engine, kept, folds=False)) as layers:
        finished = layers.count()
        total = finished.total()
        tally = _Degrees(sweep, labels, total)
        for edge in sorted(last_edges.values(), key=steps.__getitem__, reverse=True):
            if labels[edge] not in tally.uses:
                step, goal = steps[edge], max(edges[edge], key=when.__getitem__)
                # A loop that was finished earlier has no move from this step's vertex onward.
                later = sum(loops for first, loops in finished.items() if first >= step)
                tally.learn(labels[edge], later - layers.count_from(step, _without(plan, step, goal)))
    return total, [tally.uses.get(label, 0) for label in labels]


def _without(plan: Plan, done: int, goal: int) -> Plan:
    """The plan with no move from that step's vertex to `goal`."""
    step = plan.steps[done]
    slot = step.choices[1 + plan.onward[done].index(goal), 1]
    choices = step.choices[step.choices[:, 3] >> slot & 1 == 0]
    lacking = step._replace(choices=choices, pairs_from=step.pairs_from - 1)
    return replace(plan, steps=[*plan.steps[:done], lacking, *plan.steps[done + 1 :]])


class _Degrees:
    """The `uses` of each label that are known so far, with all that follows from the degrees."""

    def __init__(self, sweep: Prepared, labels: list[int], total: int) -> None:
        loops = sweep.loops
        self.uses: dict[int, int] = {}
        # For each vertex, the labels of its edges that are still unknown, and what their uses add up to.
        self._unknown = [Counter[int]() for _ in range(loops.size)]
        self._rest = [total * (2 - (vertex in (loops.tied or ()))) for vertex in range(loops.size)]
        self._vertices: dict[int, set[int]] = {}
        for label, ends in zip(labels, loops.edges[:, :2].tolist(), strict=True):
            self._vertices.setdefault(label, set()).update(ends)
            for vertex in ends:
                self._unknown[vertex][label] += 1

    def learn(self, label: int, uses: int) -> None:
        news = {label: uses}
        while news:
            label, uses = news.popitem()
            self.uses[label] = uses
            for vertex in self._vertices[label]:
                self._rest[vertex] -= uses * self._unknown[vertex].pop(label)
                if len(self._unknown[vertex]) == 1:
                    ((last, edges),) = self._unknown[vertex].items()
                    news[last] = self._rest[vertex] // edges
