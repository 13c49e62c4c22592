"""Puzzles and best tours on the page, the playable file, and a short journey in Firefox."""

import re
from itertools import pairwise

import brute
import pytest
from browser import missing
from firefox import eventually, find_firefox, firefox
from pages import PHONE, TOUR_5X5, download, enter, labels, marked_with, press, says, shown_path, square
from PIL import Image
from playwright.sync_api import expect

import knightstour as kt
from knightstour.write.playable import playable_html

pytest_plugins = ["page_fixtures"]

SHAPE = (5, 5)
GRAPH = brute.moves(SHAPE)


def name(place):
    return f"{'abcde'[place[1]]}{5 - place[0]}"


def clue_list(clues):
    return ".".join(f"{step}:{name(place)}" for step, place in clues.items())


def moves_of(path):
    return {frozenset(move) for move in pairwise(path)}


@pytest.fixture(scope="module")
def puzzles():
    return kt.make_puzzles("5x5", 2, "easy", seed=1)


def test_a_fresh_puzzle_is_solved_by_its_deductions(visit):
    page = visit("#play?board=5x5")
    press(page, "New puzzle")
    says(page, "Where does")
    clues = {int(match[1]): place for place, match in labels(page, SHAPE, r"must be step (\d+)").items()}
    [solution] = brute.tours(GRAPH, clues=clues)
    for _ in range(25 - len(clues)):
        press(page, "Hint")
        says(page, "Put ")
        step, where = re.match(r"Put (\d+) on (\w+)", page.get_by_role("status").inner_text()).groups()
        assert where == name(solution[int(step) - 1])
        says(page, f"{step} goes on {where}")
        press(page, f"Play {where}")
    says(page, "Solved")
    assert tuple(shown_path(page, SHAPE)) == solution


def test_the_puzzle_of_the_day_depends_on_the_date_alone(visit):
    def is_shown(day):
        expect(page.get_by_role("alert")).to_contain_text(day)
        says(page, "Where does")
        shown = {int(match[1]): place for place, match in labels(page, (6, 6), r"must be step (\d+)").items()}
        return shown == kt.make_puzzles("6x6", 1, "easy", seed=day)[0].clues

    page = visit("#play?day=2027-01-31&board=9x9&piece=king")
    assert is_shown("2027-01-31")
    page.evaluate("navigator.clipboard.writeText = async (text) => { window.copied = text }; 0")
    press(page, "Copy a link to today's puzzle")
    press(page, "Puzzle of the day")
    today = page.evaluate("new Date().toLocaleDateString('sv')")
    assert is_shown(today)
    assert page.evaluate("copied") == f"{page.url.partition('#')[0]}#play?day={today}"
    page.evaluate("location.hash = '#play?day=2027-02-30'")
    expect(page.get_by_role("alert")).to_contain_text("is not a date")


def test_steps_can_be_filled_in_any_order(visit):
    steps = [int(step) for step in TOUR_5X5.split()]
    solution = [divmod(steps.index(step), 5) for step in range(1, 26)]
    clues = {step: solution[step - 1] for step in (5, 12, 25)}
    page = visit(f"#play?board=5x5&clues={clue_list(clues)}")
    says(page, "Where does 6 go?")
    for _ in range(2):
        square(page, name(clues[12])).click()
    for step in (11, 10):
        says(page, f"Where does {step} go?")
        square(page, name(solution[step - 1])).click()
    page.keyboard.type("20")
    square(page, name(solution[19])).click()
    says(page, "A tour is still possible")
    wrong = next(place for place in solution[:4] if sum(place) % 2 != sum(solution[15]) % 2)
    enter(page, "Number to place", "16")
    square(page, name(wrong)).click()
    says(page, f"16 is not on {name(wrong)}")
    page.reload()
    press(page, "Erase")
    says(page, "A tour is still possible")
    assert shown_path(page, SHAPE) == [solution[step - 1] for step in (5, 10, 11, 12, 20, 25)]


def test_design_grades_its_clues_and_saves_the_puzzle(visit, puzzles, tmp_path):
    page = visit("#design?board=5x5&clues=1:a1.2:b3")
    expect(page.get_by_text("More than one solution")).to_be_visible()
    page = visit(f"#design?board=5x5&clues={clue_list(puzzles[0].clues)}")
    expect(page.get_by_text("One solution: easy")).to_be_visible()
    title, sheet = download(page, "PDF sheet")
    assert (title, sheet.read_bytes()[:5]) == ("knight-5x5-easy-puzzle.pdf", b"%PDF-")
    title, file = download(page, "Playable file")
    assert (title, file.read_text()) == ("knight-5x5-easy-puzzle.html", playable_html(puzzles[:1]))


