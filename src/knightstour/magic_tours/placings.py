"""The ways to number the top three rows of the chessboard, once their moves are chosen (see strips.py).

A run's *placing* is a number p below 64. It goes backwards if p is odd, and its lowest step is 2 * (p // 2)
plus that square's colour. Its *weight* is what it then adds to the sums of the three rows. The runs are
placed one after another, and tables say which placings leave a weight that the remaining runs can make up.
Each numbering becomes a node for narrowing.py.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from knightstour.magic_tours.bottom_row import BottomRow, bottom_row, can_follow
from knightstour.magic_tours.lanes import load, store
from knightstour.magic_tours.rules import Words
from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import KNIGHT
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import (
    bare_kernel,
    inner_kernel,
    kernel,
    lowest_bit,
    popcount,
    scrambled,
    unsigned,
    wide,
)

Diagram = tuple[tuple[int, ...], ...]

GRAPH = move_graph(Board((8, 8)), KNIGHT)
NEAR = GRAPH.lists()
ROW, COLUMN = np.divmod(np.arange(64), 8)
COLOUR = (ROW + COLUMN) % 2
# Where a node keeps the needs of each square's lines. The strip's rows have none left, and share an idle one.
ROW_PLACE, COLUMN_PLACE = 64 + np.maximum(ROW - 2, 0), 70 + COLUMN
_LANES, _NODE_LANES = 16, 5  # A node has 80 words.

# As sets of squares: where one move out of the strip can go from each square, and where a second can.
_BITS, _BELOW = 1 << np.arange(64), -1 << 24
_EXITS = np.array([_BITS[near].sum() & _BELOW for near in NEAR])
_ONWARD = np.array([_BITS[list({c for b in near if b >= 24 for c in NEAR[b]})].sum() for near in NEAR])

_MOST_LEADS = 300_000  # Pairs of a placing and a weight in one table. More would not stay in the cache.
_LEAD_BITS = 16
_STACK = 128
_BATCH = 2048  # Nodes that are written before they are finished.
_SLICE = 1 << 13  # Stacks worked through between two looks at the clock.


class _Runs(NamedTuple):
    """Tables by run and placing. The longest run is the first."""

    squares: Ints  # By run: its squares,
    lengths: Ints  # how many,
    possible: Ints  # and its placings, as bits.
    lowest: Ints
    weights: Ints  # With ten bits for each row.
    steps: Ints  # As bits.
    corners: Ints  # The sum of its steps on the two corners.
    fits: Ints  # For each later run, the placings that go with this one.
    parts: Words  # What it adds to a node.


class _Leads(NamedTuple):
    """For each run a hash table: the placings after which the later runs may make up a missing weight."""

    placings: Ints
    starts: Ints
    masks: Ints  # One less than the size of each table.


# Some runs placed: a byte for each one's placing, the weight that they leave, the steps that they hold, and
# the placings of the next run that are still to be tried.
_START = np.dtype([(name, np.int64) for name in ("placings", "missing", "taken", "untried")])
# One of those placings, and the placings of the run after it that can follow.
_TRY = np.dtype([("start", np.uint32), ("placing", np.uint32), ("onward", np.int64)])


class _Waiting(NamedTuple):
    """A stack of starts for each number of runs placed. Taking many at a time saves mispredicted branches."""

    heights: Ints
    starts: Ints
    fitting: Ints  # For each start and each run, the placings that go with it.
    tries: Ints


def numberings(
    diagram: Diagram, needs: Ints, allowed: Sequence[int], most_in_corners: int
) -> Iterator[tuple[Words, int]]:
    """Batches of nodes, each with its count, in which the y of the rows and columns must add up to `needs`.

    `allowed` has a bit for each placing that the longest run may take, and so on for any of the next.
    The steps on the two top corners add up to `most_in_corners` at most. A batch lasts until the next.
    """
    count = len(diagram)
    shapes = [(count, 24), count, 8, *[(count, 64)] * 4, (count, 64, 8)]
    parts = np.zeros((count, 64, _LANES * _NODE_LANES), np.uint32)
    runs = _Runs(*(np.zeros(shape, np.int64) for shape in shapes), parts)  # type: ignore[call-arg]
    for at, run in enumerate(sorted(diagram, key=len, reverse=True)):
        runs.squares[at, : len(run)], runs.lengths[at] = run, len(run)
    runs.possible[count:] = runs.fits[:] = -1  # Nothing need fit after the last run.
    _tabulate(runs, most_in_corners)
    runs.possible.view(np.uint64)[: len(allowed)] &= np.array(allowed, np.uint64)
    parts[0] += _empty_node(needs)

    starts, fitting = np.empty((9, _STACK), _START), np.empty((9, _STACK, 8), np.int64)
    waiting = _Waiting(np.zeros(9, np.int64), starts, fitting, np.empty(_STACK, _TRY))
    waiting.heights[0], fitting[0, 0] = runs.possible[0] != 0, runs.possible
    starts[0, 0] = 0, needs[0] + (needs[1] << 10) + (needs[2] << 20), 0, runs.possible[0]
    leads, bottom = _leads(runs), bottom_row(2 * int(needs[7]) + 4)
    nodes = np.empty((2 * _BATCH, parts.shape[2]), np.uint32)
    while waiting.heights.any():
        yield nodes, _list(runs, leads, waiting, bottom, nodes)


def _empty_node(needs: Ints) -> Words:
    """Every step is possible below the strip, and every square is undecided."""
    node = np.zeros(_LANES * _NODE_LANES, np.uint32)
    node[24:64], node[-1] = 2**32 - 1, 64
    node[ROW_PLACE[24::8]], node[COLUMN_PLACE[:8]] = needs[3:8], needs[8:]
    return node


@inner_kernel
def _square(runs: _Runs, run: int, placing: int, at: int) -> int:
    """The run's square that is `at` steps on from its lowest."""
    return wide(runs.squares[run, runs.lengths[run] - 1 - at if placing & 1 else at])


