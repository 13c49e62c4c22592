import itertools

import brute
import numpy as np
import pytest

import knightstour as kt
from knightstour.magic_tours import search
from knightstour.magic_tours.reasons import reason_against
from knightstour.magic_tours.structure import quadrant_structure
from knightstour.model.request import Request

# William Beverley, 1848.
BEVERLEY = np.array(
    [
        [1, 30, 47, 52, 5, 28, 43, 54],
        [48, 51, 2, 29, 44, 53, 6, 27],
        [31, 46, 49, 4, 25, 8, 55, 42],
        [50, 3, 32, 45, 56, 41, 26, 7],
        [33, 62, 15, 20, 9, 24, 39, 58],
        [16, 19, 34, 61, 40, 57, 10, 23],
        [63, 14, 17, 36, 21, 12, 59, 38],
        [18, 35, 64, 13, 60, 37, 22, 11],
    ]
)


def is_semi_magic(grid):
    return len(set(grid.sum(axis=0))) == len(set(grid.sum(axis=1))) == 1


def class_of(grid):
    turned = [np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)]
    reversals = [np.where(image > 0, grid.max() + 1 - image, 0) for image in turned]
    return min(str(image.tolist()) for image in turned + reversals if image.shape == grid.shape)


def test_quartes_give_over_100_classes_with_beverleys_among_them():
    found, graph = kt.magic("8x8", time_limit=3600), brute.moves((8, 8))
    classes = {class_of(tour.grid()) for tour in found}
    assert 100 < len(classes) == len(found) <= 140
    assert class_of(BEVERLEY) in classes
    assert all(brute.is_tour(graph, tour) and is_semi_magic(tour.grid()) for tour in found)
    assert not found.complete and "does not reach every" in found.note


def test_closed_tours_repeat_for_a_seed_and_stop_at_the_limit():
    first, again, other = (kt.magic("8x8", closed=True, limit=3, seed=seed).as_json() for seed in (1, 1, 2))
    assert first == again != other and len(first["tours"]) == 3
    assert all(brute.is_tour(brute.moves((8, 8)), tour["path"], closed=True) for tour in first["tours"])


@pytest.mark.parametrize("shape", [(8, 12), (16, 12), (16, 16), (20, 20)])
def test_larger_boards_of_blocks(shape):
    found = kt.magic(shape, limit=2, time_limit=3600)
    assert len({class_of(tour.grid()) for tour in found}) == 2
    assert all(brute.is_tour(brute.moves(shape), tour) and is_semi_magic(tour.grid()) for tour in found)


@pytest.mark.parametrize(("shape", "closed"), [((12, 12), False), ((8, 12), True)])
def test_half_turn_loops_reach_where_chains_do_not(shape, closed):
    (tour,) = kt.magic(shape, closed=closed, limit=1, time_limit=3600)
    assert brute.is_tour(brute.moves(shape), tour, closed=True) and is_semi_magic(tour.grid())


def test_a_fully_magic_tour_is_the_lo_shu():
    (tour,) = found = kt.magic("3x3", piece="0,1+1,1+1,2", full=True)
    assert class_of(tour.grid()) == class_of(np.array([[4, 9, 2], [3, 5, 7], [8, 1, 6]]))
    assert found.complete and found.as_json()["tours"][0]["magic"] == "full"


@pytest.mark.parametrize(
    ("board", "kind"),
    [
        ("7x8", "magic-sum"),
        ("9x9", "magic-parity"),
        ("1x5", "magic-parity"),
        ("6x10", "magic-parity"),
        ("1000002", "magic-parity"),
        ("4x8", "exhaustive"),
        (kt.Board((2, 3), holes=["a1", "b1", "c1"]), "magic-sum"),
    ],
)
def test_reasons(board, kind):
    with pytest.raises(kt.NoTour) as proof:
        kt.magic(board)
    assert proof.value.reason.kind == kind


def test_the_search_finds_nothing_where_parity_forbids_it(monkeypatch):
    monkeypatch.setattr(search, "reason_against", lambda *_: None)
    tried = 0
    shapes, pieces = [(3, 3), (2, 6), (6, 2), (3, 5)], ["0,1+1,2", "0,1+0,3+1,2", "king", "rook"]
    for shape, piece, topology in itertools.product(shapes, pieces, ["flat", "cylinder", "torus", "klein"]):
        if reason_against(Request(kt.Board(shape, topology=topology), kt.Piece.parse(piece)), "both"):
            tried += 1
            with pytest.raises(kt.NoTour, match="complete search"):
                kt.magic(shape, piece=piece, topology=topology)
    assert tried == 16


