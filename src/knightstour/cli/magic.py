"""The `magic` command."""

from typing import Annotated

import typer

from knightstour.api.inputs import read_board
from knightstour.api.magic import magic
from knightstour.api.output import check_destination, save, terminal_text
from knightstour.cli.options import (
    BoardArgument,
    ClosedOption,
    JsonOption,
    OutputOption,
    PieceOption,
    SeedOption,
    TimeLimitOption,
    TopologyOption,
)
from knightstour.cli.pictures import GradientOption, NumbersOption, PixelsOption, PlotterOption, TitleOption
from knightstour.cli.streams import print_json, use_colour
from knightstour.model.errors import NoTour, Undecided

FullOption = Annotated[bool, typer.Option("--full", help="Both diagonals must have the same sum too.")]
LimitOption = Annotated[int | None, typer.Option("--limit", metavar="N", help="Stop at this many tours.")]


def magic_command(
    board: BoardArgument,
    closed: ClosedOption = False,
    full: FullOption = False,
    limit: LimitOption = None,
    piece: PieceOption = "knight",
    topology: TopologyOption = None,
    seed: SeedOption = None,
    time_limit: TimeLimitOption = None,
    output: OutputOption = None,
    numbers: NumbersOption = None,
    gradient: GradientOption = True,
    plotter: PlotterOption = False,
    pixels: PixelsOption = None,
    title: TitleOption = None,
    json: JsonOption = False,
) -> None:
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
    chosen = read_board(board, topology=topology)
    if output:
        check_destination(output, chosen)
    try:
        found = magic(
            chosen, piece=piece, closed=closed, full=full, limit=limit, seed=seed, time_limit=time_limit
        )
    except (NoTour, Undecided) as stop:
        if not json:
            raise
        status, code = ("impossible", 1) if isinstance(stop, NoTour) else ("undecided", 3)
        print_json({"status": status, "reason": stop.reason.as_json(), "tours": []})
        raise typer.Exit(code) from None
    if output:
        save(found, output, numbers=numbers, gradient=gradient, plotter=plotter, pixels=pixels, title=title)
    if json:
        print_json(found.as_json())
        return
    for figure in map(found.figure, range(len(found))):
        grid = terminal_text(figure, use_colour()).rstrip("\n")
        print(f"{figure.title}\n{grid}\n{figure.caption}\n")
    print(f"{found}.")
