"""The sweep's own parts: packed records, mirrors and series, on graphs that a brute force can count."""

import itertools
import random
import re
from collections import Counter
from contextlib import closing
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import knightstour as kt
from knightstour.model.graph import move_graph
from knightstour.reduce.loops import Loops, closed_loops, path_loops
from knightstour.runtime.clock import Clock
from knightstour.sweep import step, tuning
from knightstour.sweep.engine import Engine, Resources
from knightstour.sweep.plan import WHOLE
from knightstour.sweep.ranks import LOOP, TABLES, RankTables, relink_all
from knightstour.sweep.records import SLOTS, block_of, packed
from knightstour.sweep.reference import count_plainly, plain_layers
from knightstour.sweep.small import count_small
from knightstour.sweep.supply import SCRATCH, is_supplied


def unpacked(words, rank_bits):
    """The pairs (rank, count) of one record, read as the format's description says."""
    size, gap_bits, count_bits = int(words[1]) % 2**32, int(words[1]) >> 32 & 31, int(words[1]) >> 37
    body, rank = int.from_bytes(words[2:].tobytes(), "little"), -1
    for _ in range(size):
        body, gap = divmod(body, 2**gap_bits)
        body, count = divmod(body, 2**count_bits)
        rank = (rank + 1 + gap) % 2**rank_bits
        yield rank, count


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
        words = packed(twelve_ends, np.array([len(ranks)]), np.array(ranks), limbs)
        assert len(block_of(words[:-1]).starts) == 0
        assert list(unpacked(words, rank_bits=14)) == list(zip(ranks, counts, strict=True))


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
    tables, rng = RankTables(tabled, TABLES.covering(10).ranks), random.Random(tabled)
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


def use_every_shortcut(monkeypatch, threads):
    """Even a small graph then gets folds, buckets, parts and relays, and outgrows its tables."""
    monkeypatch.setattr(step, "WORTH_A_TEST", 0)
    monkeypatch.setattr(tuning, "PAIRED_STATES", 0)
    monkeypatch.setattr(tuning, "PAIRED_COST", threads - 1)
    eager = {"FOLDED_STATES": 0, "TABLES": [(2 * threads, 0, 0)], "SHARED_BYTES": 50, "PART_WORDS": 300}
    for name, value in (eager | {"RELAY_BYTES_A_THREAD": 0, "MOST_GROUP_SHARE": 1}).items():
        monkeypatch.setattr(tuning, name, value)


@pytest.mark.parametrize("threads", [1, 2])
def test_folded_sweeps_and_series_equal_brute_force(threads, monkeypatch):
    use_every_shortcut(monkeypatch, threads)
    rng, folded = random.Random(threads), 0
    with closing(Engine(Resources(threads, 2**40), Clock())) as engine:
        for trial in range(24):
            (rows, columns), flawed = rng.choice([(3, 3), (5, 2), (2, 4), (2, 5)]), trial % 4 == 0
            loops = random_loops(rng, rows, columns, flawed)
            order, hubs = list(range(rows * columns)), range(rows * columns, loops.size)
            sizes = range(2 * columns, rows * columns + 1, columns)
            truth = {size: brute_loops(loops, [*range(size), *hubs]) for size in sizes}
            alone = engine.prepare(loops, "alone", order)
            assert (alone.plan.mirror is None) == flawed
            assert engine.run(alone)[WHOLE] == count_plainly(loops, order) == truth[rows * columns]
            assert count_small(loops, order, Clock()) == truth[rows * columns]
            assert engine.run(engine.prepare(loops, "series", order, sizes)) == Counter(truth)
            folded += not flawed and truth[rows * columns] > 0
    assert folded > 8


