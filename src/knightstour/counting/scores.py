"""The exact distribution of a measure over the tours of a request, by going through them all."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from knightstour.counting.enumeration import tour_batches
from knightstour.counting.exact import plainly_impossible
from knightstour.counting.loops import closed_loops, path_loops
from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock, report
from knightstour.model.graph import Graph, MoveGraph
from knightstour.model.request import Request
from knightstour.solving.best.scoring import check_measurable, scoring_pairs
from knightstour.solving.branching.search import count_loops, estimate_tree
from knightstour.solving.closing import possible_ends
from knightstour.solving.survey import survey
from knightstour.theory.problem import Problem


@dataclass(frozen=True)
class _LoopForm:
    """The tours as loops of a plain graph, each of which stands for `weight` directed tours."""

    graph: Graph
    edge_of_move: Ints  # For each move of the board, its row of `graph.edges()`.
    weight: int


def exact_distribution(request: Request, measure: str, clock: Clock) -> dict[int, int]:
    """For each score that occurs, in order, the directed tours that have it.

    The move from the last square to the first counts only if the request is for closed tours.
    """
    check_measurable(request.board, measure)
    if plainly_impossible(request, clock):
        return {}
    graph = request.graph(clock)
    pairs = scoring_pairs(graph, measure, clock)
    if (form := _loop_form(request, graph)) is None:
        return _listed_distribution(request, graph, pairs, clock)
    if form.weight == 0:
        return {}
    costs = np.column_stack([form.edge_of_move[pairs], np.ones(len(pairs), int)])
    census = count_loops(form.graph, clock, costs)
    assert census is not None
    by_score = enumerate(census.by_score.tolist())
    return {score: form.weight * loops for score, loops in by_score if loops}


def search_nodes(request: Request, clock: Clock) -> float | None:
    """About how many nodes `exact_distribution` will search. None if it has to list the tours instead."""
    form = _loop_form(request, request.graph(clock))
    if form is None:
        return None
    return estimate_tree(form.graph, clock).nodes if form.weight else 0


def _loop_form(request: Request, graph: MoveGraph) -> _LoopForm | None:
    if request.rules & {"clues", "symmetry", "halves"} or graph.one_way or len(graph) < 3:
        return None
    moves, places = graph.edges(), request.board.squares()[:, None]
    first, last = (None if end is None else graph.vertex(end) for end in (request.start, request.end))
    required = graph.required.tolist()
    if request.closed:
        loops, weight = closed_loops(places, moves), 2
        if first is not None and last is not None:
            required, weight = [*required, [first, last]], 1
    else:
        problem = Problem(graph, False, first, last)
        starts, stops = possible_ends(problem, survey(graph)[1])
        loops = path_loops(places, moves, starts.tolist(), stops.tolist())
        weight = 1 if problem.fixed_ends else 2
    edges, size = loops.edges[:, :2].tolist(), loops.size
    rows = {tuple(move): row for row, move in enumerate(moves.tolist())}
    required_rows = {rows.get((min(move), max(move)), -1) for move in required}
    if -1 in required_rows:
        required_rows, weight = set(), 0  # A move that every tour needs is not there.
    if loops.tied:
        required_rows.add(len(edges))
        edges.append(list(loops.tied))
    for row in required_rows:  # A vertex on an edge makes every loop use it, and either half stands for it.
        edges.append([edges[row][1], size])
        edges[row][1] = size
        size += 1
    ends = np.sort(np.array(edges, np.int64).reshape(-1, 2))
    row_in_graph = np.argsort(np.argsort(ends[:, 0], kind="stable"))
    plain = Graph.from_arcs(size, ends.T.ravel(), ends.T[::-1].ravel())
    return _LoopForm(plain, row_in_graph[: len(moves)], weight)


def _listed_distribution(request: Request, graph: MoveGraph, pairs: Ints, clock: Clock) -> dict[int, int]:
    codes = graph.edges() @ [len(graph), 1]
    order = np.argsort(codes)
    tours: Counter[int] = Counter()
    for batch in tour_batches(request, clock):
        report(f"scoring: {tours.total():,} tours so far")
        paths = graph.vertices(batch)
        steps = np.stack([paths, np.roll(paths, -1, axis=1)], axis=-1)[:, : None if request.closed else -1]
        used = np.zeros((len(paths), len(codes)), bool)
        rows = order[np.searchsorted(codes[order], np.sort(steps) @ [len(graph), 1])]
        np.put_along_axis(used, rows, True, axis=1)
        tours.update(used[:, pairs].all(axis=-1).sum(axis=1).tolist())
    return dict(sorted(tours.items()))
