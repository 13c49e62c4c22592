"""Make the pictures under docs/images/ with the product itself: python scripts/make_pictures.py [NAME...]

The page of a book needs Poppler's pdftoppm.
"""

import io
import subprocess
import sys
from pathlib import Path

import motifs
import numpy as np
from PIL import Image

import knightstour as kt
from knightstour.api.output import render

IMAGES = Path(__file__).parent.parent / "docs" / "images"
NIGHT, IVORY = "#0e1626", "#f6e7c1"
SEARCH_SECONDS = 90


def refusal(board, **options):
    try:
        kt.solve(board, **options)
    except kt.NoTour as proof:
        return proof
    raise AssertionError(f"{board} has a tour")


def animation(file, board, method, closed=False, pixels=420, **options):
    kt.save(kt.watch(board, method, closed=closed, **options), file, pixels=pixels)


def artwork(file, tours, pixels, shades, **style):
    """Drawn large and reduced, for even lines, and saved in a few shades to keep the file small."""
    large = Image.open(io.BytesIO(render(tours, "png", style="line", pixels=2 * pixels, **style)))
    large.reduce(2).quantize(shades, kmeans=2, dither=Image.Dither.NONE).save(file, optimize=True)


def word(file):
    board = kt.read_board(motifs.word("Tour"), size=130)
    tours = kt.solve(board, closed=True, parts=True, trim=True, fewest="crossings", time_limit=SEARCH_SECONDS)
    artwork(file, tours, 1400, 8, background=NIGHT, colour=IVORY, stroke=0.17)


def logo(file):
    """The colours repeat after half of the loop, so they turn with it."""
    arms = motifs.whirl(68)
    board = kt.Board(arms.shape, holes=~arms)
    tour = kt.solve(board, symmetry="eulerian", fewest="crossings", time_limit=SEARCH_SECONDS)
    artwork(file, tour, 760, 32, background=NIGHT, colour="ffd166 ef476f ffd166 ef476f ffd166", stroke=0.2)


def portrait(file):
    """Away from the edges only one slope is allowed, so the lines run side by side, as in an engraving."""
    inner = [(row, column) for row in range(6, 92) for column in range(8, 72)]
    slopes = ((2, 1), (1, 2), (1, -2))
    others = [
        ((row, column), (row + down, column + right)) for row, column in inner for down, right in slopes
    ]
    tour = kt.solve("100x80", closed=True, forbid=others, fewest="turns", time_limit=SEARCH_SECONDS)
    artwork(file, tour, 1000, 8, background=NIGHT, colour=IVORY, tone=motifs.chess_knight())


def book(file):
    """The title, a lesson, a section's opening and its puzzles."""
    sets = [kt.make_puzzles("6x6", 8, "easy"), kt.make_puzzles("7x7", 8, piece="king", hole="a1 a7 g1 g7 d4")]
    pdf = render(sets, "pdf", paper="6x9in", title="Journeys")
    pages = []
    for number in ("1", "4", "11", "12"):
        command = ["pdftoppm", "-png", "-gray", "-r", "180", "-f", number, "-singlefile", "-"]
        page = Image.open(
            io.BytesIO(subprocess.run(command, input=pdf, capture_output=True, check=True).stdout)
        )
        pages.append(np.pad(np.asarray(page.convert("L").reduce(3)), 8, constant_values=208))
    Image.fromarray(np.hstack(pages)).quantize(16, Image.Quantize.MAXCOVERAGE).save(file, optimize=True)


PICTURES = {
    "word.png": word,
    "logo.png": logo,
    "portrait.png": portrait,
    "book.png": book,
    "tour.svg": lambda file: kt.draw(kt.solve("8x8", closed=True, seed=1), file),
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
