"""Shaped boards: the wait for a small one, and how the time for a large one grows."""

import statistics

from benchmarks.harness import Bench, ours, python, ratio, run_once
from benchmarks.solving import holed_board

_TIMED = """
import time, knightstour as kt
kt.solve(kt.read_board({board!r}), closed=True)
started = time.perf_counter(); board = kt.read_board({board!r})
read = time.perf_counter(); kt.solve(board, closed=True)
print((time.perf_counter() - started) / board.size, (time.perf_counter() - read) / board.size)
"""


def small_shapes(bench: Bench) -> None:
    """Holes, ends and a played path on 400 squares, against importing NumPy."""
    numpy = bench.measure("import numpy", python("import numpy"), 21).seconds
    for label, line in {
        "20x20 with holes": f"{holed_board(bench.scratch, 20, 1)} --closed",
        "20x20 with ends": "20x20 --start a1 --end b1",
        "20x20 with a path": "20x20 --closed --path 'a1 b3 c5'",
    }.items():
        ratio("ours / NumPy", bench.measure(label, ours(f"solve {line}"), 21, "Found").seconds, numpy)


def shape_growth(bench: Bench) -> None:
    """The time a square from 10^5 to 10^6 squares with holes, and the peer `release` ({board})."""
    medians = []
    for side in (316, 1000):
        boards = [str(holed_board(bench.scratch, side, seed)) for seed in range(1, 6)]
        runs = [map(float, run_once(python(_TIMED.format(board=board))).output.split()) for board in boards]
        medians.append([statistics.median(column) for column in zip(*runs, strict=True)])
        print(f"  {side}x{side}: {medians[-1][0] * 1e6:.2f} us a square, {medians[-1][1] * 1e6:.2f} to solve")
    ratio("growth, reading and solving", medians[1][0], medians[0][0])
    ratio("growth, solving alone", medians[1][1], medians[0][1])
    for seed, board in enumerate(boards, 1):
        mine = bench.measure(f"1000x1000, seed {seed}", ours(f"solve {board} --closed"), 3, "Found")
        bench.against(mine.seconds, "release", f"seed {seed}", "Found", board=board)
