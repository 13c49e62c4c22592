"""`puzzle make` and `puzzle grade`."""

from typing import Annotated

import typer
from typer import Argument, Exit, Option

from knightstour.api.inputs import BoardKeywords, pose
from knightstour.api.outcomes import EXIT_IMPOSSIBLE
from knightstour.api.output import terminal_text
from knightstour.api.puzzles import checked_count, grade_puzzle, puzzle_stream
from knightstour.cli.options import (
    ClosedOption,
    ForbidOption,
    JsonOption,
    RequireOption,
    SeedOption,
    TimeLimitOption,
    TopologyOption,
)
from knightstour.cli.outputs import Outputs, output_flags, until_stopped
from knightstour.cli.pictures import BOOK_LOOKS, SHEET_LOOKS
from knightstour.cli.reading import TourPieceOption, board_flags
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.model.request import Request
from knightstour.outcome.words import counted
from knightstour.puzzles.values import Grade, Puzzle
from knightstour.runtime.clock import Clock
from knightstour.write.saved_puzzles import puzzles_json

puzzle_command = typer.Typer(
    help="Make puzzles with one solution, or grade and explain one.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@puzzle_command.command("make")
@output_flags(
    "A book (.pdf), a page to play (.html), .json or .txt; one puzzle also .svg or .png.",
    (*SHEET_LOOKS, "numbers", "gradient", "colour", "stroke", *BOOK_LOOKS),
)
@request_flags("closed", "start", "end", "require", "forbid")
def make_command(
    request: Request,
    count: Annotated[int, Option("--count", metavar="N", help="How many puzzles.")] = 1,
    difficulty: Annotated[
        str, Option("--difficulty", metavar="GRADE", help="easy, medium, hard or fiendish.")
    ] = "medium",
    pattern: Annotated[
        str | None,
        Option(
            "--pattern",
            metavar="NAME",
            help="Set the clues with a symmetry: half-turn, quarter-turn or mirror.",
        ),
    ] = None,
    ends: Annotated[
        bool, Option("--ends/--no-ends", help="Show the first and last steps, or hide them.")
    ] = True,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
    """Make puzzles that have one solution and need the rules of their grade.

    A time limit or Ctrl-C keeps the puzzles made so far.

    \b
    Examples:
      knightstour puzzle make 6x6 --difficulty easy
      knightstour puzzle make 8x8 --count 20 --pattern half-turn -o book.pdf
      knightstour puzzle make 9x9 --piece king --difficulty hard -o hidato.html
    """
    outputs.check(request.board, sheets=checked_count(count))
    puzzles = puzzle_stream(request, count, difficulty, pattern, ends, seed, Clock(time_limit))
    made, stop = until_stopped(puzzles)
    if stop:
        note(f"Made only {len(made):,} of the {count:,} puzzles: {stop.reason.text}.")
    outputs.save(made, cut_short=stop is not None)
    if json:
        outcome = {"status": "undecided", "reason": stop.reason.as_json()} if stop else {"status": "found"}
        print_json(outcome | puzzles_json(made))
    elif not outputs:
        _print_puzzles(made)
    raise Exit(stop.exit_code if stop else 0)


def _print_puzzles(puzzles: list[Puzzle]) -> None:
    print(puzzles[0].rules)
    for number, puzzle in enumerate(puzzles, 1):
        print(f"\nPuzzle {number}: {puzzle.difficulty}, {counted(len(puzzle.clues), 'clue')}")
        print(terminal_text(puzzle, use_colour()) or "The grid is too large to show here; -o FILE saves it.")


@puzzle_command.command("grade")
@board_flags
def grade_command(
    file: Annotated[
        str, Argument(metavar="FILE", help="A grid with clues, a file that `make` saved, or - for stdin.")
    ],
    number: Annotated[
        int | None,
        Option("--number", metavar="N", help="Which puzzle of a saved file. By default the first."),
    ] = None,
    piece: TourPieceOption = None,
    topology: TopologyOption = None,
    closed: ClosedOption = False,
    require: RequireOption = None,
    forbid: ForbidOption = None,
    time_limit: TimeLimitOption = None,
    json: JsonOption = False,
    *,
    on_board: BoardKeywords,
) -> None:
    """Say whether a puzzle has no solution, one or many; how hard it is; and how to solve it, step by step.

    The exit code is 1 if it has no solution.

    \b
    Examples:
      knightstour puzzle grade puzzle.txt
      knightstour puzzle grade hidato.txt --piece king
      knightstour puzzle grade book.json --number 7
    """
    posed = pose(file, number=number, **on_board)
    note(f"Read as: {posed.text or f'the {posed.board}'}.")
    grade = grade_puzzle(
        posed,
        piece=piece,
        topology=topology,
        closed=closed,
        require=require or (),
        forbid=forbid or (),
        time_limit=time_limit,
    )
    if json:
        print_json(grade.as_json())
    else:
        _print_grade(grade)
    raise Exit(0 if grade.tours else EXIT_IMPOSSIBLE)


def _print_grade(grade: Grade) -> None:
    print(grade)
    if grade.deductions:
        print()
    width = max((len(deduction.rule) for deduction in grade.deductions), default=0)
    for deduction in grade.deductions:
        print(f"{deduction.rule:<{width}}  {deduction.text}")
    if grade.tours and (left := grade.board.size - len(grade.board.clues) - len(grade.deductions)):
        print(f"\nThe rules go no further, with {counted(left, 'square')} left to fill.")
    if len(grade.tours) == 2:
        step, pair = next(
            (step, pair) for step, pair in enumerate(zip(*grade.tours, strict=True), 1) if len(set(pair)) == 2
        )
        print(f"These two solutions first differ at step {step}, on {grade.board.names(pair)}.")
    for tour in grade.tours:
        print(f"\n{terminal_text(tour, use_colour())}")
