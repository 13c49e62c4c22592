"""Quartes: runs of four steps in one 4x4 block, on four rows and four columns. Cells are numbered 0 to 15.

Write a step as 4q + r, with r from 1 to 4. A quarte gives the same q to each row and column of its block, so
the line sums split into two small conditions: every band of blocks has the same sum of q, and along every
line the r average 2.5.
"""

import functools
import itertools

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import KNIGHT
from knightstour.runtime.arrays import Ints


@functools.cache
def quarte_shapes() -> Ints:
    """Every quarte, as a row of cells."""
    near = move_graph(Board((4, 4)), KNIGHT).lists()
    walks = [[cell] for cell in range(16)]
    for _ in range(3):
        walks = [[*walk, cell] for walk in walks for cell in near[walk[-1]]]
    return np.array(
        [walk for walk in walks if len({at // 4 for at in walk}) == len({at % 4 for at in walk}) == 4]
    )


def shape_masks() -> Ints:
    """For each quarte, a bit for each of its cells."""
    return np.asarray((1 << quarte_shapes()).sum(axis=1))


@functools.cache
def tilings() -> list[tuple[int, ...]]:
    """The ways to split a block among four quartes, as their masks."""
    fours = itertools.combinations(np.unique(shape_masks()).tolist(), 4)
    return [(a, b, c, d) for a, b, c, d in fours if a | b | c | d == 0xFFFF]


@functools.cache
def balanced_blocks() -> Ints:
    """The ways to lay four quartes in turn so that r sums to 10 on each line: cells by (way, turn, step)."""
    masks = shape_masks()
    ways = [itertools.product(*(np.flatnonzero(masks == mask) for mask in tiling)) for tiling in tilings()]
    cells = quarte_shapes()[np.array(list(itertools.chain(*ways)))]
    remainders = (cells.reshape(-1, 16).argsort(axis=1) % 4 + 1).reshape(-1, 4, 4)
    balanced = (remainders.sum(axis=1) == 10).all(axis=1) & (remainders.sum(axis=2) == 10).all(axis=1)
    return np.asarray(cells[balanced][:, list(itertools.permutations(range(4)))].reshape(-1, 4, 4))
