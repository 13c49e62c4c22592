"""The checker and the measures, against an independent brute force."""

import io
import itertools
import json
import math
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.api import verdict as verdict_module
from knightstour.check import faults, measures

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
TOUR = "1 4 7 10\n12 9 2 5\n3 6 11 8"


def saved(shape, path, **fields):
    return json.dumps(
        {"format": "knightstour-tour", "version": 1, "shape": shape, "holes": [], "path": path} | fields
    )


def test_verdicts_equal_the_brute_force_for_any_piece_and_surface():
    rng, valid = random.Random(1), 0
    for _ in range(400):
        shape = rng.choice([(2, 3), (3, 3), (3, 4), (2, 2, 2)])
        piece = rng.choice(["knight", "king", "queen", "rook", "wazir", "0,1+1,2"])
        topology = rng.choice(["flat", "cylinder", "torus", "mobius", "klein"][: 5 if len(shape) == 2 else 3])
        holes = rng.sample(list(np.ndindex(shape)), rng.randint(0, 2))
        graph = brute.moves(shape, piece, topology, holes)
        path = list(next(brute.tours(graph), None) or graph)
        if rng.random() < 0.6:
            path[rng.randrange(1, len(path) - 1)] = rng.choice(list(np.ndindex(shape)))
        closed = rng.random() < 0.3
        verdict = kt.verify(saved(shape, path, holes=holes, piece=piece, topology=topology), closed=closed)
        assert verdict.valid == brute.is_tour(graph, path, closed)
        wrong = [
            at + 1
            for at in range(1, len(path))
            if path[at] in path[:at] or path[at] not in graph.get(path[at - 1], ())
        ]
        assert not wrong or verdict.errors[0].step == wrong[0]
        valid += verdict.valid
    assert valid > 60


@pytest.mark.parametrize(
    ("source", "options", "kind", "step", "words"),
    [
        ("a1 b3 h4", {"board": 8}, "illegal-move", 3, "topology='cylinder'"),
        ("a1 b3 f3", {"board": 8}, "illegal-move", 3, "rook's move"),
        ("g3 a1", {"board": 8}, "illegal-move", 2, "flat array"),
        ("a1 b4", {"board": 8}, "illegal-move", 2, "camel's move"),
        ("a1 b3 a1 c2", {"board": 8}, "repeated-square", 3, "which was step 1"),
        ("a1 c2 e1", {"board": "3x4"}, "off-board", 3, "e1"),
        ("a3 c2", {"board": "....\n..#.\n...."}, "hole", 2, "c2"),
        ("a1 c1", {"board": "...\n.#.", "piece": "rook"}, "illegal-move", 2, "over a hole"),
        ("a1-c2 c2-e1 e1-g2 g3-h4 h4-g6", {"board": 8}, "broken-chain", 5, "from g3"),
        (TOUR.replace("7", "70"), {}, "missing-number", 7, "missing"),
        (TOUR, {"closed": True}, "not-closed", 12, "from a2 back to a3"),
        (TOUR, {"start": "a1"}, "wrong-start", 1, "must be on a1"),
        (TOUR, {"end": "a1"}, "wrong-end", 12, "must be on a1"),
        (TOUR, {"board": ". . . .\n. . . .\n. . . 5"}, "clue", 5, "must be on d1"),
        (TOUR, {"board": 8}, "wrong-board", None, "3x4"),
        ("a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2 a3", {}, "illegal-move", 13, "from a2 to a3"),
    ],
)
def test_the_first_fault_is_named(source, options, kind, step, words):
    fault = kt.verify(source, **options).errors[0]
    assert (fault.kind, fault.step) == (kind, step)
    assert words in fault.text


def test_another_pieces_tour_is_invalid_and_names_the_piece():
    verdict = kt.verify(kt.gallery("marlow").grid)
    assert not verdict.valid
    assert "piece='fiveleaper'" in verdict.reading


def test_all_faults_are_counted_but_only_the_first_are_listed():
    verdict = kt.verify(np.arange(1, 401).reshape(20, 20))
    assert (verdict.error_count, len(verdict.errors)) == (399, faults.MAX_LISTED_FAULTS)


def test_the_last_viable_step_equals_the_brute_force():
    rng, graph, seen = random.Random(2), brute.moves((4, 5)), set()
    beginnings = {tour[:steps] for tour in brute.tours(graph) for steps in range(21)}
    for _ in range(25):
        path = [rng.choice(list(graph))]
        while len(path) < 19 and (onward := [square for square in graph[path[-1]] if square not in path]):
            path.append(rng.choice(onward))
        expected = max(steps for steps in range(len(path) + 1) if tuple(path[:steps]) in beginnings)
        assert kt.verify(saved((4, 5), path), time_limit=600).last_viable_step == expected
        seen.add(expected)
    assert len(seen) > 3


