"""The one mapping from a way of failing to its status, exit code and JSON."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from knightstour.model.request import Request
from knightstour.outcome.advice import Naming, as_keyword
from knightstour.outcome.errors import InputError, NoTour, Undecided
from knightstour.outcome.reason import GraphReason, Reason

EXIT_IMPOSSIBLE, EXIT_BAD_INPUT, EXIT_UNDECIDED, EXIT_FAULT, EXIT_INTERRUPTED = 1, 2, 3, 70, 130
STOPS = (Undecided, KeyboardInterrupt, MemoryError)
_Part = TypeVar("_Part")
_Whole = TypeVar("_Whole")


@dataclass(frozen=True)
class Ending:
    """`status` is `impossible`, `undecided` or `error`. `facts` are further fields for the JSON."""

    status: str
    exit_code: int
    reason: Reason
    facts: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {"status": self.status, "reason": self.reason.as_json(), **self.facts}

    def __str__(self) -> str:
        return f"{self.status.capitalize()}: {self.reason.text}"


def failure(error: BaseException, naming: Naming = as_keyword) -> Ending:
    """What an exception means to the user. `naming` is how this front end names its options."""
    match error:
        case NoTour():
            return Ending("impossible", EXIT_IMPOSSIBLE, error.reason)
        case Undecided():
            facts: dict[str, Any] = {} if error.path is None else {"partial_path": error.path.tolist()}
            if error.work:
                facts["work"] = error.work
            return Ending("undecided", EXIT_UNDECIDED, error.reason, facts)
        case KeyboardInterrupt():
            return Ending("undecided", EXIT_INTERRUPTED, Reason("interrupted", "the work was interrupted"))
        case MemoryError():
            return Ending("undecided", EXIT_UNDECIDED, Reason("memory", "memory ran out"))
        case InputError():
            return Ending("error", EXIT_BAD_INPUT, Reason("input", error.worded(naming)))
        case OSError():
            return Ending("error", EXIT_BAD_INPUT, Reason("input", str(error)))
    text = f"a fault in knightstour itself, and not in your input: {type(error).__name__}: {error}"
    return Ending("error", EXIT_FAULT, Reason("internal", text))


@contextmanager
def public_reasons(request: Request) -> Iterator[None]:
    """Within the block, a graph's reason points at its nodes, and an Undecided gets the `request` to draw."""
    try:
        yield
    except Undecided as stop:
        vars(stop)["request"] = request
        raise
    except NoTour as proof:
        if not request.board.drawable:
            nodes = tuple(map(request.board.public, proof.reason.squares))
            proof.reason = GraphReason(proof.reason.kind, proof.reason.text, nodes, proof.reason.weights)
        raise


def gathered(parts: Iterable[_Part], whole: Callable[[list[_Part]], _Whole]) -> _Whole:
    """The whole of the parts. Whatever stops the work holds the whole of those so far in `finished`."""
    finished: list[_Part] = []
    try:
        finished.extend(parts)
    except STOPS as stop:
        vars(stop)["finished"] = whole(finished) if finished else []
        raise
    return whole(finished)
