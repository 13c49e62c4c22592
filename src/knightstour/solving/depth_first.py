"""A pruned depth-first search that can be paused: it finds tours that fit clues, and lists all tours.

`ways[v]` counts the neighbours that could still be next to v in the tour. A vertex with one way left has
to be the last, so two such vertices, or one with none, end the branch. So does a clue that is out of reach.
"""

from typing import NamedTuple

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.errors import LimitError
from knightstour.model.graph import Graph
from knightstour.model.jit import bare_kernel
from knightstour.solving.survey import distances

MAX_CLUE_TABLE = 50_000_000  # Clues times squares.
_DEPTH, _LAST_RESORTS = 0, 1


class Rules(NamedTuple):
    offsets: Ints
    targets: Ints
    closed: bool
    place_of: Ints  # For each vertex, its place in the tour if a clue fixes it, else -1.
    goal_place: Ints  # For each place, that of the next clue,
    goal_row: Ints  # and that clue's row of `distance`.
    distance: Ints
    luck: Ints  # Empty to take moves in vertex order, else the tie-breaks for Warnsdorff's order.


class _State(NamedTuple):
    path: Ints
    visited: Mask
    ways: Ints
    moves: Ints  # A stack of the moves not yet tried: those for place p start at `floor[p]`.
    floor: Ints
    top: Ints
    counters: Ints


def make_rules(graph: Graph, closed: bool, clues: dict[int, int], luck: Ints | None = None) -> Rules:
    size = len(graph)
    places = sorted(clues)
    goals = [place for place in places if place and place - 1 not in clues]
    if len(goals) * size > MAX_CLUE_TABLE:
        raise LimitError(f"clues times squares is past the limit of {MAX_CLUE_TABLE:,}")
    place_of = np.full(size, -1)
    place_of[[clues[place] for place in places]] = places
    # The last row stands for "no clue ahead", or in a closed tour for the way home.
    home = distances(graph, clues[0]) if closed and 0 in clues else np.zeros(size, np.int32)
    distance = np.array([*(distances(graph, clues[place]) for place in goals), home])
    goal_row = np.searchsorted(goals, np.arange(size))
    goal_place = np.array([*goals, size])[goal_row]
    goal_place[places] = -1  # On a clue's own place, only that clue will do.
    luck = np.zeros(0, np.int64) if luck is None else luck
    return Rules(graph.offsets, graph.targets, closed, place_of, goal_place, goal_row, distance, luck)


class DepthFirst:
    """A search for the tours that fit the clues, which map places (from 0) to vertices."""

    def __init__(self, graph: Graph, closed: bool, clues: dict[int, int], luck: Ints | None = None) -> None:
        size = len(graph)
        self._rules = make_rules(graph, closed, clues, luck)
        first = np.arange(size) if luck is None else np.argsort(luck)
        first = np.array([clues[0]]) if 0 in clues else first[self._rules.place_of[first] < 0]
        moves = np.zeros(size + len(graph.targets), np.int64)
        moves[: len(first)] = first[::-1]
        floor, top = np.zeros((2, size + 1), np.int64)
        top[0] = len(first)
        ways = graph.degrees.astype(np.int64)
        counters = np.array([0, (ways < 2).sum()])
        self._state = _State(
            np.zeros(size, np.int64), np.zeros(size, bool), ways, moves, floor, top, counters
        )

    @property
    def finished(self) -> bool:
        return bool(self._state.counters[_DEPTH] < 0)

    @property
    def path(self) -> Ints:
        """The branch that the search is on."""
        return self._state.path[: max(0, self._state.counters[_DEPTH])].copy()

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


def possible_places(graph: Graph, closed: bool, clues: dict[int, int], colour: Mask | None) -> Mask:
    """Whether each place could hold each vertex, going by the distances and colours of the clues."""
    size = len(graph)
    possible = np.ones((size, size), bool)
    for place, vertex in clues.items():
        apart = np.abs(np.arange(size) - place)[:, None]
        possible &= distances(graph, vertex) <= (np.minimum(apart, size - apart) if closed else apart)
        possible[apart[:, 0] > 0, vertex] = False
        if colour is not None:
            possible &= (colour != colour[vertex]) == apart % 2
    return possible


