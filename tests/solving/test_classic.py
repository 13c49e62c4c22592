"""The textbook methods, against the brute force and against their known rates of success."""

import itertools
import json
import math
import random
import re
import sys
from collections import Counter

import brute
import numpy as np
import pytest
from PIL import Image

import knightstour as kt
from knightstour.api import solving, watching
from knightstour.api.inputs import make_request
from knightstour.drawing.animation import MAX_FRAMES
from knightstour.runtime.clock import Clock
from knightstour.solving.classic import running, terrain
from knightstour.solving.classic.running import run_classic


def run(board, method, *, seed=None, tie_break=None, attempts=None, merge_loops=False, limit=None, **request):
    return run_classic(
        make_request(board, **request), method, Clock(limit), seed, tie_break, attempts, merge_loops
    )


def assert_rate(successes, trials, expected):
    """Within three standard errors, allowing for the 1,000 runs behind the expected figure."""
    assert abs(successes / trials - expected) < 3 * math.sqrt(
        expected * (1 - expected) * (1 / trials + 1 / 1000)
    )


def test_backtracking_finds_the_brute_forces_first_tour_or_proves_there_is_none():
    rng, verdicts = random.Random(1), Counter()
    for _ in range(300):
        shape = rng.choice([(1, 1), (1, 2), (4, 1), (2, 3), (3, 3), (3, 4), (2, 2, 2)])
        piece = rng.choice(["knight", "king", "wazir", "rook", "pawn"])
        topology = rng.choice(["flat", "flat", "cylinder", "torus"]) if math.prod(shape) < 10 else "flat"
        squares = list(itertools.product(*map(range, shape)))
        holes = rng.sample(squares, rng.randrange(min(3, len(squares))))
        graph = brute.moves(shape, piece, topology, holes)
        clues = {rng.randint(1, len(graph)): rng.choice(list(graph))} if rng.random() < 0.5 else {}
        closed = rng.random() < 0.4
        if piece == "king" and len(graph) > 9:
            continue
        board = kt.Board(shape, holes=holes, topology=topology, clues=clues)
        expected = next(brute.tours(graph, closed, clues), None)
        verdicts[expected is None] += 1
        if expected is None:
            with pytest.raises(kt.NoTour):
                run(board, "backtracking", piece=piece, closed=closed)
        elif topology == "flat" and piece != "rook":  # Here the order of the moves is that of their goals.
            assert tuple(run(board, "backtracking", piece=piece, closed=closed)) == expected
        else:
            assert brute.is_tour(graph, run(board, "backtracking", piece=piece, closed=closed), closed)
    assert min(verdicts[True], verdicts[False]) > 50


def test_backtracking_visits_every_path_of_4x4():
    graph = brute.moves((4, 4))

    def paths(path):
        return 1 + sum(paths([*path, goal]) for goal in graph[path[-1]] if goal not in path)

    events = Counter(event.kind for event in kt.watch("4x4", "backtracking"))
    nodes = sum(paths([square]) for square in graph)
    assert events == {"step": nodes, "back-up": nodes, "impossible": 1}


def test_backtracking_counts_its_work_and_has_no_recursion_limit():
    tour = run("5x5", "backtracking")
    assert tour.work["nodes"] - tour.work["backups"] == 25
    assert len(run("1x5000", "backtracking", piece="wazir")) == 5000


def test_backtracking_is_undecided_at_its_time_limit():
    with pytest.raises(kt.Undecided) as stop:
        run("12x12", "backtracking", closed=True, limit=0.2)
    assert stop.value.reason.kind == "time-limit"
    assert stop.value.work["nodes"] - stop.value.work["backups"] == len(stop.value.path)


@pytest.mark.parametrize(
    ("board", "trials", "rate"), [("7x7", 1000, 0.74), ("8x8", 1000, 0.98), ("76x76", 40, 0.59)]
)
def test_warnsdorffs_rates(board, trials, rate):
    (score,) = kt.compare(board, methods="warnsdorff", trials=trials, time_limit=60).methods
    assert_rate(score.successes, trials, rate)
    assert score.impossible == 0


