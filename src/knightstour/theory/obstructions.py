"""Searches for witnesses that need no engine. `check.witnesses` confirms what they propose."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from knightstour.check.problem import Problem, Refuted, Witness
from knightstour.check.witnesses import confirm
from knightstour.reduce.survey import survey
from knightstour.runtime.arrays import Mask
from knightstour.runtime.clock import Clock

_CUTS_TRIED = 20_000  # Of each size.


def refute_by(problem: Problem, candidates: Iterable[Witness]) -> None:
    """Raise Refuted with the first candidate that the checker confirms."""
    for witness in candidates:
        if confirm(problem, witness):
            raise Refuted(witness)


def refute_cheaply(problem: Problem) -> Mask | None:
    """Raise Refuted for what one pass over the graph shows. Returns its two colours, if it has them."""
    part, colour = survey(problem.graph)
    if part.any():
        sizes = np.bincount(part)
        smallest = np.flatnonzero(sizes == sizes[sizes > 0].min())[0]
        refute_by(problem, [Witness.of("unreachable", np.flatnonzero(part == smallest))])
    if colour is not None:
        surplus = 2 * int(colour.sum()) - len(colour)
        for marked, excess in ((True, surplus), (False, -surplus)):
            if excess + sum(colour[end] != marked for end in problem.fixed_ends) > (not problem.closed):
                refute_by(problem, [Witness.of("colours", np.flatnonzero(colour == marked))])
    refute_by(problem, dead_ends(problem))
    return colour


def dead_ends(problem: Problem) -> Iterator[Witness]:
    lonely = set(np.flatnonzero(problem.graph.degrees < 2).tolist()) - set(problem.fixed_ends)
    if len(lonely) > problem.free_ends:
        yield Witness("dead-ends", tuple(sorted(lonely)))


def small_cuts(problem: Problem, clock: Clock) -> Iterator[Witness]:
    """On a small graph, every small set of vertices whose removal leaves too many pieces."""
    size = len(problem.graph)
    if size > 200:
        return
    near = [sum(1 << other for other in others) for others in problem.graph.lists()]
    for count in itertools.takewhile(lambda k: math.comb(size, k) <= _CUTS_TRIED, range(1, size // 2 + 1)):
        for cut in itertools.combinations(range(size), count):
            clock.check()
            allowed = count + (not problem.closed) - len(set(cut) & set(problem.fixed_ends))
            if _pieces(near, (1 << size) - 1 - sum(1 << vertex for vertex in cut)) > allowed:
                yield Witness("cut", cut)


def _pieces(near: list[int], left: int) -> int:
    pieces = 0
    while left:
        pieces += 1
        fringe = left & -left
        while fringe:
            left &= ~fringe
            vertex = fringe.bit_length() - 1
            fringe = (fringe ^ 1 << vertex) | (near[vertex] & left)
    return pieces


def forced_moves(problem: Problem, clock: Clock) -> Iterator[Witness]:
    """Follow the moves that a vertex cannot do without, until one is starved or a loop closes early."""
    graph = problem.graph
    ends = set(problem.fixed_ends) | set(np.flatnonzero(graph.degrees == 1).tolist())
    if len(ends) != (0 if problem.closed else 2):
        return  # Any vertex might be an end, so none is forced.
    made: dict[int, dict[int, int]] = defaultdict(dict)  # Vertex -> partner -> who forced the move.
    causes: dict[int, list[int]] = {}  # A forced vertex -> those whose moves took its other choices.
    far_end: dict[int, int] = {}  # The two ends of each chain of made moves.
    if ends:
        one, other = ends
        far_end = {one: other, other: one}  # As if a move joined them, so a short path is a short loop.
    moves_made = len(ends) // 2
    waiting = np.flatnonzero(graph.degrees <= 2).tolist()
    for turn, vertex in enumerate(waiting):
        if turn % 1024 == 0:
            clock.check()
        needed, others = 2 - (vertex in ends), graph[vertex].tolist()
        taken = [u for u in others if u not in made[vertex] and len(made[u]) == 2 - (u in ends)]
        if vertex in causes or len(made[vertex]) == needed or len(others) - len(taken) > needed:
            continue
        causes[vertex] = [forcer for u in taken for forcer in made[u].values()]
        if len(others) - len(taken) < needed:
            yield Witness("forced", _closure([vertex], causes))
            return
        for other in [u for u in others if u not in taken and u not in made[vertex]]:
            made[vertex][other] = made[other][vertex] = vertex
            moves_made += 1
            if far_end.get(vertex) == other:
                if moves_made < len(graph):
                    loop = _closure([vertex, *ends], made)
                    yield Witness("forced", _closure([f for u in loop for f in made[u].values()], causes))
                return
            left, right = far_end.pop(vertex, vertex), far_end.pop(other, other)
            far_end[left], far_end[right] = right, left
            if len(made[other]) == 2 - (other in ends):
                waiting += graph[other].tolist()
        waiting += others


def _closure(seeds: list[int], leads_to: dict[int, list[int]] | dict[int, dict[int, int]]) -> tuple[int, ...]:
    found = set(seeds)
    for vertex in (queue := list(found)):
        fresh = set(leads_to[vertex]) - found
        found |= fresh
        queue += fresh
    return tuple(sorted(found))
