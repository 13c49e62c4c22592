"""Boards drawn in symbols: which are squares, which are holes, and where the start and the clues are."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from knightstour.model.advice import Advice
from knightstour.model.arrays import Ints
from knightstour.model.board import Board
from knightstour.model.errors import InputError
from knightstour.model.piece import Piece
from knightstour.model.squares import shape_name
from knightstour.model.words import counted
from knightstour.read.facts import read_facts
from knightstour.read.fen import read_fen
from knightstour.read.grids import (
    END_WORDS,
    KNIGHT_SIGNS,
    MAX_MARKS,
    NULL_WORDS,
    START_WORDS,
    cell_value,
)
from knightstour.read.headers import Header, split_header
from knightstour.read.hints import Hints, mark_text, shape_text
from knightstour.read.limits import require_cells
from knightstour.read.markup import without_exponents, without_html, without_types
from knightstour.read.tables import Table, read_tables

# Of the symbols in a file, the one of highest rank is the square. Within a rank, the commonest is.
_RANKS = [
    ["", "-1", *NULL_WORDS],
    ["#", "█", "■", "⬛", "▓", "false", "f", "n", "no"],
    [".", "-", "x", "*", "·"],  # And any symbol not listed.
    ["0", "_", "?"],
    ["o", "□", "⬜", "1", "true", "t", "y", "yes"],
]
_TRUTH_WORDS = {"true", "false", "yes", "no"}
_DASHED_BLOCK = re.compile(r"(?m)^(?: *[-_.#*012xoXOSNKE]{2,}+ *\n)+ *[-_.#*012xoXOSNKE]{2,}+ *$")
_SIZE_OR_DATE = re.compile("[2-9][x×][0-9]|[0-9][/:][0-9]|[2-9][0-9]*-[0-9]|[0-9]-[0-9]?[2-9]")
_PACKED_ROW = re.compile(r"(?:[\W_0-9]++|[xoXOSNKEs](?![a-np-wyz]))+")


@dataclass(frozen=True)
class BoardReading:
    board: Board
    text: str
    piece: Piece | None = None  # If the file names one.
    closed: bool = False  # The file holds a closed tour, or asks for one.


def read_board_text(text: str, hints: Hints) -> BoardReading:
    """A drawn board, FEN or facts."""
    if facts := read_facts(text):
        return BoardReading(*facts)
    if position := read_fen(text):
        board = Board(position.others.shape, holes=position.others)
        said = [
            "FEN",
            shape_text(board.shape),
        ]
        if board.holes is not None:
            said.append("other pieces are holes")
        if position.start:
            board = board.replace(clues={1: position.start})
            said.insert(2, f"the knight on {board.name(position.start)} is the start")
        return BoardReading(board, ", ".join(said))
    if re.fullmatch(
        r"""\s*\[\s*("[^"\n]{2,}+"|'[^'\n]{2,}+')(\s*,\s*("[^"\n]++"|'[^'\n]++'))++,?\s*\]\s*""", text
    ):
        text = "\n".join(row[1:-1] for row in re.findall(r""""[^"\n]+"|'[^'\n]+'""", text))
    header, text = split_header(without_exponents(without_types(without_html(text))))
    if not text.strip():
        if header.shape is None:
            raise InputError("the input has no size and no rows of squares, so it is not a board")
        return _with_header(BoardReading(Board(header.shape), shape_text(header.shape)), header, hints)
    text = _spaced_out(text)
    table = read_tables(text, _is_board_cell, sparse=True)[0]
    if table.delimiter:
        # Blank rows and columns at the edges are a spreadsheet's margin, unless blank cells are squares.
        whole = read_tables(text, _is_board_cell, sparse=True, keep_empty=True)[0]
        table = whole if _blank_is_square(whole, hints) else table
    if header.shape and len(table.shape) != len(header.shape) and np.prod(header.shape) == len(table.cells):
        table = replace(table, shape=header.shape)
    return _with_header(_from_table(table, hints), header, hints)


def _spaced_out(text: str) -> str:
    """Lines of one length that are drawn in a few signs are rows, though some look like rules or dates."""

    def spaced(block: re.Match[str]) -> str:
        lines = [line.strip() for line in block[0].split("\n")]
        if len(set(map(len, lines))) > 1 or len(set("".join(lines))) < 2:
            return block[0]
        return "\n".join(map(" ".join, lines))

    blocks = _DASHED_BLOCK.findall(text) if "-" in text or "__" in text else []
    return _DASHED_BLOCK.sub(spaced, text) if len(blocks) == 1 else text


