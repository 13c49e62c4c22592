"""Keyboards, fingers and second tabs: what is typed counts, the focus stays in play, and no move is lost."""

import re

import pytest
from pages import PHONE, TOUR_5X5, enter, focused, follow, press, says, shown_path, square, tab_to_board
from playwright.sync_api import expect

import knightstour as kt
from knightstour.puzzles.values import Puzzle
from knightstour.write.playable import playable_html

pytest_plugins = ["page_fixtures"]

PUZZLE = "#play?board=5x5&clues=5:e1.12:b1.25:c3"  # TOUR_5X5 fits it, with 20 on d5 and 16 on e2.
# Two puzzles, by the keys under which version 1.1.0 saved their progress.
RELEASED = {
    "f78e76eab8ee4246d4e9ffe6a84be3df00c24ceb366b30e03bb81720fd1e6964": "1=e1 15=c1 16=a2 21=e3 23=a1 25=a5",
    "928e3a6caf5b96985f4a4a8c175c06ee9c73d74ba25c1d9943b1d971efa9f7f6": "1=e1 3=e5 13=c3 20=d1 22=d5 25=c1",
}


@pytest.fixture(scope="module")
def mailed(tmp_path_factory):
    tours = [kt.solve("5x5", clues=clues) for clues in RELEASED.values()]
    file = tmp_path_factory.mktemp("mail") / "class.html"
    file.write_text(playable_html([Puzzle(t.board, t.piece, False, t, "easy") for t in tours]), "utf-8")
    return file.as_uri()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def has_focus(page, name):
    expect(square(page, name)).to_be_focused()


def test_tab_enters_the_board_and_arrows_follow_the_picture(visit, mailed):
    page = visit("#design?board=4x3x3")  # Its layers are drawn two by two.
    tab_to_board(page)
    keys(page, *["ArrowRight"] * 3)
    has_focus(page, "1,0,0")
    keys(page, *["ArrowDown"] * 7, "Enter")
    expect(focused(page)).to_have_accessible_name("3,2,0, hole")
    keys(page, "ArrowLeft", "Tab", "Shift+Tab")
    has_focus(page, "2,2,2")
    page.goto(mailed)
    tab_to_board(page)
    keys(page, "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter")
    expect(focused(page)).to_have_accessible_name("d3, step 2, selected")


def test_the_focus_outlives_the_button_that_had_it(visit):
    page = visit("#play?board=5x5&path=b1")
    for name in ["Choose another start", "Finish it for me", "Play again"]:
        page.get_by_role("button", name=name).press("Enter")
        expect(focused(page)).to_have_role("gridcell")
    follow(page, "#design?board=5x5")
    page.get_by_role("button", name="Another").press("Enter")
    page.wait_for_url(re.compile("path="))
    expect(focused(page)).to_have_text("Another")


def test_a_tap_places_the_number_that_was_typed_or_none(visit):
    page = visit(PUZZLE, **PHONE)
    number = page.get_by_label("Number to place")
    number.fill("20")
    square(page, "d5").tap()
    expect(square(page, "d5")).to_have_accessible_name(re.compile("step 20"))
    page.keyboard.type("30")
    says(page, "“30” is not a number from 1 to 25")
    square(page, "e5").tap()
    number.fill("12")
    square(page, "e5").tap()
    says(page, "12 is on b1 already")
    assert len(shown_path(page, (5, 5))) == 4
    page.keyboard.type("16")
    square(page, "e2").tap()
    expect(square(page, "e2")).to_have_accessible_name(re.compile("step 16"))


def test_explore_takes_what_is_typed_as_it_prints_it(visit):
    page = visit("#explore?board=100x100&step=7", **PHONE)
    says(page, "Step 7")
    page.get_by_role("textbox", name="Step", exact=True).fill("5,000")
    page.get_by_role("button", name="Next step").tap()
    says(page, "Step 5,001")
    enter(page, "Size", "2,000 × 1,000,000")
    says(page, "Of 2,000,000,000,")
    for typed, read in [("1,500, 20,000", "1500, 20000"), ("12,345", "12, 345")]:
        enter(page, "Square (row, column, from 0)", typed)
        expect(page.get_by_role("textbox", name="Square")).to_have_value(read)


def test_shortcuts_work_from_fields_and_sliders(visit):
    page = visit("#watch?board=5x5&at=0", reduced_motion="reduce")
    enter(page, "Size", "6")
    expect(page.get_by_text("0 of 36")).to_be_visible()
    keys(page, "Control+z")
    expect(page.get_by_text("0 of 25")).to_be_visible()
    keys(page, "Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.get_by_role("slider", name="Speed").press("Space")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_two_tabs_of_the_mailed_file_share_their_progress(visit, mailed):
    older = visit(mailed)
    older.evaluate("key => localStorage.setItem(key, '#play?filled=2:d3&on=2&next=3')", [*RELEASED][1])
    newer = older.context.new_page()
    newer.goto(mailed)
    square(newer, "d3").click()
    expect(square(older, "d3")).to_have_accessible_name(re.compile("step 2"))
    press(newer, "Next puzzle")
    says(newer, "Where does 4 go?")
    square(newer, "c4").click()
    for name in ["Next puzzle", "Previous puzzle", "Next puzzle"]:
        press(older, name)
    for tab in (older, newer):
        tab.reload()
        expect(tab.locator("option:checked")).to_have_text("2 of 2")
        says(tab, "Where does 5 go?")


def test_moves_come_back_with_their_piece_and_a_finished_game_can_be_undone(visit):
    page = visit("#play?board=5x5&path=a1.b3.c5")
    page.get_by_label("Piece").select_option("king")
    says(page, "24 squares to go")
    page.reload()
    page.get_by_label("Piece").select_option("knight")
    says(page, "22 squares to go")
    steps = [int(step) for step in TOUR_5X5.split()]
    places = [divmod(steps.index(step), 5) for step in range(1, 26)]
    path = ".".join(f"{row},{column}" for row, column in places)
    page = visit(f"#play?board=5x5&end=c3&path={path}")
    says(page, "Tour complete")
    for left in ["1 square", "2 squares"]:
        press(page, "Undo")
        says(page, f"{left} to go")


def test_buttons_that_are_pressed_again_and_again_stay_put(visit):
    page = visit("#gallery", **PHONE)
    for position, name, presses in [
        ("#gallery", "Next tour", 4),
        (PUZZLE, re.compile(r"^(Hint|Play \w\d)"), 4),
    ]:
        follow(page, position)
        button, places = page.get_by_role("button", name=name), set()
        for _ in range(presses):
            button.tap()
            places.add(button.evaluate("button => button.offsetTop"))
        assert len(places) == 1


def test_a_long_hint_is_read_beside_the_board(visit):
    page = visit(PUZZLE, **PHONE | {"viewport": {"width": 320, "height": 470}})
    page.get_by_role("button", name="Hint").tap()
    expect(page.locator(".status")).to_have_attribute("data-tone", "hint")
    words = page.get_by_role("status")
    words.evaluate("words => scrollBy(0, words.getBoundingClientRect().bottom - innerHeight + 64)")
    assert page.evaluate("scrollY") > 60, "the hint should be too long to fit"
    expect(page.locator(".board")).to_be_in_viewport(ratio=0.99)
