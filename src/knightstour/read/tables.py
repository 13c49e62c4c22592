"""From text to a rectangle of cells. Where the text allows more than one, all are offered."""

from __future__ import annotations

import bisect
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from knightstour.model.errors import InputError
from knightstour.model.limits import MAX_SIDES
from knightstour.model.squares import Shape
from knightstour.read.captions import skipped_note
from knightstour.read.limits import require_cells
from knightstour.read.margins import Margins
from knightstour.read.markup import plain_rows
from knightstour.read.rows import Row, split_rows

_MAX_SLANTED_CELLS = 40_000  # Past this, rows of equal length are taken to start in the same column.


@dataclass(frozen=True, eq=False)
class Table:
    """Cells in reading order, with "" for a blank one."""

    shape: Shape
    cells: list[str]
    notes: tuple[str, ...] = ()
    delimiter: str | None = None  # None for spaces.

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(self.cells)


def read_tables(
    text: str,
    is_cell: Callable[[str], bool],
    labels: bool | None = None,
    sparse: bool = False,
    keep_empty: bool = False,
) -> list[Table]:
    """The tables that the text may hold, likeliest first.

    A `sparse` table holds mostly symbols, which may stand side by side with no spaces. With `keep_empty`,
    blank rows and columns at the edges of a delimited table belong to it.
    """
    rows, delimiter, skipped = split_rows(plain_rows(text), is_cell, sparse, keep_empty)
    margins = Margins(rows, is_cell, labels, sparse, skipped)
    margins.strip()
    if not any(any(row.cells) for row in rows):
        raise InputError("the input has no rows of numbers or symbols")
    if sparse and _is_packed(rows, delimiter):
        lines = [row.line.rstrip() if delimiter is None else "".join(row.cells) for row in rows]
        grids = [_trimmed(_padded(list(map(_characters, lines))))]
        delimiter = None
    elif keep_empty and delimiter:
        grids = [_padded(_unframed(rows))]
    else:
        grids = list(_rectangles(rows, delimiter))
    gaps, notes = [row.gap for row in rows], (*margins.notes, *skipped_note(skipped))
    return [
        Table(shape, list(itertools.chain.from_iterable(stacked)), notes, delimiter)
        for grid in grids
        for shape, stacked in stackings(grid, gaps, blank_is_hole=not keep_empty)
    ]


def _characters(line: str) -> list[str]:
    return [character.strip() for character in line] if re.search(r"\s", line) else list(line)


def _is_packed(rows: list[Row], delimiter: str | None) -> bool:
    """Whether each character is a cell, as in `#..#`, rather than each word, as in `__ 12 ..`."""
    words = {cell for row in rows for cell in row.cells if cell}
    if delimiter:  # It may only be a frame round the rows.
        return all(len(row.filled) == 1 and len(row.filled[0]) > 2 for row in rows)
    if all(len(row.filled) == 1 for row in rows):
        return len(rows) > 1 or not rows[0].filled[0].isdigit() or len(rows[0].filled[0]) > 2
    symbols = {word for word in words if not re.fullmatch(r"-?[0-9]{1,7}(\.0*)?|[A-Za-z]{3,5}", word)}
    runs = Counter(word[0] for word in symbols | {word for word in words if set(word) == {"x"}})
    return any(len(set(word)) > 1 or len(word) > 7 for word in symbols) or max(runs.values(), default=0) > 1


def _rectangles(rows: list[Row], delimiter: str | None) -> Iterator[list[list[str]]]:
    filled = [row.filled for row in rows] if delimiter else [row.cells for row in rows]
    widths = Counter(map(len, filled))
    if len(widths) == 1:
        require_cells((len(filled), len(filled[0])))
        yield filled
        if len(filled) * len(filled[0]) > _MAX_SLANTED_CELLS:
            return
    elif not delimiter and (numbered := _without_loose_signs(filled)):
        yield numbered
        return
    spaced = _padded([row.cells for row in rows]) if delimiter else aligned(rows)
    if spaced is None and len(widths) > 1:
        usual = widths.most_common(1)[0][0]
        odd = next(row for row in rows if len(row.cells) != usual)
        raise InputError(
            f"line {odd.number} has {len(odd.cells)} cells where others have {usual}, "
            "and the columns do not line up. Write # on any hole"
        )
    if spaced is not None and (spaced := _trimmed(spaced)) != filled:
        yield spaced


