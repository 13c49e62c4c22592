"""An exhaustive search that leaves a proof, on the formula that the checker of certificates expects."""

from dataclasses import dataclass

import numpy as np

from knightstour.check.certificates.encoding import LOOP, Encoding
from knightstour.check.certificates.question import Question, parts
from knightstour.runtime.arrays import Ints
from knightstour.runtime.clock import report
from knightstour.solving.sat.formula import Formula


@dataclass(frozen=True)
class Refutation:
    numbered: bool
    cuts: list[Ints]
    formula: bytes
    proof: bytes


def refute(question: Question, proof_limit: int) -> Refutation:
    """For a request that is known to have no tour. Steps are numbered only if the clues call for it."""
    for numbered in (False, True):
        encoding = Encoding(question, numbered)
        if (cuts := _add_cuts(encoding, proof_limit)) is not None:
            # A proof made while the formula grew would not hold for it whole, so a fresh solver starts again.
            with Formula(encoding.variables, question.clock, proof_limit) as formula:
                formula.add(encoding.clauses)
                return Refutation(numbered, cuts, encoding.dimacs(), formula.refute())
    raise AssertionError(f"the checker's formula allows a {question.request}. Please report this.")


def _add_cuts(encoding: Encoding, proof_limit: int) -> list[Ints] | None:
    """Forbid stray loops until nothing satisfies the formula. None if a single loop or path does."""
    question, sent = encoding.question, 0
    cuts: list[Ints] = []
    with Formula(encoding.variables, question.clock, proof_limit) as formula:  # The limit bounds the work.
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
                cuts.append(np.flatnonzero(part == label))
                encoding.add_cut(cuts[-1])
