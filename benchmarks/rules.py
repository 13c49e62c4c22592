"""Symmetric counts, and a graph that has lost its coordinates."""

import csv
import random
import time
from pathlib import Path

import knightstour as kt
from benchmarks.harness import Bench, ours, ratio, run_once

SYMMETRIC = Path(__file__).parent.parent / "tests/data/symmetric.tsv"


def rules(bench: Bench) -> None:
    """The half-turn loops of 8x8, a shuffled graph beside its board, and every published symmetric count."""
    run_once(ours("count 6x6 --closed --symmetry half-turn"))
    bench.measure("closed 8x8, half-turn", ours("count 8x8 --closed --symmetry half-turn"), 3, 2432932)
    rng, near = random.Random(0), kt.graph("6x8")
    names = dict(zip(near, rng.sample(range(1000), len(near)), strict=True))
    lines = [f"{names[one]} {names[other]}\n" for one in near for other in near[one] if one < other]
    file = bench.scratch / "shuffled.edges"
    file.write_text("".join(rng.sample(lines, len(lines))))
    board = bench.measure("closed 6x8", ours("count 6x8 --closed"), 3, 55488142)
    graph = bench.measure("its graph, shuffled", ours(f"count {file} --closed"), 3, 55488142)
    ratio("graph / board", graph.seconds, board.seconds)
    started = time.perf_counter()
    with SYMMETRIC.open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        keywords = {"piece": row["piece"], "closed": row["kind"] == "closed", "symmetry": row["symmetry"]}
        count = kt.count(row["board"], up_to_symmetry=row["convention"] == "classes", **keywords)
        if getattr(count, row["convention"]) != int(row["value"]):
            raise SystemExit(f"{row}: got {count}")
    print(f"  all {len(rows)} published symmetric counts, in {time.perf_counter() - started:.0f} s")
