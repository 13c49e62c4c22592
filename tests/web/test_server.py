"""The server's guards and limits, tried over real connections to it on 127.0.0.1."""

import base64
import http.client
import json
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import brute
import psutil
import pytest

import knightstour as kt
from knightstour.web import limits
from knightstour.web.fields import Fields
from knightstour.web.jobs import LOOKUPS, SEARCHES, watching
from knightstour.web.server import running

PATIENCE = 300  # Seconds. Only compiling on first use ever comes near it.
JSON = {"Content-Type": "application/json"}
LONG_SEARCH = ("uncrossed", {"shape": [30, 30]})


class Client:
    def __init__(self, address):
        self.port = urlsplit(address).port

    def begin(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        connection.request(method, path, body, headers or {})
        return connection

    def send(self, *request, **parts):
        with closing(self.begin(*request, **parts)) as connection:
            reply = connection.getresponse()
            return reply, reply.read()

    def begin_job(self, job, fields, ticket=""):
        return self.begin("POST", f"/api/{job}?ticket={ticket}", json.dumps(fields), JSON)

    def ask(self, job, fields):
        return answer(self.begin_job(job, fields))

    def progress(self, ticket):
        return json.loads(self.send("GET", f"/api/progress/{ticket}")[1])


def answer(connection):
    with closing(connection):
        reply = connection.getresponse()
        return {"code": reply.status, **json.loads(reply.read())}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def workers(parent=None):
    found = set()
    for child in psutil.Process(parent).children():
        try:
            found |= {child} if "knightstour.web.worker" in child.cmdline() else set()
        except psutil.Error:
            continue
    return found


@pytest.fixture(scope="module")
def client():
    with running(0) as address:
        yield Client(address)


def test_it_listens_on_loopback_only(client):
    listening = [link.laddr for link in psutil.Process().net_connections() if link.status == "LISTEN"]
    assert [address.ip for address in listening if address.port == client.port] == ["127.0.0.1"]


def test_the_page_loads_nothing_from_elsewhere(client):
    reply, page = client.send("GET", "/")
    assert reply.getheader("Content-Security-Policy").startswith("default-src 'self';")
    links = re.findall(r'(?:src|href)="([^"]*)"', page.decode())
    assert {client.send("GET", f"/{link}")[0].status for link in links} == {200}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example"},
        {"Host": "localhost:80@evil.example"},
        {"Host": ""},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_headers_are_refused(client, headers):
    for request in [("GET", "/", None), ("POST", "/api/board", '{"shape": [5, 5]}')]:
        reply, body = client.send(*request, headers=JSON | headers)
        assert reply.status == 403
        assert next(iter(headers)) in json.loads(body)["reason"]["text"]


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_its_own_headers_are_accepted(client, name):
    own = {"Host": f"{name}:{client.port}", "Origin": f"http://{name}:{client.port}"}
    assert client.send("POST", "/api/board", '{"shape": [5, 5]}', JSON | own)[0].status == 200


def test_a_form_post_is_refused(client):
    reply, _ = client.send("POST", "/api/board", '{"shape": [5, 5]}', {"Content-Type": "text/plain"})
    assert reply.status == 415


def test_no_request_can_name_a_file(client, tmp_path):
    tour, board = tmp_path / "tour.js", tmp_path / "board.txt"
    tour.write_text("1 4 7 10\n8 11 2 5\n3 6 9 12\n")
    board.write_text("....\n....\n....\n")
    for path in [
        "/../server.py",
        "/%2e%2e/server.py",
        "/styles/../../app.py",
        f"/{tour}",
        f"{'/..' * 20}{tour}",
    ]:
        assert client.send("GET", path)[0].status == 404
    assert client.ask("verify", {"text": tour.read_text()})["verdict"]["valid"]
    for named in [{"text": str(tour)}, {"file": base64.b64encode(bytes(tour)).decode()}]:
        assert not client.ask("verify", named).get("verdict", {}).get("valid")
    assert client.ask("shape", {"text": board.read_text()})["layout"]["shape"] == [3, 4]
    for job, fields in [
        ("verify", {"text": "-"}),
        ("verify", {"text": tour.read_text(), "board": str(board)}),
        ("shape", {"text": str(board)}),
        ("solve", {"shape": str(board)}),
        ("export", {"shape": [3, 4], "format": str(tmp_path / "out.svg")}),
    ]:
        assert client.ask(job, fields)["code"] == 400, (job, fields)
    assert sorted(tmp_path.iterdir()) == [board, tour]


@pytest.mark.parametrize(
    "body", ["", "[]", "{", "[" * 100_000, b"\xff\xfe\x00", '{"shape": 1e999}'], ids=range(6)
)
def test_what_is_not_a_request_gets_a_message(client, body):
    found = answer(client.begin("POST", "/api/board", body, JSON))
    assert (found["code"], found["status"]) == (400, "error")


@pytest.mark.parametrize("job", sorted((LOOKUPS | SEARCHES).keys() - {"historic", "catalogue"}))
def test_every_job_refuses_fields_of_the_wrong_kind(client, job):
    for wrong in ["a1", -1, [[1], "b"], {"a": 1}, [0, 8], [10**30, 2]]:
        assert client.ask(job, {"shape": wrong, "text": [wrong], "file": [wrong]})["code"] == 400, wrong


@pytest.mark.parametrize(
    ("job", "fields", "code", "words"),
    [
        ("verify", {"text": "1 " * limits.MAX_REQUEST_BYTES}, 413, "limit of 2 MB"),
        ("solve", {"shape": [64, 65]}, 400, "limit of 4,096 squares"),
        ("window", {"shape": [999, 999], "window": [0, 0, 257, 9]}, 400, "limit of 256 squares"),
        ("window", {"shape": [9, 9], "window": [5, 5, 5, 5]}, 400, "not within"),
        ("locate", {"shape": [8, 8], "step": "65"}, 400, "from 1 to 64"),
        ("solve", {"shape": [5, 5], "holes": [25]}, 400, "off the 5x5"),
        ("solve", {"shape": [5, 5], "piece": "dragon"}, 400, "unknown piece"),
        ("shape", {"image": "not base 64"}, 400, "base 64"),
        ("nonesuch", {}, 404, "no such job"),
    ],
    ids=range(9),
)
def test_refusals_name_the_cause(client, job, fields, code, words):
    found = client.ask(job, fields)
    assert found["code"] == code
    assert words in found["reason"]["text"]


def test_a_request_that_stalls_is_dropped(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_SECONDS", 0.1)
    assert answer(client.begin("POST", "/api/board", "{", JSON | {"Content-Length": "50"}))["code"] == 408


def test_a_job_past_its_time_is_killed(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OVERRUN_SECONDS", 0.2 - limits.MAX_SEARCH_SECONDS)
    monkeypatch.setattr(limits, "MAX_COMPILE_SECONDS", 0)
    found = client.ask(*LONG_SEARCH)
    assert (found["status"], found["reason"]["kind"]) == ("undecided", "time-limit")


def test_a_job_past_its_memory_is_killed(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_JOB_BYTES", 20_000_000)
    assert client.ask(*LONG_SEARCH)["reason"] == {
        "kind": "memory",
        "text": "the memory limit of 20 MB ran out",
    }


def test_a_long_run_is_cut_short_and_says_so(client):
    events = client.ask("watch", {"shape": [12, 12], "closed": True, "method": "backtracking"})["events"]
    assert len(events) == limits.MAX_EVENTS + 1
    assert events[-1]["kind"] == "undecided"
    assert "20,000 events" in events[-1]["text"]


def test_a_run_with_too_many_moves_is_cut_short(monkeypatch):
    monkeypatch.setattr(watching, "MAX_EVENT_MOVES", 10)
    events = watching.watch_job(Fields({"shape": [8, 8], "method": "neural"}))["events"]
    assert [event["kind"] for event in events] == ["sweep", "undecided"]
    assert "10 switched moves" in events[-1]["text"]


def test_a_tour_too_large_to_draw_still_gets_its_verdict(client):
    text = "\n".join(" ".join(map(str, row)) for row in kt.solve("65x65").grid())
    found = client.ask("verify", {"text": text})
    assert found["verdict"]["valid"]
    assert "layout" not in found


@pytest.mark.parametrize("side", [8, 20])
def test_a_count_out_of_reach_is_not_started(client, side):
    found = client.ask("count", {"shape": [side, side]})
    assert found["status"] == "undecided"
    assert "can estimate" in found["reason"]["text"]
    assert "--" not in found["reason"]["text"]


def test_twenty_clients_are_served_during_a_long_search(client):
    search = client.begin_job(*LONG_SEARCH, ticket="long")
    eventually(lambda: client.progress("long"))
    with ThreadPoolExecutor(20) as clients:
        answers = list(clients.map(lambda side: client.ask("solve", {"shape": [6, side]}), range(5, 25)))
    assert client.progress("long"), "the long search should still be running"
    for side, found in enumerate(answers, 5):
        path = [divmod(cell, side) for cell in found["scene"]["path"]]
        assert brute.is_tour(brute.moves((6, side)), path)
    busy = workers()
    search.close()
    eventually(lambda: not client.progress("long"))
    assert len(busy - workers()) == 1, "cancelling should end the one process that was searching"


def test_twenty_long_searches_hold_up_no_look_up_and_all_cancel(client, monkeypatch):
    tickets = [f"search{number}" for number in range(20)]
    searches = [client.begin_job(*LONG_SEARCH, ticket) for ticket in tickets]

    def waiting():
        return sum("waiting" in client.progress(ticket).get("text", "") for ticket in tickets)

    eventually(lambda: waiting() == len(tickets) - limits.MAX_SEARCHES)
    assert client.ask("board", {"shape": [5, 5]})["layout"]["size"] == 25
    assert client.send("GET", "/")[0].status == 200
    assert len(workers()) <= limits.MAX_SEARCHES + limits.MAX_LOOKUPS
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_WAIT_SECONDS", 0.1)
        assert "kept this one waiting" in client.ask(*LONG_SEARCH)["reason"]["text"]
        patch.setattr(limits, "MAX_WAITING", waiting())
        assert "waiting already" in client.ask(*LONG_SEARCH)["reason"]["text"]
    for search in searches:
        search.close()
    eventually(lambda: waiting() == 0 and len(workers()) <= limits.MAX_LOOKUPS)
    assert client.ask("solve", {"shape": [5, 5]})["status"] == "found"


@pytest.mark.parametrize(
    ("shape", "topology", "closed"), [((3, 7), "flat", False), ((3, 6), "cylinder", True)]
)
def test_the_outlook_agrees_with_a_brute_force(client, shape, topology, closed):
    graph = brute.moves(shape, topology=topology)
    tours = list(brute.tours(graph, closed, {1: (0, 0)}))
    for choose in (min, max):
        path = [(0, 0)]
        while onward := [square for square in graph[path[-1]] if square not in path]:
            path.append(choose(onward))
        alive = max(n for n in range(len(path) + 1) if any(tour[:n] == tuple(path[:n]) for tour in tours))
        cells = [row * shape[1] + column for row, column in path]
        fields = {"shape": shape, "topology": topology, "closed": closed, "path": cells}
        assert client.ask("outlook", fields)["lostFrom"] == alive + 1
        hinted = client.ask("outlook", fields | {"path": cells[:alive]})["path"]
        assert hinted[:alive] == cells[:alive]
        assert tuple(divmod(cell, shape[1]) for cell in hinted) in tours


def test_a_window_on_the_huge_tour_has_exact_steps(client):
    tour, side = {"shape": [10**9, 10**9]}, 12
    found = client.ask("window", tour | {"window": [765_432_100, 123_456_789, side, side]})
    steps, graph = [int(step) for step in found["steps"]], brute.moves((side, side))
    moves = [(cell, goal) for cell, goal in enumerate(found["next"]) if goal >= 0]
    assert min(steps) > 2**53
    assert len(moves) > side * side / 2
    for cell, goal in moves:
        assert steps[goal] == steps[cell] + 1
        assert divmod(goal, side) in graph[divmod(cell, side)]
    assert client.ask("locate", tour | {"step": found["steps"][0]})["square"] == [765_432_100, 123_456_789]
    file = client.ask("export-window", tour | {"window": found["window"], "format": "txt"})["file"]
    assert base64.b64decode(file).decode().split() == found["steps"]


def test_a_busy_port_gets_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        outcome = cli("serve", "--port", port, "--no-open")
    assert outcome.code == 2
    assert f"port {port}: it is in use" in outcome.err


def test_a_port_out_of_range_gets_a_message(cli):
    outcome = cli("serve", "--port", 65536, "--no-open")
    assert outcome.code == 2
    assert "from 0 to 65,535" in outcome.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_the_command_leaves_no_worker_behind(stop, code):
    # A test run in the background inherits an ignored SIGINT, which the command must not.
    script = "import signal; signal.signal(2, signal.default_int_handler); import knightstour.__main__"
    command = [sys.executable, "-c", script, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            client = Client(re.search(r"http://\S+", server.stdout.readline())[0])
            with closing(client.begin_job(*LONG_SEARCH, ticket="long")):
                eventually(lambda: client.progress("long"))
                assert workers(server.pid)
                server.send_signal(getattr(signal, stop))
                # The workers share the server's stderr, so it ends only when they all have.
                assert server.communicate(timeout=PATIENCE) == ("", "")
        finally:
            server.kill()
    assert server.returncode == code
