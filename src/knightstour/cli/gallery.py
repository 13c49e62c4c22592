"""`gallery`."""

import textwrap
from dataclasses import replace
from typing import Annotated

import typer

from knightstour.api.checking import check_tour
from knightstour.api.gallery import gallery
from knightstour.api.output import terminal_text
from knightstour.cli.checking import description
from knightstour.cli.options import JsonOption
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.streams import print_json, use_colour
from knightstour.drawing.pictures import PICTURE_FORMATS
from knightstour.model.squares import shape_name
from knightstour.outcome.errors import InputError


@output_flags()
def gallery_command(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Without one, all are listed.")] = None,
    json: JsonOption = False,
    *,
    outputs: Outputs,
) -> None:
    """Tours from history, with author, date and source. A name works wherever a tour file does.

    \b
    Examples:
      knightstour gallery
      knightstour gallery beverley -o beverley.svg
      knightstour draw perec -o perec.png
    """
    if name is None:
        if outputs:
            raise InputError("-o saves one tour: give its name")
        _list(json)
        return
    entry = gallery(name)
    verdict = check_tour(entry)
    outputs.check()
    outputs.only(*PICTURE_FORMATS).save(replace(verdict.figure(), title=str(entry)))
    outputs.but(*PICTURE_FORMATS).save(entry.tour)
    if json:
        measured = {field: getattr(verdict, field) for field in ("crossings", "magic", "symmetry")}
        print_json(entry.as_json() | measured)
        return
    paragraphs = [f"{entry}: {entry.tour}.", entry.note, *description(verdict), f"Source: {entry.source}."]
    print(*(textwrap.fill(text, 100, break_on_hyphens=False) for text in paragraphs), sep="\n")
    print(f"\n{terminal_text(verdict, use_colour())}")
    if entry.verse:
        print(f"\n{entry.verse}", end="")


def _list(json: bool) -> None:
    if json:
        print_json({"tours": [entry.as_json() for entry in gallery()]})
        return
    rows = [
        (
            entry.name,
            entry.date,
            shape_name(entry.tour.shape),
            "closed" if entry.tour.closed else "open",
            entry.author,
        )
        for entry in gallery()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
