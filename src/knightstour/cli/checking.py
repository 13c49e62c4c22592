"""verify."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import knightstour as kt
from knightstour.api.outcomes import EXIT_BAD_INPUT
from knightstour.api.results import printable
from knightstour.cli.answers import Answer, Outputs, grid
from knightstour.cli.commands import command
from knightstour.cli.flags import OWN_PIECE, argument, output_flags, seconds, switch
from knightstour.outcome.advice import as_flag
from knightstour.outcome.errors import InputError
from knightstour.outcome.words import listed
from knightstour.write.writers import DATA_FORMATS

_SHOWN_FAULTS = 5


@command(
    "verify",
    files=argument(
        "FILE...", "A grid or a move list, a gallery name, a folder, a zip, or - for stdin.", list[str]
    ),
    closed=switch("Demand a closed tour."),
    piece=OWN_PIECE,
    time_limit=seconds("For finding where a stuck path was lost (default 5)."),
    **output_flags("Convert or draw one tour, or save the marks of many as .csv."),
)
def verify_command(files: list[str], outputs: Outputs, **keywords: Any) -> Answer:
    """Check a tour, point to its first mistake, and describe it.

    Reads numbered grids and move lists as people write them, and says how it read them. -o converts a valid
    tour to another format, and draws a wrong one with its mistakes marked. A folder or several files get one
    line each and a total, with copies flagged. A certificate's folder is checked as a proof.

    \b
    Examples:
      knightstour verify tour.txt
      knightstour verify homework --board 8x8 --closed -o marks.csv
      knightstour verify moves.pgn -o tour.csv
      knightstour verify beverley
    """
    outputs.check()
    result = kt.verify(*files, **keywords)
    if isinstance(result, kt.Marks):
        outputs.check_for(kt.Marks)
        marks = result.worded(as_flag)
        worst = EXIT_BAD_INPUT if marks.total["unreadable"] else int(not marks.valid)
        return Answer(marks, map(printable, _marks(marks, with_readings=len(files) > 1)), worst)
    if not isinstance(result, kt.Verdict):
        outputs.allow((), "a certificate holds no tour, so there is nothing for -o to save")
        return Answer(result, map(printable, result.report()), int(not result.valid))
    verdict = result.worded(as_flag)
    if verdict.tours and outputs.formats.intersection(DATA_FORMATS):
        raise InputError(f"the file holds {len(verdict.tours):,} tours, and -o converts a file of one")

    def saved(format: str) -> Any:
        if format not in DATA_FORMATS:
            return verdict
        # A grid has no way to hold a square visited twice, so converting could make the mistake vanish.
        return verdict.tour or "A wrong tour is not written in another format"

    def text() -> Iterator[str]:
        yield from map(printable, _report(verdict))
        if not verdict.valid and verdict.board.drawable and (shown := grid(verdict)):
            yield f"\n{shown}"

    return Answer(verdict, text(), int(not verdict.valid), saved=saved)


def _marks(marks: kt.Marks, with_readings: bool) -> Iterator[str]:
    for mark in marks.files:
        if mark.verdict is None:
            yield f"{mark.file}: unreadable: {mark.error}"
            continue
        reading = f" [read as {mark.verdict.reading}]" if with_readings else ""
        copies = f" [same tour as {mark.copies_text()}]" if mark.copies else ""
        yield f"{mark.file}: {mark.verdict}{reading}{copies}"
    if marks.not_marked:
        yield f"Not marked, as programs or READMEs: {listed(marks.not_marked)}."
    yield f"Total: {marks}."


def _report(verdict: kt.Verdict) -> Iterator[str]:
    yield f"{'Valid' if verdict.valid else 'Invalid'}: {verdict.summary}."
    yield from (f"Tour {number:,} is {one}." for number, one in enumerate(verdict.tours, 1))
    yield f"Read as {verdict.read_as}."
    yield from (f"{sentence}." for sentence in verdict.notes)
    if verdict.valid:
        yield from description(verdict)
        return
    yield from (f"Also: {error}." for error in verdict.errors[1:_SHOWN_FAULTS])
    if (step := verdict.last_viable_step) is not None:
        yield _rescue(verdict, step)
    elif [error.kind for error in verdict.errors] == ["unvisited"]:
        yield "Whether the path could have been finished is undecided, within the limits of time and size."


def _rescue(verdict: kt.Verdict, step: int) -> str:
    names = [verdict.board.name(square) for square in verdict.path[max(0, step - 1) : step + 1]]
    if step == 0:
        return f"No such tour starts on {names[0]}, so it was lost from the start."
    if step == len(verdict.path):
        return "It can still be finished."
    return f"A tour was still possible after step {step}, on {names[0]}. The move to {names[1]} lost it."


def description(verdict: kt.Verdict) -> Iterator[str]:
    """The measures of a valid tour, in words."""
    if not verdict.board.drawable:
        return
    crossings = "" if verdict.crossings is None else f"Crossings: {verdict.crossings:,}. "
    magic = f"{verdict.magic_lines} alone" if verdict.magic_lines in ("rows", "columns") else verdict.magic
    yield f"{crossings}Symmetry: {', '.join(verdict.symmetry) or 'none'}. Magic: {magic}."
    if verdict.angles is not None:
        angles = ", ".join(f"{count:,} {kind}" for kind, count in verdict.angles.items())
        yield f"Turns: {verdict.turns:,}. Angles: {angles}."
    if sums := verdict.sums:
        lines = {"row": set(sums.rows), "column": set(sums.columns)}
        equal = [
            f"every {line} sums to {totals.pop():,}" for line, totals in lines.items() if len(totals) == 1
        ]
        if verdict.magic != "none" and sums.diagonals:
            equal.append(f"the diagonals sum to {sums.diagonals[0]:,} and {sums.diagonals[1]:,}")
        if equal:
            yield f"{'; '.join(equal).capitalize()}."
    if verdict.quadrants:
        yield str(verdict.quadrants)
