"""The ways in which a request ends without a tour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from knightstour.outcome.advice import Advice, Naming, as_keyword, with_advice
from knightstour.outcome.reason import Reason

if TYPE_CHECKING:
    from numpy.typing import NDArray


class InputError(ValueError):
    """The input makes no sense. The message names the cause, and may end with advice."""

    def __init__(self, text: str = "", *advice: Advice) -> None:
        super().__init__(text, *advice)
        self.text = text
        self.advice = advice

    def worded(self, naming: Naming) -> str:
        return with_advice(self.text, self.advice, naming)

    def __str__(self) -> str:
        return self.worded(as_keyword)


class LimitError(InputError):
    """The input is past a stated limit."""


class NoTour(Exception):
    """It is proved that no tour exists. `reason` says why, and `request` is what was asked."""

    def __init__(self, reason: Reason, request: Any = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.request = request


class Undecided(Exception):
    """The search stopped with the question open: time or memory ran out, or a heuristic failed.

    `path` holds the partial path of a method that has one, and `work` its effort so far. A job with
    several results, such as a series, leaves those that it completed in `finished`.
    """

    def __init__(
        self,
        text: str,
        kind: str = "time-limit",
        path: NDArray[Any] | None = None,
        work: dict[str, int] | None = None,
    ) -> None:
        super().__init__(text)
        self.reason = Reason(kind, text)
        self.path = path
        self.work = work or {}
        self.finished: list[Any] = []


def quoted(value: object) -> str:
    """Users' input as a message shows it: short, and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= 70 else f"{text[:60]}...{text[-5:]}"


def one_of(given: object, what: str, names: Sequence[str]) -> str:
    """Check an argument that is a name, such as a method."""
    if not isinstance(given, str) or given not in names:
        raise InputError(f"unknown {what} {quoted(given)}: choose from {', '.join(names)}")
    return given