def _is_board_cell(cell: str) -> bool:
    if cell_value(cell) is not None or cell.lower() in _TRUTH_WORDS:
        return True
    return bool(_PACKED_ROW.fullmatch(cell)) and not _SIZE_OR_DATE.search(cell[:40])


def _symbol(cell: str) -> int | str:
    """A clue, or the symbol in the cell: `__` and `_` are the same one, and so are `00` and `0`."""
    value = cell_value(cell)
    if value is None:
        return cell
    if isinstance(value, int):
        return value or "0"
    return value[0] if len(set(value)) == 1 else value


def _symbol_counts(table: Table) -> tuple[dict[str, int | str], Counter[str], Counter[int]]:
    uses = table.uses
    meaning = {cell: _symbol(cell) for cell in uses}
    numbers = {value for value in meaning.values() if isinstance(value, int)}
    ones = sum(count for cell, count in uses.items() if meaning[cell] == 1)
    if numbers and numbers <= {1, 2} and ones > 1:  # A mask, not clues.
        meaning = {cell: str(value) for cell, value in meaning.items()}
    symbols: Counter[str] = Counter()
    clues: Counter[int] = Counter()
    for cell, value in meaning.items():
        if isinstance(value, int):
            clues[value] += uses[cell]
        else:
            symbols[value] += uses[cell]
    return meaning, symbols, clues


def _rank(symbol: str) -> int:
    return next((rank for rank, symbols in enumerate(_RANKS) if symbol.lower() in symbols), 2)


def _named_ends(symbols: Counter[str]) -> dict[str, str]:
    """The symbols that mark the start or the end. Each occurs once."""
    ends = {}
    for symbol in (symbol for symbol, count in symbols.items() if count == 1):
        if symbol.lower() in START_WORDS | KNIGHT_SIGNS or (symbol == "2" and "1" in symbols):
            ends[symbol] = "start"
        elif symbol.lower() in END_WORDS | {"g"} and "T" not in symbols:
            ends[symbol] = "end"
    return ends


def _square_symbols(table: Table, hints: Hints) -> set[str]:
    _, symbols, clues = _symbol_counts(table)
    ends = _named_ends(symbols)
    plain = {symbol: count for symbol, count in symbols.items() if symbol not in ends}
    if hints.hole is not None:
        blank_too = bool(table.delimiter) or hints.hole == "none" or len(plain) <= 2
        return {symbol for symbol in plain if not hints.calls_hole(symbol) and (symbol or blank_too)}
    if not plain:
        return set()
    best = max(plain, key=lambda symbol: (_rank(symbol), plain[symbol]))
    numbered = clues.total() + len(ends)
    if clues and max(clues) == numbered > 2:
        return set()  # A finished tour: what is not a step is a hole.
    if "" in plain and _rank(best) <= 1 and (numbered or table.delimiter):
        return {""}
    if _rank(best) == 1 and "" not in plain:
        return set()
    return {symbol for symbol in plain if symbol.lower() == best.lower()}


def _blank_is_square(table: Table, hints: Hints) -> bool:
    return "" in _square_symbols(table, hints)


def _from_table(table: Table, hints: Hints) -> BoardReading:
    meaning, symbols, clues = _symbol_counts(table)
    letters = sum(symbol.isalpha() for symbol in symbols)
    unreadable = [
        symbol for symbol in symbols if cell_value(symbol) is None and symbol.lower() not in _TRUTH_WORDS
    ]
    if len(symbols) > MAX_MARKS or letters > 4 or unreadable:
        shown = ", ".join(mark_text(symbol[:20]) for symbol in (unreadable or list(symbols))[:5])
        raise InputError(
            f"cannot tell squares from holes among {shown}: write . for a square and # for a hole"
        )
    if repeated := [step for step, count in clues.items() if count > 1]:
        raise InputError(f"the board has the clue {repeated[0]} more than once")
    squares, ends = _square_symbols(table, hints), _named_ends(symbols)
    hole_cells = {cell for cell, value in meaning.items() if value in symbols.keys() - squares - ends.keys()}
    holes = np.fromiter(map(hole_cells.__contains__, table.cells), bool).reshape(table.shape)
    board = Board(table.shape, holes=holes)
    if hints.hole is None and "" in hole_cells and (len(hole_cells) > 1 or "." in squares):
        _require_full_rows(table)
    if any(symbol.lower() in START_WORDS for symbol in symbols.keys() - squares - ends.keys()):
        raise InputError("the board has more than one start")
    steps = {cell: value for cell, value in meaning.items() if isinstance(value, int)}
    steps |= {
        cell: 1 if ends[value] == "start" else board.size for cell, value in meaning.items() if value in ends
    }
    if len(set(steps.values())) < len(steps):
        raise InputError("the board has more than one start, or more than one end")
    places = {steps[cell]: place for place, cell in enumerate(table.cells) if cell in steps} if steps else {}
    said = [shape_text(table.shape)]
    said += [f"{mark_text(symbol)} is a square" for symbol in symbols if symbol in squares]
    said += [f"{mark_text(symbol)} is a hole" for symbol in symbols if symbol not in squares | ends.keys()]
    said += [f"{mark_text(symbol)} is the {end}" for symbol, end in ends.items()]
    if clues:
        said.append("`1` is the start" if list(clues) == [1] else f"{len(clues)} step numbers are clues")
    if places and max(places) > board.size:
        raise InputError(
            f"clue {max(places)} is past the board's {board.size} squares, read as: {', '.join(said)}",
            Advice("Say which symbol is the hole with {}", "hole"),
        )
    located = np.stack(np.unravel_index(np.array(list(places.values()), int), table.shape), axis=-1).tolist()
    return BoardReading(
        board.replace(clues=dict(zip(places, located, strict=True))), ", ".join([*said, *table.notes])
    )


