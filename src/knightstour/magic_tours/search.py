"""Which search a board gets, and what its end allows one to say."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from knightstour.check.tours import checked_tour
from knightstour.magic_tours.problem import MAX_MAGIC_TOURS, MagicProblem
from knightstour.magic_tours.reasons import NONE_FULLY_MAGIC, reason_against
from knightstour.model.piece import KNIGHT
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, NoTour, Undecided
from knightstour.outcome.reason import Reason
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report

if TYPE_CHECKING:
    from knightstour.sweep.engine import Resources

MAX_MAGIC_SQUARES = 2_500
_CHAINS_A_TURN = 32
_STARTS_A_TURN = 16
_HALVES_A_START = 500


@dataclass
class MagicFindings:
    tours: list[Tour] = field(default_factory=list)
    note: str = ""  # Why there may be others.
    totals: dict[str, Any] = field(default_factory=dict)  # Those of a census.
    stop: Undecided | KeyboardInterrupt | None = None

    def stop_at(self, stop: Undecided | KeyboardInterrupt, how_far: str = "") -> None:
        if isinstance(stop, Undecided):
            self.note = stop.reason.text + how_far
            self.stop = Undecided(self.note, stop.reason.kind)
        else:
            self.stop, self.note = stop, f"the search was interrupted{how_far}"


def posed(request: Request, clock: Clock, lines: str, full: bool) -> MagicProblem:
    """Raises NoTour if arithmetic rules every tour out."""
    board = request.board
    request.refuse("the search for magic tours", "required", "forbidden", "symmetry", "halves", "graph")
    if len(board.shape) != 2:
        raise InputError(f"the search for magic tours needs a board with two sides, not the {board}")
    if board.clues:
        raise InputError("the search for magic tours takes no clues: give a board of squares and holes only")
    if full and board.shape[0] != board.shape[1]:
        raise InputError(f"a fully magic tour needs two diagonals, and the {board} is not square")
    if full and lines != "both":
        raise InputError(f"a fully magic tour has one sum on all its lines, not only on its {lines}")
    if reason := reason_against(request, lines):
        raise NoTour(reason, request)
    if board.size > MAX_MAGIC_SQUARES:
        raise LimitError(
            f"the {board} has {board.size:,} squares, and the limit for a magic tour is {MAX_MAGIC_SQUARES:,}"
        )
    return MagicProblem(request, request.graph(clock), lines, full)


def first_tours(problem: MagicProblem, clock: Clock, limit: int, seed: int) -> MagicFindings:
    """One or more tours, by the quickest way to them, in an order that only the seed decides."""
    if problem.full and problem.is_chessboard:
        raise NoTour(NONE_FULLY_MAGIC, problem.request)
    method, paths, note = _choose_search(problem, np.random.default_rng(seed))
    found, seen = MagicFindings(note=note), set()
    try:
        for path in paths:
            if path is not None and (numberings := problem.numberings(path)) and numberings[0] not in seen:
                seen.add(numberings[0])
                shown = path.tolist() if tuple(path) in numberings else list(numberings[0])
                found.tours.append(checked_tour(problem.request, problem.graph.squares(shown), method))
            if len(seen) == limit:
                return MagicFindings(found.tours, f"the search stopped at the limit of {limit:,}")
            report(f"{len(seen):,} found by {method}")
            clock.check()
    except (Undecided, KeyboardInterrupt) as stop:
        found.stop_at(stop)
    return _unless_empty(found, problem)


def every_tour(problem: MagicProblem, clock: Clock, resources: Resources, job: str) -> MagicFindings:
    """The complete search. Only the job `all` gives tours, and so only it fails if there are none."""
    from knightstour.magic_tours.census import Census

    census, found = Census(problem, keep=job == "all"), MagicFindings()
    try:
        census.take(resources, clock)
    except (Undecided, KeyboardInterrupt) as stop:
        found.stop_at(stop, f", {census.share_done}")
    found.totals = dict(zip(("classes", "numberings"), census.totals(), strict=True))
    found.totals |= {"pieces": census.pieces, "pieces_done": census.done, "seconds_left": census.seconds_left}
    if job != "all":
        return found
    paths = census.paths()
    if len(paths) > MAX_MAGIC_TOURS:
        found.note = f"the search stopped at the limit of {MAX_MAGIC_TOURS:,}"
    for path in paths[:MAX_MAGIC_TOURS]:
        found.tours.append(checked_tour(problem.request, problem.graph.squares(path), "narrowing"))
    return _unless_empty(found, problem)


def _unless_empty(found: MagicFindings, problem: MagicProblem) -> MagicFindings:
    if found.tours:
        return found
    if found.stop:
        raise found.stop
    if found.note:
        raise Undecided(f"none was found: {found.note}", "gave-up")
    raise NoTour(Reason("exhaustive", f"a complete search found no {problem}"), problem.request)


def _choose_search(
    problem: MagicProblem, random: np.random.Generator
) -> tuple[str, Iterator[Ints | None], str]:
    """The name of a search, its paths, and what it leaves open when it runs to its end."""
    request, graph, board = problem.request, problem.graph, problem.request.board
    in_blocks = board.holes is None and all(side % 4 == 0 and side >= 8 for side in board.shape)
    if request.piece != KNIGHT or not in_blocks:
        from knightstour.magic_tours.openings import ByOpenings

        pieces = ByOpenings(problem)
        by_piece = map(pieces.paths, random.permutation(len(pieces)).tolist())
        return "narrowing", itertools.chain.from_iterable(by_piece), ""

    from knightstour.magic_tours.chains import by_chains
    from knightstour.magic_tours.quartes import QuarteSearch, unfolded

    def by_turns() -> Iterator[Ints | None]:
        chains = by_chains(graph.number, random)
        while True:
            for _ in range(0 if request.closed else _CHAINS_A_TURN):  # No chain is known to close.
                yield from _until_a_pause(chains)
            for start in random.choice(len(graph), (_STARTS_A_TURN, 1)):  # A bad opening is never undone.
                halves = _until_a_pause(QuarteSearch(graph, start, folded=True).run(random))
                yield from unfolded(itertools.islice(halves, _HALVES_A_START), graph)
                yield None

    starts = np.unique(problem.symmetries.min(axis=0))  # One square of each kind.
    paths = QuarteSearch(graph, starts).run(random) if board.shape == (8, 8) else by_turns()
    note = "the search by quartes is finished, and it does not reach every magic tour"
    return "quartes", _with_renumberings(paths, problem), note


def _until_a_pause(paths: Iterator[Ints | None]) -> Iterator[Ints | None]:
    yield from itertools.takewhile(lambda path: path is not None, paths)
    yield None


def _with_renumberings(paths: Iterator[Ints | None], problem: MagicProblem) -> Iterator[Ints | None]:
    """After each semi-magic loop, every other such numbering of it."""
    for path in paths:
        yield path
        if path is not None and path[0] in problem.graph[path[-1]]:
            # Moving the start on by one takes 1 from every step, and gives the whole length to the old start.
            agree = np.ones(len(path), bool)
            for lines in problem.graph.squares(path).T:
                passed = np.cumsum(lines[:, None] == np.arange(lines.max() + 1), axis=0)
                changes = len(path) * passed - np.outer(np.arange(1, len(path) + 1), passed[-1])
                agree &= ~changes.any(axis=1)
            yield from (np.roll(path, -1 - last) for last in np.flatnonzero(agree[:-1]))
