"""How many tours there are, and the tours themselves."""

from __future__ import annotations

import hashlib
import itertools
import os
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightstour.api.inputs import BoardLike, PieceLike, make_request, whole_number
from knightstour.counting import exact
from knightstour.counting.classes import count_by_start, count_classes
from knightstour.counting.engine import Engine, Forecast, Means, forecast_sweep, prepare
from knightstour.counting.enumeration import tour_batches
from knightstour.counting.estimate import MAX_ESTIMATE_SQUARES, Estimate, estimate_tours
from knightstour.counting.forms import reduced, sweepable
from knightstour.counting.sampling import sample_tours
from knightstour.counting.store import default_memory
from knightstour.drawing.figure import Figure
from knightstour.model.board import Board
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, LimitError, quoted
from knightstour.model.graph import move_graph
from knightstour.model.request import Request
from knightstour.model.squares import SquareLike
from knightstour.model.tour import Tour, checked_tours
from knightstour.solving.auto import find_tour
from knightstour.theory.bounds import Bound, known_bounds

MAX_THREADS = 1024
MAX_SAMPLES = 10_000_000
_SIZE = re.compile(r"\s*([0-9]{1,18}(?:\.[0-9]{1,9})?)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)
Folder = str | os.PathLike[str]


def digits(number: int, grouped: bool = False) -> str:
    """A count in decimal, even past the 4,300 digits at which `str` gives up."""
    return format(Decimal(number), ",f" if grouped else "f")


@dataclass(frozen=True, eq=False)
class Count:
    """Exact counts. `directed` counts numberings, and a closed tour once in each direction.

    `undirected` is None where a start, an end or a clue fixes the direction. `classes` and `by_start`
    (a grid of Python integers) are None unless asked for.
    """

    directed: int
    undirected: int | None
    classes: int | None
    by_start: NDArray[Any] | None
    _request: Request = field(repr=False)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._request.board.shape

    def as_json(self) -> dict[str, Any]:
        counts = {"directed": self.directed, "undirected": self.undirected, "classes": self.classes}
        fields: dict[str, Any] = {"shape": list(self.shape), "closed": self._request.closed}
        fields |= {name: digits(value) for name, value in counts.items() if value is not None}
        if self.by_start is not None:
            fields["by_start"] = np.vectorize(digits, otypes=[object])(self.by_start).tolist()
        return fields

    def figure(self) -> Figure:
        if self.by_start is None:
            raise InputError("only a count by start can be drawn")
        title = f"{'Closed tours' if self._request.closed else 'Tours'} from each square"
        return Figure(self._request.board, self._request.piece, heat=self.by_start, title=title)


def _counted(request: Request, directed: int, reversible: bool = True) -> Count:
    one_way = request.piece.forward_only or request.board.size == 1
    undirected = None if request.board.clues or not reversible else directed if one_way else directed // 2
    return Count(directed, undirected, None, None, request)


def count(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    halves: bool = False,
    up_to_symmetry: bool = False,
    by_start: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: Folder | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
) -> Count:
    """Count tours exactly. The cost grows exponentially with the board's width, and linearly with its length.

    A hopeless count raises LimitError at once. `scheduler` is a Dask address or a `distributed.Client`.

    >>> count("6x6", closed=True).undirected
    9862
    """
    request = make_request(board, piece=piece, topology=topology, closed=closed, start=start, end=end)
    if halves and (up_to_symmetry or by_start):
        raise InputError("a count by halves cannot also be taken up to symmetry or by start")
    means = _means(threads, memory, checkpoint, scheduler)
    with closing(_engine(request, "halves" * bool(halves), means, time_limit)) as engine:
        if halves:
            return _counted(request, exact.count_halves(request, engine), reversible=request.closed)
        return _count(request, engine, "all", up_to_symmetry, by_start)


def _count(
    request: Request, engine: Engine, name: str, up_to_symmetry: bool, by_start: bool = False
) -> Count:
    result = _counted(request, exact.count_directed(request, engine, name))
    if up_to_symmetry:
        result = replace(result, classes=count_classes(request, result.directed, engine, name))
    return replace(result, by_start=count_by_start(request, result.directed, engine)) if by_start else result


def series(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    up_to_symmetry: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: Folder | None = None,
    scheduler: Any = None,
    time_limit: float | None = None,
) -> list[Count]:
    """The counts for every length of the board's longest side (the last, if equal), from 1 up.

    >>> [result.directed for result in series("3x8")]
    [0, 0, 0, 16, 0, 0, 104, 792]
    """
    request = make_request(board, piece=piece, topology=topology, closed=closed)
    shape, topology = request.board.shape, request.board.topology
    if request.board.holes is not None or request.board.clues:
        raise InputError("a series needs a board with no holes and no clues, since its length changes")
    exact.require_countable(request)
    axis = max(range(len(shape)), key=lambda axis: (shape[axis], axis))
    shapes = [(*shape[:axis], length, *shape[axis + 1 :]) for length in range(1, shape[axis] + 1)]
    parts = [replace(request, board=Board(part, topology=topology)) for part in shapes]
    with closing(
        _engine(request, "series", _means(threads, memory, checkpoint, scheduler), time_limit)
    ) as engine:
        # A shorter board is the start of a longer one unless a seam moves with the length.
        if request.board.wraps[axis] or request.board.twisted or request.piece.forward_only:
            # The longest goes first, so that a hopeless series is refused at once.
            return [
                _count(part, engine, f"{part.board.size} squares", up_to_symmetry) for part in parts[::-1]
            ][::-1]
        counts = list(map(_counted, parts, exact.count_prefixes(request, axis, engine)))
        for place, (part, result) in enumerate(zip(parts, counts, strict=True) if up_to_symmetry else ()):
            classes = count_classes(part, result.directed, engine, f"{part.board.size} squares")
            counts[place] = replace(result, classes=classes)
        return counts


def forecast(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = None,
) -> Forecast:
    """The states, memory, disk and time that `count` would need on this machine, without running it."""
    request = make_request(board, piece=piece, topology=topology, closed=closed, start=start, end=end)
    clock = Clock(time_limit)
    if exact.plainly_impossible(request, clock) or request.piece.forward_only:
        return Forecast(0, 0, 0, 0, 0.0)
    graph = exact.counted_graph(request, clock)
    if (form := sweepable(request, graph)) is None:
        raise InputError(f"a {request} is counted by a search, whose time cannot be forecast")
    try:
        sweep = reduced(form, prepare(form.loops, "all", clock), graph, clock)[1]
        return forecast_sweep(sweep, _means(threads, memory), clock.elapsed)
    except LimitError as limit:
        raise exact.hopeless(request, str(limit)) from None


def estimate(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    seed: int | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
) -> Estimate:
    """Estimate the directed tours, with a 95% interval.

    With a time limit it uses all of that time. Without one it does a fixed amount of work, a few seconds'
    worth on 8x8, and the same seed gives the same figures.
    """
    request = make_request(board, piece=piece, topology=topology, closed=closed, start=start, end=end)
    clock, means, seed = Clock(time_limit), _means(threads, None), whole_number(seed or 0, "the seed")
    if request.board.size < 3 or request.piece.forward_only or exact.plainly_impossible(request, clock):
        known = count(request.board, piece=piece, closed=closed).directed
        return Estimate(known, known, known, 0)
    if request.board.size > MAX_ESTIMATE_SQUARES:
        raise LimitError(f"estimates are made for boards of up to {MAX_ESTIMATE_SQUARES:,} squares")
    return estimate_tours(
        request, move_graph(request.board, request.piece, clock), clock, seed, means.threads
    )


def bounds(
    board: BoardLike, *, piece: PieceLike = "knight", topology: str | None = None, closed: bool = False
) -> list[Bound]:
    """Bounds on the undirected tours: Jaenisch's for any board, and published ones where they apply."""
    return known_bounds(make_request(board, piece=piece, topology=topology, closed=closed))


def tours(
    board: BoardLike,
    *,
    piece: PieceLike = "knight",
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    limit: int | None = None,
    sample: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Tour]:
    """The directed tours in lexicographic order of their index tuples, or `sample` uniform draws from them.

    Raises NoTour if there are none. With no start, a closed tour is read from the board's first square.

    >>> next(tours("5x5"))[:3]
    [(0, 0), (1, 2), (0, 4)]
    """
    request = make_request(board, piece=piece, topology=topology, closed=closed, start=start, end=end)
    clock, seed = Clock(time_limit), whole_number(seed or 0, "the seed")
    limit = None if limit is None else whole_number(limit, "the limit", 1, 2**62)
    if request.board.size > exact.MAX_COUNT_SQUARES:
        raise LimitError(f"tours are listed on boards of up to {exact.MAX_COUNT_SQUARES:,} squares")
    find_tour(request, clock)
    if sample is None:
        stacks = tour_batches(request, clock)
    else:
        drawn = _samples(request, whole_number(sample, "the sample size", 1, MAX_SAMPLES), seed, clock)
        stacks = (path[None] for path in drawn)
    method = "search" if sample is None else "sample"
    return itertools.islice(
        (tour for paths in stacks for tour in checked_tours(request, paths, method)), limit
    )


def _samples(request: Request, how_many: int, seed: int, clock: Clock) -> Iterator[NDArray[Any]]:
    with closing(Engine(_means(1, None), clock)) as engine:
        yield from sample_tours(request, how_many, seed, engine)


def _engine(request: Request, variant: str, means: Means, time_limit: float | None) -> Engine:
    board, piece = request.board, request.piece
    holes = None if board.holes is None else np.flatnonzero(board.holes).tolist()
    # Checkpoints store the hash of this text, so its spelling is a part of their format.
    facts = (board.shape, board.topology, holes, board.clues, piece.leaps, piece.rides, piece.forward_only)
    identity = hashlib.sha256(repr((*facts, request.closed, variant)).encode()).hexdigest()
    return Engine(means, Clock(time_limit), f"a {request}{f' ({variant})' if variant else ''}", identity)


def _means(
    threads: int | None, memory: int | str | None, checkpoint: Folder | None = None, scheduler: Any = None
) -> Means:
    if scheduler is not None and (threads, memory) != (None, None):
        raise InputError("on a cluster, set threads and memory when starting the Dask workers")
    if not isinstance(checkpoint, str | os.PathLike | None):
        raise InputError(f"a checkpoint is a folder, not {quoted(checkpoint)}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    threads = cores if threads is None else whole_number(threads, "threads", 1, MAX_THREADS)
    cap = default_memory() if memory is None else min(_parse_size(memory), default_memory(share=0.95))
    return Means(threads, cap, None if checkpoint is None else Path(checkpoint), scheduler)


def _parse_size(size: int | str) -> int:
    if not (match := _SIZE.fullmatch(str(size))):
        raise InputError(f"cannot read {quoted(size)} as an amount of memory: write it like 600MB or 2GiB")
    power = "kmgt".index(match[2].lower()) + 1 if match[2] else 0
    return int(float(match[1]) * (1024 if match[3] else 1000) ** power)