def test_the_last_viable_step_is_unknown_past_its_limits():
    assert kt.verify("a1 b3", board=(101, verdict_module.MAX_RESCUE_SQUARES // 100)).last_viable_step is None
    assert kt.verify("a1 b3", board=60, time_limit=1e-9).last_viable_step is None


def slow_crossings(path):
    """Solve for where each two moves meet."""
    total = 0
    for ((a, b), (c, d)), ((e, f), (g, h)) in itertools.combinations(itertools.pairwise(path), 2):
        if turn := (c - a) * (h - f) - (d - b) * (g - e):
            along_first = Fraction((e - a) * (h - f) - (f - b) * (g - e), turn)
            along_second = Fraction((e - a) * (d - b) - (f - b) * (c - a), turn)
            total += 0 < along_first < 1 and 0 < along_second < 1
    return total


@pytest.mark.parametrize("piece", ["knight", "king", "zebra", "fiveleaper", "queen"])
def test_both_ways_of_counting_crossings(monkeypatch, piece):
    rng, graph, path = random.Random(3), brute.moves((9, 10), piece), [(4, 4)]
    while onward := [square for square in graph[path[-1]] if square not in path]:
        path.append(rng.choice(onward))
    board, expected = kt.Board((9, 10)), slow_crossings(path)
    assert measures.crossings(board, np.array(path)) == expected > 0
    monkeypatch.setattr(measures, "MAX_PAIRED_MOVES", 0)
    assert measures.crossings(board, np.array(path)) == expected
    monkeypatch.setattr(measures, "MAX_CROSSING_WORK", 1)
    assert measures.crossings(board, np.array(path)) is None


@pytest.mark.parametrize(("board", "piece"), [(6, "knight"), (5, "knight"), (4, "queen"), ("3x4x2", "king")])
def test_angles_equal_those_in_degrees(board, piece):
    verdict = kt.verify(kt.solve(board, piece=piece, closed=board != 5, seed=1))
    path, expected = verdict.path, dict.fromkeys(["acute", "right", "obtuse", "straight"], 0)
    for at in range(len(path)) if verdict.closed else range(1, len(path) - 1):
        back, on = path[at - 1] - path[at], path[(at + 1) % len(path)] - path[at]
        degrees = round(math.degrees(math.acos(round(back @ on / math.hypot(*back) / math.hypot(*on), 9))))
        expected[{90: "right", 180: "straight"}.get(degrees, "acute" if degrees < 90 else "obtuse")] += 1
    assert verdict.angles == expected
    assert verdict.turns == expected["acute"] + expected["right"] + expected["obtuse"]


@pytest.mark.parametrize(
    ("shape", "closed", "classes"), [((3, 4), False, 3), ((3, 10), True, 6), ((5, 5), False, 112)]
)
def test_canonical_forms_number_the_published_classes(shape, closed, classes):
    forms = set()
    for tour in kt.tours(shape, closed=closed):
        path = np.roll(tour.path(), closed * len(forms), axis=0)
        forms.add(measures.canonical(tour.board, path, closed))
        forms.add(measures.canonical(kt.Board(shape[::-1]), path[::-1, ::-1], closed))
    assert len(forms) == classes


def test_symmetries_and_full_magic():
    assert kt.verify("1 4 7\n6 # 2\n3 8 5").symmetry == ["half-turn", "quarter-turn", "mirror"]
    assert kt.verify("1 2 3\n6 5 4\n7 8 9", piece="wazir").symmetry == ["half-turn"]
    assert measures.magic_kind(np.array([[2, 7, 6], [9, 5, 1], [4, 3, 8]])) == "full"
    assert measures.magic_kind(np.array([[7, 2, 6], [5, 9, 1], [3, 4, 8]])) == "semi"
    assert measures.magic_kind(np.arange(8).reshape(2, 2, 2)) == "none"


def test_the_json_fields(cli):
    fields = cli("verify", "beverley", "--json").json
    assert {
        "valid",
        "closed",
        "shape",
        "squares",
        "reading",
        "errors",
        "crossings",
        "magic",
        "symmetry",
    } <= set(fields)
    assert (fields["squares"], fields["magic"], fields["quadrants"][0]["line_sum"]) == (64, "semi", 130)


def test_several_files_get_a_line_each(cli, tmp_path):
    files = [SAMPLES / "tour_plain.txt", SAMPLES / "wrong_duplicate_number.json", tmp_path / "none.txt"]
    outcome = cli("verify", *files)
    lines = outcome.out.splitlines()[: len(files)]
    assert [line.split(": ")[1] for line in lines] == ["valid", "invalid", "unreadable"]
    assert (outcome.code, cli("verify", *files[:2]).code, cli("verify", files[0], "turk").code) == (2, 1, 0)
    assert [entry["valid"] for entry in cli("verify", *files, "--json").json["files"]] == [True, False, False]


def test_a_valid_tour_is_converted_and_a_wrong_one_only_drawn(cli, tmp_path):
    assert cli("verify", SAMPLES / "tour_null_moves.pgn", "-o", tmp_path / "tour.csv").code == 0
    assert np.loadtxt(tmp_path / "tour.csv", delimiter=",")[7, 1] == 1
    wrong = SAMPLES / "wrong_duplicate_number.json"
    assert "not written" in cli("verify", wrong, "-o", tmp_path / "tour.csv").err
    assert np.loadtxt(tmp_path / "tour.csv", delimiter=",").shape == (8, 8)
    assert cli("verify", wrong, "-o", tmp_path / "wrong.svg").code == 1
    assert "repeated" in (tmp_path / "wrong.svg").read_text("utf-8")
    assert sorted(kt.verify(wrong).figure().marked) == [(2, 0)]


def test_stdin_is_read_and_nothing_heavy_is_loaded():
    script = (
        "import sys; from knightstour.cli.main import run; code = run(['verify', '-']);"
        "sys.exit(code or any(name in sys.modules for name in ('numba', 'PIL', 'regex')))"
    )
    done = subprocess.run([sys.executable, "-c", script], input=TOUR.encode("utf-16"), capture_output=True)
    assert (done.returncode, done.stdout[:5]) == (0, b"Valid")


def test_minus_one_means_unvisited():
    stuck = kt.verify("9 -1 3 -1 13\n2 -1 8 -1 4\n7 10 5 12 -1\n-1 1 -1 -1 -1\n-1 6 11 0 -1\n")
    assert not stuck.valid and stuck.errors[0].kind == "unvisited"
    grid = kt.solve(5, end="c3").grid() - 1
    grid[2, 2] = -1
    assert not kt.verify(grid).valid


def test_a_square_with_no_rank_is_named():
    with pytest.raises(kt.InputError, match="'b', after a5"):
        kt.verify("a1 c2 e1 d3 e5 c4 a5 b c1 e2 d4 b5 a3 b1 d2 e4 c5 a4 b2 d1 e3 d5 b4 a2 c3")


def test_x_and_y_labels_name_the_axes():
    tour = kt.solve("3x4")
    verdict = kt.verify("\n".join(f"step {k}: x={c} y={r}" for k, (r, c) in enumerate(tour)))
    assert verdict.path.tolist() == tour.path().tolist()


def test_a_puzzle_is_drawn_as_one(cli, tmp_path):
    (tmp_path / "clues.txt").write_text("1 . . . .\n. . . . .\n. . 25 . .\n. . . . .\n. 8 . . .\n")
    outcome = cli("draw", tmp_path / "clues.txt", "-o", tmp_path / "clues.svg")
    assert outcome.code == 0 and "puzzle" in outcome.err and ">25<" in (tmp_path / "clues.svg").read_text()


@pytest.mark.parametrize(("shape", "parts"), [("..#..\n..#..", 2), ("..#\n...", 1)])
def test_saved_parts_are_checked_one_by_one(cli, tmp_path, shape, parts):
    tours = kt.solve(shape, piece="wazir", parts=True)
    kt.save(tours, tmp_path / "parts.json")
    outcome = cli("verify", tmp_path / "parts.json", "--json")
    assert (outcome.code, outcome.json["total"]["valid"]) == (0, parts)
    assert kt.verify(tours).valid and not kt.verify(tours, piece="knight").valid
    assert parts > 1 or kt.verify(tours.as_json()).valid


def test_saved_parts_are_known_on_stdin(cli, tmp_path, monkeypatch):
    kt.save(kt.solve("..#..\n..#..", piece="wazir", parts=True), tmp_path / "parts.json")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((tmp_path / "parts.json").read_bytes())))
    assert cli("verify", "-", "--json").json["total"]["valid"] == 2


