"""Make the pictures under docs/images/ with the product itself: python scripts/make_pictures.py [NAME...]

The page of a book needs Poppler's pdftoppm.
"""

import io
import itertools
import subprocess
import sys
from pathlib import Path

import motifs
import networkx
import numpy as np
import resvg_py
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
    tours = kt.solve(text="Tour", size=130, closed=True, fewest="crossings", time_limit=SEARCH_SECONDS)
    artwork(file, tours, 1400, 8, background=NIGHT, colour=IVORY, stroke=0.17)


def logo(file):
    """The colours repeat after half of the loop, so they turn with it."""
    arms = motifs.whirl(68)
    board = kt.Board(arms.shape, holes=~arms)
    tour = kt.solve(board, symmetry="eulerian", fewest="crossings", time_limit=SEARCH_SECONDS)
    artwork(file, tour, 760, 32, background=NIGHT, colour="ffd166 ef476f ffd166 ef476f ffd166", stroke=0.2)


def portrait(file):
    tour = kt.solve("100x80", closed=True, hatch=True)
    artwork(file, tour, 1000, 8, background=NIGHT, colour=IVORY, tone=motifs.chess_knight())


def pen(file):
    """The top of an A3 plotter file, as a white pen would draw it."""
    tour = kt.solve("100x80", closed=True, hatch=True)
    svg = kt.draw(tour, plotter=True, width="267mm", tone=motifs.chess_knight(), background=NIGHT)
    sheet = Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg, width=2600, dpi=96, background=NIGHT)))
    head = sheet.convert("RGB").crop((0, 0, 2000, 1800)).reduce(2)
    head.quantize(4, kmeans=2, dither=Image.Dither.NONE).save(file, optimize=True)


def hexagon(file):
    """The knight of hexagonal chess goes one, two and three cells along the three axes."""
    cells = [(q, r) for q in range(-3, 4) for r in range(-3, 4) if abs(q + r) <= 3]
    board = networkx.Graph()
    board.add_nodes_from(((q, r), {"pos": (q + r / 2, r * 3**0.5 / 2)}) for q, r in cells)
    for (q, r), (s, t) in itertools.combinations(cells, 2):
        if sorted(map(abs, (q - s, r - t, q + r - s - t))) == [1, 2, 3]:
            board.add_edge((q, r), (s, t))
    kt.draw(kt.solve(board, closed=True), file)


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
    "pen.png": pen,
    "hexagon.svg": hexagon,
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
