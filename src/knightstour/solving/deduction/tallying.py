"""Counting the tours of a grid without going through them all.

The empty squares often fall into *parts* that share no step and hold no two steps in a row. Each part is then
filled regardless of the others, so their counts multiply. And the same part turns up again and again, so its
count is kept. What does not fall apart is left to the search.
"""

from collections.abc import Generator

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock, report
from knightstour.solving.deduction.search import Search
from knightstour.solving.deduction.worksheet import Worksheet

_NODES_BETWEEN_SPLITS = 200
_MOST_KEPT_SQUARES = 3_000_000  # In all the parts whose counts are kept: a few hundred megabytes.

Part = dict[int, int]  # For each of its squares, the steps that it can hold, as the bits of a number.
# A count under way. It yields a saved grid and some of its squares, and is sent the ways to fill those.
Task = Generator[tuple[Ints, list[int]], int, int]


def count_tours(sheet: Worksheet, clock: Clock) -> int:
    """Tasks are stacked here, as they may nest deeper than Python's calls can."""
    counter = _Counter(sheet, clock)
    tasks = [counter.ways(sheet.save(), list(range(sheet.size)))]
    answer: int | None = None
    while tasks:
        try:
            tasks.append(counter.ways(*(next(tasks[-1]) if answer is None else tasks[-1].send(answer))))
            answer = None
        except StopIteration as finished:
            tasks.pop()
            answer = finished.value
    return answer or 0


class _Counter:
    def __init__(self, sheet: Worksheet, clock: Clock) -> None:
        self._sheet, self._clock = sheet, clock
        self._known: dict[tuple[int, ...], int] = {}
        self._kept_squares = self._searched = 0

    def ways(self, saved: Ints, squares: list[int]) -> Task:
        sheet = self._sheet
        sheet.restore(saved)
        if not sheet.settle():
            return 0
        saved, product, already_known = sheet.save(), 1, len(self._known)
        parts = sorted(independent_parts(sheet, squares), key=len)
        for part in parts:
            product *= yield from self._ways_of_part(saved, part)
            if product == 0:
                # A part that cannot be filled may have misled the rules in the others: forget their counts.
                while len(parts) > 1 and len(self._known) > already_known:
                    self._known.popitem()
                break
        return product

    def _ways_of_part(self, saved: Ints, part: Part) -> Task:
        squares = sorted(part)
        key = (*squares, *(part[square] for square in squares))
        if key in self._known:
            return self._known[key]
        self._searched += 1
        report(f"counting: {self._searched:,} parts of the board searched")
        self._sheet.restore(saved)
        search = Search(self._sheet, squares=squares)
        total = search.count(_NODES_BETWEEN_SPLITS, self._clock)
        pending = search.pending
        del search  # Its stack need not wait for the tasks below.
        for grid in pending[::-1]:
            total += yield grid, squares
        self._kept_squares += len(squares)
        if self._kept_squares > _MOST_KEPT_SQUARES:
            self._known.clear()
            self._kept_squares = 0
        self._known[key] = total
        return total


def independent_parts(sheet: Worksheet, squares: list[int]) -> list[Part]:
    """The parts that the empty ones among these squares fall into."""
    last = sheet.size - 1
    left = {square: steps for square, steps in sheet.step_sets(squares).items() if steps.bit_count() > 1}
    parts = []
    while left:
        part: Part = {}
        joining, steps = [next(iter(left))], 0
        while joining:
            for square in joining:
                part[square] = left.pop(square)
                steps |= part[square]
            near = steps | steps << 1 | steps >> 1
            if sheet.moves.closed:
                near |= steps >> last | (steps & 1) << last
            joining = [square for square, others in left.items() if others & near]
        parts.append(part)
    return parts
