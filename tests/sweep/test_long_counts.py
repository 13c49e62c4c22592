"""Counts that spill to disk, resume from checkpoints, or run on a cluster."""

import errno
import fcntl
import gc
import json
import math
import os
import random
import re
import resource
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
import time
import weakref
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import filelock
import psutil
import pytest

import knightstour as kt
from knightstour.api.inputs import make_request
from knightstour.counting.choice import posed
from knightstour.runtime.clock import Clock
from knightstour.sweep import checkpoint, engine, schedule, stores, tuning
from knightstour.sweep.checkpoint import Checkpoint
from knightstour.sweep.pages import SpillFile, spill_folder

CLOSED_6X12 = 964_730_606_632_516  # OEIS A175881
CLOSED_7X8 = 34_524_432_316  # OEIS A193054
CLOSED_5X20 = 53_034_853_662_012_222_798  # OEIS A175855
RECORD = "knightstour-checkpoint.json"

# Saves at every stage, and says when. With an argument, it kills itself part of the way through that save.
CHILD = """
import os, sys, knightstour as kt
from knightstour.sweep import checkpoint
checkpoint.Checkpoint.is_due = lambda self: True
save, resume, fatal = checkpoint.Checkpoint.save, checkpoint.Checkpoint.resume, int(sys.argv[2])
saves = 0
def dying(path):
    path.write_bytes(b"a part of the layer")
    os.kill(os.getpid(), 9)
def noisy_save(self, name, plan, step, states, totals, layer):
    global saves
    saves += 1
    save(self, name, plan, step, states, totals, dying if saves == fatal else layer)
    print("saved", step, flush=True)
def noisy_resume(self, *arguments):
    saved = resume(self, *arguments)
    print("resumed", saved.step if saved else 0, flush=True)
    return saved
checkpoint.Checkpoint.save, checkpoint.Checkpoint.resume = noisy_save, noisy_resume
print("count", kt.count("6x12", closed=True, checkpoint=sys.argv[1]).undirected)
"""

# The command, and then its peak memory in KiB.
MEASURED = """
import pathlib, sys
from knightstour.cli.main import run
code = run(sys.argv[1:])
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
sys.exit(code)
"""


def stop_part_way(folder, board="6x12"):
    class Stop(Exception):
        pass

    def listener(text, _):
        if text.startswith("square") and int(text.split()[1]) > 20:
            raise Stop

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Stop), kt.progress(listener):
        patch.setattr(Checkpoint, "is_due", lambda _: True)
        kt.count(board, closed=True, checkpoint=folder)


def test_spilled_pages_are_read_once_and_their_room_is_used_again(monkeypatch):
    rng, written, read = random.Random(1), [], []
    write, reread = SpillFile.write, SpillFile.read
    monkeypatch.setattr(tuning, "LARGEST_PAGE", 8192)
    monkeypatch.setattr(tuning, "WORDS_BETWEEN_ASKING", 0)
    monkeypatch.setattr(stores.LocalStore, "_is_full", lambda _: rng.random() < 0.99)
    monkeypatch.setattr(SpillFile, "write", lambda *args: written.append(write(*args)) or written[-1])
    monkeypatch.setattr(SpillFile, "read", lambda *args: read.append(args[1]) or reread(*args))
    assert kt.count("7x8", closed=True, threads=2).undirected == CLOSED_7X8
    assert sorted(read) == sorted(written)
    assert len(written) > 2 * len(set(written)) > 100


