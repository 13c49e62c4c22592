"""A classic method at work."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import IO, Any, Unpack

from knightstour.api.inputs import BoardLike, checked_seed, make_request
from knightstour.api.keywords import RuleKeywords, takes
from knightstour.api.outcomes import failure, public_reasons
from knightstour.api.results import Document
from knightstour.api.solving import METHODS, MethodName
from knightstour.api.styles import make_style
from knightstour.drawing.animation import replay
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import numbered_by_default
from knightstour.drawing.pictures import check_picture, write_animation
from knightstour.model.request import Request
from knightstour.model.squares import SquareLike
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour, Undecided, one_of
from knightstour.runtime.clock import Clock
from knightstour.solving.classic.blocks import block_events
from knightstour.solving.classic.events import Event
from knightstour.solving.classic.running import Settings, check_request, classic_events
from knightstour.solving.classic.tie_breaks import TieBreak

# Of the methods of `solve`, those that can be watched.
TITLES = {
    "backtracking": "Backtracking",
    "warnsdorff": "Warnsdorff's rule",
    "neural": "The Takefuji-Lee network",
    "blocks": "Divide and conquer",
}


class MethodRun(Iterator[Event], Document):
    """The events of a run, computed as they are read. It is saved as a .gif, from its first event."""

    formats, has_look = ("gif",), True

    def __init__(self, request: Request, settings: Settings, time_limit: float | None) -> None:
        self._request, self._settings, self._time_limit = request, settings, time_limit
        self._unread = self._events(Clock(time_limit), [])

    def __next__(self) -> Event:
        return next(self._unread)

    @property
    def outcome(self) -> Tour | NoTour | Undecided:
        """How the run that is saved ends. A failure is given, and not raised."""
        return self._film[1]

    @cached_property
    def _film(self) -> tuple[list[Figure], Tour | NoTour | Undecided]:
        outcomes: list[Tour | NoTour | Undecided] = []
        title = f"{TITLES[self._settings.method]} on the {self._request.board}"
        frames = replay(self._request, title, self._events(Clock(self._time_limit), outcomes))
        return frames, outcomes[0]

    def _events(self, clock: Clock, outcomes: list[Tour | NoTour | Undecided]) -> Iterator[Event]:
        try:
            with public_reasons(self._request):
                if self._settings.method == "blocks":
                    tour = yield from block_events(self._request, self._settings.seed, clock)
                else:
                    tour = yield from classic_events(self._request, self._settings, clock)
        except (NoTour, Undecided) as stop:
            outcomes.append(stop)
            yield Event(failure(stop).status, stop.reason.squares, text=stop.reason.text)
        else:
            outcomes.append(tour)
            yield Event("found", tuple(tour))

    def _write(self, format: str, stream: IO[bytes], **style: Any) -> None:
        look = make_style(**style)
        check_picture(self._request.board, format, look)
        frames, _ = self._film
        if look.numbers is None and frames[-1].path is not None:  # Decided once, so all frames have one size.
            look = replace(look, numbers=numbered_by_default(frames[-1].board))
        write_animation(frames, look, stream)


@takes(RuleKeywords)
def watch(
    board: BoardLike,
    method: MethodName = "warnsdorff",
    *,
    path: str | Sequence[SquareLike] = (),
    seed: int | str | None = None,
    time_limit: float | None = None,
    tie_break: TieBreak | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
    **rules: Unpack[RuleKeywords],
) -> MethodRun:
    """The events of the run that `solve` makes with the same arguments, computed as they are read.

    The last is `found`, `impossible` or `undecided`. The time limit includes the reader's own time.
    `tie_break` is a name, or a function that is given the tied squares (and the path, if it takes two
    arguments) and returns one of them. A rule that the method cannot keep is refused, as by `solve`.

    >>> [event.kind for event in watch("5x5", "backtracking")][-2:]
    ['step', 'found']
    """
    request = make_request(board, path=path, **rules)
    if (name := one_of(str(method).lower(), "method", METHODS)) not in TITLES:
        raise InputError(f"the method {name} has no steps to show: choose from {', '.join(TITLES)}")
    settings = Settings(name, checked_seed(seed), tie_break, attempts, merge_loops)
    check_request(request, name)
    return MethodRun(request, settings, time_limit)
