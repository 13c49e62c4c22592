"""The `uncrossed` command."""

from knightstour.api.inputs import read_board
from knightstour.api.output import check_destination, save, terminal_text
from knightstour.api.uncrossed import uncrossed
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
from knightstour.cli.streams import note, print_json, use_colour


def uncrossed_command(
    board: BoardArgument,
    closed: ClosedOption = False,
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
    """Find the longest path that never crosses or touches itself.

    Small boards end in a proof. On others the answer is the best found, marked as not proved: after the time
    limit, or with none after a fixed amount of work.

    \b
    Examples:
      knightstour uncrossed 8x8
      knightstour uncrossed 8x8 --closed -o loop.svg
      knightstour uncrossed 12x12 --time-limit 30
    """
    chosen = read_board(board, topology=topology)
    if output:
        check_destination(output, chosen)
    found = uncrossed(chosen, piece=piece, closed=closed, seed=seed, time_limit=time_limit)
    if output:
        save(found, output, numbers=numbers, gradient=gradient, plotter=plotter, pixels=pixels, title=title)
    if json:
        print_json(found.as_json())
        return
    if not output:
        print(terminal_text(found, use_colour()).rstrip("\n"))
    print(str(found)[0].upper() + str(found)[1:] + ".")
    if found.note:
        note(f"No proof: {found.note}.")
