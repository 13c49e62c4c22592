"""Required and one-way moves as extra vertices, so that the engines need to know only plain graphs.

A required move gets two vertices on it, which a tour can visit only by making the move. Two, not one, keep a
two-coloured graph two-coloured. For one-way moves each vertex gets an entrance and an exit, and each move
goes from an exit to an entrance.
"""

from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.problem import Problem
from knightstour.model.graph import Graph
from knightstour.reduce.loops import facing_away
from knightstour.runtime.arrays import Ints, Mask


@dataclass(frozen=True)
class Reduction:
    """A plain problem with one solution for each of the original's, whose vertices come first."""

    problem: Problem
    origin: Ints  # For each vertex, the original one that it stands beside.
    size: int  # Of the original.
    entrance: int | None = None  # That of vertex 0, if moves are one-way.

    def restored(self, order: Ints) -> Ints:
        if self.entrance is not None and self.problem.closed:
            order = facing_away(order, 0, self.entrance)
        return order[order < self.size]


def plain(problem: Problem) -> Reduction:
    graph, size = problem.graph, len(problem.graph)
    reduction = Reduction(problem, np.arange(size), size)
    if len(graph.required):
        origin = np.concatenate([reduction.origin, graph.required.ravel()])
        inner = len(origin) - size
        reduction = Reduction(replace(problem, graph=_subdivided(graph), inner=inner), origin, size)
    return _split(reduction) if graph.one_way else reduction


def _detours(size: int, moves: Ints, inner: int) -> Ints:
    """A row for each move: its start, so many new vertices, and its end. They are numbered on from `size`."""
    new = size + np.arange(inner * len(moves)).reshape(-1, inner)
    return np.column_stack([moves[:, 0], new, moves[:, 1]])


def subdivided_edges(places: Ints, edges: Ints, required: Mask) -> tuple[Ints, Ints]:
    """For a folded sweep, which needs no colours: one vertex on each required edge, placed at its end.

    The edges keep their rows, and the second halves follow.
    """
    paths, edges = _detours(len(places), edges[required], 1), edges.copy()
    edges[required] = paths[:, :2]
    return np.concatenate([places, places[paths[:, 2]]]), np.concatenate([edges, paths[:, 1:]])


def _subdivided(graph: Graph) -> Graph:
    others = graph.keeping(~graph.among(graph.required))
    paths = _detours(len(graph), graph.required, 2)
    paths = np.concatenate([paths, paths[:, ::-1]])
    paths = paths[graph.has(paths[:, 0], paths[:, -1])]
    sources = np.concatenate([others.sources, paths[:, :-1].ravel()])
    targets = np.concatenate([others.targets, paths[:, 1:].ravel()])
    return Graph.from_arcs(len(graph) + graph.required.size, sources, targets)


def _split(reduction: Reduction) -> Reduction:
    problem = reduction.problem
    graph, size = problem.graph, len(problem.graph)
    middles = np.arange(size)
    entrances, exits = middles + size, middles + 2 * size
    here = np.concatenate([middles, middles, exits[graph.sources]])
    there = np.concatenate([entrances, exits, entrances[graph.targets]])
    split = Problem(
        Graph.from_arcs(3 * size, np.concatenate([here, there]), np.concatenate([there, here])),
        problem.closed,
        None if problem.first is None else int(entrances[problem.first]),
        None if problem.last is None else int(exits[problem.last]),
    )
    anywhere = np.arange(reduction.size)
    starts, stops = problem.allowed_ends or (
        anywhere if end is None else [end] for end in (problem.first, problem.last)
    )
    if not problem.closed:
        split = replace(split, allowed_ends=(entrances[starts], exits[stops]))
    return Reduction(split, np.tile(reduction.origin, 3), reduction.size, int(entrances[0]))


def relaxed(problem: Problem) -> Problem:
    """A plain problem on the same vertices that every solution solves, so its witnesses hold for both.

    Moves go both ways, and a vertex whose moves are all required loses its others.
    """
    graph = problem.graph.undirected()
    if len(graph.required):
        spare = 2 - np.bincount(graph.required.ravel(), minlength=len(graph))
        spare[problem.fixed_ends] -= 1
        optional = (spare[graph.sources] > 0) & (spare[graph.targets] > 0)
        graph = replace(graph.keeping(optional | graph.among(graph.required)), required=graph.required[:0])
    return replace(problem, graph=graph)
