"""count."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from knightstour.api.count_options import check_together
from knightstour.cli.options import JsonOption, SeedOption, TimeLimitOption
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.pictures import SHEET_LOOKS
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import print_json
from knightstour.drawing.pictures import STILL_FORMATS
from knightstour.model.request import Request
from knightstour.outcome.errors import InputError
from knightstour.runtime.clock import Clock


@output_flags("Draw --by-start, --by-move or --by.", (*SHEET_LOOKS, "numbers", "colour", "stroke"))
@request_flags("closed", "start", "end", "require", "forbid", "symmetry", "halves")
def count_command(
    request: Request,
    up_to_symmetry: Annotated[bool, Option("--up-to-symmetry", help="Also count classes of tours.")] = False,
    by_start: Annotated[bool, Option("--by-start", help="Also count from each square.")] = False,
    by_move: Annotated[bool, Option("--by-move", help="Also count the tours that use each move.")] = False,
    by: Annotated[
        str | None,
        Option(
            metavar="MEASURE",
            help="Also count by turns, crossings, acute-angles, right-angles or obtuse-angles.",
        ),
    ] = None,
    recurrence: Annotated[
        bool, Option("--recurrence", help="Find the recurrence for every length of the longest side.")
    ] = False,
    mod: Annotated[
        int | None, Option(metavar="P", help="Count modulo P. With a prime, a strip may have any length.")
    ] = None,
    series: Annotated[bool, Option("--series", help="Count every length of the longest side.")] = False,
    b_file: Annotated[
        str | None,
        Option(
            metavar="CONVENTION", help="Print a series as an OEIS b-file: directed, undirected or classes."
        ),
    ] = None,
    estimate: Annotated[bool, Option("--estimate", help="Estimate, with a 95% interval.")] = False,
    bounds: Annotated[bool, Option("--bounds", help="Give bounds instead of a count.")] = False,
    plan: Annotated[bool, Option("--plan", help="Forecast states, memory, disk and time.")] = False,
    threads: Annotated[int | None, Option(metavar="N", help="By default, one a core.")] = None,
    memory: Annotated[
        str | None, Option(metavar="SIZE", help="Cap the process, as 600MB or 2GiB; the rest goes to disk.")
    ] = None,
    checkpoint: Annotated[
        Path | None, Option(metavar="DIR", help="Save there, and resume from there.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    as_json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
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
    from knightstour.api import counting
    from knightstour.api.census import Extras
    from knightstour.api.counts import CONVENTIONS
    from knightstour.api.machine import make_resources
    from knightstour.cli import count_text
    from knightstour.counting.methods import forecast_request
    from knightstour.theory.bounds import known_bounds

    extras = Extras(up_to_symmetry or b_file == "classes", by_start, by_move, by, recurrence, mod)
    jobs = {"series": series or b_file is not None, "estimate": estimate, "plan": plan, "bounds": bounds}
    machines: dict[str, Any] = {
        "threads": threads,
        "memory": memory,
        "checkpoint": checkpoint,
        "scheduler": scheduler,
    }
    check_together(
        jobs | asdict(extras) | machines | {"seed": seed}, lambda name: f"--{name.replace('_', '-')}"
    )
    if b_file is not None and (b_file not in CONVENTIONS or as_json):
        raise InputError(f"--b-file takes one of {', '.join(CONVENTIONS)}, and does not go with --json")
    if outputs and b_file:
        raise InputError(f"a b-file is printed: to save it, end the command with > {outputs.files[0]}")
    if outputs:
        outputs.check(None if by else request.board)  # A chart does not show the board.
        formats = (*STILL_FORMATS, "txt", "csv") if by_start else STILL_FORMATS
        if not (by_start or by_move or by) or outputs.but(*formats):
            raise InputError(
                "-o draws --by-start, --by-move or --by as .svg, .png or .pdf, "
                "and saves the grid of --by-start as .txt or .csv"
            )
    resources, clock = make_resources(**machines), Clock(time_limit)
    result: Any = None
    if jobs["series"]:
        terms = counting.series_of(request, resources, clock, extras.up_to_symmetry)
        count_text.print_series(request, terms, as_json, b_file)
    elif estimate:
        result = counting.estimate_request(request, resources, clock, seed, by)
        count_text.print_estimate(request, result, as_json)
    elif plan:
        count_text.print_plan(forecast_request(request, resources, clock), as_json)
    elif bounds:
        count_text.print_bounds(known_bounds(request), as_json)
    else:
        result = counting.count_request(request, resources, clock, extras)
        if as_json:
            print_json(result.as_json())
        else:
            count_text.print_count(request, result, show_parts=not outputs)
    outputs.save(result)
