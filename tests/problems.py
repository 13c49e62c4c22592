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


def random_mix(rng, symmetry=None, closed=None):
    """A small board, the keywords for a random mix of rules on it, and its graph.

    Most rules are read off a real tour, as random ones would seldom leave any.
    """
    while True:
        shape = rng.choice(
            [(2, 3), (2, 4), (3, 3), (3, 4), (4, 3), (2, 6), (4, 4), (4, 4), (3, 6), (4, 5), (5, 2)]
        )
        piece = rng.choice(
            ["wazir", "wazir", "wazir", "king", "knight", "rook", "0,1+1,2", "0,2+1,2", "pawn"]
        )
        topology = rng.choice(["flat"] * 5 + ["cylinder", "torus", "mobius"])
        holes = rng.sample(list(itertools.product(*map(range, shape))), rng.choice([0, 0, 0, 1]))
        holes += [(shape[0] - 1 - row, shape[1] - 1 - column) for row, column in holes]
        graph = brute.moves(shape, piece, topology, holes)
        if max(sum(map(len, graph.values())) / len(graph) - 1, 1) ** len(graph) <= 1e6 / len(
            graph
        ) ** 1.3 or ((piece, topology) == ("wazir", "flat")):
            break
    board = kt.Board(shape, holes=holes, topology=topology)
    symmetry = symmetry or rng.choice(
        [None] * 5 + ["half-turn", "half-turn", "mirror", "mirror", "quarter-turn", "eulerian", "bergholtian"]
    )
    if closed is None:
        closed = rng.random() < 0.5 or symmetry in ("eulerian", "bergholtian")
    halves = rng.random() < 0.25 and shape != (3, 3) and len(graph) > 4
    moves = sorted({tuple(sorted((square, other))) for square in graph for other in graph[square]})
    some = list(itertools.islice(brute.tours(graph, closed), 60))
    fitting = [path for path in some if brute.has_symmetry(graph, board, path, symmetry)] or some
    model = rng.choice(fitting) if fitting and rng.random() < 0.8 else rng.sample(list(graph), len(graph))
    used = [move for move in moves if frozenset(move) in brute.moves_of(model, closed)]
    unused = [move for move in moves if move not in used]
    steps = rng.choice(
        [[], [], [], [1], [len(graph)], [1, 2, 3], [1, len(graph)], rng.sample(range(1, len(graph) + 1), 2)]
    )
    keywords = {"piece": piece, "closed": closed, "symmetry": symmetry, "halves": halves}
    for name, likely in (("require", used), ("forbid", unused)):
        pool = likely if rng.random() < 0.8 else moves
        keywords[name] = rng.sample(pool, min(len(pool), rng.choice([0, 0, 1, 1, 2, 3])))
    return board.replace(clues={step: model[step - 1] for step in steps}), keywords, graph
