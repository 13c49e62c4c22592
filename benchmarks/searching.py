"""The search on moves, certificates, and the leaper boards that merging loops cannot tour."""

from benchmarks.harness import Bench, ours, python, run_once

# Prints the loops, and then the seconds of the search alone, to set beside a program that starts at once.
SEARCH = """
import time
import knightstour as kt
from knightstour.runtime.clock import Clock
from knightstour.model.graph import move_graph
from knightstour.solving.branching.search import count_loops

count_loops(move_graph(kt.Board((5, 6)), kt.Piece.parse("knight")), Clock())
graph = move_graph(kt.Board(({rows}, {columns})), kt.Piece.parse("{piece}"))
started = time.perf_counter()
print(count_loops(graph, Clock()).loops, time.perf_counter() - started)
"""
CROSSINGS = """
import knightstour as kt

print(kt.count("6x8", closed=True, by="crossings").undirected)
"""
DECIDE = """
from knightstour.cli.main import run

run({arguments!r}.split())
"""
LOOPS = [
    ("zebra", 10, 10, 80320),
    ("giraffe", 9, 10, 8),
    ("knight", 6, 7, 1067638),
    ("knight", 6, 8, 55488142),
]
HARD_BOARDS = [
    "24x24 --piece 2,7",
    "28x28 --piece 4,7",
    "28x28 --piece 4,7 --closed",
    "40x40 --piece 4,5",
    "12x20 --piece zebra --closed",
    "6x40 --piece giraffe --topology cylinder --closed",
]


def branching(bench: Bench) -> None:
    """Sparse boards and a distribution, against the peer `ssham` ({piece}, {rows}, {columns})."""
    run_once(ours("count 9x10 --piece giraffe --closed"))
    for piece, rows, columns, loops in LOOPS:
        label = f"{piece}, closed {rows}x{columns}"
        if piece != "knight":
            bench.measure(label, ours(f"count {rows}x{columns} --piece {piece} --closed"), 3, loops)
        board = {"piece": piece, "rows": rows, "columns": columns}
        run = bench.measure(f"{label}, by the search", python(SEARCH.format(**board)), 1, f"{loops} ")
        seconds = float(run.output.split()[-1])
        print(f"    of which the search: {seconds:.3f} s")
        bench.against(seconds, "ssham", label, loops, **board)
    bench.measure("crossings of closed 6x8", python(CROSSINGS), 1, 55488142)


def refuting(bench: Bench) -> None:
    """Hard leaper boards, and a certificate for the peer `drat-trim` ({formula}, {proof})."""
    folder = bench.scratch / "zebra"
    solve = python(DECIDE.format(arguments=f"solve 12x12 --piece zebra --closed --certificate {folder}"))
    run_once(solve)
    bench.measure("certificate: zebra, closed 12x12", solve, 3, "Impossible")
    mine = bench.measure("verify it", ours(f"verify {folder}"), 3, "Valid")
    files = {"formula": folder / "formula.cnf", "proof": folder / "proof.drat"}
    bench.against(mine.seconds, "drat-trim", "the proof alone", "s VERIFIED", **files)
    for board in HARD_BOARDS:
        run = bench.measure(board, python(DECIDE.format(arguments=f"solve {board} --time-limit 60")))
        print(f"    {'impossible' if 'Impossible' in run.output else run.output.splitlines()[-1]}")
