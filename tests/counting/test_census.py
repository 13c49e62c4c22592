"""Uniform draws, counts by move and distributions, against the brute force and published counts."""

import math
import random
from collections import Counter

import brute
import networkx as nx
import numpy as np
import pytest
from problems import random_mix

import knightstour as kt
from knightstour.counting import choice
from knightstour.sweep import tuning


def uses(tours, closed):
    return Counter(move for tour in tours for move in brute.moves_of(list(tour), closed))


def used_moves(count):
    return {frozenset(move): tours for move, tours in count.by_move.items() if tours}


def assert_uniform(draws, total):
    seen, expected = Counter(map(tuple, draws)), len(draws) / total
    chi_square = sum((times - expected) ** 2 / expected for times in seen.values())
    assert len(seen) == total
    assert abs(chi_square - (total - 1)) < 4 * math.sqrt(2 * total)


@pytest.fixture(params=["sweep", "search"])
def either_engine(request, monkeypatch):
    if request.param == "search":
        monkeypatch.setattr(choice.BySweep, "rival_nodes", math.inf)


def test_counts_by_move_and_draws_obey_any_mix_of_rules(either_engine):
    rng, with_tours = random.Random(1), 0
    while with_tours < 25:
        board, rules, graph = random_mix(rng)
        closed = rules["closed"]
        tours = [
            tour
            for tour in brute.ruled_tours(graph, board, **rules)
            if brute.has_symmetry(graph, board, tour, rules["symmetry"], rules["forbid"])
            and (not closed or board.clues or rules["halves"] or tour[0] == min(graph))
        ]
        try:
            count = kt.count(board, by_move=True, **rules)
        except kt.InputError:
            with pytest.raises(kt.InputError):
                kt.count(board, **rules)
            continue
        assert (count.directed, used_moves(count)) == (len(tours), uses(tours, closed)), (board, rules)
        if tours:
            assert {tuple(tour) for tour in kt.tours(board, sample=5, **rules)} <= set(tours)
            with_tours += 1


def test_counts_by_move_on_graphs_with_one_way_moves():
    rng = random.Random(2)
    for seed in range(12):
        graph, closed = nx.gnp_random_graph(6, 0.65, seed, directed=True), rng.random() < 0.5
        tours = [t for t in brute.tours(nx.to_dict_of_lists(graph), closed) if not closed or t[0] == 0]
        assert used_moves(kt.count(graph, closed=closed, by_move=True)) == uses(tours, closed)


def test_a_count_by_move_agrees_with_requiring_each_move():
    by_move = kt.count("6x7", closed=True, by_move=True).by_move
    for move in random.Random(0).sample(sorted(by_move), 6):
        assert by_move[move] == kt.count("6x7", closed=True, require=[move]).directed
    assert sum(by_move.values()) == 42 * 2 * 1_067_638


def test_draws_use_each_move_as_often_as_the_count_says():
    """Pearson's test, with the moves' covariance taken from the draws, as they are not independent."""
    count, draws = kt.count("6x7", closed=True, by_move=True), 2000
    moves = [frozenset(move) for move in count.by_move]
    drawn = [brute.moves_of(list(tour), True) for tour in kt.tours("6x7", closed=True, sample=draws)]
    used = np.array([[move in tour for move in moves] for tour in drawn])
    gap = used.mean(axis=0) - np.array(list(count.by_move.values())) / count.directed
    covariance = np.cov(used.T)
    freedom = np.linalg.matrix_rank(covariance)
    chi_square = draws * gap @ np.linalg.pinv(covariance, 1e-9) @ gap
    assert freedom > 40 and abs(chi_square - freedom) < 4 * math.sqrt(2 * freedom)


def test_draws_are_uniform_by_either_engine(either_engine):
    assert_uniform(list(kt.tours("3x7", sample=2000)), 104)


@pytest.mark.parametrize(("board", "total"), [("4x4", 552), ("3x5", 264)])
def test_draws_are_uniform_when_symmetric_starts_are_counted_once(board, total, monkeypatch):
    monkeypatch.setattr(tuning, "QUICK_STATES", 0)
    monkeypatch.setattr(choice.BySweep, "rival_nodes", 0)
    assert_uniform(list(kt.tours(board, piece="wazir", sample=11 * total)), total)


def test_a_small_disk_changes_neither_draws_nor_counts(monkeypatch):
    def answers():
        return list(kt.tours("5x6", sample=20, seed=4)), kt.count("5x6", closed=True, by_move=True)

    roomy = answers()
    monkeypatch.setattr(tuning, "KEPT_SHARE", 1e-9)
    monkeypatch.setattr(tuning, "READ_WORDS", 16)
    assert answers() == roomy


