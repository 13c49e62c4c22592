"""One loop, by many short searches in random orders. This suits sparse graphs on which merging stalls."""

import itertools

import numpy as np

from knightstour.check.problem import EXHAUSTED, Refuted
from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.branching.search import Search

_FEWEST_VERTICES = 100  # On fewer, SAT is done before the compiled code has loaded.
_MOST_WORK = 100_000_000  # Nodes times vertices.
_NODES_A_VERTEX = 10


def try_restarts(graph: Graph, clock: Clock, rng: np.random.Generator) -> Ints | None:
    """A loop, or None if a short effort finds none. Raises Refuted if one of the searches is complete."""
    size = len(graph)
    budget = _MOST_WORK // size if size >= _FEWEST_VERTICES else 0
    for attempt in itertools.count(1):
        if budget < size:
            break
        clock.check()
        report(f"searching: try {attempt:,}")
        search = Search(graph, rng=rng)
        patience = _NODES_A_VERTEX * size * (attempt & -attempt)  # Mostly short, and now and then far longer.
        if (loop := search.next_loop(min(budget, patience))) is not None:
            return loop
        if search.finished:
            raise Refuted(EXHAUSTED)
        budget -= search.nodes
    return None
