"""The checker of witnesses. It shares no code with the searches that propose them.

Each function returns the counts that make the argument, or None if the vertices prove nothing.
The arguments are spelt out in docs/theory.md.
"""

from collections.abc import Callable

import numpy as np

from knightstour.check.problem import Problem, Witness
from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints, Mask

Figures = tuple[int, ...] | None
STARVED, SHORT_CIRCUIT = 0, 1  # The first figure of a `forced` witness.


def confirm(problem: Problem, witness: Witness) -> Figures:
    if witness.kind == "weights":
        weight = np.zeros(len(problem.graph), np.int64)
        weight[list(witness.vertices)] = witness.weights
        return _weights(problem, weight)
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
    needed = int(_moves_at(problem)[chosen].sum()) - problem.free_ends
    offered = int(offers(problem, chosen).sum())
    return (int(chosen.sum()), needed, offered) if needed > offered else None


def _moves_at(problem: Problem) -> Ints:
    moves = np.full(len(problem.graph), 2)
    moves[problem.fixed_ends] = 1
    return moves


def offers(problem: Problem, chosen: Mask) -> Ints:
    """For each vertex, the most moves of a tour that can join it to the chosen ones."""
    graph = problem.graph
    touching = np.bincount(graph.targets[chosen[graph.sources]], minlength=len(graph))
    return np.asarray(np.minimum(_moves_at(problem), touching))


def _cut(problem: Problem, chosen: Mask) -> Figures:
    """Without the chosen vertices, the graph falls into more pieces than a tour would."""
    pieces = _pieces(problem.graph.restricted(~chosen))
    allowed = int(chosen.sum()) + (not problem.closed) - int(chosen[problem.fixed_ends].sum())
    return (int(chosen.sum()), pieces, allowed) if pieces > allowed else None


def _pieces(graph: Graph) -> int:
    sources, piece = graph.sources, np.arange(len(graph))
    while (apart := piece[sources] > piece[graph.targets]).any():  # Join each piece to a lower neighbour.
        piece[piece[sources[apart]]] = piece[graph.targets[apart]]
        while (piece[piece] != piece).any():
            piece = piece[piece]
    return int((piece == np.arange(len(graph))).sum())


def _weights(problem: Problem, weight: Ints) -> Figures:
    """A move weighs as much as its two vertices. A tour weighs too little to join up the graph."""
    if weight.min() < 0:
        return None
    graph = problem.graph
    heft = weight[graph.sources] + weight[graph.targets]
    most, least, lighter = int(weight @ _moves_at(problem)), 0, 0
    for level in np.unique(heft).tolist():
        # Lighter moves leave this many pieces, and only moves of this weight or more can join them.
        pieces = _pieces(graph.keeping(heft < level))
        joins = pieces if problem.closed and pieces > 1 else pieces - 1
        least, lighter = least + joins * (level - lighter), level
    return (most, least) if least > most else None


def _forced(problem: Problem, chosen: Mask) -> Figures:
    """Making the moves that the chosen vertices cannot do without leads to a contradiction.

    The figures are STARVED, a vertex, the moves it needs and the neighbours it has left; or SHORT_CIRCUIT and
    the vertices of the loop or path.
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
                return (STARVED, vertex, needed, *sorted(usable))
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
            return (SHORT_CIRCUIT, *sorted(piece))
    return None


_CHECKS: dict[str, Callable[[Problem, Mask], Figures]] = {
    "unreachable": _unreachable,
    "colours": _colours,
    "dead-ends": _dead_ends,
    "crowded": _crowded,
    "cut": _cut,
    "forced": _forced,
}
