"""A brute force that shares no code with the package: slow, short and plainly right."""

import itertools

LEAPS = {
    "knight": [(1, 2)],
    "wazir": [(0, 1)],
    "rook": [(0, 1)],
    "ferz": [(1, 1)],
    "bishop": [(1, 1)],
    "camel": [(1, 3)],
    "zebra": [(2, 3)],
    "giraffe": [(1, 4)],
    "antelope": [(3, 4)],
    "fiveleaper": [(0, 5), (3, 4)],
}


def directions(piece, axes):
    if piece == "pawn":
        return {(0,) * (axes - 2) + (-1, 0)}
    if piece in ("king", "queen"):
        return set(itertools.product((-1, 0, 1), repeat=axes)) - {(0,) * axes}
    leaps = LEAPS.get(piece) or [tuple(map(int, leap.split(","))) for leap in piece.split("+")]
    return {
        tuple(sign * distance for sign, distance in zip(signs, order, strict=True))
        for leap in leaps
        for order in itertools.permutations(leap + (0,) * (axes - len(leap)))
        for signs in itertools.product((1, -1), repeat=axes)
    }


def land(point, shape, topology):
    *others, column = point
    while topology != "flat" and not 0 <= column < shape[-1]:
        column += shape[-1] if column < 0 else -shape[-1]
        if topology in ("mobius", "klein"):
            others[0] = shape[0] - 1 - others[0]
    if topology in ("torus", "klein"):
        others = [index % side for index, side in zip(others, shape, strict=False)]
    return (*others, column)


def moves(shape, piece="knight", topology="flat", holes=()):
    """For each square, the sorted squares one move away."""
    squares = set(itertools.product(*map(range, shape))) - set(holes)
    reach = 2 * len(squares) + 2 if piece in ("queen", "rook", "bishop") else 1
    graph = {}
    for square in sorted(squares):
        found = set()
        for direction in directions(piece, len(shape)):
            for leaps in range(1, reach + 1):
                goal = land([a + leaps * d for a, d in zip(square, direction, strict=True)], shape, topology)
                if goal not in squares:
                    break
                found.add(goal)
        graph[square] = sorted(found - {square})
    return graph


def tours(graph, closed=False, clues=None):
    """Every numbering of the board that is a tour, in lexicographic order."""
    clues = clues or {}
    step_of = {square: step for step, square in clues.items()}

    def extend(path):
        if len(path) == len(graph):
            if not closed or (len(path) >= 3 and path[0] in graph[path[-1]]):
                yield tuple(path)
            return
        step = len(path) + 1
        for square in graph[path[-1]] if path else graph:
            if square not in path and clues.get(step, square) == square and step_of.get(square, step) == step:
                yield from extend([*path, square])

    return extend([])


def is_tour(graph, path, closed=False):
    path = [tuple(square) for square in path]
    steps = itertools.pairwise(path + path[:1] * closed)
    return sorted(path) == sorted(graph) and all(goal in graph[origin] for origin, goal in steps)
