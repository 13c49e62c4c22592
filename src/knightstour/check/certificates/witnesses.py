"""Arguments from a list of squares. Each says what it has shown, or gives None if the squares prove nothing.

They allow for the fixed moves and the known ends. The proofs are in docs/theory.md.
"""

import itertools
from collections.abc import Callable

import numpy as np

from knightstour.check.certificates.question import Question, Rejected, neighbours, parts
from knightstour.check.certificates.symmetry import symmetry_cases
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Ints, Mask


def _marked(question: Question, squares: Ints) -> Mask:
    return np.bincount(squares, minlength=question.size) > 0


def _cut(question: Question, squares: Ints) -> str | None:
    taken = _marked(question, squares)
    moves = np.concatenate([question.fixed, question.free])
    pieces = len(np.unique(parts(question.size, moves[~taken[moves].any(axis=1)])[~taken]))
    # Between two squares that are taken, and beyond them at each end, lies one stretch of the tour at most.
    empty_stretches = int(taken[question.fixed].all(axis=1).sum() + taken[question.ends].sum())
    stretches = max(1, int(taken.sum()) + (not question.closed) - empty_stretches)
    if pieces <= stretches:
        return None
    without = f"without the {counted(int(taken.sum()), 'square')} listed, " if taken.any() else ""
    return f"{without}the board is in {pieces:,} parts, and a tour could visit only {stretches:,}"


def _crowded(question: Question, squares: Ints) -> str | None:
    crowd, needs = _marked(question, squares), question.needs
    needed = int(needs[crowd].sum()) - question.unknown_ends
    touching = np.bincount(question.free[crowd[question.free[:, ::-1]]], minlength=question.size)
    offered = int(np.minimum(np.maximum(needs, 0), touching).sum())
    if needed <= offered:
        return None
    return (
        f"the squares listed need {counted(needed, 'more move')}, and their neighbours can give {offered:,}"
    )


def _forced(question: Question, squares: Ints) -> str | None:
    """Make the fixed moves, and then those that the listed squares cannot do without."""
    size, free = question.size, question.free
    if (question.needs < 0).any():
        return "a square has more fixed moves than a tour can make there"
    needs = question.needs.copy()
    dead_ends = np.flatnonzero(np.bincount(free.ravel(), minlength=size) < needs)
    ends = [*question.ends, *dead_ends[: question.unknown_ends].tolist()]
    needs[dead_ends[: question.unknown_ends]] -= 1
    made = set(map(tuple, question.fixed.tolist()))
    if question.closed or len(ends) == 2:
        arcs = np.concatenate([free, free[:, ::-1]])
        near = neighbours(size, arcs[_marked(question, squares)[arcs[:, 0]]])
        if not _make_forced_moves(squares.tolist(), near, needs.tolist(), made):
            return "the forced moves leave a square with too few"
    moves = np.array(sorted(made), np.int64).reshape(-1, 2)
    part = parts(size, moves)
    length = np.bincount(part, minlength=size)
    loops = (np.bincount(part[moves[:, 0]], minlength=size) == length) & (length > 0)
    if (loops & ((length < size) | (not question.closed))).any():
        return "the forced moves close a loop too soon"
    if len(ends) == 2 and part[ends[0]] == part[ends[1]] and length[part[ends[0]]] < size:
        return "the forced moves join the two ends too soon"
    return None


def _make_forced_moves(
    waiting: list[int], near: list[list[int]], needs: list[int], made: set[tuple[int, ...]]
) -> bool:
    """Add to `made`. False if one of the waiting squares is left with too few moves."""
    watchers: dict[int, list[int]] = {}
    for square in waiting:
        for other in near[square]:
            watchers.setdefault(other, []).append(square)
    while waiting:
        square = waiting.pop()
        usable = [
            other
            for other in near[square]
            if needs[other] > 0 and (min(square, other), max(square, other)) not in made
        ]
        if len(usable) < needs[square]:
            return False
        for other in usable if len(usable) == needs[square] else ():
            made.add((min(square, other), max(square, other)))
            for end in (square, other):
                needs[end] -= 1
                waiting += watchers.get(end, []) if needs[end] == 0 else []
    return True


