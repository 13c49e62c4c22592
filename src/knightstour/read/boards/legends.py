"""What the symbols in a drawn board mean. A board cannot check itself, so any doubt is an error."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import listed
from knightstour.read.hints import Hints
from knightstour.read.tables.cells import (
    END_WORDS,
    KNIGHT_SIGNS,
    NULL_WORDS,
    START_WORDS,
    cell_value,
    mark_text,
)

TRUTH_WORDS = {"true", "false", "yes", "no"}
NAME_THE_HOLE = Advice("Say which symbols are holes with {}", "hole")

# Of two symbols, the one of higher rank is the square. Within a rank, the commoner is.
_RANKS = [
    ["", "-1", *NULL_WORDS],
    ["#", "█", "■", "⬛", "▓", "false", "f", "n", "no"],
    [".", "-", "x", "*", "·"],  # And any symbol not listed.
    ["0", "_", "?"],
    ["o", "□", "⬜", "1", "true", "t", "y", "yes"],
]
_USUAL_HOLES = {"", "-1", *_RANKS[1], *_RANKS[2], "0", "×", "✕", "✖", "✗", "❌", "h", "hole"}
_KEY = re.compile(
    r"(?<![^\s,;(])(\S) ?(?:[=:]|is|means) ?(?:an? )?(?:(hole|wall|block|obstacle)|square|open|free)", re.I
)


@dataclass(frozen=True)
class Legend:
    meanings: dict[str, int | str]  # For the text of each cell, its clue or its symbol.
    squares: list[str]
    holes: list[str]
    ends: dict[str, str]  # The symbol that marks the "start", or the "end".

    @property
    def clues(self) -> list[int]:
        return [meaning for meaning in self.meanings.values() if isinstance(meaning, int)]

    @property
    def said(self) -> list[str]:
        said = [f"{mark_text(symbol)} is a square" for symbol in self.squares]
        said += [f"{mark_text(symbol)} is a hole" for symbol in self.holes]
        said += [f"{mark_text(symbol)} is the {end}" for symbol, end in self.ends.items()]
        if self.clues:
            clues = "`1` is the start" if self.clues == [1] else f"{len(self.clues)} step numbers are clues"
            said.append(clues)
        return said

    def require_agreement(self, caption: str) -> None:
        """A caption may be a key, such as `o = hole`."""
        for symbol, calls_it_hole in _KEY.findall(caption):
            if symbol in (self.squares if calls_it_hole else self.holes):
                raise _doubt(f"a caption gives {mark_text(symbol)} an unusual meaning")


def read_legend(cells: list[str], hints: Hints, is_delimited: bool) -> Legend:
    """Blank cells can be squares only if the table `is_delimited`."""
    uses = Counter(cells)
    meanings = {cell: _meaning(cell) for cell in uses}
    numbers = {meaning for meaning in meanings.values() if isinstance(meaning, int)}
    if numbers <= {1, 2} and sum(uses[cell] for cell in uses if meanings[cell] == 1) > 1:
        meanings = {cell: str(meaning) for cell, meaning in meanings.items()}  # A mask, not clues.
    counts: Counter[int | str] = Counter()
    for cell, meaning in meanings.items():
        counts[meaning] += uses[cell]
    symbols = {meaning: count for meaning, count in counts.items() if isinstance(meaning, str)}
    clues = [meaning for meaning in counts if isinstance(meaning, int)]
    if repeated := [clue for clue in clues if counts[clue] > 1]:
        raise InputError(f"the board has the clue {repeated[0]} more than once")
    if any(symbol.lower() in START_WORDS and count > 1 for symbol, count in symbols.items()):
        raise InputError("the board has more than one start")
    ends = _ends(symbols)
    plain = {symbol: count for symbol, count in symbols.items() if symbol not in ends}
    if hints.hole is None:
        is_finished = bool(clues) and max(clues) == len(clues) + len(ends) > sum(plain.values())
        squares = _squares(plain, is_finished, is_delimited or bool(clues or ends), is_delimited)
    else:
        blank_too = is_delimited or hints.hole == "none" or len(plain) <= 2
        squares = [symbol for symbol in plain if not hints.calls_hole(symbol) and (symbol or blank_too)]
    if len({symbol.lower() for symbol in squares}) > 1:
        raise _doubt(f"cannot tell which of {_shown(squares)} is the square")
    return Legend(meanings, squares, [symbol for symbol in plain if symbol not in squares], ends)


def _meaning(cell: str) -> int | str:
    """`__` and `_` are the same symbol, and so are `00` and `0`."""
    value = cell_value(cell)
    if isinstance(value, int):
        return value or "0"
    if value is None and cell.lower() not in TRUTH_WORDS:
        raise InputError(f"cannot read {mark_text(cell[:20])} as a square, a hole or a clue")
    return cell if value is None else value[0] if len(set(value)) == 1 else value


def _ends(symbols: dict[str, int]) -> dict[str, str]:
    ends = {}
    for symbol in (symbol for symbol, count in symbols.items() if count == 1):
        if symbol.lower() in START_WORDS | KNIGHT_SIGNS or (symbol == "2" and "1" in symbols):
            ends[symbol] = "start"
        elif symbol.lower() in END_WORDS | {"g"} and "T" not in symbols:
            ends[symbol] = "end"
    return ends


def _squares(plain: dict[str, int], is_finished: bool, blank_may_be: bool, is_delimited: bool) -> list[str]:
    """There may be one symbol for a square and one for a hole. A third, or a lone odd one, may be a slip."""
    counts: Counter[str] = Counter()
    for symbol, count in plain.items():
        counts[symbol.lower()] += count
    if len(counts) > 2:
        raise _doubt(f"cannot tell squares from holes among {_shown(list(plain))}")
    if not counts:
        return []
    *holes, square = sorted(counts, key=lambda symbol: (_rank(symbol), counts[symbol]))
    if _rank(square) <= 1 and "" in counts and blank_may_be:
        holes, square = [symbol for symbol in counts if symbol], ""
    elif _rank(square) <= 1 and "" not in counts:
        return []
    if is_finished and square not in (".", "_"):
        if square in ("x", "*") or (square == "" and not is_delimited):
            return []
        raise _doubt(f"the steps may be a whole tour, so {mark_text(square)} may be a hole or a square")
    odd = [hole for hole in holes if counts[hole] == 1 and hole not in _USUAL_HOLES]
    if odd or (holes and counts[square] == 1 < counts[holes[0]]):
        raise _doubt(f"{mark_text((odd or [square])[0])} occurs only once, and may be a slip")
    return [symbol for symbol in plain if symbol.lower() == square]


def _rank(symbol: str) -> int:
    return next((rank for rank, symbols in enumerate(_RANKS) if symbol in symbols), 2)


def _shown(symbols: list[str]) -> str:
    return listed([mark_text(symbol) for symbol in symbols[:5]], len(symbols))


def _doubt(text: str) -> InputError:
    return InputError(f"{text}: write . for a square and # for a hole", NAME_THE_HOLE)
