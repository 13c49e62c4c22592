import csv
import functools
import itertools
import random
from fractions import Fraction
from pathlib import Path

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.check.uncrossed import uncrossed_fault
from knightstour.model.request import Request
from knightstour.uncrossed_paths import search
from knightstour.uncrossed_paths.windows import Field, Redrawer

with (Path(__file__).parents[1] / "data" / "uncrossed.tsv").open() as table:
    KNOWN = {(row["board"], row["kind"]): int(row["moves"]) for row in csv.DictReader(table, delimiter="\t")}


def is_quick(board, kind):
    rows, columns = map(int, board.split("x"))
    return rows <= 5 or columns <= 7 or (kind == "closed" and rows <= 8 and columns <= 8)


@functools.cache
def points_on(origin, goal):
    """The points of a move at which another could meet it, for leaps that are short enough."""
    return {
        tuple(a + (b - a) * Fraction(part, parts) for a, b in zip(origin, goal, strict=True))
        for parts in range(1, 14)
        for part in range(parts + 1)
    }


@functools.cache
def meet(one, other):
    return bool(points_on(*one) & points_on(*other) - (set(one) & set(other)))


def longest_by_brute_force(graph, closed):
    def longest(path, moves):
        best = 0 if closed else len(moves)
        for square in graph[path[-1]]:
            move = (path[-1], square)
            closes = closed and square == path[0] and len(path) > 2
            if (closes or square not in path) and not any(meet(move, other) for other in moves):
                best = max(best, len(path) if closes else longest([*path, square], [*moves, move]))
        return best

    return max(longest([square], []) for square in graph)


def assert_uncrossed(found, graph):
    path = [tuple(square) for square in found.path().tolist()]
    moves = list(itertools.pairwise(path + path[:1] * found.closed))
    assert len(set(path)) == len(path) and len(moves) == found.moves
    assert all(goal in graph[origin] for origin, goal in moves)
    assert not any(meet(*pair) for pair in itertools.combinations(moves, 2))


@pytest.mark.parametrize(("board", "kind"), [key for key in KNOWN if is_quick(*key)])
def test_published_lengths_are_proved(board, kind):
    found = kt.uncrossed(board, closed=kind == "closed")
    assert (found.moves, found.optimal, found.note) == (KNOWN[board, kind], True, "")


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    ("piece", "shape", "holes"),
    [
        ("knight", (5, 6), 7),
        ("knight", (6, 4), 2),
        ("king", (3, 4), 3),
        ("queen", (3, 3), 2),
        ("rook", (3, 4), 2),
        ("bishop", (4, 5), 2),
        ("pawn", (5, 2), 2),
        ("camel", (6, 6), 5),
        ("zebra", (6, 6), 3),
        ("0,2+1,2", (4, 4), 4),
        ("0,1+0,3+2,2", (4, 4), 6),
    ],
)
def test_shaped_boards_and_other_pieces_match_a_brute_force(piece, shape, holes, closed):
    for seed in range(3):
        missing = random.Random(seed).sample(list(np.ndindex(shape)), holes)
        graph = brute.moves(shape, piece, holes=missing)
        found = kt.uncrossed(kt.Board(shape, holes=missing), piece=piece, closed=closed, seed=seed)
        assert (found.moves, found.optimal) == (longest_by_brute_force(graph, closed), True)
        assert_uncrossed(found, graph)


def test_the_checker_agrees_with_exact_points_on_random_walks():
    piece, chance, verdicts = "0,1+0,2+1,1+2,2+1,2", random.Random(1), []
    graph, request = brute.moves((4, 4), piece), Request(kt.Board((4, 4)), kt.Piece.parse(piece))
    for _ in range(400):
        path = [chance.choice(list(graph))]
        for _ in range(4):
            path.append(chance.choice([square for square in graph[path[-1]] if square not in path]))
        verdicts.append(any(meet(*pair) for pair in itertools.combinations(itertools.pairwise(path), 2)))
        assert (uncrossed_fault(request, np.array(path)) is not None) == verdicts[-1]
    assert 50 < sum(verdicts) < 350


@pytest.mark.parametrize(
    ("path", "closed", "fault"),
    [
        ([(0, 0), (1, 1)], False, "illegal"),
        ([(0, 0), (1, 2), (0, 0)], False, "repeats"),
        ([(0, 0), (-1, 2)], False, "leaves"),
        ([(2, 1), (3, 3)], False, "leaves"),
        ([(0, 0), (1, 2)], True, "too short"),
        ([(0, 0), (1, 2), (2, 0)], True, "illegal"),
        ([(0, 0), (1, 2), (2, 0), (0, 1)], False, "crosses"),
    ],
)
def test_the_checker_names_faults(path, closed, fault):
    request = Request(kt.Board((4, 4), holes=[(3, 3)]), closed=closed)
    assert fault in uncrossed_fault(request, np.array(path))


