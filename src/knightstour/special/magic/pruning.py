"""What the two depth-first searches share: bounds on sums, and counting the ways into each square."""

from knightstour.model.arrays import Ints
from knightstour.model.jit import bare_kernel

PAUSED, FOUND, EXHAUSTED = 0, 1, 2
SLICE = 1 << 20  # Tries between two looks at the clock.
VISITED = 1 << 20  # Added to the count of a square on the path.


@bare_kernel
def out_of_reach(need: int, count: int, lowest: int, highest: int, gap: int) -> bool:
    """Whether `count` numbers from `lowest` to `highest`, at least `gap` apart, cannot add up to `need`."""
    spread = gap * (count * (count - 1) >> 1)
    return (need < count * lowest + spread) | (need > count * highest - spread)


@bare_kernel
def leave(square: int, offsets: Ints, targets: Ints, ways: Ints) -> int:
    """Take a square from its neighbours' ways. Returns the dead ends made; a stranded square counts two."""
    dead_ends = 0
    for arc in range(offsets[square], offsets[square + 1]):
        ways[targets[arc]] -= 1
        dead_ends += (ways[targets[arc]] == 1) + 2 * (ways[targets[arc]] == 0)
    return dead_ends


@bare_kernel
def come_back(square: int, offsets: Ints, targets: Ints, ways: Ints) -> None:
    for arc in range(offsets[square], offsets[square + 1]):
        ways[targets[arc]] += 1
