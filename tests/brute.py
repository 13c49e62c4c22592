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


def moves_of(path, closed):
    return frozenset(map(frozenset, itertools.pairwise([*path, *path[:closed]])))


def moved(drawing, image):
    return frozenset(frozenset(image(*square) for square in move) for move in drawing)


def motions(shape, name):
    """The turns or reflections with this name, as functions of a row and a column."""
    m, n = shape[0] - 1, shape[1] - 1
    if name == "mirror":
        diagonals = [lambda r, c: (c, r), lambda r, c: (n - c, m - r)]
        return [lambda r, c: (m - r, c), lambda r, c: (r, n - c), *(diagonals if m == n else [])]
    if name == "quarter-turn":
        return [lambda r, c: (c, n - r), lambda r, c: (n - c, r)] if m == n else []
    return [lambda r, c: (m - r, n - c)]


def closes(graph, path, forbid=()):
    return len(path) > 2 and path[0] in graph[path[-1]] and {path[0], path[-1]} not in map(set, forbid)


def has_symmetry(graph, board, path, name, forbid=()):
    """Whether a motion keeps the drawing, which is a loop if it can be. With no name, anything will do."""
    if name is None:
        return True
    drawing = moves_of(path, closes(graph, path, forbid))
    for image in motions(board.shape, name):
        if {image(*square) for square in graph} == set(graph) and moved(drawing, image) == drawing:
            shifts = (
                image(*path[0]) == path[len(path) // 2]
                and image(*path[1 % len(path)]) == path[(len(path) // 2 + 1) % len(path)]
            )
            if {"eulerian": shifts, "bergholtian": not shifts}.get(name, True):
                return True
    return False


def ruled_tours(graph, board, closed, require, forbid, halves, **_):
    """The numberings that obey the board's clues and every rule but a symmetry."""
    banned, wanted = set(map(frozenset, forbid)), set(map(frozenset, require))
    allowed = {a: [b for b in graph[a] if frozenset((a, b)) not in banned] for a in graph}
    paths = [path for path in tours(allowed, closed, board.clues) if wanted <= moves_of(path, closed)]
    if not halves:
        return paths
    axis = 0 if board.shape[0] % 2 == 0 else 1
    top = {square for square in graph if square[axis] < board.shape[axis] // 2}
    top_first = all((square in top) == (step <= len(top)) for step, square in board.clues.items())
    first = top if top_first else set(graph) - top
    return [path for path in paths if set(path[: len(first)]) == first]
