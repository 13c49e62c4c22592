import itertools
import os
import random
from collections import Counter

import brute
import pytest
from problems import random_mix, random_puzzle

import knightstour as kt
from knightstour.model.request import Request
from knightstour.reduce.task import loose_clues
from knightstour.solving.best.scoring import MEASURES


def is_symmetric(path, image, loop):
    moves = {frozenset(move) for move in itertools.pairwise([*path, *path[:loop]])}
    return moves == {frozenset(image(*square) for square in move) for move in moves}


@pytest.mark.parametrize(
    ("side", "name"), [(20, "half-turn"), (8, "half-turn"), (10, "quarter-turn"), (30, "quarter-turn")]
)
def test_symmetric_closed_tours(side, name):
    tour = kt.solve(side, closed=True, symmetry=name, start="c3")
    assert brute.is_tour(brute.moves((side, side)), list(tour), closed=True)
    assert is_symmetric(list(tour), brute.motions((side, side), name)[0], True)
    assert tour[0] == (side - 3, 2)


@pytest.mark.parametrize("name", ["quarter-turn", "mirror"])
def test_8x8_refusals(name):
    with pytest.raises(kt.NoTour) as caught:
        kt.solve(8, closed=True, symmetry=name)
    assert caught.value.reason.kind == "symmetry"


def score(verdict, measure):
    return verdict.angles[measure.split("-")[0]] if "angles" in measure else getattr(verdict, measure)


def check_one_meaning(seed):
    """Every job on one random question, against the brute force and `verify`. Returns what was met."""
    rng = random.Random(seed)
    # Most of the ways to disagree need a symmetric tour that may be open.
    wanted = {"symmetry": rng.choice(["half-turn", "mirror"]), "closed": False} if seed % 2 else {}
    board, rules, graph = random_mix(rng, **wanted)
    name = rules["symmetry"]
    fitting = brute.ruled_tours(graph, board, **rules)
    fitting = [path for path in fitting if brute.has_symmetry(graph, board, path, name, rules["forbid"])]
    any_start = not rules["closed"] or board.clues or rules["halves"]
    truth = [path for path in fitting if any_start or path[0] == min(graph)]
    assert kt.count(board, **rules).directed == len(truth)
    if not truth:
        for job in (kt.solve, kt.tours):
            with pytest.raises(kt.NoTour):
                job(board, **rules)
        return []
    assert tuple(kt.solve(board, seed=seed, **rules)) in fitting
    listed = list(kt.tours(board, **rules))
    assert list(map(tuple, listed)) == truth
    met = {"loop" if tour.closed else "path" for tour in listed if name and not rules["closed"]}
    if not (board.clues or rules["halves"] or rules["piece"] == "pawn"):
        assert kt.count(board, up_to_symmetry=True, **rules).classes == classes(graph, board, truth, rules)
    if len(truth) > 300:
        return met
    verdicts = [kt.verify(tour) for tour in listed]
    if name in ("half-turn", "quarter-turn", "mirror"):
        assert all(name in verdict.symmetry for verdict in verdicts)
    if board.topology != "flat":
        return met
    measure, goal = rng.choice(MEASURES), rng.choice(["fewest", "most"])
    scores = Counter(score(verdict, measure) for verdict in verdicts)
    assert kt.count(board, by=measure, **rules).distribution == scores
    if rules["piece"] in ("rook", "pawn") or rules["halves"] or loose_clues(Request(board)):
        return met
    best = kt.solve(board, prove=True, **{goal: measure}, **rules)
    assert (best.score, best.optimal) == (min(scores) if goal == "fewest" else max(scores), True)
    return {*met, "optimum"}


def classes(graph, board, tours, rules):
    allowed = {frozenset((square, other)) for square in graph for other in graph[square]}
    allowed -= set(map(frozenset, rules["forbid"]))
    required = frozenset(map(frozenset, rules["require"]))
    motions = [
        m for name in ("half-turn", "quarter-turn", "mirror") for m in brute.motions(board.shape, name)
    ]
    keepers = [m for m in motions if all(brute.moved(moves, m) == moves for moves in (allowed, required))]
    lines = {brute.moves_of(tour, rules["closed"]) for tour in tours}
    return len({frozenset([line, *(brute.moved(line, motion) for motion in keepers)]) for line in lines})


def test_the_same_words_mean_the_same_tours_and_scores():
    """KNIGHTSTOUR_MIXES=5000 makes this a long check."""
    pytest.importorskip("ortools")
    seeds = range(int(os.environ.get("KNIGHTSTOUR_MIXES", 100)))
    met = Counter(kind for seed in seeds for kind in check_one_meaning(seed))
    assert min(met[kind] for kind in ("loop", "path", "optimum")) > len(seeds) / 30


@pytest.mark.parametrize(("name", "image"), [("half-turn", "g6-h8"), ("quarter-turn", "c8-e7")])
def test_a_required_move_whose_image_is_forbidden_is_the_reason(name, image):
    with pytest.raises(kt.NoTour) as proof:
        kt.solve("10x10", symmetry=name, require=["c3-d5"], forbid=[image])
    ends = kt.Board("10x10").square
    assert proof.value.reason.kind == "symmetry"
    assert set(proof.value.reason.squares) == set(map(ends, f"c3-d5-{image}".split("-")))


def test_each_cut_of_a_symmetric_loop_is_a_symmetric_tour():
    loops = 2_432_932  # Knuth, pre-fascicle 8A, answer 137.
    assert kt.count(8, symmetry="half-turn").undirected == 64 * loops
    assert kt.count(8, symmetry="half-turn", start="c3").directed == 2 * loops
    assert "half-turn" in kt.verify(next(kt.tours(8, symmetry="half-turn"))).symmetry


def test_a_tour_may_have_a_symmetry_that_the_seam_lacks():
    rules = {"topology": "cylinder", "symmetry": "quarter-turn", "closed": True}
    assert "quarter-turn" in kt.verify(kt.solve(6, **rules)).symmetry
    assert kt.count(6, **rules).undirected == kt.count(6, **rules | {"topology": "flat"}).undirected


@pytest.mark.parametrize("closed", [False, True])
def test_halves(closed):
    tour = kt.solve(8, halves=True, closed=closed)
    assert brute.is_tour(brute.moves((8, 8)), list(tour), closed)
    assert tour.grid()[:4].max() == 32
    with pytest.raises(kt.NoTour):
        kt.solve("6x6", halves=True, closed=closed)
    with pytest.raises(kt.InputError):
        kt.solve("7x7", halves=True)


@pytest.mark.parametrize(
    ("board", "piece", "name"),
    [
        ("1x5", "wazir", "half-turn"),
        ("5x1", "king", "mirror"),
        ("1x1", "knight", "mirror"),
        ("3x4x4", "knight", "half-turn"),
    ],
)
def test_solve_and_verify_mean_the_same_symmetries(board, piece, name):
    assert name in kt.verify(kt.solve(board, piece=piece, symmetry=name)).symmetry


def test_counts_by_halves_equal_brute_force():
    rng = random.Random(2)
    nonzero = 0
    for _ in range(300):
        board, piece, closed, graph = random_puzzle(rng, most=8, clues=False)
        if board.shape[0] % 2 or board.holes is not None or board.size < 4 or piece == "pawn":
            continue
        rows = [max(square[0] for square in tour[: board.size // 2]) for tour in brute.tours(graph, closed)]
        truth = sum(row < board.shape[0] // 2 for row in rows)
        assert kt.count(board, piece=piece, closed=closed, halves=True).directed == truth
        nonzero += bool(truth)
    assert nonzero > 8
