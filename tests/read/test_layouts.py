"""Random tours, right and wrong, in random layouts: the same path and the same first mistake come back."""

import random

import brute
import layouts
import numpy as np
from hypothesis import given, settings, strategies as st

import knightstour as kt

SHAPES = [(3, 4), (4, 3), (3, 7), (4, 5), (5, 5), (5, 6), (6, 5), (6, 6), (7, 7), (8, 8), (10, 3), (10, 11)]


def random_path(rng):
    shape = rng.choice(SHAPES)
    path = list(kt.solve(shape, seed=rng.randrange(1000)))
    return shape, path[:: rng.choice([1, -1])]


def first_illegal_step(path, graph):
    return next((step + 1 for step in range(1, len(path)) if path[step] not in graph[path[step - 1]]), None)


def swap_two(path, rng):
    one, other = rng.sample(range(len(path)), 2)
    path[one], path[other] = path[other], path[one]


def check_grid(rng):
    shape, path = random_path(rng)
    graph = brute.moves(shape)
    if rng.random() < 0.3 and len(path) > 24:
        del path[-rng.randint(1, 2) :]  # These squares become holes.
    mistake = rng.choice([None, "swap", "repeat"] if len(path) > 12 else [None])
    if mistake == "swap":
        swap_two(path, rng)
    grid = np.zeros(shape, int)
    grid[tuple(np.array(path).T)] = range(1, len(path) + 1)
    expected, first = first_illegal_step(path, graph), rng.randint(0, 1)
    if mistake == "repeat":
        lost, repeated = rng.sample(range(2, len(path)), 2)
        grid[path[lost - 1]], expected = repeated, min(lost, repeated)
    if expected == 2:
        first = 1  # A 0 that leads nowhere may as well be a square with no step.
    data = layouts.framed(layouts.grid_text(grid, first, rng), shape, rng)
    verdict = kt.verify(data, hole="# * X blank")
    assert (verdict.errors[0].step if verdict.errors else None) == expected, (data, verdict, verdict.reading)
    assert verdict.shape == shape, data
    if mistake != "repeat":
        assert verdict.path.tolist() == [list(square) for square in path], data


def check_list(rng):
    shape, path = random_path(rng)
    if rng.random() < 0.5 and len(path) > 12:
        swap_two(path, rng)
    graph = brute.moves(shape)
    returns = path[0] in graph[path[-1]] and rng.random() < 0.5
    data = layouts.framed(layouts.list_text(path + path[:returns], shape, rng), shape, rng)
    verdict = kt.verify(data)
    assert verdict.path.tolist() == [list(square) for square in path], (data, verdict.reading)
    assert (verdict.errors[0].step if verdict.errors else None) == first_illegal_step(path, graph), data


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32))
def test_grids_read_back(seed):
    check_grid(random.Random(seed))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 2**32))
def test_move_lists_read_back(seed):
    check_list(random.Random(seed))
