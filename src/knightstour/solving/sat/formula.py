"""A growing formula, and the solver process behind it."""

from __future__ import annotations

import contextlib
import itertools
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import numpy as np

from knightstour.outcome.errors import LimitError, Undecided
from knightstour.runtime.arrays import Mask
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.machine import available_memory, format_bytes

_BATCH = 20_000
BYTES_A_CLAUSE = 200
_SECONDS_TO_END = 5
_PLAIN_COUNTING = 10  # Up to this many literals, naming every forbidden subset beats a counter.


class Formula:
    """Clauses over variables numbered from 1. Use it as a context manager.

    With `proof_limit`, the solver keeps a proof for `refute`, and raises LimitError past that many bytes.
    """

    def __init__(self, variables: int, clock: Clock, proof_limit: int = 0) -> None:
        self._variables = variables
        self._proof_limit = proof_limit
        self._clock = clock
        self._pending: list[Sequence[int]] = []
        self._room = available_memory() // BYTES_A_CLAUSE
        self._messenger = ThreadPoolExecutor(1)
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115
        worker = str(Path(__file__).with_name("worker.py"))
        self._solver = subprocess.Popen(
            [sys.executable, "-P", worker, str(os.getpid()), str(proof_limit)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )

    def __enter__(self) -> Formula:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.kill()
        self._messenger.shutdown()
        self._complaints.close()
        with contextlib.suppress(OSError):  # Closing the pipe flushes it, and the reader has gone.
            self._solver.__exit__(None, None, None)

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self._pending += clauses
        if len(self._pending) > _BATCH:
            self._flush()

    def exactly(self, count: int, literals: Sequence[int]) -> None:
        """Exactly `count` of the literals are true."""
        if len(literals) < count:
            self.add([[1], [-1]])
        elif len(literals) <= _PLAIN_COUNTING:
            self.add(itertools.combinations(literals, len(literals) - count + 1))
            self.add(itertools.combinations([-literal for literal in literals], count + 1))
        else:
            self._count(count, literals)

    def _count(self, count: int, literals: Sequence[int]) -> None:
        """A running total in unary: `total[k]` says that at least k of the literals so far are true."""
        true = self._fresh()
        self.add([[true]])
        total = [true] + [-true] * count
        for literal in literals:
            after = [true] + [self._fresh() for _ in range(count)]
            self.add([[-total[count], -literal]])
            for k in range(1, count + 1):
                self.add([[-total[k], after[k]], [-total[k - 1], -literal, after[k]]])
                self.add([[-after[k], total[k], literal], [-after[k], total[k], total[k - 1]]])
            total = after
        self.add([[total[count]]])

    def _fresh(self) -> int:
        self._variables += 1
        return self._variables

    def prefer(self, literals: list[int]) -> None:
        self._flush()
        self._call("prefer", literals)

    def solve(self) -> Mask | None:
        """The value of each variable, indexed by its number, or None if no values satisfy the clauses."""
        self._flush()
        model = self._call("solve", None)
        if model is None:
            return None
        values = np.zeros(self._variables + 1, bool)
        values[[literal for literal in model if literal > 0]] = True
        return values

    def refute(self) -> bytes:
        """A proof in DRAT that no values satisfy the clauses, which the caller knows to be so."""
        self._flush()
        proof: bytes = self._call("refute", None)
        return proof

    def _flush(self) -> None:
        self._room -= len(self._pending)
        if self._room < 0:
            raise Undecided("the exhaustive search needs more memory than is free", "memory")
        self._call("add", self._pending)
        self._pending = []

    def _call(self, command: str, argument: object) -> Any:
        answer = self._messenger.submit(self._exchange, command, argument)
        while not wait([answer], timeout=0.1).done:
            report("writing the proof" if command == "refute" else "exhaustive search")
            self._clock.check()
        self._clock.check()
        try:
            result = answer.result()
        except (OSError, EOFError, pickle.UnpicklingError):
            raise self._death() from None
        if result is False:
            raise LimitError(f"the proof is past the limit of {format_bytes(self._proof_limit)}")
        return result

    def _death(self) -> Undecided:
        """Why the solver's process stopped answering, by its last words or the signal that ended it."""
        try:
            code = self._solver.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            return Undecided("the SAT solver gave an answer that cannot be read", "solver-failed")
        self._complaints.seek(0)
        last_words = self._complaints.read().decode(errors="replace").strip().rpartition("\n")[2].strip()
        if "MemoryError" in last_words or "bad_alloc" in last_words:
            return Undecided("the SAT solver ran out of memory", "memory")
        cause = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
        return Undecided(f"the SAT solver ended with {cause}. {last_words}".rstrip(". "), "solver-failed")

    def _exchange(self, command: str, argument: object) -> Any:
        assert self._solver.stdin and self._solver.stdout
        pickle.dump((command, argument), self._solver.stdin)
        self._solver.stdin.flush()
        return pickle.load(self._solver.stdout) if command in ("solve", "refute") else None