def test_supply_is_what_a_largest_flow_allows():
    rng, verdicts = random.Random(1), Counter()
    for _ in range(200):
        size = rng.randint(2, 14)
        graph = nx.gnp_random_graph(size, rng.uniform(0.2, 0.7), rng.randrange(10**6))
        lacking = [rng.choice([0, 1, 1, 2, 2]) for _ in graph]
        network = nx.DiGraph()
        for vertex in graph:
            network.add_edge("source", vertex, capacity=lacking[vertex])
            network.add_edges_from(((vertex, ~other) for other in graph[vertex]), capacity=1)
            network.add_edge(~vertex, "sink", capacity=lacking[vertex])
        truth = nx.maximum_flow_value(network, "source", "sink") == sum(lacking)
        ahead = np.array([(1 << vertex, sum(1 << other for other in graph[vertex])) for vertex in graph])
        pattern = sum([1 << SLOTS, 1, 0][lacking[vertex]] << vertex for vertex in graph)
        assert is_supplied(ahead, pattern, np.empty(SCRATCH, np.int64)) == truth
        verdicts[truth] += 1
    assert min(verdicts[True], verdicts[False]) > 40


def moves_on(shape, piece="knight"):
    board = kt.Board(shape)
    return board.squares()[:, None], move_graph(board, kt.Piece.parse(piece)).edges()


@pytest.mark.parametrize("threads", [1, 2])
def test_the_sweep_equals_the_reference_on_boards_past_brute_force(threads, monkeypatch):
    use_every_shortcut(monkeypatch, threads)
    rng, nonzero = random.Random(threads), 0
    boards = [((10, 3), "knight"), ((6, 4), "knight"), ((7, 3), "king"), ((8, 4), "wazir")]
    with closing(Engine(Resources(threads, 2**40), Clock())) as engine:
        for (shape, piece), ends in itertools.product(boards, ["closed", "odd", "fixed", "several"]):
            places, moves = moves_on(shape, piece)
            squares = range(len(places))
            moves = np.delete(moves, rng.sample(range(len(moves)), rng.choice([0, 0, 1])), axis=0)
            if ends in ("closed", "odd"):
                parities = [ends == "odd" and rng.getrandbits(1) for _ in moves]
                loops = closed_loops(places, moves, np.array(parities), int(ends == "odd"))
            else:
                tips = rng.sample(squares, 2 if ends == "fixed" else 8)
                loops = path_loops(places, moves, tips[::2], tips[1::2])
            truth = count_plainly(loops, squares)
            assert engine.run(engine.prepare(loops, "all"))[WHOLE] == truth, (shape, piece, ends)
            assert count_small(loops, squares, Clock()) == truth, (shape, piece, ends)
            nonzero += truth > 0
    assert nonzero >= 8


def test_the_reference_gives_published_counts():
    """OEIS A070030 and A169696."""
    assert count_plainly(closed_loops(*moves_on((12, 3))), range(36)) == 176
    assert count_plainly(path_loops(*moves_on((7, 3)), range(21), range(21)), range(21)) == 52


def test_the_manuals_worked_example_is_what_the_reference_does():
    page = (Path(__file__).parents[2] / "docs/sweep.md").read_text("utf-8")
    rows = [line.split("|")[1:4] for line in page.splitlines() if re.match(r"\| [a-d][1-3] \|", line)]
    places, moves = moves_on((3, 4))
    names = [kt.Board((3, 4)).name(tuple(square)) for square in places[:, 0].tolist()]
    order = [names.index(name) for name in sorted(names)]
    loops = path_loops(places, moves, [names.index("a2")], [names.index("d2")])

    def written(state, ways):
        paths = sorted("-".join(sorted(names[end] for end in path)) for path in state.paths)
        full = " ".join(sorted(names[vertex] for vertex in state.full))
        return " ".join([f"{ways} x"] * (ways > 1) + paths + [f"({full})"] * bool(full))

    assert len(rows) == 11
    for (square, onward, states), vertex, layer in zip(rows, order, plain_layers(loops, order), strict=False):
        assert square.strip() == names[vertex]
        near = sorted(names[other] for other in loops.neighbours()[vertex])
        assert onward.split() == [name for name in near if name > names[vertex]]
        assert sorted(re.findall("`(.*?)`", states)) == sorted(written(*entry) for entry in layer.items())
    assert f"**{count_plainly(loops, order)}** tours" in page
    assert count_plainly(loops, order) == kt.count("3x4", start="a2", end="d2").directed
