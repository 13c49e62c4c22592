"""The lines of a board file that give its size, start, end, holes or rules. Each is obeyed, or refused."""

from __future__ import annotations

import operator
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knightstour.model.board import Board, parse_shape
from knightstour.model.piece import Piece
from knightstour.model.squares import HEBREW_FILES, Shape, SquareLike
from knightstour.outcome.errors import InputError, quoted
from knightstour.outcome.words import counted
from knightstour.read.posed import Posed

_SYNONYMS = {
    "size": "size shape n dim dimension dimensions board boardsize board_size",
    "rows": "rows row height",
    "columns": "cols col columns column width",
    "holes": "hole holes forbidden blocked block obstacle obstacles wall walls removed missing",
    "start": "start starting begin first",
    "end": "end ending finish finishing last goal",
    "required": "require required givenmove",
    "forbidden": "forbid",
    "clues": "clue clues",
    "piece": "piece",
    "topology": "topology",
    "closed": "closed",
}
KEYS = {word: key for key, words in _SYNONYMS.items() for word in words.split()}
# A title or a row may begin with one of these, so it counts only before a colon, and is never refused.
_EVERYDAY = {
    "n",
    "row",
    "col",
    "column",
    "shape",
    "block",
    "wall",
    "missing",
    "first",
    "last",
    "goal",
    "piece",
}

_MAX_HEADER_LINES = 8
_NAME = rf"[a-zA-Z{HEBREW_FILES}][0-9]{{1,7}}"
_SQUARE = re.compile(rf"\b(?:({_NAME})|([0-9]{{1,7}})[ ,;\t]{{1,3}}([0-9]{{1,7}}))\b")
_SETTING = re.compile(
    r"(?i)[#\s]{0,9}(?:board[ _])?([a-z]+)(?:[ _](?:square|position|pos|at|on|moves?))?"
    r"([\s:=,;]{1,9})(.{1,9999})"
)
_BLANK_CELL = re.compile(r"^[,;]|[,;]{2}|\t\t")
_NUMBERS = re.compile(r"[(\[]?([0-9]{1,7})(?:[ ,;\t]{1,3}([0-9]{1,7}))?[)\]]?")
_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


@dataclass
class BoardHeader:
    """`values` has a list for each of the keys. Indices count from `base`, or else as `_base` finds."""

    values: defaultdict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    base: int | None = None

    def only(self, key: str) -> Any:
        if len(set(self.values[key])) > 1:
            raise InputError(f"the board has more than one {key}")
        return next(iter(self.values[key]), None)

    @property
    def shape(self) -> Shape | None:
        sides = self.only("rows"), self.only("columns")
        shape: Shape | None = self.only("size") if None in sides else sides
        return shape

    def applied(self, drawn: Posed) -> Posed:
        """The board that was drawn, with all that the header adds."""
        board, said, base = drawn.board, [drawn.text], self._base(drawn.board)

        def placed(square: SquareLike) -> SquareLike:
            return square if isinstance(square, str) else [index - base for index in square]

        if holes := list(map(placed, self.values["holes"])):
            board = board.replace(holes=[*np.argwhere(~board.mask()).tolist(), *holes])
            said.append(f"{counted(len(holes), 'hole')} listed")
        if topology := self.only("topology"):
            board = board.replace(topology=topology)
            said.append(f"the topology is {topology}")
        if self.values["required"] or self.values["forbidden"]:
            board = board.replace(required=self.values["required"], forbidden=self.values["forbidden"])
            said.append(f"{len(board.required)} required and {len(board.forbidden)} forbidden moves")
        for key, step in (("start", 1), ("end", board.size)):
            if given := self.only(key):
                square = board.square(placed(given))
                if board.clues.get(step, square) != square:
                    raise InputError(f"the {key} line says {board.name(square)}, and the rows mark another")
                board = board.replace(clues=board.clues | {step: square})
                said.append(f"the {key} is {board.name(square)}")
        piece, closed = self.only("piece"), bool(self.only("closed"))
        said += [f"rows and columns count from {base}"] if self._indices else []
        said += [f"the piece is the {piece}"] if piece else []
        said += ["the tour is closed"] if closed else []
        return Posed(board, ", ".join(said), piece, closed)

    @property
    def _indices(self) -> list[Shape]:
        squares = self.values["holes"] + self.values["start"] + self.values["end"]
        return [square for square in squares if not isinstance(square, str)]

    def _base(self, board: Board) -> int:
        """0, unless only counting from 1 puts them on the board."""
        if self.base is not None:
            return self.base
        overshoots = any(any(map(operator.eq, square, board.shape)) for square in self._indices)
        return int(overshoots and all(map(all, self._indices)))


