"""One loop through every vertex, by SAT: two edges a vertex, and stray loops forbidden as they appear."""

import itertools

import numpy as np

from knightstour.check.problem import EXHAUSTED, Refuted
from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.cover.merging import label_loops, merge_cover, walk
from knightstour.solving.sat.formula import Formula


def find_loop(
    graph: Graph,
    clock: Clock,
    rng: np.random.Generator,
    hint: Ints | None = None,
    symmetry: Ints | None = None,
) -> Ints:
    """`hint` is a cover to start from. With `symmetry`, a map of the vertices, the loop maps to itself."""
    sources, targets = graph.sources.astype(np.int64), graph.targets.astype(np.int64)
    edges, variable = np.unique(_edge_keys(sources, targets, len(graph)), return_inverse=True)
    variable += 1
    with Formula(len(edges), clock) as formula:
        for vertex in range(len(graph)):
            formula.exactly(2, variable[graph.offsets[vertex] : graph.offsets[vertex + 1]].tolist())
        if symmetry is not None:
            image = np.searchsorted(edges, _edge_keys(symmetry[sources], symmetry[targets], len(graph))) + 1
            formula.add(np.column_stack([-variable, image]).tolist())
        if hint is not None:
            hinted = (hint[sources] == targets[:, None]).any(axis=1)
            formula.prefer(np.where(hinted, variable, -variable)[sources < targets].tolist())
        for turn in itertools.count(1):
            report(f"exhaustive search: round {turn:,}")
            if (values := formula.solve()) is None:
                break
            links = targets[values[variable]].reshape(-1, 2).astype(np.int32)
            loop, sizes = label_loops(links)
            if len(sizes) == 1:
                return walk(links)
            formula.add(_exits(loop, sources, targets, variable))
            if symmetry is None:
                if (order := merge_cover(graph, links, clock, rng, patience=3)) is not None:
                    return order
                formula.add(_exits(label_loops(links)[0], sources, targets, variable))
    raise Refuted(EXHAUSTED)


def _edge_keys(sources: Ints, targets: Ints, size: int) -> Ints:
    keys: Ints = np.minimum(sources, targets) * size + np.maximum(sources, targets)
    return keys


def _exits(loop: Ints, sources: Ints, targets: Ints, variable: Ints) -> list[list[int]]:
    """For each loop, the clause that some edge leaves it."""
    leaving = loop[sources] != loop[targets]
    exits = Graph.from_arcs(int(loop.max()) + 1, loop[sources[leaving]], variable[leaving])
    return exits.lists()
