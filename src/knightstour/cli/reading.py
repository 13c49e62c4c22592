"""Flags that say how to read a file, and the board argument that uses them."""

import functools
from typing import Annotated, Any

from typer import Option

from knightstour.api.inputs import BoardKeywords, pose
from knightstour.cli.flags import Command, Flags, replace_parameter
from knightstour.cli.streams import note
from knightstour.read.posed import Posed

SizeOption = Annotated[
    str | None,
    Option("--size", metavar="SIZE", help="Scale a picture to this many squares: 40 (longer side) or 30x40."),
]
HoleOption = Annotated[
    list[str] | None,
    Option(
        "--hole",
        metavar="SQ|SYMBOL",
        help="Cut a square: c3. Or what marks a hole: symbols split by spaces, blank, or none. "
        "In a picture: light, dark, transparent or opaque. Repeatable.",
    ),
]
ClueOption = Annotated[
    list[str] | None, Option("--clue", metavar="STEP=SQ", help="Fix a step in advance: 9=b1. Repeatable.")
]
ReadAsOption = Annotated[
    str | None,
    Option(
        "--read-as",
        metavar="KIND",
        help="What a text file is, if it may be either: board, edges, arcs (one-way edges) or matrix.",
    ),
]
EncodingOption = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The file's encoding, such as cp1255, if not detected."),
]
TourBoardOption = Annotated[
    str | None,
    Option(
        "--board", metavar="BOARD", help="The board that it must be a tour of. By default the file decides."
    ),
]
TourPieceOption = Annotated[
    str | None,
    Option("--piece", metavar="PIECE", help="As for solve. By default the file's own piece, or the knight."),
]
CountFromOption = Annotated[
    int | None,
    Option("--count-from", metavar="0|1", help="Whether the file's steps or coordinates count from 0 or 1."),
]
LayoutOption = Annotated[
    str | None,
    Option(
        "--layout",
        metavar="NAME",
        help="What the file holds: grid (step numbers), squares (a1 c2), pairs (row, column), "
        "xy (column, row), indices (row * columns + column), successors (entry k follows square k) "
        "or moves (in no order).",
    ),
]
LabelsOption = Annotated[
    bool | None,
    Option("--labels/--no-labels", help="Whether numbers that run in order along a grid's edge are labels."),
]
_BOARD_FLAGS: Flags = {
    "size": (SizeOption, None),
    "hole": (HoleOption, None),
    "clue": (ClueOption, None),
    "read_as": (ReadAsOption, None),
    "encoding": (EncodingOption, None),
}


def board_flags(command: Command) -> Command:
    """Put the flags that go with any board in place of the parameter `on_board`, a BoardKeywords."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: arguments.pop(name) for name in _BOARD_FLAGS}
        given["hole"] = " ".join(word or "blank" for word in given["hole"]) if given["hole"] else None
        given["clues"] = given.pop("clue") or None
        command(on_board=given, **arguments)

    return replace_parameter(run, command, "on_board", _BOARD_FLAGS)


def board_argument(board: str, topology: str | None, on_board: BoardKeywords) -> Posed:
    """The board that a command was given. If it came from a file, say on stderr how that was read."""
    posed = pose(board, topology=topology, **on_board)
    if posed.text:
        has_holes = posed.board.holes is not None and on_board.get("hole") is None
        note(f"Read the board as: {posed.text}.{' To change the holes, use --hole.' if has_holes else ''}")
    return posed
