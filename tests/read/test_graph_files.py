"""Graphs in the files that people and programs write. NetworkX is the outside truth."""

import contextlib
import io
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import knightstour as kt

FAILING = Path(__file__).parents[1] / "data/failing"
CUBES = (
    "count-header.edges word-header.edges dimacs-suffix.edge dimacs-short-p.col hcp-as-txt.txt hcp-noend.hcp"
)
CUBES += " hcp-bare.hcp graph6.g6 graphml.graphml gml.gml dot.dot"
LOOPS = dict.fromkeys(CUBES.split(), 6) | {
    "percent-comment.edges": 1,
    "weighted.edges": 1,
    "square.edgelist": 1,
}


def arcs(graph):
    near = graph.adj if isinstance(graph, nx.Graph) else graph
    return {(str(one), str(other)) for one in near for other in near[one]}


def random_graph(rng, kind=nx.Graph):
    """Connected, with vertices from 1."""
    size = rng.randint(5, 14)
    graph = nx.path_graph(rng.sample(range(1, size + 1), size), kind)
    graph.add_edges_from(rng.sample(range(1, size + 1), 2) for _ in range(size))
    return graph


@pytest.mark.parametrize("name", LOOPS)
def test_graph_files_that_were_misread(cli, name):
    assert cli("count", FAILING / name, "--closed", "--json").json["undirected"] == str(LOOPS[name])


def test_a_matrix_may_be_a_board_so_the_user_is_asked(cli, tmp_path):
    file = FAILING / "adjacency-matrix.txt"
    asked = cli("count", file, "--closed")
    assert asked.code == 2 and "--read-as board" in asked.err and "--read-as matrix" in asked.err
    assert cli("count", file, "--closed", "--read-as", "matrix", "--json").json["undirected"] == "6"
    matrix = nx.to_numpy_array(nx.cubical_graph())
    np.save(tmp_path / "cube.npy", matrix)
    assert cli("count", tmp_path / "cube.npy").code == 2
    assert kt.read_board(tmp_path / "cube.npy", read_as="board").size == 24
    assert kt.count(matrix, closed=True, read_as="matrix").undirected == 6
    labelled = ",a,b,c\na,0,1,0\nb,0,0,2.5\nc,1,0,0\n"
    assert kt.graph(labelled, read_as="matrix") == {"a": ["b"], "b": ["c"], "c": ["a"]}


def test_a_format_that_is_not_read_is_named(cli):
    outcome = cli("count", FAILING / "sgb.gb")
    assert outcome.code == 2 and "GraphBase" in outcome.err and "GraphML" in outcome.err


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_what_networkx_writes_reads_back(kind):
    rng = random.Random(1)
    writers = [nx.write_edgelist, nx.write_weighted_edgelist, nx.write_graphml, nx.write_gml]
    writers += [lambda graph, file: nx.write_edgelist(graph, file, delimiter=",", data=False)]
    writers += [lambda graph, file: file.write(nx.nx_pydot.to_pydot(graph).to_string().encode())]
    for name in (int, "town{}".format, lambda number: divmod(number, 3)):
        graph = nx.relabel_nodes(random_graph(rng, kind), name)
        nx.set_edge_attributes(graph, 0.5, "weight")
        for write in writers:
            write(graph, file := io.BytesIO())
            is_list = b"graph" not in file.getvalue()
            read_as = "arcs" if is_list and kind is nx.DiGraph else None
            assert arcs(kt.graph(file.getvalue(), read_as=read_as)) == arcs(graph), file.getvalue()


@pytest.mark.parametrize(
    ("board", "piece"), [("3x4", "knight"), ("2x3", "knight"), ("2x2x3", "knight"), ("4x1", "pawn")]
)
def test_our_edge_lists_load_in_networkx_and_read_back(cli, board, piece):
    text = cli("graph", board, "--piece", piece).out
    theirs = nx.parse_edgelist(text.splitlines(), create_using=nx.DiGraph if piece == "pawn" else nx.Graph)
    theirs.remove_edges_from(list(nx.selfloop_edges(theirs)))
    assert nx.is_isomorphic(nx.DiGraph(theirs), nx.DiGraph(kt.graph(board, piece=piece)))
    assert arcs(kt.graph(text)) == arcs(theirs)


def test_the_reading_says_whether_a_list_is_directed(cli):
    file = FAILING / "square.edgelist"
    assert "an undirected graph" in cli("count", file).err
    assert "a directed graph" in cli("count", file, "--read-as", "arcs").err
    assert kt.count(file, read_as="arcs").directed == 4
    assert cli("count", FAILING / "dot.dot", "--read-as", "arcs").code == 2


def test_dot_with_subgraphs_ports_and_positions():
    text = 'digraph { node [shape=box]; a:n -> {b "c d"}; subgraph x { b -> e } /* b -- a */ f }'
    assert kt.graph(text + "\n") == {"f": [], "a": ["b", "c d"], "b": ["e"], "c d": [], "e": []}
    placed = kt.read_board('graph { a [pos="0,1!"]; b [pos="2,3"]; a -- b }\n', holes=["b"])
    assert placed.positions.tolist() == [[0, 1], [2, 3]]


