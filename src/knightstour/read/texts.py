"""Grids whose cells hold letters, syllables or words."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from knightstour.model.errors import InputError, LimitError
from knightstour.read.rows import Row
from knightstour.read.source import Source
from knightstour.read.tables import Table, aligned, stackings
from knightstour.special.verse import letters

MAX_TEXT_CHARACTERS = 1_000_000
MAX_TEXT_CELLS = 100_000

_HOLE = re.compile(r"[-#._*·█■]*")
_RULE = re.compile("[-=+|:\\s\u2500-\u257f]*(?:---|===|[\u2500-\u2570]|\\+-)[-=+|:\\s\u2500-\u257f]*")
_RANK = re.compile(r"^ {0,9}[0-9]{1,9} \|")


def read_text_grid(data: bytes | str) -> Table:
    """The cells, with "" on the holes: blank space, or a mark such as `#` or `.`."""
    if len(data) > MAX_TEXT_CHARACTERS:
        raise LimitError(f"the grid of text is past the limit of {MAX_TEXT_CHARACTERS:,} characters")
    lines = _without_frame(Source(data).text.replace("│", "|").split("\n"))
    delimiter = _delimiter(lines)
    rows: list[Row] = []
    gap = 0
    for number, line in enumerate(lines, 1):
        cells = _cells(line, delimiter)
        if any(cells):
            rows.append(Row(number, line, cells, gap if rows else 0))
        gap = 0 if any(cells) else gap + 1
    notes = [f"line {row.number} skipped" for row in _take_captions(rows, delimiter)]
    if not rows:
        raise InputError("the input has no rows of text")
    if len(rows) * max(len(row.cells) for row in rows) > MAX_TEXT_CELLS:
        raise LimitError(f"the grid of text is past the limit of {MAX_TEXT_CELLS:,} cells")
    grid = _rectangle(rows, delimiter)
    shape, grid = next(stackings(grid, [row.gap for row in rows], blank_is_hole=False))
    return Table(shape, ["" if _HOLE.fullmatch(cell) else cell for row in grid for cell in row], tuple(notes))


def _without_frame(lines: list[str]) -> list[str]:
    """Drop rules, and the labels of a grid that this program printed."""
    ruled = {at for at, line in enumerate(lines) if line.startswith("```") or _RULE.fullmatch(line[:300])}
    if ruled and any(map(_RANK.match, lines)) and all(line.count("|") < 2 for line in lines):
        return [_RANK.sub("", line) if _RANK.match(line) else "" for line in lines]
    return [line for at, line in enumerate(lines) if at not in ruled]


def _delimiter(lines: list[str]) -> str | None:
    """Commas in a verse are punctuation, unless most rows have as many, and they outnumber the spaces."""
    filled = [line for line in lines if line.strip()]
    for delimiter in "\t|;,":
        counts = Counter(len(_cells(line, delimiter)) for line in filled if delimiter in line)
        bare = sum(len(re.findall(r"\w +\w", line)) for line in filled if delimiter in line)
        agreeing = counts.total() if delimiter == "\t" else max(counts.values(), default=0)
        if 2 * agreeing > len(filled) and (delimiter in "\t|" or bare < agreeing * (max(counts) - 1) / 2):
            return delimiter
    return None


def _cells(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return line.split()
    try:
        quoting = delimiter in ",;" or line.count('"') > line.count(delimiter) + 1
        cells = next(csv.reader([line], delimiter=delimiter)) if quoting else line.split(delimiter)
    except csv.Error as error:
        raise InputError(f"cannot split a line into cells: {error}") from None
    # An apostrophe keeps a spreadsheet from running the cell as a formula, and is no part of the text.
    return [re.sub(r"^'(?=[-=+@])", "", cell.strip()) for cell in cells]


def _take_captions(rows: list[Row], delimiter: str | None) -> list[Row]:
    """A line at the top or the bottom is a caption if it stands apart, and is unlike the rows."""
    taken: list[Row] = []
    for edge, inner in ((0, 1), (0, 1), (-1, -1)):
        if len(rows) < 3:
            break
        row, rest = rows[edge], rows[1:] if edge == 0 else rows[:-1]
        usual = Counter(len(other.cells) for other in rest).most_common(1)[0][0]
        longest = max(len(cell) for other in rest[1:] for cell in other.cells)
        wordy = max(map(len, row.cells)) > longest + 2
        unlike = len(row.filled) == 1 < usual if delimiter else len(row.cells) != usual
        if (
            unlike
            and (
                rows[inner].gap
                or wordy
                or (delimiter and all(all(other.cells) for other in rest) and edge == 0)
            )
        ) or (wordy and longest == 1):
            taken.append(rows.pop(edge))
            rows[0].gap = 0
    return taken


def _rectangle(rows: list[Row], delimiter: str | None) -> list[list[str]]:
    grid = [row.cells for row in rows]
    if delimiter is None and all(len(cells) == 1 for cells in grid):
        grid = [[letter.strip() for letter in letters(row.line.rstrip())] for row in rows]
    elif delimiter is None and len(set(map(len, grid))) > 1:
        grid = _by_position(rows, len) or _by_position(rows, _screen_width) or []
        if not grid:
            raise InputError(
                "the rows differ in length, and their columns do not line up. Write # on any hole"
            )
    width = max(map(len, grid))
    if width * len(grid) > MAX_TEXT_CELLS:
        raise LimitError(f"the grid of text is past the limit of {MAX_TEXT_CELLS:,} cells")
    grid = [cells + [""] * (width - len(cells)) for cells in grid]
    used = [place for place, column in enumerate(zip(*grid, strict=True)) if any(column)]
    return [cells[used[0] : used[-1] + 1] for cells in grid]


def _by_position(rows: list[Row], width: Callable[[str], int]) -> list[list[str]] | None:
    """Line up stand-ins that are as wide as the words, and then put the words back."""
    lines = [re.sub(r"\S+", lambda word: "x" * max(1, width(word[0])), row.line) for row in rows]
    placed = aligned([Row(row.number, line, line.split()) for row, line in zip(rows, lines, strict=True)])
    words = (cell for row in rows for cell in row.cells)
    return placed and [[next(words) if cell else "" for cell in row] for row in placed]


def _screen_width(text: str) -> int:
    visible = [letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf")]
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in visible)
