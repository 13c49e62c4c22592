"""A board cannot check itself: however it is dressed or damaged, it is read as the clean one or refused."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

import knightstour as kt
from knightstour.api.inputs import make_request
from knightstour.model.request import Request

FAILING = Path(__file__).parents[1] / "data" / "failing"
TITLES = [
    "Sunday puzzle",
    "Puzzle",
    "Puzzle 12",
    "# my board",
    "Homework 3 - due Friday",
    "// by the window",
    "Page 1/1",
    "Set on 11/11/11",
    "Sheet 2 of 3",
    "Level 5",
    "Board A",
]
DAMAGE = ["#REF!", "l2", "1O", "oops", "q", "%", "n.a.", "3.5", "#DIV/0!", "?!"]


def random_board(rng):
    shape = rng.randint(4, 7), rng.randint(4, 7)
    squares = rng.sample(list(np.ndindex(shape)), 9)
    holes = squares[: rng.choice([0, 2, 3])]
    steps = rng.sample(range(3, shape[0] * shape[1] - 3), rng.choice([0, 3, 6]))
    return kt.Board(shape, holes=holes, clues=dict(zip(steps, squares[3:], strict=False)))


def written(board, rng):
    """The cells, and what parts them."""
    separator = rng.choice([",", ";", "\t", " ", " "] + [""] * (not board.clues))
    can_be_blank = separator.strip(" ") and (board.clues or board.holes is not None)
    square, hole = rng.choice(
        [(".", "#"), ("_", "#"), ("-", "#"), ("0", "-1")][: 4 if separator else 3]
        + [("", "#")] * 3 * bool(can_be_blank)
    )
    cells = np.where(board.mask(), square, hole).astype(object)
    for step, place in board.clues.items():
        cells[place] = str(step)
    return cells.tolist(), separator


def dressed(cells, separator, rng):
    if separator.strip(" "):  # A spreadsheet pads every line to the same width.
        left, right = rng.choice([0, 0, 1]), rng.choice([0, 0, 1])
        cells = [[""] * left + row + [""] * right for row in cells]
    padding = [""] * (len(cells[0]) - 1) if separator.strip(" ") else []
    above = [[rng.choice(TITLES), *padding]] * rng.randint(0, 1) + [["", *padding]] * rng.randint(0, 1)
    below = [["", *padding]] * rng.randint(0, 1) + [["Good luck", *padding]] * rng.randint(0, 1)
    if rng.random() < 0.2 and cells[0].count("") < 3:
        cells.insert(rng.randrange(1, len(cells)), ["", *padding])
    return above + cells + below


def damaged(cells, separator, rng):
    row = rng.choice([cells[0], cells[-1], rng.choice(cells)])
    place = rng.choice([0, rng.randrange(len(row))])
    row[place : place + 1] = rng.choice([[rng.choice(DAMAGE if separator else "q%!v")], []])
    return cells


def outcome(cells, separator, board):
    text = "\n".join(separator.join(row) for row in cells) + "\n"
    try:
        assert kt.read_board(text) == board, text
    except kt.InputError:
        return "refused"
    return "read"


@pytest.mark.parametrize(("change", "least_read"), [(None, 0.85), (dressed, 0.55), (damaged, 0)])
def test_a_board_is_read_as_the_clean_one_or_refused(change, least_read):
    outcomes = []
    for seed in range(600):
        rng = random.Random(seed)
        board = random_board(rng)
        cells, separator = written(board, rng)
        outcomes.append(outcome(change(cells, separator, rng) if change else cells, separator, board))
    assert outcomes.count("read") >= least_read * len(outcomes)


@pytest.mark.parametrize(
    "file", ["csv-title.csv", "csv-trailing-comma.csv", "csv-row-dropped.csv", "one-line.txt", "game-id.txt"]
)
def test_files_that_became_another_board(file):
    with pytest.raises(kt.InputError):
        kt.read_board(FAILING / file)


def test_a_size_line_settles_the_margins():
    board = kt.read_board("5x5\n" + (FAILING / "csv-title.csv").read_text())
    assert (board.shape, board.clues[12], board.clues[25]) == ((5, 5), (0, 1), (0, 4))


ROWS = ["...#", "....", "#...", "...."]
SPACED = "\n".join(map(" ".join, ROWS))
HOLED = kt.Board(4, holes=["d4", "a2"])
STARTED = HOLED.replace(clues={1: "a1"})


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        (f"Goal: visit every square\nRows: four\nHoles: 2\n{SPACED}", Request(HOLED)),
        (f"Block A1\n{SPACED}\n# = hole, . = square\nThe holes are d4 and a2", Request(HOLED)),
        (f"c1 c2 c3 c4\n{SPACED}", Request(HOLED)),
        ("4x4\nholes: d4 (2,0)", Request(HOLED)),
        ("4x4\nholes: (1,4) (3,1)\nstart: 4 1", Request(STARTED)),
        ("3p/4/p3/4\nstart: a1", Request(STARTED)),
        (f"{SPACED}\npiece: king\nclosed: yes", Request(HOLED, kt.Piece.parse("king"), True)),
        (f"topology: torus\n{SPACED}", Request(HOLED.replace(topology="torus"))),
        (json.dumps({"size": 4, "holes": [[0, 3], [2, 0]]}), Request(HOLED)),
        (json.dumps({"shape": [4, 4], "blocked": [[0, 3], [2, 0]], "start": [3, 0]}), Request(STARTED)),
        (json.dumps({"shape": [4, 4], "grid": ROWS, "start": "a1", "name": "Sunday"}), Request(STARTED)),
    ],
)
def test_what_stands_beside_a_board_is_obeyed(text, asked):
    assert make_request(f"{text}\n") == asked


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{SPACED}\n{line}"
            for line in ("The knight is on a1", "holes: b1 c", "clues: 5=b1", "# = square")
        ),
        *(f"{SPACED}\n{lines}" for lines in ("start: a1\nstart: b1", "4x4\n5x5", "holes: b1-b4")),
        f"first row: {SPACED}",
        f"{SPACED}   last row",
        "\n".join(ROWS) + " last row here",
        "3p/4/p3/4\n4/4/4/4",
        json.dumps({"board": ROWS, "lava": [[0, 1], [2, 1]]}),
        json.dumps(1 - np.eye(4, dtype=int), default=np.ndarray.tolist),
    ],
)
def test_what_cannot_be_obeyed_is_not_dropped(text):
    with pytest.raises(kt.InputError):
        kt.read_board(f"{text}\n")
