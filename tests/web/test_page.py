"""Each section of the page in real Chromium, used as people use it."""

import re
from urllib.parse import quote

import brute
import pytest
from pages import TOUR_5X5, labels, press, says, shown_path, square, tab_to_board
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from knightstour.web.limits import MAX_MAGIC_TOURS

pytest_plugins = ["page_fixtures"]


def test_a_full_game_by_hints(visit):
    page = visit("#play?board=5x5")
    square(page, "c3").click()
    press(page, "Hint")
    for _ in range(24):
        page.locator('[role=gridcell][aria-label$=", hint"]').click(force=True)
        page.keyboard.press("h")
    says(page, "Tour complete")
    path = shown_path(page, (5, 5))
    assert path[0] == (2, 2)
    assert brute.is_tour(brute.moves((5, 5)), path)


def test_a_lost_game_says_where_and_goes_back_there(visit):
    names = ["a1", "b3", "c5", "e4", "d2", "b1", "a3", "c4", "e3", "d5"]
    path = [(5 - int(rank), "abcde".index(file)) for file, rank in names]
    tours = list(brute.tours(brute.moves((5, 5)), clues=dict(enumerate(path[:5], 1))))
    alive = max(n for n in range(len(path)) if any(tour[:n] == tuple(path[:n]) for tour in tours))
    page = visit("#play?board=5x5")
    for name in names:
        square(page, name).click()
    says(page, f"Lost at move {alive + 1}")
    press(page, f"Go back to move {alive}")
    says(page, "A tour is still possible")
    assert shown_path(page, (5, 5)) == path[:alive]
    press(page, "Finish it for me")
    says(page, "Tour complete")
    assert tuple(shown_path(page, (5, 5))) in tours


