"""One search that can be paused and split, and the jobs that are made of it."""

from __future__ import annotations

import copy
import itertools
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knightstour.check.problem import EXHAUSTED, Refuted
from knightstour.model.graph import Graph
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.machine import usable_cores
from knightstour.solving.branching import kernels
from knightstour.solving.cover.merging import walk

_SLICE_WORK = 3_000_000  # Nodes times vertices, between two looks at the clock and two chances to split.
_PROBE_WORK = 1_000_000  # Probes times edges.
_FEWEST_PROBES, _MOST_PROBES = 10, 2000
_FEWEST_VERTICES = 100  # For restarts. On fewer, SAT is done before the compiled code has loaded.
_RESTART_WORK = 100_000_000  # Nodes times vertices.
_NODES_A_VERTEX = 10


class LoopSearch:
    """The loops through every vertex of an undirected graph, each once. Edges are rows of `graph.edges()`.

    `pairs` has rows (edge, edge, cost): a loop with both edges scores that cost, which is not negative.
    With `rng`, ties between vertices and between edges are broken at random.
    """

    def __init__(
        self, graph: Graph, pairs: Ints | None = None, rng: np.random.Generator | None = None
    ) -> None:
        self.edges = graph.edges()
        self.position = _first_position(len(graph), self.edges, rng)
        self.tally = _empty_tally(len(self.edges), np.zeros((0, 3), np.int64) if pairs is None else pairs)
        self.slice = max(100, _SLICE_WORK // max(1, len(graph)))

    def _count(self, name: str) -> int:
        return int(self.position.counts[0][name])

    @property
    def finished(self) -> bool:
        return self._count("depth") < self._count("floor")

    @property
    def nodes(self) -> int:
        return self._count("nodes")

    @property
    def loops(self) -> int:
        return self._count("loops")

    def advance(self, nodes: int) -> None:
        """Search on for that many nodes, and tally the loops that are passed."""
        kernels.advance(self.position, self.tally, nodes, False)

    def next_loop(self, nodes: int) -> Ints | None:
        """The vertices of the next loop in order, if it comes within that many nodes."""
        before = self.loops
        kernels.advance(self.position, self.tally, nodes, True)
        if self.loops == before:
            return None
        ends = self.edges[self.tally.taken > 0]
        return walk(ends[:, ::-1].ravel()[np.argsort(ends.ravel())].reshape(-1, 2).astype(np.int32))

    def split(self) -> LoopSearch | None:
        """Hand the untried branch nearest the root to a new search, if there is one."""
        if self._count("depth") <= self._count("floor"):
            return None
        other = copy.copy(self)
        other.position = kernels.Position(*(array.copy() for array in self.position))
        other.tally = self.tally._replace(
            taken=self.tally.taken.copy(),
            by_score=np.zeros_like(self.tally.by_score),
            by_edge=np.zeros_like(self.tally.by_edge),
        )
        self.position.counts["floor"] += 1
        counts = other.position.counts
        counts["depth"], counts["retreating"] = self._count("floor"), True
        counts["loops"] = counts["nodes"] = other.position.steps["loops_before"] = 0
        return other


def _first_position(size: int, edges: Ints, rng: np.random.Generator | None) -> kernels.Position:
    tails = edges.ravel()
    slots = np.arange(len(tails)) if rng is None else rng.permutation(len(tails))
    slots = slots[np.argsort(tails[slots], kind="stable")]
    unfinished = np.arange(size) if rng is None else rng.permutation(size)
    degrees = np.bincount(tails, minlength=size)
    vertices, arcs = np.zeros(size, kernels.VERTEX), np.zeros(len(tails), kernels.ARC)
    vertices["end"] = np.cumsum(degrees)
    vertices["first"] = vertices["end"] - degrees
    vertices["needs"], vertices["mate"], vertices["place"] = 2, np.arange(size), np.argsort(unfinished)
    arcs["head"], arcs["slot"] = edges[:, ::-1].ravel(), np.argsort(slots)
    tight = np.flatnonzero(degrees <= 2)
    counts = np.zeros(1, kernels.COUNTS)
    counts["unfinished"], counts["waiting"], counts["retreating"] = size, len(tight), size < 3
    return kernels.Position(
        vertices,
        arcs,
        slots.astype(np.uint32),
        unfinished.astype(np.uint32),
        waiting=np.concatenate([tight, np.zeros(len(arcs) + 1)]).astype(np.uint32),
        removed=np.zeros(len(arcs), np.uint32),
        steps=np.zeros(size + 1, kernels.STEP),
        choices=np.zeros(size, kernels.CHOICE),
        counts=counts,
    )


def _empty_tally(edges: int, pairs: Ints) -> kernels.Scorecard:
    one, other, costs = np.concatenate([pairs, pairs[:, [1, 0, 2]]]).T
    rows = Graph.from_arcs(edges, one, np.arange(len(one)))
    return kernels.Scorecard(
        rows.offsets.astype(np.uint32),
        other[rows.targets].astype(np.uint32),
        costs[rows.targets].astype(np.int64),
        taken=np.zeros(edges, np.int64),
        by_score=np.zeros(pairs[:, 2].sum() + 1, np.int64),
        by_edge=np.zeros(edges, np.int64),
    )


@dataclass
class LoopCensus:
    """All the undirected loops: how many have each score, and how many use each row of `graph.edges()`."""

    by_score: Ints
    by_edge: Ints
    nodes: int = 0

    @property
    def loops(self) -> int:
        return int(self.by_score.sum())

    def add(self, search: LoopSearch) -> None:
        kernels.undo(search.position, search.tally, 0, 0)
        self.by_score += search.tally.by_score
        self.by_edge += search.tally.by_edge
        self.nodes += search.nodes


def count_loops(
    graph: Graph,
    clock: Clock,
    pairs: Ints | None = None,
    most_nodes: float = np.inf,
    threads: int | None = None,
) -> LoopCensus | None:
    """Go through every loop, on all cores. None if that takes more than about `most_nodes` nodes."""
    threads = threads or usable_cores()
    root = LoopSearch(graph, pairs)
    census = LoopCensus(np.zeros_like(root.tally.by_score), np.zeros_like(root.tally.by_edge))
    root.advance(min(root.slice, 1000))  # Any compiling happens here, where it can be reported.
    paused = [root]
    running: dict[Future[None], LoopSearch] = {}
    with ThreadPoolExecutor(threads) as pool:
        while paused or running:
            clock.check()
            under_way = [*paused, *running.values()]
            nodes = census.nodes + sum(search.nodes for search in under_way)
            if nodes > most_nodes:
                return None
            report(f"searching: {census.loops + sum(search.loops for search in under_way):,} found so far")
            while paused:
                search = paused.pop()
                # Keep a spare search in the pool's queue for each thread, so that none waits for work.
                while len(paused) + len(running) + 1 < 2 * threads and (branch := search.split()):
                    paused.append(branch)
                running[pool.submit(search.advance, search.slice)] = search
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                future.result()
                search = running.pop(future)
                if search.finished:
                    census.add(search)
                else:
                    paused.append(search)
    return census


class TreeSize(NamedTuple):
    nodes: float
    loops: float


def estimate_tree(graph: Graph, clock: Clock) -> TreeSize:
    """What `count_loops` would meet, by Knuth's random probes. More often too low than too high."""
    if len(graph) < 3:
        return TreeSize(1.0, 0.0)
    search, rng = LoopSearch(graph), np.random.default_rng(0)
    probes = int(np.clip(_PROBE_WORK // (len(search.edges) + 1), _FEWEST_PROBES, _MOST_PROBES))
    nodes = loops = 0.0
    for _ in range(probes):
        clock.check()
        guess = TreeSize(*kernels.probe(search.position, search.tally, rng.random(len(search.edges))))
        if guess.nodes == 1:  # Forced moves settle everything.
            return guess
        nodes += guess.nodes / probes
        loops += guess.loops / probes
    return TreeSize(nodes, loops)


def try_restarts(graph: Graph, clock: Clock, rng: np.random.Generator) -> Ints | None:
    """One loop, by many short searches in random orders. This suits sparse graphs on which merging stalls.

    None if a short effort finds none. Raises Refuted if one of the searches is complete.
    """
    size = len(graph)
    budget = _RESTART_WORK // size if size >= _FEWEST_VERTICES else 0
    for attempt in itertools.count(1):
        if budget < size:
            break
        clock.check()
        report(f"searching: try {attempt:,}")
        search = LoopSearch(graph, rng=rng)
        patience = _NODES_A_VERTEX * size * (attempt & -attempt)  # Mostly short, and now and then far longer.
        if (loop := search.next_loop(min(budget, patience))) is not None:
            return loop
        if search.finished:
            raise Refuted(EXHAUSTED)
        budget -= search.nodes
    return None