def test_required_and_forbidden_moves_are_painted_and_obeyed(visit):
    page = visit("#design?board=5x4")
    every_tour = list(brute.tours(brute.moves((5, 4))))
    says(page, "An open tour")
    first = shown_path(page, (5, 4))
    avoided = first[10:12]
    other = next(tour for tour in every_tour if frozenset(avoided) not in moves_of(tour))
    used = min(map(sorted, moves_of(other) - moves_of(first)))
    for tool, move, word in [("Avoid", avoided, "forbidden"), ("Use", used, "required")]:
        page.get_by_role("radio", name=tool).check()
        for place in move:
            square(page, name(place)).click()
        expect(marked_with(page, f"{word} move")).to_have_count(2)
    says(page, "An open tour")
    tours = [
        tour
        for tour in every_tour
        if moves_of(tour) & {frozenset(used), frozenset(avoided)} == {frozenset(used)}
    ]
    assert tuple(shown_path(page, (5, 4))) in tours
    expect(page.locator(".count h3")).to_have_text(f"{len(tours):,} directed tours")
    page.get_by_role("link", name="Play").last.click()
    says(page, "Choose a starting square")
    for place in avoided:
        square(page, name(place)).click()
    expect(page.get_by_role("alert")).to_contain_text("forbidden move")


def test_a_symmetric_tour(visit):
    page = visit("#design?board=6x6&closed=1")
    page.get_by_label("Symmetry").select_option("quarter-turn")
    says(page, "A closed tour")
    path = shown_path(page, (6, 6))
    loop = [*path, path[0]]
    assert moves_of([(column, 5 - row) for row, column in loop]) == moves_of(loop)


def test_a_tour_is_untangled_live_until_it_is_stopped(visit):
    page = visit("#design?board=10x10", **PHONE)
    says(page, "All 100")
    tangled = shown_path(page, (10, 10))
    press(page, "Fewest crossings")
    page.wait_for_url(re.compile("path="))
    expect(page.get_by_role("button", name="Stop")).to_be_in_viewport(ratio=1)
    press(page, "Stop")
    says(page, "best found so far")
    path = shown_path(page, (10, 10))
    crossings = kt.verify(path).crossings
    assert brute.is_tour(brute.moves((10, 10)), path)
    assert crossings < kt.verify(tangled).crossings
    says(page, f"{crossings} crossings")
    page.get_by_role("switch", name="line alone").check()
    assert "<text" not in download(page, "SVG")[1].read_text()
    for _ in range(2):
        press(page, "Undo")
    says(page, "All 100")
    assert shown_path(page, (10, 10)) == tangled


def test_each_part_gets_a_tour(visit):
    page = visit("#design?board=3x10&holes=" + ".".join(file + rank for file in "ef" for rank in "123"))
    press(page, "Tour each part")
    says(page, "2 parts")
    for part, left in [(1, 0), (2, 6)]:
        steps = labels(page, (3, 10), rf"step (\d+) of part {part}")
        path = sorted(steps, key=lambda place, steps=steps: int(steps[place][1]))
        assert brute.is_tour(brute.moves((3, 4)), [(row, column - left) for row, column in path])


def test_the_playable_file_plays_with_no_server(visit, puzzles, tmp_path):
    words = "</script></title><img src=x onerror=alert(1)> $title שלום"
    (tmp_path / "class.html").write_text(playable_html(puzzles, words, f"<!--<script>{words}"), "utf-8")
    page = visit((tmp_path / "class.html").as_uri())
    expect(page).to_have_title(words)
    expect(page.get_by_text(f"<!--<script>{words}")).to_be_visible()
    press(page, "Next puzzle")
    [solution] = brute.tours(GRAPH, clues=puzzles[1].clues)
    first, *others = (step for step in range(1, 26) if step not in puzzles[1].clues)
    press(page, "Hint")
    says(page, "goes on")
    for step in others:
        enter(page, "Number to place", str(step))
        square(page, name(solution[step - 1])).click()
    page.reload()
    says(page, f"Where does {first} go?")
    square(page, name(solution[first - 1])).click()
    says(page, "Solved")
    expect(page.locator("option:checked")).to_have_text("2 of 2, solved")
    press(page, "Undo")
    says(page, "1 square to go")


def test_a_journey_in_firefox(address, puzzles, tmp_path):
    if not find_firefox():
        missing("this journey needs Firefox: put `firefox-esr` on the PATH or set KNIGHTSTOUR_FIREFOX")
    kt.save(puzzles[0], tmp_path / "puzzle.html")
    with firefox(tmp_path) as window:
        window.go_to(f"{address}#design?board=5x5")
        window.says("All 25 squares")
        window.click_square("c3")
        window.says("All 24 squares")
        window.press("PNG")
        picture = eventually(lambda: [file for file in tmp_path.glob("*.png") if file.stat().st_size])[0]
        window.press("Undo")
        window.says("All 25 squares")
        window.go_to(f"{address}#play?board=5x5&path=a1")
        window.click_square("b3, legal move")
        window.press("Finish it for me")
        window.says("Tour complete")
        window.go_to(f"{address}#explore?board=1000x1000&step=77")
        window.find('//*[@class="step"][. = "77"]')
        window.go_to((tmp_path / "puzzle.html").as_uri())
        window.press("Hint")
        window.says("goes on")
    with Image.open(picture) as opened:
        assert len(opened.getcolors(10**6)) > 100, "the picture is not blank"
