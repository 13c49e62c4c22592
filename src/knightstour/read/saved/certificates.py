"""A certificate from its folder. The format is described in docs/certificates.md."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from knightstour.check.certificates.checker import Certificate
from knightstour.check.certificates.question import Rejected
from knightstour.check.rules import SYMMETRIES
from knightstour.model.board import Board
from knightstour.model.network import Network
from knightstour.model.piece import TRAVELLER, Piece
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError
from knightstour.write.certificates import (
    CHECKSUMS,
    FILES,
    FORMAT,
    FORMULA,
    PROOF,
    STATEMENT,
    VERSION,
    checksums,
    require_size,
)


def files_present(folder: Path) -> list[str]:
    return [name for name in FILES if (folder / name).exists()]


def read_certificate(folder: Path) -> tuple[Certificate, object]:
    """The certificate, and the sentence in which it states its claim.

    Raises Rejected if the files are damaged, and InputError if they are not for this release to judge.
    """
    if not {STATEMENT, CHECKSUMS} & set(files_present(folder)):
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
            return Certificate(request, argument, files.get(FORMULA), files.get(PROOF)), fields["claim"]
    except InputError as error:
        raise Rejected(f"its board makes no sense: {error}") from None
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise Rejected(f"{STATEMENT} is not laid out as a certificate") from None
    raise InputError(f"the certificate has format version {version}, and this release reads up to {VERSION}")


def _sealed_files(folder: Path) -> dict[str, bytes]:
    files = {}
    for name in FILES:
        if (folder / name).is_file():
            require_size(name, (folder / name).stat().st_size)
            files[name] = (folder / name).read_bytes()
        elif name in (STATEMENT, CHECKSUMS):
            raise Rejected(f"{name} is missing")
    stored = files.pop(CHECKSUMS)
    if stored != checksums(files):
        for name in (STATEMENT, FORMULA, PROOF):
            if name in files and checksums({name: files[name]}) not in stored:
                raise Rejected(f"{name} does not match its checksum")
            if name not in files and name.encode() in stored:
                raise Rejected(f"{name} is missing")
        raise Rejected(f"{CHECKSUMS} has been changed")
    return files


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
        board = Board(fields["shape"], topology=fields["topology"], **rules)
        piece = Piece.parse(fields["piece"])
    are_flags = isinstance(fields["closed"], bool) and isinstance(fields["halves"], bool)
    if fields["symmetry"] not in (None, *SYMMETRIES) or not are_flags:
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
