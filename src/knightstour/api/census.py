"""Counts that say more than a total: by move, by a measure, modulo a number, and as a recurrence."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, replace

from knightstour.api.count_options import check_together
from knightstour.api.counts import Count, EstimatedDistribution
from knightstour.api.inputs import whole_number
from knightstour.counting import exact
from knightstour.counting.classes import check_classes_wanted
from knightstour.counting.distributions import estimate_by_score
from knightstour.counting.enumeration import MAX_COUNT_SQUARES
from knightstour.counting.estimate import MAX_ESTIMATE_SQUARES
from knightstour.counting.moves import count_by_move
from knightstour.counting.strips import MAX_MODULUS
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError
from knightstour.runtime.clock import Clock
from knightstour.sweep.engine import Engine, Resources

_SHORT_STRIP = 200  # Up to this length, an exact count is about as quick as working out the endless strip.


@dataclass(frozen=True)
class Extras:
    """What is wanted beyond the totals, by the names of `count`'s keywords."""

    up_to_symmetry: bool = False
    by_start: bool = False
    by_move: bool = False
    by: str | None = None
    recurrence: bool = False
    mod: int | None = None

    def check(self, request: Request, resources: Resources) -> None:
        """Raise InputError, before any counting, unless these go together and suit the request."""
        options = asdict(self) | {"checkpoint": resources.folder, "scheduler": resources.scheduler}
        check_together(options, str)
        if self.up_to_symmetry:
            check_classes_wanted(request)
        if self.by_start and request.halves:
            raise InputError(
                "tours by halves cannot be counted by start: the start decides which half is first"
            )


NO_EXTRAS = Extras()


def tours_by_move(request: Request, engine: Engine) -> tuple[int, dict[tuple[object, object], int]]:
    """The directed tours, and those that use each move."""
    directed, moves, uses = count_by_move(request, engine)
    public = request.board.public
    pairs = ((public(tuple(one)), public(tuple(other))) for one, other in moves.tolist())
    return directed, dict(zip(pairs, uses, strict=True))


def estimate_distribution(
    request: Request, measure: str, resources: Resources, clock: Clock, seed: int
) -> EstimatedDistribution:
    if request.board.size > MAX_ESTIMATE_SQUARES:
        raise LimitError(f"estimates are made for boards of up to {MAX_ESTIMATE_SQUARES:,} squares")
    with closing(Engine(resources, clock)) as engine:
        total, draws, distribution = estimate_by_score(request, measure, seed, engine)
    return EstimatedDistribution(total, total, total, 0, measure, draws, distribution, request)


def count_strip(
    request: Request, engine: Engine, modulus: int | None, recurrence: bool, exactly: Callable[[], Count]
) -> Count:
    """The count, or its residues, with the strip's recurrence if wanted. `exactly` gives the plain count."""
    from knightstour.counting.recurrences import StripCounter, strip_obstacle

    modulus = None if modulus is None else whole_number(modulus, "the modulus", 2, MAX_MODULUS)
    if modulus is None:
        exact.require_countable(request)
        found = StripCounter(request, engine.clock).exact_recurrence(engine)
        return replace(exactly(), recurrence=found)
    strip = None
    if recurrence or request.board.size > MAX_COUNT_SQUARES:
        strip = StripCounter(request, engine.clock)
    elif max(request.board.shape) > _SHORT_STRIP and not strip_obstacle(request):
        with suppress(LimitError):  # The sweep takes wider boards than the endless strip does.
            strip = StripCounter(request, engine.clock)
    if strip is None:
        whole = exactly()
        undirected = None if whole.undirected is None else whole.undirected % modulus
        return replace(whole, directed=whole.directed % modulus, undirected=undirected, modulus=modulus)
    modular = strip.modular_recurrence(modulus) if recurrence else None
    undirected = strip.count(modulus)
    directed = undirected if request.board.size == 1 else 2 * undirected % modulus
    return Count(directed, undirected, None, None, request, recurrence=modular, modulus=modulus)
