"""How many states a sweep will meet, worked out without running it.

A pattern holds at most as many states as its ends have pairings, and at most as many as there are partial
tours that lead to it. The patterns that the degrees and colours allow are counted exactly, and the partial
tours are estimated by treating each vertex's choice of moves as independent. A weighted geometric mean of
the two bounds can be summed over all patterns at once; the least such sum, with constants fitted to
measured sweeps, is the forecast. docs/benchmarks.md shows how close it comes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knightstour.model.graph import Graph
from knightstour.reduce.loops import Loops
from knightstour.reduce.survey import survey
from knightstour.runtime.arrays import Floats
from knightstour.runtime.clock import Clock
from knightstour.sweep.plan import SweepPlan

_BLENDS = np.linspace(0, 1, 6)  # The weight of the partial tours in the mean.
# These are fitted to the sweeps that docs/benchmarks.md names.
_USED = 0.22  # The chance that a partial tour uses a move to the frontier,
_HUB_USED = 0.7  # and the odds for a move to a hub.
_NOT_FULL = 0.78  # The chance that a frontier vertex can still take a move.
_PATHS_POWER, _LOG_PATHS_OFFSET = 0.51, 4.4  # Partial tours crowd into the same states.
_STATE_SCALE, _PATTERN_SCALE = 0.9, 0.6
_PLANAR_SCALE, _PLANAR_HUB_SCALE = 1.7, 2.5  # Paths nest only roughly, and those to a hub not at all.
_STILL_SYMMETRIC = 0.8  # For each slot that has been left alone since the last fold.
_PATTERN_WORK, _PATTERN_BYTES = 33, 28
_PLANAR_EFFORT = 1.7  # Few of the possible ranks occur, so their sums are hashed.
_HUB_BITS = 5  # The choice of ends, which the estimate of the partial tours leaves out.
_SHORT_COUNT_BITS = 52  # Longer counts take the slower loop.


@dataclass(frozen=True)
class Expected:
    """For each step, the layer after it, and the work to get there in units of one state."""

    states: Floats
    nbytes: Floats
    work: Floats


class _Vertex(NamedTuple):
    """What the forecast knows of a vertex that is on the frontier, or short of choices."""

    needs: int  # Two moves, or one if it is tied.
    met: int  # Its neighbours that are swept,
    seated: int  # on the frontier,
    unseen: int  # and beyond it.
    sign: int  # For its colour.
    is_hub: bool


# A vertex alone, or several whose only swept neighbour is the same one.
_Group = tuple[_Vertex, ...]


def expected_layers(loops: Loops, plan: SweepPlan, clock: Clock) -> Expected:
    planar, has_hub = _is_planar(loops), loops.size > len(plan.order)
    frontiers = list(_frontiers(loops, plan.order, clock))
    log_paths = np.array([log_paths for *_, log_paths in frontiers])
    sums = np.array([_pattern_sums(frontier, balance, planar) for frontier, balance, _ in frontiers])
    crowding = _BLENDS * _PATHS_POWER * (log_paths[:, None, None] + _LOG_PATHS_OFFSET)
    log_states, log_patterns = (sums + crowding).min(axis=2).T
    scale = _share_after_folding(plan) * (_PLANAR_SCALE * _PLANAR_HUB_SCALE**has_hub if planar else 1)
    states = np.maximum(1, _STATE_SCALE * scale * np.exp(np.minimum(log_states, 600)))
    patterns = _PATTERN_SCALE * scale * np.exp(log_patterns)
    bits = np.maximum(0, log_paths - np.log(states)) / math.log(2) + 1 + _HUB_BITS * has_hub
    nbytes = states * (bits + 2) / 8 + patterns * _PATTERN_BYTES
    effort = (_PLANAR_EFFORT if planar else 1) * np.where(bits < _SHORT_COUNT_BITS, 1, 3 + bits / 150)
    work = states * effort + patterns * _PATTERN_WORK
    return Expected(states, nbytes, (work + np.roll(work, 1)) / 2)  # A step reads one layer and writes one.


def _share_after_folding(plan: SweepPlan) -> Floats:
    """A fold halves the states. Their mirror images come back as the steps touch more of the slots."""
    shares, untouched = np.ones(len(plan.steps)), 0
    for done, step in enumerate(plan.steps):
        untouched = (step.frontier if done in plan.symmetric else untouched) & ~step.touched
        shares[done] = (1 + _STILL_SYMMETRIC ** untouched.bit_count()) / 2
    return shares


def _frontiers(
    loops: Loops, order: Sequence[int], clock: Clock
) -> Iterator[tuple[tuple[_Group, ...], int, float]]:
    """After each step: the frontier, the balance of colours that it owes, and the log of the paths so far."""
    near, links = [set(others) for others in loops.neighbours()], loops.edges[:, :2]
    colour = survey(Graph.from_arcs(loops.size, links.ravel(), links[:, ::-1].ravel()))[1]
    sign = [0] * loops.size if colour is None else (2 * colour - 1).tolist()
    needs = [2 - (vertex in (loops.tied or ())) for vertex in range(loops.size)]
    degrees = [sum(other < len(order) for other in others) for others in near]  # Hubs apart.
    share = [min(0.95, 2 / max(1, degree)) for degree in degrees]
    met: Counter[int] = Counter(dict.fromkeys(loops.tied or (), 0))
    swept, balance, log_paths = set(), 0, 0.0
    reached_from: dict[int, int] = {}

    def described(vertex: int) -> _Vertex:
        seated = len(near[vertex].intersection(met))
        unseen = min(2, len(near[vertex]) - met[vertex] - seated)
        seated = min(seated, 8) if unseen < 2 else 0
        return _Vertex(needs[vertex], min(met[vertex], 8), seated, unseen, sign[vertex], vertex >= len(order))

    for vertex in order:
        clock.check()
        swept.add(vertex)
        met.pop(vertex, None)
        balance -= sign[vertex] * needs[vertex]
        log_paths += math.log(max(1, math.comb(degrees[vertex], needs[vertex])))
        for other in near[vertex]:
            if other in swept:  # The chance that both ends of the edge agree on it.
                log_paths += math.log(share[vertex] * share[other] + (1 - share[vertex]) * (1 - share[other]))
            else:
                met[other] += 1
                reached_from[other] = vertex
        beyond = {w for u in met if u < len(order) for w in near[u] if w not in swept and w not in met}
        groups: dict[int, list[_Vertex]] = defaultdict(list)
        for other in met.keys() | beyond:
            if (found := described(other)).met or found.needs == 1 or found.unseen < 2:
                is_fresh = found.met == 1 and found.needs == 2 and not found.is_hub
                groups[reached_from[other] if is_fresh else other].append(found)
        yield tuple(sorted(tuple(sorted(group)) for group in groups.values())), balance, log_paths


def _is_planar(loops: Loops) -> bool:
    """Single steps along the axes never cross, so their paths can only nest."""
    moves = loops.edges[(loops.edges[:, :2] < len(loops.places)).all(axis=1)]
    lengths = np.abs(loops.places[moves[:, 0], :1] - loops.places[moves[:, 1]]).sum(axis=2).min(axis=1)
    return loops.places.shape[2] == 2 and bool((lengths == 1).all())


def _chance_to_finish(vertex: _Vertex, moves: int) -> float:
    """That enough of its neighbours are not full, given that it has that many moves already."""
    missing = vertex.needs - moves - vertex.unseen
    return (
        1 - sum(_binomial(vertex.seated, free, _NOT_FULL) for free in range(missing))
        if missing <= vertex.seated
        else 0
    )


def _binomial(trials: int, hits: int, chance: float) -> float:
    return math.comb(trials, hits) * chance**hits * (1 - chance) ** (trials - hits)


def _weight(vertex: _Vertex, moves: int) -> Floats:
    """For each blend, of the vertex having that many moves."""
    chance = _binomial(vertex.met, moves, _USED)
    if vertex.is_hub:
        chance = math.comb(vertex.met, moves) * _HUB_USED**moves
    weights: Floats = _chance_to_finish(vertex, moves) * chance ** (_BLENDS * _PATHS_POWER)
    return weights


@lru_cache(maxsize=4096)
def _weights(group: _Group) -> list[Floats]:
    """Of the group having no move, one and two. Several vertices share the two moves of their neighbour."""
    weights = [_weight(group[0], moves) for moves in range(min(group[0].needs, group[0].met) + 1)]
    for vertex in group[1:]:
        none, one, two = (*weights, 0 * _BLENDS)[:3]
        without, with_one = _weight(vertex, 0), _weight(vertex, 1)
        weights = [none * without, one * without + none * with_one, two * without + one * with_one]
    return weights


@lru_cache(maxsize=4096)
def _pattern_sums(frontier: tuple[_Group, ...], balance: int, planar: bool) -> Floats:
    """For states and for patterns, and each blend, the log of the sum, by a table of ends and balance.

    Two ends in one group are the ends of one path, so they add no pairings, and the table leaves them out.
    """
    width = sum(group[0].met > 0 or group[0].needs == 1 for group in frontier)
    table = np.zeros((len(_BLENDS), width + 1, 4 * width + 1))
    table[:, 0, 2 * width] = 1
    for number, group in enumerate(frontier):
        vertex, grown = group[0], np.zeros_like(table)
        for moves, weight in enumerate(_weights(group)):
            shift = (vertex.needs - moves == 1) * table.shape[2] + vertex.sign * moves
            grown += weight[:, None, None] * np.roll(table, shift)  # Its edges are empty, so nothing wraps.
        table = grown
        if number == 1 and vertex.needs == 1:  # Tied vertices come first. If both are ends, they are a pair.
            table[:, 0] += table[:, 2]
            table[:, 2] = 0
    pairs = range(width // 2 + 1)
    pairings = [
        math.comb(2 * k, k) / (k + 1) if planar else math.prod(range(1, 2 * k, 2), start=1.0) for k in pairs
    ]
    by_ends = table[:, ::2, 2 * width + balance] if abs(balance) <= 2 * width else np.zeros((len(_BLENDS), 1))
    states = (by_ends * np.array(pairings) ** (1 - _BLENDS[:, None])).sum(axis=1)
    sums: Floats = np.log(1e-300 + np.array([states, by_ends.sum(axis=1)]))
    return sums
