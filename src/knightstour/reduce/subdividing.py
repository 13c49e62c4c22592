"""Required and one-way moves as extra vertices, so that the engines need to know only plain graphs.

A required move gets two vertices on it, which a tour can visit only by making the move. Two, not one, keep a
two-coloured graph two-coloured. For one-way moves each vertex gets an entrance and an exit, and each move
goes from an exit to an entrance.
"""

from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.problem import Problem
from knightstour.model.graph import Graph
from knightstour.reduce.closing import facing_away
from knightstour.runtime.arrays import Ints

Ends = tuple[Ints, Ints]  # Where a path may start, and where it may stop.


@dataclass(frozen=True)
class Reduction:
    """A plain problem with one solution for each of the original's, whose vertices come first."""

    problem: Problem
    ends: Ends | None
    origin: Ints  # For each vertex, the original one that it stands beside.
    size: int  # Of the original.
    entrance: int | None = None  # That of vertex 0, if moves are one-way.

    def restored(self, order: Ints) -> Ints:
        if self.entrance is not None and self.problem.closed:
            order = facing_away(order, 0, self.entrance)
        return order[order < self.size]


def plain(problem: Problem, ends: Ends | None = None) -> Reduction:
    graph, size = problem.graph, len(problem.graph)
    reduction = Reduction(problem, ends, np.arange(size), size)
    if len(graph.required):
        origin = np.concatenate([reduction.origin, graph.required.ravel()])
        inner = len(origin) - size
        reduction = Reduction(replace(problem, graph=_subdivided(graph), inner=inner), ends, origin, size)
    return _split(reduction) if graph.one_way else reduction


def _subdivided(graph: Graph) -> Graph:
    """Required move k, from a to b, becomes the path a, size + 2k, size + 2k + 1, b."""
    others = graph.keeping(~graph.among(graph.required))
    near = len(graph) + 2 * np.arange(len(graph.required))
    paths = np.column_stack([graph.required[:, 0], near, near + 1, graph.required[:, 1]])
    paths = np.concatenate([paths, paths[:, ::-1]])
    paths = paths[graph.has(paths[:, 0], paths[:, -1])]
    sources = np.concatenate([others.sources, paths[:, :-1].ravel()])
    targets = np.concatenate([others.targets, paths[:, 1:].ravel()])
    return Graph.from_arcs(len(graph) + 2 * len(near), sources, targets)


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
    starts, stops = reduction.ends or (
        anywhere if end is None else [end] for end in (problem.first, problem.last)
    )
    ends = None if problem.closed else (entrances[starts], exits[stops])
    return Reduction(split, ends, np.tile(reduction.origin, 3), reduction.size, int(entrances[0]))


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
