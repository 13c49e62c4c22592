"""Lay a text along a tour, or read a grid of text back."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import knightstour as kt
from knightstour.api.inputs import checked_seed, pose
from knightstour.api.keywords import BoardKeywords
from knightstour.cli.answers import Answer, Note, Outputs, drawn_or_stored, grid
from knightstour.cli.commands import command, take
from knightstour.cli.flags import (
    BOOK_FLAGS,
    OWN_PIECE,
    PICTURE_FLAGS,
    Flag,
    argument,
    output_flags,
    seconds,
    switch,
)
from knightstour.cli.streams import note
from knightstour.outcome.errors import InputError, LimitError
from knightstour.read.source import Source, read_bytes

MAX_VERSES = 500
_PUZZLE_LOOKS = ("title", *BOOK_FLAGS)  # Not for --solution.


@command(
    "write_verse",
    text=argument("TEXT", "The text itself, a file that holds it, or - for stdin."),
    board=Flag(str, "BOARD", "By default, a board is chosen to fit the text."),
    unit=Flag(str, "UNIT", "letters, syllables (mark them with hyphens) or words."),
    level=switch("Hide capitals and final letters, which show where words begin and end."),
    lines=switch("Make a puzzle of each line of the text, for a book."),
    piece=OWN_PIECE,
    solution=Flag(list[Path], "FILE", "Save the solution: a picture, or the tour. Repeatable."),
    **output_flags(
        "Save the puzzle as .svg, .png, .txt or .csv, or with its answer as .pdf.", PICTURE_FLAGS | BOOK_FLAGS
    ),
)
def write_command(text: str, outputs: Outputs, lines: bool = False, **keywords: Any) -> Answer:
    """Hide a text along a tour, in any script, and make a puzzle sheet and its solution.

    \b
    Examples:
      knightstour verse write "A knight visits every square"
      knightstour verse write "Wer an-dern ei-ne Gru-be gräbt, fällt selbst hin-ein" --board 3x4
      knightstour verse write poem.txt --unit words -o puzzle.svg --solution answer.svg
      knightstour verse write proverbs.txt --lines --level -o book.pdf
    """
    looks = {name: look for name, look in outputs.style.items() if not (outputs and name in _PUZZLE_LOOKS)}
    solutions = Outputs(keywords.pop("solution", []), looks)
    _check_files(outputs, solutions, lines)
    texts = _texts(text, lines, keywords)
    if "board" in keywords:  # Read once, since it may come from stdin.
        keywords["board"] = pose(keywords["board"], **take(keywords, BoardKeywords.__annotations__))
    # Texts of one length would share a tour, so each line has a seed of its own.
    seed = checked_seed(keywords.pop("seed", None))
    seeds = [seed, *range((seed or 0) + 1, (seed or 0) + len(texts))]
    verses = [kt.write_verse(one, seed=own, **keywords) for one, own in zip(texts, seeds, strict=True)]
    solutions.save(drawn_or_stored(verses[0], verses[0].tour))

    def printed() -> Iterator[str]:
        for verse in verses:
            yield f"{len(verse.cells):,} squares of text on the {verse.tour.board}. {verse.puzzle.caption}"
            if shown := grid(verse.puzzle):
                yield f"\n{shown}\n" if lines else f"\n{shown}"

    def fields() -> dict[str, Any]:
        each = [verse.as_json() for verse in verses]
        return {"status": "found", "verses": each} if lines else each[0]

    return Answer(
        verses, printed(), 0, fields, lambda format: verses if format == "pdf" else verses[0].puzzle
    )


def _check_files(puzzles: Outputs, solutions: Outputs, lines: bool) -> None:
    puzzles.check()
    solutions.check()
    if puzzles.formats & {"json", "npy"}:
        raise InputError("a .json or .npy file would hold the tour, so save it with --solution")
    if lines and (solutions or puzzles.formats - {"pdf"}):
        raise InputError("--lines makes a book, which holds its own answers: save it with -o FILE.pdf")


def _texts(text: str, lines: bool, keywords: dict[str, Any]) -> list[str]:
    """If the text names a file, the encoding is that file's, and is taken out of the keywords."""
    if text == "-" or os.path.isfile(text) or re.fullmatch(r"\S+\.(txt|md|csv)", text):
        file = Source(read_bytes(text), "stdin" if text == "-" else text, keywords.pop("encoding", None))
        note(f"Reading the text from {', '.join([file.name, *file.notes])}.")
        text = file.text
    texts = list(filter(str.strip, text.splitlines())) if lines and text.strip() else [text]
    if len(texts) > MAX_VERSES:
        raise LimitError(f"a book is limited to {MAX_VERSES:,} verses, and the text has {len(texts):,} lines")
    return texts


@command(
    "read_verse",
    file=argument("FILE", "A grid of text, a gallery name, or - for stdin."),
    phrase=Flag(str, "TEXT", "A part of the hidden text."),
    words=Flag(Path, "FILE", "The text is made of the words in this file."),
    piece=OWN_PIECE,
    limit=Flag(int, "N", "Stop after this many different readings."),
    time_limit=seconds("Stop the search after this long (default 60)."),
    **output_flags("Save the first reading: a picture, or its tour."),
)
def read_command(file: str, outputs: Outputs, **keywords: Any) -> Answer:
    """Read a grid of text along a tour. With none given, search, and say whether the reading is unique.

    \b
    Examples:
      knightstour verse read vedanta_desika
      knightstour verse read grid.txt --tour rudrata
      knightstour verse read puzzle.txt --start a1 --phrase "every square"
      knightstour verse read puzzle.txt --words /usr/share/dict/words
    """
    outputs.check()
    result = kt.read_verse(file, **keywords)
    text: list[str] = [Note(f"Read the grid as: {result.reading}.")]
    text += [one.text if str(one) == one.text else f"{one}  ({one.text})" for one in result.readings]
    text += [_uniqueness(result)] if result.searched else []
    return Answer(result, text, saved=drawn_or_stored(result, result.readings[0].tour))


def _uniqueness(result: kt.VerseReadings) -> str:
    if result.unique:
        return "The reading is unique."
    if result.unique is None:
        return "Whether the reading is unique is undecided: the time ran out."
    count = f"{'' if result.complete else 'at least '}{len(result.readings):,}"
    return f"The reading is not unique: there are {count}. --start, --phrase or --words narrows them down."


verse_command = {"write": write_command, "read": read_command}
