"""Which engine a job will use, settled beforehand: for forecasts, draws and counts by move."""

import math
import time
from contextlib import closing
from dataclasses import dataclass

from knightstour.counting.choice import MOST_NODES, TOO_MANY, planned, rival_nodes, searchable
from knightstour.counting.enumeration import log_tours
from knightstour.counting.exact import count_directed, counted_graph, hopeless, plainly_impossible
from knightstour.counting.forms import Sweepable, reduced, sweepable
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError
from knightstour.reduce.task import Task, conditions_of
from knightstour.runtime.clock import Clock
from knightstour.solving.branching.search import LoopSearch, estimate_tree
from knightstour.sweep.engine import Engine, Forecast, Prepared, Resources, forecast_sweep, prepare
from knightstour.sweep.store import BASE_BYTES

MAX_LISTED_TOURS = 10**8  # Where no loops stand for the tours, they are listed, and that is far slower.
_HOPELESS_LOG = math.log(1000 * MAX_LISTED_TOURS)
_TRIAL_NODES = 100_000


@dataclass(frozen=True)
class SearchForecast(Forecast):
    """The forecast for a count by the search, which keeps no states."""

    nodes: int


@dataclass(frozen=True)
class Method:
    """Either a `sweep` of the form's loops, or if that is None, a search of about that many `nodes`."""

    form: Sweepable
    sweep: Prepared | None
    nodes: float = 0


def choose_method(request: Request, form: Sweepable, engine: Engine, late_starts: bool = True) -> Method:
    """As a count chooses. Raises LimitError if neither will do. For `late_starts`, see `forms.reduced`."""
    swept, sweep, obstacle = form, None, ""
    try:
        sweep = planned(form.loops, engine, "all")
        if late_starts:
            swept, sweep = reduced(form, sweep, engine.clock)
        most_nodes = rival_nodes(engine.feasible(sweep))
    except LimitError as limit:
        most_nodes, obstacle = MOST_NODES, limit.text
    if most_nodes and (nodes := estimate_tree(searchable(form.loops)[0], engine.clock).nodes) <= most_nodes:
        return Method(form, None, nodes)
    if obstacle:
        why = f"{obstacle}, and {TOO_MANY}"
        raise LimitError(hopeless(request, why).text)  # An estimate of the total would not serve every job.
    return Method(swept, sweep)


def count_if_few(request: Request, engine: Engine, job: str) -> int:
    """The directed tours, for a job that lists them all. If they are plainly too many, it does not count."""
    clock = engine.clock
    if plainly_impossible(request, clock):
        return 0
    task, conditions = Task.of(request, counted_graph(request, clock)), conditions_of(request, clock)
    is_hopeless = log_tours(task, conditions) - len(task.graph.required) > _HOPELESS_LOG
    if is_hopeless or (tours := count_directed(request, engine)) > MAX_LISTED_TOURS:
        raise LimitError(
            f"with a symmetry, halves or clues in the middle, {job} goes through every tour. The limit is "
            f"{MAX_LISTED_TOURS:,}, and there {'seem to be' if is_hopeless else 'are'} more "
            f"{request.describe(plural=True)}"
        )
    return tours


def forecast_request(request: Request, resources: Resources, clock: Clock) -> Forecast:
    """What counting would need. A sweep that is too large for this machine is forecast all the same."""
    request.refuse("a forecast, which is made for one sweep or search,", "symmetry", "halves")
    if plainly_impossible(request, clock) or request.piece.forward_only:
        return Forecast(0, 0, 0, 0, 0.0)
    if (form := sweepable(Task.of(request, counted_graph(request, clock)))) is None:
        raise InputError(f"a {request} is counted by a search whose time cannot be forecast")
    try:
        with closing(Engine(resources, clock)) as engine:
            method = choose_method(request, form, engine)
    except LimitError:
        try:
            method = Method(*reduced(form, prepare(form.loops, "all", clock), clock))
        except LimitError as limit:
            raise hopeless(request, limit.text) from None
    if method.sweep is not None:
        return forecast_sweep(method.sweep, resources, clock.elapsed)
    seconds = clock.elapsed + method.nodes * _seconds_a_node(form) / resources.threads
    return SearchForecast(0, 0, BASE_BYTES, 0, round(seconds, 2), int(method.nodes))


def _seconds_a_node(form: Sweepable) -> float:
    search = LoopSearch(searchable(form.loops)[0])
    search.advance(1)  # This loads the kernels.
    started = time.process_time()
    search.advance(min(_TRIAL_NODES, search.slice))
    return (time.process_time() - started) / max(1, search.nodes)
