"""A certificate, and the check that its argument proves its claim."""

from dataclasses import dataclass
from typing import Any

from knightstour.check.certificates.encoding import Encoding
from knightstour.check.certificates.proofs import check_proof
from knightstour.check.certificates.question import Question, Rejected
from knightstour.check.certificates.theorems import THEOREMS
from knightstour.check.certificates.witnesses import WITNESSES, weighed
from knightstour.model.request import Request
from knightstour.outcome.words import counted
from knightstour.runtime.clock import Clock

MAX_PROOF_BYTES = 250_000_000


@dataclass(frozen=True)
class Certificate:
    """That the request has no tour. The argument is as in JSON; only the kind `formula` has the two files."""

    request: Request
    argument: dict[str, Any]
    formula: bytes | None = None
    proof: bytes | None = None


def check(certificate: Certificate, clock: Clock) -> list[str]:
    """What was confirmed, in words. Raises Rejected unless that proves the claim."""
    request, argument = certificate.request, certificate.argument
    kind = argument["kind"]
    if kind == "formula":
        return _check_search(certificate, Question(request, clock))
    shown = THEOREMS[kind](request) if kind in THEOREMS else shown_by(Question(request, clock), argument)
    if shown is None:
        raise Rejected("its argument does not hold on this board")
    return [shown]


def shown_by(question: Question, witness: dict[str, Any]) -> str | None:
    squares = question.numbers(witness["squares"])
    if witness["kind"] == "weights":
        return weighed(question, squares, witness["weights"])
    return WITNESSES[witness["kind"]](question, squares) if witness["kind"] in WITNESSES else None


def _check_search(certificate: Certificate, question: Question) -> list[str]:
    cuts = certificate.argument["cuts"]
    encoding = Encoding(question, certificate.argument["numbered"])
    for cut in cuts:
        encoding.add_cut(question.numbers(cut))
    if certificate.formula != encoding.dimacs():
        raise Rejected("the formula is not the one that this board and these cuts give")
    steps = check_proof(encoding.clauses, encoding.variables, certificate.proof or b"", question.clock)
    return [
        f"the formula's {counted(len(encoding.clauses), 'clause')} are just those that the board, "
        f"its rules and {counted(len(cuts), 'loop cut')} give",
        f"the proof leads from the formula to a contradiction in {counted(steps, 'step')}",
    ]
