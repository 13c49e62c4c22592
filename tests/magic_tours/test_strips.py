"""The pieces of the search on the chessboard leave no tour out."""

import itertools

import networkx as nx
import numpy as np
import pytest

import knightstour as kt
from knightstour.magic_tours import strips


def moves_of(runs):
    return frozenset(frozenset(move) for run in runs for move in itertools.pairwise(run))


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
        if edge is not None:
            (runs,) = (runs for runs in strips.diagrams(edge) if moves_of(runs) == inside)
            return image.ravel(), edge, runs
    raise AssertionError("no piece holds the tour")


def is_found(steps, edge, runs):
    """Whether the piece that should hold the tour gives it back, when the targets are the tour's own sums."""
    placing = 0
    if len(runs) >= 4:
        fifth = steps[list(sorted(runs, key=len, reverse=True)[-4])]
        placing = int(fifth.min() // 2 * 2 + (fifth[0] > fifth[-1]))
    (fifths,) = (fifths for own, fifths in strips.ByStrips().pieces if own == edge and fifths >> placing & 1)
    halves = steps.reshape(8, 8) // 2
    paths = strips.completions(runs, np.concatenate([halves.sum(axis=1), halves.sum(axis=0)]), fifths)
    return any(np.array_equal(path, steps.argsort()) for path in paths)


@pytest.mark.parametrize("seed", range(24))
def test_a_random_tour_is_found_from_its_own_sums(seed, edges):
    tour = kt.solve("8x8", seed=seed, start=divmod(seed * 11 % 64, 8), closed=seed % 4 == 0)
    assert is_found(*place_in_the_work(tour.grid(), edges))


def test_every_known_class_is_found_in_its_piece(edges, monkeypatch):
    """Their diagrams are the dearest of all, so the test keeps only the heads that agree with the tour."""
    all_placings = strips._placings

    def near_the_tour(runs, first, stop):
        found = all_placings(runs, first, stop)
        for run in np.flatnonzero(runs.lengths[:4]) if first == 0 else ():
            lowest = steps[runs.squares[run, : runs.lengths[run]]].min()
            found = found[runs.lowest[run, found >> 8 * run & 63] == lowest]
        return found

    monkeypatch.setattr(strips, "_placings", near_the_tour)
    for entry in [*kt.gallery(catalogue=True), kt.gallery("beverley"), kt.gallery("jaenisch")]:
        steps, edge, runs = place_in_the_work(entry.tour.grid(), edges)
        assert is_found(steps, edge, runs), entry.name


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
    mirrored = {moves_of((a ^ 7, b ^ 7) for a, b in moves) for moves in edges}
    assert mirrored | set(edges) == expected
