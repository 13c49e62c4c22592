"""How many states a sweep will meet, worked out without running it.

A pattern holds at most as many states as its ends have pairings, and at most as many as there are partial
tours that lead to it. The patterns that the degrees and colours allow are counted exactly, and the partial
tours are estimated by treating each vertex's choice of moves as independent. A weighted geometric mean of
the two bounds can be summed over all patterns at once; the least such sum, with constants fitted to
measured sweeps, is the forecast. docs/benchmarks.md shows how close it comes.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from knightstour.counting.loops import Loops
from knightstour.counting.plan import Plan
from knightstour.model.arrays import Floats
from knightstour.model.clock import Clock
from knightstour.model.graph import Graph
from knightstour.solving.survey import survey

_BLENDS = np.linspace(0, 1, 6)  # The weight of the partial tours in the mean.
# These are fitted to sweeps of the knight on boards up to closed 8x8 and all of 7x8, the king and the wazir.
_USED = 0.22  # The chance that a partial tour uses a move to the frontier,
_HUB_USED = 0.7  # and the odds for a move to a hub.
_NOT_FULL = 0.78  # The chance that a frontier vertex can still take a move.
_PATHS_POWER, _LOG_PATHS_OFFSET = 0.52, 3.3  # Partial tours crowd into the same states.
_PLANAR_SCALE = 1.8
_PATTERN_SCALE = 0.6
_PATTERN_WORK, _PATTERN_BYTES = 35, 28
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


def expected_layers(loops: Loops, plan: Plan, clock: Clock) -> Expected:
    planar, rows = _is_planar(loops), []
    for frontier, balance, log_paths in _frontiers(loops, plan.order, clock):
        crowding = _BLENDS * _PATHS_POWER * (log_paths + _LOG_PATHS_OFFSET)
        rows.append([*(_pattern_sums(frontier, balance, planar) + crowding).min(axis=1), log_paths])
    log_states, log_patterns, log_all_paths = np.array(rows).T
    scale = _share_after_folding(plan) * (_PLANAR_SCALE if planar else 1)
    states = np.maximum(1, scale * np.exp(np.minimum(log_states, 600)))
    patterns = _PATTERN_SCALE * scale * np.exp(log_patterns)
    bits = np.maximum(0, log_all_paths - np.log(states)) / math.log(2)
    bits += 1 + (_HUB_BITS if loops.size > len(plan.order) else 0)
    effort = np.where(bits < _SHORT_COUNT_BITS, 1, 2 + bits / 180)
    nbytes = states * (bits + 2) / 8 + patterns * _PATTERN_BYTES
    return Expected(states, nbytes, states * effort + patterns * _PATTERN_WORK)


def _share_after_folding(plan: Plan) -> Floats:
    """A fold halves the states, and if the next is far off they creep back."""
    folds, shares = sorted(plan.symmetric), np.ones(len(plan.steps))
    for last, following in itertools.pairwise(folds):
        way = np.arange(1, following - last + 1) / (following - last)
        shares[last:following] = 0.54 + (0.33 * way**3 if following - last >= 4 else 0)
    return shares


def _frontiers(
    loops: Loops, order: Sequence[int], clock: Clock
) -> Iterator[tuple[tuple[_Vertex, ...], int, float]]:
    """After each step: the frontier, the balance of colours that it owes, and the log of the paths so far."""
    near, links = [set(others) for others in loops.neighbours()], loops.edges[:, :2]
    colour = survey(Graph.from_arcs(loops.size, links.ravel(), links[:, ::-1].ravel()))[1]
    sign = [0] * loops.size if colour is None else (2 * colour - 1).tolist()
    needs = [2 - (vertex in (loops.tied or ())) for vertex in range(loops.size)]
    degrees = [sum(other < len(order) for other in others) for others in near]  # Hubs apart.
    share = [min(0.95, 2 / max(1, degree)) for degree in degrees]
    met: Counter[int] = Counter(dict.fromkeys(loops.tied or (), 0))
    swept, balance, log_paths = set(), 0, 0.0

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
        beyond = {w for u in met if u < len(order) for w in near[u] if w not in swept and w not in met}
        short = [found for found in map(described, beyond) if found.unseen < 2]
        yield tuple(sorted([*map(described, met), *short])), balance, log_paths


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


@lru_cache(maxsize=4096)
def _pattern_sums(frontier: tuple[_Vertex, ...], balance: int, planar: bool) -> Floats:
    """For states and for patterns, and each blend, the log of the sum, by a table of ends and balance."""
    width = sum(vertex.met > 0 or vertex.needs == 1 for vertex in frontier)
    table = np.zeros((len(_BLENDS), width + 1, 4 * width + 1))
    table[:, 0, 2 * width] = 1
    for number, vertex in enumerate(frontier):
        grown = np.zeros_like(table)
        for moves in range(min(vertex.needs, vertex.met) + 1):
            chance = _binomial(vertex.met, moves, _USED)
            if vertex.is_hub:
                chance = math.comb(vertex.met, moves) * _HUB_USED**moves
            weight = _chance_to_finish(vertex, moves) * chance ** (_BLENDS * _PATHS_POWER)
            shift = vertex.needs - moves == 1, vertex.sign * moves
            grown += weight[:, None, None] * np.roll(table, shift, (1, 2))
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


def log_covers(degrees: Floats) -> float:
    """Roughly the logarithm of the number of covers by loops (Bethe's approximation), to size up a search."""
    spare = degrees[degrees > 2]
    used = 2 / spare
    entropy = -(used * np.log(used) + (1 - used) * np.log(1 - used))
    return float((np.log(spare * (spare - 1) / 2) - spare / 2 * entropy).sum())
