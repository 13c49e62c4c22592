"""Grids whose cells hold letters, syllables or words."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from knightstour.outcome.errors import InputError, LimitError
from knightstour.read.tables.margins import without_labels
from knightstour.read.tables.markup import without_ranks
from knightstour.read.tables.rectangles import (
    Cells,
    CellTable,
    aligned,
    padded,
    rectangle,
    stackings,
    trimmed,
)
from knightstour.read.tables.sheets import Row, Sheet, read_sheet, skipped_note, split_cells
from knightstour.verse.writing import letters

MAX_TEXT_CHARACTERS = 1_000_000
MAX_TEXT_CELLS = 100_000

_HOLE = re.compile(r"[-#._*·█■]*")
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")  # It only keeps a spreadsheet from running the cell.


def read_text_grid(text: str) -> CellTable:
    """The cells, with "" on the holes: blank space, or a mark such as `#` or `.`."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise LimitError(f"the grid of text is past the limit of {MAX_TEXT_CHARACTERS:,} characters")
    lines = without_ranks(text.replace("│", "|")).split("\n")
    sheet = read_sheet(lines, _delimiter(lines), lambda cells: not cells[0].startswith("```"))
    if not sheet.rows:
        raise InputError("the input has no rows of text")
    fences = len(sheet.captions)
    for edge in (0, 0, -1):
        sheet = sheet.with_caption(edge) if _is_caption(sheet, edge) else sheet
    for edge in (0, -1):
        _refuse_possible_title(sheet, edge)
    if all(row.filled[0].isdecimal() for row in sheet.rows[1:-1] or sheet.rows):
        sheet = without_labels(sheet, numbered=True)
    table = next(stackings(trimmed(_rectangle(sheet)), sheet, lines_may_be_rows=False))
    if len(table.cells) > MAX_TEXT_CELLS:
        raise LimitError(f"the grid of text is past the limit of {MAX_TEXT_CELLS:,} cells")
    cells = ["" if _HOLE.fullmatch(cell) else _FORMULA_GUARD.sub("", cell) for cell in table.cells]
    return CellTable(table.shape, cells, skipped_note(row.number for row in sheet.captions[fences:]))


def _delimiter(lines: list[str]) -> str | None:
    """Commas in a verse are punctuation, unless most rows have as many, and they outnumber the spaces."""
    filled = [line for line in lines if line.strip()]
    for delimiter in "\t|;,":
        counts = Counter(len(split_cells(line, delimiter)) for line in filled if delimiter in line)
        bare = sum(len(re.findall(r"\w +\w", line)) for line in filled if delimiter in line)
        agreeing = counts.total() if delimiter == "\t" else max(counts.values(), default=0)
        if 2 * agreeing > len(filled) and (delimiter in "\t|" or bare < agreeing * (max(counts) - 1) / 2):
            return delimiter
    return None


def _is_caption(sheet: Sheet, edge: int) -> bool:
    """A line at the top or the bottom is a caption if it is unlike the rows, and stands apart or is wordy."""
    if len(sheet.rows) < 3:
        return False
    row, rest = sheet.rows[edge], sheet.other_rows(edge)
    usual = Counter(len(other.cells) for other in rest).most_common(1)[0][0]
    longest = max(len(cell) for other in rest[1:] for cell in other.cells)
    is_wordy = max(map(len, row.cells)) > longest + 2
    is_unlike = len(row.filled) == 1 < usual if sheet.delimiter else len(row.cells) != usual
    heads_full_rows = edge == 0 and sheet.delimiter is not None and all(all(other.cells) for other in rest)
    is_apart = sheet.gaps()[1 if edge == 0 else -1] > 0
    return (is_unlike and (is_apart or is_wordy or heads_full_rows)) or (is_wordy and longest == 1)


def _refuse_possible_title(sheet: Sheet, edge: int) -> None:
    """A title that is taken for a row would change the board, and so the answer."""
    if len(sheet.rows) < 3:
        return
    row, gaps = sheet.rows[edge], sheet.gaps()[1:]
    if gaps.pop(edge) > max(gaps):
        doubt = "stands apart from the rows. Delete it if it is a title, or else the empty line beside it"
    elif _is_unspaced(sheet) and _juts_out(row, sheet.other_rows(edge)):
        doubt = "is longer than the rows. Delete it if it is a title, or else write # on the holes"
    else:
        return
    raise InputError(f"line {row.number} {doubt}")


def _is_unspaced(sheet: Sheet) -> bool:
    return sheet.delimiter is None and all(len(row.cells) == 1 for row in sheet.rows)


def _juts_out(row: Row, others: list[Row]) -> bool:
    """Whether the others make a rectangle of letters, and this row is wider."""
    widths = {len(letters(other.line.rstrip())) for other in others}
    is_flush = not any(other.line.startswith(" ") for other in others)
    return is_flush and len(widths) == 1 and len(letters(row.line.rstrip())) > max(widths)


def _rectangle(sheet: Sheet) -> Cells:
    widths = {len(row.cells) for row in sheet.rows}
    if _is_unspaced(sheet):
        return padded([[letter.strip() for letter in letters(row.line.rstrip())] for row in sheet.rows])
    if sheet.delimiter is None and len(widths) > 1 and not aligned(sheet.rows):
        return aligned(sheet.rows, _screen_width) or rectangle(sheet)
    return rectangle(sheet)


def _screen_width(text: str) -> int:
    visible = [letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf")]
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in visible)
