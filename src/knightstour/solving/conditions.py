"""The rules of a request as conditions on one step of a path, for searches that go a step at a time."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from knightstour.check.rules import first_half
from knightstour.model.graph import Graph
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError
from knightstour.reduce.folding import quotient, shift_is_possible
from knightstour.reduce.symmetries import Symmetry, asked_symmetries, may_reverse, may_shift
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.runtime.kernels import bare_kernel
from knightstour.solving.survey import distances, survey

MAX_CLUE_TABLE = 50_000_000  # Clues times squares.

# An echo is one way for a tour to be symmetric: the image of the vertex at place p is at place
# `direction * p + offset`, counted round the tour. `row` is the symmetry's first row in `Rules.images`.
# An echo is either for tours whose ends are a move apart (`is_loop`), or for the others.
ECHO = np.dtype([(name, np.int64) for name in ("row", "period", "direction", "offset", "is_loop")])


@dataclass(frozen=True)
class Conditions:
    """What a request asks beyond its task. A tour must have one of the `symmetries`, unless that is None."""

    half: Mask | None = None
    symmetries: list[Symmetry] | None = None
    shifts: bool = True
    reverses: bool = True
    loops: bool = True  # Whether to take the symmetric tours whose ends are a move apart.


NO_CONDITIONS = Conditions()


def conditions_of(request: Request, clock: Clock) -> Conditions:
    half, name = first_half(request) if request.halves else None, request.symmetry
    symmetries = asked_symmetries(request, clock) if name else None
    if any(symmetry.is_identity for symmetry in symmetries or ()):
        symmetries = None
    return Conditions(half, symmetries, may_shift(name), may_reverse(name))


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
        outward, inward = (
            task.graph.has(graph.sources, graph.targets),
            task.graph.has(graph.targets, graph.sources),
        )
    half = np.ones(size, bool) if conditions.half is None else conditions.half
    partners = Graph.from_arcs(size, graph.required.ravel(), graph.required[:, ::-1].ravel())
    powers = [symmetry.powers() for symmetry in conditions.symmetries or ()]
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
        echoes=_echoes(task, conditions),
        images=np.concatenate([np.zeros((0, size), np.int64), *powers]),
    )


def _echoes(task: Task, conditions: Conditions) -> Ints:
    graph, size = task.graph.undirected(), len(task.graph)
    echoes, row = [], 0
    for symmetry in conditions.symmetries or ():
        folded = quotient(graph, symmetry.powers())
        period = folded.period
        if conditions.reverses and period == 2 and folded.pivots:
            echoes += [] if task.closed else [(row, period, -1, size - 1, False)]
            echoes += [(row, period, -1, offset, True) for offset in range(size)]
        part, colour = survey(graph)
        if conditions.shifts and not part.any() and shift_is_possible(folded, symmetry, colour):
            laps = [lap for lap in range(1, period) if math.gcd(lap, period) == 1]
            echoes += [(row, period, 1, lap * folded.size, True) for lap in laps]
        row += period
    table = np.array(echoes, ECHO)
    return table if conditions.loops else table[table["is_loop"] == 0]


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
