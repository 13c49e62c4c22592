"""Tours drawn uniformly at random: keep every layer of the sweep, then walk back through them."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator

import numpy as np

from knightstour.counting.blocks import block_of, unpacked
from knightstour.counting.choice import planned
from knightstour.counting.engine import Engine, Prepared
from knightstour.counting.enumeration import enumerate_tours
from knightstour.counting.exact import count_directed
from knightstour.counting.forms import Sweepable, sweepable
from knightstour.counting.pairings import LOOP, TABLES, relinked
from knightstour.counting.plan import WHOLE, Plan, Step
from knightstour.counting.states import LIMB_BITS, SLOT_MASK, Block, Workspace, first_record
from knightstour.counting.transitions import choice_range, next_pattern, take_step
from knightstour.model.arrays import Floats, Ints
from knightstour.model.clock import Clock, report
from knightstour.model.errors import LimitError
from knightstour.model.jit import kernel, wide
from knightstour.model.limits import require_memory
from knightstour.model.request import Request
from knightstour.solving.merging import walk
from knightstour.solving.task import Task

MAX_SAMPLED_LAYER = 50_000_000  # States. A step of that size takes about a second.
_BATCH_SQUARES = 1_000_000
_WORKING_BYTES = 60  # For each state of the layer in hand.


def sample_tours(request: Request, how_many: int, seed: int, engine: Engine) -> Iterator[Ints]:
    """Independent draws from the directed tours, of which there must be some."""
    graph, rng = request.graph(engine.clock), random.Random(seed)
    form = None if request.symmetry or request.halves else sweepable(Task.of(request, graph))
    try:
        sweep = engine.feasible(planned(form.loops, engine, "sample")) if form else None
    except LimitError:
        sweep = None
    if form is None or sweep is None:
        yield from _from_search(request, how_many, rng, engine)
        return
    sweep = sweep.with_mirror(None, engine.clock)
    layers, finishes = _keep_layers(sweep, engine.clock)
    batch = max(1, _BATCH_SQUARES // len(graph))
    for done in range(0, how_many, batch):
        choices = _walk_back(sweep.plan, layers, finishes, min(batch, how_many - done), rng, engine.clock)
        for column in choices.T.tolist():
            engine.clock.check()
            yield graph.squares(form.tour(_loop(form, sweep.plan, column), rng.random() < 0.5))


def _from_search(request: Request, how_many: int, rng: random.Random, engine: Engine) -> list[Ints]:
    total = count_directed(request, engine)
    drawn = [rng.randrange(total) for _ in range(how_many)]
    wanted = set(drawn)
    tours = itertools.islice(enumerate_tours(request, engine.clock), max(drawn) + 1)
    kept = {place: path.copy() for place, path in enumerate(tours) if place in wanted}
    return [kept[place] for place in drawn]


def _keep_layers(sweep: Prepared, clock: Clock) -> tuple[list[Block], list[int]]:
    """The layer before each step, and the loops that each step finishes."""
    if sweep.states.max() > MAX_SAMPLED_LAYER:
        raise LimitError(
            "sampling keeps every layer of the sweep, and one would have about "
            f"{sweep.states.max():.0e} states; "
            f"the limit is {MAX_SAMPLED_LAYER:,}. solve --seed gives varied tours, though not uniformly"
        )
    require_memory(int(sweep.expected.nbytes.sum()), "sampling")
    layers, finishes, space = [block_of(first_record(sweep.plan.first_pattern))], [], Workspace()
    tables = TABLES.covering(14 if sweep.states.max() > 10**6 else 10)
    for done, step in enumerate(sweep.plan.steps):
        clock.check()
        report("counting before sampling", done / len(sweep.plan.steps))
        require_memory(_WORKING_BYTES * int(layers[-1].sizes.sum()), "sampling")
        totals: Counter[int] = Counter()
        after = take_step(layers[-1], step, tables, space, totals)
        finishes.append(totals[WHOLE])
        if not len(after.starts):
            break
        layers.append(Block(after.words.copy(), after.starts))
    return layers, finishes


def _walk_back(
    plan: Plan, layers: list[Block], finishes: list[int], walks: int, rng: random.Random, clock: Clock
) -> Ints:
    """The choice that each walk makes at each step."""
    total = sum(finishes)
    last_steps = np.array(rng.choices(range(len(finishes)), [loops / total for loops in finishes], k=walks))
    states, choices = np.zeros((walks, 2), np.int64), np.zeros((len(plan.steps), walks), np.int64)
    for done in range(int(last_steps.max()), -1, -1):
        clock.check()
        step, block = plan.steps[done], unpacked(layers[done])
        if finishes[done]:
            states[last_steps == done] = (step.closings[0, 0], LOOP)
        active = np.flatnonzero(last_steps >= done)
        active = active[np.lexsort(states[active].T[::-1])]
        scale = 2.0 ** (LIMB_BITS * np.arange(1 - block.counts.shape[1], 1))
        wanted = np.ascontiguousarray(states[active].T)
        picks = _pick_sources(
            *block[:3], block.counts @ scale, step, wanted[0], wanted[1], rng.getrandbits(31)
        )
        states[active], choices[done, active] = picks[:, :2], picks[:, 2]
    return choices


@kernel
def _pick_sources(
    patterns: Ints,
    sizes: Ints,
    ranks: Ints,
    weights: Floats,
    step: Step,
    wanted: Ints,
    wanted_ranks: Ints,
    seed: int,
) -> Ints:
    """For each wanted state, in sorted order, a state that leads to it, in proportion to its count.

    Returns rows (pattern, rank, choice).
    """
    np.random.seed(seed)
    picks, seen, partner = np.zeros((len(wanted), 3), np.int64), np.zeros(len(wanted)), np.zeros(32, np.int64)
    first = 0
    for source, old in enumerate(patterns):
        for choice in range(*choice_range(step, old)):
            new = next_pattern(step, old, choice)
            low, high = np.searchsorted(wanted, new), np.searchsorted(wanted, new + 1)
            for state in range(first, first + (sizes[source] if low < high else 0)):
                rank = wide(ranks[state])
                if choice:
                    rank = relinked(
                        rank, old & SLOT_MASK, step.choices[choice, 0], step.choices[choice, 1], partner
                    )
                walker = low + np.searchsorted(wanted_ranks[low:high], rank)
                while walker < high and wanted_ranks[walker] == rank:
                    seen[walker] += weights[state]
                    if np.random.random() * seen[walker] <= weights[state]:
                        picks[walker, 0], picks[walker, 1], picks[walker, 2] = old, ranks[state], choice
                    walker += 1
        first += sizes[source]
    return picks


def _loop(form: Sweepable, plan: Plan, choices: list[int]) -> Ints:
    links: list[list[int]] = [[] for _ in range(form.loops.size)]
    edges = [form.loops.tied] if form.loops.tied else []
    for vertex, onward, choice in zip(plan.order, plan.onward, choices, strict=True):
        options = [(), *itertools.combinations(onward, 1), *itertools.combinations(onward, 2)]
        edges += [(vertex, other) for other in options[choice]]
    for one, other in edges:
        links[one].append(other)
        links[other].append(one)
    return walk(np.array(links, np.int32))
