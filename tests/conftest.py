import json
from dataclasses import dataclass

import pytest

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


@pytest.fixture(autouse=True)
def compiled_sweeps(monkeypatch):
    """Otherwise the earlier tests would decide whether a small count reaches the kernels."""
    monkeypatch.setattr(tuning, "SMALL_STATES", 0)
