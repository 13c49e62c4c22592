"""The pruned depth-first search. It can be paused, obeys every rule, and lists tours in order.

A branch ends by the rule in `solving/ways.py`, or when a step breaks one of the rules in `conditions.py`.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from knightstour.check.problem import EXHAUSTED, Refuted
from knightstour.reduce.task import NO_CONDITIONS, Conditions, Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.kernels import bare_kernel
from knightstour.solving.depth_first.conditions import (
    Rules,
    allowed,
    keeps_required,
    keeps_symmetry,
    make_rules,
)
from knightstour.solving.ways import VISITED, come_back, leave

_SLICE = 500_000


class _State(NamedTuple):
    path: Ints
    visited: Mask
    ways: Ints
    moves: Ints  # A stack of the moves not yet tried: those for place p start at `floor[p]`.
    floor: Ints
    top: Ints
    depth: Ints  # One number: the place being filled, or -1 when the search is over.
    dead_ends: Ints  # For each place, how many there are before it is filled.
    tie_breaks: Ints  # Empty to take moves in vertex order, else for Warnsdorff's order.
    broken_at: Ints  # For each way to be symmetric, the place at which the path ruled it out.


class DepthFirst:
    """A search for the tours of a task that meet further conditions."""

    def __init__(
        self, task: Task, conditions: Conditions = NO_CONDITIONS, tie_breaks: Ints | None = None
    ) -> None:
        size, clues = len(task.graph), task.clues
        self._rules = rules = make_rules(task, conditions)
        first = np.arange(size) if tie_breaks is None else np.argsort(tie_breaks)
        first = np.array([clues[0]]) if 0 in clues else first[rules.place_of[first] < 0]
        first = first if conditions.half is None else first[conditions.half[first]]
        moves = np.zeros(size + len(rules.targets), np.int64)
        moves[: len(first)] = first[::-1]
        floor, top = np.zeros((2, size + 1), np.int64)
        top[0] = len(first)
        ways = np.diff(rules.offsets).astype(np.int64)
        self._state = _State(
            path=np.zeros(size, np.int64),
            visited=np.zeros(size, bool),
            ways=ways,
            moves=moves,
            floor=floor,
            top=top,
            depth=np.zeros(1, np.int64),
            dead_ends=np.full(size, (ways < 2).sum()),
            tie_breaks=np.zeros(0, np.int64) if tie_breaks is None else tie_breaks,
            broken_at=np.full(len(rules.echoes), size),
        )

    @property
    def finished(self) -> bool:
        return bool(self._state.depth[0] < 0)

    @property
    def path(self) -> Ints:
        """The branch that the search is on."""
        return self._state.path[: max(0, self._state.depth[0])].copy()

    def tours(self, nodes: int, most: int) -> Ints:
        """Search on for that many nodes, or until `most` tours are found. One tour a row."""
        found = np.empty((most, len(self._state.path)), np.int64)
        return found[: _search(self._rules, self._state, nodes, found)]

    def count(self, nodes: int) -> int:
        """Search on for that many nodes, and say how many tours were passed."""
        return _search(self._rules, self._state, nodes, np.empty((0, 0), np.int64))

    def abandon(self, length: int) -> None:
        """Skip every tour that begins with the first `length` vertices of the branch."""
        self._state.top[length:] = self._state.floor[length:]


def shuffled_orders(
    tasks: Sequence[Task],
    clock: Clock,
    rng: np.random.Generator,
    conditions: Conditions = NO_CONDITIONS,
    nodes: float = np.inf,
) -> Iterator[tuple[Task, Ints]]:
    """Tours from searches begun afresh with ever more patience, for about that many nodes.

    The tasks are forms of one question, and take turns. Raises Refuted once a search has no more tours.
    """
    size, spent = len(tasks[0].graph), 0
    for attempt, task in enumerate(itertools.cycle(tasks), 1):
        search = DepthFirst(task, conditions, rng.permutation(size))
        budget = 40 * size * (attempt & -attempt)  # Mostly short tries, and now and then a far longer one.
        for done in range(0, budget, _SLICE):
            clock.check()
            report(f"searching: {spent + done:,} moves tried")
            for order in search.tours(min(budget, _SLICE), 1):
                yield task, order
            if search.finished:
                raise Refuted(EXHAUSTED)
        spent += budget
        if spent > nodes:
            return


@bare_kernel
def _is_left(rules: Rules, place: int) -> bool:
    """Whether moving on from this place takes its vertex from its neighbours' ways. A loop comes back."""
    return place > 0 or (place == 0 and not rules.closed)


