"""Input that invites a false verdict, in many forms. The files in data/misread are model-made."""

import itertools
import json
import random
from pathlib import Path

import brute
import layouts
import numpy as np
import pytest
from texts import board_from_text, verify_text

import knightstour as kt
from knightstour.api.inputs import played_squares

MISREAD = Path(__file__).parents[1] / "data" / "misread"
LOOP = [tuple(square) for square in kt.solve("5x6", closed=True).path().tolist()]
OPEN = [tuple(square) for square in kt.solve("5x5", start="4,4").path().tolist()]
GRID = kt.verify(OPEN).tour.grid()


def index(square, base=0, columns=6):
    return square[0] * columns + square[1] + base


def name(square, rows=5):
    return f"{'abcdefgh'[square[1]]}{rows - square[0]}"


def moves_of(path, closed=True):
    return list(itertools.pairwise([*path, *path[:closed]]))


def line_of(path, closed=True):
    return {frozenset(map(tuple, move)) for move in moves_of(list(map(tuple, path)), closed)}


def rows_text(rows, separator=" "):
    return "\n".join(separator.join(map(str, row)) for row in rows)


@pytest.mark.parametrize(
    ("file", "code", "words"),
    [
        ("stuck_empty_cells.csv", 1, "stops after 23 of 25"),
        ("stuck_empty_cells.csv", 1, "--hole blank"),
        ("first_pair_on_a_title.txt", 0, "an open knight's tour of the 5x5 board"),
        ("nested_variations.pgn", 0, "of the 8x8 board from a1 to c2"),
        ("table_with_classes.html", 0, "a closed knight's tour of the 6x6 board"),
        ("decorated_first_step.txt", 0, "an open knight's tour of the 5x5 board from a1"),
        ("row_and_column_totals.csv", 0, "5 rows x 5 columns, steps from 1, totals left out"),
        ("successors.txt", 0, "a closed knight's tour of the 6x6 board"),
        ("unordered_moves.txt", 0, "a closed knight's tour of the 6x6 board"),
    ],
)
def test_tours_that_were_misread(cli, file, code, words):
    outcome = cli("verify", MISREAD / file)
    assert (outcome.code, words in outcome.out) == (code, True), outcome.out


def test_boards_and_played_paths_that_were_misread(cli):
    for path in (MISREAD / "first_pair_like_a_size.txt", "[[4,4],[2,3],[1,1],[3,0]]"):
        assert cli("solve", "5x5", "--path", path, "--json").json["path"][:4] == [
            [4, 4],
            [2, 3],
            [1, 1],
            [3, 0],
        ]
    dashed = kt.read_board(MISREAD / "dashes_for_holes.txt")
    assert (dashed.size, dashed.clues) == (24, {1: (3, 0)})
    facts = kt.read_board(MISREAD / "board_as_facts.lp")
    assert (facts.shape, np.argwhere(facts.holes).tolist()) == ((8, 8), [[2, 3], [3, 3], [5, 1], [6, 1]])


def random_walk(shape, rng, steps=None):
    graph = brute.moves(shape)
    path = [rng.choice([square for square in graph if graph[square]])]
    while len(path) != steps and (onward := [square for square in graph[path[-1]] if square not in path]):
        path.append(rng.choice(onward))
    return path


def stuck_path(rng):
    """A walk to a dead end, or a tour without its last steps."""
    shape = rng.choice([(4, 5), (5, 5), (5, 6), (6, 6), (8, 8)])
    if rng.random() < 0.5:
        return shape, list(kt.solve(shape, seed=rng.randrange(50)))[: -rng.randint(1, 4)]
    while not 12 < len(path := random_walk(shape, rng)) < shape[0] * shape[1]:
        pass
    return shape, path