@inner_kernel
def _describe(runs: _Runs, run: int, placing: int) -> None:
    """Its part of a node takes its steps away from the lower squares, and their y from the columns' needs."""
    part = runs.parts[run, placing]
    for at in range(runs.lengths[run]):
        square, step = _square(runs, run, placing, at), runs.lowest[run, placing] + at
        runs.steps[run, placing] |= 1 << step
        runs.weights[run, placing] += step // 2 << 10 * ROW[square]
        runs.corners[run, placing] += step if square in (0, 7) else 0
        part[square] = 1 << step // 2
        part[COLUMN_PLACE[square]] -= step // 2
        for lower in range(24, 64):
            part[lower] -= (COLOUR[lower] == step % 2) << step // 2


@inner_kernel
def _follows(runs: _Runs, run: int, placing: int, next_run: int, next_placing: int, passable: int) -> bool:
    """Whether the second comes after the first, leaving a gap that a walk out of the strip may fill."""
    gap = runs.lowest[next_run, next_placing] - runs.lowest[run, placing] - runs.lengths[run]
    if not 1 <= gap <= 3:
        return bool(gap > 0)
    a, b = _square(runs, run, placing ^ 1, 0), _square(runs, next_run, next_placing, 0)
    return bool((_ONWARD[a] if gap > 1 else _EXITS[a]) & (_ONWARD[b] if gap > 2 else _EXITS[b]) & passable)


@bare_kernel
def _tabulate(runs: _Runs, most_in_corners: int) -> None:
    passable = _BELOW
    for run, length in enumerate(runs.lengths):
        if length == 1:
            passable |= 1 << runs.squares[run, 0]
        exits = popcount(_EXITS[runs.squares[run, 0]] | _EXITS[runs.squares[run, length - 1]])
        for placing in range(0, 64, 2 if length == 1 else 1):
            lowest = runs.lowest[run, placing] = placing // 2 * 2 + COLOUR[_square(runs, run, placing, 0)]
            if lowest + length <= 64 and exits >= (lowest > 0) + (lowest + length < 64):
                _describe(runs, run, placing)
                runs.possible[run] |= (runs.corners[run, placing] <= most_in_corners) << placing
    for later in range(len(runs.lengths)):
        for run in range(later):
            for own in range(64):
                fits = 0
                for other in range(64):
                    fit = _follows(runs, run, own, later, other, passable)
                    fit |= _follows(runs, later, other, run, own, passable)
                    fit &= runs.corners[run, own] + runs.corners[later, other] <= most_in_corners
                    fits |= fit << other
                runs.fits[run, own, later] = fits


def _leads(runs: _Runs) -> _Leads:
    """Made from the last run back, for as long as a table costs less than the tries that it saves."""
    choices = [popcount(possible) for possible in runs.possible[: len(runs.lengths)]]
    tables, weights = [np.full(1, -1)] * (len(choices) + 1), np.zeros(1, np.int64)
    for run in reversed(range(1, len(choices))):
        pairs = choices[run] * len(weights)
        if pairs > min(_MOST_LEADS, np.prod(choices[: run + 1], dtype=float)):
            break
        tables[run] = np.zeros(2 ** min(_LEAD_BITS, (2 * pairs).bit_length()), np.int64)
        weights = _fill_leads(runs, run, weights, tables[run])
    sizes = np.array([len(table) for table in tables])
    return _Leads(np.concatenate(tables), sizes.cumsum() - sizes, sizes - 1)


