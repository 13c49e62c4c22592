"""In every section no work is lost, downloads and links match the screen, and failures can be retried."""

import io
import re
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from pages import (
    PHONE,
    TOUR_5X5,
    download,
    drop,
    enter,
    go_to,
    labels,
    marked_with,
    press,
    says,
    shown_path,
    square,
)
from PIL import Image
from playwright.sync_api import expect

import knightstour as kt

pytest_plugins = ["page_fixtures"]

SPREADSHEETS = Path(__file__).parents[1] / "data/spreadsheets"  # Saved by LibreOffice Calc 7.4.
SLIP = TOUR_5X5.replace("19", "91")

# For each scene: where it is, what the status then says, its file's name, and whether text can hold it.
SCENES = [
    ("#play?board=5x5&path=a1.b3.c5.e4.d2.b1.a3.c4.e3.d5", "Lost at move", "knight-5x5-game", False),
    ("#design?board=5x5&show=starts", "working starts", "knight-5x5-starts", False),
    ("#design?board=4x6&closed=1", "No tour exists", "knight-4x6-no-tour", False),
    ("#watch?board=8x8&method=warnsdorff&at=26", "choice", "knight-8x8-warnsdorff-at-26", False),
    ("#watch?board=6x6&method=neural&at=5", "Sweep 5", "knight-6x6-neural-at-5", False),
    (f"#check?text={quote(SLIP)}", "mistake", "knight-5x5-checked", False),
    (
        "#explore?board=1000x1000&step=500500",
        "Step 500,500",
        r"knight-1000x1000-from-row-\d+-column-\d+",
        True,
    ),
    ("#gallery?name=al_adli", "Adli", "knight-8x8-al-adli", True),
]


def picture(page):
    """The board or the map, once it has stopped changing."""
    expect(page.locator(".map[aria-busy=true]")).to_have_count(0)
    return page.locator(".board, .map svg")


def pixels(png, size):
    """Small enough that a shift by half a pixel does not show, and large enough that one lost digit does."""
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB").resize(size, Image.Resampling.BOX), int)


@pytest.mark.parametrize(("position", "words", "name", "has_text"), SCENES, ids=range(len(SCENES)))
def test_downloads_and_links_give_the_scene_on_the_screen(visit, tmp_path, position, words, name, has_text):
    options = {"viewport": {"width": 1000, "height": 620}, "reduced_motion": "reduce"}
    page = visit(position, **options)
    says(page, words)
    page.locator(".zoom, .scale").evaluate_all("overlays => overlays.forEach(overlay => overlay.remove())")
    scene, on_screen = picture(page).inner_html(), picture(page).screenshot()
    expect(page.get_by_role("button", name="Text")).to_be_enabled(enabled=has_text)

    (svg_name, svg), (png_name, png) = download(page, "SVG"), download(page, "PNG")
    assert re.fullmatch(rf"{name}\.svg {name}\.png", f"{svg_name} {png_name}")
    assert not re.search("oklch|light-dark|var\\(", svg.read_text()), "drawing programs know none of these"
    link = copied_link(page)
    (tmp_path / svg_name).write_bytes(svg.read_bytes())
    page.goto((tmp_path / svg_name).as_uri())
    for copy in (page.locator("svg").screenshot(), png.read_bytes()):
        difference = abs(pixels(copy, (60, 60)) - pixels(on_screen, (60, 60)))[1:-1, 1:-1]
        assert difference.max() < 45

    page = visit(link, **options)
    says(page, words)
    assert picture(page).inner_html() == scene


def copied_link(page):
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => (window.copied = text) }")
    press(page, "Link")
    expect(page.get_by_role("alert")).to_contain_text("It restores this position")
    return page.evaluate("window.copied")


def test_text_holds_the_numbers_on_the_screen(visit):
    page = visit("#design?board=5x5")
    says(page, "An open tour")
    name, file = download(page, "Text")
    steps = [int(step) for step in file.read_text().split()]
    assert name == "knight-5x5-tour.txt"
    assert [divmod(steps.index(step), 5) for step in range(1, 26)] == shown_path(page, (5, 5))


def test_links_follow_changes_and_say_when_they_cannot(visit):
    page = visit("#watch?board=8x8")
    says(page, "Step 3")
    assert int(re.search(r"at=(\d+)", copied_link(page))[1]) >= 3
    go_to(page, "Explore")
    enter(page, "Size", "4x9")
    page.get_by_role("switch", name="Closed").check()
    says(page, "No tour exists")
    page.reload()
    says(page, "No tour exists")
    go_to(page, "Check")
    page.get_by_label("Paste a tour").fill(TOUR_5X5 + " " * 100_000)
    says(page, "A valid open tour")
    press(page, "Link")
    expect(page.get_by_role("alert")).to_contain_text("too large for a link")
    go_to(page, "Gallery")
    go_to(page, "Check")
    says(page, "A valid open tour")
    page.evaluate("location.hash = '#play?board=5x5&closed=0&path=A1.B3'")
    says(page, "A tour is still possible")
    assert shown_path(page, (5, 5)) == [(4, 0), (2, 1)]