def check_stuck_path(rng):
    shape, path = stuck_path(rng)
    if rng.random() < 0.25:
        text = layouts.list_text(path, shape, rng)
    else:
        grid = np.zeros(shape, int)
        grid[tuple(np.array(path).T)] = range(1, len(path) + 1)
        gap = rng.choice(
            ["", "", ".", "..", "-", "--", "_", "?", "0", "00", "-1", "None", "NaN", "·", "o", "□"]
        )
        if gap in ("0", "00") and grid.size - len(path) == 1:
            return  # A lone 0 may be the first step of a whole tour.
        text = layouts.grid_text(grid, 1 if gap in ("0", "00") else rng.randint(0, 1), rng, gap)
    try:
        verdict = kt.verify(data := layouts.framed(text, shape, rng))
    except kt.InputError:
        assert len(path) < 0.7 * shape[0] * shape[1], data  # Too little may be left to show the layout.
        return
    assert not verdict.valid, (data, verdict.reading)
    if verdict.shape == shape:
        assert [error.kind for error in verdict.errors] == ["unvisited"], (data, verdict.reading)


def test_a_stuck_path_is_never_valid():
    for seed in range(200):
        check_stuck_path(random.Random(seed))


def test_empty_rows_and_columns_between_bars_are_unvisited():
    rows = [[1, 4, 7, 10, ""], [12, 9, 2, 5, ""], [3, 6, 11, 8, ""], [""] * 5]
    barred = "\n".join(f"| {rows_text([row], ' | ')} |" for row in rows)
    for text in (barred, "".join(f"<tr><td>{rows_text([row], '<td>')}" for row in rows)):
        assert "12 of 20" in str(verify_text(text))


def check_partial_path(rng):
    shape = rng.choice([(3, 4), (4, 4), (5, 5), (5, 6), (8, 8), (3, 3, 4), (4, 4, 4)])
    path = random_walk(shape, rng, rng.choice([1, 2, 3, 4, 5, 6, 8, 12, 20]))
    lists = [list(square) for square in path]
    joined = [",".join(map(str, square)) for square in path]
    values = [path, lists, np.array(path), joined]
    texts = [str(path), json.dumps(lists), rows_text(path), rows_text(path, ","), " -> ".join(map(str, path))]
    board = kt.Board(shape)
    for source in [*values, *(f"{text}\n" for text in texts)]:
        assert kt.verify(source, board=board).path.tolist() == lists, (source, shape)
        assert [board.square(square) for square in played_squares(source, board)] == path, (source, shape)
    if len(shape) == 2:
        assert kt.verify(path).path.tolist() == lists, path


def test_a_partial_path_is_read_back_whole():
    for seed in range(40):
        check_partial_path(random.Random(seed))


