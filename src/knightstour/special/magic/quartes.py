"""A depth-first search for the semi-magic tours that are made of quartes (see blocks.py)."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.graph import MoveGraph
from knightstour.model.jit import bare_kernel
from knightstour.special.magic.blocks import quarte_shapes, shape_masks, tilings
from knightstour.special.magic.pruning import (
    EXHAUSTED,
    FOUND,
    PAUSED,
    SLICE,
    VISITED,
    come_back,
    leave,
    out_of_reach,
)

# The columns of the table of placed quartes. The first four are its squares.
_BLOCK, _SHAPE, _BANDS, _LINES = 4, 5, 6, 8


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
        count = len(down)
        self.quartes = np.concatenate(
            [
                np.column_stack(
                    [
                        graph.number[4 * top + down, 4 * left + across],
                        np.full(count, block),
                        np.arange(count),
                        np.tile([top, self.bands[0] + left], (count, 1)),
                        4 * top + down,
                        rows + 4 * left + across,
                    ]
                )
                for block, (top, left) in enumerate(np.ndindex(self.bands))
            ]
        )
        # The quartes that may follow each square. The starts follow one more vertex.
        beginning = [np.flatnonzero(self.quartes[:, 0] == square) for square in range(len(graph))]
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
        # Rows of (sum still needed, quartes still to come), for the q of bands and the r of lines.
        lengths = np.array([4 * across] * down + [4 * down] * across)
        bands = np.column_stack([lengths * (count - 1) // 2, lengths])
        lines = np.column_stack([lengths * 5 // 2, lengths]).repeat(4, axis=0)
        blocks, ways = np.zeros(down * across, np.int64), graph.degrees.astype(np.int64)
        stack = np.zeros((count + 1, 5), np.int64)
        stack[0, :2] = len(graph), self.first_option[len(graph)]
        depth, outcome = 0, PAUSED
        while outcome != EXHAUSTED:
            depth, outcome = _search(
                depth, stack, self.quartes, self.first_option, options, _fillings(),
                blocks, bands, lines, graph.offsets, graph.targets, ways,
            )  # fmt: skip
            yield self.quartes[stack[1:, 3], :4].ravel() if outcome == FOUND else None


@bare_kernel
def _fits(quartes: Ints, quarte: int, q: int, last_q: int, bands: Ints, lines: Ints) -> bool:
    """Whether every sum can still be reached, with this quarte as number q."""
    lost = False
    for at in range(8):
        line = quartes[quarte, _LINES + at]
        lost |= out_of_reach(lines[line, 0] - (at & 3) - 1, lines[line, 1] - 1, 1, 4, 0)
    if lost:
        return False
    for band in range(len(bands)):
        inside = (band == quartes[quarte, _BANDS]) | (band == quartes[quarte, _BANDS + 1])
        lost |= out_of_reach(bands[band, 0] - q * inside, bands[band, 1] - inside, q + 1, last_q, 1)
    return not lost


@bare_kernel
def _write(quartes: Ints, quarte: int, q: int, sign: int, bands: Ints, lines: Ints, ways: Ints) -> None:
    for at in range(8):
        lines[quartes[quarte, _LINES + at], 0] -= sign * ((at & 3) + 1)
        lines[quartes[quarte, _LINES + at], 1] -= sign
    for at in range(2):
        bands[quartes[quarte, _BANDS + at], 0] -= sign * q
        bands[quartes[quarte, _BANDS + at], 1] -= sign
    for at in range(4):
        ways[quartes[quarte, at]] += sign * VISITED


@bare_kernel
def _search(
    depth: int, stack: Ints, quartes: Ints, first_option: Ints, options: Ints, fillings: Ints,
    blocks: Ints, bands: Ints, lines: Ints, offsets: Ints, targets: Ints, ways: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Row d of the stack, after d quartes: the last square, the next option to try from it, the dead ends so
    far, the last quarte, and the state of that quarte's block before it."""
    count = len(stack) - 1
    for _ in range(SLICE):
        here, option = stack[depth, 0], stack[depth, 1]
        if option >= first_option[here + 1]:
            if depth == 0:
                return 0, EXHAUSTED
            quarte = stack[depth, 3]
            blocks[quartes[quarte, _BLOCK]] = stack[depth, 4]
            depth -= 1
            _write(quartes, quarte, depth, -1, bands, lines, ways)
            for at in range(-1 if depth else 0, 3):
                come_back(stack[depth, 0] if at < 0 else quartes[quarte, at], offsets, targets, ways)
            continue
        stack[depth, 1] += 1
        quarte = options[option]
        before = blocks[quartes[quarte, _BLOCK]]
        after = fillings[before, quartes[quarte, _SHAPE]]
        if after < 0 or not _fits(quartes, quarte, depth, count - 1, bands, lines):
            continue
        blocks[quartes[quarte, _BLOCK]] = after
        _write(quartes, quarte, depth, 1, bands, lines, ways)
        dead_ends = stack[depth, 2]
        for at in range(-1 if depth else 0, 3):
            dead_ends += leave(here if at < 0 else quartes[quarte, at], offsets, targets, ways)
        depth += 1
        last = quartes[quarte, 3]
        stack[depth, 0], stack[depth, 1] = last, first_option[last + (dead_ends > 1)]
        stack[depth, 2], stack[depth, 3], stack[depth, 4] = dead_ends, quarte, before
        if depth == count:
            return depth, FOUND
    return depth, PAUSED
