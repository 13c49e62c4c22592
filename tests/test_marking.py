"""Folders of tours, further demands, graphs, and what saved files keep."""

import csv
import io
import itertools
import json
import os
import random
from pathlib import Path

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.api import marking
from knightstour.write import writers

DATA = Path(__file__).parent / "data"
TOUR = "1 4 7 10\n12 9 2 5\n3 6 11 8"


@pytest.fixture
def homework(tmp_path):
    folder, loop = tmp_path / "homework", kt.solve("5x6", closed=True)
    (folder / "דנה").mkdir(parents=True)
    kt.save(loop, folder / "ada.csv")
    mirrored = np.roll(loop.path()[::-1] * (1, -1) + (0, 5), 7, axis=0)
    (folder / "דנה" / "tour.txt").write_text(str(mirrored.tolist()))
    kt.save(kt.solve("5x6", start="a1", end="b1"), folder / "bo.json")
    (folder / "=cmd().txt").write_text("a1 b3 c5 c4 d2 e4")
    (folder / "essay.docx").write_bytes(b"PK\x03\x04" + bytes(50))
    (folder / ".DS_Store").write_bytes(bytes(50))
    return folder


def test_a_folder_is_marked(cli, homework):
    for _ in range(2):  # The second run must not mark the first one's marks.
        outcome = cli("verify", homework, "--board", "5x6", "-o", homework / "marks.csv")
        rows = {
            row["file"]: row for row in csv.DictReader((homework / "marks.csv").open(encoding="utf-8-sig"))
        }
        assert {file: (row["verdict"], row["right_steps"], row["same_as"]) for file, row in rows.items()} == {
            "'=cmd().txt": ("invalid", "3", ""),
            "ada.csv": ("valid", "30", "דנה/tour.txt"),
            "bo.json": ("valid", "30", ""),
            "essay.docx": ("unreadable", "0", ""),
            "דנה/tour.txt": ("valid", "30", "ada.csv"),
            "Total": ("3 of 5 files valid, 1 invalid, 1 unreadable; 2 share a tour with another", "", ""),
        }
        assert (outcome.code, outcome.out.splitlines()[-1][:19]) == (2, "Total: 3 of 5 files")
    assert kt.verify(homework).total == cli("verify", homework, "--json").json["total"]


def test_marks_never_replace_a_tour(cli, homework):
    before = (homework / "ada.csv").read_bytes()
    assert "would be lost" in cli("verify", homework, "-o", homework / "ada.csv").err
    assert (homework / "ada.csv").read_bytes() == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_or_a_looping_link_does_not_hang_the_marking(homework):
    os.mkfifo(homework / "pipe")
    (homework / "loop").symlink_to(homework)
    assert kt.verify(homework).total["unreadable"] == 3


def test_a_bad_option_or_too_many_files_is_one_error(cli, homework, monkeypatch):
    for options in (["--piece", "dragon"], ["--topology", "ball"], ["--board", "5x6", "--start", "z9"]):
        assert cli("verify", homework, *options).out == ""
    monkeypatch.setattr(marking, "MAX_MARKED_FILES", 3)
    with pytest.raises(kt.LimitError):
        kt.verify(homework)


def test_required_and_forbidden_moves_against_the_brute_force():
    rng, graph = random.Random(1), brute.moves((3, 4), "king")
    edges = sorted({tuple(sorted((one, other))) for one in graph for other in graph[one]})
    tours = rng.sample(list(itertools.islice(brute.tours(graph), 3000)), 150)
    kinds = set()
    for tour in tours:
        required, forbidden = rng.sample(edges, 2)
        closed = rng.random() < 0.5 and tour[0] in graph[tour[-1]]
        made = {tuple(sorted(move)) for move in itertools.pairwise(tour)}
        looped = made | {tuple(sorted((tour[0], tour[-1])))}
        expected = {"required-move"} if required not in looped else set()
        expected |= {"forbidden-move"} if forbidden in (looped if closed else made) else set()
        verdict = kt.verify(
            tour, board="3x4", piece="king", closed=closed, require=[required], forbid=[forbidden]
        )
        assert {error.kind for error in verdict.errors} == expected
        assert (verdict.tour is None) == bool(expected)
        kinds |= expected
    assert len(kinds) == 2


