"""The knight on 8x8: number the top three rows first, so that three sums bite at once.

Every tour can be turned so that no side is further than the top from its two ends, the nearer end first.
The ends differ in colour, so some edge holds neither, and then the top edge holds neither. Reversal puts
step 0 on the colour of square 0. A mirror with a reversal changes none of this, which halves the work.

The tour's moves within that *strip* of three rows, two at each square of the edge, are its *diagram*. With e
moves between the second row and the third, that is 8 - e *runs* of consecutive steps. A run's *placing* is a
number p below 64. It goes backwards if p is odd, and its lowest step is 2 * (p // 2) plus that square's
colour. The placings that give the three sums are listed here, and narrowing.py finishes each.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knightstour.magic_tours.narrowing import Setting, Words, solutions
from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import KNIGHT
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, kernel, lowest_bit, popcount, wide

Diagram = tuple[tuple[int, ...], ...]
Moves = list[tuple[int, int]]

_GRAPH = move_graph(Board((8, 8)), KNIGHT)
_NEAR = _GRAPH.lists()
_ROW, _COLUMN = np.divmod(np.arange(64), 8)
_COLOUR = (_ROW + _COLUMN) % 2
_LOWER_MOVES = [(a, b) for a in range(8, 16) for b in _NEAR[a] if _ROW[b] == 2]
# As sets of squares: where one move out of the strip can go from each square, and where a second can.
_BITS, _BELOW = 1 << np.arange(64), -1 << 24
_EXITS = np.array([_BITS[near].sum() & _BELOW for near in _NEAR])
_ONWARD = np.array([_BITS[list({c for b in near if b >= 24 for c in _NEAR[b]})].sum() for near in _NEAR])

MAGIC_NEEDS = np.full(16, 124)  # What the y of each row and each column add up to.
_DEAR_EDGES = 128
_HASH_BITS = 15
_BATCH = 4096  # Nodes that are written before they are finished.


class ByStrips:
    """The search in pieces: one for each choice of the moves at the edge.

    The richest edges are dear even for what they hold. They go last, shared out by the fifth run's placing.
    """

    def __init__(self) -> None:
        self.pieces = [(edge, -1) for edge in range(_DEAR_EDGES, len(_edges()))]
        self.pieces += [(edge, 3 << placing) for placing in range(0, 64, 2) for edge in range(_DEAR_EDGES)]

    def __len__(self) -> int:
        return len(self.pieces)

    def paths(self, piece: int) -> Iterator[Ints | None]:
        edge, fifths = self.pieces[piece]
        for diagram in diagrams(edge):
            yield from completions(diagram, MAGIC_NEEDS, fifths)


def diagrams(edge: int) -> list[Diagram]:
    grown = [_edges()[edge]]
    for move in _LOWER_MOVES:
        grown += [new for old in grown if (new := _joined(old, *move))]
    return grown


@functools.cache
def _edges() -> list[Diagram]:
    """The diagrams with no moves but those at the edge, one of each two mirror images, the richest first."""
    grown: list[tuple[Moves, Diagram]] = [([], tuple((square,) for square in range(24)))]
    for square in range(8):
        grown = [
            (sorted([*moves, (square, a), (square, b)]), new)
            for moves, old in grown
            for a, b in itertools.combinations(_NEAR[square], 2)
            if (new := _joined(_joined(old, square, a), square, b))
        ]
    ranked = sorted((_poverty(moves), moves, runs) for moves, runs in grown if moves <= _mirrored(moves))
    return [runs for _, _, runs in ranked]


def _mirrored(moves: Moves) -> Moves:
    return sorted((a ^ 7, b ^ 7) for a, b in moves)


def _poverty(moves: Moves) -> int:
    """Magic tours tend to have symmetric edges, with few moves that leave Roget's squares and diamonds."""
    leaving = sum({a % 8, b % 8} in ({1, 2}, {3, 4}, {5, 6}) for a, b in moves)
    return leaving + len(set(moves) - set(_mirrored(moves)))