def test_every_edit_in_design_can_be_undone(visit):
    page = visit("#design?board=6x6&holes=c3&clues=5:d4&start=a1")
    painted = page.locator("[role=gridcell]:is([aria-label*=hole], [aria-label*=must])")
    expect(painted).to_have_count(3)
    before = page.url

    enter(page, "Size", "6")
    assert page.url == before
    square(page, "a1").drag_to(square(page, "f3"))
    page.wait_for_url(before.replace("start=a1", "start=f3"))
    square(page, "a6").drag_to(square(page, "f6"))  # In one jump, as a quick hand does.
    expect(marked_with(page, "hole")).to_have_count(7)
    press(page, "Clear")
    enter(page, "Size", "88")
    says(page, "limit of 4,096")
    expect(page.get_by_role("gridcell")).to_have_count(0)
    for _ in range(4):
        press(page, "Undo")
    assert page.url == before
    expect(painted).to_have_count(3)
    expect(page.get_by_role("textbox", name="Size")).to_have_value("6x6")
    press(page, "Redo")
    assert "start=f3" in page.url


def test_a_board_with_a_bad_clue_stays_to_be_mended(visit):
    page = visit("#design?board=5x5&clues=1:a1.25:d2&holes=b1")
    says(page, "That did not work")
    page.get_by_role("radio", name="Erase").check()
    square(page, "d2").click()
    expect(page.get_by_role("status")).to_contain_text(re.compile("tour"))
    assert "clues=1:a1" in page.url


def test_a_game_outlives_settings_and_other_sections(visit):
    blocked = """for (const kind of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, kind, { get() { throw new Error("blocked") } })"""
    page, game = visit("#play?board=6x6&path=a1.b3", script=blocked), [(5, 0), (3, 1)]
    page.get_by_role("switch", name="Warn me").uncheck()
    page.get_by_role("switch", name="Closed").check()
    says(page, "34 squares to go")
    enter(page, "Size", "66")
    says(page, "That did not work")
    press(page, "Undo")
    says(page, "34 squares to go")
    go_to(page, "Design")
    square(page, "f6").click()
    go_to(page, "Gallery")
    page.get_by_role("link", name="Watch it").click()
    says(page, "Step")
    go_to(page, "Design")
    expect(square(page, "f6")).to_have_accessible_name("f6, hole")
    go_to(page, "Play")
    says(page, "34 squares to go")
    assert shown_path(page, (6, 6)) == game
    expect(page.get_by_role("switch", name="Warn me")).not_to_be_checked()
    for _ in range(2):
        press(page, "Undo")
    says(page, "35 squares to go")


def test_on_a_phone_a_swipe_scrolls_and_a_tap_paints(visit):
    page = visit("#design?board=8x8", **PHONE)
    says(page, "tour")
    box, touch = square(page, "d2").bounding_box(), page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), *[("touchMove", rise) for rise in (8, 40, 90, 160)]]:
        point = {"x": box["x"] + 9, "y": box["y"] + 4 - rise}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    assert page.evaluate("scrollY") > 0
    expect(marked_with(page, "hole")).to_have_count(0)
    square(page, "d2").tap()
    expect(marked_with(page, "hole")).to_have_count(1)
    go_to(page, "Gallery")
    page.get_by_role("list", name="Tours").get_by_role("button").last.tap()
    expect(page.locator(".board")).to_be_in_viewport(ratio=0.9)


def test_a_failure_leaves_the_board_asked_for_and_can_be_retried(visit):
    page = visit("#gallery?room=uncrossed&board=5x5")
    says(page, "10 moves")
    busy = {"status": "error", "reason": {"kind": "busy", "text": "too many requests are waiting"}}
    for section, words in [
        ("Gallery", "moves"),
        ("Design", "All 30"),
        ("Play", "all 30"),
        ("Watch", "to go"),
    ]:
        go_to(page, section)
        page.route(re.compile("ticket="), lambda route: route.fulfill(json=busy))
        enter(page, "Size", "6x5" if section in ("Gallery", "Play") else "5x6")
        says(page, "Too many requests")
        expect(page.get_by_role("gridcell")).to_have_count(30)
        expect(marked_with(page, "step")).to_have_count(0)
        page.unroute_all()
        press(page, "Try again")
        says(page, words)


