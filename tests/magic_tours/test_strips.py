"""The pieces of the search on the chessboard leave no tour out."""

import json
from pathlib import Path

import numpy as np
import pytest

import knightstour as kt
from knightstour.magic_tours import strips

CATALOGUE = Path(__file__).parents[2] / "docs/records/magic-8x8.jsonl"


def moves_of(runs):
    return frozenset(frozenset(move) for run in runs for move in zip(run, run[1:], strict=False))


@pytest.fixture(scope="module")
def pieces_by_edge():
    return {moves_of(runs): piece for piece, runs in enumerate(strips._edges())}


def is_recovered(grid, pieces_by_edge):
    """Whether some piece has the diagram of an image of the tour, and gives that image back from its sums."""
    turned = [np.rot90(side, turns) for side in (grid - 1, grid.T - 1) for turns in range(4)]
    for image in (image if image[0, 0] % 2 == 0 else 63 - image for image in turned):
        path = image.ravel().argsort().tolist()
        inside = frozenset(move for move in moves_of([path]) if max(move) < 24)
        ends = [divmod(square, 8) for square in (path[0], path[-1])]
        depths = [sorted(abs(end[axis] - side) for end in ends) for axis in (0, 1) for side in (0, 7)]
        if depths[0] < max(depths):
            continue
        needs = np.concatenate([(image // 2).sum(axis=1), (image // 2).sum(axis=0)])
        piece = pieces_by_edge.get(frozenset(move for move in inside if min(move) < 8))
        if piece is not None:
            (runs,) = (runs for runs in strips.diagrams(piece) if moves_of(runs) == inside)
            return any(np.array_equal(found, path) for found in strips.completions(runs, needs))
    return False


@pytest.mark.parametrize("seed", range(12))
def test_a_random_tour_is_found_from_its_own_sums(seed, pieces_by_edge):
    tour = kt.solve("8x8", seed=seed, closed=seed % 4 == 0)
    assert is_recovered(tour.grid(), pieces_by_edge)
