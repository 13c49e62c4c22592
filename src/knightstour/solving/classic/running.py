"""Runs a classic method. Solving and watching read the same signals from the same code."""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from knightstour.check.tours import checked_tour
from knightstour.model.request import Request
from knightstour.model.squares import Move, Square
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, Undecided, quoted
from knightstour.outcome.words import sentence
from knightstour.runtime.clock import Clock, report
from knightstour.solving.classic.backtracking import backtracking
from knightstour.solving.classic.events import Event
from knightstour.solving.classic.neural import neural
from knightstour.solving.classic.terrain import Failure, Run, Signal, Signals, Terrain
from knightstour.solving.classic.tie_breaks import TieBreak, check_tie_break
from knightstour.solving.classic.warnsdorff import warnsdorff

NEURAL_ATTEMPTS = 100
MAX_NEURONS = 1_000_000  # One sweep must fit well inside a second, so that a time limit holds.
_SIGNALS_A_SLICE = 256


@dataclass(frozen=True)
class Settings:
    """A method and its options, checked against each other."""

    method: str
    seed: int | None = None
    tie_break: TieBreak | None = None
    attempts: int | None = None
    merge_loops: bool = False

    def __post_init__(self) -> None:
        check_tie_break(self.tie_break)
        if self.attempts is not None and not (
            isinstance(self.attempts, int | np.integer) and self.attempts > 0
        ):
            raise InputError(f"attempts must be a whole number of at least 1, not {quoted(self.attempts)}")
        for option, given, owners in (
            ("a tie-break", self.tie_break not in (None, "random"), ("warnsdorff",)),
            ("a number of attempts", self.attempts not in (None, 1), ("warnsdorff", "neural")),
            ("merging loops", self.merge_loops, ("neural",)),
        ):
            if given and self.method not in owners:
                raise InputError(f"{option} is for the {' or '.join(owners)} method, not {self.method}")


def run_classic(
    request: Request,
    method: str,
    clock: Clock,
    seed: int | None = None,
    tie_break: TieBreak | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
) -> Tour:
    """A tour by backtracking, Warnsdorff's rule or the network.

    Only backtracking raises NoTour. The failure of a heuristic is Undecided, with its path and its work.
    """
    settings = Settings(method, seed, tie_break, attempts, merge_loops)
    check_request(request, method)
    return run_on(Terrain(request, clock), settings, Run.seeded(seed, clock))


def check_request(request: Request, method: str) -> None:
    """The methods are shown as they are known: they keep to clues and forbidden moves, and no other rule."""
    if method != "auto":
        request.refuse(f"the method {method}", "required", "symmetry", "halves", "graph")
    if method == "neural" and (set(request.board.clues) - {1} or request.has_one_way_moves):
        raise InputError(
            "the neural method makes loops, so it takes no end, no clues and no pawn's one-way moves"
        )


def run_on(terrain: Terrain, settings: Settings, run: Run) -> Tour:
    slices = _supervised(terrain, settings, run)
    try:
        while True:
            next(slices)
    except StopIteration as finished:
        tour: Tour = finished.value
        return tour


def classic_events(request: Request, settings: Settings, clock: Clock) -> Generator[Event, None, Tour]:
    """The method's events, and then its tour. It fails as `run_classic` does."""
    terrain = Terrain(request, clock)
    slices = _supervised(terrain, settings, Run.seeded(settings.seed, clock))
    while True:
        try:
            signals = next(slices)
        except StopIteration as finished:
            tour: Tour = finished.value
            return tour
        for kind, detail in signals:
            yield _event(kind, detail, terrain.squares)


def _supervised(terrain: Terrain, settings: Settings, run: Run) -> Generator[list[Signal], None, Tour]:
    """The signals a slice at a time, with a look at the clock between slices."""
    order: list[int] = []
    ending: list[Exception] = []

    def signals() -> Generator[Signal, None, None]:
        try:
            order.extend((yield from _start(terrain, settings, run)))
        except Exception as error:  # Held back until the signals before it are handed on.
            ending.append(error)

    stream = signals()
    slow_signals = settings.method == "neural" or len(terrain.graph.targets) > 64 * terrain.size
    length = 1 if slow_signals else _SIGNALS_A_SLICE
    try:
        while batch := list(itertools.islice(stream, length)):
            yield batch
            if not order and not ending:
                run.clock.check()
                report(f"{settings.method}: {describe_work(run.work)}")
        if ending:
            raise ending[0]
    except Failure as failure:
        raise _undecided(_explained(failure, run), failure.kind, terrain, run) from None
    except Undecided as stop:
        raise _undecided(f"{stop} ({describe_work(run.work)})", stop.reason.kind, terrain, run) from None
    if (start := terrain.clues.get(1, order[0])) != order[0]:  # The network's loop may begin anywhere.
        order = order[order.index(start) :] + order[: order.index(start)]
    tour = checked_tour(terrain.request, terrain.graph.squares(order), settings.method)
    tour.work = dict(run.work)
    return tour


def _start(terrain: Terrain, settings: Settings, run: Run) -> Signals:
    if settings.method == "backtracking":
        return backtracking(terrain, run, shuffle=settings.seed is not None)
    if settings.method == "warnsdorff":
        return warnsdorff(terrain, run, settings.tie_break or "random", settings.attempts or 1)
    if len(terrain.graph.targets) > 2 * MAX_NEURONS:
        raise LimitError(f"the neural method is limited to {MAX_NEURONS:,} neurons, one for each move")
    return neural(terrain, run, settings.attempts or NEURAL_ATTEMPTS, settings.merge_loops)


def describe_work(work: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in work.items())


def _explained(failure: Failure, run: Run) -> str:
    text = str(failure)
    last_of = f", in the last of {run.work['attempts']:,} attempts" if run.work["attempts"] > 1 else ""
    closed_only = " It looks for closed tours only." if failure.kind == "unsettled" else ""
    verdict = "That is the method's failure, and does not show that no tour exists."
    return f"{sentence(text)}{last_of}.{closed_only} {verdict}"


def _undecided(text: str, kind: str, terrain: Terrain, run: Run) -> Undecided:
    return Undecided(text, kind, terrain.graph.squares(run.path) if run.path else None, dict(run.work))


def _event(kind: str, detail: Any, squares: list[Square]) -> Event:
    def moves(pairs: Iterable[tuple[int, int]]) -> tuple[Move, ...]:
        return tuple((squares[a], squares[b]) for a, b in pairs)

    if kind in ("step", "back-up"):
        return Event(kind, (squares[detail],))
    if kind == "candidates":
        return Event(kind, tuple(squares[choice] for choice in detail[0]), tuple(detail[1]))
    if kind == "sweep":
        return Event(kind, added=moves(detail[0]), removed=moves(detail[1]))
    if kind == "join":
        before, after = _loop_moves(detail[0]), _loop_moves([detail[1]])
        text = f"merged {len(detail[0]):,} loops into one"
        return Event(
            kind, added=moves(sorted(after - before)), removed=moves(sorted(before - after)), text=text
        )
    return Event(kind, text=detail)


def _loop_moves(loops: list[list[int]]) -> set[tuple[int, int]]:
    return {(min(pair), max(pair)) for loop in loops for pair in itertools.pairwise([*loop, loop[0]])}
