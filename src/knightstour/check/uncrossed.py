"""The checker of uncrossed paths. It shares neither moves nor geometry with the search.

The search compares the turns that pairs of moves make. Here each pair is solved for its meeting point.
"""

import numpy as np

from knightstour.check.legality import among_moves, legal_moves
from knightstour.model.request import Request
from knightstour.runtime.arrays import Ints


def uncrossed_fault(request: Request, path: Ints) -> str | None:
    """What is wrong with the path, or None. An empty closed path stands for "there is none"."""
    board = request.board
    if not len(path):
        return None if request.closed else "it has no square"
    if ((path < 0) | (path >= board.shape)).any() or not board.mask()[tuple(path.T)].all():
        return "it leaves the board"
    if len(np.unique(path, axis=0)) < len(path):
        return "it repeats a square"
    if request.closed and len(path) < 3:
        return "it is too short to close"
    origins, goals = (path, np.roll(path, -1, axis=0)) if request.closed else (path[:-1], path[1:])
    if not legal_moves(board, request.piece, origins, goals).all():
        return "it makes an illegal move"
    if among_moves(board, board.forbidden, origins, goals).any():
        return "it makes a forbidden move"
    return "it crosses or touches itself" if _meets_itself(origins, goals - origins) else None


def _meets_itself(origins: Ints, leaps: Ints) -> bool:
    """Whether two moves share a point other than an end of both. The squares are known to be distinct."""
    by_row = np.argsort(origins[:, 0], kind="stable")
    origins, leaps = origins[by_row], leaps[by_row]
    beyond = np.searchsorted(origins[:, 0], origins[:, 0] + 2 * np.abs(leaps).max(initial=0), side="right")
    for move, leap in enumerate(leaps):
        near = slice(move + 1, beyond[move])
        gaps, others = origins[near] - origins[move], leaps[near]
        # The lines meet at `mine / scale` along this move, and `theirs / scale` along the other.
        scale, mine, theirs = _cross(leap, others), _cross(gaps, others), _cross(gaps, leap)
        in_line = (scale == 0) & (theirs == 0)
        scale, mine, theirs = abs(scale), mine * np.sign(scale), theirs * np.sign(scale)
        on_both = (scale > 0) & (np.minimum(mine, theirs) >= 0) & (np.maximum(mine, theirs) <= scale)
        at_ends = ((mine == 0) | (mine == scale)) & ((theirs == 0) | (theirs == scale))
        starts, stops = gaps @ leap, (gaps + others) @ leap
        overlap = (np.maximum(starts, stops) > 0) & (np.minimum(starts, stops) < leap @ leap)
        if (on_both & ~at_ends | in_line & overlap).any():
            return True
    return False


def _cross(first: Ints, second: Ints) -> Ints:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])
