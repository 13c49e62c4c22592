"""However a board comes, it asks the same question."""

import base64
import io
import json
import random
import sys
from pathlib import Path

import openpyxl
import pytest

import knightstour as kt
from knightstour.api.inputs import make_request
from knightstour.model.request import Request
from knightstour.web.fields import Fields
from knightstour.web.jobs.opening import shape_job

FAILING = Path(__file__).parents[1] / "data/failing"


def feed(monkeypatch, file):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(file.read_bytes())))


def by_the_page(file):
    answer = json.loads(json.dumps(shape_job(Fields({"file": base64.b64encode(file.read_bytes()).decode()}))))
    return Fields(answer["layout"] | answer["named"]).request()


def saved_things(rng):
    """Each with its extension, and the request that it stands for."""
    piece, closed = rng.choice(["king", "knight+wazir"]), rng.random() < 0.5
    board = kt.Board((3, 4), holes=rng.sample(["a1", "d3"], 1), topology=rng.choice(["flat", "cylinder"]))
    ruled = board.replace(forbidden=rng.sample(["b1-b2", "b2-c2"], rng.randint(0, 1)))
    puzzles = kt.make_puzzles(ruled, 1, "easy", piece=piece, closed=closed, seed=rng.randrange(99))
    yield puzzles, "txt", Request(puzzles[0].board, kt.Piece.parse(piece), closed)
    yield puzzles, "json", Request(puzzles[0].board, kt.Piece.parse(piece), closed)
    yield kt.solve(ruled, piece=piece, closed=closed), "json", Request(ruled, kt.Piece.parse(piece))
    halves = kt.Board((2, 5), holes=["c1", "c2"])
    yield kt.solve(halves, piece="king", parts=True), "json", Request(halves, kt.Piece.parse("king"))


@pytest.mark.parametrize("seed", range(4))
def test_every_saved_format_gives_one_request_by_every_way(tmp_path, monkeypatch, seed):
    for thing, extension, request in saved_things(random.Random(seed)):
        kt.save(thing, file := tmp_path / f"saved.{extension}")
        feed(monkeypatch, file)
        text = file.read_text()
        ways = [
            file,
            str(file),
            "-",
            text,
            text.encode("utf-16"),
            io.StringIO(text),
            io.BytesIO(text.encode()),
        ]
        ways += [json.loads(text)] if extension == "json" else []
        assert {*map(make_request, ways), by_the_page(file)} == {request}


def test_a_saved_piece_is_used_unless_another_is_chosen(cli, monkeypatch, tmp_path):
    feed(monkeypatch, FAILING / "king-puzzle.txt")
    assert cli("count", "-", "--json").json["directed"] == "1"
    assert kt.count(FAILING / "king-puzzle.txt", piece="knight").directed == 0
    kt.save(kt.solve(3, piece="king"), file := tmp_path / "king.json")
    assert cli("solve", file, "--json").json["piece"] == "king"
    assert kt.make_puzzles(file, 1, "easy")[0].piece.name == "king"


def test_holes_and_clues_go_beside_any_board(cli, tmp_path):
    board = kt.Board(6, holes=["c3", "d3"], clues={9: "b1", 1: "e6"})
    flags = ["--hole", "c3", "--hole", "3,3", "--clue", "9=b1", "--clue", "1=e6", "--json"]
    assert kt.verify(cli("solve", "6x6", *flags).json, board=board).valid
    assert kt.solve(6, holes=["c3", "d3"], clues={9: "b1", 1: "e6"}).board == board
    assert kt.read_board("S x o\no o o\no o E", hole="x b2") == kt.Board(
        3, holes=["b3", "b2"], clues={1: "a3", 7: "c1"}
    )
    assert kt.count(FAILING / "square.edgelist", hole="4").directed == 2
    for flags in (
        "--hole x",
        "--hole z9",
        "--clue 9",
        "--clue 2=a1 --clue 2=b1",
        "--read-as edges",
        "--encoding ascii",
    ):
        assert cli("solve", "5x5", *flags.split()).code == 2, flags


@pytest.mark.parametrize(
    ("grid", "encoding"),
    [
        ("ה ש פ ל\nח ב פ ק\nר ו ו ץ\n", "cp1255"),
        *(("м а м а\nм ы л а\nр а м у\n", name) for name in ("cp1251", "koi8-r", "utf-16")),
    ],
)
def test_a_verse_in_a_code_page(grid, encoding):
    for given in (None, encoding):
        found = kt.read_verse(grid.encode(encoding), limit=1, encoding=given)
        assert sorted(found.text) == sorted(grid.split()) and "encoding" in found.reading


def test_the_labels_round_a_verse_are_no_part_of_it():
    for text in ("  a b c\n3 o o e\n2 b # n\n1 k t o\n", ",1,2,3\n1,o,o,e\n2,b,#,n\n3,k,t,o\n"):
        assert kt.read_verse(text, words=["notebook"]).text == "notebook"


def test_the_encoding_can_be_named(cli):
    file = FAILING / "verse-1255.txt"
    assert "ש" in cli("verse", "read", file).out
    assert "ù" in cli("verse", "read", file, "--encoding", "cp1252").out
    assert [cli("verse", "read", file, "--encoding", name).code for name in ("utf-8", "none", "hex")] == [
        2
    ] * 3


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_workbooks(cli):
    assert cli("verify", FAILING / "sheet.xlsx").code == 0
    rows = [[1, ".", "#"], [".", ".", 4.0]]
    assert kt.read_board(workbook([["Some notes"]], rows)) == kt.Board(
        (2, 3), holes=["c2"], clues={1: "a2", 4: "c1"}
    )
    assert kt.count(workbook([["From", "To"], [1, 2], [2, 3], [3, 1]]), closed=True).undirected == 1
    for refused in (
        workbook(rows, rows),
        workbook(),
        workbook(rows)[:-99],
        workbook([*[[]] * 999, {"XFD": 1}, [1]]),
    ):
        with pytest.raises(kt.InputError):
            kt.read_board(refused)
