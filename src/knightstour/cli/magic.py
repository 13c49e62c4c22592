"""magic."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import knightstour as kt
from knightstour.api.outcomes import EXIT_INTERRUPTED, EXIT_UNDECIDED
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
    lines=Flag(str, "WHICH", "Which must have one sum: rows, columns or both."),
    all=switch("Search completely, with no time limit unless given."),
    count=switch("Search completely, and print only how many there are."),
    plan=switch("Forecast the time of the complete search."),
    threads=Flag(int, "N", "For the complete search. By default, one a core."),
    checkpoint=Flag(Path, "DIR", "Save the complete search there, and resume from there."),
    scheduler=Flag(str, "ADDRESS", "Run the complete search on this Dask cluster."),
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
      knightstour magic 4x18 --all
      knightstour magic 4x12 --lines columns --count
      knightstour magic 8x8 --all --checkpoint run8
    """
    if keywords.keys() & {"count", "plan"}:
        outputs.allow((), "--count and --plan keep no tour for -o to save")
        count = kt.magic(request, **keywords)
        code = 0 if count.complete or "plan" in keywords else EXIT_UNDECIDED
        return Answer(count, [f"{count}."], EXIT_INTERRUPTED if count.interrupted else code)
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
