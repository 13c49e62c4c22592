"""count and list."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

import typer

import knightstour as kt
from knightstour.api.outcomes import failure
from knightstour.cli.answers import Answer, Note, Outputs, until_stopped
from knightstour.cli.commands import command
from knightstour.cli.flags import MEASURES, SHARED_FLAGS, SHEET_LOOKS, Flag, output_flags, switch
from knightstour.cli.streams import json_text
from knightstour.drawing.pictures import STILL_FORMATS
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError, NoTour, Undecided
from knightstour.runtime.clock import Clock


@command(
    "count",
    up_to_symmetry=switch("Also count classes of tours."),
    by_start=switch("Also count from each square."),
    by_move=switch("Also count the tours that use each move."),
    by=Flag(str, "MEASURE", f"Also count by {MEASURES}."),
    recurrence=switch("Find the recurrence for every length of the longest side."),
    mod=Flag(int, "P", "Count modulo P. With a prime, a strip may have any length."),
    check=switch("Count again by another route, and compare."),
    series=switch("Count every length of the longest side."),
    b_file=Flag(str, "CONVENTION", "Print a series as an OEIS b-file: directed, undirected or classes."),
    estimate=switch("Estimate, with a 95% interval."),
    bounds=switch("Give bounds instead of a count."),
    plan=switch("Forecast states, memory, disk and time."),
    threads=Flag(int, "N", "By default, one a core."),
    memory=Flag(str, "SIZE", "Cap the process, as 600MB or 2GiB; the rest goes to disk."),
    checkpoint=Flag(Path, "DIR", "Save there, and resume from there."),
    scheduler=Flag(str, "ADDRESS", "Run on this Dask cluster."),
    workers=Flag(int, "N", "With --plan: a cluster of N, each with --threads and --memory."),
    seed=SHARED_FLAGS["seed"],
    **output_flags("Draw --by-start, --by-move or --by.", (*SHEET_LOOKS, "numbers", "colour", "stroke")),
)
def count_command(
    request: Request, outputs: Outputs, as_json: bool, b_file: str | None = None, **options: Any
) -> Answer:
    """Count tours exactly, or estimate them.

    \b
    Examples:
      knightstour count 6x6 --closed --up-to-symmetry
      knightstour count 6x6 --by-start -o heat.svg
      knightstour count 6x6 --closed --by crossings -o chart.svg
      knightstour count 3x10 --closed --recurrence
      knightstour count 3x100 --closed --series --b-file undirected
      knightstour count 8x8 --closed --memory 2GB --checkpoint run8
      knightstour count 10x10 --estimate --time-limit 10
    """
    from knightstour.api.count_options import check_together
    from knightstour.api.counts import CONVENTIONS
    from knightstour.cli import count_text

    if b_file is not None:
        if b_file not in CONVENTIONS or as_json:
            raise InputError(f"--b-file takes one of {', '.join(CONVENTIONS)}, and does not go with --json")
        if outputs:
            raise InputError(f"a b-file is printed: to save it, end the command with > {outputs.files[0]}")
        options |= {"series": True} | ({"up_to_symmetry": True} if b_file == "classes" else {})
    check_together(options, lambda name: f"--{name.replace('_', '-')}")
    outputs.check(None if "by" in options else request.board)  # A chart does not show the board.
    drawn = STILL_FORMATS if options.keys() & {"by", "by_move"} else ()
    outputs.allow(
        (*STILL_FORMATS, "txt", "csv") if "by_start" in options else drawn,
        "-o draws --by-start, --by-move or --by as .svg, .png or .pdf, "
        "and saves the grid of --by-start as .txt or .csv",
    )
    if options.pop("series", False):
        each = None if as_json else partial(count_text.print_term, request, b_file, itertools.count(1))
        counts, stop = until_stopped(lambda: kt.series(request, each=each, **options), even_if_empty=True)
        return count_text.of_series(counts, stop, b_file)
    if options.pop("estimate", False):
        return count_text.of_estimate(request, kt.estimate(request, **options))
    if options.pop("plan", False):
        plan = kt.forecast(request, **options)
        return Answer(plan, count_text.plan_lines(plan), fields=lambda: asdict(plan))
    if options.pop("bounds", False):
        Clock(options.get("time_limit"))  # The bounds come at once, but a limit must still make sense.
        return count_text.of_bounds(kt.bounds(request))
    result = kt.count(request, **options)
    return Answer(result, count_text.count_lines(request, result, not outputs), prints_first=True)


@command(
    "tours",
    limit=Flag(int, "N", "Stop after this many tours."),
    sample=Flag(int, "N", "Draw this many uniformly at random."),
    json=None,
    json_lines=switch("Print one JSON object a line.", "--json"),
)
def list_command(request: Request, json_lines: bool = False, **keywords: Any) -> Answer:
    """List the tours, one a line, in lexicographic order of ROW,COL.

    \b
    Examples:
      knightstour list 5x5 --start a1 --limit 3
      knightstour list 6x6 --closed --sample 10 --json
    """
    name = cache(request.board.name) if request.board.drawable else str

    def text() -> Iterator[str]:
        try:
            for tour in kt.tours(request, **keywords):
                yield json_text(tour.as_json()) if json_lines else " ".join(map(name, tour))
        except (NoTour, Undecided) as stop:  # Every line of stdout is a tour, so the reason goes to stderr.
            yield Note(f"{'Impossible' if isinstance(stop, NoTour) else 'Stopped'}: {stop.reason.text}")
            raise typer.Exit(failure(stop).exit_code) from None

    return Answer(None, text())
