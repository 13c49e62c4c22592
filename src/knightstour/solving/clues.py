"""Tours with step numbers fixed in the middle."""

import itertools

import numpy as np

from knightstour.model.arrays import Ints, Mask
from knightstour.model.clock import Clock, report
from knightstour.model.errors import NoTour
from knightstour.model.graph import MoveGraph
from knightstour.model.reason import Reason
from knightstour.model.request import Request
from knightstour.solving.depth_first import DepthFirst, possible_places
from knightstour.solving.survey import distances
from knightstour.theory.problem import EXHAUSTED, Refuted

_MOST_SAT_SQUARES = 1600  # The formula grows as the square of this.
_NODES_BEFORE_SAT = 10_000_000
_SLICE = 500_000


def clue_places(request: Request, graph: MoveGraph) -> dict[int, int]:
    return {step - 1: graph.vertex(square) for step, square in request.board.clues.items()}


def refute_clue_gaps(request: Request, graph: MoveGraph, colour: Mask | None, clock: Clock) -> None:
    """Raise NoTour if two clues in a row are too far apart, or have the wrong colours."""
    board = request.board
    clues = list(board.clues.items())
    for (step, here), (later, there) in itertools.pairwise(
        clues + clues[:1] * (request.closed and len(clues) > 1)
    ):
        moves, one, other = (later - step) % board.size, graph.vertex(here), graph.vertex(there)
        if moves == 1 and other in graph[one]:
            continue
        clock.check()
        text = f"Step {step} on {board.name(here)} and step {later} on {board.name(there)} are "
        text += f"{moves:,} move{'s' * (moves > 1)} apart in the tour, but "
        if moves == 1:
            raise NoTour(
                Reason("clues", f"{text}no {request.piece} move joins them.", (here, there)), request
            )
        if (needed := distances(graph, one)[other]) > moves and needed < board.size:
            text += f"the {request.piece} needs at least {needed:,}."
            raise NoTour(Reason("clues", text, (here, there)), request)
        if colour is not None and needed < board.size and (needed - moves) % 2:
            text += f"the {request.piece} changes colour with every move, and the two squares "
            text += "have one colour." if moves % 2 else "differ in colour."
            raise NoTour(Reason("clues", text, (here, there)), request)


def fit_clues(
    request: Request, graph: MoveGraph, colour: Mask | None, clock: Clock, rng: np.random.Generator
) -> tuple[Ints, str]:
    """Search afresh with ever more patience, then hand a small board to SAT. Raises Refuted if none fits."""
    size, clues = len(graph), clue_places(request, graph)
    # A search that starts on a clue wastes least, so turn a loop to one, and read a path from its nearer end.
    turn = min(clues) if request.closed else 0
    turned = {place - turn: vertex for place, vertex in clues.items()}
    mirrored = {size - 1 - place: vertex for place, vertex in clues.items()}
    spent = 0
    for attempt in itertools.count(1):
        backward = not request.closed and (attempt % 2 == 0) != (min(mirrored) < min(clues))
        search = DepthFirst(graph, request.closed, mirrored if backward else turned, rng.permutation(size))
        budget = 40 * size * (attempt & -attempt)  # Mostly short tries, and now and then a far longer one.
        for done in range(0, budget, _SLICE):
            clock.check()
            report(f"fitting the clues: {spent + done:,} moves tried")
            if len(found := search.tours(min(budget, _SLICE), 1)):
                return found[0, ::-1] if backward else np.roll(found[0], turn), "search"
            if search.finished:
                raise Refuted(EXHAUSTED)
        spent += budget
        if spent > _NODES_BEFORE_SAT and size <= _MOST_SAT_SQUARES:
            break
    from knightstour.solving.sat.steps import find_numbering

    return find_numbering(
        graph, request.closed, possible_places(graph, request.closed, clues, colour), clock
    ), "sat"
