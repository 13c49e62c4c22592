"""magic."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import knightstour as kt
from knightstour.api.outcomes import EXIT_INTERRUPTED
from knightstour.cli.answers import Answer, Outputs, grid, no_tour
from knightstour.cli.commands import command
from knightstour.cli.flags import NO_CLUES, Flag, output_flags, switch
from knightstour.model.request import Request
from knightstour.outcome.errors import NoTour, Undecided


@command(
    "magic",
    clues=NO_CLUES,
    full=switch("Both diagonals must have the same sum too."),
    limit=Flag(int, "N", "Stop at this many tours."),
    **output_flags(),
)
def magic_command(request: Request, outputs: Outputs, **keywords: Any) -> Answer:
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
        found = kt.magic(request, **keywords)
    except (NoTour, Undecided) as stop:
        return no_tour(stop, tours=[])

    def text() -> Iterator[str]:
        for figure in map(found.figure, range(len(found))):
            yield from (figure.title, grid(figure).rstrip("\n"), figure.caption, "")
        yield f"{found}."

    return Answer(found, text(), EXIT_INTERRUPTED if found.interrupted else 0)
