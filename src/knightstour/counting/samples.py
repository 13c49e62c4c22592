"""Tours drawn uniformly at random, and the spread of a score as such draws show it.

A loop is a path through the sweep's states, and a state's count is the number of paths that reach it. So a
draw walks backwards from the end, and at each step picks a state before, in proportion to its count.
Where there is no sweep, the tours are counted, and then gone through to pick out those that were drawn.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from knightstour.counting.choice import BySearch, choose, posed, refusing
from knightstour.counting.enumeration import tour_batches
from knightstour.counting.forms import LoopForm
from knightstour.counting.splits import scores_of
from knightstour.counting.totals import count_if_few
from knightstour.model.request import Request
from knightstour.outcome.errors import Undecided
from knightstour.reduce.loops import Loops
from knightstour.reduce.symmetries import symmetries
from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.best.scoring import check_measurable, scoring_pairs
from knightstour.solving.branching.search import LoopSearch
from knightstour.solving.cover.merging import walk
from knightstour.sweep.engine import Engine, Sweep
from knightstour.sweep.layers import KeptLayers
from knightstour.sweep.plan import SweepPlan
from knightstour.sweep.records import SLOTS
from knightstour.sweep.single_states import log_counts, origins, reseated

DRAWS = 20_000
_BATCH_SQUARES = 2_000_000
_BATCH_DRAWS = 20_000
_SCORED_AT_ONCE = 250
_Z = NormalDist().inv_cdf(0.975)


class Urn(NamedTuple):
    """The `total` of directed tours, and a function that gives any number of independent draws from them."""

    total: int
    draw: Callable[[int], Iterator[Ints]]


@contextmanager
def urn_of(request: Request, seed: int, engine: Engine) -> Iterator[Urn]:
    """Count the tours, ready to draw from them. Draws come as squares."""
    clock, rng = engine.clock, np.random.default_rng(seed)
    form = posed(request, clock)
    if not isinstance(form, LoopForm):
        total = 0 if form is None else count_if_few(request, form, engine, "sampling")
        yield Urn(total, lambda draws: _picked(tour_batches(request, clock), total, draws, rng))
        return
    with refusing(request, estimable=False):
        method = choose(form, engine)
    if isinstance(method, BySearch):
        loops = method.census().loops
        yield Urn(
            method.weight * loops,
            lambda draws: _tours(form, form.loops, _searched(method, loops, draws, rng, clock), rng, clock),
        )
        return
    sweep = method.sweep
    with closing(KeptLayers(sweep, engine, range(len(sweep.plan.steps)), folds=True)) as layers:
        finished = layers.count()
        yield Urn(
            method.weight * finished.total(),
            lambda draws: _tours(form, sweep.loops, _swept(sweep, layers, finished, draws, rng), rng, clock),
        )


def _tours(
    form: LoopForm, source: Loops, drawn: Iterator[Ints], rng: np.random.Generator, clock: Clock
) -> Iterator[Ints]:
    """For each loop that was drawn from the `source`, one of the tours that it stands for."""
    graph, late = form.task.graph, replace(form, loops=source)
    # A sweep with late starts holds only some of each set of tours that the board's symmetries exchange.
    images = [] if source is form.loops else [symmetry.image for symmetry in symmetries(graph)]
    for loop in drawn:
        clock.check()
        backwards = rng.random() < 0.5
        if images:
            order = images[rng.integers(len(images))][late.tour(loop)]
            yield graph.squares(order[::-1] if backwards else order)
        else:
            yield graph.squares(form.tour(loop, backwards))


def _picked(batches: Iterator[Ints], total: int, draws: int, rng: np.random.Generator) -> Iterator[Ints]:
    drawn = rng.integers(total, size=draws).tolist()
    wanted, kept = set(drawn), {}
    for place, tour in zip(range(max(drawn) + 1), itertools.chain.from_iterable(batches), strict=False):
        if place in wanted:
            kept[place] = tour.copy()
            report("picking out the draws", len(kept) / len(wanted))
    return (kept[place] for place in drawn)


def _searched(
    method: BySearch, total: int, draws: int, rng: np.random.Generator, clock: Clock
) -> Iterator[Ints]:
    """Loops by their place in the search. A node ends at most one loop, so it can skip ahead safely."""
    drawn, kept, search = rng.integers(total, size=draws).tolist(), {}, LoopSearch(method.graph)
    for place in sorted(set(drawn)):
        report("picking out the draws", place / total)
        while place not in kept:
            clock.check()
            if search.loops < place:
                search.advance(min(search.slice, place - search.loops))
            elif (loop := search.next_loop(search.slice)) is not None:
                kept[place] = loop[loop < method.loops.size]
    return (kept[place] for place in drawn)


def _swept(
    sweep: Sweep, layers: KeptLayers, finished: Counter[int], draws: int, rng: np.random.Generator
) -> Iterator[Ints]:
    steps = [step for step, loops in finished.items() if loops]
    chances = [finished[step] / finished.total() for step in steps]
    batch = max(1, min(_BATCH_DRAWS, _BATCH_SQUARES // sweep.loops.size))
    for done in range(0, draws, batch):
        last_steps = rng.choice(steps, min(batch, draws - done), p=chances)
        links = np.zeros((len(last_steps), sweep.loops.size, 2), np.int32)
        if tied := sweep.loops.tied:
            links[:, tied, 0] = tied[::-1]
        for walkers, ones, others in _walk_back(sweep, layers, last_steps, rng):
            for here, there in ((ones, others), (others, ones)):
                links[walkers, here, 1], links[walkers, here, 0] = links[walkers, here, 0], there
        yield from map(walk, links)


def _walk_back(
    sweep: Sweep, layers: KeptLayers, last_steps: Ints, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The edges of the loops that are finished at these steps: some walkers, and two vertices for each.

    Where the sweep folded, a state stands also for its mirror image. A walker that goes on from the image
    sees the rest of its loop in the mirror.
    """
    plan, size = sweep.plan, sweep.loops.size
    states = np.zeros((len(last_steps), 2), np.int64)
    sights = np.array([range(size), plan.mirror or range(size)])
    mirrored = rng.integers(2 if plan.mirror else 1, size=len(last_steps))
    for done in range(int(last_steps.max()), -1, -1):
        report("drawing", 1 - done / len(plan.steps))
        step, walkers = plan.steps[done], np.flatnonzero(last_steps >= done)
        if len(step.closings):
            states[last_steps == done] = step.closings[0, 0], 0
        goals = states[walkers]
        if done + 1 in plan.symmetric:
            goals = np.concatenate([goals, reseated(goals, np.array(plan.slot_images))])
        found = origins(goals, step)
        logs = log_counts(found, layers.before(done))
        found, logs = found[logs > -np.inf], logs[logs > -np.inf]
        is_image, walker = np.divmod(found[:, 3], len(walkers))
        picks = _weighted_picks(walker, logs, len(walkers), rng)
        states[walkers] = found[picks, :2]
        mirrored[walkers] ^= is_image[picks]
        for others in _choice_goals(plan, done)[found[picks, 2]].T:
            movers = walkers[others >= 0]
            sight = mirrored[movers]
            yield movers, sights[sight, plan.order[done]], sights[sight, others[others >= 0]]


