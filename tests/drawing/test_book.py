"""Several sets of puzzles as one book: bound on paper, as data, and one puzzle at a time."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import brute
import numpy as np
import pytest
from PIL import Image

import knightstour as kt
from knightstour.api.output import render
from knightstour.drawing.unused import UnusedStyle
from knightstour.model.piece import PIECES
from knightstour.puzzles.example import worked_example

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
DATA = Path(__file__).parents[1] / "data"


def poppler(program, data, *options):
    return subprocess.run([program, *options], input=data, capture_output=True, check=True).stdout


def pages(data):
    return [
        " ".join(page.split())
        for page in poppler("pdftotext", data, "-layout", "-", "-").decode().split("\f")[:-1]
    ]


def fonts(data):
    """Each font's name, and whether it is embedded."""
    rows = poppler("pdffonts", data, "-").decode().splitlines()[2:]
    return {row.split()[0]: row.split()[-5] == "yes" for row in rows}


@pytest.fixture(scope="module")
def sets():
    return [
        kt.make_puzzles("5x5", 3, "easy", seed=1),
        kt.make_puzzles("#....\n.....\n.....\n....#", 2, "medium", piece="king", seed=1),
        kt.make_puzzles("5x6", 2, "easy", closed=True, seed=1),
    ]


@pytest.fixture(scope="module")
def book(sets):
    return render(sets, "pdf", paper="6x9in", title="Journeys", author="A. Setter")


@pytest.fixture
def files(sets, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["a.json", "b.txt", "c.json"]
    for puzzles, name in zip(sets, names, strict=True):
        kt.save(puzzles, name)
    return names


@needs_poppler
def test_the_contents_lead_to_the_lessons_the_sections_and_the_answers(sets, book):
    text = pages(book)
    assert "Journeys 7 puzzles" in text[0] and "A. Setter" in text[0] and len(text) % 2 == 0
    for name in ("How the knight moves", "How the king moves", "Answers"):
        assert text[int(re.search(rf"{name} (\d+)", text[2])[1]) - 1].startswith(name)
    openings = re.findall(r"tours (\d+) Puzzles (\d+) to (\d+)", text[2])
    assert [span for _, *span in openings] == [["1", "3"], ["4", "5"], ["6", "7"]]
    for puzzles, (page, first, _) in zip(sets, openings, strict=True):
        assert puzzles[0].rules in text[int(page) - 1] and text[int(page) - 1].endswith(page)
        assert f"board {first} " in text[int(page)].replace(" with 2 holes", "")
        for row in (row for puzzle in puzzles for row in puzzle.solution.grid()):
            assert f" {' '.join(map(str, row[row > 0]))} " in " ".join(text[-3:])


@needs_poppler
def test_the_margin_is_wider_at_the_binding_and_the_grids_fill_the_page(book):
    for number, binding_is_left in ((7, True), (8, False)):
        png = poppler("pdftoppm", book, "-gray", "-png", "-r", "127", "-f", str(number), "-singlefile", "-")
        rows, columns = np.nonzero(np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 160)
        left, right = columns.min() / 5, 152.4 - columns.max() / 5
        assert (left, right) == pytest.approx((22, 15) if binding_is_left else (15, 22), abs=0.6)
        assert min(rows.min() / 5, 228.6 - rows.max() / 5) > 6.4
        assert not binding_is_left or len(set(rows)) / 5 > 170


@needs_poppler
def test_every_font_is_embedded_even_where_none_is_installed(book):
    assert fonts(book) and all(fonts(book).values())
    script = (
        "import sys, knightstour as kt\n"
        "from knightstour.api import output\n"
        "from knightstour.drawing import fonts\n"
        "fonts._located = lambda name: []\n"
        "sys.stdout.buffer.write(output.render(kt.Board((3, 4)), 'pdf', title='Œuvre'))"
    )
    bare = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"PATH": ""}, capture_output=True, check=True
    ).stdout
    assert fonts(bare) and all("Vera" in name and embedded for name, embedded in fonts(bare).items())
    assert "Œuvre" in pages(bare)[0]


