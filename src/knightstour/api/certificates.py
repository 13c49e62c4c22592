"""Certificates that no tour exists: saving one, and checking one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from knightstour.api.inputs import BoardLike, PieceLike, read_board
from knightstour.model.board import Board
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, LimitError, NoTour, Undecided, quoted
from knightstour.model.network import Network
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.model.squares import parse_moves
from knightstour.model.words import sentence
from knightstour.theory.certificates.checker import check
from knightstour.theory.certificates.question import Rejected
from knightstour.write.certificates import check_folder, read_certificate, write_certificate


@contextmanager
def certified(request: Request, folder: str | os.PathLike[str], clock: Clock) -> Iterator[None]:
    """If the block raises NoTour, first save a checked certificate in the folder."""
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"a certificate needs the name of a folder, not {quoted(folder)}")
    check_folder(Path(folder))
    try:
        yield
    except NoTour as impossible:
        from knightstour.solving.certifying import certify

        apology = f"there is no {request}, but no certificate was written"
        try:
            certificate = certify(request, impossible.reason, clock)
            check(certificate, clock)
            write_certificate(certificate, Path(folder))
        except LimitError as limit:
            raise LimitError(f"{apology}: {limit}") from None
        except Undecided as stop:
            raise Undecided(f"{apology}: {stop}", stop.reason.kind) from None
        raise


@dataclass(frozen=True)
class CertificateVerdict:
    """Whether a certificate proves its `claim`: what was `checked` if it does, and its `fault` if not."""

    claim: str | None
    kind: str | None = None
    checked: list[str] = field(default_factory=list)
    fault: str | None = None

    @property
    def valid(self) -> bool:
        return self.fault is None

    def __bool__(self) -> bool:
        return self.valid

    @property
    def not_checked(self) -> list[str]:
        """What a sceptic still has to take on trust, or read in the manual."""
        if not self.valid:
            return []
        step = (
            "that every tour satisfies such a formula" if self.kind == "formula" else "the reasoning itself"
        )
        return [f"{step}, which the manual sets out"]

    def as_json(self) -> dict[str, Any]:
        names = ("valid", "claim", "kind", "checked", "not_checked", "fault")
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        if self.valid:
            return f"valid: a certificate that {self.claim}"
        return f"invalid: the certificate is rejected, since {self.fault}"

    def __repr__(self) -> str:
        return f"<Verdict: {self}>"

    def report(self) -> list[str]:
        """The verdict in sentences, one a line."""
        summary = str(self)
        lines = [f"{sentence(summary)}.", *(f"Checked: {text}." for text in self.checked)]
        return lines + [f"Not checked: {text}." for text in self.not_checked]


def verify_certificate(
    folder: str | os.PathLike[str],
    *,
    board: BoardLike | None = None,
    piece: PieceLike | None = None,
    topology: str | None = None,
    closed: bool = False,
    start: Any = None,
    end: Any = None,
    require: Any = (),
    forbid: Any = (),
    time_limit: float | None = None,
) -> CertificateVerdict:
    """Check the certificate in a folder. Whichever of the board and its rules are given must be its own."""
    clock = Clock(time_limit)
    given = None if board is None else read_board(board, topology=topology)
    mover = None if piece is None else Piece.parse(piece)
    try:
        certificate = read_certificate(Path(folder))
    except Rejected as fault:
        return CertificateVerdict(None, fault=str(fault))
    request = certificate.request
    verdict = CertificateVerdict(f"there is no {request}", certificate.argument["kind"])
    own = request.board
    matches = {
        "board": given is None or _same_board(given, own),
        "piece": mover in (None, request.piece),
        "topology": topology is None or own.replace(topology=topology) == own,
        "kind of tour": request.closed or not closed,
        "start": start is None or own.square(start) == request.start,
        "end": end is None or own.square(end) == request.end,
        "set of required moves": not require or _moves(own, require) == own.required,
        "set of forbidden moves": not forbid or _moves(own, forbid) == own.forbidden,
    }
    if differing := [name for name, same in matches.items() if not same]:
        return replace(verdict, fault=f"it is for another {differing[0]}: it says that {verdict.claim}")
    try:
        return replace(verdict, checked=["the files match their checksums", *check(certificate, clock)])
    except Rejected as fault:
        return replace(verdict, fault=str(fault))


def _moves(board: Board, moves: Any) -> tuple[Any, ...]:
    return parse_moves(moves, board.square)


def _same_board(given: Board, own: Board) -> bool:
    """The given board may leave out rules, as a size on the command line does, but not add any."""
    if isinstance(given, Network):
        given = Network([str(node) for node in given.nodes], given.arcs, **_rules(given))
    bare: dict[str, Any] = {"clues": {}, "required": (), "forbidden": ()}
    rules_fit = all(getattr(given, name) in (none, getattr(own, name)) for name, none in bare.items())
    return rules_fit and given.replace(**bare) == own.replace(**bare)


def _rules(board: Board) -> dict[str, Any]:
    return {name: getattr(board, name) for name in ("holes", "clues", "required", "forbidden")}
