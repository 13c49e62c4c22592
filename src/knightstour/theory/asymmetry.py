"""Why a board has no tour with some symmetry."""

import numpy as np

from knightstour.check.rules import motion_of
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason
from knightstour.reduce.folding import Quotient, quotient, shift_is_possible
from knightstour.reduce.symmetries import Symmetry, bare_graph, may_reverse, may_shift
from knightstour.runtime.arrays import Mask


def no_symmetric_tour(request: Request, candidates: list[Symmetry], colour: Mask | None) -> Reason:
    """An argument from the bare board and its two colours, if there is one. Else the search is the reason."""
    graph, name = bare_graph(request).undirected(), request.symmetry
    folds = [quotient(graph, symmetry.powers()) for symmetry in candidates]
    shifts = any(shift_is_possible(*pair, colour) for pair in zip(folds, candidates, strict=True))
    reverses = any(_can_reverse(folded, request.closed) for folded in folds)
    if (shifts and may_shift(name)) or (reverses and may_reverse(name)):
        return Reason("exhaustive", f"An exhaustive search found no {request}.")
    folded, motion = min(folds, key=lambda fold: len(fold.fixed)), motion_of(name)
    if name == "eulerian":
        text = f"In an Eulerian tour the half-turn shifts the loop along. {_no_shift(folded, motion)}"
    elif name == "bergholtian":
        text = f"In a Bergholtian tour the half-turn reverses the loop. {_no_reversal(folded)}"
    else:
        text = (
            f"A {motion} that maps a tour to itself either shifts a loop along or reverses the tour. "
            f"{_no_shift(folded, motion)} {_no_reversal(folded)}"
        )
    fixed = graph.squares(np.flatnonzero(np.isin(folded.orbit, folded.fixed)))
    return Reason("symmetry", text, tuple(map(tuple, fixed.tolist())))


def _can_reverse(folded: Quotient, closed: bool) -> bool:
    return folded.period == 2 and (
        all(folded.pivot_pairs({1}, {1})) or (not closed and bool(folded.middles({1})))
    )


def _no_shift(folded: Quotient, motion: str) -> str:
    if folded.fixed:
        return "A shift moves every square, and this symmetry keeps some in place."
    by_shift, by_motion = ("keep", "swaps") if folded.size % 2 == 0 else ("swap", "keeps")
    return (
        f"A shift by {folded.size:,} steps would {by_shift} the colours, but the {motion} {by_motion} them."
    )


def _no_reversal(folded: Quotient) -> str:
    if folded.period > 2:
        return "A reversal done twice changes nothing, but two quarter-turns do."
    if folded.fixed:
        return "A reversal keeps in place just the squares where it turns round, and these do not fit."
    return "A reversal needs a move between a square and its image, and there is none."