@bare_kernel
def _offer_moves(rules: Rules, state: _State, place: int) -> None:
    """Stack the moves to this place, the one to try first on top."""
    size, head = len(state.path), state.path[place - 1]
    floor = top = state.top[place - 1]
    hopeful = state.dead_ends[place] <= (0 if rules.closed else 1)
    for edge in range(rules.offsets[head], rules.offsets[head + 1] if hopeful else 0):
        vertex = rules.targets[edge]
        if state.visited[vertex] or not rules.outward[edge]:
            continue
        if state.ways[vertex] < 2 and place < size - 1:
            continue  # Its only way in is from here, and it has no way out.
        if allowed(rules, place, vertex):
            slot = top
            while slot > floor and _rank(state, state.moves[slot - 1]) < _rank(state, vertex):
                state.moves[slot] = state.moves[slot - 1]
                slot -= 1
            state.moves[slot] = vertex
            top += 1
    state.floor[place], state.top[place] = floor, top


@bare_kernel
def _rank(state: _State, vertex: int) -> int:
    if len(state.tie_breaks) == 0:
        return int(vertex)
    return int(state.ways[vertex] * len(state.tie_breaks) + state.tie_breaks[vertex])


@bare_kernel
def _can_close(rules: Rules, state: _State) -> bool:
    """Whether the first vertex still has a neighbour to come home by."""
    first = state.path[0]
    for edge in range(rules.offsets[first], rules.offsets[first + 1]):
        if rules.inward[edge] and not state.visited[rules.targets[edge]]:
            return True
    return False


@bare_kernel
def _search(rules: Rules, state: _State, nodes: int, found: Ints) -> int:
    size, place, tours = len(state.path), state.depth[0], 0
    while place >= 0 and nodes > 0 and (len(found) == 0 or tours < len(found)):
        if state.top[place] == state.floor[place]:
            place -= 1
            if place >= 0:
                vertex = state.path[place]
                if _is_left(rules, place - 1):
                    come_back(state.path[place - 1], rules.offsets, rules.targets, state.ways)
                state.visited[vertex] = False
                state.ways[vertex] -= VISITED
            continue
        nodes -= 1
        state.top[place] -= 1
        vertex = state.path[place] = state.moves[state.top[place]]
        if rules.has_required and not keeps_required(rules, state.path, state.visited, place):
            continue
        if rules.symmetric:
            can_close = size > 2 and _can_close(rules, state)
            if not keeps_symmetry(rules, state.path, state.visited, state.broken_at, place, can_close):
                continue
        if place == size - 1:
            if not rules.closed or (size > 2 and _can_close(rules, state)):
                for step in range(size if len(found) else 0):
                    found[tours, step] = state.path[step]
                tours += 1
            continue
        state.visited[vertex] = True
        dead_ends = state.dead_ends[place] - (state.ways[vertex] < 2)
        state.ways[vertex] += VISITED
        if _is_left(rules, place - 1):
            dead_ends += leave(state.path[place - 1], rules.offsets, rules.targets, state.ways)
        place += 1
        state.dead_ends[place] = dead_ends
        _offer_moves(rules, state, place)
        if rules.closed and not _can_close(rules, state):
            state.top[place] = state.floor[place]
    state.depth[0] = place
    return tours
