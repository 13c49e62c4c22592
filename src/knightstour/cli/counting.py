"""count and list."""

from __future__ import annotations

from dataclasses import asdict
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from knightstour.api import output
from knightstour.api.inputs import make_request
from knightstour.cli.options import (
    BoardArgument,
    ClosedOption,
    EndOption,
    JsonOption,
    PieceOption,
    SeedOption,
    StartOption,
    TimeLimitOption,
    TopologyOption,
)
from knightstour.cli.reading import HoleOption, SizeOption, board_argument
from knightstour.cli.streams import note, print_json, use_colour
from knightstour.model.board import Board
from knightstour.model.errors import InputError, NoTour, Undecided
from knightstour.model.limits import format_bytes
from knightstour.model.squares import shape_name

if TYPE_CHECKING:
    from knightstour.api.counting import Count

_MACHINES = {"threads", "memory", "checkpoint", "scheduler", "time_limit"}
# The options that each kind of answer takes, beyond the board, the piece and --closed.
_TAKES = {
    "count": {"start", "end", "halves", "up_to_symmetry", "by_start", *_MACHINES},
    "--series": {"up_to_symmetry", *_MACHINES},
    "--estimate": {"start", "end", "seed", "threads", "time_limit"},
    "--plan": {"start", "end", "threads", "memory", "time_limit"},
    "--bounds": set(),
}
_CONVENTIONS = {
    "directed": "a tour and its reverse are two",
    "undirected": "a tour and its reverse are one",
    "classes": "undirected, and the same under the board's rotations and reflections",
}


def count_command(
    board: BoardArgument,
    closed: ClosedOption = False,
    start: StartOption = None,
    end: EndOption = None,
    piece: PieceOption = "knight",
    topology: TopologyOption = None,
    halves: Annotated[bool, Option("--halves", help="Only tours that fill the top half first.")] = False,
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
        Option("-o", "--output", metavar="FILE", help="Save --by-start as .svg, .png, .txt or .csv."),
    ] = None,
    size: SizeOption = None,
    hole: HoleOption = None,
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
    modes = {
        "--series": series or b_file is not None,
        "--estimate": estimate,
        "--plan": plan,
        "--bounds": bounds,
    }
    given: dict[str, Any] = {"start": start, "end": end, "halves": halves, "by_start": by_start, "seed": seed}
    given |= {"up_to_symmetry": up_to_symmetry or b_file == "classes", "threads": threads, "memory": memory}
    given |= {"checkpoint": checkpoint, "scheduler": scheduler, "time_limit": time_limit}
    mode, options = _mode_and_options(modes, given)
    if b_file is not None and (b_file not in _CONVENTIONS or as_json):
        raise InputError(f"--b-file takes one of {', '.join(_CONVENTIONS)}, and does not go with --json")
    chosen = board_argument(board, topology, size, hole)
    if file and not (by_start and output.check_destination(file, chosen) in ("svg", "png", "txt", "csv")):
        raise InputError("-o saves the grid of --by-start, as .svg, .png, .txt or .csv")
    options |= {"piece": piece, "closed": closed}
    if mode == "count":
        _print_count(chosen, options, as_json, file)
    elif mode == "--series":
        _print_series(chosen, options, as_json, b_file)
    else:
        {"--estimate": _print_estimate, "--plan": _print_plan, "--bounds": _print_bounds}[mode](
            chosen, options, as_json
        )


