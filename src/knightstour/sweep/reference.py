"""The sweep at its plainest. The rest of this package gives the same counts, only sooner.

The vertices are swept one at a time, and each picks the moves that it lacks from among those to vertices
still ahead. Partial loops that leave the same state behind can be finished in the same ways, so only their
number is kept. docs/sweep.md works through an example. Nothing here is compiled.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from knightstour.reduce.loops import Loops


class PlainState(NamedTuple):
    """All that the moves so far mean to the vertices ahead."""

    paths: frozenset[frozenset[int]] = frozenset()  # The two loose ends of each path.
    full: frozenset[int] = frozenset()  # The vertices ahead that have both their moves.
    parity: int = 0  # Of the odd moves, which a count of symmetric tours needs.


def count_plainly(loops: Loops, order: Sequence[int]) -> int:
    """The loops through every vertex. Any order of the squares gives the same count."""
    (last,) = deque(plain_layers(loops, order), maxlen=1)
    return last[PlainState(parity=loops.parity)]


def plain_layers(loops: Loops, order: Sequence[int]) -> Iterator[Counter[PlainState]]:
    """After each square and then each hub, the ways to reach each state. A caller may stop between them."""
    edges, ahead = loops.edges.tolist(), set(range(loops.size))
    arcs = edges + [[other, one, odd] for one, other, odd in edges]
    layer = Counter([PlainState(frozenset([frozenset(loops.tied)] if loops.tied else []))])
    for vertex in [*order, *range(len(order), loops.size)]:
        ahead.remove(vertex)
        onward = [(goal, odd) for source, goal, odd in arcs if source == vertex and goal in ahead]
        before, layer = layer, Counter()
        for state, ways in before.items():
            is_end = any(vertex in path for path in state.paths)
            lacking = 0 if vertex in state.full else 1 if is_end else 2
            for moves in combinations(onward, lacking):
                if after := _moved(state, vertex, moves, ahead):
                    layer[after] += ways
        yield layer


def _moved(
    state: PlainState, vertex: int, moves: Iterable[tuple[int, int]], ahead: set[int]
) -> PlainState | None:
    """None if a vertex would get a third move, or a loop would close that leaves some vertex out."""
    paths, full, parity = state
    for goal, odd in moves:
        if goal in full:
            return None
        move = frozenset([vertex, goal])
        joined = {path for path in paths if path & move}
        ends = frozenset[int]().union(*joined)
        paths, full, parity = paths - joined, full | ends & move, parity ^ odd
        if ends != move:
            paths |= {ends ^ move}
        elif not full >= ahead:
            return None
    return PlainState(paths, full - {vertex}, parity)
