"""Clues that no path can join."""

import itertools

from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour
from knightstour.outcome.reason import Reason
from knightstour.outcome.words import counted
from knightstour.runtime.arrays import Mask
from knightstour.runtime.clock import Clock
from knightstour.solving.survey import distances


def refute_clue_gaps(request: Request, graph: MoveGraph, colour: Mask | None, clock: Clock) -> None:
    """Raise NoTour if two clues in a row are too far apart, or have the wrong colours."""
    board = request.board
    clues = list(board.clues.items())
    if request.closed and len(clues) > 1:
        clues.append(clues[0])
    for (step, here), (later, there) in itertools.pairwise(clues):
        moves, one, other = (later - step) % board.size, graph.vertex(here), graph.vertex(there)
        if moves == 1 and other in graph[one]:
            continue
        clock.check()
        text = f"Step {step} on {board.name(here)} and step {later} on {board.name(there)} are "
        text += f"{counted(moves, 'move')} apart in the tour, but "
        if moves == 1:
            raise NoTour(
                Reason(
                    "clues", f"{text}no move that the {request.piece} may make joins them.", (here, there)
                ),
                request,
            )
        if (needed := distances(graph, one)[other]) > moves and needed < board.size:
            text += f"the {request.piece} needs at least {needed:,}."
            raise NoTour(Reason("clues", text, (here, there)), request)
        if colour is not None and needed < board.size and (needed - moves) % 2:
            text += f"the {request.piece} changes colour with every move, and the two squares "
            text += "have one colour." if moves % 2 else "differ in colour."
            raise NoTour(Reason("clues", text, (here, there)), request)
