"""The complete search: one step at a time, dropping a path once some line cannot reach its sum."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.graph import MoveGraph
from knightstour.model.jit import bare_kernel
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


def by_steps(
    graph: MoveGraph, starts: Ints, full: bool, random: np.random.Generator
) -> Iterator[Ints | None]:
    """Every magic tour from one of `starts`, as vertices. None comes between slices of work."""
    size, (rows, columns) = len(graph), graph.number.shape
    row, column = graph.squares(np.arange(size)).T
    # Each square is on four lines. A square off a diagonal is put on a line that nobody checks.
    unchecked = rows + columns + 2 * full
    diagonals = [
        np.where(on & full, rows + columns + which, unchecked)
        for which, on in enumerate([row == column, row + column == rows - 1])
    ]
    lines = np.column_stack([row, rows + column, *diagonals])
    total = size * (size + 1) // 2
    needs = np.full(unchecked + 1, total // rows)
    needs[rows : rows + columns] = total // columns
    free = np.bincount(lines.ravel(), minlength=len(needs))
    gaps = np.full(len(needs), 2)  # Steps on one line are two apart, unless a move stays on it.
    gaps[lines[graph.sources][lines[graph.sources] == lines[graph.targets]]] = 1

    # The starts are the neighbours of one more vertex, at which every path begins.
    shuffled = graph.targets[np.lexsort([random.random(len(graph.targets)), graph.sources])]
    targets = np.concatenate([shuffled, random.permutation(starts)]).astype(np.int32)
    offsets = np.append(graph.offsets, len(targets)).astype(np.int32)
    ways = graph.degrees.astype(np.int64)
    stack = np.zeros((size + 1, 3), np.int64)
    stack[0] = size, offsets[size], 0
    depth, outcome = 0, PAUSED
    while outcome != EXHAUSTED:
        depth, outcome = _search(depth, stack, offsets, targets, ways, lines, needs, free, gaps)
        yield stack[1:, 0].copy() if outcome == FOUND else None


@bare_kernel
def _write(square: int, step: int, sign: int, lines: Ints, needs: Ints, free: Ints) -> None:
    for side in range(4):
        needs[lines[square, side]] -= sign * step
        free[lines[square, side]] -= sign


@bare_kernel
def _search(
    depth: int, stack: Ints, offsets: Ints, targets: Ints, ways: Ints,
    lines: Ints, needs: Ints, free: Ints, gaps: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Row d of the stack is the square of step d, the next move to try from it, and the dead ends so far."""
    size = len(ways)
    for _ in range(SLICE * 16 // (16 + len(needs))):
        here, arc = stack[depth, 0], stack[depth, 1]
        if arc >= offsets[here + 1]:
            if depth == 0:
                return 0, EXHAUSTED
            _write(here, depth, -1, lines, needs, free)
            ways[here] -= VISITED
            depth -= 1
            if depth:
                come_back(stack[depth, 0], offsets, targets, ways)
            continue
        stack[depth, 1] += 1
        square = targets[arc]
        if ways[square] > VISITED // 2:
            continue
        ways[square] += VISITED
        dead_ends = stack[depth, 2] + (leave(here, offsets, targets, ways) if depth else 0)
        depth += 1
        _write(square, depth, 1, lines, needs, free)
        lost = dead_ends > 1
        for line in range(len(needs) - 1):
            lost |= out_of_reach(needs[line], free[line], depth + 1, size, gaps[line])
        stack[depth, 0], stack[depth, 1], stack[depth, 2] = square, offsets[square + lost], dead_ends
        if depth == size and not lost:
            return depth, FOUND
    return depth, PAUSED
