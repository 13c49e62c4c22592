"""Folders of tours, further demands, graphs, and what saved files keep."""

import csv
import io
import itertools
import json
import os
import random
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.api import checking, handed_in
from knightstour.outcome.advice import Advice
from knightstour.write import writers

DATA = Path(__file__).parents[1] / "data"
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
    monkeypatch.setattr(handed_in, "MAX_MARKED_FILES", 3)
    with pytest.raises(kt.LimitError):
        kt.verify(homework)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def statuses(marks):
    return {mark.file: mark.status for mark in marks.files}


def test_a_zip_is_marked_as_its_folder_is(cli, homework, tmp_path):
    files = {file.relative_to(homework).as_posix(): file for file in homework.rglob("*") if file.is_file()}
    data = zipped({name: file.read_bytes() for name, file in files.items()} | {"__MACOSX/ada.csv": "x"})
    (tmp_path / "class").write_bytes(data)
    expected = kt.verify(homework).as_json()
    assert kt.verify(data).as_json() == kt.verify(tmp_path / "class").as_json() == expected
    assert cli("verify", tmp_path / "class", "--json").json["total"] == expected["total"]


def test_zips_in_a_zip_are_bounded_and_fail_alone(monkeypatch):
    monkeypatch.setattr(handed_in, "MAX_UNZIPPED_BYTES", 50_000)
    bomb, deep = zipped({"tour.txt": bytes(10**6)}), zipped({"t.txt": TOUR})
    for _ in range(5):
        deep = zipped({"z": deep})
    files = {"ada.zip": zipped({"t.txt": TOUR}), "bomb.zip": bomb, "cut.zip": bomb[:60], "deep": deep}
    files |= {"odd.zip": zipped({"t.txt": TOUR}, zipfile.ZIP_BZIP2)}
    unreadable = dict.fromkeys(["bomb.zip", "cut.zip", "deep/z/z/z", "odd.zip/t.txt"], "unreadable")
    assert statuses(kt.verify(zipped(files))) == {"ada.zip/t.txt": "valid"} | unreadable
    with pytest.raises(kt.LimitError):
        kt.verify(bomb)


def test_programs_and_readmes_are_listed_apart(cli, tmp_path):
    files = {"Knight.java": "int[] dx = {2, 1};", "README.md": "It starts a1 b3.", "readme.txt": TOUR}
    (tmp_path / "class.zip").write_bytes(zipped(files))
    outcome = cli("verify", tmp_path / "class.zip", "--json")
    assert (outcome.code, outcome.json["not_marked"]) == (0, ["Knight.java", "README.md"])
    assert [mark["file"] for mark in outcome.json["files"]] == ["readme.txt"]
    assert cli("verify", "beverley", tmp_path / "missing.py").code == 2
    with pytest.raises(kt.InputError):
        kt.verify(zipped({"tour.py": "print(1)"}))


def test_no_name_makes_a_formula_or_steers_the_terminal(cli, tmp_path):
    names = ["a\r=1+1", "b;=1+1", 'c;"@x', "d\t-1", "e\n+1", "f,=1", "\x1b[2Jg", "h\x9b2J", "\x1b.py"]
    (tmp_path / "class.zip").write_bytes(zipped(dict.fromkeys(names, TOUR)))
    outcome = cli("verify", tmp_path / "class.zip", "-o", tmp_path / "marks.csv")
    assert (outcome.out + outcome.err).replace("\n", "").isprintable()
    for delimiter in ",;\t":
        with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.reader(stream, delimiter=delimiter))
        assert len(rows) == len(names) + 2
        assert not any(cell.strip(' "').startswith(tuple("=+-@")) for row in rows for cell in row)


def test_copies_are_counted_and_json_names_only_the_first():
    marks = kt.verify(zipped({f"{number:03}": TOUR for number in range(120)}))
    assert marks.files[1].same_as == tuple(f"{number:03}" for number in range(120) if number != 1)
    assert {(len(mark["same_as"]), mark["copies"]) for mark in marks.as_json()["files"]} == {(100, 119)}


