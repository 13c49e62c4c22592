"""The annealing step: change a cover by loops with a worm.

Between worms, every vertex has two links. A worm cuts one edge, which leaves two loose ends: its *tail*,
which stays, and its *head*. The head joins a neighbour, which gives up one of its own links, and the vertex
that loses that link is the new head. Cheap steps are the likeliest. The worm is kept if its head rejoins its
tail at an acceptable cost, and undone if it has no affordable step left.

Nothing is ever reversed, so a step takes constant time. The price is that the tour may fall into several
loops. Each extra one is a *flaw*, and costs a penalty; only a cover with no flaw is kept as the best.
"""

import math
from typing import NamedTuple

from knightstour.runtime.arrays import Floats, Ints, Mask
from knightstour.runtime.kernels import bare_kernel, inner_kernel, wide
from knightstour.solving.best.snapshots import (
    Snapshot,
    count_loops,
    mark,
    other_link,
    take_snapshot,
    unmark,
    vertex_on_loop,
)

LONGEST_WORM = 1000
WIDEST_CHANGE = 64  # Greater changes of cost have the same odds as this one.
NO_TOUR = 2**62
_CALM_SHARE = 0.03  # The chance of starting at an edge that costs nothing, where there is little to gain.
_MARKS_A_STEP = 8  # Counting loops past this many marks is about as much work as a step.
_TRIES_A_STEP = 8  # A try at starting a worm is this many times less work than a step.

# The places in `Cover.tally`. BEST is the cost of `best_links`; TOURS counts the worms of the last call of
# `anneal` that left no flaw.
COST, FLAWS, MARKS, BEST, TOURS = range(5)


class Tables(NamedTuple):
    """A graph and its costs. Edge e has the arcs 2e and 2e + 1, and one last arc stands for "none"."""

    offsets: Ints  # The arcs out of vertex v are `arcs[offsets[v]:offsets[v + 1]]`.
    arcs: Ints
    target: Ints
    shift: Ints  # How many times an arc applies the symmetry.
    laps: int  # A loop unfolds into gcd(its shifts, laps) loops.
    first_hub: int  # The number of vertices that are not hubs.
    ends_apart: bool  # Whether the two vertices joined to the hubs must not be neighbours.
    is_required: Mask
    heading: Ints  # Each arc's direction, or 0 if it has none.
    bend: Ints  # The cost of the angle between two headings.
    base_price: Ints  # The cost of each edge alone.
    crossing_offsets: Ints  # Edge e crosses `crossed[crossing_offsets[e]:crossing_offsets[e + 1]]`.
    crossed: Ints
    crossing_cost: Ints


class Cover(NamedTuple):
    links: Ints  # The two arcs out of each vertex. A loose end has its one arc first, and then "none".
    bent: Ints  # The cost of the angle at each vertex.
    price: Ints  # For each edge, its own cost and that of its crossings with the edges in use.
    tally: Ints
    best_links: Ints
    snapshot: Snapshot
    random: Ints
    trail: Ints  # The worm's arcs: the first cut, and then by turns one joined and one cut.
    options: Ints  # The head's possible steps, each an arc to join and an arc to cut.
    odds: Floats  # The running total of their odds.


class Climate(NamedTuple):
    temperature: float  # A worm that costs c is kept with the chance exp(-c / temperature).
    odds: Floats  # The odds of a step, by its change of cost plus WIDEST_CHANGE.
    slack: float  # How far a worm's cost may rise on the way.
    penalty: float
    stray_share: float  # The chance of starting on a random loop, which finds the small ones.


@inner_kernel
def _chance(random: Ints) -> float:
    """Uniform between 0 and 1, from the high bits of Knuth's linear congruential generator."""
    random[0] = random[0] * 6364136223846793005 + 1442695040888963407
    return (wide((random[0] >> 16) & (2**48 - 1)) + 0.5) * 2.0**-48


@inner_kernel
def _join(tables: Tables, cover: Cover, arc: int) -> int:
    """Put an edge in, and return the change of cost."""
    edge = arc >> 1
    change = wide(cover.price[edge])
    for index in range(tables.crossing_offsets[edge], tables.crossing_offsets[edge + 1]):
        cover.price[tables.crossed[index]] += tables.crossing_cost[index]
    for out in (arc, arc ^ 1):
        vertex = tables.target[out ^ 1]
        held = cover.links[vertex, 0]
        cover.links[vertex, 0], cover.links[vertex, 1] = out, held
        cover.bent[vertex] = tables.bend[tables.heading[out], tables.heading[held]]
        change += cover.bent[vertex]
    return change


