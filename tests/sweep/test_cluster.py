"""The command against a Dask scheduler and workers that are processes of their own, on loopback."""

import json
import operator
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import knightstour as kt
from knightstour.sweep import cluster, shares, stores, tuning, workers
from knightstour.sweep.checkpoint import Checkpoint

distributed = pytest.importorskip("distributed")

CLOSED_6X12 = 964_730_606_632_516  # OEIS A175881
CLOSED_5X20 = 53_034_853_662_012_222_798  # OEIS A175855
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

# The command, but with a short wait, and killing a process as the third stage begins.
LOSING_A_WORKER = """
import os, runpy, sys
from knightstour.sweep import cluster, workers
victim, advance = int(sys.argv.pop()), cluster.ClusterStore.advance
def deadly(self, tasks, *others):
    if tasks[0].stage.first > 10:
        os.kill(victim, 9)
    return advance(self, tasks, *others)
cluster.ClusterStore.advance, workers.WORKER_WAIT_SECONDS = deadly, 1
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


def test_workers_may_have_several_threads_and_share_a_process(monkeypatch):
    monkeypatch.setattr(tuning, "SHARED_BYTES", 10_000)
    monkeypatch.setattr(stores.LocalStore, "_is_heavy", lambda _, words: words % 4 == 0)
    options = {"n_workers": 2, "threads_per_worker": 2, "processes": False, "dashboard_address": None}
    with distributed.Client(memory_limit=0, **options) as client:
        assert kt.count("5x20", closed=True, scheduler=client).undirected == CLOSED_5X20


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(memory_limit="1GB", **options) as local,
        distributed.Client(local) as client,
    ):
        yield client


def squares_reached(listener=lambda square: None):
    squares = []

    def note(text, _):
        if text.startswith("square"):
            squares.append(int(text.split()[1]))
            listener(squares[-1])

    return squares, kt.progress(note)


def test_a_worker_of_another_python_is_refused(client, monkeypatch):
    ask = workers.Workers.ask
    monkeypatch.setattr(
        workers.Workers, "ask", lambda *args: "3.9" if args[2] is workers.get_python_version else ask(*args)
    )
    with pytest.raises(kt.InputError, match=r"Python 3\.9"):
        kt.count("6x12", closed=True, scheduler=client)


def test_workers_run_relays_spill_to_their_own_disks_and_keep_nothing(client, monkeypatch):
    lengths, advance, sent, submit = [], cluster.ClusterStore.advance, [], client.submit
    monkeypatch.setattr(
        cluster.ClusterStore, "advance", lambda *args: lengths.append(len(args[1])) or advance(*args)
    )
    monkeypatch.setattr(
        client, "submit", lambda *args, **more: sent.append(len(args[1])) or submit(*args, **more)
    )
    monkeypatch.setattr(tuning, "WORKER_BYTES", 810 * 10**6)  # This leaves no memory for layers.
    monkeypatch.setattr(tuning, "RELAY_BYTES_A_THREAD", 10**6)
    spills = {}

    def look(square):
        if square > 30 and not spills:
            spills.update(
                client.run(lambda: [one._store._pages.file for one in shares._SHARES.values()][-1].size)
            )

    with squares_reached(look)[1]:
        assert kt.count("7x8", closed=True, scheduler=client).undirected == 34_524_432_316  # OEIS A193054
    assert max(lengths) > 1 and len(spills) == 2 and min(spills.values()) > max(sent)
    while any(client.run(lambda: len(shares._SHARES)).values()):
        time.sleep(0.05)


@pytest.mark.parametrize("is_shared", [True, False])
@pytest.mark.parametrize("fixture", ["checkpoint-v1", "checkpoint-v2"])
def test_checkpoints_pass_between_a_cluster_and_one_machine(
    client, tmp_path, monkeypatch, fixture, is_shared
):
    folder = shutil.copytree(Path(__file__).parents[1] / "data" / fixture, tmp_path / "run")
    monkeypatch.setattr(Checkpoint, "is_due", lambda _: True)
    if is_shared:
        monkeypatch.delattr(cluster, "append_words")  # So the client cannot write a layer.
    else:
        monkeypatch.setattr(cluster.ClusterStore, "_is_shared", lambda *_: False)
    squares, listening = squares_reached(lambda square: square > squares[0] + 10 and operator.truediv(1, 0))
    with listening, pytest.raises(ZeroDivisionError):
        kt.count("5x20", closed=True, scheduler=client, checkpoint=folder)
    later, listening = squares_reached()
    with listening:
        assert kt.count("5x20", closed=True, checkpoint=folder).undirected == CLOSED_5X20
    assert later[0] == squares[-1] > squares[0] > 10


def test_the_plan_of_a_cluster(client, cli):
    real = cli("count", "8x8", "--closed", "--plan", "--json", "--scheduler", client.scheduler.address).json
    pair, four = (kt.forecast("8x8", closed=True, workers=n, threads=1, memory="1GB") for n in (2, 4))
    assert (real["workers"], real["traffic"], real["tasks"]) == (2, pair.traffic, pair.tasks)
    assert 0 < pair.traffic < four.traffic and four.memory < pair.memory < 10**9
    assert cli("count", "8x8", "--workers", "2").code == 2


def test_a_count_goes_on_when_one_worker_is_killed_and_then_all(client, tmp_path, monkeypatch):
    monkeypatch.setattr(Checkpoint, "is_due", lambda _: True)
    victims = {24: 1, 48: 2}

    def kill(square):
        if victims and square > min(victims):
            for process in list(client.run(os.getpid).values())[: victims.pop(min(victims))]:
                os.kill(process, 9)

    squares, listening = squares_reached(kill)
    with listening:
        assert kt.count("6x12", closed=True, scheduler=client, checkpoint=tmp_path).undirected == CLOSED_6X12
    assert not victims and squares == sorted(squares)
