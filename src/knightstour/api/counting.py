"""How many tours there are: exactly, by length, by estimate, and at most."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any, Unpack

from knightstour.api import census
from knightstour.api.census import NO_EXTRAS, Extras
from knightstour.api.counts import Count
from knightstour.api.inputs import (
    DEFAULT_PIECE,
    BoardKeywords,
    BoardLike,
    PieceLike,
    make_request,
    whole_number,
)
from knightstour.api.machine import Folder, make_resources
from knightstour.api.solving import MeasureName
from knightstour.check.rules import SymmetryName
from knightstour.counting import exact
from knightstour.counting.classes import check_classes_wanted, count_by_start, count_classes
from knightstour.counting.distributions import count_by_score
from knightstour.counting.estimate import MAX_ESTIMATE_SQUARES, Estimate, estimate_tours
from knightstour.counting.identity import engine_for
from knightstour.counting.methods import forecast_request
from knightstour.counting.series import long_axis, series_terms, sweep_name
from knightstour.model.board import TopologyName
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, SquareLike
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.runtime.clock import Clock
from knightstour.sweep.engine import Engine, Forecast, Resources
from knightstour.theory.bounds import Bound, known_bounds


def count(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    symmetry: SymmetryName | None = None,
    halves: bool = False,
    up_to_symmetry: bool = False,
    by_start: bool = False,
    by_move: bool = False,
    by: MeasureName | None = None,
    recurrence: bool = False,
    mod: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: Folder | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
    **on_board: Unpack[BoardKeywords],
) -> Count:
    """Count tours exactly. The cost grows exponentially with the board's width, and linearly with its length.

    `by_start`, `by_move` and `by` (a measure, such as "turns") each split the count. `recurrence` finds the
    rule for every length of the longest side, and `mod` gives residues, which reach to any length.
    A hopeless count raises LimitError at once. `scheduler` is a Dask address or a `distributed.Client`.

    >>> count("6x6", closed=True).undirected
    9862
    """
    request = make_request(
        board, piece=piece, topology=topology, closed=closed, start=start, end=end,
        require=require, forbid=forbid, symmetry=symmetry, halves=halves, **on_board,
    )  # fmt: skip
    resources = make_resources(threads, memory, checkpoint, scheduler)
    extras = Extras(up_to_symmetry, by_start, by_move, by, recurrence, mod)
    return count_request(request, resources, Clock(time_limit), extras)


def count_request(request: Request, resources: Resources, clock: Clock, extras: Extras = NO_EXTRAS) -> Count:
    extras.check(request, resources)
    with closing(engine_for(request, resources, clock)) as engine:

        def counted(directed: int | None = None) -> Count:
            directed = exact.count_directed(request, engine) if directed is None else directed
            return _counted(request, directed, engine, "all", extras.up_to_symmetry)

        if extras.recurrence or extras.mod is not None:
            return census.count_strip(request, engine, extras.mod, extras.recurrence, counted)
        if extras.by_move:
            directed, by_move = census.tours_by_move(request, engine)
            return replace(counted(directed), by_move=by_move)
        if extras.by is not None:
            distribution = count_by_score(request, extras.by, engine)
            return replace(counted(sum(distribution.values())), measure=extras.by, distribution=distribution)
        result = counted()
        if extras.by_start:
            return replace(result, by_start=count_by_start(request, result.directed, engine))
        return result


def _counted(request: Request, directed: int, engine: Engine, name: str, up_to_symmetry: bool) -> Count:
    classes, split = count_classes(request, directed, engine, name) if up_to_symmetry else (None, None)
    undirected = exact.count_undirected(request, directed, engine)
    return Count(directed, undirected, classes, None, request, by_symmetry=split)


def series(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    symmetry: SymmetryName | None = None,
    up_to_symmetry: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: Folder | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
    **on_board: Unpack[BoardKeywords],
) -> list[Count]:
    """The counts for every length of the board's longest side (the last, if equal), from 1 up.

    If time runs out, the Undecided that is raised holds the counts so far in `finished`.

    >>> [result.directed for result in series("3x8")]
    [0, 0, 0, 16, 0, 0, 104, 792]
    """
    request = make_request(
        board, piece=piece, topology=topology, closed=closed, symmetry=symmetry, **on_board
    )
    resources = make_resources(threads, memory, checkpoint, scheduler)
    finished: list[Count] = []
    try:
        for result in series_of(request, resources, Clock(time_limit), up_to_symmetry):
            finished.append(result)
    except Undecided as stop:
        stop.finished = finished
        raise
    return finished


def series_of(
    request: Request, resources: Resources, clock: Clock, up_to_symmetry: bool = False
) -> Iterator[Count]:
    long_axis(request)
    if up_to_symmetry:
        check_classes_wanted(request)
    with closing(engine_for(request, resources, clock, "series")) as engine:
        for part, directed in series_terms(request, engine):
            yield _counted(part, directed, engine, sweep_name(part), up_to_symmetry)


def forecast(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = None,
    **on_board: Unpack[BoardKeywords],
) -> Forecast:
    """The states, memory, disk and time that `count` would need on this machine, without running it.

    Where it would search instead of sweeping, there are no states, and the forecast has the search's `nodes`.
    """
    request = make_request(
        board,
        piece=piece,
        topology=topology,
        closed=closed,
        start=start,
        end=end,
        require=require,
        forbid=forbid,
        **on_board,
    )
    return forecast_request(request, make_resources(threads, memory), Clock(time_limit))


def estimate(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    symmetry: SymmetryName | None = None,
    halves: bool = False,
    by: MeasureName | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    **on_board: Unpack[BoardKeywords],
) -> Estimate:
    """Estimate the directed tours, with a 95% interval.

    With a time limit it uses all of that time. Without one it does a fixed amount of work, a few seconds'
    worth on 8x8, and the same seed gives the same figures. With `by`, a measure, it counts the tours exactly
    and estimates their `distribution` from uniform draws.
    """
    request = make_request(
        board,
        piece=piece,
        topology=topology,
        closed=closed,
        start=start,
        end=end,
        require=require,
        forbid=forbid,
        symmetry=symmetry,
        halves=halves,
        **on_board,
    )
    return estimate_request(request, make_resources(threads), Clock(time_limit), seed, by)


def estimate_request(
    request: Request, resources: Resources, clock: Clock, seed: int | None = None, by: str | None = None
) -> Estimate:
    seed = whole_number(seed or 0, "the seed")
    if by is not None:
        return census.estimate_distribution(request, by, resources, clock, seed)
    if request.board.size < 3 or request.piece.forward_only or exact.plainly_impossible(request, clock):
        known = count_request(request, resources, clock).directed
        return Estimate(known, known, known, 0)
    if request.board.size > MAX_ESTIMATE_SQUARES:
        raise LimitError(f"estimates are made for boards of up to {MAX_ESTIMATE_SQUARES:,} squares")
    request.refuse("an estimate, whose walks would seldom obey them,", "required", "symmetry", "halves")
    if (graph := request.graph(clock)).one_way:
        raise InputError("an estimate cannot take one-way moves")
    return estimate_tours(request, graph, clock, seed, resources.threads)


def bounds(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    **on_board: Unpack[BoardKeywords],
) -> list[Bound]:
    """Bounds on the undirected tours: Jaenisch's for any board, and published ones where they apply."""
    return known_bounds(make_request(board, piece=piece, topology=topology, closed=closed, **on_board))
