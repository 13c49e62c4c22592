"""The sweep's steps: for each vertex, its slot, its choices, and what to watch afterwards.

Where the swept squares are their own mirror image, a state and its image can be finished in equally many
ways. So the sweep may *fold* there: it replaces one of the two by the other, and the total stays the same.
"""

import bisect
import heapq
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from knightstour.outcome.errors import LimitError
from knightstour.reduce.loops import Loops
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock
from knightstour.sweep import tuning
from knightstour.sweep.records import PARITY, SLOTS
from knightstour.sweep.step import SlotMirror, Step
from knightstour.sweep.supply import MOST_AHEAD

WHOLE = 0  # The label of loops through every vertex.
TOO_WIDE = f"the sweep's frontier is wider than its limit of {SLOTS} squares"


@dataclass(frozen=True)
class SweepPlan:
    order: list[int]
    first_pattern: int
    steps: list[Step]
    onward: list[list[int]]  # For each step, the vertices that its single moves go to.
    mirror: list[int] | None  # The image of each vertex.
    slot_images: list[int]
    symmetric: set[int]  # The sweep may fold after that many steps.

    def fold(self, done: int) -> SlotMirror | None:
        if done not in self.symmetric:
            return None
        ahead = [step.touched for step in self.steps[done : done + tuning.FOLD_LOOKAHEAD]]

        def steps_untouched(pair: tuple[int, int]) -> int:
            both = 1 << pair[0] | 1 << pair[1]
            return next((wait for wait, touched in enumerate(ahead) if touched & both), len(ahead))

        pairs = [(slot, image) for slot, image in enumerate(self.slot_images) if slot < image]
        unpaired = sum(1 << slot for slot, image in enumerate(self.slot_images) if slot == image)
        return SlotMirror(unpaired, _table(sorted(pairs, key=steps_untouched, reverse=True), 2))


def make_plan(
    loops: Loops,
    order: Sequence[int],
    clock: Clock,
    prefixes: Sequence[int] = (),
    mirror: list[int] | None = None,
) -> SweepPlan:
    """Sweep the squares in this order. With `prefixes`, count instead the loops through each such number
    of the first squares and all hubs, labelled by that number. A `mirror` is dropped if slots run out."""
    when = np.argsort([*order, *range(len(order), loops.size)]).tolist()
    later: list[list[tuple[int, int]]] = [[] for _ in range(loops.size)]
    for one, other, parity in loops.edges.tolist():
        one, other = (one, other) if when[one] < when[other] else (other, one)
        later[one].append((other, parity * PARITY))
    onward = [[other for other, _ in sorted(later[vertex])] for vertex in order]
    try:
        slot, slot_images = _seating(loops.tied or (), order, onward, mirror or range(loops.size))
    except LimitError:
        if mirror is None:
            raise
        return make_plan(loops, order, clock, prefixes)
    frontier = _Frontier(loops, when, slot)
    first_pattern = frontier.mask(frontier.seated)
    wanted = {size: size for size in prefixes} or {len(order): WHOLE}
    sizes = sorted(wanted)
    steps = []
    for done, vertex in enumerate(order, 1):
        clock.check()
        before, own = frontier.mask(frontier.seated), slot[vertex]
        moves = [(slot[other], parity) for other, parity in sorted(later[vertex])]
        links = [(own, other, parity) for other, parity in moves]
        links += [(a, b, p ^ q) for (a, p), (b, q) in itertools.combinations(moves, 2) if a != b]
        choices = [(0, 0, 0, 0), *((a, b, parity, 1 << a | 1 << b) for a, b, parity in links)]
        touched = frontier.sweep(vertex)
        soon = sizes[bisect.bisect_left(sizes, done) : bisect.bisect_left(sizes, done + SLOTS)]
        rests = {size: [*order[done:size], *frontier.hubs] for size in soon}
        closings = [
            (frontier.mask(rest) << SLOTS | loops.parity * PARITY, wanted[size])
            for size, rest in rests.items()
            if frontier.seated.issuperset(rest)
        ]
        tables = (
            *frontier.watch(sizes, done),
            _table(closings, 2),
            _table([] if prefixes else frontier.ahead(order, done), 2),
        )
        steps.append(Step(1 << own, _table(choices, 4), 1 + len(moves), *tables, touched, before))
    symmetric = _symmetric_steps(mirror, order) if mirror else set()
    return SweepPlan(list(order), first_pattern, steps, onward, mirror, slot_images, symmetric)


