"""How many tours there are: exactly, by length, by estimate, and at most."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, Unpack

from knightstour.api.count_options import check_together, make_resources
from knightstour.api.counts import Count, EstimatedDistribution
from knightstour.api.inputs import BoardLike, checked_seed, make_request, whole_number
from knightstour.api.keywords import RuleKeywords, TourKeywords, takes
from knightstour.api.outcomes import gathered
from knightstour.api.results import File
from knightstour.api.solving import MeasureName
from knightstour.check.rules import SymmetryName
from knightstour.counting.choice import (
    MAX_COUNT_SQUARES,
    forecast_request,
    plainly_impossible,
    require_countable,
)
from knightstour.counting.classes import check_classes_wanted, count_classes
from knightstour.counting.estimates import MAX_ESTIMATE_SQUARES, Estimate, estimate_tours
from knightstour.counting.samples import estimate_by_score
from knightstour.counting.series import long_axis, series_terms, sweep_name
from knightstour.counting.splits import count_by_move, count_by_score, count_by_start
from knightstour.counting.strips import MAX_MODULUS
from knightstour.counting.totals import count_directed, count_undirected, engine_for
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike
from knightstour.outcome.errors import InputError, LimitError
from knightstour.runtime.clock import Clock
from knightstour.sweep.engine import Engine, Forecast, Resources
from knightstour.theory.bounds import Bound, known_bounds

_SHORT_STRIP = 200  # Up to this length, an exact count is about as quick as working out the endless strip.


@takes(RuleKeywords)
def count(
    board: BoardLike,
    *,
    up_to_symmetry: bool = False,
    by_start: bool = False,
    by_move: bool = False,
    by: MeasureName | None = None,
    recurrence: bool = False,
    mod: int | None = None,
    check: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: File | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
    **rules: Unpack[RuleKeywords],
) -> Count:
    """Count tours exactly. The cost grows exponentially with the board's width, and linearly with its length.

    `by_start`, `by_move` and `by` (a measure, such as "turns") each split the count. `recurrence` finds the
    rule for every length of the longest side, and `mod` gives residues, which reach to any length.
    `check` counts again by another route, and raises AssertionError if the two disagree.
    A hopeless count raises LimitError at once. `scheduler` is a Dask address or a `distributed.Client`.

    >>> count("6x6", closed=True).undirected
    9862
    """
    request = make_request(board, **rules)
    resources = make_resources(threads, memory, checkpoint, scheduler)
    splits = {"up_to_symmetry": up_to_symmetry, "by_start": by_start, "by_move": by_move, "by": by}
    jobs = splits | {"recurrence": recurrence, "mod": mod, "check": check}
    check_together(jobs | {"checkpoint": checkpoint, "scheduler": scheduler}, str)
    if up_to_symmetry:
        check_classes_wanted(request)
    if by_start and request.halves:
        raise InputError("tours by halves cannot be counted by start: the start decides which half is first")
    clock = Clock(time_limit)
    with closing(engine_for(request, resources, clock)) as engine:

        def counted(directed: int | None = None) -> Count:
            directed = _directed(request, engine) if directed is None else directed
            result = _counted(request, directed, engine, "all", up_to_symmetry)
            return replace(result, by_start=count_by_start(request, directed, engine)) if by_start else result

        if recurrence or mod is not None:
            return _count_strip(request, engine, mod, recurrence, counted)
        if by_move:
            directed, uses = _tours_by_move(request, engine)
            return replace(counted(directed), by_move=uses)
        if by is not None:
            distribution = count_by_score(request, by, engine)
            return replace(counted(sum(distribution.values())), measure=by, distribution=distribution)
        return _checked(counted, engine) if check else counted()


def _checked(counted: Callable[[], Count], engine: Engine) -> Count:
    first, first_route = counted(), engine.used
    engine.used, engine.is_checking = set(), True
    if (second := counted()) != first:
        raise AssertionError(f"the count is {first.as_json()}, but its check gives {second.as_json()}")
    if engine.used <= first_route:
        raise InputError(f"there is only one route to this count: {', '.join(sorted(first_route))}")
    shared = ("the moves and rules as a problem on a graph", *sorted(first_route & engine.used))
    return replace(first, second_route=tuple(sorted(engine.used)), shared=shared)


def _is_long(request: Request) -> bool:
    return max(request.board.shape) > _SHORT_STRIP and request.board.size <= MAX_COUNT_SQUARES


def _directed(request: Request, engine: Engine) -> int:
    if not _is_long(request) or engine.is_checking:
        return count_directed(request, engine)
    from knightstour.counting.recurrences import long_count

    return long_count(request, engine)


def _counted(request: Request, directed: int, engine: Engine, name: str, up_to_symmetry: bool) -> Count:
    classes, split = count_classes(request, directed, engine, name) if up_to_symmetry else (None, None)
    undirected = count_undirected(request, directed, engine)
    return Count(directed, undirected, classes, None, request, by_symmetry=split)


@takes(TourKeywords)
def series(
    board: BoardLike,
    *,
    symmetry: SymmetryName | None = None,
    up_to_symmetry: bool = False,
    each: Callable[[Count], object] | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: File | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
    **rules: Unpack[TourKeywords],
) -> list[Count]:
    """The counts for every length of the board's longest side (the last, if equal), from 1 up.

    `each` is called with each count as soon as it is known. If time runs out, the Undecided that is raised
    holds the counts so far in `finished`.

    >>> [result.directed for result in series("3x8")]
    [0, 0, 0, 16, 0, 0, 104, 792]
    """
    request = make_request(board, symmetry=symmetry, **rules)
    resources, clock = make_resources(threads, memory, checkpoint, scheduler), Clock(time_limit)
    long_axis(request)
    if up_to_symmetry:
        check_classes_wanted(request)
    with closing(engine_for(request, resources, clock, "series")) as engine:
        terms = series_terms(request, engine, streams=not (up_to_symmetry or request.has_one_way_moves))
        if _is_long(request):
            from knightstour.counting.recurrences import long_series

            terms = long_series(request, engine, terms)

        def counts() -> Iterator[Count]:
            for part, directed in terms:
                yield (result := _counted(part, directed, engine, sweep_name(part), up_to_symmetry))
                if each:
                    each(result)

        return gathered(counts(), list)


@takes(RuleKeywords)
def forecast(
    board: BoardLike,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    scheduler: Any = None,
    workers: int | None = None,
    check: bool = False,
    time_limit: float | None = None,
    **rules: Unpack[RuleKeywords],
) -> Forecast:
    """The states, memory, disk and time that `count` would need on this machine, without running it.

    Where it would search instead of sweeping, there are no states, and the forecast has the search's `nodes`.
    For the cluster of a `scheduler`, or for that many `workers` with these `threads` and `memory` each, it
    also has `workers`, `traffic` and `tasks`. With `check` it is for both computations.
    """
    request = make_request(board, **rules)
    resources = make_resources(threads, memory, scheduler=scheduler, workers=workers)
    return forecast_request(request, resources, Clock(time_limit), check)


@takes(RuleKeywords)
def estimate(
    board: BoardLike,
    *,
    by: MeasureName | None = None,
    seed: int | str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    **rules: Unpack[RuleKeywords],
) -> Estimate:
    """Estimate the directed tours, with a 95% interval.

    With a time limit it uses all of that time. Without one it does a fixed amount of work, a few seconds'
    worth on 8x8, and the same seed gives the same figures. With `by`, a measure, it counts the tours exactly
    and estimates their `distribution` from uniform draws.
    """
    request = make_request(board, **rules)
    resources, clock, seed = make_resources(threads), Clock(time_limit), checked_seed(seed) or 0
    if by is not None:
        return _estimate_distribution(request, by, resources, clock, seed)
    if request.board.size < 3 or request.piece.forward_only or plainly_impossible(request, clock):
        known = count(request, threads=threads, time_limit=time_limit).directed
        return Estimate(known, known, known, 0)
    if request.board.size > MAX_ESTIMATE_SQUARES:
        raise LimitError(f"estimates are made for boards of up to {MAX_ESTIMATE_SQUARES:,} squares")
    request.refuse("an estimate, whose walks would seldom obey them,", "required", "symmetry", "halves")
    if (graph := request.graph(clock)).one_way:
        raise InputError("an estimate cannot take one-way moves")
    return estimate_tours(request, graph, clock, seed, resources.threads)


@takes(TourKeywords)
def bounds(
    board: BoardLike, *, forbid: Iterable[MoveLike] = (), **rules: Unpack[TourKeywords]
) -> list[Bound]:
    """Bounds on the undirected tours: Jaenisch's for any board, and published ones where they apply."""
    return known_bounds(make_request(board, forbid=forbid, **rules))


