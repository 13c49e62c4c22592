"""Divide and conquer, as events: each block has a path of its own, and a detour joins it to a neighbour.

The construction is in `solving.tiles`. It takes no steps that could be reported, since it computes any
square of the tour directly, so the events are read off the blocks and the tour that it made.
"""

from __future__ import annotations

import itertools
from collections.abc import Generator

from knightstour.model.request import Request
from knightstour.model.squares import Move, Square
from knightstour.model.tour import Tour
from knightstour.outcome.errors import LimitError
from knightstour.runtime.clock import Clock
from knightstour.solving.classic.events import Event
from knightstour.solving.tiles.building import find_design, no_blocks, tiled_tour
from knightstour.solving.tiles.route import Bands
from knightstour.solving.tiles.table import stored_table
from knightstour.theory.rectangles import refute_rectangle

MAX_LAYOUT_SQUARES = 1_000_000


def block_events(request: Request, seed: int | None, clock: Clock) -> Generator[Event, None, Tour]:
    if request.is_plain:
        refute_rectangle(request)
    if request.board.size > MAX_LAYOUT_SQUARES:
        raise LimitError(f"blocks are shown on boards of up to {MAX_LAYOUT_SQUARES:,} squares")
    design = find_design(request, stored_table(), seed) if request.is_plain else None
    if design is None or (tour := tiled_tour(request, seed)) is None:
        raise no_blocks(request)
    place = {square: index for index, square in enumerate(tour)}
    after = dict(itertools.pairwise([*place, tour[0]]))
    before = {goal: origin for origin, goal in after.items()}
    no_move = () if tour.closed else (tour[-1], tour[0])

    def moves(*pairs: Move) -> tuple[Move, ...]:
        return tuple(pair for pair in pairs if pair != no_move)

    # Take the blocks out, last first. Each leaves a gap, which one move of its parent closes.
    blocks, joins = [], []
    for rows, columns in itertools.product(*map(_inward, design.grower.bands)):
        clock.check()
        squares: set[Square] = set(itertools.product(rows, columns))
        ordered = sorted(squares, key=place.__getitem__)
        own = moves(*((square, after[square]) for square in ordered if after[square] in squares))
        blocks.append(Event("block", ((rows[0], columns[0]), (rows[-1], columns[-1])), added=own))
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


def _inward(bands: Bands) -> list[range]:
    """The lines of each band. A band comes before the one that it grew from, so the root's is last."""
    starts = [*range(bands.last, bands.length, bands.unit)[::-1], *range(0, bands.first, bands.unit)]
    return [*(range(start, start + bands.unit) for start in starts), range(bands.first, bands.last)]
