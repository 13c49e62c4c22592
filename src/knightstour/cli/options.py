"""Arguments and flags that several commands share, so that each is spelt and explained once."""

from typing import Annotated

from typer import Argument, Option

BoardArgument = Annotated[
    str,
    Argument(
        metavar="BOARD",
        help="8, 5x6 (rows x columns), 4x4x4, a text file, a picture, a graph file, or - for stdin.",
    ),
]
PieceOption = Annotated[
    str,
    Option(
        "--piece",
        metavar="PIECE",
        help="knight, king, queen, rook, bishop, pawn, wazir, ferz, camel, zebra, giraffe, antelope, "
        "fiveleaper, a leap such as 2,3, or a union such as 0,3+2,2.",
    ),
]
TopologyOption = Annotated[
    str | None,
    Option("--topology", metavar="NAME", help="flat (the default), cylinder, torus, mobius or klein."),
]
ClosedOption = Annotated[bool, Option("--closed", help="The last square must be a move from the first.")]
StartOption = Annotated[
    str | None, Option("--start", metavar="SQ", help="The first square: a1, or ROW,COL from 0 at top left.")
]
EndOption = Annotated[str | None, Option("--end", metavar="SQ", help="The last square.")]
PathOption = Annotated[
    str | None, Option("--path", metavar="SQUARES", help='Complete a game begun so: "a1 c2 e3", or a file.')
]
SeedOption = Annotated[
    int | None,
    Option("--seed", metavar="N", help="The same seed gives the same result, another seed another."),
]
TimeLimitOption = Annotated[
    float | None, Option("--time-limit", metavar="SECONDS", help="Stop the search after this long.")
]
JsonOption = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
RequireOption = Annotated[
    list[str] | None,
    Option("--require", metavar="MOVE", help="The tour makes this move, either way: a1-b3. Repeatable."),
]
ForbidOption = Annotated[
    list[str] | None,
    Option("--forbid", metavar="MOVE", help="The tour never makes this move, either way. Repeatable."),
]
SymmetryOption = Annotated[
    str | None,
    Option(
        "--symmetry",
        metavar="NAME",
        help="half-turn, quarter-turn or mirror; eulerian and bergholtian are the kinds of half-turn loop.",
    ),
]
HalvesOption = Annotated[bool, Option("--halves", help="Fill one half of the board, then the other.")]
