"""Making, grading and explaining puzzles."""

import itertools
import json
import random
import re
from pathlib import Path

import brute
import pytest
from problems import random_puzzle

import knightstour as kt
from knightstour.puzzles import levels, making
from knightstour.puzzles.grading import next_deduction
from knightstour.puzzles.values import DIFFICULTIES, RULE_GRADES
from knightstour.runtime.clock import Clock

DATA = Path(__file__).parents[1] / "data"
BOARDS = [
    ((5, 5), "knight", "flat", False),
    ((4, 4), "king", "flat", False),
    ((3, 5), "king", "flat", True),
    ((5, 5), "wazir", "flat", False),
    ((4, 4), "wazir", "torus", True),
    ((3, 5), "knight", "mobius", False),
    ((2, 3, 3), "wazir", "flat", False),
]


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(making, "_MOST_TRIES", 20)
    monkeypatch.setattr(making, "_TURNS_A_SQUARE", 10)
    monkeypatch.setattr(levels, "_PLAIN_WORK", 0)  # Once loaded, the kernels are quicker.


def solutions(puzzle):
    board = puzzle.board
    moves = brute.moves(board.shape, puzzle.piece.name, board.topology)
    return list(itertools.islice(brute.tours(moves, puzzle.closed, puzzle.clues), 2))


def test_every_puzzle_has_one_solution_and_needs_its_grade():
    made, rules_used = [], set()
    for (shape, piece, topology, closed), difficulty in itertools.product(BOARDS, DIFFICULTIES):
        try:
            made += kt.make_puzzles(
                shape, 8, difficulty, piece=piece, topology=topology, closed=closed, seed=1
            )
        except kt.Undecided:
            assert difficulty in ("hard", "fiendish")
    assert len(made) >= 200 and {puzzle.difficulty for puzzle in made} == set(DIFFICULTIES)
    for puzzle in made:
        assert solutions(puzzle) == [tuple(puzzle.solution)]
    for puzzle in made[::4]:
        grade = kt.grade_puzzle(puzzle)
        assert (grade.solutions, grade.difficulty, grade.tours) == (
            "one",
            puzzle.difficulty,
            (puzzle.solution,),
        )
        assert all(puzzle.solution[one.step - 1] == one.square for one in grade.deductions)
        steps = sorted([*puzzle.clues, *(one.step for one in grade.deductions)])
        assert steps == list(range(1, puzzle.board.size + 1))
        rules = [one.rule for one in grade.deductions]
        assert max((RULE_GRADES[rule] for rule in rules), key=DIFFICULTIES.index) == puzzle.difficulty
        assert rules.count("trial") == (puzzle.difficulty == "fiendish")
        rules_used |= {*rules, *(finding.rule for one in grade.deductions for finding in one.findings)}
    assert rules_used == set(RULE_GRADES)


