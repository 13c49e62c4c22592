import itertools
import math
import random

import brute
import numpy as np
import pytest
from problems import random_puzzle

import knightstour as kt
from knightstour.check.legality import legal_moves
from knightstour.check.problem import Problem, Refuted, Witness
from knightstour.check.witnesses import confirm
from knightstour.model.graph import move_graph
from knightstour.runtime.clock import Clock
from knightstour.solving.sat.loops import find_loop


def verdict(board, **options):
    try:
        return kt.solve(board, **options)
    except kt.NoTour:
        return None


@pytest.mark.parametrize("batch", range(6))
def test_verdicts_equal_brute_force(batch):
    rng = random.Random(batch)
    found = 0
    for _ in range(500):
        board, piece, closed, graph = random_puzzle(rng, most=11)
        tour = verdict(board, piece=piece, closed=closed, seed=rng.randrange(9))
        if tour is None:
            assert next(brute.tours(graph, closed, board.clues), None) is None, (board, piece, board.clues)
        else:
            assert brute.is_tour(graph, list(tour), closed)
            assert all(tour[step - 1] == square for step, square in board.clues.items())
            found += 1
    assert 100 < found < 400


def test_graph_and_checker_agree_with_brute_force():
    rng = random.Random(7)
    for _ in range(300):
        board, piece, _, truth = random_puzzle(rng, most=24)
        graph = move_graph(board, kt.Piece.parse(piece))
        assert [sorted(map(tuple, graph.squares(near))) for near in graph.lists()] == list(truth.values())
        pairs = list(itertools.product(truth, truth))
        legal = legal_moves(board, kt.Piece.parse(piece), *np.array(pairs).transpose(1, 0, 2))
        assert legal.tolist() == [goal in truth[origin] for origin, goal in pairs]


def test_the_witness_checker_accepts_nothing_on_a_solvable_board():
    rng = random.Random(8)
    checked = 0
    while checked < 150:
        board, piece, closed, truth = random_puzzle(rng, most=10, clues=False)
        tour = next(brute.tours(truth, closed), None)
        if tour is None or piece == "pawn" or len(tour) < 2:
            continue
        checked += 1
        graph = move_graph(board, kt.Piece.parse(piece))
        ends = [
            graph.vertex(end) if not closed and rng.random() < 0.6 else None for end in (tour[0], tour[-1])
        ]
        for kind in ("unreachable", "colours", "dead-ends", "crowded", "cut", "forced") * 8:
            chosen = tuple(rng.sample(range(len(graph)), rng.randint(1, len(graph))))
            assert confirm(Problem(graph, closed, *ends), Witness(kind, chosen)) is None


def test_sat_alone_agrees_with_brute_force():
    rng = random.Random(9)
    outcomes = []
    while len(outcomes) < 25:
        board, piece, _, truth = random_puzzle(rng, most=11)
        if piece == "pawn" or board.size < 6 or min(map(len, truth.values())) < 2:
            continue
        try:
            graph = move_graph(board, kt.Piece.parse(piece))
            outcomes.append(brute.is_tour(truth, graph.squares(find_loop(graph, Clock(), None)), True))
        except Refuted:
            outcomes.append(False)
        assert outcomes[-1] == bool(next(brute.tours(truth, True), None))


SURFACES = {  # Watkins, Across the Board.
    "cylinder": lambda m, n: not (m == 1 or (m in (2, 4) and n % 2 == 0)),
    "torus": lambda m, n: True,
    "klein": lambda m, n: True,
    "mobius": lambda m, n: (
        not (
            m == 1
            or (n == 1 and m in (3, 4, 5))
            or (m == 2 and n % 2 == 0)
            or (m == 4 and n % 2)
            or (m, n) == (3, 4)
        )
    ),
}


@pytest.mark.parametrize("topology", SURFACES)
def test_surfaces(topology):
    for m, n in itertools.product(range(1, 9), range(1, 11)):
        if m * n >= 3:
            assert bool(verdict((m, n), topology=topology, closed=True)) == SURFACES[topology](m, n), (m, n)