@bare_kernel
def _shift_ways(rules: Rules, state: _State, place: int, change: int) -> None:
    """The tour has moved on from the vertex at this place (-1), or come back to it (+1)."""
    if place < 0 or (place == 0 and rules.closed):
        return
    vertex = state.path[place]
    for edge in range(rules.offsets[vertex], rules.offsets[vertex + 1]):
        other = rules.targets[edge]
        before = state.ways[other]
        state.ways[other] += change
        if not state.visited[other]:
            state.counters[_LAST_RESORTS] += int(before + change < 2) - int(before < 2)


@bare_kernel
def allowed(rules: Rules, place: int, vertex: int) -> bool:
    if rules.goal_place[place] < 0 or rules.place_of[vertex] >= 0:
        return bool(rules.place_of[vertex] == place)
    return bool(rules.distance[rules.goal_row[place], vertex] <= rules.goal_place[place] - place)


@bare_kernel
def _offer_moves(rules: Rules, state: _State, place: int) -> None:
    """Stack the moves to this place, the one to try first on top."""
    size, head = len(state.path), state.path[place - 1]
    floor = top = state.top[place - 1]
    hopeful = state.counters[_LAST_RESORTS] <= (0 if rules.closed else 1)
    for edge in range(rules.offsets[head], rules.offsets[head + 1] if hopeful else 0):
        vertex = rules.targets[edge]
        if state.visited[vertex]:
            continue
        if state.ways[vertex] < 2 and place < size - 1:
            continue  # Its only way in is from here, and it has no way out.
        if allowed(rules, place, vertex):
            slot = top
            while slot > floor and _rank(rules, state, state.moves[slot - 1]) < _rank(rules, state, vertex):
                state.moves[slot] = state.moves[slot - 1]
                slot -= 1
            state.moves[slot] = vertex
            top += 1
    state.floor[place], state.top[place] = floor, top


@bare_kernel
def _rank(rules: Rules, state: _State, vertex: int) -> int:
    return int(state.ways[vertex] * len(rules.luck) + rules.luck[vertex]) if len(rules.luck) else int(vertex)


@bare_kernel
def _can_close(rules: Rules, state: _State) -> bool:
    """Whether the first vertex still has a neighbour to come home by."""
    first = state.path[0]
    for edge in range(rules.offsets[first], rules.offsets[first + 1]):
        if not state.visited[rules.targets[edge]]:
            return True
    return False


@bare_kernel
def _search(rules: Rules, state: _State, nodes: int, found: Ints) -> int:
    size, place, tours = len(state.path), state.counters[_DEPTH], 0
    while place >= 0 and nodes > 0 and (len(found) == 0 or tours < len(found)):
        if state.top[place] == state.floor[place]:
            place -= 1
            if place >= 0:
                vertex = state.path[place]
                _shift_ways(rules, state, place - 1, +1)
                state.visited[vertex] = False
                state.counters[_LAST_RESORTS] += state.ways[vertex] < 2
            continue
        nodes -= 1
        state.top[place] -= 1
        vertex = state.path[place] = state.moves[state.top[place]]
        if place == size - 1:
            if not rules.closed or (size > 2 and _can_close(rules, state)):
                for step in range(size if len(found) else 0):
                    found[tours, step] = state.path[step]
                tours += 1
            continue
        state.visited[vertex] = True
        state.counters[_LAST_RESORTS] -= state.ways[vertex] < 2
        _shift_ways(rules, state, place - 1, -1)
        place += 1
        _offer_moves(rules, state, place)
        if rules.closed and not _can_close(rules, state):
            state.top[place] = state.floor[place]
    state.counters[_DEPTH] = place
    return tours
