"""Counting: against peers, under memory caps, and on a cluster."""

from benchmarks.harness import Bench, ours, python, ratio, run_once

CLOSED_7X8, CLOSED_8X8, ALL_7X7 = 34524432316, 13267364410532, 82787609160

_CAPPED = (
    "7x7",
    "8x8 --closed",
    "9x10 --closed",
    "3x33000 --closed",
    "6x300 --closed --mod 1000000007",
    "6x30 --closed --series",
    "7x8 --closed --check",
    "7x8 --closed --by-move",
    "6x7 --closed --by turns",
    "6x7 --by-start",
    "8x8 --piece king",
    "10x10 --closed --piece zebra",
)

_CLUSTER = """
import distributed, time, knightstour as kt
options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
with distributed.LocalCluster(memory_limit="10GB", **options) as local, distributed.Client(local) as client:
    kt.count("7x8", closed=True, scheduler=client)
    started = time.perf_counter()
    count = kt.count({board!r}, closed=True, scheduler=client).undirected
    seconds = time.perf_counter() - started
print(f"\\n[{{count}}, {{seconds}}]")
"""
_THREADS = """
import time, knightstour as kt
kt.count("7x8", closed=True)
started = time.perf_counter()
count = kt.count({board!r}, closed=True, threads=2, memory="17GB").undirected
print(f"[{{count}}, {{time.perf_counter() - started}}]")
"""


def counts(bench: Bench) -> None:
    """Whole commands against the peers `dynaham`, `dynahamp` and `tdzdd` ({rows}, {columns})."""
    run_once(ours("count 6x6"))
    mine = bench.measure("closed 6x8", ours("count 6x8 --closed"), 3, 55488142)
    for peer in ("dynaham", "tdzdd"):
        bench.against(mine.seconds, peer, "closed 6x8", 55488142, rows=6, columns=8)
    mine = bench.measure("closed 7x8", ours("count 7x8 --closed"), 3, CLOSED_7X8)
    knuth = bench.against(mine.seconds, "dynaham", "closed 7x8", CLOSED_7X8, rows=7, columns=8)
    mine = bench.measure("closed 8x8", ours("count 8x8 --closed --up-to-symmetry"), 1, 1658420855433)
    if knuth:
        ratio("our 8x8 / dynaham's 7x8", mine.seconds, knuth.seconds)
    mine = bench.measure("all 6x6", ours("count 6x6"), 3, 6637920)
    bench.against(mine.seconds, "dynahamp", "all 6x6", 3318960, rows=6, columns=6)
    bench.measure("all 7x7", ours("count 7x7"), 3, ALL_7X7)
    bench.measure("closed 3x1000", ours("count 3x1000 --closed"), 3)
    bench.measure("closed 5x100", ours("count 5x100 --closed"), 3)


def memory(bench: Bench) -> None:
    """Capped against uncapped."""
    for line, count, caps in (
        ("count 7x7", ALL_7X7, [230, 350]),
        ("count 8x8 --closed", CLOSED_8X8, [300, 500]),
    ):
        free = bench.measure(line, ours(line), 1, count)
        for cap in caps:
            capped = bench.measure(f"  --memory {cap}MB", ours(f"{line} --memory {cap}MB"), 1, count)
            ratio("capped / uncapped time", capped.seconds, free.seconds)
            ratio("peak / cap", capped.megabytes, cap)


def caps(bench: Bench) -> None:
    """A dozen kinds of count under low caps: the peak in the first half minute, or the wait for a refusal."""
    for arguments in _CAPPED:
        for cap in (230, 300):
            run = run_once(ours(f"count {arguments} --memory {cap}MB"), 30, may_refuse=True)
            end = "answered" if run.finished else "refused" if "error" in run.output else "stopped"
            print(
                f"  {arguments:<40} {cap} MB: {end} after {run.seconds:4.1f} s, at {run.megabytes / cap:.2f}"
            )


def cluster(bench: Bench) -> None:
    """Two Dask workers of one thread each, against two threads. It takes 20 GB, and minutes."""
    for board in ("8x8", "9x10"):
        (count, spread), (same, local) = (
            run_once(python(code.format(board=board))).json() for code in (_CLUSTER, _THREADS)
        )
        assert count == same
        print(f"  closed {board}: {count}, in {spread:.1f} s on workers and {local:.1f} s on threads")
        ratio("workers / threads", spread, local)


def estimates(bench: Bench) -> None:
    """A 10-second estimate of 8x8, and how often the interval holds the truth on 6x6."""
    for seed in (1, 2, 3):
        run = run_once(ours(f"count 8x8 --estimate --time-limit 10 --seed {seed} --json"))
        print(f"  8x8, seed {seed}: {run.json()['estimate'] / 19591828170979904 - 1:+.2%} from the truth")
    code = (
        "import knightstour as kt; print(sum(e.low <= 6637920 <= e.high for e in (kt.estimate(6, "
        "seed=s) for s in range(200))))"
    )
    print(f"    covered in {bench.measure('200 estimates of 6x6', python(code)).output.strip()} of 200")
