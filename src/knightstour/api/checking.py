"""Check a tour, however it is written."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from knightstour.api.inputs import BoardLike, PieceLike, board_from_text, names_file, read_board, several
from knightstour.api.verdict import Alternative, Verdict
from knightstour.formats.reading.decoding import MAX_CELLS, read_bytes, require_cells
from knightstour.formats.reading.hints import Hints, Reading
from knightstour.formats.reading.paths import path_reading
from knightstour.formats.reading.tours import read_tour, read_tour_array
from knightstour.model.board import Board
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, LimitError, quoted
from knightstour.model.faults import Fault, find_faults
from knightstour.model.piece import KNIGHT, PIECES, Piece
from knightstour.model.squares import SquareLike, is_square_name, parse_square
from knightstour.model.tour import Tour
from knightstour.special.gallery import HistoricTour, find_historic

__all__ = ["TourLike", "Verdict", "load_tour", "verify", "verify_text"]

TourLike = str | bytes | os.PathLike[str] | Tour | HistoricTour | Sequence[Any] | np.ndarray[Any, Any]


def verify(
    source: TourLike,
    *,
    board: BoardLike | None = None,
    piece: PieceLike | None = None,
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    layout: str | None = None,
    count_from: int | None = None,
    hole: str | None = None,
    labels: bool | None = None,
    time_limit: float | None = None,
) -> Verdict:
    """Check a tour given as text, a file, a gallery name, a Tour, a grid of steps or a list of squares.

    `closed`, `start` and `end` are further demands. The board and the piece are taken from the source
    unless given; the piece is the knight if the source names none. `layout` (grid, squares, pairs, xy,
    indices), `count_from` (0 or 1), `hole` and `labels` override how the source is read. `time_limit`
    bounds the search for `last_viable_step`. Everything else takes linear time.

    >>> verify("1 4 7 10\\n12 9 2 5\\n3 6 11 8")
    <Verdict: valid: an open knight's tour of the 3x4 board from a3 to a2>
    >>> verify("a1 b3 c2").errors[0].step
    3
    """
    Clock(time_limit)
    given = None if board is None else read_board(board, topology=topology)
    wanted = None if piece is None else Piece.parse(piece)
    if given is not None:
        require_cells(given.shape)
        topology = topology or (None if given.topology == "flat" else given.topology)
    hints = Hints(given, wanted, topology, layout, count_from, hole, labels)
    reading = _read(source, hints)
    mover = wanted or reading.piece or KNIGHT

    def judge(reading: Reading, mover: Piece = mover) -> Verdict:
        attempt, shape = reading.attempt, reading.attempt.board.shape
        if given is not None and given.shape != shape:
            text = f"the tour is on a {attempt.board}, not on the {given}"
            return Verdict(attempt, mover, [Fault("wrong-board", None, text)], 1, reading.text)
        ends = [None if square is None else parse_square(square, shape) for square in (start, end)]
        errors, count = find_faults(attempt, mover, bool(closed), *ends)
        return Verdict(attempt, mover, errors, count, reading.text, [], bool(closed), time_limit)

    verdict = judge(reading)
    alternatives: list[Alternative] = []
    for rival in reading.rivals:
        try:
            other = judge(rival) if rival.text != reading.text else verdict
        except InputError:
            continue  # The start or the end is off that reading's board.
        if other.valid != verdict.valid:
            changes = [part for part in rival.text.split(", ") if part not in reading.text.split(", ")]
            outcome = str(other).partition(": ")[2]
            alternatives.append(
                Alternative(", ".join(changes) or rival.text, rival.flag, other.valid, outcome)
            )
    if wanted is None and 2 * verdict.error_count >= len(verdict.path) > 3:
        alternatives += _other_piece(reading, hints, judge)
    said = ". ".join([reading.text, *(str(alternative)[:-1] for alternative in alternatives)])
    return replace(verdict, reading=said, alternatives=alternatives)


def _other_piece(
    reading: Reading, hints: Hints, judge: Callable[[Reading, Piece], Verdict]
) -> list[Alternative]:
    """Where most moves are wrong, it may be another leaper's tour. A rider would excuse too much."""
    for piece in sorted(PIECES.values(), key=lambda piece: len(piece.leaps)):
        if (
            not piece.rides
            and reading.fit(replace(hints, piece=piece)) == 1
            and (other := judge(reading, piece))
        ):
            outcome = str(other).partition(": ")[2]
            return [Alternative(f"the {piece}'s moves", f"--piece {piece}", True, outcome)]
    return []


