"""The flags that choose how a picture looks. Each is a keyword of `save`, with the same default."""

from collections.abc import Collection
from typing import Annotated, Any

from typer import Option

from knightstour.cli.flags import hidden
from knightstour.drawing.style import Style

_PLAIN = Style()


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
    "colour": Annotated[
        list[str] | None,
        Option(
            "--colour", metavar="COLOUR", help="The path's colour: navy or 1f6bb5. Several make a gradient."
        ),
    ],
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
SHEET_LOOKS = ("style", "background", "title", "pixels", "width", "paper")
PATH_LOOKS = tuple(_PICTURE_FLAGS)
BOOK_LOOKS = tuple(_BOOK_FLAGS)


def look_flags(looks: Collection[str]) -> dict[str, tuple[Any, Any]]:
    """The flags named in `looks`. The other picture flags are left out of the help, and give a warning."""
    flags = {}
    for name, annotation in (_PICTURE_FLAGS | _BOOK_FLAGS).items():
        if name in looks:
            flags[name] = (annotation, getattr(_PLAIN, name))
        elif looks and name in _PICTURE_FLAGS:
            flags[name] = (hidden(annotation), getattr(_PLAIN, name))
    return flags


def given_looks(values: dict[str, Any]) -> dict[str, Any]:
    """The keywords for the flags that the user gave."""
    given = {name: value for name, value in values.items() if value != getattr(_PLAIN, name)}
    if "colour" in given:
        given["colour"] = ",".join(given["colour"])
    return given
