"""The compiled steps of the search that branches on moves.

The edges taken so far form chains. A vertex `needs` two more edges, one (it ends a chain, whose other end is
its `mate`) or none. Once `_settle` has succeeded, every vertex that needs edges has more undecided ones than
it needs, and none of those leads to a finished vertex or closes a short loop. So any of them may be taken.

Edge e is the two arcs 2e and 2e + 1. A vertex's undecided arcs are `slots[first:end]`. An arc is removed by a
swap to just past the end, so moving the end forward again restores it. `unfinished` works in the same way.
"""

from typing import NamedTuple

import numpy as np

from knightstour.runtime.arrays import Floats, Ints
from knightstour.runtime.kernels import bare_kernel, inner_kernel, wide


def _record(kind: type, fields: str) -> np.dtype[np.void]:
    return np.dtype([(field, kind) for field in fields.split()])


# Indices are unsigned, which spares Numba a test for negative ones at every use.
VERTEX = _record(np.uint32, "first end needs mate place")
ARC = _record(np.uint32, "head slot")
STEP = _record(np.int64, "arc tail_mate head_mate score loops_before")  # An edge that was taken.
CHOICE = _record(np.int64, "arc steps removed")  # An edge that was taken by choice, and the counts before it.
COUNTS = _record(np.int64, "steps removed waiting unfinished depth floor retreating loops nodes")


class Position(NamedTuple):
    vertices: Ints
    arcs: Ints
    slots: Ints
    unfinished: Ints  # The vertices that need edges. Each knows its `place` here.
    waiting: Ints  # A stack of vertices that may have no edge to spare.
    removed: Ints  # A stack: for each arc that was removed, the vertex that lost it.
    steps: Ints
    choices: Ints  # From `floor` to `depth`, those whose edge is still to be tried out of the loop.
    counts: Ints  # One record: the heights of the stacks, and the totals.


class Scorecard(NamedTuple):
    """A loop scores `costs[k]` if it has both edge e and `partners[k]`, for k from `offsets[e]` on."""

    offsets: Ints
    partners: Ints
    costs: Ints
    taken: Ints  # For each edge, 1 or 0.
    by_score: Ints
    by_edge: Ints  # Brought up to date whenever the edge is given back.


@inner_kernel
def _remove(at: Position, vertex: int, arc: int) -> None:
    counts, owner = at.counts[0], at.vertices[vertex]
    owner["end"] -= 1
    slot, last = at.arcs[arc]["slot"], at.slots[owner["end"]]
    at.slots[slot], at.arcs[last]["slot"] = last, slot
    at.slots[owner["end"]], at.arcs[arc]["slot"] = arc, owner["end"]
    at.removed[counts["removed"]] = vertex
    counts["removed"] += 1
    at.waiting[counts["waiting"]] = vertex
    counts["waiting"] += owner["first"] + owner["needs"] >= owner["end"]


@inner_kernel
def _drop(at: Position, arc: int) -> None:
    _remove(at, at.arcs[arc ^ 1]["head"], arc)
    _remove(at, at.arcs[arc]["head"], arc ^ 1)


@inner_kernel
def _finish(at: Position, vertex: int) -> None:
    """The vertex has both its edges, so its neighbours lose their arcs to it."""
    counts, done = at.counts[0], at.vertices[vertex]
    counts["unfinished"] -= 1
    last = at.unfinished[counts["unfinished"]]
    at.unfinished[done["place"]], at.vertices[last]["place"] = last, done["place"]
    at.unfinished[counts["unfinished"]], done["place"] = vertex, counts["unfinished"]
    for slot in range(done["first"], done["end"]):
        arc = at.slots[slot]
        _remove(at, at.arcs[arc]["head"], arc ^ 1)


@inner_kernel
def _take(at: Position, tally: Scorecard, arc: int) -> None:
    counts = at.counts[0]
    tail, head = at.arcs[arc ^ 1]["head"], at.arcs[arc]["head"]
    one, other = at.vertices[tail]["mate"], at.vertices[head]["mate"]
    score = at.steps[counts["steps"]]["score"]
    for pair in range(tally.offsets[arc >> 1], tally.offsets[(arc >> 1) + 1]):
        score += tally.costs[pair] * tally.taken[tally.partners[pair]]
    tally.taken[arc >> 1] = 1
    counts["steps"] += 1
    step = at.steps[counts["steps"]]
    step["arc"], step["score"], step["loops_before"] = arc, score, counts["loops"]
    step["tail_mate"], step["head_mate"] = one, other
    at.vertices[one]["mate"], at.vertices[other]["mate"] = other, one
    at.vertices[tail]["needs"] -= 1
    at.vertices[head]["needs"] -= 1
    for vertex in (tail, head):
        if at.vertices[vertex]["needs"] == 0:
            _finish(at, vertex)
    if counts["steps"] < len(at.vertices) - 1:
        # No edge may join the ends of the chain. If the chain is new, this removes the edge just taken.
        for slot in range(wide(at.vertices[one]["end"]) - 1, wide(at.vertices[one]["first"]) - 1, -1):
            if at.arcs[at.slots[slot]]["head"] == other:
                _drop(at, at.slots[slot])