PAIRS = [f"({row}, {column})" for row, column in OPEN]
INDICES = [index(square, 1, 5) for square in OPEN]
SAME_PATH = [
    "Tour: " + " ".join(PAIRS),
    "Solution 1 found after 120 calls: " + ", ".join(PAIRS) + " (25 squares, 0.02 s)",
    "Start " + " -> ".join(PAIRS) + " end",
    "Path: " + "\n".join(PAIRS),
    "Tour 1 " + " ".join(PAIRS),
    "TOUR 1\n" + rows_text(zip(np.array(INDICES) - 1)) + "\nEND 25",
    f"Start: {PAIRS[0]}\n" + "\n".join(f"Move {step}: {pair}" for step, pair in enumerate(PAIRS[1:], 1)),
    "\n".join(f"Step {step}/25: {pair}" for step, pair in enumerate(PAIRS, 1)) + " done!",
    "\n".join([f"{PAIRS[0]} start", *PAIRS[1:-1], f"{PAIRS[-1]} end"]),
    "Right [" + ",".join(f"Pos {row} {column}" for row, column in OPEN) + "]",
    "Ok([" + ", ".join(f"Square(row={row}, col={column})" for row, column in OPEN) + "])",
    "List(" + ", ".join(PAIRS) + ")",
    "deque([" + ", ".join(PAIRS) + "], maxlen=25)",
    "Path = [" + ",".join(f"{row + 1}/{column + 1}" for row, column in OPEN) + "].",
    "[" + " ".join(f"{{{row} {column}}}" for row, column in OPEN) + "]",
    "Dana Levi, 2024-03-05 12:30:00\n" + rows_text(OPEN),
    "x,y\n" + rows_text([square[::-1] for square in OPEN], ","),
    "X;Y\n" + rows_text([square[::-1] for square in OPEN], ";"),
    '"y","x"\n' + rows_text(OPEN, ","),
    "step\tx\ty\n" + rows_text([(step, column, row) for step, (row, column) in enumerate(OPEN)], "\t"),
    ",x,y\n" + rows_text([(step, column, row) for step, (row, column) in enumerate(OPEN)], ","),
    "| x | y |\n|---|---|\n" + "\n".join(f"| {column} | {row} |" for row, column in OPEN),
    "5 5\n4 4\n" + rows_text(OPEN),
    "25\n" + rows_text(OPEN) + "\n-1 -1",
    " ".join(f"visit({row + 1},{column + 1},{GRID[row, column]})" for row, column in sorted(OPEN)),
    str({square: int(GRID[square]) for square in sorted(OPEN)}),
    json.dumps({f"{row},{column}": int(GRID[row, column]) for row, column in sorted(OPEN)}),
    "NAME : k5.tour\nTYPE : TOUR\nDIMENSION : 25\nTOUR_SECTION\n" + rows_text(zip(INDICES)) + "\n-1\nEOF",
    "25\n" + rows_text([np.array(INDICES[at : at + 10]) - 1 for at in range(0, 25, 10)]),
    "s FOUND\nv " + " ".join(map(str, INDICES)) + " 0",
    "BEGIN\n" + " ".join(map(str, INDICES)) + " -1\nEND",
    "Route for vehicle 0:\n " + " -> ".join(map(str, INDICES)) + "\nDistance of the route: 24",
    " ".join(f"v{number}" for number in INDICES),
    "<ol class='c1'>"
    + "".join(f'<li id="s{at}">{name(square)}</li>' for at, square in enumerate(OPEN))
    + "</ol>",
    "\n".join(f"Move {step} of 25: {name(square)}" for step, square in enumerate(OPEN, 1)),
    f"1. {name(OPEN[0])} (start)\n"
    + "\n".join(f"{at}. {name(square)}" for at, square in enumerate(OPEN[1:], 2)),
    "1. Ne1 {not (2. Na1} "
    + " ".join(f"{at}. N{name(to)} ({at}. Nb2 (Na5))" for at, to in enumerate(OPEN[1:], 2)),
]


def decorated(form, separator):
    cells = [[form.format(step) if step == 1 else step for step in row] for row in GRID.tolist()]
    return rows_text(cells, separator)


DECORATIONS = [
    "-{}-",
    "--{}--",
    "={}=",
    "~{}~",
    "**{}**",
    "->{}",
    "{}<-",
    "#{}",
    "{}st",
    "S={}",
    "K{}",
    "♞{}",
    "{}(S)",
    "start:{}",
    "|{}|",
    "'{}'",
    "«{}»",
]
SAME_PATH += [decorated(form, separator) for form in DECORATIONS for separator in (" ", ", ")]
SAME_PATH += [decorated(form, " ") for form in ("- {} -", "* {}*", "{} (start)", "[ {}]")]


def with_totals(right=True, below=True, corner=True, words=False, separator=",", first=False):
    rows = [[*row, sum(row)] if right else row for row in GRID.tolist()]
    rows += [[*GRID.sum(axis=0), *[corner] * (right and corner is not None)]] if below else []
    if first:
        rows = [row[-1:] + row[:-1] for row in rows[-1:] + rows[:-1]]
    if words:
        rows = [
            ["", *"abcde", "Sum"],
            *([label, *row] for label, row in zip([*"54321", "Sum"], rows, strict=True)),
        ]
    return rows_text(rows, separator)