def split_header(text: str) -> tuple[BoardHeader, str]:
    """The header, and the text with its lines emptied."""
    lines, header = text.split("\n"), BoardHeader()
    filled = [at for at, line in enumerate(lines) if line.strip(" \t,;")]
    for at in dict.fromkeys(filled[:_MAX_HEADER_LINES] + filled[-_MAX_HEADER_LINES:]):
        if setting := _setting(lines[at].strip(" \t,;").replace('"', "")):
            header.values[setting[0]] += setting[1]
            lines[at] = ""
    wordless = [at for at in filled if lines[at] and not re.search(r"[^\W\d_xoXO]{3}", lines[at][:200])]
    # Among empty cells, a lone number is a clue.
    if wordless and not any(_BLANK_CELL.search(lines[at]) for at in wordless[2:999] or wordless):
        for place in _take_bare_numbers([lines[at].strip(" \t,;") for at in wordless], header):
            lines[wordless[place]] = ""
    return header, "\n".join(lines)


def _setting(line: str) -> tuple[str, list[Any]] | None:
    """The key of the line and its values. None for a title or a row."""
    if re.search("[xX×]", line) and (shape := parse_shape(line)):
        return "size", [shape]
    if re.fullmatch(_NAME, line):
        return "start", [line]
    if not (keyed := _SETTING.fullmatch(line)) or (word := keyed[1].lower()) not in KEYS:
        return None
    value, is_assigned = keyed[3], bool(re.search("[:=]", keyed[2]))
    key = "forbidden" if word == "forbidden" and "-" in value else KEYS[word]
    if word in _EVERYDAY and not is_assigned:
        return None
    if (values := _values(key, value)) is not None:
        return key, values
    is_count_or_symbol = key not in ("start", "end") if value.isdecimal() else len(value) == 1
    is_demand = is_assigned and word not in _EVERYDAY and key not in ("size", "rows", "columns")
    if is_demand and not is_count_or_symbol:
        raise InputError(f"cannot read the {key} in the line {quoted(line)}: mend the line, or delete it")
    return None


def _values(key: str, value: str) -> list[Any] | None:
    """None unless the whole of the value is understood."""
    match key:
        case "size" if sides := parse_shape(value) or _numbers(value):
            return [sides * 2 if len(sides) == 1 else sides]
        case "rows" | "columns" if len(_numbers(value)) == 1:
            return list(_numbers(value))
        case "holes" | "start" | "end" if re.fullmatch(r"[][(),;.\s]*|none", _SQUARE.sub("", value)):
            squares = [name or (int(row), int(column)) for name, row, column in _SQUARE.findall(value)]
            return squares if squares or value == "none" else None
        case "required" | "forbidden" if re.match(r"\S{2,80}? ?- ?\S", value):
            return [re.sub(r"[,;] |[,;](?=[a-zA-Z])|[][]", " ", value)]
        case "closed" if value.lower() in _YES_OR_NO:
            return [_YES_OR_NO[value.lower()]]
        case "piece" | "topology":
            return [Piece.parse(value) if key == "piece" else value.lower()]
    return None


def _numbers(line: str) -> tuple[int, ...]:
    """Empty unless the line is just one or two numbers."""
    found = _NUMBERS.fullmatch(line)
    return tuple(map(int, filter(None, found.groups()))) if found else ()


def _take_bare_numbers(lines: list[str], header: BoardHeader) -> list[int]:
    """Which lines are a bare size (`8`, `5 6`) and start (`0 0`): one or two numbers, unlike the rows."""
    if len(lines) > 3 and all(map(_numbers, lines[:3] + lines[-1:])) and len(lines[0]) >= len(lines[-1]):
        return []
    taken, size = [], _numbers(lines[0])
    is_mask = re.fullmatch("[01]{3,}|[01 ,]{3}", lines[0])
    # The rows follow, perhaps double-ruled, or with a start and a line of labels.
    counts_rows = len(lines) <= 2 or any(len(lines) - side in (1, 2, 3, side + 2) for side in size)
    if header.shape is None and size and all(size) and counts_rows and not is_mask:
        header.values["size"].append(size * 2 if len(size) == 1 else size)
        taken.append(0)
    other_lines = len(lines) - len(taken) - 1
    if header.shape and not header.values["start"] and other_lines in (0, *header.shape):
        for place in (len(taken), -1):
            if len(start := _numbers(lines[place])) == 2:
                header.values["start"].append(start)
                return [*taken, place]
    return taken