def test_killed_runs_resume_where_they_last_saved(tmp_path):
    rng, last_saved, kills = random.Random(2), 0, 0
    while True:
        during_save = kills % 2 == 1 and kills < 6
        command = [sys.executable, "-c", CHILD, str(tmp_path), str(2 * during_save)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
            lines = [child.stdout.readline()]
            if kills < 6 and not during_save:
                time.sleep(rng.uniform(0, 0.06))
                child.kill()
            lines += child.stdout.readlines()
        for word, number in map(str.split, lines):
            assert word != "resumed" or int(number) >= last_saved
            last_saved = int(number) if word == "saved" else last_saved
        if lines[-1].startswith("count"):
            break
        assert child.returncode == -signal.SIGKILL
        kills += 1
    assert int(lines[-1].split()[1]) == CLOSED_6X12
    assert kills >= 2 and last_saved > 0


@pytest.mark.parametrize(
    ("fixture", "board", "closed", "truth"),
    [
        ("checkpoint-v1", "5x20", True, 53034853662012222798),
        ("checkpoint-v1-open", "4x24", False, 12270473056485396),
        ("checkpoint-v2", "5x20", True, 53034853662012222798),
    ],
)
def test_a_checkpoint_of_each_format_resumes(tmp_path, fixture, board, closed, truth):
    folder = shutil.copytree(Path(__file__).parents[1] / "data" / fixture, tmp_path / "run")
    step, squares = json.loads((folder / RECORD).read_text())["record"]["under_way"]["step"], []
    with kt.progress(lambda text, _: text.startswith("square") and squares.append(int(text.split()[1]))):
        assert kt.count(board, closed=closed, checkpoint=folder).undirected == truth
    assert squares[0] == step + 1 > 10


def test_checkpoints_that_cannot_be_used_are_refused_and_kept(tmp_path, cli):
    (tmp_path / "notes.txt").write_text("mine")
    stop_part_way(tmp_path)
    (layer,) = tmp_path.glob("*.bin")

    def refusal(*arguments):
        before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.suffix != ".lock"}
        outcome = cli("count", *arguments, "--closed", "--checkpoint", tmp_path)
        assert outcome.code == 2
        assert all(path.read_bytes() == data for path, data in before.items())
        return outcome.err

    assert "another problem: a closed knight's tour of the 6x12" in refusal("6x10")
    with filelock.FileLock(tmp_path / "knightstour.lock"):
        assert "in use" in refusal("6x12")
    for path in (layer, tmp_path / RECORD):
        good = path.read_bytes()
        for bad in (good[:-9], good[:-60] + bytes([good[-60] ^ 1]) + good[-59:]):
            path.write_bytes(bad)
            assert "damaged" in refusal("6x12")
        path.write_bytes(good)
    assert kt.count("6x12", closed=True, checkpoint=tmp_path).undirected == CLOSED_6X12
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert not list(tmp_path.glob("*.bin"))


def test_a_full_disk_keeps_the_last_checkpoint(tmp_path):
    kt.count("6x6", closed=True)  # Compiled kernels are files too, so they go to disk first.
    command = [
        sys.executable,
        "-m",
        "knightstour",
        "count",
        "6x12",
        "--closed",
        "--checkpoint",
        str(tmp_path),
        "--json",
    ]

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    stopped = subprocess.run(command, preexec_fn=small_disk, capture_output=True, text=True)
    assert stopped.returncode == 3 and json.loads(stopped.stdout)["reason"]["kind"] == "disk"
    assert json.loads((tmp_path / RECORD).read_text())["record"]["under_way"]["step"] > 0
    assert kt.count("6x12", closed=True, checkpoint=tmp_path).undirected == CLOSED_6X12


def test_a_count_that_will_not_fit_the_disk_says_so_first(monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=10**8)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(kt.LimitError, match="100 MB free"):
        kt.count("8x8", memory="1GB")


