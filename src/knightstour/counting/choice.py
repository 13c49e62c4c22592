"""How a question about tours will be answered, settled before any of the work.

`posed` says whether a request comes down to loops. For loops, `choose` picks the sweep or the search that
branches on moves. Totals, splits, samples and forecasts all ask these two. A check asks `choose_second`.
"""

import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from knightstour.check.problem import Refuted
from knightstour.counting.estimates import MAX_ESTIMATE_SQUARES
from knightstour.counting.forms import LoopForm, loop_form, search_graph, with_late_starts
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, LimitError, NoTour, Undecided
from knightstour.reduce.loops import Loops
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.solving.auto import construct
from knightstour.solving.branching.search import LoopCensus, LoopSearch, count_loops, estimate_tree
from knightstour.solving.general import solve_on_graph
from knightstour.sweep import tuning
from knightstour.sweep.engine import Engine, Forecast, Resources, Sweep, forecast_sweep
from knightstour.sweep.order import best_order
from knightstour.sweep.plan import WHOLE
from knightstour.sweep.small import MOST_VERTICES, count_small

MAX_COUNT_SQUARES = 100_000
MOST_NODES = 1e11  # Some hours of searching.
TOO_MANY = "there are too many tours to go through one by one"
_TRIAL_NODES = 100_000
_ADDED_UP = (
    "all_states",
    "seconds",
    "nodes",
    "traffic",
    "tasks",
)  # The other fields of a forecast are peaks.


class OutOfReach(LimitError):
    """No engine can count these tours. The text says why."""


def hopeless(request: Request, why: str) -> LimitError:
    reach = (
        "" if request.board.size <= MAX_ESTIMATE_SQUARES else f", on up to {MAX_ESTIMATE_SQUARES:,} squares"
    )
    advice = [] if request.symmetry else [Advice(f"Try {{}}{reach}", "estimate")]
    return LimitError(f"no exact count is in reach for a {request}: {why}", *advice)


@contextmanager
def refusing(request: Request, estimable: bool = True) -> Iterator[None]:
    """Name the request if it is out of reach. An estimate is advised only where it would serve."""
    try:
        yield
    except OutOfReach as limit:
        refusal = hopeless(request, limit.text)
        raise (refusal if estimable else LimitError(refusal.text)) from None


def require_countable(request: Request) -> None:
    if request.board.size > MAX_COUNT_SQUARES:
        raise hopeless(request, f"the limit is {MAX_COUNT_SQUARES:,} squares")


def counted_graph(request: Request, clock: Clock) -> MoveGraph:
    require_countable(request)
    return request.graph(clock)


def plainly_impossible(request: Request, clock: Clock) -> bool:
    """Whether the solver's quick methods show that there is no tour."""
    simpler = replace(request, symmetry=None, halves=False)
    try:
        if construct(simpler) is None and request.board.size <= MAX_COUNT_SQUARES:
            rng = np.random.default_rng(0)
            solve_on_graph(simpler, request.graph(clock), clock, rng, complete=False, explain=False)
    except NoTour:
        return True
    except Undecided:
        clock.check()
    return False


def posed(request: Request, clock: Clock, is_checking: bool = False) -> LoopForm | Task | None:
    """The loops that stand for the tours, or the task if none do. None if there is plainly no tour.

    A check does not take the solver's word for that.
    """
    if not is_checking and plainly_impossible(request, clock):
        return None
    task = Task.of(request, counted_graph(request, clock))
    try:
        return task if request.symmetry or request.halves else loop_form(task) or task
    except Refuted:  # The clues are no path.
        return task


