import itertools
import math
import random
import subprocess
import sys
from collections import Counter

import brute
import numpy as np
import pytest
from problems import random_puzzle

import knightstour as kt
from benchmarks.published import computed, published_rows
from knightstour.counting import choice, forms
from knightstour.sweep import tuning


def is_quick(row):
    sides = sorted(map(int, row["board"].split("x")))
    widest = {"knight": 5 + ("closed" in row["kind"]), "king": 8, "wazir": 12}.get(row["piece"], 3)
    return (sides[0] <= widest or math.prod(sides) <= 36 > sides[0] ** 2 + 20) and (
        len(sides) == 2 or sides[-1] < 6
    )


@pytest.mark.parametrize("part", range(4))
def test_published_counts(part):
    for row in [row for row in published_rows() if is_quick(row)][part::4]:
        assert computed(row) == int(row["value"]), row


def brute_classes(tours, graph, shape, closed, clues):
    """Orbits of the tours under the maps of the box that keep the graph and the clues."""
    images = []
    for order in itertools.permutations(range(len(shape))):
        for flips in itertools.product((0, 1), repeat=len(shape)):
            image = {s: tuple(shape[a] - 1 - s[a] if flips[a] else s[a] for a in order) for s in graph}
            kept = all(sorted(image[u] for u in near) == graph.get(image[v]) for v, near in graph.items())
            if (
                kept
                and tuple(shape[a] for a in order) == shape
                and all(image[s] == s for s in clues.values())
            ):
                images.append(image)

    def drawing(tour):
        return tour if clues else frozenset(map(frozenset, itertools.pairwise(tour + tour[:closed])))

    return len({frozenset(drawing(tuple(image[s] for s in tour)) for image in images) for tour in tours})


@pytest.mark.parametrize("threads", [1, 2, 3])
def test_random_boards_equal_brute_force(threads, monkeypatch):
    # Tiny blocks and buckets make even these boards go through every kind of splitting.
    monkeypatch.setattr(tuning, "PART_WORDS", 200)
    monkeypatch.setattr(tuning, "SHARED_BYTES", 50)
    monkeypatch.setattr(tuning, "FOLDED_STATES", 0)
    monkeypatch.setattr(tuning, "SMALL_STATES", math.inf if threads == 1 else 0)
    rng = random.Random(threads)
    nonzero = 0
    for _ in range(150):
        board, piece, closed, graph = random_puzzle(rng, most=12, clues=rng.random() < 0.4)
        anchor = {1: min(graph)} if closed and not board.clues else {}
        truth = list(itertools.islice(brute.tours(graph, closed, board.clues or anchor), 3000))
        if len(truth) == 3000:
            continue
        nonzero += bool(truth)
        result = kt.count(
            board, piece=piece, closed=closed, by_start=True, up_to_symmetry=True, threads=threads
        )
        assert result.directed == len(truth), (board, piece, closed, board.clues)
        if piece != "pawn":
            assert result.classes == brute_classes(truth, graph, board.shape, closed, board.clues)
        starts = dict.fromkeys(graph, len(truth)) if anchor else Counter(tour[0] for tour in truth)
        assert all(result.by_start[square] == starts[square] for square in graph)
        if truth:
            assert [tuple(tour) for tour in kt.tours(board, piece=piece, closed=closed, limit=50)] == truth[
                :50
            ]
            assert {tuple(tour) for tour in kt.tours(board, piece=piece, closed=closed, sample=5)} <= set(
                truth
            )
    assert nonzero > 25


