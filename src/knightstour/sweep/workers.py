"""The workers of a Dask cluster: who is there, calls that each go to one of them, and notice of their loss.

No code is sent, since code from another Python can crash a worker. A call travels as a pickle that names a
function, so the scheduler need not have knightstour.
"""

import contextlib
import logging
import os
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from sysconfig import get_python_version
from typing import Any

from knightstour.outcome.errors import InputError, Undecided, quoted
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.sources import fingerprint

Call = Callable[[], Any]  # A function of some module, or a `partial` of one.
WORKER_WAIT_SECONDS = 30
_CONNECT_SECONDS = 5


class WorkerLost(Undecided):
    """A worker has gone, with all that it held."""

    def __init__(self, text: str = "the cluster lost a worker") -> None:
        super().__init__(text, "cluster")


class _MadeOnArrival:
    """Unpickling it makes the call."""

    def __init__(self, call: Call) -> None:
        self._call = call

    def __reduce__(self) -> tuple[Call, tuple[()]]:
        return self._call, ()


class Workers:
    """`scheduler` is an address, or a `distributed.Client`, which stays open afterwards.

    A worker must run this Python, and the same source for `module` and all that it imports.
    """

    def __init__(self, scheduler: Any, clock: Clock, module: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("a cluster needs Dask: install knightstour with its extra [cluster]") from None
        self._dask, self._clock, self._module = distributed, clock, module
        self.checked: set[str] = set()  # Those enrolled. Clear it to have their versions checked again.
        self._has_begun = False
        with contextlib.ExitStack() as stack:
            is_client = isinstance(scheduler, distributed.Client)
            self._client = scheduler if is_client else self._connect(scheduler, stack)
            self.close = stack.pop_all().close

    def _connect(self, address: object, stack: contextlib.ExitStack) -> Any:
        if not (isinstance(address, str) and address.strip()):
            raise InputError(f"a scheduler is an address or a distributed.Client, not {quoted(address)}")
        # Dask logs each lost connection with a traceback. What matters of that reaches the user as an error.
        for name in ("distributed", "distributed.client", "tornado.application"):
            log = logging.getLogger(name)
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            with warnings.catch_warnings(action="ignore"):  # Of versions, which `enrol` checks.
                client = self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {quoted(address)}: {error}") from None
        stack.callback(client.close)
        return client

    def enrol(self) -> dict[str, dict[str, Any]]:
        """What Dask knows of each worker that is there now, by address. It waits a while for a first one."""
        patience = WORKER_WAIT_SECONDS if self._has_begun else _CONNECT_SECONDS
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            with contextlib.suppress(WorkerLost):
                if present := self._census():
                    self.checked, self._has_begun = self.checked & present.keys(), True
                    self._check_versions(present.keys() - self.checked)
                    self.checked = set(present)
                    return present
            report(f"the cluster has no worker: waiting up to {patience} s for one")
            self._clock.check()
            time.sleep(0.2)
        if not self._has_begun:
            raise InputError("the Dask scheduler has no workers")
        raise Undecided(f"the cluster lost its last worker, and none joined within {patience} s", "cluster")

    def _census(self) -> dict[str, dict[str, Any]]:
        answer = _in_background(lambda: self._client.sync(self._client.scheduler.identity, n_workers=-1))
        if not wait([answer], timeout=WORKER_WAIT_SECONDS).done or answer.exception():
            raise Undecided("the Dask scheduler no longer answers", "cluster")
        return dict(answer.result()["workers"])

    def _check_versions(self, addresses: set[str]) -> None:
        def refusal(fault: str) -> InputError:
            advice = "Install the same version on every machine, and restart the workers"
            return InputError(f"the Dask worker at {address} {fault}. {advice}")

        for address in addresses:
            if (python := self.ask(address, get_python_version)) != get_python_version():
                raise refusal(f"runs Python {python}, and this is Python {get_python_version()}")
        asked = {address: self.submit(address, partial(fingerprint, self._module)) for address in addresses}
        for address, future in asked.items():
            with contextlib.suppress(ImportError, AttributeError):
                if self.result(address, future) == fingerprint(self._module):
                    continue
            raise refusal("has another version of knightstour, or none")

    def submit(self, address: str, call: Call) -> Any:
        """Dask's future. The worker keeps the result for as long as that, and this process, last."""
        payload, key = pickle.dumps(_MadeOnArrival(call)), f"knightstour-{os.urandom(16).hex()}"
        try:
            return self._client.submit(pickle.loads, payload, key=key, workers=[address])
        except self._dask.client.ClosedClientError:
            raise WorkerLost from None

    def ask(self, address: str, call: Call) -> Any:
        return self.result(address, self.submit(address, call))

    def result(self, address: str, future: Any) -> Any:
        answer = _in_background(future.result)
        self._first_of({answer: address}, self._clock.check)
        return self._value(answer)

    def each(self, calls: Iterable[Call], slots: list[str], meanwhile: Call) -> Iterator[tuple[str, Any]]:
        """Pairs (address, result) as they come. Each slot is an address, which takes one call at a time."""
        waiting, idle = iter(calls), slots[::-1]
        running: dict[Future[Any], str] = {}
        futures: dict[Future[Any], Any] = {}
        try:
            while True:
                while idle and (call := next(waiting, None)):
                    future = self.submit(idle[-1], call)
                    answer = _in_background(future.result)
                    running[answer], futures[answer] = idle.pop(), future
                if not running:
                    return
                answer = self._first_of(running, meanwhile)
                idle.append(running.pop(answer))
                futures.pop(answer).release()
                yield idle[-1], self._value(answer)
                meanwhile()
        finally:
            for future in futures.values():
                future.release()

    def _first_of(self, running: dict[Future[Any], str], meanwhile: Call) -> Future[Any]:
        """Dask would wait for ever for a worker that has gone, or that it has paused."""
        last_stirred = time.monotonic()
        while not (done := wait(running, timeout=0.5, return_when=FIRST_COMPLETED).done):
            present = self._census()
            if not present.keys() >= {*running.values(), *self.checked}:
                raise WorkerLost
            if not all(_is_stalled(present[address]) for address in running.values()):
                last_stirred = time.monotonic()
            elif time.monotonic() > last_stirred + WORKER_WAIT_SECONDS:
                raise Undecided("Dask has paused a worker, whose memory limit is too low", "memory")
            meanwhile()
        return done.pop()

    def _value(self, answer: Future[Any]) -> Any:
        try:
            return answer.result()
        except (self._dask.KilledWorker, self._dask.CancelledError, self._dask.comm.CommClosedError):
            raise WorkerLost from None


def _is_stalled(worker: dict[str, Any]) -> bool:
    return worker["status"] == "paused" and not worker["metrics"]["task_counts"].get("executing")


def _in_background(call: Call) -> Future[Any]:
    """Dask's calls can block for ever. In a thread of their own they stop neither the clock nor the exit."""
    answer: Future[Any] = Future()

    def run() -> None:
        try:
            answer.set_result(call())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return answer
