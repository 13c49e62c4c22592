"""States one at a time, with no counts: where a step takes them, and where it may have brought them from.

A state is a row (pattern, rank) here. records.py says what those mean.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, popcount, scrambled
from knightstour.sweep.ranks import LOOP, MAX_ENDS, find_partners, rank_of, relinked
from knightstour.sweep.records import (
    PARITY,
    SLOT_MASK,
    SLOTS,
    Block,
    Header,
    header,
    limb_from,
    read_ranks,
)
from knightstour.sweep.step import TOO_MANY_ENDS, Step, choice_range, is_hopeless, next_pattern

_NONE = -1
_RANK_CHAINS = 1 << 16
_LIMB_BITS = 53  # Those of a float.


def reseated(states: Ints, new_slots: Ints) -> Ints:
    """The same states after the vertex in each slot has moved to `new_slots[slot]`."""
    result = np.empty_like(states)
    _reseat(states, new_slots, result, np.zeros((2, SLOTS), np.int64))
    return result


@bare_kernel
def _reseat(states: Ints, new_slots: Ints, result: Ints, partners: Ints) -> None:
    for row in range(len(states)):
        old = states[row, 0]
        find_partners(states[row, 1], old & SLOT_MASK, partners[0])
        new = old & PARITY
        for slot in range(len(new_slots)):
            new |= (old >> slot & (1 | 1 << SLOTS)) << new_slots[slot]
            if old >> slot & 1:
                partners[1, new_slots[slot]] = new_slots[partners[0, slot]]
        result[row, 0], result[row, 1] = new, rank_of(new & SLOT_MASK, partners[1])


def successors(states: Ints, step: Step) -> Ints:
    """Rows (pattern, rank, row of `states`). A finished loop has its label, and LOOP for a rank."""
    found = np.empty((len(states) * len(step.choices), 3), np.int64)
    rows = _list_successors(states, step, found, np.zeros(SLOTS, np.int64))
    if rows < 0:
        raise LimitError(TOO_MANY_ENDS)
    return found[:rows]


@bare_kernel
def _list_successors(states: Ints, step: Step, found: Ints, partner: Ints) -> int:
    rows = 0
    for state in range(len(states)):
        old = states[state, 0]
        low, high = choice_range(step, old)
        for choice in range(low, high):
            new, rank = next_pattern(step, old, choice), states[state, 1]
            if new < 0:
                continue
            if popcount(new & SLOT_MASK) > MAX_ENDS:
                return -1
            if choice:
                a, b = step.choices[choice, 0], step.choices[choice, 1]
                rank = relinked(rank, old & SLOT_MASK, a, b, partner)
            counts = rank != LOOP and not is_hopeless(step, new)
            for closing in range(len(step.closings)):
                if rank == LOOP and not counts and step.closings[closing, 0] == new:
                    new, counts = step.closings[closing, 1], True
            if counts:
                found[rows, 0], found[rows, 1], found[rows, 2] = new, rank, state
                rows += 1
    return rows


def origins(states: Ints, step: Step) -> Ints:
    """Rows (pattern, rank, choice, row of `states`) for every way in which the step could give a state.

    A state with no ends stands for a finished loop.
    """
    found, rows = np.empty((0, 4), np.int64), 16 * len(states)
    while rows > len(found):
        found = np.empty((rows, 4), np.int64)
        rows = _list_origins(states, step, found, np.zeros((2, SLOTS), np.int64))
    return found[:rows]


@inner_kernel
def _note(found: Ints, rows: int, pattern: int, rank: int, choice: int, state: int) -> int:
    if rows < len(found):
        found[rows, 0], found[rows, 1], found[rows, 2], found[rows, 3] = pattern, rank, choice, state
    return rows + 1


@bare_kernel
def _list_origins(states: Ints, step: Step, found: Ints, partners: Ints) -> int:
    """Returns the number of rows, even if they did not all fit."""
    rows, after, before = 0, partners[0], partners[1]
    for state in range(len(states)):
        new, rank = states[state, 0], states[state, 1]
        ends, full = new & SLOT_MASK, new >> SLOTS & SLOT_MASK | step.bit
        find_partners(rank, ends, after)
        if ends:
            rows = _note(found, rows, new | step.bit << SLOTS, rank, 0, state)
        for choice in range(1, len(step.choices)):
            a, b, slots = step.choices[choice, 0], step.choices[choice, 1], step.choices[choice, 3]
            old_ends = ends ^ slots
            old_full = full & ~slots & ~step.bit
            if slots & ~(ends | full) or (old_ends | old_full) & ~step.frontier:
                continue
            old = old_ends | old_full << SLOTS | (new ^ step.choices[choice, 2]) & PARITY
            if ends == 0:
                rows = _note(found, rows, old, 0, choice, state)
            # The link lies on the path between some end x, on a's side, and its partner y, on b's.
            # If a is an end, it is x itself, and likewise b.
            choices_of_x = ends & 1 << a or (1 << after[b] if ends & 1 << b else ends)
            while choices_of_x:
                x = lowest_bit(choices_of_x)
                choices_of_x &= choices_of_x - 1
                y = after[x]
                if ends & 1 << b and y != b:
                    continue
                for slot in range(SLOTS):
                    before[slot] = after[slot]
                before[x], before[a], before[y], before[b] = a, x, b, y
                rows = _note(found, rows, old, rank_of(old_ends, before), choice, state)
    return rows


class _Chains(NamedTuple):
    """A hash table of rows: each entry of `first` begins a chain, which goes on through `after`."""

    first: Ints
    after: Ints


def log_counts(states: Ints, layer: Iterable[Block]) -> Floats:
    """The logarithm of each state's count in the layer, which is minus infinity if it is not there."""
    by_pattern, by_rank = (
        _Chains(np.full(size, _NONE, np.int32), np.empty(len(states), np.int32))
        for size in (1 << len(states).bit_length(), _RANK_CHAINS)
    )
    _chain_patterns(states, by_pattern)
    logs = np.full(len(states), -np.inf)
    for block in layer:
        ranks = np.empty(block.sizes.max(initial=0), np.int32)
        _look_up(block, states, by_pattern, by_rank, ranks, logs)
    return logs