def _require_full_rows(table: Table) -> None:
    """Where holes have a symbol, a row that only ends early is more likely a slip than a shape."""
    blank = np.array([not cell for cell in table.cells]).reshape(-1, table.shape[-1])
    if not table.delimiter and not (blank[:, :-1] & ~blank[:, 1:]).any():
        lengths = (~blank).sum(axis=1)
        usual = int(np.bincount(lengths).argmax())
        odd = int(np.flatnonzero(lengths != usual)[0])
        raise InputError(
            f"row {odd + 1} has {lengths[odd]} cells where others have {usual}. Write # on any hole",
            Advice("If blank space is a hole, say so with {}", "hole", "blank"),
        )


def _with_header(reading: BoardReading, header: Header, hints: Hints) -> BoardReading:
    board, said = reading.board, [reading.text]
    if header.shape and header.binding and sorted(header.shape) != sorted(board.shape):
        # Blank holes at the right or the bottom leave no trace in the rows.
        lost = [
            (0, stated - side)
            for stated, side in itertools.zip_longest(header.shape, board.shape, fillvalue=0)
        ]
        if (
            "blank is a hole" not in reading.text
            or len(header.shape) != 2
            or min(more for _, more in lost) < 0
        ):
            raise InputError(
                f"the size line says {shape_name(header.shape)}, and the rows make {shape_name(board.shape)}"
            )
        require_cells(header.shape)
        board = Board(header.shape, holes=~np.pad(board.mask(), lost), clues=board.clues)
        said.append(f"filled out to {shape_name(board.shape)} as its size line says")
    if header.holes:
        board = board.replace(holes=[*np.argwhere(~board.mask()).tolist(), *header.holes])
        said.append(f"{counted(len(header.holes), 'hole')} listed")
    if header.required or header.forbidden:
        board = board.replace(required=header.required, forbidden=header.forbidden)
        said.append(f"{len(board.required)} required and {len(board.forbidden)} forbidden moves")
    for word, step, given in (("start", 1, header.start), ("end", board.size, header.end)):
        if given is None:
            continue
        # Indices count from 0, unless only counting from 1 puts them on the board.
        from_one = not isinstance(given, str) and min(given) > 0 and any(map(int.__eq__, given, board.shape))
        square = board.square([int(index) - 1 for index in given] if from_one else given)
        if board.clues.get(step, square) != square:
            raise InputError(f"the {word} line says {board.name(square)}, and the rows mark another square")
        board = board.replace(clues=board.clues | {step: square})
        how = "" if isinstance(given, str) else f" (row and column from {int(from_one)})"
        said.append(f"the {word} is {board.name(square)}{how}")
    return BoardReading(board, ", ".join(said))


def read_board_array(array: np.ndarray[Any, Any], hints: Hints) -> BoardReading:
    """A mask, true or 1 on the squares; or a grid of clues, with 0 for unknown and -1 for a hole."""
    if array.dtype.kind not in "biuf" or array.ndim < 2 or not array.size or not np.isfinite(array).all():
        raise InputError(
            "a board is a size, a mask of its squares or a grid of clues, and this array is none"
        )
    require_cells(array.shape)
    if array.dtype.kind == "b":
        return BoardReading(Board(array.shape, holes=~array), f"{shape_text(array.shape)}, false is a hole")
    if (array % 1 != 0).any() or (abs(array.astype(float)) > 1e15).any():
        raise InputError("the board's array must hold whole numbers, of at most 15 digits")
    numbers: Ints = array.astype(np.int64).clip(min=-1)
    return _from_table(Table(array.shape, list(map(str, numbers.ravel().tolist()))), hints)
