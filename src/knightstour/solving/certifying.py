"""From the solver's reason to a certificate: a theorem or witness if one holds, else a formula and proof."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from knightstour.check.certificates.checker import MAX_PROOF_BYTES, Certificate, shown_by
from knightstour.check.certificates.question import Question
from knightstour.check.certificates.theorems import THEOREMS
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason
from knightstour.runtime.clock import Clock


def certify(request: Request, reason: Reason, clock: Clock) -> Certificate:
    for name, theorem in THEOREMS.items():
        if theorem(request):
            return Certificate(request, {"kind": name})
    question = Question(request, clock)
    for witness in _witnesses(question, reason):
        clock.check()
        if shown_by(question, witness):
            return Certificate(request, witness)
    from knightstour.solving.sat.refuting import refute

    found = refute(question, MAX_PROOF_BYTES)
    cuts = [question.squares[cut].tolist() for cut in found.cuts]
    argument = {"kind": "formula", "numbered": found.numbered, "cuts": cuts}
    return Certificate(request, argument, found.formula, found.proof)


def _witnesses(question: Question, reason: Reason) -> Iterator[dict[str, Any]]:
    """The reason in the checker's terms, and then what is cheap to try for any reason."""
    everywhere = np.arange(question.size)
    marked = question.numbers(reason.squares)
    if reason.weights:
        yield {
            "kind": "weights",
            "squares": question.squares[marked].tolist(),
            "weights": list(reason.weights),
        }
    # The solver leaves out the squares that are already played. To the checker they are part of a cut.
    played = np.intersect1d(question.played, np.flatnonzero(question.needs == 0))
    own_terms = {
        "unreachable": ("cut", played),
        "cut": ("cut", np.union1d(marked, played)),
        "colours": ("cut", np.setdiff1d(everywhere, marked)),
        "dead-ends": ("crowded", marked),
    }
    candidates = [own_terms.get(reason.kind, (reason.kind, marked))]
    candidates += [("symmetry", marked[:0]), ("cut", marked[:0]), ("cut", marked), ("crowded", marked)]
    if question.colour is not None:
        candidates += [("cut", np.flatnonzero(question.colour == colour)) for colour in (0, 1)]
    for kind, squares in [*candidates, ("forced", marked), ("forced", everywhere)]:
        yield {"kind": kind, "squares": question.squares[squares].tolist()}
