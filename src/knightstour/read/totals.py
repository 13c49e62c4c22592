"""The sums that people write beside a grid, to show that it is magic or that it is not."""

from __future__ import annotations

import re

from knightstour.read.rows import Row

_NUMBER = re.compile(r"[^\w-]{0,3}([0-9]{1,15})(?:[.,]0+)?\W{0,3}")
_MAX_CELLS = 40_000
_SIGNS = ("=", ":", "Σ", "∑")


def strip_totals(rows: list[Row]) -> bool:
    """Take off a column of row sums and a row of column sums, on any side. True if there were any."""
    cells = sum(len(row.filled) for row in rows)
    if len(rows) < 2 or cells > _MAX_CELLS:
        return False
    column = any(_strip_column(rows, side, cells) for side in (-1, 0))
    cells = sum(len(row.filled) for row in rows)
    return any(_strip_row(rows, edge, cells) for edge in (-1, 0)) or column


def _value(cell: str) -> int:
    number = _NUMBER.fullmatch(cell)
    return int(number[1]) if number else 0


def _are_totals(claims: list[int], sums: list[int], cells: int) -> bool:
    """One may be out, because of a mistyped step. The largest is too large to be a step itself."""
    right = sum(claim == total > 0 for claim, total in zip(claims, sums, strict=False))
    spare = 0 if len(sums) < 3 else 1 if len(sums) < 6 else 2
    return right >= max(2, sum(total > 0 for total in sums) - spare) and max(claims) > cells


def _strip_column(rows: list[Row], side: int, cells: int) -> bool:
    values = [[_value(cell) for cell in row.filled] for row in rows]
    if not all(values):
        return False
    claims, sums = [row[side] for row in values], [sum(row) - row[side] for row in values]
    # A row of column sums may lack the grand total, or hold the sum of a diagonal there.
    for body in (slice(None), slice(None, -1), slice(1, None)):
        if len(claims[body]) > 1 and _are_totals(claims[body], sums[body], cells):
            break
    else:
        return False
    longest = max(len(row.filled) for row in rows[body])
    for row, claim, total in zip(rows, claims, sums, strict=True):
        if claim == total or len(row.filled) == longest or row not in (rows[0], rows[-1]):
            _drop_end(row, side)
            if row.filled and row.filled[side] in _SIGNS:
                _drop_end(row, side)
    return True


def _drop_end(row: Row, side: int) -> None:
    cell = row.filled[side]
    before, _, after = row.line.partition(cell) if side == 0 else row.line.rpartition(cell)
    row.line = before + " " * len(cell) + after
    places = [place for place, filled in enumerate(row.cells) if filled]
    del row.cells[places[side]]


def _strip_row(rows: list[Row], edge: int, cells: int) -> bool:
    rest = rows[:-1] if edge else rows[1:]
    width = max(len(row.cells) for row in rest)
    sums = [sum(_value(row.cells[at]) for row in rest if at < len(row.cells)) for at in range(width)]
    sums = [total for total in sums if total]
    claims = [value for value in map(_value, rows[edge].cells) if value]
    # The sum of a diagonal may come first, and a column of labels has none.
    for own, others in ((claims, sums), (claims[1:], sums), (claims, sums[1:])):
        if len(rest) > 1 and own and _are_totals(own, others, cells):
            del rows[edge]
            return True
    return False
