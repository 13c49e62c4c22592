"""Clue puzzles: solving, counting and making them, and the hunt for the fewest clues."""

import itertools
import random
import time
from pathlib import Path

import numpy as np

import knightstour as kt
from benchmarks.harness import Bench, ours
from knightstour.puzzles.values import DIFFICULTIES
from knightstour.reduce.task import Task
from knightstour.runtime.clock import Clock
from knightstour.solving.deduction.search import GridSearch
from knightstour.solving.deduction.worksheet import Worksheet

DATA = Path(__file__).parent / "data"
HUNT_SECONDS = 600
HUNT_NODES, HUNT_TOURS = 20_000, 2000


def clues(bench: Bench) -> None:
    """Solve, grade, list and count puzzles with clues in the middle."""
    squares = bench.scratch / "squares.txt"
    squares.write_text("1 4 9 16 25 36 49 64\n" + ". . . . . . . .\n" * 7)
    bench.measure("count 8x8 with squares on the top row (Knuth)", ours(f"count {squares}"), 3, 41366)
    dense = f"{DATA / 'king_15x15_76clues.txt'} --piece king"
    bench.measure("grade king 15x15, 76 clues", ours(f"puzzle grade {dense}"), 3, "more than one")
    bench.measure("list its first tour", ours(f"list {dense} --limit 1"), 3)
    bench.measure("count its tours", ours(f"count {dense}"), expect=1847323072857600)
    for name in ("king_14x14_21clues", "king_20x20_61clues"):
        bench.measure(f"solve {name}", ours(f"solve {DATA / name}.txt --piece king"), 3)


def puzzles(bench: Bench) -> None:
    """Make sets of puzzles."""
    for difficulty in DIFFICULTIES:
        command = ours(f"puzzle make 8x8 --count 20 --difficulty {difficulty}")
        bench.measure(f"twenty {difficulty} 8x8", command, 3, "Puzzle 20")
    bench.measure("one hard 12x12 king", ours("puzzle make 12x12 --piece king --difficulty hard"), 3)


def fewest_clues(bench: Bench) -> None:
    """Ten minutes' hunt for an 8x8 puzzle with one solution and few clues."""
    board = hunt(HUNT_SECONDS)
    grade = kt.grade_puzzle(board)
    if grade.solutions != "one":
        raise SystemExit(f"the hunt gave a puzzle with {grade.solutions} solutions")
    named = ", ".join(f"{step} on {board.name(square)}" for step, square in board.clues.items())
    print(f"  {len(board.clues)} clues, {grade.difficulty}: {named}")


def hunt(seconds: float) -> kt.Board:
    """Wander among puzzles with one solution: take out a clue or two, and put in one that mends it."""
    request = kt.make_puzzles(8, 1, "fiendish")[0].request
    graph = request.graph()
    sheet, rng = Worksheet(graph, closed=False), random.Random(0)
    best = current = Task.of(request, graph).clues
    deadline = time.monotonic() + seconds
    for turn in itertools.count():
        if time.monotonic() > deadline:
            break
        fewer = dict(rng.sample(sorted(current.items()), len(current) - 1 - turn % 2))
        current = _mended(sheet, fewer, rng) or current
        best = min(best, current, key=len)
    return kt.Board((8, 8), clues={step + 1: divmod(square, 8) for step, square in best.items()})


def _mended(sheet: Worksheet, given: dict[int, int], rng: random.Random) -> dict[int, int] | None:
    """The clues, with one more if that is needed to leave one tour. None if one is not seen to be enough."""
    sheet.fill(given)
    search = GridSearch(sheet)
    tours = search.tours(HUNT_NODES, HUNT_TOURS, Clock())
    if not search.finished:
        return None
    if len(tours) == 1:
        return given
    uses = np.bincount((np.arange(sheet.size) * sheet.size + tours).ravel())
    telling = np.flatnonzero(uses == 1).tolist()  # Each is a step and a square that only one tour has.
    return given | dict([divmod(rng.choice(telling), sheet.size)]) if telling else None