def _joined(runs: Diagram, a: int, b: int) -> Diagram:
    """With a move from a to b too, or no runs at all unless those are ends of two different ones."""
    heads = [run if run[-1] == a else run[::-1] for run in runs if a in (run[0], run[-1]) and b not in run]
    tails = [run if run[0] == b else run[::-1] for run in runs if b in (run[0], run[-1])]
    others = [run for run in runs if a not in run and b not in run]
    return (*others, heads[0] + tails[0]) if heads and tails else ()


@functools.cache
def setting() -> Setting:
    sides = [_ROW, 7 - _ROW, _COLUMN, 7 - _COLUMN]
    distances = [8 * np.minimum.outer(side, side) + np.maximum.outer(side, side) for side in sides]
    allowed = (distances[0] == np.max(distances, axis=0)) & (_COLOUR[:, None] != _COLOUR)
    even, odd = (np.flatnonzero(colour == _COLOUR).astype(np.uint32) for colour in (0, 1))
    lines = np.column_stack([64 + _ROW, 72 + _COLUMN]).astype(np.uint32)
    graph = _GRAPH.offsets.astype(np.uint32), _GRAPH.targets.astype(np.uint32)
    return Setting(
        *graph, (even, odd), (even[12:], odd[12:]), lines, 0 * _ROW, allowed @ (1 << np.arange(64) // 2)
    )


class _Runs(NamedTuple):
    """Tables by run and placing. Empty runs come first, to make eight, and then the rest from the longest."""

    squares: Ints  # By run: its squares,
    lengths: Ints  # and how many.
    possible: Ints  # By run: its placings, as bits.
    lowest: Ints
    weights: Ints  # What it adds to the three rows' sums, with ten bits for each.
    steps: Ints  # The steps that it takes, as bits,
    steps_back: Ints  # and the same counted from the tour's other end.
    fits: Ints  # For each later run, the placings that go with this one.


class _Tails(NamedTuple):
    """A hash table of the ways to place the last three runs, by their weight."""

    entries: Ints  # Their placings, with the weight in the low bytes.
    starts: Ints  # By bucket: its first entry,
    used: Ints  # and for each of the runs the placings that occur in it.


def completions(diagram: Diagram, needs: Ints, fifths: int) -> Iterator[Ints | None]:
    """The tours with this diagram in which the y of the rows and of the columns add up to `needs`.

    `fifths` has a bit for each placing that the fifth run may take.
    """
    shapes = [(8, 24), 8, 8, (8, 64), (8, 64), (8, 64), (8, 64), (8, 64, 8)]
    runs = _Runs(*(np.zeros(shape, np.int64) for shape in shapes))
    for at, run in enumerate(sorted(diagram, key=len, reverse=True), 8 - len(diagram)):
        runs.squares[at, : len(run)], runs.lengths[at] = run, len(run)
    _tabulate(runs)
    runs.possible.view(np.uint64)[4] &= np.uint64(fifths % 2**64)
    heads, tails = _placings(runs, 0, 4), _hashed(runs, _placings(runs, 5, 8))
    # One look-up can go past the batch: two runs of a tail leave the third just its two directions.
    nodes, head = np.empty((_BATCH + 2 * 64**2, 81), np.uint32), 0
    while head < 64 * len(heads):
        head, count = _match(runs, needs, heads, head, tails, nodes)
        yield None
        yield from solutions(setting(), nodes, count)


@inner_kernel
def _square(runs: _Runs, run: int, placing: int, at: int) -> int:
    """The run's square that is `at` steps on from its lowest."""
    return wide(runs.squares[run, runs.lengths[run] - 1 - at if placing & 1 else at])


@bare_kernel
def _tabulate(runs: _Runs) -> None:
    passable = _BELOW
    for run in range(8):
        length = runs.lengths[run]
        if length == 0:
            runs.possible[run], runs.fits[run] = 1, -1
            continue
        if length == 1:
            passable |= 1 << runs.squares[run, 0]
        exits = popcount(_EXITS[runs.squares[run, 0]] | _EXITS[runs.squares[run, length - 1]])
        for placing in range(0, 64, 2 if length == 1 else 1):
            lowest = runs.lowest[run, placing] = placing // 2 * 2 + _COLOUR[_square(runs, run, placing, 0)]
            if lowest + length <= 64 and exits >= (lowest > 0) + (lowest + length < 64):
                runs.possible[run] |= 1 << placing
                runs.steps[run, placing] = ((1 << length) - 1) << lowest
                runs.steps_back[run, placing] = ((1 << length) - 1) << (64 - length - lowest)
                for at in range(length):
                    row = _ROW[_square(runs, run, placing, at)]
                    runs.weights[run, placing] += ((lowest + at) // 2) << (10 * row)
    for run in range(8):
        for later in range(run + 1, 8 if runs.lengths[run] else 0):
            for own in range(64):
                for other in range(64):
                    fit = _follows(runs, run, own, later, other, passable)
                    fit |= _follows(runs, later, other, run, own, passable)
                    runs.fits[run, own, later] |= fit << other


@inner_kernel
def _follows(runs: _Runs, run: int, placing: int, next_run: int, next_placing: int, passable: int) -> bool:
    """Whether the second comes after the first, leaving a gap that a walk out of the strip may fill."""
    gap = runs.lowest[next_run, next_placing] - runs.lowest[run, placing] - runs.lengths[run]
    if not 1 <= gap <= 3:
        return bool(gap > 0)
    a, b = _square(runs, run, placing ^ 1, 0), _square(runs, next_run, next_placing, 0)
    return bool((_ONWARD[a] if gap > 1 else _EXITS[a]) & (_ONWARD[b] if gap > 2 else _EXITS[b]) & passable)


@inner_kernel
def _placing(placings: int, run: int) -> int:
    """The placings of several runs are kept in one number, a byte for each."""
    return placings >> 8 * run & 63


@inner_kernel
def _fitting(runs: _Runs, placings: int, first: int, stop: int, later: int) -> int:
    """The placings of a later run that go with those of the runs from `first` to before `stop`."""
    fitting = wide(runs.possible[later])
    for run in range(first, stop):
        fitting &= runs.fits[run, _placing(placings, run), later]
    return fitting


@inner_kernel
def _total(table: Ints, placings: int, first: int, stop: int) -> int:
    total = 0
    for run in range(first, stop):
        total += table[run, _placing(placings, run)]
    return total


@kernel
def _placings(runs: _Runs, first: int, stop: int) -> Ints:
    """Every way to place those runs together."""
    found = np.zeros(1, np.int64)
    for run in range(first, stop):
        longer, count = np.empty(64 * len(found), np.int64), 0
        for placings in found:
            fitting = _fitting(runs, wide(placings), first, run, run)
            while fitting:
                longer[count] = placings | lowest_bit(fitting) << 8 * run
                fitting, count = fitting & fitting - 1, count + 1
        found = longer[:count]
    return found


@inner_kernel
def _bucket(weight: int) -> int:
    return ((weight * 0x1E3779B97F4A7C15) >> (64 - _HASH_BITS)) % (1 << _HASH_BITS)


@kernel
def _hashed(runs: _Runs, placings: Ints) -> _Tails:
    ends = np.zeros(2**_HASH_BITS + 1, np.int32)
    for tail in placings:
        ends[_bucket(_total(runs.weights, tail, 5, 8))] += 1
    tails = _Tails(np.empty_like(placings), ends.cumsum(), np.zeros((2**_HASH_BITS, 3), np.int64))
    for tail in placings:
        weight = _total(runs.weights, tail, 5, 8)
        bucket = _bucket(weight)
        tails.starts[bucket] -= 1
        tails.entries[tails.starts[bucket]] = tail | weight
        for run in range(5, 8):
            tails.used[bucket, run - 5] |= 1 << _placing(tail, run)
    return tails


@bare_kernel
def _match(runs: _Runs, needs: Ints, heads: Ints, start: int, tails: _Tails, nodes: Words) -> tuple[int, int]:
    """Meet in the middle: place five runs, and look up the last three by the weight that is missing.

    It goes on from placing `start % 64` of the fifth run after head `start // 64`. Gives the next start, and
    how many nodes it wrote.
    """
    count, target = 0, needs[0] + (needs[1] << 10) + (needs[2] << 20)
    for at in range(start // 64, len(heads)):
        head = heads[at]
        missing = target - _total(runs.weights, head, 0, 4)
        fifths = _fitting(runs, head, 0, 4, 4) & -1 << max(start - 64 * at, 0)
        sixths = _fitting(runs, head, 0, 4, 5)
        sevenths = _fitting(runs, head, 0, 4, 6)
        eighths = _fitting(runs, head, 0, 4, 7)
        while fifths:
            fifth, fifths = lowest_bit(fifths), fifths & fifths - 1
            if count >= _BATCH:
                return 64 * at + fifth, count
            weight, fits = missing - runs.weights[4, fifth], runs.fits[4, fifth]
            a, b, c, bucket = sixths & fits[5], sevenths & fits[6], eighths & fits[7], _bucket(weight)
            used = tails.used[bucket]
            if (a & used[0] == 0) | (b & used[1] == 0) | (c & used[2] == 0):
                continue
            for entry in range(tails.starts[bucket], tails.starts[bucket + 1]):
                tail = tails.entries[np.uint32(entry)]
                fit = a >> _placing(tail, 5) & b >> _placing(tail, 6) & c >> _placing(tail, 7)
                if fit & (tail & 0xFFFFFFFF == weight):
                    placings = head | fifth << 32 | tail >> 40 << 40
                    if _suits_bottom_row(runs, placings, 2 * needs[7] + 4):
                        _write_node(runs, needs, placings, nodes[count])
                        count += 1
    return 64 * len(heads), count


@inner_kernel
def _suits_bottom_row(runs: _Runs, placings: int, total: int) -> bool:
    """Its eight steps are not consecutive, and each is three or more from every step in the strip."""
    suits = True
    for steps, most in ((runs.steps, total), (runs.steps_back, 8 * 63 - total)):
        taken = _total(steps, placings, 0, 8)
        free = ~(taken | taken << 1 | taken >> 1 | taken << 2 | taken >> 2)
        for _ in range(8):
            suits &= free != 0
            most -= lowest_bit(free)
            free &= ~(3 * (free & -free))
        suits &= most >= 0
    return suits


@inner_kernel
def _write_node(runs: _Runs, needs: Ints, placings: int, node: Words) -> None:
    for line in range(16):
        node[64 + line] = needs[line] if line >= 3 else 0
    node[80] = 64
    strip = second_row = 0  # Their words, with those of colour 1 in the upper half.
    for run in range(8):
        placing = _placing(placings, run)
        for at in range(runs.lengths[run]):
            square, step = _square(runs, run, placing, at) & 63, runs.lowest[run, placing] + at
            node[square] = 1 << (step >> 1)
            node[72 + (square & 7)] -= step >> 1
            bit = 1 << ((step >> 1) + 32 * (step & 1))
            strip |= bit
            second_row |= bit if square >> 3 == 1 else 0
    for colour in range(2):
        free = ~strip >> 32 * colour & 0xFFFFFFFF
        # A move out of the strip lands in the next two rows, or from the second row in the next one.
        # If the steps that must be there fill those rows' squares of this colour, no other step can.
        leaving, leaving_second = _beside(strip, colour) & free, _beside(second_row, colour) & free
        fifth_row = leaving if popcount(leaving) >= 8 else free
        fourth_row = leaving_second if popcount(leaving_second) >= 4 else fifth_row
        for row in range(3, 8):
            word = fourth_row if row == 3 else fifth_row if row == 4 else free
            for pair in range(4):
                node[8 * row + 2 * pair + (row + colour) % 2] = word


@inner_kernel
def _beside(words: int, colour: int) -> int:
    """The word of the steps of this colour that come just before or after one of the other colour."""
    others = words >> 32 * (1 - colour) & 0xFFFFFFFF
    return others | (others >> 1 if colour else others << 1)
