"""Random tours, by end rotations.

Join the end of a path to one of its neighbours, and drop the move that this makes spare: the part beyond
that neighbour is now walked backwards, and the path has a new end. Many such turns wipe out any pattern.
"""

import numpy as np

from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock

_TURNS_A_SQUARE = 60
_PATIENCE = 4  # Go on for up to this many times as long, to reach a path that closes and fits the clues.


def shuffled(task: Task, order: Ints, clock: Clock, rng: np.random.Generator) -> Ints:
    """Another tour of the task, far from this one. It may be the same, if the task leaves little freedom."""
    graph, size = task.graph, len(order)
    if graph.one_way or size < 3:
        return order
    neighbours, required = graph.lists(), set(map(frozenset, graph.required.tolist()))
    path, tour = order.tolist(), order.tolist()
    wanted = _TURNS_A_SQUARE * size
    for turn, (side, choice) in enumerate(rng.random((_PATIENCE * wanted, 2)).tolist()):
        if turn % 1000 == 0:
            clock.check()
        if side < 1 / 8 and 0 not in task.clues:
            path.reverse()
        around = neighbours[path[-1]]
        pivot = path.index(around[int(choice * len(around))])
        if required and frozenset(path[pivot : pivot + 2]) in required:
            continue
        path[pivot + 1 :] = path[:pivot:-1]
        if task.closed and path[0] not in neighbours[path[-1]]:
            continue
        if task.fits(path):
            tour = path.copy()
            if turn >= wanted:
                break
    return np.array(tour)