def test_rules_on_the_command_line(cli):
    fields = cli("verify", "beverley", "--forbid", "a8-b6 a8-c7", "--require", "d4-e6", "--json").json
    assert fields["errors"][0]["kind"] == "forbidden-move"
    assert "not a knight's move" in cli("verify", "beverley", "--require", "a1-a2").err


def test_saved_tours_keep_their_rules(tmp_path):
    stored = kt.verify(DATA / "tour-v2.json")
    assert stored.valid
    assert (stored.board.required, stored.board.forbidden) == ((((0, 0), (1, 2)),), (((1, 3), (2, 1)),))
    kt.save(stored.tour, tmp_path / "ruled.json")
    assert (tmp_path / "ruled.json").read_text() == (DATA / "tour-v2.json").read_text()
    kt.save(kt.solve("3x4"), tmp_path / "plain.json")
    assert json.loads((tmp_path / "plain.json").read_text())["version"] == 1
    swapped = json.loads((DATA / "tour-v2.json").read_text())
    swapped["required"], swapped["forbidden"] = swapped["forbidden"], swapped["required"]
    assert {error.kind for error in kt.verify(swapped, board="5x5").errors} == {
        "required-move",
        "forbidden-move",
    }
    with pytest.raises(kt.InputError, match="version 3"):
        kt.verify(swapped | {"version": 3})


def test_a_board_file_keeps_its_rules():
    board = kt.Board("3x4", required=["a1-b3", "a3-c2"], forbidden=["b1-c3"], clues={1: "a3"})
    writers.write_rules(board, stream := io.BytesIO())
    assert kt.read_board(b"1...\n....\n....\n" + stream.getvalue()) == board


def test_file_objects_and_dicts():
    tour = kt.solve("4x4", topology="torus", require=["a1-b3"])
    for source in (tour.as_json(), io.StringIO(json.dumps(tour.as_json()))):
        assert kt.verify(source).board == tour.board.replace(clues={})
    assert kt.verify(io.BytesIO(TOUR.encode("utf-16"))).valid
    with pytest.raises(kt.InputError, match="no step numbers"):
        kt.verify(io.StringIO("beverley"))


def test_the_hole_reaches_the_board_or_is_reported():
    assert kt.verify("1 4 7\n6 . 2\n3 8 5", board="###\n#.#\n###", hole=".").valid
    assert kt.verify(TOUR, board="3x4", hole="x").notes == [
        "The given board has no holes, so hole= had no effect"
    ]


@pytest.fixture
def graph_file(tmp_path):
    (file := tmp_path / "roads.edges").write_text("Acre Haifa\nHaifa 7\n7 > Eilat\nEilat Acre\nAcre 7\n")
    return file


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ("Acre Haifa 7 Eilat\n", []),
        ("My tour\nAcre -> Haifa -> 7 -> Eilat -> Acre\n", []),
        ("Tour: Acre, Haifa, 7, Eilat\n", []),
        ("TOUR_SECTION\nAcre\nHaifa\n7\nEilat\n-1\nEOF", []),
        ('["Acre", "Haifa", 7, "Eilat"]\n', []),
        (["Acre", "Haifa", "7", "Eilat"], []),
        (["Acre", "Eilat", "7", "Haifa"], ["illegal-move"]),
        ("Acre Haifa 7\n", ["unvisited"]),
        ("Acre\nHaifa\n7\nEilat\nRome\n", ["off-board"]),
    ],
)
def test_tours_of_a_graph(graph_file, source, kinds):
    verdict = kt.verify(source, board=graph_file)
    assert [error["kind"] for error in verdict.as_json()["errors"]] == kinds
    assert kinds or (list(verdict.tour), verdict.closed) == (["Acre", "Haifa", "7", "Eilat"], True)


def test_what_solve_prints_for_a_graph_is_read_back(cli, graph_file, tmp_path):
    for flags in ([], ["--json"]):
        (tmp_path / "tour").write_text(cli("solve", graph_file, "--require", "Acre-7", *flags).out)
        assert cli("verify", tmp_path / "tour", "--board", graph_file).code == 0
    assert "--board" in cli("verify", tmp_path / "tour").err
    fields = cli("verify", tmp_path / "tour", "--board", graph_file, "--forbid", "Acre-7", "--json").json
    assert sorted(fields["errors"][0]["squares"]) == ["7", "Acre"]
    assert cli("solve", graph_file, "--path", "Haifa 7", "--json").json["path"] == [
        "Haifa",
        "7",
        "Eilat",
        "Acre",
    ]
