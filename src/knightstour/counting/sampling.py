"""Tours drawn uniformly at random.

A loop is a path through the sweep's states, and a state's count is the number of paths that reach it. So a
draw walks backwards from the end, and at each step picks a state before, in proportion to its count.
Where there is no sweep, the tours are counted, and then gone through to pick out those that were drawn.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

import numpy as np

from knightstour.counting.choice import searchable
from knightstour.counting.enumeration import enumerate_tours
from knightstour.counting.forms import Sweepable
from knightstour.counting.methods import choose_method, count_if_few
from knightstour.counting.scores import loop_form
from knightstour.model.graph import Graph
from knightstour.model.request import Request
from knightstour.reduce.symmetries import symmetries
from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.branching.search import LoopSearch, count_loops
from knightstour.solving.cover.merging import walk
from knightstour.sweep.engine import Engine
from knightstour.sweep.layers import Layers
from knightstour.sweep.origins import log_counts, origins, reseated
from knightstour.sweep.plan import Plan
from knightstour.sweep.states import SLOTS

_BATCH_SQUARES = 2_000_000
_BATCH_DRAWS = 20_000


class Urn(NamedTuple):
    """The `total` of directed tours, and a function that gives any number of independent draws from them."""

    total: int
    draw: Callable[[int], Iterator[Ints]]


@contextmanager
def urn_of(request: Request, seed: int, engine: Engine) -> Iterator[Urn]:
    """Count the tours, ready to draw from them. Draws come as squares."""
    clock, rng = engine.clock, np.random.default_rng(seed)
    graph = request.graph(clock)
    form = loop_form(request, graph)
    if form is None:
        total = count_if_few(request, engine, "sampling")
        yield Urn(total, lambda draws: _picked(enumerate_tours(request, clock), total, draws, rng))
        return
    method = choose_method(request, form, engine)
    # A sweep with late starts holds only some of each set of tours that the board's symmetries exchange.
    images = [np.arange(len(graph))] if method.form is form else [each.image for each in symmetries(graph)]

    def tours(loops: Iterator[Ints]) -> Iterator[Ints]:
        for loop in loops:
            clock.check()
            backwards = rng.random() < 0.5
            if method.form is form:
                yield graph.squares(form.tour(loop, backwards))
            else:
                order = images[rng.integers(len(images))][method.form.tour(loop)]
                yield graph.squares(order[::-1] if backwards else order)

    if method.sweep is None:
        loop_graph = searchable(form.loops)[0]
        census = count_loops(loop_graph, clock, threads=engine.resources.threads)
        assert census is not None
        yield Urn(
            form.weight * census.loops,
            lambda draws: tours(_searched(form, loop_graph, census.loops, draws, rng, clock)),
        )
        return
    plan = method.sweep.plan
    with closing(Layers(method.sweep, engine, range(len(plan.steps)), folds=True)) as layers:
        finished = layers.count()
        yield Urn(
            method.form.weight * finished.total(),
            lambda draws: tours(_swept(method.form, plan, layers, finished, draws, rng)),
        )


def _picked(things: Iterator[Ints], total: int, draws: int, rng: np.random.Generator) -> Iterator[Ints]:
    drawn = rng.integers(total, size=draws).tolist()
    wanted, kept = set(drawn), {}
    for place, thing in zip(range(max(drawn) + 1), things, strict=False):
        if place in wanted:
            kept[place] = thing.copy()
            report("picking out the draws", len(kept) / len(wanted))
    return (kept[place] for place in drawn)


def _searched(
    form: Sweepable, graph: Graph, total: int, draws: int, rng: np.random.Generator, clock: Clock
) -> Iterator[Ints]:
    """Loops by their place in the search. A node ends at most one loop, so it can skip ahead safely."""
    drawn, kept, search = rng.integers(total, size=draws).tolist(), {}, LoopSearch(graph)
    for place in sorted(set(drawn)):
        report("picking out the draws", place / total)
        while place not in kept:
            clock.check()
            if search.loops < place:
                search.advance(min(search.slice, place - search.loops))
            elif (loop := search.next_loop(search.slice)) is not None:
                kept[place] = loop[loop < form.loops.size]
    return (kept[place] for place in drawn)


def _swept(
    form: Sweepable, plan: Plan, layers: Layers, finished: Counter[int], draws: int, rng: np.random.Generator
) -> Iterator[Ints]:
    steps = [step for step, loops in finished.items() if loops]
    chances = [finished[step] / finished.total() for step in steps]
    batch = max(1, min(_BATCH_DRAWS, _BATCH_SQUARES // form.loops.size))
    for done in range(0, draws, batch):
        last_steps = rng.choice(steps, min(batch, draws - done), p=chances)
        links = np.zeros((len(last_steps), form.loops.size, 2), np.int32)
        if tied := form.loops.tied:
            links[:, tied, 0] = tied[::-1]
        for walkers, ones, others in _walk_back(plan, form.loops.size, layers, last_steps, rng):
            for here, there in ((ones, others), (others, ones)):
                links[walkers, here, 1], links[walkers, here, 0] = links[walkers, here, 0], there
        yield from map(walk, links)


def _walk_back(
    plan: Plan, size: int, layers: Layers, last_steps: Ints, rng: np.random.Generator
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The edges of the loops that are finished at these steps: some walkers, and two vertices for each.

    Where the sweep folded, a state stands also for its mirror image. A walker that goes on from the image
    sees the rest of its loop in the mirror.
    """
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


def _choice_goals(plan: Plan, done: int) -> Ints:
    """For each of a step's choices, the two vertices that it moves to, with -1 for none."""
    step = plan.steps[done]
    vertex_in = np.full(SLOTS, -1)
    vertex_in[step.choices[1 : step.pairs_from, 1]] = plan.onward[done]
    goals = vertex_in[step.choices[:, :2]]
    goals[0] = -1
    return goals
