"""Flags that say how to read a file, and the board argument that uses them."""

from typing import Annotated

from typer import Option

from knightstour.api.inputs import describe_board
from knightstour.cli.streams import note
from knightstour.model.board import Board

SizeOption = Annotated[
    str | None,
    Option("--size", metavar="SIZE", help="Scale a picture to this many squares: 40 (longer side) or 30x40."),
]
HoleOption = Annotated[
    str | None,
    Option(
        "--hole",
        metavar="SYMBOLS",
        help="What marks a hole: symbols split by spaces, blank, or none. "
        "In a picture: light, dark, transparent or opaque.",
    ),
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


def board_argument(
    board: str, topology: str | None = None, size: str | None = None, hole: str | None = None
) -> Board:
    """The board that a command was given. If it came from a file, say on stderr how that was read."""
    result, reading = describe_board(board, topology=topology, size=size, hole=hole)
    if reading:
        advice = " To change the holes, use --hole." if result.holes is not None and hole is None else ""
        note(f"Read the board as: {reading}.{advice}")
    return result
