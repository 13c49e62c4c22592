"""The tours themselves: all of them in order, or uniform draws."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import closing
from typing import Unpack

from knightstour.api.count_options import make_resources
from knightstour.api.inputs import BoardLike, checked_seed, make_request, whole_number
from knightstour.api.keywords import RuleKeywords, takes
from knightstour.api.outcomes import public_reasons
from knightstour.check.tours import checked_tours
from knightstour.counting.enumeration import require_listable, tour_batches
from knightstour.counting.samples import urn_of
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.sweep.engine import Engine

MAX_SAMPLES = 10_000_000


@takes(RuleKeywords)
def tours(
    board: BoardLike,
    *,
    limit: int | None = None,
    sample: int | None = None,
    seed: int | str | None = None,
    time_limit: float | None = None,
    **rules: Unpack[RuleKeywords],
) -> Iterator[Tour]:
    """The directed tours in lexicographic order of their index tuples, or `sample` uniform draws from them.

    Raises NoTour if there are none. With no start, a closed tour is read from the board's first square.

    >>> next(tours("5x5"))[:3]
    [(0, 0), (1, 2), (0, 4)]
    """
    request, clock = make_request(board, **rules), Clock(time_limit)
    if seed is not None and sample is None:
        raise InputError("tours are listed in a fixed order, so a seed is only for a sample")
    seed = checked_seed(seed) or 0
    limit = None if limit is None else whole_number(limit, "the limit", 1, 2**62)
    sample = None if sample is None else whole_number(sample, "the sample size", 1, MAX_SAMPLES)
    with public_reasons(request):
        require_listable(request, clock)
    stacks = tour_batches(request, clock) if sample is None else _samples(request, sample, seed, clock)
    method = "search" if sample is None else "sample"
    return itertools.islice(
        (tour for paths in stacks for tour in checked_tours(request, paths, method)), limit
    )


def _samples(request: Request, how_many: int, seed: int, clock: Clock) -> Iterator[Ints]:
    with closing(Engine(make_resources(), clock)) as engine, urn_of(request, seed, engine) as urn:
        yield from (path[None] for path in urn.draw(how_many))
