"""Jobs run in worker processes, because a process can always be stopped.

That gives cancelling, and limits on time and memory that hold whatever the job does. A worker that
finishes is kept for the next job, since importing Numba and loading kernels is slow.
"""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import psutil

from knightstour.runtime.machine import format_bytes
from knightstour.web import limits
from knightstour.web.replies import PROGRESS, Reply, frame, refusal, undecided

_POLL_SECONDS = 0.05
_CENSUS_SECONDS = 0.5  # Finding a worker's children means reading the list of all processes.
_GRACE_SECONDS = 0.5  # Most cancelled jobs end this soon anyway, which saves a warm worker.
_CANCELLED = undecided("cancelled", "the search was cancelled")


@dataclass
class Job:
    name: str
    body: bytes
    progress: bytes = b"{}"  # The engine's latest report, as JSON.
    compiles: bool = False
    cancelled_at: float | None = None

    def cancel(self) -> None:
        self.cancelled_at = time.monotonic()


class Worker:
    """One process, working in an empty folder of its own that also takes its temporary files.

    A thread talks to it, since not every event loop can run subprocesses: a notebook's on Windows cannot.
    """

    def __init__(self) -> None:
        self._folder = tempfile.mkdtemp(prefix="knightstour-")
        search_path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "knightstour.web.worker", self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._folder,
            env=os.environ | {"PYTHONPATH": search_path, "TMPDIR": self._folder},
            # Ctrl-C is for the server, which then stops its workers. Windows has its own way to say so.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._messenger = ThreadPoolExecutor(1)
        self._watched: list[psutil.Process] = []
        self._next_census = 0.0

    def ask(self, job: Job) -> asyncio.Future[Reply | None]:
        """The job's answer, or None if the process ends first. It is queued at once, ahead of any `stop`."""
        return asyncio.wrap_future(self._messenger.submit(self._exchange, job))

    def _exchange(self, job: Job) -> Reply | None:
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(OSError):
            self.process.stdin.write(frame(job.name, job.body))
            self.process.stdin.flush()
            while (header := self.process.stdout.readline()).endswith(b"\n"):
                code, length = map(int, header.split())
                body = self.process.stdout.read(length)
                if len(body) < length:
                    break
                if code != PROGRESS:
                    return Reply(code, body)
                job.progress = body
                if json.loads(body)["text"].startswith("compiling"):
                    job.compiles = True
        return None

    def _family(self) -> list[psutil.Process]:
        """The process and all below it. In a venv on Windows the first is a mere launcher of the real one."""
        with contextlib.suppress(psutil.Error):
            if self.process.poll() is None:
                first = psutil.Process(self.process.pid)
                return [first, *first.children(recursive=True)]
        return []

    def memory(self) -> int:
        if time.monotonic() >= self._next_census:
            self._watched, self._next_census = self._family(), time.monotonic() + _CENSUS_SECONDS
        total = 0
        for member in self._watched:
            with contextlib.suppress(psutil.Error):
                total += member.memory_info().rss
        return total

    async def stop(self) -> None:
        for member in self._family():
            with contextlib.suppress(psutil.Error):
                member.kill()
        await asyncio.wrap_future(self._messenger.submit(self._tidy))
        self._messenger.shutdown()

    def _tidy(self) -> None:
        with contextlib.suppress(OSError):  # Closing a pipe flushes it, and the reader has gone.
            self.process.__exit__(None, None, None)
        shutil.rmtree(self._folder, ignore_errors=True)


class Pool:
    """Up to `size` workers, each giving a job up to `seconds`."""

    def __init__(self, size: int, seconds: float) -> None:
        self._seconds = seconds
        self._places = asyncio.Semaphore(size)
        self._waiting = 0
        self._idle: list[Worker] = []
        self._closed = False

    async def run(self, job: Job) -> Reply:
        if self._waiting >= limits.MAX_WAITING:
            return refusal(503, "busy", f"{self._waiting} requests are waiting already: try again soon")
        self._waiting += 1
        job.progress = b'{"text": "waiting for other searches to end"}' if self._places.locked() else b"{}"
        try:
            async with asyncio.timeout(limits.MAX_WAIT_SECONDS):
                await self._places.acquire()
        except TimeoutError:
            return refusal(503, "busy", f"other searches kept this one waiting {limits.MAX_WAIT_SECONDS:g} s")
        finally:
            self._waiting -= 1
        try:
            job.progress = b"{}"
            return _CANCELLED if job.cancelled_at or self._closed else await self._work(job)
        finally:
            self._places.release()

    async def _work(self, job: Job) -> Reply:
        worker = await self._take_worker()
        started = time.monotonic()
        asking = worker.ask(job)
        stopped = None
        while not asking.done() and not (stopped := self._cause_to_stop(job, worker, started)):
            await asyncio.wait([asking], timeout=_POLL_SECONDS)
        if not stopped and (reply := asking.result()):
            if self._closed or worker.memory() > limits.MAX_JOB_BYTES // 2:
                await worker.stop()  # What it kept would be charged to the next job.
            else:
                self._idle.append(worker)
            return reply
        await worker.stop()
        await asking
        return stopped or refusal(500, "crash", "the process that ran this request ended unexpectedly")

    async def _take_worker(self) -> Worker:
        while self._idle:
            worker = self._idle.pop()  # The one used last is the warmest.
            if worker.process.poll() is None:
                return worker
            await worker.stop()
        return Worker()

    def _cause_to_stop(self, job: Job, worker: Worker, started: float) -> Reply | None:
        now = time.monotonic()
        if self._closed or (job.cancelled_at and now > job.cancelled_at + _GRACE_SECONDS):
            return _CANCELLED
        if worker.memory() > limits.MAX_JOB_BYTES:
            return undecided("memory", f"the memory limit of {format_bytes(limits.MAX_JOB_BYTES)} ran out")
        allowance = limits.MAX_OVERRUN_SECONDS + (limits.MAX_COMPILE_SECONDS if job.compiles else 0)
        if now > started + self._seconds + allowance:
            return undecided("time-limit", f"the time limit of {self._seconds:g} s ran out")
        return None

    async def close(self) -> None:
        """Stop the idle workers. Running jobs end as cancelled at their next poll."""
        self._closed = True
        while self._idle:
            await self._idle.pop().stop()
