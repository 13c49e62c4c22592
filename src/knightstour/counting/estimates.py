"""Estimates for boards out of exact reach, by importance sampling with resampling.

A population of walks grows a step at a time. Each walk favours squares with few ways left, and carries the
inverse of its probability as a weight; lost walks weigh nothing, and after each step the heavy are copied
over the light. The product of the mean weights is an unbiased estimate of the number of tours. Independent
populations give the interval.
"""

import itertools
import math
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import Undecided
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.kernels import bare_kernel
from knightstour.solving.depth_first.conditions import Rules, allowed, make_rules

MAX_ESTIMATE_SQUARES = 2500
_POPULATIONS = 100
_FEWEST_POPULATIONS = 8  # That count for something, by the effective sample size.
_WALK_STEPS = 250_000  # In one population.
_VISITED = -1
_GREED = 1.5
_PROSPECT_POWER = 0.7
_LAST_RESORT = (0.05, 1e-6)  # The prospect of a vertex with one way left: in any tour, in a closed one.


@dataclass(frozen=True)
class Estimate:
    """Directed tours, with a 95% interval. Past the range of a float the figures are integers."""

    estimate: float
    low: float
    high: float
    populations: int


class _Walks(NamedTuple):
    ways: Ints  # For each walk and vertex, as in solving/depth_first, or _VISITED.
    ends: Ints  # For each walk: its first vertex, its head, and how many vertices have to be last.


def estimate_tours(request: Request, graph: MoveGraph, clock: Clock, seed: int, threads: int) -> Estimate:
    """With no time limit, a fixed amount of work; with one, as much as fits."""
    clues = Task.of(request, graph).clues
    if request.closed:  # A loop can be read from any square: from a clue, or else from the tightest corner.
        turn = min(clues, default=0)
        clues = {place - turn: vertex for place, vertex in clues.items()} or {0: int(graph.degrees.argmin())}
    rules = make_rules(Task(graph, request.closed, clues))
    logs: list[float] = []
    stop, wanted = threading.Event(), _POPULATIONS if clock.limit == math.inf else 2**62
    runs = (np.random.default_rng([seed, run]) for run in range(wanted))
    with ThreadPoolExecutor(threads) as pool:
        try:
            running = deque(
                pool.submit(_population, rules, rng, stop) for rng in itertools.islice(runs, 2 * threads)
            )
            # Results count in the order of their starts, or time would favour those that die early.
            while running and not clock.expired:
                if wait([running[0]], timeout=0.1).done:
                    logs.append(running.popleft().result())
                    running += (
                        pool.submit(_population, rules, rng, stop) for rng in itertools.islice(runs, 1)
                    )
                report(
                    f"{len(logs):,} populations of walks",
                    min(1, max(clock.elapsed / clock.limit, len(logs) / wanted)),
                )
        finally:
            stop.set()
    values = np.exp(np.array(logs) - max([*logs, -1e9]))
    if values.sum() ** 2 <= _FEWEST_POPULATIONS * (values**2).sum():
        text = (
            "the estimate would rest on a few lucky walks, so no honest interval can be given: allow "
            "more time"
        )
        raise Undecided(text, "estimate")
    return _summary(np.array(logs))


