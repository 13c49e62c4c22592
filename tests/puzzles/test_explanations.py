"""Explanations, the plain rules that stand in for the kernels, and seeds that are text."""

import copy
import random
import re
import subprocess
import sys

import brute
import pytest
from problems import random_puzzle
from soundness import check_puzzle

import knightstour as kt
from knightstour.api.inputs import make_request
from knightstour.puzzles import levels
from knightstour.puzzles.values import DIFFICULTIES
from knightstour.reduce.task import Task
from knightstour.runtime.clock import Clock


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_each_step_is_short_and_follows_from_its_evidence(difficulty):
    puzzles = [
        *kt.make_puzzles(6, 2, difficulty, seed=1),
        *kt.make_puzzles(5, 2, difficulty, ends=False, seed=1),
        *kt.make_puzzles((4, 5), 2, difficulty, piece="king", closed=True, seed=1),
    ]
    for puzzle in puzzles:
        deductions = kt.grade_puzzle(puzzle).as_json()["deductions"]
        assert check_puzzle(puzzle, deductions) == puzzle.board.size


def test_the_check_misses_no_finding_that_is_left_out_and_no_wrong_square():
    [puzzle] = kt.make_puzzles(5, 1, "fiendish", ends=False, seed=1)
    deductions = kt.grade_puzzle(puzzle).as_json()["deductions"]
    places = [(at, index) for at, one in enumerate(deductions) for index in range(len(one["findings"]))]
    assert len(places) > 10
    for at, index in places:
        lacking, wrong = copy.deepcopy(deductions), copy.deepcopy(deductions)
        del lacking[at]["findings"][index]
        finding = wrong[at]["findings"][index]
        finding["text"] = re.sub(r"[a-e](?=\d)", lambda file: "ab"[file[0] == "a"], finding["text"], count=1)
        for damaged in (lacking, wrong):
            with pytest.raises(AssertionError):
                check_puzzle(puzzle, damaged)


def test_a_beginner_needs_only_the_next_step():
    moves = brute.moves((6, 6))
    for puzzle in kt.make_puzzles(6, 4, "beginner"):
        placed = puzzle.clues
        for one in kt.grade_puzzle(puzzle).deductions:
            around = [set(moves[placed[near]]) for near in (one.step - 1, one.step + 1) if near in placed]
            assert set.intersection(*around) - set(placed.values()) == {one.square}
            assert (one.rule, one.findings) == ("next-step", ())
            placed[one.step] = one.square
        assert len(placed) == 36


def test_the_plain_rules_reach_the_same_grid_as_the_kernels():
    rng, seen = random.Random(3), set()
    for _ in range(300):
        board, piece, closed, moves = random_puzzle(rng, 14, clues=False)
        source = next(brute.tours(moves, closed), None) or list(moves)
        steps = rng.sample(range(len(moves)), rng.randint(0, -(-len(moves) // 3)))
        clues = {step + 1: source[step] for step in steps}
        if steps and rng.random() < 0.3:
            clues[steps[0] + 1] = rng.choice([one for one in moves if one not in clues.values()] or source)
        required = [(source[0], other) for other in moves[source[0]] if rng.random() < 0.1]
        request = make_request(board.replace(clues=clues, required=required), piece=piece, closed=closed)
        graph = request.graph()
        clues, squares = Task.of(request, graph).clues, list(range(len(graph)))
        judges = [levels.Judge(graph, closed, Clock(), work) for work in (0, 10**6)]
        is_possible = judges[1].settled(clues) is not None
        assert (judges[0].settled(clues) is not None) == is_possible
        for level in levels.LEVELS.values() if is_possible else ():
            plain, compiled = (judge.settled(clues, level) for judge in judges)
            assert plain.step_sets(squares) == compiled.step_sets(squares)
            seen.add(plain.is_full)
        seen.add(is_possible or None)
    assert seen == {True, False, None}


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_a_seed_gives_the_same_puzzles_with_and_without_the_kernels(difficulty, monkeypatch):
    plainly = kt.make_puzzles(6, 1, difficulty, seed=5)
    monkeypatch.setattr(levels, "_PLAIN_WORK", 0)
    assert kt.make_puzzles(6, 1, difficulty, seed=5) == plainly


def test_a_small_puzzle_is_made_and_explained_without_numba():
    program = "import sys, knightstour as kt; kt.grade_puzzle(kt.make_puzzles(6)[0]); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.returncode == 0 and "numba" not in run.stdout.split()


def test_a_seed_may_be_any_text(cli):
    def made(seed):
        return cli("puzzle", "make", "5", "--difficulty", "beginner", "--seed", seed, "--json").json[
            "puzzles"
        ]

    assert made("2027-01-01") == made(" 2027-01-01\n") != made("2027-01-02")
    assert made("caf\u00e9") == made("cafe\u0301")
    assert made("7") == [puzzle.as_json() for puzzle in kt.make_puzzles(5, 1, "beginner", seed=7)]
    assert kt.solve(8, seed="abc") == kt.solve(8, seed=0xBA7816BF8F01)  # How SHA-256 of "abc" begins.
    assert cli("solve", "8", "--seed", "").code == 2
