"""The rules of a request as conditions on one step of a path, for searches that go a step at a time."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knightstour.model.graph import Graph
from knightstour.outcome.errors import LimitError
from knightstour.reduce.folding import symmetric_forms
from knightstour.reduce.survey import distances
from knightstour.reduce.task import NO_CONDITIONS, Conditions, Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.runtime.kernels import bare_kernel

MAX_CLUE_TABLE = 50_000_000  # Clues times squares.

# An echo is one way for a tour to be symmetric: the image of the vertex at place p is at place
# `direction * p + offset`, counted round the tour. `row` is the symmetry's first row in `Rules.images`.
# An echo is either for tours whose ends are a move apart (`is_loop`), or for the others.
ECHO = np.dtype([(name, np.int64) for name in ("row", "period", "direction", "offset", "is_loop")])


class Rules(NamedTuple):
    offsets: Ints  # The graph, with each move listed from both ends.
    targets: Ints
    outward: Mask  # For each entry of `targets`, whether a move leads to it,
    inward: Mask  # and whether one comes from it.
    closed: bool
    place_of: Ints  # For each vertex, its place in the tour if a clue fixes it, else -1.
    goal_place: Ints  # For each place, that of the next clue,
    goal_row: Ints  # and that clue's row of `distance`.
    distance: Ints
    comes_early: Mask  # For each vertex, whether it belongs before the place `middle`.
    middle: int
    has_required: bool
    partner_offsets: Ints  # The required moves, as a graph.
    partners: Ints
    symmetric: bool
    echoes: Ints
    images: Ints  # The powers of each symmetry, one after another.


def make_rules(task: Task, conditions: Conditions = NO_CONDITIONS) -> Rules:
    graph, clues, size = task.graph.undirected(), task.clues, len(task.graph)
    places = sorted(clues)
    goals = [place for place in places if place and place - 1 not in clues]
    if len(goals) * size > MAX_CLUE_TABLE:
        raise LimitError(f"clues times squares is past the limit of {MAX_CLUE_TABLE:,}")
    place_of = np.full(size, -1)
    place_of[[clues[place] for place in places]] = places
    # The last row stands for "no clue ahead", or in a closed tour for the way home.
    home = distances(graph, clues[0]) if task.closed and 0 in clues else np.zeros(size, np.int32)
    goal_row = np.searchsorted(goals, np.arange(size))
    goal_place = np.array([*goals, size])[goal_row]
    goal_place[places] = -1  # On a clue's own place, only that clue will do.
    outward = inward = np.ones(len(graph.targets), bool)
    if task.graph.one_way:
        outward = task.graph.has(graph.sources, graph.targets)
        inward = task.graph.has(graph.targets, graph.sources)
    half = np.ones(size, bool) if conditions.half is None else conditions.half
    partners = Graph.from_arcs(size, graph.required.ravel(), graph.required[:, ::-1].ravel())
    echoes, images = _echoes(replace(task, graph=graph), conditions)
    return Rules(
        offsets=graph.offsets,
        targets=graph.targets,
        outward=outward,
        inward=inward,
        closed=task.closed,
        place_of=place_of,
        goal_place=goal_place,
        goal_row=goal_row,
        distance=np.array([*(distances(graph, clues[place]) for place in goals), home]),
        comes_early=half,
        middle=int(half.sum()),
        has_required=len(graph.required) > 0,
        partner_offsets=partners.offsets,
        partners=partners.targets,
        symmetric=conditions.symmetries is not None,
        echoes=echoes,
        images=images,
    )


def _echoes(task: Task, conditions: Conditions) -> tuple[Ints, Ints]:
    """The echoes of each form, and the images that they refer to. The halves are left to `allowed`."""
    size, echoes = len(task.graph), []
    images: list[Ints] = []
    for form in symmetric_forms(task, replace(conditions, half=None), Clock()):
        if form.ends is None:
            direction, offsets = 1, form.fold.shifts
        else:
            direction, offsets = -1, list(range(size)) if form.is_loop else [size - 1]
        echoes += [(len(images), form.fold.period, direction, offset, form.is_loop) for offset in offsets]
        images += list(form.fold.members)
    return np.array(echoes, ECHO), np.array(images, np.int64).reshape(-1, size)


@bare_kernel
def allowed(rules: Rules, place: int, vertex: int) -> bool:
    """Whether the clues and the halves let the vertex take the place."""
    if rules.comes_early[vertex] != (place < rules.middle):
        return False
    if rules.goal_place[place] < 0 or rules.place_of[vertex] >= 0:
        return bool(rules.place_of[vertex] == place)
    return bool(rules.distance[rules.goal_row[place], vertex] <= rules.goal_place[place] - place)


@bare_kernel
def keeps_required(rules: Rules, path: Ints, visited: Mask, place: int) -> bool:
    """Whether the step to `path[place]` leaves every required move made, or still possible."""
    vertex, closing = path[place], rules.closed and place == len(path) - 1
    for entry in range(rules.partner_offsets[vertex], rules.partner_offsets[vertex + 1]):
        partner = rules.partners[entry]
        if visited[partner] and partner != path[place - 1] and not (closing and partner == path[0]):
            return False
    if place == 0 or (place == 1 and rules.closed):  # A loop comes back to its first vertex.
        return True
    left = path[place - 1]
    for entry in range(rules.partner_offsets[left], rules.partner_offsets[left + 1]):
        if not visited[rules.partners[entry]] and rules.partners[entry] != vertex:
            return False
    return True


@bare_kernel
def keeps_symmetry(
    rules: Rules, path: Ints, visited: Mask, broken_at: Ints, place: int, can_close: bool
) -> bool:
    """Whether some echo still fits after the step to `path[place]`. Updates `broken_at` for each."""
    can_stay_open = place < len(path) - 1 or not can_close
    some_fits = False
    for number in range(len(rules.echoes)):
        if broken_at[number] >= place:
            ends_fit = can_close if rules.echoes[number]["is_loop"] else can_stay_open
            fits = ends_fit and _echo_fits(rules, path, visited, number, place)
            broken_at[number] = len(path) if fits else place
            some_fits |= fits
    return some_fits


@bare_kernel
def _echo_fits(rules: Rules, path: Ints, visited: Mask, number: int, place: int) -> bool:
    echo, vertex, there = rules.echoes[number], path[place], place
    for power in range(1, echo["period"]):
        there = (echo["direction"] * there + echo["offset"] + len(path)) % len(path)
        image = rules.images[echo["row"] + power, vertex]
        if there <= place:
            if path[there] != image:
                return False
        elif image == vertex or visited[image] or not allowed(rules, there, image):
            return False
    return True
