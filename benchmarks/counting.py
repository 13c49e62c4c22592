"""Counting: against peers, under memory caps, and on a cluster."""

from benchmarks.harness import Bench, ours, python, ratio, run_once

CLOSED_7X8, CLOSED_8X8, ALL_7X7 = 34524432316, 13267364410532, 82787609160

_CLUSTER = """
import distributed, resource, time, knightstour as kt
options = dict(n_workers={workers}, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
    kt.count("6x10", closed=True, scheduler=client)
    idle, times = max(client.run(peak).values()), []
    for _ in range({repeats}):
        started = time.perf_counter()
        assert kt.count({board!r}, closed=True, scheduler=client).undirected == {count}
        times.append(time.perf_counter() - started)
    print("\\n", sorted(times)[len(times) // 2], idle, max(client.run(peak).values()), flush=True)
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
    for line, count, caps in (("count 7x7", ALL_7X7, [350]), ("count 8x8 --closed", CLOSED_8X8, [850])):
        free = bench.measure(line, ours(line), 1, count)
        for cap in caps:
            capped = bench.measure(f"  --memory {cap}MB", ours(f"{line} --memory {cap}MB"), 1, count)
            ratio("capped / uncapped time", capped.seconds, free.seconds)
            ratio("peak / cap", capped.megabytes, cap)


def cluster(bench: Bench) -> None:
    """One Dask worker against two, each with one thread."""
    for board, count, repeats in (("7x8", CLOSED_7X8, 15), ("8x8", CLOSED_8X8, 1)):
        times = []
        for workers in (1, 2):
            code = _CLUSTER.format(workers=workers, board=board, count=count, repeats=repeats)
            line = next(
                line
                for line in run_once(python(code)).output.splitlines()
                if line.startswith(" ") and line[1].isdigit()
            )
            seconds, idle, peak = map(float, line.split())
            print(
                f"  closed {board}, {workers} worker(s): {seconds:.2f} s; a worker grows from "
                f"{idle:.0f} to {peak:.0f} MB"
            )
            times.append(seconds)
        ratio("one / two", *times)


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
