"""Counting the tours of a grid without going through them all.

The empty squares often fall into *parts* that share no step and hold no two steps in a row. Each part is then
filled regardless of the others, so their counts multiply. And the same part turns up again and again, so its
count is kept. What does not fall apart is left to the search.

Parts turn up most often if the board is filled in a sweep from one edge. Which edge is best matters greatly
and is hard to foresee, so the sweeps race.
"""

import time
from collections.abc import Generator, Iterator

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.deduction.search import GridSearch
from knightstour.solving.deduction.worksheet import Worksheet

# How long the search runs before what is left of it is split into parts again.
_NODES_IN_A_SWEEP, _NODES_OTHERWISE = 20, 400
_WIDEST_FRONT = 1 / 3  # The share of the empty steps that may straddle a sweep's front.
_MOST_KEPT_SQUARES = 1_000_000  # In all the parts whose counts one counter keeps: about 100 MB.

Part = dict[int, int]  # For each of its squares, the steps that it can hold, as the bits of a number.
# A count under way. It yields a saved grid and some of its squares, and is sent the ways to fill those.
Subcount = Generator[tuple[Ints, list[int]], int, int]


def count_tours(sheet: Worksheet, coordinates: Ints, clock: Clock) -> int:
    """`coordinates` has a row for each square."""
    if not sheet.settle():
        return 0
    counters = [_Counter(sheet, turn, clock) for turn in (None, *_narrow_sweeps(sheet, coordinates))]
    grids = 0
    while (total := min(counters, key=lambda counter: counter.seconds).advance()) is None:
        grids += 1
        report(f"counting: {grids:,} partly filled grids")
    return total


def _narrow_sweeps(sheet: Worksheet, coordinates: Ints) -> Iterator[Ints]:
    """For each sweep that leaves few steps on both sides of its front, the turn of each square in it."""
    empty = sheet.empty_squares
    for lines in coordinates.T:
        turns = np.unique(lines[empty])
        if len(turns) < 2:
            continue
        by_line = np.array(
            [np.bitwise_or.reduce(sheet.grid.steps[empty[lines[empty] == at]]) for at in turns]
        )
        behind, ahead = np.bitwise_or.accumulate(by_line), np.bitwise_or.accumulate(by_line[::-1])[::-1]
        if np.bitwise_count(behind[:-1] & ahead[1:]).sum(axis=1).max() <= _WIDEST_FRONT * len(empty):
            yield from (lines.astype(np.int64), (lines.max() - lines).astype(np.int64))


class _Counter:
    """Subcounts are stacked here, as they may nest deeper than Python's calls can, and have to pause."""

    def __init__(self, sheet: Worksheet, turn: Ints | None, clock: Clock) -> None:
        self._sheet, self._turn, self._clock = sheet, turn, clock
        self._nodes = _NODES_OTHERWISE if turn is None else _NODES_IN_A_SWEEP
        self._known: dict[tuple[int, ...], int] = {}
        self._kept_squares = 0
        self._stack = [self._ways(sheet.save(), list(range(sheet.size)))]
        self.seconds = 0.0

    def advance(self) -> int | None:
        """Work until a further subcount is called for. Gives the total once it is known."""
        self._clock.check()
        started, answer = time.thread_time(), None
        while self._stack:
            try:
                asked = next(self._stack[-1]) if answer is None else self._stack[-1].send(answer)
            except StopIteration as finished:
                self._stack.pop()
                answer = finished.value
            else:
                self._stack.append(self._ways(*asked))
                self.seconds += time.thread_time() - started
                return None
        return answer

    def _ways(self, saved: Ints, squares: list[int]) -> Subcount:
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

    def _ways_of_part(self, saved: Ints, part: Part) -> Subcount:
        squares = sorted(part)
        key = (*squares, *(part[square] for square in squares))
        if key in self._known:
            return self._known[key]
        self._sheet.restore(saved)
        search = GridSearch(self._sheet, squares=squares, turn=self._turn)
        total = search.count(self._nodes, self._clock)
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
