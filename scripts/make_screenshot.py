"""Makes docs/images/web.png: the web page in the middle of a game. It needs Chromium."""

import io
import sys
from pathlib import Path

from PIL import Image

import knightstour as kt
from knightstour.web.server import running

ROOT = Path(__file__).resolve().parent.parent
MOVES_PLAYED = 34


def main() -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from browser import chromium, find_chromium

    if not find_chromium():
        sys.exit("Put `chromium` on the PATH, or set KNIGHTSTOUR_CHROMIUM.")
    tour = kt.solve("8x8", start="b1", method="warnsdorff", tie_break="centre")
    path = ".".join(map(tour.board.name, tour[:MOVES_PLAYED]))
    with running(0) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 770}, device_scale_factor=1.5)
        page.goto(f"{address}#play?board=8x8&path={path}")
        page.get_by_text("A tour is still possible").wait_for(timeout=300_000)
        page.keyboard.press("h")
        screenshot = Image.open(io.BytesIO(page.screenshot(animations="disabled")))
    screenshot.save(ROOT / "docs/images/web.png", optimize=True)


if __name__ == "__main__":
    main()