def test_a_board_past_the_proof_reaches_its_record_unproved(monkeypatch):
    monkeypatch.setattr(search, "DEFAULT_ROUNDS", 1)
    monkeypatch.setattr(search, "MAX_STATES", 10**6)
    found = kt.uncrossed("9x9")
    assert (found.moves, found.optimal) == (KNOWN["9x9", "open"], False)
    assert "too large" in found.note
    assert_uncrossed(found, brute.moves((9, 9)))


@pytest.mark.parametrize("closed", [False, True])
def test_windows_fill_a_wide_board_the_same_way_for_a_seed(closed):
    request = Request(kt.Board((18, 18), holes=[(8, 8), (9, 3)]), closed=closed)
    paths = []
    for seed in (1, 1, 2):
        field = Field(request)
        Redrawer(field, 256, np.random.default_rng(seed), lambda *_: None).redraw_until_stuck(30)
        paths.append(field.points[field.path])
        assert uncrossed_fault(request, paths[-1]) is None and field.length > 100
    assert paths[0].tolist() == paths[1].tolist() != paths[2].tolist()


@pytest.mark.parametrize(
    ("shape", "piece"),
    [((19, 19), "knight"), ((22, 22), "camel"), ((40, 40), "10,11"), ((22, 22), "0,3+2,2")],
)
def test_a_front_too_wide_for_a_state_is_left_to_windows(monkeypatch, shape, piece):
    monkeypatch.setattr(search, "DEFAULT_ROUNDS", 1)
    monkeypatch.setattr(search, "DEFAULT_WINDOWS", 3)
    monkeypatch.setattr(search, "_WINDOW_WIDTH", 128)
    monkeypatch.setattr(search, "build_diagram", None)  # A sweep of the whole board would fail.
    found = kt.uncrossed(shape, piece=piece)
    assert not found.optimal and found.moves > 10


def test_seeds_repeat_and_vary():
    paths = [str(kt.uncrossed("5x7", seed=seed).path()) for seed in (0, 0, 1, 2, 3, 4)]
    assert paths[0] == paths[1] and len(set(paths)) > 1


def test_a_time_limit_gives_an_unproved_path_or_undecided():
    found = kt.uncrossed("12x12", time_limit=1e-9)
    assert not found.optimal and found.moves >= 1 and "time limit" in found.note
    with pytest.raises(kt.Undecided) as stop:
        kt.uncrossed("12x12", closed=True, time_limit=1e-9)
    assert stop.value.reason.kind == "time-limit"


def test_short_memory_gives_an_unproved_path(monkeypatch):
    monkeypatch.setattr(search, "available_memory", lambda: 0)
    found = kt.uncrossed("8x8")
    assert (found.optimal, found.note) == (False, "memory ran short")
    assert found.moves > 20


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["4x4x4"], "flat"),
        (["6", "--topology", "torus"], "flat"),
        (["101x100"], "10,000"),
        (["9", "--piece", "+".join(f"1,{far}" for far in range(2, 10))], "60"),
        (["6", "--seed", "-1"], "seed"),
        (["6", "--time-limit", "0"], "time limit"),
        (["6", "-o", "path.doc"], "doc"),
    ],
)
def test_bad_input_names_the_cause(cli, arguments, cause):
    outcome = cli("uncrossed", *arguments)
    assert outcome.code == 2 and cause in outcome.err


def test_clues_are_refused():
    with pytest.raises(kt.InputError, match="clues"):
        kt.uncrossed(kt.Board((5, 5), clues={1: "a1"}))


def test_the_command_prints_and_saves(cli, tmp_path):
    fields = cli("uncrossed", "5x6", "--closed", "--json", "-o", tmp_path / "loop.svg").json
    assert (fields["moves"], fields["optimal"], len(fields["path"])) == (12, True, 12)
    assert (tmp_path / "loop.svg").read_text() == kt.draw(kt.uncrossed("5x6", closed=True))
    assert "14 moves" in cli("uncrossed", "5x6").out
    assert cli("uncrossed", "3x3", "--closed", "--json").json["path"] == []
    assert cli("uncrossed", "1x1", "--json").json["path"] == [[0, 0]]


def test_forbidden_moves_are_avoided_and_other_rules_refused():
    # The knight's moves on 3x3 are one ring, so without every second move only single moves are left.
    apart = kt.Board("3x3", forbidden=["a1-b3", "c1-a2", "c3-b1", "a3-c2"])
    assert (kt.uncrossed("3x3").moves, kt.uncrossed(apart).moves) == (2, 1)
    for board, piece, cause in [
        (kt.Board("5x5", required=["a1-b3"]), "knight", "required"),
        (kt.Board("5x5", forbidden=["a1-a2"]), "rook", "forbidden"),
        ({1: [2], 2: [1]}, "knight", "graph"),
    ]:
        with pytest.raises(kt.InputError, match=cause):
            kt.uncrossed(board, piece=piece)
