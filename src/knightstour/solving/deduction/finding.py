"""The tours of a grid: a few of them as quickly as may be, or all of them in order."""

import itertools
from collections.abc import Iterator

import numpy as np

from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.deduction.grid import EMPTY
from knightstour.solving.deduction.routing import Router
from knightstour.solving.deduction.search import GridSearch
from knightstour.solving.deduction.worksheet import Worksheet

_NODES_A_SQUARE = 2  # In the shortest turn that a search gets.
_SWEEPS_A_TURN = 80
_LONGEST_TURN = 32
_MEMORY_OF_TROUBLE = 0.5  # The share that is kept at a restart.
_SMALLEST_BATCH, _BATCH_SQUARES, _NODES_A_TOUR = 16, 1 << 18, 40


def some_tours(sheet: Worksheet, most: int, clock: Clock, rng: np.random.Generator) -> list[Ints]:
    """`most` different tours of the worksheet's grid, or all of them if there are fewer.

    Three methods take turns, since each is far the best on some puzzles: one search that runs to its end,
    one that keeps starting afresh from where the trouble was, and the router.
    """
    if not sheet.settle():
        return []
    start, thorough, trouble = sheet.save(), GridSearch(sheet), np.ones(sheet.size)
    router: Router | None = None
    guide: Ints | None = None
    found: dict[bytes, Ints] = {}
    for turn in itertools.count(1):
        effort = min(turn & -turn, _LONGEST_TURN)  # Mostly short turns, and now and then a far longer one.
        sheet.restore(start)
        trouble = 1 + _MEMORY_OF_TROUBLE * (trouble - 1) + rng.random(sheet.size) / 3
        for search in (GridSearch(sheet, trouble=trouble, guide=guide), thorough):
            for tour in search.tours(_NODES_A_SQUARE * sheet.size * effort, most, clock):
                guide = found[tour.tobytes()] = tour  # A second tour is most easily found close to the first.
            if search.finished or len(found) >= most:
                return list(found.values())[:most]
        report(f"fitting the clues: attempt {turn:,}")
        sheet.restore(start)
        if found or sheet.has_required_moves or len(sheet.empty_squares) == sheet.size:
            continue
        router = router or Router(sheet, rng)
        if router.improve(_SWEEPS_A_TURN * effort, clock):
            guide = found[router.squares.tobytes()] = router.squares
        if len(found) >= most:
            break
    return list(found.values())


def tours_in_order(sheet: Worksheet, clock: Clock) -> Iterator[Ints]:
    """Every tour, in lexicographic order, a batch at a time.

    A search is far quicker when it may fill the steps in any order. So a grid with few tours is searched
    whole and its tours are sorted, and one with more is split by the square of its first empty step.
    """
    rng, listed = np.random.default_rng(0), 0
    pending: list[tuple[Ints, dict[int, int]]] = [(sheet.save(), {})]
    while pending:
        parent, choice = pending.pop()
        sheet.restore(parent)
        sheet.place(choice)
        if not sheet.settle():
            continue
        report(f"searching: {listed:,} tours so far")
        saved, search = sheet.save(), GridSearch(sheet)
        batch = max(_SMALLEST_BATCH, min(listed, _BATCH_SQUARES // sheet.size))
        tours = search.tours(_NODES_A_TOUR * batch, batch, clock)
        if search.finished:
            listed += len(tours)
            if len(tours):
                yield tours[np.lexsort(tours.T[::-1])]
            continue
        sheet.restore(saved)
        if len(tours) or some_tours(sheet, 1, clock, rng):
            sheet.restore(saved)
            step = int(np.argmax(sheet.grid.square_of == EMPTY))
            pending += [(saved, {step: square}) for square in sheet.squares_for(step)[::-1].tolist()]