@kernel
def _fill_leads(runs: _Runs, run: int, later_weights: Ints, table: Ints) -> Ints:
    """Gives the weights that this run and the later ones can make up. A few may come twice."""
    weights, count, latest = np.empty(64 * len(later_weights), np.int64), 0, np.full(len(table), -1)
    for placing in range(64):
        for later_weight in later_weights[: len(later_weights) * (runs.possible[run] >> placing & 1)]:
            weight = weights[count] = runs.weights[run, placing] + later_weight
            bucket = scrambled(weight) & len(table) - 1
            table[bucket] |= 1 << placing
            count += latest[bucket] != weight
            latest[bucket] = weight
    return weights[:count]


@bare_kernel
def _try(runs: _Runs, leads: _Leads, waiting: _Waiting, run: int) -> int:
    """Try that run's placings after the starts that wait for it. Gives the number of tries."""
    after, top = unsigned(min(run + 1, 7)), waiting.heights[run] - 1
    table, mask = leads.placings[leads.starts[run + 1] :], leads.masks[run + 1]
    weights, fits = runs.weights[run], runs.fits[run]
    starts, fitting = waiting.starts[run], waiting.fitting[run]
    count, room = 0, _STACK - waiting.heights[run + 1]
    while top >= 0 and count < room:
        start, attempt = starts[unsigned(top)], waiting.tries[unsigned(count)]
        placing, untried = unsigned(lowest_bit(start["untried"])), start["untried"] & start["untried"] - 1
        lead = table[unsigned(scrambled(start["missing"] - weights[placing]) & mask)]
        attempt["onward"] = lead & fitting[unsigned(top), after] & fits[placing, after]
        attempt["start"], attempt["placing"], start["untried"] = top, placing, untried
        count, top = count + 1, top - (untried == 0)
    waiting.heights[run] = top + 1
    return count


@bare_kernel
def _extend(runs: _Runs, waiting: _Waiting, run: int, count: int) -> None:
    """Put those of the tries that lead somewhere on the next stack."""
    weights, steps, fits = runs.weights[run], runs.steps[run], runs.fits[run]
    starts, fitting = waiting.starts[run], waiting.fitting[run]
    next_starts, next_fitting = waiting.starts[run + 1], waiting.fitting[run + 1]
    tries, kept, height = waiting.tries, unsigned(0), waiting.heights[run + 1]
    for attempt in tries[:count]:  # Move them to the front, with no branch.
        is_kept = attempt["onward"] != 0
        tries[kept] = attempt
        kept += unsigned(is_kept)
    for attempt in tries[:kept]:
        start, placing, longer = starts[attempt["start"]], attempt["placing"], next_starts[unsigned(height)]
        longer["placings"] = start["placings"] << 8 | placing
        longer["taken"] = start["taken"] | steps[placing]
        longer["missing"], longer["untried"] = start["missing"] - weights[placing], attempt["onward"]
        store(next_fitting, height, load(fitting, wide(attempt["start"])) & load(fits, wide(placing)))
        height += 1
    waiting.heights[run + 1] = height


@bare_kernel
def _list(runs: _Runs, leads: _Leads, waiting: _Waiting, bottom: BottomRow, nodes: Words) -> int:
    """Go on for a while. Gives the number of nodes written."""
    heights, count, written = waiting.heights, len(runs.lengths), 0
    for _ in range(_SLICE):
        placed = -1  # The last stack that is half full, or else the first that is not empty.
        for stack in range(count + 1):
            if heights[stack] >= (1 if placed < 0 else _STACK // 2):
                placed = stack
        if placed < 0 or written >= _BATCH:
            break
        if placed < count:
            _extend(runs, waiting, placed, _try(runs, leads, waiting, placed))
            continue
        for start in waiting.starts[count, : heights[count]]:
            if start["missing"] == 0 and can_follow(bottom, start["taken"]):
                _write_node(runs, start["placings"], nodes, written)
                written += 1
        heights[count] = 0
    return written


@inner_kernel
def _write_node(runs: _Runs, placings: int, nodes: Words, node: int) -> None:
    """The sum of the runs' parts, a lane's worth of words at a time."""
    last = len(runs.lengths) - 1
    for piece in range(_NODE_LANES):
        words = load(runs.parts, 0) & 0
        for run in range(last + 1):
            words += load(runs.parts, _NODE_LANES * (64 * run + (placings >> 8 * (last - run) & 63)) + piece)
        store(nodes, _NODE_LANES * node + piece, words)
