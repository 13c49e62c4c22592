"""Make puzzles with one solution, or grade and explain one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import knightstour as kt
from knightstour.api.outcomes import EXIT_IMPOSSIBLE, failure
from knightstour.api.puzzles import checked_count
from knightstour.cli.answers import Answer, Outputs, grid, until_stopped
from knightstour.cli.commands import command
from knightstour.cli.flags import BOOK_FLAGS, OWN_PIECE, SHEET_LOOKS, Flag, argument, output_flags, switch
from knightstour.model.request import Request
from knightstour.outcome.words import counted


@command(
    "make_puzzles",
    count=Flag(int, "N", "How many puzzles."),
    difficulty=Flag(str, "GRADE", "beginner, easy, medium, hard or fiendish."),
    pattern=Flag(str, "NAME", "Set the clues with a symmetry: half-turn, quarter-turn or mirror."),
    ends=switch("Show the first and last steps, or hide them."),
    **output_flags(
        "A book (.pdf), a page to play (.html), .json or .txt; one puzzle also .svg or .png.",
        (*SHEET_LOOKS, "numbers", "gradient", "colour", "stroke", *BOOK_FLAGS),
    ),
)
def make_command(request: Request, outputs: Outputs, count: int = 1, **keywords: Any) -> Answer:
    """Make puzzles that have one solution and need the rules of their grade.

    A time limit or Ctrl-C keeps the puzzles made so far.

    \b
    Examples:
      knightstour puzzle make 6x6 --difficulty easy
      knightstour puzzle make 8x8 --count 20 --pattern half-turn -o book.pdf
      knightstour puzzle make 9x9 --piece king --difficulty hard -o hidato.html
    """
    outputs.check(request.board, sheets=checked_count(count))
    made, stop = until_stopped(lambda: kt.make_puzzles(request, count, **keywords))
    stop = failure(made.stop) if made.stop else stop
    text = () if outputs else _puzzle_lines(made)
    if stop is None:
        return Answer(made, text, fields=lambda: {"status": "found"} | made.as_json())
    outcome = {"status": "undecided", "reason": stop.reason.as_json()}
    notes = [f"Made only {len(made):,} of the {count:,} puzzles: {stop.reason.text}."]
    return Answer(made, text, stop.exit_code, lambda: outcome | made.as_json(), notes=notes)


def _puzzle_lines(puzzles: kt.Puzzles) -> Iterator[str]:
    yield puzzles[0].rules
    for number, puzzle in enumerate(puzzles, 1):
        yield f"\nPuzzle {number}: {puzzle.difficulty}, {counted(len(puzzle.clues), 'clue')}"
        yield grid(puzzle) or "The grid is too large to show here; -o FILE saves it."


@command(
    "grade_puzzle",
    file=argument("FILE", "A grid with clues, a file that `make` saved, or - for stdin."),
    number=Flag(int, "N", "Which puzzle of a saved file. By default the first."),
    piece=OWN_PIECE,
)
def grade_command(file: str, **keywords: Any) -> Answer:
    """Say whether a puzzle has no solution, one or many; how hard it is; and how to solve it, step by step.

    The exit code is 1 if it has no solution.

    \b
    Examples:
      knightstour puzzle grade puzzle.txt
      knightstour puzzle grade hidato.txt --piece king
      knightstour puzzle grade book.json --number 7
    """
    grade = kt.grade_puzzle(file, **keywords)
    return Answer(grade, _grade_lines(grade), 0 if grade.tours else EXIT_IMPOSSIBLE)


def _grade_lines(grade: kt.Grade) -> Iterator[str]:
    yield str(grade)
    if any("joined" in str(deduction) for deduction in grade.deductions):
        yield "Two squares are joined if the tour moves between them, so they hold numbers in a row."
    if grade.deductions:
        yield ""
    width = max((len(deduction.rule) for deduction in grade.deductions), default=0)
    for deduction in grade.deductions:
        lines = [*("  " * finding.supposed + finding.text for finding in deduction.findings), deduction.text]
        yield f"{deduction.rule:<{width}}  " + f"\n{'':<{width}}  ".join(lines)
    if grade.tours and (left := grade.board.size - len(grade.board.clues) - len(grade.deductions)):
        yield f"\nThe rules go no further, with {counted(left, 'square')} left to fill."
    if len(grade.tours) == 2:
        step, pair = next(
            (step, pair) for step, pair in enumerate(zip(*grade.tours, strict=True), 1) if len(set(pair)) == 2
        )
        yield f"These two solutions first differ at step {step}, on {grade.board.names(pair)}."
    for tour in grade.tours:
        yield f"\n{grid(tour)}"


puzzle_command = {"make": make_command, "grade": grade_command}