@inner_kernel
def _cut(tables: Tables, cover: Cover, arc: int) -> int:
    """Take an edge out, and return the change of cost."""
    edge, none = arc >> 1, len(tables.target) - 1
    change = -wide(cover.price[edge])
    for index in range(tables.crossing_offsets[edge], tables.crossing_offsets[edge + 1]):
        cover.price[tables.crossed[index]] -= tables.crossing_cost[index]
    for out in (arc, arc ^ 1):
        vertex = wide(tables.target[out ^ 1])
        cover.links[vertex, 0], cover.links[vertex, 1] = other_link(cover.links, vertex, out), none
        change -= cover.bent[vertex]
        cover.bent[vertex] = 0
    return change


@inner_kernel
def _flaws(tables: Tables, cover: Cover, marks: int) -> int:
    flaws = count_loops(cover.snapshot, marks, cover.links, tables.target, tables.shift, tables.laps) - 1
    if tables.ends_apart:
        between = len(tables.target) - 3  # The last edge joins the hubs.
        start = tables.target[other_link(cover.links, tables.first_hub, between)]
        stop = tables.target[other_link(cover.links, tables.first_hub + 1, between ^ 1)]
        for index in range(tables.offsets[start], tables.offsets[start + 1]):
            flaws += wide(tables.target[tables.arcs[index]] == stop)
    return flaws


@inner_kernel
def _keeps(tables: Tables, cover: Cover, length: int, room: float, penalty: float) -> bool:
    """Whether the closed worm's flaws cost no more than `room`. If so, they are recorded."""
    marks = wide(cover.tally[MARKS])
    for index in range(length):
        marks = mark(cover.snapshot, marks, wide(tables.target[cover.trail[index]]))
    flaws = _flaws(tables, cover, marks)
    if (flaws - cover.tally[FLAWS]) * penalty > room:
        unmark(cover.snapshot, wide(cover.tally[MARKS]), marks)
        return False
    if marks > 2 * flaws + 3 * math.sqrt(len(cover.links)):
        marks = take_snapshot(cover.snapshot, cover.links, tables.target, tables.shift)
    cover.tally[FLAWS], cover.tally[MARKS] = flaws, marks
    return True


@inner_kernel
def _list_steps(
    tables: Tables, cover: Cover, odds: Floats, last_cut: int, tail: int, room: float
) -> tuple[int, int]:
    """Fill in the head's steps that cost at most `room`. Returns how many, and the arc to the tail or -1."""
    head = tables.target[last_cut]
    held = cover.links[head, 0]
    count, total, closing = 0, 0.0, -1
    for index in range(tables.offsets[head], tables.offsets[head + 1]):
        arc = wide(tables.arcs[index])
        if arc == held or arc == last_cut ^ 1:
            continue
        middle = tables.target[arc]
        if middle == tail:
            closing = arc
            continue
        if middle >= tables.first_hub:
            continue
        joining = (
            cover.price[arc >> 1]
            + tables.bend[tables.heading[arc], tables.heading[held]]
            - cover.bent[middle]
        )
        for side in range(2):
            cut, kept = cover.links[middle, side], cover.links[middle, 1 - side]
            loose = tables.target[cut]
            bending = tables.bend[tables.heading[arc ^ 1], tables.heading[kept]]
            change = joining + bending - cover.price[cut >> 1] - cover.bent[loose]
            if change > room or tables.is_required[cut >> 1]:
                continue
            if loose != tail and loose != head and loose < tables.first_hub:
                total += odds[min(max(change, -WIDEST_CHANGE), WIDEST_CHANGE) + WIDEST_CHANGE]
                cover.options[count, 0], cover.options[count, 1] = arc, cut
                cover.odds[count] = total
                count += 1
    return count, closing


