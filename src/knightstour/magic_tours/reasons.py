"""Why a board has no magic tour, without a search. docs/magic.md proves each arithmetic reason."""

from knightstour.magic_tours.problem import AXES
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason

_NAMES = ("rows", "columns")
NONE_FULLY_MAGIC = Reason(
    "published",
    "no knight's tour of the 8x8 board is fully magic. That is the published result of an exhaustive "
    "search by Mackay, Meyrignac and Stertenbrink (2003), and this run has not proved it",
)


def reason_against(request: Request, which: str) -> Reason | None:
    board = request.board
    total = board.size * (board.size + 1) // 2
    for axis in AXES[which]:
        name, lines = _NAMES[axis], board.shape[axis]
        if board.holes is not None and board.holes.all(axis=1 - axis).any():
            return Reason("magic-sum", f"one of the {name} is all holes, so its sum is 0")
        if total % lines:
            text = f"the steps 1 to {board.size:,} add up to {total:,}, which {lines:,} {name} cannot share"
            return Reason("magic-sum", f"{text} equally")
    if board.holes is None and _alternates_colours(request):
        rows, columns = board.shape
        several = [_NAMES[axis] for axis in AXES[which] if board.shape[axis] > 1]
        if rows % 2 and columns % 2 and several:
            name = several[0]
            return Reason(
                "magic-parity",
                f"the odd steps all lie on one colour, and of two neighbouring {name} one has a square more "
                "of that colour, so one sum is odd and the other even",
            )
        if rows % 4 == columns % 4 == 2 and which == "both":
            half = board.size // 2
            return Reason(
                "magic-parity",
                "the even steps all lie on one colour, and equal line sums would split them, between "
                f"its odd and even rows, into two sums of {half * (half + 1) // 2:,}, which is odd",
            )
    return None


def _alternates_colours(request: Request) -> bool:
    """Whether every move changes colour. A seam keeps the chequering only if the sides suit it."""
    board, piece = request.board, request.piece
    if piece.rides or any(sum(leap) % 2 == 0 for leap in piece.leaps if len(leap) <= 2):
        return False
    if board.twisted:
        return False
    return all(side % 2 == 0 for side, wraps in zip(board.shape, board.wraps, strict=True) if wraps)
