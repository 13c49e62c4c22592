"""The order of work: a whole sweep if it fits, else ever wider rounds of narrowed sweeps and windows."""

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from knightstour.check.legality import legal_moves
from knightstour.check.uncrossed import uncrossed_fault
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.outcome.reason import Reason
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.machine import available_memory
from knightstour.uncrossed_paths.diagram import MAX_WIDTH, Diagram, Watch, build_diagram, whole_diagram
from knightstour.uncrossed_paths.joining import longest_path
from knightstour.uncrossed_paths.plan import PathPlan, make_plan
from knightstour.uncrossed_paths.windows import Field, Redrawer

MAX_UNCROSSED_SQUARES = 10_000
MAX_UNCROSSED_DIRECTIONS = 60  # A square's choices are bits of one word, two for each move onward.

MAX_STATES = 160_000_000  # In one diagram, at about 17 bytes each.

# With no time limit: the rounds, the states in a narrowed sweep, and the windows of a round.
DEFAULT_ROUNDS = 8
DEFAULT_STATES = 8_000_000
DEFAULT_WINDOWS = 80

_QUICK_STATES = 30_000_000  # A proof this small is tried before the first round.
_SWEEP_WIDTH, _WINDOW_WIDTH = 1 << 14, 1 << 10  # In the first round.
_SPARE_BYTES = 1 << 27
INTERRUPTED = Reason("interrupted", "the search was interrupted")
_TOO_LARGE = Reason("gave-up", "the board is too large for a whole sweep")
_SHORT_OF_MEMORY = Reason("memory", "memory ran short")


def longest_uncrossed(request: Request, clock: Clock, seed: int) -> tuple[Ints, str]:
    """A checked path, and why it is not proved the longest: the empty string if it is."""
    _require_supported(request)
    field, unproved = Field(request), None
    if len(field.moves) and not (request.closed and field.one_way):
        try:
            unproved = _Rounds(field, clock, seed).run()
        except Undecided as stop:
            unproved = stop.reason
        except MemoryError:
            unproved = _SHORT_OF_MEMORY
        except KeyboardInterrupt:
            if not len(field.best_path):
                raise
            unproved = INTERRUPTED
    path = field.points[field.best_path]
    if field.one_way and not legal_moves(request.board, request.piece, path[:-1], path[1:]).all():
        path = path[::-1]  # The search pays no heed to direction.
    if fault := uncrossed_fault(request, path):
        raise AssertionError(f"a wrong uncrossed path on the {request.board}: {fault}. Please report this.")
    if unproved and not len(path):
        raise Undecided(f"no closed uncrossed path was found, and {unproved.text}", unproved.kind)
    return path, unproved.text if unproved else ""


def _require_supported(request: Request) -> None:
    board = request.board
    request.refuse("the search for an uncrossed path", "required", "symmetry", "halves", "graph")
    if request.piece.rides:  # Only its shortest moves are searched, and without one a longer may be needed.
        request.refuse(f"the search for the {request.piece}'s uncrossed path", "forbidden")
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


class _Rounds:
    def __init__(self, field: Field, clock: Clock, seed: int) -> None:
        self.field = field
        self.clock = clock
        self.random = np.random.default_rng(seed)
        self.timed = math.isfinite(clock.limit)
        self.bonuses = self.random.integers(1 << 16, size=len(field.moves))
        self.unproved = _TOO_LARGE
        points = field.points * self.random.choice([-1, 1], 2)  # The seed picks the corner to sweep from.
        plans = [make_plan(points[:, axes], field.moves, field.closed) for axes in ([0, 1], [1, 0])]
        self.plan = min(filter(None, plans), key=lambda plan: plan.moves_ahead, default=None)
        self._unchecked_bytes = 0

    def run(self) -> Reason | None:
        """Improve the field's path. Returns why there is no proof, or None."""
        if self._sweep(64) or self._sweep(1024) or self._prove(_QUICK_STATES):
            return None
        field = self.field
        for done in itertools.count() if self.timed else range(DEFAULT_ROUNDS):
            if done % 2 == 0 and self._sweep(_SWEEP_WIDTH << done // 2):
                return None
            if self._redraw(_WINDOW_WIDTH * (1 + done // 4)):
                field.start_again(int(self.random.integers(len(field.moves))))
            if field.is_full or (done == 0 and self._prove(MAX_STATES)):
                return None
        return self.unproved

    def _redraw(self, width: int) -> bool:
        """Improve the path in hand by windows. True if it is stuck."""
        redrawer = Redrawer(self.field, width, self.random, self._watcher("redrawing windows", None))
        return redrawer.redraw_until_stuck(math.inf if self.timed else DEFAULT_WINDOWS)

    def _sweep(self, width: int) -> bool:
        """Sweep the board, narrowed to that many states a square. True if that is a proof."""
        if self.plan is None:
            return False
        most = (MAX_STATES if self.timed else DEFAULT_STATES) // len(self.plan)
        if width >= 2 * most:
            return False  # The sweep before this one was already as wide as is allowed.
        width = min(width, most)
        watch = self._watcher(f"sweeping at width {width:,}", len(self.plan))
        with self._surviving_a_shortage():
            return self._join(self.plan, build_diagram(self.plan, width, watch), width, watch)
        return False

    def _prove(self, most: int) -> bool:
        """Sweep the board whole, if it takes at most that many states. True if that is a proof."""
        if self.plan is not None:
            watch = self._watcher("sweeping for a proof", len(self.plan))
            with self._surviving_a_shortage():
                diagram = whole_diagram(self.plan, most, watch)
                return diagram is not None and self._join(self.plan, diagram, MAX_WIDTH // 16, watch)
        return False

    def _join(self, plan: PathPlan, diagram: Diagram, width: int, watch: Watch) -> bool:
        field = self.field
        found, whole = longest_path(plan, diagram, field.best_length + 1, width, self.bonuses, watch)
        if found is not None:
            field.adopt(field.moves[found])
        return (diagram.whole and whole) or field.is_full

    @contextmanager
    def _surviving_a_shortage(self) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            self.unproved = _SHORT_OF_MEMORY

    def _watcher(self, doing: str, squares: int | None) -> Watch:
        def watch(square: int, size: int) -> None:
            self.clock.check()
            report(f"{self.field.best_length:,} moves so far, {doing}", square / squares if squares else None)
            self._unchecked_bytes += size
            if self._unchecked_bytes > _SPARE_BYTES // 4:
                self._unchecked_bytes = 0
                if size + _SPARE_BYTES > available_memory():
                    raise MemoryError

        return watch
