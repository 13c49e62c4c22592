"""Make the pictures under docs/images/ with the product itself: python scripts/make_pictures.py [NAME...]"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import knightstour as kt
from knightstour.api.classic import save_animation
from knightstour.api.inputs import make_request
from knightstour.api.output import render

IMAGES = Path(__file__).parent.parent / "docs" / "images"
PANEL = 440


def heart(side):
    x, y = np.meshgrid(np.linspace(-0.97, 0.97, side), np.linspace(1.12, -0.75, side))
    return kt.Board((side, side), holes=x**2 + (1.2 * y - 0.7 * np.abs(x) ** 0.7) ** 2 > 1)


def refusal(board, **options):
    try:
        kt.solve(board, **options)
    except kt.NoTour as proof:
        return proof
    raise AssertionError(f"{board} has a tour")


def strip(file, *things):
    """Pictures side by side with no words, in 256 colours to keep the file small."""
    sheet = Image.new("RGB", (PANEL * len(things), PANEL), "white")
    for place, thing in enumerate(things):
        panel = Image.open(io.BytesIO(render(thing, "png", title="", numbers=False, pixels=PANEL)))
        sheet.paste(panel, (place * PANEL + (PANEL - panel.width) // 2, (PANEL - panel.height) // 2))
    sheet.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(
        file, optimize=True
    )


def showcase(file):
    strip(
        file,
        kt.solve("42x42", closed=True),
        kt.solve(heart(28), closed=True),
        kt.solve("8x8", topology="torus", closed=True),
        refusal("7x7", closed=True),
    )


def animation(file, board, method, closed=False, pixels=420, **options):
    save_animation(make_request(board, closed=closed), method, file, pixels=pixels, **options)


PICTURES = {
    "tour.svg": lambda file: kt.draw(kt.solve("8x8", closed=True, seed=1), file),
    "showcase.png": showcase,
    "move-graph.svg": lambda file: kt.draw(kt.read_board("8x8"), file),
    "witness.svg": lambda file: kt.draw(refusal("4x8", closed=True), file),
    "mobius.svg": lambda file: kt.draw(kt.solve("5x7", topology="mobius", closed=True), file),
    "box.svg": lambda file: kt.draw(kt.solve("3x4x4", closed=True), file),
    "backtracking.gif": lambda file: animation(file, "3x4", "backtracking", seed=3),
    "warnsdorff.gif": lambda file: animation(file, "6x6", "warnsdorff"),
    "neural.gif": lambda file: animation(file, "8x8", "neural", seed=1, merge_loops=True),
    "blocks.gif": lambda file: animation(file, "12x18", "blocks", closed=True, pixels=720),
    "compare.svg": lambda file: kt.compare("6..30:4", trials=50, time_limit=0.5).save(file),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PICTURES:
        PICTURES[name](IMAGES / name)
        print(f"{name}: {(IMAGES / name).stat().st_size:,} bytes")
