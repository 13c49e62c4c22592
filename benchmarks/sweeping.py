"""The sweep beside an earlier release, under memory caps, as a series, and against its forecast."""

from benchmarks.harness import Bench, ours, python, ratio, run_once

# OEIS A001230 and A165134, and one computation by KeyTo9_Fans in 2015.
CLOSED_8X8, ALL_8X8 = 13_267_364_410_532, 19_591_828_170_979_904
CLOSED_9X10 = 19_381_952_998_732_022_416_892

_MEASURED = """
import json, shlex
from knightstour.cli.main import run
from knightstour.sweep.engine import Engine
close, figures = Engine.close, dict()
def noting(engine):
    figures.update(peak_states=engine.peak, disk=engine.store.disk_bytes)
    close(engine)
Engine.close = noting
run(shlex.split({line!r}))
print(json.dumps(figures))
"""


def _against_forecast(bench: Bench, arguments: str, expect: object = "") -> None:
    line = f"count {arguments}"
    plan = run_once(ours(f"{line} --plan --json")).json()
    run = bench.measure(line, python(_MEASURED.format(line=line)), 1, expect)
    for name, measured in (run.json() | {"memory": run.megabytes * 1e6, "seconds": run.seconds}).items():
        if measured:
            ratio(f"{name}, forecast {plan[name]:.3g} / measured {measured:.3g}", plan[name], measured)
        elif plan[name]:
            print(f"    {name}, forecast {plan[name]:.3g}, and none was used")


def sweep(bench: Bench) -> None:
    """Closed 8x8 and all of 8x8, against the peer `release` (its command, with {arguments})."""
    run_once(ours("count 7x8 --closed"))
    for arguments, count in (("count 8x8 --closed", CLOSED_8X8), ("count 8x8", ALL_8X8)):
        mine = bench.measure(arguments, ours(arguments), 1, count)
        bench.against(mine.seconds, "release", arguments, count, arguments=arguments)


def series(bench: Bench) -> None:
    """A series against its longest board alone."""
    run_once(ours("count 7x8 --closed"))
    for board in ("8x10 --closed", "7x30 --closed", "6x20", "7x10", "7x9"):
        alone = bench.measure(board, ours(f"count {board}"))
        whole = bench.measure(f"{board} --series", ours(f"count {board} --series"))
        ratio("time", whole.seconds, alone.seconds)
        ratio("memory", whole.megabytes, alone.megabytes)


def forecasts(bench: Bench) -> None:
    """--plan against runs on boards that it was not fitted to. Those with a cap spill."""
    run_once(ours("count 7x8 --closed"))
    for arguments in (
        "7x15",
        "8x11 --closed",
        "8x8 --start a1",
        "10x16 --piece king",
        "8x12 --closed --memory 800MB",
        "7x16 --memory 350MB",
    ):
        _against_forecast(bench, arguments)


def frontier(bench: Bench) -> None:
    """Closed 9x10 under a cap of 17 GB, against its forecast and the figure of 2015."""
    run_once(ours("count 7x8 --closed"))
    _against_forecast(bench, "9x10 --closed --memory 17GB", CLOSED_9X10)
