"""count."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from knightstour.api import output
from knightstour.api.counts import CONVENTIONS, Count, digits, totals
from knightstour.api.outcomes import failure
from knightstour.cli.options import JsonOption, SeedOption, TimeLimitOption
from knightstour.cli.pictures import StyleKeywords, picture_flags
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.drawing.pictures import STILL_FORMATS
from knightstour.model.clock import Clock
from knightstour.model.errors import InputError, Undecided
from knightstour.model.limits import format_bytes
from knightstour.model.request import Request
from knightstour.model.squares import shape_name

if TYPE_CHECKING:
    from knightstour.counting.engine import Forecast
    from knightstour.counting.estimate import Estimate
    from knightstour.theory.bounds import Bound

_MACHINES = {"threads", "memory", "checkpoint", "scheduler"}
# The options that each kind of answer takes, beyond the rules.
_TAKES = {
    "count": {"up_to_symmetry", "by_start", *_MACHINES},
    "--series": {"up_to_symmetry", *_MACHINES},
    "--estimate": {"threads"},
    "--plan": {"threads", "memory"},
    "--bounds": set(),
}


@picture_flags
@request_flags("closed", "start", "end", "require", "forbid", "symmetry", "halves")
def count_command(
    request: Request,
    up_to_symmetry: Annotated[bool, Option("--up-to-symmetry", help="Also count classes of tours.")] = False,
    by_start: Annotated[bool, Option("--by-start", help="Also count from each square.")] = False,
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
    file: Annotated[
        Path | None,
        Option("-o", "--output", metavar="FILE", help="Save --by-start as a picture, .txt or .csv."),
    ] = None,
    *,
    style: StyleKeywords,
) -> None:
    """Count tours exactly, or estimate them.

    \b
    Examples:
      knightstour count 6x6 --closed --up-to-symmetry
      knightstour count 6x6 --by-start -o heat.svg
      knightstour count 3x100 --closed --series --b-file undirected
      knightstour count 8x8 --closed --memory 2GB --checkpoint run8
      knightstour count 10x10 --estimate --time-limit 10
    """
    from knightstour.api import counting
    from knightstour.api.machine import make_resources
    from knightstour.counting.exact import forecast_count
    from knightstour.theory.bounds import known_bounds

    up_to_symmetry = up_to_symmetry or b_file == "classes"
    modes = {
        "--series": series or b_file is not None,
        "--estimate": estimate,
        "--plan": plan,
        "--bounds": bounds,
    }
    machines: dict[str, Any] = {
        "threads": threads,
        "memory": memory,
        "checkpoint": checkpoint,
        "scheduler": scheduler,
    }
    mode = _mode(modes, {"up_to_symmetry": up_to_symmetry, "by_start": by_start, **machines})
    if b_file is not None and (b_file not in CONVENTIONS or as_json):
        raise InputError(f"--b-file takes one of {', '.join(CONVENTIONS)}, and does not go with --json")
    if file and not (
        by_start and output.check_destination(file, request.board, **style) in (*STILL_FORMATS, "txt", "csv")
    ):
        raise InputError("-o saves the grid of --by-start, as .svg, .png, .pdf, .txt or .csv")
    resources, clock = make_resources(**machines), Clock(time_limit)
    if mode == "--series":
        _print_series(request, counting.series_of(request, resources, clock, up_to_symmetry), as_json, b_file)
    elif mode == "--estimate":
        _print_estimate(request, counting.estimate_request(request, resources, clock, seed), as_json)
    elif mode == "--plan":
        _print_plan(forecast_count(request, resources, clock), as_json)
    elif mode == "--bounds":
        _print_bounds(known_bounds(request), as_json)
    else:
        result = counting.count_request(request, resources, clock, up_to_symmetry, by_start)
        if as_json:
            print_json(result.as_json())
        else:
            _print_count(request, result, show_grid=not file)
        if file:
            output.save(result, file, **style)
            note(f"Saved {file}.")


def _mode(modes: dict[str, bool], options: dict[str, Any]) -> str:
    mode, *others = [name for name, wanted in modes.items() if wanted] or ["count"]
    given = [name for name, value in options.items() if value is not None and value is not False]
    others += [f"--{name.replace('_', '-')}" for name in given if name not in _TAKES[mode]]
    if others:
        raise InputError(f"{mode} does not go with {others[0]}")
    return mode


def _print_count(request: Request, result: Count, show_grid: bool) -> None:
    heading = request.describe(plural=True) + ("" if request.closed else ", open or closed")
    print(f"{heading[0].upper()}{heading[1:]}:")
    figures = {name: digits(value, grouped=True) for name, value in totals(result).items()}
    width = len(figures["directed"])
    for name, figure in figures.items():
        meaning = CONVENTIONS[name]
        if result.undirected is None:
            meaning = (
                "numberings that fit what was asked" if name == "directed" else meaning.removeprefix("un")
            )
        print(f"  {name:<10} {figure:>{width}}  ({meaning})")
    for kind, classes in (result.by_symmetry or {}).items():
        print(f"  {'':<10} {digits(classes, grouped=True):>{width}}  with symmetry: {kind}")
    if result.by_start is not None and show_grid:
        print("Directed tours from each square:")
        if request.board.drawable:
            print(output.terminal_text(result, use_colour()) or "(too large to show here: use --json or -o)")
        else:
            print("\n".join(f"  {name} {tours}" for name, tours in result.as_json()["by_start"].items()))


def _print_series(request: Request, terms: Iterator[Count], as_json: bool, b_file: str | None) -> None:
    """However the series ends, the terms that were finished are printed."""
    results: list[Count] = []
    stop = None
    try:
        for result in terms:
            results.append(result)
    except (Undecided, KeyboardInterrupt) as caught:
        stop = caught
    if as_json:
        print_json(
            {"series": [result.as_json() for result in results]} | (failure(stop).as_json() if stop else {})
        )
    elif b_file:
        kind = "closed tours" if request.closed else "tours, open or closed"
        kind += f" with {request.symmetry} symmetry" if request.symmetry else ""
        convention = f"{b_file}: {CONVENTIONS[b_file]}"
        print(f"# {request.piece.name}: {kind}, by length up to the {request.board}; {convention}")
        for length, result in enumerate(results, 1):
            print(length, digits(getattr(result, b_file)))
    elif results:
        rows = [["board", *totals(results[0])]]
        rows += [
            [shape_name(r.shape), *(digits(n, grouped=True) for n in totals(r).values())] for r in results
        ]
        widths = [min(40, max(map(len, column))) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))
    if stop:
        if not as_json:
            print(f"# {failure(stop)}" if b_file else failure(stop))
        raise Exit(failure(stop).exit_code)


def _print_estimate(request: Request, result: Estimate, as_json: bool) -> None:
    if as_json:
        print_json(asdict(result))
    elif result.populations == 0:
        print(f"Exactly {result.estimate:,} (directed).")
    else:
        middle, low, high = (f"{Decimal(value):.3e}" for value in (result.estimate, result.low, result.high))
        kind = "directed closed tours" if request.closed else "directed tours"
        print(f"About {middle} {kind}; 95% interval {low} to {high}.")


def _print_plan(result: Forecast, as_json: bool) -> None:
    if as_json:
        print_json(asdict(result))
        return
    units = ((31_557_600, "years"), (86_400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds"))
    scale, unit = next((scale, unit) for scale, unit in units if result.seconds >= 2 * scale or scale == 1)
    print("A forecast for this machine, good to about a factor of 2:")
    print(f"  peak states  {result.peak_states:.2g}\n  all states   {result.all_states:.2g}")
    print(f"  memory       {format_bytes(result.memory)}\n  disk         {format_bytes(result.disk)}")
    print(f"  time         {result.seconds / scale:,.1f} {unit}")


def _print_bounds(found: list[Bound], as_json: bool) -> None:
    if as_json:
        print_json(
            {"bounds": [asdict(b) | {"value": None if b.value is None else digits(b.value)} for b in found]}
        )
        return
    for bound in found:
        size = "" if bound.value is None else digits(bound.value, grouped=True)
        size = f"{Decimal(bound.value or 0):.3e}" if len(size) > 80 else size
        print(f"{bound.source}: {f'at most {size} undirected tours: ' if size else ''}{bound.text}.")