@inner_kernel
def _worm(tables: Tables, cover: Cover, climate: Climate, first_cut: int) -> int:
    """Run one worm, whose head is the target of `first_cut`. Returns the work done, in steps."""
    tail, trail = wide(tables.target[first_cut ^ 1]), cover.trail
    change = _cut(tables, cover, first_cut)
    trail[0], length, work = first_cut, 1, 0
    allowed = -climate.temperature * math.log(_chance(cover.random))
    hoped = climate.penalty if cover.tally[FLAWS] else 0.0  # A worm that removes a flaw may cost more.
    while length < 2 * LONGEST_WORM:
        work += 1
        count, closing = _list_steps(
            tables, cover, climate.odds, wide(trail[length - 1]), tail, climate.slack - change
        )
        if closing >= 0:
            head = tables.target[closing ^ 1]
            closed = change + cover.price[closing >> 1]
            closed += tables.bend[tables.heading[closing], tables.heading[cover.links[head, 0]]]
            closed += tables.bend[tables.heading[closing ^ 1], tables.heading[cover.links[tail, 0]]]
            if closed <= allowed + hoped:
                _join(tables, cover, closing)
                trail[length] = closing
                work += wide(cover.tally[MARKS]) // _MARKS_A_STEP
                if _keeps(tables, cover, length + 1, allowed - closed, climate.penalty):
                    cover.tally[COST] += closed
                    return work
                _cut(tables, cover, closing)
        if count == 0:
            break
        drawn, option = _chance(cover.random) * cover.odds[count - 1], 0
        while option < count - 1 and cover.odds[option] < drawn:
            option += 1
        joined, cut = wide(cover.options[option, 0]), wide(cover.options[option, 1])
        change += _cut(tables, cover, cut)
        change += _join(tables, cover, joined)
        trail[length], trail[length + 1] = joined, cut
        length += 2
    for index in range(length - 1, 0, -2):
        _cut(tables, cover, wide(trail[index - 1]))
        _join(tables, cover, wide(trail[index]))
    _join(tables, cover, first_cut)
    return work


@inner_kernel
def _first_cut(tables: Tables, cover: Cover, climate: Climate) -> int:
    """A random arc for a worm to start from, or -1 if this try gave none."""
    is_stray = cover.tally[FLAWS] > 0 and _chance(cover.random) < climate.stray_share
    drawn = wide(_chance(cover.random) * 2 * len(cover.links))
    if is_stray:
        tail = vertex_on_loop(cover.snapshot, _chance(cover.random), _chance(cover.random))
    else:
        tail = drawn >> 1
    arc = wide(cover.links[tail, drawn & 1])
    head = tables.target[arc]
    if tables.is_required[arc >> 1] or head >= tables.first_hub:
        return -1
    is_calm = cover.price[arc >> 1] + cover.bent[tail] + cover.bent[head] == 0
    return -1 if is_calm and _chance(cover.random) > _CALM_SHARE else arc


@inner_kernel
def _keep_as_best(cover: Cover) -> None:
    cover.tally[BEST] = cover.tally[COST]
    for vertex in range(len(cover.links)):
        cover.best_links[vertex, 0] = cover.links[vertex, 0]
        cover.best_links[vertex, 1] = cover.links[vertex, 1]


@bare_kernel
def lay(tables: Tables, cover: Cover, edges: Ints) -> None:
    """Put the edges of a cover into an empty one."""
    for edge in edges:
        cover.tally[COST] += _join(tables, cover, 2 * edge)
    cover.tally[MARKS] = take_snapshot(cover.snapshot, cover.links, tables.target, tables.shift)
    cover.tally[FLAWS] = _flaws(tables, cover, wide(cover.tally[MARKS]))
    if cover.tally[FLAWS] == 0:
        _keep_as_best(cover)


@bare_kernel
def anneal(tables: Tables, cover: Cover, climate: Climate, steps: int) -> None:
    """Run worms from random edges for about this many steps."""
    size, tally = len(cover.links), cover.tally
    tally[TOURS] = 0
    tally[MARKS] = take_snapshot(cover.snapshot, cover.links, tables.target, tables.shift)
    work = next_copy = 0
    while work < _TRIES_A_STEP * steps:
        work += 1
        arc = _first_cut(tables, cover, climate)
        if arc < 0:
            continue
        work += _TRIES_A_STEP * _worm(tables, cover, climate, arc)
        if tally[FLAWS] == 0:
            tally[TOURS] += 1
            # Copying takes time in proportion to the board, so on a large one it is not done every time.
            if tally[COST] <= tally[BEST] and work >= next_copy:
                _keep_as_best(cover)
                next_copy = work + size // 4
    if tally[FLAWS] == 0 and tally[COST] <= tally[BEST]:
        _keep_as_best(cover)
