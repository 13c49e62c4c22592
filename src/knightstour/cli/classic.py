"""`compare`."""

from typing import Annotated

from typer import Argument, Exit, Option

from knightstour.api.inputs import BoardKeywords, make_request
from knightstour.cli.options import (
    ClosedOption,
    JsonOption,
    PieceOption,
    SeedOption,
    StartOption,
    TopologyOption,
)
from knightstour.cli.outputs import Outputs, output_flags, until_stopped
from knightstour.cli.reading import board_argument, board_flags
from knightstour.cli.streams import note, print_json


@output_flags("Save a chart (.svg, .png, .pdf) or a table (.txt, .csv, .json).", looks=())
@board_flags
def compare_command(
    boards: Annotated[
        list[str],
        Argument(metavar="BOARD...", help="Sizes, files, or ranges of square boards: 6..20, or 10..100:10."),
    ],
    methods: Annotated[
        list[str] | None,
        Option(
            "--method",
            metavar="M",
            help="backtracking, warnsdorff, neural, blocks or auto. Repeat it for several; the default is "
            "the first four.",
        ),
    ] = None,
    trials: Annotated[int, Option("--trials", metavar="N", help="Runs of each method on each board.")] = 20,
    closed: ClosedOption = False,
    start: StartOption = None,
    piece: PieceOption = "",
    topology: TopologyOption = None,
    tie_break: Annotated[
        list[str] | None,
        Option(
            "--tie-break",
            metavar="RULE",
            help="For warnsdorff: random (the default), order, pohl or centre. Repeat it for several.",
        ),
    ] = None,
    merge_loops: Annotated[
        bool, Option("--merge-loops", help="For neural: join its loops into one.")
    ] = False,
    seed: SeedOption = None,
    time_limit: Annotated[
        float | None,
        Option(
            "--time-limit", metavar="SECONDS", help="For each trial. Default: 0.25, more on large boards."
        ),
    ] = None,
    json: JsonOption = False,
    *,
    on_board: BoardKeywords,
    outputs: Outputs,
) -> None:
    """Run the classic methods side by side: success rate, work and time.

    \b
    Examples:
      knightstour compare 8x8
      knightstour compare 76x76 --method warnsdorff --trials 400
      knightstour compare 6..20:2 --closed -o chart.svg
    """
    from knightstour.api.classic import (
        check_comparison_destination,
        comparison_of,
        expanded_boards,
        scores_of,
    )

    for file in outputs.files:
        check_comparison_destination(file)
    posed = [board_argument(str(board), topology, on_board) for board in expanded_boards(boards)]
    requests = [make_request(board, piece=piece or None, closed=closed, start=start) for board in posed]
    rows = scores_of(requests, methods, trials, seed, time_limit, tie_break, merge_loops)
    scores, stop = until_stopped(rows)
    comparison = comparison_of(requests[0], scores)
    outputs.write(comparison.save, cut_short=stop is not None)
    if json:
        print_json(comparison.as_json() | (stop.as_json() if stop else {}))
    else:
        print(comparison)
    if stop:
        note(f"The table is not complete: {stop.reason.text}.")
        raise Exit(stop.exit_code)
