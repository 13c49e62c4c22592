"""The command as users meet it: JSON fields, bad input, limits, Ctrl-C and closed pipes."""

import copy
import dataclasses
import pickle
import resource
import signal
import subprocess
import sys
from unittest import mock

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.api import solving
from knightstour.cli.main import COMMANDS

PROGRAM = [sys.executable, "-m", "knightstour"]
BOARD_COMMANDS = ["solve", "locate --step 1", "starts", "count", "list", "compare", "uncrossed", "magic"]


def test_solve_json(cli):
    fields = cli("solve", "5×6", "--closed", "--start", "ב2", "--json").json
    assert (fields["status"], fields["shape"], fields["closed"]) == ("found", [5, 6], True)
    assert fields["path"][0] == [3, 1] and brute.is_tour(brute.moves((5, 6)), fields["path"], closed=True)
    assert "path" not in cli("solve", "1001", "--json").json
    none = cli("solve", "5", "--closed", "--json")
    assert (none.code, none.json["status"], none.json["reason"]["kind"]) == (1, "impossible", "colours")
    assert len(none.json["reason"]["squares"]) == 13
    late = cli("solve", "300", "--piece", "zebra", "--time-limit", "1e-9", "--json")
    assert (late.code, late.json["status"]) == (3, "undecided")


def test_locate_and_starts(cli):
    grid = kt.solve("9x11", start="c3").grid()
    places = cli("locate", "9x11", "--start", "c3", "--square", "0,1", "--step", "7", "--json").json["places"]
    assert [place["step"] for place in places] == [7, grid[0, 1]]
    assert grid[tuple(places[0]["square"])] == 7
    assert cli("starts", "3x4", "--json").json == {"starts": [[r, c] for r in range(3) for c in (0, 3)]}
    assert cli("starts", "4x4").code == 1


def test_a_played_path_is_completed_from_words_or_a_file(cli, tmp_path):
    (tmp_path / "game.txt").write_text("1. Na1 2. Nc2 3. Ne3\n")
    for path in ("a1 c2 e3", "a1, c2, e3", "7,0 6,2 5,4", tmp_path / "game.txt"):
        assert cli("solve", "8", "--path", path, "--json").json["path"][:3] == [[7, 0], [6, 2], [5, 4]]


@pytest.mark.parametrize("extension", ["json", "txt", "csv", "npy"])
def test_a_saved_tour_of_a_holed_box_verifies(cli, tmp_path, extension):
    board = kt.Board((2, 4, 5), holes=[(0, 0, 0), (1, 2, 2)])
    kt.save(kt.solve(board), tmp_path / f"box.{extension}")
    assert cli("verify", tmp_path / f"box.{extension}", "--json").json["valid"]
    assert cli("draw", tmp_path / f"box.{extension}", "-o", tmp_path / "box.png").code == 0


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples(cli, name):
    outcome = cli(name, "--help")
    assert outcome.code == 0 and (
        name in ("verse", "puzzle") or f"knightstour {name}" in outcome.out.split("Usage:")[1][20:]
    )


