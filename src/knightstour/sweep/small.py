"""The sweep in plain NumPy, for a question so small that it is answered before the kernels could be loaded.

The method is that of reference.py, with pruning. A layer is an array with a column for each state, and a row
for each vertex. An entry is FULL, or the far end of the path that ends at that vertex. A vertex with no move
yet is its own far end. The last row holds the parity of the odd moves.
"""

from collections.abc import Sequence

import numpy as np

from knightstour.reduce.loops import Loops
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock

MOST_VERTICES = 127  # An entry is one byte.
_FULL = -1


def count_small(loops: Loops, order: Sequence[int], clock: Clock) -> int:
    """The loops through every vertex."""
    layer, ways, total = np.array([*range(loops.size), 0], np.int8)[:, None], np.ones(1, object), 0
    if loops.tied:
        layer[list(loops.tied), 0] = loops.tied[::-1]
    edges = [edge for edge in loops.edges.tolist() if edge[0] != edge[1]]
    for vertex in order:
        clock.check()
        origins = np.arange(len(ways))
        for one, other, odd in (edge for edge in edges if vertex in edge[:2]):
            closes = layer[one] == other
            is_whole = (layer[:-1, closes] != _FULL).sum(axis=0) == 2
            total += ways[origins[closes][is_whole & (layer[-1, closes] ^ odd == loops.parity)]].sum()
            fits = np.flatnonzero((layer[one] != _FULL) & (layer[other] != _FULL) & ~closes)
            layer = np.hstack([layer, _linked(layer.take(fits, axis=1), one, other, odd)])
            origins = np.append(origins, origins[fits])
        edges = [edge for edge in edges if vertex not in edge[:2]]
        if not len(kept := np.flatnonzero(_can_go_on(layer[:-1], edges))):
            break
        layer, ways = _merged(layer.take(kept, axis=1), ways[origins[kept]])
    return total


def _linked(layer: Ints, one: int, other: int, odd: int) -> Ints:
    """The layer, changed in place by a move between the two vertices."""
    far_ends = layer[[one, other]]
    layer[[one, other]] = _FULL
    layer[far_ends, np.arange(layer.shape[1])] = far_ends[::-1]
    layer[-1] ^= odd
    return layer


def _can_go_on(layer: Ints, edges: list[list[int]]) -> Mask:
    """Whether each vertex can get its two moves from these edges, and serve the neighbours that need it."""

    def neighbours_among(marked: Mask) -> Ints:
        found = np.zeros(layer.shape, np.int16)
        for one, other, _ in edges:
            found[one] += marked[other]
            found[other] += marked[one]
        return found

    is_open = layer != _FULL
    lacking = is_open.astype(np.int8) + (layer == np.arange(len(layer), dtype=np.int8)[:, None])
    offered = neighbours_among(is_open)
    claimed = neighbours_among(is_open & (offered == lacking))
    return np.asarray(~(is_open & ((offered < lacking) | (claimed > lacking))).any(axis=0))


def _merged(layer: Ints, ways: Ints) -> tuple[Ints, Ints]:
    """Each state once, with the sum of its ways."""
    varying = layer[np.ptp(layer, axis=1) > 0]
    order = np.lexsort([layer[-1], *varying])
    firsts = np.flatnonzero(np.append(True, np.diff(varying.take(order, axis=1)).any(axis=0)))
    return layer.take(order[firsts], axis=1), np.add.reduceat(ways[order], firsts)
