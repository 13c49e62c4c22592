import itertools
import random

import brute
import pytest
from puzzles import random_puzzle

import knightstour as kt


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
    with pytest.raises(kt.NoTour, match="colours") as caught:
        kt.solve(8, closed=True, symmetry=name)
    assert caught.value.reason.kind == "symmetry"


def test_symmetry_equals_brute_force():
    rng = random.Random(1)
    found = 0
    for _ in range(900):
        board, piece, closed, graph = random_puzzle(rng, most=10, clues=False)
        if len(board.shape) > 2 or min(board.shape) < 2 or piece == "pawn" or board.size < 5:
            continue
        name, start = rng.choice(["half-turn", "quarter-turn", "mirror"]), rng.choice(list(graph))
        images = [
            image
            for image in brute.motions(board.shape, name)
            if all(sorted(image(*u) for u in near) == graph.get(image(*v)) for v, near in graph.items())
        ]

        def symmetric(path, graph=graph, images=images, closed=closed):
            loops = [True] * (path[0] in graph[path[-1]]) + [False] * (not closed)
            return any(is_symmetric(path, image, loop) for image in images for loop in loops)

        try:
            tour = kt.solve(board, piece=piece, closed=closed, symmetry=name, start=start)
        except kt.NoTour:
            assert not images or not any(map(symmetric, brute.tours(graph, closed, {1: start})))
        else:
            assert symmetric(list(tour)) and tour[0] == start
            found += 1
    assert found > 30


@pytest.mark.parametrize("closed", [False, True])
def test_halves(closed):
    tour = kt.solve(8, halves=True, closed=closed)
    assert brute.is_tour(brute.moves((8, 8)), list(tour), closed)
    assert tour.grid()[:4].max() == 32
    with pytest.raises(kt.NoTour):
        kt.solve("6x6", halves=True, closed=closed)
    with pytest.raises(kt.InputError, match="odd"):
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
