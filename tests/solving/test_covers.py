"""Covers by loops: the ways that large boards take, and small boards with no compiler."""

import json
import subprocess
import sys

import numpy as np
import pytest

import knightstour as kt
from knightstour.model.graph import move_graph
from knightstour.reduce.survey import survey
from knightstour.runtime import kernels as jit
from knightstour.runtime.clock import Clock
from knightstour.solving.cover import covering, merging
from knightstour.solving.cover.links import short_vertices
from knightstour.solving.cover.pushing import push_loose_ends
from knightstour.solving.cover.window import Window


def holed_graph(side, share, rng):
    return move_graph(
        kt.Board((side, side), holes=rng.random((side, side)) < share), kt.Piece.parse("knight")
    )


def checked_link_count(graph, links):
    arcs = [(vertex, other) for vertex, pair in enumerate(links.tolist()) for other in pair if other >= 0]
    assert len(arcs) == len(set(arcs)) and set(arcs) == {(b, a) for a, b in arcs}
    assert all(other in graph[vertex] for vertex, other in arcs)
    return len(arcs) // 2


@pytest.mark.parametrize("seed", range(20))
def test_pushing_finds_as_many_links_as_augmenting_does(seed):
    rng = np.random.default_rng(seed)
    graph = holed_graph(5 + seed, seed % 4 / 10, rng)
    links = np.full((len(graph), 2), -1, np.int32)
    push_loose_ends(graph, links, survey(graph)[1], Clock())
    largest = covering.largest_cover(graph, True, Clock(), rng)
    assert checked_link_count(graph, links) == checked_link_count(graph, largest)


@pytest.mark.parametrize("seed", range(20))
def test_a_window_has_the_loops_of_the_whole_cover(seed):
    rng = np.random.default_rng(seed)
    graph = holed_graph(12, 0, rng)
    links = covering.largest_cover(graph, True, Clock(), rng)
    loop, sizes = merging.label_loops(links)
    main = loop == sizes.argmax()
    inside = ~main | (rng.random(len(graph)) < 0.6)
    window = Window(graph, links, inside, merging._follow(links, int(main.argmax()), int(sizes.max())))
    assert checked_link_count(window.graph, window.links) == len(window.graph)
    assert len(merging.label_loops(window.links)[1]) == len(sizes)

    merging.merge_cover(window.graph, window.links, Clock(), rng, patience=3)
    window.copy_into(links)
    assert checked_link_count(graph, links) == len(graph) and len(short_vertices(links)) == 0
    assert len(merging.label_loops(links)[1]) == len(merging.label_loops(window.links)[1])


SMALL_SOLVES = """
import json, sys, numpy as np, knightstour as kt
from knightstour.runtime import kernels as jit
jit._PLAIN_SECONDS = {seconds}
notched = kt.Board((20, 20), holes=[(0, 0), (0, 1), (9, 9), (9, 10)])
tours = [
    kt.solve(notched, closed=True, seed=5),
    kt.solve("8x8", start="a1", end="h1"),
    kt.solve("8x8", path="a1 b3 c5 e4"),
    kt.solve(kt.Board((7, 7), holes=["d4"]), piece="knight+ferz", closed=True),
]
print(json.dumps(["numba" in sys.modules, [tour.path().tolist() for tour in tours]]))
"""


def test_small_boards_need_no_compiler_and_get_the_same_tours_with_it():
    def solve(seconds):
        script = SMALL_SOLVES.format(seconds=seconds)
        return json.loads(subprocess.check_output([sys.executable, "-W", "error", "-c", script]))

    compiled, tours = solve(jit._PLAIN_SECONDS)
    assert not compiled
    assert solve(0) == [True, tours]


def test_a_kernel_is_compiled_once_its_plain_runs_cost_too_much(monkeypatch):
    total = jit.thrifty_kernel(lambda numbers: numbers.sum())
    monkeypatch.setattr(jit.ThriftyKernel, "plain_seconds", 0.0)
    assert total(np.arange(4)) == 6 and not total._compiled
    jit.ThriftyKernel.plain_seconds += jit._PLAIN_SECONDS
    assert total(np.arange(4)) == 6 and total._compiled
