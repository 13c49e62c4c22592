"""A depth-first search for the semi-magic tours that are made of quartes (see blocks.py).

Quarte number q, from 0, holds the steps 4q + r, for r from 1 to 4. A *band* is a row or a column of blocks.
After each quarte is laid, these hold: every block can still be filled with quartes; every band can still
reach its sum of q, and every line its sum of r; and a path with two dead ends has no option left to try.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from knightstour.magic_tours.blocks import quarte_shapes, shape_masks, tilings
from knightstour.magic_tours.pruning import EXHAUSTED, FOUND, PAUSED, SLICE, Sums, enter, out_of_reach
from knightstour.model.graph import MoveGraph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel
from knightstour.solving.ways import VISITED, come_back, leave

# A quarte in its place on the board. `rows` and `columns` are the lines of its squares, in the order of r.
_QUARTE = np.dtype(
    [
        ("squares", int, 4),
        ("rows", int, 4),
        ("columns", int, 4),
        ("bands", int, 2),
        ("block", int),
        ("shape", int),
    ]
)


class _Tables(NamedTuple):
    quartes: Ints
    options: Ints  # The quartes that may follow square s begin at `first_option[s]`.
    first_option: Ints
    fillings: Ints
    offsets: Ints  # The move graph.
    targets: Ints


class _Tally(NamedTuple):
    """What the quartes laid so far leave for the rest."""

    blocks: Ints  # Each one's state in `fillings`.
    bands: Sums
    lines: Sums
    ways: Ints


class _Stack(NamedTuple):
    """Entry d is for the path of d quartes."""

    end: Ints  # Its last square,
    next_option: Ints  # and the next quarte to try from there.
    dead_ends: Ints
    quarte: Ints  # Its last quarte,
    block_before: Ints  # and the state of that one's block without it.


@functools.cache
def _fillings() -> Ints:
    """A block fills as an automaton: from state 0, `table[state, shape]` is the next state.

    It is -1 if the quarte does not fit, or if the block could not be completed after it.
    """
    parts = {
        sum(part) for tiling in tilings() for n in range(5) for part in itertools.combinations(tiling, n)
    }
    state = {cells: number for number, cells in enumerate(sorted(parts))}
    masks = shape_masks().tolist()
    return np.array(
        [[-1 if cells & mask else state.get(cells | mask, -1) for mask in masks] for cells in state], np.int16
    )


class QuarteSearch:
    """For a board with no holes whose sides are multiples of 4."""

    def __init__(self, graph: MoveGraph, starts: Ints) -> None:
        self.graph = graph
        rows, columns = graph.number.shape
        self.bands = rows // 4, columns // 4
        down, across = np.divmod(quarte_shapes(), 4)
        placed = np.zeros((math.prod(self.bands), len(down)), _QUARTE)
        for block, (top, left) in enumerate(np.ndindex(self.bands)):
            own = placed[block]
            own["squares"] = graph.number[4 * top + down, 4 * left + across]
            own["rows"], own["columns"] = 4 * top + down, rows + 4 * left + across
            own["bands"] = top, self.bands[0] + left
            own["block"], own["shape"] = block, np.arange(len(down))
        self.quartes = placed.ravel()
        # The quartes that may follow each square. The starts follow one more vertex.
        beginning = [np.flatnonzero(self.quartes["squares"][:, 0] == square) for square in range(len(graph))]
        nears = [*graph.lists(), starts.tolist()]
        onward = [np.concatenate([beginning[at] for at in near]) for near in nears]
        self.options = np.concatenate(onward)
        self.first_option = np.cumsum([0, *map(len, onward)])

    def run(self, random: np.random.Generator) -> Iterator[Ints | None]:
        """Every semi-magic tour made of quartes, as vertices. None comes between slices of work."""
        graph, (down, across) = self.graph, self.bands
        count = len(graph) // 4
        owners = np.repeat(np.arange(len(graph) + 1), np.diff(self.first_option))
        options = self.options[np.lexsort([random.random(len(owners)), owners])]
        tables = _Tables(self.quartes, options, self.first_option, _fillings(), graph.offsets, graph.targets)
        lengths = np.array([4 * across] * down + [4 * down] * across)  # Of each band, and of its four lines.
        tally = _Tally(
            blocks=np.zeros(down * across, np.int64),
            bands=Sums(lengths * (count - 1) // 2, lengths),
            lines=Sums((lengths * 5 // 2).repeat(4), lengths.repeat(4)),
            ways=graph.degrees.astype(np.int64),
        )
        stack = _Stack(*np.zeros((len(_Stack._fields), count + 1), np.int64))
        stack.end[0], stack.next_option[0] = len(graph), self.first_option[len(graph)]
        depth, outcome = 0, PAUSED
        while outcome != EXHAUSTED:
            depth, outcome = _search(tables, tally, stack, depth)
            yield self.quartes["squares"][stack.quarte[1:]].ravel() if outcome == FOUND else None


@inner_kernel
def _fits(tally: _Tally, quarte: Any, q: int, last_q: int) -> bool:
    """Whether every sum can still be reached, with this quarte as number q."""
    lost, lines, bands = False, tally.lines, tally.bands
    for at in range(4):
        row, column, r = quarte["rows"][at], quarte["columns"][at], at + 1
        lost |= out_of_reach(lines.need[row] - r, lines.left[row] - 1, 1, 4, 0)
        lost |= out_of_reach(lines.need[column] - r, lines.left[column] - 1, 1, 4, 0)
    if lost:
        return False
    for band in range(len(bands.need)):
        inside = (band == quarte["bands"][0]) | (band == quarte["bands"][1])
        lost |= out_of_reach(bands.need[band] - q * inside, bands.left[band] - inside, q + 1, last_q, 1)
    return not lost


@inner_kernel
def _write(tally: _Tally, quarte: Any, q: int, sign: int) -> None:
    for at in range(4):
        enter(tally.lines, quarte["rows"][at], at + 1, sign)
        enter(tally.lines, quarte["columns"][at], at + 1, sign)
        tally.ways[quarte["squares"][at]] += sign * VISITED
    for at in range(2):
        enter(tally.bands, quarte["bands"][at], q, sign)


@bare_kernel
def _search(tables: _Tables, tally: _Tally, stack: _Stack, depth: int) -> tuple[int, int]:
    count, offsets, targets, ways = len(stack.end) - 1, tables.offsets, tables.targets, tally.ways
    for _ in range(SLICE):
        here, option = stack.end[depth], stack.next_option[depth]
        if option >= tables.first_option[here + 1]:
            if depth == 0:
                return 0, EXHAUSTED
            quarte = tables.quartes[stack.quarte[depth]]
            tally.blocks[quarte["block"]] = stack.block_before[depth]
            depth -= 1
            _write(tally, quarte, depth, -1)
            if depth:
                come_back(stack.end[depth], offsets, targets, ways)
            for at in range(3):
                come_back(quarte["squares"][at], offsets, targets, ways)
            continue
        stack.next_option[depth] += 1
        quarte = tables.quartes[tables.options[option]]
        before = tally.blocks[quarte["block"]]
        after = tables.fillings[before, quarte["shape"]]
        if after < 0 or not _fits(tally, quarte, depth, count - 1):
            continue
        tally.blocks[quarte["block"]] = after
        _write(tally, quarte, depth, 1)
        dead_ends = stack.dead_ends[depth] + (leave(here, offsets, targets, ways) if depth else 0)
        for at in range(3):
            dead_ends += leave(quarte["squares"][at], offsets, targets, ways)
        depth += 1
        end = quarte["squares"][3]
        stack.end[depth], stack.dead_ends[depth] = end, dead_ends
        stack.next_option[depth] = tables.first_option[end + 1 if dead_ends > 1 else end]
        stack.quarte[depth], stack.block_before[depth] = tables.options[option], before
        if depth == count:
            return depth, FOUND
    return depth, PAUSED