def _clues(question: Question, squares: Ints) -> str | None:
    """The two squares hold clues, and no walk of the right length leads from the first to the second."""
    step_of = {square: step for step, square in question.clues.items()}
    if len(squares) != 2 or not set(squares.tolist()) <= set(step_of):
        return None
    here, there = squares.tolist()
    apart = step_of[there] - step_of[here]
    apart = apart % question.size if question.closed else apart
    if apart <= 0:
        return None
    text = f"the two clues are {counted(apart, 'move')} apart in the tour"
    if question.colour is not None and (question.colour[here] + question.colour[there] + apart) % 2:
        return f"{text}, which does not fit their colours"
    reached = _marked(question, squares[:1])
    for _ in range(apart):
        question.clock.check()
        before = reached.sum()
        reached[question.arcs[reached[question.arcs[:, 0]], 1]] = True
        if reached[there]:
            return None
        if reached.sum() == before:
            break
    return f"{text}, and further apart on the board"


def _required(question: Question, _squares: Ints) -> str | None:
    if not question.among(question.required, question.moves).all():
        return "a required move is one that the tour may not make"
    step_of = {square: step for step, square in question.clues.items()}
    in_a_row = (1, question.size - 1) if question.closed else (1,)
    for one, other in question.required.tolist():
        if one in step_of and other in step_of and abs(step_of[one] - step_of[other]) not in in_a_row:
            return "a required move joins two clues that do not follow each other"
    return None


def _one_way(question: Question, squares: Ints) -> str | None:
    """Each listed square but the last of the tour goes on to a square of its own. Likewise backwards."""
    crowd = _marked(question, squares)
    for arcs, end, way in ((question.arcs, question.size, "to"), (question.arcs[:, ::-1], 1, "from")):
        may_hold_the_end = not question.closed and (end not in question.clues or crowd[question.clues[end]])
        if len(np.unique(arcs[crowd[arcs[:, 0]], 1])) < crowd.sum() - int(may_hold_the_end):
            return f"the squares listed have moves {way} too few squares"
    return None


def _symmetry(question: Question, _squares: Ints) -> str | None:
    name = question.request.symmetry
    if name is None or symmetry_cases(question):
        return None
    return f"no {name} symmetry of the board can shift a tour along or reverse it"


def weighed(question: Question, squares: Ints, listed: list[int]) -> str | None:
    """A move weighs as much as its two squares. A tour joins up the board, yet weighs too little for that."""
    if len(listed) != len(squares) or not all(type(one) is int and 0 <= one < 2**31 for one in listed):
        raise Rejected("each square listed needs a weight, which is a whole number below 2^31")
    weight = np.zeros(question.size, np.int64)
    weight[squares] = listed
    most = int(weight @ question.needs)  # The tour's free moves. An end of unknown place only lowers this.
    leader = parts(question.size, question.fixed).tolist()
    tree = []
    for move in question.free[np.argsort(weight[question.free].sum(axis=1))].tolist():
        one, other = (_leader_of(leader, square) for square in move)
        if one != other:
            leader[one] = other
            tree.append(int(weight[move].sum()))
    # A loop without its heaviest move still joins everything up.
    least = sum(itertools.chain(tree, tree[-1:] if question.closed else []))
    if least <= most:
        return None
    return f"a tour's moves would weigh {most:,} at most, and moves that join up the board weigh {least:,}"


def _leader_of(leader: list[int], square: int) -> int:
    while leader[square] != square:
        leader[square] = leader[leader[square]]
        square = leader[square]
    return square


WITNESSES: dict[str, Callable[[Question, Ints], str | None]] = {
    "cut": _cut,
    "crowded": _crowded,
    "forced": _forced,
    "clues": _clues,
    "required": _required,
    "one-way": _one_way,
    "symmetry": _symmetry,
}
