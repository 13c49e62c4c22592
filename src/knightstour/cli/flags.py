"""The flags that several commands share, by the keyword that each stands for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Flag:
    """`names` are its spellings, if not the keyword's. `join` makes one value of a repeated flag's."""

    kind: Any
    metavar: str | None
    help: str
    names: tuple[str, ...] = ()
    join: Callable[[list[str]], str] | None = None
    is_argument: bool = False
    is_required: bool = False
    is_hidden: bool = False
    is_refused: bool = False


def switch(help: str, *names: str) -> Flag:
    """One that is not off by default also gets its opposite, as `--numbers/--no-numbers` has."""
    return Flag(bool, None, help, names)


def argument(metavar: str, help: str, kind: Any = str) -> Flag:
    return Flag(kind, metavar, help, is_argument=True, is_required=not metavar.startswith("["))


def seconds(help: str) -> Flag:
    return Flag(float, "SECONDS", help)


def _hole_words(words: list[str]) -> str:
    return " ".join(word or "blank" for word in words)


MEASURES = "turns, crossings, acute-angles, right-angles or obtuse-angles"
BOARD = argument(
    "BOARD", "8, 5x6 (rows x columns), 4x4x4, a text file, a picture, a graph file, or - for stdin."
)
JSON = switch("Print one JSON object and nothing else.")
OWN_PIECE = Flag(str, "PIECE", "As for solve. By default the file's own piece, or the knight.")

SHARED_FLAGS = {
    "closed": switch("The last square must be a move from the first."),
    "start": Flag(str, "SQ", "The first square: a1, or ROW,COL from 0 at top left."),
    "end": Flag(str, "SQ", "The last square."),
    "path": Flag(str, "SQUARES", 'Complete a game begun so: "a1 c2 e3", or a file.'),
    "require": Flag(list[str], "MOVE", "The tour makes this move, either way: a1-b3. Repeatable."),
    "forbid": Flag(list[str], "MOVE", "The tour never makes this move, either way. Repeatable."),
    "symmetry": Flag(
        str,
        "NAME",
        "half-turn, quarter-turn or mirror; eulerian and bergholtian are the kinds of half-turn loop.",
    ),
    "halves": switch("Fill one half of the board, then the other."),
    "piece": Flag(
        str,
        "PIECE",
        "knight, king, queen, rook, bishop, pawn, wazir, ferz, camel, zebra, giraffe, antelope, "
        "fiveleaper, a leap such as 2,3, or a union such as 0,3+2,2.",
    ),
    "topology": Flag(str, "NAME", "flat (the default), cylinder, torus, mobius or klein."),
    "board": Flag(str, "BOARD", "The board that it must be a tour of. By default the file decides."),
    "tour": Flag(str, "FILE", "Follow this tour: a file or a gallery name."),
    "merge_loops": switch("For neural: join the loops that it settles on."),
    "seed": Flag(str, "SEED", "A number, or any text such as a date. The same seed gives the same result."),
    "time_limit": seconds("Stop the search after this long."),
    "layout": Flag(
        str,
        "NAME",
        "What the file holds: grid (step numbers), squares (a1 c2), pairs (row, column), xy (column, row), "
        "indices (row * columns + column), successors (entry k follows square k) or moves (in no order).",
    ),
    "count_from": Flag(int, "0|1", "Whether the file's steps or coordinates count from 0 or 1."),
    "labels": switch("Whether numbers that run in order along a grid's edge are labels."),
    "size": Flag(str, "SIZE", "Scale a picture to this many squares: 40 (longer side) or 30x40."),
    "hole": Flag(
        list[str],
        "SQ|SYMBOL",
        "Cut a square: c3. Or what marks a hole: symbols split by spaces, blank, or none. "
        "In a picture: light, dark, transparent or opaque. Repeatable.",
        join=_hole_words,
    ),
    "clues": Flag(list[str], "STEP=SQ", "Fix a step in advance: 9=b1. Repeatable.", ("--clue",)),
    "read_as": Flag(
        str, "KIND", "What a text file is, if it may be either: board, edges, arcs (one-way edges) or matrix."
    ),
    "encoding": Flag(str, "NAME", "The file's encoding, such as cp1255, if not detected."),
}
NO_CLUES = replace(SHARED_FLAGS["clues"], is_hidden=True, is_refused=True)  # Where they cannot be obeyed.

# These are the keywords of `save`.
PICTURE_FLAGS = {
    "style": Flag(str, "NAME", "board, line (the bare stroke) or print (black and white)."),
    "numbers": switch("Number the steps in a picture. Small boards do by default."),
    "gradient": switch("Colour the path from start to end, or in one ink."),
    "colour": Flag(
        list[str], "COLOUR", "The path's colour: navy or 1f6bb5. Several make a gradient.", join=",".join
    ),
    "background": Flag(str, "COLOUR", "The paper's colour, or none for see-through."),
    "stroke": Flag(str, "WIDTH", "The path's width: 0.5mm, or 0.2 for a fifth of a square."),
    "tone": Flag(str, "PICTURE", "Widen the stroke, or zigzag the pen, where this picture is dark."),
    "title": Flag(str, "TEXT", 'The heading of the picture; "" for the board alone.'),
    "pixels": Flag(int, "N", "The picture's longer side."),
    "width": Flag(str, "LENGTH", "The picture's width in print: 120mm, 12cm or 4.5in."),
    "paper": Flag(str, "NAME", "The sheet: a3, a4, a5, letter, or width by height, as 6x9in or 148x210mm."),
    "plotter": switch("One unbroken stroke a part and nothing else, for a pen plotter."),
}
BOOK_FLAGS = {
    "rules": Flag(str, "TEXT", "The rules to print, in place of the usual sentence."),
    "per_page": Flag(int, "N", "Puzzles on a page. By default as many as suit."),
    "answers": switch("Put the answers at the back of a .pdf (the default), or in a picture."),
    "answers_title": Flag(str, "TEXT", "The heading over the answers."),
    "coordinates": switch("Print letters and numbers along a book's grids."),
    "bound": switch("Add a title page, contents, lessons and a gutter. By default for several sets."),
    "author": Flag(str, "TEXT", "The name on a bound book's title page."),
}
SHEET_LOOKS = ("style", "background", "title", "pixels", "width", "paper")


def output_flags(
    help: str = "Save as .txt, .csv, .json, .npy, .svg, .png, .pdf or .gif.",
    looks: Collection[str] = PICTURE_FLAGS,
    required: bool = False,
) -> dict[str, Flag]:
    """`-o`, and the flags named in `looks`. Other picture flags are hidden, and give a warning."""
    output = Flag(list[Path], "FILE", f"{help} Repeatable.", ("-o", "--output"), is_required=required)
    pictures = {name: replace(flag, is_hidden=name not in looks) for name, flag in PICTURE_FLAGS.items()}
    books = {name: flag for name, flag in BOOK_FLAGS.items() if name in looks}
    return {"output": output} | (pictures | books if looks else {})
