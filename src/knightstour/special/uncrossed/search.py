"""The order of work: narrow sweeps for a good path, a whole sweep for a proof, then wider ones and windows."""

from __future__ import annotations

import itertools
import math
from contextlib import suppress

import numpy as np

from knightstour.model.arrays import Ints
from knightstour.model.clock import Clock, report
from knightstour.model.errors import InputError, LimitError, Undecided
from knightstour.model.limits import available_memory
from knightstour.model.request import Request
from knightstour.special.uncrossed.check import uncrossed_fault
from knightstour.special.uncrossed.diagram import MAX_STATES, MAX_WIDTH, build_diagram, whole_diagram
from knightstour.special.uncrossed.field import Field
from knightstour.special.uncrossed.joining import longest_path
from knightstour.special.uncrossed.plan import Plan, make_plan
from knightstour.special.uncrossed.windows import Redrawer

MAX_UNCROSSED_SQUARES = 10_000
MAX_UNCROSSED_DIRECTIONS = 60  # A square's choices are bits of one word, two for each move onward.

# With no time limit: the states in the widest narrowed sweep, and the windows redrawn.
DEFAULT_STATES = 20_000_000
DEFAULT_WINDOWS = 1500

_QUICK_WIDTHS = (1 << 6, 1 << 10, 1 << 13)
_SPARE_BYTES = 1 << 27


def longest_uncrossed(request: Request, clock: Clock, seed: int) -> tuple[Ints, str]:
    """A checked path, and why it is not proved the longest: the empty string if it is."""
    _require_supported(request)
    field, note = Field(request), ""
    if len(field.moves) and not (request.closed and request.piece.forward_only):
        try:
            note = _Search(field, clock, seed).run()
        except Undecided as stop:
            note = stop.reason.text
        except MemoryError:
            note = "memory ran short"
    path = field.points[field.path]
    if request.piece.forward_only:
        path = path[np.argsort(-path[:, 0])]
    if fault := uncrossed_fault(request, path):
        raise AssertionError(f"a wrong uncrossed path on the {request.board}: {fault}. Please report this.")
    if note and not len(path):
        raise Undecided(f"no closed uncrossed path was found, and {note}", _kind_of(note))
    return path, note


def _kind_of(note: str) -> str:
    return "memory" if "memory" in note else "time-limit" if "time limit" in note else "gave-up"


def _require_supported(request: Request) -> None:
    board = request.board
    if len(board.shape) != 2 or board.topology != "flat":
        raise InputError(f"crossings are those of straight lines on a flat board, and the {board} is not one")
    if board.clues:
        raise InputError("an uncrossed path takes no clues: give a board of squares and holes only")
    if board.size > MAX_UNCROSSED_SQUARES:
        raise LimitError(
            f"the {board} has {board.size:,} squares, and the limit for an uncrossed path is "
            f"{MAX_UNCROSSED_SQUARES:,}"
        )
    if len(request.piece.vectors(2)) > MAX_UNCROSSED_DIRECTIONS:
        raise LimitError(
            f"the limit for an uncrossed path is a piece of {MAX_UNCROSSED_DIRECTIONS} directions"
        )


class _Search:
    def __init__(self, field: Field, clock: Clock, seed: int) -> None:
        self.field = field
        self.clock = clock
        self.random = np.random.default_rng(seed)
        self.timed = math.isfinite(clock.limit)
        self._unchecked_bytes = 0

    def run(self) -> str:
        """Improve the field's path. Returns why there is no proof, or the empty string."""
        field = self.field
        plans = [
            make_plan(points, field.moves, field.closed) for points in (field.points, field.points[:, ::-1])
        ]
        narrowest = min(filter(None, plans), key=lambda planned: planned[0].moves_ahead, default=None)
        note = "the board is too wide for a whole sweep"
        if narrowest:
            try:
                if self._sweep_wider(*narrowest):
                    return ""
            except MemoryError:
                note = "memory ran short"
        redrawer = Redrawer(field, self.random, lambda _square, size: self._watch("redrawing", None, size))
        for _ in itertools.count() if self.timed else range(DEFAULT_WINDOWS):
            if self._uses_every_square():
                return ""
            self.clock.check()
            redrawer.redraw_somewhere()
        while redrawer.promising:
            redrawer.redraw_somewhere()
        return "" if self._uses_every_square() else note

    def _uses_every_square(self) -> bool:
        return len(self.field.path) == len(self.field.points)

    def _sweep_wider(self, plan: Plan, rows: Ints) -> bool:
        """Sweep at growing widths. True once the path is proved the longest."""
        bonuses = self.random.integers(1 << 16, size=len(rows))
        most = (MAX_STATES if self.timed else DEFAULT_STATES) // len(plan)
        for width in _QUICK_WIDTHS:
            started = self.clock.elapsed
            if self._sweep(plan, rows, bonuses, min(width, most)):
                return True
        seconds = self.clock.elapsed - started
        with suppress(MemoryError):  # A narrowed sweep may still fit.
            if self._sweep(plan, rows, bonuses, None):
                return True
        while True:
            # The last sweep is sized to the time that is left, since a sweep cut short finds nothing.
            affordable = 0.7 * width * (self.clock.limit - self.clock.elapsed) / max(seconds, 1e-3)
            wider = int(min(4 * width, most, affordable))
            if wider <= 1.1 * width:
                return False
            width, started = wider, self.clock.elapsed
            if self._sweep(plan, rows, bonuses, width):
                return True
            seconds = self.clock.elapsed - started

    def _sweep(self, plan: Plan, rows: Ints, bonuses: Ints, width: int | None) -> bool:
        """One sweep, narrowed to `width`, or whole. True if it proves the path the longest."""
        field = self.field
        doing = f"sweeping at width {width:,}" if width else "sweeping for a proof"

        def watch(square: int, size: int) -> None:
            self._watch(doing, square / len(plan), size)

        diagram = build_diagram(plan, width, watch) if width else whole_diagram(plan, watch)
        if diagram is None:
            return False
        found, whole = longest_path(plan, diagram, field.length + 1, width or MAX_WIDTH // 16, bonuses, watch)
        if found is not None:
            field.adopt(field.moves[rows[found]])
        return (diagram.whole and whole) or self._uses_every_square()

    def _watch(self, doing: str, fraction: float | None, size: int) -> None:
        self.clock.check()
        report(f"{self.field.length:,} moves so far, {doing}", fraction)
        self._unchecked_bytes += size
        if self._unchecked_bytes > _SPARE_BYTES // 4:
            self._unchecked_bytes = 0
            if size + _SPARE_BYTES > available_memory():
                raise MemoryError
