"""What the page says and draws is so, and is in the page's own terms."""

import base64
import io
import json
import re
from itertools import pairwise
from urllib.parse import quote

import brute
import openpyxl
import pytest
from pages import TOUR_5X5, drop, enter, follow, labels, marked_with, press, says, shown_path, square
from playwright.sync_api import expect

import knightstour as kt
from knightstour.read.hints import LAYOUTS
from knightstour.web import choices
from knightstour.web.answers import answer

pytest_plugins = ["page_fixtures"]

SWAPPED = TOUR_5X5.replace("16", "?").replace("17", "16").replace("?", "17")


def test_check_shows_each_tour_of_a_paste_or_a_workbook(visit):
    page = visit(f"#check?text={quote(SWAPPED + 2 * chr(10) + TOUR_5X5)}")
    says(page, "Tour 1: First mistake at step 16")
    page.get_by_label("Tour to show").select_option("2 of 2, valid")
    says(page, "Tour 2: A valid open tour")
    assert brute.is_tour(brute.moves((5, 5)), shown_path(page, (5, 5)))
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes for the class"])
    for title, text in [("Ann", TOUR_5X5), ("Ben 2", TOUR_5X5), ("Cy", SWAPPED)]:
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append([int(step) for step in line.split()])
    book.save(file)
    drop(page, "class.xlsx", file.getvalue())
    says(page, "Tour 2: First mistake at step 16")
    says(page, "Of the 2 tours, 1 passed")
    expect(page.get_by_text("1 repeated tour left out")).to_be_visible()


def test_options_outlive_a_correction_but_not_a_new_text(visit):
    page = visit("#check")
    text = page.get_by_label("Paste a tour")
    page.get_by_role("switch", name="closed").check()
    text.fill(TOUR_5X5[:-1])
    text.press("5")
    says(page, "tour is not closed")
    press(page, "A grid")
    says(page, "A valid open tour")


def test_only_moves_that_were_judged_are_drawn(visit):
    text = TOUR_5X5.replace("19", "9")
    page = visit(f"#check?text={quote(text)}")
    says(page, "is repeated")
    lines = "".join(page.locator(".move").evaluate_all("moves => moves.map(move => move.getAttribute('d'))"))
    moves = [list(map(float, move)) for move in re.findall(r"M(.+?),(.+?)L(.+?),([\d.]+)", lines)]
    assert [sorted([abs(x - x2), abs(y - y2)]) for x, y, x2, y2 in moves] == [[1, 2]] * 20
    line = re.findall(r'<path [^>]* d="([^"]*)"', kt.draw(kt.verify(text)))[-1]  # So too in a saved picture.
    assert len(re.findall(r"[\d.]+", re.sub("M.*?l", " ", line))) == 2 * 20


def test_a_full_board_that_does_not_close_says_so(visit):
    path = next(iter(brute.tours(brute.moves((3, 4)))))
    page = visit("#play?board=3x4&closed=1&path=" + ".".join(f"{row},{column}" for row, column in path))
    says(page, "does not close")
    open_tour = kt.solve("6x6", start="a1", end="c4")
    follow(page, "#play?board=6x6&closed=1&path=" + ".".join(map(open_tour.board.name, open_tour)))
    says(page, re.compile("Lost at move.*does not close: c4 is not a move from a1"))


def test_a_hint_marks_the_squares_of_each_step_of_its_argument(visit):
    [puzzle] = kt.make_puzzles("6x6", 1, "easy", seed=1)
    chain, name = kt.grade_puzzle(puzzle).deductions, puzzle.board.name
    at, deduction = next((at, found) for at, found in enumerate(chain) if found.findings)
    known = puzzle.clues | {found.step: found.square for found in chain[:at]}
    page = visit("#play?board=6x6&clues=" + ".".join(f"{step}:{name(known[step])}" for step in known))
    press(page, "Hint")
    says(page, str(deduction))
    assert set(labels(page, (6, 6), "part of the reason")) == set(deduction.evidence)
    first = deduction.findings[0]
    page.get_by_text(first.text).hover()
    assert set(labels(page, (6, 6), "part of the reason")) == {*first.squares, *first.evidence}


def test_design_keeps_its_rules_consistent(visit):
    page = visit("#design?board=8x8&closed=1&forbid=a1-b3")
    press(page, "Drop squares")
    says(page, "A closed tour")
    assert {(7, 0), (5, 1)} not in map(set, pairwise(shown_path(page, (8, 8))))
    follow(page, "#design?board=6x6&clues=1:a1.2:b3&symmetry=quarter-turn")
    expect(page.get_by_text("As a puzzle, without the symmetry")).to_be_visible()
    follow(page, "#design?board=3x4")
    page.get_by_role("radio", name="Clue").check()
    step = page.get_by_label("Step of the next clue")
    step.fill("12")
    square(page, "a1").click()
    expect(step).to_have_value("12")
    step.fill("13")
    square(page, "a2").click()
    expect(page.get_by_role("alert")).to_contain_text("from 1 to 12")
    expect(marked_with(page, "must be")).to_have_count(1)


def test_design_has_the_control_that_its_advice_names(visit):
    page = visit("#design?board=3x4")
    drop(page, "board.txt", b"..x.\n.o..\n....")
    says(page, "with “Holes”")
    enter(page, "Holes", "x o")
    expect(page.get_by_role("grid")).to_have_accessible_name("3x4 board with 2 holes")
    drop(page, "board.txt", b"0 1 1\n1 0 1\n1 1 0")  # It might also be an adjacency matrix.
    expect(page.get_by_role("grid")).to_have_accessible_name(re.compile("3x3 board"))


@pytest.mark.parametrize(
    ("job", "fields", "words"),
    [
        ("shape", {"image": base64.b64encode(b"\x89PNG\r\n\x1a\n?").decode()}, "damaged"),
        ("verify", {"file": base64.b64encode("a1 b3".encode("utf-16")[:-1]).decode()}, "cut short"),
        ("verify", {"text": "a1 b3 a1 c2 a1"}, "“Written as: Squares such as a1”"),
        ("solve", {"shape": [8, 8], "holes": [56], "forbid": [[56, 41]]}, "a1"),
        ("solve", {"shape": [8, 8], "holes": [56], "clues": [[5, 56]]}, "a1"),
        ("solve", {"shape": [8, 8], "holes": [56], "end": 56}, "a1"),
        ("locate", {"shape": [8, 8], "square": "1,2,3"}, "a row and a column"),
    ],
    ids=range(7),
)
def test_refusals_name_no_library_flag_or_index(job, fields, words):
    text = json.loads(answer(job, json.dumps(fields).encode()).body)["reason"]["text"]
    assert words in text
    assert not re.search(r"Pillow|--\w|\w=|\(\d+, \d+\)|indices", text)


def test_the_menu_names_every_layout():
    assert tuple(choices.LAYOUTS) == LAYOUTS
