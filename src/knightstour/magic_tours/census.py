"""Every magic tour: the independent pieces of a complete search, run on threads or on a cluster."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import queue
import threading
from collections import Counter
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from knightstour.magic_tours.openings import ByOpenings
from knightstour.magic_tours.problem import MAX_MAGIC_TOURS, MagicProblem
from knightstour.magic_tours.strips import ByStrips
from knightstour.outcome.errors import Undecided
from knightstour.runtime.clock import Clock, report
from knightstour.sweep.checkpoint import Checkpoint
from knightstour.sweep.engine import Resources
from knightstour.sweep.workers import WorkerLost, Workers

# What a piece found, in the form that a checkpoint keeps. A class that is kept has its first path, read as
# the digits of one number, with how many numberings it has. The others are added up under these two keys.
Finds = Counter[int]
_CLASSES, _NUMBERINGS = -1, -2
_Pieces = Generator[tuple[int, Finds], None, None]


class Census:
    """`keep` is whether the tours are wanted, or only how many. The totals hold however `take` ends."""

    def __init__(self, problem: MagicProblem, keep: bool) -> None:
        self._problem = problem
        self._search = ByStrips() if problem.is_chessboard else ByOpenings(problem)
        self._keep = keep or problem.is_chessboard  # There two pieces may find one class.
        self._found: Finds = Counter()
        self.pieces, self.done = len(self._search), 0
        self.seconds_left: float | None = None

    @property
    def share_done(self) -> str:
        return f"with {self.done:,} of {self.pieces:,} pieces done"

    def totals(self) -> tuple[int, int]:
        """The classes and the numberings."""
        found = self._found
        return (len(found), found.total()) if self._keep else (found[_CLASSES], found[_NUMBERINGS])

    def paths(self) -> list[list[int]]:
        size = len(self._problem.graph)
        return [[code // size**at % size for at in range(size)][::-1] for code in sorted(self._found)]

    def take(self, resources: Resources, clock: Clock) -> None:
        """Run the pieces that the checkpoint lacks. A random order makes the forecast fair."""
        order = np.random.default_rng(0).permutation(self.pieces)

        def meanwhile() -> None:
            report(f"{self.totals()[0]:,} found, {self.share_done}", self.done / self.pieces)
            if self.done > resumed:
                self.seconds_left = clock.elapsed * (self.pieces - self.done) / (self.done - resumed)
            clock.check()
            self._require_room(self._found)

        with contextlib.ExitStack() as stack:
            saved, todo = None, []
            if resources.folder:
                saved = Checkpoint(resources.folder, f"every {self._problem}", self._identity(), clock)
                stack.callback(saved.close)
            for piece in map(int, order):
                if saved and (finds := saved.finished(str(piece))) is not None:
                    self._add(finds)
                else:
                    todo.append(piece)
            self.done = resumed = self.pieces - len(todo)
            if resources.scheduler is None:
                results = self._on_threads(todo, resources.threads, meanwhile)
            else:
                workers = Workers(resources.scheduler, clock, __name__)
                stack.callback(workers.close)
                results = self._on_cluster(todo, workers, meanwhile)
            for piece, finds in stack.enter_context(contextlib.closing(results)):
                if saved:
                    saved.finish(str(piece), finds)
                self._add(finds)
                self.done += 1
        self.seconds_left = 0.0

    def _identity(self) -> str:
        """A checkpoint names pieces by number: if they are cut differently but are as many, change a word."""
        problem, graph = self._problem, self._problem.graph
        asked = ("pieces", graph.number.tolist(), graph.lists(), problem.which, problem.full, problem.closed)
        return hashlib.sha256(repr((*asked, self._keep, self.pieces)).encode()).hexdigest()

    def _add(self, finds: Finds) -> None:
        """A class that is kept counts once, however often it is found."""
        self._found.update({key: count for key, count in finds.items() if key < 0 or key not in self._found})

    def _require_room(self, finds: Finds) -> None:
        if len(finds) > MAX_MAGIC_TOURS:
            raise Undecided(f"the search stopped at the limit of {MAX_MAGIC_TOURS:,}", "gave-up")

    def _run(self, piece: int, finds: Finds, is_stopped: Callable[[], bool]) -> tuple[int, Finds]:
        problem = self._problem
        for path in self._search.paths(piece):
            if path is None:
                if is_stopped():
                    raise Undecided("the search was stopped")
            elif numberings := problem.numberings(path):
                if self._keep:
                    code = functools.reduce(lambda code, square: code * len(path) + square, numberings[0])
                    finds[code] = len(numberings)
                    self._require_room(finds)
                elif problem.is_least(path):
                    finds.update({_CLASSES: 1, _NUMBERINGS: len(numberings)})
        return piece, finds

    def _on_threads(self, todo: list[int], threads: int, meanwhile: Callable[[], None]) -> _Pieces:
        stop, pool = threading.Event(), ThreadPoolExecutor(threads)
        unfinished: dict[int, Finds] = {piece: Counter() for piece in todo}
        answers: queue.SimpleQueue[Future[tuple[int, Finds]]] = queue.SimpleQueue()
        try:
            for piece in todo:
                pool.submit(self._run, piece, unfinished[piece], stop.is_set).add_done_callback(answers.put)
            while unfinished:
                meanwhile()
                with contextlib.suppress(queue.Empty):
                    piece, _ = answers.get(timeout=0.2).result()
                    yield piece, unfinished.pop(piece)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
            for finds in unfinished.values():  # Their tours are as good as any.
                self._add(finds)

    def _on_cluster(self, todo: list[int], workers: Workers, meanwhile: Callable[[], None]) -> _Pieces:
        left = dict.fromkeys(todo)
        while left:
            with contextlib.suppress(WorkerLost):  # Its piece is sent again, to those that remain.
                slots = [
                    address for address, about in workers.enrol().items() for _ in range(about["nthreads"])
                ]
                calls = (functools.partial(self._run, piece, Counter(), _is_given_up) for piece in list(left))
                for _, (piece, finds) in workers.each(calls, slots, meanwhile):
                    del left[piece]
                    yield piece, finds


def _is_given_up() -> bool:
    """On a worker: whether nobody waits for this piece any longer. Dask cannot stop a call by itself."""
    from distributed import get_worker

    worker = get_worker()
    return bool(worker.state.tasks[worker.get_current_task()].state == "cancelled")
