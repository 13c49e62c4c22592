"""Makes docs/images/web.png: the web page in the middle of a puzzle. It needs Chromium."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

import knightstour as kt
from knightstour.web.server import running

ROOT = Path(__file__).resolve().parent.parent
STEPS_FILLED = 16


def main() -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from browser import chromium, find_chromium

    if not find_chromium():
        sys.exit("Put `chromium` on the PATH, or set KNIGHTSTOUR_CHROMIUM.")
    [puzzle] = kt.make_puzzles("8x8", difficulty="easy", seed=1)

    def listed(steps: Iterable[tuple[int, tuple[int, ...]]]) -> str:
        return ".".join(f"{step}:{puzzle.board.name(square)}" for step, square in steps)

    deduced = [(found.step, found.square) for found in kt.grade_puzzle(puzzle).deductions[:STEPS_FILLED]]
    with running(0) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 850}, device_scale_factor=1.5)
        page.goto(f"{address}#play?board=8x8&clues={listed(puzzle.clues.items())}&filled={listed(deduced)}")
        page.get_by_text("A tour is still possible").wait_for(timeout=300_000)
        page.keyboard.press("h")
        page.get_by_role("heading", name="Put ").wait_for(timeout=300_000)
        screenshot = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
    screenshot.save(ROOT / "docs/images/web.png", optimize=True)


if __name__ == "__main__":
    main()
