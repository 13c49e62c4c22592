"""No input is written over, and a run that is cut short keeps both the old file and what it had."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import knightstour as kt

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
SIGNALS = [signal.SIGINT, signal.SIGTERM]
# The real command, which holds still at the first report of progress that matches, until a signal comes.
PAUSING = """
import contextlib, re, signal, sys, time
from knightstour.cli import main
from knightstour.runtime.clock import progress
pattern, waited = sys.argv.pop(1), []
def pause(text, fraction):
    if not waited and re.search(pattern, text):
        waited.append(True)
        print("paused", file=sys.stderr, flush=True)
        for _ in range(6000):
            time.sleep(0.01)
signal.signal(signal.SIGINT, signal.default_int_handler)
main.progress_bar = lambda: progress(pause)
main.main()
"""

pytestmark = pytest.mark.usefixtures("small_inputs")


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("solve board.txt -o", "board.txt"),
        ("solve photo.png --size 8 -o", "photo.png"),
        ("solve 3x4 --path game.txt -o", "game.txt"),
        ("solve 3x4 --tone photo.png -o fine.svg -o", "photo.png"),
        ("verify tour.txt -o", "tour.txt"),
        ("verify tour.txt --board board.txt -o", "board.txt"),
        ("draw photo.png --size 8 -o", "photo.png"),
        ("graph ring.edges -o", "ring.edges"),
        ("count board.txt --by-start -o", "board.txt"),
        ("compare 5 board.txt -o", "board.txt"),
        ("uncrossed board.txt -o", "board.txt"),
        ("puzzle make board.txt -o", "board.txt"),
        ("verse write words.txt -o", "words.txt"),
        ("verse write words.txt --tour tour.txt --solution", "tour.txt"),
        ("verse read verse.txt --words words.txt -o", "words.txt"),
    ],
)
@posix_only
def test_an_input_is_never_written_over(words, read, cli):
    os.symlink(read, f"soft-{read}")
    os.link(read, f"hard-{read}")
    before = contents()
    for spelling in (
        read,
        f"../{Path.cwd().name}/{read}",
        Path(read).resolve(),
        f"soft-{read}",
        f"hard-{read}",
    ):
        outcome = cli(*words.split(), spelling)
        assert outcome.code == 2 and "input" in outcome.err
    assert contents() == before


def test_nor_is_the_file_behind_stdin():
    before = contents()
    with open("board.txt") as stdin:
        command = [sys.executable, "-m", "knightstour", "solve", "-", "-o", "board.txt"]
        assert subprocess.run(command, stdin=stdin, capture_output=True).returncode == 2
    assert contents() == before


def test_nor_by_the_library():
    before = contents()
    with pytest.raises(kt.InputError, match="input"):
        kt.save(kt.solve(5), "photo.png", tone="photo.png")
    with pytest.raises(kt.InputError, match="input"):
        kt.draw("photo.png", "photo.png", size=8)
    assert contents() == before


def test_a_finished_run_replaces_an_old_result_even_if_the_title_names_it(cli):
    Path("old.svg").write_text("old")
    assert cli("solve", "5", "--title", "old.svg", "-o", "old.svg").code == 0
    assert Path("old.svg").read_text().startswith("<svg")


@pytest.mark.parametrize(
    ("words", "kind"),
    [("solve 4 --method warnsdorff", "svg"), ("solve 12 --method backtracking --time-limit 1e-9", "gif")],
)
def test_an_undecided_run_puts_its_partial_result_beside_the_old_file(cli, words, kind):
    line = f"{words} --pixels 99 -o run.{kind}".split()
    assert cli(*line).code == 3
    Path(f"run.{kind}").write_text("old")
    assert cli(*line).code == cli(*line).code == 3
    assert Path(f"run.{kind}").read_text() == "old"
    assert Path(f"run.partial.{kind}").read_bytes() == Path(f"run.partial-2.{kind}").read_bytes() != b""


def stopped(words, at, number, meanwhile=lambda child: None):
    """What the command prints when the signal comes at that report of progress."""
    command = [sys.executable, "-c", PAUSING, at, *words.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        assert "paused\n" in iter(child.stderr.readline, "")
        meanwhile(psutil.Process(child.pid))
        child.send_signal(number)
        out, err = child.communicate()
    assert child.returncode == 128 + number and "Traceback" not in err
    return out


@posix_only
@pytest.mark.parametrize("number", SIGNALS)
@pytest.mark.parametrize(
    ("words", "at", "holds"),
    [
        (
            "puzzle make 5x5 --difficulty easy --count 9",
            "puzzle 3 ",
            lambda saved: len(saved["puzzles"]) == 2,
        ),
        ("compare 5 6 --method warnsdorff", "6x6", lambda saved: len(saved["methods"]) == 1),
    ],
    ids=["puzzles", "compare"],
)
def test_a_signal_keeps_the_old_file_and_the_results_so_far(words, at, holds, number):
    Path("out.json").write_text("old")
    stopped(f"{words} -o out.json", at, number)
    assert Path("out.json").read_text() == "old" and holds(json.loads(Path("out.partial.json").read_text()))


@posix_only
@pytest.mark.parametrize(
    ("words", "at"),
    [
        ("solve 12 --fewest turns --time-limit 600", "best so far"),
        ("magic 8 --time-limit 600", "^[1-9].* found"),
        ("uncrossed 12 --time-limit 600", "^[1-9][0-9] moves"),
    ],
)
def test_sigterm_keeps_the_best_so_far(words, at):
    Path("out.txt").write_text("old")
    assert json.loads(stopped(f"{words} --json -o out.txt", at, signal.SIGTERM))["status"] == "found"
    assert Path("out.txt").read_text() == "old" and "10" in Path("out.partial.txt").read_text().split()


@posix_only
def test_sigterm_keeps_the_terms_of_a_series():
    printed = json.loads(stopped("count 3x400 --series --json", "square [1-9][0-9]{2}", signal.SIGTERM))
    assert [int(term["directed"]) for term in printed["series"][:8]] == [0, 0, 0, 16, 0, 0, 104, 792]


@posix_only
def test_sigterm_keeps_a_checkpoint_and_leaves_no_scratch_file(cli, monkeypatch):
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(Path("scratch").resolve()))
    stopped("count 6x8 --closed --checkpoint run", "square [34][0-9] ", signal.SIGTERM)
    assert not list(Path("scratch").iterdir()) and list(Path("run").glob("*.json"))
    assert cli("count", "6x8", "--closed", "--checkpoint", "run", "--json").json["undirected"] == "55488142"


@posix_only
def test_sigterm_ends_the_sat_solver_too():
    children = []
    words = "solve 3x8 --closed --certificate proof"
    stopped(words, "exhaustive|writing the", signal.SIGTERM, lambda child: children.extend(child.children()))
    assert children and not any(child.is_running() for child in children)


def test_a_stop_that_python_drops_in_a_destructor_comes_again():
    script = (
        "import signal, time; from knightstour.cli.process import prepare_process; prepare_process()\n"
        "class Dying:\n"
        "    def __del__(self): signal.raise_signal(signal.SIGTERM)\n"
        "Dying()\n"
        "for _ in range(3000): time.sleep(0.01)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (run.returncode, run.stderr) == (143, b"")