@pytest.mark.parametrize("command", BOARD_COMMANDS)
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("0x8", "at least 1"),
        ("8x", "board size"),
        ("missing.txt", "missing.txt"),
        ("5 --piece dragon", "unknown piece"),
        ("5 --piece 0,0", "goes nowhere"),
        ("5 --topology sphere", "unknown topology"),
        ("4x4x4 --topology klein", "two sides"),
        ("5 --time-limit -1", "positive"),
        ("5 --time-limit nan", "positive"),
    ],
)
def test_bad_boards_and_pieces(cli, command, arguments, cause):
    outcome = cli(*command.split(), *arguments.split())
    assert outcome.code == 2 and cause in outcome.err and not outcome.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve 8 --start i9", "off the 8x8 board"),
        ("solve 8 --start a1 --end a1", "both step 1 and step 64"),
        ("solve 4x4x4 --start a1", "3 indices"),
        ("solve 8 --path z9", "off the"),
        ("solve 8 --seed -1", "seed"),
        ("solve 8 --method magic", "unknown method"),
        ("solve 8 --method blocks --piece zebra", "blocks method"),
        ("solve 8 --trim --method warnsdorff", "choose one"),
        ("solve 8 --fewest turns --most crossings", "one measure"),
        ("solve 8 --prove", "best tour"),
        ("solve 8 --tie-break pohl", "warnsdorff"),
        ("solve 8 -o tour.bmp", "extension"),
        ("solve 8 -o no/such/folder/tour.svg", "folder"),
        ("solve 1000000000 -o tour.npy", "disk"),
        ("locate 8 --step 65", "from 1 to 64"),
        ("locate 8", "--step"),
        ("count 5 --threads 0", "threads"),
        ("count 5 --memory lots", "600MB"),
        ("count 5 --memory 1MB", "at least"),
        ("count 5 --series --start a1", "no clues"),
        ("count 5 --estimate --plan", "does not go with --plan"),
        ("count 5 -o heat.svg", "--by-start"),
        ("count 5 --checkpoint /dev/null/run", "checkpoint"),
        ("list 5 --limit 0", "limit"),
        ("verse write poem.txt", "poem.txt"),
    ],
)
def test_bad_requests(cli, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*line.split())
    assert outcome.code == 2 and cause in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "call",
    [
        lambda: kt.solve(8, path=5),
        lambda: kt.locate(8, steps=5),
        lambda: kt.count(5, checkpoint=5),
        lambda: kt.compare(5, methods=5),
        lambda: kt.read_verse("a b\nc d", words=5),
        lambda: kt.solve(8).grid(1, 2),
    ],
)
def test_arguments_of_the_wrong_type_are_input_errors(call):
    with pytest.raises(kt.InputError):
        call()


PAST_THE_LIMITS = {
    "solve 2000000000x2000000000": "2,000,000,000,000,000,000",
    "solve " + "x".join("2" * 13): "limit is 12",
    "solve 8 --piece 1,1000001": "1,000,000",
    "solve " + "x".join("2" * 10) + " --piece king": "20,000",
    "solve 2050 --end b1": "4,200,000",
    "starts 2050": "4,200,000",
    "solve 40x40x40x40 --piece king": "120,000,000",
    "solve 1001 --method blocks -o t.gif": "40,000",
    "solve 2050 -o t.svg": "4,200,000",
    "solve 600 --method neural": "1,000,000",
    "count 3x40000": "100,000",
    "list 3x40000": "100,000",
    "count 50": "31 squares",
    "count 13 --closed --topology cylinder": "--estimate",
    "count 12 --closed": "of disk",
    "count 51 --estimate": "2,500",
    "count 201 --bounds": "40,000",
    "count 5 --threads 1025": "1,024",
    "list 12 --sample 1": "no exact count",
    "list 5 --sample 10000001": "10,000,000",
    "compare 5 --trials 1000001": "1,000,000",
    "uncrossed 101": "10,000",
    "magic 52": "2,500",
}


def test_input_past_each_limit_is_refused_within_caps_on_memory_and_time(tmp_path):
    """One process runs them all, so that it starts only once."""
    script = (
        "import contextlib, io, sys; from knightstour.cli.main import run\n"
        "for line in sys.argv[1:]:\n"
        "    with contextlib.redirect_stderr(io.StringIO()) as errors: code = run(line.split())\n"
        "    print(code, repr(errors.getvalue()))"
    )

    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (90, 90))

    command = [sys.executable, "-c", script, *PAST_THE_LIMITS]
    run = subprocess.run(command, preexec_fn=capped, cwd=tmp_path, capture_output=True, text=True, check=True)
    for (line, cause), answer in zip(PAST_THE_LIMITS.items(), run.stdout.splitlines(), strict=True):
        assert answer.startswith("2 ") and cause in answer, (line, answer)


