"""Certificates that no tour exists: saving one, and checking one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from knightstour.check.certificates.checker import check
from knightstour.check.certificates.question import Rejected
from knightstour.model.board import Board
from knightstour.model.network import Network
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError, NoTour, Undecided, quoted
from knightstour.outcome.words import listed, sentence
from knightstour.read.saved.certificates import files_present, read_certificate
from knightstour.runtime.clock import Clock
from knightstour.write.certificates import STATEMENT, stated_claim, write_certificate
from knightstour.write.destination import check_writable


@contextmanager
def certified(request: Request, folder: str | os.PathLike[str], clock: Clock) -> Iterator[None]:
    """If the block raises NoTour, first put a checked certificate in the folder, unless it has one."""
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError(f"a certificate needs the name of a folder, not {quoted(folder)}")
    folder = Path(folder)
    is_proved = _holds_proof(folder, request, clock)
    try:
        yield
    except NoTour as impossible:
        if is_proved:
            raise
        from knightstour.solving.certifying import certify

        apology = f"there is no {request}, but no certificate was written"
        try:
            certificate = certify(request, impossible.reason, clock)
            check(certificate, clock)
            if not _holds_proof(folder, request, clock):  # Another run may have taken the folder meanwhile.
                write_certificate(certificate, folder)
        except LimitError as limit:
            raise LimitError(f"{apology}: {limit}") from None
        except Undecided as stop:
            raise Undecided(f"{apology}: {stop}", stop.reason.kind) from None
        raise


def _holds_proof(folder: Path, request: Request, clock: Clock) -> bool:
    """Whether the folder has this proof already. If not, it must take one without harm to other files."""
    if folder.is_file():
        raise InputError(f"a certificate is a folder, and {folder} is a file")
    check_writable(folder / STATEMENT if folder.is_dir() else folder)
    if not (taken := files_present(folder)):
        return False
    with suppress(InputError):
        if verify_certificate(folder, lambda _: request, clock):
            return True
    raise InputError(f"{folder} already holds {taken[0]}, which would be lost: choose another folder")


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


def verify_certificate(folder: Path, asked: Callable[[Request], Request], clock: Clock) -> CertificateVerdict:
    """Check the certificate in a folder. From its request, `asked` makes the one that it has to answer."""
    try:
        certificate, claim = read_certificate(folder)
    except Rejected as rejection:
        return CertificateVerdict(None, fault=str(rejection))
    request = certificate.request
    verdict = CertificateVerdict(f"there is no {request}", certificate.argument["kind"])
    own, wanted = _terms(request), _terms(asked(request))
    if differing := [name for name in own if own[name] != wanted[name]]:
        fault = f"it is for another {listed(differing)}: it says only that {verdict.claim}"
        return replace(verdict, fault=fault)
    try:
        checked = check(certificate, clock)
    except Rejected as rejection:
        return replace(verdict, fault=str(rejection))
    if claim != stated_claim(request):
        return replace(verdict, fault=f"it claims {quoted(claim)}, but proves that {verdict.claim}")
    return replace(verdict, checked=["the files match their checksums", *checked])


def _terms(request: Request) -> dict[str, object]:
    """All that makes the question what it is, by name."""
    return {
        "board": _bare(request.board),
        "piece": request.piece,
        "kind of tour": (request.closed, request.symmetry, request.halves),
        "start": request.start,
        "end": request.end,
        "set of clues": request.inner_clues,
        "set of required moves": request.board.required,
        "set of forbidden moves": request.board.forbidden,
    }


def _bare(board: Board) -> Board:
    if isinstance(board, Network):  # A certificate keeps only the names of the vertices.
        return Network([str(node) for node in board.nodes], board.arcs, holes=board.holes)
    return board.replace(clues={}, required=(), forbidden=())
