"""Forsyth-Edwards Notation, on a board of any size."""

import re
from dataclasses import dataclass

import numpy as np

from knightstour.model.squares import Square
from knightstour.outcome.errors import InputError
from knightstour.read.limits import require_cells
from knightstour.runtime.arrays import Mask

_RANKS = re.compile(
    r'(?m)(?:^|["\s])((?:[0-9pnbrqkPNBRQKx*]{1,200}+/){1,999}+[0-9pnbrqkPNBRQKx*]{1,200}+)(?=["\s;]|$)'
)


@dataclass(frozen=True, eq=False)
class ChessPosition:
    """`start` is the only white knight, or else the only knight. `others` marks every other piece."""

    start: Square | None
    others: Mask
    kings: Mask


def _has_piece(ranks: str) -> bool:
    return bool(re.search("[0-9][A-Za-z]|[A-Za-z][0-9]", ranks))


def _is_alone(ranks: str, text: str) -> bool:
    return text.split()[0] == ranks and "\n" not in text.strip()


def read_fen(text: str) -> ChessPosition | None:
    """None if the text holds no position."""
    for found in _RANKS.finditer(text[:20_000]):
        ranks = [re.findall("[0-9]{1,4}|.", rank) for rank in found[1].split("/")]
        widths = [sum(int(part) if part.isdigit() else 1 for part in rank) for rank in ranks]
        if len(ranks) <= 3 and not _has_piece(found[1]) and not _is_alone(found[1], text):
            continue  # It may be a date, or a page number, in a title.
        if len(set(widths)) > 1 or not widths[0]:
            raise InputError(f"the ranks of the FEN differ in length: from {min(widths)} to {max(widths)}")
        break
    else:
        return None
    require_cells((len(ranks), widths[0]))
    rows = ["".join("." * int(part) if part.isdigit() else part for part in rank) for rank in ranks]
    pieces = np.array([list(row) for row in rows])
    others = pieces != "."
    knights = np.argwhere(pieces == "N") if (pieces == "N").any() else np.argwhere(pieces == "n")
    start = tuple(knights[0].tolist()) if len(knights) == 1 else None
    if start:
        others[start] = False
    return ChessPosition(start, others, np.isin(pieces, ["k", "K"]))
