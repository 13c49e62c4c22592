"""A tour that fills one half of the board and then the other, as Euler's does, is a path in each half."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from knightstour.model.graph import MoveGraph
from knightstour.reduce.symmetries import Symmetry
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Mask

HalfEnds = tuple[int | None, int | None]  # The first and last vertex of the path in one half, where known.


def _crossings(graph: MoveGraph, half: Mask) -> list[list[int]]:
    """The moves out of the half, each as [from, to]."""
    sources = graph.sources
    return list(np.column_stack([sources, graph.targets])[half[sources] & ~half[graph.targets]].tolist())


def junctions(task: Task, half: Mask) -> Iterator[tuple[HalfEnds, HalfEnds]]:
    """Every way to join the halves that the rules allow: the ends in the first, and those in the second."""
    graph, middle = task.graph, int(half.sum())
    if any(half[vertex] != (place < middle) for place, vertex in task.clues.items()):
        return
    place_of = {vertex: place for place, vertex in task.clues.items()}

    def may_be(vertex: int, place: int) -> bool:
        return task.clues.get(place, vertex) == vertex and place_of.get(vertex, place) == place

    outward = [(a, b) for a, b in _crossings(graph, half) if may_be(a, middle - 1) and may_be(b, middle)]
    tips: list[HalfEnds] = [(None, None)]
    if task.closed:
        homeward = _crossings(graph, ~half)
        tips = sorted(
            (first, last) for last, first in homeward if may_be(first, 0) and may_be(last, len(half) - 1)
        )
    required = {frozenset(move) for move in graph.required.tolist() if half[move[0]] != half[move[1]]}
    for (first, last), (leave, enter) in itertools.product(tips, outward):
        bridges = {frozenset((leave, enter)), frozenset((first, last))}
        if first != leave and enter != last and required <= bridges:
            yield (first, leave), (enter, last)


def half_task(task: Task, half: Mask, second: bool, ends: HalfEnds) -> Task:
    """The open tour of one half, with these ends and the clues that fall in it."""
    part = half ^ second
    skipped = int(half.sum()) if second else 0
    clues = {place - skipped: vertex for place, vertex in task.clues.items() if part[vertex]}
    clues |= {
        place: end for place, end in zip((0, int(part.sum()) - 1), ends, strict=True) if end is not None
    }
    number = np.cumsum(part) - 1
    return Task(
        task.graph.restricted(part), False, {place: int(number[clues[place]]) for place in sorted(clues)}
    )


def bridged_graphs(task: Task, half: Mask, symmetry: Symmetry) -> Iterator[MoveGraph]:
    """For each junction that a symmetry keeps, the graph whose only moves between the halves are those."""
    graph = task.with_played_moves()
    within = half[graph.sources] == half[graph.targets]
    for (first, leave), (enter, last) in junctions(task, half):
        bridges = np.array([(leave, enter), (last, first)] if task.closed else [(leave, enter)])
        if set(map(frozenset, symmetry.image[bridges].tolist())) == set(map(frozenset, bridges.tolist())):
            bridged = graph.keeping(within | graph.among(bridges))
            yield replace(bridged, required=np.concatenate([graph.required, bridges]))
