"""The sweep's steps: for each vertex, its slot, its choices, and what to watch afterwards."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knightstour.counting.loops import Loops
from knightstour.counting.states import PARITY, SLOTS
from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock
from knightstour.model.errors import LimitError

WHOLE = 0  # The label of loops through every vertex.
TOO_WIDE = f"the sweep's frontier is wider than its limit of {SLOTS} squares"


class Step(NamedTuple):
    """Sets of slots are bit masks."""

    bit: int  # The vertex's slot.
    choices: Ints  # Rows (slot, slot, parity bit, both slots): "nothing", then single moves, then pairs.
    pairs_from: int
    watched: Ints  # Vertices short of choices: rows (own slot, neighbours' slots, neighbours with no slot).
    closings: Ints  # Rows (pattern, label): joining the last two ends into this pattern finishes a loop.
    touched: int  # The slots that the step may change,
    frontier: int  # and those in use before it.


@dataclass(frozen=True)
class Plan:
    order: list[int]
    first_pattern: int
    steps: list[Step]
    onward: list[list[int]]  # For each step, the vertices that its single moves go to.


def make_plan(loops: Loops, order: Sequence[int], clock: Clock, prefixes: Sequence[int] = ()) -> Plan:
    """Sweep the squares in this order. With `prefixes`, count instead the loops through each such number
    of the first squares and all hubs, labelled by that number.

    Slots go lowest free first: checkpoints rely on it."""
    when = np.argsort([*order, *range(len(order), loops.size)])
    later: list[list[tuple[int, int]]] = [[] for _ in range(loops.size)]
    left: list[set[int]] = [set() for _ in range(loops.size)]  # Neighbours not yet swept.
    for one, other, parity in loops.edges.tolist():
        one, other = (one, other) if when[one] < when[other] else (other, one)
        later[one].append((other, parity * PARITY))
        left[one].add(other)
        left[other].add(one)
    free, slot = list(range(SLOTS)), dict[int, int]()

    def seat(vertex: int) -> int:
        if vertex not in slot:
            if not free:
                raise LimitError(TOO_WIDE)
            slot[vertex] = heapq.heappop(free)
        return slot[vertex]

    def mask(vertices: Sequence[int] | set[int] | dict[int, int]) -> int:
        return sum(1 << slot[vertex] for vertex in vertices if vertex in slot)

    first_pattern = sum(1 << seat(vertex) for vertex in loops.tied or ())
    hubs = range(len(order), loops.size)
    wanted = {size: size for size in prefixes} or {len(loops.places): WHOLE}
    steps = []
    for done, vertex in enumerate(order, 1):
        clock.check()
        frontier, own = mask(slot), seat(vertex)
        moves = [(seat(other), parity) for other, parity in sorted(later[vertex])]
        links = [(own, other, parity) for other, parity in moves]
        links += [(a, b, p ^ q) for (a, p), (b, q) in itertools.combinations(moves, 2) if a != b]
        choices = [(0, 0, 0, 0), *((a, b, parity, 1 << a | 1 << b) for a, b, parity in links)]
        touched = mask({vertex, *left[vertex]})
        heapq.heappush(free, slot.pop(vertex))
        for other in left[vertex]:
            left[other].discard(vertex)
        # A square beyond a prefix may starve without harm, so a series watches none.
        near = set() if prefixes else set(slot).union(*(left[other] for other in slot if other not in hubs))
        watched = [(mask([u]), mask(left[u]), unseen) for u in near if (unseen := _unseen(left[u], slot)) < 2]
        rests = {size: [*order[done:size], *hubs] for size in range(done, done + SLOTS) if size in wanted}
        closings = [
            (mask(rest) << SLOTS | loops.parity * PARITY, wanted[size])
            for size, rest in rests.items()
            if all(other in slot for other in rest)
        ]
        tables = _table(watched, 3), _table(closings, 2)
        steps.append(Step(1 << own, _table(choices, 4), 1 + len(moves), *tables, touched, frontier))
    return Plan(
        list(order), first_pattern, steps, [[u for u, _ in sorted(later[vertex])] for vertex in order]
    )


def _table(rows: Sequence[tuple[int, ...]], width: int) -> Ints:
    return np.array(rows, np.int64).reshape(-1, width)


def _unseen(neighbours: set[int], slot: dict[int, int]) -> int:
    """The neighbours with no slot; only a lower bound for a hub, which has too many to go through."""
    return len(neighbours) - len(slot) if len(neighbours) > 3 * SLOTS else len(neighbours - slot.keys())
