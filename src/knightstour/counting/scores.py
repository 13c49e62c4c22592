"""The exact distribution of a measure over the tours of a request, by going through them all."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.check.legality import closes
from knightstour.counting.choice import searchable
from knightstour.counting.enumeration import tour_batches
from knightstour.counting.exact import counted_graph, plainly_impossible
from knightstour.counting.forms import Sweepable, sweepable
from knightstour.model.graph import Graph, MoveGraph, rows_of
from knightstour.model.request import Request
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.solving.best.scoring import check_measurable, scoring_pairs
from knightstour.solving.branching.search import count_loops, estimate_tree


def exact_distribution(
    request: Request, measure: str, clock: Clock, threads: int | None = None
) -> dict[int, int]:
    """For each score that occurs, in order, the directed tours that have it.

    As in `verify`, a tour whose ends are a move apart is measured with that move.
    """
    check_measurable(request.board, measure)
    if plainly_impossible(request, clock):
        return {}
    graph = counted_graph(request, clock)
    pairs = scoring_pairs(graph, measure, clock)
    if loop_form(request, graph) is None:
        return _listed_distribution(request, graph, pairs, clock)

    def scores(part: Request, weight: int) -> dict[int, int]:
        """Here the closing move counts only if the part asks for closed tours."""
        form = None if plainly_impossible(part, clock) else loop_form(part, graph)
        if form is None:
            return {}
        loop_graph = searchable(form.loops)[0]
        census = count_loops(loop_graph, clock, _costs(form, loop_graph, pairs), threads=threads)
        assert census is not None
        return {score: weight * form.weight * loops for score, loops in enumerate(census.by_score.tolist())}

    tours = Counter(scores(request, 1))
    for part, weight in _parts_that_close(request, graph, clock):
        tours.subtract(scores(part, weight))
        tours.update(scores(replace(part, closed=True), weight))
    return {score: count for score, count in sorted(tours.items()) if count}


def _parts_that_close(request: Request, graph: MoveGraph, clock: Clock) -> Iterator[tuple[Request, int]]:
    """An open request with its ends fixed a move apart, in each way, and how many ways that stands for."""
    if request.closed or plainly_impossible(replace(request, closed=True), clock):
        return
    clues, size = request.board.clues, len(graph)
    weight = 1 if clues or graph.one_way else 2  # A tour scores the same as its reverse.
    moves = np.column_stack([graph.sources, graph.targets])[~graph.among(graph.required)]
    for last, first in graph.squares(moves).tolist():
        ends = {1: tuple(first), size: tuple(last)}
        clashes = any((step == end) != (clues[step] == ends[end]) for step in clues for end in ends)
        if not clashes and (weight == 1 or first < last):
            yield request.with_clues(ends), weight


def search_nodes(request: Request, clock: Clock) -> float | None:
    """About how many nodes `exact_distribution` will search. None if it has to list the tours instead."""
    if plainly_impossible(request, clock):
        return 0
    form = loop_form(request, counted_graph(request, clock))
    return None if form is None else estimate_tree(searchable(form.loops)[0], clock).nodes


def loop_form(request: Request, graph: MoveGraph) -> Sweepable | None:
    return None if request.symmetry or request.halves else sweepable(Task.of(request, graph))


def moves_of_edges(form: Sweepable, edges: Ints) -> Ints:
    """For each pair of the loops' vertices, the board's move that it stands for, or -1."""
    square = np.full(form.loops.size + 1, -1)  # A hub, or the vertex that ties the ends, is beside no square.
    square[: len(form.reduction.origin)] = form.left.vertices[form.reduction.origin]
    ends, moves = square[edges], np.full(len(edges), -1)
    are_moves = (ends >= 0).all(axis=1) & (ends[:, 0] != ends[:, 1])
    moves[are_moves] = move_rows(form.task.graph, ends[are_moves])
    return moves


def _costs(form: Sweepable, loop_graph: Graph, pairs: Ints) -> Ints:
    """Pairs of the board's moves as rows (edge, edge, 1) of the graph that is searched."""
    graph, edges = form.task.graph, loop_graph.edges()
    moves = moves_of_edges(form, edges)
    edge_of_move = np.full((2, len(graph.edges())), -1)
    edge_of_move[:, moves[moves >= 0]] = np.flatnonzero(moves >= 0)
    if played := form.task.played_moves():
        # Every loop has both edges of the last vertex, which ties the ends. They stand for played moves.
        ties = np.flatnonzero(edges[:, 1] == len(loop_graph) - 1)
        edge_of_move[:, move_rows(graph, np.array(played))] = ties[:, None]
    costs = np.column_stack(
        [edge_of_move[0, pairs[:, 0]], edge_of_move[1, pairs[:, 1]], np.ones(len(pairs), int)]
    )
    return np.asarray(costs[(costs >= 0).all(axis=1)])


def move_rows(graph: Graph, moves: Ints) -> Ints:
    """For pairs of vertices along the last axis, their rows of `graph.edges()`."""
    return rows_of(moves, graph.edges())


def moves_used(graph: MoveGraph, batch: Ints, closed: bool) -> Mask:
    """For each of a stack of tours, which rows of `graph.edges()` it uses."""
    paths = graph.vertices(batch)
    steps = np.stack([paths, np.roll(paths, -1, axis=1)], axis=-1)[:, : None if closed else -1]
    used = np.zeros((len(paths), len(graph.edges())), bool)
    np.put_along_axis(used, move_rows(graph, steps), True, axis=1)
    return used


def scores_of(request: Request, graph: MoveGraph, pairs: Ints, batch: Ints) -> list[int]:
    """The score of each of a stack of tours, with the closing move of those that have one."""
    used = moves_used(graph, batch, False)
    loops = closes(request.board, request.piece, batch[:, 0], batch[:, -1])
    used[loops] = moves_used(graph, batch[loops], True)
    return list(used[:, pairs].all(axis=-1).sum(axis=1).tolist())


def _listed_distribution(request: Request, graph: MoveGraph, pairs: Ints, clock: Clock) -> dict[int, int]:
    tours: Counter[int] = Counter()
    for batch in tour_batches(request, clock):
        report(f"scoring: {tours.total():,} tours so far")
        tours.update(scores_of(request, graph, pairs, batch))
    return dict(sorted(tours.items()))
