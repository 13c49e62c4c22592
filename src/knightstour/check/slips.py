"""The likely cause of a mistake: what an illegal move would have been, and which number was mistyped."""

from __future__ import annotations

import itertools

import numpy as np

from knightstour.check.legality import is_move, legal_moves
from knightstour.model.board import TOPOLOGIES, Board
from knightstour.model.piece import PIECES, Piece
from knightstour.model.squares import Square
from knightstour.outcome.advice import Advice
from knightstour.runtime.arrays import Ints

_MIN_TWISTED_MOVES = 2  # One stray move is a slip, even if some twisted surface happens to allow it.
_MAX_SWAP_SQUARES = 400
_MAX_SUSPECTS = 12


def wrapping(board: Board, piece: Piece, origins: Ints, goals: Ints) -> Advice | str | None:
    """A way of wrapping round the edges that explains every one of these illegal moves."""
    if piece.rides or len(board.shape) != 2 or not board.drawable or not len(origins):
        return None
    for topology in TOPOLOGIES[1:]:
        surface = Board(board.shape, topology=topology)
        enough = len(origins) >= _MIN_TWISTED_MOVES or not surface.twisted
        if enough and legal_moves(surface, piece, origins, goals).all():
            return Advice("it wraps round an edge, which {} allows", "topology", topology)
    row_and_column = np.array([board.shape[1], 1])
    if np.isin(
        (goals - origins) @ row_and_column, np.array(piece.vectors(2)).reshape(-1, 2) @ row_and_column
    ).all():
        return "it wraps round an edge into another row, as an index into a flat array does"
    return None


def is_swap(board: Board, piece: Piece, squares: Ints, illegal: Ints) -> bool:
    """Whether two squares have changed places. `illegal` holds the places that the bad moves leave from."""
    if len(illegal) > 4 or not board.size == len(squares) <= _MAX_SWAP_SQUARES:
        return False
    suspects = np.union1d(illegal[0], (illegal[0] + 1) % len(squares))
    for one, other in itertools.product(suspects.tolist(), range(len(squares))):
        near = np.union1d(illegal, np.clip([one - 1, one, other - 1, other], 0, len(squares) - 2))
        ends = np.array([near, (near + 1) % len(squares)])
        ends = np.where(ends == one, other, np.where(ends == other, one, ends))
        if legal_moves(board, piece, *squares[ends]).all():
            return True
    return False


def move_cause(board: Board, piece: Piece, origin: Square, goal: Square) -> str:
    """What an illegal move is instead."""
    if origin == goal:
        return "it stays where it is"
    if not board.drawable:
        goes_back = is_move(board, piece, goal, origin)
        return "that edge goes only the other way" if goes_back else "no edge joins them"
    plain = Board(board.shape)
    if piece.rides and is_move(plain, piece, origin, goal):
        return "it passes over a hole"
    distances = ",".join(
        map(str, sorted(abs(there - here) for here, there in zip(origin, goal, strict=True)))
    )
    leapers_first = sorted(PIECES.values(), key=lambda other: (other.rides, other.name == "queen"))
    for other in leapers_first:
        if not other.forward_only and is_move(plain, other, origin, goal):
            article = "an" if other.name[0] == "a" else "a"
            return f"it is {article} {other}'s move ({distances})"
    return f"it is a leap of {distances}"


def mistyped(board: Board, piece: Piece, squares: Ints, steps: Ints) -> dict[int, int]:
    """The places whose number is out of line, each with the missing step that suits its square better.

    A step suits a square that is a move from the steps just before and after it. `steps` is sorted.
    """

    def suits(place: int, step: int) -> float:
        """The share of the step's neighbours in the numbering that are a move from this place."""
        joined = []
        for neighbour in (step - 1, step + 1):
            holders = np.arange(*np.searchsorted(steps, [neighbour, neighbour + 1]))[:_MAX_SUSPECTS]
            if len(holders := holders[holders != place]):
                ends = [squares[holders], squares[[place] * len(holders)]]
                joined.append(legal_moves(board, piece, *(ends if neighbour < step else ends[::-1])).any())
        return float(np.mean(joined)) if joined else 0.0

    gaps = np.diff(steps, prepend=0, append=max(len(steps), steps[-1]) + 1)
    missing = [int(step) for step in np.append(0, steps)[gaps > 1][:_MAX_SUSPECTS] + 1 if step <= len(steps)]
    repeated = (gaps[:-1] == 0) | (gaps[1:] == 0)
    suspects = np.flatnonzero(repeated | (steps > len(steps))).tolist()
    if len(suspects) > _MAX_SUSPECTS:
        return {}
    found = {}
    for step in missing:
        gains = {at: suits(at, step) - suits(at, steps[at]) for at in suspects if suits(at, step) == 1}
        likeliest = [place for place, gain in gains.items() if gain == max(gains.values())]
        if len(likeliest) == 1 and likeliest[0] not in found:
            found[likeliest[0]] = step
    return found
