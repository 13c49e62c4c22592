import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

from knightstour.cli.main import run
from knightstour.sweep import tuning


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command line in this process: `cli("solve", "8x8").code`."""

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture
def small_inputs(tmp_path, monkeypatch):
    """Work in a new folder that holds a small file of each kind that commands read."""
    monkeypatch.chdir(tmp_path)
    Path("tour.txt").write_text("1 4 7 10\n12 9 2 5\n3 6 11 8\n")
    Path("board.txt").write_text("....\n....\n....\n")
    Path("clues.txt").write_text("1 . . .\n. . . .\n. . 11 .\n")
    Path("game.txt").write_text("a1 c2\n")
    Path("verse.txt").write_text("a d g j\nl i b e\nc f k h\n")
    Path("words.txt").write_text("abcdefghijkl\n")
    Path("ring.edges").write_text("a b\nb c\nc a\n")
    Image.radial_gradient("L").save("photo.png")


@pytest.fixture(autouse=True)
def compiled_sweeps(monkeypatch):
    """Otherwise the earlier tests would decide whether a small count reaches the kernels."""
    monkeypatch.setattr(tuning, "SMALL_STATES", 0)