def test_playing_by_keyboard_and_by_dragging(visit):
    page, graph = visit("#play?board=6x6"), brute.moves((6, 6))
    says(page, "Choose a starting square")
    tab_to_board(page)
    for key in ["Enter", "ArrowDown", "ArrowRight", "Enter", "ArrowRight", "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_have_text("b5 is not a knight's move away.")
    assert shown_path(page, (6, 6)) == [(0, 0), (1, 2)]
    assert square(page, "c5").evaluate("cell => getComputedStyle(cell).stroke") != "none"
    onward = {place: int(match[1]) for place, match in labels(page, (6, 6), r"(\d+) onward").items()}
    assert onward == {
        goal: len(set(graph[goal]) - {(0, 0), (1, 2)}) for goal in graph[1, 2] if goal != (0, 0)
    }
    page.keyboard.press("u")
    assert shown_path(page, (6, 6)) == [(0, 0)]
    page.keyboard.press("r")
    square(page, "c5").drag_to(square(page, "d3"))
    assert shown_path(page, (6, 6)) == [(0, 0), (1, 2), (3, 3)]


def test_a_link_restores_the_position(visit):
    page = visit("#play?board=5x6&topology=cylinder&piece=knight&holes=c3&start=a1&closed=1")
    for name in ["a1", "f3", "b4"]:
        square(page, name).click()
    restored = visit(page.url)
    expect(square(restored, "b4")).to_have_accessible_name("b4, step 3, knight here")
    assert restored.get_by_role("grid").aria_snapshot() == page.get_by_role("grid").aria_snapshot()
    expect(restored.get_by_role("grid")).to_have_accessible_name("5x6 cylinder with 1 hole")
    expect(restored.get_by_role("switch", name="Closed")).to_be_checked()


def test_a_damaged_link_says_so(visit):
    page = visit("#play?board=5x5&path=a1.z9")
    expect(page.get_by_role("alert")).to_contain_text("“z9” is not a square")
    says(page, "Choose a starting square")


def test_painting_a_board_solves_and_counts_it(visit):
    page, shape = visit("#design?board=4x5"), (4, 5)
    says(page, "An open tour")
    square(page, "a4").drag_to(square(page, "b4"))
    page.get_by_role("radio", name="Start", exact=True).check()
    square(page, "a1").click()
    says(page, "All 18 squares, from a1")
    graph = brute.moves(shape, holes=[(0, 0), (0, 1)])
    tours = list(brute.tours(graph))
    path = shown_path(page, shape)
    assert path[0] == (3, 0)
    assert tuple(path) in tours
    from_a1 = sum(tour[0] == (3, 0) for tour in tours)
    expect(page.locator(".count h3")).to_have_text(re.compile(f"^{from_a1} directed tour"))
    page.get_by_role("radio", name="Working starts").check()
    says(page, "working start")
    assert set(labels(page, shape, "a tour starts here")) == {tour[0] for tour in tours}
    page.get_by_role("radio", name="A tour").check()
    page.get_by_role("radio", name="Clue").check()
    row, column = next(tour[1] for tour in tours if tour[0] == (3, 0) and tour[1] != path[1])
    page.get_by_role("gridcell").nth(5 * row + column).click()
    says(page, "All 18 squares, from a1")
    assert shown_path(page, shape)[:2] == [(3, 0), (row, column)]


def test_a_witness_is_marked(visit):
    page = visit("#design?board=4x6")
    page.get_by_role("switch", name="Closed").check()
    says(page, "No tour exists")
    # Taking k squares out of a loop leaves at most k pieces. Here it leaves more.
    marked = set(labels(page, (4, 6), "marked"))
    graph, pieces = brute.moves((4, 6), holes=marked), 0
    while graph:
        pieces, reached = pieces + 1, [next(iter(graph))]
        while reached:
            reached += graph.pop(reached.pop(), [])
    assert pieces > len(marked) > 0


def test_a_picture_becomes_a_board(visit, tmp_path):
    picture = Image.new("RGB", (600, 600), "white")
    ImageDraw.Draw(picture).ellipse((0, 0, 599, 599), "black")
    picture.save(tmp_path / "disc.jpg")
    page = visit("#design")
    says(page, "tour")
    page.locator("input[type=file]").set_input_files(tmp_path / "disc.jpg")
    expect(page.get_by_role("grid")).to_have_accessible_name(re.compile(r"24x24 board with \d+ holes"))
    holes = labels(page, (24, 24), "hole")
    assert (0, 0) in holes
    assert (12, 12) not in holes


def test_a_box_is_shown_as_layers(visit):
    page = visit("#design?board=3x4x4&closed=1")
    says(page, "A closed tour")
    expect(page.locator(".lettering text")).to_have_text(
        [text for n in range(3) for text in (f"Layer {n}", *"01230123")]
    )
    path = [(*divmod(row, 4), column) for row, column in shown_path(page, (12, 4))]
    assert brute.is_tour(brute.moves((3, 4, 4)), path, closed=True)


def test_watching_backtracking_back_up(visit):
    page = visit("#watch?board=3x4&method=backtracking&seed=1&at=0")
    says(page, "Ready")
    for _ in range(12):
        before = shown_path(page, (3, 4))
        press(page, "Step forward")
        if len(shown_path(page, (3, 4))) < len(before):
            break
    says(page, "Backing up")
    assert shown_path(page, (3, 4)) == before[:-1]
    press(page, "Step back")
    assert shown_path(page, (3, 4)) == before
    page.get_by_role("slider", name="Speed").fill("3")
    press(page, "Play")
    says(page, "Tour complete")
    assert brute.is_tour(brute.moves((3, 4)), shown_path(page, (3, 4)))


@pytest.mark.parametrize(
    ("method", "words"), [("neural", "Sweep"), ("warnsdorff", "choices"), ("blocks", "Block")]
)
def test_scrubbing_through_a_method(visit, method, words):
    page = visit(f"#watch?board=6x12&method={method}&seed=1&at=0")
    says(page, "Ready")
    page.get_by_role("slider", name="Position").fill("2")
    says(page, words)
    press(page, "To the end")
    says(page, "Tour complete")
    assert brute.is_tour(brute.moves((6, 12)), shown_path(page, (6, 12)))


def test_pasting_a_wrong_tour_marks_its_first_mistake(visit):
    page = visit("#check")
    page.get_by_label("Paste a tour").fill(TOUR_5X5)
    says(page, "A valid open tour")
    page.get_by_label("Paste a tour").fill(TOUR_5X5.replace("16", "?").replace("17", "16").replace("?", "17"))
    says(page, "First mistake at step 16")
    expect(square(page, "c1")).to_have_accessible_name("c1, step 16, marked, first mistake")
    page.reload()
    says(page, "First mistake at step 16")


def test_a_mistyped_number_is_framed_where_it_stands(visit):
    page, steps = visit("#check"), TOUR_5X5.split()
    for cell, slip in [(6, "9"), (7, "22"), (18, "111"), (24, "6")]:
        typed = [slip if at == cell else step for at, step in enumerate(steps)]
        page.get_by_label("Paste a tour").fill(
            "\n".join(" ".join(typed[at : at + 5]) for at in range(0, 25, 5))
        )
        expect(page.get_by_role("gridcell").nth(cell)).to_have_accessible_name(re.compile("first mistake"))


def test_a_file_is_checked_unless_it_is_too_large(visit, tmp_path):
    (tmp_path / "tour.txt").write_text(TOUR_5X5, "utf-16")
    (tmp_path / "large.txt").write_text("1 " * 500_001)
    page = visit("#check")
    page.locator("input[type=file]").set_input_files(tmp_path / "tour.txt")
    says(page, "A valid open tour")
    page.locator("input[type=file]").set_input_files(tmp_path / "large.txt")
    says(page, "limit of 1 MB")


def test_pasted_markup_stays_text(visit):
    markup = "<img src=x onerror=alert(1)>"
    page = visit(f"#check?piece={quote(markup)}&text={quote(f'</textarea>{markup}' + chr(10) + TOUR_5X5)}")
    says(page, markup)
    expect(page.get_by_label("Paste a tour")).to_have_value(re.compile(f"^</textarea>{re.escape(markup)}"))
    expect(page.locator("main img")).to_have_count(0)


def test_zooming_the_huge_board(visit):
    page, windows = visit("#explore"), []
    page.on(
        "request", lambda sent: "/api/window" in sent.url and windows.append(sent.post_data_json["window"])
    )
    atlas, step = page.get_by_role("application"), page.get_by_role("textbox", name="Step", exact=True)

    def picture():
        page.evaluate("new Promise(requestAnimationFrame)")
        expect(atlas).to_have_attribute("aria-busy", "false")
        return atlas.inner_html()

    def place():
        return tuple(map(int, page.get_by_role("textbox", name="Square").input_value().split(",")))

    says(page, "Of 1,000,000,000,000,000,000")
    near = picture()
    press(page, "Show the whole board")
    expect(page.locator(".scale")).to_contain_text("1,000,000,000 × 1,000,000,000")
    assert picture() != near
    atlas.hover()
    page.mouse.wheel(0, -200)
    expect(page.locator(".scale")).not_to_contain_text("1,000,000,000")
    step.fill(str(10**18 - 2))
    step.press("Enter")
    says(page, "Step 999,999,999,999,999,998")
    before = place()
    press(page, "Next step")
    says(page, "Step 999,999,999,999,999,999")
    assert sorted(abs(a - b) for a, b in zip(before, place(), strict=True)) == [1, 2]
    near = picture()
    press(page, "Zoom in")
    assert picture() != near
    assert max(rows * columns for _, _, rows, columns in windows) < 2_000
    says(visit(page.url), "Step 999,999,999,999,999,999")


def test_browsing_the_gallery(visit):
    page = visit("#gallery")
    page.get_by_role("list", name="Tours").get_by_role("button", name=re.compile("Beverley")).click()
    says(page, "Beverley")
    assert brute.is_tour(brute.moves((8, 8)), shown_path(page, (8, 8)))
    page.get_by_role("link", name="Watch it").click()
    press(page, "Pause")
    page.go_back()
    says(page, "Beverley")
    page.get_by_role("radio", name="Magic").check()
    says(page, "Magic tour 1")
    assert page.get_by_role("list", name="Tours").get_by_role("button").count() <= MAX_MAGIC_TOURS
    path = shown_path(page, (8, 8))
    assert {sum(step for step, at in enumerate(path, 1) if at[0] == row) for row in range(8)} == {260}
    page.get_by_role("radio", name="Catalogue").check()
    page.get_by_role("list", name="Tours").get_by_role("button", name="Magic tour 105").click()
    assert brute.is_tour(brute.moves((8, 8)), shown_path(page, (8, 8)))
    page.get_by_role("radio", name="Uncrossed").check()
    says(page, "17 moves, proved")


def test_a_search_can_be_cancelled(visit):
    page = visit("#gallery?room=uncrossed&board=30x30")
    press(page, "Cancel")
    says(page, "Cancelled")


def test_a_phone_can_tap_and_never_scrolls_sideways(visit):
    page = visit("#play", viewport={"width": 340, "height": 700}, has_touch=True, color_scheme="dark")
    for name in ["a1", "c2"]:
        square(page, name).tap()
    assert shown_path(page, (8, 8)) == [(7, 0), (6, 2)]
    for section in ["Design", "Watch", "Check", "Explore", "Gallery", "Play"]:
        page.get_by_role("navigation").get_by_role("link", name=section).tap()
        expect(page).to_have_title(re.compile(f"^{section}"))
        expect(page.locator(".status")).not_to_have_attribute("data-tone", "busy")
        assert page.evaluate("document.documentElement.scrollWidth") == 340, section
    assert shown_path(page, (8, 8)) == [(7, 0), (6, 2)]
