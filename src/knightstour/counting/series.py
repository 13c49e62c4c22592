"""Counts for every length of a board's longest side."""

from collections.abc import Iterator
from dataclasses import replace

from knightstour.counting.engine import Engine, prepare
from knightstour.counting.exact import (
    count_directed,
    counted_graph,
    hopeless,
    require_countable,
    require_in_reach,
)
from knightstour.counting.loops import closed_loops, path_loops
from knightstour.counting.ordering import best_order
from knightstour.model.board import Board
from knightstour.model.errors import InputError, LimitError, Undecided
from knightstour.model.request import Request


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


def sweep_name(part: Request) -> str:
    return f"{part.board.size} squares"


def series_terms(request: Request, engine: Engine) -> Iterator[tuple[Request, int]]:
    """Each board from length 1 up, and its directed tours, as they become known."""
    axis, board = long_axis(request), request.board
    require_countable(request)
    parts = [with_length(request, axis, length) for length in range(1, board.shape[axis] + 1)]
    # A shorter board is the start of a longer one unless a seam, or a centre, moves with the length.
    if board.wraps[axis] or board.twisted or request.symmetry or request.piece.forward_only:
        require_in_reach(parts[-1], engine, sweep_name(parts[-1]))
        yield from ((part, count_directed(part, engine, sweep_name(part))) for part in parts)
    else:
        yield from zip(parts, _count_prefixes(request, axis, engine), strict=True)


def _count_prefixes(request: Request, axis: int, engine: Engine) -> Iterator[int]:
    """All the lengths in one sweep. If it is cut short, those that it got through still come."""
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
    stop: BaseException | None = None
    try:
        order = engine.saved_order("series") or best_order(loops, engine.clock, axis)
        totals = engine.run(engine.feasible(prepare(loops, "series", engine.clock, order, sizes)))
    except LimitError as limit:
        raise hopeless(request, limit.text) from None
    except (Undecided, KeyboardInterrupt) as caught:
        stop = caught
        squares, totals = engine.sweeper.settled()
        sizes = range(line, squares + 1, line)
    yield from (int(not request.closed) if size == 1 else 2 * totals[size] for size in sizes)
    if stop:
        raise stop
