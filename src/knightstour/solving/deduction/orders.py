"""The clue engine's three jobs: one tour, the number of tours, and all of them.

Clues map places (from 0) to vertices. An order is a numbering, so a loop with no clue counts once for each
start and direction. Required and one-way moves are honoured.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock
from knightstour.model.graph import Graph
from knightstour.solving.deduction.finding import some_tours, tours_in_order
from knightstour.solving.deduction.tallying import count_tours
from knightstour.solving.deduction.worksheet import Worksheet
from knightstour.theory.problem import EXHAUSTED, Refuted

MAX_DEDUCTION_SQUARES = 4096  # A grid takes a bit for each step on each square, and a search stacks many.


def can_deduce(graph: Graph) -> bool:
    """Whether the graph is small enough for the functions here."""
    return len(graph) <= MAX_DEDUCTION_SQUARES


def one_order(
    graph: Graph, closed: bool, clues: Mapping[int, int], clock: Clock, rng: np.random.Generator
) -> Ints:
    """The vertices in the order of a tour that fits the clues. Raises Refuted if there is none."""
    if not (found := some_tours(Worksheet(graph, closed, clues), 1, clock, rng)):
        raise Refuted(EXHAUSTED)
    return found[0]


def count_orders(graph: Graph, closed: bool, clues: Mapping[int, int], clock: Clock) -> int:
    return count_tours(Worksheet(graph, closed, clues), clock)


def order_batches(graph: Graph, closed: bool, clues: Mapping[int, int], clock: Clock) -> Iterator[Ints]:
    """Every order, lexicographically, as arrays with one order a row."""
    return tours_in_order(Worksheet(graph, closed, clues), clock)