def _population(rules: Rules, rng: np.random.Generator, stop: threading.Event) -> float:
    """The logarithm of one unbiased estimate."""
    if stop.is_set():
        return -math.inf
    size = len(rules.place_of)
    walkers = max(500, min(4000, _WALK_STEPS // size))
    degrees = np.diff(rules.offsets)
    firsts = np.flatnonzero(rules.place_of == 0 if 0 in rules.place_of else rules.place_of < 0)
    # Tours start most often on squares with few moves.
    chance = np.maximum(degrees[firsts], 1) ** -_GREED / (np.maximum(degrees[firsts], 1) ** -_GREED).sum()
    picked = rng.choice(len(firsts), walkers, p=chance)
    walks = _Walks(
        np.tile(degrees.astype(np.int16), (walkers, 1)), np.repeat(firsts[picked, None], 3, axis=1)
    )
    walks.ends[:, 2] = (degrees < 2).sum() - (degrees[firsts[picked]] < 2)
    walks.ways[np.arange(walkers), firsts[picked]] = _VISITED
    prospects = (np.arange(degrees.max() + 2) - 1.0).clip(0) ** _PROSPECT_POWER
    prospects[:2] = _LAST_RESORT[rules.closed]
    weights = 1 / chance[picked] / prospects[degrees[firsts[picked]]]
    log_total = np.log(prospects[degrees]).sum()
    favour, spare = np.zeros(int(degrees.max())), np.zeros(walkers, np.int64)
    for place in range(1, size):
        mean = _advance(rules, walks, weights, place, prospects, rng.random(walkers), favour)
        if mean == 0 or stop.is_set():
            return -math.inf
        log_total += math.log(mean)
        _resample(walks, weights, mean, rng.random(), spare)
    return float(log_total + math.log(weights.mean()))


@bare_kernel
def _advance(
    rules: Rules, walks: _Walks, weights: Floats, place: int, prospects: Floats, luck: Floats, favour: Floats
) -> float:
    """Move every walk to this place. Returns the mean weight.

    Weights include a guess at the walk's prospects, a factor for each unvisited vertex that is smaller the
    fewer ways it has. The factors cancel by the end, so the guess only steers the resampling.
    """
    size, total = len(rules.place_of), 0.0
    for walk in range(len(weights)):
        ways, first, head = walks.ways[walk], walks.ends[walk, 0], walks.ends[walk, 1]
        low, high = rules.offsets[head], rules.offsets[head + 1]
        leaving = place > 1 or not rules.closed
        all_favour = 0.0
        for edge in range(low, high):
            vertex = rules.targets[edge]
            if ways[vertex] >= 2 - (place == size - 1) and allowed(rules, place, vertex):
                all_favour += 1 / prospects[ways[vertex] - 1] if leaving else 1.0
            favour[edge - low] = all_favour
        if weights[walk] == 0 or all_favour == 0:
            weights[walk] = 0
            continue
        pick = 0
        while favour[pick] <= luck[walk] * all_favour:
            pick += 1
        goal = rules.targets[low + pick]
        weight = weights[walk] * all_favour / (favour[pick] - (favour[pick - 1] if pick else 0))
        weight /= prospects[ways[goal]]
        walks.ends[walk, 2] -= ways[goal] < 2
        walks.ends[walk, 1], ways[goal] = goal, _VISITED
        for edge in range(low, high if leaving else low):
            vertex = rules.targets[edge]
            if ways[vertex] > 0:
                weight *= prospects[ways[vertex] - 1] / prospects[ways[vertex]]
                ways[vertex] -= 1
                walks.ends[walk, 2] += ways[vertex] == 1
        way_home = not rules.closed
        for edge in range(rules.offsets[first], rules.offsets[first + 1] if rules.closed else 0):
            way_home |= rules.targets[edge] == goal if place == size - 1 else ways[rules.targets[edge]] > 0
        weights[walk] = weight if way_home and walks.ends[walk, 2] <= 1 - rules.closed else 0
        total += weights[walk]
    return total / len(weights)


@bare_kernel
def _resample(walks: _Walks, weights: Floats, mean: float, offset: float, copies: Ints) -> None:
    """Systematic resampling in place: each walk is kept in proportion to its weight, and all then weigh 1."""
    reached, dealt = offset, 0
    for walk in range(len(weights)):
        reached += weights[walk] / mean
        copies[walk] = min(int(reached), len(weights)) - dealt
        dealt += copies[walk]
    hole = 0
    for walk in range(len(weights)):
        for _ in range(copies[walk] - 1):
            while copies[hole]:
                hole += 1
            for vertex in range(walks.ways.shape[1]):
                walks.ways[hole, vertex] = walks.ways[walk, vertex]
            for field in range(3):
                walks.ends[hole, field] = walks.ends[walk, field]
            copies[hole] = 1
    for walk in range(len(weights)):
        weights[walk] = copies[walk] > 0


def _summary(logs: Floats) -> Estimate:
    """Student's interval on the logarithm of the mean, which allows for the estimates' long upper tail."""
    values, runs = np.exp(logs - logs.max()), len(logs)
    z = NormalDist().inv_cdf(0.975)
    student = z + (z**3 + z) / (4 * (runs - 1)) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * (runs - 1) ** 2)
    margin = student * values.std(ddof=1) / values.mean() / math.sqrt(runs)
    centre = logs.max() + math.log(values.mean())
    return Estimate(_exp(centre), _exp(centre - margin), _exp(centre + margin), runs)


def _exp(logarithm: float) -> float:
    zeros = int(logarithm / math.log(10)) - 15
    return (
        math.exp(logarithm) if zeros < 290 else round(math.exp(logarithm - zeros * math.log(10))) * 10**zeros
    )
