"""A tour of each separate part of a shape."""

import itertools

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.solving.best import annealing


def blocks(shape, *boxes):
    """A board of rectangles, each given as top, left, height and width."""
    holes = np.ones(shape, bool)
    for top, left, height, width in boxes:
        holes[top : top + height, left : left + width] = False
    return kt.Board(shape, holes=holes)


def drawing(tours):
    return {frozenset(line) for tour in tours for line in itertools.pairwise([*tour, tour[0]])}


# A knight could hop between the blocks. Under the second lie a 2x2 speck and a single square.
WORD = blocks((8, 13), (0, 0, 6, 6), (0, 7, 5, 6), (6, 7, 2, 2), (7, 12, 1, 1))


def test_each_part_has_its_own_tour_and_specks_are_dropped():
    tours = kt.solve(WORD, parts=True, closed=True)
    assert [len(tour) for tour in tours] == [36, 30]
    assert brute.is_tour(brute.moves((6, 6)), tours[0], closed=True)
    assert brute.is_tour(brute.moves((5, 6)), [(row, column - 7) for row, column in tours[1]], closed=True)
    assert tours.dropped == ((6, 7), (6, 8), (7, 7), (7, 8), (7, 12))


def test_squares_that_touch_at_a_corner_are_one_part():
    assert len(kt.solve(blocks((4, 4), (0, 0, 2, 2), (2, 2, 2, 2)), piece="king", parts=True)) == 1


def test_a_large_part_with_no_tour_is_dropped_from_only_if_asked():
    board = blocks((6, 12), (0, 0, 6, 6), (0, 7, 5, 5))
    with pytest.raises(kt.NoTour):
        kt.solve(board, parts=True, closed=True)
    tours = kt.solve(board, parts=True, closed=True, trim=True)
    assert ([len(tour) for tour in tours], len(tours.dropped)) == ([36, 24], 1)


def test_specks_alone_have_no_tour():
    with pytest.raises(kt.NoTour, check=lambda proof: proof.reason.kind == "too-small"):
        kt.solve(blocks((4, 9), (0, 0, 4, 4), (0, 5, 2, 2)), parts=True)


def test_ends_and_moves_bind_their_own_part():
    first, second = kt.solve(WORD, parts=True, start="1,1", end="0,7", require=["0,9-1,11"])
    assert (first[0], second[-1]) == ((1, 1), (0, 7))
    assert abs(second.index((0, 9)) - second.index((1, 11))) == 1
    with pytest.raises(kt.InputError):
        kt.solve(WORD, parts=True, require=["0,5-1,7"])
    with pytest.raises(kt.NoTour):
        kt.solve(WORD, parts=True, start="6,7")


@pytest.mark.parametrize(("symmetry", "turn"), [("half-turn", 2), ("quarter-turn", 1)])
def test_a_symmetry_is_that_of_the_whole_drawing(monkeypatch, symmetry, turn):
    monkeypatch.setattr(annealing, "FIXED_STEPS", 20_000)
    arms = [(0, 0, 5, 7), (0, 13, 7, 5), (13, 11, 5, 7), (11, 0, 7, 5)]
    board = blocks((18, 18), (6, 6, 6, 6), *arms)
    tours = kt.solve(board, parts=True, closed=True, trim=True, symmetry=symmetry, fewest="turns")
    turned = drawing(tours)
    for _ in range(turn):
        turned = {frozenset((column, 17 - row) for row, column in line) for line in turned}
    assert (len(tours), turned) == (5, drawing(tours))
    assert tours.score == sum(kt.verify(tour).turns for tour in tours)
    assert set(tours.dropped) == {square for tour in tours for square in tour.dropped}


def test_the_command_lists_the_tours(cli, tmp_path):
    file = tmp_path / "word.txt"
    file.write_text("\n".join("".join("#" if hole else "." for hole in row) for row in WORD.holes))
    found = cli("solve", file, "--parts", "--hole", "#", "--json").json
    assert found["status"] == "found"
    assert [len(tour["path"]) for tour in found["tours"]] == [36, 30]
    assert len(found["dropped"]) == 5


def test_a_reason_names_the_squares_of_the_whole_board():
    with pytest.raises(kt.NoTour) as impossible:
        kt.solve(blocks((7, 13), (0, 0, 6, 6), (2, 8, 5, 5)), parts=True, start="2,9")
    assert (impossible.value.request.board.shape, impossible.value.request.start) == ((7, 13), (2, 9))


def test_a_part_may_wrap_round_a_cylinder():
    board = blocks((2, 7), (0, 0, 2, 1), (0, 3, 2, 1), (0, 6, 2, 1)).replace(topology="cylinder")
    tours = kt.solve(board, piece="wazir", parts=True)
    assert [set(tour) for tour in tours] == [{(0, 0), (1, 0), (0, 6), (1, 6)}, {(0, 3), (1, 3)}]
    assert all(kt.verify(tour.as_json()).valid for tour in tours)
