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
import sys
import tempfile
import time
from dataclasses import dataclass

import psutil

from knightstour.model.limits import format_bytes
from knightstour.web import limits
from knightstour.web.replies import PROGRESS, Reply, frame, refusal, undecided

_POLL_SECONDS = 0.05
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
    """One process, working in an empty folder of its own that also takes its temporary files."""

    def __init__(self, process: asyncio.subprocess.Process, folder: str) -> None:
        self.process = process
        self.folder = folder

    @staticmethod
    async def start() -> Worker:
        folder = tempfile.mkdtemp(prefix="knightstour-")
        search_path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "knightstour.web.worker", folder),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": search_path, "TMPDIR": folder},
            start_new_session=True,  # Ctrl-C is for the server, which then stops its workers.
        )
        return Worker(process, folder)

    async def ask(self, job: Job) -> Reply | None:
        """The job's answer, or None if the process ends first."""
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(frame(job.name, job.body))
        with contextlib.suppress(asyncio.IncompleteReadError):
            while True:
                code, length = map(int, (await self.process.stdout.readuntil()).split())
                body = await self.process.stdout.readexactly(length)
                if code != PROGRESS:
                    return Reply(code, body)
                job.progress = body
                if json.loads(body)["text"].startswith("compiling"):
                    job.compiles = True
        return None

    def memory(self) -> int:
        try:
            return int(psutil.Process(self.process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    async def stop(self) -> None:
        if self.process.returncode is None:
            with contextlib.suppress(psutil.Error):
                for child in psutil.Process(self.process.pid).children(recursive=True):
                    child.kill()
            with contextlib.suppress(ProcessLookupError):
                self.process.kill()
        await self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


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
        asking = asyncio.ensure_future(worker.ask(job))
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
            if worker.process.returncode is None:
                return worker
            await worker.stop()
        return await Worker.start()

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
