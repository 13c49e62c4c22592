"""The lines of a board file that give its size, its start, its end, its holes or its rules."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from knightstour.model.board import parse_shape
from knightstour.model.squares import HEBREW_FILES, Shape
from knightstour.read.tours.paths import stated_shape

_MAX_HEADER_LINES = 8
_NAME = rf"(?<![^\W_])[a-zA-Z{HEBREW_FILES}][0-9]{{1,7}}\b"
_KEYED = re.compile(
    r"(?i)[#\s]{0,9}(?:board[ _])?"
    r"(size|board|dimensions?|n|rows|height|columns|cols|width|start|end|finish|holes|blocked|forbidden)"
    r"(?:ing)?(?:[ _](?:square|position|pos|at))?[\s:=,;]{1,9}([^\n]{1,9999})"
)
_RULE = re.compile(r"(?i)(require|forbid)(?:d|den)?(?: moves?)?[\s:=,;]{1,9}(\S{2,80}? ?- ?\S.*)")
_BLANK_CELL = re.compile(r"^[,;]|[,;]{2}|\t\t")
_NUMBERS = re.compile(r"\(?[1-9]?[0-9]{1,6}(?:[ ,;\t]{1,3}[0-9]{1,7})?\)?")


@dataclass
class BoardHeader:
    shape: Shape | None = None
    binding: bool = True  # A size in a title only helps. One on a line of its own must be right.
    start: str | tuple[int, ...] | None = None
    end: str | tuple[int, ...] | None = None
    holes: list[str | tuple[int, ...]] = field(default_factory=list)
    required: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)


def split_header(text: str) -> tuple[BoardHeader, str]:
    """The header, and the text with its lines emptied."""
    lines, header = text.split("\n"), BoardHeader()
    filled = [at for at, line in enumerate(lines) if line.strip(" \t,;")]
    edges = dict.fromkeys(filled[:_MAX_HEADER_LINES] + filled[-_MAX_HEADER_LINES:])
    sides: dict[str, int] = {}
    for at in edges:
        if _take_words(lines[at].strip(" \t,;").replace('"', ""), header, sides):
            lines[at] = ""
    if len(sides) == 2:
        header.shape = (sides["rows"], sides["columns"])
    filled = [at for at in filled if lines[at] and not re.search(r"[^\W\d_xoXO]{3}", lines[at][:200])]
    # Among empty cells, a lone number is a clue.
    if not any(_BLANK_CELL.search(lines[at]) for at in filled[2:999] or filled):
        for at in _bare_numbers([lines[at].strip(" \t,;") for at in filled], header):
            lines[filled[at]] = ""
    if header.shape is None:
        header.shape, header.binding = stated_shape(text), False
    return header, "\n".join(lines)


def _take_words(line: str, header: BoardHeader, sides: dict[str, int]) -> bool:
    if re.search("[xX×]", line) and (shape := parse_shape(line)):
        header.shape = shape
        return True
    if re.fullmatch(_NAME, line):
        header.start = line
        return True
    if rule := _RULE.fullmatch(line):
        moves = re.sub(r"[,;] |[,;](?=[a-zA-Z])", " ", rule[2])
        (header.required if rule[1].lower() == "require" else header.forbidden).append(moves)
        return True
    if not (keyed := _KEYED.fullmatch(line)):
        return False
    key, value = keyed[1].lower(), keyed[2]
    numbers = tuple(map(int, re.findall("[0-9]{1,7}", value)))
    names = re.findall(_NAME, value)
    if key in ("holes", "blocked", "forbidden") and (names or len(numbers) % 2 == 0):
        header.holes += names or list(zip(numbers[::2], numbers[1::2], strict=True))
    elif key in ("start", "end", "finish") and (len(names) == 1 or _NUMBERS.fullmatch(value)) and numbers:
        setattr(header, "start" if key == "start" else "end", names[0] if names else numbers)
    elif key in ("rows", "height", "columns", "cols", "width") and value.isdecimal() and len(numbers) == 1:
        sides["rows" if key in ("rows", "height") else "columns"] = numbers[0]
    elif key in ("size", "board", "dimension", "dimensions") and (
        parse_shape(value) or _NUMBERS.fullmatch(value)
    ):
        header.shape = numbers * 2 if len(numbers) == 1 else numbers
    elif key == "n" and "=" in line and len(numbers) == 1:
        header.shape = numbers * 2
    else:
        return False
    return True


def _bare_numbers(lines: list[str], header: BoardHeader) -> list[int]:
    """Which lines are a bare size (`8`, `5 6`) and start (`0 0`): one or two numbers, unlike the rows."""
    bare = [bool(_NUMBERS.fullmatch(line)) for line in lines[:3] + lines[-1:]]
    if not lines or (len(lines) > 3 and all(bare) and len(lines[0]) >= len(lines[-1])):
        return []
    numbers = [tuple(map(int, re.findall("[0-9]{1,7}", line[:40]))) for line in lines[:2] + lines[-1:]]
    taken = []
    sized = bare[0] and min(numbers[0]) > 0 and not re.fullmatch("[01]{3,}|[01 ,]{3}", lines[0])
    if header.shape is None and sized and (len(lines) <= 2 or _counts_rows(numbers[0], len(lines))):
        header.shape = numbers[0] * 2 if len(numbers[0]) == 1 else numbers[0]
        taken.append(0)
    if header.shape and header.start is None and len(lines) > len(taken):
        spare = len(lines) - len(taken) - 1 in (0, *header.shape)
        for at, found, is_bare in (
            (len(taken), numbers[len(taken)], bare[len(taken)]),
            (-1, numbers[-1], bare[-1]),
        ):
            if spare and is_bare and len(found) == 2:
                header.start = found
                return [*taken, at]
    return taken


def _counts_rows(size: tuple[int, ...], lines: int) -> bool:
    return any(side + 1 <= lines <= side + 3 or lines == 2 * side + 2 for side in size)
