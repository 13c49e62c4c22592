"""Beverley's plan on any board of 4x4 blocks: go along a chain of the blocks forth, back, back and forth.

Each pass lays one quarte in each block. The q of a block then always add up to the same, so if its r are
balanced too, every block is semi-magic by itself. What is left is that the passes must join from each block
to the next, and to each other at the chain's ends. One walk along the chain settles that.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator

import numpy as np

from knightstour.magic_tours.blocks import balanced_blocks
from knightstour.runtime.arrays import Ints, Mask

Block = tuple[int, int]

_FORWARDS = (True, False, False, True)  # The direction of each pass.
_DRAWS = 64  # Tours drawn from one chain.


def by_chains(number: Ints, random: np.random.Generator) -> Iterator[Ints | None]:
    """Random semi-magic tours without end, as vertices of the grid `number`. None comes after each chain."""
    for chain in _chains(number.shape[0] // 4, number.shape[1] // 4, random):
        blocks = np.array(
            [number[4 * top : 4 * top + 4, 4 * left : 4 * left + 4].ravel() for top, left in chain]
        )
        for ways in _fillings(chain, random):
            laid = blocks[np.arange(len(chain))[:, None, None], balanced_blocks()[ways]]
            yield np.concatenate([laid[:: 1 if on else -1, at] for at, on in enumerate(_FORWARDS)], axis=None)
        yield None


def _chains(down: int, across: int, random: np.random.Generator) -> Iterator[list[Block]]:
    """Orders of the blocks in which each is beside the one before, and the last touches the first.

    They come from a snake, by joining an end to a block beside it and reversing the tail, again and again.
    """
    chain = [(top, left if top % 2 == 0 else across - 1 - left) for top, left in np.ndindex(down, across)]
    while True:
        if max(abs(first - last) for first, last in zip(chain[0], chain[-1], strict=True)) <= 1:
            yield chain
        chain = chain[:: random.choice([-1, 1])]
        top, left = chain[-1]
        beside = [at for at, (row, column) in enumerate(chain) if abs(row - top) + abs(column - left) == 1]
        cut = random.choice(beside) + 1
        chain = chain[:cut] + chain[cut:][::-1]


def _leaps(origin: Block, goal: Block) -> Mask:
    """Which cells of one block are a knight's move from which cells of another."""
    cells = np.argwhere(np.ones((4, 4)))
    gaps = 4 * np.subtract(goal, origin) + cells - cells[:, None]
    return np.asarray(abs(gaps.prod(axis=2)) == 2)


def _facing() -> tuple[Ints, Ints]:
    """For each way to fill a block, the cells where its passes face the block before, and the block after."""
    entries = 3 * np.logical_not(_FORWARDS)
    return balanced_blocks()[:, range(4), entries], balanced_blocks()[:, range(4), 3 - entries]


@functools.cache
def _links(direction: Block) -> Mask:
    """Which ways to fill a block join which ways to fill the next."""
    back, forth = _facing()
    leaps = _leaps((0, 0), direction)
    return np.asarray(np.all([leaps[forth[:, at]][:, back[:, at]] for at in range(4)], axis=0))


def _fillings(chain: list[Block], random: np.random.Generator) -> Iterator[Ints]:
    """A few random choices of a way to fill each block, such that the passes make one path."""
    # Where one pass stops, the next must start. That ties the first block, the last, or one to the other.
    back, forth = _facing()
    ends = {False: (chain[0], back[:, None]), True: (chain[-1], forth[None, :])}
    turns = np.ones((len(back), len(back)), bool)
    for at in range(3):
        (origin, stops), (goal, starts) = ends[_FORWARDS[at]], ends[not _FORWARDS[at + 1]]
        turns &= _leaps(origin, goal)[stops[..., at], starts[..., at + 1]]
    links = [_links((b[0] - a[0], b[1] - a[1])) for a, b in itertools.pairwise(chain)]
    firsts = np.flatnonzero(turns.any(axis=1) & links[0].any(axis=1))
    reachable = [firsts[:, None] == np.arange(len(back))]  # By block: from each first way, the ways there.
    for link in links:
        used = reachable[-1].any(axis=0)
        reachable.append(reachable[-1][:, used].astype(np.float32) @ link[used].astype(np.float32) > 0)
    solutions = np.argwhere(reachable[-1] & turns[firsts])
    for first, last in random.permutation(solutions)[:_DRAWS]:
        ways = [last]
        for link, earlier in zip(links[::-1], reachable[-2::-1], strict=True):
            ways.append(random.choice(np.flatnonzero(earlier[first] & link[:, ways[-1]])))
        yield np.array(ways[::-1])
