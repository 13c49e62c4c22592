"""How many states a sweep will meet, worked out without running it.

A pattern holds at most as many states as its ends have pairings, and at most as many as there are partial
tours that lead to it. The patterns that the degrees and colours allow are counted exactly, and the partial
tours are estimated by treating each vertex's choice of moves as independent. A weighted geometric mean of
the two bounds can be summed over all patterns at once; the least such sum, scaled by constants fitted to
measured sweeps, is the forecast. docs/benchmarks.md shows how close it comes.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knightstour.counting.loops import Loops
from knightstour.counting.plan import Plan
from knightstour.model.arrays import Floats
from knightstour.model.clock import Clock
from knightstour.model.graph import Graph
from knightstour.solving.survey import survey

_BLENDS = np.linspace(0, 1, 6)  # The weight of the partial tours in the mean.
_USED = 1 / 3  # The share of the moves that a tour uses, typically.
_PATHS_POWER = 0.5  # Fitted: partial tours crowd into the same states.
_SCALE = 0.52  # Fitted: some pairings never occur, and some patterns are pruned.


@dataclass(frozen=True)
class Expected:
    """For each step, the layer after it, and the work to get there in units of one plain state."""

    states: Floats
    nbytes: Floats
    work: Floats


def expected_layers(loops: Loops, plan: Plan, clock: Clock) -> Expected:
    states, bits = expected_states(loops, plan.order, clock)
    states = np.maximum(1, states * (0.55 if plan.mirror else 1))
    return Expected(states, states * (2 + bits / 8), states * (1 + bits // 62 / 2))


def expected_states(loops: Loops, order: Sequence[int], clock: Clock) -> tuple[Floats, Floats]:
    """For each step, the states after it, and the bits of a typical count."""
    near = loops.neighbours()
    links = loops.edges[:, :2]
    colour = survey(Graph.from_arcs(loops.size, links.ravel(), links[:, ::-1].ravel()))[1]
    sign = [0] * loops.size if colour is None else (2 * colour - 1).tolist()
    needs = [2 - (vertex in (loops.tied or ())) for vertex in range(loops.size)]
    degrees = [sum(other < len(order) for other in others) for others in near]  # Hubs apart.
    share = [min(0.95, 2 / max(1, degree)) for degree in degrees]
    planar = _is_planar(loops)
    met: Counter[int] = Counter(dict.fromkeys(loops.tied or (), 0))
    swept, balance, log_paths = set(), 0, 0.0
    states, bits = [], []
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
        frontier = sorted(
            (min(met[u], 8), min(len(near[u]) - met[u], 2), needs[u], sign[u], u >= len(order)) for u in met
        )
        sums = _pattern_sums(tuple(frontier), balance, planar)
        log_states = (sums + _BLENDS * _PATHS_POWER * log_paths).min()
        states.append((1 if planar else _SCALE) * math.exp(min(log_states, 600)))
        bits.append(max(0.0, log_paths - max(log_states, 0)) / math.log(2))
    return np.array(states), np.array(bits)


def _is_planar(loops: Loops) -> bool:
    """Single steps along the axes never cross, so their paths can only nest."""
    moves = loops.edges[(loops.edges[:, :2] < len(loops.places)).all(axis=1)]
    lengths = np.abs(loops.places[moves[:, 0], :1] - loops.places[moves[:, 1]]).sum(axis=2).min(axis=1)
    return loops.places.shape[2] == 2 and bool((lengths == 1).all())


@lru_cache(maxsize=4096)
def _pattern_sums(
    frontier: tuple[tuple[int, int, int, int, bool], ...], balance: int, planar: bool
) -> Floats:
    """For each blend, the logarithm of the sum over patterns, by a table of ends and colour balance."""
    width = len(frontier)
    table = np.zeros((len(_BLENDS), width + 1, 4 * width + 1))
    table[:, 0, 2 * width] = 1
    for met, left, needs, sign, is_hub in frontier:
        grown = np.zeros_like(table)
        for moves in range(max(0, needs - left), min(needs, met) + 1):
            chance = math.comb(met, moves) * (1 if is_hub else _USED**moves * (1 - _USED) ** (met - moves))
            weight = chance ** (_BLENDS * _PATHS_POWER)
            grown += weight[:, None, None] * np.roll(table, (needs - moves == 1, sign * moves), (1, 2))
        table = grown
    pairs = range(width // 2 + 1)
    pairings = [
        math.comb(2 * k, k) / (k + 1) if planar else math.prod(range(1, 2 * k, 2), start=1.0) for k in pairs
    ]
    by_ends = table[:, ::2, 2 * width + balance] if abs(balance) <= 2 * width else np.zeros((1, 1))
    sums: Floats = np.log(1e-300 + (by_ends * np.array(pairings) ** (1 - _BLENDS[:, None])).sum(axis=1))
    return sums


def log_covers(degrees: Floats) -> float:
    """Roughly the logarithm of the number of covers by loops (Bethe's approximation), to size up a search."""
    spare = degrees[degrees > 2]
    used = 2 / spare
    entropy = -(used * np.log(used) + (1 - used) * np.log(1 - used))
    return float((np.log(spare * (spare - 1) / 2) - spare / 2 * entropy).sum())
