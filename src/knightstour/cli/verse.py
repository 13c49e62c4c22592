"""`verse write` and `verse read`."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer import Argument, Option

from knightstour.api.inputs import BoardKeywords
from knightstour.api.output import terminal_text
from knightstour.api.verse import Verse, VerseReadings, read_verse, verse_book, write_verse
from knightstour.cli.options import (
    ClosedOption,
    JsonOption,
    SeedOption,
    StartOption,
    TimeLimitOption,
    TopologyOption,
)
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.pictures import BOOK_LOOKS, PATH_LOOKS
from knightstour.cli.reading import EncodingOption, TourPieceOption, board_argument, board_flags
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.drawing.pictures import PICTURE_FORMATS
from knightstour.model.board import TopologyName
from knightstour.outcome.errors import InputError, LimitError
from knightstour.read.source import Source, read_bytes

MAX_VERSES = 500
_PUZZLE_KEYWORDS = ("title", "rules", "per_page", "answers", "answers_title")  # Not for --solution.

verse_command = typer.Typer(
    help="Lay a text along a tour, or read a grid of text back.", no_args_is_help=True, rich_markup_mode=None
)
TourOption = Annotated[
    str | None, Option("--tour", metavar="FILE", help="Follow this tour: a file or a gallery name.")
]


@verse_command.command("write")
@output_flags(
    "Save the puzzle as .svg, .png, .txt or .csv, or with its answer as .pdf.", PATH_LOOKS + BOOK_LOOKS
)
@board_flags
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
    solution: Annotated[
        list[Path] | None,
        Option("--solution", metavar="FILE", help="Save the solution: a picture, or the tour. Repeatable."),
    ] = None,
    json: JsonOption = False,
    *,
    on_board: BoardKeywords,
    outputs: Outputs,
) -> None:
    """Hide a text along a tour, in any script, and make a puzzle sheet and its solution.

    \b
    Examples:
      knightstour verse write "A knight visits every square"
      knightstour verse write "Wer an-dern ei-ne Gru-be gräbt, fällt selbst hin-ein" --board 3x4
      knightstour verse write poem.txt --unit words -o puzzle.svg --solution answer.svg
      knightstour verse write proverbs.txt --lines --level -o book.pdf
    """
    looks = {
        name: look for name, look in outputs.style.items() if not outputs or name not in _PUZZLE_KEYWORDS
    }
    solutions = Outputs.named(solution, looks)
    _check_files(outputs, solutions, lines)
    if text == "-" or os.path.isfile(text) or re.fullmatch(r"\S+\.(txt|md|csv)", text):
        file = Source(read_bytes(text), "stdin" if text == "-" else text, on_board.pop("encoding"))
        note(f"Reading the text from {', '.join([file.name, *file.notes])}.")
        text = file.text
    texts = list(filter(str.strip, text.splitlines())) if lines and text.strip() else [text]
    if len(texts) > MAX_VERSES:
        raise LimitError(f"a book is limited to {MAX_VERSES:,} verses, and the text has {len(texts):,} lines")
    given = None if board is None else board_argument(board, topology, on_board)
    options: dict[str, Any] = {"tour": tour, "unit": unit, "level": level, "piece": piece, "closed": closed}
    options |= on_board if board is None else {}
    options |= {"topology": topology, "start": start, "time_limit": time_limit}
    # Texts of one length would share a tour, so each line has a seed of its own.
    seeds = [seed, *range((seed or 0) + 1, (seed or 0) + len(texts))]
    verses = [write_verse(one, given, seed=own, **options) for one, own in zip(texts, seeds, strict=True)]
    outputs.only("pdf").save(verse_book(verses))
    outputs.but("pdf").save(verses[0].puzzle)
    _save_solution(verses[0], solutions)
    if json:
        fields = [verse.as_json() for verse in verses]
        print_json({"status": "found", "verses": fields} if lines else fields[0])
        return
    for verse in verses:
        print(f"{len(verse.cells):,} squares of text on the {verse.tour.board}. {verse.puzzle.caption}")
        if grid := terminal_text(verse.puzzle, use_colour()):
            print(f"\n{grid}\n" if lines else f"\n{grid}")


def _check_files(puzzles: Outputs, solutions: Outputs, lines: bool) -> None:
    puzzles.check()
    solutions.check()
    if tours := puzzles.only("json", "npy"):
        raise InputError(f"{tours.files[0]} would hold the tour, so save it with --solution")
    if lines and (solutions or puzzles.but("pdf")):
        raise InputError("--lines makes a book, which holds its own answers: save it with -o FILE.pdf")


def _save_solution(verse: Verse, outputs: Outputs) -> None:
    outputs.only(*PICTURE_FORMATS).save(verse)
    outputs.but(*PICTURE_FORMATS).save(verse.tour)


@verse_command.command("read")
@output_flags("Save the first reading: a picture, or its tour.")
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
    encoding: EncodingOption = None,
    time_limit: Annotated[
        float | None,
        Option("--time-limit", metavar="SECONDS", help="Stop the search after this long (default 60)."),
    ] = None,
    json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
    """Read a grid of text along a tour. With none given, search, and say whether the reading is unique.

    \b
    Examples:
      knightstour verse read vedanta_desika
      knightstour verse read grid.txt --tour rudrata
      knightstour verse read puzzle.txt --start a1 --phrase "every square"
      knightstour verse read puzzle.txt --words /usr/share/dict/words
    """
    outputs.check()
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
        encoding=encoding,
        time_limit=time_limit,
    )
    _save_solution(result.readings[0], outputs)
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
