import argparse
import tempfile
from pathlib import Path

from benchmarks import counting, solving
from benchmarks.harness import Bench

SUITES = {
    suite.__name__.replace("_", "-"): suite
    for suite in (
        *(solving.startup, solving.rectangles, solving.shapes, solving.large_shapes, solving.reading),
        *(
            solving.classic,
            solving.special,
            counting.counts,
            counting.memory,
            counting.cluster,
            counting.estimates,
        ),
    )
}

parser = argparse.ArgumentParser(
    prog="python -m benchmarks",
    description="Time knightstour beside its baselines, on Linux. Use an idle machine.",
    epilog="\n".join(f"{name:<13}{suite.__doc__}" for name, suite in SUITES.items()),
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("suites", nargs="+", choices=[*SUITES, "all"], metavar="SUITE", help="from below, or all")
parser.add_argument("--peer", action="append", default=[], metavar="NAME=COMMAND", help="an outside program")
arguments = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(Path(scratch), dict(peer.split("=", 1) for peer in arguments.peer))
    for name in SUITES if "all" in arguments.suites else arguments.suites:
        print(f"{name}: {SUITES[name].__doc__}")
        SUITES[name](bench)
