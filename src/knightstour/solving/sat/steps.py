"""A tour with clues, by SAT: one variable for each step that each vertex could be."""

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.clock import Clock, report
from knightstour.model.graph import Graph
from knightstour.solving.sat.formula import Formula
from knightstour.theory.problem import EXHAUSTED, Refuted


def find_numbering(graph: Graph, closed: bool, possible: Mask, clock: Clock) -> Ints:
    """The vertex of each step. `possible[step, vertex]` holds what the clues leave open."""
    size = len(graph)
    variable = np.cumsum(possible).reshape(possible.shape) * possible
    with Formula(int(possible.sum()), clock) as formula:
        for line in (*variable, *variable.T):
            formula.exactly(1, line[line > 0].tolist())
        for step, vertex in np.argwhere(possible).tolist():
            for beside in (step - 1, step + 1):
                if closed or 0 <= beside < size:
                    support = variable[beside % size, graph[vertex]]
                    formula.add([[-int(variable[step, vertex]), *support[support > 0].tolist()]])
        report("exhaustive search")
        if (values := formula.solve()) is None:
            raise Refuted(EXHAUSTED)
    order: Ints = values[variable].argmax(axis=1)
    return order
