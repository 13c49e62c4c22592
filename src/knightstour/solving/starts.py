"""How a tour can begin: the squares that it can start from, and how far it can follow a played path."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knightstour.model.graph import MoveGraph
from knightstour.model.piece import KNIGHT
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.solving.auto import find_tour
from knightstour.theory.rectangles import knight_starts

_IDLE_ROTATIONS = 64


def working_starts(request: Request, clock: Clock) -> Mask:
    """A grid that is true where a tour starts. Raises NoTour if that is nowhere."""
    board = request.board
    works = np.zeros_like(board.mask())
    tour = find_tour(request, clock)
    if request.piece == KNIGHT and request.is_plain and not board.clues:
        return knight_starts(board.shape, request.closed, *np.indices(board.shape))
    # A loop can be begun anywhere, unless the cut would lose a required move or break up the halves.
    any_cut = not board.clues and not request.halves and (request.closed or not board.required)
    if tour.closed and any_cut:
        return board.mask()
    works[tuple(tour.path(0, 1)[0])] = True
    if request.start is not None:
        return works
    graph = request.graph(clock)
    if any_cut and not request.symmetry and _has_loop(request, graph, clock):
        return board.mask()
    rng = np.random.default_rng(0)
    for done, square in enumerate(map(tuple, board.squares().tolist())):
        if works[square] or square in board.clues.values():
            continue
        clock.check()
        report("trying each start", done / board.size)
        try:
            tour = find_tour(request.with_clues({1: square}), clock)
        except NoTour:
            continue
        works[square] = True
        if not (request.closed or graph.one_way) and request.rules <= {"forbidden", "graph"}:
            _mark_rotations(graph, graph.number[tuple(tour.path().T)], works, clock, rng)
    return works


def _has_loop(request: Request, graph: MoveGraph, clock: Clock) -> bool:
    from knightstour.solving.general import solve_on_graph

    try:
        solve_on_graph(replace(request, closed=True), graph, clock, np.random.default_rng(0), complete=False)
    except (NoTour, Undecided):
        return False
    return True


def _mark_rotations(
    graph: MoveGraph, order: Ints, works: Mask, clock: Clock, rng: np.random.Generator
) -> None:
    """Join the first square to a later one and reverse what lay between: a tour from a new start."""
    place = np.argsort(order)
    unmarked = 1 - works.ravel()[graph.cells]
    idle = 0
    while idle < _IDLE_ROTATIONS:
        clock.check()
        pivots = place[graph[order[0]]]
        fresh = pivots[unmarked[order[pivots - 1]] > 0]
        idle = 0 if len(fresh) else idle + 1
        pivot = rng.choice(fresh if len(fresh) else pivots)
        order[:pivot] = order[:pivot][::-1]
        place[order[:pivot]] = np.arange(pivot)
        unmarked[order[0]] = 0
        works.flat[graph.cells[order[0]]] = True


def last_viable_step(request: Request, path: Sequence[Square] | Ints, clock: Clock) -> int:
    """The length of the longest beginning of a legal path that some tour shares. Raises Undecided."""
    played = [(step, tuple(map(int, square))) for step, square in enumerate(path, 1)]
    return viable_entries(request, played, clock)


def viable_entries(request: Request, played: Sequence[tuple[int, Square]], clock: Clock) -> int:
    """How many of the first entries, each a step and its square, fit some tour. Steps may be in any order."""
    viable, lost = 0, _first_clash(request, played)
    # The start alone is often settled by a theorem, and the whole path is often merely unfinished.
    first_tries = [lost - 1, 1]
    while lost - viable > 1:
        report("looking for the last step that could be saved")
        steps = first_tries.pop() if first_tries else (viable + lost) // 2
        try:
            find_tour(request.with_clues(dict(played[:steps])), clock)
            viable = steps
        except NoTour:
            lost = steps
    return viable


def _first_clash(request: Request, played: Sequence[tuple[int, Square]]) -> int:
    """The number of the first entry that goes against a clue, or else the one after the last."""
    clues = request.board.clues
    step_of = {square: step for step, square in clues.items()}
    for number, (step, square) in enumerate(played, 1):
        if clues.get(step, square) != square or step_of.get(square, step) != step:
            return number
    return len(played) + 1
