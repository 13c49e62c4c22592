"""A certificate as a folder of files."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from knightstour.check.certificates.checker import MAX_PROOF_BYTES, Certificate
from knightstour.model.network import Network
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError
from knightstour.runtime.machine import format_bytes
from knightstour.write.destination import check_writable, whole_file

FORMAT, VERSION = "knightstour-certificate", 1
STATEMENT, FORMULA, PROOF, CHECKSUMS = FILES = ("certificate.json", "formula.cnf", "proof.drat", "SHA256SUMS")


def stated_claim(request: Request) -> str:
    """Stored certificates are compared with this sentence, so its wording is part of the format."""
    return f"There is no {request}."


def checksums(files: dict[str, bytes]) -> bytes:
    return "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items()).encode()


def require_size(name: str, size: int) -> None:
    if size > MAX_PROOF_BYTES:
        raise LimitError(f"{name} is past the limit of {format_bytes(MAX_PROOF_BYTES)}")


def write_certificate(certificate: Certificate, folder: Path) -> None:
    fields: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "claim": stated_claim(certificate.request),
    }
    fields |= {"request": _request_fields(certificate.request), "argument": certificate.argument}
    lines = ",\n".join(f' "{name}": {json.dumps(value)}' for name, value in fields.items())
    wanted = {
        STATEMENT: f"{{\n{lines}\n}}\n".encode(),
        FORMULA: certificate.formula,
        PROOF: certificate.proof,
    }
    files = {name: content for name, content in wanted.items() if content is not None}
    for name, content in files.items():
        require_size(name, len(content))
    folder.mkdir(exist_ok=True)
    check_writable(folder / STATEMENT, sum(map(len, files.values())))
    for name, content in (files | {CHECKSUMS: checksums(files)}).items():
        with whole_file(folder / name) as stream:
            stream.write(content)


def _request_fields(request: Request) -> dict[str, Any]:
    board = request.board
    fields: dict[str, Any] = {"shape": board.shape, "topology": board.topology, "piece": request.piece.name}
    if isinstance(board, Network):
        fields = {"vertices": [str(node) for node in board.nodes], "arcs": board.arcs.tolist()}
    return fields | {
        "holes": [] if board.holes is None else np.argwhere(board.holes).tolist(),
        "clues": list(board.clues.items()),
        "required": board.required,
        "forbidden": board.forbidden,
        "closed": bool(request.closed),
        "symmetry": request.symmetry,
        "halves": bool(request.halves),
    }