def _tours_by_move(request: Request, engine: Engine) -> tuple[int, dict[tuple[object, object], int]]:
    """The directed tours, and those that use each move."""
    directed, moves, uses = count_by_move(request, engine)
    public = request.board.public
    pairs = ((public(tuple(one)), public(tuple(other))) for one, other in moves.tolist())
    return directed, dict(zip(pairs, uses, strict=True))


def _estimate_distribution(
    request: Request, measure: str, resources: Resources, clock: Clock, seed: int
) -> EstimatedDistribution:
    if request.board.size > MAX_ESTIMATE_SQUARES:
        raise LimitError(f"estimates are made for boards of up to {MAX_ESTIMATE_SQUARES:,} squares")
    with closing(Engine(resources, clock)) as engine:
        total, draws, distribution = estimate_by_score(request, measure, seed, engine)
    return EstimatedDistribution(total, total, total, 0, measure, draws, distribution, request)


def _count_strip(
    request: Request, engine: Engine, modulus: int | None, recurrence: bool, exactly: Callable[[], Count]
) -> Count:
    """The count, or its residues, with the strip's recurrence if wanted. `exactly` gives the plain count."""
    from knightstour.counting.recurrences import StripCounter, strip_obstacle

    modulus = None if modulus is None else whole_number(modulus, "the modulus", 2, MAX_MODULUS)
    if modulus is None:
        require_countable(request)
        found = StripCounter(request, engine).exact_recurrence(engine)
        return replace(exactly(), recurrence=found)
    strip = None
    if recurrence or request.board.size > MAX_COUNT_SQUARES:
        strip = StripCounter(request, engine)
    elif max(request.board.shape) > _SHORT_STRIP and not strip_obstacle(request):
        with suppress(LimitError):  # The sweep takes wider boards than the endless strip does.
            strip = StripCounter(request, engine)
    if strip is None:
        whole = exactly()
        undirected = None if whole.undirected is None else whole.undirected % modulus
        return replace(whole, directed=whole.directed % modulus, undirected=undirected, modulus=modulus)
    modular = strip.modular_recurrence(modulus) if recurrence else None
    undirected = strip.count(modulus)
    directed = undirected if request.board.size == 1 else 2 * undirected % modulus
    return Count(directed, undirected, None, None, request, recurrence=modular, modulus=modulus)
