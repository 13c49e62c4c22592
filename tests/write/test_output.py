"""Data files: their exact layout, streaming, and writing whole or not at all."""

import csv
import itertools
import json
import os
import tracemalloc

import numpy as np
import pytest

import knightstour as kt
from knightstour.api.output import render, terminal_text
from knightstour.check.tours import checked_tour
from knightstour.drawing.figure import Figure
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.write import writers

RING = [(0, 0), (1, 2), (2, 0), (0, 1), (2, 2), (1, 0), (0, 2), (2, 1)]


@pytest.fixture
def ring():
    return checked_tour(Request(kt.Board((3, 3), holes=["b2"])), np.array(RING), "test")


def test_the_saved_formats(ring):
    assert render(ring, "txt") == b"1 4 7\n6 # 2\n3 8 5\n"
    assert render(ring, "csv") == b"1,4,7\n6,#,2\n3,8,5\n"
    assert json.loads(render(ring, "json")) == {
        "format": "knightstour-tour",
        "version": 1,
        "shape": [3, 3],
        "topology": "flat",
        "holes": [[1, 1]],
        "piece": "knight",
        "closed": True,
        "path": [list(square) for square in RING],
    }


def test_partial_paths_boards_and_boxes_as_text():
    assert render(Figure(kt.Board((3, 4)), path=np.array(RING[:2])), "txt").split(b"\n")[1] == b" .  .  2  ."
    assert render(kt.Board((2, 2), holes=["a1"], clues={2: "b1"}), "txt") == b". .\n# 2\n"
    box = kt.Board((2, 2, 1, 2))
    assert render(Figure(box, Piece.parse("king"), box.squares()), "csv") == b"1,2\n\n3,4\n\n\n5,6\n\n7,8\n"


@pytest.mark.parametrize("window", [1, 7, 50, 10**6])
@pytest.mark.parametrize("board", ["12x13", "3x40", "3x4x5"])
def test_files_do_not_depend_on_the_window(tmp_path, monkeypatch, board, window):
    monkeypatch.setattr(writers, "WINDOW_SQUARES", window)
    tour = kt.solve(board)
    for name in ("t.npy", "t.txt", "t.csv", "t.json"):
        kt.save(tour, tmp_path / name)
        assert (tmp_path / name).stat().st_size <= writers.data_size(tour.board, name[2:]) + 200
    rows = tour.grid().reshape(-1, tour.shape[-1])
    assert np.array_equal(np.load(tmp_path / "t.npy"), tour.grid())
    assert np.array_equal(np.loadtxt(tmp_path / "t.txt"), rows)
    assert np.array_equal(np.loadtxt(tmp_path / "t.csv", delimiter=","), rows)
    assert json.loads((tmp_path / "t.json").read_text())["path"] == tour.path().tolist()


def test_json_joins_its_stretches():
    tour = kt.solve("300x300")
    assert json.loads(render(tour, "json"))["path"] == tour.path().tolist()


@pytest.mark.parametrize(("board", "name"), [("3000x3000", "t.npy"), ("3x3000000", "t.txt")])
def test_large_files_are_streamed(tmp_path, board, name):
    tour = kt.solve(board)
    tracemalloc.start()
    kt.save(tour, tmp_path / name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / name).stat().st_size / 3
    (tmp_path / name).unlink()


@pytest.mark.parametrize(
    "options", [{"board": "5x6"}, {"board": "3x4x4"}, {"board": "30x30", "closed": True}]
)
def test_verify_reads_back_all_that_is_written(tmp_path, options):
    tour = kt.solve(**options)
    sources = [terminal_text(tour), terminal_text(tour, colour=True)]
    for format in writers.DATA_FORMATS:
        kt.save(tour, tmp_path / f"t.{format}")
        sources.append(tmp_path / f"t.{format}")
    for source in sources:
        assert list(kt.verify(source).tour) == list(tour)


def test_text_in_csv_is_no_formula():
    words = ["=1+1", "@x", 'a,"b"', "ok"]
    figure = Figure(kt.Board((2, 2)), labels=dict(zip(itertools.product((0, 1), (0, 1)), words, strict=True)))
    assert list(csv.reader(render(figure, "csv").decode().splitlines())) == [["'=1+1", "'@x"], words[2:]]


@pytest.mark.parametrize(
    ("board", "name", "cause"),
    [
        ("8", "tour.doc", "'.doc'"),
        ("8", "tour", "no extension"),
        ("8", "missing/tour.svg", "does not exist"),
        ("8", "folder.svg", "is a folder"),
        ("8", "x" * 300 + ".svg", "too long"),
        ("1000000000", "tour.npy", "its disk has"),
        ("1000000000", "tour.json", "its disk has"),
        ("100000", "tour.png", "4,200,000 squares"),
        ("201x200", "tour.gif", "40,000 squares"),
        ("3x8002", "tour.png", "8,000 squares a side"),
        ("10001x3x4", "tour.svg", "10,000 layers"),
    ],
)
def test_a_bad_destination_is_refused_and_leaves_nothing(cli, tmp_path, board, name, cause):
    (tmp_path / "folder.svg").mkdir()
    outcome = cli("solve", board, "-o", tmp_path / name)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
    assert os.listdir(tmp_path) == ["folder.svg"]


def test_too_little_memory_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr("knightstour.runtime.machine.available_memory", lambda: 10**8)
    with pytest.raises(kt.LimitError, match="memory"):
        kt.save(kt.solve("2000x2000"), tmp_path / "t.svg")
    with pytest.raises(kt.LimitError, match="memory"):
        render(kt.solve("10000x10000"), "txt")


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space left"), kt.InputError)],
)
def test_an_existing_file_survives_a_failure_halfway(tmp_path, failure, seen):
    def fail(_text, fraction):
        if fraction > 0.4:
            raise failure

    tour, file = kt.solve("1000x1000"), tmp_path / "t.txt"
    file.write_text("precious")
    with pytest.raises(seen), kt.progress(fail):
        kt.save(tour, file)
    assert (os.listdir(tmp_path), file.read_text()) == (["t.txt"], "precious")


def test_links_and_permissions_are_kept(tmp_path, ring):
    (tmp_path / "real.txt").touch(0o600)
    (tmp_path / "link.TXT").symlink_to("real.txt")
    kt.save(ring, tmp_path / "link.TXT")
    assert (tmp_path / "real.txt").read_text().startswith("1 4 7")
    assert (tmp_path / "real.txt").stat().st_mode & 0o777 == 0o600


def test_the_terminal_grid(ring):
    assert terminal_text(ring) == "3 | 1 4 7\n2 | 6 # 2\n1 | 3 8 5\n  +------\n    a b c"
    assert "\x1b" in terminal_text(ring, colour=True)
    assert "\x1b" not in terminal_text(Figure(ring.board, labels={(0, 0): "\x1b[2J"}))


@pytest.mark.parametrize("board", ["51x50", "3x60", "1000000000"])
def test_a_large_tour_gets_a_summary(board):
    tour = kt.solve(board)
    summary = terminal_text(tour)
    assert len(summary.splitlines()) == 2
    assert tour.board.name(tour[-1]) in summary
