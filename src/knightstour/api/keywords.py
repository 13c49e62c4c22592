"""The keywords that many public functions share, each declared once.

A function takes a set of them as `**rules: Unpack[TheSet]`, which is what type checkers read, and
`@takes(TheSet)` spells the set out for `help()`, for `inspect.signature` and for the command's flags.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict, TypeVar

from knightstour.check.rules import SymmetryName
from knightstour.model.board import TopologyName
from knightstour.model.piece import Piece
from knightstour.model.squares import MoveLike, SquareLike
from knightstour.runtime.arrays import Mask

PieceLike = Piece | str
SizeLike = int | str | Sequence[int]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_DEFAULTS = {"piece": "knight", "closed": False, "require": (), "forbid": (), "halves": False}  # Else None.


class BoardKeywords(TypedDict, total=False):
    """What goes with any board. `read_board` explains them."""

    topology: TopologyName | None
    size: SizeLike | None
    hole: str | None
    holes: Mask | Iterable[SquareLike] | None
    clues: Mapping[int, SquareLike] | Iterable[str] | None
    read_as: str | None
    encoding: str | None


class PieceKeywords(BoardKeywords, total=False):
    piece: PieceLike | None  # Unless it is given, a saved file's own.


class TourKeywords(PieceKeywords, total=False):
    closed: bool


class EndKeywords(TourKeywords, total=False):
    start: SquareLike | None
    end: SquareLike | None


class MoveKeywords(EndKeywords, total=False):
    require: Iterable[MoveLike]
    forbid: Iterable[MoveLike]


class RuleKeywords(MoveKeywords, total=False):
    symmetry: SymmetryName | None
    halves: bool


def takes(keywords: type, **defaults: object) -> Callable[[_Function], _Function]:
    """Show these keywords in place of the function's `**` parameter, and refuse any other.

    A parameter `**style` stays, and takes the others.
    """
    defaults = _DEFAULTS | defaults
    kind = inspect.Parameter.KEYWORD_ONLY
    spelt_out = [
        inspect.Parameter(name, kind, default=defaults.get(name), annotation=hint.__forward_arg__)
        for name, hint in keywords.__annotations__.items()
    ]

    def decorate(function: Any) -> Any:
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        if rest.name == "style":
            function.__signature__ = signature.replace(parameters=[*own, *spelt_out, rest])
            return function
        signature = signature.replace(parameters=[*own, *spelt_out])

        @functools.wraps(function)
        def checked(*arguments: Any, **given: Any) -> Any:
            if unknown := given.keys() - signature.parameters.keys():
                raise TypeError(f"{function.__name__}() got an unexpected keyword argument {min(unknown)!r}")
            return function(*arguments, **given)

        checked.__signature__ = signature  # type: ignore[attr-defined]
        return checked

    return decorate
