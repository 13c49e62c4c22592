"""A plugin with the server and the browser. Every test that uses it also fails on an error in the console."""

import pytest
from browser import chromium, find_chromium, missing
from playwright.sync_api import expect

from knightstour.web.server import running

PATIENCE = 300_000  # Milliseconds. Only compiling on first use ever comes near it.


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        missing("the page's tests need Chromium: put `chromium` on the PATH or set KNIGHTSTOUR_CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def address(browser):
    with running(0) as served:
        yield served


def _is_problem(message):
    """The browser also logs each request that the server refuses as bad input, which is no fault."""
    return message.type == "error" and "status of 400" not in message.text


@pytest.fixture
def visit(browser, address):
    """Open a position in a new browser profile: `visit("#play?board=5x5")`."""
    contexts, problems, own = [], [], (address, f"blob:{address}", "file:", "data:")

    def watch(page):
        page.on("console", lambda message: _is_problem(message) and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))

    def open_page(position, script="", **options):
        contexts.append(browser.new_context(**({"viewport": {"width": 1280, "height": 900}} | options)))
        contexts[-1].on("page", watch)  # Further tabs too.
        contexts[-1].set_default_timeout(PATIENCE)
        page = contexts[-1].new_page()
        page.add_init_script(script)
        page.goto(position if position.startswith(own) else address + position)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