@dataclass(frozen=True)
class BySweep:
    sweep: Sweep
    weight: int  # The tours that each of its loops stands for.
    states_so_far: ClassVar[float] = 0  # In this process. Many small sweeps repay the kernels too.

    @property
    def rival_nodes(self) -> float:
        """A search of fewer nodes is quicker: a wide but sparse board may have few loops at all."""
        states = float(self.sweep.expected.states.sum())
        return states / tuning.STATES_A_NODE if states > tuning.QUICK_STATES else 0

    def count(self, engine: Engine) -> int:
        sweep, resources = self.sweep, engine.resources
        engine.used |= {"late starts"} if ", late " in sweep.name else set()
        BySweep.states_so_far += sweep.expected.states.sum() * (2 if sweep.plan.mirror else 1)  # Unfolded.
        is_small = BySweep.states_so_far < tuning.SMALL_STATES and sweep.loops.size <= MOST_VERTICES
        if is_small and not (resources.folder or resources.scheduler or engine.is_checking):
            engine.used.add("the sweep in NumPy")
            return self.weight * count_small(sweep.loops, sweep.plan.order, engine.clock)
        return self.weight * engine.run(sweep)[WHOLE]


class BySearch:
    """Goes through the loops one by one, on `graph`."""

    def __init__(self, form: LoopForm | Loops, engine: Engine, rival: BySweep | None = None) -> None:
        self.loops, self.weight = (form, 1) if isinstance(form, Loops) else (form.loops, form.weight)
        self.graph, self._odd_pairs = search_graph(self.loops)
        self._rival, self._engine = rival, engine

    @cached_property
    def nodes(self) -> float:
        """A forecast."""
        return estimate_tree(self.graph, self._engine.clock).nodes

    def census(self, pairs: Ints | None = None) -> LoopCensus:
        """All the loops: by edge, and by the score that these pairs of edges give."""
        census = count_loops(self.graph, self._engine.clock, pairs, threads=self._engine.resources.threads)
        assert census is not None
        return census

    def count(self, engine: Engine) -> int:
        """If the forecast proves too low, the sweep that was passed over counts after all."""
        most_nodes = self._rival.rival_nodes if self._rival else math.inf
        census = count_loops(self.graph, engine.clock, self._odd_pairs, most_nodes, engine.resources.threads)
        if census is None:
            assert self._rival is not None
            return self._rival.count(engine)
        engine.used.add("the search that branches on moves")
        return self.weight * int(census.by_score[self.loops.parity :: 2].sum())


def choose(form: LoopForm | Loops, engine: Engine, name: str = "all") -> BySweep | BySearch:
    """Raises OutOfReach if neither will do. Bare loops are swept as they are, with no late starts."""
    try:
        swept = _by_sweep(form, engine, name)
        engine.require_room(swept.sweep)
    except LimitError as limit:
        return _search_instead(form, engine, limit)
    if swept.rival_nodes and (search := BySearch(form, engine, swept)).nodes <= swept.rival_nodes:
        return search
    return swept


def _by_sweep(form: LoopForm | Loops, engine: Engine, name: str) -> BySweep:
    if isinstance(form, Loops):
        return BySweep(engine.prepare(form, name), 1)
    sweep = engine.prepare(form.loops, name)
    return BySweep(*with_late_starts(form, sweep, engine) or (sweep, form.weight))


def _search_instead(form: LoopForm | Loops, engine: Engine, obstacle: LimitError) -> BySearch:
    if (search := BySearch(form, engine)).nodes <= MOST_NODES:
        return search
    raise OutOfReach(f"{obstacle.text}, and {TOO_MANY}") from None


