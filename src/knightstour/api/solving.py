"""One tour: finding it, finding a place in it, and where it can start."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack, get_args, overload

import numpy as np

from knightstour.api.inputs import BoardLike, checked_seed, make_request, several, whole_number
from knightstour.api.keywords import EndKeywords, RuleKeywords, TourKeywords, takes
from knightstour.api.outcomes import public_reasons
from knightstour.api.results import File
from knightstour.drawing.figure import Figure
from knightstour.model.parts import TourSet
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, Square, SquareLike
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour, one_of
from knightstour.runtime.clock import Clock
from knightstour.solving.auto import construct, find_tour
from knightstour.solving.hatching import can_hatch, hatched
from knightstour.solving.tiles.building import no_blocks

if TYPE_CHECKING:
    from knightstour.solving.best.scoring import Goal
    from knightstour.solving.classic.tie_breaks import TieBreak

MethodName = Literal["auto", "blocks", "backtracking", "warnsdorff", "neural"]
MeasureName = Literal["turns", "crossings", "acute-angles", "right-angles", "obtuse-angles"]
METHODS: tuple[str, ...] = get_args(MethodName)


# These tell type checkers which of the two results to expect.
@overload
def solve(*, text: str, **keywords: Any) -> TourSet: ...
@overload
def solve(board: BoardLike, *, parts: Literal[False] = False, **keywords: Any) -> Tour: ...
@overload
def solve(board: BoardLike, *, parts: Literal[True], **keywords: Any) -> TourSet: ...
@overload
def solve(board: BoardLike, *, parts: bool, **keywords: Any) -> Tour | TourSet: ...
@takes(RuleKeywords)  # type: ignore[misc]
def solve(
    board: BoardLike | None = None,
    *,
    text: str | None = None,
    path: str | Sequence[SquareLike] = (),
    method: MethodName = "auto",
    trim: bool = False,
    parts: bool = False,
    thicken: int | None = None,
    hatch: bool = False,
    fewest: MeasureName | None = None,
    most: MeasureName | None = None,
    prove: bool = False,
    certificate: File | None = None,
    seed: int | str | None = None,
    time_limit: float | None = None,
    tie_break: TieBreak | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
    **rules: Unpack[RuleKeywords],
) -> Tour | TourSet:
    """A checked tour. Raises NoTour, with its reason, if there is none, and Undecided if time runs out.

    `path` holds the squares played so far: a list, or anything that `verify` reads. `require` and `forbid`
    list moves, as `"a1-b3"` or as pairs of squares. `fewest` and `most` seek the best tour by a measure.
    `parts` gives a TourSet, with a tour of each separate part. So does `text`, in place of a board: its
    letters are the parts, and are trimmed. `thicken` widens a picture's strokes to so many squares.
    `hatch` gives a tour in parallel lines, on which a `tone` shows best.
    If there is no tour, a proof is saved in the folder `certificate`.

    A plain rectangle takes constant time and memory; most other boards take time about linear in their size.

    >>> solve("5x6", closed=True, start="a1").grid().shape
    (5, 6)
    """
    request = make_request(board, text=text, thicken=thicken, path=path, **rules)
    trim, parts = trim or text is not None, parts or text is not None
    clock, seed, goal = Clock(time_limit), checked_seed(seed), _goal(fewest, most, prove)
    if one_of(method, "method", METHODS) != "auto":
        request.refuse(f"the method {method}, which is shown as it is known,", "symmetry", "halves")
        if trim or parts or goal:
            job = "trimming" if trim else "touring parts" if parts else "the best tour"
            raise InputError(f"{job} and the method {method} each need their own search, so choose one")
    if method in ("auto", "blocks") and (tie_break is not None or attempts is not None or merge_loops):
        raise InputError("tie-breaks, attempts and merging loops belong to the methods warnsdorff and neural")
    if hatch and (goal or method != "auto" or not can_hatch(request)):
        raise InputError(
            "hatching is a search of its own, for a leaper on a flat board with no pattern or clues"
        )
    if certificate is not None and parts:
        raise InputError("a certificate is for one tour of the whole board, so it does not go with parts")
    with public_reasons(request), _certifying(request, certificate, clock):
        if parts:
            from knightstour.solving.parts import tour_parts

            return tour_parts(request, clock, seed, trim=trim, hatch=hatch, goal=goal, prove=prove)
        if method == "auto":
            found = _searched(request, clock, seed, trim, goal, prove)
            return hatched(request, found, clock, seed) if hatch else found
        if method != "blocks":
            from knightstour.solving.classic.running import run_classic

            return run_classic(request, method, clock, seed, tie_break, attempts, merge_loops)
        if tour := construct(request, seed):
            return tour
        raise no_blocks(request)


def _goal(fewest: str | None, most: str | None, prove: bool) -> Goal | None:
    if fewest is None and most is None:
        if prove:
            raise InputError(
                "a proof is sought only for a best tour: say which measure is to be fewest or most"
            )
        return None
    from knightstour.solving.best.scoring import Goal

    if fewest is not None and most is not None:
        raise InputError("a tour can be best by one measure only: ask for the fewest or the most")
    return Goal(str(most if fewest is None else fewest), most is not None)


def _certifying(request: Request, folder: File | None, clock: Clock) -> AbstractContextManager[None]:
    if folder is None:
        return nullcontext()
    from knightstour.api.certificates import certified

    return certified(request, folder, clock)


def _searched(
    request: Request, clock: Clock, seed: int | None, trim: bool, goal: Goal | None, prove: bool
) -> Tour:
    if goal:
        from knightstour.solving.best.search import best_tour

        return best_tour(request, goal, clock, seed, prove=prove, trim=trim)
    if trim:
        from knightstour.solving.trimming import trimmed_tour

        return trimmed_tour(request, clock, seed)
    return find_tour(request, clock, seed)


class Place(NamedTuple):
    step: int
    square: Square


@takes(EndKeywords)
def locate(
    board: BoardLike,
    *,
    steps: Iterable[int] = (),
    squares: Iterable[SquareLike] = (),
    seed: int | str | None = None,
    time_limit: float | None = None,
    **rules: Unpack[EndKeywords],
) -> list[Place]:
    """Places in the tour that `solve` gives: first the steps (from 1), then the squares.

    >>> locate("1000000000x1000000000", start="0,0", steps=[1])
    [Place(step=1, square=(0, 0))]
    """
    request = make_request(board, **rules)
    board = request.board
    wanted_steps = [whole_number(step, "a step", 1, board.size) for step in several(steps, "steps")]
    wanted_squares = [board.public(board.square(square)) for square in several(squares, "squares")]
    tour = solve(request, seed=seed, time_limit=time_limit)
    places = [Place(step, tour[step - 1]) for step in wanted_steps]
    return places + [Place(tour.index(square) + 1, square) for square in wanted_squares]


class Starts(list[Square]):
    """The squares that a tour can start from. They are saved as a map."""

    def __init__(self, request: Request, squares: list[Square]) -> None:
        super().__init__(map(request.board.public, squares))
        self._request, self._squares = request, squares

    def as_json(self) -> dict[str, Any]:
        return {"starts": self._request.board.json_squares(self._squares)}

    def figure(self) -> Figure:
        board = self._request.board
        title = f"A tour can start from {len(self):,} of the {board.size:,} squares."
        return Figure(board, self._request.piece, chosen=self._squares, title=title)


@takes(TourKeywords)
def starts(
    board: BoardLike,
    *,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    time_limit: float | None = None,
    **rules: Unpack[TourKeywords],
) -> Starts:
    """The squares that a tour can start from, in reading order. Empty if there is no tour.

    >>> len(starts("5x5"))
    13
    """
    from knightstour.solving.starts import working_starts

    request = make_request(board, end=end, require=require, forbid=forbid, **rules)
    try:
        working = np.argwhere(working_starts(request, Clock(time_limit))).tolist()
    except NoTour:
        working = []
    return Starts(request, list(map(tuple, working)))
