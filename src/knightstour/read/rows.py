"""Split lines into cells, and tell the rows of a table from its rules and captions."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass

from knightstour.model.errors import InputError, quoted

_DELIMITERS = "|\t;,&:"
_SAMPLED_LINES = 200
_RULE_CHARACTERS = re.compile("[-=+|:_~`\\s\u2500-\u257f]+")
_RULE_SIGN = re.compile(
    "[\u2500-\u2570=`]|~~|\\+-|-\\+|:-|-:|----|\\|-{2,}\\||\\| ?--- ?\\||^\\s*---\\s*$|_{5}"
)
_NAMED_ROW = re.compile(r"(?i)^\s{0,20}(?:row|rank|line) ?\d{1,9} ?[:=]?")
_ROW_SUM = re.compile(r"(?i)(?<=[0-9])[ |]{1,9}(?:= |(?:sum|total)[:= ]{1,3})[0-9]{1,18} {0,9}$")
_ARROW = re.compile("[-=]>|[→⟶⇒➔]")
_SHORT_MARKDOWN_RULE = re.compile(r"(?:\| ?- ?){2,}+\|\s*")
_LAYER = re.compile(r"(?i)\W*(layer|level|plane|slice|floor|z)\b")
_WORD = re.compile(r"[^\W\d_]{3}")
_TWO_CELLS = re.compile(r"[^\s,] +[^\s,]|\d[,;] ?\d{1,9}[,;]")
_DECORATION = str.maketrans("[](){}<>", " " * 8)
_ONLY_NUMBERS = re.compile(r"[0-9\s,;|]*")


@dataclass(slots=True)
class Row:
    """`gap` counts the empty lines above. `line` keeps the spacing, which may be all that shows a hole."""

    number: int
    line: str
    cells: list[str]
    gap: int = 0

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def split_rows(
    text: str, is_cell: Callable[[str], bool], sparse: bool = False, keep_empty: bool = False
) -> tuple[list[Row], str | None, list[int]]:
    """The lines that look like rows, their delimiter (None for spaces), and the captions that hold digits.

    With `keep_empty`, a line of nothing but delimiters is a row of blank cells. In a `sparse` table no
    missing numbers would betray a row that was dropped, so words between its rows are an error.
    """
    lines = _one_row_a_line(
        (_ARROW.sub("  ", text) if ">" in text or not text.isascii() else text)
        .translate(_DECORATION)
        .split("\n")
    )
    delimiter = _delimiter(lines)
    rows: list[Row] = []
    skipped: list[int] = []
    gap, caption = 0, 0
    for number, line in enumerate(lines, 1):
        plain = _ONLY_NUMBERS.fullmatch(line)
        if not plain and _is_rule(line, lines, number):
            continue
        line = line if plain else _ROW_SUM.sub("", _NAMED_ROW.sub(lambda label: " " * len(label[0]), line))
        line, cells = _split(line, delimiter, number)
        if not any(cells) and not (keep_empty and len(cells) > 1):
            gap += delimiter != "|" or "|" not in line or len(cells) > 3
        elif plain or _mostly_cells(cells, is_cell):
            if sparse and caption and any(cells) and not _LAYER.match(lines[caption - 1]):
                raise InputError(f"cannot read line {caption} as a row: {quoted(lines[caption - 1].strip())}")
            rows.append(Row(number, line, cells, max(gap, caption > 0) if rows else 0))
            gap, caption = 0, 0
        else:
            if re.search("[0-9]", line):
                skipped.append(number)
            if keep_empty and not any(any(row.cells) for row in rows) and not any(cells[1:]):
                rows.clear()  # Blank rows above a title are not part of the table.
            elif rows:
                caption = number
    return rows, delimiter, skipped


def _one_row_a_line(lines: list[str]) -> list[str]:
    """A matrix on one line has semicolons or slashes between its rows."""
    numeric = [line for line in lines[:_SAMPLED_LINES] if re.search("[0-9]", line) and not _WORD.search(line)]
    for separator in ";/" if len(numeric) == 1 and len(lines) < _SAMPLED_LINES else "":
        parts = numeric[0].strip().rstrip(";").split(separator)
        if len(parts) > 1 and all(re.search(r"\S[ ,]+\S", part) for part in parts):
            return parts
    return lines


def _is_rule(line: str, lines: list[str], number: int) -> bool:
    if _SHORT_MARKDOWN_RULE.fullmatch(line):
        return (
            number > 1
            and "|" in lines[number - 2]
            and not (number > 2 and re.search("[|+]", lines[number - 3]))
        )
    if not (_RULE_CHARACTERS.fullmatch(line) and _RULE_SIGN.search(line)):
        return False
    # In a board drawn with no spaces, a run of dashes as long as its neighbours is a row of holes.
    run = line.strip()
    beside = [other.strip() for other in lines[max(0, number - 3) : number + 2] if other.strip() != run]
    packed = [other for other in beside if len(other) == len(run) and not re.search(r"[\s|,;]", other)]
    return not (set(run) in ({"-"}, {"_"}) and packed)


def _delimiter(lines: list[str]) -> str | None:
    """The character that stands between all cells. One that only frames the rows does not count."""
    body = [
        line for line in lines[: 20 * _SAMPLED_LINES] if line.strip(" ") and len(_WORD.findall(line[:99])) < 9
    ]
    body = [
        line[:2000] for line in body if not (_RULE_CHARACTERS.fullmatch(line) and _RULE_SIGN.search(line))
    ]
    body = ([line for line in body if not _WORD.search(line)] or body)[:_SAMPLED_LINES]
    for delimiter in _DELIMITERS:
        split = [line for line in body if delimiter in line]
        cells = [cell.strip(" \"'") for line in split for cell in line.split(delimiter) if cell.strip()]
        crowded = sum(bool(_TWO_CELLS.search(cell)) for cell in cells)
        if 2 * sum(map(len, split)) > sum(map(len, body)) and 5 * crowded < len(cells):
            return delimiter
    return None


def _split(line: str, delimiter: str | None, number: int) -> tuple[str, list[str]]:
    if delimiter is None:
        line = re.sub("[|;,\"']", " ", line.expandtabs())
        return line, line.split()
    cells = line.split(delimiter)
    if '"' in line:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"cannot split line {number} into cells: {error}") from None
    return line, [cell.strip(" \t\"',;|\f\v") for cell in cells]


def _mostly_cells(cells: list[str], is_cell: Callable[[str], bool]) -> bool:
    """One bad cell does not make a caption of a row: it is a mistake, to be reported."""
    filled = [cell for cell in cells if cell]
    others = sum(not is_cell(cell) for cell in set(filled)) and sum(not is_cell(cell) for cell in filled)
    if others == 1 and len(cells) > 2 and not any(cells[:2]):
        return True  # A title would stand further left.
    return others == 0 or (others == 1 and len(filled) > 2) or 4 * others <= len(filled)
