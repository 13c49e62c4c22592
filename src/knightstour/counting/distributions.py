"""How a measure is spread over the tours: exactly where they can be gone through, or else from draws."""

import itertools
import math
from collections import Counter
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from knightstour.counting.choice import MOST_NODES
from knightstour.counting.exact import counted_graph, plainly_impossible
from knightstour.counting.methods import count_if_few
from knightstour.counting.sampling import urn_of
from knightstour.counting.scores import exact_distribution, scores_of, search_nodes
from knightstour.model.request import Request
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import LimitError, Undecided
from knightstour.solving.best.scoring import check_measurable, scoring_pairs
from knightstour.sweep.engine import Engine

DRAWS = 20_000
_SCORED_AT_ONCE = 250
_Z = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    """Directed tours, with a 95% interval."""

    estimate: int
    low: int
    high: int


def count_by_score(request: Request, measure: str, engine: Engine) -> dict[int, int]:
    """The directed tours with each score. Raises LimitError at once if there are too many to go through."""
    check_measurable(request.board, measure)
    nodes = search_nodes(request, engine.clock)
    if nodes is None:
        count_if_few(request, engine, "a distribution")
    elif not nodes <= MOST_NODES:
        raise LimitError(
            f"an exact distribution goes through every tour, and there are too many "
            f"{request.describe(plural=True)}",
            Advice("Where the tours can be counted, {} draws from them instead", "estimate"),
        )
    return exact_distribution(request, measure, engine.clock, engine.resources.threads)


def estimate_by_score(
    request: Request, measure: str, seed: int, engine: Engine
) -> tuple[int, int, dict[int, Interval]]:
    """The exact number of directed tours, the number of draws, and an interval for each score that was seen.

    With no time limit, a fixed number of draws; with one, as many as fit.
    """
    check_measurable(request.board, measure)
    clock = engine.clock
    if plainly_impossible(request, clock):
        return 0, 0, {}
    graph, seen = counted_graph(request, clock), Counter[int]()
    pairs = scoring_pairs(graph, measure, clock)
    with urn_of(request, seed, engine) as urn:
        try:
            # Draws come a round at a time, and those of a round take the same time whatever their scores.
            while urn.total and (not seen or clock.limit < math.inf):
                draws = urn.draw(DRAWS if clock.limit == math.inf else min(DRAWS, 1000 + seen.total()))
                while batch := list(itertools.islice(draws, _SCORED_AT_ONCE)):
                    clock.check()
                    seen.update(scores_of(request, graph, pairs, np.array(batch)))
        except Undecided:
            if not seen:
                raise
    draws_made = seen.total()
    return (
        urn.total,
        draws_made,
        {score: _wilson(seen[score], draws_made, urn.total) for score in sorted(seen)},
    )


def _wilson(hits: int, draws: int, total: int) -> Interval:
    """Wilson's interval for a share, times the total. Unlike the plain one, it suits rare scores too."""
    centre = (hits + _Z**2 / 2) / (draws + _Z**2)
    margin = _Z * math.sqrt(hits * (draws - hits) / draws + _Z**2 / 4) / (draws + _Z**2)
    high = total if hits == draws else math.ceil(total * Fraction(centre + margin))
    low = max(1, math.floor(total * Fraction(centre - margin)))
    return Interval(max(1, round(Fraction(total * hits, draws))), low, high)
