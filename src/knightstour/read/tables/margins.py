"""What may stand round a table: labels, totals, a frame, or a short line such as its size.

An edge is taken off only if it can be explained as one of these. `1 2 3 4` may be labels or the steps of a
rook, so a tour is offered both with and without each margin, and its moves decide.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from knightstour.model.squares import HEBREW_FILES, file_index
from knightstour.read.tables.cells import cell_value
from knightstour.read.tables.sheets import Row, Sheet

_NUMBERED_LABEL = re.compile(r"\**(?:[A-Za-z]{1,6}[ _]?)?([0-9]{1,9})(?:\.0)?[:.]?\**")
_LETTER_LABEL = re.compile(rf"\**([A-Za-z]{{1,3}}|[{HEBREW_FILES}])[:.]?\**")
_FRAMES = ("*", "//", "%", "!")
_MAX_DEPTH = 5  # Margins at one edge.
_MAX_ASIDE_CELLS = 4


def trimmings(sheet: Sheet, labels: bool | None) -> Iterator[Sheet]:
    """The sheet with each choice of margins off, the barest first. `labels` decides for numbers in order."""

    def stages(first: Sheet, peel: Callable[[Sheet, int, bool], Sheet | None], edge: int) -> Iterator[Sheet]:
        peeled = [first]
        while len(peeled) <= _MAX_DEPTH and len(peeled[-1].rows) > 1:
            if not (barer := peel(peeled[-1], edge, labels is not False)):
                break
            peeled.append(barer)
        return reversed(peeled)

    every = (
        whole
        for topless in stages(_without_file_letters(sheet), _peel_row, 0)
        for body in stages(topless, _peel_row, -1)
        for right in stages(body, _peel_column, 0)
        for whole in stages(right, _peel_column, -1)
    )
    return itertools.islice(every, 1 if labels else None)


def without_labels(sheet: Sheet, numbered: bool) -> Sheet:
    """For a board, which has no moves to go by. If `numbered`, three or more numbers in order are labels."""
    sheet = _without_file_letters(sheet)
    for edge in (0, -1):
        if numbered and len(sheet.rows[edge].filled) > 2 and _are_labels(sheet.rows[edge].filled):
            sheet = _without_row_of_labels(sheet, edge) or sheet
    for side in (0, -1):
        if _name_rows([row.filled[side] for row in sheet.rows], numbered and len(sheet.rows) > 2):
            sheet = _without_column(sheet, side, "labels") or sheet
    return sheet


def _peel_row(sheet: Sheet, edge: int, numbered: bool) -> Sheet | None:
    """Without one margin at the top (0) or the bottom (-1). None if that row is no margin."""
    row, rest = sheet.rows[edge], sheet.other_rows(edge)
    if numbered and _are_labels(row.filled):
        return _without_row_of_labels(sheet, edge)
    if _are_totals(row.filled, itertools.zip_longest(*(other.cells for other in rest), fillvalue=""), sheet):
        return _without_rows(sheet, {row.number}, "totals")
    return sheet.with_caption(edge) if _is_aside(row, rest) else None


def _peel_column(sheet: Sheet, side: int, numbered: bool) -> Sheet | None:
    """Likewise at the left (0) or the right (-1)."""
    cells = [row.filled[side] for row in sheet.rows]
    if len(set(cells)) == 1 and cells[0] in _FRAMES:
        return _without_column(sheet, side, "frame")
    if _are_totals(cells, (row.filled[1:] if side == 0 else row.filled[:-1] for row in sheet.rows), sheet):
        return _without_column(sheet, side, "totals")
    return _without_column(sheet, side, "labels") if _name_rows(cells, numbered) else None


def _without_rows(sheet: Sheet, numbers: set[int], margin: str) -> Sheet | None:
    rows = [row for row in sheet.rows if row.number not in numbers]
    if not 0 < len(rows) < len(sheet.rows):
        return None
    return replace(sheet, rows=rows, margins=(*sheet.margins, margin))


def _without_file_letters(sheet: Sheet) -> Sheet:
    """These are never cells, so they go wherever they stand: each layer of a box may have its own."""
    lettered = {row.number for row in sheet.rows if _are_labels(row.filled) and _is_lettered(row.filled[-2:])}
    return _without_rows(sheet, lettered, "labels") or sheet


def _without_row_of_labels(sheet: Sheet, edge: int) -> Sheet | None:
    """Each layer of a box may repeat it."""
    gaps, labels = sheet.gaps(), sheet.rows[edge].filled
    at_edge_of_layer = [1, *gaps[1:]] if edge == 0 else [*gaps[1:], 1]
    rows = itertools.compress(sheet.rows, at_edge_of_layer)
    return _without_rows(sheet, {row.number for row in rows if row.filled == labels}, "labels")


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


def _is_aside(row: Row, rest: list[Row]) -> bool:
    """A size, a start square or a count: out of step with the rows, and with no step that they lack."""
    width = len(row.filled)
    is_short = width <= _MAX_ASIDE_CELLS and any(width < len(other.filled) for other in rest)
    if not is_short and all(cell_value(cell) is not None for cell in row.filled):
        return False
    inside = set(re.findall("[1-9][0-9]*", " ".join(other.line for other in rest)))
    most = sum(len(other.cells) for other in (row, *rest))
    numbers = re.findall("(?<![0-9.])0*([1-9][0-9]{0,15})", row.line)
    return all(number in inside or int(number) > most for number in numbers)


def _are_totals(cells: list[str], lines: Iterable[Sequence[str]], sheet: Sheet) -> bool:
    """Most must be right, as a mistyped step spoils one. A line may begin with a label."""
    if not sheet.is_small:
        return False
    claims, *terms = ([n for n in map(cell_value, line) if isinstance(n, int)] for line in (cells, *lines))
    sums = {sum(line[first:]) for line in terms for first in (0, 1) if len(line) > first + 1}
    right = sum(claim in sums for claim in claims if claim)
    return right > 1 and 2 * right > len(claims)


def _name_rows(cells: list[str], numbered: bool) -> bool:
    """Whether a column is labels. The layers of a box each count their rows afresh."""
    period = [*cells, cells[0]].index(cells[0], 1)
    repeats = cells == cells[:period] * (len(cells) // period)
    return (numbered or _is_lettered(cells[:1])) and repeats and _in_order(cells[:period])


def _are_labels(cells: list[str]) -> bool:
    """A row of labels may have a word in its corner, such as "Sum"."""
    first, last = (len(cells) > 2 and not re.fullmatch(r"\W*[0-9][\W0-9]*", cells[end]) for end in (0, -1))
    return _in_order(cells) or (first and _in_order(cells[1:])) or (last and _in_order(cells[:-1]))


def _is_lettered(cells: list[str]) -> bool:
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
