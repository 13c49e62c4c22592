"""A stronger test of a pattern, for the last lines of a board: are there enough moves to go round?

Each vertex ahead claims as many neighbours as it lacks moves, and none may be claimed more often than it
lacks moves itself. Any way to finish the loop gives such claims. They are found as in a bipartite matching.
"""

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import inner_kernel, lowest_bit
from knightstour.sweep.records import SLOTS

MOST_AHEAD = 62  # A set of vertices is a bit mask.
SCRATCH = 6, 65  # The last column is for the lowest bit of an empty set.


@inner_kernel
def is_supplied(ahead: Ints, pattern: int, scratch: Ints) -> bool:
    """`ahead` has rows (slot's bit or 0, neighbours). `scratch` has the shape SCRATCH."""
    claimed, claimants, room, lacking = scratch[0], scratch[1], scratch[2], scratch[3]
    for vertex in range(len(ahead)):
        bit = ahead[vertex, 0]
        claimed[vertex] = claimants[vertex] = 0
        room[vertex] = lacking[vertex] = 2 - (pattern & bit != 0) - 2 * (pattern >> SLOTS & bit != 0)
    for vertex in range(len(ahead)):
        for _ in range(lacking[vertex]):
            if not _claim(ahead, vertex, scratch):
                return False
    return True


@inner_kernel
def _claim(ahead: Ints, root: int, scratch: Ints) -> bool:
    """One more neighbour for the root, if need be from a rival, which then takes another, and so on."""
    claimed, claimants, room, taker, given_up = scratch[0], scratch[1], scratch[2], scratch[4], scratch[5]
    waiting, met, tried = 1 << root, 1 << root, 0
    while waiting:
        vertex, waiting = lowest_bit(waiting), waiting & waiting - 1
        options = ahead[vertex, 1] & ~claimed[vertex] & ~tried
        tried |= options
        while options:
            other, options = lowest_bit(options), options & options - 1
            if room[other]:
                room[other] -= 1
                while vertex != root:
                    _toggle(claimed, claimants, vertex, other)
                    other = given_up[vertex]
                    _toggle(claimed, claimants, vertex, other)
                    vertex = taker[other]
                _toggle(claimed, claimants, root, other)
                return True
            rivals, taker[other] = claimants[other] & ~met, vertex  # There are two at most.
            given_up[lowest_bit(rivals)] = given_up[lowest_bit(rivals & rivals - 1)] = other
            waiting, met = waiting | rivals, met | rivals
    return False


@inner_kernel
def _toggle(claimed: Ints, claimants: Ints, vertex: int, other: int) -> None:
    claimed[vertex] ^= 1 << other
    claimants[other] ^= 1 << vertex
