"""The answers of `count`, as they are printed."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from decimal import Decimal
from typing import Any

import knightstour as kt
from knightstour.api.counts import CONVENTIONS, digits, heading, totals
from knightstour.api.outcomes import Ending
from knightstour.api.results import aligned, printable
from knightstour.cli.answers import Answer, grid
from knightstour.cli.streams import say
from knightstour.model.request import Request
from knightstour.model.squares import shape_name
from knightstour.runtime.machine import format_bytes

_MOST_PRINTED_ORDER = 1000


def count_lines(request: Request, result: kt.Count, in_full: bool) -> Iterator[str]:
    """Unless it is wanted `in_full`, a count by start or by move gives only its totals."""
    board = request.board
    yield heading(request) + (f", modulo {result.modulus}:" if result.modulus else ":")
    figures = {name: digits(value, grouped=True) for name, value in totals(result).items()}
    width = max(map(len, figures.values()))
    for name, figure in figures.items():
        meaning = CONVENTIONS[name]
        if result.undirected is None:
            meaning = (
                "numberings that fit what was asked" if name == "directed" else meaning.removeprefix("un")
            )
        yield f"  {name:<10} {figure:>{width}}  ({meaning})"
    for kind, classes in (result.by_symmetry or {}).items():
        yield f"  {'':<10} {digits(classes, grouped=True):>{width}}  with symmetry: {kind}"
    if result.by_start is not None and in_full:
        yield "Directed tours from each square:"
        if board.drawable:
            yield grid(result) or "(too large to show here: use --json or -o)"
        else:
            yield from (f"  {name} {tours}" for name, tours in result.as_json()["by_start"].items())
    if result.by_move is not None and in_full:
        yield "Directed tours that use each move:"
        moves = ("-".join(board.name(board.square(end)) for end in move) for move in result.by_move)
        uses = (digits(tours, grouped=True) for tours in result.by_move.values())
        yield from aligned(list(zip(map(printable, moves), uses, strict=True)))
    if result.distribution:
        rows = [[str(score), digits(tours, grouped=True)] for score, tours in result.distribution.items()]
        yield from aligned([[str(result.measure), "directed"], *rows])
    if result.recurrence is not None:
        yield from _recurrence_lines(result.recurrence)
    if result.checked:
        yield f"Checked: a second computation agrees. It used {'; '.join(result.second_route)}."
        yield f"The two shared {'; '.join(result.shared)}."


def _recurrence_lines(found: kt.Recurrence) -> Iterator[str]:
    standing = "proved" if found.proved else f"not proved, but confirmed by {found.confirmed:,} further terms"
    yield f"The undirected tours a(n) of length n obey a recurrence of order {found.order:,} ({standing})."
    if found.growth is not None:
        yield f"Growth: {found.growth:.12g}"
    if found.order > _MOST_PRINTED_ORDER:
        yield "It is too long to show here: use --json."
        return
    yield found.formula
    yield f"First terms, from n = 0: {', '.join(map(str, found.initial)) or 'none are needed'}"
    yield f"G.f.: {found.generating_function}"


def print_term(request: Request, b_file: str | None, lengths: Iterator[int], count: kt.Count) -> None:
    """One line of a series, at once. So the table cannot know how wide its last figures will be."""
    length = next(lengths)
    if length == 1 and b_file:
        kind = "closed tours" if request.closed else "tours, open or closed"
        kind += f" with {request.symmetry} symmetry" if request.symmetry else ""
        convention = f"{b_file}: {CONVENTIONS[b_file]}"
        say(_comment(f"{request.piece.name}: {kind}, by length up to the {request.board}; {convention}"))
    elif length == 1:
        say(_row("board", totals(count)))
    if b_file:
        say(f"{length} {digits(getattr(count, b_file))}")
    else:
        say(_row(shape_name(count.shape), (digits(total, grouped=True) for total in totals(count).values())))
    sys.stdout.flush()


def _row(board: str, figures: Iterable[str]) -> str:
    return f"{board:>8}" + "".join(f"  {figure:>22}" for figure in figures)


def of_series(counts: list[kt.Count], stop: Ending | None, b_file: str | None) -> Answer:
    """However the series ended, the terms that were finished are given. As text, they are printed already."""

    def fields() -> dict[str, Any]:
        return {"series": [count.as_json() for count in counts]} | (stop.as_json() if stop else {})

    text = [_comment(str(stop)) if b_file else str(stop)] if stop else []
    return Answer(counts, text, stop.exit_code if stop else 0, fields)


def _comment(text: str) -> str:
    """A line of a b-file, which must be ASCII: Möbius loses its dots."""
    return "# " + unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def of_estimate(request: Request, result: kt.Estimate) -> Answer:
    if isinstance(result, kt.EstimatedDistribution):
        text = [f"{heading(request)}: exactly {result.estimate:,} (directed)."]
        if result.draws:
            text.append(f"Estimates from {result.draws:,} uniform draws, with 95% intervals:")
            rows = [[str(score), *map(_rounded, tours)] for score, tours in result.distribution.items()]
            text += aligned([[result.measure, "estimate", "low", "high"], *rows])
        return Answer(result, text, prints_first=True)
    if result.populations == 0:
        line = f"Exactly {result.estimate:,} (directed)."
    else:
        middle, low, high = (f"{Decimal(value):.3e}" for value in (result.estimate, result.low, result.high))
        kind = "directed closed tours" if request.closed else "directed tours"
        line = f"About {middle} {kind}; 95% interval {low} to {high}."
    return Answer(result, [line], fields=lambda: asdict(result))


def _rounded(figure: int) -> str:
    return f"{figure:,}" if figure < 10**6 else f"{Decimal(figure):.3e}"


def plan_lines(result: kt.Forecast) -> Iterator[str]:
    units = ((31_557_600, "years"), (86_400, "days"), (3600, "hours"), (60, "minutes"), (1, "seconds"))
    scale, unit = next((scale, unit) for scale, unit in units if result.seconds >= 2 * scale or scale == 1)
    workers = getattr(result, "workers", None)
    if nodes := getattr(result, "nodes", None):
        yield "A search will count these. A forecast for this machine, which may be 5 times too low:"
        yield f"  nodes        {nodes:.2g}"
    else:
        where = f"each of {workers} workers as fast as this machine" if workers else "this machine"
        yield f"A forecast for {where}, usually good to a factor of 1.5:"
        yield f"  peak states  {result.peak_states:.2g}\n  all states   {result.all_states:.2g}"
    yield f"  memory       {format_bytes(result.memory)}\n  disk         {format_bytes(result.disk)}"
    if workers:
        yield f"  traffic      {format_bytes(asdict(result)['traffic'])} in all"
        yield f"  tasks        {asdict(result)['tasks']:,} in all"
    yield f"  time         {result.seconds / scale:,.1f} {unit}"


def of_bounds(bounds: list[kt.Bound]) -> Answer:
    text, rows = [], []
    for bound in bounds:
        size = "" if bound.value is None else digits(bound.value, grouped=True)
        size = f"{Decimal(bound.value or 0):.3e}" if len(size) > 80 else size
        text.append(f"{bound.source}: {f'at most {size} undirected tours: ' if size else ''}{bound.text}.")
        rows.append(asdict(bound) | {"value": None if bound.value is None else digits(bound.value)})
    return Answer(bounds, text, fields=lambda: {"bounds": rows})