def choose_second(form: LoopForm | Loops, engine: Engine, name: str = "all") -> BySweep | BySearch:
    """Another way than `choose` takes, with as few of its shortcuts as the machine can afford."""
    first, search = choose(form, engine, name), BySearch(form, engine)
    loops, weight, name = search.loops, search.weight, f"{name}, check"
    if isinstance(first, BySweep) and search.nodes <= tuning.CHECK_NODES:
        return search
    engine.used.add("another order of the squares")
    turned = replace(loops, places=loops.places.max(axis=(0, 1)) - loops.places)
    with suppress(LimitError):  # The frontier may be too wide for any sweep.
        paired = isinstance(first, BySweep) and first.sweep.plan.order == best_order(loops, engine.clock)
        order = best_order(turned, engine.clock, paired=paired)
        plain = BySweep(engine.prepare(turned, f"{name}, unfolded", order, folds=False), weight)
        folded = BySweep(engine.prepare(turned, name), weight)
        full = _by_sweep(turned if isinstance(form, Loops) else replace(form, loops=turned), engine, name)
        for method in (plain, folded, full):
            if engine.saved_order(method.sweep.name) or engine.saved_totals(method.sweep.name) is not None:
                return method
        for method in (plain, folded):
            if isinstance(first, BySweep) or method.rival_nodes <= tuning.CHECK_EFFORT * first.nodes:
                with suppress(LimitError):
                    engine.require_room(method.sweep, correction=1)
                    return method
        if isinstance(first, BySweep):
            return full
    search = _search_instead(_shuffled(loops), engine, LimitError("no second sweep is in reach"))
    search.weight = weight
    return search


def _shuffled(loops: Loops) -> Loops:
    """For the search, which breaks ties by the vertices' numbers and never looks at their places."""
    number = np.random.default_rng(0).permutation(loops.size)
    edges = np.column_stack([number[loops.edges[:, :2]], loops.edges[:, 2]])
    return replace(loops, edges=edges, tied=loops.tied and (number[loops.tied[0]], number[loops.tied[1]]))


def count_all(form: LoopForm | Loops, engine: Engine, name: str) -> int:
    """The form's directed tours, or the number of bare loops."""
    method = (choose_second if engine.is_checking else choose)(form, engine, name)
    try:
        return method.count(engine)
    except LimitError as limit:  # Too many loose ends shows only on the way.
        return _search_instead(form, engine, limit).count(engine)


@dataclass(frozen=True)
class SearchForecast(Forecast):
    """The forecast for a count by the search, which keeps no states."""

    nodes: int


def forecast_request(request: Request, resources: Resources, clock: Clock, check: bool = False) -> Forecast:
    """What counting would need, or with `check` counting twice."""
    request.refuse("a forecast, which is made for one sweep or search,", "symmetry", "halves")
    first = _forecast(request, resources, clock, is_checking=False)
    if not check:
        return first
    both = asdict(first), asdict(second := _forecast(request, resources, clock, is_checking=True))
    joined = {name: sum if name in _ADDED_UP else max for name in both[0].keys() & both[1].keys()}
    return replace(second, **{name: join([one[name] for one in both]) for name, join in joined.items()})


def _forecast(request: Request, resources: Resources, clock: Clock, is_checking: bool) -> Forecast:
    """A sweep that is too large for this machine is forecast all the same."""
    if request.piece.forward_only or (form := posed(request, clock, is_checking)) is None:
        return Forecast(0, 0, 0, 0, 0.0)
    if isinstance(form, Task):
        raise InputError(f"a {request} is counted by a search whose time cannot be forecast")
    with closing(Engine(resources, clock)) as engine:
        try:
            method = (choose_second if is_checking else choose)(form, engine)
        except OutOfReach:
            try:
                method = _by_sweep(form, engine, "all")
            except LimitError as limit:
                raise hopeless(request, limit.text) from None
    if isinstance(method, BySweep):
        return forecast_sweep(method.sweep, engine)
    seconds = clock.elapsed + method.nodes * _seconds_a_node(LoopSearch(method.graph)) / resources.threads
    return SearchForecast(0, 0, tuning.BASE_BYTES, 0, round(seconds, 2), int(method.nodes))


def _seconds_a_node(search: LoopSearch) -> float:
    search.advance(1)  # This loads the kernels.
    started = time.process_time()
    search.advance(min(_TRIAL_NODES, search.slice))
    return (time.process_time() - started) / max(1, search.nodes)
