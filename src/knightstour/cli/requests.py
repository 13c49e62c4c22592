"""The board and the flags for its rules, which a command receives as one Request.

@request_flags("closed", "start")
def some_command(request: Request, as_json: JsonOption = False) -> None: ...
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from knightstour.api.inputs import BoardKeywords, make_request
from knightstour.cli import options
from knightstour.cli.flags import Command, replace_parameter
from knightstour.cli.reading import board_argument, board_flags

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
    "on_board": (BoardKeywords, inspect.Parameter.empty),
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
            board = board_argument(given.pop("board"), given.pop("topology"), given.pop("on_board"))
            command(make_request(board, **given), **arguments)

        return board_flags(replace_parameter(run, command, "request", flags))

    return decorate
