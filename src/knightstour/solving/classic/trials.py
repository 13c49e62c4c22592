"""Many runs of one method on one board."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.runtime.clock import Clock, progress, report
from knightstour.solving.auto import construct, find_tour
from knightstour.solving.classic.running import Settings, check_request, run_on
from knightstour.solving.classic.terrain import Run, Terrain
from knightstour.solving.classic.tie_breaks import BrokenTieBreak
from knightstour.solving.tiles.building import no_blocks
from knightstour.solving.ways import possible_starts

# The counter that says how hard each method worked.
WORK_UNITS = {"backtracking": "nodes", "warnsdorff": "steps", "neural": "sweeps"}


@dataclass(frozen=True)
class Score:
    """How a method did. `seconds` and `work` are totals over all the trials.

    `tie_break` is the name of the one that was asked for, and `starts` how many first squares were tried.
    `error` says how a tie-break of the user's own first failed.
    """

    method: str
    shape: tuple[int, ...]
    trials: int
    successes: int
    impossible: int
    timeouts: int
    seconds: float
    work: dict[str, int]
    tie_break: str | None = None
    starts: int = 1
    error: str | None = None

    @property
    def label(self) -> str:
        return f"{self.method} ({self.tie_break})" if self.tie_break else self.method

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"shape": list(self.shape)}


def run_trials(
    request: Request, settings: Settings, trials: int, time_limit: float, vary_start: bool
) -> Score:
    """Trial k has the seed `settings.seed + k` and one attempt. Building the move graph is not timed."""
    check_request(request, settings.method)
    terrain = Terrain(request, Clock()) if settings.method in WORK_UNITS else None
    starts = _varied_starts(terrain, settings.seed) if terrain and vary_start else []
    outcomes: Counter[str] = Counter()
    work: Counter[str] = Counter()
    error = None
    started = time.perf_counter() - Clock.compiling_seconds
    for trial in range(trials):
        report(f"{settings.method} on the {request.board}", trial / trials)
        seed = (settings.seed or 0) + trial
        run = Run.seeded(seed, Clock(time_limit))
        run.start = starts[trial % len(starts)] if starts else None
        try:
            with progress(lambda _text, _fraction: None):
                if terrain:
                    run_on(terrain, replace(settings, seed=seed, attempts=1), run)
                elif settings.method == "auto":
                    find_tour(request, run.clock, seed).path()
                elif tour := construct(request, seed):
                    tour.path()  # A lazy tour has done none of the work that the others are timed for.
                else:
                    raise no_blocks(request)
            outcomes["found"] += 1
        except NoTour:
            outcomes["impossible"] += 1
        except Undecided as stop:
            outcomes[stop.reason.kind] += 1
        except BrokenTieBreak as broken:
            error = error or str(broken)
        work.update(run.work)
    seconds = time.perf_counter() - Clock.compiling_seconds - started
    counts = (outcomes["found"], outcomes["impossible"], outcomes["time-limit"])
    tried = min(trials, len(starts) or 1)
    shape = request.board.shape
    return Score(settings.method, shape, trials, *counts, seconds, dict(work), starts=tried, error=error)


def _varied_starts(terrain: Terrain, seed: int | None) -> list[int]:
    """The squares that the clues and the colours let a tour start from, shuffled."""
    starts = terrain.allowed(1, possible_starts(terrain.graph, terrain.request.closed))
    return Random(seed or 0).sample(starts, len(starts))
