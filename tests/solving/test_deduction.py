"""The clue engine against the brute force."""

import itertools
import random

import brute
import numpy as np
import pytest
from problems import random_puzzle

import knightstour as kt
from knightstour.model.graph import Graph, MoveGraph
from knightstour.runtime.clock import Clock
from knightstour.solving.deduction import tallying
from knightstour.solving.deduction.finding import some_tours
from knightstour.solving.deduction.orders import count_orders, one_order, order_batches
from knightstour.solving.deduction.routing import Router
from knightstour.solving.deduction.worksheet import Worksheet


def numbered(moves, required=()):
    """The brute force's graph, as the engine's and with its vertices numbered."""
    number = {square: vertex for vertex, square in enumerate(moves)}
    lists = {number[square]: [number[goal] for goal in goals] for square, goals in moves.items()}
    arcs = np.array([(origin, goal) for origin in lists for goal in lists[origin]], int).reshape(-1, 2)
    plain = Graph.from_arcs(len(lists), *arcs.T)
    required = np.array(required, int).reshape(-1, 2)
    cells = np.arange(len(lists))
    return MoveGraph(
        plain.offsets, plain.targets, cells[None], cells, False, required=required, one_way=True
    ), lists


def random_case(rng):
    """A graph, whether the tour is closed, clues, and every tour that fits them and the required moves."""
    _, _, closed, moves = random_puzzle(rng, 14)
    if rng.random() < 0.3:
        moves = {square: [goal for goal in goals if rng.random() < 0.85] for square, goals in moves.items()}
    _, lists = numbered(moves)
    pairs = [(origin, goal) for origin in lists for goal in lists[origin]]
    required = rng.sample(pairs, min(len(pairs), rng.choice([0, 0, 0, 1, 2])))
    shuffled = rng.sample(list(lists), len(lists))
    source = next(brute.tours(lists, closed), shuffled) if rng.random() < 0.9 else shuffled
    steps = rng.sample(range(len(lists)), min(len(lists), rng.choice([1, 1, 2, 3, 4])))
    clues = {step: source[step] for step in steps}
    tours = [
        list(tour)
        for tour in brute.tours(lists, closed, {step + 1: vertex for step, vertex in clues.items()})
        if set(map(frozenset, required)) <= set(map(frozenset, itertools.pairwise(tour + tour[:closed])))
    ]
    return numbered(moves, required)[0], closed, clues, tours


@pytest.mark.parametrize("nodes", [1, 400])
def test_finding_counting_and_listing_agree_with_the_brute_force(nodes, monkeypatch):
    monkeypatch.setattr(tallying, "_NODES_OTHERWISE", nodes)
    monkeypatch.setattr(tallying, "_NODES_IN_A_SWEEP", nodes)
    monkeypatch.setattr(tallying, "_WIDEST_FRONT", 1)
    rng, sizes = random.Random(nodes), set()
    for _ in range(120):
        graph, closed, clues, tours = random_case(rng)
        assert count_orders(graph, closed, clues, Clock()) == len(tours)
        batches = order_batches(graph, closed, clues, Clock())
        assert [tour for batch in batches for tour in batch.tolist()] == tours
        two = some_tours(Worksheet(graph, closed, clues), 2, Clock(), np.random.default_rng(0))
        assert len({tuple(tour) for tour in two if tour.tolist() in tours}) == len(two) == min(2, len(tours))
        sizes.add(len(two))
    assert sizes == {0, 1, 2}


def planted(side, piece, closed, every, seed):
    """A graph, its lists, and every so many steps of one of its tours."""
    graph, lists = numbered(brute.moves((side, side), piece))
    tour = kt.solve(side, piece=piece, closed=closed, seed=seed)
    return graph, lists, {step: side * tour[step][0] + tour[step][1] for step in range(3, side**2, every)}


@pytest.mark.parametrize("closed", [False, True])
def test_steps_carry_from_one_word_to_the_next(closed):
    graph, lists, clues = planted(12, "knight", closed, 4, seed=1)
    listed = [tour for batch in order_batches(graph, closed, clues, Clock()) for tour in batch.tolist()]
    assert len(listed) == count_orders(graph, closed, clues, Clock()) > 0
    assert one_order(graph, closed, clues, Clock(), np.random.default_rng(0)).tolist() in listed
    for tour in listed:
        assert sorted(tour) == list(lists) and all(tour[step] == vertex for step, vertex in clues.items())
        assert all(goal in lists[origin] for origin, goal in itertools.pairwise(tour + tour[:closed]))


@pytest.mark.parametrize("closed", [False, True])
def test_the_router_alone_solves_a_sparse_puzzle(closed):
    graph, lists, clues = planted(10, "king", closed, 17, seed=2)
    sheet = Worksheet(graph, closed, clues)
    assert sheet.settle()
    router = Router(sheet, np.random.default_rng(0))
    assert router.improve(20_000, Clock())
    tour = router.squares.tolist()
    assert sorted(tour) == list(lists) and all(tour[step] == vertex for step, vertex in clues.items())
    assert all(goal in lists[origin] for origin, goal in itertools.pairwise(tour + tour[:closed]))


def test_independent_parts_multiply_past_64_bits():
    # A row of 70 diamonds. Each is entered and left at a clue, and its two middle squares go in either order.
    moves = {vertex: [] for vertex in range(3 * 70 + 1)}
    for entry in range(0, 3 * 70, 3):
        for one, other in [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]:
            moves[entry + one].append(entry + other)
            moves[entry + other].append(entry + one)
    clues = {vertex: vertex for vertex in moves if vertex % 3 == 0}
    assert count_orders(numbered(moves)[0], False, clues, Clock()) == 2**70


@pytest.mark.parametrize("closed", [False, True])
def test_a_large_board_with_few_clues(closed):
    tour = kt.solve(30, piece="king", closed=closed)
    board = kt.Board((30, 30), clues={step: tour[step - 1] for step in (400, 700)})
    found = kt.solve(board, piece="king", closed=closed)
    assert brute.is_tour(brute.moves((30, 30), "king"), found, closed)
    assert (found[399], found[699]) == (tour[399], tour[699])
