"""Tours that fill one half of the board and then the other, as Euler's does."""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, NoTour
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.reason import Reason
from knightstour.model.request import Request
from knightstour.model.tour import Tour, checked_tour
from knightstour.solving.auto import find_tour
from knightstour.solving.hamilton import find_order
from knightstour.theory.problem import Problem, Refuted


def first_half(request: Request, graph: MoveGraph) -> Mask:
    """The top half, or the left if the rows are odd in number; but the other one if the ends say so."""
    board = request.board
    axes = [axis for axis, side in enumerate(board.shape) if side % 2 == 0]
    if not axes:
        raise InputError(f"the {board} cannot be cut into halves, since every side is odd")
    if request.inner_clues or request.piece.forward_only:
        raise InputError(
            "a tour by halves takes a start and an end, but no clues or played path, and no pawn"
        )
    half: Mask = board.squares()[:, axes[0]] < board.shape[axes[0]] // 2
    if min(half.sum(), (~half).sum()) < 2:
        raise InputError(f"each half of the {board} needs at least two squares")
    if request.start is not None:
        return half if half[graph.vertex(request.start)] else ~half
    return ~half if request.end is not None and half[graph.vertex(request.end)] else half


Ends = tuple[int | None, int | None]


def junctions(request: Request, graph: MoveGraph, half: Mask) -> Iterator[tuple[Ends, Ends]]:
    """Every way to join the halves: the two ends of the path in the first, and those in the second."""
    start, end = (None if square is None else graph.vertex(square) for square in (request.start, request.end))
    sources = graph.sources
    crossings = np.column_stack([sources, graph.targets])[half[sources] & ~half[graph.targets]].tolist()
    if end is not None and half[end]:
        return
    tips = [(start, end)]
    if request.closed:
        tips = [(first, last) for first, last in crossings if start in (None, first) and end in (None, last)]
    for (first, last), (leave, enter) in itertools.product(tips, crossings):
        if first != leave and enter != last:
            yield (first, leave), (enter, last)


def half_problem(graph: MoveGraph, half: Mask, ends: Ends) -> Problem:
    first, last = (None if end is None else int(half[:end].sum()) for end in ends)
    return Problem(graph.restricted(half), False, first, last)


def halves_tour(request: Request, clock: Clock, seed: int | None) -> Tour:
    graph = move_graph(request.board, request.piece, clock)
    half, rng = first_half(request, graph), np.random.default_rng(seed or 0)
    find_tour(request, clock, seed)  # A board with no tour at all has a better reason than the one below.

    @cache
    def path(second: bool, ends: Ends) -> Ints | None:
        clock.check()
        part = half ^ second
        try:
            return np.flatnonzero(part)[
                find_order(half_problem(graph, part, ends), clock, rng, explain=False)[0]
            ]
        except Refuted:
            return None

    if path(False, (None, None)) is not None and path(True, (None, None)) is not None:
        for ends, other_ends in junctions(request, graph, half):
            if (one := path(False, ends)) is not None and (two := path(True, other_ends)) is not None:
                return checked_tour(request, graph.squares(np.concatenate([one, two])), "halves")
    text = f"An exhaustive search found no {request} that fills the marked half before the other."
    raise NoTour(
        Reason("exhaustive", text, tuple(map(tuple, graph.squares(np.flatnonzero(half)).tolist()))), request
    )
