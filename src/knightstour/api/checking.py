"""Check a tour, however it is written."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from knightstour.api.attempts import TourLike, gallery_tour, read_attempt, read_attempts
from knightstour.api.handed_in import Named, Unpacker, folder_files, folder_named, holds_several, opened
from knightstour.api.inputs import (
    BoardLike,
    PieceLike,
    SizeLike,
    board_from_text,
    load_source,
    make_request,
    piece_on,
    pose,
    several,
    split_hole,
)
from knightstour.api.marking import Marks, mark_all
from knightstour.api.verdict import Alternative, Verdict
from knightstour.check.faults import Attempt, Fault, find_faults
from knightstour.check.rules import check_moves
from knightstour.model.board import Board, parse_shape
from knightstour.model.parts import PartBoard
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, SquareLike, is_square_name, parse_moves, parse_square
from knightstour.model.tour import Tour
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.hints import Hints, Layout, Reading
from knightstour.read.limits import require_cells
from knightstour.read.source import is_loadable, load
from knightstour.read.tours.choosing import other_rules
from knightstour.runtime.arrays import Mask
from knightstour.runtime.clock import Clock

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
    holes: Mask | Iterable[SquareLike] | None = None,
    clues: Mapping[int, SquareLike] | None = None,
    read_as: str | None = None,
    encoding: str | None = None,
    time_limit: float | None = None,
) -> Verdict | Marks | CertificateVerdict:
    """Check a tour given as text, a file, a gallery name, a Tour or its `as_json()`, a grid or a list.

    `closed`, `start`, `end`, `require`, `forbid`, `holes` and `clues` are further demands. The board and the
    piece are taken from the source unless given; a saved puzzle as the board brings its piece and `closed`.
    `layout`, `count_from` (0 or 1), `hole`, `labels` and `encoding` override how the source is read; for the
    board, see `read_board`. `time_limit` bounds the search for `last_viable_step`. The rest is linear.

    A folder or a zip of tours, or the tours of a shape's parts, gives `Marks`, and a certificate's folder a
    `CertificateVerdict`. Both have `valid`.

    >>> verify("1 4 7 10\\n12 9 2 5\\n3 6 11 8")
    <Verdict: valid: an open knight's tour of the 3x4 board from a3 to a2>
    >>> verify("a1 b3 c2").errors[0].step
    3
    """
    options: dict[str, Any] = {"board": board, "piece": piece, "topology": topology, "time_limit": time_limit}
    options |= {"closed": closed, "start": start, "end": end, "require": require, "forbid": forbid}
    options |= {"layout": layout, "count_from": count_from, "hole": hole, "labels": labels, "size": size}
    examiner = make_examiner(**options, holes=holes, clues=clues, read_as=read_as, encoding=encoding)
    if (folder := folder_named(source)) is not None:
        return examiner.check_certificate(folder) if holds_certificate(folder) else examiner.mark(folder)
    source = opened(source, encoding)
    return examiner.mark(source) if holds_several(source) else examiner.check(source)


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
    hole: str | None = None,
    holes: Mask | Iterable[SquareLike] | None = None,
    clues: Mapping[int, SquareLike] | Iterable[str] | None = None,
    read_as: str | None = None,
    encoding: str | None = None,
    time_limit: float | None = None,
    **hinted: Any,
) -> Examiner:
    """Check the keywords of `verify` once, however many tours there are."""
    Clock(time_limit)
    squares, symbols = split_hole(hole)
    hints = Hints(
        piece=None if piece is None else Piece.parse(piece), topology=topology, hole=symbols, **hinted
    )
    additions: dict[str, Any] = {"hole": " ".join(squares) or None, "holes": holes, "clues": clues}
    examiner = Examiner(hints, bool(closed), end, _moves(require), _moves(forbid), time_limit, encoding)
    if board is None:
        if size is not None or read_as is not None:
            option = "read_as" if size is None else "size"
            how = Advice("{} says how to read one", option)
            raise InputError("no board is given", how, Advice("Give it with {}", "board"))
        hints.plain_board((1, 1))  # An unknown topology is refused here, and not once for each file.
        return replace(
            examiner, additions={name: value for name, value in additions.items() if value is not None}
        )
    if not _is_plain(board):  # The symbols are those of the drawn board, and not of the tour.
        board = load(board, encoding) if is_loadable(board) else board
        additions["hole"], hints = hole, replace(hints, hole=None)
    posed = pose(board, topology=topology, size=size, read_as=read_as, **additions)
    if hints.hole not in (None, "0", "none") and posed.board.holes is None:
        examiner = replace(
            examiner, advice=(Advice("The given board has no holes, so {} had no effect", "hole"),)
        )
    hints = _with_board(replace(hints, piece=hints.piece or posed.piece), posed.board)
    examiner = replace(
        examiner, hints=hints, closed=examiner.closed or posed.closed, board_reading=posed.text
    )
    examiner.demands_on(posed.board)
    return examiner


def _is_plain(board: BoardLike) -> bool:
    return bool(parse_shape(board)) if isinstance(board, str) else isinstance(board, int | tuple | Board)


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
    encoding: str | None = None
    additions: dict[str, Any] = field(default_factory=dict)  # Holes and clues for whatever board a tour has.
    board_reading: str = ""
    advice: tuple[Advice, ...] = ()

    def check(self, source: TourLike) -> Verdict:
        """The verdict on one file, which is valid only if each of its tours is."""
        if isinstance(source, Tour) and isinstance(source.board, PartBoard):
            return self._check_part(source)
        readings = read_attempts(source, self.hints)
        verdicts = [self.describe(reading) for reading in readings]
        for reading, verdict in zip(readings, verdicts, strict=True):
            if verdict.valid and reading.assumed:
                raise InputError(
                    f"it is a tour only if read as {reading.text}, which is a guess", *reading.assumed
                )
        deciding = next((verdict for verdict in verdicts if not verdict.valid), verdicts[0])
        return replace(deciding, tours=tuple(verdicts)) if len(verdicts) > 1 else deciding

    def describe(self, reading: Reading) -> Verdict:
        """The faults of one reading, taking on trust whatever it assumed."""
        verdict = self._judge(reading)
        alternatives = list(self._alternatives(reading, verdict))
        offered = {alternative.option for alternative in alternatives}
        advice = [advice for advice in reading.advice if advice.option not in offered]
        return replace(verdict, alternatives=alternatives, advice=(*self.advice, *advice))

    def _check_part(self, part: Tour) -> Verdict:
        """A part was checked in its own box when it was made. Only further demands need the whole board."""
        attempt = Attempt.from_path(part.board, part.path())
        is_as_asked = self.hints in (Hints(), Hints(piece=part.piece)) and (part.closed or not self.closed)
        if is_as_asked and not self._names_squares:
            return Verdict(attempt, part.piece, [], 0, "a Tour")
        verdict = self.describe(read_attempt(part, self.hints))
        return replace(verdict, _attempt=attempt) if verdict.board == part.board else verdict

    def mark(self, source: Any) -> Marks:
        """Mark a folder, a zip, a TourSet, or a list of names with their files."""
        unpacker = Unpacker(self.encoding)
        files: Named = source
        if isinstance(source, Path):
            files = folder_files(source)
        elif not isinstance(source, list):
            files = unpacker.inside(source)
        return mark_all(unpacker.contents(files), self.check)

    def check_certificate(self, folder: Path) -> CertificateVerdict:
        from knightstour.api.certificates import verify_certificate

        hints = self.hints
        if any(option is not None for option in (hints.layout, hints.count_from, hints.labels)) or (
            hints.hole and not hints.board
        ):
            raise InputError("a certificate has no layout to choose")
        return verify_certificate(folder, self._question, Clock(self.time_limit))

    def _question(self, own: Request) -> Request:
        """What a certificate must answer. Once the board or a rule is given, all rules must be."""
        hints = self.hints
        board = hints.board or own.board.replace(topology=hints.topology or own.board.topology)
        piece = piece_on(board, hints.piece or (own.piece if own.board.drawable else KNIGHT))
        if not (hints.board or self.closed or self._names_squares):
            return replace(own, board=board, piece=piece)
        board, _ = self.demands_on(hints.board or board.replace(clues={}, required=(), forbidden=()))
        return make_request(board, piece=piece, closed=self.closed, start=hints.start, end=self.end)

    @property
    def _names_squares(self) -> bool:
        has_ends = self.hints.start is not None or self.end is not None
        return bool(has_ends or self.require or self.forbid or self.additions)

    def demands_on(self, board: Board) -> tuple[Board, list[Any]]:
        """The board with the holes, clues and moves added, and the start and the end on it."""
        if self.additions:
            board = pose(board, **self.additions).board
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
    """For drawing or opening one tour. Unlike `verify`, this refuses several, and allows a guess."""
    examiner = make_examiner(**options)
    return examiner.describe(read_attempt(load_source(source, examiner.encoding), examiner.hints))


def verify_text(text: str, *, board: Board | str | None = None, **options: Any) -> Verdict:
    """As `verify`, but neither the text nor the board is ever taken for the name of a file."""
    if not isinstance(text, str):
        raise InputError(f"a tour's text is a string, not {quoted(text)}")
    board = board if board is None or isinstance(board, Board) else board_from_text(board)
    return make_examiner(board=board, **options).check(gallery_tour(text) or f"{text}\n")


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
