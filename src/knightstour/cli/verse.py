"""`verse write` and `verse read`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer import Argument, Option

from knightstour.api.inputs import DEFAULT_PIECE, with_saved_rules
from knightstour.api.output import check_destination, save, terminal_text
from knightstour.api.verse import Verse, VerseReadings, read_verse, verse_book, write_verse
from knightstour.cli.options import (
    ClosedOption,
    JsonOption,
    SeedOption,
    StartOption,
    TimeLimitOption,
    TopologyOption,
)
from knightstour.cli.pictures import StyleKeywords, book_flags, picture_flags
from knightstour.cli.reading import HoleOption, SizeOption, TourPieceOption, board_argument
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.drawing.pictures import PICTURE_FORMATS
from knightstour.model.board import TopologyName
from knightstour.model.errors import InputError, LimitError
from knightstour.read.decoding import decode, read_bytes

MAX_VERSES = 500
_PUZZLE_KEYWORDS = ("title", "rules", "per_page", "answers", "answers_title")  # Not for --solution.

verse_command = typer.Typer(
    help="Lay a text along a tour, or read a grid of text back.", no_args_is_help=True, rich_markup_mode=None
)
TourOption = Annotated[
    str | None, Option("--tour", metavar="FILE", help="Follow this tour: a file or a gallery name.")
]


@verse_command.command("write")
@book_flags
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
    level: Annotated[
        bool, Option("--level", help="Hide capitals and final letters, which show where words begin and end.")
    ] = False,
    lines: Annotated[
        bool, Option("--lines", help="Make a puzzle of each line of the text, for a book.")
    ] = False,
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
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Save the puzzle as .svg, .png, .txt or .csv, or with its answer as .pdf.",
        ),
    ] = None,
    solution: Annotated[
        Path | None, Option("--solution", metavar="FILE", help="Save the solution: a picture, or the tour.")
    ] = None,
    json: JsonOption = False,
    *,
    style: StyleKeywords,
) -> None:
    """Hide a text along a tour, in any script, and make a puzzle sheet and its solution.

    \b
    Examples:
      knightstour verse write "A knight visits every square"
      knightstour verse write "Wer an-dern ei-ne Gru-be gräbt, fällt selbst hin-ein" --board 3x4
      knightstour verse write poem.txt --unit words -o puzzle.svg --solution answer.svg
      knightstour verse write proverbs.txt --lines --level -o book.pdf
    """
    _check_files(output, solution, lines, style)
    if text == "-" or os.path.isfile(text) or re.fullmatch(r"\S+\.(txt|md|csv)", text):
        note(f"Reading the text from {'stdin' if text == '-' else text}.")
        text = decode(read_bytes(text))
    texts = list(filter(str.strip, text.splitlines())) if lines and text.strip() else [text]
    if len(texts) > MAX_VERSES:
        raise LimitError(f"a book is limited to {MAX_VERSES:,} verses, and the text has {len(texts):,} lines")
    given = None if board is None else board_argument(board, topology, size, hole)
    if board is None and (size or hole):
        raise InputError("--size and --hole say how to read a board: give --board too")
    options: dict[str, Any] = {"tour": tour, "unit": unit, "level": level, "piece": piece, "closed": closed}
    if board is not None and tour is None:
        options["piece"], options["closed"] = with_saved_rules(board, piece or DEFAULT_PIECE, closed)
    options |= {"topology": topology, "start": start, "time_limit": time_limit}
    # Texts of one length would share a tour, so each line has a seed of its own.
    seeds = [seed, *range((seed or 0) + 1, (seed or 0) + len(texts))]
    verses = [write_verse(one, given, seed=own, **options) for one, own in zip(texts, seeds, strict=True)]
    if output:
        save(verse_book(verses) if output.suffix.lower() == ".pdf" else verses[0].puzzle, output, **style)
        note(f"Saved {output}")
    if solution:
        looks = {name: value for name, value in style.items() if not output or name not in _PUZZLE_KEYWORDS}
        _save_solution(verses[0], solution, looks)
    if json:
        fields = [verse.as_json() for verse in verses]
        print_json({"status": "found", "verses": fields} if lines else fields[0])
        return
    for verse in verses:
        print(f"{len(verse.cells):,} squares of text on the {verse.tour.board}. {verse.puzzle.caption}")
        if grid := terminal_text(verse.puzzle, use_colour()):
            print(f"\n{grid}\n" if lines else f"\n{grid}")


def _check_files(output: Path | None, solution: Path | None, lines: bool, style: StyleKeywords) -> None:
    format = output and check_destination(output, **style)
    if solution:
        check_destination(solution)
    if format in ("json", "npy"):
        raise InputError(f"a .{format} file holds the tour, so save it with --solution")
    if output and solution and output.resolve() == solution.resolve():
        raise InputError("the puzzle and its solution need two files")
    if lines and (solution or format not in (None, "pdf")):
        raise InputError("--lines makes a book, which holds its own answers: save it with -o FILE.pdf")


def _save_solution(verse: Verse, file: Path, style: StyleKeywords) -> None:
    save(verse if check_destination(file) in PICTURE_FORMATS else verse.tour, file, **style)
    note(f"Saved {file}")


@verse_command.command("read")
@picture_flags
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
    *,
    style: StyleKeywords,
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
        check_destination(output, **style)
    result = read_verse(
        file,
        tour=tour,
        start=start,
        phrase=phrase,
        words=words,
        piece=piece,
        topology=cast(TopologyName | None, topology),
        closed=closed,
        limit=limit,
        time_limit=time_limit,
    )
    if output:
        _save_solution(result.readings[0], output, style)
    if json:
        print_json(result.as_json())
        return
    note(f"Read the grid as: {result.reading}.")
    for verse in result.readings:
        print(verse if str(verse) == verse.text else f"{verse}  ({verse.text})")
    if result.searched:
        print(_uniqueness(result))


def _uniqueness(result: VerseReadings) -> str:
    if result.unique:
        return "The reading is unique."
    if result.unique is None:
        return "Whether the reading is unique is undecided: the time ran out."
    count = f"{'' if result.complete else 'at least '}{len(result.readings):,}"
    return f"The reading is not unique: there are {count}. --start, --phrase or --words narrows them down."
