"""Reasons that clues, required moves and one-way moves give by themselves, with no search."""

import itertools
from collections.abc import Iterator

import numpy as np

from knightstour.model.graph import MoveGraph
from knightstour.model.request import Request
from knightstour.model.squares import Square
from knightstour.outcome.errors import NoTour
from knightstour.outcome.reason import Reason
from knightstour.outcome.words import counted, listed
from knightstour.reduce.survey import distances, survey
from knightstour.runtime.clock import Clock

Partners = dict[Square, list[Square]]  # For each square, the far ends of its required moves.
_Clash = tuple[str, list[Square]]  # A sentence, and the squares that it is about.
_NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight"}


def refute_clashes(request: Request, graph: MoveGraph, clock: Clock) -> None:
    """Raise NoTour for the first clash, if there is one."""
    partners: Partners = {}
    for one, other in request.board.required:
        partners.setdefault(one, []).append(other)
        partners.setdefault(other, []).append(one)
    clashes = []
    if partners:
        finders = _overloaded, _against_clues, _short_chains
        clashes += [("required", find(request, partners)) for find in finders]
    if graph.one_way:
        clashes.append(("one-way", _traps(request, graph)))
    if len(request.board.clues) > 1 and (request.closed or request.inner_clues or len(graph) == 2):
        clashes.append(("clues", _gaps(request, graph, clock)))
    for kind, found in clashes:
        for text, squares in found:
            raise NoTour(Reason(kind, text, tuple(squares)), request)


def _overloaded(request: Request, partners: Partners) -> Iterator[_Clash]:
    board = request.board
    for move in sorted(set(board.required) & set(board.forbidden)):
        yield f"The move {board.move_name(move)} is both required and forbidden.", list(move)
    for square, others in partners.items():
        name, count = board.name(square), len(others)
        if count > 2:
            has = f"{name} has {_NUMBERS.get(count, count)} required moves, to {board.names(others)}"
            yield f"{has}, but a tour makes only two at each square.", [square, *others]
        if count == 2 and not request.closed and square in (request.start, request.end):
            yield f"{name} has two required moves, but it is an end of the tour.", [square, *others]


def _against_clues(request: Request, partners: Partners) -> Iterator[_Clash]:
    """A clue's required moves lead to the steps beside it, which other clues may have taken."""
    board = request.board
    step_of = {square: step for step, square in board.clues.items()}
    for square in sorted(partners.keys() & step_of.keys()):
        step = step_of[square]
        beside = {(step + change - 1) % board.size + 1 for change in (-1, 1)}
        beside = beside if request.closed else beside & {step - 1, step + 1}
        for other in partners[square]:
            needs = f"The move {board.move_name((square, other))} is required"
            if other in step_of and step_of[other] not in beside:
                yield f"{needs}, but its squares are steps {step} and {step_of[other]}.", [square, other]
            if other not in step_of and beside <= board.clues.keys():
                taken = listed([board.name(board.clues[near]) for near in sorted(beside)])
                yield f"{needs}, but the clues join {board.name(square)} to {taken}.", [square, other]


def _short_chains(request: Request, partners: Partners) -> Iterator[_Clash]:
    board, unseen = request.board, dict.fromkeys(partners)
    while unseen:
        chain = [unseen.popitem()[0]]
        for square in chain:
            for other in partners[square]:
                if other in unseen:
                    del unseen[other]
                    chain.append(other)
        chain.sort()
        along = f"The required moves through {board.names(chain)}"
        if all(len(partners[square]) == 2 for square in chain):
            if len(chain) < board.size:
                yield f"{along} close a loop after only {counted(len(chain), 'square')}.", chain
            elif not request.closed:
                yield f"{along} close a loop, and so are one more than an open tour makes.", chain
        elif len(chain) < board.size and not request.closed and {request.start, request.end} <= set(chain):
            yield f"{along} join the two ends after only {counted(len(chain), 'square')}.", chain


def _traps(request: Request, graph: MoveGraph) -> Iterator[_Clash]:
    ways_in = np.bincount(graph.targets, minlength=len(graph))
    for ways, direction, end, given in (
        (ways_in, "into", "first", request.start),
        (graph.degrees, "out of", "last", request.end),
    ):
        stuck = list(map(tuple, graph.squares(np.flatnonzero(ways == 0)).tolist()))
        if stuck and (request.closed or len(stuck) > 1 or given not in (None, stuck[0])):
            but = (
                "a closed tour needs one everywhere" if request.closed else f"only the {end} step needs none"
            )
            yield f"No move leads {direction} {request.board.names(stuck)}, and {but}.", stuck


def _gaps(request: Request, graph: MoveGraph, clock: Clock) -> Iterator[_Clash]:
    """Two clues in a row that are too far apart, or have the wrong colours."""
    board, piece, colour = request.board, request.piece, survey(graph.undirected())[1]
    clues = list(board.clues.items())
    for (step, here), (later, there) in itertools.pairwise(clues + clues[:1] if request.closed else clues):
        moves, one, other = (later - step) % board.size, graph.vertex(here), graph.vertex(there)
        if moves == 1 and other in graph[one]:
            continue
        clock.check()
        text = f"Step {step} on {board.name(here)} and step {later} on {board.name(there)} are "
        text += f"{counted(moves, 'move')} apart in the tour, but"
        if moves == 1:
            yield f"{text} no move that the {piece} may make joins them.", [here, there]
        elif moves < (needed := distances(graph, one)[other]) < board.size:
            yield f"{text} the {piece} needs at least {needed:,}.", [here, there]
        elif colour is not None and needed < board.size and (needed - moves) % 2:
            text += f" the {piece} changes colour with every move, and the two squares"
            yield f"{text} {'have one colour' if moves % 2 else 'differ in colour'}.", [here, there]
