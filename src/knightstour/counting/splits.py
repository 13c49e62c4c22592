"""A count split exactly: by the tours' first square, by the moves that they use, or by their score."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from knightstour.check.legality import closes
from knightstour.counting.choice import MOST_NODES, BySearch, choose, counted_graph, posed, refusing
from knightstour.counting.classes import request_symmetries
from knightstour.counting.enumeration import tour_batches
from knightstour.counting.forms import LoopForm
from knightstour.counting.totals import count_directed, count_if_few
from knightstour.model.graph import Graph, MoveGraph, rows_of
from knightstour.model.request import Request
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import LimitError
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.solving.best.scoring import check_measurable, scoring_pairs
from knightstour.sweep.engine import Engine, Sweep
from knightstour.sweep.layers import KeptLayers
from knightstour.sweep.plan import SweepPlan


def count_by_start(request: Request, directed: int, engine: Engine) -> Ints:
    """A grid of Python integers. Squares that a symmetry exchanges are counted once."""
    board = request.board
    grid = np.zeros_like(board.mask(), object)
    if request.start is not None:
        grid[request.start] = directed
    elif request.closed and not board.clues:
        grid[board.mask()] = directed  # Every loop passes through every square.
    elif directed:
        graph = counted_graph(request, engine.clock)
        engine.used.add("one start for all its images")
        leader = np.min([symmetry.image for symmetry in request_symmetries(request, graph)], axis=0)
        for vertex in np.unique(leader).tolist():
            square = tuple(graph.squares([vertex])[0].tolist())
            if square not in board.clues.values():
                begun = request.with_clues({1: square})
                grid.flat[graph.cells[leader == vertex]] = count_directed(begun, engine, f"start {vertex}")
    return grid


def count_by_move(request: Request, engine: Engine) -> tuple[int, Ints, list[int]]:
    """The directed tours, the moves as pairs of squares, and the tours that use each in either direction.

    The move from the last square to the first counts only if the request is for closed tours.
    """
    graph = counted_graph(request, engine.clock)
    form, moves = posed(request, engine.clock), graph.edges()
    if isinstance(form, LoopForm):
        total, uses = _uses_from_loops(request, form, engine)
        return total, graph.squares(moves), uses
    total = 0 if form is None else count_if_few(request, form, engine, "a count by move")
    counted = np.zeros(len(moves), np.int64)
    for batch in _listed(request, total, engine.clock):
        counted += _moves_used(graph, batch, request.closed).sum(axis=0)
    return total, graph.squares(moves), counted.tolist()


def _listed(request: Request, total: int, clock: Clock) -> Iterator[Ints]:
    """Stacks of all the tours, where no loops stand for them."""
    seen = 0
    for batch in tour_batches(request, clock) if total else ():
        yield batch
        seen += len(batch)
        report("going through the tours", seen / total)


def _moves_used(graph: MoveGraph, batch: Ints, closed: bool) -> Mask:
    """For each of a stack of tours, which rows of `graph.edges()` it uses."""
    paths = graph.vertices(batch)
    steps = np.stack([paths, np.roll(paths, -1, axis=1)], axis=-1)[:, : None if closed else -1]
    used = np.zeros((len(paths), len(graph.edges())), bool)
    np.put_along_axis(used, rows_of(steps, graph.edges()), True, axis=1)
    return used


def _uses_from_loops(request: Request, form: LoopForm, engine: Engine) -> tuple[int, list[int]]:
    graph = form.task.graph
    with refusing(request, estimable=False):
        method = choose(form.loops, engine)
    if isinstance(method, BySearch):
        moves, census = form.moves_of(method.graph.edges()), method.census()
        loops, by_edge = census.loops, census.by_edge.tolist()
    else:
        moves = form.moves_of(form.loops.edges[:, :2])
        labels = _labels(request, graph, moves)
        loops, by_edge = _swept(method.sweep, labels, np.flatnonzero(moves >= 0).tolist(), engine)
    uses = [0] * len(graph.edges())
    for move, with_edge in zip(moves.tolist(), by_edge, strict=True):
        if move >= 0:
            uses[move] += form.weight * with_edge
    for move in rows_of(np.array(form.task.played_moves(), np.int64).reshape(-1, 2), graph.edges()).tolist():
        uses[move] = form.weight * loops
    return form.weight * loops, uses


def _labels(request: Request, graph: MoveGraph, moves: Ints) -> list[int]:
    """A label for each edge of the loops. Edges with the same label are used equally often."""
    own = -1 - np.arange(len(moves))
    if graph.one_way:
        return list(own.tolist())
    edges = graph.edges()
    images = [rows_of(symmetry.image[edges], edges) for symmetry in request_symmetries(request, graph)]
    return list(np.where(moves >= 0, np.min(images, axis=0)[moves], own).tolist())


def _swept(sweep: Sweep, labels: list[int], wanted: list[int], engine: Engine) -> tuple[int, list[int]]:
    """The loops, and those with each of the `wanted` edges. The figures for other edges mean nothing.

    The loops that avoid an edge are those of a sweep that lacks it. That sweep differs only from the edge's
    own step on, so it starts from a kept layer. Of the edges with one label, only the last is counted. Every
    loop has two edges at each vertex, which gives some of the costliest for free.
    """
    plan, edges = sweep.plan, sweep.loops.edges[:, :2].tolist()
    when = np.argsort([*plan.order, *range(len(plan.order), sweep.loops.size)]).tolist()
    steps = [min(when[one], when[other]) for one, other in edges]
    last_edges = {labels[edge]: edge for edge in sorted(wanted, key=steps.__getitem__)}
    kept = sorted({steps[edge] for edge in last_edges.values()})
    with closing(KeptLayers(sweep, engine, kept, folds=False)) as layers:
        finished = layers.count()
        total = finished.total()
        degrees = _Degrees(sweep, labels, total)
        for edge in sorted(last_edges.values(), key=steps.__getitem__, reverse=True):
            if labels[edge] not in degrees.uses:
                step, goal = steps[edge], max(edges[edge], key=when.__getitem__)
                # A loop that was finished earlier has no move from this step's vertex onward.
                later = sum(loops for first, loops in finished.items() if first >= step)
                degrees.learn(labels[edge], later - layers.count_from(step, _without(plan, step, goal)))
    return total, [degrees.uses.get(label, 0) for label in labels]


def _without(plan: SweepPlan, done: int, goal: int) -> SweepPlan:
    """The plan with no move from that step's vertex to `goal`."""
    step = plan.steps[done]
    slot = step.choices[1 + plan.onward[done].index(goal), 1]
    choices = step.choices[step.choices[:, 3] >> slot & 1 == 0]
    lacking = step._replace(choices=choices, pairs_from=step.pairs_from - 1)
    return replace(plan, steps=[*plan.steps[:done], lacking, *plan.steps[done + 1 :]])


