"""The check of a DRAT proof whose every step follows by unit propagation, as CaDiCaL's do.

A step is a clause. It follows if making all its literals false, and then making true each literal that is the
last hope of some clause, ends with a clause that is false. Variable v is the literal 2v, and its negation
2v + 1. Each clause is *watched* at its first two literals, and is looked at only when one of those turns
false. Watches 2c and 2c + 1 belong to clause c, and the watches of one literal form a linked list.
"""

import itertools
import warnings
from typing import NamedTuple

import numpy as np

from knightstour.check.certificates.question import Rejected
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.kernels import bare_kernel, inner_kernel, thrifty_kernel

_DELETE = 2**31 - 1  # Stands for the letter d.
_LINES_A_SLICE = 200
_GOING, _REFUTED, _UNFOUNDED = 0, 1, 2


class _Clauses(NamedTuple):
    literals: Ints
    starts: Ints
    stops: Ints
    deletes: Ints  # For each line, the earlier line that it deletes (itself if there is none), or -1.
    premises: int  # The lines that are the formula.
    deleted: Mask
    first_watch: Ints
    next_watch: Ints
    true: Mask
    trail: Ints  # The true literals, in the order in which they became so.
    height: Ints


def check_proof(clauses: list[list[int]], variables: int, proof: bytes, clock: Clock) -> int:
    """The number of steps in the proof. Raises Rejected unless it refutes the clauses."""
    formula = np.fromiter(itertools.chain.from_iterable([*clause, 0] for clause in clauses), np.int32)
    state = _read_lines(np.concatenate([formula, _numbers(proof)]), len(clauses), variables)
    lines = len(state.starts)
    for first in range(0, lines, _LINES_A_SLICE):
        clock.check()
        report("checking the proof", first / lines)
        outcome, line = _follow(state, first, min(lines, first + _LINES_A_SLICE))
        if outcome == _REFUTED:
            return int((state.deletes[len(clauses) :] < 0).sum())
        if outcome == _UNFOUNDED:
            raise Rejected(f"line {line - len(clauses) + 1:,} of the proof does not follow")
    raise Rejected("the proof ends without a contradiction")


def _numbers(proof: bytes) -> Ints:
    with warnings.catch_warnings(action="error"):  # An older NumPy only warns of text that is no number.
        try:
            return np.fromstring(proof.replace(b"d", b"%d" % _DELETE), np.int32, sep=" ")
        except (ValueError, DeprecationWarning):
            raise Rejected("the proof is not in the text form of DRAT") from None


def _read_lines(numbers: Ints, premises: int, variables: int) -> _Clauses:
    stops = np.flatnonzero(numbers == 0)
    starts = np.concatenate([[0], stops[:-1] + 1])
    deleting = numbers[starts] == _DELETE
    numbers[starts[deleting]] = 0
    if numbers.max() > variables or numbers.min() < -variables:
        raise Rejected("the proof uses a variable that the formula does not have")
    literals = 2 * np.abs(numbers) + (numbers < 0)
    # Clauses are matched by a hash. A wrong match could fail a good proof, but never pass a bad one.
    salt = np.random.default_rng(0).integers(0, 2**63, 2 * variables + 2)
    salt[0] = 0
    deletes = np.full(len(starts), -1)
    holding: dict[int, list[int]] = {}
    for line, key in enumerate(np.add.reduceat(salt[literals], starts).tolist()):
        if not deleting[line]:
            holding.setdefault(key, []).append(line)
        else:
            deletes[line] = holding[key].pop() if holding.get(key) else line
    return _Clauses(
        literals,
        starts,
        stops,
        deletes,
        premises,
        deleted=np.zeros(len(starts), bool),
        first_watch=np.full(len(salt), -1),
        next_watch=np.full(2 * len(starts), -1),
        true=np.zeros(len(salt), bool),
        trail=np.zeros(len(salt), np.int64),
        height=np.zeros(1, np.int64),
    )


@inner_kernel
def _assume(state: _Clauses, literal: int) -> None:
    if not state.true[literal]:
        state.true[literal] = True
        state.trail[state.height[0]] = literal
        state.height[0] += 1


@inner_kernel
def _watch(state: _Clauses, watch: int, literal: int) -> None:
    state.next_watch[watch] = state.first_watch[literal]
    state.first_watch[literal] = watch


@bare_kernel
def _meets_conflict(state: _Clauses, done: int) -> bool:
    """Propagate the literals of the trail from `done` on."""
    literals, conflict = state.literals, False
    while done < state.height[0] and not conflict:
        false = state.trail[done] ^ 1
        done += 1
        following, state.first_watch[false] = state.first_watch[false], -1
        while following >= 0:
            watch, following = following, state.next_watch[following]
            if state.deleted[watch >> 1]:
                continue
            start = state.starts[watch >> 1]
            mine, other = start + (watch & 1), literals[start + 1 - (watch & 1)]
            if not conflict and not state.true[other]:
                for place in range(start + 2, state.stops[watch >> 1]):
                    if not state.true[literals[place] ^ 1]:
                        literals[mine], literals[place] = literals[place], literals[mine]
                        break
                if literals[mine] == false:
                    conflict = state.true[other ^ 1]
                    _assume(state, other)
            _watch(state, watch, literals[mine])
    return conflict


@bare_kernel
def _follows(state: _Clauses, line: int) -> bool:
    height, follows = state.height[0], False
    for place in range(state.starts[line], state.stops[line]):
        follows |= state.true[state.literals[place]]
        _assume(state, state.literals[place] ^ 1)
    follows = follows or _meets_conflict(state, height)
    for entry in range(height, state.height[0]):
        state.true[state.trail[entry]] = False
    state.height[0] = height
    return follows


@bare_kernel
def _contradicts(state: _Clauses, line: int) -> bool:
    """Add the line's clause for good, and say whether that leads to a conflict."""
    literals, start, hopes = state.literals, state.starts[line], 0
    for place in range(start, state.stops[line]):
        if not state.true[literals[place] ^ 1]:
            literals[start + hopes], literals[place] = literals[place], literals[start + hopes]
            hopes += 1
    if hopes == 1:
        height = state.height[0]
        _assume(state, literals[start])
        return _meets_conflict(state, height)
    if hopes > 1:
        _watch(state, 2 * line, literals[start])
        _watch(state, 2 * line + 1, literals[start + 1])
    return hopes == 0


@thrifty_kernel
def _follow(state: _Clauses, first: int, stop: int) -> tuple[int, int]:
    for line in range(first, stop):
        if state.deletes[line] >= 0:
            state.deleted[state.deletes[line]] = True
        elif line >= state.premises and not _follows(state, line):
            return _UNFOUNDED, line
        elif _contradicts(state, line):
            return _REFUTED, line
    return _GOING, stop
