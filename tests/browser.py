"""Real Chromium, for the page's tests and its screenshot."""

import os
import shutil
from contextlib import contextmanager

import pytest

# Without these, Chromium calls its maker's servers at every start.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
]


def find_chromium():
    """The program that KNIGHTSTOUR_CHROMIUM names, else `chromium` on the PATH, else None."""
    return shutil.which(os.environ.get("KNIGHTSTOUR_CHROMIUM") or "chromium")


def missing(text):
    """Skip a test that has no browser, or fail it where one is required."""
    (pytest.fail if os.environ.get("KNIGHTSTOUR_REQUIRE_BROWSER") == "1" else pytest.skip)(text)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        try:
            yield browser
        finally:
            browser.close()
