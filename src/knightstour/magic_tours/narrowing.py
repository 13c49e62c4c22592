"""The complete search: narrow down the steps that each square can hold, and guess when that stalls.

Steps count from 0 here. If every move changes colour, the squares of *group* 0 hold the even steps and those
of group 1 the odd, and bit y of a square's *word* says that it may hold step 2y + group. Otherwise all are in
group 0, and bit y is step y. A *node* is each square's word, then what the y of each line's open squares
must add up to, then a count of the squares that were undecided when it was last narrowed.

No rule drops a step that a solution uses, and the two sides of a guess share out the rest, so none is missed.
Each lane (see lanes.py) works on a node of its own, and they share one stack of nodes to come.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from knightstour.magic_tours.lanes import (
    Lanes,
    bit_count,
    item,
    lane_count,
    least,
    load,
    store,
    top_bit,
    where,
    which,
)
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit

Words = np.ndarray[Any, Any]
_SLICE = 1 << 22  # Moves and squares looked at between two looks at the clock.


class Setting(NamedTuple):
    """What the nodes of one search have in common."""

    offsets: Ints  # The move graph.
    targets: Ints
    groups: tuple[Ints, Ints]  # The squares of each.
    open: tuple[Ints, Ints]  # The last so many of those: the others have their steps from the outset.
    lines: Ints  # For each square, the places in a node of its lines.
    delays: Ints  # For each square, what is added to its count of steps when one is chosen to guess at.
    partners: Ints  # If not empty: with an end on square a, bit b // 2 of `partners[a]` allows one on b.


class _Desk(NamedTuple):
    """The nodes in hand and the working on them, with a column for each lane."""

    words: Words
    low: Words  # For a square its lowest y, and for a line how far the sum of those lies below its need.
    high: Words  # Likewise the highest, and how far above.
    pairs: Words  # For each group, the steps that have just two squares left.
    guess: Words


def solutions(setting: Setting, stack: Words, height: int) -> Iterator[Ints | None]:
    """The path of every tour that a node in `stack[:height]` allows. None comes between slices of work."""
    size, lanes = len(setting.lines), lane_count(stack.dtype)
    desk = _Desk(*np.zeros((len(_Desk._fields), stack.shape[1], lanes), stack.dtype))
    while height:
        if len(stack) < height + 4 * lanes:
            stack = np.concatenate([stack, np.zeros((size * lanes, stack.shape[1]), stack.dtype)])
        height, solved = _search(setting, desk, stack, height)
        for lane in range(solved.bit_length()):
            if solved >> lane & 1:
                bits = np.unpackbits(desk.words[:size, lane].copy().view(np.uint8), bitorder="little")
                steps = 2 * bits.reshape(size, -1).argmax(axis=1)
                steps[setting.groups[1]] += 1
                yield steps.argsort()
        yield None


@inner_kernel
def _others(word: Lanes) -> Lanes:
    """The word without its lowest step, so 0 if its square is decided."""
    return word & (word - 1)


@inner_kernel
def _link(setting: Setting, words: Words, group: int, ahead: int, apart: int) -> None:
    """Keep a step only if the steps before and after it are possible on two different neighbours.

    On a neighbour, the step after bit y is bit y + `ahead`, and the step before it is `apart` bits lower.
    """
    zero = load(words, 0) & 0
    holds_last = len(setting.groups[1]) in (0, len(setting.groups[0]) - 1 + group)
    first, last = zero + (1 - group), (zero + int(holds_last)) << (len(setting.groups[group]) - 1)
    for square in setting.open[group]:
        afters = befores = both = zero
        for arc in range(setting.offsets[square], setting.offsets[square + 1]):
            after = load(words, setting.targets[arc])
            before = after << apart
            both |= after & befores | before & afters
            afters |= after
            befores |= before
        ends = (afters >> ahead) & first | (afters << (apart - ahead)) & last  # They need one neighbour.
        store(words, square, load(words, square) & (both >> ahead | ends))


@inner_kernel
def _pair_ends(setting: Setting, words: Words, group: int) -> None:
    """Keep the other group's end of the tour only where this group's end can have it as a partner."""
    allowed = zero = load(words, 0) & 0
    first, last = zero + 1, (zero + 1) << (len(setting.groups[1]) - 1)
    own, other = (last, first) if group else (first, last)
    for square in setting.groups[group]:
        allowed |= where(load(words, square) & own, setting.partners[square], 0)
    for square in setting.open[1 - group]:
        store(words, square, load(words, square) & ~where(allowed & 1 << square // 2, 0, other))


@inner_kernel
def _share_out(setting: Setting, desk: _Desk, group: int) -> Lanes:
    """Give each step exactly one square. The result is not 0 where that cannot be."""
    words = desk.words
    once = twice = thrice = placed = lost = zero = load(words, 0) & 0
    for square in setting.open[group]:
        word = load(words, square)
        thrice |= twice & word
        twice |= once & word
        once |= word
        only = where(_others(word), 0, word)
        lost |= placed & only
        placed |= only
    for square in setting.groups[group][: len(setting.groups[group]) - len(setting.open[group])]:
        once |= load(words, square)
    lost |= ~once & ~(~zero << len(setting.groups[group]))
    for square in setting.open[group]:
        word = load(words, square)
        nowhere_else = word & ~twice
        lost |= _others(nowhere_else)
        store(words, square, where(nowhere_else, nowhere_else, where(_others(word), word & ~placed, word)))
    store(desk.pairs, group, twice & ~thrice & ~placed)
    return lost


@inner_kernel
def _balance(setting: Setting, desk: _Desk) -> Lanes:
    """Drop the steps that would put a line's sum out of reach. The result is not 0 where one is so."""
    words, lows, highs = desk.words, desk.low, desk.high
    lost = zero = load(words, 0) & 0
    lines = range(len(setting.lines), len(words) - 1)
    for line in lines:
        store(lows, line, load(words, line))
        store(highs, line, zero - load(words, line))
    for squares in setting.open:
        for square in squares:
            word = load(words, square)
            low, high = top_bit(word & (zero - word)), top_bit(word & ~(word >> 1))
            lost |= high  # It is negative if the word is empty.
            store(lows, square, low)
            store(highs, square, high)
            for line in setting.lines[square]:
                store(lows, line, load(lows, line) - low)
                store(highs, line, load(highs, line) + high)
    for line in lines:
        lost |= load(lows, line) | load(highs, line)
    for squares in setting.open:
        for square in squares:
            rise, fall = zero + 8 * words.itemsize, load(highs, square)
            for line in setting.lines[square]:
                rise, fall = least(rise, load(lows, line)), least(fall, load(highs, line))
            too_high = (zero - 2) << (load(lows, square) + rise)
            high_enough = ~zero << (load(highs, square) - fall)
            store(words, square, load(words, square) & high_enough & ~too_high)
    return lost < 0