@pytest.mark.parametrize(
    ("board", "options"),
    [
        ("3x12", {"up_to_symmetry": True}),
        ("10x5", {"closed": True}),
        ("4x9", {}),
        ("6x2", {"piece": "wazir"}),
        ("2x2x4", {"piece": "wazir"}),
        ("2x6", {"piece": "king"}),
        ("1x5", {"piece": "king"}),
        ("3x7", {"piece": "wazir", "closed": True}),
        ("7x3", {"topology": "cylinder"}),
        ("3x6", {"topology": "mobius", "closed": True}),
    ],
)
def test_a_series_equals_its_single_counts(board, options):
    results = kt.series(board, **options)
    assert len(results) == max(map(int, board.split("x")))
    assert [r.as_json() for r in results] == [kt.count(r.shape, **options).as_json() for r in results]


def test_small_counts_load_no_kernels():
    script = """
import sys, knightstour as kt
ring = kt.Board((5, 5), holes=[(2, 2)])
print(kt.count("5x5", by_start=True, up_to_symmetry=True).classes, kt.count("5x5", start="a1").directed)
print(kt.count("6x6", closed=True, up_to_symmetry=True).classes, kt.count(ring).directed)
print("numba" in sys.modules)
"""
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    ring = sum(1 for _ in brute.tours(brute.moves((5, 5), holes=[(2, 2)])))
    assert printed.split() == ["112", "304", "1245", str(ring), "False"]


def test_half_board_counts():
    assert kt.count(8, halves=True).directed == 122_802_512
    assert kt.count(8, halves=True, closed=True).undirected == 3_881_768


def test_clues_confirm_a_unique_solution():
    tour = kt.solve("8x8", seed=1)
    puzzle = kt.Board((8, 8), clues={step: tour[step - 1] for step in range(1, 65) if step % 5})
    result = kt.count(puzzle)
    assert result.directed == sum(1 for _ in brute.tours(brute.moves((8, 8)), clues=puzzle.clues))
    assert result.undirected is None


def test_a_wide_sparse_board_goes_to_the_search():
    found = kt.count("6x9", piece="fiveleaper", closed=True).directed
    assert found == sum(1 for _ in kt.tours("6x9", piece="fiveleaper", closed=True)) > 0
    # Knuth, pre-fascicle 8A.
    assert kt.count("9x10", piece="giraffe", closed=True).undirected == 8
    assert kt.count("10x10", piece="zebra", closed=True).undirected == 80_320


def test_the_first_tour_of_a_large_board_is_least():
    first = list(next(kt.tours("12x12")))
    for step in range(1, 144, 7):
        for smaller in (
            s for s in brute.moves((12, 12))[first[step - 1]] if s < first[step] and s not in first[:step]
        ):
            with pytest.raises(kt.NoTour):
                kt.solve("12x12", path=[*first[:step], smaller])
    assert first[:2] == [(0, 0), (1, 2)]


@pytest.mark.parametrize(
    ("board", "options"), [("3x7", {}), ("3x10", {"closed": True}), ("5x5", {"start": "c3"})]
)
def test_samples_are_uniform(board, options):
    total = kt.count(board, **options).directed
    seen = Counter(tuple(tour) for tour in kt.tours(board, sample=40 * total, seed=1, **options))
    chi_square = sum((times - 40) ** 2 / 40 for times in seen.values())
    assert len(seen) == total
    assert abs(chi_square - total) < 4 * math.sqrt(2 * total)


@pytest.mark.parametrize(
    ("board", "options"), [("5x6", {}), ("6x6", {"closed": True}), ("5x5", {"start": "a1", "end": "c3"})]
)
def test_estimates_are_near_the_count(board, options):
    result, truth = kt.estimate(board, seed=1, **options), kt.count(board, **options).directed
    assert result.low < result.estimate < result.high < 1.2 * result.low
    assert abs(result.estimate - truth) < result.high - result.low


def test_estimates_repeat_at_any_thread_count():
    assert kt.estimate("3x8", seed=3, threads=1) == kt.estimate("3x8", seed=3, threads=3)
    assert kt.estimate("5x5", closed=True).high == 0


def test_bounds():
    assert [bound.value for bound in kt.bounds(8)] == [math.comb(168, 63)]
    assert [bound.value for bound in kt.bounds(8, closed=True)] == [math.comb(168, 64), 3019 * 10**19, None]


