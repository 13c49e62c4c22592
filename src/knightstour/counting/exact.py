"""Exact counts: which loops to count for a request, and by which engine."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from knightstour.counting.engine import Engine, Prepared, prepare
from knightstour.counting.enumeration import count_by_search, searched_request
from knightstour.counting.estimate import MAX_ESTIMATE_SQUARES
from knightstour.counting.forecast import log_covers
from knightstour.counting.forms import Sweepable, reduced, sweepable
from knightstour.counting.loops import closed_loops, path_loops
from knightstour.counting.ordering import best_order
from knightstour.counting.plan import WHOLE
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, LimitError, NoTour, Undecided
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.request import Request
from knightstour.solving.auto import construct
from knightstour.solving.general import solve_on_graph
from knightstour.solving.halves import first_half, junctions
from knightstour.solving.pawn import pawn_tours

MAX_COUNT_SQUARES = 100_000
MAX_LOG_SEARCH = 30  # A search is tried only where the board has fewer than about e^30 covers by loops.
_SEARCH_FIRST_STATES = 10**8
_SEARCH_FIRST_NODES = 10**7


def plainly_impossible(request: Request, clock: Clock) -> bool:
    """Whether the solver's quick methods show that there is no tour."""
    try:
        if construct(request) is None and request.board.size <= MAX_COUNT_SQUARES:
            graph = move_graph(request.board, request.piece, clock)
            solve_on_graph(request, graph, clock, np.random.default_rng(0), complete=False, explain=False)
    except NoTour:
        return True
    except Undecided:
        clock.check()
    return False


def choose_sweep(
    request: Request, graph: MoveGraph, engine: Engine, name: str, reduce: bool = True
) -> tuple[Sweepable, Prepared] | None:
    """The sweep for this request, or None if a search suits it. Raises LimitError if neither does."""
    obstacle = "clues in the middle of a tour call for a search"
    if form := sweepable(request, graph):
        try:
            sweep = prepare(form.loops, name, engine.clock, engine.saved_order(name))
            if reduce:
                form, sweep = reduced(form, sweep, graph, engine.clock, engine.saved_order)
            return form, engine.feasible(sweep)
        except LimitError as limit:
            obstacle = str(limit)
    _require_searchable(request, graph, obstacle)
    return None


def _is_searchable(request: Request, graph: MoveGraph) -> bool:
    # Each clue leaves about one tour in as many as there are squares.
    return (
        log_covers(graph.degrees.astype(float)) - len(request.board.clues) * math.log(len(graph))
        < MAX_LOG_SEARCH
    )


def _require_searchable(request: Request, graph: MoveGraph, obstacle: str) -> None:
    if not _is_searchable(request, graph):
        raise hopeless(request, f"{obstacle}, and there are too many tours to go through one by one")


def hopeless(request: Request, why: str) -> LimitError:
    reach = (
        "" if request.board.size <= MAX_ESTIMATE_SQUARES else f", on up to {MAX_ESTIMATE_SQUARES:,} squares"
    )
    return LimitError(f"no exact count is in reach for a {request}: {why}. Try --estimate{reach}")


def require_countable(request: Request) -> None:
    if request.board.size > MAX_COUNT_SQUARES:
        raise hopeless(request, f"the limit is {MAX_COUNT_SQUARES:,} squares")


def counted_graph(request: Request, clock: Clock) -> MoveGraph:
    require_countable(request)
    return move_graph(request.board, request.piece, clock)


def count_directed(request: Request, engine: Engine, name: str = "all") -> int:
    clock = engine.clock
    if plainly_impossible(request, clock):
        return 0
    if request.piece.forward_only:
        return 1 if request.closed else sum(1 for _ in pawn_tours(request))
    graph = counted_graph(request, clock)
    if chosen := choose_sweep(request, graph, engine, name):
        form, sweep = chosen
        if sweep.states.sum() > _SEARCH_FIRST_STATES and _is_searchable(request, graph):
            search = searched_request(request, graph)  # A wide but sparse board may have few paths at all.
            tours = count_by_search(search, clock, _SEARCH_FIRST_NODES)
            if search.finished:
                return tours
        try:
            return form.weight * engine.run(sweep)[WHOLE]
        except LimitError as limit:  # Too many loose ends shows only on the way.
            _require_searchable(request, graph, str(limit))
    return count_by_search(searched_request(request, graph), clock)


def count_halves(request: Request, engine: Engine) -> int:
    """Directed tours that fill the first half and then the second. A loop counts once in each direction."""
    graph = counted_graph(request, engine.clock)
    half = first_half(request, graph)
    if request.piece.rides and request.board.topology != "flat":
        raise InputError(
            "halves are counted one at a time, which fails for a rider that can wrap through the other"
        )
    counts: dict[tuple[bool, frozenset[int]], int] = {}

    def paths(second: bool, ends: Sequence[int | None]) -> int:
        known = sorted(end for end in ends if end is not None)
        if (key := (second, frozenset(known))) not in counts:
            holes = ~request.board.mask()
            holes.flat[graph.cells[half == second]] = True
            steps = (1, int((half != second).sum()))
            clues = dict(zip(steps, map(tuple, graph.squares(known).tolist()), strict=False))
            part = Request(request.board.replace(holes=holes, clues=clues), request.piece)
            counts[key] = count_directed(part, engine, f"half {int(second)} {known}")
        return counts[key]

    return sum((one := paths(False, a)) and one * paths(True, b) for a, b in junctions(request, graph, half))


def count_prefixes(request: Request, axis: int, engine: Engine) -> list[int]:
    """Directed tours of the board cut to each length along the axis, from 1 up, in one sweep."""
    board = request.board
    line = board.size // board.shape[axis]
    graph, places = counted_graph(request, engine.clock), board.squares()[:, None]
    # Which colours the ends may have depends on the length, so every square is allowed.
    anywhere = range(board.size)
    loops = (
        closed_loops(places, graph.edges())
        if request.closed
        else path_loops(places, graph.edges(), anywhere, anywhere)
    )
    sizes = range(line, board.size + 1, line)
    try:
        order = engine.saved_order("series") or best_order(loops, engine.clock, axis)
        totals = engine.run(engine.feasible(prepare(loops, "series", engine.clock, order, sizes)))
    except LimitError as limit:
        raise hopeless(request, str(limit)) from None
    return [int(not request.closed) if size == 1 else 2 * totals[size] for size in sizes]