def test_relays_change_neither_draws_nor_counts_by_move(monkeypatch):
    def answers():
        return list(kt.tours("5x6", sample=20, seed=4)), kt.count("5x8", closed=True, by_move=True)

    plain = answers()
    monkeypatch.setattr(tuning, "RELAY_BYTES_A_THREAD", 0)
    monkeypatch.setattr(tuning, "MOST_GROUP_SHARE", 1)
    assert answers() == plain


def test_draws_from_a_strip_whose_count_is_past_any_float():
    first, second = kt.tours("3x640", closed=True, sample=2)
    assert first != second and kt.verify(first).valid


def test_hopeless_draws_and_distributions_are_refused():
    for job in (
        lambda: next(kt.tours("12x12", sample=1)),
        lambda: next(kt.tours("6x10", closed=True, symmetry="half-turn", piece="king", sample=1)),
        lambda: kt.count("8x8", closed=True, by="turns"),
    ):
        with pytest.raises(kt.LimitError):
            job()


def test_estimated_distributions_cover_the_exact_ones(monkeypatch):
    monkeypatch.setattr("knightstour.counting.samples.DRAWS", 3000)
    exact = kt.count("6x6", closed=True, by="crossings")
    estimate = kt.estimate("6x6", closed=True, by="crossings")
    assert exact.directed == estimate.estimate == 2 * 9862
    covered = [
        row.low <= exact.distribution[score] <= row.high for score, row in estimate.distribution.items()
    ]
    assert len(covered) > 10 and sum(covered) >= len(covered) - 3
    commonest = max(estimate.distribution.values())
    assert commonest.high < 1.2 * commonest.low


def test_the_commands_json_and_pictures(cli, tmp_path):
    by_move = cli("count", "3x4", "--by-move", "--json", "-o", tmp_path / "moves.svg").json["by_move"]
    assert len(by_move) == 14 and by_move[0] == {"move": [[0, 0], [1, 2]], "directed": "16"}
    turns = cli("count", "3x4", "--by", "turns", "--json", "-o", tmp_path / "turns.svg").json
    assert turns["distribution"] == [{"score": 10, "directed": "16"}]
    assert "each move" in (tmp_path / "moves.svg").read_text()
    assert "turns" in (tmp_path / "turns.svg").read_text()
    assert cli("count", "3x4", "--by-move", "--by", "turns").code == 2
    with pytest.raises(kt.InputError, match="checkpoint"):
        kt.count("3x4", by_move=True, checkpoint=tmp_path)


def test_the_sweep_counts_after_all_if_the_search_runs_past_its_forecast(monkeypatch):
    runs, run = [], choice.Engine.run
    monkeypatch.setattr(choice.Engine, "run", lambda *args: runs.append(args) or run(*args))
    monkeypatch.setattr(choice.BySweep, "rival_nodes", 10)
    monkeypatch.setattr(choice.BySearch, "nodes", 1)
    assert kt.count("6x6", closed=True).undirected == 9862 and len(runs) == 1


def test_a_forecast_names_the_search_where_that_will_count(cli):
    assert kt.forecast("10x10", piece="zebra", closed=True).nodes > 80_320 / 5
    assert "search" in cli("count", "9x10", "--piece", "giraffe", "--closed", "--plan").out
    assert "nodes" not in cli("count", "6x6", "--plan", "--json").json


def test_shares_by_start_are_floats():
    count = kt.count(kt.Board((3, 3), holes=[(1, 1)]), by_start=True)
    assert count.start_shares.dtype == float and np.isnan(count.start_shares[1, 1])
    assert count.start_shares[0, 0] == 1 / 8 and type(count.by_start[0, 0]) is int


def test_a_series_cut_short_keeps_its_finished_terms(cli, monkeypatch):
    whole = kt.series("3x20")

    def out_of_time(text, fraction):
        if fraction > 0.6:
            raise kt.Undecided("time ran out")

    monkeypatch.setattr("knightstour.sweep.engine.report", out_of_time)
    with pytest.raises(kt.Undecided) as stop:
        kt.series("3x20")
    finished = stop.value.finished
    assert 10 <= len(finished) < 20 and finished == whole[: len(finished)]
    outcome = cli("count", "3x20", "--series", "--json")
    assert outcome.code == 3 and outcome.json["series"] == [count.as_json() for count in finished]
