"""From the solver's reason to a certificate: a theorem or witness if one holds, else a formula and proof."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from knightstour.check.certificates.checker import MAX_PROOF_BYTES, Certificate, shown_by
from knightstour.check.certificates.encoding import LOOP, Encoding
from knightstour.check.certificates.question import Question, parts
from knightstour.check.certificates.theorems import THEOREMS
from knightstour.model.request import Request
from knightstour.outcome.reason import Reason
from knightstour.runtime.clock import Clock, report
from knightstour.solving.sat.formula import Formula


def certify(request: Request, reason: Reason, clock: Clock) -> Certificate:
    for name, theorem in THEOREMS.items():
        if theorem(request):
            return Certificate(request, {"kind": name})
    question = Question(request, clock)
    for witness in _witnesses(question, reason):
        clock.check()
        if shown_by(question, witness):
            return Certificate(request, witness)
    return _by_formula(question)


def _witnesses(question: Question, reason: Reason) -> Iterator[dict[str, Any]]:
    """The reason in the checker's terms, and then what is cheap to try for any reason."""
    everywhere = np.arange(question.size)
    marked = question.numbers(reason.squares)
    if reason.weights:
        squares = question.squares[marked].tolist()
        yield {"kind": "weights", "squares": squares, "weights": list(reason.weights)}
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
    for kind, vertices in [*candidates, ("forced", marked), ("forced", everywhere)]:
        yield {"kind": kind, "squares": question.squares[vertices].tolist()}


def _by_formula(question: Question) -> Certificate:
    """An exhaustive search that leaves a proof. Steps are numbered only if the clues call for it."""
    for numbered in (False, True):
        encoding = Encoding(question, numbered)
        if (cuts := _add_cuts(encoding)) is not None:
            argument = {"kind": "formula", "numbered": numbered, "cuts": cuts}
            # A proof made while the formula grew would not hold for it whole, so a fresh solver starts again.
            with Formula(encoding.variables, question.clock, MAX_PROOF_BYTES) as formula:
                formula.add(encoding.clauses)
                return Certificate(question.request, argument, encoding.dimacs(), formula.refute())
    raise AssertionError(f"the checker's formula allows a {question.request}. Please report this.")


def _add_cuts(encoding: Encoding) -> list[Any] | None:
    """Forbid stray loops until nothing satisfies the formula. None if a single loop or path does."""
    question, sent = encoding.question, 0
    cuts: list[Any] = []  # The squares inside each.
    with Formula(encoding.variables, question.clock, MAX_PROOF_BYTES) as formula:  # It bounds the work.
        while True:
            report(f"writing the certificate: {len(cuts):,} loops ruled out")
            formula.add(encoding.clauses[sent:])
            sent = len(encoding.clauses)
            if (values := formula.solve()) is None:
                return cuts
            part = parts(question.size, encoding.links[values[LOOP + 1 :][: len(encoding.links)]])
            labels, sizes = np.unique(part, return_counts=True)
            if len(labels) == 1:
                return None
            # With two parts, the cut round one is the cut round the other.
            for label in labels if len(labels) > 2 else [labels[sizes.argmin()]]:
                cuts.append(question.squares[part == label].tolist())
                encoding.add_cut(np.flatnonzero(part == label))
