"""The complete search: one step at a time, dropping a path once some line cannot reach its sum."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knightstour.magic_tours.pruning import EXHAUSTED, FOUND, PAUSED, SLICE, Sums, enter, out_of_reach
from knightstour.model.graph import MoveGraph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel
from knightstour.solving.ways import VISITED, come_back, leave


class _Board(NamedTuple):
    offsets: Ints
    targets: Ints
    lines: Ints  # For each square, its four lines.
    gaps: Ints  # For each line, the least difference between two of its steps.


class _Path(NamedTuple):
    """Entry d of the first three is for step d."""

    square: Ints
    next_arc: Ints  # The next move to try from there.
    dead_ends: Ints
    ways: Ints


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
    board, sums = _Board(offsets, targets, lines, gaps), Sums(needs, free)
    square, next_arc, dead_ends = np.zeros((3, size + 1), np.int64)
    path = _Path(square, next_arc, dead_ends, graph.degrees.astype(np.int64))
    path.square[0], path.next_arc[0] = size, offsets[size]
    depth, outcome = 0, PAUSED
    while outcome != EXHAUSTED:
        depth, outcome = _search(board, sums, path, depth)
        yield path.square[1:].copy() if outcome == FOUND else None


@bare_kernel
def _search(board: _Board, sums: Sums, path: _Path, depth: int) -> tuple[int, int]:
    size, offsets, targets, ways = len(path.ways), board.offsets, board.targets, path.ways
    for _ in range(SLICE * 16 // (16 + len(sums.need))):
        here, arc = path.square[depth], path.next_arc[depth]
        if arc >= offsets[here + 1]:
            if depth == 0:
                return 0, EXHAUSTED
            for side in range(4):
                enter(sums, board.lines[here, side], depth, -1)
            ways[here] -= VISITED
            depth -= 1
            if depth:
                come_back(path.square[depth], offsets, targets, ways)
            continue
        path.next_arc[depth] += 1
        square = targets[arc]
        if ways[square] > VISITED // 2:
            continue
        ways[square] += VISITED
        dead_ends = path.dead_ends[depth] + (leave(here, offsets, targets, ways) if depth else 0)
        depth += 1
        for side in range(4):
            enter(sums, board.lines[square, side], depth, 1)
        lost = dead_ends > 1
        for line in range(len(sums.need) - 1):
            lost |= out_of_reach(sums.need[line], sums.left[line], depth + 1, size, board.gaps[line])
        path.square[depth], path.dead_ends[depth] = square, dead_ends
        path.next_arc[depth] = offsets[square + 1 if lost else square]  # A lost path has no move to try.
        if depth == size and not lost:
            return depth, FOUND
    return depth, PAUSED
