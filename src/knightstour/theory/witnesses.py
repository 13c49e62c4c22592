"""The checker of witnesses. It shares no code with the searches that propose them.

Each function returns the counts that make the argument, or None if the vertices prove nothing.
The arguments are spelt out in docs/theory.md.
"""

from collections.abc import Callable

import numpy as np

from knightstour.model.arrays import Mask
from knightstour.theory.problem import Problem, Witness

Figures = tuple[int, ...] | None


def confirm(problem: Problem, witness: Witness) -> Figures:
    chosen = np.zeros(len(problem.graph), bool)
    chosen[list(witness.vertices)] = True
    return _CHECKS[witness.kind](problem, chosen) if chosen.any() else None


def _unreachable(problem: Problem, chosen: Mask) -> Figures:
    """No move joins the chosen vertices to the others."""
    graph = problem.graph
    sealed = (chosen[graph.sources] == chosen[graph.targets]).all()
    return (int(chosen.sum()),) if sealed and not chosen.all() else None


def _colours(problem: Problem, chosen: Mask) -> Figures:
    """No move joins two chosen vertices, and there are too few others to keep them apart."""
    graph = problem.graph
    if (chosen[graph.sources] & chosen[graph.targets]).any():
        return None
    ends_outside = sum(not chosen[end] for end in problem.fixed_ends)
    inside, outside = int(chosen.sum()), int((~chosen).sum())
    return (inside, outside) if inside > outside + (not problem.closed) - ends_outside else None


def _dead_ends(problem: Problem, chosen: Mask) -> Figures:
    """Each chosen vertex has one move at most, so each is an end, and there are not that many ends."""
    if (problem.graph.degrees[chosen] > 1).any() or chosen[problem.fixed_ends].any():
        return None
    return (int(chosen.sum()),) if chosen.sum() > problem.free_ends else None


def _crowded(problem: Problem, chosen: Mask) -> Figures:
    """The chosen vertices need more moves than their neighbours can give."""
    graph = problem.graph
    moves = np.full(len(graph), 2)
    moves[problem.fixed_ends] = 1
    needed = int(moves[chosen].sum()) - problem.free_ends
    offered = int(
        np.minimum(moves, np.bincount(graph.targets[chosen[graph.sources]], minlength=len(graph))).sum()
    )
    return (int(chosen.sum()), needed, offered) if needed > offered else None


def _cut(problem: Problem, chosen: Mask) -> Figures:
    """Without the chosen vertices, the graph falls into more pieces than a tour would."""
    rest = problem.graph.restricted(~chosen)
    sources, piece = rest.sources, np.arange(len(rest))
    while (apart := piece[sources] > piece[rest.targets]).any():  # Join each piece to a lower neighbour.
        piece[piece[sources[apart]]] = piece[rest.targets[apart]]
        while (piece[piece] != piece).any():
            piece = piece[piece]
    pieces = int((piece == np.arange(len(rest))).sum())
    allowed = int(chosen.sum()) + (not problem.closed) - int(chosen[problem.fixed_ends].sum())
    return (int(chosen.sum()), pieces, allowed) if pieces > allowed else None


def _forced(problem: Problem, chosen: Mask) -> Figures:
    """Making the moves that the chosen vertices cannot do without leads to a contradiction.

    The figures are (vertex, moves it has, moves it needs), or (length of the short loop or path,).
    """
    graph = problem.graph
    ends = set(problem.fixed_ends) | set(np.flatnonzero(graph.degrees == 1).tolist())
    if len(ends) != (0 if problem.closed else 2):
        return None
    made: dict[int, set[int]] = {}
    changed = True
    while changed:
        changed = False
        for vertex in np.flatnonzero(chosen).tolist():
            mine, needed = made.setdefault(vertex, set()), 2 - (vertex in ends)
            usable = {
                u for u in graph[vertex].tolist() if u in mine or len(made.get(u, ())) < 2 - (u in ends)
            }
            if len(usable) < needed:
                return (vertex, len(usable), needed)
            for other in usable - mine if len(usable) == needed else ():
                mine.add(other)
                made.setdefault(other, set()).add(vertex)
                changed = True
    return _short_circuit(made, ends, len(graph))


def _short_circuit(made: dict[int, set[int]], ends: set[int], size: int) -> Figures:
    unseen = set(made)
    while unseen:
        piece = [unseen.pop()]
        for vertex in piece:
            piece += made[vertex] & unseen
            unseen -= made[vertex]
        if len(piece) < size and all(len(made[vertex]) == 2 - (vertex in ends) for vertex in piece):
            return (len(piece),)
    return None


_CHECKS: dict[str, Callable[[Problem, Mask], Figures]] = {
    "unreachable": _unreachable,
    "colours": _colours,
    "dead-ends": _dead_ends,
    "crowded": _crowded,
    "cut": _cut,
    "forced": _forced,
}
