"""compare, gallery and uncrossed."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from typing import Any, cast

import knightstour as kt
from knightstour.api.outcomes import EXIT_INTERRUPTED
from knightstour.api.results import aligned
from knightstour.cli.answers import Answer, Note, Outputs, drawn_or_stored, grid, until_stopped
from knightstour.cli.checking import description
from knightstour.cli.commands import command
from knightstour.cli.flags import NO_CLUES, SHARED_FLAGS, Flag, argument, output_flags, seconds, switch
from knightstour.model.request import Request
from knightstour.model.squares import shape_name
from knightstour.outcome.words import sentence

_ONLY_FLAT = replace(SHARED_FLAGS["topology"], is_hidden=True)  # The search refuses any other.


@command(
    "compare",
    boards=argument("BOARD...", "Sizes, files, or ranges of square boards: 6..20, or 10..100:10.", list[str]),
    methods=Flag(
        list[str],
        "M",
        "backtracking, warnsdorff, neural, blocks or auto. Repeatable; the default is the first four.",
        ("--method",),
    ),
    trials=Flag(int, "N", "Runs of each method on each board."),
    tie_break=Flag(
        list[str], "RULE", "For warnsdorff: random (the default), order, pohl or centre. Repeatable."
    ),
    time_limit=seconds("For each trial. Default: 0.25, more on large boards."),
    **output_flags("Save a chart (.svg, .png, .pdf) or a table (.txt, .csv, .json).", looks=()),
)
def compare_command(boards: list[str], outputs: Outputs, **keywords: Any) -> Answer:
    """Run the classic methods side by side: success rate, work and time.

    \b
    Examples:
      knightstour compare 8x8
      knightstour compare 76x76 --method warnsdorff --trials 400
      knightstour compare 6..20:2 --closed -o chart.svg
    """
    outputs.check_for(kt.Comparison)
    table, stop = until_stopped(lambda: kt.compare(*boards, **keywords))
    if stop is None:
        return Answer(table, [str(table)])
    notes = [f"The table is not complete: {stop.reason.text}."]
    return Answer(table, [str(table)], stop.exit_code, lambda: table.as_json() | stop.as_json(), notes=notes)


@command(
    "gallery",
    name=argument("[NAME]", "Without one, all are listed."),
    catalogue=switch("List the magic tours of the 8x8 board instead."),
    **output_flags(),
)
def gallery_command(outputs: Outputs, name: str | None = None, **keywords: Any) -> Answer:
    """Tours from history, with author, date and source. A name works wherever a tour file does.

    \b
    Examples:
      knightstour gallery
      knightstour gallery beverley -o beverley.svg
      knightstour draw perec -o perec.png
    """
    if name is None:
        outputs.allow((), "-o saves one tour: give its name")
        entries = kt.gallery(**keywords)
        table = aligned(list(map(_row, entries)), left=5)
        return Answer(entries, table, fields=lambda: {"tours": [entry.as_json() for entry in entries]})
    entry = kt.gallery(name, **keywords)
    outputs.check()
    verdict = cast("kt.Verdict", kt.verify(entry))
    paragraphs = [f"{entry}: {entry.tour}.", entry.note, *description(verdict), f"Source: {entry.source}."]
    text = [textwrap.fill(paragraph, 100, break_on_hyphens=False) for paragraph in paragraphs]
    text += ["", grid(verdict), *(["", entry.verse.removesuffix("\n")] if entry.verse else [])]
    measured = {field: getattr(verdict, field) for field in ("crossings", "magic", "symmetry")}
    saved = drawn_or_stored(replace(verdict.figure(), title=str(entry)), entry.tour)
    return Answer(entry, text, fields=lambda: entry.as_json() | measured, saved=saved)


def _row(entry: kt.HistoricTour) -> list[str]:
    kind = "closed" if entry.tour.closed else "open"
    return [entry.name, entry.date, shape_name(entry.tour.shape), kind, entry.author]


@command("uncrossed", clues=NO_CLUES, topology=_ONLY_FLAT, **output_flags())
def uncrossed_command(request: Request, outputs: Outputs, **keywords: Any) -> Answer:
    """Find the longest path that never crosses or touches itself.

    Small boards end in a proof. On others the answer is the best found, marked as not proved: after the time
    limit, or with none after a fixed amount of work.

    \b
    Examples:
      knightstour uncrossed 8x8
      knightstour uncrossed 8x8 --closed -o loop.svg
      knightstour uncrossed 12x12 --time-limit 30
    """
    outputs.check(request.board)
    found = kt.uncrossed(request, **keywords)
    text = [] if outputs else [grid(found).rstrip("\n")]
    text += [f"{sentence(str(found))}.", *([Note(f"No proof: {found.note}.")] if found.note else [])]
    return Answer(found, text, EXIT_INTERRUPTED if found.interrupted else 0)
