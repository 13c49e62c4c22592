"""The flags that choose how a picture looks. Each is a keyword of `api.output.save`, with the same default.

A command takes them all by naming one parameter `style`:

    @picture_flags
    def some_command(board: BoardArgument, output: OutputOption = None, *, style: StyleKeywords) -> None:
        save(result, output, **style)
"""

import functools
import warnings
from typing import Annotated, Any

from typer import Option

from knightstour.cli.flags import Command, replace_parameter
from knightstour.cli.streams import note
from knightstour.drawing.style import Style
from knightstour.drawing.unused import UnusedStyle
from knightstour.model.advice import as_flag

StyleKeywords = dict[str, Any]


def _text_flag(flag: str, metavar: str, help: str) -> Any:
    return Annotated[str | None, Option(flag, metavar=metavar, help=help)]


_PICTURE_FLAGS = {
    "style": _text_flag("--style", "NAME", "board, line (the bare stroke) or print (black and white)."),
    "numbers": Annotated[
        bool | None,
        Option("--numbers/--no-numbers", help="Number the steps in a picture. Small boards do by default."),
    ],
    "gradient": Annotated[
        bool, Option("--gradient/--no-gradient", help="Colour the path from start to end, or in one ink.")
    ],
    "colour": _text_flag("--colour", "COLOUR", "The path's colour: navy or 1f6bb5. Several make a gradient."),
    "background": _text_flag("--background", "COLOUR", "The paper's colour, or none for see-through."),
    "stroke": _text_flag("--stroke", "WIDTH", "The path's width: 0.5mm, or 0.2 for a fifth of a square."),
    "tone": _text_flag("--tone", "PICTURE", "Widen the stroke where this picture is dark."),
    "title": _text_flag("--title", "TEXT", 'The heading of the picture; "" for the board alone.'),
    "pixels": Annotated[int | None, Option("--pixels", metavar="N", help="The picture's longer side.")],
    "width": _text_flag("--width", "LENGTH", "The picture's width in print: 120mm, 12cm or 4.5in."),
    "paper": _text_flag("--paper", "NAME", "Put the picture on a sheet of a4 or letter."),
    "plotter": Annotated[
        bool, Option("--plotter", help="One unbroken stroke a part and nothing else, for a pen plotter.")
    ],
}
_BOOK_FLAGS = {
    "rules": _text_flag("--rules", "TEXT", "The rules to print, in place of the usual sentence."),
    "per_page": Annotated[
        int | None, Option("--per-page", metavar="N", help="Puzzles on a page. By default as many as suit.")
    ],
    "answers": Annotated[
        bool, Option("--answers/--no-answers", help="Put the answers at the back of a .pdf.")
    ],
    "answers_title": _text_flag("--answers-title", "TEXT", "The heading over the answers."),
}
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
        with warnings.catch_warnings(action="always", category=UnusedStyle):
            warnings.showwarning = _show_warning
            command(**arguments, style=style)

    return replace_parameter(run, command, "style", {name: (flags[name], defaults[name]) for name in flags})


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    note(message.advice.worded(as_flag) if isinstance(message, UnusedStyle) else f"Warning: {message}")
