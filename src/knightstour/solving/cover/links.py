"""The links of a cover by loops, finished or not.

`links[v]` holds the two vertices that v is joined to, with -1 for a missing one. A vertex with a link missing
is *short*. A path *alternates* when it takes unused and used edges in turn. Flipping one that runs between
two short vertices gives each another link.
"""

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel


def short_vertices(links: Ints) -> Ints:
    return np.flatnonzero((links[:, 0] | links[:, 1]) < 0)


@bare_kernel
def relink(links: Ints, vertex: int, old: int, new: int) -> None:
    links[vertex, 0 if links[vertex, 0] == old else 1] = new


@bare_kernel
def linked(links: Ints, one: int, other: int) -> bool:
    return bool(links[one, 0] == other or links[one, 1] == other)


@bare_kernel
def missing(links: Ints, vertex: int) -> int:
    return int(links[vertex, 0] < 0) + int(links[vertex, 1] < 0)


@bare_kernel
def flip_to_root(links: Ints, parent: Ints, outer: int, partner: int) -> None:
    """Link `outer` to `partner`, and flip the alternating path from there back to its tree's root."""
    while parent[outer] >= 0:
        inner = parent[outer]
        relink(links, outer, inner, partner)
        relink(links, inner, outer, parent[inner])
        outer, partner = parent[inner], inner
    relink(links, outer, -1, partner)
