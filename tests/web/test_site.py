"""The static site, built afresh, in a sub-folder of a plain file server."""

import shlex
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import brute
import pytest
from browser import missing
from firefox import find_firefox, firefox
from pages import TOUR_5X5, download, drop, follow, labels, press, says, shown_path, square
from playwright.sync_api import expect

import knightstour as kt
from tests.web import test_messages, test_page, test_puzzles

pytest_plugins = ["page_fixtures"]

FOLDER = "any/folder/"
PATIENCE = 120_000  # Milliseconds.

# The same journeys as against the server. Here they get this module's `visit`.
test_a_full_game_by_hints = test_page.test_a_full_game_by_hints
test_a_lost_game = test_page.test_a_lost_game_says_where_and_goes_back_there
test_painting_a_board = test_page.test_painting_a_board_solves_and_counts_it
test_a_witness_is_marked = test_page.test_a_witness_is_marked
test_watching_backtracking = test_page.test_watching_backtracking_back_up
test_checking_a_workbook = test_messages.test_check_shows_each_tour_of_a_paste_or_a_workbook
test_a_fresh_puzzle = test_puzzles.test_a_fresh_puzzle_is_solved_by_its_deductions
test_the_puzzle_of_the_day = test_puzzles.test_the_puzzle_of_the_day_depends_on_the_date_alone
test_a_symmetric_tour = test_puzzles.test_a_symmetric_tour


def build(folder):
    script = Path(__file__).parents[2] / "scripts/make_site.py"
    return subprocess.run([sys.executable, script, folder], capture_output=True, text=True)


@pytest.fixture(scope="module")
def root(browser, tmp_path_factory):
    if not shutil.which("npm"):
        missing("building the site needs `npm` on the PATH")
    folder = tmp_path_factory.mktemp("host")
    built = build(folder / FOLDER)
    assert built.returncode == 0, built.stderr
    return folder


@contextmanager
def hosting(root):
    """It knows no media type for WebAssembly, and holds Python back until `gate` is set."""
    sent, gate = [], threading.Event()

    class Files(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            return "application/octet-stream" if path.endswith(".wasm") else super().guess_type(path)

        def do_GET(self):
            if "/runtime/" in self.path:
                gate.wait()
            sent.append(Path(self.translate_path(self.path)))
            super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), lambda *given: Files(*given, directory=root)) as server:
        threading.Thread(target=server.serve_forever).start()

        def stop():
            gate.set()
            server.shutdown()
            server.server_close()

        try:
            address = f"http://127.0.0.1:{server.server_port}/{FOLDER}"
            yield SimpleNamespace(address=address, sent=sent, gate=gate, stop=stop)
        finally:
            stop()


@pytest.fixture(scope="module")
def site(browser, root):
    """One tab for all the journeys, since Python takes seconds to load."""
    with hosting(root) as host, browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        problems, own = [], (host.address, f"blob:{host.address.removesuffix(FOLDER)}")
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
        context.on("console", lambda said: said.type == "error" and problems.append(said.text))
        context.on("weberror", lambda raised: problems.append(raised.error.stack))
        host.gate.set()
        page = context.new_page()
        page.goto(host.address)
        expect(page.get_by_role("progressbar", name="Loading")).to_be_hidden()
        yield SimpleNamespace(page=page, host=host, problems=problems)


@pytest.fixture
def visit(site):
    def open_page(position):
        site.page.evaluate(
            "hash => new Promise(done => { onhashchange = () => done(); location.hash = hash })", position
        )
        return site.page

    yield open_page
    problems = site.problems.copy()
    site.problems.clear()
    assert problems == []


def size_of(files):
    return sum(file.stat().st_size for file in files if file.is_file())


def test_the_board_takes_moves_before_python_has_come(browser, root):
    graph = brute.moves((6, 7), holes=[(1, 2)])
    with hosting(root) as host, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{host.address}#play?board=6x7&holes=c5")
        for name in ["a6", "c5", "b5", "b4"]:
            square(page, name).click()
        expect(page.get_by_role("progressbar", name="Loading")).to_be_visible()
        assert shown_path(page, (6, 7)) == [(0, 0), (2, 1)]
        onward = {place: int(match[1]) for place, match in labels(page, (6, 7), r"(\d+) onward").items()}
        assert onward == {goal: len(graph[goal]) - 1 for goal in graph[2, 1] if goal != (0, 0)}
        assert 0 < size_of(host.sent) < 500_000
    assert size_of(root.rglob("*")) < 40_000_000


