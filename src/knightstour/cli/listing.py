"""list."""

from functools import cache
from typing import Annotated

from typer import Exit, Option

from knightstour.api.outcomes import failure
from knightstour.cli.options import SeedOption, TimeLimitOption
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import note, print_json
from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour, Undecided
from knightstour.runtime.clock import Clock


@request_flags("closed", "start", "end", "require", "forbid", "symmetry", "halves")
def list_command(
    request: Request,
    limit: Annotated[int | None, Option(metavar="N", help="Stop after this many tours.")] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Draw this many uniformly at random.")] = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
) -> None:
    """List the tours, one a line, in lexicographic order of ROW,COL.

    \b
    Examples:
      knightstour list 5x5 --start a1 --limit 3
      knightstour list 6x6 --closed --sample 10 --json
    """
    from knightstour.api.listing import tours_of

    name = cache(request.board.name) if request.board.drawable else str
    try:
        for tour in tours_of(request, Clock(time_limit), limit, sample, seed):
            if as_json:
                print_json(tour.as_json())
            else:
                print(" ".join(map(name, tour)))
    except (NoTour, Undecided) as stop:  # Every line of stdout is a tour, so the reason goes to stderr.
        note(f"{'Impossible' if isinstance(stop, NoTour) else 'Stopped'}: {stop.reason.text}")
        raise Exit(failure(stop).exit_code) from None
