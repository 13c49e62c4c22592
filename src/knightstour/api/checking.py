"""Check a tour, however it is written."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from knightstour.api.attempts import TourLike, gallery_tour, read_attempt
from knightstour.api.inputs import (
    BoardLike,
    PieceLike,
    SizeLike,
    board_from_text,
    names_file,
    piece_on,
    read_board,
    several,
)
from knightstour.api.marking import mark_files, mark_folder
from knightstour.api.verdict import Alternative, Verdict
from knightstour.model.advice import Advice
from knightstour.model.board import Board, parse_shape
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, quoted
from knightstour.model.faults import Fault, find_faults
from knightstour.model.parts import TourSet
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.rules import check_moves
from knightstour.model.squares import MoveLike, SquareLike, is_square_name, parse_moves, parse_square
from knightstour.model.tour import Tour
from knightstour.read.choosing import other_rules
from knightstour.read.decoding import read_bytes, require_cells
from knightstour.read.hints import Hints, Layout, Reading
from knightstour.write.saved_parts import is_saved_parts, read_parts

if TYPE_CHECKING:
    from knightstour.api.certificates import CertificateVerdict

__all__ = ["TourLike", "Verdict", "load_tour", "verify", "verify_text"]

_CERTIFICATE_FILES = ("certificate.json", "formula.cnf", "proof.drat")


def verify(
    source: TourLike,
    *,
    board: BoardLike | None = None,
    piece: PieceLike | None = None,
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    layout: Layout | None = None,
    count_from: int | None = None,
    hole: str | None = None,
    labels: bool | None = None,
    size: SizeLike | None = None,
    time_limit: float | None = None,
) -> Verdict:
    """Check a tour given as text, a file, a gallery name, a Tour or its `as_json()`, a grid or a list.

    `closed`, `start`, `end`, `require` and `forbid` are further demands. The board and the piece are taken
    from the source unless given; the piece is the knight if the source names none. `layout`, `count_from`
    (0 or 1), `hole` and `labels` override how the source is read; `size` and `hole` also say how to read
    the board. `time_limit` bounds the search for `last_viable_step`. Everything else takes linear time.

    A folder of tours, or the tours of a shape's parts, gives `Marks`, and a certificate's folder a
    `CertificateVerdict`. Both have `valid`.

    >>> verify("1 4 7 10\\n12 9 2 5\\n3 6 11 8")
    <Verdict: valid: an open knight's tour of the 3x4 board from a3 to a2>
    >>> verify("a1 b3 c2").errors[0].step
    3
    """
    options: dict[str, Any] = {"board": board, "piece": piece, "topology": topology, "time_limit": time_limit}
    options |= {"closed": closed, "start": start, "end": end, "require": require, "forbid": forbid}
    options |= {"layout": layout, "count_from": count_from, "hole": hole, "labels": labels, "size": size}
    examiner = make_examiner(**options)
    if parts := parts_in(source):
        return cast(Verdict, mark_files(parts, examiner.check))
    if (folder := folder_named(source)) is None:
        return examiner.check(source)
    if holds_certificate(folder):
        return cast(Verdict, examiner.check_certificate(folder))
    return cast(Verdict, mark_folder(folder, examiner.check))


def parts_in(source: Any) -> dict[str, Tour]:
    """A name for each tour, if the source is a TourSet or a saved file of one."""
    is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source)
    if is_file and is_saved_parts(data := read_bytes(source)):
        source = read_parts(data)
    tours = source if isinstance(source, TourSet) else ()
    return {f"part {number}": tour for number, tour in enumerate(tours, 1)}


def folder_named(source: object) -> Path | None:
    """The folder, if the source names one. A gallery name comes before a folder of that name."""
    if isinstance(source, str) and not (
        names_file(source) and os.path.isdir(source) and not gallery_tour(source)
    ):
        return None
    return Path(source) if isinstance(source, str | os.PathLike) and os.path.isdir(source) else None


def holds_certificate(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _CERTIFICATE_FILES)


def make_examiner(
    *,
    board: BoardLike | None = None,
    piece: PieceLike | None = None,
    topology: str | None = None,
    closed: bool = False,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] | None = (),
    forbid: Iterable[MoveLike] | None = (),
    size: SizeLike | None = None,
    time_limit: float | None = None,
    **hinted: Any,
) -> Examiner:
    """Check the keywords of `verify` once, however many tours there are."""
    Clock(time_limit)
    hints = Hints(piece=None if piece is None else Piece.parse(piece), topology=topology, **hinted)
    advice: tuple[Advice, ...] = ()
    if board is not None:
        is_size = isinstance(board, int | tuple) or (isinstance(board, str) and bool(parse_shape(board)))
        is_drawn = not (is_size or isinstance(board, Board))
        given = read_board(board, topology=topology, size=size, hole=hints.hole if is_drawn else None)
        if not is_drawn and hints.hole not in (None, "0", "none") and given.holes is None:
            advice = (Advice("The given board has no holes, so {} had no effect", "hole"),)
        hints = _with_board(hints, given)
    elif size is not None:
        raise InputError("a size scales the picture of a board", Advice("Give that with {}", "board"))
    else:
        hints.plain_board((1, 1))  # An unknown topology is refused here, and not once for each file.
    examiner = Examiner(hints, bool(closed), end, _moves(require), _moves(forbid), time_limit, advice)
    if hints.board is not None:
        examiner.demands_on(hints.board)
    return examiner


def _with_board(hints: Hints, board: Board) -> Hints:
    require_cells(board.shape)
    if board.drawable:
        topology = hints.topology or (None if board.topology == "flat" else board.topology)
        return replace(hints, board=board, topology=topology)
    if any(option is not None for option in (hints.layout, hints.count_from, hints.hole, hints.labels)):
        raise InputError("a tour of a graph is a list of names, so it has no layout to choose")
    return replace(hints, board=board, piece=piece_on(board, hints.piece or KNIGHT))


def _moves(moves: Iterable[MoveLike] | None) -> list[MoveLike]:
    return [moves] if isinstance(moves, str) else several(() if moves is None else moves, "the moves")


@dataclass(frozen=True)
class Examiner:
    """What is asked of a tour. Squares and moves stay as typed, since each tour has its own board."""

    hints: Hints
    closed: bool
    end: SquareLike | None
    require: list[MoveLike]
    forbid: list[MoveLike]
    time_limit: float | None
    advice: tuple[Advice, ...] = ()

    def check(self, source: TourLike) -> Verdict:
        reading = read_attempt(source, self.hints)
        verdict = self._judge(reading)
        alternatives = list(self._alternatives(reading, verdict))
        offered = {alternative.option for alternative in alternatives}
        advice = [advice for advice in reading.advice if advice.option not in offered]
        return replace(verdict, alternatives=alternatives, advice=(*self.advice, *advice))

    def check_certificate(self, folder: Path) -> CertificateVerdict:
        from knightstour.api.certificates import verify_certificate

        hints = self.hints
        if any(option is not None for option in (hints.layout, hints.count_from, hints.labels)) or (
            hints.hole and not hints.board
        ):
            raise InputError("a certificate has no layout to choose")
        return verify_certificate(
            folder,
            board=hints.board,
            piece=hints.piece,
            topology=hints.topology,
            closed=self.closed,
            start=hints.start,
            end=self.end,
            require=self.require,
            forbid=self.forbid,
            time_limit=self.time_limit,
        )

    def demands_on(self, board: Board) -> tuple[Board, list[Any]]:
        """The board with the required and forbidden moves added, and the start and the end on it."""
        ends = [
            None if end is None else parse_square(end, board.shape) if board.drawable else board.square(end)
            for end in (self.hints.start, self.end)
        ]
        if self.require or self.forbid:
            required, forbidden = (parse_moves(moves, board.square) for moves in (self.require, self.forbid))
            board = board.replace(required=board.required + required, forbidden=board.forbidden + forbidden)
        return board, ends

    def _judge(self, reading: Reading) -> Verdict:
        attempt, given = reading.attempt, self.hints.board
        piece = self.hints.piece or reading.piece or KNIGHT
        if given is not None and given.shape != attempt.board.shape:
            text = f"the tour is on a {attempt.board}, not on the {given}"
            return Verdict(attempt, piece, [Fault("wrong-board", None, text)], 1, reading.text)
        board, ends = self.demands_on(attempt.board)
        check_moves(board, piece)
        attempt = replace(attempt, board=board)
        errors, count = find_faults(attempt, piece, self.closed, *ends)
        return Verdict(attempt, piece, errors, count, reading.text, [], (), self.closed, self.time_limit)

    def _alternatives(self, reading: Reading, verdict: Verdict) -> Iterator[Alternative]:
        """The other readings that would change the verdict."""
        rivals = [rival for rival in reading.rivals if rival.said != reading.said]
        if 2 * verdict.error_count >= len(verdict.path):
            rivals += list(other_rules(reading, self.hints))[:1]
        for rival in rivals:
            try:
                other = self._judge(rival)
            except InputError:
                continue  # The start, the end or a move is off that reading's board.
            if other.valid != verdict.valid:
                changes = ", ".join(phrase for phrase in rival.said if phrase not in reading.said)
                yield Alternative(changes or rival.text, *rival.option, other.valid, other.summary)


def check_tour(source: TourLike, **options: Any) -> Verdict:
    """As `verify`, for one tour: a folder is an error."""
    return make_examiner(**options).check(source)


def verify_text(text: str, *, board: Board | str | None = None, **options: Any) -> Verdict:
    """As `verify`, but neither the text nor the board is ever taken for the name of a file."""
    if not isinstance(text, str):
        raise InputError(f"a tour's text is a string, not {quoted(text)}")
    board = board if board is None or isinstance(board, Board) else board_from_text(board)
    return check_tour(gallery_tour(text) or f"{text}\n", board=board, **options)


def load_tour(source: TourLike, **options: Any) -> Tour:
    """The tour in a source that must hold a valid one."""
    verdict = check_tour(source, **options)
    if verdict.tour is None:
        advice = (*verdict.advice, *(alternative.advice for alternative in verdict.alternatives))
        raise InputError(f"the tour is {verdict} (read as {verdict.read_as})", *advice)
    return verdict.tour


def played_squares(path: TourLike, board: Board, piece: PieceLike = "knight") -> Sequence[SquareLike]:
    """The squares played so far, for `make_request`. Values stand as they are. Text may have any layout."""
    if not (isinstance(path, str | bytes | os.PathLike) or hasattr(path, "read")):
        return several(path, "the path")
    if isinstance(path, str):
        words = path.strip().removeprefix("[]").split()
        if not words or (board.drawable and all(map(is_square_name, words))):
            return words
        if not board.drawable and not os.path.isfile(path) and path != "-":
            path = f"{path}\n"
    mover = piece_on(board, piece)
    attempt = read_attempt(path, Hints(board, mover, board.topology)).attempt
    if attempt.board.shape != board.shape:
        raise InputError(f"the played path is on a {attempt.board}, not on the {board}")
    # Whether the moves are legal and meet the rules is for the solver to say.
    for fault in find_faults(attempt, mover)[0]:
        if fault.kind not in ("unvisited", "illegal-move", "clue", "required-move", "forbidden-move"):
            raise InputError(f"the played path is not a path: {fault}")
    return [board.public(square) for square in attempt.squares.tolist()]