def _without_loose_signs(rows: list[list[str]]) -> list[list[str]] | None:
    """A first or last step may have its decoration a space away, as in `* 1 *` and `1 (start)`."""
    numbered = [[cell for cell in row if re.search("[0-9]", cell)] for row in rows]
    decorated = sum(len(kept) < len(row) for kept, row in zip(numbered, rows, strict=True))
    even = len(set(map(len, numbered))) == 1 and len(numbered[0]) > 1
    return numbered if even and decorated <= min(2, len(rows) - 1) else None


def aligned(rows: list[Row]) -> list[list[str]] | None:
    """Cells placed by where they stand in their lines, or None if they do not stand in columns."""
    require_cells((sum(len(row.cells) for row in rows),))
    spans = [[word.span() for word in re.finditer(r"\S+", row.line)] for row in rows]
    columns: list[list[int]] = []
    for start, end in sorted(set(itertools.chain.from_iterable(spans))):
        if columns and start <= columns[-1][1]:
            columns[-1][1] = max(end, columns[-1][1])
        else:
            columns.append([start, end])
    starts = [start for start, _ in columns]
    places = _evenly_spaced([end for _, end in columns]) or _evenly_spaced(starts) or range(len(columns))
    require_cells((len(rows), places[-1] + 1))
    place_of = {
        start: places[bisect.bisect(starts, start) - 1] for start in {at for line in spans for at, _ in line}
    }
    grid = []
    for row, line in zip(rows, spans, strict=True):
        placed = {place_of[start]: row.line[start:end] for start, end in line}
        if len(placed) < len(line):
            return None
        grid.append([placed.get(place, "") for place in range(places[-1] + 1)])
    return grid


def _evenly_spaced(positions: list[int]) -> list[int] | None:
    """Column numbers at a fixed pitch, which leaves room for a column that is all holes."""
    pitch = min((after - before for before, after in itertools.pairwise(positions)), default=1)
    if any((position - positions[0]) % pitch for position in positions):
        return None
    return [(position - positions[0]) // pitch for position in positions]


def _padded(rows: list[list[str]]) -> list[list[str]]:
    width = max(map(len, rows))
    require_cells((len(rows), max(1, width - 2)))  # A frame adds a blank cell at each end.
    return [row + [""] * (width - len(row)) for row in rows]


def _trimmed(grid: list[list[str]]) -> list[list[str]]:
    if any(row[0] for row in grid) and any(row[-1] for row in grid):
        return grid
    used = [place for place, column in enumerate(zip(*grid, strict=True)) if any(column)]
    return [row[used[0] : used[-1] + 1] for row in grid]


def _unframed(rows: list[Row]) -> list[list[str]]:
    left = all(row.line.lstrip().startswith("|") and row.cells[:1] == [""] for row in rows)
    right = all(row.line.rstrip().endswith("|") and row.cells[-1:] == [""] for row in rows)
    return [row.cells[left : len(row.cells) - right] for row in rows]


def stackings(
    grid: list[list[str]], gaps: list[int], blank_is_hole: bool = True
) -> Iterator[tuple[Shape, list[list[str]]]]:
    """Empty lines may part the layers of a box, be rows of holes, or mean nothing."""
    width = len(grid[0])
    joined = (len(grid), width), grid
    if len(set(gaps[1:])) < 2:
        yield joined
        return
    if sides := _box_sides(gaps):
        yield (*sides, width), grid
    least = min(gaps[1:])
    extra = [max(0, gap - least) for gap in gaps]
    require_cells((len(grid) + sum(extra), width))
    spread = [line for row, more in zip(grid, extra, strict=True) for line in [*[[""] * width] * more, row]]
    both = [joined, ((len(spread), width), spread)]
    yield from both[::-1] if blank_is_hole and any("" in row for row in grid) else both


def _box_sides(gaps: list[int]) -> Shape | None:
    sides: list[int] = []
    for level in sorted(set(gaps[1:]))[1:]:
        breaks = [place for place, gap in enumerate(gaps) if place and gap >= level]
        if len(gaps) % breaks[0] or breaks != list(range(breaks[0], len(gaps), breaks[0])):
            return None
        sides.insert(0, breaks[0] // math.prod(sides))
    return (len(gaps) // math.prod(sides), *sides) if len(sides) + 2 <= MAX_SIDES else None
