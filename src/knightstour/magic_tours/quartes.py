"""A depth-first search for the semi-magic tours that are made of quartes (see blocks.py).

Quarte number q, from 0, holds the steps 4q + r, for r from 1 to 4. A *band* is a row or a column of blocks.
After each quarte is laid, these hold: every block can still be filled with quartes; every band can still
reach its sum of q, and every line its sum of r; and a path with two dead ends has no option left to try.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from knightstour.check.measures import line_sums
from knightstour.magic_tours.blocks import quarte_shapes, shape_masks, tilings
from knightstour.model.graph import MoveGraph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel
from knightstour.solving.ways import VISITED, come_back, leave

PAUSED, FOUND, EXHAUSTED = 0, 1, 2
SLICE = 1 << 20  # Tries between two looks at the clock.
# A quarte in its place on the board. `rows` and `columns` are the lines of its squares, in the order of r.
_QUARTE = np.dtype(
    [
        ("squares", int, 4),
        ("folded", int, 4),
        ("rows", int, 4),
        ("columns", int, 4),
        ("bands", int, 2),
        ("true_bands", int, 2),
        ("block", int),
        ("shape", int),
    ]
)


class _QuarteTables(NamedTuple):
    quartes: Ints
    options: Ints  # The quartes that may follow square s begin at `first_option[s]`.
    first_option: Ints
    fillings: Ints
    offsets: Ints  # The move graph.
    targets: Ints


class Sums(NamedTuple):
    """For each line of the board, the sum that it still needs, and how many numbers are left to make it."""

    need: Ints
    left: Ints


class _Tally(NamedTuple):
    """What the quartes laid so far leave for the rest."""

    blocks: Ints  # Each one's state in `fillings`.
    room: Ints  # How many more each true band takes. A folded path must have half of each.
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

    It is -1 if the quarte does not fit, or if the block could not be completed after it. After the
    shapes come their images in a half-turn, and then each together with its image.
    """
    parts = {
        sum(part) for tiling in tilings() for n in range(5) for part in itertools.combinations(tiling, n)
    }
    state = {cells: number for number, cells in enumerate(sorted(parts))}
    own, turned = shape_masks(), (1 << (15 - quarte_shapes())).sum(axis=1)
    masks = np.concatenate([own, turned, np.where(own & turned, -1, own | turned)]).tolist()
    return np.array(
        [[-1 if cells & mask else state.get(cells | mask, -1) for mask in masks] for cells in state], np.int16
    )


