"""The rules that narrow down the steps that each square of a magic tour can hold.

Steps count from 0 here. If every move changes colour, the squares of *group* 0 hold the even steps and those
of group 1 the odd, and bit y of a square's *word* says that it may hold step 2y + group. Otherwise all are in
group 0, and bit y is step y. A *node* is each square's word, then what the y of each line's open squares
must add up to, then a count of the squares that were undecided when it was last narrowed.

No rule drops a step that a solution uses. Each lane (see lanes.py) works on a node of its own.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from knightstour.magic_tours.lanes import Lanes, least, load, store, top_bit, where
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import inner_kernel

Words = np.ndarray[Any, Any]
_FEW_MOVES = 4  # A square with more is seldom down to its last two.


class Setting(NamedTuple):
    """What the nodes of one search have in common."""

    offsets: Ints  # The move graph.
    targets: Ints
    groups: tuple[Ints, Ints]  # The squares of each.
    open: tuple[Ints, Ints]  # The last so many of those: the others have their steps from the outset.
    lines: Ints  # For each square, the places in a node of its lines.
    delays: Ints  # For each square, what is added to its count of steps when one is chosen to guess at.
    partners: Ints  # If not empty: with an end on square a, bit b // 2 of `partners[a]` allows one on b.
    entrance: int = 0  # If not 0, the place of a line that many steps cannot avoid.


class Desk(NamedTuple):
    """The nodes in hand and the working on them, with a column for each lane."""

    words: Words
    low: Words  # For a square its lowest y, and for a line how far the sum of those lies below its need.
    high: Words  # Likewise the highest, and how far above.
    pairs: Words  # For each group, the steps that have just two squares left.
    guess: Words


@inner_kernel
def narrow(setting: Setting, desk: Desk, turn: int) -> Lanes:
    """Apply each rule once. The result is not 0 in the lanes whose nodes have no solution."""
    words = desk.words
    if len(setting.partners):
        _pair_ends(setting, words, turn % 2)
    if len(setting.groups[1]):
        _link(setting, words, 0, 0, 1)
        lost = _share_out(setting, desk, 0)
        _link(setting, words, 1, 1, 1)
        lost |= _share_out(setting, desk, 1)
    else:
        _link(setting, words, 0, 1, 2)
        lost = _share_out(setting, desk, 0)
    if setting.entrance:
        lost |= _balance_entrance(setting, words)
    return lost | _balance(setting, desk)


@inner_kernel
def others(word: Lanes) -> Lanes:
    """The word without its lowest step, so 0 if its square is decided."""
    return word & (word - 1)


@inner_kernel
def _force_moves(setting: Setting, words: Words, square: int, beside: Lanes, may_end: Lanes) -> None:
    """If a square has no neighbour to spare, each that is left must hold one of the steps `beside` it."""
    arcs = range(setting.offsets[square], setting.offsets[square + 1])
    spare = where(may_end, -1, -2)
    for arc in arcs:
        spare -= load(words, setting.targets[arc]) & beside != 0
    allowed = beside | (spare != 0)
    for arc in arcs:
        word = load(words, setting.targets[arc])
        store(words, setting.targets[arc], word & (allowed | (word & beside == 0)))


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
        word = load(words, square) & (both >> ahead | ends)
        store(words, square, word)
        if setting.offsets[square + 1] - setting.offsets[square] <= _FEW_MOVES:
            beside = word << ahead | word >> (apart - ahead)
            _force_moves(setting, words, square, beside, word & (first | last))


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
def _share_out(setting: Setting, desk: Desk, group: int) -> Lanes:
    """Give each step exactly one square. The result is not 0 where that cannot be."""
    words = desk.words
    once = twice = thrice = placed = lost = zero = load(words, 0) & 0
    for square in setting.open[group]:
        word = load(words, square)
        thrice |= twice & word
        twice |= once & word
        once |= word
        only = where(others(word), 0, word)
        lost |= placed & only
        placed |= only
    for square in setting.groups[group][: len(setting.groups[group]) - len(setting.open[group])]:
        once |= load(words, square)
    lost |= ~once & ~(~zero << len(setting.groups[group]))
    for square in setting.open[group]:
        word = load(words, square)
        nowhere_else = word & ~twice
        lost |= others(nowhere_else)
        store(words, square, where(nowhere_else, nowhere_else, where(others(word), word & ~placed, word)))
    store(desk.pairs, group, twice & ~thrice & ~placed)
    return lost


@inner_kernel
def _lowest(word: Lanes) -> Lanes:
    return top_bit(word & ((word & 0) - word))


@inner_kernel
def _highest(word: Lanes) -> Lanes:
    """Negative if the word is empty."""
    return top_bit(word & ~(word >> 1))


class _Reach(NamedTuple):
    """What one group's squares on a line can add up to, if they hold different steps."""

    optional: Lanes  # Their steps that other lines could take instead.
    least_sum: Lanes
    greatest_sum: Lanes  # Negative if they cannot hold all the steps that have no other line.
    low: Lanes  # The highest optional y in the least sum, or negative if there is no room for any,
    high: Lanes  # and the lowest in the greatest sum.


@inner_kernel
def _entrance_reach(setting: Setting, words: Words, group: int) -> _Reach:
    inside = outside = low = high = least_sum = greatest_sum = zero = load(words, 0) & 0
    squares = 0
    for square in setting.open[group]:
        if setting.lines[square, 0] == setting.entrance:
            inside, squares = inside | load(words, square), squares + 1
        else:
            outside |= load(words, square)
    bound = inside & ~outside
    optional = rising = falling = inside & outside
    for _ in range(squares):  # The steps that are bound to be here go first.
        low, high = _lowest(where(bound, bound, rising)), _highest(falling)
        least_sum, greatest_sum = least_sum + low, greatest_sum + where(bound, low, high)
        rising = where(bound, rising, others(rising))
        falling = where(bound, falling, falling & ~((zero + 1) << high))
        low, bound = where(bound, -1, low), others(bound)
    return _Reach(optional, least_sum, where(bound, -(2**20), greatest_sum), low, high)


@inner_kernel
def _balance_entrance(setting: Setting, words: Words) -> Lanes:
    """As `_balance` for that one line, but it knows which steps have no other line to go to."""
    reaches = _entrance_reach(setting, words, 0), _entrance_reach(setting, words, 1)
    need = load(words, setting.entrance)
    rise = need - reaches[0].least_sum - reaches[1].least_sum
    fall = reaches[0].greatest_sum + reaches[1].greatest_sum - need
    for group in range(2):
        reach, zero = reaches[group], need & 0
        too_high = where(reach.low < 0, -1, (zero - 2) << (reach.low + rise))
        high_enough = ~zero << (reach.high - least(reach.high, fall))
        kept = ~reach.optional | high_enough & ~too_high
        for square in setting.open[group]:
            if setting.lines[square, 0] == setting.entrance:
                store(words, square, load(words, square) & kept)
    return (rise | fall) < 0


@inner_kernel
def _balance(setting: Setting, desk: Desk) -> Lanes:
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
            low, high = _lowest(word), _highest(word)
            lost |= high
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
