"""Finding, reading and searching for single tours."""

import importlib.util
import random
import statistics
import sys
from pathlib import Path

from benchmarks.baselines import LEAPS
from benchmarks.harness import Bench, ours, python, ratio, run_once

_TIMED = """
import time, numpy as np, knightstour as kt
kt.solve(8)
def best(job):
    times = []
    for _ in range(5):
        started = time.perf_counter(); job(); times.append(time.perf_counter() - started)
    return min(times)
print(best(lambda: kt.solve({shape}, closed={closed}).grid()), best(lambda: np.full({shape}, 1, np.int32)))
"""


def startup(bench: Bench) -> None:
    """The whole command, against importing NumPy."""
    mine = bench.measure("solve 8x8", ours("solve 8x8"), 21)
    ratio("ours / NumPy", mine.seconds, bench.measure("import numpy", python("import numpy"), 21).seconds)
    bench.measure(
        "locate on 10^9 x 10^9", ours("locate 1000000000 --step 123456789012345678 --square 5,7"), 5
    )


def rectangles(bench: Bench) -> None:
    """solve(...).grid() against np.full and the peer `tourney` ({side})."""
    for shape in ((3, 10**6), (4, 10**6 + 1), (2001, 3001), (3, 10**7), (10_000, 10_000)):
        run = run_once(python(_TIMED.format(shape=shape, closed=shape == (10_000, 10_000))))
        mine, fill = map(float, run.output.split())
        squares = shape[0] * shape[1]
        print(
            f"  {shape}: {mine * 1000:.1f} ms, {mine / squares * 1e9:.1f} ns a square, peak "
            f"{run.megabytes:.0f} MB"
        )
        ratio("ours / np.full", mine, fill)
    ratio("peak / array", run.megabytes, 4 * squares / 1e6)
    bench.against(mine, "tourney", "10000x10000", side=10_000)


def holed_board(folder: Path, side: int, seed: int) -> Path:
    """5% holes, half on each colour. None may leave a square with fewer than three moves, or the
    corners would make most boards impossible."""
    rng, holes = random.Random(seed), set[tuple[int, int]]()

    def near(row: int, column: int) -> list[tuple[int, int]]:
        squares = ((row + a, column + b) for a, b in LEAPS)
        return [
            square for square in squares if min(square) >= 0 and max(square) < side and square not in holes
        ]

    while len(holes) < side * side // 40 * 2:
        square = (rng.randrange(side), rng.randrange(side))
        if sum(square) % 2 == len(holes) % 2 and all(len(near(*other)) > 3 for other in near(*square)):
            holes.add(square)
    path = folder / f"holes-{side}-{seed}.txt"
    path.write_text("".join("".join(".#"[(r, c) in holes] for c in range(side)) + "\n" for r in range(side)))
    return path


def shapes(bench: Bench) -> None:
    """Boards with holes against CaDiCaL and CP-SAT, and how the time grows."""
    boards = [holed_board(bench.scratch, 200, seed) for seed in range(1, 6)]
    run_once(ours(f"solve {boards[0]} --closed"))
    baseline, mine, theirs = [sys.executable, "-m", "benchmarks.baselines"], [], []
    for seed, board in enumerate(boards, 1):
        mine.append(
            bench.measure(f"200x200, seed {seed}", ours(f"solve {board} --closed"), 3, "Found").seconds
        )
        theirs.append(bench.measure("  CaDiCaL", [*baseline, "cadical", str(board)], 1, "found", 120).seconds)
    ratio("CaDiCaL / ours, medians", statistics.median(theirs), statistics.median(mine))
    ratio("CaDiCaL / ours, worst seed", min(a / b for a, b in zip(theirs, mine, strict=True)), 1)
    if importlib.util.find_spec("ortools"):
        bench.measure("  CP-SAT, seed 1", [*baseline, "cpsat", str(boards[0])], 1, "found", 60)
    else:
        print("  (CP-SAT is left out: install ortools)")


def large_shapes(bench: Bench) -> None:
    """Whole commands up to a million squares."""
    for side in (100, 316, 1000):
        board = holed_board(bench.scratch, side, 1)
        bench.measure(f"{side}x{side} with holes", ours(f"solve {board} --closed"), 3, "Found")
    for line in ("100x100x100 --closed", "1000 --piece zebra --closed", "1001 --start 0,0 --end 500,500"):
        bench.measure(line, ours(f"solve {line}"), 3, "Found")


def reading(bench: Bench) -> None:
    """verify on large text grids."""
    for side in (300, 1000):
        file = bench.scratch / f"grid-{side}.txt"
        run_once(ours(f"solve {side} -o {file}"))
        bench.measure(f"verify {side}x{side}", ours(f"verify {file}"), 3)


def classic(bench: Bench) -> None:
    """Warnsdorff's rule."""
    bench.measure("400 trials on 76x76", ours("compare 76 --method warnsdorff --trials 400 --time-limit 60"))
    for side in (250, 500, 1000):
        bench.measure(
            f"{side}x{side}", ours(f"solve {side} --method warnsdorff --tie-break centre"), 1, "Found"
        )


def special(bench: Bench) -> None:
    """Uncrossed paths and magic tours."""
    run_once(ours("uncrossed 5"))
    run_once(ours("magic 8 --limit 1"))
    for line, moves in (("8x8", 35), ("8x8 --closed", 32), ("7x10", 39), ("9x9", 47)):
        run = bench.measure(f"uncrossed {line}", ours(f"uncrossed {line} --json"), 1, f'"moves": {moves}')
        print(f"    proved optimal: {'true' in run.output.split('optimal')[1][:8]}")
    bench.measure("magic 8x8 --limit 100", ours("magic 8x8 --limit 100 --json"))
