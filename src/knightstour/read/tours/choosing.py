"""One score picks among the readings of a tour: if its moves are legal, it was read rightly."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from knightstour.check.faults import Attempt
from knightstour.check.legality import legal_moves
from knightstour.model.board import TOPOLOGIES
from knightstour.model.piece import PIECES, Piece
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError
from knightstour.read.hints import Hints, Reading, UnknownLayout

Reader = Callable[[Hints], Iterable[Reading]]  # Offers its readings, likeliest first, or says what is wrong.

_SAMPLED_STEPS = 2_000
_SLIPS = 2  # So many illegal moves do not put an evident layout in doubt, however short the list.
_CHANCE = 4  # So many legal moves hardly ever come by chance.
_USUAL_SIDE = 26


class Belief(IntEnum):
    NONE = 0
    VOUCHED = 1  # The moves do not bear it out, but something else does, such as the user's word.
    ELSEWHERE = 2  # Most moves are legal, but not on the board that was given.
    SURE = 3  # Most moves are legal.


class Merit(NamedTuple):
    """The higher, the better, field by field."""

    belief: Belief
    share: float  # Of the moves, those that are right.
    evident: bool
    right: int
    counts_up: bool  # The steps are 1, 2, 3, ... with none left out or repeated.
    fills_board: bool


class MoveCount(NamedTuple):
    made: int
    legal: int
    right: int  # Legal, to the next step, and to a square not yet visited.

    @property
    def share(self) -> float:
        return self.right / self.made if self.made else 1.0


def choose(readers: Sequence[Reader], hints: Hints, is_vouched: bool = False) -> Reading:
    """The reading with the best score, or the first of equals. If it `is_vouched`, any score will do."""
    scored: list[tuple[Merit, Reading]] = []
    problems: list[InputError] = []
    for asked in [hints, replace(hints, board=None)] if hints.board else [hints]:
        for reader in readers:
            for reading in _offered(reader, asked, problems if asked is hints else []):
                if asked is hints or not _is_on_board(reading, hints):
                    scored.append((points := score(reading, hints), reading))
                    if points.belief == Belief.SURE and points.share > 0.99 and points.fills_board:
                        return reading
            if any(_is_plain_to_see(*pair) for pair in scored):
                break
        if any(points.belief == Belief.SURE for points, _ in scored):
            break
    if believed := [pair for pair in scored if pair[0].belief or is_vouched]:
        return max(believed, key=lambda pair: pair[0])[1]
    raise problems[0] if problems else _not_understood([reading for _, reading in scored], hints)


def _offered(reader: Reader, hints: Hints, problems: list[InputError]) -> Iterator[Reading]:
    try:
        yield from reader(hints)
    except LimitError:
        raise
    except InputError as error:
        problems.append(error)


def _is_plain_to_see(points: Merit, reading: Reading) -> bool:
    """Whether other readers need not be asked. Two columns, or a few numbers, may as well be a list."""
    is_wide = reading.attempt.board.shape[-1] > 2
    is_long = points.right > _CHANCE or _is_puzzle(reading.attempt)
    is_chess = reading.option == ("layout", "squares")
    return points.belief == Belief.SURE and points.evident and (is_chess or (is_wide and is_long))


def score(reading: Reading, hints: Hints) -> Merit:
    moves = count_moves(reading.attempt, hints.mover)
    steps = reading.attempt.steps
    counts_up = np.array_equal(steps, np.arange(1, len(steps) + 1))
    belief = _belief(reading, moves, hints)
    return Merit(belief, moves.share, reading.evident, moves.right, counts_up, reading.fills_board)


def count_moves(attempt: Attempt, piece: Piece) -> MoveCount:
    """Of the first moves only, as a wrong reading shows at once. Steps missing at the start are wrong."""
    board, squares, steps = attempt.board, attempt.squares[:_SAMPLED_STEPS], attempt.steps
    inside = np.asarray(((squares >= 0) & (squares < board.shape)).all(axis=1))
    if len(squares) == 1 and not inside[0]:
        return MoveCount(1, 0, 0)
    moves = np.flatnonzero(inside[:-1] & inside[1:])
    legal = moves[legal_moves(board, piece, squares[moves], squares[moves + 1])]
    cells = np.ravel_multi_index(tuple(squares.T), board.shape, mode="clip")
    is_new = np.isin(legal + 1, np.unique(cells, return_index=True)[1])
    right = is_new & (steps[legal + 1] == steps[legal] + 1)
    return MoveCount(len(squares) - 1 + min(int(steps[0]) - 1, len(squares)), len(legal), int(right.sum()))


def _belief(reading: Reading, moves: MoveCount, hints: Hints) -> Belief:
    board, illegal = reading.attempt.board, moves.made - moves.legal
    is_asked = hints.board is not None and _is_on_board(reading, hints)
    if reading.evident:
        # Any few rows of numbers would pass for a short path on a huge board, or in a box.
        is_usual = is_asked or (len(board.shape) == 2 and max(board.shape) <= _USUAL_SIDE)
        is_likely = moves.legal > illegal or (illegal <= _SLIPS and is_usual) or _is_puzzle(reading.attempt)
    else:
        is_likely = moves.legal - illegal >= (1 if is_asked or hints.layout else _CHANCE)
    if is_likely:
        return Belief.SURE if _is_on_board(reading, hints) else Belief.ELSEWHERE
    is_shown = reading.evident and ((is_asked and reading.fills_board) or any(other_rules(reading, hints)))
    return Belief.VOUCHED if hints.layout or is_shown else Belief.NONE


def _is_on_board(reading: Reading, hints: Hints) -> bool:
    return hints.board is None or hints.board.shape == reading.attempt.board.shape


def _is_puzzle(attempt: Attempt) -> bool:
    """A grid with a few scattered steps has no moves to go by."""
    steps, size = attempt.steps, attempt.board.size
    return bool(2 * len(steps) <= size and len(steps) < steps[-1] <= size and np.diff(steps).all())


def other_rules(reading: Reading, hints: Hints) -> Iterator[Reading]:
    """The reading with another leaper or surface, where that makes every move legal.

    A rider would excuse too much.
    """
    attempt, board = reading.attempt, reading.attempt.board
    if not board.drawable or len(attempt.steps) <= 3:
        return
    for piece in sorted(PIECES.values(), key=lambda piece: len(piece.leaps)) if hints.piece is None else ():
        if not piece.rides and count_moves(attempt, piece).share == 1:
            yield replace(reading, said=(f"the {piece}'s moves",), option=("piece", piece.name), piece=piece)
    for topology in TOPOLOGIES[1:] if board.topology == "flat" and len(board.shape) == 2 else ():
        wrapped = replace(attempt, board=board.replace(topology=topology))
        if count_moves(wrapped, hints.mover).share == 1:
            yield replace(reading, attempt=wrapped, said=("joined edges",), option=("topology", topology))


def _not_understood(readings: list[Reading], hints: Hints) -> UnknownLayout:
    where = f" on the {hints.board}" if hints.board else ""
    if hints.layout:
        return UnknownLayout(f"the layout was not understood: the input does not fit {hints.layout!r}{where}")
    text = f"no reading makes most steps a {hints.mover}'s moves{where}"
    advice = [] if hints.piece else [Advice("For another piece, use {}", "piece")]
    if likeliest := next((reading for reading in readings if reading.evident), None):
        advice.append(Advice(f"To have it judged as {likeliest.said[0]}, use {{}}", *likeliest.option))
    else:
        advice.append(Advice("To name the layout, use {}", "layout"))
    return UnknownLayout(f"the layout was not understood: {text}", *advice)
