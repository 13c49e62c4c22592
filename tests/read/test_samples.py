"""Layouts that people use, each with what it must be read as."""

import csv
import itertools
import json
import re
from pathlib import Path

import numpy as np
import pytest
from texts import board_from_text, verify_text

import knightstour as kt
from knightstour.api.inputs import pose

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
INDEX = list(csv.DictReader((SAMPLES / "INDEX.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
GRID = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]
PATH = [[0, 0], [1, 2], [2, 0], [0, 1], [1, 3], [2, 1], [0, 2], [2, 3], [1, 1], [0, 3], [2, 2], [1, 0]]
NAMES = [f"{'abcd'[column]}{3 - row}" for row, column in PATH]


def rows_of(kind):
    return [
        pytest.param(row, id=row["file"])
        for row in INDEX
        if row["kind"] == kind and "reads" not in row["expected"]
    ]


@pytest.mark.parametrize("row", rows_of("tour"))
def test_sample_tours_get_their_verdicts(cli, row):
    outcome = cli("verify", SAMPLES / row["file"], "--json")
    assert outcome.json["shape"] == [int(row["rows"]), int(row["cols"])]
    assert outcome.json["valid"] == row["expected"].startswith("valid") == (outcome.code == 0)
    assert outcome.json["closed"] == row["expected"].endswith("closed")


@pytest.mark.parametrize("row", rows_of("board"))
def test_sample_boards_get_their_verdicts(cli, row):
    board = kt.read_board(SAMPLES / row["file"])
    assert board.shape == (int(row["rows"]), int(row["cols"]))
    assert f"{board.size} cells" in row["expected"]
    outcome = cli("solve", SAMPLES / row["file"])
    assert outcome.code == ("tour no" in row["expected"])
    assert f"{row['rows']} rows x {row['cols']} columns" in outcome.err
    assert cli("solve", SAMPLES / row["file"], "--closed").code == ("closed no" in row["expected"])


SAME_TOUR = [
    "3 4\n1 4 7 10\n12 9 2 5\n3 6 11 8",
    "3 4\n1 1\n\n1 4 7 10\n12 9 2 5\n3 6 11 8\n12",
    "Board 3 x 4\n1 4 7 10\n12 9 2 5\n3 6 11 8\nMoves: 11",
    "Enter n: 3\nStart: a3\n1 4 7 10\n12 9 2 5\n3 6 11 8",
    "Start 0 0\n1 4 7 10\n12 9 2 5\n3 6 11 8",
    "start 4 7 10\nend 9 2 5\n3 6 11 8",
    "♞ 4 7 10\n12 9 2 5\n3 6 11 8",
    "1 4 7 10\nK 9 2 5\n3 6 11 8",
    "S 3 6 9\nE 8 1 4\n2 5 10 7",
    "S1 4 7 10\n12E 9 2 5\n3 6 11 8",
    "| **1** | 4 | 7 | 10 |\n|---|---|---|---|\n| _12_ | 9 | 2 | 5 |\n| 3 | 6 | 11 | 8 |",
    "| | | | |\n|-|-|-|-|\n|1|4|7|10|\n|12|9|2|5|\n|3|6|11|8|",
    "```text\n1 4 7 10\n12 9 2 5\n3 6 11 8\n```",
    "Row 1: 1 4 7 10\nRow 2: 12 9 2 5\nRow 3: 3 6 11 8",
    "1: 1 4 7 10\n2: 12 9 2 5\n3: 3 6 11 8",
    ",0,1,2,3\n0,1,4,7,10\n1,12,9,2,5\n2,3,6,11,8",
    '"","V1","V2","V3","V4"\n"1",1,4,7,10\n"2",12,9,2,5\n"3",3,6,11,8',
    "r\\c 1 2 3 4\n1 1 4 7 10\n2 12 9 2 5\n3 3 6 11 8",
    "Column 1,Column 2,Column 3,Column 4\n1,4,7,10\n12,9,2,5\n3,6,11,8",
    "sep=;\nMy tour;;;;\n;;;;\n;1,0;4,0;7,0;10,0\n;12,0;9,0;2,0;5,0\n;3,0;6,0;11,0;8,0\n;;;;",
    "1,4,7,10,\n12,9,2,5,\n3,6,11,8,",
    "1\t\t4\t\t7\t\t10\n12\t\t9\t\t2\t\t5\n3\t\t6\t\t11\t\t8",
    "1 4 7 10\n\n12 9 2 5\n3 6 11 8",
    "1 4 7 10 / 12 9 2 5 / 3 6 11 8",
    "1 4 7 10 12 9 2 5 3 6 11 8",
    "***********\n1 4 7 10\n12 9 2 5\n3 6 11 8\n***********",
    "\x1b[1m1\x1b[0m\xa04 7 10\n١٢ 9 2 5\n３ 6 11 8",
    "3×4 Matrix{Int64}:\n  1  4   7  10\n 12  9   2   5\n  3  6  11   8",
    "tensor([[ 1,  4,  7, 10],\n        [12,  9,  2,  5],\n        [ 3,  6, 11,  8]])",
    "Solution 2 (from [0, 0]):\n[1, 4, 7, 10]\n[12, 9, 2, 5]\n[3, 6, 11, 8]",
    "\\begin{bmatrix}\\mathbf{1}&4&7&10\\\\12&9&2&5\\\\3&6&11&8\\end{bmatrix}",
    json.dumps({"n": 3, "board": GRID}),
    json.dumps({"result": {"grid": [list(map(str, row)) for row in GRID]}}),
    json.dumps({"path": PATH}),
    json.dumps({"moves": NAMES}),
    json.dumps(NAMES),
    json.dumps([{"row": row, "col": column} for row, column in PATH]),
    json.dumps([{"step": step, "row": row, "col": column} for step, (row, column) in enumerate(PATH, 1)]),
    "Tour from a3 to a2 (3x4):\n" + " ".join(NAMES) + "\nEnded on a2",
    "Path from a3: " + " ".join(NAMES),
    "Start at a3\n" + "\n".join(f"Move to {name}" for name in NAMES[1:]),
    " ".join(f"{step}.N{name}" for step, name in enumerate(NAMES, 1)),
    " ".join(f"N{origin}x{goal}" for origin, goal in itertools.pairwise(NAMES)),
    " ".join(origin + goal for origin, goal in itertools.pairwise(NAMES)),
    " ".join(f"N{name}".upper() for name in NAMES),
    "step,square\n" + "\n".join(f"{step},{name}" for step, name in enumerate(NAMES, 1)),
    "file,rank\n" + "\n".join(",".join(name) for name in NAMES),
    "row,col\n" + "\n".join(f"{row},{column}" for row, column in PATH),
    "column,row\n" + "\n".join(f"{column},{row}" for row, column in PATH),
    "3 4\n" + "\n".join(f"{row + 1} {column + 1}" for row, column in PATH),
    "12\n" + "\n".join(f"{row} {column}" for row, column in PATH),
    "\n".join(f"Move {step}: row {row}, column {column}" for step, (row, column) in enumerate(PATH)),
    "Start: (0, 0)\nPath: " + " ".join(str(tuple(square)) for square in PATH) + "\nEnd: (1, 0)",
    " ".join(f"{row} {column}" for row, column in PATH),
    " ".join(f"{row}-{column}" for row, column in PATH),
    " ".join(f"<{row},{column}>" for row, column in PATH),
    " ".join(f"[{row}][{column}]" for row, column in PATH),
    " ".join(f"R{row + 1}C{column + 1}" for row, column in PATH),
    " ".join(f"{row + 1}{column + 1}" for row, column in PATH),
    str(np.array(PATH)),
    "1 : 4 : 7 : 10\n12 : 9 : 2 : 5\n3 : 6 : 11 : 8",
    "************\n* 1 4 7 10 *\n* 12 9 2 5 *\n* 3 6 11 8 *\n************",
    "\n".join(f"{row + 1}. {NAMES[row]}   {row + 7}. {NAMES[row + 6]}" for row in range(6)),
    json.dumps({name: NAMES.index(name) + 1 for name in sorted(NAMES)}),
    "-".join(str(row * 4 + column + 1) for row, column in PATH),
    " [1]  1  7  9  2  8 10  3 12\n [9]  6  4 11  5",
]


@pytest.mark.parametrize("text", SAME_TOUR)
def test_one_tour_in_many_layouts(text):
    verdict = verify_text(text)
    assert verdict.valid, (verdict, verdict.reading)
    assert verdict.path.tolist() == PATH


@pytest.mark.parametrize(
    "source", [GRID, PATH, NAMES, np.array(GRID) - 1, np.array(GRID, float), np.array(PATH), np.ravel(GRID)]
)
def test_python_values(source):
    assert kt.verify(source).path.tolist() == PATH


def test_files_beyond_z_and_old_code_pages():
    tour = kt.solve("12x30")
    assert kt.verify("".join(map(tour.board.name, tour))).path.tolist() == tour.path().tolist()
    hebrew = " ".join(NAMES).translate(str.maketrans("abcd", "אבגד"))
    assert kt.verify(hebrew.encode("cp1255")).path.tolist() == PATH
    assert kt.verify(" ".join(NAMES).encode("utf-16-le")).path.tolist() == PATH


def test_steps_in_order_along_an_edge_are_not_labels():
    snake = "1 2 3 4\n8 7 6 5\n9 10 11 12"
    assert kt.verify(snake, piece="wazir").shape == (3, 4)
    assert kt.verify(f"1 2 3 4\n{snake}", piece="wazir").valid
    assert kt.verify(f"1 2 3 4\n{snake}", piece="wazir", labels=False).errors[0].kind == "repeated-number"


def test_a_doubtful_mark_gives_both_readings():
    file = SAMPLES / "wrong_dead_end_labelled.txt"
    verdict = kt.verify(file)
    assert "48 of 49" in str(verdict)
    assert [(other.flag, other.valid) for other in verdict.alternatives] == [("--hole=-", True)]
    assert "hole='-'" in verdict.reading
    assert kt.verify(file, hole="-").valid
    settled = kt.verify(file, board="7x7")
    assert "48 of 49" in str(settled)
    assert not settled.alternatives


@pytest.mark.parametrize("hole", [".", "-", "--", "0", "-1", "_", "None"])
def test_doubtful_marks_are_unvisited_until_they_are_named(hole):
    text = f"1 4 7\n6 {hole} 2\n3 8 5"
    verdict = kt.verify(text)
    assert [error.kind for error in verdict.errors] == ["unvisited"]
    assert ("hole", hole, True) in [
        (other.option, other.value, other.valid) for other in verdict.alternatives
    ]
    assert kt.verify(text, hole=hole).board.size == 8


def test_a_zero_used_twice_does_not_become_holes():
    verdict = kt.verify(SAMPLES / "wrong_duplicate_number.json")
    assert [(error.kind, error.step) for error in verdict.errors] == [
        ("repeated-number", 1),
        ("missing-number", 4),
    ]
    assert "written 3" in verdict.errors[1].text


@pytest.mark.parametrize("listed", [" ".join(NAMES), str([tuple(square) for square in PATH])])
def test_a_grid_and_the_list_beside_it_are_both_judged(listed):
    assert kt.verify(f"1 4 7 10\n12 9 2 5\n3 6 11 8\n{listed}").path.tolist() == PATH
    text = f"1 4 7 10\n12 9 5 2\n3 6 11 8\n\n{listed}"
    assert not kt.verify(text).valid
    assert kt.verify(text, layout="grid").errors[0].step == 2


def test_pairs_name_the_flag_when_their_order_matters():
    text = " ".join(f"({column},{row})" for row, column in PATH)
    assert [other.flag for other in kt.verify(text, end="1,0").alternatives] == ["--layout xy"]
    assert kt.verify(text, layout="xy").path.tolist() == PATH
    assert kt.verify(text, board="3x4").path.tolist() == PATH


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 4 7 10\n12 9 2o 5\n3 6 11 8", "'2o', on c2"),
        ("1 4 7 10\n12 9 2.5 5\n3 6 11 8", "'2.5'"),
        ("1 4 7 1O\n12 9 2 5\n3 6 11 8", "'1O'"),
        ("1 4 7 10\n12 9 5\n3 6 11 8", "line 2 has 3 cells"),
        (" ".join(NAMES * 2), "several tours"),
        ('{"format": "knightstour-tour", "version": 2, "shape": [3, 4], "path": [[0, 0]]}', "version 2"),
        ('{"format": "knightstour-tour", "version": 1, "shape": [3, 4], "path": [[0, 0], [1', "broken"),
        (str(np.arange(1, 2501).reshape(50, 50)), "save it whole"),
        ("step,x,y\nNaN,0,0\n2,2,1\n3,0,2\n4,1,0", "line 2"),
        ("1,4,7,10\n12,9,2,5\n#DIV/0!,6,11,8", "DIV"),
        ("no numbers here", "no step numbers"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(kt.InputError, match=re.escape(cause)):
        verify_text(text)


@pytest.mark.parametrize("format", ["txt", "csv", "json", "npy"])
@pytest.mark.parametrize(
    ("board", "options"),
    [
        ("6x5", {}),
        ("3x4x2", {}),
        ("2x2x3x4", {}),
        ("#....\n.....\n.....\n..#..\n.....", {"piece": "king"}),
        ("####\n....\n....\n....", {}),
        ("4x4", {"topology": "torus"}),
        ("1x5", {"piece": "rook"}),
        ("5x1", {"piece": "rook"}),
        ("1x1", {}),
    ],
)
def test_our_own_files_read_back(tmp_path, format, board, options):
    tour = kt.solve(board, **options)
    kt.save(tour, tmp_path / f"tour.{format}")
    verdict = kt.verify(tmp_path / f"tour.{format}", **({} if format == "json" else options))
    assert verdict.valid, (verdict, verdict.reading)
    assert verdict.path.tolist() == tour.path().tolist()
    assert verdict.board == tour.board


@pytest.mark.parametrize(
    "command",
    [
        "solve 8x8",
        "solve 6x6 --closed --json",
        "solve 3x4x4",
        "solve 12x12",
        "gallery beverley",
        "list 5x5 --limit 1",
    ],
)
def test_our_own_output_reads_back(cli, command):
    assert verify_text(cli(*command.split()).out).valid


CROSS = [[False, True, True, False], [True] * 4, [True] * 4, [False, True, True, True]]
SAME_BOARD = [
    "#..#\n....\n....\n#...",
    "4 4\n# . . #\n. . . .\n. . . .\n# . . .",
    "My board (4x4)\n\n-xx-\nxxxx\nxxxx\n-xxx\n",
    "rows: 4\ncols: 4\nX..X\n....\n....\nX...",
    "*..*\n....\n....\n*...",
    ".oo.\noooo\noooo\n.ooo",
    "XOOX\nOOOO\nOOOO\nXOOO",
    " ## \n####\n####\n ###",
    "  x x\nx x x x\nx x x x\n  x x x",
    "0,1,1,0\n1,1,1,1\n1,1,1,1\n0,1,1,1",
    "0 1 1 0\n1 1 1 1\n1 1 1 1\n0 1 1 1",
    "4\n0110\n1111\n1111\n0111",
    "-1 0 0 -1\n0 0 0 0\n0 0 0 0\n-1 0 0 0",
    ".. __ __ ..\n__ __ __ __\n__ __ __ __\n.. __ __ __",
    "#;;;#\n;;;\n;;;\n#;;;",
    ",1,1,\n1,1,1,1\n1,1,1,1\n,1,1,1",
    "■□□■\n□□□□\n□□□□\n■□□□",
    "⬛⬜⬜⬛\n⬜⬜⬜⬜\n⬜⬜⬜⬜\n⬛⬜⬜⬜",
    "+----+\n|#..#|\n|....|\n|....|\n|#...|\n+----+",
    "4 #..#\n3 ....\n2 ....\n1 #...\n  abcd",
    "  0 1 2 3\n0 # . . #\n1 . . . .\n2 . . . .\n3 # . . .",
    "+---+---+---+---+\n| # |   |   | # |\n|   |   |   |   |\n|   |   |   |   |\n| # |   |   |   |",
    "FALSE,TRUE,TRUE,FALSE\nTRUE,TRUE,TRUE,TRUE\nTRUE,TRUE,TRUE,TRUE\nFALSE,TRUE,TRUE,TRUE",
    "4x4\nholes: a4 d4 a1",
    "p2p/4/4/p3 w - - 0 1",
    '["#..#", "....", "....", "#..."]',
    json.dumps({"shape": [4, 4], "holes": [[0, 0], [0, 3], [3, 0]]}),
    json.dumps(CROSS),
    str(np.array(CROSS)),
    str(np.array(CROSS, float)),
]


@pytest.mark.parametrize("text", SAME_BOARD)
def test_one_board_in_many_layouts(text):
    board = board_from_text(text)
    assert board.mask().tolist() == CROSS
    assert not board.clues


@pytest.mark.parametrize(
    ("text", "size", "clues"),
    [
        ("S..#\n....\n...E", 11, {1: (0, 0), 11: (2, 3)}),
        (". . N .\n. . . .\n. . . .", 12, {1: (0, 2)}),
        ("..1.\n....\n....", 12, {1: (0, 2)}),
        ("1 . . 10\n. # . .\n. . . .", 11, {1: (0, 0), 10: (0, 3)}),
        ("1 0 0 10\n0 0 0 0\n0 0 0 8", 12, {1: (0, 0), 8: (2, 3), 10: (0, 3)}),
        ("01 __ __ 10\n__ __ __ __\n   __ __ __", 11, {1: (0, 0), 10: (0, 3)}),
        (",,,\n,10,,\n,,,", 12, {10: (1, 1)}),
        ("3x4\n,,,\n,9,,\n,,,", 12, {9: (1, 1)}),
        ("1 . .\n. . 2\n3 . .", 9, {1: (0, 0), 2: (1, 2), 3: (2, 0)}),
        ("|   | 4 |   |   |\n|   |   |   |   |\n| 3 |   |   |   |", 12, {3: (2, 0), 4: (0, 1)}),
        ("1     10\n12 9\n   6  8", 9, None),
        ("3 4\n0 1\n....\n....\n....", 12, {1: (0, 1)}),
        ("3 4\n....\n....\n....\n2 1", 12, {1: (2, 1)}),
        ("size 3x4\nstart: b3\n....\n....\n....", 12, {1: (0, 1)}),
        ("5\n0 0", 25, {1: (0, 0)}),
        ("8x8\ne4", 64, {1: (4, 4)}),
        ("2x2x3\n...\n...\n\n...\n.#.", 11, {}),
        ("Layer 1\n...\n...\nLayer 2\n...\n.#.", 11, {}),
        ("...\n\n...\n.#.", 8, {}),
        ("sep=,\n1,,,\n\n,,,\n,,,8", 12, {1: (0, 0), 8: (2, 3)}),
        ("xxxx\n----\nxxxx", 8, {}),
    ],
)
def test_starts_clues_and_size_lines(text, size, clues):
    if clues is None:
        with pytest.raises(kt.InputError, match="clue 12"):
            board_from_text(text)
        return
    board = board_from_text(text)
    assert (board.size, board.clues) == (size, clues)


def test_the_hole_can_be_named():
    posed = pose(SAMPLES / "board_hash_dot_cross.txt", hole=".")
    assert posed.board.size == 4
    assert "`.` is a hole" in posed.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5 6\n....\n....\n....\n....\n....", "size line says 5x6"),
        ("2 . .\n. 2 .", "clue 2 more than once"),
        ("###\n###", "only holes"),
        ("1,,,\n,,inf,\n,,,9", "inf"),
        (",,,\n,9,,\n,,,", "may be 3x4, or 3x3"),
        ("...\n...\n\n...\n.#.", "may be 2x2x3 or 4x3"),
        ("....\n..o.\n....", "only once"),
        ("1,,,\n,NaN,,\n,,,8", "only once"),
        ("#...\n..x.\n....", "cannot tell squares from holes"),
        ("□■□■\n■□■□\n□■□■", "colours"),
        ("....\nabcq\n....", "line 2"),
        ("8/8/7/8/8", "differ in length"),
        ("S . .\n. 1 .", "more than one start"),
        ("S . .\n. S .", "more than one start"),
        ("....\n...\n....", "row 2 has 3 cells"),
        ("Dear reader,\nthis is a letter.", "no rows"),
    ],
)
def test_bad_boards_are_refused_with_their_cause(text, cause):
    with pytest.raises(kt.InputError, match=cause):
        board_from_text(text)


def test_text_entry_points_never_open_a_file(monkeypatch):
    monkeypatch.chdir(SAMPLES)  # A full path could hold a folder named like a square.
    with pytest.raises(kt.InputError):
        verify_text("tour_plain.txt")
    with pytest.raises(kt.InputError):
        board_from_text("board_x_dash.txt")
