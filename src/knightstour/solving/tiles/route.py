"""A route written as a short formula: lists of squares, sequences, and shifted repeats.

The formula has a few dozen terms however large the board, so step to square and square to step are
arithmetic. Each term maps places (from 0) to squares, and squares to places, with -1 for "not mine".
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knightstour.model.tour import Bounds
from knightstour.runtime.arrays import Ints

_CACHED_CELLS = 1 << 16


class Cells:
    """Squares listed one by one."""

    def __init__(self, squares: Ints) -> None:
        self.squares = squares
        self.size = len(squares)
        self.low, self.high = squares.min(axis=0), squares.max(axis=0) + 1
        self._places = np.full(self.high - self.low, -1)
        self._places[tuple((squares - self.low).T)] = np.arange(self.size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and np.array_equal(self.squares, other.squares)

    def squares_at(self, places: Ints) -> Ints:
        return self.squares.take(places, axis=0)

    def places_of(self, squares: Ints) -> Ints:
        places: Ints = self._places[tuple((squares - self.low).T)]
        return places


class Joined:
    """One term after another."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = terms
        self._firsts = list(itertools.accumulate((term.size for term in terms), initial=0))
        self.size: int = self._firsts[-1]
        self.low: Ints = np.min([term.low for term in terms], axis=0)
        self.high: Ints = np.max([term.high for term in terms], axis=0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Joined) and list(self.terms) == list(other.terms)

    def squares_at(self, places: Ints) -> Ints:
        squares = np.empty((len(places), 2), np.int64)
        owners = np.searchsorted(self._firsts, places, side="right") - 1
        for owner in np.flatnonzero(np.bincount(owners)).tolist():
            mine = np.flatnonzero(owners == owner)
            squares[mine] = self.terms[owner].squares_at(places[mine] - self._firsts[owner])
        return squares

    def places_of(self, squares: Ints) -> Ints:
        places = np.full(len(squares), -1, np.int64)
        for term, first in zip(self.terms, self._firsts, strict=False):
            found = _places_within(term, squares)
            places[found >= 0] = first + found[found >= 0]
        return places


class Repeat:
    """A term `count` times, each `shift` squares further along an axis. The term is no deeper than that.

    If `backwards`, the furthest copy comes first.
    """

    def __init__(self, term: Term, count: int, axis: int, shift: int, backwards: bool = False) -> None:
        self._term, self._count, self._axis, self._backwards = term, count, axis, backwards
        self._shift = np.eye(2, dtype=np.int64)[axis] * shift
        self.size: int = term.size * count
        self.low: Ints = term.low + np.minimum(self._shift * (count - 1), 0)
        self.high: Ints = term.high + np.maximum(self._shift * (count - 1), 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Repeat) and self._definition() == other._definition()

    def _definition(self) -> tuple[object, ...]:
        return self._term, self._count, self._shift.tolist(), self._backwards

    def _turn(self, copies: Ints) -> Ints:
        return self._count - 1 - copies if self._backwards else copies

    def squares_at(self, places: Ints) -> Ints:
        turns, within = np.divmod(places, self._term.size)
        squares = self._term.squares_at(within)
        squares[:, self._axis] += self._turn(turns) * self._shift[self._axis]
        return squares

    def places_of(self, squares: Ints) -> Ints:
        shift = self._shift[self._axis]
        copies = (squares[:, self._axis] - self._term.low[self._axis]) // abs(shift) * np.sign(shift)
        within = _places_within(self._term, squares - copies[:, None] * self._shift)
        return np.where(within >= 0, self._turn(copies) * self._term.size + within, -1)


Term = Cells | Joined | Repeat


def _places_within(term: Term, squares: Ints) -> Ints:
    places = np.full(len(squares), -1, np.int64)
    inside = ((squares >= term.low) & (squares < term.high)).all(axis=1)
    if inside.any():
        places[inside] = term.places_of(squares[inside])
    return places


@dataclass(frozen=True)
class Bands:
    """How one axis is cut: the root's band from `first` to `last`, and bands of `unit` on both sides."""

    length: int
    first: int
    last: int
    unit: int

    def count(self, direction: int) -> int:
        """The bands before (-1) or after (+1) the root's."""
        return (self.first if direction < 0 else self.length - self.last) // self.unit

    def zones(self, low: int, high: int) -> list[tuple[int, int, int]]:
        """The parts of low..high, each as (start, end of its first two periods, end)."""
        zones = []
        for start, end in itertools.pairwise([0, self.first, self.last, self.length]):
            if (begin := max(start, low)) < (stop := min(end, high)):
                in_root = self.first <= begin < self.last
                zones.append((begin, stop if in_root else min(stop, begin + 2 * self.unit), stop))
        return zones


@dataclass(frozen=True)
class TiledRoute:
    formula: Term
    bands: tuple[Bands, Bands]

    def squares_at(self, places: Ints) -> Ints:
        return self.formula.squares_at(places)

    def window(self, bounds: Bounds) -> Ints:
        """Look up two periods of each arm, and extend them: along an arm each cell grows by a constant."""
        (top, bottom), (left, right) = bounds
        grid = np.empty((bottom - top, right - left), np.int32 if self.formula.size < 2**31 else np.int64)
        if grid.size == 0:
            return grid
        zones = [bands.zones(*bound) for bands, bound in zip(self.bands, bounds, strict=True)]
        rows, columns = (
            np.concatenate([np.arange(start, known) for start, known, _ in axis]) for axis in zones
        )
        squares = np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1)
        steps = self.formula.places_of(squares.reshape(-1, 2)).reshape(squares.shape[:2]) + 1
        grid[np.ix_(rows - top, columns - left)] = steps
        for start, known, end in zones[0]:
            band = grid[start - top : end - top]
            for first, last_known, last in zones[1]:
                if last_known < last:
                    _extend(band[: known - start, first - left : last - left].T, self.bands[1].unit)
            if known < end:
                _extend(band, self.bands[0].unit)
        return grid


def _extend(lines: Ints, period: int) -> None:
    """Fill an array whose first two periods are known. Each pass reads only what is still in the cache."""
    done, stride = 2 * period, period
    growth = lines[period:done] - lines[:period]
    while done < len(lines):
        if 2 * stride <= done and 2 * growth.size <= _CACHED_CELLS:
            stride *= 2
            doubled = np.empty_like(lines[:stride])
            doubled[: stride // 2] = doubled[stride // 2 :] = 2 * growth
            growth = doubled
        count = min(stride, len(lines) - done)
        np.add(lines[done - stride : done - stride + count], growth[:count], out=lines[done : done + count])
        done += count