@needs_poppler
def test_loose_sheets_give_each_set_its_rules_and_coordinates_on_request(sets):
    text = pages(render(sets, "pdf", bound=False, answers=False, coordinates=True))
    assert all(
        puzzles[0].rules in page and "a b c d e" in page for puzzles, page in zip(sets, text, strict=True)
    )
    assert "a b c" not in pages(render(sets[0], "pdf"))[0]
    assert "Contents" in pages(render(sets[0], "pdf", bound=True))[2]
    with pytest.warns(UnusedStyle):
        render(sets[0], "pdf", author="A. Setter")


@pytest.mark.parametrize("name", ["knight", "king", "wazir", "camel", "zebra"])
def test_the_worked_example_has_one_solution_which_its_steps_follow(name):
    puzzle, deductions = worked_example(PIECES[name])
    holes = set(map(tuple, np.argwhere(~puzzle.board.mask()).tolist()))
    leaps = [(0, *leap)[-2:] for leap in PIECES[name].leaps if len(leap) <= 2]
    squares = set(np.ndindex(puzzle.board.shape)) - holes
    graph = {a: {b for b in squares if tuple(sorted(np.abs(np.subtract(a, b)))) in leaps} for a in squares}
    [solution] = brute.tours(graph, clues=puzzle.clues)
    assert deductions and all(solution[one.step - 1] == one.square for one in deductions)


@pytest.mark.parametrize("data", ["all.json", "all.txt"])
def test_a_book_saved_as_data_keeps_its_sections_and_numbers(cli, sets, files, data):
    assert cli("draw", *files, "-o", data, "-o", "first.html").code == 0
    kt.draw(data, "again.html")
    assert Path("again.html").read_bytes() == Path("first.html").read_bytes() == render(sets, "html")
    assert kt.grade_puzzle(data, number=5).tours == (sets[1][1].solution,)
    kt.draw([sets[0], *files[1:]], "mixed.json")
    saved = json.loads(Path("mixed.json").read_text())
    assert (saved["version"], [len(one["puzzles"]) for one in saved["sets"]]) == (2, [3, 2, 2])


def test_each_file_is_a_section_and_one_set_stays_in_the_first_version(files):
    kt.draw([DATA / "puzzles-v1.json", DATA / "puzzles-v1.txt"], "twice.json")
    assert len(json.loads(Path("twice.json").read_text())["sets"]) == 2
    assert json.loads(Path("a.json").read_text())["version"] == 1


@pytest.mark.parametrize("name", ["puzzles-v2.json", "puzzles-v2.txt"])
def test_the_second_version_opens_whole(name, tmp_path):
    kt.draw(DATA / name, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == (DATA / "puzzles-v2.json").read_text()


def test_one_puzzle_is_drawn_by_its_number_with_or_without_its_answer(cli, sets, files):
    puzzle = sets[1][0]
    assert cli("draw", *files, "--number", 4, "-o", "bare.svg").code == 0
    assert Path("bare.svg").read_text() == kt.draw(puzzle) == kt.draw(sets, number=4)
    outcome = cli("draw", "b.txt", "--number", 1, "--answers", "-o", "solved.svg")
    assert outcome.code == 0 and "no effect" not in outcome.err
    steps = {str(step) for step in range(1, 19)}
    assert steps <= set(re.findall(r">(\d+)<", Path("solved.svg").read_text()))
    assert not steps <= set(re.findall(r">(\d+)<", Path("bare.svg").read_text()))
    assert ">11<" in kt.draw("1 . . .\n. . . .\n. . . 12", answers=True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a.json --number 4 -o out.svg", "1 to 3"),
        ("beverley --number 1 -o out.svg", "beverley"),
        ("a.json tour.json -o out.pdf", "tour.json"),
        ("a.json missing.json -o out.pdf", "missing.json"),
        ("a.json c.json --piece king -o out.pdf", "piece"),
        ("a.json c.json -o out.pdf -o out.png", "5 puzzles"),
        ("tour.json -o out.html", ".svg"),
        ("a.json c.json -o c.json", "input"),
        ("a.json empty.json -o out.pdf", "no puzzle"),
    ],
)
def test_what_makes_no_book_is_refused(cli, files, line, cause):
    kt.save(kt.solve(5), "tour.json")
    Path("empty.json").write_text('{"format": "knightstour-puzzles", "version": 2, "sets": []}')
    outcome = cli("draw", *line.split())
    assert outcome.code == 2 and cause in outcome.err and not list(Path().glob("out.*"))