def _seating(
    tied: Sequence[int], order: Sequence[int], onward: list[list[int]], image: Sequence[int]
) -> tuple[dict[int, int], list[int]]:
    """The slot of each vertex, and the mirror image of each slot. Checkpoints rely on this rule.

    Vertices that are their own image take the lowest free slot. Above those, a vertex and its image take
    the outermost free pair of slots, and hold it until both are swept.
    """
    free_singles, free_pairs = list(range(SLOTS)), list(range(SLOTS))
    seat: dict[int, int] = {}
    swept = set()

    def free(vertex: int) -> list[int]:
        return free_singles if image[vertex] == vertex else free_pairs

    def arrive(vertices: Iterable[int]) -> None:
        for vertex in vertices:
            if vertex not in seat:
                if not free(vertex):
                    raise LimitError(TOO_WIDE)
                seat[vertex] = seat[image[vertex]] = heapq.heappop(free(vertex))

    arrive(tied)
    for vertex, others in zip(order, onward, strict=True):
        arrive([vertex, *others])
        swept.add(vertex)
        if image[vertex] in swept:
            heapq.heappush(free(vertex), seat[vertex])
    singles = len({number for vertex, number in seat.items() if image[vertex] == vertex})
    pairs = len({number for vertex, number in seat.items() if image[vertex] != vertex})
    slots = singles + 2 * pairs
    if slots > SLOTS:
        raise LimitError(TOO_WIDE)
    for vertex, number in seat.items():
        if image[vertex] != vertex:
            seat[vertex] = singles + number if vertex < image[vertex] else slots - 1 - number
    return seat, [*range(singles), *reversed(range(singles, slots))]


class _Frontier:
    """The vertices that hold a slot as the sweep goes along, and the neighbours that each vertex has left."""

    def __init__(self, loops: Loops, when: list[int], slot: dict[int, int]) -> None:
        self.seated = set(loops.tied or ())
        self.hubs = range(len(loops.places), loops.size)
        self._left = [set(others) for others in loops.neighbours()]
        self._slot = slot
        self._joins = [0 if vertex in self.hubs else time + 1 for vertex, time in enumerate(when)]

    def mask(self, vertices: Iterable[int]) -> int:
        return sum(1 << self._slot[vertex] for vertex in self.seated.intersection(vertices))

    def sweep(self, vertex: int) -> int:
        """Returns the slots that this may change."""
        involved = {vertex, *self._left[vertex]}
        self.seated |= involved
        touched = self.mask(involved)
        self.seated.remove(vertex)
        for other in self._left[vertex]:
            self._left[other].discard(vertex)
        return touched

    def watch(self, sizes: list[int], done: int) -> tuple[Ints, Ints]:
        """A step's `watched` and `boards`, for boards of these sizes."""
        near = self.seated.union(*(self._left[vertex] for vertex in self.seated if vertex not in self.hubs))
        # A hub may have too many neighbours to go through, but then it is not short of them.
        near = {vertex for vertex in near if len(self._left[vertex]) < SLOTS + 2}
        rows = self._short_of_choices({vertex: self._left[vertex] for vertex in near})
        # What is wrong for the longest board is wrong for all that hold the same watched vertices.
        reach = max((self._joins[vertex] for vertex in rows), default=0)
        watched, boards = list(rows.values()), [(0, len(rows))]
        for size in sizes[bisect.bisect_left(sizes, done) : bisect.bisect_left(sizes, reach)]:
            inside = {vertex for vertex in near if self._joins[vertex] <= size}
            left = {vertex: {u for u in self._left[vertex] if self._joins[u] <= size} for vertex in inside}
            watched += self._short_of_choices(left).values()
            boards.append((self.mask(u for u in self.seated if self._joins[u] > size), len(watched)))
        return _table(watched, 3), _table(boards, 2)

    def ahead(self, order: Sequence[int], done: int) -> list[tuple[int, int]]:
        """A step's `ahead`. Far from the end of the board, there are moves enough for nearly any pattern."""
        if len(order) - done + len(self.hubs) > min(MOST_AHEAD, tuning.NEAR_THE_END * len(self.seated)):
            return []
        # Vertices with few neighbours claim first, so that fewer claims have to be taken back.
        rest = sorted([*order[done:], *self.hubs], key=lambda vertex: len(self._left[vertex]))
        bits = {vertex: 1 << place for place, vertex in enumerate(rest)}
        return [(self.mask([vertex]), sum(bits[other] for other in self._left[vertex])) for vertex in rest]

    def _short_of_choices(self, left: dict[int, set[int]]) -> dict[int, tuple[int, int, int]]:
        return {
            vertex: (self.mask([vertex]), self.mask(others), unseen)
            for vertex, others in left.items()
            if (unseen := len(others - self.seated)) < 2
        }