def test_no_part_keeps_a_mask_of_the_whole_board(tmp_path):
    side, parts = 1000, 100
    holes = np.ones((side, side), bool)
    for corner in range(0, side, side // parts):
        holes[corner : corner + 2, corner : corner + 2] = False
    tours = kt.solve(kt.Board(holes.shape, holes=holes), piece="wazir", parts=True)
    kt.save(tours, tmp_path / "parts.json")
    assert len(json.dumps(tours.as_json())) < 200 * parts
    data = (tmp_path / "parts.json").read_bytes()
    tracemalloc.start()
    try:
        fields = kt.verify(data).as_json()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert fields["total"]["valid"] == parts and peak < 20 * holes.size


def test_a_file_of_several_tours_is_valid_only_if_all_are(cli, tmp_path, monkeypatch):
    def read_each_block(source, hints):
        return [checking.read_attempt(f"{block}\n", hints) for block in source.text.split("\n\n")]

    monkeypatch.setattr(checking, "read_attempts", read_each_block)
    (tmp_path / "right.txt").write_text(f"{TOUR}\n\n{TOUR}")
    (tmp_path / "wrong.txt").write_text(f"{TOUR}\n\n{TOUR.replace('1 4', '4 1')}")
    for name, code, each in (("right.txt", 0, [True, True]), ("wrong.txt", 1, [True, False])):
        outcome = cli("verify", tmp_path / name, "--json")
        assert (outcome.code, outcome.json["valid"]) == (code, all(each))
        assert [tour["valid"] for tour in outcome.json["tours"]] == each
    assert statuses(kt.verify(tmp_path)) == {"right.txt": "valid", "wrong.txt": "invalid"}
    assert cli("verify", tmp_path / "right.txt", "-o", tmp_path / "one.json").code == 2


def test_a_guess_never_makes_a_tour_valid(monkeypatch):
    guess = (Advice("Say so with {}", "hole", "0"),)
    reading = replace(checking.read_attempt(TOUR, checking.Hints()), assumed=guess)
    monkeypatch.setattr(checking, "read_attempts", lambda *_: [reading])
    monkeypatch.setattr(checking, "read_attempt", lambda *_: reading)
    with pytest.raises(kt.InputError) as refusal:
        kt.verify(TOUR)
    assert refusal.value.advice == guess
    assert not kt.verify(TOUR, closed=True).valid
    assert len(checking.load_tour(TOUR)) == 12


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
        expected = {"required-move"} if required not in (looped if closed else made) else set()
        expected |= {"forbidden-move"} if forbidden in (looped if closed else made) else set()
        verdict = kt.verify(
            tour, board="3x4", piece="king", closed=closed, require=[required], forbid=[forbidden]
        )
        assert {error.kind for error in verdict.errors} == expected
        assert (verdict.tour is None) == bool(expected)
        kinds |= expected
    assert len(kinds) == 2


def test_the_closing_move_is_required_only_of_a_closed_tour(tmp_path):
    tour = kt.solve("6x6", closed=True, start="a1", end="b3", require=["a1-b3"])
    asked = {"board": "6x6", "require": ["a1-b3"]}
    assert [error.kind for error in kt.verify(list(tour), **asked).errors] == ["required-move"]
    assert kt.verify(list(tour), closed=True, **asked).valid
    kt.save(tour, tmp_path / "loop.json")
    assert kt.verify(tmp_path / "loop.json").valid and kt.verify(tour).valid
    parts = kt.solve("6x6", closed=True, start="a1", end="b3", require=["a1-b3"], parts=True)
    kt.save(parts, tmp_path / "parts.json")
    assert kt.verify(tmp_path / "parts.json").valid


def test_rules_on_the_command_line(cli):
    fields = cli("verify", "beverley", "--forbid", "a8-b6 a8-c7", "--require", "d4-e6", "--json").json
    assert fields["errors"][0]["kind"] == "forbidden-move"
    assert cli("verify", "beverley", "--require", "a1-a2").code == 2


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
