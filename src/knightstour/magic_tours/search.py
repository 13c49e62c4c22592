"""Which search a board gets, and the sorting of what it finds into classes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from knightstour.check.measures import line_sums, step_grid
from knightstour.check.tours import checked_tour
from knightstour.magic_tours.reasons import reason_against
from knightstour.model.graph import MoveGraph
from knightstour.model.piece import KNIGHT
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.reduce.symmetries import symmetries
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report

MAX_MAGIC_SQUARES = 2_500
MAX_MAGIC_TOURS = 10_000
_CHAINS_A_TURN = 32
INTERRUPTED = "the search was interrupted"


def magic_tours(
    request: Request, clock: Clock, full: bool, limit: int | None, seed: int
) -> tuple[list[Tour], str]:
    """One or more checked tours, and why there may be others: the empty string if there are none."""
    _require_searchable(request, full, limit)
    limit = limit or MAX_MAGIC_TOURS
    graph = request.graph(clock)
    classes = _Classes(request, graph, full)
    method, paths, note = _choose_search(request, graph, classes.starts(), full, np.random.default_rng(seed))
    try:
        for path in paths:
            if path is not None:
                classes.add(path, method)
            if len(classes.tours) >= limit:
                return classes.tours[:limit], f"the search stopped at the limit of {limit:,}"
            report(f"{len(classes.tours):,} found by {method}")
            clock.check()
    except (Undecided, KeyboardInterrupt) as stop:
        if not classes.tours:
            raise
        return classes.tours, stop.reason.text if isinstance(stop, Undecided) else INTERRUPTED
    if classes.tours:
        return classes.tours, note
    if note:
        raise Undecided(f"none was found: {note}", "gave-up")
    kind = "fully magic" if full else "semi-magic"
    raise NoTour(Reason("exhaustive", f"a complete search found no {kind} {request}"), request)


def _require_searchable(request: Request, full: bool, limit: int | None) -> None:
    board = request.board
    request.refuse("the search for magic tours", "required", "forbidden", "symmetry", "halves", "graph")
    if len(board.shape) != 2:
        raise InputError(f"the search for magic tours needs a board with two sides, not the {board}")
    if board.clues:
        raise InputError("the search for magic tours takes no clues: give a board of squares and holes only")
    if full and board.shape[0] != board.shape[1]:
        raise InputError(f"a fully magic tour needs two diagonals, and the {board} is not square")
    if limit is not None and limit > MAX_MAGIC_TOURS:
        raise LimitError(f"a search returns at most {MAX_MAGIC_TOURS:,} magic tours, not {limit:,}")
    if reason := reason_against(request, full):
        raise NoTour(reason, request)
    if board.size > MAX_MAGIC_SQUARES:
        raise LimitError(
            f"the {board} has {board.size:,} squares, and the limit for a magic tour is {MAX_MAGIC_SQUARES:,}"
        )


def _choose_search(
    request: Request, graph: MoveGraph, starts: Ints, full: bool, random: np.random.Generator
) -> tuple[str, Iterator[Ints | None], str]:
    """The name of a search, its paths, and what it leaves open when it runs to its end."""
    from knightstour.magic_tours.chains import by_chains
    from knightstour.magic_tours.quartes import QuarteSearch
    from knightstour.magic_tours.steps import by_steps

    board = request.board
    in_blocks = board.holes is None and all(side % 4 == 0 and side >= 8 for side in board.shape)
    if request.piece != KNIGHT or not in_blocks:
        return "backtracking", by_steps(graph, starts, full, random), ""
    search = QuarteSearch(graph, starts)
    if board.shape == (8, 8):
        note = "the search by quartes is finished, and it does not reach every magic tour"
        return "quartes", search.run(random), note

    def by_turns() -> Iterator[Ints | None]:
        chains = by_chains(graph.number, random)
        while True:
            for _ in range(0 if request.closed else _CHAINS_A_TURN):  # No chain is known to close.
                yield from _until_a_pause(chains)
            # On a large board a bad opening is never undone, so this search starts afresh each turn.
            yield from _until_a_pause(search.run(random))

    return "quartes", by_turns(), ""


def _until_a_pause(paths: Iterator[Ints | None]) -> Iterator[Ints | None]:
    yield from itertools.takewhile(lambda path: path is not None, paths)
    yield None


class _Classes:
    """The tours found, one of each class under reversal and the turns and reflections that suit the board."""

    def __init__(self, request: Request, graph: MoveGraph, full: bool) -> None:
        self.request = request
        self.graph = graph
        self.full = full
        self.tours: list[Tour] = []
        self._seen: set[bytes] = set()
        self._symmetries = np.array([symmetry.image for symmetry in symmetries(graph)], np.int16)

    def starts(self) -> Ints:
        """One square of each kind."""
        return np.unique(self._symmetries.min(axis=0))

    def add(self, path: Ints, method: str) -> None:
        """Take a semi-magic path, and if it is closed, every other magic numbering of the same loop."""
        closed = len(path) >= 3 and path[0] in self.graph[path[-1]]
        if self.request.closed and not closed:
            return
        for shift in self._semi_magic_shifts(path) if closed else [0]:
            self._add_numbering(np.roll(path, -shift), method)

    def _semi_magic_shifts(self, path: Ints) -> list[int]:
        # Moving the start on by one takes 1 from every step, and gives the whole length to the old start.
        agree = np.ones(len(path), bool)
        for lines in self.graph.squares(path).T:
            passed = np.cumsum(lines[:, None] == np.arange(lines.max() + 1), axis=0)
            changes = len(path) * passed - np.outer(np.arange(1, len(path) + 1), passed[-1])
            agree &= ~changes.any(axis=1)
        return sorted(((np.flatnonzero(agree) + 1) % len(path)).tolist())

    def _add_numbering(self, path: Ints, method: str) -> None:
        squares = self.graph.squares(path)
        kind = line_sums(step_grid(self.request.board, squares)).magic
        if kind == "none":
            raise AssertionError(f"{method} gave a {self.request} that is not magic. Please report this.")
        if self.full and kind != "full":
            return
        name = min(way.tobytes() for image in self._symmetries[:, path] for way in (image, image[::-1]))
        if name not in self._seen:
            self._seen.add(name)
            self.tours.append(checked_tour(self.request, squares, method))
