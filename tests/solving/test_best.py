"""Best tours, against a full enumeration that is scored here, with no code of the package."""

import itertools
import random
import re
from pathlib import Path

import brute
import pytest

import knightstour as kt
from knightstour.solving.best import annealing
from knightstour.solving.best.scoring import MEASURES
from knightstour.solving.best.search import improvements


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(annealing, "FIXED_STEPS", 20_000)


def side(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def lines_of(path, closed):
    return list(itertools.pairwise([*path, path[0]] if closed else path))


def score(path, closed, measure):
    lines = lines_of(path, closed)
    if measure == "crossings":
        return sum(
            side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
            for (a, b), (c, d) in itertools.combinations(lines, 2)
        )
    kinds = []
    for (a, b), (_, c) in lines_of(lines, closed):
        product = (a[0] - b[0]) * (c[0] - b[0]) + (a[1] - b[1]) * (c[1] - b[1])
        if product >= 0:
            kinds.append("acute-angles" if product else "right-angles")
        elif side(a, b, c):
            kinds.append("obtuse-angles")
    return len(kinds) if measure == "turns" else kinds.count(measure)


def motions(shape, symmetry):
    bottom, right = shape[0] - 1, shape[1] - 1
    if symmetry == "quarter-turn":
        return [lambda r, c: (c, bottom - r)]
    if symmetry != "mirror":
        return [lambda r, c: (bottom - r, right - c)]
    diagonals = [lambda r, c: (c, r), lambda r, c: (right - c, bottom - r)] if bottom == right else []
    return [lambda r, c: (bottom - r, c), lambda r, c: (r, right - c), *diagonals]


def has_symmetry(path, closed, shape, symmetry):
    drawing = set(map(frozenset, lines_of(path, closed)))
    for motion in motions(shape, symmetry):
        if drawing == {frozenset(motion(*square) for square in line) for line in drawing}:
            shifts = closed and all(motion(*path[step]) == path[step - len(path) // 2] for step in range(2))
            shifts = shifts and len(path) % 2 == 0
            return {"eulerian": shifts, "bergholtian": closed and not shifts}.get(symmetry, True)
    return False


def random_case(seed):
    """A small board with some rules, and each tour that obeys them, with whether it closes."""
    rng = random.Random(seed)
    piece, shape = rng.choice(
        [
            *[("knight", (3, 7)), ("knight", (4, 4)), ("wazir", (4, 4)), ("wazir", (3, 5))],
            *[
                ("king", (3, 3)),
                ("king", (2, 4)),
                ("0,1+1,2", (3, 3)),
                ("1,1+1,2", (2, 5)),
                ("1,2+0,2", (3, 4)),
            ],
        ]
    )
    symmetry = rng.choice([None] * 5 + ["half-turn", "mirror", "quarter-turn", "eulerian", "bergholtian"])
    if symmetry == "quarter-turn" and shape[0] != shape[1]:
        symmetry = "half-turn"
    holes = set(rng.sample(sorted(brute.moves(shape)), rng.choice([0, 1, 1, 2])))
    for motion in motions(shape, symmetry)[:1] * 3 if symmetry else []:
        holes |= {motion(*hole) for hole in holes}
    graph = brute.moves(shape, piece, holes=holes)
    closed = rng.random() < 0.4 or symmetry in ("eulerian", "bergholtian")
    paths = list(brute.tours(graph, closed))
    if not paths or len(graph) < 3:
        return None
    sample = rng.choice(paths)
    steps = rng.choice([[], [], [1], [len(graph)], [1, len(graph)], [1, 2, 3]])
    required = rng.sample(lines_of(sample, closed), rng.choice([0, 0, 1, 2]))
    spare = [(a, b) for a in graph for b in graph[a] if a < b and abs(sample.index(a) - sample.index(b)) > 1]
    spare = [move for move in spare if not (closed and set(move) == {sample[0], sample[-1]})]
    forbidden = rng.sample(spare, min(len(spare), rng.choice([0, 0, 1, 2])))
    clues = {step: sample[step - 1] for step in steps}
    answers = []
    for path in paths:
        made = set(map(frozenset, lines_of(path, closed)))
        closes = path[0] in graph[path[-1]] and {path[0], path[-1]} not in map(set, forbidden)
        if (
            all(path[step - 1] == square for step, square in clues.items())
            and made.issuperset(map(frozenset, required))
            and made.isdisjoint(map(frozenset, forbidden))
            and (symmetry is None or has_symmetry(path, closes, shape, symmetry))
        ):
            answers.append((path, closes))
    board = kt.Board(shape, holes=holes, clues=clues, required=required, forbidden=forbidden)
    return (board, {"piece": piece, "closed": closed, "symmetry": symmetry}, answers) if answers else None


def check_case(seed):
    if not (case := random_case(seed)):
        return False
    board, rules, answers = case
    measure, (word, best) = MEASURES[seed % 5], [("fewest", min), ("most", max)][seed // 5 % 2]
    tour = kt.solve(board, **rules, **{word: measure}, prove=True, seed=seed)
    assert (tuple(tour), tour.closed) in answers, seed
    assert tour.score == score(list(tour), tour.closed, measure), seed
    assert tour.optimal, seed
    assert tour.score == best(score(path, closes, measure) for path, closes in answers), seed
    return True


@pytest.mark.parametrize("steps", [20_000, 0], ids=["annealed first", "by the solver alone"])
def test_a_proved_score_is_the_best_of_all_tours(monkeypatch, steps):
    pytest.importorskip("ortools")
    if not steps:
        monkeypatch.setattr(annealing.Annealer, "slices", lambda _self: iter(()))
    assert sum(check_case(seed + steps) for seed in range(30)) >= 8


# Knuth, The Art of Computer Programming, pre-fascicle 8A, answers 158 and 160.
@pytest.mark.parametrize(
    ("goal", "record"),
    [
        ({"fewest": "turns"}, 45),
        ({"fewest": "crossings"}, 69),
        ({"most": "crossings"}, 126),
        ({"most": "right-angles"}, 39),
    ],
)
def test_annealing_reaches_the_optima_of_the_chessboard_but_does_not_claim_them(monkeypatch, goal, record):
    monkeypatch.setattr(annealing, "FIXED_STEPS", 600_000)
    tour = kt.solve("8x8", closed=True, **goal)
    assert (tour.score, tour.optimal) == (record, False)


def test_a_seed_gives_one_tour_on_any_number_of_cores(monkeypatch):
    tours = []
    for cores, seed in [(1, 5), (3, 5), (3, 6)]:
        monkeypatch.setattr(annealing, "usable_cores", lambda cores=cores: cores)
        tours.append(kt.solve("12x12", fewest="crossings", seed=seed))
    assert tours[0] == tours[1] != tours[2]


def test_ctrl_c_gives_the_best_so_far():
    seen = []

    def interrupt(tour):
        seen.append(tour)
        raise KeyboardInterrupt

    with improvements(interrupt):
        tour = kt.solve("20x20", closed=True, fewest="turns")
    assert tour == seen[0]
    assert tour.work["interrupted"] == 1
    assert tour.score == score(list(tour), True, "turns")


def test_a_time_limit_gives_the_best_so_far():
    tour = kt.solve("40x40", closed=True, fewest="turns", time_limit=0.2)
    assert (tour.score, tour.optimal) == (score(list(tour), True, "turns"), False)


def test_a_proof_that_runs_out_gives_its_bound(monkeypatch):
    pytest.importorskip("ortools")
    monkeypatch.setattr("knightstour.solving.best.proof._FIXED_WORK", 0.1)
    tour = kt.solve("8x8", closed=True, fewest="crossings", prove=True)
    assert not tour.optimal
    assert 0 <= tour.work["bound"] < 69 <= tour.score


def test_a_scaffold_becomes_a_tour(monkeypatch):
    monkeypatch.setattr("knightstour.solving.best.search._SCAFFOLD_SQUARES", range(1000))
    monkeypatch.setattr(annealing, "FIXED_STEPS", 900_000)
    unfolded, plain = [], annealing.Entry.unfolded
    monkeypatch.setattr(annealing.Entry, "unfolded", lambda entry: unfolded.append(entry) or plain(entry))
    monkeypatch.setattr(annealing.Annealer, "_starts_in_turn", lambda self: itertools.repeat(self.starts[-1]))
    tour = kt.solve("20x20", closed=True, fewest="crossings")
    assert any(entry.scaffold_for for entry in unfolded)
    assert tour.score == score(list(tour), True, "crossings") < 180


def test_the_search_follows_trimming():
    tour = kt.solve("7x7", closed=True, trim=True, fewest="turns")
    assert (len(tour), len(tour.dropped)) == (48, 1)
    assert tour.score == score(list(tour), True, "turns")


def test_angles_are_measured_in_a_box():
    tour = kt.solve("3x4x4", most="right-angles")
    assert tour.score == kt.verify(tour).angles["right"] > kt.verify(kt.solve("3x4x4")).angles["right"]


@pytest.mark.parametrize(
    ("board", "keywords", "cause"),
    [
        ("8x8", {"fewest": "bends"}, "unknown measure"),
        ("8x8", {"fewest": "turns", "topology": "torus"}, "flat boards"),
        ("4x4x4", {"fewest": "crossings"}, "two sides"),
        ("8x8", {"most": "turns", "piece": "queen"}, "for leapers"),
        ("8x8", {"most": "turns", "halves": True}, "halves"),
        (kt.Board((8, 8), clues={9: "d4"}), {"most": "turns"}, "step 9"),
        ("60x60", {"most": "turns", "prove": True}, "2,500"),
        ("2000x2000", {"most": "turns"}, "1,000,000"),
    ],
)
def test_what_cannot_be_honoured_is_refused(board, keywords, cause):
    with pytest.raises(kt.InputError, match=cause):
        kt.solve(board, **keywords)


def test_the_command_gives_the_score(cli):
    pytest.importorskip("ortools")
    found = cli("solve", "6x6", "--closed", "--fewest", "turns", "--prove", "--json").json
    assert found["optimal"] is True
    assert found["score"] == score(found["path"], True, "turns")


def test_the_records_in_the_manual_are_what_their_files_hold():
    docs = Path(__file__).parents[2] / "docs"
    rows = re.findall(r"\((records/\S+)\) \| (\w+) \| (\d+) ", (docs / "best-tours.md").read_text("utf-8"))
    assert len(rows) == len(list((docs / "records").glob("*.txt"))) > 0
    for file, measure, found in rows:
        verdict = kt.verify(docs / file)
        assert (verdict.valid, verdict.closed, getattr(verdict, measure)) == (True, True, int(found))
