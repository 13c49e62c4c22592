"""Why a board has no tour with some symmetry."""

import numpy as np

from knightstour.check.rules import motion_of
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason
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
    for fold in folds:
        if any(fold.loop_forms(conditions)) or (not request.closed and any(fold.path_forms())):
            return exhausted(request)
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
