"""Divide and conquer, as events: each block has a path of its own, and a detour joins it to a neighbour.

The construction is in `solving.tiles`. It takes no steps that could be reported, since it computes any
square of the tour directly, so the events are read off the blocks and the tour that it made.
"""

from __future__ import annotations

import itertools
from collections.abc import Generator

from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.model.tour import Tour
from knightstour.runtime.clock import Clock
from knightstour.solving.classic.events import Event, Move
from knightstour.solving.tiles import tile_layout
from knightstour.theory.rectangles import refute_rectangle


def block_events(request: Request, seed: int | None, clock: Clock) -> Generator[Event, None, Tour]:
    if request.is_plain:
        refute_rectangle(request)
    layout = tile_layout(request, seed)
    tour = layout.tour
    place = {square: index for index, square in enumerate(tour)}
    after = dict(itertools.pairwise([*place, tour[0]]))
    before = {goal: origin for origin, goal in after.items()}
    no_move = () if tour.closed else (tour[-1], tour[0])

    def moves(*pairs: Move) -> tuple[Move, ...]:
        return tuple(pair for pair in pairs if pair != no_move)

    # Take the blocks out, last first. Each leaves a gap, which one move of its parent closes.
    blocks, joins = [], []
    for top, left, height, width in reversed(layout.blocks):
        clock.check()
        squares: set[Square] = set(itertools.product(range(top, top + height), range(left, left + width)))
        ordered = sorted(squares, key=place.__getitem__)
        own = moves(*((square, after[square]) for square in ordered if after[square] in squares))
        blocks.append(Event("block", ((top, left), (top + height - 1, left + width - 1)), added=own))
        for first in (square for square in ordered if before[square] not in squares):
            last = first
            while after[last] in squares:
                last = after[last]
            origin, goal = before[first], after[last]
            joins.append(
                Event("join", added=moves((origin, first), (last, goal)), removed=moves((origin, goal)))
            )
            after[origin], before[goal] = goal, origin
    yield from reversed(blocks)
    yield from reversed(joins)
    return tour
