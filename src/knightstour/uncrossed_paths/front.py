"""The states of the first sweep, and how each leads to the next.

Stray loops are allowed here, so a state need only say what the rest of the board can still do:

    LOW, HIGH   a bit for each move ahead that is still *open*; move m has bit m % 128 of the two words
    NEEDS       a bit for each square ahead that has one move and *needs* another, the nearest lowest;
                and above those bits, the number of *spare* ends that the path has yet to place

An open move clashes with no move laid, and touches no square that is full. A square is declared an end of
the path as soon as it gets its move, so a need is never waived. That lets `_settle` close the moves that
can no longer be used, which makes many states equal.
"""

from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, lowest_bit, popcount
from knightstour.uncrossed_paths.layer import BATCH, CODE_BITS, ENDS_THERE, NO_MOVE, code_of, move_of
from knightstour.uncrossed_paths.plan import MAX_MOVES_AHEAD, MAX_SQUARES_AHEAD, PathPlan, clash

# The columns of a state's row. After its three words come the most moves laid on a way to it, and a choice.
LOW, HIGH, NEEDS, LAID, CHOICE = range(5)
STATE_WORDS = 3
SPARE_SHIFT = MAX_SQUARES_AHEAD
_NEEDS_MASK = (1 << SPARE_SHIFT) - 1


class Masks(NamedTuple):
    """Squares are counted from the one being decided. A set of moves is a row (LOW, HIGH)."""

    clashes: Ints  # By a move's bit: the moves that it closes.
    squares: Ints  # By a move's bit: its two squares.
    touching: Ints  # By square: its moves.
    entering: Ints  # What comes into view at this square, laid out as a state.
    own_bits: Ints  # The bits of the square's own moves,
    own_goals: Ints  # and the squares that they reach.
    in_view: int = 0  # The squares whose moves all have bits.
    unsettled: int = 0  # Those of them that have just become so.


class Front:
    """Keeps the masks up to date as the sweep goes from square to square."""

    def __init__(self, plan: PathPlan) -> None:
        self.plan = plan
        self.masks = Masks(
            clashes=np.zeros((MAX_MOVES_AHEAD, 2), np.int64),
            squares=np.zeros(MAX_MOVES_AHEAD, np.int64),
            touching=np.zeros((MAX_SQUARES_AHEAD, 2), np.int64),
            entering=np.zeros(STATE_WORDS, np.int64),
            own_bits=np.zeros(0, np.int64),
            own_goals=np.zeros(0, np.int64),
        )
        self.made = np.empty((BATCH + plan.most_choices, CHOICE + 1), np.int64)
        self._last_move = np.zeros(len(plan), np.int64)
        np.maximum.at(self._last_move, plan.moves, np.arange(len(plan.moves))[:, None])
        self._moves_seen = 0

    def advance(self, square: int) -> None:
        plan, masks = self.plan, self.masks
        own = np.arange(plan.first[square], plan.first[square + 1])
        first = int(plan.first[square])
        seen = min(first + plan.moves_ahead, len(plan.moves))
        _fill_masks(masks, plan.points, plan.moves, square, (first, self._moves_seen, seen))
        self._moves_seen = seen
        ahead = range(plan.squares_ahead - 1 if square else 0, plan.squares_ahead)
        masks.entering[NEEDS] = sum(1 << at for at in ahead if square + at in plan.ports)
        visible = self._last_move[square : square + plan.squares_ahead] < seen
        in_view = int.from_bytes(np.packbits(visible, bitorder="little").tobytes(), "little") & ~1
        self.masks = masks._replace(
            own_bits=own % MAX_MOVES_AHEAD,
            own_goals=plan.moves[own, 1] - square,
            in_view=in_view,
            unsettled=in_view & ~(masks.in_view >> 1),
        )


