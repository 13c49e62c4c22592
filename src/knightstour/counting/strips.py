"""The sweep of an endless strip, worked out once.

Away from its start, every line of a strip is swept by the same steps. So the states, and the transitions
between them, form one finite graph, in which the end of a line leads back to the start of that line.
The loops on a strip of n lines are the paths through that graph that close a loop within the nth line.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from knightstour.counting.series import loops_of_any_length, with_length
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock, report
from knightstour.runtime.kernels import bare_kernel
from knightstour.runtime.machine import format_bytes
from knightstour.sweep.forecast import expected_layers
from knightstour.sweep.order import best_order
from knightstour.sweep.plan import SweepPlan, find_mirror, make_plan
from knightstour.sweep.ranks import LOOP
from knightstour.sweep.records import SLOTS
from knightstour.sweep.single_states import reseated, successors

MAX_STRIP_STATES = 4_000_000  # In all the steps of one line.
MAX_MODULUS = 4 * 10**18  # Twice a residue stays inside 64 bits.
_TOO_WIDE = f"one line of the strip has more than the limit of {MAX_STRIP_STATES:,} states"
STATE_BYTES = 240  # While the graph is being worked out.
_ENDINGS = SLOTS + 2  # Node j, of the first so many, says "the loop is closed, and j lines hold it".
_SLICE_ARCS = 20_000_000


@dataclass(frozen=True)
class Strip:
    """Node s has arcs to `targets[offsets[s] : offsets[s + 1]]`. The last node is the empty board.

    Arcs lead to lower nodes, except those that cross into the next line. The numbers of loops by length
    obey a linear recurrence that reaches back at most `bound` terms.
    """

    offsets: Ints
    targets: Ints
    bound: int

    def loops(self, modulus: int, clock: Clock) -> Iterator[int]:
        """The loops on strips of 0, 1, 2... lines, without end."""
        ways = np.zeros(len(self.offsets) - 1, np.int64)
        lengths = int(np.clip(_SLICE_ARCS // (len(self.targets) + 1), 1, 256))
        for first in itertools.count(0, lengths):
            clock.check()
            found = np.empty(lengths, np.int64)
            _lengthen(self.offsets, self.targets, ways, first, modulus, found)
            yield from found.tolist()


@bare_kernel
def _lengthen(offsets: Ints, targets: Ints, ways: Ints, first: int, modulus: int, found: Ints) -> None:
    """`ways` holds the ways to finish from each node on a strip that ends n lines after its line begins.

    Each pass raises n by one. An arc into the next line leads upwards, so it reads the figure for n - 1.
    """
    for term in range(len(found)):
        for ending in range(_ENDINGS):
            ways[ending] = ending == first + term
        for node in range(_ENDINGS, len(ways)):
            total = 0
            for arc in range(offsets[node], offsets[node + 1]):
                total += ways[targets[np.uint64(arc)]] - modulus
                total += modulus & total >> 63
            ways[node] = total
        found[term] = ways[len(ways) - 1]


def strip_of(request: Request, axis: int, clock: Clock, room: int) -> Strip:
    """For a leaper on a board that grows at its end. Raises LimitError if it is too wide for the `room`."""
    reach = max(map(max, request.piece.leaps))
    width = request.board.size // request.board.shape[axis]
    if width * reach > 2 * SLOTS:
        raise LimitError(_TOO_WIDE)
    plan = _repeating_plan(with_length(request, axis, 4 * reach + 3 + 2 * SLOTS // width), axis, clock, room)
    arcs, turns = _explore(plan, width, reach, clock, room)
    return _arranged(arcs, turns, width)


def _require_room(states: float, limit: int, room: int) -> None:
    if states > limit:
        raise LimitError(_TOO_WIDE)
    if (needed := STATE_BYTES * states) > room:
        raise LimitError(f"its states need {format_bytes(needed - room)} more memory than the cap allows")


def _repeating_plan(request: Request, axis: int, clock: Clock, room: int) -> SweepPlan:
    """A plan for every length of this board, which takes each line in the same order."""
    loops, size = loops_of_any_length(request, clock), request.board.size
    length = request.board.shape[axis]
    lines = np.moveaxis(np.arange(size).reshape(request.board.shape), axis, 0).reshape(length, -1)
    when = np.argsort(best_order(loops, clock, axis))
    order = lines[:, np.argsort(when[lines[length // 2]])].ravel().tolist()
    width = size // length
    prefixes = range(width, size + 1, width)
    plan = make_plan(loops, order, clock, prefixes, find_mirror(loops, order, prefixes))
    _require_room(width * expected_layers(loops, plan, clock).states.max(), 3 * MAX_STRIP_STATES, room)
    return plan


def _explore(plan: SweepPlan, width: int, last_line: int, clock: Clock, room: int) -> tuple[Ints, Ints]:
    """All arcs, as rows (node, node), and each node's turn. The `last_line` is the one that repeats.

    A line has a turn for each of its steps, and then one for crossing into the next line.
    """
    numbers: dict[bytes, int] = {}
    arcs, turns = [], [np.zeros(_ENDINGS, np.int64)]

    def meet(states: Ints, turn: int) -> tuple[Ints, Ints]:
        """The node of each state, and the states that are new."""
        known = len(numbers)
        keys = np.column_stack([states, np.full(len(states), turn)]).view("V24").ravel().tolist()
        nodes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
        _require_room(len(numbers), MAX_STRIP_STATES, room)
        new = np.empty((len(numbers) - known, 2), np.int64)
        new[nodes[nodes >= known] - known] = states[nodes >= known]
        turns.append(np.full(len(new), turn))
        return _ENDINGS + nodes, new

    line, place, shift = 0, 0, _shift(plan, (last_line + 1) * width, width)
    states = meet(np.array([[plan.first_pattern, 0]]), 0)[1]
    while len(states):
        clock.check()
        report(f"the strip's states: {len(numbers):,} so far")
        sources = _ENDINGS + np.arange(len(numbers) - len(states), len(numbers))
        if place < width:
            found = successors(states, plan.steps[line * width + place])
            closed, found = found[found[:, 1] == LOOP], found[found[:, 1] != LOOP]
            arcs.append(np.column_stack([sources[closed[:, 2]], closed[:, 0] // width - line]))
            sources, states, place = sources[found[:, 2]], found[:, :2], place + 1
        else:
            states = reseated(states, shift) if line == last_line else states
            states, line, place = _folded(states, plan), min(line + 1, last_line), 0
        goals, states = meet(states, line * (width + 1) + place)
        arcs.append(np.column_stack([sources, goals]))
    return np.concatenate(arcs), np.concatenate(turns)


def _shift(plan: SweepPlan, done: int, width: int) -> Ints:
    """For the squares on the frontier after that many steps, the slots of those one line before them."""
    slots = [step.bit.bit_length() - 1 for step in plan.steps]
    frontier = set(itertools.chain.from_iterable(plan.onward[:done]))
    new_slots = np.arange(SLOTS)
    for when in range(done, len(slots)):
        if plan.order[when] in frontier:
            new_slots[slots[when]] = slots[when - width]
    return new_slots


def _folded(states: Ints, plan: SweepPlan) -> Ints:
    """The lesser of each state and its mirror image."""
    if plan.mirror is None:
        return states
    images = reseated(states, np.array(plan.slot_images))
    pattern_gap, rank_gap = (images - states).T
    is_less = (pattern_gap < 0) | ((pattern_gap == 0) & (rank_gap < 0))
    return np.where(is_less[:, None], images, states)


def _arranged(arcs: Ints, turns: Ints, width: int) -> Strip:
    """Leave out the nodes that finish no loop, and put the rest in the order in which they are worked out."""
    live = _leading_to_an_ending(arcs, len(turns))
    live[_ENDINGS] = True  # The empty board.
    arcs = arcs[live[arcs[:, 1]]]
    degrees = np.bincount(arcs[:, 0], minlength=len(turns))
    nodes = np.flatnonzero(live)[_ENDINGS:]
    place = turns[nodes] % (width + 1)
    # Nodes with equally many arcs go together, so that the processor can foresee the loop over them.
    nodes = nodes[np.lexsort((degrees[nodes], -turns[nodes], place < width))]
    nodes = np.concatenate([np.arange(_ENDINGS), nodes])
    number = np.zeros(len(turns), np.uint32)
    number[nodes] = np.arange(len(nodes))
    sources, targets = number[arcs].T
    offsets = np.concatenate([[0], np.cumsum(degrees[nodes])])
    # All that one pass hands to the next is the figures of the nodes that start a line.
    return Strip(offsets, targets[np.argsort(sources)], _ENDINGS + int((place == 0).sum()))


def _leading_to_an_ending(arcs: Ints, nodes: int) -> Mask:
    live = np.arange(nodes) < _ENDINGS
    while (sources := arcs[live[arcs[:, 1]], 0]).size:
        live[sources] = True
        arcs = arcs[~live[arcs[:, 0]]]
    return live
