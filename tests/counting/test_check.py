"""A second computation of a count, by another route."""

import json
import math
import random

import pytest
from problems import random_puzzle

import knightstour as kt
from knightstour.counting import choice, forms
from knightstour.outcome.errors import LimitError
from knightstour.sweep import engine, plan, tuning
from knightstour.sweep.checkpoint import Checkpoint

SWEEP, SEARCH, FOLDING = "the compiled sweep", "the search that branches on moves", "folding by a mirror"


@pytest.mark.parametrize("nodes", [0, tuning.CHECK_NODES])
def test_the_routes_agree_on_random_boards(nodes, monkeypatch):
    monkeypatch.setattr(tuning, "CHECK_NODES", nodes)
    rng, routes = random.Random(nodes), set()
    for _ in range(70):
        board, piece, closed, _ = random_puzzle(rng, most=10, clues=rng.random() < 0.4)
        result = kt.count(board, piece=piece, closed=closed, check=True, by_start=rng.random() < 0.2)
        assert result.checked
        routes.update(result.second_route)
    assert routes >= {SEARCH if nodes else SWEEP, "the search by deduction", "the depth-first search"}


def test_it_says_what_the_routes_shared(cli):
    small = cli("count", "6x6", "--closed", "--up-to-symmetry", "--check", "--json").json
    assert (small["checked"], small["undirected"], small["classes"]) == (True, "9862", "1245")
    assert SEARCH in small["second_route"] and SWEEP not in small["shared"]
    large = kt.count("6x10", closed=True, check=True)
    assert large == kt.count("6x10", closed=True) and not kt.count("3x4").checked
    assert SWEEP in large.shared and FOLDING not in large.second_route
    assert SWEEP in cli("count", "5x12", "--closed", "--check").out


def test_a_fault_in_folding_is_caught(cli, monkeypatch):
    fold = plan.SweepPlan.fold

    def faulty(self, done):
        """It forgets to exchange one pair of slots."""
        mirror = fold(self, done)
        return mirror and mirror._replace(pairs=mirror.pairs[:-1])

    truth = kt.count("6x10", closed=True)
    monkeypatch.setattr(plan.SweepPlan, "fold", faulty)
    assert kt.count("6x10", closed=True) != truth
    caught = cli("count", "6x10", "--closed", "--check", "--json")
    assert caught.code == 70 and str(truth.directed) in caught.json["reason"]["text"]


def test_a_false_proof_and_a_fault_in_pruning_are_caught(cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(choice, "plainly_impossible", lambda *_: True)
        assert cli("count", "5x5", "--check").code == 70
    short = plan._Frontier._short_of_choices
    monkeypatch.setattr(
        plan._Frontier,
        "_short_of_choices",
        lambda *args: {vertex: (bit, near, 0) for vertex, (bit, near, _) in short(*args).items()},
    )
    assert cli("count", "6x6", "--closed", "--check").code == 70


@pytest.mark.parametrize(("roomless", "shortcuts"), [(1, {FOLDING}), (2, {FOLDING, "late starts"})])
def test_shortcuts_come_back_where_room_is_short(roomless, shortcuts, monkeypatch):
    refusals = iter(range(roomless))

    def always_late(form, plain, engine):
        plain.expected.states[:] = math.inf
        return forms.with_late_starts(form, plain, engine)

    def require_room(self, sweep, correction=0):
        if correction and next(refusals, None) is not None:
            raise LimitError("no room")

    monkeypatch.setattr(engine.Engine, "require_room", require_room)
    monkeypatch.setattr(choice, "with_late_starts", always_late)
    monkeypatch.setattr(choice.BySweep, "rival_nodes", 0)
    monkeypatch.setattr(tuning, "CHECK_NODES", 0)
    result = kt.count("5x5", check=True)
    assert result.directed == 1728
    assert {FOLDING, "late starts"}.intersection(result.shared) == shortcuts


def test_a_search_is_checked_by_a_search_in_another_order():
    result = kt.count("9x10", piece="giraffe", closed=True, check=True)
    assert result.undirected == 8 and SEARCH in result.shared


def test_a_check_resumes_from_the_counts_folder(tmp_path, monkeypatch):
    def stop(text, _):
        if text.startswith("square") and int(text.split()[1]) > 20:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "is_due", lambda _: True)
    first = kt.count("6x10", closed=True, checkpoint=tmp_path)
    with pytest.raises(KeyboardInterrupt), kt.progress(stop):
        kt.count("6x10", closed=True, checkpoint=tmp_path, check=True)
    saved = json.loads((tmp_path / "knightstour-checkpoint.json").read_text())["record"]["under_way"]
    squares = []
    with kt.progress(lambda text, _: text.startswith("square") and squares.append(int(text.split()[1]))):
        result = kt.count("6x10", closed=True, checkpoint=tmp_path, check=True)
    assert result.checked and result == first
    assert saved["mirror"] is None and min(squares) == saved["step"] + 1 > 10


def test_the_forecast_is_for_both_computations(cli):
    once, twice = (
        cli("count", "8x8", "--closed", "--plan", "--json", *more).json for more in ([], ["--check"])
    )
    assert 2 < twice["all_states"] / once["all_states"] < 4


@pytest.mark.parametrize("flags", ["--series", "--mod 7", "--by-move", "--estimate", "--recurrence"])
def test_a_check_is_never_ignored(cli, flags):
    assert cli("count", "3x4", "--check", *flags.split()).code == 2