SAME_PATH += [
    with_totals(right, below, corner, separator=separator)
    for right, below in ((True, True), (True, False), (False, True))
    for corner in (325, None, int(GRID.trace()))[: 3 if right and below else 1]
    for separator in (",", " ", " | ")
]
SAME_PATH += [
    with_totals(corner=325, words=True),
    with_totals(corner=325, first=True),
    "\n".join(f"{rows_text([row])} | {sum(row)}" for row in GRID)
    + "\n"
    + "-" * 20
    + "\n"
    + rows_text([GRID.sum(0)]),
    "\n".join(f"{rows_text([row])} = {sum(row)}" for row in GRID) + "\n" + rows_text([GRID.sum(0)]),
    "\n".join(f"{rows_text([row])}  (sum {sum(row)})" for row in GRID),
    "<!DOCTYPE html><html><head><title>Tour a1</title>"
    + "<style>td.c1 {width: 40px}</style>"
    + "</head><body><h1>5x5</h1>"
    + '<table border="1"><!-- <td>9</td> -->'
    + "".join(
        "<TR>" + "".join(f"<td id=e{step} title='a1 > b3'>\n<b>{step}</b></td>" for step in row)
        for row in GRID
    )
    + "</table><script>var a1 = 3;</script></body></html>",
    "\n".join(
        "<div>" + "".join(f'<span class="c{step}">{step}</span>' for step in row) + "</div>" for row in GRID
    ),
]


@pytest.mark.parametrize("text", SAME_PATH, ids=range(len(SAME_PATH)))
def test_one_path_however_it_is_dressed(text):
    for board in (None, "5x5"):
        verdict = verify_text(text, board=board)
        assert verdict.valid, (text, verdict, verdict.reading)
        assert verdict.path.tolist() == [list(square) for square in OPEN], (text, verdict.reading)


def solver_outputs(moves, rng):
    """What constraint and graph solvers print for these moves on 5x6."""
    after = [index(dict(moves)[square]) for square in sorted(dict(moves))]
    shuffled = rng.sample(moves, len(moves))
    undirected = sorted(tuple(sorted(move)) for move in moves)
    edges = [(index(origin), index(goal)) for origin, goal in undirected]
    return [
        str(after),
        f"next = array1d(1..30, {[goal + 1 for goal in after]});\n----------\n==========",
        rows_text(np.reshape(after, (5, 6)) + 1),
        str(dict(enumerate(after))),
        json.dumps(dict(enumerate(after))),
        json.dumps({"status": "OPTIMAL", "succ": after}),
        "\n".join(f"next[{origin}] = {goal}" for origin, goal in enumerate(after)),
        "\n".join(f"x_{index(origin)}_{index(goal)} 1.0" for origin, goal in shuffled),
        "Answer: 1\nsize(6) "
        + " ".join(f"move({a + 1},{b + 1},{c + 1},{d + 1})" for (a, b), (c, d) in shuffled)
        + "\nSATISFIABLE\n\nModels : 1+\nTime : 0.012s (Solving: 0.00s 1st Model: 0.00s)",
        "\n".join(f"{origin} -> {goal}" for origin, goal in shuffled),
        str(dict(sorted(moves))),
        str(undirected),
        str(edges),
        str(sorted(edges + [edge[::-1] for edge in edges])),
        "p edge 30 30\n" + "\n".join(f"e {one + 1} {other + 1}" for one, other in edges),
        "graph G {\n" + "\n".join(f"  {one} -- {other};" for one, other in edges) + "\n}",
        " ".join(f"{name(origin)}-{name(goal)}" for origin, goal in shuffled),
        json.dumps({name(origin): name(goal) for origin, goal in sorted(moves)}),
        str([goal for _, goal in sorted(moves)]),
        rows_text(np.reshape([name(goal) for _, goal in sorted(moves)], (5, 6))),
    ]


@pytest.mark.parametrize("form", range(20))
def test_what_solvers_print(form):
    text = solver_outputs(moves_of(LOOP), random.Random(1))[form]
    for board in (None, "5x6"):
        verdict = verify_text(text, board=board, closed=True, start="c3")
        assert verdict.valid, (text, verdict, verdict.reading)
        assert line_of(verdict.path.tolist()) == line_of(LOOP)


