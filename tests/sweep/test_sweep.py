"""The sweep's own parts: packed records, mirrors and series, on graphs that a brute force can count."""

import itertools
import random
from collections import Counter
from contextlib import closing

import numpy as np
import pytest

from knightstour.reduce.loops import Loops
from knightstour.runtime.clock import Clock
from knightstour.sweep import schedule, stages, store, sweep
from knightstour.sweep.blocks import States, block_of, packed, unpacked
from knightstour.sweep.engine import Engine, Resources, prepare
from knightstour.sweep.pairings import LOOP, TABLES, Tables
from knightstour.sweep.plan import WHOLE
from knightstour.sweep.relinking import relink_all


def test_records_hold_ranks_in_any_order_and_counts_of_any_size():
    rng = random.Random(1)
    for _ in range(200):
        ranks = rng.sample(range(10395), rng.randint(1, 40))
        ranks = rng.choice([ranks, sorted(ranks), list(range(len(ranks)))])
        bits = rng.choice([1, 30, 47, 48, 49, 61, 62, 63, 124, 125, 300])
        counts = [rng.getrandbits(bits) for _ in ranks]
        limbs = np.array(
            [[count >> 62 * limb & 2**62 - 1 for limb in range(-(-bits // 62))] for count in counts]
        )
        twelve_ends = np.array([0xFFF])
        words = packed(States(twelve_ends, np.array([len(ranks)]), np.array(ranks), limbs))
        assert len(block_of(words[:-1]).starts) == 0
        states = unpacked(block_of(words))
        assert states.ranks.tolist() == ranks
        assert [
            sum(limb << 62 * place for place, limb in enumerate(row)) for row in states.counts.tolist()
        ] == counts


def pairings(ends):
    """In the order of their ranks."""
    for other in ends[1:]:
        for rest in pairings([end for end in ends[1:] if end != other]):
            yield frozenset([frozenset((ends[0], other)), *rest])
    if not ends:
        yield frozenset()


def linked(pairing, link):
    touched = {pair for pair in pairing if pair & link}
    return pairing - touched | {frozenset().union(*touched) ^ link}


def mirrored(pairing, image):
    return frozenset(frozenset(map(image.get, pair)) for pair in pairing)


@pytest.mark.parametrize("tabled", [2, 4, 6, 8, 10])
def test_ranks_change_alike_within_the_tables_and_beyond(tabled):
    tables, rng = Tables(tabled, TABLES.covering(10).ranks), random.Random(tabled)
    for _ in range(150):
        ends = sorted(rng.sample(range(11), rng.choice([2, 4, 6, 8])))
        if rng.random() < 0.25:
            kept = rng.randrange(len(ends))
            image = dict(zip(ends, ends[:kept] + ends[kept:][::-1], strict=True))
            slots, after = ~sum(1 << end for end in ends[:kept]), ends
            changed = [mirrored(pairing, image) for pairing in pairings(ends)]
        else:
            link = frozenset(rng.sample(range(11), 2))
            slots, after = sum(1 << slot for slot in link), sorted(link ^ {*ends})
            changed = [linked(pairing, link) for pairing in pairings(ends)]
        rank_of = {pairing: rank for rank, pairing in enumerate(pairings(after))}
        ranks = np.arange(len(changed), dtype=np.int32)
        relink_all(ranks, sum(1 << end for end in ends), slots, tables, np.zeros(32, np.int64))
        assert ranks.tolist() == [rank_of.get(pairing, LOOP) for pairing in changed]


def brute_loops(loops, vertices):
    """Held and Karp's count of the loops through just these vertices."""
    first, *others = vertices
    arcs = [(a, b, odd) for *ends, odd in loops.edges.tolist() for a, b in (ends, ends[::-1])]
    paths = Counter({(frozenset(), first, 0): 1})
    for goals in [others] * len(others) + [[first]]:
        before, paths = paths, Counter()
        for (seen, end, parity), ways in before.items():
            for a, b, odd in arcs:
                if a == end and b in goals and b not in seen:
                    paths[seen | {b}, b, parity ^ odd] += ways
    return sum(ways for (*_, parity), ways in paths.items() if parity == loops.parity) // 2


def random_loops(rng, rows, columns, flawed):
    """Edges in mirror pairs, some odd or doubled, and perhaps a hub. If `flawed`, one has no pair."""
    squares, size = rows * columns, rows * columns + rng.randint(0, 1)
    image = [*np.arange(squares).reshape(rows, columns)[:, ::-1].ravel().tolist(), squares]
    edges = []
    for one, other in itertools.combinations(range(size), 2):
        near = other == squares or other // columns - one // columns <= 2
        for _ in range(rng.choice([0, 0, 0, 1, 1, 2]) if near and rng.random() < 0.7 else 0):
            odd = rng.getrandbits(1)
            edges += [(one, other, odd), (image[one], image[other], odd)]
    edges += [(0, columns, rng.getrandbits(1))] if flawed else []
    places = np.argwhere(np.ones((rows, columns)))[:, None]
    return Loops(places, size, np.array(edges), parity=rng.getrandbits(1))


@pytest.mark.parametrize("threads", [1, 2])
def test_folded_sweeps_and_series_equal_brute_force(threads, monkeypatch):
    monkeypatch.setattr(sweep, "_FOLDED_STATES", 0)
    monkeypatch.setattr(sweep, "_TABLES", [(2 * threads, 0, 0)])
    monkeypatch.setattr(schedule, "_SHARED_BYTES", 50)
    monkeypatch.setattr(stages, "PART_WORDS", 300)
    monkeypatch.setattr(store, "_RELAY_BYTES_A_THREAD", 0)
    monkeypatch.setattr(schedule, "_MOST_GROUP_SHARE", 1)
    rng, folded = random.Random(threads), 0
    with closing(Engine(Resources(threads, 2**40), Clock())) as engine:
        for trial in range(24):
            (rows, columns), flawed = rng.choice([(3, 3), (5, 2), (2, 4), (2, 5)]), trial % 4 == 0
            loops = random_loops(rng, rows, columns, flawed)
            order, hubs = list(range(rows * columns)), range(rows * columns, loops.size)
            sizes = range(2 * columns, rows * columns + 1, columns)
            truth = {size: brute_loops(loops, [*range(size), *hubs]) for size in sizes}
            alone = prepare(loops, "alone", Clock(), order)
            assert (alone.plan.mirror is None) == flawed
            assert engine.run(alone)[WHOLE] == truth[rows * columns]
            assert engine.run(prepare(loops, "series", Clock(), order, sizes)) == Counter(truth)
            folded += not flawed and truth[rows * columns] > 0
    assert folded > 8
