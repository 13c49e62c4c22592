"""Choose among the readings of one input: a given board rules some out, and legal moves rank the rest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from knightstour.model.advice import Advice
from knightstour.model.board import TOPOLOGIES
from knightstour.model.piece import KNIGHT, PIECES
from knightstour.read.hints import SAMPLED_MOVES, Hints, Reading, UnknownLayout

_SLIPS = 2  # So many illegal moves do not put an evident layout in doubt, however short the list.
_USUAL_SIDE = 26
_MARGIN = 4  # With neither the writing nor a board to go by, legal moves must lead by so many.


def is_plausible(reading: Reading, hints: Hints) -> bool:
    """Whether most moves are legal, and too many for chance."""
    fit = reading.fit(hints)
    if reading.evident:
        # Any few rows of numbers would pass for a short path on a huge board, or in a box.
        board = reading.attempt.board
        is_usual = hints.board is not None or (len(board.shape) == 2 and max(board.shape) <= _USUAL_SIDE)
        return fit.legal > fit.illegal or (fit.illegal <= _SLIPS and is_usual)
    return fit.legal - fit.illegal >= (1 if hints.board or hints.layout else _MARGIN)


def is_on_board(reading: Reading, hints: Hints) -> bool:
    return hints.board is None or hints.board.shape == reading.attempt.board.shape


def best_reading(readings: Iterable[Reading], hints: Hints, seen: list[Reading]) -> Reading | None:
    """The plausible one with most legal moves, or the first of equals. All are added to `seen`."""
    best, best_rank = None, (-1.0, False)
    for reading in readings:
        seen.append(reading)
        if not (is_on_board(reading, hints) and is_plausible(reading, hints)):
            continue
        fit = reading.fit(hints)
        if (rank := (fit.share, reading.fills_board)) > best_rank:
            best, best_rank = reading, rank
        if rank == (1, True) or (fit.moves + 1 == SAMPLED_MOVES and fit.share > 0.99 and reading.fills_board):
            break
    return best


def last_resort(seen: list[Reading], hints: Hints) -> Reading | None:
    """A reading that can be judged though it does not suit the board or the piece."""
    for reading in seen:
        if not is_on_board(reading, hints) and is_plausible(reading, replace(hints, board=None)):
            return reading  # It is a tour of another board.
    for reading in seen:
        if reading.evident and (is_puzzle(reading) or any(other_rules(reading, hints))):
            return reading
    if hints.layout and seen:
        return max(seen, key=lambda reading: (is_on_board(reading, hints), reading.fit(hints).share))
    return None


def is_puzzle(reading: Reading) -> bool:
    """A grid with a few scattered steps has no moves to go by."""
    steps, size = reading.attempt.steps, reading.attempt.board.size
    return bool(2 * len(steps) <= size and len(set(steps.tolist())) == len(steps) < steps[-1] <= size)


def other_rules(reading: Reading, hints: Hints) -> Iterator[Reading]:
    """The reading with another leaper or surface, where that makes every move legal.

    A rider would excuse too much.
    """
    board = reading.attempt.board
    if not board.drawable or len(reading.attempt.steps) <= 3:
        return
    for piece in sorted(PIECES.values(), key=lambda piece: len(piece.leaps)) if hints.piece is None else ():
        if not piece.rides and reading.fit(replace(hints, piece=piece)).share == 1:
            yield replace(reading, said=(f"the {piece}'s moves",), option=("piece", piece.name), piece=piece)
    for topology in TOPOLOGIES[1:] if board.topology == "flat" and len(board.shape) == 2 else ():
        wrapped = replace(reading.attempt, board=board.replace(topology=topology))
        other = replace(reading, attempt=wrapped, said=("joined edges",), option=("topology", topology))
        if other.fit(hints).share == 1:
            yield other


def unknown_layout(seen: list[Reading], hints: Hints) -> UnknownLayout:
    where = f" on the {hints.board}" if hints.board else ""
    text = (
        f"the layout was not understood: no reading makes most steps a {hints.piece or KNIGHT}'s moves{where}"
    )
    advice = [] if hints.piece else [Advice("For another piece, use {}", "piece")]
    likeliest = next((reading for reading in seen if reading.evident), None)
    if hints.layout:
        return UnknownLayout(f"the layout was not understood: the input does not fit {hints.layout!r}{where}")
    if likeliest is None:
        return UnknownLayout(text, *advice, Advice("To name the layout, use {}", "layout"))
    return UnknownLayout(
        text, *advice, Advice(f"To have it judged as {likeliest.said[0]}, use {{}}", *likeliest.option)
    )
