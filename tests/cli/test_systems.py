"""Signals, streams, logs and the limits of containers."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from knightstour.cli import streams
from knightstour.runtime import cgroups
from knightstour.runtime.clock import COMPILING, report
from knightstour.runtime.machine import available_memory, usable_cores
from knightstour.web.pool import Job, Pool

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")
WRITER = """
import sys, time, pathlib
from knightstour.cli.process import prepare_process
from knightstour.write.destination import whole_file
{prepare}
with whole_file(pathlib.Path(sys.argv[1])) as stream:
    stream.write(b"new")
    print("writing", flush=True)
    while True:
        time.sleep(0.01)
"""


@posix_only
@pytest.mark.parametrize(
    ("prepare", "code"), [("prepare_process()", 143), ("", -15)], ids=["command", "library"]
)
def test_sigterm_leaves_the_old_file_and_no_draft(tmp_path, prepare, code):
    file = tmp_path / "tour.txt"
    file.write_text("old")
    command = [sys.executable, "-c", WRITER.format(prepare=prepare), file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        files_meanwhile = len(list(tmp_path.iterdir()))
        child.send_signal(signal.SIGTERM)
        assert child.stderr.read() == b""
    assert (child.returncode, files_meanwhile) == (code, 2)
    assert list(tmp_path.iterdir()) == [file] and file.read_text() == "old"


def test_redirected_output_is_utf_8_with_lf():
    script = (
        "import sys; sys.stdout.reconfigure(encoding='cp1252', newline='\\r\\n')\n"  # As Windows has it.
        "from knightstour.cli.process import prepare_process; prepare_process(); print('\\u265e 1')"
    )
    environment = os.environ | {"PYTHONIOENCODING": ""}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == "♞ 1\n".encode()


def test_integers_that_json_readers_round_get_exact_twins(capsys):
    huge = 2**53 + 1
    streams.print_json({"size": huge, "small": 2**53 - 1, "places": [{"square": (0, huge), "step": 1}]})
    assert json.loads(capsys.readouterr().out) == {
        "size": huge,
        "size_exact": "9007199254740993",
        "small": 2**53 - 1,
        "places": [{"square": [0, huge], "square_exact": ["0", "9007199254740993"], "step": 1}],
    }


def logged(monkeypatch, capsys, reports):
    clock = SimpleNamespace(elapsed=0)
    monkeypatch.setattr(streams, "Clock", lambda: clock)
    with streams.progress_bar():
        for clock.elapsed, text, fraction in reports:
            report(text, fraction)
    out, err = capsys.readouterr()
    assert out == ""
    return err.splitlines()


def test_long_work_logs_a_line_now_and_then(monkeypatch, capsys):
    assert logged(monkeypatch, capsys, [(second, "counting", second / 200) for second in range(101)]) == [
        "[0:00:10] counting (5% done, about 3 minutes left)",
        "[0:00:40] counting (20% done, about 3 minutes left)",
        "[0:01:10] counting (35% done, about 2 minutes left)",
        "[0:01:40] counting (50% done, about 100 s left)",
    ]


def test_the_time_left_is_judged_from_this_run_of_this_task(monkeypatch, capsys):
    resumed = [(0, "counting", 0.5), (5, "saving", None), (11, COMPILING, None), (20, "counting", 0.75)]
    next_task = [(40, "writing", 0.0), (50, "writing", 0.25), (80, "checking", None)]
    assert logged(monkeypatch, capsys, resumed + next_task) == [
        "[0:00:20] counting (75% done, about 20 s left)",
        "[0:00:50] writing (25% done, about 30 s left)",
        "[0:01:20] checking",
    ]


VERSION_1 = {
    "cgroup": "4:memory:/slurm/job/step\n2:cpu,cpuacct:/slurm/job/step\n0::/",
    "mountinfo": "1 0 0:1 / {0}/mem rw - cgroup cgroup rw,memory\n"
    "2 0 0:2 / {0}/cpu rw shared:9 - cgroup cgroup rw,cpu,cpuacct",
    "mem/slurm/job/step/memory.limit_in_bytes": "9223372036854771712",
    "mem/slurm/job/step/memory.stat": "total_rss 100",
    "mem/slurm/job/memory.limit_in_bytes": "5000",
    "mem/slurm/job/memory.stat": "rss 0\nshmem 0\ntotal_rss 600\ntotal_shmem 400",
    "cpu/slurm/job/step/cpu.cfs_quota_us": "-1",
    "cpu/slurm/job/step/cpu.cfs_period_us": "100000",
    "cpu/slurm/cpu.cfs_quota_us": "250000",
    "cpu/slurm/cpu.cfs_period_us": "100000",
}
VERSION_2 = {
    "cgroup": "0::/user.slice/run.scope",
    "mountinfo": "1 0 0:1 / {0}/one\\040tree rw - cgroup2 cgroup2 rw",
    "one tree/user.slice/run.scope/memory.max": "max",
    "one tree/user.slice/run.scope/cpu.max": "max 100000",
    "one tree/user.slice/memory.max": "5000",
    "one tree/user.slice/memory.stat": "anon 700\nfile 3000\nshmem 300",
    "one tree/user.slice/cpu.max": "250000 100000",
}
CONTAINER = {
    "cgroup": "4:memory,cpu:/docker/abc",
    "mountinfo": "1 0 0:1 /docker/abc {0}/top ro - cgroup cgroup rw,memory,cpu",
    "top/memory.limit_in_bytes": "5000",
    "top/memory.stat": "total_rss 1000",
    "top/cpu.cfs_quota_us": "250000",
    "top/cpu.cfs_period_us": "100000",
}


@posix_only
@pytest.mark.parametrize(
    ("files", "limits"),
    [(VERSION_1, (4000, 3)), (VERSION_2, (4000, 3)), (CONTAINER, (4000, 3)), ({}, (10**6, 64))],
)
def test_the_tightest_control_group_binds(tmp_path, monkeypatch, files, limits):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text.format(tmp_path) + "\n")
    monkeypatch.setattr(cgroups, "_PROCESS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**6))
    assert (available_memory(), usable_cores()) == limits


class LoopWithoutSubprocesses(asyncio.SelectorEventLoop):
    """As in a notebook on Windows."""

    async def _make_subprocess_transport(self, *arguments, **keywords):
        raise NotImplementedError


def ask_a_worker():
    pool = Pool(1, 60)
    with asyncio.Runner(loop_factory=LoopWithoutSubprocesses) as runner:
        try:
            return json.loads(runner.run(pool.run(Job("solve", b'{"shape": [5, 5]}')))[1])
        finally:
            runner.run(pool.close())


def test_a_worker_runs_under_any_event_loop():
    assert ask_a_worker()["status"] == "found"


@posix_only
def test_the_memory_limit_sees_through_a_launcher(tmp_path, monkeypatch):
    launcher = tmp_path / "python"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit\n')
    launcher.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(launcher))
    monkeypatch.setattr("knightstour.web.pool._CENSUS_SECONDS", 0)
    monkeypatch.setattr("knightstour.web.limits.MAX_JOB_BYTES", 8 * 10**6)  # More than a shell takes.
    assert ask_a_worker()["reason"]["kind"] == "memory"
