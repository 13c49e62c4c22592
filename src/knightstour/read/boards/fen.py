"""Forsyth-Edwards Notation, on a board of any size."""

import re

import numpy as np

from knightstour.model.board import Board
from knightstour.outcome.errors import InputError
from knightstour.read.hints import shape_text
from knightstour.read.limits import SAMPLE, require_cells
from knightstour.read.posed import Posed

_RANKS = re.compile(
    r'(?m)(?:^|["\s])((?:[0-9pnbrqkPNBRQKx*]{1,200}+/){1,999}+[0-9pnbrqkPNBRQKx*]{1,200}+)(?=["\s;]|$)'
)


def read_fen(text: str, ignored: str = "") -> Posed | None:
    """The only white knight, or else the only knight, is the start. Other pieces are holes, unless `ignored`.

    None if the text holds no position.
    """
    positions = {found for found in _RANKS.findall(text[:SAMPLE]) if _is_position(found, text)}
    if not positions:
        return None
    if len(positions) > 1:
        raise InputError("the input holds several positions in FEN: give one a file")
    ranks = [re.findall("[0-9]{1,4}|.", rank) for rank in positions.pop().split("/")]
    widths = [sum(int(part) if part.isdigit() else 1 for part in rank) for rank in ranks]
    if len(set(widths)) > 1 or not widths[0]:
        raise InputError(f"the ranks of the FEN differ in length: from {min(widths)} to {max(widths)}")
    require_cells((len(ranks), widths[0]))
    rows = ["".join("." * int(part) if part.isdigit() else part for part in rank) for rank in ranks]
    pieces = np.array([list(row) for row in rows])
    knights = np.argwhere(pieces == "N") if (pieces == "N").any() else np.argwhere(pieces == "n")
    clues = {1: tuple(knights[0].tolist())} if len(knights) == 1 else {}
    holes = ~np.isin(pieces, [".", *ignored])
    if clues:
        holes[clues[1]] = False
    board = Board(holes.shape, holes=holes, clues=clues)
    said = ["FEN", shape_text(board.shape)]
    said += [f"the knight on {board.name(clues[1])} is the start"] if clues else []
    said += ["other pieces are holes"] if holes.any() else []
    return Posed(board, ", ".join(said))


def _is_position(ranks: str, text: str) -> bool:
    """A few numbers between slashes may be a date, or a page number, in a title."""
    is_alone = text.split()[0] == ranks and "\n" not in text.strip()
    return ranks.count("/") > 2 or is_alone or bool(re.search("[0-9][A-Za-z]|[A-Za-z][0-9]", ranks))
