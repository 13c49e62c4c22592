"""The flags that choose how a picture looks. Each is a keyword of `api.output.save`, with the same default.

A command takes them all by naming one parameter `style`:

    @picture_flags
    def some_command(board: BoardArgument, output: OutputOption = None, *, style: StyleKeywords) -> None:
        save(result, output, **style)
"""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from knightstour.cli.streams import note
from knightstour.drawing.figure import Style

Command = Callable[..., None]
StyleKeywords = dict[str, Any]

NumbersOption = Annotated[
    bool | None,
    Option("--numbers/--no-numbers", help="Number the steps in a picture. Small boards do by default."),
]
GradientOption = Annotated[
    bool, Option("--gradient/--no-gradient", help="Colour the path from start to end, or in one ink.")
]
PlotterOption = Annotated[
    bool, Option("--plotter", help="Make the .svg one unbroken stroke and nothing else, for a pen plotter.")
]
PixelsOption = Annotated[int | None, Option("--pixels", metavar="N", help="The picture's longer side.")]
TitleOption = Annotated[
    str | None, Option("--title", metavar="TEXT", help='The heading of the picture; "" for the board alone.')
]

_PICTURE_FLAGS = {
    "numbers": NumbersOption,
    "gradient": GradientOption,
    "plotter": PlotterOption,
    "pixels": PixelsOption,
    "title": TitleOption,
}
_BOOK_FLAGS: dict[str, Any] = {}
_FILE_PARAMETERS = ("file", "output", "solution")


def picture_flags(command: Command) -> Command:
    """Put the picture flags in place of the parameter `style`, which gets those that the user gave."""
    return _with_flags(command, _PICTURE_FLAGS)


def book_flags(command: Command) -> Command:
    """As `picture_flags`, for a command that prints puzzles."""
    return _with_flags(command, _PICTURE_FLAGS | _BOOK_FLAGS)


def _with_flags(command: Command, flags: dict[str, Any]) -> Command:
    defaults = {name: getattr(Style(), name) for name in flags}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in flags}
        style = {name: value for name, value in values.items() if value != defaults[name]}
        if style and not any(arguments.get(name) for name in _FILE_PARAMETERS):
            note("The picture flags have no effect without -o FILE.")
        command(**arguments, style=style)

    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [parameter.replace(kind=keyword) for parameter in own if parameter.name != "style"]
    for name, option in flags.items():
        parameters.append(inspect.Parameter(name, keyword, default=defaults[name], annotation=option))
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