@pytest.mark.parametrize("tie_break", ["random", "order", "pohl", "centre"])
def test_warnsdorff_follows_its_rule_at_every_step(tie_break):
    graph, path, allowed = brute.moves((7, 9)), [], None

    def free(square):
        return [goal for goal in graph[square] if goal not in path]

    second = {
        "random": lambda square: 0,
        "order": lambda square: square,
        "pohl": lambda square: sum(len(free(goal)) for goal in free(square)),
        "centre": lambda square: -math.dist(square, (3, 4)),
    }[tie_break]
    for event in kt.watch("7x9", "warnsdorff", tie_break=tie_break, start=(2, 2)):
        if event.kind == "step":
            assert allowed is None or event.squares[0] in allowed
            path.append(event.squares[0])
        elif event.kind == "candidates":
            assert list(event.squares) == free(path[-1])
            assert list(event.degrees) == [len(free(goal)) for goal in event.squares]
            keys = {goal: (len(free(goal)), second(goal)) for goal in event.squares}
            allowed = [goal for goal, key in keys.items() if key == min(keys.values())]
    assert len(path) > 40


def test_a_dead_end_is_the_methods_failure_even_where_no_tour_exists():
    with pytest.raises(kt.Undecided) as stop:
        run("4x4", "warnsdorff")
    path = list(map(tuple, stop.value.path.tolist()))
    assert set(brute.moves((4, 4))[path[-1]]) <= set(path)
    assert stop.value.work == {"attempts": 1, "steps": len(path)}


def test_warnsdorff_retries_only_when_asked():
    with pytest.raises(kt.Undecided) as stop:
        run("8x8", "warnsdorff", closed=True, tie_break="order")
    assert stop.value.reason.kind == "not-closed"
    tour = run("8x8", "warnsdorff", closed=True, tie_break="order", attempts=2000)
    assert brute.is_tour(brute.moves((8, 8)), tour, closed=True)
    assert tour.work["attempts"] > 1


def test_the_networks_rates_on_8x8():
    (score,) = kt.compare("8x8", methods="neural", trials=500, time_limit=60).methods
    assert_rate(score.successes, 500, 0.203)
    assert_rate(score.work["ended_in_loops"], 500, 0.748)
    assert score.successes + score.work["ended_in_loops"] + score.work["unsettled"] == 500


def test_the_network_tours_40x40_with_merging_and_says_so():
    tour = run("40x40", "neural", merge_loops=True, start="c3")
    assert brute.is_tour(brute.moves((40, 40)), tour, closed=True)
    assert tour[0] == (37, 2)
    assert tour.work["merged_loops"] > 1


def test_the_network_never_settles_on_an_odd_board():
    with pytest.raises(kt.Undecided) as stop:
        run("5x5", "neural", attempts=2)
    assert stop.value.work["unsettled"] == 2


@pytest.mark.parametrize(
    ("board", "method", "options"),
    [
        ("8x8", "neural", {"seed": 3}),
        ("12x12", "neural", {"merge_loops": True}),
        ("18x20", "blocks", {"closed": True, "seed": 2}),
        ("19x23", "blocks", {"start": (8, 10)}),
        ("3x30", "blocks", {"closed": True}),
        ("4x31", "blocks", {}),
        ("13x14", "blocks", {"piece": "king"}),
    ],
)
def test_the_events_moves_add_up_to_the_tour_that_solve_gives(board, method, options):
    *events, last = kt.watch(board, method, **options)
    moves = set()
    for event in events:
        assert {frozenset(move) for move in event.removed} <= moves
        moves = set() if event.kind == "restart" else moves
        moves = moves - set(map(frozenset, event.removed)) | set(map(frozenset, event.added))
    tour = kt.solve(board, method=method, **options)
    assert last.squares == tuple(tour)
    assert moves == set(map(frozenset, itertools.pairwise([*tour, *tour[: tour.closed]])))
    if method == "blocks":
        graph = brute.moves(tour.shape, options.get("piece", "knight"))
        assert all(goal in graph[origin] for event in events for origin, goal in event.added)
        kinds = Counter(event.kind for event in events)
        assert kinds["join"] >= kinds["block"] - 1 > 0


def test_events_are_lazy_and_make_json():
    events = list(itertools.islice(kt.watch("12x12", "backtracking", closed=True), 3))
    assert json.dumps(events[0].as_json()) == '{"kind": "step", "squares": [[0, 0]]}'