def test_classes_in_a_box_of_six_sides_are_refused():
    squares = np.zeros((2,) * 6, bool)
    squares[0, 0, 0, 0] = True
    with pytest.raises(kt.LimitError, match="5 sides"):
        kt.count(kt.Board(squares.shape, holes=~squares), piece="wazir", up_to_symmetry=True)


def test_too_many_clues_on_a_large_board_are_refused():
    tour = kt.solve(300)
    with pytest.raises(kt.LimitError, match="50,000,000"):
        kt.solve(kt.Board((300, 300), clues={step: tour[step - 1] for step in range(9, 6000, 9)}))


@pytest.mark.parametrize(
    "line", ["count 8x8 --closed", "list 8x8", "solve 12 --closed --method backtracking"]
)
def test_ctrl_c(line):
    script = (
        "import os, signal, sys, knightstour as kt; from knightstour.cli.main import run\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))\n"
        "kt.count(5), next(kt.tours(5)), signal.alarm(1); sys.exit(run(sys.argv[1:]))"
    )
    run = subprocess.run([sys.executable, "-c", script, *line.split()], capture_output=True, text=True)
    assert run.returncode == 130 and "Traceback" not in run.stderr


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([*PROGRAM, "list", "6"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout.readline().startswith(b"a6 ")
        child.stdout.close()
        assert child.stderr.read() == b""
    assert child.returncode == -signal.SIGPIPE


def test_a_crash_is_not_mistaken_for_a_verdict(cli, monkeypatch):
    for crash in (ZeroDivisionError, EOFError, AssertionError):
        monkeypatch.setattr(solving, "find_tour", mock.Mock(side_effect=crash("oops")))
        outcome = cli("solve", "8", "--json")
        assert (outcome.code, outcome.json["status"], outcome.json["reason"]["kind"]) == (
            70,
            "error",
            "internal",
        )
        assert "oops" in outcome.err and "Traceback" not in outcome.err


@pytest.mark.parametrize("line", ["solve 8 --nonsense", "solve", "solve 8 --attempts x", "nonsense"])
def test_misuse_gives_a_json_error(cli, line):
    outcome = cli(*line.split(), "--json")
    assert (outcome.code, outcome.json["status"]) == (2, "error") and "Usage:" in outcome.err


def test_advice_names_a_flag_or_a_keyword(cli):
    assert "Try --estimate" in cli("count", "50").err
    with pytest.raises(kt.LimitError, match=r"Try estimate\(\)"):
        kt.count(50)


def test_the_overview_groups_the_commands_and_cuts_no_sentence(cli):
    overview = cli("--help").out
    assert "..." not in overview.split("\n", 1)[1] and "Count:" in overview
    assert all(f"\n  {name} " in overview for name in COMMANDS)


def test_values_compare_by_what_they_hold():
    assert kt.solve(8) == kt.solve(8) != kt.solve(8, start="b1")
    assert kt.solve(10**9) == kt.solve(10**9) != kt.solve(10**9, seed=1)
    assert len({kt.solve("5x6"), kt.verify(kt.solve("5x6").grid()).tour}) == 1
    assert kt.count(5, by_start=True) == kt.count(5, by_start=True) != kt.count(5)
    board = kt.Board("8x8", clues={1: "a1"})
    with pytest.raises(TypeError, match="cannot be changed"):
        board.clues[2] = (5, 1)
    with pytest.raises(AttributeError, match="cannot be changed"):
        board.clues = {}
    assert pickle.loads(pickle.dumps(board)) == board == copy.deepcopy(board)


def test_a_count_of_any_length_can_be_shown():
    assert "1" + "0" * 5000 in repr(dataclasses.replace(kt.count(3), directed=10**5000))


def test_version(cli):
    assert cli("--version").out == f"knightstour {kt.__version__}\n"
