"""The command against a Dask scheduler and workers that are processes of their own, on loopback."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import knightstour as kt

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

# The command, but with a short wait, and killing a process as the third stage begins.
LOSING_A_WORKER = """
import os, runpy, sys
from knightstour.sweep import cluster
victim, advance = int(sys.argv.pop()), cluster.ClusterStore.advance
def deadly(self, tasks, *others):
    if tasks[0].stage.first > 10:
        os.kill(victim, 9)
    return advance(self, tasks, *others)
cluster.ClusterStore.advance, cluster.WORKER_WAIT_SECONDS = deadly, 1
runpy.run_module("knightstour", run_name="__main__")
"""


@pytest.fixture
def dask(tmp_path):
    """The scheduler's address, and a function that starts a worker."""
    processes = []

    def start(program, *arguments, **options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *arguments]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        return processes[-1]

    def wait_until(condition):
        while not condition():
            assert processes[-1].poll() is None
            time.sleep(0.05)

    def worker(**options):
        name = f"worker-{len(processes)}"
        process = start("worker", address, "--no-nanny", "--nthreads", "1", "--name", name, **options)
        with distributed.Client(address, set_as_default=False) as client:
            wait_until(lambda: name in [one["name"] for one in client.scheduler_info()["workers"].values()])
        return process

    try:
        file = tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        yield address, worker
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_command_counts_and_ends_undecided_when_the_last_worker_is_lost(dask):
    address, start_worker = dask
    worker, count = start_worker(), ["count", "6x6", "--closed", "--scheduler", address]
    done = subprocess.run([sys.executable, "-m", "knightstour", *count], capture_output=True, text=True)
    assert done.returncode == 0 and "9,862" in done.stdout

    command = [sys.executable, "-c", LOSING_A_WORKER, *count, "--json", str(worker.pid)]
    lost = subprocess.run(command, capture_output=True, text=True)
    assert lost.returncode == 3 and json.loads(lost.stdout)["reason"]["kind"] == "cluster"
    assert "Traceback" not in lost.stderr


def test_a_worker_of_another_version_is_refused_whenever_it_joins(dask, tmp_path, cli):
    address, start_worker = dask
    other = tmp_path / "other" / "knightstour"
    shutil.copytree(Path(kt.__file__).parent, other, ignore=shutil.ignore_patterns("__pycache__"))
    records = other / "sweep" / "records.py"
    records.write_text(records.read_text().replace("SLOTS = 31", "SLOTS = 30"))
    first = start_worker()

    def swap_workers(text, _):
        if text.startswith("square") and first.poll() is None:
            start_worker(env=os.environ | {"PYTHONPATH": str(other.parent)})
            first.kill()
            first.wait()

    with kt.progress(swap_workers), pytest.raises(kt.InputError, match="another version of knightstour"):
        kt.count("6x6", closed=True, scheduler=address)
    assert first.poll() is not None
    refused = cli("count", "6x6", "--closed", "--scheduler", address)
    assert refused.code == 2 and "another version of knightstour" in refused.err