def _mode_and_options(modes: dict[str, bool], given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    mode, *others = [name for name, wanted in modes.items() if wanted] or ["count"]
    options = {name: value for name, value in given.items() if value is not None and value is not False}
    harmless = {"seed", "time_limit"}  # Where there is no chance or no search, these have nothing to do.
    others += [f"--{name.replace('_', '-')}" for name in options if name not in _TAKES[mode] | harmless]
    if others:
        raise InputError(f"{mode} does not go with {others[0]}")
    return mode, {name: value for name, value in options.items() if name in _TAKES[mode]}


def _figures(result: Count) -> dict[str, int]:
    return {name: getattr(result, name) for name in _CONVENTIONS if getattr(result, name) is not None}


def _print_count(board: Board, options: dict[str, Any], as_json: bool, file: Path | None) -> None:
    from knightstour.api.counting import count, digits

    result = count(board, **options)
    if as_json:
        print_json(result.as_json())
    else:
        asked: dict[str, Any] = {name: options.get(name) for name in ("start", "end")}
        heading = make_request(board, piece=options["piece"], closed=options["closed"], **asked).describe(
            plural=True
        )
        heading += ", one half first" * ("halves" in options) + ", open or closed" * (not options["closed"])
        print(f"{heading[0].upper()}{heading[1:]}:")
        figures = {name: digits(value, grouped=True) for name, value in _figures(result).items()}
        for name, figure in figures.items():
            meaning = _CONVENTIONS[name]
            if result.undirected is None:
                meaning = (
                    "numberings that fit what was asked" if name == "directed" else meaning.removeprefix("un")
                )
            print(f"  {name:<10} {figure:>{len(figures['directed'])}}  ({meaning})")
        if result.by_start is not None and not file:
            print("Directed tours from each square:")
            print(output.terminal_text(result, use_colour()) or "(too large to show here: use --json or -o)")
    if file:
        output.save(result, file)
        note(f"Saved {file}.")


def _print_series(board: Board, options: dict[str, Any], as_json: bool, b_file: str | None) -> None:
    from knightstour.api.counting import digits, series

    results = series(board, **options)
    if as_json:
        print_json({"series": [result.as_json() for result in results]})
    elif b_file:
        kind = "closed tours" if options["closed"] else "tours, open or closed"
        print(f"# {options['piece']}: {kind}, by length up to the {board}; {b_file}: {_CONVENTIONS[b_file]}")
        for length, result in enumerate(results, 1):
            print(length, digits(getattr(result, b_file)))
    else:
        rows = [["board", *_figures(results[0])]]
        rows += [
            [shape_name(r.shape), *(digits(n, grouped=True) for n in _figures(r).values())] for r in results
        ]
        widths = [min(40, max(map(len, column))) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))


def _print_estimate(board: Board, options: dict[str, Any], as_json: bool) -> None:
    from knightstour.api.counting import estimate

    result = estimate(board, **options)
    if as_json:
        print_json(asdict(result))
    elif result.populations == 0:
        print(f"Exactly {result.estimate:,} (directed).")
    else:
        middle, low, high = (f"{Decimal(value):.3e}" for value in (result.estimate, result.low, result.high))
        print(f"About {middle} directed{' closed' * options['closed']} tours; 95% interval {low} to {high}.")


def _print_plan(board: Board, options: dict[str, Any], as_json: bool) -> None:
    from knightstour.api.counting import forecast

    result = forecast(board, **options)
    if as_json:
        print_json(asdict(result))
        return
    units = ((31_557_600, "years"), (86_400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds"))
    scale, unit = next((scale, unit) for scale, unit in units if result.seconds >= 2 * scale or scale == 1)
    print("A forecast for this machine, good to about a factor of 2:")
    print(f"  peak states  {result.peak_states:.2g}\n  all states   {result.all_states:.2g}")
    print(f"  memory       {format_bytes(result.memory)}\n  disk         {format_bytes(result.disk)}")
    print(f"  time         {result.seconds / scale:,.1f} {unit}")


def _print_bounds(board: Board, options: dict[str, Any], as_json: bool) -> None:
    from knightstour.api.counting import bounds, digits

    found = bounds(board, **options)
    if as_json:
        print_json(
            {"bounds": [asdict(b) | {"value": None if b.value is None else digits(b.value)} for b in found]}
        )
        return
    for bound in found:
        size = "" if bound.value is None else digits(bound.value, grouped=True)
        size = f"{Decimal(bound.value or 0):.3e}" if len(size) > 80 else size
        print(f"{bound.source}: {f'at most {size} undirected tours: ' if size else ''}{bound.text}.")


def list_command(
    board: BoardArgument,
    closed: ClosedOption = False,
    start: StartOption = None,
    end: EndOption = None,
    piece: PieceOption = "knight",
    topology: TopologyOption = None,
    limit: Annotated[int | None, Option(metavar="N", help="Stop after this many tours.")] = None,
    sample: Annotated[int | None, Option(metavar="N", help="Draw this many uniformly at random.")] = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a line.")] = False,
    size: SizeOption = None,
    hole: HoleOption = None,
) -> None:
    """List the tours, one a line, in lexicographic order of ROW,COL.

    \b
    Examples:
      knightstour list 5x5 --start a1 --limit 3
      knightstour list 6x6 --closed --sample 10 --json
    """
    from knightstour.api.counting import tours

    chosen = board_argument(board, topology, size, hole)
    options: dict[str, Any] = {"piece": piece, "closed": closed, "start": start, "end": end, "seed": seed}
    name = cache(chosen.name)
    try:
        for tour in tours(chosen, limit=limit, sample=sample, time_limit=time_limit, **options):
            if as_json:
                print_json(tour.as_json())
            else:
                print(" ".join(map(name, tour)))
    except (NoTour, Undecided) as stop:  # Every line of stdout is a tour, so the reason goes to stderr.
        note(f"{'Impossible' if isinstance(stop, NoTour) else 'Stopped'}: {stop.reason.text}")
        raise Exit(1 if isinstance(stop, NoTour) else 3) from None