@inner_kernel
def _push(chains: _Chains, key: int, row: int) -> None:
    entry = key & len(chains.first) - 1
    chains.after[row], chains.first[entry] = chains.first[entry], row


@bare_kernel
def _chain_patterns(states: Ints, by_pattern: _Chains) -> None:
    for row in range(len(states)):
        _push(by_pattern, scrambled(states[row, 0]), row)


@bare_kernel
def _look_up(
    block: Block, states: Ints, by_pattern: _Chains, by_rank: _Chains, ranks: Ints, logs: Floats
) -> None:
    """`by_rank` holds the rows with the pattern of the record in hand, and is empty between records."""
    for start in block.starts:
        pattern, is_wanted = block.words[start], False
        row = first_row = by_pattern.first[scrambled(pattern) & len(by_pattern.first) - 1]
        while row != _NONE:
            if states[row, 0] == pattern:
                _push(by_rank, states[row, 1], row)
                is_wanted = True
            row = by_pattern.after[row]
        if not is_wanted:
            continue
        head = header(block.words, start)
        read_ranks(block.words, head, ranks)
        for state, rank in enumerate(ranks[: head.size]):
            row = by_rank.first[rank % _RANK_CHAINS]
            if row != _NONE:
                log_count = _log_count(block.words, head, state)
                while row != _NONE:
                    if states[row, 1] == rank:  # A pattern may have several records.
                        logs[row] = np.logaddexp(logs[row], log_count)
                    row = by_rank.after[row]
        row = first_row
        while row != _NONE:
            by_rank.first[states[row, 1] % _RANK_CHAINS] = _NONE
            row = by_pattern.after[row]


@inner_kernel
def _log_count(words: Ints, head: Header, state: int) -> float:
    """From the two highest limbs that are in use."""
    top = head.count_bits // _LIMB_BITS
    while top and limb_from(words, head, state, top, _LIMB_BITS) == 0:
        top -= 1
    value = float(limb_from(words, head, state, top, _LIMB_BITS))
    if top:
        value += limb_from(words, head, state, top - 1, _LIMB_BITS) / 2.0**_LIMB_BITS
    return math.log(value) + top * _LIMB_BITS * math.log(2)
