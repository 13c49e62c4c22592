"""Many runs of one method on one board."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from knightstour.model.clock import Clock, progress, report
from knightstour.model.errors import NoTour, Undecided
from knightstour.model.request import Request
from knightstour.solving.auto import construct, find_tour
from knightstour.solving.classic.puzzle import Puzzle
from knightstour.solving.classic.running import Settings, new_run, solve_puzzle
from knightstour.solving.tiles.building import no_blocks

# The counter that says how hard each method worked.
WORK_UNITS = {"backtracking": "nodes", "warnsdorff": "steps", "neural": "sweeps"}


@dataclass(frozen=True)
class Score:
    """How a method did. `seconds` and `work` are totals over all the trials."""

    method: str
    shape: tuple[int, ...]
    trials: int
    successes: int
    impossible: int
    timeouts: int
    seconds: float
    work: dict[str, int]

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"shape": list(self.shape)}


def run_trials(request: Request, settings: Settings, trials: int, time_limit: float) -> Score:
    """Trial k has the seed `settings.seed + k` and one attempt. Building the move graph is not timed."""
    puzzle = Puzzle(request, Clock()) if settings.method in WORK_UNITS else None
    outcomes: Counter[str] = Counter()
    work: Counter[str] = Counter()
    started = time.perf_counter() - Clock.compiling_seconds
    for trial in range(trials):
        report(f"{settings.method} on the {request.board}", trial / trials)
        seed = (settings.seed or 0) + trial
        run = new_run(seed, Clock(time_limit))
        try:
            with progress(lambda _text, _fraction: None):
                if puzzle:
                    solve_puzzle(puzzle, replace(settings, seed=seed, attempts=1), run)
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
        work.update(run.work)
    seconds = time.perf_counter() - Clock.compiling_seconds - started
    counts = (outcomes["found"], outcomes["impossible"], outcomes["time-limit"])
    return Score(settings.method, request.board.shape, trials, *counts, seconds, dict(work))
