"""Run commands side by side, and print their times, memory and ratios."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu: float
    megabytes: float
    output: str
    finished: bool

    def json(self) -> dict:
        """The last line of the output. Those before it are notes and progress."""
        return json.loads(self.output.splitlines()[-1])


def ours(arguments: str) -> list[str]:
    return [sys.executable, "-m", "knightstour", *shlex.split(arguments)]


def python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def run_once(command: list[str], limit: float = 36000, may_refuse: bool = False) -> Run:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        timer = threading.Timer(limit, child.kill)
        timer.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            timer.cancel()
        seconds, child.returncode = time.perf_counter() - started, status
        output.seek(max(0, output.seek(0, os.SEEK_END) - 100_000))
        text = output.read().decode(errors="replace")
    is_refused = may_refuse and os.waitstatus_to_exitcode(status) == 2
    if status and seconds < limit and not is_refused:
        raise SystemExit(f"{shlex.join(command)} failed:\n{text[-2000:]}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, text, status == 0)


@dataclass
class Bench:
    """`peers` maps a name to a command that the reader supplies, with fields such as {rows}."""

    scratch: Path
    peers: dict[str, str] = field(default_factory=dict)

    def measure(
        self, label: str, command: list[str], repeats: int = 1, expect: object = "", limit: float = 36000
    ) -> Run:
        """The run of median time. Its output must contain `expect`, with or without commas."""
        runs = [run_once(command, limit) for _ in range(repeats)]
        median = statistics.median_low(run.seconds for run in runs)
        run = next(run for run in runs if run.seconds == median)
        if run.finished and str(expect) not in run.output.replace(",", ""):
            raise SystemExit(f"{label}: expected {expect}, got\n{run.output[-2000:]}")
        stopped = "" if run.finished else "  (stopped, unfinished)"
        print(f"  {label:<52} {run.seconds:8.2f} s {run.cpu:8.2f} CPU s {run.megabytes:7.0f} MB{stopped}")
        return run

    def against(
        self, mine: float, peer: str, label: str, expect: object = "", **fields: object
    ) -> Run | None:
        if peer not in self.peers:
            print(f"  ({peer} is left out: supply it with --peer {peer}=COMMAND)")
            return None
        run = self.measure(f"{peer}, {label}", shlex.split(self.peers[peer].format(**fields)), expect=expect)
        ratio(f"{peer} / ours", run.seconds, mine)
        return run


def ratio(label: str, top: float, bottom: float) -> None:
    print(f"    {label}: {top / bottom:.2f}")
