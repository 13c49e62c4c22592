"""A folded graph and its costs, as `folding.py` builds them and the kernels read them."""

from typing import NamedTuple

from knightstour.runtime.arrays import Ints, Mask


class Tables(NamedTuple):
    """Edge e has the arcs 2e and 2e + 1, and one last arc stands for "none"."""

    offsets: Ints  # The arcs out of vertex v are `arcs[offsets[v]:offsets[v + 1]]`.
    arcs: Ints
    target: Ints
    shift: Ints  # How many times an arc applies the symmetry.
    laps: int  # A loop unfolds into gcd(its shifts, laps) loops.
    first_hub: int  # The number of vertices that are not hubs.
    ends_apart: bool  # Whether the two vertices joined to the hubs must not be neighbours.
    is_required: Mask
    heading: Ints  # Each arc's direction, or 0 if it has none.
    bend: Ints  # The cost of the angle between two headings.
    base_price: Ints  # The cost of each edge alone.
    crossing_offsets: Ints  # Edge e crosses `crossed[crossing_offsets[e]:crossing_offsets[e + 1]]`.
    crossed: Ints
    crossing_cost: Ints
