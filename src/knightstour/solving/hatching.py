"""A tour that runs in parallel lines, like an engraver's hatching, so that its ink lies evenly.

Most squares may make only one leap, forwards or back. The squares where those lines end are *free* to make
any move, which joins the lines into a tour. If that is not enough, the squares beside them are freed too.
"""

from dataclasses import replace

import numpy as np

from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.runtime.clock import Clock

_WIDENINGS = 8


def can_hatch(request: Request) -> bool:
    board, piece = request.board, request.piece
    is_plane = len(board.shape) == 2 and board.topology == "flat"
    return is_plane and not (piece.rides or piece.forward_only) and request.rules <= {"required", "forbidden"}


def hatched(request: Request, first: Tour, clock: Clock, seed: int | None) -> Tour:
    """A hatched tour of the squares that `first` visits, or `first` itself where there is no room for one."""
    from knightstour.solving.general import solve_on_graph  # Late, as every command loads this module.

    request = replace(request, board=first.board)  # What trimming left.
    graph, rng = request.graph(clock), np.random.default_rng(seed or 0)
    sources, targets = graph.sources, graph.targets
    leaps = graph.squares(targets) - graph.squares(sources)
    slope = min(map(tuple, request.piece.vectors(2)), key=lambda leap: (abs(leap[0]), leap[0], -leap[1]))
    along = (leaps == slope).all(axis=1) | (-leaps == slope).all(axis=1)
    free = np.bincount(sources[along], minlength=len(graph)) < 2
    free[graph.required] = True
    for square in request.board.clues.values():
        free[graph.vertex(square)] = True
    for _ in range(_WIDENINGS):
        try:
            narrowed = graph.keeping(along | free[sources] | free[targets])
            tour = solve_on_graph(request, narrowed, clock, rng, complete=False)
        except (NoTour, Undecided):
            clock.check()
            free[targets[free[sources]]] = True
        else:
            tour.dropped = first.dropped
            return tour
    return first
