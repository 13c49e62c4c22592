"""`verse write` and `verse read`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from knightstour.api.output import check_destination, save, terminal_text
from knightstour.api.verse import Verse, VerseReadings, read_verse, write_verse
from knightstour.cli.options import (
    ClosedOption,
    JsonOption,
    SeedOption,
    StartOption,
    TimeLimitOption,
    TopologyOption,
)
from knightstour.cli.pictures import TitleOption
from knightstour.cli.reading import HoleOption, SizeOption, TourPieceOption, board_argument
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.drawing.pictures import PICTURE_FORMATS
from knightstour.formats.reading.decoding import decode, read_bytes
from knightstour.model.errors import InputError

verse_command = typer.Typer(
    help="Lay a text along a tour, or read a grid of text back.", no_args_is_help=True, rich_markup_mode=None
)
TourOption = Annotated[
    str | None, Option("--tour", metavar="FILE", help="Follow this tour: a file or a gallery name.")
]


@verse_command.command("write")
def write_command(
    text: Annotated[
        str, Argument(metavar="TEXT", help="The text itself, a file that holds it, or - for stdin.")
    ],
    board: Annotated[
        str | None, Option("--board", metavar="BOARD", help="By default, a board is chosen to fit the text.")
    ] = None,
    tour: TourOption = None,
    unit: Annotated[
        str | None,
        Option("--unit", metavar="UNIT", help="letters, syllables (mark them with hyphens) or words."),
    ] = None,
    piece: TourPieceOption = None,
    topology: TopologyOption = None,
    closed: ClosedOption = False,
    start: StartOption = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    size: SizeOption = None,
    hole: HoleOption = None,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Save the puzzle as .svg, .png, .txt or .csv."),
    ] = None,
    solution: Annotated[
        Path | None, Option("--solution", metavar="FILE", help="Save the solution: a picture, or the tour.")
    ] = None,
    title: TitleOption = None,
    json: JsonOption = False,
) -> None:
    """Hide a text along a tour, in any script, and make a puzzle sheet and its solution.

    \b
    Examples:
      knightstour verse write "A knight visits every square"
      knightstour verse write "Wer an-dern ei-ne Gru-be gräbt, fällt selbst hin-ein" --board 3x4
      knightstour verse write poem.txt --unit words -o puzzle.svg --solution answer.svg
    """
    formats = [file and check_destination(file) for file in (output, solution)]
    if formats[0] in ("json", "npy"):
        raise InputError(f"a .{formats[0]} file holds the tour, so save it with --solution")
    if output and solution and output.resolve() == solution.resolve():
        raise InputError("the puzzle and its solution need two files")
    if text == "-" or os.path.isfile(text) or re.fullmatch(r"\S+\.(txt|md|csv)", text):
        note(f"Reading the text from {'stdin' if text == '-' else text}.")
        text = decode(read_bytes(text))
    given = None if board is None else board_argument(board, topology, size, hole)
    verse = write_verse(
        text,
        given,
        tour=tour,
        unit=unit,
        piece=piece,
        topology=topology,
        closed=closed,
        start=start,
        seed=seed,
        time_limit=time_limit,
    )
    if output:
        save(verse.puzzle, output, title=title)
        note(f"Saved {output}")
    if solution:
        _save_solution(verse, solution)
    if json:
        print_json(verse.as_json())
        return
    print(f"{len(verse.cells):,} squares of text on the {verse.tour.board}. {verse.puzzle.caption}")
    if grid := terminal_text(verse.puzzle, use_colour()):
        print(f"\n{grid}")


def _save_solution(verse: Verse, file: Path) -> None:
    save(verse if check_destination(file) in PICTURE_FORMATS else verse.tour, file)
    note(f"Saved {file}")


@verse_command.command("read")
def read_command(
    file: Annotated[str, Argument(metavar="FILE", help="A grid of text, a gallery name, or - for stdin.")],
    tour: TourOption = None,
    start: StartOption = None,
    phrase: Annotated[
        str | None, Option("--phrase", metavar="TEXT", help="A part of the hidden text.")
    ] = None,
    words: Annotated[
        Path | None, Option("--words", metavar="FILE", help="The text is made of the words in this file.")
    ] = None,
    piece: TourPieceOption = None,
    topology: TopologyOption = None,
    closed: ClosedOption = False,
    limit: Annotated[
        int, Option("--limit", metavar="N", help="Stop after this many different readings.")
    ] = 20,
    time_limit: Annotated[
        float | None,
        Option("--time-limit", metavar="SECONDS", help="Stop the search after this long (default 60)."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Save the first reading: a picture, or its tour."),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Read a grid of text along a tour. With none given, search, and say whether the reading is unique.

    \b
    Examples:
      knightstour verse read vedanta_desika
      knightstour verse read grid.txt --tour rudrata
      knightstour verse read puzzle.txt --start a1 --phrase "every square"
      knightstour verse read puzzle.txt --words /usr/share/dict/words
    """
    if output:
        check_destination(output)
    result = read_verse(
        file,
        tour=tour,
        start=start,
        phrase=phrase,
        words=words,
        piece=piece,
        topology=topology,
        closed=closed,
        limit=limit,
        time_limit=time_limit,
    )
    if output:
        _save_solution(result.readings[0], output)
    if json:
        print_json(result.as_json())
        return
    note(f"Read the grid as: {result.reading}.")
    for verse in result.readings:
        print(verse if str(verse) == verse.text else f"{verse}  ({verse.text})")
    if tour is None and "own tour" not in result.reading:
        print(_uniqueness(result))


def _uniqueness(result: VerseReadings) -> str:
    if result.unique:
        return "The reading is unique."
    if result.unique is None:
        return "Whether the reading is unique is undecided: the time ran out."
    count = f"{'' if result.complete else 'at least '}{len(result.readings):,}"
    return f"The reading is not unique: there are {count}. --start, --phrase or --words narrows them down."