def test_deductions_are_sound_with_none_one_and_many_solutions():
    rng, seen = random.Random(5), set()
    for _ in range(150):
        board, piece, closed, moves = random_puzzle(rng, 14, clues=False)
        source = next(brute.tours(moves, closed), None) or list(moves)
        clues = {
            step + 1: source[step]
            for step in rng.sample(range(len(moves)), rng.randint(1, -(-len(moves) // 3)))
        }
        tours = list(brute.tours(moves, closed, clues))
        grade = kt.grade_puzzle(board.replace(clues=clues), piece=piece, closed=closed)
        assert grade.solutions == ["none", "one", "many"][min(2, len(tours))]
        assert len({tuple(tour) for tour in grade.tours} & set(tours)) == min(2, len(tours))
        assert all(tour[one.step - 1] == one.square for one in grade.deductions for tour in tours)
        assert (grade.difficulty is None) == (len(tours) != 1) and (grade.reason is None) == bool(tours)
        seen.add((grade.solutions, bool(grade.deductions)))
    assert seen >= {("none", False), ("one", True), ("many", True)}


def test_a_hint_follows_the_players_entries():
    (puzzle,) = kt.make_puzzles(5, 1, "easy")
    first = next_deduction(puzzle.request, Clock())
    assert first == kt.grade_puzzle(puzzle).deductions[0]
    wrong = next(square for square in puzzle.solution if square not in (*puzzle.clues.values(), first.square))
    with pytest.raises(kt.NoTour):
        next_deduction(puzzle.request.with_clues({first.step: wrong}), Clock())
    assert next_deduction(puzzle.request.with_clues(dict(enumerate(puzzle.solution, 1))), Clock()) is None


@pytest.mark.parametrize(
    ("pattern", "image"),
    [
        ("half-turn", lambda r, c: (5 - r, 5 - c)),
        ("quarter-turn", lambda r, c: (c, 5 - r)),
        ("mirror", lambda r, c: (r, 5 - c)),
    ],
)
def test_patterns_and_ends(pattern, image):
    for ends in (True, False):
        for puzzle in kt.make_puzzles(6, 3, pattern=pattern, ends=ends):
            assert {image(*square) for square in puzzle.clues.values()} == set(puzzle.clues.values())
            assert (1 in puzzle.clues, 36 in puzzle.clues) == (ends, ends)


def test_tours_vary_obey_the_rules_and_follow_the_seed():
    rules = {"closed": True, "start": "c3", "require": ["c4-e5"], "forbid": ["d3-b4"]}
    puzzles = kt.make_puzzles(6, 10, seed=3, **rules)
    assert puzzles == kt.make_puzzles(6, 10, seed=3, **rules) != kt.make_puzzles(6, 10, seed=4, **rules)
    assert len({puzzle.solution for puzzle in puzzles}) == 10
    for puzzle in puzzles:
        names = [puzzle.board.name(square) for square in puzzle.solution]
        moves = set(map(frozenset, itertools.pairwise(names + names[:1])))
        assert names[0] == "c3" and {"c4", "e5"} in moves and {"d3", "b4"} not in moves


@pytest.mark.parametrize("extension", ["json", "txt"])
def test_saved_puzzles_are_graded_and_solved(cli, tmp_path, extension):
    file, board = tmp_path / f"set.{extension}", "#....\n.....\n.....\n....#"
    flags = ["--piece", "king", "--topology", "cylinder", "--closed", "--require", "b2-c3", "--count", 2]
    made = cli("puzzle", "make", board, *flags, "-o", file, "--json").json["puzzles"]
    graded = cli("puzzle", "grade", file, "--number", 2, "--json").json
    assert (graded["solutions"], graded["difficulty"]) == ("one", "medium")
    assert graded["tours"] == [{"path": made[1]["path"]}]
    assert cli("solve", file, "--json").json["path"] == made[0]["path"]
    assert cli("puzzle", "grade", file, "--number", 3).code == 2


@pytest.mark.parametrize("extension", ["json", "txt"])
def test_the_first_saved_format_still_opens(extension):
    expected = json.loads((DATA / "puzzles-v1.json").read_text())["puzzles"][1]["path"]
    (tour,) = kt.grade_puzzle(DATA / f"puzzles-v1.{extension}", number=2).tours
    assert tour.path().tolist() == expected and tour.board.required and tour.board.forbidden


@pytest.mark.parametrize(
    ("extension", "old", "new", "message"),
    [
        ("txt", "puzzles 1", "puzzles 3", "'3'"),
        ("txt", "shape 4x5", "shape 4x6", "4x6"),
        ("txt", "closed", "colsed", "colsed"),
        ("json", '"step"', '"stop"', None),
    ],
)
def test_damaged_files(extension, old, new, message):
    with pytest.raises(kt.InputError, match=message):
        kt.grade_puzzle((DATA / f"puzzles-v1.{extension}").read_text().replace(old, new))


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("4x4", 1, "Impossible"),
        ("3x4 --difficulty fiendish", 3, "easy"),
        ("1x1", 3, "1x1"),
        ("5 --count 1001", 2, "1,000"),
        ("33", 2, "1,024"),
        ("5x6 --pattern quarter-turn", 2, "quarter-turn"),
        ("5 --start a1 --no-ends", 2, "ends"),
        ("5 --difficulty tough", 2, "tough"),
    ],
)
def test_clear_refusals(cli, arguments, code, message):
    outcome = cli("puzzle", "make", *arguments.split())
    assert outcome.code == code and message in outcome.out + outcome.err


@pytest.mark.parametrize(("stop", "code"), [(kt.Undecided("time ran out"), 3), (KeyboardInterrupt(), 130)])
def test_stopping_keeps_the_puzzles_made(cli, tmp_path, monkeypatch, stop, code):
    new_puzzle, calls = making.Setter.new_puzzle, itertools.count(1)

    def stop_at_every_third(setter):
        if next(calls) % 3 == 0:
            raise stop
        return new_puzzle(setter)

    monkeypatch.setattr(making.Setter, "new_puzzle", stop_at_every_third)
    outcome = cli("puzzle", "make", "5", "--count", 9, "-o", tmp_path / "set.json")
    assert outcome.code == code and {"2", "9"} <= set(re.findall("[0-9]+", outcome.err))
    assert len(json.loads((tmp_path / "set.json").read_text())["puzzles"]) == 2
    try:
        kept = kt.make_puzzles(5, 9)
    except KeyboardInterrupt as interrupt:
        kept = interrupt.puzzles
    assert len(kept) == 2