class QuarteSearch:
    """For a board with no holes whose sides are multiples of 4.

    If `folded`, it takes one start, and seeks half a loop whose other half is its image in a half-turn. That
    is far easier, as each square counts as one with its image, and so does each line, band and block. It is
    not quite enough to make the loop magic, so `unfolded` sifts the paths.
    """

    def __init__(self, graph: MoveGraph, starts: Ints, folded: bool = False) -> None:
        def fold(index: Any, count: int) -> Any:
            return np.minimum(index, count - 1 - index) if folded else index

        (rows, columns), size = graph.number.shape, len(graph)
        self._graph, self._folded, self._targets = graph, folded, fold(graph.targets, size)
        self._count = size // (8 if folded else 4)
        row, column = graph.squares(np.arange(size)).T
        lines = np.array([fold(row, rows), rows + fold(column, columns)])
        self._lines = lines[:, : 4 * self._count].ravel()
        down, across = np.divmod(quarte_shapes(), 4)
        placed = np.zeros((size // 16, len(down)), _QUARTE)
        for block, own in enumerate(placed):
            top, left = divmod(block, columns // 4)
            own["squares"] = graph.number[4 * top + down, 4 * left + across]
            own["folded"], own["block"] = fold(own["squares"], size), fold(block, len(placed))
            own["rows"], own["columns"] = lines[:, own["squares"]]
            own["bands"] = lines[:, own["squares"][0, 0]] // 4
            own["true_bands"] = top, rows // 4 + left
            form = 2 if folded and 2 * block + 1 == len(placed) else own["block"] != block
            own["shape"] = form * len(down) + np.arange(len(down))
        self.quartes = placed.ravel()
        # The quartes that may follow each square. The starts follow one more vertex.
        beginning = [np.flatnonzero(self.quartes["squares"][:, 0] == square) for square in range(size)]
        nears = [*graph.lists(), starts.tolist()]
        onward = [np.concatenate([beginning[at] for at in near]) for near in nears]
        self.options = np.concatenate(onward)
        self.first_option = np.cumsum([0, *map(len, onward)])

    def run(self, random: np.random.Generator) -> Iterator[Ints | None]:
        """Every semi-magic tour made of quartes, as vertices. None comes between slices of work."""
        graph, count = self._graph, self._count
        owners = np.repeat(np.arange(len(graph) + 1), np.diff(self.first_option))
        options = self.options[np.lexsort([random.random(len(owners)), owners])]
        tables = _QuarteTables(
            self.quartes, options, self.first_option, _fillings(), graph.offsets, self._targets
        )
        lines, bands = np.bincount(self._lines), np.bincount(self._lines // 4) // 4  # Their lengths.
        tally = _Tally(
            blocks=np.zeros(count, np.int64),
            room=np.repeat(4 * count // np.array(graph.number.shape), np.array(graph.number.shape) // 4),
            bands=Sums(bands * (count - 1) // 2, bands),
            lines=Sums(lines * 5 // 2, lines),
            ways=graph.degrees.astype(np.int64),
        )
        stack = _Stack(*np.zeros((len(_Stack._fields), count + 1), np.int64))
        stack.end[0], stack.next_option[0] = len(graph), self.first_option[len(graph)]
        if self._folded:  # The path has no free end, and its start remains a way out.
            start = self.quartes["squares"][options[-1], 0]
            stack.dead_ends[0] = 1
            np.add.at(tally.ways, self._targets[graph.sources == start], 1)
        depth, outcome = 0, PAUSED
        while outcome != EXHAUSTED:
            depth, outcome = _search(tables, tally, stack, depth)
            yield self.quartes["squares"][stack.quarte[1:]].ravel() if outcome == FOUND else None


def unfolded(halves: Iterator[Ints | None], graph: MoveGraph) -> Iterator[Ints | None]:
    """The semi-magic loops that come of following each half with its image."""
    for half in halves:
        if half is None:
            yield None
        elif len(graph) - 1 - half[0] in graph[half[-1]]:
            loop = np.concatenate([half, len(graph) - 1 - half])
            if line_sums(loop.argsort().reshape(graph.number.shape)).equal == "both":
                yield loop


@inner_kernel
def out_of_reach(need: int, count: int, lowest: int, highest: int, gap: int) -> bool:
    """Whether `count` numbers from `lowest` to `highest`, at least `gap` apart, cannot add up to `need`."""
    spread = gap * (count * (count - 1) >> 1)
    return (need < count * lowest + spread) | (need > count * highest - spread)


@inner_kernel
def enter(sums: Sums, line: int, number: int, sign: int) -> None:
    """Write a number on a line (`sign` 1), or rub it out (-1)."""
    sums.need[line] -= sign * number
    sums.left[line] -= sign


@inner_kernel
def _fits(tally: _Tally, quarte: Any, q: int, last_q: int) -> bool:
    """Whether every sum can still be reached, with this quarte as number q."""
    lines, bands = tally.lines, tally.bands
    lost = tally.room[quarte["true_bands"][0]] * tally.room[quarte["true_bands"][1]] == 0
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
        tally.ways[quarte["folded"][at]] += sign * VISITED
    for at in range(2):
        enter(tally.bands, quarte["bands"][at], q, sign)
        tally.room[quarte["true_bands"][at]] -= sign


@bare_kernel
def _search(tables: _QuarteTables, tally: _Tally, stack: _Stack, depth: int) -> tuple[int, int]:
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
