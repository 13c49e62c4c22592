"""The complete search: narrow a node down by the rules of rules.py, and guess when that stalls.

The two sides of a guess share out what is left, so no solution is missed. The lanes share one stack of nodes.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from knightstour.magic_tours.lanes import Lanes, bit_count, item, lane_count, load, store, where, which
from knightstour.magic_tours.rules import Desk, Setting, Words, narrow, others
from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit

_SLICE = 1 << 22  # Moves and squares looked at between two looks at the clock.


def solutions(setting: Setting, stack: Words, height: int) -> Iterator[Ints | None]:
    """The path of every tour that a node in `stack[:height]` allows. None comes between slices of work."""
    size, lanes = len(setting.lines), lane_count(stack.dtype)
    desk = Desk(*np.zeros((len(Desk._fields), stack.shape[1], lanes), stack.dtype))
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
def _survey(setting: Setting, desk: Desk) -> tuple[Lanes, Lanes, Lanes]:
    """How many squares are undecided, and one of them with those of its steps that have two squares left."""
    undecided = chosen = steps = load(desk.words, 0) & 0
    for group in range(2):
        pairs = load(desk.pairs, group)
        for square in setting.open[group]:
            word = load(desk.words, square)
            several = others(word) != 0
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
            better = (count < fewest) & (others(word) != 0)
            fewest = where(better, count, fewest)
            chosen, steps = where(better, square, chosen), where(better, word, steps)
    return chosen, steps


@inner_kernel
def _copy(source: Words, goal: Words) -> None:
    for at in range(len(source)):
        goal[at] = source[at]


@bare_kernel
def _search(setting: Setting, desk: Desk, stack: Words, height: int) -> tuple[int, int]:
    """Work on the stack for a while. Gives its new height, and the lanes that hold a solution."""
    words, lanes = desk.words, desk.words.shape[1]
    busy = solved = 0
    for turn in range(_SLICE // (len(setting.targets) + len(words))):
        idle = ~busy & (1 << lanes) - 1
        while idle and height:
            height -= 1
            _copy(stack[height], words[:, lowest_bit(idle)])
            busy, idle = busy | idle & -idle, idle & idle - 1
        lost = narrow(setting, desk, turn)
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