def test_a_layer_with_no_room_on_disk_is_not_saved(monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=100_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    stop_part_way(tmp_path)
    (layer,) = tmp_path.glob("*.bin")
    assert layer.stat().st_size < 100_000
    assert kt.count("6x12", closed=True, checkpoint=tmp_path).undirected == CLOSED_6X12


def test_relays_give_the_same_count_while_they_spill(monkeypatch):
    rng, lengths, advance = random.Random(3), [], stores.LocalStore.advance
    monkeypatch.setattr(
        stores.LocalStore, "advance", lambda *args: lengths.append(len(args[1])) or advance(*args)
    )
    monkeypatch.setattr(stores, "budget", lambda *_: schedule.Budget(2, 10**8, 100_000, 10**8, 200_000))
    monkeypatch.setattr(stores.LocalStore, "_is_full", lambda _: rng.random() < 0.5)
    assert kt.count("6x12", closed=True).undirected == CLOSED_6X12
    assert max(lengths) > 1


def test_relays_lower_the_forecast_of_disk(monkeypatch):
    monkeypatch.setattr(engine, "_seconds_a_state", lambda: 0)
    with_relays, budget = kt.forecast("9x9", memory="2GB").disk, schedule.budget
    monkeypatch.setattr(engine, "budget", lambda *args: replace(budget(*args), relay_bytes=math.inf))
    assert with_relays < 0.7 * kt.forecast("9x9", memory="2GB").disk


def test_a_time_limit_says_how_far_the_sweep_got(monkeypatch):
    fractions = []

    def listener(text, fraction):
        if text.startswith("square"):
            fractions.append(fraction)
            if fraction > 0.4:
                monkeypatch.setattr(Clock, "expired", True)

    with kt.progress(listener), pytest.raises(kt.Undecided) as stop:
        kt.count("6x12", closed=True, time_limit=1000)
    done, percent = re.search(r"(\d+) of 72\D+(\d+)%", str(stop.value)).groups()
    assert 24 < int(done) < 48 and 40 <= int(percent) < 60
    assert fractions == sorted(fractions)


def test_the_forecast_is_close():
    peak = 0

    def listener(text, _):
        nonlocal peak
        if text.startswith("square"):
            peak = max(peak, int(text.split()[4].replace(",", "")))

    with kt.progress(listener):
        assert kt.count("7x8", closed=True).undirected == CLOSED_7X8
    assert 1 / 1.5 < kt.forecast("7x8", closed=True).peak_states / peak < 1.5


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_checkpoints_work_with_no_locks_and_no_syncing_of_folders(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", refuse)
    monkeypatch.setattr(os, "fsync", lambda file: stat.S_ISDIR(os.fstat(file).st_mode) and refuse())
    monkeypatch.setattr(checkpoint, "_LEASE_SECONDS", 0.3)
    (tmp_path / "knightstour.lock").touch()
    with closing(Checkpoint(tmp_path / "taken", "", "", Clock())):
        left_by_a_crash = (tmp_path / "taken" / "knightstour.lease").read_text()
        with pytest.raises(kt.InputError, match="in use"):
            kt.count("6x12", closed=True, checkpoint=tmp_path / "taken")
    (tmp_path / "knightstour.lease").write_text(left_by_a_crash.replace(socket.gethostname(), "elsewhere"))
    stop_part_way(tmp_path, "5x20")
    assert kt.count("5x20", closed=True, checkpoint=tmp_path).undirected == CLOSED_5X20


def test_states_never_spill_to_a_folder_in_memory(tmp_path, monkeypatch):
    def mount(systems):
        mounts = [SimpleNamespace(mountpoint=str(folder), fstype=kind) for folder, kind in systems.items()]
        monkeypatch.setattr(psutil, "disk_partitions", lambda **_: mounts)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    mount({"/": "ext4"})
    assert spill_folder(None) == tmp_path
    mount({"/": "ext4", tmp_path.parent: "tmpfs"})
    assert not {spill_folder(None), spill_folder(tmp_path)} & {tmp_path}
    mount({"/": "tmpfs"})
    with pytest.raises(kt.LimitError, match="0 B free"):
        kt.count("9x9", memory="4GB")


def test_heavy_buckets_give_the_same_count_in_single_steps(monkeypatch):
    rng = random.Random(4)
    for name, value in {
        "PART_WORDS": 3000,
        "LARGEST_PAGE": 8192,
        "READ_WORDS": 1024,
        "SMALL_STATES": 0,
    }.items():
        monkeypatch.setattr(tuning, name, value)
    monkeypatch.setattr(stores.LocalStore, "_is_heavy", lambda *_: True)
    monkeypatch.setattr(stores.LocalStore, "_is_full", lambda _: rng.random() < 0.5)
    assert kt.count("5x20", closed=True).undirected == CLOSED_5X20


def test_a_finished_sweep_leaves_no_working_arrays_to_the_garbage_collector(monkeypatch):
    monkeypatch.setattr(tuning, "SMALL_STATES", 0)
    kt.count("6x12", closed=True)  # The compiler makes cycles of its own.
    alive, begin = weakref.WeakSet(), stores.Workspace.__init__
    monkeypatch.setattr(
        stores.Workspace, "__init__", lambda self, *args: alive.add(self) or begin(self, *args)
    )
    gc.disable()
    try:
        assert kt.count("6x12", closed=True).undirected == CLOSED_6X12
        assert not alive
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("arguments", "megabytes", "code"),
    [("7x8 --closed", 230, 0), ("8x8 --closed", 230, 2), ("3x33000 --start a1", 230, 2)],
)
def test_a_count_keeps_to_its_cap_or_is_refused(arguments, megabytes, code):
    kt.count("6x12", closed=True)  # Compiling is outside the cap.
    command = [sys.executable, "-c", MEASURED, "count", *arguments.split(), "--memory", f"{megabytes}MB"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == code and ("of memory" in done.stderr) == bool(code)
    assert 1024 * int(done.stdout.split()[-1]) < 1.1e6 * megabytes


def test_a_stage_has_buckets_enough_for_the_layer_that_it_swells_to():
    request, clock = make_request("8x8", closed=True), Clock()
    with closing(engine.Engine(engine.Resources(1, 10**10), clock)) as sweeper:
        sweep = sweeper.prepare(posed(request, clock).loops, "all")
    shares, nbytes = schedule.Budget(1, 10**8, 17 * 10**6), sweep.expected.nbytes
    for relay in schedule.Schedule(sweep.plan, nbytes, shares).relays():
        (stage,) = relay.stages
        assert nbytes[stage.first : stage.end].max() / stage.buckets <= shares.bucket_bytes
