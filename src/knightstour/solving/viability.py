"""How far a partly played path could still become a tour."""

from collections.abc import Sequence

from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.outcome.errors import NoTour
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import Clock, report
from knightstour.solving.auto import find_tour


def last_viable_step(request: Request, path: Sequence[Square] | Ints, clock: Clock) -> int:
    """The length of the longest beginning of a legal path that some tour shares. Raises Undecided."""
    played = [(step, tuple(map(int, square))) for step, square in enumerate(path, 1)]
    return viable_entries(request, played, clock)


def viable_entries(request: Request, played: Sequence[tuple[int, Square]], clock: Clock) -> int:
    """How many of the first entries, each a step and its square, fit some tour. Steps may be in any order."""
    viable, lost = 0, _first_clash(request, played)
    # The start alone is often settled by a theorem, and the whole path is often merely unfinished.
    first_tries = [lost - 1, 1]
    while lost - viable > 1:
        report("looking for the last step that could be saved")
        steps = first_tries.pop() if first_tries else (viable + lost) // 2
        try:
            find_tour(request.with_clues(dict(played[:steps])), clock)
            viable = steps
        except NoTour:
            lost = steps
    return viable


def _first_clash(request: Request, played: Sequence[tuple[int, Square]]) -> int:
    """The number of the first entry that goes against a clue, or else the one after the last."""
    clues = request.board.clues
    step_of = {square: step for step, square in clues.items()}
    for number, (step, square) in enumerate(played, 1):
        if clues.get(step, square) != square or step_of.get(square, step) != step:
            return number
    return len(played) + 1
