"""Which rectangles have a knight's tour, and from where. These need no move graph, so any size is quick.

Sources: Schwenk (1991) for closed tours, Cull and De Curtins (1978) for open ones. See docs/theory.md.
"""

from collections.abc import Callable
from itertools import chain

import numpy as np

from knightstour.check.problem import Problem, Refuted
from knightstour.model.graph import move_graph
from knightstour.model.piece import KNIGHT, PIECES
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.outcome.errors import NoTour
from knightstour.outcome.reason import Reason
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.theory.explanations import colour_argument, explain
from knightstour.theory.obstructions import dead_ends, forced_moves, refute_by, small_cuts

_MARKED_SIDE = 100  # On a larger board, a reason marks only the squares near the top left corner.


def knight_starts(shape: tuple[int, ...], closed: bool, rows: Ints, columns: Ints) -> Mask:
    """Whether a knight's tour of the rectangle starts from each given square."""
    short, long = sorted(shape)
    across, along = np.broadcast_arrays(*((rows, columns) if shape[0] == short else (columns, rows)))
    odd = short * long % 2 == 1
    has_loop = not (odd or short in (1, 2, 4) or (short == 3 and long < 10))
    if closed or has_loop or short < 3 or (short, long) in ((3, 3), (3, 5), (3, 6), (4, 4)):
        return np.full(across.shape, has_loop or (long == 1 and not closed))
    if (short, long) == (3, 4):
        works = along % 3 == 0
    elif (short, long) == (3, 8):
        works = (across != 1) | ((along != 2) & (along != 5))
    elif short == 4:
        works = across % 3 == 0
    else:
        works = ((across + along) % 2 == 0) & ((long != 7) | (short != 3) | (across != 1) | (along != 3))
    return np.asarray(works)


def refute_rectangle(request: Request) -> None:
    """Raise NoTour if theory rules out this request, on a rectangle with no clue but the start."""
    shape = request.board.shape
    row, column = request.start or (0, 0)
    if request.piece == KNIGHT and knight_starts(shape, request.closed, np.array(row), np.array(column)):
        return
    reason = _narrow(request) or _unequal_colours(request) or _kept_colour(request)
    if reason is None and request.piece == KNIGHT:
        reason = _four_lines(request) or _small_board(request)
    if reason:
        raise NoTour(Reason(reason.kind, reason.text + _suggestion(request), reason.squares), request)


def _marked(request: Request, chosen: Callable[[Ints, Ints], Mask]) -> tuple[Square, ...]:
    longest = _MARKED_SIDE**2 // min(*request.board.shape, _MARKED_SIDE)
    rows, columns = np.indices([min(side, longest) for side in request.board.shape])
    return tuple(map(tuple, np.argwhere(chosen(rows, columns)).tolist()))


def _narrow(request: Request) -> Reason | None:
    board = request.board
    short, long = sorted(board.shape)
    if request.piece != KNIGHT or long == 1:
        return None
    if short == 1 or (short, long) in ((2, 2), (2, 3), (3, 3)):
        stuck = (board.shape[0] // 2, board.shape[1] // 2)
        return Reason("unreachable", f"A knight on {board.name(stuck)} has no move at all.", (stuck,))
    if short == 2:
        lines = "columns" if board.shape[1] == long else "rows"
        text = (
            f"On a board two squares wide a knight always goes two {lines} along, so it never leaves "
            f"the even or the odd {lines}."
        )
        return Reason(
            "unreachable", text, _marked(request, lambda r, c: (c if lines == "columns" else r) % 2 == 0)
        )
    return None


def _unequal_colours(request: Request) -> Reason | None:
    size, start = request.board.size, request.start
    wrong_start = [request.board.name(start)] if start and sum(start) % 2 else []
    if request.piece not in (KNIGHT, PIECES["wazir"]) or size % 2 == 0 or not (request.closed or wrong_start):
        return None
    text = colour_argument(request, size // 2 + 1, size // 2, wrong_start, request.closed)
    return Reason("colours", text, _marked(request, lambda rows, columns: (rows + columns) % 2 == 0))


def _kept_colour(request: Request) -> Reason | None:
    if request.board.size == 1 or any(sum(leap) % 2 for leap in request.piece.leaps):
        return None
    text = f"The {request.piece} keeps its colour, so it never reaches the squares of the other."
    return Reason("unreachable", text, _marked(request, lambda rows, columns: (rows + columns) % 2 == 1))


def _four_lines(request: Request) -> Reason | None:
    """The inner squares of one colour cut the board into too many parts."""
    shape, start = request.board.shape, request.start
    axes = [
        axis for axis in (0, 1) if shape[axis] == 4 and (request.closed or (start and start[axis] in (1, 2)))
    ]
    if not axes or (shape == (4, 4) and not request.closed):
        return None
    lines = ("rows", "columns")[axes[0]]
    colour = sum(start or ()) % 2
    tour = "A closed tour" if request.closed else f"A tour that starts in the two inner {lines}"
    text = (
        f"From the two outer {lines} a knight can reach only the two inner {lines}, and they have as many "
        f"squares. {tour} must therefore alternate inner and outer squares. It also alternates colours, so "
        f"all its outer squares would share one colour, but the outer {lines} hold both."
    )
    marked = _marked(request, lambda *place: (place[axes[0]] % 3 > 0) & (sum(place) % 2 == colour))
    return Reason("cut", text, marked)


def _small_board(request: Request) -> Reason:
    graph = move_graph(request.board, request.piece)
    first = None if request.closed or request.start is None else graph.vertex(request.start)
    problem = Problem(graph, request.closed, first)
    try:
        refute_by(
            problem, chain(dead_ends(problem), forced_moves(problem, Clock()), small_cuts(problem, Clock()))
        )
    except Refuted as refuted:
        return explain(request, problem, refuted.witness, request.board.squares())
    tight = tuple(map(tuple, graph.squares(np.flatnonzero(graph.degrees == 2)).tolist()))
    text = (
        "This is one of the few small exceptions, which are settled by trying every path: "
        f"{len(tight)} of the {len(graph)} squares have only two moves, "
        f"and that leaves too little choice for a {request}."
    )
    return Reason("small-board", text, tight)


def _suggestion(request: Request) -> str:
    if request.piece != KNIGHT:
        return ""
    board = request.board
    near = np.array(request.start or (board.shape[0] - 1, 0)) + np.argwhere(np.ones((5, 5))) - 2
    near = near[np.argsort(np.abs(near - near[12]).sum(axis=1), kind="stable")]
    near = near[((near >= 0) & (near < board.shape)).all(axis=1)]
    working = near[knight_starts(board.shape, False, *near.T)]
    if len(working) == 0:
        return ""
    return f" {'An open' if request.closed else 'A'} tour does start from {board.name(working[0])}."
