"""The search that branches on moves, against the brute force and published counts."""

import itertools
import random
from collections import Counter

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.check.problem import Refuted
from knightstour.model.graph import Graph, move_graph
from knightstour.runtime.clock import Clock
from knightstour.solving.branching import search
from knightstour.solving.branching.search import LoopSearch, count_loops, estimate_tree, try_restarts


def board_graph(shape, piece="knight"):
    return move_graph(kt.Board(shape), kt.Piece.parse(piece))


def random_graph(rng):
    """A small graph, and its loops as sets of edges."""
    size, density = rng.randint(1, 8), rng.uniform(0.3, 0.9)
    edges = [pair for pair in itertools.combinations(range(size), 2) if rng.random() < density]
    for edge in rng.sample(edges, min(len(edges), rng.choice([0, 0, 1, 3]))):  # As a required move does.
        edges.remove(edge)
        edges += [(edge[0], size), (edge[1], size)]
        size += 1
    ends = np.array(edges, np.int64).reshape(-1, 2)
    graph = Graph.from_arcs(size, ends.ravel(), ends[:, ::-1].ravel())
    tours = brute.tours(dict(enumerate(graph.lists())), closed=True, clues={1: 0})
    return graph, {edge_set(tour) for tour in tours}


def edge_set(loop):
    return frozenset((min(pair), max(pair)) for pair in itertools.pairwise([*loop, loop[0]]))


def test_scores_and_uses_of_edges_match_the_brute_force(monkeypatch):
    monkeypatch.setattr(search, "_SLICE_WORK", 1)  # So that searches are paused and split.
    rng = random.Random(1)
    for _ in range(120):
        graph, loops = random_graph(rng)
        edges = list(map(tuple, graph.edges().tolist()))
        pairs = [(*pair, rng.randint(0, 3)) for pair in itertools.combinations(range(len(edges)), 2)]
        census = count_loops(graph, Clock(), np.array(pairs, np.int64).reshape(-1, 3), threads=2)
        scores = Counter(sum(cost for a, b, cost in pairs if {edges[a], edges[b]} <= loop) for loop in loops)
        assert {score: count for score, count in enumerate(census.by_score.tolist()) if count} == scores
        assert census.by_edge.tolist() == [sum(edge in loop for loop in loops) for edge in edges]


def test_a_shuffled_search_lists_each_loop_once():
    rng = random.Random(2)
    for seed in range(100):
        graph, loops = random_graph(rng)
        shuffled, found = LoopSearch(graph, rng=np.random.default_rng(seed)), []
        while not shuffled.finished:
            if (loop := shuffled.next_loop(3)) is not None:
                found.append(edge_set(loop.tolist()))
        assert len(found) == len(loops) and set(found) == loops


@pytest.mark.parametrize(
    ("shape", "piece", "loops"),
    [((6, 6), "knight", 9862), ((10, 10), "zebra", 80320), ((9, 10), "giraffe", 8), ((8, 8), "zebra", 0)],
)
def test_counts_published_by_knuth(shape, piece, loops):
    assert count_loops(board_graph(shape, piece), Clock()).loops == loops


def test_the_estimate_is_near_the_truth():
    graph = board_graph((10, 10), "zebra")
    census, guess = count_loops(graph, Clock()), estimate_tree(graph, Clock())
    assert 0.5 < guess.nodes / census.nodes < 2
    assert 0.5 < guess.loops / census.loops < 2


def test_a_count_stops_at_its_limits():
    graph = board_graph((8, 8))
    assert count_loops(graph, Clock(), most_nodes=10_000) is None
    with pytest.raises(kt.Undecided):
        count_loops(graph, Clock(0.01))


def petersen(pairs):
    """The generalised Petersen graph GP(n, 2). It has a loop unless n leaves 5 over 6 (Alspach, 1983)."""
    outer = np.arange(pairs)
    here = np.concatenate([outer, outer, pairs + outer])
    there = np.concatenate([(outer + 1) % pairs, pairs + outer, pairs + (outer + 2) % pairs])
    return Graph.from_arcs(2 * pairs, np.concatenate([here, there]), np.concatenate([there, here]))


def test_restarts_find_a_loop_or_say_why_not():
    rng, graph = np.random.default_rng(0), petersen(63)
    loop = try_restarts(graph, Clock(), rng)
    assert sorted(loop) == list(range(126)) and graph.has(loop, np.roll(loop, 1)).all()
    assert try_restarts(petersen(95), Clock(), rng) is None
    with pytest.raises(Refuted):
        try_restarts(board_graph((11, 11), "zebra"), Clock(), rng)