class _Degrees:
    """The `uses` of each label that are known so far, with all that follows from the degrees."""

    def __init__(self, sweep: Sweep, labels: list[int], total: int) -> None:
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


def count_by_score(request: Request, measure: str, engine: Engine) -> dict[int, int]:
    """For each score that occurs, in order, the directed tours that have it. It goes through them all.

    As in `verify`, a tour whose ends are a move apart is measured with that move.
    """
    check_measurable(request.board, measure)
    clock, tours = engine.clock, Counter[int]()
    if (form := posed(request, clock)) is None:
        return {}
    if isinstance(form, Task):
        total = count_if_few(request, form, engine, "a distribution")
        pairs = scoring_pairs(form.graph, measure, clock)
        for batch in _listed(request, total, clock):
            tours.update(scores_of(request, form.graph, pairs, batch))
        return dict(sorted(tours.items()))
    if not BySearch(form, engine).nodes <= MOST_NODES:
        raise LimitError(
            f"an exact distribution goes through every tour, and there are too many "
            f"{request.describe(plural=True)}",
            Advice("Where the tours can be counted, {} draws from them instead", "estimate"),
        )
    pairs = scoring_pairs(form.task.graph, measure, clock)

    def add(part: LoopForm | Task | None, weight: int) -> None:
        """Here the closing move counts only if the part asks for closed tours."""
        if isinstance(part, LoopForm):
            search = BySearch(part, engine)
            for score, loops in enumerate(search.census(_costs(part, search.graph, pairs)).by_score.tolist()):
                tours[score] += weight * part.weight * loops

    add(form, 1)
    for part, weight in _parts_that_close(request, form.task.graph, clock):
        add(posed(part, clock), -weight)
        add(posed(replace(part, closed=True), clock), weight)
    return {score: count for score, count in sorted(tours.items()) if count}


def _parts_that_close(request: Request, graph: MoveGraph, clock: Clock) -> Iterator[tuple[Request, int]]:
    """An open request with its ends fixed a move apart, in each way, and how many ways that stands for."""
    if request.closed or posed(replace(request, closed=True), clock) is None:
        return
    clues, size = request.board.clues, len(graph)
    weight = 1 if clues or graph.one_way else 2  # A tour scores the same as its reverse.
    moves = np.column_stack([graph.sources, graph.targets])[~graph.among(graph.required)]
    for last, first in graph.squares(moves).tolist():
        ends = {1: tuple(first), size: tuple(last)}
        clashes = any((step == end) != (clues[step] == ends[end]) for step in clues for end in ends)
        if not clashes and (weight == 1 or first < last):
            yield request.with_clues(ends), weight


def _costs(form: LoopForm, loop_graph: Graph, pairs: Ints) -> Ints:
    """Pairs of the board's moves as rows (edge, edge, 1) of the graph that is searched."""
    graph, edges = form.task.graph, loop_graph.edges()
    moves = form.moves_of(edges)
    edge_of_move = np.full((2, len(graph.edges())), -1)
    edge_of_move[:, moves[moves >= 0]] = np.flatnonzero(moves >= 0)
    if played := form.task.played_moves():
        # Every loop has both edges of the last vertex, which ties the ends. They stand for played moves.
        ties = np.flatnonzero(edges[:, 1] == len(loop_graph) - 1)
        edge_of_move[:, rows_of(np.array(played), graph.edges())] = ties[:, None]
    costs = np.column_stack(
        [edge_of_move[0, pairs[:, 0]], edge_of_move[1, pairs[:, 1]], np.ones(len(pairs), int)]
    )
    return np.asarray(costs[(costs >= 0).all(axis=1)])


def scores_of(request: Request, graph: MoveGraph, pairs: Ints, batch: Ints) -> list[int]:
    """The score of each of a stack of tours, with the closing move of those that have one."""
    used = _moves_used(graph, batch, False)
    loops = closes(request.board, request.piece, batch[:, 0], batch[:, -1])
    used[loops] = _moves_used(graph, batch[loops], True)
    return list(used[:, pairs].all(axis=-1).sum(axis=1).tolist())
