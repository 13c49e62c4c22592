"""Counts for every length of a board's longest side."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.counting.choice import choose, counted_graph, hopeless, posed, refusing, require_countable
from knightstour.counting.forms import LoopForm
from knightstour.counting.totals import count_directed
from knightstour.model.board import Board
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.reduce.loops import Loops, closed_loops, path_loops
from knightstour.reduce.survey import survey
from knightstour.runtime.clock import Clock
from knightstour.sweep.engine import Engine
from knightstour.sweep.order import best_order


def long_axis(request: Request) -> int:
    """The side that varies: the longest, or the last of several. Raises InputError if none can."""
    board = request.board
    if board.holes is not None or board.clues or request.rules - {"symmetry"}:
        raise InputError(
            "a series needs a board with no holes, no clues and no rule but a symmetry, "
            "since its length changes"
        )
    return max(range(len(board.shape)), key=lambda axis: (board.shape[axis], axis))


def with_length(request: Request, axis: int, length: int) -> Request:
    shape = request.board.shape
    board = Board((*shape[:axis], length, *shape[axis + 1 :]), topology=request.board.topology)
    return replace(request, board=board)


def grows_at_its_end(request: Request, axis: int) -> bool:
    """Whether a shorter board is the start of a longer one. A seam or a centre moves with the length."""
    board = request.board
    return not (board.wraps[axis] or board.twisted or request.symmetry or request.piece.forward_only)


def loops_of_any_length(request: Request, clock: Clock) -> Loops:
    """Which colours the ends may have depends on the length, so every square is allowed."""
    moves, places = counted_graph(request, clock).edges(), request.board.squares()[:, None]
    anywhere = range(request.board.size)
    return closed_loops(places, moves) if request.closed else path_loops(places, moves, anywhere, anywhere)


def sweep_name(part: Request) -> str:
    return f"{part.board.size} squares"


def series_terms(request: Request, engine: Engine, streams: bool = False) -> Iterator[tuple[Request, int]]:
    """Each board from length 1 up, and its directed tours.

    If it `streams`, terms come while the sweep is under way, so the engine can do nothing else between them.
    """
    axis, board = long_axis(request), request.board
    require_countable(request)
    parts = (with_length(request, axis, length) for length in range(1, board.shape[axis] + 1))
    if not grows_at_its_end(request, axis):
        if isinstance(longest := posed(request, engine.clock), LoopForm):
            with refusing(request):  # Now, and not after all the shorter boards.
                choose(longest, engine, sweep_name(request))
        yield from ((part, count_directed(part, engine, sweep_name(part))) for part in parts)
    else:
        yield from zip(parts, _count_prefixes(request, axis, engine, streams), strict=True)


def _series_loops(request: Request, axis: int, engine: Engine) -> tuple[str, Loops]:
    """With the sweep's name. If each line has equally many squares of two colours, the ends have one each."""
    loops = loops_of_any_length(request, engine.clock)
    if request.closed or engine.saved_order("series") or engine.saved_totals("series") is not None:
        return "series", loops
    graph = counted_graph(request, engine.clock)
    dark = survey(graph)[1]
    if dark is None or np.bincount(loops.places[:, 0, axis], 2 * dark - 1).any():
        return "series", loops
    starts, stops = np.flatnonzero(dark).tolist(), np.flatnonzero(~dark).tolist()
    return "series, by colour", path_loops(loops.places, graph.edges(), starts, stops)


def _count_prefixes(request: Request, axis: int, engine: Engine, streams: bool) -> Iterator[int]:
    """All the lengths in one sweep. If it is cut short, those that it got through still come."""
    board = request.board
    line = board.size // board.shape[axis]
    name, loops = _series_loops(request, axis, engine)
    sizes = range(line, board.size + 1, line)
    waiting, engine.settled = deque(sizes), (0, Counter())

    def settled() -> Iterator[int]:
        squares, totals = engine.settled
        while waiting and waiting[0] <= squares:
            size = waiting.popleft()
            yield int(not request.closed) if size == 1 else 2 * totals[size]

    try:
        sweep = engine.prepare(loops, name, best_order(loops, engine.clock, axis), sizes)
        engine.require_room(sweep)
        for _ in engine.running(sweep):
            yield from settled() if streams else ()
    except LimitError as limit:
        raise hopeless(request, limit.text) from None
    except (Undecided, KeyboardInterrupt):
        yield from settled()
        raise
    yield from settled()
