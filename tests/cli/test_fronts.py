"""Whatever the command and the page do, the library does."""

import ast
import inspect
import io
import os
import pickle
import sys
from pathlib import Path

import pytest
from PIL import Image

import knightstour as kt
from knightstour.cli import streams
from knightstour.cli.main import COMMANDS, load_command
from knightstour.runtime.clock import COMPILING, report

PACKAGE = Path(kt.__file__).parent
ENGINES = (
    "reduce",
    "theory",
    "solving",
    "sweep",
    "counting",
    "puzzles",
    "verse",
    "magic_tours",
    "uncrossed_paths",
)
# Beside the public functions, a front may use the API to read its input, check it early and word a result.
SUPPORT = {
    *("make_request", "pose", "board_readings", "read_drawable", "gallery_tour", "whole_number"),
    *("check_destination", "check_pictures", "check_together", "checked_count", "checked_seed"),
    *(
        "failure",
        "terminal_text",
        "printable",
        "aligned",
        "format_of",
        "digits",
        "heading",
        "totals",
    ),
}
# These have no public form: why a trim lost so much, whether a tone can have its hatching,
# and the page's hints and its tour that improves live.
WITHOUT_PUBLIC_FORM = {
    "part_labels",
    "can_hatch",
    "viable_entries",
    "next_deduction",
    "best_tour",
    "improvements",
}


def test_the_fronts_reach_the_engines_only_through_public_functions():
    used = set()
    for file in [*PACKAGE.glob("cli/*.py"), *PACKAGE.glob("web/jobs/*.py")]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[2].startswith(
                ("api", *ENGINES)
            ):
                used |= {alias.name for alias in node.names if alias.name.islower()}
            elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "kt":
                assert node.attr in kt.__all__, file
    assert used == SUPPORT | WITHOUT_PUBLIC_FORM


@pytest.mark.parametrize("name", COMMANDS)
def test_each_keyword_has_its_flag(name):
    otherwise = {"holes", "open_browser", "file"}  # The command has --hole, --no-open and -o.
    found, _ = load_command(name)
    for command in found.values() if isinstance(found, dict) else [found]:
        keywords = inspect.signature(getattr(kt, command.function)).parameters.values()
        optional = {keyword.name for keyword in keywords if keyword.default is not keyword.empty}
        assert optional - otherwise <= set(inspect.signature(command.for_typer()).parameters)


@pytest.mark.parametrize("name", [name for name in kt.__all__ if name.islower()])
def test_a_signature_hides_no_keyword(name):
    parameters = inspect.signature(getattr(kt, name)).parameters.values()
    assert [each.name for each in parameters if each.kind is each.VAR_KEYWORD] in ([], ["style"])


def test_a_keyword_that_a_function_does_not_show_is_refused():
    with pytest.raises(TypeError, match="start"):
        kt.starts(5, start="a1")


def undecided(**keywords):
    with pytest.raises(kt.Undecided) as stop:
        kt.solve(**keywords)
    return stop.value


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("graph 3x4 -o a.hcp", lambda: kt.graph("3x4")),
        ("graph 3x4 --piece king -o a.edges", lambda: kt.graph("3x4", piece="king")),
        ("solve 5 --method warnsdorff -o a.gif", lambda: kt.watch(5)),
        ("solve 4 --method warnsdorff -o a.svg", lambda: undecided(board=4, method="warnsdorff")),
        ("starts 3x4 -o a.svg", lambda: kt.starts("3x4")),
        ("verify beverley perec -o a.csv", lambda: kt.verify("beverley", "perec")),
        ("verse read vedanta_desika -o a.svg", lambda: kt.read_verse("vedanta_desika")),
        ("uncrossed 4 --forbid a1-b3 -o a.svg", lambda: kt.uncrossed(4, forbid=["a1-b3"])),
    ],
)
def test_save_writes_what_the_command_writes(line, result, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written = Path(line.split()[-1])
    cli(*line.split())
    kt.save(result(), saved := written.with_stem("b"))
    assert saved.read_bytes() == written.read_bytes()


def test_a_run_is_saved_whole_however_much_of_it_was_read(tmp_path):
    run = kt.watch("3x4", "backtracking")
    assert list(run)[-1].squares == tuple(run.outcome)
    kt.save(run, tmp_path / "run.gif", pixels=80)
    with Image.open(tmp_path / "run.gif") as animation:
        assert animation.n_frames > 12


@pytest.mark.parametrize(
    ("name", "style"), [("a.svg", {}), ("a.hcp", {"title": "A graph"}), ("no/a.hcp", {})]
)
def test_a_graph_refuses_what_it_cannot_save(name, style, tmp_path):
    with pytest.raises(kt.InputError):
        kt.save(kt.graph("3x4"), tmp_path / name, **style)
    assert not list(tmp_path.iterdir())


def test_results_that_can_be_saved_are_still_a_list_and_a_dict():
    starts, graph = pickle.loads(pickle.dumps((kt.starts("3x4"), kt.graph("1x2", piece="king"))))
    assert starts == [(row, column) for row in range(3) for column in (0, 3)]
    assert graph == {(0, 0): [(0, 1)], (0, 1): [(0, 0)]}


def test_the_bar_is_wiped_before_anything_is_printed(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    with streams.progress_bar():
        report(COMPILING, 0.5)
        streams.note("a note")
    *_, bar, wipe, note = terminal.getvalue().split("\r")
    assert "50%" in bar and wipe == " " * len(bar) and note == "a note\n"


def test_a_terminal_of_no_size_gets_the_log(monkeypatch):
    screen, terminal = os.openpty()
    monkeypatch.setattr(streams, "_FIRST_LOG_SECONDS", 0)
    with open(screen, "rb", buffering=0) as shown, open(terminal, "w") as stderr:
        monkeypatch.setattr(sys, "stderr", stderr)
        with streams.progress_bar():
            report("at work", 0.5)
        print("done", file=stderr, flush=True)
        assert b"at work (50% done)" in shown.readline()
