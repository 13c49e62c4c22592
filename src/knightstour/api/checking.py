"""Check a tour, however it is written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from knightstour.api.attempts import TourLike, load_source, read_attempt, read_attempts
from knightstour.api.handed_in import (
    Named,
    Unpacker,
    folder_files,
    folder_named,
    holds_certificate,
    holds_several,
    named_files,
    opened,
)
from knightstour.api.inputs import BoardLike, make_request, piece_on, pose, several, split_hole, with_moves
from knightstour.api.keywords import MoveKeywords, takes
from knightstour.api.marking import Marks, mark_all
from knightstour.api.results import File
from knightstour.api.verdict import Alternative, Verdict
from knightstour.check.faults import Attempt, Fault, find_faults
from knightstour.check.rules import check_moves
from knightstour.model.board import Board, parse_shape
from knightstour.model.parts import PartBoard
from knightstour.model.piece import KNIGHT, Piece
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, SquareLike, parse_square
from knightstour.model.tour import Tour
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError
from knightstour.read.hints import Hints, Layout, Reading
from knightstour.read.limits import require_cells
from knightstour.read.source import is_loadable, load
from knightstour.read.tours.choosing import other_rules
from knightstour.runtime.clock import Clock

if TYPE_CHECKING:
    from knightstour.api.certificates import CertificateVerdict


_HINTED = ("topology", "layout", "count_from", "labels", "start")  # They pass to the readers as they are.


class VerifyKeywords(MoveKeywords, total=False):
    board: BoardLike | None
    layout: Layout | None
    count_from: int | None
    labels: bool | None
    time_limit: float | None


@takes(VerifyKeywords, piece=None)
def verify(
    source: TourLike, *others: File, **keywords: Unpack[VerifyKeywords]
) -> Verdict | Marks | CertificateVerdict:
    """Check a tour given as text, a file, a gallery name, a Tour or its `as_json()`, a grid or a list.

    `closed`, `start`, `end`, `require`, `forbid`, `holes` and `clues` are further demands. The board and the
    piece are taken from the source unless given; a saved puzzle as the board brings its piece and `closed`.
    `layout`, `count_from` (0 or 1), `hole`, `labels` and `encoding` override how the source is read; for the
    board, see `read_board`. `time_limit` bounds the search for `last_viable_step`. The rest is linear.

    Several files, a folder, a zip, or the tours of a shape's parts give `Marks`, and a certificate's folder
    gives a `CertificateVerdict`. Both have `valid`.

    >>> verify("1 4 7 10\\n12 9 2 5\\n3 6 11 8")
    <Verdict: valid: an open knight's tour of the 3x4 board from a3 to a2>
    >>> verify("a1 b3 c2").errors[0].step
    3
    """
    examiner = make_examiner(**keywords)
    if others:
        return examiner.mark(named_files([source, *others]))
    if (folder := folder_named(source)) is not None:
        return examiner.check_certificate(folder) if holds_certificate(folder) else examiner.mark(folder)
    source = opened(source, examiner.encoding)
    return examiner.mark(source) if holds_several(source) else examiner.check(source)


def make_examiner(**keywords: Any) -> Examiner:
    """Check the keywords of `verify` once, however many tours there are."""
    given = keywords.get
    Clock(given("time_limit"))
    board, piece = given("board"), None if given("piece") is None else Piece.parse(keywords["piece"])
    squares, symbols = split_hole(given("hole"))
    hinted: dict[str, Any] = {name: given(name) for name in _HINTED}
    hints = Hints(piece=piece, hole=symbols, **hinted)
    additions: dict[str, Any] = {
        "hole": " ".join(squares) or None,
        "holes": given("holes"),
        "clues": given("clues"),
    }
    moves = _moves(given("require")), _moves(given("forbid"))
    examiner = Examiner(
        hints, bool(given("closed")), given("end"), *moves, given("time_limit"), given("encoding")
    )
    if board is None:
        for option in ("size", "read_as"):
            if given(option) is not None:
                how = Advice("{} says how to read one", option)
                raise InputError("no board is given", how, Advice("Give it with {}", "board"))
        hints.plain_board((1, 1))  # An unknown topology is refused here, and not once for each file.
        additions = {name: value for name, value in additions.items() if value is not None}
        return replace(examiner, additions=additions)
    if not _is_plain(board):  # The symbols are those of the drawn board, and not of the tour.
        board = load(board, examiner.encoding) if is_loadable(board) else board
        additions["hole"], hints = given("hole"), replace(hints, hole=None)
    posed = pose(board, topology=hints.topology, size=given("size"), read_as=given("read_as"), **additions)
    is_idle = hints.hole not in (None, "0", "none") and posed.board.holes is None
    advice = (Advice("The given board has no holes, so {} had no effect", "hole"),) if is_idle else ()
    hints = _with_board(replace(hints, piece=hints.piece or posed.piece), posed.board)
    examiner = replace(examiner, hints=hints, closed=examiner.closed or posed.closed, advice=advice)
    examiner.demands_on(posed.board)
    return examiner


def _is_plain(board: BoardLike) -> bool:
    return bool(parse_shape(board)) if isinstance(board, str) else isinstance(board, int | tuple | Board)


def _with_board(hints: Hints, board: Board) -> Hints:
    require_cells(board.shape)
    if board.drawable:
        topology = hints.topology or (None if board.topology == "flat" else board.topology)
        return replace(hints, board=board, topology=topology)
    if _chooses_layout(hints) or hints.hole is not None:
        raise InputError("a tour of a graph is a list of names, so it has no layout to choose")
    return replace(hints, board=board, piece=piece_on(board, hints.piece or KNIGHT))


def _chooses_layout(hints: Hints) -> bool:
    return any(option is not None for option in (hints.layout, hints.count_from, hints.labels))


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
        if _chooses_layout(hints) or (hints.hole and not hints.board):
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
        return with_moves(board, self.require, self.forbid), ends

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


def load_tour(source: TourLike, **options: Any) -> Tour:
    """The tour in a source that must hold a valid one."""
    verdict = check_tour(source, **options)
    if verdict.tour is None:
        advice = (*verdict.advice, *(alternative.advice for alternative in verdict.alternatives))
        raise InputError(f"the tour is {verdict} (read as {verdict.read_as})", *advice)
    return verdict.tour
