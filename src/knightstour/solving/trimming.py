"""Drop a few squares from a shape that has no tour, each chosen from the reason why it has none."""

from dataclasses import replace

import numpy as np

from knightstour.check.measures import named_images
from knightstour.check.rules import motion_of
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.reduce.survey import survey
from knightstour.reduce.task import loose_clues, played_runs
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.solving.auto import find_tour
from knightstour.solving.general import solve_on_graph

_SQUARES_FOR_RETRIES = 4000  # A small board is trimmed several times, and the least loss kept.
_MOST_TRIES = 12


def trimmed_tour(request: Request, clock: Clock, seed: int | None) -> Tour:
    """A tour of the whole board if it has one, else of as much as this finds, which is not proved most."""
    request.refuse("trimming, which drops squares from a shape,", "graph")
    if request.halves:
        raise InputError("trimming cannot take halves: dropping squares would change what the halves are")
    if loose_clues(request):
        raise InputError(
            "trimming keeps a played path and an end, but no clue in the middle: "
            "dropping squares would change which step it is"
        )
    try:
        return find_tour(request, clock, seed)
    except NoTour as proof:
        failure = proof
    rng, orbit = np.random.default_rng(seed or 0), _orbits(request)
    tries = min(_MOST_TRIES, 1 + _SQUARES_FOR_RETRIES // request.board.size)
    tours = [tour for _ in range(tries) if orbit is not None and (tour := _trim(request, orbit, clock, rng))]
    if not tours:
        raise failure
    best = max(tours, key=len)
    best.dropped = tuple(map(tuple, np.argwhere(request.board.mask() & ~best.board.mask()).tolist()))
    return best


def _orbits(request: Request) -> Ints | None:
    """A grid in which squares that must be dropped together share a number. None if the sides do not suit."""
    board = request.board
    cells = np.arange(board.mask().size).reshape(board.shape)
    if not request.symmetry:
        return cells
    choices = []
    for name, image in named_images(cells):
        if name == motion_of(request.symmetry):
            orbit = cells
            for _ in range(3):
                orbit = np.minimum(orbit, orbit.ravel()[image])
            choices.append(orbit)
    return min(choices, key=lambda orbit: np.isin(orbit, orbit[~board.mask()]).sum(), default=None)


def _trim(request: Request, orbit: Ints, clock: Clock, rng: np.random.Generator) -> Tour | None:
    board = request.board
    anchors = [*board.clues.values(), *(square for move in board.required for square in move)]
    anchored = np.isin(orbit, [orbit[square] for square in anchors])
    holes = ~board.mask()
    while smaller := _without(request, np.isin(orbit, orbit[holes]), anchored):
        graph = smaller.graph(clock)
        report(f"trimming: {len(graph):,} squares left")
        try:
            tour = solve_on_graph(replace(smaller, symmetry=None), graph, clock, rng, complete=False)
            return find_tour(smaller, clock, int(rng.integers(2**31))) if smaller.symmetry else tour
        except (NoTour, Undecided) as obstacle:
            clock.check()
            reason = obstacle.reason
        period = int(np.bincount(orbit.ravel()).max())
        drop = _to_drop(smaller, graph, reason, ~anchored.ravel()[graph.cells], period, rng)
        if len(drop) == 0:
            break
        holes.flat[graph.cells[drop]] = True
    return None


def _without(request: Request, holes: Mask, anchored: Mask) -> Request | None:
    """The request on the board with these holes, or None if too little is left of it."""
    board, size = request.board, int((~holes).sum())
    if (holes & anchored).any() or size < (3 if request.closed else 1):
        return None
    played, lost = played_runs({step - 1 for step in board.clues}, board.size)[0], board.size - size
    clues = {step if step <= played else step - lost: square for step, square in board.clues.items()}
    forbidden = [move for move in board.forbidden if not (holes[move[0]] or holes[move[1]])]
    return replace(request, board=board.replace(holes=holes, clues=clues, forbidden=forbidden))


def _to_drop(
    request: Request, graph: MoveGraph, reason: Reason, free: Mask, period: int, rng: np.random.Generator
) -> Ints:
    """Vertices to drop. Each takes up to `period` with it, itself included."""
    kind, marked = reason.kind, np.array([graph.vertex(square) for square in reason.squares], int)
    if kind == "unreachable":
        part = survey(graph.undirected())[0]
        kept = np.bincount(part).argmax() if free.all() else part[~free][0]
        if (part != kept).any():
            return np.flatnonzero((part != kept) & free)
    blamed = kind in ("colours", "dead-ends", "crowded", "forced", "one-way", "symmetry") and len(marked)
    suspects = marked if blamed else np.arange(len(graph))
    suspects = rng.permutation(suspects[free[suspects]])
    suspects = suspects[np.argsort(graph.degrees[suspects], kind="stable")]  # The most awkward go first.
    if kind == "dead-ends":
        return suspects[: max(1, len(suspects) - (0 if request.closed else 2))]
    if kind == "colours":
        return suspects[: max(1, (2 * len(marked) - len(graph)) // (2 * period))]
    return suspects[:1]
