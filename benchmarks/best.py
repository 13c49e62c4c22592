"""Best tours against their targets, the published records and CP-SAT.

BEST_BOARDS="8x8 20x20" picks boards, BEST_SEEDS=1 takes one seed,
and BEST_SECONDS=10 cuts longer runs to that.
"""

import itertools
import os
import re
import statistics
from typing import NamedTuple

import numpy as np

import knightstour as kt
from benchmarks.harness import Bench, Run, ours, run_once
from knightstour.model.request import Request
from knightstour.runtime.clock import Clock
from knightstour.runtime.machine import usable_cores
from knightstour.solving.best.scoring import scoring_pairs

_STARTUP_SECONDS = 2  # The targets are for the whole command, so the search gets this much less.


class Target(NamedTuple):
    board: str
    goal: str
    seconds: int
    score: int


# The 8x8 optima are from Knuth's pre-fascicle 8A. The crossings of 48x48 and 96x96 are from Mamano's
# MinCrossingsKnightsTour, which also has 141 turns on 20x20 and 366 on 48x48.
_TARGETS = [
    Target("8x8", "--fewest turns", 5, 45),
    Target("8x8", "--fewest crossings", 5, 69),
    Target("8x8", "--most crossings", 5, 126),
    Target("8x8", "--most right-angles", 5, 39),
    Target("10x10", "--fewest turns", 30, 62),
    Target("10x10", "--fewest crossings", 30, 83),
    Target("20x20", "--fewest turns", 30, 143),
    Target("20x20", "--fewest crossings", 30, 149),
    Target("30x30", "--fewest turns", 30, 221),
    Target("30x30", "--fewest crossings", 30, 230),
    Target("48x48", "--fewest turns", 60, 375),
    Target("48x48", "--fewest crossings", 60, 437),
    Target("96x96", "--fewest crossings", 120, 707),
]


def _chosen() -> list[Target]:
    boards = os.environ.get("BEST_BOARDS", "").split()
    most = int(os.environ.get("BEST_SECONDS", 10**6))
    chosen = [target for target in _TARGETS if not boards or target.board in boards]
    return [target._replace(seconds=min(target.seconds, most)) for target in chosen]


def _solve(bench: Bench, arguments: str) -> tuple[int, Run]:
    run = run_once(ours(f"solve {arguments} -o {bench.scratch / 'best.json'}"))
    return int(re.findall(r"It has ([\d,]+) ", run.output)[0].replace(",", "")), run


def best_tours(bench: Bench) -> None:
    """Closed tours with the fewest or most of a measure, in the median of five seeds."""
    _solve(bench, "6x6 --fewest turns")  # To compile.
    for board, goal, seconds, target in _chosen():
        scores, runs = zip(
            *(
                _solve(
                    bench, f"{board} --closed {goal} --seed {seed} --time-limit {seconds - _STARTUP_SECONDS}"
                )
                for seed in range(1, int(os.environ.get("BEST_SEEDS", 5)) + 1)
            ),
            strict=True,
        )
        print(
            f"  {board} {goal}: median {statistics.median(scores):g} of {list(scores)}, target {target}; "
            f"at most {max(run.seconds for run in runs):.1f} s of {seconds}"
        )


def best_proofs(bench: Bench) -> None:
    """Proofs of the fewest turns and the most right angles of 8x8."""
    for goal, expect in (
        ("--fewest turns", "45 turns: proved"),
        ("--most right-angles", "39 right angles: proved"),
    ):
        bench.measure(f"8x8 {goal} --prove", ours(f"solve 8x8 --closed {goal} --prove"), expect=expect)


def best_silhouettes(bench: Bench) -> None:
    """A minute on a lopsided shape of 10,000 squares against plain solve, and memory by size."""
    for side, seconds in ((130, 60), (260, 10), (520, 20)):
        y, x = np.indices((side, side)) * 2 / side - 1
        inside = np.hypot(x, y) < 0.86 + 0.1 * np.sin(3 * np.arctan2(y, x)) + 0.04 * x
        file = bench.scratch / "shape.txt"
        file.write_text("\n".join("".join(row) for row in np.where(inside, ".", "#")))
        plain = kt.verify(kt.solve(kt.Board(inside.shape, holes=~inside), closed=True, trim=True)).crossings
        score, run = _solve(
            bench, f"{file} --hole '#' --closed --trim --fewest crossings --time-limit {seconds}"
        )
        print(
            f"  {inside.sum():,} squares: {score:,} crossings, from {plain:,}, "
            f"in {run.seconds:.0f} s and {run.megabytes:.0f} MB"
        )


def best_cp_sat(bench: Bench) -> None:
    """CP-SAT alone on every core, with the boards and times of best-tours."""
    for target in _chosen():
        print(f"  {target.board} {target.goal}, {target.seconds} s: {_cp_sat(target)}")


def _cp_sat(target: Target) -> str:
    """A circuit, with a variable for each pair of moves that meet at a square or cross."""
    from ortools.sat.python import cp_model

    graph, measure = Request(kt.read_board(target.board)).graph(), target.goal.split()[1]
    moves, model = graph.edges(), cp_model.CpModel()
    used, arcs = [model.new_bool_var("") for _ in moves], []
    for (one, other), move in zip(moves.tolist(), used, strict=True):
        arcs += [(one, other, model.new_bool_var("")), (other, one, model.new_bool_var(""))]
        model.add(move == arcs[-1][2] + arcs[-2][2])
    model.add_circuit(arcs)
    scoring = [tuple(pair) for pair in np.sort(scoring_pairs(graph, measure, Clock())).tolist()]
    both = {}
    for pair in scoring if measure == "crossings" else []:
        both[pair] = model.new_bool_var("")
        model.add_min_equality(both[pair], [used[move] for move in pair])
    for square in range(0 if both else len(graph)):
        around = np.flatnonzero((moves == square).any(axis=1)).tolist()
        pairs = {pair: model.new_bool_var("") for pair in itertools.combinations(around, 2)}
        model.add_exactly_one(pairs.values())
        for move in around:
            model.add(used[move] == sum(pairs[pair] for pair in pairs if move in pair))
        both |= pairs
    (model.maximize if "--most" in target.goal else model.minimize)(sum(both[pair] for pair in scoring))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = target.seconds, usable_cores()
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return "no tour"
    return f"{solver.objective_value:.0f}, bound {solver.best_objective_bound:.0f}, {solver.wall_time:.1f} s"