@bare_kernel
def _fill_masks(masks: Masks, points: Ints, moves: Ints, square: int, span: tuple[int, int, int]) -> None:
    """The moves in view run from `first` up to `stop`, and those from `fresh` on are new."""
    first, fresh, stop = span
    masks.touching[:] = 0
    masks.entering[:] = 0
    for move in range(first, stop):
        bit = move % MAX_MOVES_AHEAD
        word, mask = bit // 64, 1 << bit % 64
        masks.squares[bit] = 0
        for side in range(2):
            ahead = moves[move, side] - square
            if ahead < MAX_SQUARES_AHEAD:
                masks.squares[bit] |= 1 << ahead
                masks.touching[ahead, word] |= mask
        if move < fresh:
            continue
        masks.entering[word] |= mask
        masks.clashes[bit, LOW] = masks.clashes[bit, HIGH] = 0
        for other in range(first, move):
            other_bit = other % MAX_MOVES_AHEAD
            masks.clashes[other_bit, word] &= ~mask  # The bit last stood for an earlier move.
            if clash(points, moves[move, 0], moves[move, 1], moves[other, 0], moves[other, 1]):
                masks.clashes[other_bit, word] |= mask
                masks.clashes[bit, other_bit // 64] |= 1 << other_bit % 64


@inner_kernel
def has(bits: int, place: int) -> bool:
    return bits >> place & 1 != 0


@inner_kernel
def _is_open(masks: Masks, low: int, high: int, move: int) -> bool:
    bit = masks.own_bits[move]
    return has(low if bit < 64 else high, bit & 63)


@inner_kernel
def _lay(masks: Masks, low: int, high: int, needs: int, code: int) -> tuple[int, int, int]:
    """The open moves and the needs after one more move."""
    bit, goal = masks.own_bits[move_of(code)], masks.own_goals[move_of(code)]
    low, high = low & ~masks.clashes[bit, LOW], high & ~masks.clashes[bit, HIGH]
    if code & ENDS_THERE or has(needs, goal):  # The goal is now full.
        return low & ~masks.touching[goal, LOW], high & ~masks.touching[goal, HIGH], needs & ~(1 << goal)
    return low, high, needs | 1 << goal


@inner_kernel
def _squares_of(masks: Masks, low: int, high: int) -> int:
    found = 0
    while low:
        found |= masks.squares[lowest_bit(low)]
        low &= low - 1
    while high:
        found |= masks.squares[64 + lowest_bit(high)]
        high &= high - 1
    return found


@inner_kernel
def _settle(
    masks: Masks, low: int, high: int, needs: int, spare: int, unsettled: int
) -> tuple[int, int, bool]:
    """Close the moves that no completion can use. The flag is false if a need cannot be met."""
    # While an end is spare, a square with no need may become it, so one way is enough there.
    watched = masks.in_view & needs if spare else masks.in_view
    while unsettled & watched:
        square = lowest_bit(unsettled & watched)
        unsettled ^= 1 << square
        shut_low, shut_high = low & masks.touching[square, LOW], high & masks.touching[square, HIGH]
        ways = popcount(shut_low) + popcount(shut_high)
        if ways == 0 and has(needs, square):
            return low, high, False
        if ways != 1:
            continue
        if has(needs, square):  # Its one move is forced, so the rivals are shut. Otherwise that move is.
            bit = lowest_bit(shut_low) if shut_low else 64 + lowest_bit(shut_high)
            rivals_low, rivals_high = masks.clashes[bit, LOW], masks.clashes[bit, HIGH]
            filled = masks.squares[bit] & needs & ~(1 << square)
            if filled:
                rivals_low |= masks.touching[lowest_bit(filled), LOW] & ~shut_low
                rivals_high |= masks.touching[lowest_bit(filled), HIGH] & ~shut_high
            shut_low, shut_high = low & rivals_low, high & rivals_high
        low, high = low ^ shut_low, high ^ shut_high
        unsettled |= _squares_of(masks, shut_low, shut_high)
    return low, high, True


@inner_kernel
def _open_codes(masks: Masks, low: int, high: int, needs: int, spare: int) -> int:
    """A bit for each code that may be laid from this square."""
    codes = 0
    for move in range(len(masks.own_bits)):
        if _is_open(masks, low, high, move):
            codes |= 1 << code_of(move)
            if spare and not has(needs, masks.own_goals[move]):
                codes |= 1 << (code_of(move) | ENDS_THERE)
    return codes


@bare_kernel
def expand(masks: Masks, states: Ints, start: int, made: Ints, offsets: Ints) -> tuple[int, int]:
    """Write the successors of states from `start` on, until a batch is full. Returns how far and how many."""
    count = 0
    for state in range(start, len(states)):
        had_low, had_high = (
            states[state, LOW] | masks.entering[LOW],
            states[state, HIGH] | masks.entering[HIGH],
        )
        had_needs = states[state, NEEDS] & _NEEDS_MASK | masks.entering[NEEDS]
        had_spare = states[state, NEEDS] >> SPARE_SHIFT
        arrived = had_needs & 1  # A square with a move already takes exactly one more.
        codes = _open_codes(masks, had_low, had_high, had_needs, had_spare)
        firsts = codes if arrived else codes | 1 << NO_MOVE
        while firsts:
            first = lowest_bit(firsts)
            firsts &= firsts - 1
            seconds = 1 << NO_MOVE
            if first and not arrived:
                seconds |= codes & -1 << code_of(move_of(first) + 1)  # Those of later moves.
            while seconds:
                second = lowest_bit(seconds)
                seconds &= seconds - 1
                laid = (first != NO_MOVE) + (second != NO_MOVE)
                ends_here = arrived + laid == 1
                spare = had_spare - (first & ENDS_THERE) - (second & ENDS_THERE) - ends_here
                if spare < 0:
                    continue
                low, high, needs = had_low, had_high, had_needs
                if first:
                    low, high, needs = _lay(masks, low, high, needs, first)
                if second:
                    if not _is_open(masks, low, high, move_of(second)):
                        continue
                    low, high, needs = _lay(masks, low, high, needs, second)
                low, high = low & ~masks.touching[0, LOW], high & ~masks.touching[0, HIGH]
                changed = masks.unsettled | _squares_of(masks, had_low ^ low, had_high ^ high)
                if spare < had_spare:
                    changed = masks.in_view
                low, high, alive = _settle(masks, low, high, needs, spare, changed)
                if alive:
                    made[count, LOW], made[count, HIGH] = low, high
                    made[count, NEEDS] = needs >> 1 | spare << SPARE_SHIFT
                    made[count, LAID] = states[state, LAID] + laid
                    made[count, CHOICE] = first | second << CODE_BITS
                    count += 1
        offsets[state + 1] = offsets[start] + count
        if count >= BATCH:
            return state + 1, count
    return len(states), count
