"""The pieces of the search on the chessboard leave no tour out."""

import itertools

import networkx as nx
import numpy as np
import pytest

import knightstour as kt
from knightstour.magic_tours import strips
from knightstour.magic_tours.bottom_row import bottom_row, can_follow


def moves_of(runs):
    return frozenset(frozenset(move) for run in runs for move in itertools.pairwise(run))


def mirrored(runs):
    return moves_of([square ^ 7 for square in run] for run in runs)


@pytest.fixture(scope="module")
def edges():
    return {moves_of(runs): edge for edge, runs in enumerate(strips._edges())}


def place_in_the_work(grid, edges):
    """The image of the tour that the search seeks, with steps from 0, and its edge and diagram."""
    turned = [np.rot90(side, turns) for side in (grid - 1, grid.T - 1) for turns in range(4)]
    for image in (image if image[0, 0] % 2 == 0 else 63 - image for image in turned):
        path = image.ravel().argsort().tolist()
        inside = frozenset(move for move in moves_of([path]) if max(move) < 24)
        ends = [divmod(square, 8) for square in (path[0], path[-1])]
        depths = [sorted(abs(end[axis] - side) for end in ends) for axis in (0, 1) for side in (0, 7)]
        if depths[0] < max(depths):
            continue
        edge = edges.get(frozenset(move for move in inside if min(move) < 8))
        is_own_mirror = edge is not None and moves_of(strips._edges()[edge]) == mirrored(
            strips._edges()[edge]
        )
        if edge is not None and not (is_own_mirror and image[0, 0] + image[0, 7] > 63):
            (runs,) = (runs for runs in strips.diagrams(edge) if moves_of(runs) == inside)
            return image.ravel(), edge, runs
    raise AssertionError("no piece holds the tour")


def is_found(steps, edge, runs, pinned):
    """Whether the piece that should hold the tour gives it back, when the targets are the tour's own sums.

    To save time, the `pinned` longest runs are placed only as the tour has them.
    """
    numbered = (steps[list(run)] for run in sorted(runs, key=len, reverse=True))
    own = [1 << int(run.min() // 2 * 2 + (run[0] > run[-1])) for run in numbered]
    (first,) = (
        placings for its_edge, placings in strips.ByStrips().pieces if its_edge == edge and placings & own[0]
    )
    halves = steps.reshape(8, 8) // 2
    needs = np.concatenate([halves.sum(axis=1), halves.sum(axis=0)])
    paths = strips.completions(runs, needs, [first & own[0], *own[1:pinned]] if pinned else [first])
    return any(np.array_equal(path, steps.argsort()) for path in paths)


@pytest.mark.parametrize("seed", range(40))
def test_a_random_tour_is_found_from_its_own_sums(seed, edges):
    tour = kt.solve("8x8", seed=seed, start=divmod(seed * 11 % 64, 8), closed=seed % 4 == 0)
    assert is_found(*place_in_the_work(tour.grid(), edges), pinned=0 if seed < 8 else 2)


def test_every_known_class_is_found_in_its_piece(edges):
    for entry in [*kt.gallery(catalogue=True), kt.gallery("beverley"), kt.gallery("jaenisch")]:
        assert is_found(*place_in_the_work(entry.tour.grid(), edges), pinned=3), entry.name


def test_the_bottom_row_is_judged_as_by_listing_every_sum():
    random, verdicts = np.random.default_rng(0), []
    for _ in range(60):
        taken = {int(first) + at for first in random.choice(range(0, 61, 4), 7, False) for at in range(3)}
        choices = {(0, 0, 0, -2)}  # How many even steps and odd ones, their sum, and the last.
        for step in (step for step in range(64) if taken.isdisjoint(range(step - 2, step + 3))):
            longer = [
                (a + 1 - step % 2, b + step % 2, c + step, step) for a, b, c, d in choices if d < step - 1
            ]
            choices |= {choice for choice in longer if max(choice[:2]) <= 4}
        verdicts.append(any(choice[:3] == (4, 4, 252) for choice in choices))
        bits = np.uint64(sum(1 << step for step in taken)).astype(np.int64)
        # The second answer comes from the table of known ones.
        assert [can_follow(bottom_row(252), bits) for _ in range(2)] == [verdicts[-1]] * 2
    assert 5 < sum(verdicts) < 55


def test_a_class_that_two_pieces_find_counts_once(edges, monkeypatch, tmp_path):
    places = (place_in_the_work(entry.tour.grid(), edges) for entry in kt.gallery(catalogue=True))
    steps, edge, runs = next(place for place in places if len(place[2]) == 4)
    piece = edge, 3 << int(steps[list(max(runs, key=len))].min()) // 2 * 2
    monkeypatch.setattr(strips, "diagrams", lambda _: [runs])
    monkeypatch.setattr(strips.ByStrips, "__init__", lambda self: setattr(self, "pieces", [piece] * 2))
    found = kt.magic("8x8", all=True, checkpoint=tmp_path)
    count = kt.magic("8x8", count=True, checkpoint=tmp_path)
    assert (count.classes, count.numberings) == (len(found), 16 * len(found))
    known = [entry.tour.path().tolist() for entry in kt.gallery(catalogue=True)]
    assert all(tour.path().tolist() in known for tour in found)


def test_the_edges_are_all_there_up_to_the_mirror(edges):
    near = [[b for b in range(24) if abs(b // 8 * (b % 8 - a)) == 2] for a in range(8)]
    expected = set()
    for choice in itertools.product(*(itertools.combinations(squares, 2) for squares in near)):
        graph = nx.Graph((a, b) for a, pair in enumerate(choice) for b in pair)
        if max(degree for _, degree in graph.degree) == 2 and nx.is_forest(graph):
            expected.add(moves_of(graph.edges))
    assert set(map(mirrored, edges)) | set(edges) == expected
