"""Split a text into rows of cells, and set its rules, comments and captions aside."""

from __future__ import annotations

import csv
import itertools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from knightstour.model.squares import Shape
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import listed, plural

WORD = re.compile(r"[^\W\d_]{3}")
LAYER = re.compile(r"(?im)^[^\w\n]{0,20}(layer|level|plane|slice|floor|z)\b")
SIZE = re.compile(r"(?<![^\W_])([0-9]{1,7})(?:[xX×]| [xX×] | by )([0-9]{1,7})(?![^\W_])")

_SAMPLED_LINES = 200
_MAX_SMALL_CELLS = 40_000
_COMMENT = re.compile(r"""^\s*+["']?(#|%|//|```).*|\s#.*""")
_CONTENT = re.compile(r'[^\s,;|"]')
_RULE_CHARACTERS = re.compile("[-=+|:_~`\\s\u2500-\u257f]+")
_RULE_SIGN = re.compile(r"[\u2500-\u2570=`]|~~|\+-|-\+|:-|-:|----|\|-{2,}\||\| ?--- ?\||^\s*---\s*$")
_TWO_CELLS = re.compile(r"[^\s,] +[^\s,]|\d[,;] ?\d{1,9}[,;]")


@dataclass(frozen=True, slots=True)
class Row:
    """`line` keeps the spacing, which may be all that shows a hole."""

    number: int
    line: str
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


@dataclass(frozen=True, eq=False)
class Sheet:
    """Every line of a text that is no rule is in one of the three lists."""

    delimiter: str | None  # None for spaces.
    rows: list[Row] = field(default_factory=list)
    captions: list[Row] = field(default_factory=list)
    blanks: list[Row] = field(default_factory=list)  # Empty, or with nothing but delimiters.
    margins: tuple[str, ...] = ()  # What has been taken off its edges.

    @property
    def notes(self) -> tuple[str, ...]:
        numbered = (row.number for row in self.captions if re.search("[0-9]", row.line))
        return (*(f"{margin} left out" for margin in dict.fromkeys(self.margins)), *skipped_note(numbered))

    @property
    def is_small(self) -> bool:
        """A larger table is tried in only a few ways."""
        return sum(len(row.cells) for row in self.rows) <= _MAX_SMALL_CELLS

    @property
    def is_framed(self) -> bool:
        """Whether bars show the table's edges, so that its empty cells were drawn on purpose."""
        return self.delimiter == "|" and all(_is_barred(row.line) for row in self.rows)

    def other_rows(self, edge: int) -> list[Row]:
        """All but the first (0) or the last (-1)."""
        return self.rows[1:] if edge == 0 else self.rows[:-1]

    def with_caption(self, edge: int) -> Sheet:
        """With the first or the last row taken for a caption."""
        return replace(self, rows=self.other_rows(edge), captions=[*self.captions, self.rows[edge]])

    def gaps(self) -> list[int]:
        """How many empty lines come before each row. A caption alone counts as one."""
        blanks, captions = ({row.number for row in rows} for rows in (self.blanks, self.captions))
        spans = (range(above.number + 1, row.number) for above, row in itertools.pairwise(self.rows))
        return [0, *(len(blanks.intersection(span)) or int(not captions.isdisjoint(span)) for span in spans)]

    def with_blank_rows(self) -> Sheet:
        """With the lines of empty cells as rows, as far as the nearest caption above and below."""
        captions = [row.number for row in self.captions]
        top = max((number for number in captions if number < self.rows[0].number), default=0)
        bottom = min((number for number in captions if number > self.rows[-1].number), default=float("inf"))
        empty = [row for row in self.blanks if len(row.cells) > 1 and top < row.number < bottom]
        return replace(self, rows=sorted(self.rows + empty, key=lambda row: row.number))


def read_sheet(lines: list[str], delimiter: str | None, is_row: Callable[[list[str]], bool]) -> Sheet:
    """`is_row` tells the cells of a row from the words of a caption."""
    sheet = Sheet(delimiter)
    for number, line in enumerate(lines, 1):
        if not is_rule(line):
            row = Row(number, line, split_cells(line, delimiter))
            kind = sheet.blanks if not any(row.cells) else sheet.rows if is_row(row.cells) else sheet.captions
            kind.append(row)
    return sheet


def content_lines(text: str) -> list[tuple[int, str]]:
    """Numbered, and with no comments, rules or empty lines. Not for boards, where `#` is a hole."""
    lines = enumerate((_COMMENT.sub("", line).strip(" ") for line in text.split("\n")), 1)
    return [(number, line) for number, line in lines if _CONTENT.search(line) and not is_rule(line)]


def skipped_note(lines: Iterable[int]) -> tuple[str, ...]:
    """Nothing that looks like data is left out in silence."""
    numbers = [str(line) for line in sorted(set(lines))]
    if not numbers:
        return ()
    return (f"{plural('line', len(numbers))} {listed(numbers[:5], len(numbers))} skipped",)


def stated_shape(text: str) -> Shape | None:
    """A size such as `8x8` in a caption."""
    size = SIZE.search(text[:1000])
    return (int(size[1]), int(size[2])) if size else None


def is_rule(line: str) -> bool:
    return bool(_RULE_CHARACTERS.fullmatch(line) and _RULE_SIGN.search(line))


def find_delimiter(lines: list[str]) -> str | None:
    """The character that stands between all cells. One that only frames the rows does not count."""
    body = [line[:300] for line in lines[: 20 * _SAMPLED_LINES] if line.strip(" ") and not is_rule(line)]
    body = ([line for line in body if not WORD.search(line)] or body)[:_SAMPLED_LINES]
    for delimiter in "|\t;,&:":
        split = [line for line in body if delimiter in line]
        cells = [cell.strip(" \"'") for line in split for cell in line.split(delimiter) if cell.strip()]
        crowded = sum(bool(_TWO_CELLS.search(cell)) for cell in cells)
        if 2 * sum(map(len, split)) > sum(map(len, body)) and 5 * crowded <= max(0, len(cells) - 1):
            return delimiter
    return None


def split_cells(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return line.split()
    if delimiter == "|" and _is_barred(line):
        line = line.strip()[1:-1]
    # Between bars or tabs, a lone quotation mark is a letter like any other.
    if '"' not in line or (delimiter in "|\t" and line.count('"') <= line.count(delimiter) + 1):
        return list(map(str.strip, line.split(delimiter)))
    try:
        return list(map(str.strip, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))))
    except csv.Error as error:
        raise InputError(f"cannot split a line into cells: {error}") from None


def _is_barred(line: str) -> bool:
    return line.lstrip().startswith("|") and line.rstrip().endswith("|")