@pytest.mark.parametrize("board", ["1000000000x1000000000", "5000000000x7"])
def test_explore_goes_past_32_bits(visit, board):
    tour = kt.solve(board, closed=True, seed=3)
    place = len(tour) // 3
    page = visit(f"#explore?board={board}&closed=1&seed=3&step={place + 1}")
    expect(page.get_by_role("textbox", name="Square")).to_have_value("{}, {}".format(*tour[place]))
    expect(page.get_by_role("application")).to_have_attribute("aria-busy", "false")


def test_the_gallery_shows_history_and_names_the_command_for_magic(visit):
    page = visit("#gallery?name=beverley_magic")
    says(page, "Beverley")
    assert brute.is_tour(brute.moves((8, 8)), shown_path(page, (8, 8)))
    page.get_by_role("radio", name="Magic").check()
    expect(page.locator(".command")).to_have_text("knightstour magic 8x8")


def test_what_the_browser_cannot_do_is_given_as_a_command_that_does_it(visit, cli):
    rules = "closed=1&holes=c3.d3&start=a1&forbid=e4-f6&require=d4-e6"
    page = visit(f"#design?board=8x8&{rules}")
    says(page, "A closed tour")
    press(page, "Count the tours")
    _, job, *arguments = shlex.split(page.locator(".count .command").inner_text())
    path = cli("solve", *arguments, "--json").json["path"]
    assert (job, path[0]) == ("count", [7, 0])
    assert brute.is_tour(brute.moves((8, 8), holes=[(5, 2), (5, 3)]), path, closed=True)
    assert frozenset({(4, 3), (2, 4)}) in brute.moves_of([tuple(at) for at in path], True)
    drop(page, "shape.png", b"\x89PNG\r\n\x1a\n", "image/png")
    says(page, "needs a library")
    expect(page.locator(".status .command")).to_contain_text("knightstour solve FILE")


def test_a_long_count_gives_way(visit):
    page = visit("#design?board=5x6&clues=13:a3")
    expect(page.get_by_text("More than one solution")).to_be_visible()
    expect(page.locator(".count h3")).to_have_text("Counting")
    download(page, "Text")
    expect(page.locator(".count h3")).to_have_text("Counting")


def test_cancel_stops_the_job_and_keeps_python(visit):
    page = visit("#play?board=20x20")
    says(page, "Choose a starting square")
    [worker] = page.workers
    worker.evaluate("""() => {
        const post = postMessage;
        self.endings = [];
        self.postMessage = (message) => { endings.push(message.answer?.reason?.kind); post(message) };
    }""")
    page.get_by_label("Difficulty").select_option("fiendish")
    press(page, "New puzzle")
    says(page, "aking puzzle 1")
    press(page, "Cancel")
    says(page, "Cancelled")
    page.get_by_label("Difficulty").select_option(index=0)
    follow(page, "#design?board=3x4")
    says(page, "All 12 squares")
    assert "cancelled" in worker.evaluate("endings")


def test_it_answers_after_its_server_has_stopped(site, visit):
    page = visit("#check")
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    site.host.stop()
    page.reload()
    page.get_by_label("Paste a tour").fill(TOUR_5X5)
    says(page, "A valid open tour")


def test_a_journey_in_firefox(root, tmp_path):
    if not find_firefox():
        missing("this journey needs Firefox: put `firefox-esr` on the PATH or set KNIGHTSTOUR_FIREFOX")
    with hosting(root) as host, firefox(tmp_path) as window:
        window.go_to(f"{host.address}#play?board=5x5&path=a1")
        window.click_square("b3, legal move")
        host.gate.set()
        window.press("Finish it for me")
        window.says("Tour complete")


def test_the_build_leaves_other_files_alone(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert build(tmp_path).returncode == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