@inner_kernel
def _settle(at: Position, tally: Scorecard, arc: int) -> bool:
    """Take the arc, unless it is -1, and every edge that is then forced. False if a vertex is starved."""
    counts = at.counts[0]
    while True:
        if arc >= 0:
            _take(at, tally, arc)
        if counts["waiting"] == 0:
            return True
        counts["waiting"] -= 1
        vertex = at.vertices[at.waiting[counts["waiting"]]]
        if vertex["needs"] == 0:
            arc = -1
        elif vertex["first"] + vertex["needs"] > vertex["end"]:
            counts["waiting"] = 0
            return False
        else:
            arc = at.slots[vertex["first"]] if vertex["first"] + vertex["needs"] == vertex["end"] else -1


@inner_kernel
def undo(at: Position, tally: Scorecard, steps: int, removed: int) -> None:
    """Go back to when the stacks had these heights."""
    counts = at.counts[0]
    for entry in range(removed, counts["removed"]):
        at.vertices[at.removed[entry]]["end"] += 1
    for entry in range(counts["steps"], steps, -1):
        step = at.steps[entry]
        arc = step["arc"]
        tail, head = at.arcs[arc ^ 1]["head"], at.arcs[arc]["head"]
        at.vertices[step["tail_mate"]]["mate"] = tail
        at.vertices[step["head_mate"]]["mate"] = head
        for vertex in (tail, head):
            counts["unfinished"] += at.vertices[vertex]["needs"] == 0
            at.vertices[vertex]["needs"] += 1
        tally.taken[arc >> 1] = 0
        tally.by_edge[arc >> 1] += counts["loops"] - step["loops_before"]
    counts["steps"], counts["removed"] = steps, removed


@inner_kernel
def _tightest(at: Position) -> int:
    """The vertex with the fewest undecided edges, and of those the end of a chain."""
    best, least = 0, 1 << 62
    for place in range(at.counts[0]["unfinished"]):
        vertex = at.vertices[at.unfinished[place]]
        freedom = 2 * wide(vertex["end"] - vertex["first"]) + vertex["needs"]
        if freedom < least:
            best, least = at.unfinished[place], freedom
            if freedom == 5:  # An end with two edges: none has less.
                break
    return best


@bare_kernel
def advance(at: Position, tally: Scorecard, nodes: int, stop_at_loop: bool) -> None:
    """Search on for that many nodes. When the search is over, `depth` is less than `floor`."""
    counts = at.counts[0]
    for _ in range(nodes):
        arc = -1
        if counts["retreating"]:
            counts["depth"] -= 1
            if counts["depth"] < counts["floor"]:
                return
            choice = at.choices[counts["depth"]]
            undo(at, tally, choice["steps"], choice["removed"])
            _drop(at, choice["arc"])
        elif counts["waiting"] == 0:  # Only at the root is anything waiting.
            arc = at.slots[at.vertices[_tightest(at)]["first"]]
            choice = at.choices[counts["depth"]]
            choice["arc"], choice["steps"], choice["removed"] = arc, counts["steps"], counts["removed"]
            counts["depth"] += 1
        counts["nodes"] += 1
        counts["retreating"] = not _settle(at, tally, arc)
        if counts["steps"] == len(at.vertices):
            counts["loops"] += 1
            tally.by_score[at.steps[counts["steps"]]["score"]] += 1
            counts["retreating"] = True
            if stop_at_loop:
                return


@bare_kernel
def probe(at: Position, tally: Scorecard, dice: Floats) -> tuple[float, float]:
    """One random way down the tree. Returns Knuth's unbiased guesses at its nodes and at its loops."""
    counts = at.counts[0]
    if not _settle(at, tally, wide(-1)):
        return 1.0, 0.0
    steps, removed = counts["steps"], counts["removed"]
    nodes, weight = 1.0, 1.0
    for die in dice:
        if counts["steps"] == len(at.vertices):
            break
        vertex = at.vertices[_tightest(at)]
        arc = wide(at.slots[vertex["first"]])
        chance = vertex["needs"] / (vertex["end"] - vertex["first"])
        nodes += 2 * weight
        if die < chance:
            weight /= chance
        else:
            weight /= 1 - chance
            _drop(at, arc)
            arc = -1
        if not _settle(at, tally, arc):
            weight = 0.0
            break
    undo(at, tally, steps, removed)
    return nodes, weight
