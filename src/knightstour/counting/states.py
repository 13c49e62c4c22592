"""Blocks of sweep states.

The sweep takes the vertices one at a time, and picks the moves from each to the vertices still to come.
Those that have been offered a move form the *frontier*, and each holds a *slot*. A state is

    a pattern   bits 0-30: the slots with one move, which are the ends of paths
                bits 31-61: the slots with two moves, which are full
                bit 62: the parity of the odd moves so far, used in counting symmetric tours
    a rank      which ends belong to the same path (see pairings.py)
    a count     the ways to get there, in limbs of 62 bits, lowest first

A block keeps each pattern once, with the number of its states, whose ranks and counts follow in order.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.jit import bare_kernel

SLOTS = 31
SLOT_MASK = (1 << SLOTS) - 1
PARITY = 1 << 62
LIMB_BITS = 62
LIMB_MASK = (1 << LIMB_BITS) - 1


class Block(NamedTuple):
    patterns: Ints  # int64
    sizes: Ints  # int32
    ranks: Ints  # uint32
    counts: Ints  # (states, limbs): int64 while in use, and as narrow as will do while stored

    @property
    def states(self) -> int:
        return len(self.ranks)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)


def first_block(pattern: int) -> Block:
    return Block(np.array([pattern]), np.ones(1, np.int32), np.zeros(1, np.uint32), np.ones((1, 1), np.uint8))


def as_integer(limbs: Ints) -> int:
    return sum(limb << (LIMB_BITS * place) for place, limb in enumerate(limbs.tolist()))


class Workspace:
    """Arrays that one thread uses again and again, which spares the system from clearing new pages."""

    def __init__(self) -> None:
        self._arrays: dict[str, Ints] = {}
        self._turn = 0

    def array(self, name: str, size: int, dtype: type) -> Ints:
        if name not in self._arrays or len(self._arrays[name]) < size:
            self._arrays[name] = np.empty(size + size // 4, dtype)
        return self._arrays[name][:size]

    def block(self, patterns: int, states: int, limbs: int, again: bool = False) -> Block:
        """Room for a block. It lasts until the next call but one; `again` replaces the latest instead."""
        self._turn ^= not again
        return Block(
            self.array(f"patterns {self._turn}", patterns, np.int64),
            self.array(f"sizes {self._turn}", patterns, np.int32),
            self.array(f"ranks {self._turn}", states, np.uint32),
            self.array(f"counts {self._turn}", states * limbs, np.int64).reshape(states, limbs),
        )


def joined(blocks: Sequence[Block], space: Workspace) -> Block:
    """Blocks that share no pattern, as one block in the workspace."""
    limbs = max(block.counts.shape[1] for block in blocks)
    whole = space.block(sum(len(block.patterns) for block in blocks), sum(b.states for b in blocks), limbs)
    parts = [block if block.counts.shape[1] == limbs else _widened(block, limbs) for block in blocks]
    for out, columns in zip(whole, zip(*parts, strict=True), strict=True):
        np.concatenate(columns, out=out)
    return whole


def _widened(block: Block, limbs: int) -> Block:
    return block._replace(counts=np.pad(block.counts, ((0, 0), (0, limbs - block.counts.shape[1]))))


def batches(blocks: Iterable[Block], states: int) -> Iterator[list[Block]]:
    """Runs of blocks with at most that many states together, unless one alone has more."""
    batch: list[Block] = []
    total = 0
    for block in blocks:
        if batch and total + block.states > states:
            yield batch
            batch, total = [], 0
        batch.append(block)
        total += block.states
    if batch:
        yield batch


def split(block: Block, slots: int, buckets: int, space: Workspace, salt: int = 0) -> dict[int, Block]:
    """Copies of a workspace's block, ready to store, in buckets chosen by the degrees of these slots."""
    if block.states == 0:
        return {}
    starts = np.zeros((2, buckets + 1), np.int64)
    ordered = space.block(len(block.patterns), *block.counts.shape) if buckets > 1 else block
    if buckets > 1:
        bucket_of = space.array("buckets", len(block.patterns), np.int32)
        _sort_into_buckets(block, slots | slots << SLOTS, salt, bucket_of, starts, ordered)
    else:
        starts[:, 0] = len(block.patterns), block.states
    largest = int(block.counts.max())
    narrow = np.min_scalar_type(largest) if largest < 2**32 else np.int64
    parts, pattern, state = {}, 0, 0
    for bucket, (pattern_end, state_end) in enumerate(starts.T[:-1].tolist()):
        if state_end > state:
            heads, rows = slice(pattern, pattern_end), slice(state, state_end)
            copies = ordered.patterns[heads].copy(), ordered.sizes[heads].copy(), ordered.ranks[rows].copy()
            parts[bucket] = Block(*copies, ordered.counts[rows].astype(narrow))
        pattern, state = pattern_end, state_end
    return parts


@bare_kernel
def scrambled(bits: int) -> int:
    """31 well-mixed bits."""
    bits *= 0x2545F4914F6CDD1D
    return ((bits ^ bits >> 32) * 0x5851F42D4C957F2D >> 32) & 0x7FFFFFFF


@bare_kernel
def _sort_into_buckets(
    block: Block, mask: int, salt: int, bucket_of: Ints, starts: Ints, ordered: Block
) -> None:
    """Leaves in `starts` where each bucket's patterns and states end."""
    buckets, limbs = starts.shape[1] - 1, block.counts.shape[1]
    for place, pattern in enumerate(block.patterns):
        bucket = bucket_of[place] = scrambled((pattern & mask) + salt) * buckets >> 31
        starts[0, bucket + 1] += 1
        starts[1, bucket + 1] += block.sizes[place]
    for bucket in range(buckets):
        starts[0, bucket + 1] += starts[0, bucket]
        starts[1, bucket + 1] += starts[1, bucket]
    source = np.uint64(0)
    for place, bucket in enumerate(bucket_of):
        size, goal = np.uint64(block.sizes[place]), np.uint64(starts[1, bucket])
        ordered.patterns[starts[0, bucket]], ordered.sizes[starts[0, bucket]] = block.patterns[place], size
        for state in range(size):
            ordered.ranks[goal + state] = block.ranks[source + state]
        for state in range(size * np.uint64(limbs)):
            ordered.counts.flat[goal * np.uint64(limbs) + state] = block.counts.flat[
                source * np.uint64(limbs) + state
            ]
        starts[0, bucket] += 1
        starts[1, bucket] += block.sizes[place]
        source += size


def write_block(block: Block, stream: IO[bytes]) -> None:
    """Four little-endian int64 (patterns, states, limbs, bytes a limb), then the four arrays."""
    header = np.array([len(block.patterns), *block.counts.shape, block.counts.itemsize])
    for array in (header, *block):
        stream.write(array.astype(array.dtype.newbyteorder("<"), copy=False).data.cast("B"))


def read_block(stream: IO[bytes]) -> Block:
    def take(dtype: str, items: int) -> Ints:
        return np.frombuffer(stream.read(items * np.dtype(dtype).itemsize), dtype)

    patterns, states, limbs, width = take("<i8", 4).tolist()
    heads = take("<i8", patterns), take("<i4", patterns), take("<u4", states)
    return Block(*heads, take("<i8" if width == 8 else f"<u{width}", states * limbs).reshape(states, limbs))
