"""One tour: finding it, finding a place in it, and where it can start."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Unpack, get_args, overload

import numpy as np

from knightstour.api.inputs import (
    DEFAULT_PIECE,
    BoardKeywords,
    BoardLike,
    PieceLike,
    make_request,
    several,
    whole_number,
)
from knightstour.api.outcomes import public_reasons
from knightstour.check.rules import SymmetryName
from knightstour.model.board import TopologyName
from knightstour.model.parts import TourSet
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, Square, SquareLike
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, NoTour, one_of
from knightstour.runtime.clock import Clock
from knightstour.solving.auto import construct, find_tour
from knightstour.solving.tiles.building import no_blocks

if TYPE_CHECKING:
    from knightstour.solving.best.scoring import Goal
    from knightstour.solving.classic.tie_breaks import TieBreak

MethodName = Literal["auto", "blocks", "backtracking", "warnsdorff", "neural"]
MeasureName = Literal["turns", "crossings", "acute-angles", "right-angles", "obtuse-angles"]
METHODS: tuple[str, ...] = get_args(MethodName)


@dataclass(frozen=True)
class Search:
    """How to look for a tour: the keywords of `solve` that are not rules."""

    method: str = "auto"
    trim: bool = False
    parts: bool = False
    fewest: str | None = None
    most: str | None = None
    prove: bool = False
    certificate: str | os.PathLike[str] | None = None
    seed: int | None = None
    time_limit: float | None = None
    tie_break: Any = None
    attempts: int | None = None
    merge_loops: bool = False

    def check(self, request: Request) -> None:
        """Raise InputError for a choice that makes no sense, or does not go with another."""
        one_of(self.method, "method", METHODS)
        if self.seed is not None:
            whole_number(self.seed, "the seed")
        if self.method != "auto":
            request.refuse(f"the method {self.method}, which is shown as it is known,", "symmetry", "halves")
            if self.trim or self.parts or self.goal:
                job = "trimming" if self.trim else "touring parts" if self.parts else "the best tour"
                raise InputError(
                    f"{job} and the method {self.method} each need their own search, so choose one"
                )
        tuned = self.tie_break is not None or self.attempts is not None or self.merge_loops
        if tuned and self.method in ("auto", "blocks"):
            raise InputError(
                "tie-breaks, attempts and merging loops belong to the methods warnsdorff and neural"
            )
        if self.certificate is not None and self.parts:
            raise InputError("a certificate is for one tour of the whole board, so it does not go with parts")
        if self.prove and not self.goal:
            raise InputError(
                "a proof is sought only for a best tour: say which measure is to be fewest or most"
            )

    @property
    def goal(self) -> Goal | None:
        if self.fewest is None and self.most is None:
            return None
        from knightstour.solving.best.scoring import Goal

        if self.fewest is not None and self.most is not None:
            raise InputError("a tour can be best by one measure only: ask for the fewest or the most")
        return Goal(str(self.most if self.fewest is None else self.fewest), self.most is not None)


# These tell type checkers which of the two results to expect.
@overload
def solve(board: BoardLike, *, parts: Literal[False] = False, **keywords: Any) -> Tour: ...
@overload
def solve(board: BoardLike, *, parts: Literal[True], **keywords: Any) -> TourSet: ...
@overload
def solve(board: BoardLike, *, parts: bool, **keywords: Any) -> Tour | TourSet: ...
def solve(  # type: ignore[misc]
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    path: str | Sequence[SquareLike] = (),
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    method: MethodName = "auto",
    symmetry: SymmetryName | None = None,
    halves: bool = False,
    trim: bool = False,
    parts: bool = False,
    fewest: MeasureName | None = None,
    most: MeasureName | None = None,
    prove: bool = False,
    certificate: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    tie_break: TieBreak | None = None,
    attempts: int | None = None,
    merge_loops: bool = False,
    **on_board: Unpack[BoardKeywords],
) -> Tour | TourSet:
    """A checked tour. Raises NoTour, with its reason, if there is none, and Undecided if time runs out.

    `path` holds the squares played so far: a list, or anything that `verify` reads. `require` and `forbid`
    list moves, as `"a1-b3"` or as pairs of squares. `fewest` and `most` seek the best tour by a measure.
    `parts` gives a TourSet, with a tour of each separate part.
    If there is no tour, a proof is saved in the folder `certificate`.

    A plain rectangle takes constant time and memory; most other boards take time about linear in their size.

    >>> solve("5x6", closed=True, start="a1").grid().shape
    (5, 6)
    """
    request = make_request(
        board, piece=piece, topology=topology, closed=closed, start=start, end=end, path=path,
        require=require, forbid=forbid, symmetry=symmetry, halves=halves, **on_board,
    )  # fmt: skip
    search = Search(
        method=method, trim=trim, parts=parts, fewest=fewest, most=most, prove=prove,
        certificate=certificate, seed=seed, time_limit=time_limit,
        tie_break=tie_break, attempts=attempts, merge_loops=merge_loops,
    )  # fmt: skip
    return solve_request(request, search)


def solve_request(request: Request, search: Search) -> Tour | TourSet:
    clock = Clock(search.time_limit)
    search.check(request)
    with public_reasons(request), _certifying(request, search, clock):
        if search.parts:
            from knightstour.solving.parts import tour_parts

            return tour_parts(
                request, clock, search.seed, trim=search.trim, goal=search.goal, prove=search.prove
            )
        if search.goal:
            from knightstour.solving.best.search import best_tour

            return best_tour(request, search.goal, clock, search.seed, prove=search.prove, trim=search.trim)
        return _any_tour(request, search, clock)


def _certifying(request: Request, search: Search, clock: Clock) -> AbstractContextManager[None]:
    if search.certificate is None:
        return nullcontext()
    from knightstour.api.certificates import certified

    return certified(request, search.certificate, clock)


def _any_tour(request: Request, search: Search, clock: Clock) -> Tour:
    if search.trim:
        from knightstour.solving.trimming import trimmed_tour

        return trimmed_tour(request, clock, search.seed)
    if search.method == "auto":
        return find_tour(request, clock, search.seed)
    if search.method == "blocks":
        if tour := construct(request, search.seed):
            return tour
        raise no_blocks(request)
    from knightstour.solving.classic.running import run_classic

    tuning = search.tie_break, search.attempts, search.merge_loops
    return run_classic(request, search.method, clock, search.seed, *tuning)


class Place(NamedTuple):
    step: int
    square: Square


def locate(
    board: BoardLike,
    *,
    steps: Iterable[int] = (),
    squares: Iterable[SquareLike] = (),
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    **on_board: Unpack[BoardKeywords],
) -> list[Place]:
    """Places in the tour that `solve` gives: first the steps (from 1), then the squares.

    >>> locate("1000000000x1000000000", start="0,0", steps=[1])
    [Place(step=1, square=(0, 0))]
    """
    request = make_request(
        board, piece=piece, topology=topology, closed=closed, start=start, end=end, **on_board
    )
    return locate_in(request, steps, squares, Search(seed=seed, time_limit=time_limit))


def locate_in(
    request: Request, steps: Iterable[int], squares: Iterable[SquareLike], search: Search
) -> list[Place]:
    board = request.board
    wanted_steps = [whole_number(step, "a step", 1, board.size) for step in several(steps, "steps")]
    wanted_squares = [board.public(board.square(square)) for square in several(squares, "squares")]
    tour = solve_request(request, search)
    assert isinstance(tour, Tour)
    places = [Place(step, tour[step - 1]) for step in wanted_steps]
    return places + [Place(tour.index(square) + 1, square) for square in wanted_squares]


def starts(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    closed: bool = False,
    end: SquareLike | None = None,
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    time_limit: float | None = None,
    **on_board: Unpack[BoardKeywords],
) -> list[Square]:
    """The squares that a tour can start from, in reading order. Empty if there is no tour.

    >>> len(starts("5x5"))
    13
    """
    request = make_request(
        board,
        piece=piece,
        topology=topology,
        closed=closed,
        end=end,
        require=require,
        forbid=forbid,
        **on_board,
    )
    return list(map(request.board.public, starts_of(request, Clock(time_limit))))


def starts_of(request: Request, clock: Clock) -> list[Square]:
    from knightstour.solving.starts import working_starts

    try:
        return list(map(tuple, np.argwhere(working_starts(request, clock)).tolist()))
    except NoTour:
        return []