@inner_kernel
def _survey(setting: Setting, desk: _Desk) -> tuple[Lanes, Lanes, Lanes]:
    """How many squares are undecided, and one of them with those of its steps that have two squares left."""
    undecided = chosen = steps = load(desk.words, 0) & 0
    for group in range(2):
        pairs = load(desk.pairs, group)
        for square in setting.open[group]:
            word = load(desk.words, square)
            several = _others(word) != 0
            undecided -= several
            paired = word & pairs & several
            chosen, steps = where(paired, square, chosen), where(paired, paired, steps)
    return undecided, chosen, steps


@inner_kernel
def _smallest(setting: Setting, words: Words, chosen: Lanes, steps: Lanes) -> tuple[Lanes, Lanes]:
    """In the lanes with no steps to guess at yet, choose the undecided square that has the fewest."""
    fewest = where(steps, 0, 2**30)
    for squares in setting.open:
        for square in squares:
            word = load(words, square)
            count = bit_count(word) + setting.delays[square]
            better = (count < fewest) & (_others(word) != 0)
            fewest = where(better, count, fewest)
            chosen, steps = where(better, square, chosen), where(better, word, steps)
    return chosen, steps


@inner_kernel
def _copy(source: Words, goal: Words) -> None:
    for at in range(len(source)):
        goal[at] = source[at]


@bare_kernel
def _search(setting: Setting, desk: _Desk, stack: Words, height: int) -> tuple[int, int]:
    """Work on the stack for a while. Gives its new height, and the lanes that hold a solution."""
    words, lanes = desk.words, desk.words.shape[1]
    busy = solved = 0
    for turn in range(_SLICE // (len(setting.targets) + len(words))):
        idle = ~busy & (1 << lanes) - 1
        while idle and height:
            height -= 1
            _copy(stack[height], words[:, lowest_bit(idle)])
            busy, idle = busy | idle & -idle, idle & idle - 1
        if len(setting.partners):
            _pair_ends(setting, words, turn % 2)
        lost = load(words, 0) & 0
        if len(setting.groups[1]):
            _link(setting, words, 0, 0, 1)
            _link(setting, words, 1, 1, 1)
        else:
            _link(setting, words, 0, 1, 2)
        for group in range(2):
            lost |= _share_out(setting, desk, group)
        lost |= _balance(setting, desk)
        undecided, chosen, steps = _survey(setting, desk)
        before = load(words, len(words) - 1)
        store(words, len(words) - 1, undecided)
        busy &= ~which(lost)
        solved = busy & which(before == 0)  # It was all decided, and has now passed every rule as it stands.
        busy &= ~solved
        stalled = busy & which(undecided == before)
        if stalled & which(steps == 0):
            chosen, steps = _smallest(setting, words, chosen, steps)
        step = steps & ~(steps - 1)
        store(desk.guess, 0, step)
        while stalled:  # The lane puts the step on the square, and the stack gets the node without it.
            lane, stalled = lowest_bit(stalled), stalled & stalled - 1
            square = item(chosen, lane)
            store(desk.guess, 1, load(words, square) & ~step)
            _copy(words[:, lane], stack[height])
            words[square, lane], stack[height, square] = desk.guess[0, lane], desk.guess[1, lane]
            height += 1
        if solved or not (busy or height) or len(stack) < height + 2 * lanes:
            break
    for lane in range(lanes):
        if busy >> lane & 1:
            _copy(words[:, lane], stack[height])
            height += 1
    return height, solved