@pytest.mark.parametrize("form", range(20))
def test_two_loops_are_not_a_tour(form):
    graph = brute.moves((5, 6))
    cut = next(
        (one, other)
        for one, other in itertools.combinations(range(29), 2)
        if other - one > 3 and LOOP[other + 1] in graph[LOOP[one]] and LOOP[one + 1] in graph[LOOP[other]]
    )
    inner, outer = LOOP[cut[0] + 1 : cut[1] + 1], LOOP[: cut[0] + 1] + LOOP[cut[1] + 1 :]
    verdict = verify_text(solver_outputs(moves_of(inner) + moves_of(outer), random.Random(1))[form])
    assert [error.kind for error in verdict.errors] == ["broken-chain"], verdict.reading
    assert "2 separate pieces" in verdict.errors[0].text


@pytest.mark.parametrize("end", [-1, "itself", 25, "extra"])
def test_successors_of_an_open_tour(end):
    indices = [number - 1 for number in INDICES]
    after = dict(itertools.pairwise([*indices, {"itself": indices[-1], "extra": 25}.get(end, end)]))
    listed = [after[square] for square in range(25)] + indices[: end == "extra"]
    assert verify_text(str(listed)).path.tolist() == [list(square) for square in OPEN]


def test_a_spare_move_is_a_fault():
    graph = brute.moves((5, 5))
    spare = next(square for square in graph[OPEN[-1]] if square != OPEN[-2])
    assert not verify_text(str(sorted([*moves_of(OPEN, False), (OPEN[-1], spare)]))).valid


@pytest.mark.parametrize(
    "text",
    [
        rows_text(np.random.default_rng(1).permutation(64).reshape(8, 8) + 1),
        str(np.random.default_rng(2).permutation(36).tolist()),
        " ".join(map(name, random.Random(3).sample(OPEN, 25))),
        str(random.Random(4).sample(OPEN, 25)),
        "2021 93\n2022 71\n2023 93\n2022 71",
        "Sorry, I could not find my way back from a6 to a2.",
        "I tried for 3 hours, from 9 to 12, and gave up.",
        " ".join(PAIRS[:10]) + " (1, 2, 3) " + " ".join(PAIRS[10:]),
    ],
)
def test_what_no_reading_fits_gets_no_verdict(cli, tmp_path, text):
    (tmp_path / "tour.txt").write_text(text)
    outcome = cli("verify", tmp_path / "tour.txt")
    assert (outcome.code, "layout was not understood" in outcome.err) == (2, True), outcome


def test_a_list_for_another_board():
    for text in (str(LOOP), " ".join(map(name, LOOP)), str(list(map(index, LOOP)))):
        assert verify_text(text, board="3x4").errors[0].kind == "wrong-board"


def test_typed_values_are_never_guessed_to_be_moves():
    edges = sorted((index(origin), index(goal)) for origin, goal in moves_of(LOOP))
    verdict = kt.verify(edges)
    assert not verdict.valid and [other.value for other in verdict.alternatives] == ["moves"]
    assert kt.verify(edges, layout="moves").valid


def test_a_named_layout_is_judged_as_it_stands():
    assert verify_text(rows_text(np.arange(1, 26).reshape(5, 5)), layout="grid").error_count == 24


def test_a_caption_never_finishes_a_path():
    names = " ".join(map(name, OPEN[:-1]))
    for caption in (
        "Unvisited: {}",
        "Finished without {}",
        "{} was never reached",
        "Last missing square: {}",
    ):
        verdict = verify_text(f"{names}\n{caption.format(name(OPEN[-1]))}")
        assert not verdict.valid and "line 2 skipped" in verdict.reading


