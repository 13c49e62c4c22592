"""A certificate as a folder of files. The format is described in docs/certificates.md."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from knightstour.model.board import Board
from knightstour.model.errors import InputError, LimitError
from knightstour.model.limits import format_bytes
from knightstour.model.network import Network
from knightstour.model.piece import TRAVELLER, Piece
from knightstour.model.request import Request
from knightstour.model.rules import SYMMETRIES
from knightstour.theory.certificates.checker import MAX_PROOF_BYTES, Certificate
from knightstour.theory.certificates.question import Rejected
from knightstour.write.destination import check_writable, whole_file

FORMAT, VERSION = "knightstour-certificate", 1
STATEMENT, FORMULA, PROOF, CHECKSUMS = FILES = ("certificate.json", "formula.cnf", "proof.drat", "SHA256SUMS")


def check_folder(folder: Path) -> None:
    """Refuse, before any work, a folder that cannot take a certificate without harm to other files."""
    if not folder.exists():
        check_writable(folder)
    elif not folder.is_dir():
        raise InputError(f"a certificate is a folder, and {folder} is a file")
    else:
        check_writable(folder / STATEMENT)
        if (taken := _present(folder)) and not _holds_only_a_certificate(folder):
            raise InputError(f"{folder} already holds {taken[0]}, which would be lost: choose another folder")


def _present(folder: Path) -> list[str]:
    return [name for name in FILES if (folder / name).exists()]


def _holds_only_a_certificate(folder: Path) -> bool:
    try:
        return FORMAT.encode() in _sealed_files(folder)[STATEMENT][:100]
    except (Rejected, InputError):
        return False


def write_certificate(certificate: Certificate, folder: Path) -> None:
    fields = {"format": FORMAT, "version": VERSION, "claim": f"There is no {certificate.request}."}
    fields |= {"request": _request_fields(certificate.request), "argument": certificate.argument}
    lines = ",\n".join(f' "{name}": {json.dumps(value)}' for name, value in fields.items())
    wanted = {
        STATEMENT: f"{{\n{lines}\n}}\n".encode(),
        FORMULA: certificate.formula,
        PROOF: certificate.proof,
    }
    files = {name: content for name, content in wanted.items() if content is not None}
    for name, content in files.items():
        _require_size(name, len(content))
    folder.mkdir(exist_ok=True)
    check_writable(folder / STATEMENT, sum(map(len, files.values())))
    for name, content in (files | {CHECKSUMS: _checksums(files)}).items():
        with whole_file(folder / name) as stream:
            stream.write(content)
    for stale in wanted.keys() - files.keys():
        (folder / stale).unlink(missing_ok=True)


def read_certificate(folder: Path) -> Certificate:
    """Raises Rejected if the files are damaged, and InputError if they are not for this release to judge."""
    if not {STATEMENT, CHECKSUMS} & set(_present(folder)):
        raise InputError(f"{folder} is a folder, and it holds no certificate: there is no {STATEMENT}")
    files = _sealed_files(folder)
    try:
        fields = json.loads(files[STATEMENT])
        version = fields["version"]
        if fields["format"] != FORMAT or type(version) is not int or version < 1:
            raise Rejected(f"{STATEMENT} is in another format")
        if version == VERSION:
            request, argument = _read_request(fields["request"]), _read_argument(fields["argument"])
            if (argument["kind"] == "formula") != (FORMULA in files or PROOF in files):
                raise Rejected("its files are not those that its argument needs")
            return Certificate(request, argument, files.get(FORMULA), files.get(PROOF))
    except InputError as error:
        raise Rejected(f"its board makes no sense: {error}") from None
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise Rejected(f"{STATEMENT} is not laid out as a certificate") from None
    raise InputError(f"the certificate has format version {version}, and this release reads up to {VERSION}")


def _sealed_files(folder: Path) -> dict[str, bytes]:
    files = {}
    for name in FILES:
        if (folder / name).is_file():
            _require_size(name, (folder / name).stat().st_size)
            files[name] = (folder / name).read_bytes()
        elif name in (STATEMENT, CHECKSUMS):
            raise Rejected(f"{name} is missing")
    stored = files.pop(CHECKSUMS)
    if stored != _checksums(files):
        for name in (STATEMENT, FORMULA, PROOF):
            if name in files and _checksums({name: files[name]}) not in stored:
                raise Rejected(f"{name} does not match its checksum")
            if name not in files and name.encode() in stored:
                raise Rejected(f"{name} is missing")
        raise Rejected(f"{CHECKSUMS} has been changed")
    return files


def _checksums(files: dict[str, bytes]) -> bytes:
    return "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items()).encode()


def _require_size(name: str, size: int) -> None:
    if size > MAX_PROOF_BYTES:
        raise LimitError(f"{name} is past the limit of {format_bytes(MAX_PROOF_BYTES)}")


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


def _read_request(fields: dict[str, Any]) -> Request:
    rules = {name: fields[name] for name in ("required", "forbidden")}
    rules |= {"holes": fields["holes"] or None, "clues": dict(fields["clues"])}
    if "vertices" in fields:
        names, arcs = list(map(str, fields["vertices"])), _rows(fields["arcs"])
        if ((arcs < 0) | (arcs >= len(names))).any():
            raise ValueError("an arc leaves the graph")
        board: Board = Network(names, arcs, **rules)
        piece = TRAVELLER
    else:
        board, piece = (
            Board(fields["shape"], topology=fields["topology"], **rules),
            Piece.parse(fields["piece"]),
        )
    if fields["symmetry"] not in (None, *SYMMETRIES) or {type(fields["closed"]), type(fields["halves"])} != {
        bool
    }:
        raise ValueError("an unknown rule")
    return Request(board, piece, fields["closed"], fields["symmetry"], fields["halves"])


def _read_argument(fields: dict[str, Any]) -> dict[str, Any]:
    """The argument with every field that the checker may ask for, each of the right type."""
    return {
        "kind": str(fields["kind"]),
        "squares": _rows(fields.get("squares", [])),
        "weights": list(fields.get("weights", [])),
        "numbered": bool(fields.get("numbered")),
        "cuts": [_rows(cut) for cut in fields.get("cuts", [])],
    }


def _rows(listed: Any) -> np.ndarray[Any, Any]:
    rows = np.array(listed)
    if rows.size and (rows.dtype.kind != "i" or rows.ndim != 2):
        raise ValueError("not rows of whole numbers")
    return rows
