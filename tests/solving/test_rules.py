"""Required and forbidden moves, symmetry, halves and clues, alone and mixed, against the brute force."""

import csv
import itertools
import os
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import brute
import pytest
from problems import random_mix

import knightstour as kt

with (Path(__file__).parents[1] / "data/symmetric.tsv").open() as table:
    SYMMETRIC = list(csv.DictReader(table, delimiter="\t"))


def check_mix(seed):
    """Solve, count and list one random mix of rules. Returns what kind of case it was."""
    board, keywords, graph = random_mix(random.Random(seed))
    closed, symmetry = keywords["closed"], keywords["symmetry"]
    obeying = brute.ruled_tours(graph, board, **keywords)
    truth = [path for path in obeying if brute.has_symmetry(graph, board, path, symmetry, keywords["forbid"])]
    if closed and not board.clues and not keywords["halves"]:
        truth = [path for path in truth if path[0] == min(graph)]
    assert kt.count(board, **keywords).directed == len(truth)
    try:
        assert [tuple(tour) for tour in kt.tours(board, **keywords)] == truth != []
    except kt.NoTour:
        assert not truth
    try:
        found = tuple(kt.solve(board, seed=seed, **keywords))
        assert found in obeying and brute.has_symmetry(graph, board, found, symmetry, keywords["forbid"])
    except kt.NoTour:
        assert not truth
    return [name for name in ("require", "forbid", "symmetry", "halves") if keywords[name] and truth]


def test_mixed_rules_equal_brute_force():
    """KNIGHTSTOUR_MIXES=5000 makes this a long check."""
    seeds = range(int(os.environ.get("KNIGHTSTOUR_MIXES", 300)))
    met = Counter(rule for seed in seeds for rule in check_mix(seed))
    assert len(met) == 4 and min(met.values()) > len(seeds) / 50


@pytest.mark.parametrize("rules", [{}, {"closed": True}, {"closed": True, "symmetry": "half-turn"}])
def test_tours_with_a_move_and_without_it_add_up(rules):
    everything, near = (
        kt.count("5x6" if not rules else "6x7", **rules),
        kt.graph("5x6" if not rules else "6x7"),
    )
    rng = random.Random(0)
    for square in rng.sample(sorted(near), 4):
        move = [(square, rng.choice(near[square]))]
        counts = [
            kt.count(everything.shape, **rules, **{rule: move}).directed for rule in ("require", "forbid")
        ]
        assert sum(counts) == everything.directed


def is_quick(row):
    sides = sorted(map(int, row["board"].split("x")))
    return sides[0] <= 6 or sides == [7, 10] or sides[0] == sides[1]


@pytest.mark.parametrize(
    "row", list(filter(is_quick, SYMMETRIC)), ids=lambda row: "-".join(list(row.values())[:5])
)
def test_published_symmetric_counts(row):
    keywords = {"piece": row["piece"], "closed": row["kind"] == "closed", "symmetry": row["symmetry"]}
    count = kt.count(row["board"], up_to_symmetry=row["convention"] == "classes", **keywords)
    assert getattr(count, row["convention"]) == int(row["value"])


@pytest.mark.parametrize(
    ("board", "piece", "closed"),
    [
        ("4x4", "king", True),
        ("4x6", "wazir", True),
        ("3x4", "king", False),
        ("3x3", "king", False),
        ("4x4", "wazir", False),
        ("3x3", "queen", True),
        ("5x6", "knight", True),
    ],
)
def test_classes_split_by_symmetry_as_the_drawings_do(board, piece, closed):
    shape = kt.Board(board).shape
    images = [
        image for name in ("half-turn", "quarter-turn", "mirror") for image in brute.motions(shape, name)
    ]
    lines = {
        brute.moves_of(list(tour), closed): brute.moves_of(list(tour), tour.closed)
        for tour in kt.tours(board, piece=piece, closed=closed)
    }
    truth = Counter()
    for line, drawing in lines.items():
        order = 1 + sum(brute.moved(drawing, image) == drawing for image in images)
        truth[order] += Fraction(1, len({line, *(brute.moved(line, image) for image in images)}))
    split = kt.count(board, piece=piece, closed=closed, up_to_symmetry=True).by_symmetry
    orders = {"none": 1, "quarter-turn": 4, "two-mirrors": 4, "four-mirrors": 8}
    found = Counter()
    for kind, classes in split.items():
        found[orders.get(kind, 2)] += classes
    assert found == truth


