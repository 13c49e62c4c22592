"""Take off what stands round a table: axis labels, totals, size lines and captions that look like rows."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from knightstour.model.squares import HEBREW_FILES, file_index
from knightstour.read.rows import Row
from knightstour.read.totals import strip_totals

_NUMBERED_LABEL = re.compile(r"\**(?:[A-Za-z]{1,6}[ _]?)?([0-9]{1,9})(?:\.0)?[:.]?\**")
_LETTER_LABEL = re.compile(rf"\**([A-Za-z]{{1,3}}|[{HEBREW_FILES}])[:.]?\**")
_FRAMES = ("*", "//", "%", "!")
_MAX_MARGIN_LINES = 8


@dataclass
class Margins:
    """Strips the rows in place, and keeps `notes` of what it took.

    Numbers in order along an edge may be labels, or the steps of a rook. They are labels if they occur
    again inside. A `sparse` table, which holds few numbers, needs no such evidence.
    """

    rows: list[Row]
    is_cell: Callable[[str], bool]
    labels: bool | None
    sparse: bool
    skipped: list[int]  # The numbers of the lines that were left out.
    notes: list[str] = field(default_factory=list)
    _headers: dict[int, list[str]] = field(default_factory=dict)

    def strip(self) -> None:
        self._strip_edges()
        if not self.sparse and strip_totals(self.rows):
            self._note("totals left out")
            self._strip_edges()

    def _strip_edges(self) -> None:
        for _ in range(_MAX_MARGIN_LINES):
            if not any([self._strip_line(0), self._strip_line(-1)]):
                break
        self._strip_inner_headers()
        for side in (0, -1):
            self._strip_column(side)
        if self.rows:
            self.rows[0].gap = 0

    def _note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def _strip_line(self, edge: int) -> bool:
        if len(self.rows) < 2:
            return False
        row, rest = self.rows[edge], self.rows[1:] if edge == 0 else self.rows[:-1]
        if edge not in self._headers and self._is_header(row.filled, rest):
            self._note("labels left out")
            self._headers[edge] = row.filled
        elif edge and len(rest) > 2 and _is_file_letters(rest[-1]) and not row.gap and self._headless():
            self.skipped.append(row.number)  # Column sums, below the labels.
        elif self._is_aside(row, rest):
            self.skipped.append(row.number)
        else:
            return False
        del self.rows[edge]
        return True

    def _headless(self) -> bool:
        return not self._headers and not _is_file_letters(self.rows[0])

    def _is_header(self, cells: list[str], rest: list[Row]) -> bool:
        cornered = len(cells) > 2 and not re.fullmatch(r"\W*[0-9][\W0-9]*", cells[0])
        return any(
            self._are_labels(labels, lambda: [cell for row in rest for cell in row.cells])
            for labels in ([cells, cells[1:]] if cornered else [cells])
        )

    def _strip_inner_headers(self) -> None:
        """Each layer of a box may repeat the labels of the columns."""
        kept, gap = [], 0
        for row, after in zip(self.rows, self.rows[1:] + self.rows[:1], strict=True):
            repeated = (row.gap or after.gap) and row.filled in self._headers.values()
            if repeated or _is_file_letters(row):
                gap = max(gap, row.gap)
            else:
                row.gap, gap = max(gap, row.gap), 0
                kept.append(row)
        self.rows[:] = kept

    def _is_aside(self, row: Row, rest: list[Row]) -> bool:
        """A size line, a start square or a count: out of step with the rows, and adding no new number."""
        cells = row.filled
        wordy = not all(map(self.is_cell, cells))
        if len(cells) > 4 and not wordy:
            return False
        widths = Counter(len(other.filled) for other in rest[:50] + rest[-50:])
        usual = max(widths, key=lambda width: width * widths[width])
        numbers = _numbers(cells)
        if not numbers:
            lone_rule = len(cells) == 1 < usual and len(cells[0]) > 2 and not self.sparse
            in_words = not self.sparse or sum(len(cell) > 2 and cell.isalpha() for cell in cells) > 1
            in_table = self.sparse and len(row.cells) > 2 and not any(row.cells[:2])
            return lone_rule or (wordy and not in_table and (in_words or len(cells) != usual))
        reaches_across = len(cells) > 1 and _end_cell(row, -1) == max(
            _end_cell(other, -1) or 0 for other in rest[:50]
        )
        if not wordy and (len(cells) >= usual or reaches_across or self.sparse):
            return False
        if self.sparse:
            return len(cells) != usual and all(row.cells[:1])
        inside = _numbers([cell for other in rest for cell in other.cells])
        most = sum(len(other.cells) for other in self.rows)
        return all(number in inside or number == 0 or number > most for number in numbers) and bool(inside)

    def _strip_column(self, side: int) -> None:
        ends = [_end_cell(row, side) for row in self.rows]
        if len(self.rows) < 2 or None in ends:
            return
        places = [place for place in ends if place is not None]
        cells = [row.cells[place] for row, place in zip(self.rows, places, strict=True)]
        # The layers of a box each count their rows afresh.
        period = cells.index(cells[0], 1) if cells[0] in cells[1:] else len(cells)
        if cells != cells[:period] * (len(cells) // period):
            return

        def inside() -> list[str]:
            pairs = zip(self.rows, places, strict=True)
            return [cell for row, place in pairs for cell in row.cells[:place] + row.cells[place + 1 :]]

        frame = (
            period == 1
            and cells[0] in _FRAMES
            and not self.sparse
            and inside().count(cells[0]) in (0, len(cells))
        )
        if (frame or self._are_labels(cells[:period], inside)) and any(inside()):
            self._note("frame left out" if frame else "labels left out")
            for row, place, label in zip(self.rows, places, cells, strict=True):
                before, _, after = row.line.partition(label) if side == 0 else row.line.rpartition(label)
                row.line = before + " " * len(label) + after
                row.cells = row.cells[place + 1 :] if side == 0 else row.cells[:place]

    def _are_labels(self, cells: list[str], inside: Callable[[], list[str]]) -> bool:
        if not _in_order(cells):
            return False
        if _is_lettered(cells) or cells[0].endswith(":"):
            return True
        if self.labels is not None:
            return self.labels
        others = inside()
        numbers = _numbers(others) - {0}
        if self.sparse and (len(cells) < 3 or 2 * len(numbers) < len(others)):
            return len(cells) >= 3
        lowest, highest = min(numbers, default=1), max(numbers, default=0)
        reached = [label for label in _numbers(cells) if lowest <= label <= highest]
        recurring = sum(label in numbers for label in reached)
        return recurring > 0 and 2 * recurring + bool(self._headers) > len(reached)


def _end_cell(row: Row, side: int) -> int | None:
    places = range(len(row.cells)) if side == 0 else reversed(range(len(row.cells)))
    return next((place for place in places if row.cells[place]), None)


def _numbers(cells: Sequence[str]) -> set[int]:
    return {int(number) for number in re.findall(r"(?<![0-9.-])[0-9]{1,12}", " ".join(cells))}


def _is_file_letters(row: Row) -> bool:
    return (
        bool(row.cells) and not row.cells[-1].isdigit() and _is_lettered(row.filled) and _in_order(row.filled)
    )


def _is_lettered(cells: list[str]) -> bool:
    return all(any(map(str.isalpha, cell[:20])) for cell in cells)


def _in_order(cells: list[str]) -> bool:
    """Whether the cells count up from 0, 1 or a, or down to there."""
    if len(cells) < 2:
        return False
    for pattern, value in ((_NUMBERED_LABEL, int), (_LETTER_LABEL, file_index)):
        matches = list(itertools.takewhile(bool, map(pattern.fullmatch, cells)))
        values = [value(match[1]) for match in matches if match]
        if len(values) == len(cells):
            values = values if values[0] < values[-1] else values[::-1]
            return values[0] <= (value is int) and values == list(range(values[0], values[0] + len(values)))
    return False
