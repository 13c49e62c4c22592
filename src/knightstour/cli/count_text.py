"""The answers of `count`, as they are printed."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from dataclasses import asdict
from decimal import Decimal
from typing import TYPE_CHECKING

from typer import Exit

from knightstour.api import output
from knightstour.api.counts import CONVENTIONS, Count, EstimatedDistribution, digits, heading, totals
from knightstour.api.outcomes import failure
from knightstour.cli.streams import print_json, use_colour
from knightstour.drawing.terminal import printable
from knightstour.model.request import Request
from knightstour.model.squares import shape_name
from knightstour.outcome.errors import Undecided
from knightstour.runtime.machine import format_bytes

if TYPE_CHECKING:
    from knightstour.counting.estimate import Estimate
    from knightstour.counting.recurrence import Recurrence
    from knightstour.sweep.engine import Forecast
    from knightstour.theory.bounds import Bound

_MOST_PRINTED_ORDER = 1000


def print_count(request: Request, result: Count, show_parts: bool) -> None:
    """With `show_parts`, a count by start or by move is printed in full."""
    print(heading(request) + (f", modulo {result.modulus}:" if result.modulus else ":"))
    figures = {name: digits(value, grouped=True) for name, value in totals(result).items()}
    width = max(map(len, figures.values()))
    for name, figure in figures.items():
        meaning = CONVENTIONS[name]
        if result.undirected is None:
            meaning = (
                "numberings that fit what was asked" if name == "directed" else meaning.removeprefix("un")
            )
        print(f"  {name:<10} {figure:>{width}}  ({meaning})")
    for kind, classes in (result.by_symmetry or {}).items():
        print(f"  {'':<10} {digits(classes, grouped=True):>{width}}  with symmetry: {kind}")
    if result.by_start is not None and show_parts:
        print("Directed tours from each square:")
        if request.board.drawable:
            print(output.terminal_text(result, use_colour()) or "(too large to show here: use --json or -o)")
        else:
            print("\n".join(f"  {name} {tours}" for name, tours in result.as_json()["by_start"].items()))
    if result.by_move is not None and show_parts:
        print("Directed tours that use each move:")
        board = request.board
        _print_table(
            [
                [
                    printable("-".join(board.name(board.square(end)) for end in move)),
                    digits(tours, grouped=True),
                ]
                for move, tours in result.by_move.items()
            ]
        )
    if result.distribution:
        rows = [[str(score), digits(tours, grouped=True)] for score, tours in result.distribution.items()]
        _print_table([[str(result.measure), "directed"], *rows])
    if result.recurrence is not None:
        _print_recurrence(result.recurrence)


def _print_table(rows: list[list[str]]) -> None:
    widths = [min(40, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))


def _print_recurrence(found: Recurrence) -> None:
    standing = "proved" if found.proved else f"not proved, but confirmed by {found.confirmed:,} further terms"
    print(f"The undirected tours a(n) of length n obey a recurrence of order {found.order:,} ({standing}).")
    if found.growth is not None:
        print(f"Growth: {found.growth:.12g}")
    if found.order > _MOST_PRINTED_ORDER:
        print("It is too long to show here: use --json.")
        return
    print(found.formula)
    print(f"First terms, from n = 0: {', '.join(map(str, found.initial)) or 'none are needed'}")
    print(f"G.f.: {found.generating_function}")


def print_series(request: Request, terms: Iterator[Count], as_json: bool, b_file: str | None) -> None:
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
        print(_comment(f"{request.piece.name}: {kind}, by length up to the {request.board}; {convention}"))
        for length, result in enumerate(results, 1):
            print(length, digits(getattr(result, b_file)))
    elif results:
        rows = [["board", *totals(results[0])]]
        rows += [
            [shape_name(r.shape), *(digits(n, grouped=True) for n in totals(r).values())] for r in results
        ]
        _print_table(rows)
    if stop:
        if not as_json:
            print(_comment(str(failure(stop))) if b_file else failure(stop))
        raise Exit(failure(stop).exit_code)


def _comment(text: str) -> str:
    """A line of a b-file, which must be ASCII: Möbius loses its dots."""
    return "# " + unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def print_estimate(request: Request, result: Estimate, as_json: bool) -> None:
    if isinstance(result, EstimatedDistribution):
        _print_estimated_distribution(request, result, as_json)
    elif as_json:
        print_json(asdict(result))
    elif result.populations == 0:
        print(f"Exactly {result.estimate:,} (directed).")
    else:
        middle, low, high = (f"{Decimal(value):.3e}" for value in (result.estimate, result.low, result.high))
        kind = "directed closed tours" if request.closed else "directed tours"
        print(f"About {middle} {kind}; 95% interval {low} to {high}.")


def _print_estimated_distribution(request: Request, result: EstimatedDistribution, as_json: bool) -> None:
    if as_json:
        print_json(result.as_json())
        return
    print(f"{heading(request)}: exactly {result.estimate:,} (directed).")
    if result.draws:
        print(f"Estimates from {result.draws:,} uniform draws, with 95% intervals:")
        rows = [[str(score), *map(_rounded, tours)] for score, tours in result.distribution.items()]
        _print_table([[result.measure, "estimate", "low", "high"], *rows])


def _rounded(figure: int) -> str:
    return f"{figure:,}" if figure < 10**6 else f"{Decimal(figure):.3e}"


def print_plan(result: Forecast, as_json: bool) -> None:
    if as_json:
        print_json(asdict(result))
        return
    units = ((31_557_600, "years"), (86_400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds"))
    scale, unit = next((scale, unit) for scale, unit in units if result.seconds >= 2 * scale or scale == 1)
    if nodes := getattr(result, "nodes", None):
        print("A search will count these. A forecast for this machine, which may be 5 times too low:")
        print(f"  nodes        {nodes:.2g}")
    else:
        print("A forecast for this machine, usually good to a factor of 1.5:")
        print(f"  peak states  {result.peak_states:.2g}\n  all states   {result.all_states:.2g}")
    print(f"  memory       {format_bytes(result.memory)}\n  disk         {format_bytes(result.disk)}")
    print(f"  time         {result.seconds / scale:,.1f} {unit}")


def print_bounds(found: list[Bound], as_json: bool) -> None:
    if as_json:
        print_json(
            {"bounds": [asdict(b) | {"value": None if b.value is None else digits(b.value)} for b in found]}
        )
        return
    for bound in found:
        size = "" if bound.value is None else digits(bound.value, grouped=True)
        size = f"{Decimal(bound.value or 0):.3e}" if len(size) > 80 else size
        print(f"{bound.source}: {f'at most {size} undirected tours: ' if size else ''}{bound.text}.")