@pytest.mark.parametrize("suffix", ["json", "txt"])
def test_a_saved_puzzle_brings_its_piece_and_closed(cli, tmp_path, monkeypatch, suffix):
    puzzle = kt.make_puzzles("3x4", piece="king", closed=True, seed=1)[0]
    kt.save(puzzle, file := tmp_path / f"puzzle.{suffix}")
    answer = kt.solve(file).grid()
    snake = np.array([[1, 2, 3, 4], [8, 7, 6, 5], [9, 10, 11, 12]])

    def ways():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))
        return file, "-", io.BytesIO(file.read_bytes()), file.read_text()

    assert all(kt.verify(answer, board=board).valid for board in ways())
    for board in ways():
        assert "not-closed" in [error.kind for error in kt.verify(snake, board=board).errors]
    np.savetxt(tmp_path / "answer.txt", answer, "%d")
    assert cli("verify", tmp_path / "answer.txt", "--board", file).code == 0


@pytest.mark.parametrize("board", [[], ["--board", "3x3"]])
def test_holes_and_clues_need_no_file(cli, tmp_path, board):
    (file := tmp_path / "ring.txt").write_bytes("a3 c2 a1 b3 c1 a2 c3 b1".encode("utf-16-be"))

    def kinds(*flags):
        fields = cli("verify", file, *board, *flags, "--encoding", "utf-16-be", "--json").json
        return {error["kind"] for error in fields["errors"]}

    assert kinds("--hole", "b2", "--clue", "2=c2", "--clue", "3=a1") == set()
    assert kinds("--hole", "b2", "--clue", "2=b1", "--clue", "3=a1") == {"clue"}
    assert "hole" in kinds("--hole", "b1", "--hole", "b2")
