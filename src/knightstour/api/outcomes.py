"""The one mapping from a way of failing to its status, exit code and JSON."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from knightstour.model.request import Request
from knightstour.outcome.advice import Naming, as_keyword
from knightstour.outcome.errors import InputError, NoTour, Undecided
from knightstour.outcome.reason import GraphReason, Reason

EXIT_IMPOSSIBLE, EXIT_BAD_INPUT, EXIT_UNDECIDED, EXIT_FAULT, EXIT_INTERRUPTED = 1, 2, 3, 70, 130


@dataclass(frozen=True)
class Failure:
    """`status` is `impossible`, `undecided` or `error`. `facts` are further fields for the JSON."""

    status: str
    exit_code: int
    reason: Reason
    facts: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {"status": self.status, "reason": self.reason.as_json(), **self.facts}

    def __str__(self) -> str:
        return f"{self.status.capitalize()}: {self.reason.text}"


def failure(error: BaseException, naming: Naming = as_keyword) -> Failure:
    """What an exception means to the user. `naming` is how this front end names its options."""
    match error:
        case NoTour():
            return Failure("impossible", EXIT_IMPOSSIBLE, error.reason)
        case Undecided():
            facts: dict[str, Any] = {} if error.path is None else {"partial_path": error.path.tolist()}
            if error.work:
                facts["work"] = error.work
            return Failure("undecided", EXIT_UNDECIDED, error.reason, facts)
        case KeyboardInterrupt():
            return Failure("undecided", EXIT_INTERRUPTED, Reason("interrupted", "the work was interrupted"))
        case MemoryError():
            return Failure("undecided", EXIT_UNDECIDED, Reason("memory", "memory ran out"))
        case InputError():
            return Failure("error", EXIT_BAD_INPUT, Reason("input", error.worded(naming)))
        case OSError():
            return Failure("error", EXIT_BAD_INPUT, Reason("input", str(error)))
    text = f"a fault in knightstour itself, and not in your input: {type(error).__name__}: {error}"
    return Failure("error", EXIT_FAULT, Reason("internal", text))


@contextmanager
def public_reasons(request: Request) -> Iterator[None]:
    """Within the block, the reason why a user's graph has no tour points at its nodes."""
    try:
        yield
    except NoTour as proof:
        if not request.board.drawable:
            nodes = tuple(map(request.board.public, proof.reason.squares))
            proof.reason = GraphReason(proof.reason.kind, proof.reason.text, nodes, proof.reason.weights)
        raise
