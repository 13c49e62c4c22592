"""Setting puzzles: write out a random tour, and rub out clues for as long as the grade's rules can cope."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knightstour.check.measures import named_images
from knightstour.check.tours import checked_tour
from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, LimitError, Undecided
from knightstour.outcome.words import counted, listed
from knightstour.puzzles.levels import LEVELS, Judge
from knightstour.puzzles.values import DIFFICULTIES, Puzzle
from knightstour.reduce.symmetries import Symmetry
from knightstour.reduce.task import Task
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.auto import find_tour
from knightstour.solving.general import solve_task

MAX_PUZZLE_SQUARES = 1024
_MOST_TRIES, _TRIES_TIMES_SQUARES = 300, 20_000  # For one puzzle. On a large board, few tries fail.
_FIENDISH_WORK = 4  # A fiendish puzzle takes about as long to make as this many others.
_TURNS_A_SQUARE = 60
_PATIENCE = 4  # Turn for up to this many times as long, to reach a path that closes and fits the clues.

Clues = dict[int, int]


@dataclass(frozen=True)
class PuzzleDesign:
    """`pattern` is the symmetry of the squares with clues. `ends` shows the first and last steps, or not."""

    difficulty: str
    pattern: str | None = None
    ends: bool = True


class Setter:
    """The board's own clues are part of every puzzle. Raises NoTour if the board has no tour."""

    def __init__(
        self, request: Request, design: PuzzleDesign, clock: Clock, rng: np.random.Generator, count: int = 1
    ) -> None:
        request.refuse("making a puzzle", "symmetry", "halves", "graph")
        if (size := request.board.size) > MAX_PUZZLE_SQUARES:
            raise LimitError(
                f"the board has {size:,} squares, and a puzzle's limit is {MAX_PUZZLE_SQUARES:,}"
            )
        self._request, self._design, self._clock, self._rng = request, design, clock, rng
        self._tries = min(_MOST_TRIES, _TRIES_TIMES_SQUARES // size)
        self._graph = request.graph(clock)
        self._task = Task.of(request, self._graph)
        self._group = _pattern_groups(request, self._graph, design.pattern)
        if not design.ends and {0, size - 1} & self._task.clues.keys():
            raise InputError("the board gives the first or last step as a clue, so the ends cannot be hidden")
        self._tour = self._graph.vertices(find_tour(request, clock, int(rng.integers(2**31))).path())
        work = count * (1 if design.difficulty in LEVELS else _FIENDISH_WORK)
        self._judge = Judge(self._graph, request.closed, clock, work)
        self._tours_used: set[bytes] = set()
        self._clues_used: set[frozenset[tuple[int, int]]] = set()

    def new_puzzle(self) -> Puzzle:
        """One that differs from all before it. Raises Undecided if none turns up."""
        missed: Counter[str] = Counter()
        for attempt in range(self._tries):
            if attempt >= self._tries // 10:
                report(f"seeking the right grade: try {attempt + 1} of {self._tries}")
            tour = self._next_tour()
            # A small board runs out of tours, and then one may serve again with other clues.
            if tour.tobytes() in self._tours_used and attempt < self._tries // 10:
                continue
            if (clues := self._clues_for(tour)) is None:
                continue
            difficulty = self._judge.difficulty(clues)
            if difficulty == self._design.difficulty and frozenset(clues.items()) not in self._clues_used:
                self._tours_used.add(tour.tobytes())
                self._clues_used.add(frozenset(clues.items()))
                return self._puzzle(tour, clues)
            missed[difficulty] += 1
        raise Undecided(self._why_none(missed), "heuristic")

    def _next_tour(self) -> Ints:
        tour = _shuffled(self._task, self._tour, self._clock, self._rng)
        if self._rng.random() < 1 / 8 or np.array_equal(tour, self._tour):
            # Rotations do not lead from every tour to every other, so now and then start from a new one.
            fresh = solve_task(self._task, self._clock, self._rng)[0]
            tour = _shuffled(self._task, fresh, self._clock, self._rng)
        self._tour = tour.astype(np.int64)
        return self._tour

    def _clues_for(self, tour: Ints) -> Clues | None:
        """Clues of which no group can be spared. None if the ends cannot be hidden, or no square is empty."""
        group_of_step = self._group[tour]
        ends = set(group_of_step[[0, -1]].tolist())
        given = set(group_of_step[list(self._task.clues)].tolist())
        hidden = set() if self._design.ends else ends
        clues = {
            step: square for step, square in enumerate(tour.tolist()) if group_of_step[step] not in hidden
        }
        level = LEVELS.get(self._design.difficulty, LEVELS["hard"])
        if hidden & given or not self._judge.solves(clues, level):
            return None
        groups = self._rng.permutation(sorted(set(self._group.tolist()) - ends - given)).tolist()
        clues = self._thinned(clues, groups, lambda fewer: self._judge.solves(fewer, level))
        if self._design.difficulty not in LEVELS:
            clues = self._thinned(clues, groups, self._judge.needs_one_trial_at_most)
        return clues if len(clues) < len(tour) else None

    def _thinned(self, clues: Clues, groups: list[int], suffice: Callable[[Clues], bool]) -> Clues:
        group_of = self._group.tolist()
        for group in groups:
            fewer = {step: square for step, square in clues.items() if group_of[square] != group}
            if len(fewer) < len(clues) and suffice(fewer):
                clues = fewer
        return clues

    def _puzzle(self, tour: Ints, clues: Clues) -> Puzzle:
        path = self._graph.squares(tour)
        request = self._request.with_clues({step + 1: tuple(path[step].tolist()) for step in clues})
        solution = checked_tour(request, path, "search")
        return Puzzle(request.board, request.piece, request.closed, solution, self._design.difficulty)

    def _why_none(self, missed: Counter[str]) -> str:
        wanted, tries = self._design.difficulty, counted(self._tries, "try", "tries")
        sought = f"further {wanted}" if self._clues_used else wanted
        text = f"no {sought} puzzle turned up in {tries} with a {self._request}"
        if missed[wanted]:
            return f"{text}: they only repeated those already made"
        if others := [name for name in DIFFICULTIES if missed[name]]:
            return f"{text}: the board gave only {listed(others)} ones. Try a larger board"
        return f"{text}: no clue could be left out" + ("" if self._design.ends else " with the ends hidden")


def _pattern_groups(request: Request, graph: MoveGraph, pattern: str | None) -> Ints:
    """A label for each square. Squares with the same label all have clues, or none has."""
    if pattern is None:
        return np.arange(len(graph))
    present = graph.number >= 0
    images = [
        grid[present]
        for name, grid in named_images(graph.number)
        if name == pattern and np.array_equal(grid >= 0, present)
    ]
    if not images:
        raise InputError(f"the {request.board} has no {pattern} symmetry, so its clues cannot have it")
    # Of the mirrors, the last swaps left and right, which is what the eye picks up best.
    groups: Ints = Symmetry(images[-1]).powers().min(axis=0)
    return groups


def _shuffled(task: Task, order: Ints, clock: Clock, rng: np.random.Generator) -> Ints:
    """Another tour of the task, far from this one. It may be the same, if the task leaves little freedom.

    Join the end of a path to one of its neighbours, and drop the move that this makes spare: the part beyond
    that neighbour is now walked backwards, and the path has a new end. Many such turns wipe out any pattern.
    """
    graph, size = task.graph, len(order)
    if graph.one_way or size < 3:
        return order
    neighbours, required = graph.lists(), set(map(frozenset, graph.required.tolist()))
    path, tour = order.tolist(), order.tolist()
    wanted = _TURNS_A_SQUARE * size
    for turn, (side, choice) in enumerate(rng.random((_PATIENCE * wanted, 2)).tolist()):
        if turn % 1000 == 0:
            clock.check()
        if side < 1 / 8 and 0 not in task.clues:
            path.reverse()
        around = neighbours[path[-1]]
        pivot = path.index(around[int(choice * len(around))])
        if required and frozenset(path[pivot : pivot + 2]) in required:
            continue
        path[pivot + 1 :] = path[:pivot:-1]
        if task.closed and path[0] not in neighbours[path[-1]]:
            continue
        if task.fits(path):
            tour = path.copy()
            if turn >= wanted:
                break
    return np.array(tour)
