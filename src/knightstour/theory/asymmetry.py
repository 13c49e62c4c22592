"""Why a board has no tour with some symmetry."""

from itertools import product

import numpy as np

from knightstour.check.rules import motion_of
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason
from knightstour.outcome.words import listed
from knightstour.reduce.folding import Fold
from knightstour.reduce.symmetries import bare_graph
from knightstour.reduce.task import Conditions
from knightstour.theory.explanations import exhausted


def no_symmetric_tour(request: Request, conditions: Conditions) -> Reason:
    """An argument from the bare board and its two colours, if there is one. Else the search is the reason."""
    graph, name, motion = bare_graph(request).undirected(), request.symmetry, motion_of(request.symmetry)
    folds = [Fold(graph, symmetry.powers()) for symmetry in conditions.symmetries or ()]
    if not folds:
        text = f"The {request.board} itself has no {motion} symmetry, so no tour of it has."
        return Reason("symmetry", text)
    hopeful = [
        fold
        for fold in folds
        if any(fold.loop_forms(conditions)) or (not request.closed and any(fold.path_forms()))
    ]
    if hopeful:
        return _clash(request, hopeful) or exhausted(request)
    fold = min(folds, key=lambda fold: fold.is_fixed.sum())
    if name == "eulerian":
        text = f"In an Eulerian tour the half-turn shifts the loop along. {_no_shift(fold, motion)}"
    elif name == "bergholtian":
        text = f"In a Bergholtian tour the half-turn reverses the loop. {_no_reversal(fold)}"
    else:
        text = (
            f"A {motion} that maps a tour to itself either shifts a loop along or reverses the tour. "
            f"{_no_shift(fold, motion)} {_no_reversal(fold)}"
        )
    fixed = graph.squares(np.flatnonzero(fold.is_fixed))
    return Reason("symmetry", text, tuple(map(tuple, fixed.tolist())))


def _clash(request: Request, folds: list[Fold]) -> Reason | None:
    """The reason, if each of these symmetries turns some required move into a forbidden one."""
    board = request.board
    clashes = []
    for fold in folds:
        for move, member in product(board.required, fold.members[1:]):
            ends = fold.graph.squares(member[[fold.graph.vertex(end) for end in move]])
            if (image := tuple(sorted(map(tuple, ends.tolist())))) in board.forbidden:
                clashes.append((move, image))
                break
        else:
            return None
    pairs = listed([f"{board.move_name(move)} to {board.move_name(image)}" for move, image in clashes])
    text = f"The symmetry takes a required move to a forbidden one: {pairs}. A tour with it would make both."
    return Reason(
        "symmetry", text, tuple(sorted({end for clash in clashes for move in clash for end in move}))
    )


def _no_shift(fold: Fold, motion: str) -> str:
    if fold.is_fixed.any():
        return "A shift moves every square, and this symmetry keeps some in place."
    by_shift, by_motion = ("keep", "swaps") if fold.size % 2 == 0 else ("swap", "keeps")
    return f"A shift by {fold.size:,} steps would {by_shift} the colours, but the {motion} {by_motion} them."


def _no_reversal(fold: Fold) -> str:
    if fold.period > 2:
        return "A reversal done twice changes nothing, but two quarter-turns do."
    if fold.is_fixed.any():
        return "A reversal keeps in place just the squares where it turns round, and these do not fit."
    return "A reversal needs a move between a square and its image, and there is none."