def _weighted_picks(groups: Ints, logs: Floats, count: int, rng: np.random.Generator) -> Ints:
    """A row from each group, by weight: the highest, once Gumbel noise is added to the logarithms."""
    keys, best, picks = logs + rng.gumbel(size=len(logs)), np.full(count, -np.inf), np.full(count, len(logs))
    np.maximum.at(best, groups, keys)
    winners = np.flatnonzero(keys == best[groups])
    picks[groups[winners]] = winners
    return picks


def _choice_goals(plan: SweepPlan, done: int) -> Ints:
    """For each of a step's choices, the two vertices that it moves to, with -1 for none."""
    step = plan.steps[done]
    vertex_in = np.full(SLOTS, -1)
    vertex_in[step.choices[1 : step.pairs_from, 1]] = plan.onward[done]
    goals = vertex_in[step.choices[:, :2]]
    goals[0] = -1
    return goals


class Interval(NamedTuple):
    """Directed tours, with a 95% interval."""

    estimate: int
    low: int
    high: int


def estimate_by_score(
    request: Request, measure: str, seed: int, engine: Engine
) -> tuple[int, int, dict[int, Interval]]:
    """The exact number of directed tours, the number of draws, and an interval for each score that was seen.

    With no time limit, a fixed number of draws; with one, as many as fit.
    """
    check_measurable(request.board, measure)
    clock, seen = engine.clock, Counter[int]()
    with urn_of(request, seed, engine) as urn:
        if not urn.total:
            return 0, 0, {}
        graph = request.graph(clock)
        pairs = scoring_pairs(graph, measure, clock)
        try:
            # Draws come a round at a time, and those of a round take the same time whatever their scores.
            while not seen or clock.limit < math.inf:
                draws = urn.draw(DRAWS if clock.limit == math.inf else min(DRAWS, 1000 + seen.total()))
                while batch := list(itertools.islice(draws, _SCORED_AT_ONCE)):
                    clock.check()
                    seen.update(scores_of(request, graph, pairs, np.array(batch)))
        except Undecided:
            if not seen:
                raise
    intervals = {score: _wilson(seen[score], seen.total(), urn.total) for score in sorted(seen)}
    return urn.total, seen.total(), intervals


def _wilson(hits: int, draws: int, total: int) -> Interval:
    """Wilson's interval for a share, times the total. Unlike the plain one, it suits rare scores too."""
    centre = (hits + _Z**2 / 2) / (draws + _Z**2)
    margin = _Z * math.sqrt(hits * (draws - hits) / draws + _Z**2 / 4) / (draws + _Z**2)
    high = total if hits == draws else math.ceil(total * Fraction(centre + margin))
    low = max(1, math.floor(total * Fraction(centre - margin)))
    return Interval(max(1, round(Fraction(total * hits, draws))), low, high)
