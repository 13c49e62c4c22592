"""Exact distributions, against the brute force's tours as `verify` measures them."""

import itertools
import random
from collections import Counter

import brute
import numpy as np
from problems import random_puzzle

import knightstour as kt
from knightstour.check import measures
from knightstour.counting.splits import count_by_score
from knightstour.model.request import Request
from knightstour.runtime.clock import Clock
from knightstour.solving.best.scoring import MEASURES
from knightstour.sweep.engine import Engine, Resources


def measured(board, tour, closed, measure):
    if measure == "crossings":
        return measures.crossings(board, np.array(tour), closed)
    angles = measures.angles(board, np.array(tour), closed)
    return sum(angles.values()) - angles["straight"] if measure == "turns" else angles[measure.split("-")[0]]


def test_distributions_match_the_brute_force():
    rng, with_tours, engine = random.Random(3), 0, Engine(Resources(2, 2**40), Clock())
    while with_tours < 60:
        board, piece, closed, graph = random_puzzle(rng, 10)
        if board.topology != "flat" or len(board.shape) > 2:
            continue
        moves = [(one, other) for one in graph for other in graph[one]]
        if rng.random() < 0.4 and (tour := next(brute.tours(graph, closed), None)):
            steps = [*range(1, rng.randint(1, 4)), *range(board.size - rng.randint(-1, 1), board.size + 1)]
            board = board.replace(clues={step: tour[step - 1] for step in steps if 1 <= step <= board.size})
        if len(moves) > 1:
            required, forbidden = (rng.sample(moves, rng.choice([0, 0, 1, 2])) for _ in range(2))
            board = board.replace(required=required, forbidden=forbidden)
        tours = []
        for tour in brute.tours(graph, closed, board.clues):
            if closed and not board.clues and tour[0] != min(graph):
                continue
            made = {tuple(sorted(move)) for move in itertools.pairwise(tour + tour[:1] * closed)}
            if made >= set(board.required) and not made & set(board.forbidden):
                tours.append(tour)
        if len(tours) < 300:
            measure, request = rng.choice(MEASURES), Request(board, kt.Piece.parse(piece), closed)
            loops = [brute.closes(graph, tour, board.forbidden) for tour in tours]
            expected = Counter(measured(board, *drawn, measure) for drawn in zip(tours, loops, strict=True))
            assert count_by_score(request, measure, engine) == expected, (request, measure)
            with_tours += bool(tours)


def test_the_crossings_of_every_loop_of_5x6():
    board = kt.Board((5, 6))
    loops = kt.tours(board, closed=True)
    expected = Counter(measured(board, loop.path(), True, "crossings") for loop in loops)
    assert expected.total() == 16
    assert kt.count(board, closed=True, by="crossings").distribution == expected
