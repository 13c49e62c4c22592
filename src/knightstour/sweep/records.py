"""The sweep's states, and the packed records that hold them in memory, on disk and on the wire.

The sweep takes the vertices one at a time, and picks the moves from each to the vertices still to come.
Those that have been offered a move form the *frontier*, and each holds a *slot*. A state is

    a pattern   bits 0-30: the slots with one move, which are the ends of paths
                bits 31-61: the slots with two moves, which are full
                bit 62: the parity of the odd moves so far, used in counting symmetric tours
    a rank      which ends belong to the same path (see ranks.py)
    a count     the ways to get there

States with the same pattern share a *record*, which is a run of 64-bit words:

    word 0      the pattern
    word 1      bits 0-31: the number of states; 32-36: the bits of a gap; 37-62: the bits of a count
    then        for each state a gap and a count, lowest bit first, with no padding between them
    last        a spare word, so that a reader may always fetch two words at once

A gap is the number of ranks skipped since the state before, in as many bits as the largest possible rank has.
So any order is allowed, but rising ranks have small gaps. A record that would hold most of the possible ranks
holds them all, some with a count of zero, and then has no gaps. Two records with one pattern add up.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.kernels import (
    bare_kernel,
    inner_kernel,
    popcount,
    put_word_at_byte,
    scrambled,
    unsigned,
    wide,
    word_at_byte,
)
from knightstour.sweep.ranks import RANK_MASKS, bit_length

SLOTS = 31
SLOT_MASK = (1 << SLOTS) - 1
PARITY = 1 << 62
LIMB_BITS = 62  # Outside a record, a count is a row of limbs, lowest first.
SHORT_BITS = 57
HEADER_WORDS = 2
_SHORTEST_RECORD = HEADER_WORDS + 2
_MOST_ROUNDED_BITS = 48  # Rounding up a longer count could make its sums take a second limb.
_SIZE_MASK = (1 << 32) - 1


class Block(NamedTuple):
    """Some records: those that begin at `starts`. Others may lie between them."""

    words: Ints
    starts: Ints

    @property
    def sizes(self) -> Ints:
        return self.words.take(self.starts + 1) & _SIZE_MASK


class Header(NamedTuple):
    size: int
    gap_bits: int
    count_bits: int
    rank_mask: int
    first_bit: int  # Of the first state, counted from the start of the array.


class Counts(NamedTuple):
    """The states of one record before packing."""

    size: int
    ranks: Ints  # Empty if they are 0, 1, 2...
    limbs: Ints  # For each state, `width` limbs of `limb_bits` bits.
    width: int
    limb_bits: int


class Workspace:
    """Arrays that one thread uses again and again, which spares the system from clearing new pages."""

    def __init__(self, stop: Mask | None = None) -> None:
        self._arrays: dict[str, Ints] = {}
        self.stop = np.zeros(1, np.bool_) if stop is None else stop  # Once set, a long step ends unfinished.

    def clear(self) -> None:
        """Give the memory back."""
        self._arrays.clear()

    def array(self, name: str, size: int, dtype: DTypeLike = np.int64) -> Ints:
        """Its contents are arbitrary. Only the part that is written takes up memory."""
        if name not in self._arrays or len(self._arrays[name]) < size:
            self._arrays[name] = np.empty(size + size // 4, dtype)
        return self._arrays[name][:size]

    def zeros(self, name: str, size: int, dtype: DTypeLike = np.int64) -> Ints:
        """Whoever uses it must leave it all zeros again."""
        if name not in self._arrays or len(self._arrays[name]) < size:
            self._arrays[name] = np.zeros(size + size // 4, dtype)
        return self._arrays[name][:size]


@inner_kernel
def header(words: Ints, start: int) -> Header:
    shape, rank_mask = words[start + 1], RANK_MASKS[popcount(words[start] & SLOT_MASK) // 2]
    return Header(shape & _SIZE_MASK, shape >> 32 & 31, shape >> 37, rank_mask, 64 * (start + HEADER_WORDS))


@inner_kernel
def record_words(size: int, state_bits: int) -> int:
    return HEADER_WORDS + (size * state_bits + 63 >> 6) + 1


@inner_kernel
def record_length(words: Ints, start: int) -> int:
    head = header(words, start)
    return record_words(head.size, head.gap_bits + head.count_bits)


@inner_kernel
def bits_from(words: Ints, bit: int) -> int:
    """The 64 bits that begin there."""
    word, shift = bit >> 6, unsigned(bit & 63)
    low, high = unsigned(words[unsigned(word)]), unsigned(words[unsigned(word + 1)])
    return wide(low >> shift | high << unsigned(1) << (shift ^ unsigned(63)))


@inner_kernel
def short_bits_from(words: Ints, bit: int) -> int:
    """As `bits_from` and quicker, but only the lowest SHORT_BITS are right."""
    return word_at_byte(words, bit >> 3) >> (bit & 7)


@bare_kernel
def read_ranks(words: Ints, head: Header, ranks: Ints) -> None:
    rank = -1
    for state in range(head.size):
        bit = head.first_bit + state * (head.gap_bits + head.count_bits)
        rank += 1 + (short_bits_from(words, bit) & (1 << head.gap_bits) - 1)
        ranks[unsigned(state)] = rank & head.rank_mask


@inner_kernel
def limb_from(words: Ints, head: Header, state: int, limb: int, limb_bits: int) -> int:
    """One limb of a state's count."""
    bit = head.first_bit + state * (head.gap_bits + head.count_bits) + head.gap_bits + limb * limb_bits
    length = min(limb_bits, head.count_bits - limb * limb_bits)
    return bits_from(words, bit) & (1 << length) - 1 if length > 0 else 0