def test_an_animation_of_a_failure_is_saved_and_a_long_run_is_thinned(tmp_path):
    animation = kt.watch("3x5", "backtracking")
    kt.save(animation, tmp_path / "run.gif", pixels=200)
    assert isinstance(animation.outcome, kt.NoTour)
    with Image.open(tmp_path / "run.gif") as image:
        assert MAX_FRAMES // 3 < image.n_frames <= MAX_FRAMES + 1


@pytest.mark.parametrize("method", watching.TITLES)
def test_each_method_is_animated_through_the_command(cli, tmp_path, method):
    board = {"backtracking": "3x4", "blocks": "6x18"}.get(method, "6x6")
    assert cli("solve", board, "--method", method, "-o", tmp_path / "run.gif", "--pixels", 160).code == 0
    with Image.open(tmp_path / "run.gif") as image:
        assert image.n_frames > 4


def test_compare_command(cli, tmp_path):
    flags = ["--method", "warnsdorff", "--method", "blocks", "--trials", 4, "--time-limit", 60]
    outcome = cli("compare", "4..8:2", *flags, "--json", "-o", tmp_path / "chart.svg")
    rows = {(row["shape"][0], row["method"]): row for row in outcome.json["methods"]}
    assert list(rows) == list(itertools.product((4, 6, 8), ("warnsdorff", "blocks")))
    assert (rows[4, "blocks"]["impossible"], rows[4, "warnsdorff"]["impossible"]) == (4, 0)
    assert (rows[8, "blocks"]["successes"], rows[8, "blocks"]["trials"]) == (4, 4)
    assert ">8x8<" in (tmp_path / "chart.svg").read_text()
    assert "4/4" in cli("compare", "8", *flags, "-o", tmp_path / "table.csv").out
    assert (tmp_path / "table.csv").read_text().splitlines()[2].startswith("blocks,8x8,4,4,0,0,")


