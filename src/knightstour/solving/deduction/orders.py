"""The clue engine's three jobs: one tour, the number of tours, and all of them.

Clues map places (from 0) to vertices. An order is a numbering, so a loop with no clue counts once for each
start and direction. Required and one-way moves are honoured.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from knightstour.check.problem import EXHAUSTED, Refuted
from knightstour.model.graph import Graph, MoveGraph
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.deduction.finding import some_tours, tours_in_order
from knightstour.solving.deduction.tallying import count_tours
from knightstour.solving.deduction.worksheet import Worksheet
from knightstour.solving.depth_first.search import shuffled_orders

MAX_DEDUCTION_SQUARES = 4096  # A grid takes a bit for each step on each square, and a search stacks many.
_WORTH_WALKING = 256  # Squares.
_WALK_NODES_A_SQUARE = 10_000


def can_deduce(graph: Graph) -> bool:
    """Whether the graph is small enough to be counted and listed here."""
    return len(graph) <= MAX_DEDUCTION_SQUARES


def one_order(
    graph: MoveGraph, closed: bool, clues: Mapping[int, int], clock: Clock, rng: np.random.Generator
) -> Ints:
    """The vertices of a tour that fits the clues, on a graph of any size. Raises Refuted if there is none."""
    if clues and len(graph) > _WORTH_WALKING:
        runs = sum(place - 1 not in clues for place in clues)  # Each makes a walk less likely to succeed.
        nodes = _WALK_NODES_A_SQUARE * len(graph) / runs if can_deduce(graph) else math.inf
        if (order := _walked_order(Task(graph, closed, dict(clues)), clock, rng, nodes)) is not None:
            return order
    if not (found := some_tours(Worksheet(graph, closed, clues), 1, clock, rng)):
        raise Refuted(EXHAUSTED)
    return found[0]


def count_orders(graph: MoveGraph, closed: bool, clues: Mapping[int, int], clock: Clock) -> int:
    return count_tours(Worksheet(graph, closed, clues), graph.squares(np.arange(len(graph))), clock)


def order_batches(graph: Graph, closed: bool, clues: Mapping[int, int], clock: Clock) -> Iterator[Ints]:
    """Every order, lexicographically, as arrays with one order a row."""
    return tours_in_order(Worksheet(graph, closed, clues), clock)


def _walked_order(task: Task, clock: Clock, rng: np.random.Generator, nodes: float) -> Ints | None:
    """A tour by Warnsdorff's rule with a little backing up, or None after that many nodes. May raise Refuted.

    On a large board with a handful of clues there is little to deduce, so this is far quicker than reasoning.
    """
    size, clues = len(task.graph), task.clues
    # A search that starts on a clue wastes least, so turn a loop to one, and read a path from its nearer end.
    turn = min(clues) if task.closed else 0
    turned = replace(task, clues={place - turn: vertex for place, vertex in clues.items()})
    mirrored = replace(task, clues={size - 1 - place: vertex for place, vertex in clues.items()})
    if task.closed or task.graph.one_way:
        forms = [turned]
    else:
        forms = sorted([turned, mirrored], key=lambda form: min(form.clues))
    for form, order in shuffled_orders(forms, clock, rng, nodes=nodes):
        return order[::-1] if form is mirrored else np.roll(order, turn)
    return None