@pytest.mark.parametrize(
    "rule", ["--start a1", "--end a1", "--require a1-b3", "--symmetry mirror", "--halves"]
)
def test_bounds_refuse_a_rule_that_they_would_ignore(cli, rule):
    assert cli("count", "6x6", "--bounds", *rule.split()).code == 2


def test_a_seed_needs_something_to_draw():
    with pytest.raises(kt.InputError, match="seed"):
        kt.tours("3x4", seed=1)


def test_a_b_file_is_ascii(cli):
    printed = cli("count", "3x4", "--topology", "mobius", "--b-file", "directed").out
    assert printed.isascii() and "Mobius" in printed


def test_command(cli, tmp_path):
    fields = cli("count", "5x5", "--by-start", "--up-to-symmetry", "--json").json
    assert (fields["directed"], fields["undirected"], fields["classes"]) == ("1728", "864", "112")
    assert fields["by_start"][0] == ["304", "0", "56", "0", "304"]
    assert "undirected" not in cli("count", "5x5", "--start", "a1", "--json").json
    assert cli("count", "3x12", "--closed", "--b-file", "undirected").out.endswith("10 16\n11 0\n12 176\n")
    assert cli("count", "5x5", "--by-start", "-o", tmp_path / "heat.svg").code == 0
    assert ">304<" in (tmp_path / "heat.svg").read_text()
    assert len(cli("list", "3x4").out.splitlines()) == 16
    assert cli("list", "4x4").code == 1
    assert cli("count", "7x7", "--time-limit", "0.01").code == 3
    for hopeless in ("50x50", "12x12", "1000000x1000000"):
        refusal = cli("count", hopeless)
        assert refusal.code == 2 and "--estimate" in refusal.err


def test_counts_of_more_digits_than_str_allows():
    result = kt.count("3x8800", closed=True)
    assert int(result.as_json()["directed"][-9:]) == result.directed % 10**9
    assert kt.count("3x8800", closed=True, mod=10**9).directed == result.directed % 10**9
    # Elkies and Knuth: the count grows by 3.11949 a column.
    assert np.isclose(math.log(result.directed) / 8800, math.log(3.11949), rtol=2e-3)


@pytest.mark.parametrize(("board", "piece", "closed"), [("2x250", "king", False), ("3x1500", "knight", True)])
def test_a_long_strip_by_its_recurrence_equals_its_sweep(board, piece, closed, tmp_path):
    swept = kt.series(board, piece=piece, closed=closed, checkpoint=tmp_path)
    assert kt.series(board, piece=piece, closed=closed) == swept
    assert kt.count(board, piece=piece, closed=closed) == swept[-1]


def test_a_series_gives_each_term_while_the_sweep_is_under_way():
    events = []
    with kt.progress(lambda text, _: text.startswith("square") and events.append(None)):
        counts = kt.series("4x20", each=events.append)
    assert [event for event in events if event] == counts
    assert None in events[events.index(counts[10]) :]


def test_late_starts_give_the_same_counts(monkeypatch):
    monkeypatch.setattr(choice.BySweep, "rival_nodes", 0)
    late = []

    def watched(form, plain, engine):
        plain.expected.states[:] = np.inf  # So that late starts are always the cheaper.
        cheaper = forms.with_late_starts(form, plain, engine)
        late.append(cheaper and cheaper[0].name)
        return cheaper

    monkeypatch.setattr(choice, "with_late_starts", watched)
    for row in [row for row in published_rows() if row["kind"] == "all" and is_quick(row)][::3]:
        directed = int(row["value"]) * (2 if row["convention"].startswith("un") else 1)
        assert kt.count(row["board"], piece=row["piece"]).directed == directed
    assert late.count("all, late starts") > 2 and late.count("all, late pairs of starts") > 2
