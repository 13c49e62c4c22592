"""The sweep beside an earlier release, under memory caps, as a series, and against its forecast."""

from benchmarks.harness import Bench, ours, python, ratio, run_once

# OEIS A001230 and A165134, and one computation by KeyTo9_Fans in 2015.
CLOSED_8X8, ALL_8X8 = 13_267_364_410_532, 19_591_828_170_979_904
CLOSED_9X10 = 19_381_952_998_732_022_416_892

_MEASURED = """
import json, psutil, knightstour as kt
from knightstour.counting.engine import Engine
close, figures = Engine.close, dict()
def noting(engine):
    figures.update(peak_states=engine.sweeper.peak, disk=engine.sweeper.store.disk_bytes)
    close(engine)
Engine.close = noting
result = kt.count({board!r}, closed={closed}, memory={memory!r})
traffic = psutil.Process().io_counters()
figures.update(directed=result.directed, written=traffic.write_bytes, read=traffic.read_bytes)
print(json.dumps(figures))
"""


def _against_forecast(
    bench: Bench, board: str, closed: bool, memory: str | None, expect: object = ""
) -> None:
    line = " ".join(
        ["count", board, *(["--closed"] if closed else []), *(["--memory", memory] if memory else [])]
    )
    plan = run_once(ours(f"{line} --plan --json")).json()
    run = bench.measure(line, python(_MEASURED.format(board=board, closed=closed, memory=memory)), 1, expect)
    figures = run.json()
    print(f"    {figures}")
    for name, measured in (figures | {"memory": run.megabytes * 1e6, "seconds": run.seconds}).items():
        if name in plan and measured:
            ratio(f"forecast / measured {name}", plan[name], measured)


def sweep(bench: Bench) -> None:
    """Closed 8x8 and all of 8x8, against the peer `release` (its command, with {arguments})."""
    run_once(ours("count 7x8 --closed"))
    for arguments, count in (("count 8x8 --closed", CLOSED_8X8), ("count 8x8", ALL_8X8)):
        mine = bench.measure(arguments, ours(arguments), 1, count)
        bench.against(mine.seconds, "release", arguments, count, arguments=arguments)


def series(bench: Bench) -> None:
    """A series against its longest board alone."""
    run_once(ours("count 7x8 --closed"))
    for board in ("8x10 --closed", "7x30 --closed", "6x20", "7x10"):
        alone = bench.measure(board, ours(f"count {board}"))
        whole = bench.measure(f"{board} --series", ours(f"count {board} --series"))
        ratio("time", whole.seconds, alone.seconds)
        ratio("memory", whole.megabytes, alone.megabytes)


def forecasts(bench: Bench) -> None:
    """--plan against runs on boards that it was not fitted to. The last one spills."""
    run_once(ours("count 7x8 --closed"))
    for board, closed, memory in (("7x9", False, None), ("8x9", True, None), ("8x8", False, "2GB")):
        _against_forecast(bench, board, closed, memory)


def frontier(bench: Bench) -> None:
    """Closed 9x10 under a cap of 17 GB, against its forecast and the figure of 2015."""
    run_once(ours("count 7x8 --closed"))
    _against_forecast(bench, "9x10", True, "17GB", 2 * CLOSED_9X10)
