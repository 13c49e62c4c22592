"""Counts that use the board's symmetries: classes of tours by Burnside's lemma, and counts by start."""

import itertools
from dataclasses import replace

import numpy as np

from knightstour.counting.engine import Engine
from knightstour.counting.enumeration import enumerate_tours
from knightstour.counting.exact import count_directed, counted_graph
from knightstour.counting.forms import SMALLEST_SWEEP
from knightstour.counting.loops import closed_loops, path_loops
from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock
from knightstour.model.errors import LimitError
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.solving.survey import survey
from knightstour.theory.symmetries import Quotient, Symmetry, quotient, shift_is_possible, symmetries

MAX_COMPARED_TOURS = 2_000_000


def request_symmetries(request: Request, graph: MoveGraph) -> list[Symmetry]:
    """The board's symmetries that leave every clue where it is."""
    clues = [graph.vertex(square) for square in request.board.clues.values()]
    return [symmetry for symmetry in symmetries(graph) if (symmetry.image[clues] == clues).all()]


def count_classes(request: Request, directed: int, engine: Engine, name: str) -> int:
    """The mean, over the symmetries, of the tours that each maps to themselves."""
    if directed == 0:
        return 0
    graph = counted_graph(request, engine.clock)
    group = request_symmetries(request, graph)
    if request.board.clues or request.piece.forward_only or len(graph) == 1:
        return directed // len(group)  # A tour with a direction is moved by every symmetry but the identity.
    fixed = directed // 2
    alike: dict[bytes, int] = {}
    for number, symmetry in enumerate(group[1:]):
        engine.clock.check()
        # Conjugate symmetries keep as many tours, and so do a symmetry and its inverse.
        images = (symmetry.image, np.argsort(symmetry.image))
        kind = min(
            other.image[image[np.argsort(other.image)]].tobytes() for other in group for image in images
        )
        if kind not in alike:
            alike[kind] = _kept_by(symmetry, request, graph, directed, engine, f"{name}, symmetry {number}")
        fixed += alike[kind]
    classes, rest = divmod(fixed, len(group))
    if rest:
        raise AssertionError(f"Burnside's lemma gives a fraction for a {request}. Please report this.")
    return classes


def _kept_by(
    symmetry: Symmetry, request: Request, graph: MoveGraph, directed: int, engine: Engine, name: str
) -> int:
    """Undirected tours that the symmetry maps to themselves, counted on the board folded by it."""
    folded = quotient(graph, symmetry)
    shifts = request.closed and shift_is_possible(folded, symmetry, survey(graph)[1])
    # The sweep keeps one parity, which tells a loop that unfolds whole only if the period is a power of 2.
    if (shifts and folded.period.bit_count() > 1) or (
        folded.size < SMALLEST_SWEEP and (shifts or folded.period == 2)
    ):
        return _compared(symmetry, request, graph, directed, engine.clock)
    places, moves = _places(graph, symmetry, folded), folded.orbit[folded.moves]
    starts, stops = folded.pivot_pairs if request.closed else (list(range(folded.size)), folded.pivots)
    total = 0
    if shifts:
        loops = closed_loops(places, moves, folded.sheet[folded.moves[:, 1]] % 2, parity=1)
        total += engine.count(loops, f"{name} shifts")
    if starts and stops:
        halves = engine.count(path_loops(places, moves, starts, stops), name)
        # Where either end of a half could be the middle of an open tour, each half gives two.
        total += halves * (2 if starts == stops and not request.closed else 1)
    return total


def _places(graph: MoveGraph, symmetry: Symmetry, folded: Quotient) -> Ints:
    return graph.squares(symmetry.powers()[:, np.unique(folded.orbit, return_index=True)[1]].T)


def _compared(symmetry: Symmetry, request: Request, graph: MoveGraph, directed: int, clock: Clock) -> int:
    if directed > MAX_COMPARED_TOURS:
        raise LimitError(
            "this board's symmetries have to be tried tour by tour, and the limit is "
            f"{MAX_COMPARED_TOURS:,} tours"
        )

    def moves(order: Ints) -> set[frozenset[int]]:
        return set(map(frozenset, itertools.pairwise([*order, *order[: request.closed]])))

    orders = (graph.number[tuple(path.T)] for path in enumerate_tours(request, clock))
    return sum(moves(order) == moves(symmetry.image[order]) for order in orders) // 2


def count_by_start(request: Request, directed: int, engine: Engine) -> Ints:
    """A grid of Python integers. Squares that a symmetry exchanges are counted once."""
    board = request.board
    grid = np.zeros_like(board.mask(), object)
    if request.start is not None:
        grid[request.start] = directed
    elif request.closed and not board.clues:
        grid[board.mask()] = directed  # Every loop passes through every square.
    elif directed:
        graph = counted_graph(request, engine.clock)
        leader = np.min([symmetry.image for symmetry in request_symmetries(request, graph)], axis=0)
        for vertex in np.unique(leader).tolist():
            square = tuple(graph.squares([vertex])[0].tolist())
            if square not in board.clues.values():
                begun = replace(request, board=board.replace(clues=board.clues | {1: square}))
                grid.flat[graph.cells[leader == vertex]] = count_directed(begun, engine, f"start {vertex}")
    return grid
