"""The knight on 8x8: number the top three rows first, so that three sums bite at once.

Every tour can be turned so that no side is further than the top from its two ends, the nearer end first.
The ends differ in colour, so some edge holds neither, and then the top edge holds neither. Reversal puts
step 0 on the colour of square 0. A mirror with a reversal changes none of this, which halves the work.

The tour's moves within that *strip* of three rows, two at each square of the edge, are its *diagram*. With e
moves between the second row and the third, that is 8 - e *runs* of consecutive steps. placings.py lists the
numberings of a diagram that give the three sums, and narrowing.py finishes each.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from knightstour.magic_tours.narrowing import solutions
from knightstour.magic_tours.placings import (
    COLOUR,
    COLUMN,
    COLUMN_PLACE,
    GRAPH,
    NEAR,
    ROW,
    ROW_PLACE,
    Diagram,
    numberings,
)
from knightstour.magic_tours.rules import Setting
from knightstour.runtime.arrays import Ints

Moves = list[tuple[int, int]]

MAGIC_NEEDS = np.full(16, 124)  # What the y of each row and each column add up to.
_LOWER_MOVES = [(a, b) for a in range(8, 16) for b in NEAR[a] if ROW[b] == 2]
_DEAR_EDGES = 16


class ByStrips:
    """The search in pieces: one for each choice of the moves at the edge.

    The richest edges take the longest by far, so they are shared out by the longest run's placing.
    """

    def __init__(self) -> None:
        self.pieces = [(edge, 2**64 - 1) for edge in range(_DEAR_EDGES, len(_edges()))]
        self.pieces += [(edge, 3 << placing) for placing in range(0, 64, 2) for edge in range(_DEAR_EDGES)]

    def __len__(self) -> int:
        return len(self.pieces)

    def paths(self, piece: int) -> Iterator[Ints | None]:
        edge, placings = self.pieces[piece]
        for diagram in diagrams(edge):
            yield from completions(diagram, MAGIC_NEEDS, [placings])


def completions(diagram: Diagram, needs: Ints, allowed: Sequence[int]) -> Iterator[Ints | None]:
    """The tours with this diagram. For `needs` and `allowed`, see `numberings`.

    If the mirror leaves the moves at the edge as they are, the steps on the corners choose one of two images.
    """
    moves = itertools.chain.from_iterable(map(itertools.pairwise, diagram))
    edge = sorted((min(move), max(move)) for move in moves if min(move) < 8)
    for nodes, count in numberings(diagram, needs, allowed, 63 if edge == _mirrored(edge) else 2 * 63):
        yield None
        yield from solutions(setting(), nodes, count)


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
            for a, b in itertools.combinations(NEAR[square], 2)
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
    sides = [ROW, 7 - ROW, COLUMN, 7 - COLUMN]
    distances = [8 * np.minimum.outer(side, side) + np.maximum.outer(side, side) for side in sides]
    allowed = (distances[0] == np.max(distances, axis=0)) & (COLOUR[:, None] != COLOUR)
    even, odd = (np.flatnonzero(colour == COLOUR).astype(np.uint32) for colour in (0, 1))
    lines = np.column_stack([ROW_PLACE, COLUMN_PLACE]).astype(np.uint32)
    graph = GRAPH.offsets.astype(np.uint32), GRAPH.targets.astype(np.uint32)
    partners = allowed @ (1 << np.arange(64) // 2)
    return Setting(*graph, (even, odd), (even[12:], odd[12:]), lines, 0 * ROW, partners, int(ROW_PLACE[24]))