def test_boxes():
    """DeMaio and Mathew (2011)."""
    for shape in itertools.combinations_with_replacement(range(2, 6), 3):
        exists = not (math.prod(shape) % 2 or shape[:2] == (2, 2) or shape == (2, 3, 3))
        assert bool(verdict(shape, closed=True)) == exists
    assert verdict("3x3x5") and verdict("5x5x5") and not verdict("3x3x3")
    assert verdict("2x2x3x4", closed=True) and not verdict("2x3x3x3", closed=True)


def test_leapers():
    for piece, boards in {
        "zebra": ["5x16", "10x10"],
        "giraffe": ["9x10", "10x10"],
        "antelope": ["14x14"],
        "fiveleaper": ["6x9", "8x8"],
        "2,5": ["14x14"],
    }.items():
        assert all(kt.solve(board, piece=piece, closed=True).closed for board in boards)
    assert not verdict("8x8", piece="giraffe", closed=True) and not verdict(
        "8x9", piece="giraffe", closed=True
    )


def test_both_ends_on_square_boards():
    """Conrad, Hindrichs, Morsy and Wegener (1994)."""
    rng = random.Random(10)
    for side in (6, 7, 8, 9, 30, 31) * 12:
        start, end = rng.sample(list(np.ndindex(side, side)), 2)
        colours = (sum(start) % 2, sum(end) % 2)
        exists = colours == (0, 0) if side % 2 else colours[0] != colours[1]
        assert bool(verdict(side, start=start, end=end)) == exists


@pytest.mark.parametrize(
    ("board", "options", "kind"),
    [
        ("4x40", {"topology": "cylinder", "closed": True}, "cut"),
        ("8x8", {"start": "a1", "end": "h8"}, "colours"),
        ("8x8", {"path": "d4 b3 c5 e4 g3 h5 f4 g6 e5 f7 d6 c4 e3 c2 b4"}, "unreachable"),
        ("8x8", {"path": "a1 b2"}, "clues"),
        (kt.Board((8, 8), holes=["b3", "d3"]), {"closed": True}, "colours"),
        (kt.Board((8, 8), holes=["b3", "e3"]), {"closed": True}, "dead-ends"),
        (kt.Board((8, 8), clues={1: "a1", 3: "h8"}), {}, "clues"),
    ],
)
def test_witnesses(board, options, kind):
    with pytest.raises(kt.NoTour) as caught:
        kt.solve(board, **options)
    assert caught.value.reason.kind == kind
    assert caught.value.reason.squares


def test_starts_equal_brute_force():
    rng = random.Random(11)
    for _ in range(250):
        board, piece, closed, graph = random_puzzle(rng, most=8)
        truth = sorted({tour[0] for tour in brute.tours(graph, closed, board.clues)})
        assert kt.starts(board, piece=piece, closed=closed) == truth


def test_a_puzzle_with_clues():
    solution = kt.solve("10x10", seed=4, end="b1", start="a1")
    clues = {step: solution[step - 1] for step in range(3, 100, 6)}
    tour = kt.solve(kt.Board((10, 10), clues=clues))
    assert all(tour[step - 1] == square for step, square in clues.items())


@pytest.mark.parametrize("closed", [False, True])
def test_trim_drops_a_few_squares_and_names_them(closed):
    rows, columns = np.indices((31, 31)) - 15
    disc = kt.Board((31, 31), holes=(rows**2 + columns**2 > 210) | ((rows == 0) & (columns % 4 == 0)))
    tour = kt.solve(disc, closed=closed, trim=True)
    assert 0 < len(tour.dropped) == disc.size - len(tour) < 30
    holes = {*map(tuple, np.argwhere(disc.holes)), *tour.dropped}
    assert brute.is_tour(brute.moves((31, 31), holes=holes), list(tour), closed)
    assert kt.solve("8x8", trim=True).dropped == ()


def test_a_time_limit_is_undecided_and_a_huge_graph_is_refused():
    with pytest.raises(kt.Undecided, check=lambda stop: stop.reason.kind == "time-limit"):
        kt.solve("600x600", piece="zebra", time_limit=1e-6)
    with pytest.raises(kt.LimitError, match="4,200,000"):
        kt.solve("2100x2100", piece="zebra")
    with pytest.raises(kt.LimitError, match="moves"):
        kt.solve("20x20x20x20x20", piece="king")