def test_the_classes_of_6x6():
    count = kt.count("6x6", closed=True, up_to_symmetry=True)
    assert count.by_symmetry == {"none": 1223, "eulerian": 17, "quarter-turn": 5}
    assert count.as_json()["by_symmetry"]["quarter-turn"] == "5"


@pytest.mark.parametrize(
    ("rules", "kind"),
    [
        ({"require": "c2-a1 c2-e1 c2-e3"}, "required"),
        ({"require": "a1-b3", "forbid": "b3-a1"}, "required"),
        ({"require": "a1-b3 a1-c2", "start": "a1"}, "required"),
        ({"require": "a1-b3 b3-d4 d4-c2 c2-a1"}, "required"),
        ({"require": "a1-b3", "start": "a1", "end": "b3"}, "required"),
        ({"require": "b3-a5", "path": "a1 b3 c5"}, "required"),
        ({"forbid": "a1-b3", "closed": True}, "dead-ends"),
        ({"require": "b3-d4 d4-c2", "closed": True}, "forced"),
    ],
)
def test_reasons_speak_of_the_rules(rules, kind):
    with pytest.raises(kt.NoTour) as caught:
        kt.solve(8, **rules)
    assert caught.value.reason.kind == kind


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--require a1-a2", "a1-a2 is not a knight's move"),
        ("--forbid a1-a1", "is not a knight's move"),
        ("--require a1", "cannot read 'a1' as a move"),
        ("--forbid a1-z9", "off the 8x8 board"),
        ("--symmetry spiral", "unknown symmetry"),
        ("--halves --trim", "would change what the halves are"),
        ("--symmetry mirror --method warnsdorff", "cannot take a symmetry"),
    ],
)
def test_bad_rules(cli, flags, words):
    outcome = cli("solve", "8x8", *flags.split())
    assert outcome.code == 2 and words in outcome.err


def test_moves_may_be_repeated_split_by_spaces_or_paired(cli):
    path = cli(
        "solve", "30x30", "--closed", "--require", "c3-d5 0,1-1,3", "--require", "k9-m10", "--json"
    ).json["path"]
    board = kt.Board("30x30", required=[("d5", "c3"), ((0, 1), (1, 3)), "k9 - m10"])
    assert set(map(frozenset, board.required)) < brute.moves_of(list(map(tuple, path)), True)


@pytest.mark.parametrize(
    "rules",
    [
        {"halves": True},
        {"path": "e4 f6 h7 g5"},
        {"require": "d4-e6 b1-c3", "forbid": "c1-d3"},
        {"halves": True, "require": "b1-c3", "start": "e4"},
    ],
)
def test_symmetry_combines(rules):
    tour = kt.solve(8, closed=True, symmetry="half-turn", **rules)
    assert brute.has_symmetry(brute.moves((8, 8)), tour.board, list(tour), "eulerian")
    assert not rules.get("halves") or len({square[0] // 4 for square in tour[:32]}) == 1


@pytest.mark.parametrize(("name", "period"), [("half-turn", 2), ("quarter-turn", 4)])
def test_trimming_drops_whole_orbits(name, period):
    disc = [(r, c) for r, c in itertools.product(range(16), repeat=2) if (r - 7.5) ** 2 + (c - 7.5) ** 2 > 66]
    tour = kt.solve(kt.Board((16, 16), holes=[*disc, (5, 5)]), closed=True, symmetry=name, trim=True)
    assert name in kt.verify(tour).symmetry
    assert period - 1 <= len(tour.dropped) < 20


def test_starts_obey_the_moves():
    rules = {"require": ["c3-a2", "c3-e2"], "forbid": ["a1-b3"]}
    counts = kt.count("5x5", by_start=True, **rules).by_start
    assert kt.starts("5x5", **rules) == [square for square in kt.graph("5x5") if counts[square]] != []


def test_a_checkpoint_knows_the_rules(tmp_path):
    kt.count("5x6", closed=True, require="b3-c5", checkpoint=tmp_path)
    for others in ({}, {"forbid": "b3-c5"}, {"require": "b3-c5", "symmetry": "mirror"}):
        with pytest.raises(kt.InputError, match="1 required move"):
            kt.count("5x6", closed=True, checkpoint=tmp_path, **others)