def test_headings_and_reasons_fit_the_question(visit):
    says(visit("#gallery?room=magic&board=6x6"), "No magic tour exists")
    page = visit("#watch?board=5x5&method=neural")
    says(page, "The network makes only closed tours")
    page.get_by_label("Method").select_option("backtracking")
    press(page, "Another run")
    says(page, "Step")
    press(page, "To the end")
    says(page, "Tour complete")
    square(page, "c3").click()
    page.keyboard.press("Home")
    says(page, "Ready")
    press(page, "Back to the first run")
    assert "seed" not in page.url


def test_each_loop_of_the_network_has_its_own_colour(visit):
    events = list(kt.watch("8x8", "neural"))
    at, restart = next((at, event) for at, event in enumerate(events) if "loops" in event.text)
    page = visit(f"#watch?board=8x8&method=neural&at={at}")
    says(page, "Sweep")
    colours = page.locator(".link:not(.added, .removed)").evaluate_all(
        "links => links.map(link => getComputedStyle(link).stroke)"
    )
    assert len(set(colours)) == int(re.search(r"\d+", restart.text)[0])


def test_enter_goes_back_to_the_step_that_is_shown(visit):
    page = visit("#explore?board=1000x1000&step=500500")
    says(page, "Step 500,500")
    expect(page.locator(".ring")).to_have_count(2)
    for _ in range(12):
        page.get_by_role("application").press("ArrowDown")
    expect(page.locator(".ring")).to_have_count(0)
    page.get_by_role("textbox", name="Step", exact=True).press("Enter")
    expect(page.locator(".ring")).to_have_count(2)


def test_another_tour_differs_and_dropped_squares_are_shown(visit):
    page = visit("#design?board=5x5&closed=1")
    press(page, "Drop squares")
    says(page, "Dropped: ")
    [(row, column)] = labels(page, (5, 5), "hole, dropped")
    says(page, f"Dropped: {'abcde'[column]}{5 - row}")
    assert len(shown_path(page, (5, 5))) == 24
    assert download(page, "Text")[1].read_text().split()[5 * row + column] == "#"
    page.evaluate("location.hash = '#design?board=6x6'")
    says(page, "All 36")
    first = shown_path(page, (6, 6))
    press(page, "Another")
    page.wait_for_url(re.compile("path="))
    assert shown_path(page, (6, 6)) != first
    page.evaluate("location.hash = '#design?board=5x5&closed=1&clues=7:c3'")
    says(page, "No tour exists")
    expect(page.get_by_role("button", name="Drop squares")).to_have_count(0)


def test_spreadsheets_are_read_as_the_command_reads_them(visit):
    page = visit("#check")
    for name, words in [
        ("hebrew-windows-1255", "of the 3x4 board from a3 to a2"),
        ("margins-windows-1252", "of the 5x5 board from a5 to c3"),
        ("unfinished-utf-16", "14 of 25"),
        ("hole-utf-8", "8 of 9"),
    ]:
        drop(page, f"{name}.csv", (SPREADSHEETS / f"{name}.csv").read_bytes())
        says(page, words)
        assert not re.search(r"--[a-z]|[a-z]=", page.locator("#panel").inner_text())
    press(page, "Read it that way")
    says(page, "3x3 board with 1 hole")
    expect(page.get_by_role("textbox", name="Holes")).to_have_value("blank")
    page.get_by_label("Paste a tour").fill("1,4,7,10\n,9,2,5\n3,6,11,8")
    says(page, "stops after 11 of 12")
    for _ in range(4):
        press(page, "Undo")
    expect(page.get_by_label("Paste a tour")).to_have_value(re.compile("Rösselsprung für Jörg"))


def test_a_dropped_board_keeps_its_piece_and_surface(visit, tmp_path):
    kt.save(kt.solve("6x6", piece="zebra", topology="torus"), tmp_path / "zebra.json")
    page = visit("#design")
    drop(page, "zebra.json", (tmp_path / "zebra.json").read_bytes(), "application/json")
    expect(page.get_by_role("grid")).to_have_accessible_name("6x6 torus")
    expect(page.get_by_label("Piece")).to_have_value("zebra")


def test_a_dropped_picture_can_be_resized_and_inverted(visit):
    page = visit("#design")
    disc = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><circle cx="5" cy="5" r="4"/></svg>'
    drop(page, "disc.svg", disc, "image/svg+xml")
    expect(page.get_by_role("grid")).to_have_accessible_name(re.compile("24x24"))
    expect(page.get_by_text("Read as")).to_contain_text("transparent is a hole")
    page.reload()
    enter(page, "Size", "10")
    expect(page.get_by_role("grid")).to_have_accessible_name(re.compile(r"10x10 board with \d+ holes"))
    assert labels(page, (10, 10), "hole").keys() & {(0, 0), (5, 5)} == {(0, 0)}
    press(page, "Invert the picture")
    expect(square(page, "f5")).to_have_accessible_name(re.compile("hole"))
    expect(square(page, "a1")).not_to_have_accessible_name(re.compile("hole"))
