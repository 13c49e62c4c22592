"""Set the rows of a sheet in a rectangle or a box. Where they allow more than one, all are offered."""

from __future__ import annotations

import bisect
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from knightstour.model.limits import MAX_SIDES
from knightstour.model.squares import Shape
from knightstour.outcome.errors import InputError
from knightstour.read.limits import require_cells
from knightstour.read.tables.sheets import Row, Sheet

Cells = list[list[str]]


@dataclass(frozen=True, eq=False)
class CellTable:
    """Cells in reading order, with "" for a blank one."""

    shape: Shape
    cells: list[str]
    notes: tuple[str, ...] = ()


def rectangle(sheet: Sheet) -> Cells:
    """Each cell in its column. Rows of words that are all equally long are taken as they come."""
    rows = [row.cells for row in sheet.rows]
    widths = Counter(map(len, rows))
    if sheet.delimiter or len(widths) == 1:
        return padded(rows)
    if placed := aligned(sheet.rows):
        return placed
    usual = widths.most_common(1)[0][0]
    odd = next(row for row in sheet.rows if len(row.cells) != usual)
    raise InputError(
        f"line {odd.number} has {len(odd.cells)} cells where others have {usual}, "
        "and the columns do not line up. Write # on any hole"
    )


def aligned(rows: list[Row], width: Callable[[str], int] = len) -> Cells | None:
    """Words placed by where they stand in their lines, or None if they do not stand in columns."""
    require_cells((sum(len(row.cells) for row in rows),))
    spans = [list(_spans(row.line, width)) for row in rows]
    columns: list[list[int]] = []
    for start, end in sorted(set(itertools.chain.from_iterable(spans))):
        if columns and start <= columns[-1][1]:
            columns[-1][1] = max(end, columns[-1][1])
        else:
            columns.append([start, end])
    starts, ends = zip(*columns, strict=True)
    places = _evenly_spaced(ends) or _evenly_spaced(starts) or range(len(columns))
    require_cells((len(rows), places[-1] + 1))
    cells = []
    for row, line in zip(rows, spans, strict=True):
        taken = [places[bisect.bisect(starts, start) - 1] for start, _ in line]
        if len(set(taken)) < len(taken):
            return None
        words = dict(zip(taken, row.line.split(), strict=True))
        cells.append([words.get(place, "") for place in range(places[-1] + 1)])
    return cells


def _spans(line: str, width: Callable[[str], int]) -> Iterator[tuple[int, int]]:
    end = 0
    for space, word in re.findall(r"(\s*)(\S+)", line.rstrip()):
        start = end + len(space)
        end = start + max(1, width(word))
        yield start, end


def _evenly_spaced(positions: tuple[int, ...]) -> list[int] | None:
    """Column numbers at a fixed pitch, which leaves room for a column that is all holes."""
    pitch = min((after - before for before, after in itertools.pairwise(positions)), default=1)
    if any((position - positions[0]) % pitch for position in positions):
        return None
    return [(position - positions[0]) // pitch for position in positions]


def padded(rows: Cells) -> Cells:
    width = max(map(len, rows))
    require_cells((len(rows), width))
    return [row + [""] * (width - len(row)) for row in rows]


def trimmed(cells: Cells) -> Cells:
    """Without the blank columns at the left and the right."""
    if any(row[0] for row in cells) and any(row[-1] for row in cells):
        return cells
    used = [place for place, column in enumerate(zip(*cells, strict=True)) if any(column)]
    return [row[used[0] : used[-1] + 1] for row in cells]


def stackings(cells: Cells, sheet: Sheet, lines_may_be_rows: bool = True) -> Iterator[CellTable]:
    """Empty lines may part the layers of a box, mean nothing, or be rows of blanks."""
    gaps, width = sheet.gaps(), len(cells[0])
    flat = list(itertools.chain.from_iterable(cells))
    least = min(gaps[1:], default=0)  # Rows may all be double-spaced.
    if max(gaps) > least and (sides := _box_sides(gaps)):
        yield CellTable((*sides, width), flat, sheet.notes)
    if max(gaps) > least and lines_may_be_rows and "" in flat:
        extra = [max(0, gap - least) for gap in gaps]
        require_cells(shape := (len(cells) + sum(extra), width))
        spread = ([""] * width * more + row for row, more in zip(cells, extra, strict=True))
        yield CellTable(shape, list(itertools.chain.from_iterable(spread)), sheet.notes)
    yield CellTable((len(cells), width), flat, sheet.notes)


def _box_sides(gaps: list[int]) -> Shape | None:
    sides: list[int] = []
    for level in sorted(set(gaps[1:]))[1:]:
        breaks = [place for place, gap in enumerate(gaps) if place and gap >= level]
        if len(gaps) % breaks[0] or breaks != list(range(breaks[0], len(gaps), breaks[0])):
            return None
        sides.insert(0, breaks[0] // math.prod(sides))
    return (len(gaps) // math.prod(sides), *sides) if len(sides) + 2 <= MAX_SIDES else None
