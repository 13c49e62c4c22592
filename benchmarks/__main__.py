import argparse
import inspect
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Bench

_NAMES = [
    module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"
]
# A suite is a public function whose one parameter is the bench.
SUITES = {
    name.replace("_", "-"): function
    for module in _NAMES
    for name, function in inspect.getmembers(import_module(f"benchmarks.{module}"), inspect.isfunction)
    if not name.startswith("_") and list(inspect.signature(function).parameters) == ["bench"]
}

parser = argparse.ArgumentParser(
    prog="python -m benchmarks",
    description="Time knightstour beside its baselines, on Linux. Use an idle machine.",
    epilog="\n".join(f"{name:<18}{suite.__doc__}" for name, suite in SUITES.items()),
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
