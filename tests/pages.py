"""Using the page, and reading what it shows, by the names that a screen reader would hear."""

import re
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
TOUR_5X5 = " 1 14  9 20  3\n24 19  2 15 10\n13  8 25  4 21\n18 23  6 11 16\n 7 12 17 22  5"


def square(page, name):
    return page.locator(f'[role=gridcell]:is([aria-label="{name}"], [aria-label^="{name},"])')


def press(page, name):
    page.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def says(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)


def labels(page, shape, pattern):
    """For each square whose accessible name matches, the match."""
    names = page.get_by_role("gridcell").evaluate_all("cells => cells.map(cell => cell.ariaLabel)")
    found = {divmod(cell, shape[1]): re.search(pattern, name) for cell, name in enumerate(names)}
    return {place: match for place, match in found.items() if match}


def shown_path(page, shape):
    steps = labels(page, shape, r", step (\d+)")
    return sorted(steps, key=lambda place: int(steps[place][1]))


def go_to(page, section):
    page.get_by_role("navigation").get_by_role("link", name=section).click()
    expect(page).to_have_title(re.compile(f"^{section}"))


def enter(page, label, text):
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.press("Enter")


def marked_with(page, word):
    """The squares whose accessible names have this word."""
    return page.locator(f'[role=gridcell][aria-label*=", {word}"]')


def drop(page, name, content, kind=""):
    script = """([name, bytes, type]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
        dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    }"""
    page.evaluate(script, [name, list(content), kind])


def follow(page, position):
    """Go to another position as a link does, which is quicker than a new visit."""
    page.evaluate("hash => { location.hash = hash }", position)


def focused(page):
    return page.locator(":focus")


def tab_to_board(page):
    """From the last button of the header, which comes just before it."""
    page.get_by_role("button", name="light and dark").focus()
    page.keyboard.press("Tab")
    expect(focused(page)).to_have_role("gridcell")


def download(page, name):
    """The name and the path of the file that a button saves."""
    with page.expect_download() as saved:
        press(page, name)
    return saved.value.suggested_filename, Path(saved.value.path())
