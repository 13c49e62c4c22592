"""Tours that fill one half of the board and then the other, as Euler's does."""

import itertools
from collections.abc import Iterator
from functools import cache

import numpy as np

from knightstour.check.problem import Refuted
from knightstour.check.rules import first_half
from knightstour.check.tours import checked_tour
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.model.tour import Tour
from knightstour.outcome.errors import NoTour
from knightstour.outcome.reason import Reason
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.general import solve_task

Ends = tuple[int | None, int | None]  # The first and last vertex of the path in one half, where known.


def crossings(graph: MoveGraph, half: Mask) -> list[list[int]]:
    """The moves out of the half, each as [from, to]."""
    sources = graph.sources
    return list(np.column_stack([sources, graph.targets])[half[sources] & ~half[graph.targets]].tolist())


def junctions(task: Task, half: Mask) -> Iterator[tuple[Ends, Ends]]:
    """Every way to join the halves that the rules allow: the ends in the first, and those in the second."""
    graph, middle = task.graph, int(half.sum())
    if any(half[vertex] != (place < middle) for place, vertex in task.clues.items()):
        return
    place_of = {vertex: place for place, vertex in task.clues.items()}

    def may_be(vertex: int, place: int) -> bool:
        return task.clues.get(place, vertex) == vertex and place_of.get(vertex, place) == place

    outward = [(a, b) for a, b in crossings(graph, half) if may_be(a, middle - 1) and may_be(b, middle)]
    tips: list[Ends] = [(None, None)]
    if task.closed:
        homeward = crossings(graph, ~half)
        tips = sorted(
            (first, last) for last, first in homeward if may_be(first, 0) and may_be(last, len(half) - 1)
        )
    required = {frozenset(move) for move in graph.required.tolist() if half[move[0]] != half[move[1]]}
    for (first, last), (leave, enter) in itertools.product(tips, outward):
        if (
            first != leave
            and enter != last
            and required <= {frozenset((leave, enter)), frozenset((first, last))}
        ):
            yield (first, leave), (enter, last)


def half_task(task: Task, half: Mask, second: bool, ends: Ends) -> Task:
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


def halves_tour(request: Request, clock: Clock, seed: int | None) -> Tour:
    task = Task.of(request, request.graph(clock))
    half, rng = first_half(request), np.random.default_rng(seed or 0)

    @cache
    def path(second: bool, ends: Ends) -> Ints | None:
        clock.check()
        try:
            order = solve_task(half_task(task, half, second, ends), clock, rng, explain=False)[0]
        except Refuted:
            return None
        return np.flatnonzero(half ^ second)[order]

    for ends, other_ends in junctions(task, half):
        if path(False, (None, None)) is None or path(True, (None, None)) is None:
            break
        if (one := path(False, ends)) is not None and (two := path(True, other_ends)) is not None:
            return checked_tour(request, task.graph.squares(np.concatenate([one, two])), "halves")
    marked = tuple(map(tuple, request.board.squares()[half].tolist()))
    text = f"An exhaustive search found no {request}. That half is marked."
    raise NoTour(Reason("exhaustive", text, marked), request)
