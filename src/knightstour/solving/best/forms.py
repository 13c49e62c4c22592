"""The forms that a tour can take under a request's rules. Every tour that obeys them has one.

With no symmetry, a tour is a loop, or a path whose ends are not a move apart. A symmetry either shifts a
loop along, or reverses a loop or a path, and then half of the tour says everything.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from knightstour.check.rules import LOOP_SYMMETRIES
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError
from knightstour.reduce.folding import quotient, symmetrised
from knightstour.reduce.symmetries import (
    Symmetry,
    asked_symmetries,
    keeps_moves,
    may_reverse,
    may_shift,
    named_motions,
)
from knightstour.reduce.task import Task, loose_clues
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock


@dataclass(frozen=True, eq=False)
class Form:
    """`powers` holds the identity, the symmetry, the symmetry twice and so on, as rows of vertices.

    If the tour folds into a path, that runs from one of `starts` to one of `stops`. These are orbits:
    sets of squares that the symmetry exchanges, numbered in the order of their first squares.
    """

    powers: Ints
    required: Ints  # Rows of two vertices: the moves that the request or its clues ask for.
    starts: Ints | None = None
    stops: Ints | None = None
    is_scaffold: bool = False  # If so, the folded loop may unfold into several.


def refuse_loose_clues(request: Request) -> None:
    """Clues that run on from an end are required moves. Any other would need a search of its own."""
    if loose := loose_clues(request):
        raise InputError(
            "the search for the best tour takes a start, an end and a played path, but no clue that "
            f"stands apart from them, as step {loose[0]} does"
        )


def forms_of(request: Request, graph: MoveGraph, clock: Clock) -> Iterator[Form]:
    size, task = len(graph), Task.of(request, graph)
    loop_moves, path_moves = (
        replace(task, closed=closed).with_played_moves().required for closed in (True, False)
    )
    ends = [task.clues.get(0), task.clues.get(size - 1)]
    may_be_open = not request.closed and request.symmetry not in LOOP_SYMMETRIES
    for symmetry in asked_symmetries(request, clock) if request.symmetry else [Symmetry(np.arange(size))]:
        powers = symmetry.powers()
        if len(powers) == 1:
            if may_be_open:
                starts, stops = (np.arange(size) if end is None else np.array([end]) for end in ends)
                yield Form(powers, path_moves, starts, stops)
            yield Form(powers, loop_moves)
            continue
        if may_shift(request.symmetry) and _moves_every_square(powers):
            yield Form(powers, loop_moves)
        if may_reverse(request.symmetry) and len(powers) == 2:
            yield from _reversed_loop(replace(graph, required=loop_moves), powers)
            if may_be_open:
                yield from _reversed_path(replace(graph, required=path_moves), powers, ends)


def scaffold_form(graph: MoveGraph, loop: Form) -> Form | None:
    """Covers that a turn of the board keeps, if it has such a turn. They lead the way to a plain loop."""
    for name in ("quarter-turn", "half-turn"):
        for symmetry in named_motions(graph, name):
            if keeps_moves(graph, symmetry) and _moves_every_square(symmetry.powers()):
                return Form(symmetry.powers(), loop.required, is_scaffold=True)
    return None


def _moves_every_square(powers: Ints) -> bool:
    return bool((powers[1:] != powers[0]).all())


def _reversed_loop(graph: MoveGraph, powers: Ints) -> Iterator[Form]:
    if kept := symmetrised(graph, powers):
        starts, stops = quotient(kept, powers).pivot_pairs({1}, {1})
        yield Form(powers, graph.required, np.array(starts, int), np.array(stops, int))


def _reversed_path(graph: MoveGraph, powers: Ints, ends: list[int | None]) -> Iterator[Form]:
    if kept := symmetrised(graph, powers):
        folded, (start, end) = quotient(kept, powers), ends
        starts = np.setdiff1d(folded.orbit, [pivot.orbit for pivot in folded.pivots])
        for square in {start, end} - {None}:
            starts = starts[starts == folded.orbit[square]]
        yield Form(powers, graph.required, starts, np.array(folded.middles({1}), int))


def ordered(request: Request, graph: MoveGraph, moves: Ints) -> Ints:
    """The vertices of the loop or path that these moves make, from where the request wants it to begin."""
    order = Task.of(request, graph).numbered(_traced(len(graph), moves), is_loop=len(moves) == len(graph))
    if order is None:
        raise AssertionError(f"no direction of the best {request} fits its rules. Please report this.")
    return order


def _traced(size: int, moves: Ints) -> Ints:
    """Each vertex holds the sum of its neighbours, so the next is that sum less the one before."""
    total = np.zeros(size, np.int64)
    np.add.at(total, moves.ravel(), moves[:, ::-1].ravel())
    sums = total.tolist()
    if len(moves) == size:
        before, here = moves[0, ::-1].tolist()
    else:
        before, here = 0, int(np.bincount(moves.ravel()).argmin())
    order = []
    for _ in range(size):
        order.append(here)
        before, here = here, sums[here] - before
    return np.array(order)
