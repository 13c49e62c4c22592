"""Whole blocks of records: finding them in a run of words, sorting them into buckets, and unpacking them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, wide
from knightstour.sweep.states import (
    HEADER_WORDS,
    LIMB_BITS,
    SLOTS,
    Block,
    Counts,
    Workspace,
    header,
    limb_from,
    read_ranks,
    record_length,
    scrambled,
    write_record,
)

_SHORTEST_RECORD = HEADER_WORDS + 2


class States(NamedTuple):
    """A block as plain arrays. The states of each pattern follow those of the one before."""

    patterns: Ints
    sizes: Ints
    ranks: Ints
    counts: Ints  # (states, limbs)


def block_of(words: Ints) -> Block:
    """The records that lie side by side in these words. A last one that is cut short is left out."""
    starts = np.empty(len(words) // _SHORTEST_RECORD, np.int64)
    records, length = _find_starts(words, starts)
    return Block(words[:length], starts[:records].copy())


@bare_kernel
def _find_starts(words: Ints, starts: Ints) -> tuple[int, int]:
    start, found = wide(0), 0
    while start + HEADER_WORDS < len(words) and start + record_length(words, start) <= len(words):
        starts[found] = start
        start += record_length(words, start)
        found += 1
    return found, start


class Sorting(NamedTuple):
    """The degrees of `group_slots` choose a record's group, and those of `slots` a bucket in that group."""

    slots: int
    buckets: int  # In each group.
    group_slots: int = 0
    groups: int = 1


class Sorted(NamedTuple):
    """A block's records in the order of their buckets."""

    block: Block
    records: Ints  # Bucket b has the records from `records[b]` up to `records[b + 1]`,
    words: Ints  # and, once they are side by side, these words.


def sorted_by_bucket(block: Block, sorting: Sorting, salt: int = 0) -> Sorted:
    """Another `salt` puts other degrees together."""
    records, words = np.zeros((2, sorting.groups * sorting.buckets + 1), np.int64)
    result = Sorted(Block(block.words, np.empty_like(block.starts)), records, words)
    _sort(block, sorting, salt, np.empty(len(block.starts), np.int32), result)
    return result


@inner_kernel
def _hashed(pattern: int, slots: int, salt: int, choices: int) -> int:
    return scrambled((pattern & (slots | slots << SLOTS)) + salt) * choices >> 31


@bare_kernel
def _sort(block: Block, sorting: Sorting, salt: int, bucket_of: Ints, result: Sorted) -> None:
    buckets = len(result.records) - 1
    for record, start in enumerate(block.starts):
        pattern = block.words[start]
        bucket = _hashed(pattern, sorting.group_slots, ~salt, sorting.groups) * sorting.buckets
        bucket += _hashed(pattern, sorting.slots, salt, sorting.buckets)
        bucket_of[record] = bucket
        result.records[bucket] += 1
        result.words[bucket + 1] += record_length(block.words, start)
    for bucket in range(buckets):
        result.records[bucket + 1] += result.records[bucket]
        result.words[bucket + 1] += result.words[bucket]
    # Each bucket fills from its end, so that its marker ends up at its beginning.
    for record in range(len(block.starts) - 1, -1, -1):
        result.records[bucket_of[record]] -= 1
        result.block.starts[result.records[bucket_of[record]]] = block.starts[record]


def split(block: Block, sorting: Sorting, space: Workspace) -> Iterator[tuple[int, Ints]]:
    """The words of each bucket that has some. They last until the workspace is used for this again."""
    ordered = sorted_by_bucket(block, sorting)
    words = space.array("split", int(ordered.words[-1]))
    _copy_records(ordered.block, words)
    bounds = ordered.words.tolist()
    for bucket in np.flatnonzero(np.diff(ordered.words)).tolist():
        yield bucket, words[bounds[bucket] : bounds[bucket + 1]]


@bare_kernel
def _copy_records(block: Block, words: Ints) -> None:
    used = 0
    for start in block.starts:
        record = block.words[start : start + record_length(block.words, start)]
        copy = words[used : used + len(record)]
        for word in range(len(record)):
            copy[word] = record[word]
        used += len(record)


def unpacked(block: Block) -> States:
    """With counts in limbs of LIMB_BITS bits. Some may be zero."""
    sizes = block.sizes
    count_bits = int((block.words[block.starts + 1] >> 37).max(initial=1))
    total, limbs = int(sizes.sum()), -(-count_bits // LIMB_BITS)
    states = States(block.patterns, sizes, np.empty(total, np.int32), np.empty((total, limbs), np.int64))
    _unpack(block, states)
    return states


@bare_kernel
def _unpack(block: Block, states: States) -> None:
    row = 0
    for start in block.starts:
        head = header(block.words, start)
        read_ranks(block.words, head, states.ranks[row:])
        for state in range(head.size):
            for limb in range(states.counts.shape[1]):
                states.counts[row + state, limb] = limb_from(block.words, head, state, limb, LIMB_BITS)
        row += head.size


def packed(states: States) -> Ints:
    """The words of these states. There must be some."""
    words = np.empty(
        _SHORTEST_RECORD * len(states.patterns) + states.counts.size + len(states.ranks), np.int64
    )
    heads = states.patterns.astype(np.int64), states.sizes.astype(np.int64)
    limbs = states.counts.astype(np.int64).ravel()
    return words[: _pack(*heads, states.ranks.astype(np.int32), limbs, words, True)]


@bare_kernel
def _pack(patterns: Ints, sizes: Ints, ranks: Ints, limbs: Ints, words: Ints, tight: bool) -> int:
    width, row, used = len(limbs) // len(ranks), 0, wide(0)
    for record, size in enumerate(sizes):
        counts = Counts(size, ranks[row : row + size], limbs[row * width :], width, LIMB_BITS)
        used = write_record(words, used, patterns[record], counts, tight)
        row += size
    return used
