"""Uniform draws, counts by move, distributions and recurrences."""

import math

import numpy as np

from benchmarks.harness import Bench, ours, python, ratio

LOOPS_8X8 = 13_267_364_410_532
NO_STRAIGHT_ANGLE = 196_464_725_912  # Of those loops, by Knuth's pre-fascicle 8A.
PRIME = 1_000_000_007


def uniform_draws(bench: Bench) -> None:
    """1,000 closed tours of 8x8 beside the count, tested against the count by move, and an estimate"""
    count = bench.measure("count 8x8 closed", ours("count 8x8 --closed"), expect=LOOPS_8X8)
    file = bench.scratch / "draws.npy"
    code = (
        "import knightstour as kt, numpy as np\n"
        f"np.save({str(file)!r}, [tour.path() for tour in kt.tours('8x8', closed=True, sample=1000)])"
    )
    ratio("draws / count", bench.measure("1,000 uniform draws", python(code)).seconds, count.seconds)
    by_move = bench.measure("count by move", ours("count 8x8 --closed --by-move --json"), expect=LOOPS_8X8)
    chi_square, freedom = chi_square_of(np.load(file), by_move.json())
    print(f"    chi-square {chi_square:.1f}, with {freedom} degrees of freedom")
    if abs(chi_square - freedom) > 4 * math.sqrt(2 * freedom):
        raise SystemExit("the draws do not use the moves as often as the count says")
    estimate = bench.measure("turns, estimated", ours("count 8x8 --closed --by turns --estimate --json"))
    row = next(row for row in estimate.json()["distribution"] if row["score"] == 64)
    print(f"    loops with no straight angle: {row['low'] // 2:,} to {row['high'] // 2:,}")
    if not row["low"] <= 2 * NO_STRAIGHT_ANGLE <= row["high"]:
        raise SystemExit(f"the interval misses {NO_STRAIGHT_ANGLE:,}")


def chi_square_of(loops: np.ndarray, count: dict) -> tuple[float, int]:
    """Hotelling's form of the test, since one loop's moves are far from independent."""
    moves = [frozenset(map(tuple, row["move"])) for row in count["by_move"]]
    shares = np.array([int(row["directed"]) / int(count["directed"]) for row in count["by_move"]])
    steps = np.stack([loops, np.roll(loops, 1, axis=1)], axis=2).tolist()
    drawn = [{frozenset(map(tuple, move)) for move in loop} for loop in steps]
    used = np.array([[move in loop for move in moves] for loop in drawn])
    gap, covariance = used.mean(axis=0) - shares, np.cov(used.T)
    draws, freedom = len(loops), int(np.linalg.matrix_rank(covariance))
    # The factor allows for the covariance being an estimate itself.
    return (draws - freedom) * gap @ np.linalg.pinv(covariance, 1e-9) @ gap, freedom


def recurrences(bench: Bench) -> None:
    """Recurrences of strips, and a count at a length of 10^18"""
    bench.measure("closed 3xn", ours("count 3x10 --closed --recurrence"), expect="order 42 (proved)")
    bench.measure("all 3xn", ours("count 3x10 --recurrence"), expect="Growth: 3.45059")
    bench.measure(
        "closed 5xn modulo a prime",
        ours(f"count 5x10 --closed --recurrence --mod {PRIME}"),
        expect="order 8212 (proved)",
    )
    bench.measure("closed 3x10^18 modulo a prime", ours(f"count 3x{10**18} --closed --mod {PRIME}"))