@inner_kernel
def _append(words: Ints, bit: int, last_word: int, value: int, length: int) -> tuple[int, int]:
    """Write up to 62 bits. `last_word` is what the word at `bit` holds so far. Returns the two anew."""
    shift = bit & 63
    last_word |= value << shift
    words[unsigned(bit >> 6)] = last_word
    overflow = value >> 1 >> (shift ^ 63)
    return bit + length, overflow if shift + length >= 64 else last_word


@inner_kernel
def _write_bytes(words: Ints, head: Header, states: Counts) -> None:
    """Each word that is put runs on into the next state's room, or into the spare word."""
    byte, stride, following = head.first_bit >> 3, head.gap_bits + head.count_bits >> 3, 0
    if head.gap_bits == 0:
        for state in range(head.size):
            put_word_at_byte(words, byte + state * stride, states.limbs[unsigned(state)])
        return
    for state in range(head.size):
        rank = wide(states.ranks[unsigned(state)])
        both = states.limbs[unsigned(state)] << head.gap_bits | (rank - following) & head.rank_mask
        put_word_at_byte(words, byte + state * stride, both)
        following = rank + 1


@bare_kernel
def write_record(words: Ints, start: int, pattern: int, states: Counts, tight: bool) -> int:
    """Returns where the record ends. Unless it must be `tight`, states may take whole bytes, for speed."""
    size, ranks, limbs, width, limb_bits = states
    rank_mask = RANK_MASKS[popcount(pattern & SLOT_MASK) // 2]
    gaps = wide(ranks[0]) if len(ranks) else 0
    for state in range(len(ranks) - 1):
        gaps |= ranks[unsigned(state + 1)] - ranks[unsigned(state)] - 1
    top, top_limbs = width, 0
    while top and top_limbs == 0:
        top -= 1
        if width == 1:  # As a loop of its own, the compiler does many at once.
            for state in range(size):
                top_limbs |= limbs[unsigned(state)]
        else:
            for state in range(size):
                top_limbs |= limbs[unsigned(state * width + top)]
    gap_bits, top_bits = bit_length(gaps & rank_mask), bit_length(top_limbs | 1)
    in_bytes = not tight and width == 1 and top_bits <= _MOST_ROUNDED_BITS and gap_bits + top_bits <= 56
    count_bits = (gap_bits + top_bits + 7 & -8) - gap_bits if in_bytes else top * limb_bits + top_bits
    end = start + record_words(size, gap_bits + count_bits)
    words[start], words[start + 1], words[end - 1] = pattern, size | gap_bits << 32 | count_bits << 37, 0
    bit, last_word, following = 64 * (start + HEADER_WORDS), 0, 0
    if in_bytes:
        _write_bytes(words, header(words, start), states)
        return end
    if width == 1 and gap_bits == 0:
        for state in range(size):
            bit, last_word = _append(words, bit, last_word, limbs[unsigned(state)], count_bits)
    elif width == 1 and gap_bits + count_bits <= LIMB_BITS:
        for state in range(size):
            rank = wide(ranks[unsigned(state)])
            both = limbs[unsigned(state)] << gap_bits | (rank - following) & rank_mask
            bit, last_word = _append(words, bit, last_word, both, gap_bits + count_bits)
            following = rank + 1
    else:
        for state in range(size):
            rank = wide(ranks[unsigned(state)]) if gap_bits else state
            bit, last_word = _append(words, bit, last_word, (rank - following) & rank_mask, gap_bits)
            for limb in range(top + 1):
                length = limb_bits if limb < top else top_bits
                bit, last_word = _append(words, bit, last_word, limbs[unsigned(state * width + limb)], length)
            following = rank + 1
    words[bit >> 6] = last_word
    return end


def first_record(pattern: int) -> Ints:
    """The one state before the first step: no gap, and a count of 1 in one bit."""
    return np.array([pattern, 1 | 1 << 37, 1, 0], np.int64)


def only_count(words: Ints, start: int) -> int:
    """The count of a record with two ends, which has one state and so no gap."""
    count_bits = int(words[start + 1]) >> 37
    body = words[start + HEADER_WORDS : start + HEADER_WORDS + (count_bits + 63) // 64]
    return int.from_bytes(body.astype("<i8").tobytes(), "little")


def packed(patterns: Ints, sizes: Ints, ranks: Ints, counts: Ints) -> Ints:
    """The words of some states, pattern after pattern. `counts` has a row of limbs for each state."""
    words = np.empty(_SHORTEST_RECORD * len(patterns) + counts.size + len(ranks), np.int64)
    heads, limbs = (patterns.astype(np.int64), sizes.astype(np.int64)), counts.astype(np.int64).ravel()
    return words[: _pack(*heads, ranks.astype(np.int32), limbs, words, True)]


@bare_kernel
def _pack(patterns: Ints, sizes: Ints, ranks: Ints, limbs: Ints, words: Ints, tight: bool) -> int:
    width, row, used = len(limbs) // len(ranks), 0, wide(0)
    for record, size in enumerate(sizes):
        counts = Counts(size, ranks[row : row + size], limbs[row * width :], width, LIMB_BITS)
        used = write_record(words, used, patterns[record], counts, tight)
        row += size
    return used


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


def joined(blocks: Iterable[Block], room: int, space: Workspace) -> Iterator[Block]:
    """The same records in fewer blocks: small ones are put side by side, in up to so many words."""
    words, used = space.array("joined", room), 0
    for block in blocks:
        if 2 * len(block.words) > room:
            yield block
            continue
        if used + len(block.words) > room:
            yield block_of(words[:used])
            used = 0
        used += _copy_records(block, words[used:])
    yield block_of(words[:used])


def split(block: Block, sorting: Sorting, space: Workspace) -> Iterator[tuple[int, Ints]]:
    """The words of each bucket that has some. They last until the workspace is used for this again."""
    ordered = sorted_by_bucket(block, sorting)
    words = space.array("split", int(ordered.words[-1]))
    _copy_records(ordered.block, words)
    bounds = ordered.words.tolist()
    for bucket in np.flatnonzero(np.diff(ordered.words)).tolist():
        yield bucket, words[bounds[bucket] : bounds[bucket + 1]]


@bare_kernel
def _copy_records(block: Block, words: Ints) -> int:
    used = 0
    for start in block.starts:
        record = block.words[start : start + record_length(block.words, start)]
        copy = words[used : used + len(record)]
        for word in range(len(record)):
            copy[word] = record[word]
        used += len(record)
    return used
