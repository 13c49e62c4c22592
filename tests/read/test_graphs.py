"""Users' own graphs, and a board's graph for other programs."""

import io
import itertools
import random

import brute
import networkx as nx
import pytest

import knightstour as kt


def test_the_petersen_graph():
    petersen = nx.petersen_graph()
    with pytest.raises(kt.NoTour):
        kt.solve(petersen, closed=True)
    assert kt.count(petersen).directed == 240 == len(set(map(tuple, kt.tours(petersen))))
    tour = kt.solve(petersen, start=0, require=[(5, 7)])
    assert (
        tour[0] == 0 and nx.is_simple_path(petersen, list(tour)) and abs(tour.index(5) - tour.index(7)) == 1
    )
    assert tour.as_json()["path"] == list(map(str, tour))
    assert kt.starts(petersen) == list(petersen)


def test_random_graphs_equal_brute_force():
    rng, found = random.Random(0), 0
    for _ in range(150):
        names = rng.sample("abcdefgh", rng.randint(1, 8))
        graph, one_way = nx.DiGraph(), rng.choice([0, 0.4, 1])
        graph.add_nodes_from(names)
        for pair in itertools.combinations(names, 2):
            if rng.random() < 0.7:
                graph.add_edges_from([rng.sample(pair, 2)] if rng.random() < one_way else [pair, pair[::-1]])
        closed, start = rng.random() < 0.5, rng.choice([None, None, names[-1]])
        require, forbid = (
            rng.sample(list(graph.edges), min(len(graph.edges), rng.choice([0, 0, 1, 2]))) for _ in "12"
        )
        near = {
            a: [b for b in names if graph.has_edge(a, b) and {a, b} not in map(set, forbid)] for a in names
        }
        numberings = brute.tours(near, closed, {1: start} if start else {})
        numberings = [
            path for path in numberings if set(map(frozenset, require)) <= brute.moves_of(path, closed)
        ]
        truth = [path for path in numberings if start or not closed or path[0] == names[0]]
        rules = {"closed": closed, "require": require, "forbid": forbid}
        count = kt.count(graph, start=start, **rules)
        assert count.directed == len(truth)
        assert start or count.undirected == len({brute.moves_of(path, closed) for path in truth})
        assert start or set(kt.starts(graph, **rules)) == {path[0] for path in numberings}
        try:
            assert tuple(kt.solve(graph, start=start, **rules)) in numberings
            assert list(map(tuple, kt.tours(graph, start=start, **rules))) == truth
            assert {tuple(tour) for tour in kt.tours(graph, start=start, sample=3, **rules)} <= set(truth)
            found += 1
        except kt.NoTour as proof:
            assert not truth and set(proof.reason.squares) <= set(names)
    assert found > 40


@pytest.mark.parametrize("format", ["edges", "hcp", "col"])
def test_an_exported_board_counts_the_same(cli, tmp_path, format):
    file = tmp_path / f"knight.{format}"
    assert cli("graph", "6x6", "-o", file).code == 0
    assert cli("count", file, "--closed", "--json").json["undirected"] == "9862"
    assert cli("graph", "3x3", "-o", file).code == 0
    assert cli("solve", file, "--json").json["reason"]["squares"] == ["b2" if format == "edges" else "5"]


def shuffled(board, seed=0):
    rng, moves = random.Random(seed), list(nx.Graph(kt.graph(board)).edges)
    names = dict(zip(kt.graph(board), rng.sample(range(1000), len(kt.graph(board))), strict=True))
    return nx.Graph([(names[a], names[b]) for a, b in rng.sample(moves, len(moves))])


def test_a_shuffled_board_is_swept_about_as_narrowly():
    assert kt.count(shuffled("6x6"), closed=True).undirected == 9862
    assert (
        kt.forecast(shuffled("6x8"), closed=True).all_states < 5 * kt.forecast("6x8", closed=True).all_states
    )


def test_knuths_whirling_tours():
    """Every move goes anticlockwise about the centre. Knuth, pre-fascicle 8A."""

    def whirls(a, b):
        return (a[0] - 3.5) * (b[1] - 3.5) > (a[1] - 3.5) * (b[0] - 3.5)

    graph = nx.DiGraph([(a, b) for a, near in kt.graph(8).items() for b in near if whirls(a, b)])
    count = kt.count(graph, closed=True)
    assert (count.directed, count.undirected) == (1120, 1120)
    tour = list(kt.solve(graph, closed=True, start=(7, 0)))
    assert tour[0] == (7, 0) and all(map(whirls, tour, tour[1:] + tour[:1]))


