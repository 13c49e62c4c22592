"""The `magic` command."""

from typing import Annotated

import typer

from knightstour.api.magic import magic_of
from knightstour.api.outcomes import EXIT_INTERRUPTED, failure
from knightstour.api.output import terminal_text
from knightstour.cli.flags import cannot_obey
from knightstour.cli.options import JsonOption, SeedOption, TimeLimitOption
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import print_json, use_colour
from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour, Undecided

FullOption = Annotated[bool, typer.Option("--full", help="Both diagonals must have the same sum too.")]
LimitOption = Annotated[int | None, typer.Option("--limit", metavar="N", help="Stop at this many tours.")]


@output_flags()
@cannot_obey("clue")
@request_flags("closed")
def magic_command(
    request: Request,
    full: FullOption = False,
    limit: LimitOption = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
    """Find tours whose rows have one sum and whose columns have one sum.

    The tours are distinct up to symmetry and reversal. The time limit is 60 seconds unless given, and -o
    saves the first tour.

    \b
    Examples:
      knightstour magic 8x8 --limit 100
      knightstour magic 8x8 --closed --limit 1 -o magic.svg
      knightstour magic 10x10
      knightstour magic 8x8 --full
    """
    outputs.check(request.board)
    try:
        found = magic_of(request, full, limit, seed, time_limit)
    except (NoTour, Undecided) as stop:
        if not json:
            raise
        print_json(failure(stop).as_json() | {"tours": []})
        raise typer.Exit(failure(stop).exit_code) from None
    outputs.save(found, cut_short=found.interrupted)
    if json:
        print_json(found.as_json())
    else:
        for figure in map(found.figure, range(len(found))):
            grid = terminal_text(figure, use_colour()).rstrip("\n")
            print(f"{figure.title}\n{grid}\n{figure.caption}\n")
        print(f"{found}.")
    raise typer.Exit(EXIT_INTERRUPTED if found.interrupted else 0)
