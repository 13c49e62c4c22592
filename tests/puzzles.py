"""Seeded random puzzles, each with its move graph from the brute force."""

import itertools
import math

import brute

import knightstour as kt

PIECES = ["knight"] * 5 + [
    "king",
    "wazir",
    "wazir",
    "rook",
    "queen",
    "bishop",
    "pawn",
    "zebra",
    "0,2+1,2",
    "0,1+1,2",
]


def random_puzzle(rng, most, clues=True):
    """A board of at most `most` squares, a piece, whether the tour is closed, and the graph."""
    while True:
        shape = tuple(rng.randint(1, 5) for _ in range(rng.choice([2] * 6 + [3])))
        squares = list(itertools.product(*map(range, shape)))
        holes = rng.sample(squares, min(rng.choice([0, 0, 1, 2, 4]), len(squares) - 1))
        size = math.prod(shape) - len(holes)
        topology = rng.choice(["flat", "flat", "cylinder", "torus"] + ["mobius", "klein"] * (len(shape) == 2))
        piece = rng.choice(PIECES)
        if size > most or (size < most // 2 and rng.random() < 0.8):
            continue
        graph = brute.moves(shape, piece, topology, holes)
        branching = sum(map(len, graph.values())) / size
        if most < 20 and max(branching - 1, 1) ** size > 3e5:  # Too many paths for the brute force.
            continue
        steps = [step for step in {1, size} if rng.random() < 0.35]
        steps += rng.sample(range(1, size + 1), min(size, rng.choice([0, 0, 0, 1, 2])))
        fixed = dict(zip(set(steps), rng.sample(list(graph), size), strict=False)) if clues else {}
        return kt.Board(shape, holes=holes, topology=topology, clues=fixed), piece, rng.random() < 0.4, graph