def _table(rows: Sequence[tuple[int, ...]], width: int) -> Ints:
    return _shared_table(tuple(rows), width)


@lru_cache(maxsize=4096)
def _shared_table(rows: tuple[tuple[int, ...], ...], width: int) -> Ints:
    """The steps of a strip repeat, and so hold the same arrays."""
    return np.array(rows, np.int64).reshape(-1, width)


def find_mirror(loops: Loops, order: Sequence[int], prefixes: Sequence[int] = ()) -> list[int] | None:
    """The image of each vertex, under the reflection that allows the most folds.

    The squares' places only suggest reflections. Each is checked against the edges.
    """
    best, most_folds = None, 1  # Any symmetry allows one, after the last square.
    for image in _reflections(loops):
        folds = _symmetric_steps(image.tolist(), order)
        if len(folds) > most_folds and folds.issuperset(prefixes) and _is_mirror(loops, image):
            best, most_folds = image.tolist(), len(folds)
    return best


def _symmetric_steps(image: Sequence[int], order: Sequence[int]) -> set[int]:
    """The numbers of first squares that the mirror maps to themselves."""
    latest_image = np.maximum.accumulate(np.argsort(order)[np.array(image)[list(order)]])
    return set((np.flatnonzero(latest_image == np.arange(len(order))) + 1).tolist())


def _reflections(loops: Loops) -> Iterator[Ints]:
    places, hubs = loops.places, np.arange(len(loops.places), loops.size)
    for axis in range(places.shape[2]):
        reflected = places.copy()
        reflected[..., axis] = places[..., axis].min() + places[..., axis].max() - places[..., axis]
        image = np.empty(len(places), np.int64)
        image[_in_reading_order(reflected)] = _in_reading_order(places)
        yield np.concatenate([image, hubs])
        yield np.concatenate([image, hubs[::-1]])


def _in_reading_order(places: Ints) -> Ints:
    """The squares, by the first of their places."""
    squares, images, axes = places.shape
    position = np.argsort(np.lexsort(places.reshape(-1, axes).T))
    return np.argsort(position.reshape(squares, images).min(axis=1))


def _is_mirror(loops: Loops, image: Ints) -> bool:
    def listed(ends: Ints) -> Ints:
        return np.sort((ends.min(axis=1) * loops.size + ends.max(axis=1)) * 2 + loops.edges[:, 2])

    same = np.arange(loops.size)
    tied = list(loops.tied or ())
    return (
        np.array_equal(image[image], same)
        and not np.array_equal(image, same)
        and sorted(image[tied].tolist()) == sorted(tied)
        and np.array_equal(listed(image[loops.edges[:, :2]]), listed(loops.edges[:, :2]))
    )
