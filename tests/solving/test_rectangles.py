import itertools
import random
import subprocess
import sys

import brute
import numpy as np
import pytest

import knightstour as kt


def has_closed_tour(m, n):
    """Schwenk (1991)."""
    m, n = sorted((m, n))
    return not (m * n % 2 or m in (1, 2, 4) or (m, n) in ((3, 4), (3, 6), (3, 8)))


def has_tour_from(m, n, row, column):
    """Cull and De Curtins (1978), and the known lists of starts."""
    if m > n:
        return has_tour_from(n, m, column, row)
    if m <= 2 or (m, n) in ((3, 3), (3, 5), (3, 6), (4, 4)):
        return n == 1
    if (m, n) == (3, 4):
        return column in (0, 3)
    if (m, n, row, column) in ((3, 7, 1, 3), (3, 8, 1, 2), (3, 8, 1, 5)):
        return False
    return row in (0, 3) if m == 4 else m * n % 2 == 0 or (row + column) % 2 == 0


def assert_knights_tour(tour, shape, start=None):
    grid = tour.grid()
    path = np.column_stack(np.unravel_index(np.argsort(grid, axis=None), shape))
    assert (np.sort(grid, axis=None) == np.arange(1, grid.size + 1)).all()
    assert (np.abs(np.diff(path, axis=0)).prod(axis=1) == 2).all()
    assert (tour.path() == path).all()
    assert start is None or tour[0] == start


@pytest.mark.parametrize("m", range(1, 14))
def test_every_start_on_small_boards(m):
    for n in range(1, 14):
        for start in itertools.product(range(m), range(n)):
            try:
                tour = kt.solve((m, n), start=start, method="blocks")
            except kt.NoTour as proof:
                assert not has_tour_from(m, n, *start), (m, n, start)
                assert proof.reason.text.endswith(".")
            else:
                assert_knights_tour(tour, (m, n), start)
                assert tour.closed == has_closed_tour(m, n)
        try:
            assert kt.solve((m, n), closed=True).closed
        except kt.NoTour:
            assert not has_closed_tour(m, n)


@pytest.mark.parametrize("shape", [(2, 5), (3, 3), (3, 4), (3, 5), (6, 3), (3, 7), (8, 3), (4, 4), (4, 5)])
def test_brute_force_confirms_each_impossible(shape):
    graph = brute.moves(shape)
    truth = [square for square in graph if next(brute.tours(graph, clues={1: square}), None)]
    assert kt.starts(shape) == truth
    for square in set(graph) - set(truth):
        with pytest.raises(kt.NoTour):
            kt.solve(shape, start=square)
    assert next(brute.tours(graph, closed=True, clues={1: (0, 0)}), None) is None


def test_long_thin_and_large_boards():
    rng = random.Random(1)
    for _ in range(250):
        shape = tuple(rng.sample([rng.choice([3, 4, 5, rng.randint(6, 70)]), rng.randint(14, 150)], 2))
        start = tuple(rng.randrange(side) for side in shape)
        if has_tour_from(*shape, *start):
            seed = rng.choice([None, rng.randrange(99)])
            assert_knights_tour(kt.solve(shape, start=start, method="blocks", seed=seed), shape, start)


@pytest.mark.parametrize("piece", ["king", "queen", "rook", "wazir"])
def test_other_pieces_by_construction(piece):
    rng = random.Random(2)
    for _ in range(25):
        shape = (rng.randint(2, 19), rng.randint(2, 19))
        start = tuple(rng.randrange(side) for side in shape)
        odd = piece == "wazir" and shape[0] * shape[1] % 2
        if not (odd and sum(start) % 2):
            tour = kt.solve(shape, piece=piece, start=start, closed=not odd, method="blocks")
            assert brute.is_tour(brute.moves(shape, piece), list(tour), closed=not odd)
            assert tour[0] == start
    assert len(kt.solve("100001x100000", piece=piece, closed=True)) == 100001 * 100000


@pytest.mark.parametrize(
    ("shape", "start"),
    [((10**9, 10**9), None), ((10**9 + 1, 10**9 + 1), (123456789, 987654321)), ((4, 10**17), (3, 10**15))],
)
def test_huge_tours_are_arithmetic(shape, start):
    tour = kt.solve(shape, start=start)
    rng = random.Random(3)
    assert start in (None, tour[0])
    for first in [0, len(tour) - 300, *(rng.randrange(len(tour) - 300) for _ in range(30))]:
        stretch = tour.path(first, first + 300)
        assert (np.abs(np.diff(stretch, axis=0)).prod(axis=1) == 2).all()
        assert tour.index(tour[first]) == first
    top, left = (max(0, index - 20) for index in tour[0])
    window = tour.grid(slice(top, top + 50), slice(left, left + 50))
    assert all(tour[window[r, c] - 1] == (top + r, left + c) for r, c in np.ndindex(*window.shape))
    with pytest.raises(kt.LimitError, match="memory"):
        tour.grid()


def test_seeds_give_different_tours_and_repeat():
    for board in ("8x8", "7x7", "30x30"):
        tours = [tuple(kt.solve(board, seed=seed)) for seed in range(12)]
        assert len(set(tours)) == 12
        assert tuple(kt.solve(board, seed=5)) == tours[5]


@pytest.mark.parametrize(
    ("board", "options", "kind"),
    [
        ("5x5", {"closed": True}, "colours"),
        ("5x5", {"start": "b1"}, "colours"),
        ("4x50", {"closed": True}, "cut"),
        ("9x4", {"start": "b3"}, "cut"),
        ("2x9", {}, "unreachable"),
        ("3x3", {}, "unreachable"),
        ("4x4", {}, "cut"),
        ("999999999x999999999", {"closed": True}, "colours"),
        ("8x8", {"piece": "bishop"}, "unreachable"),
        ("8x8", {"piece": "pawn"}, "unreachable"),
    ],
)
def test_reasons(board, options, kind):
    with pytest.raises(kt.NoTour) as caught:
        kt.solve(board, **options)
    assert caught.value.reason.kind == kind
    assert caught.value.reason.squares


def test_a_tour_is_a_sequence():
    tour = kt.solve("8x8", closed=True, start="a1")
    assert (tour[0], len(tour), tour.index((7, 0)), tour.closed) == ((7, 0), 64, 0, True)
    assert tour[::-1] == list(reversed(tour)) == list(tour)[::-1]
    assert "h8" in tour and (8, 8) not in tour
    with pytest.raises(IndexError):
        tour[64]


def test_the_main_job_compiles_nothing(tmp_path):
    code = (
        "import sys; from knightstour.cli.main import run;"
        "codes = [run(line.split()) for line in ('solve 8 -o t.json', 'solve 3x6', 'verify t.json', "
        "'draw t.json -o t.svg', 'starts 5')]; sys.exit(codes != [0, 1, 0, 0, 0] or 'numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True).returncode == 0
