"""One tour by Warnsdorff's rule with a little backing up.

On a large board with a handful of clues there is little to deduce, and this is far quicker than reasoning.
"""

from dataclasses import replace

import numpy as np

from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.depth_first import shuffled_orders


def walked_order(task: Task, clock: Clock, rng: np.random.Generator, nodes: float) -> Ints | None:
    """A tour, or None after that many nodes. The task has a clue. Raises Refuted if there is no tour."""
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
