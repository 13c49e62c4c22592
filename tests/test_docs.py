"""The manual's examples run and end as they say, and its links lead somewhere."""

import doctest
import glob
import importlib
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from PIL import Image, ImageDraw

import knightstour as kt
from knightstour.cli.main import build_app

ROOT = Path(__file__).parent.parent
PACKAGE = Path(kt.__file__).parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
VERDICTS = {"Impossible": 1, "Invalid": 1, "Undecided": 3}
# These never end, need other computers, or say that they take long, so only their flags are checked.
NOT_RUN = re.compile(r"knightstour serve|--scheduler|#.*\b(minutes?|hours?)\b")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def shell_examples(page):
    """Each command, in the order of the page, with the output that is shown for it, if any."""
    for language, block in re.findall(
        r"^```(sh|console)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    ):
        block = block.replace("\\\n", " ")
        if language == "console":
            yield from (
                example.split("\n", 1) for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
            )
        else:
            yield from ((line, "...") for line in block.splitlines() if line.startswith("knightstour "))


def promised_exit_code(command, output):
    said = re.search(r"#.*\bexits? (?:with )?([0-9]+)", command)
    return int(said[1]) if said else VERDICTS.get(output.split(":")[0], 0)


def run_example(command, cli):
    """Plain commands run in this process, which is quicker. Pipes and other programs need a shell."""
    command = re.sub(r"--time-limit [0-9]{2,}", "--time-limit 1", command)  # A best tour uses all its time.
    words = shlex.split(command, comments=True)
    if words[0] == "knightstour" and not re.search(r" [|<>&]", command):
        outcome = cli(*(name for word in words[1:] for name in sorted(glob.glob(word)) or [word]))
        return outcome.code, outcome.out, outcome.err
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    run = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], env=environment, capture_output=True, text=True
    )
    return run.returncode, run.stdout, run.stderr


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    """A folder with the files that the examples suppose the reader to have."""
    monkeypatch.chdir(tmp_path)
    picture = Image.new("L", (200, 200), "white")
    ImageDraw.Draw(picture).ellipse((10, 10, 190, 190), fill="black")
    picture.save("heart.png")
    picture.save("word.png")
    Image.radial_gradient("L").save("photo.jpg")
    kt.save(kt.solve(8, closed=True, start="a1"), "homework.txt")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, readers_files):
    if "prove=True" in page.read_text("utf-8") and not find_spec("ortools"):
        pytest.skip("OR-Tools is not installed")
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0
    for command, shown in shell_examples(page):
        if NOT_RUN.search(command):
            _, name, *arguments = shlex.split(command, comments=True)
            subcommand = typer.main.get_command(build_app([name])).commands[name]
            subcommand.make_context(name, arguments)
            continue
        code, out, err = run_example(command, cli)
        assert doctest.OutputChecker().check_output(shown, out, FLAGS), (command, out, err)
        assert code == promised_exit_code(command, shown), (command, out, err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def module_of(path):
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return importlib.import_module(".".join(parts).removesuffix(".__init__"))


def test_docstring_examples():
    sources = [path for path in PACKAGE.rglob("*.py") if ">>> " in path.read_text("utf-8")]
    assert sources
    for path in sources:
        assert doctest.testmod(module_of(path), optionflags=FLAGS).failed == 0, path


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for block in blocks(PAGES[0], "sh") for line in block.splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci/run").read_text().splitlines()
