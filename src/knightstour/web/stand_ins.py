"""Stand-ins for what Python lacks in a browser: Numba, threads, other processes and a processor clock."""

import concurrent.futures
import math
import sys
import time
from collections.abc import Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from knightstour.outcome.errors import Undecided
from knightstour.runtime import kernels, machine
from knightstour.runtime.clock import Clock
from knightstour.solving.sat import formula
from knightstour.web.limits import MAX_JOB_BYTES

_CONFLICTS_A_SLICE = 2_000
_MOST_STATES = 2 * 10**6  # NumPy sweeps this many in a few seconds.


class _NoThreads(concurrent.futures.Executor):
    def __init__(self, _threads: int) -> None: ...

    def submit(self, work: Any, /, *arguments: Any, **keywords: Any) -> concurrent.futures.Future[Any]:
        future: concurrent.futures.Future[Any] = concurrent.futures.Future()
        future.set_result(work(*arguments, **keywords))
        return future


class _LocalFormula(formula.Formula):
    """The same solver, in this process."""

    def __init__(self, variables: int, clock: Clock) -> None:
        from pysat.solvers import Cadical195

        self._variables, self._clock, self._cadical = variables, clock, Cadical195()
        self._pending: list[Sequence[int]] = []
        self._room = MAX_JOB_BYTES // formula.BYTES_A_CLAUSE

    def __exit__(self, *_: object) -> None:
        self._cadical.delete()

    def _call(self, command: str, argument: object) -> Any:
        if command != "solve":
            return (self._cadical.append_formula if command == "add" else self._cadical.set_phases)(argument)
        while True:
            self._clock.check()
            self._cadical.conf_budget(_CONFLICTS_A_SLICE)
            if (satisfiable := self._cadical.solve_limited()) is not None:
                return self._cadical.get_model() if satisfiable else None


def _needs_compiling(*_: object) -> NoReturn:
    raise Undecided("this needs compiled code, which the browser cannot run", "limit")


def install() -> None:
    """This must come before the engines are imported."""
    vars(time).update(thread_time=time.perf_counter)
    vars(concurrent.futures).update(ThreadPoolExecutor=_NoThreads)
    vars(machine).update(available_memory=lambda: MAX_JOB_BYTES // 2, usable_cores=lambda: 1)
    vars(kernels).update(dict.fromkeys(["Kernel", "ThriftyKernel"], lambda function, **_options: function))
    vars(formula).update(Formula=_LocalFormula)
    # Numba widens narrow integers. In plain Python they would wrap, and the answer could be wrong.
    np.seterr(over="call")
    np.seterrcall(_needs_compiling)


@cache
def install_for_counts() -> None:
    """Leave only the sweep in NumPy. This is apart because the sweep is slow to import."""
    absent: Any = SimpleNamespace(Process=object, disk_partitions=lambda **_: [])
    sys.modules.update(psutil=absent, filelock=absent)
    from knightstour.sweep import engine, stores, tuning
    from knightstour.web.jobs import designing

    def require_room(_engine: engine.Engine, sweep: engine.Sweep) -> None:
        if sweep.expected.states.sum() > _MOST_STATES:
            _needs_compiling()

    engine.Engine.require_room, engine.Engine.run = require_room, _needs_compiling  # type: ignore
    vars(stores).update(memory_in_use=lambda: 0)
    vars(tuning).update(SMALL_STATES=math.inf)
    vars(designing).update(_is_too_large=lambda _request: False)  # The forecast times compiled code.