def test_the_fully_magic_8x8_is_credited_and_not_claimed(cli):
    outcome = cli("magic", "8x8", "--full", "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["tours"]) == (1, "impossible", [])
    assert all(word in outcome.json["reason"]["text"] for word in ("2003", "Stertenbrink", "has not proved"))


def test_running_out_of_time_is_undecided(cli):
    outcome = cli("magic", "10x12", "--time-limit", "1e-9", "--json")
    assert (outcome.code, outcome.json["status"]) == (3, "undecided")


def test_a_wrong_engine_is_caught(monkeypatch):
    path = np.ravel_multi_index(tuple(np.array(next(brute.tours(brute.moves((4, 4), "king")))).T), (4, 4))
    monkeypatch.setattr(search, "_choose_search", lambda *_: ("a test", iter([path]), ""))
    with pytest.raises(AssertionError, match="not magic"):
        kt.magic("4x4", piece="king")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["4x4x4"], "two sides"),
        (["8x12", "--full"], "not square"),
        (["52"], "2,500"),
        (["8", "--limit", "0"], "limit"),
        (["22x24"], "400"),
        (["8", "--lines", "files"], "columns"),
        (["8", "--lines", "rows", "--full"], "rows"),
        (["8", "--all", "--limit", "2"], "--limit"),
        (["8", "--count", "--seed", "0"], "--seed"),
        (["8", "--threads", "2"], "--all"),
        (["8", "--count", "-o", "none.svg"], "-o"),
        (["8", "--limit", "10001"], "10,000"),
    ],
)
def test_bad_input_names_the_cause(cli, arguments, cause):
    outcome = cli("magic", *arguments)
    assert outcome.code == 2 and cause in outcome.err


def test_the_command_prints_and_saves(cli, tmp_path):
    outcome = cli("magic", "8x8", "--limit", "2", "-o", tmp_path / "first.txt")
    assert outcome.code == 0 and outcome.out.count("Rows sum to 260") == 2
    assert is_semi_magic(np.loadtxt(tmp_path / "first.txt", int))


def test_verify_says_which_lines_alone_have_one_sum(cli, tmp_path):
    grid = kt.magic("4x7", lines="columns", limit=1).grid()
    for lines, steps in {"columns": grid, "rows": grid.T, "both": BEVERLEY}.items():
        np.savetxt(file := tmp_path / "tour.txt", steps, "%d")
        assert cli("verify", file, "--json").json["magic_lines"] == lines
        assert (f"{lines} alone" in cli("verify", file).out) == (lines != "both")


def test_the_catalogue_holds_every_class_of_the_chessboard(cli):
    entries = kt.gallery(catalogue=True)
    grids = [entry.tour.grid() for entry in entries]
    assert all(map(is_semi_magic, grids)) and len(set(map(class_of, grids))) == len(grids) == 140
    assert not any(grid.trace() == grid[::-1].trace() == 260 for grid in grids)
    assert cli("gallery", "catalogue_17", "--json").json["path"] == entries[16].tour.path().tolist()


def test_the_structure_of_beverleys_tour():
    structure = quadrant_structure(BEVERLEY)
    assert [(part.line_sum, part.latin, part.remainder_sum) for part in structure.quadrants] == [
        (130, True, 10)
    ] * 4
    assert "each quadrant, with sum 130" in str(structure)
    spoilt = BEVERLEY.copy()
    spoilt[0, :2] = spoilt[0, 1::-1]
    assert [part.latin for part in quadrant_structure(spoilt).quadrants] == [False, True, True, True]
    assert quadrant_structure(np.arange(1, 65).reshape(8, 8)) is None
    assert quadrant_structure(BEVERLEY[:, :6]) is None


@pytest.mark.parametrize("rule", ["required", "forbidden"])
def test_a_rule_on_the_board_is_refused(rule):
    with pytest.raises(kt.InputError, match=f"cannot take {rule} moves"):
        kt.magic(kt.Board("8x8", **{rule: ["a1-b3"]}))
    with pytest.raises(kt.InputError, match="graph"):
        kt.magic({1: [2], 2: [1]})
