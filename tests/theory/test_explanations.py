"""Reasons name what they count, and the witness of weights is sound."""

import random

import brute
import pytest
from problems import random_puzzle

import knightstour as kt
from knightstour.check.problem import Problem, Witness
from knightstour.check.witnesses import confirm
from knightstour.model.graph import move_graph


def reason(board, **options):
    with pytest.raises(kt.NoTour) as caught:
        kt.solve(board, **options)
    return caught.value.reason


def test_a_crowded_reason_names_every_neighbour():
    crowded, moves = reason("8x8", piece="zebra"), brute.moves((8, 8), "zebra")
    neighbours = {kt.Board("8x8").name(other) for square in crowded.squares for other in moves[square]}
    assert crowded.kind == "crowded"
    assert all(name in crowded.text.partition("Their neighbours")[2] for name in neighbours)


def test_no_weights_refute_a_board_that_has_a_tour():
    rng, refuted = random.Random(8), 0
    for _ in range(100):
        board, piece, closed, moves = random_puzzle(rng, 9, clues=False)
        problem = Problem(move_graph(board, kt.Piece.parse(piece)).undirected(), closed)
        for _ in range(10):
            weights = tuple(rng.randint(0, 1) * rng.randint(1, 2) for _ in moves)
            if confirm(problem, Witness("weights", tuple(range(board.size)), weights)):
                assert next(brute.tours(moves, closed), None) is None
                refuted += 1
    assert refuted > 10


@pytest.mark.parametrize(
    ("board", "options"),
    [
        ("28x28", {"piece": "4,7"}),
        ("6x40", {"piece": "giraffe", "topology": "cylinder", "closed": True}),
    ],
)
def test_weights_decide_leaper_boards_too_large_for_the_exhaustive_search(board, options):
    found = reason(board, **options)
    assert found.kind == "weights"
    assert len(found.as_json()["weights"]) == len(found.squares)