def test_one_mistyped_number_is_traced_to_its_square():
    rng = random.Random(5)
    for _ in range(80):
        grid, lost = GRID.copy(), rng.randint(1, 25)
        grid[OPEN[lost - 1]] = rng.choice([number for number in (*range(1, 26), 52) if number != lost])
        errors = verify_text(rows_text(grid)).errors
        named = {square for error in errors for square in error.squares}
        assert OPEN[lost - 1] in named
        assert len(named) == 2 or name(OPEN[lost - 1]) in errors[0].text
        for square in named:  # The twin is named only if it could as well be the mistake.
            mended = grid.copy()
            mended[square] = lost
            assert kt.verify(mended).valid, (grid, errors)


def test_wrapping_is_blamed_only_if_it_explains_every_bad_move():
    for one, other in itertools.combinations(range(25), 2):
        path = OPEN.copy()
        path[one], path[other] = path[other], path[one]
        assert not any("wraps" in error.text for error in kt.verify(path).errors)
    assert "wraps" not in kt.verify("a1 b3 h4 h5", board=8).errors[0].text
    for topology in ("cylinder", "mobius"):
        errors = verify_text(rows_text(kt.solve(6, topology=topology, seed=1).grid())).errors
        assert errors and all(topology in error.text for error in errors)


def test_no_verdict_rests_on_taking_zeros_for_holes(tmp_path):
    stuck, file = np.where(GRID > 22, 0, GRID), tmp_path / "tour.npy"
    for dtype in ("<i8", float):
        np.save(file, stuck.astype(dtype))
        assert not kt.verify(file).valid
    np.save(file, stuck.astype("<i4"))  # As the release saved a tour with holes.
    with pytest.raises(kt.InputError) as refusal:
        kt.verify(file)
    assert [advice.value for advice in refusal.value.advice] == ["0", "none"]
    assert kt.verify(file, hole="0").valid and not kt.verify(file, hole="none").valid
    kt.draw(file, tmp_path / "tour.svg")
    kt.save(kt.verify(file, hole="0").tour, file)
    assert kt.verify(file).valid and np.array_equal(np.load(file), stuck)


def test_blank_space_round_a_symmetric_figure_is_holes():
    mask = np.ones((7, 7), bool)
    mask[np.ix_([0, 1, 5, 6], [0, 1, 5, 6])] = False
    cells = [[f"{step or '':>2}" for step in row] for row in kt.solve(mask, piece="king").grid()]
    assert verify_text(rows_text(cells), piece="king").valid
    assert not verify_text(rows_text(cells, ","), piece="king").valid


@pytest.mark.parametrize(
    "text",
    [
        "-00-\n0000\n0-00\n-0--",
        "My board\n\n-11-\n1111\n1-11\n-1--\n",
        "4 4\n-oo-\noooo\no-oo\n-o--",
        "- x x -\nx x x x\nx - x x\n- x - -",
        "size(4). forbidden(1,1). forbidden(1,4). forbidden(3,2). forbidden(4,1). forbidden(4,3..4).",
        "% holes\n#const n=4.\nsize(n).\nhole(0,0;0,3;2,1;3,0;3,2;3,3).",
        "cell(1,2..3). cell(2,1..4). cell(3,1). cell(3,3..4). cell(4,2).",
        "rows(4).\ncols(4).\n"
        + "\n".join(f"blocked({at})." for at in ["1,1", "1,4", "3,2", "4,1", "4,3", "4,4"]),
    ],
)
def test_boards_in_dashes_and_in_facts(text):
    mask = [[0, 1, 1, 0], [1, 1, 1, 1], [1, 0, 1, 1], [0, 1, 0, 0]]
    assert board_from_text(text).mask().astype(int).tolist() == mask


def test_facts_give_rules_and_none_is_ignored():
    board = board_from_text("size(5). start(1,1). givenmove(1,1,2,3).")
    assert (board.clues, board.required) == ({1: (0, 0)}, (((0, 0), (1, 2)),))
    for text, cause in (("size(5). colour(1,1).", "colour"), ("size(5). hole(6,1).", "off the board")):
        with pytest.raises(kt.InputError, match=cause):
            board_from_text(text)


def test_one_square_amid_words_is_no_tour():
    with pytest.raises(kt.InputError):
        kt.verify("see a1 for the answer")
    assert kt.verify("a1\n").valid
