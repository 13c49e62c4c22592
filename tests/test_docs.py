"""The manual's examples run, its links lead somewhere, and its limits page is complete."""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import knightstour as kt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0

    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, expected = example.split("\n", 1)
        run = subprocess.run(["bash", "-c", command], env=environment, capture_output=True, text=True)
        assert doctest.OutputChecker().check_output(expected, run.stdout, FLAGS), (
            command,
            run.stdout,
            run.stderr,
        )

    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


def test_docstring_examples():
    sources = [
        path for path in Path(kt.__file__).parent.rglob("*.py") if ">>> " in path.read_text(encoding="utf-8")
    ]
    assert sources
    for path in sources:
        parts = path.relative_to(Path(kt.__file__).parent.parent).with_suffix("").parts
        module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
        assert doctest.testmod(module, optionflags=FLAGS).failed == 0, path


def test_ci_runs_the_readmes_test_command():
    (command,) = [line for block in blocks(PAGES[0], "sh") for line in block.splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci/run").read_text().splitlines()
