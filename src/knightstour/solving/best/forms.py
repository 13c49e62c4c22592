"""The forms that a tour can take under a request's rules. Every tour that obeys them has one.

With no symmetry, a tour is a loop, or a path whose ends are not a move apart. A symmetry either shifts a
loop along, or reverses a loop or a path, and then half of the tour says everything.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.request import Request
from knightstour.model.rules import LOOP_SYMMETRIES
from knightstour.solving.closing import turned
from knightstour.theory.symmetries import Symmetry, named_symmetries


@dataclass(frozen=True, eq=False)
class Form:
    """`powers` holds the identity, the symmetry, the symmetry twice and so on, as rows of vertices.

    If the tour folds into a path, that runs from one of `starts` to one of `stops`, or their images.
    """

    powers: Ints
    closed: bool
    required: Ints  # Rows of two vertices: the moves that the request or its clues ask for.
    starts: Ints | None = None
    stops: Ints | None = None


def refuse_loose_clues(request: Request) -> None:
    """Clues that run on from an end are required moves. Any other would need a search of its own."""
    steps, size = set(request.board.clues), request.board.size
    head = next(step for step in range(1, size + 2) if step not in steps)
    tail = next(step for step in range(size, -1, -1) if step not in steps)
    if loose := [step for step in sorted(steps) if head < step < tail]:
        raise InputError(
            "the search for the best tour takes a start, an end and a played path, but no clue that "
            f"stands apart from them, as step {loose[0]} does"
        )


def forms_of(request: Request, graph: MoveGraph, clock: Clock) -> Iterator[Form]:
    size, clues = len(graph), _clues(request, graph)
    runs = [
        (vertex, clues[(place + 1) % size]) for place, vertex in clues.items() if (place + 1) % size in clues
    ]
    loop_moves = np.concatenate([graph.required, np.array(runs, np.int64).reshape(-1, 2)])
    ends = [clues.get(0), clues.get(size - 1)]
    path_moves = loop_moves if None in ends else loop_moves[:-1]  # The last of the runs joins the two ends.
    may_be_open = not request.closed and request.symmetry not in LOOP_SYMMETRIES
    for symmetry in _symmetries(request, size, clock):
        powers = symmetry.powers()
        if len(powers) == 1:
            if may_be_open:
                starts, stops = (np.arange(size) if end is None else np.array([end]) for end in ends)
                yield Form(powers, False, path_moves, starts, stops)
            yield Form(powers, True, loop_moves)
            continue
        if request.symmetry != "bergholtian" and (powers[1:] != powers[0]).all():
            yield Form(powers, True, loop_moves)
        if request.symmetry != "eulerian" and len(powers) == 2:
            yield from _reversed_loop(graph, powers, loop_moves)
            if may_be_open:
                yield from _reversed_path(graph, powers, path_moves, ends)


def _clues(request: Request, graph: MoveGraph) -> dict[int, int]:
    return {step - 1: graph.vertex(square) for step, square in request.board.clues.items()}


def _symmetries(request: Request, size: int, clock: Clock) -> list[Symmetry]:
    if request.symmetry is None:
        return [Symmetry(np.arange(size))]
    graph = move_graph(request.board.replace(forbidden=()), request.piece, clock)
    return named_symmetries(graph, "half-turn" if request.symmetry in LOOP_SYMMETRIES else request.symmetry)


def _pivots(graph: MoveGraph, image: Ints, required: Ints) -> tuple[Ints, Ints]:
    """Where a reversed tour has to turn round, and the squares a move from their image, where it can."""
    vertices = np.arange(len(graph))
    hinged = required[image[required[:, 0]] == required[:, 1]].min(axis=1)
    return np.union1d(vertices[image == vertices], hinged), vertices[graph.has(vertices, image)]


def _reversed_loop(graph: MoveGraph, powers: Ints, required: Ints) -> Iterator[Form]:
    certain, hinges = _pivots(graph, powers[1], required)
    if len(certain) <= 2:
        starts, stops = (certain[end : end + 1] if end < len(certain) else hinges for end in (0, 1))
        yield Form(powers, True, required, starts, stops)


def _reversed_path(graph: MoveGraph, powers: Ints, required: Ints, ends: list[int | None]) -> Iterator[Form]:
    image, (start, end) = powers[1], ends
    certain, hinges = _pivots(graph, image, required)
    starts = np.setdiff1d(np.arange(len(graph)), np.union1d(certain, hinges))
    if start is not None:
        starts = starts[starts == start]
    if end is not None:
        starts = starts[starts == image[end]]
    if len(certain) <= 1:
        yield Form(powers, False, required, starts, certain if len(certain) else hinges)


def ordered(request: Request, graph: MoveGraph, moves: Ints) -> Ints:
    """The vertices of the loop or path that these moves make, from where the request wants it to begin."""
    order, clues = _traced(len(graph), moves), _clues(request, graph)
    is_loop = len(moves) == len(graph)
    # An open request's required moves must come between its first square and its last.
    uncut = set() if request.closed else set(map(frozenset, graph.required.tolist()))
    for way in (order, order[::-1]):
        ways: Iterator[Ints] = iter([way])
        if is_loop and clues:
            ways = iter([turned(way, clues[min(clues)], min(clues))])
        elif is_loop:
            cuts = (place for place in range(len(way)) if frozenset(way[[place - 1, place]]) not in uncut)
            ways = (np.roll(way, -cut) for cut in cuts)
        for path in ways:
            if frozenset(path[[0, -1]]) not in uncut and (path[list(clues)] == list(clues.values())).all():
                return path
    raise AssertionError(f"no direction of the best {request} fits its rules. Please report this.")


def _traced(size: int, moves: Ints) -> Ints:
    """Each vertex holds the sum of its neighbours, so the next is that sum less the one before."""
    total = np.zeros(size, np.int64)
    np.add.at(total, moves.ravel(), moves[:, ::-1].ravel())
    sums = total.tolist()
    if len(moves) == size:
        before, here = moves[0, ::-1].tolist()
    else:
        before, here = 0, int(np.bincount(moves.ravel()).argmin())
    order = []
    for _ in range(size):
        order.append(here)
        before, here = here, sums[here] - before
    return np.array(order)