def test_compare_leaves_out_a_method_that_cannot_apply_unless_it_was_named():
    scores = kt.compare("4x4", topology="torus", trials=1).methods
    assert [score.method for score in scores] == ["backtracking", "warnsdorff", "neural"]
    with pytest.raises(kt.InputError, match="blocks"):
        kt.compare("4x4", topology="torus", methods="blocks")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("8 --trials 0", "trials"),
        ("8 --trials 1000001", "1,000,000"),
        ("8 --method greedy", "greedy"),
        ("8 --tie-break coin", "coin"),
        ("8 --method blocks --merge-loops", "neural"),
        ("8 --time-limit 0", "time limit"),
        ("9..5", "no board"),
        ("1..999999999", "200 boards"),
        ("8 100000", "limit"),
        ("8 -o chart.gif", "extension"),
    ],
)
def test_compare_refuses(cli, arguments, cause):
    outcome = cli("compare", *arguments.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err


def test_options_and_sizes_that_a_method_cannot_take(monkeypatch):
    with pytest.raises(kt.InputError, match="no end"):
        kt.watch("8x8", "neural", end="h8")
    with pytest.raises(kt.InputError, match="warnsdorff"):
        kt.watch("8x8", "backtracking", tie_break="pohl")
    with pytest.raises(kt.InputError, match="attempts"):
        kt.watch("8x8", attempts=0)
    monkeypatch.setattr(running, "MAX_NEURONS", 167)
    with pytest.raises(kt.LimitError, match="167 neurons"):
        run("8x8", "neural")
    monkeypatch.setattr(terrain, "MAX_CLASSIC_MOVES", 100)
    with pytest.raises(kt.LimitError, match="100 moves"):
        run("8x8", "warnsdorff")


def test_every_method_but_auto_has_a_title():
    assert {"auto", *watching.TITLES} == set(solving.METHODS)


@pytest.mark.parametrize("method", watching.TITLES)
def test_a_rule_that_a_method_cannot_keep_is_refused(method):
    board = kt.Board("6x6", required=["a1-b3"])
    for job in (
        lambda: kt.solve(board, method=method),
        lambda: kt.watch(board, method),
        lambda: kt.compare(board, methods=method),
        lambda: kt.watch("6x6", method, symmetry="half-turn"),
        lambda: kt.watch("6x6", method, halves=True),
        lambda: kt.watch({1: [2], 2: [1]}, method),
    ):
        with pytest.raises(kt.InputError, match=r"required|symmetry|halves|graph"):
            job()


@pytest.mark.parametrize("method", ["backtracking", "warnsdorff", "neural"])
def test_a_forbidden_move_is_never_made(method):
    move, made = {(2, 2), (0, 1)}, []
    for forbid in ([], [tuple(move)]):
        events = list(itertools.islice(kt.watch("6x6", method, start=(2, 2), forbid=forbid), 500))
        steps = [event.squares[0] for event in events if event.kind == "step"][:2]
        offered = [((2, 2), square) for square in events[1].squares if events[1].kind == "candidates"]
        switched = [pair for event in events for pair in event.added]
        made.append(move in map(set, [steps, *offered, *switched]))
    assert made == [True, False]


@pytest.mark.parametrize(
    ("boards", "shapes"),
    [
        (["6x6", "8x8", "10x10"], [(6, 6), (8, 8), (10, 10)]),
        ([(5, 6), kt.Board("7x7"), "8..9"], [(5, 6), (7, 7), (8, 8), (9, 9)]),
        (range(5, 7), [(5, 5), (6, 6)]),
        ((5, 6), [(5, 6)]),
        ([8, 10, 12], [(8, 8), (10, 10), (12, 12)]),
        (np.arange(5, 7), [(5, 5), (6, 6)]),
        (["....", "....", "...."], [(3, 4)]),
        ([[True] * 4] * 3, [(3, 4)]),
    ],
)
def test_compare_runs_every_board_of_a_list(boards, shapes):
    assert [score.shape for score in kt.compare(boards, methods="warnsdorff", trials=1).methods] == shapes


def test_each_tie_break_gets_a_row_and_a_fixed_rule_tries_every_start(cli):
    flags = ["--method", "warnsdorff", "--tie-break", "order", "--tie-break", "centre", "--trials", 25]
    rows = cli("compare", "7x7", *flags, "--time-limit", 60, "--json").json["methods"]
    assert [(row["tie_break"], row["starts"]) for row in rows] == [("order", 25), ("centre", 25)]
    light = [square for square in brute.moves((7, 7)) if sum(square) % 2 == 0]
    endings = [list(kt.watch("7x7", tie_break="order", start=square))[-1].kind for square in light]
    assert 0 < rows[0]["successes"] == endings.count("found") < 25
    assert cli("compare", "7x7", *flags, "--start", "a1", "--json").json["methods"][0]["starts"] == 1


def test_a_students_own_tie_break():
    def first(tied, path):
        assert all(square in brute.moves((8, 8))[path[-1]] and square not in path for square in tied)
        return tied[0]

    for own in (first, min, lambda tied: list(tied[0])):
        assert list(kt.watch("8x8", tie_break=own)) == list(kt.watch("8x8", tie_break="order"))
    assert kt.solve("8x8", method="warnsdorff", tie_break=max, attempts=5).work["steps"] >= 64
    rules = [lambda tied: tied[0], lambda tied: tied[-1], "order"]
    result = kt.compare("7x7", methods="warnsdorff", tie_break=rules, time_limit=60)
    assert len({score.label for score in result.methods}) == 3
    assert result.methods[0].work == result.methods[2].work
    assert "warnsdorff (order)" in result._repr_svg_()


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda tied: None, "returned None"),
        (lambda tied: 0, "returned 0"),
        (lambda tied: (9, 9), "not one of"),
        (lambda tied: 1 / 0, "after step 1.*ZeroDivisionError"),
        (lambda: 0, "TypeError"),
        (lambda tied: sys.exit(), "SystemExit"),
    ],
)
def test_a_tie_break_that_misbehaves_fails_alone(rule, cause):
    with pytest.raises(kt.InputError, match=cause):
        list(kt.watch("8x8", tie_break=rule))
    asked = {"methods": "warnsdorff", "start": "a1", "trials": 2, "time_limit": 60}
    result = kt.compare("8x8", tie_break=[rule, "pohl"], **asked)
    broken, sound = result.methods
    assert broken.successes == 0 and re.search(cause, broken.error) and broken.error in str(result)
    assert (sound.error, sound.work) == (None, kt.compare("8x8", tie_break="pohl", **asked).methods[0].work)
