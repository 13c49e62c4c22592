"""How Warnsdorff's rule chooses among equals: by a named rule, or by a function of the user's own."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, Literal, get_args

from knightstour.outcome.errors import InputError, quoted
from knightstour.solving.classic.terrain import Terrain

TieBreakName = Literal["random", "order", "pohl", "centre"]
TIE_BREAKS: tuple[str, ...] = get_args(TieBreakName)
TieBreak = TieBreakName | Callable[..., Any]
_CONTRACT = (
    "A tie-break takes the list of tied squares, and if it likes the path, and returns one of the tied"
)


class BrokenTieBreak(InputError):
    """The user's function failed, or returned something other than a tied square."""


def check_tie_break(given: object) -> None:
    if not (given is None or callable(given) or (isinstance(given, str) and given in TIE_BREAKS)):
        raise InputError(f"unknown tie-break {quoted(given)}: choose from {', '.join(TIE_BREAKS)}")


def tie_break_name(tie_break: TieBreak) -> str:
    return tie_break if isinstance(tie_break, str) else getattr(tie_break, "__name__", "function")


def own_choice(function: Callable[..., Any], terrain: Terrain, path: list[int]) -> Callable[[list[int]], int]:
    """The user's function, which speaks of squares, as a choice among vertices while `path` grows."""
    name, wants_path = tie_break_name(function), _takes_two(function)
    visited: list[tuple[int, ...]] = []

    def choose(tied: list[int]) -> int:
        squares = [terrain.squares[vertex] for vertex in tied]
        visited.extend(terrain.squares[vertex] for vertex in path[len(visited) :])
        try:
            # It gets copies, so it can spoil nothing.
            chosen = function(list(squares), list(visited)) if wants_path else function(list(squares))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A student's `exit()` included.
            raise BrokenTieBreak(
                f"the tie-break {name} failed after step {len(path):,}, given {quoted(squares)}: "
                f"{type(error).__name__}: {error}"
            ) from error
        try:
            return tied[squares.index(tuple(chosen))]
        except (TypeError, ValueError):
            raise BrokenTieBreak(
                f"the tie-break {name} returned {quoted(chosen)}, which is not one of {quoted(squares)}. "
                f"{_CONTRACT} squares"
            ) from None

    return choose


def _takes_two(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind("tied", "path")
    except (TypeError, ValueError):  # Built-ins such as `max` have no signature.
        return False
    return True
