"""What may stand round a table: labels, totals, a frame, or a short line such as its size.

An edge is taken off only if it can be explained as one of these. `1 2 3 4` may be labels or the steps of a
rook, so a tour is offered both with and without each margin, and its moves decide.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from knightstour.model.squares import HEBREW_FILES, file_index
from knightstour.read.tables.cells import cell_value
from knightstour.read.tables.sheets import Row, Sheet

_NUMBERED_LABEL = re.compile(r"\**(?:[A-Za-z]{1,6}[ _]?)?([0-9]{1,9})(?:\.0)?[:.]?\**")
_LETTER_LABEL = re.compile(rf"\**([A-Za-z]{{1,3}}|[{HEBREW_FILES}])[:.]?\**")
_FRAMES = ("*", "//", "%", "!")
_MAX_DEPTH = 5  # Margins at one edge.
_MAX_SUMMED_CELLS = 40_000
_MAX_ASIDE_CELLS = 4

Peel = Callable[[Sheet, int], Sheet | None]  # Takes one margin off the first (0) or the last (-1) edge.


def trimmings(sheet: Sheet, labels: bool | None) -> Iterator[Sheet]:
    """The sheet with each choice of margins off, the barest first. `labels` decides for numbers in order."""
    numbered = [] if labels is False else [_row_of_labels]
    row_peels: list[Peel] = [*numbered, _row_of_totals, _aside]
    column_peels: list[Peel] = [
        _frame,
        _column_of_totals,
        _column_of_labels if numbered else _lettered_column,
    ]
    every = (
        whole
        for topless in _peeled(_without_file_letters(sheet), row_peels, 0)
        for body in _peeled(topless, row_peels, -1)
        for right in _peeled(body, column_peels, 0)
        for whole in _peeled(right, column_peels, -1)
    )
    return itertools.islice(every, 1 if labels else None)


def without_labels(sheet: Sheet, numbered: bool) -> Sheet:
    """For a board, which has no moves to go by. If `numbered`, three or more numbers in order are labels."""
    sheet = _without_file_letters(sheet)
    for edge in (0, -1):
        if numbered and len(sheet.rows[edge].filled) > 2:
            sheet = _row_of_labels(sheet, edge) or sheet
    for side in (0, -1):
        peel = _column_of_labels if numbered and len(sheet.rows) > 2 else _lettered_column
        sheet = peel(sheet, side) or sheet
    return sheet


def _peeled(sheet: Sheet, peels: list[Peel], edge: int) -> Iterator[Sheet]:
    stages = [sheet]
    while len(stages) <= _MAX_DEPTH and len(stages[-1].rows) > 1:
        if not (barer := next(filter(None, (peel(stages[-1], edge) for peel in peels)), None)):
            break
        stages.append(barer)
    return reversed(stages)


def _without_rows(sheet: Sheet, numbers: set[int], margin: str) -> Sheet | None:
    rows = [row for row in sheet.rows if row.number not in numbers]
    return (
        replace(sheet, rows=rows, margins=(*sheet.margins, margin))
        if 0 < len(rows) < len(sheet.rows)
        else None
    )


def _without_file_letters(sheet: Sheet) -> Sheet:
    """These are never cells, so they go wherever they stand: each layer of a box may have its own."""
    lettered = {row.number for row in sheet.rows if _are_labels(row.filled) and _is_lettered(row.filled[-2:])}
    return _without_rows(sheet, lettered, "labels") or sheet


def _row_of_labels(sheet: Sheet, edge: int) -> Sheet | None:
    labels = sheet.rows[edge].filled
    if not _are_labels(labels):
        return None
    gaps = sheet.gaps()
    opens_a_layer = [1, *gaps[1:]] if edge == 0 else [*gaps[1:], 1]
    rows = itertools.compress(sheet.rows, opens_a_layer)
    return _without_rows(sheet, {row.number for row in rows if row.filled == labels}, "labels")


def _row_of_totals(sheet: Sheet, edge: int) -> Sheet | None:
    row, rest = sheet.rows[edge], _other_rows(sheet, edge)
    columns = itertools.zip_longest(*(other.cells for other in rest), fillvalue="")
    if _is_small(sheet) and _are_totals(row.filled, list(map(list, columns))):
        return _without_rows(sheet, {row.number}, "totals")
    return None


def _aside(sheet: Sheet, edge: int) -> Sheet | None:
    """A size, a start square or a count: out of step with the rows, and with no step that they lack."""
    row, rest = sheet.rows[edge], _other_rows(sheet, edge)
    is_short = len(row.filled) <= _MAX_ASIDE_CELLS and any(
        len(row.filled) < len(other.filled) for other in rest
    )
    if not is_short and all(cell_value(cell) is not None for cell in row.filled):
        return None
    inside = set(re.findall("[1-9][0-9]*", " ".join(other.line for other in rest)))
    most = sum(len(other.cells) for other in sheet.rows)
    numbers = re.findall("(?<![0-9.])0*([1-9][0-9]{0,15})", row.line)
    if all(number in inside or int(number) > most for number in numbers):
        return replace(sheet, rows=rest, captions=[*sheet.captions, row])
    return None


def _other_rows(sheet: Sheet, edge: int) -> list[Row]:
    return sheet.rows[1:] if edge == 0 else sheet.rows[:-1]


def _column_of_labels(sheet: Sheet, side: int) -> Sheet | None:
    labels = [row.filled[side] for row in sheet.rows]
    period = [*labels, labels[0]].index(labels[0], 1)  # The layers of a box each count their rows afresh.
    if labels == labels[:period] * (len(labels) // period) and _in_order(labels[:period]):
        return _without_column(sheet, side, "labels")
    return None


def _lettered_column(sheet: Sheet, side: int) -> Sheet | None:
    return _column_of_labels(sheet, side) if _is_lettered(sheet.rows[0].filled[side]) else None


def _column_of_totals(sheet: Sheet, side: int) -> Sheet | None:
    others = [row.filled[1:] if side == 0 else row.filled[:-1] for row in sheet.rows]
    if _is_small(sheet) and _are_totals([row.filled[side] for row in sheet.rows], others):
        return _without_column(sheet, side, "totals")
    return None


def _frame(sheet: Sheet, side: int) -> Sheet | None:
    signs = {row.filled[side] for row in sheet.rows}
    return _without_column(sheet, side, "frame") if len(signs) == 1 and signs.pop() in _FRAMES else None


def _without_column(sheet: Sheet, side: int, margin: str) -> Sheet | None:
    """Without the first or the last cell that each row fills. The others keep their places in the line."""
    rows = []
    for row in sheet.rows:
        cell = row.filled[side]
        if side == 0:
            before, _, after = row.line.partition(cell)
            cells = row.cells[row.cells.index(cell) + 1 :]
        else:
            before, _, after = row.line.rpartition(cell)
            cells = row.cells[: -1 - row.cells[::-1].index(cell)]
        rows.append(Row(row.number, before + " " * len(cell) + after, cells))
    filled, emptied = [row for row in rows if any(row.cells)], [row for row in rows if not any(row.cells)]
    if not filled:
        return None
    return replace(sheet, rows=filled, blanks=sheet.blanks + emptied, margins=(*sheet.margins, margin))


def _is_small(sheet: Sheet) -> bool:
    return len(sheet.rows) * len(sheet.rows[0].cells) <= _MAX_SUMMED_CELLS


def _are_totals(cells: list[str], lines: list[list[str]]) -> bool:
    """Most must be right, as a mistyped step spoils one. A line may begin with a label."""
    numbers = [
        [value for value in map(cell_value, line) if isinstance(value, int)] for line in [cells, *lines]
    ]
    sums = {sum(line[first:]) for line in numbers[1:] for first in (0, 1) if len(line) > first + 1}
    right = sum(claim in sums for claim in numbers[0] if claim)
    return right > 1 and 2 * right > len(numbers[0])


def _are_labels(cells: list[str]) -> bool:
    """A row of labels may have a word in its corner, such as "Sum"."""
    first, last = (len(cells) > 2 and not re.fullmatch(r"\W*[0-9][\W0-9]*", cells[end]) for end in (0, -1))
    return _in_order(cells) or (first and _in_order(cells[1:])) or (last and _in_order(cells[:-1]))


def _is_lettered(cells: list[str] | str) -> bool:
    return any(map(str.isalpha, "".join(cells)[:20]))


def _in_order(cells: list[str]) -> bool:
    """Whether the cells count up from 0, 1 or a, or down to there."""
    for pattern, value, firsts in ((_NUMBERED_LABEL, int, (0, 1)), (_LETTER_LABEL, file_index, (0,))):
        ends = [pattern.fullmatch(cell) for cell in cells[:1] + cells[-1:]] if len(cells) > 1 else [None]
        if min(value(end[1]) if end else -1 for end in ends) in firsts:
            values = [value(label[1]) for label in map(pattern.fullmatch, cells) if label]
            counting = list(range(min(values), min(values) + len(cells)))
            return values in (counting, counting[::-1])
    return False
