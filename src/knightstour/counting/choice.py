"""The choice between the sweep and the search that branches on moves."""

from collections.abc import Callable

import numpy as np

from knightstour.model.graph import Graph
from knightstour.outcome.errors import LimitError
from knightstour.reduce.loops import Loops
from knightstour.runtime.arrays import Ints
from knightstour.solving.branching.search import count_loops, estimate_tree
from knightstour.sweep.engine import Engine, Prepared, prepare
from knightstour.sweep.plan import WHOLE

MOST_NODES = 1e11  # Some hours of searching.
TOO_MANY = "there are too many tours to go through one by one"
_QUICK_SWEEP = 10**7  # States.
_STATES_A_NODE = 10  # The sweep passes about this many states while the search passes one node.


class OutOfReach(LimitError):
    """No engine can count these tours. The text says why."""


def count_all(loops: Loops, engine: Engine, name: str) -> int:
    return count_weighted(loops, 1, engine, lambda: (1, planned(loops, engine, name)))


def planned(loops: Loops, engine: Engine, name: str) -> Prepared:
    return prepare(loops, name, engine.clock, engine.saved_order(name))


def count_weighted(
    loops: Loops, weight: int, engine: Engine, plan: Callable[[], tuple[int, Prepared]]
) -> int:
    """The loops, each counted `weight` times. `plan` gives a sweep for that, with a weight of its own."""
    try:
        sweep_weight, sweep = plan()
        if nodes := rival_nodes(engine.feasible(sweep)):
            found = _searched(loops, engine, nodes, give_up=True)
            if found is not None:
                return weight * found
        return sweep_weight * engine.run(sweep)[WHOLE]
    except LimitError as limit:  # Too many loose ends shows only on the way.
        obstacle = limit.text
    if (found := _searched(loops, engine, MOST_NODES, give_up=False)) is None:
        raise OutOfReach(f"{obstacle}, and {TOO_MANY}")
    return weight * found


def rival_nodes(sweep: Prepared) -> float:
    """A search of fewer nodes beats this sweep: a wide but sparse board may have few loops at all."""
    states = float(sweep.states.sum())
    return states / _STATES_A_NODE if states > _QUICK_SWEEP else 0


def _searched(loops: Loops, engine: Engine, nodes: float, give_up: bool) -> int | None:
    """None if the search is forecast to need more nodes than this, or with `give_up`, turns out to."""
    graph, odd_pairs = searchable(loops)
    if not estimate_tree(graph, engine.clock).nodes <= nodes:
        return None
    budget = nodes if give_up else np.inf
    census = count_loops(graph, engine.clock, odd_pairs, budget, engine.resources.threads)
    return None if census is None else int(census.by_score[loops.parity :: 2].sum())


def searchable(loops: Loops) -> tuple[Graph, Ints]:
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