def test_names_in_the_command(cli, tmp_path):
    file = tmp_path / "towns.edges"
    file.write_text(
        "# Towns\nAsh-End Bree\nBree > Cwm {}\nCwm Dún\nDún -> Ash-End\nBree Bree\nDún Cwm\n", "utf-8"
    )
    outcome = cli("solve", file, "--start", "Cwm", "--require", "Ash-End-Bree", "--json")
    assert outcome.json["path"] == ["Cwm", "Dún", "Ash-End", "Bree"]
    assert "4 edges, 2 of them one-way, leaving out 1 self-loop and 1 repeated edge" in outcome.err
    assert cli("list", file, "--closed").out == "Ash-End Bree Cwm Dún\n"
    assert cli("starts", file, "--end", "Bree", "--json").json == {"starts": ["Cwm"]}
    assert cli("count", file, "--by-start", "--json").json["by_start"]["Dún"] == "1"
    for flags in (
        "--piece zebra",
        "--topology torus",
        "--symmetry mirror",
        "--start Eel",
        "--forbid Bree-Dún",
    ):
        assert cli("solve", file, *flags.split()).code == 2
    assert cli("graph", file, "-o", tmp_path / "towns.hcp").code == 2


def test_tsplib_with_lists_of_neighbours_and_fixed_edges(tmp_path):
    file = tmp_path / "k4.hcp"
    header = "NAME: k4\nTYPE : HCP\nDIMENSION: 4\nEDGE_DATA_FORMAT : ADJ_LIST\n"
    file.write_text(
        f"{header}EDGE_DATA_SECTION\n1 2 3 4 -1\n2 3 4 -1\n3 4 -1\n-1\nFIXED_EDGES :\n1 2\n-1\nEOF\n"
    )
    assert kt.count(file, closed=True).undirected == 2


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.edges", "a b\nc\n", "line 2 is not two names"),
        ("a.edges", "d\na b\nb c\nc a\n", "line 1 is not two names"),
        ("a.edges", "w10\nv1 v2\nv2 v3\nv3 v1\n", "line 1 is not two names"),
        ("a.edges", "a b c\n", "line 1 is not two names"),
        ("a.edges", "a > b > c\n", "line 1 is not two names"),
        ("a.edges", "# nothing\n", "no vertices"),
        ("a.col", "e 1 2\n", "needs a line 'p edge"),
        ("a.col", "p edge 3 2\ne 1 2\ne 2 4\n", "line 3: '4' is not a vertex"),
        ("a.col", "p edge 3 3\ne 1 2\ne 2 3\n", "promises 3 edges, and has 2"),
        ("a.col", "p edge 3 4\ne 1 2\ne 2 3\n", "promises 4 edges, and has 2"),
        ("a.col", "p edge 99999999999 1\n", "past the limit"),
        ("a.hcp", "DIMENSION : 99999999\nEDGE_DATA_SECTION\n", "past the limit"),
        ("a.hcp", "DIMENSION : 4\nEDGE_DATA_SECTION\n1 2\n2 3\n", "cut short"),
        ("a.hcp", "DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2\n-1\n", "line 4 has an edge with only one end"),
        ("a.hcp", "DIMENSION : 3\nEDGE_DATA_SECTION\n1 x\n-1\n", "line 3: 'x' is not a vertex"),
        ("a.hcp", "TYPE : TSP\nDIMENSION : 3\n", "TYPE HCP"),
        ("a.hcp", "1 2\nEDGE_DATA_SECTION\n", "line 1 is outside"),
    ],
)
def test_malformed_files(cli, tmp_path, name, text, words):
    (tmp_path / name).write_text(text)
    outcome = cli("solve", tmp_path / name)
    assert outcome.code == 2 and words in outcome.err


def test_a_boards_graph_is_the_brute_forces():
    assert kt.graph("4x5", piece="zebra", topology="mobius") == brute.moves((4, 5), "zebra", "mobius")
    assert kt.count(kt.graph("3x4")).directed == 16


def test_open_files_and_json_fields_are_boards():
    board = kt.Board("3x3", holes=["b2"])
    assert kt.read_board(io.StringIO("...\n.#.\n...")) == board
    assert kt.read_board(kt.solve(board).as_json()).replace(clues={}) == board
