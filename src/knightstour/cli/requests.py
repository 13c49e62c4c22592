"""The board and the flags for its rules, which a command receives as one Request.

@request_flags("closed", "start")
def some_command(request: Request, as_json: JsonOption = False) -> None: ...
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from knightstour.api.inputs import DEFAULT_PIECE, make_request, with_saved_rules
from knightstour.cli import options
from knightstour.cli.flags import Command, replace_parameter
from knightstour.cli.reading import HoleOption, SizeOption, board_argument

# Each flag's annotation and default.
_RULE_FLAGS: dict[str, tuple[Any, Any]] = {
    "closed": (options.ClosedOption, False),
    "start": (options.StartOption, None),
    "end": (options.EndOption, None),
    "path": (options.PathOption, None),
    "require": (options.RequireOption, None),
    "forbid": (options.ForbidOption, None),
    "symmetry": (options.SymmetryOption, None),
    "halves": (options.HalvesOption, False),
}
_BOARD_FLAGS: dict[str, tuple[Any, Any]] = {
    "piece": (options.PieceOption, None),
    "topology": (options.TopologyOption, None),
    "size": (SizeOption, None),
    "hole": (HoleOption, None),
}
ALL_RULES = tuple(_RULE_FLAGS)


def request_flags(*rules: str) -> Callable[[Command], Command]:
    """Put the board, its flags and those of the named rules in place of the parameter `request`."""
    flags: dict[str, tuple[Any, Any]] = {"board": (options.BoardArgument, inspect.Parameter.empty)}
    flags |= {name: _RULE_FLAGS[name] for name in rules} | _BOARD_FLAGS

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: arguments.pop(name) for name in flags}
            piece = DEFAULT_PIECE if given["piece"] is None else given["piece"]
            given["piece"], given["closed"] = with_saved_rules(
                given["board"], piece, given.get("closed", False)
            )
            board = board_argument(*(given.pop(name) for name in ("board", "topology", "size", "hole")))
            command(make_request(board, **given), **arguments)

        return replace_parameter(run, command, "request", flags)

    return decorate
