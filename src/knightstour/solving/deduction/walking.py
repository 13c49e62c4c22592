"""One tour by Warnsdorff's rule with a little backing up.

On a large board with a handful of clues there is little to deduce, and this is far quicker than reasoning.
"""

import itertools
from dataclasses import replace

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock, report
from knightstour.solving.depth_first import DepthFirst
from knightstour.solving.task import Task
from knightstour.theory.problem import EXHAUSTED, Refuted

_SLICE = 500_000


def walked_order(task: Task, clock: Clock, rng: np.random.Generator, nodes: float) -> Ints | None:
    """A tour, or None after that many nodes. The task has a clue. Raises Refuted if there is no tour."""
    size, clues = len(task.graph), task.clues
    # A search that starts on a clue wastes least, so turn a loop to one, and read a path from its nearer end.
    turn = min(clues) if task.closed else 0
    turned = replace(task, clues={place - turn: vertex for place, vertex in clues.items()})
    mirrored = replace(task, clues={size - 1 - place: vertex for place, vertex in clues.items()})
    reversible = not task.closed and not task.graph.one_way
    spent = 0
    for attempt in itertools.count(1):
        backward = reversible and (attempt % 2 == 0) != (min(mirrored.clues) < min(clues))
        search = DepthFirst(mirrored if backward else turned, tie_breaks=rng.permutation(size))
        budget = 40 * size * (attempt & -attempt)  # Mostly short tries, and now and then a far longer one.
        for done in range(0, budget, _SLICE):
            clock.check()
            report(f"fitting the clues: {spent + done:,} moves tried")
            if len(found := search.tours(min(budget, _SLICE), 1)):
                return found[0, ::-1] if backward else np.roll(found[0], turn)
            if search.finished:
                raise Refuted(EXHAUSTED)
        spent += budget
        if spent > nodes:
            break
    return None