def verify_text(text: str, *, board: Board | str | None = None, **options: Any) -> Verdict:
    """As `verify`, but neither the text nor the board is ever taken for the name of a file."""
    if not isinstance(text, str):
        raise InputError(f"a tour's text is a string, not {quoted(text)}")
    board = board if board is None or isinstance(board, Board) else board_from_text(board)
    known = find_historic(text) if len(text) < 80 else None
    return verify(known or f"{text}\n", board=board, **options)


def load_tour(source: TourLike, **options: Any) -> Tour:
    """The tour in a source that must hold a valid one."""
    verdict = verify(source, **options)
    if verdict.tour is None:
        raise InputError(f"the tour is {verdict} (read as {verdict.reading})")
    return verdict.tour


def played_squares(path: TourLike, board: Board, piece: PieceLike = "knight") -> Sequence[SquareLike]:
    """The squares played so far, for `make_request`. Values stand as they are. Text may have any layout."""
    if not isinstance(path, str | bytes | os.PathLike):
        return several(path, "the path")
    if isinstance(path, str) and all(map(is_square_name, path.split())):
        return path.split()
    attempt = _read(path, Hints(board, Piece.parse(piece), board.topology)).attempt
    if attempt.board.shape != board.shape:
        raise InputError(f"the played path is on a {attempt.board}, not on the {board}")
    # Whether the moves are legal and meet the rules is for the solver to say.
    for fault in find_faults(attempt, Piece.parse(piece))[0]:
        if fault.kind not in ("unvisited", "illegal-move", "clue"):
            raise InputError(f"the played path is not a path: {fault}")
    return [board.public(square) for square in attempt.squares.tolist()]


def _read(source: TourLike, hints: Hints) -> Reading:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and names_file(source)):
        name = os.fspath(source)
        source = (None if os.path.isfile(name) else find_historic(name)) or read_bytes(source)
    elif isinstance(source, str) and len(source) < 80:
        source = find_historic(source) or source
    if isinstance(source, HistoricTour):
        return _as_given(source.tour, f"the gallery's {source.name}", hints)
    if isinstance(source, Tour):
        return _as_given(source, "a Tour", hints)
    if isinstance(source, str | bytes):
        return read_tour(source, hints)
    if isinstance(source, np.ndarray) and source.dtype.kind in "iuf":
        return read_tour_array(source, hints)
    if not isinstance(source, Sequence | np.ndarray):
        raise InputError(
            f"cannot read {quoted(source)} as a tour: give text, a file, a grid or a list of squares"
        )
    if len(source) > MAX_CELLS:
        raise LimitError(f"the list is past the limit of {MAX_CELLS:,} squares")
    try:
        array = np.asarray(source)
    except ValueError:
        raise InputError("the rows of the list differ in length, or it is nested too deeply") from None
    if array.dtype.kind in "iuf":
        return read_tour_array(array, hints)
    return read_tour("\n".join(map(str, source)) if array.ndim == 1 else str(array.tolist()), hints)


def _as_given(tour: Tour, kind: str, hints: Hints) -> Reading:
    require_cells(tour.shape)
    board = hints.board if hints.board is not None and hints.board.shape == tour.shape else tour.board
    board = board.replace(topology=hints.topology or tour.board.topology)
    reading = path_reading(tour.path(), tour.shape, kind, "pairs", replace(hints, board=board))
    return replace(reading, piece=tour.piece)