def dressed(graph, rng):
    """The lines above the edges, the edges, and the lines below."""
    size, pairs = len(graph), list(graph.edges)
    name, gap = rng.choice(["{}", "v{}"]).format, rng.choice([" ", "\t", ",", ";", ", "])
    weight = rng.choice(["", "", f"{gap}2.5"])
    title = rng.choice(
        [[], ["Roads"], ["My graph"], ["The roads of 1998, by A. Student"], ["# roads"], ["% 3 4"]]
    )
    header = rng.choice([[], [f"from{gap}to{weight and gap + 'weight'}"], [f"{size}{gap}{len(pairs)}"]])
    listed = title + header, [f"{name(a)}{gap}{name(b)}{weight}" for a, b in pairs], ["# the end"]
    dimacs = ["c roads", f"p edge {size} {len(pairs)}"], [f"e {a} {b}" for a, b in pairs], []
    tsplib = [f"DIMENSION : {size}", "EDGE_DATA_SECTION"], [f"{a} {b}" for a, b in pairs], ["-1", "EOF"]
    dot = ["// roads", "graph {"], [f"{a} -- {b};" for a, b in pairs], ["}"]
    return rng.choice([listed] * 5 + [dimacs, tsplib, dot])


def test_a_dressed_or_damaged_graph_is_the_clean_one_or_refused():
    rng, read = random.Random(2), 0
    for _ in range(300):
        graph = random_graph(rng)
        above, edges, below = dressed(graph, rng)

        def found(lines, above=above, below=below):
            got = kt.graph("\n".join([*above, *lines, *below, ""]))
            return {(one.lstrip("v"), other.lstrip("v")) for one, other in arcs(got)}

        with contextlib.suppress(kt.InputError):
            assert found(edges) == arcs(graph), (above, edges)
            read += 1
        at = rng.choice([0, -1, rng.randrange(len(edges))])
        line = edges[at]
        cut = line.replace("\t", " ").replace(",", " ").replace(";", " ").split()[0]
        edges[at] = rng.choice([cut if "--" not in line else f"{cut} --;", f"{line} ? ?", f"?? {line}"])
        with contextlib.suppress(kt.InputError):
            assert found(edges) == arcs(graph), (above, edges)
    assert read > 250


def test_mangled_graph_files_give_only_our_own_errors():
    rng = random.Random(3)
    files = [(FAILING / name).read_bytes() for name in [*LOOPS, "adjacency-matrix.txt"]]
    refused = 0
    for _ in range(600):
        data = bytearray(rng.choice(files))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(4)] = rng.choice(
                [*(bytes([sign]) for sign in b' \n\t,;"(){}<>-#09e|'), b"9" * 30]
            )
        try:
            kt.read_board(bytes(data), read_as=rng.choice([None, None, "edges", "matrix"]))
        except kt.InputError:
            refused += 1
    assert 100 < refused < 590


FRIENDS = "ann bob\nbob cy\ncy dan\ndan ann\nann cy\n"


def test_a_table_of_edges_is_read_by_its_header():
    rows = [line.split() for line in FRIENDS.splitlines()]
    markdown = "| to | from |\n|---|---|\n" + "".join(f"| {head} | {tail} |\n" for tail, head in rows)
    assert arcs(kt.graph(markdown, read_as="arcs")) == set(map(tuple, rows))
    assert kt.graph("v u\nu w\nw v\n", read_as="arcs")["v"] == ["u"]


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        (f"My friends\n{FRIENDS}", "arcs"),
        (f"// This graph is directed\n{FRIENDS}", None),
        (f"from to\n{FRIENDS}from to\n", None),
        (FRIENDS.replace(" ", ": "), "edges"),
        ("[1, 2]\n[2, 3]\n[3, 1]\n", "edges"),
        ("1 2\n2 3\n3 4\n4 1\n0 0\n", None),
        ("1 2\n2 3\n3 04\n4 1\n1 3\n", None),
    ],
)
def test_lists_that_became_another_graph(text, read_as):
    with pytest.raises(kt.InputError):
        kt.graph(text, read_as=read_as)


@pytest.mark.parametrize("text", ["1 2 4\n2 1 3\n3 2 4\n4 3 1\n", "1. 1 2\n2. 2 3\n3. 3 1\n"])
def test_three_columns_that_are_no_weighted_edges(text):
    with pytest.raises(kt.InputError):
        kt.read_board(text, read_as="edges")


def test_a_tour_of_a_graph_may_give_both_ends_of_each_move():
    assert kt.verify("ann -> bob\nbob -> cy\ncy -> dan\n", board=FRIENDS).valid
    assert not kt.verify("ann bob\nbob dan\ndan cy\n", board=FRIENDS).valid
