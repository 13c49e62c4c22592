"""Arguments from the sides of a board and the leaps of a piece alone, so that any size is quick.

Each says what it has shown, or gives None if it does not apply. Further rules only take tours away.
"""

import math
from collections.abc import Callable

from knightstour.check.legality import directions
from knightstour.model.piece import Vector
from knightstour.model.request import Request


def _leaps(request: Request) -> list[Vector]:
    """The leaps that fit on the board."""
    board = request.board
    reach = [math.inf if wraps else side for side, wraps in zip(board.shape, board.wraps, strict=True)]
    return [
        leap
        for leap in directions(request.piece, len(board.shape))
        if all(abs(step) < most for step, most in zip(leap, reach, strict=True))
    ]


def _is_whole(request: Request) -> bool:
    return request.board.drawable and request.board.holes is None and request.board.size > 1


def _is_flat(request: Request) -> bool:
    return _is_whole(request) and request.board.topology == "flat"


def _changes_colour(request: Request) -> bool:
    return _is_flat(request) and not request.piece.rides and all(sum(leap) % 2 for leap in _leaps(request))


def _too_small(request: Request) -> str | None:
    return "a closed tour needs at least 3 squares" if request.closed and request.board.size < 3 else None


def _keeps_colour(request: Request) -> str | None:
    if _is_flat(request) and not any(sum(leap) % 2 for leap in _leaps(request)):
        return "no move changes colour, and the board has both colours"
    return None


def _keeps_lines(request: Request) -> str | None:
    if not _is_whole(request):
        return None
    board, leaps = request.board, _leaps(request)
    for axis, side in enumerate(board.shape):
        even = _is_flat(request) and not any(leap[axis] % 2 for leap in leaps)
        # A twisted seam changes the row, but only for a piece that goes sideways.
        still = not any(leap[axis] or (board.twisted and leap[-1]) for leap in leaps)
        if side > 1 and (even or still):
            return f"no move joins an even line to an odd one along axis {axis}"
    return None


def _odd_area(request: Request) -> str | None:
    if request.board.size % 2 == 0 or not _changes_colour(request):
        return None
    text = "every move changes colour, and the corners' colour has one square more"
    if request.closed:
        return f"{text}, so no tour closes"
    if any(sum(square) % 2 == step % 2 for step, square in request.board.clues.items()):
        return f"{text}, so it holds just the odd steps, against a square that is given"
    return None


def _four_lines(request: Request) -> str | None:
    if not _changes_colour(request):
        return None
    ends = [end for end in (request.start, request.end) if end is not None]
    for axis, side in enumerate(request.board.shape):
        to_inner_only = side == 4 and all(abs(leap[axis]) in (1, 2) for leap in _leaps(request))
        if to_inner_only and (request.closed or any(end[axis] in (1, 2) for end in ends)):
            return (
                "the two outer lines lead only to the two inner ones, so the tour would alternate between "
                "them as it does between colours, but the outer lines hold both colours"
            )
    return None


THEOREMS: dict[str, Callable[[Request], str | None]] = {
    "too-small": _too_small,
    "keeps-colour": _keeps_colour,
    "keeps-lines": _keeps_lines,
    "odd-area": _odd_area,
    "four-lines": _four_lines,
}
