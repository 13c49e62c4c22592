"""Each limit in the code stands in its own row of docs/limits.md."""

import importlib
import re
from pathlib import Path

import pytest

import knightstour as kt

PACKAGE = Path(kt.__file__).parent
PAGE = (Path(__file__).parent.parent / "docs/limits.md").read_text("utf-8")
UNITS = {"": 1, " MB": 10**6, " GB": 10**9, " MiB": 2**20, " x 10^18": 10**18}

# The first cell of each row, and the constants that its figures give, in order and without their MAX_.
# A dash is a figure that has no such constant.
ROWS = {
    "a plain rectangle, for the knight, king, queen, rook or wazir": "TOURED_SQUARES",
    "any other board, and `starts`": "GRAPH_SQUARES GRAPH_MOVES",
    "your own graph": "NETWORK_VERTICES NETWORK_EDGES MARKUP_CHARACTERS GRAPH6_CHARACTERS DOT_CHARACTERS "
    "DOT_NESTING",
    "sides of a box": "SIDES SYMMETRY_SIDES",
    "a piece": "LEAP DIRECTIONS",
    "clues in the middle of a tour": "CLUE_TABLE",
    "`path` and `holes` in `--json`": "JSON_PATH",
    "the squares of a reason": "WITNESS_SQUARES",
    "`--fewest`, `--most`": "BEST_SQUARES CROSSING_PAIRS PROOF_SQUARES",
    "a certificate": "PROOF_BYTES LITERALS MOVES -",
    "`count` and `list`": "COUNT_SQUARES SQUARES",
    "the sweep": "- ENDS",
    "`--memory`, `--threads`": "- THREADS",
    "`--sample`": "SAMPLES",
    "`--sample`, `--by-move` and `--by` with a symmetry, halves or clues in the middle": "LISTED_TOURS",
    "`--recurrence`, and `--mod` on a long strip": "STRIP_STATES STRIP_WORK EXACT_ORDER",
    "`--mod P`": "- MODULUS STEPPED_LENGTH",
    "`--estimate`, `--bounds`": "ESTIMATE_SQUARES BOUND_SQUARES",
    "`puzzle make`": "PUZZLE_SQUARES PUZZLES",
    "`puzzle grade`": "DEDUCTION_SQUARES",
    "a playable `.html` file": "PLAYABLE_CELLS",
    "verse": "TEXT_CHARACTERS TEXT_CELLS SEARCHED_SQUARES READINGS WORD_LENGTH VERSES",
    "a file": "FILE_BYTES LINES WORDS NESTING TOURS",
    "a grid": "CELLS MARKS",
    "a picture to read": "IMAGE_PIXELS",
    "a folder or zip to mark": "MARKED_FILES ZIP_DEPTH UNZIPPED_BYTES",
    "the last step at which a stuck path could be saved": "RESCUE_SQUARES",
    "faults": "LISTED_FAULTS FAULT_SQUARES",
    "crossings": "PAIRED_MOVES",
    "a picture": "PICTURE_SQUARES LAYERS",
    "PNG and GIF": "RASTER_SIDE_SQUARES - PIXELS",
    "GIF": "ANIMATED_SQUARES FRAMES",
    "`--numbers`; a notebook": "NUMBERED_SQUARES NOTEBOOK_SQUARES",
    "`--tone`": "TONED_SQUARES",
    "`solve --text`": "LETTERS",
    "a move graph": "DRAWN_MOVES",
    "a title, or rules": "TEXT",
    "a grid in the terminal": "TERMINAL_SQUARES",
    "backtracking and Warnsdorff": "CLASSIC_MOVES",
    "the network; events of `blocks`": "NEURONS LAYOUT_SQUARES",
    "`compare`": "COMPARED_BOARDS TRIALS",
    "`uncrossed`": "UNCROSSED_SQUARES UNCROSSED_DIRECTIONS",
    "a proof for `uncrossed`": "SQUARES_AHEAD MOVES_AHEAD STATES -",
    "`magic`": "MAGIC_SQUARES NARROWED_SQUARES MAGIC_TOURS",
    "a board that is shown whole": "web.PAGE_CELLS",
    "a window on a huge tour": "web.WINDOW_SIDE",
    "a run in Watch": "web.EVENTS web.EVENT_MOVES",
    "magic tours": "web.MAGIC_TOURS",
    "a request": "web.REQUEST_BYTES - web.UPLOAD_SECONDS",
    "time": "web.SEARCH_SECONDS web.EXHIBIT_SECONDS web.LOOKUP_SECONDS",
    "a job that overruns": "web.OVERRUN_SECONDS web.COMPILE_SECONDS web.JOB_BYTES",
    "at once": "web.SEARCHES web.LOOKUPS web.WAITING web.WAIT_SECONDS",
}
# These choose a default or a method, and users never meet them as limits.
NOT_REFUSALS = {
    *("CROSSING_WORK", "PORTS", "WIDTH", "LOG_SEARCH", "STEPS"),
    *("TERMINAL_WIDTH", "NUMBERED_BY_DEFAULT", "NUMBERED_BOX_BY_DEFAULT"),
}


@pytest.fixture(scope="module")
def limits():
    """A limit is a constant whose name begins with MAX_."""
    found = {}
    for file in PACKAGE.rglob("*.py"):
        parts = file.relative_to(PACKAGE).with_suffix("").parts
        for name in re.findall(r"^MAX_(\w+) =", file.read_text("utf-8"), re.MULTILINE):
            key = f"web.{name}" if parts[0] == "web" else name
            assert key not in found, f"two limits are called MAX_{name}"
            found[key] = getattr(importlib.import_module(".".join(["knightstour", *parts])), f"MAX_{name}")
    return found


def figures_in(row):
    limit_tables = PAGE[PAGE.index("## Boards") :]
    (cell,) = re.findall(rf"^\| {re.escape(row)} \| (.*) \|$", limit_tables, re.MULTILINE)
    figures = re.findall(r"\b([0-9]+(?:[,.][0-9]+)*)( MB| GB| MiB| x 10\^18|)", cell)
    return [float(number.replace(",", "")) * UNITS[unit] for number, unit in figures]


@pytest.mark.parametrize("row", ROWS)
def test_a_row_gives_the_figures_of_its_limits(row, limits):
    for name, figure in zip(ROWS[row].split(), figures_in(row), strict=True):
        assert name == "-" or figure == limits[name], name


def test_every_limit_has_a_row(limits):
    assert set(limits) - NOT_REFUSALS == set(" ".join(ROWS.values()).split()) - {"-"}
