"""`compare`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from knightstour.api.inputs import DEFAULT_PIECE, make_request, with_saved_rules
from knightstour.cli.options import (
    ClosedOption,
    JsonOption,
    PieceOption,
    SeedOption,
    StartOption,
    TopologyOption,
)
from knightstour.cli.reading import HoleOption, SizeOption, board_argument
from knightstour.cli.streams import note, print_json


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
    size: SizeOption = None,
    hole: HoleOption = None,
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
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Save a chart (.svg, .png, .pdf) or a table (.txt, .csv, .json).",
        ),
    ] = None,
    json: JsonOption = False,
) -> None:
    """Run the classic methods side by side: success rate, work and time.

    \b
    Examples:
      knightstour compare 8x8
      knightstour compare 76x76 --method warnsdorff --trials 400
      knightstour compare 6..20:2 --closed -o chart.svg
    """
    from knightstour.api.classic import check_comparison_destination, compare_requests, expanded_boards

    if output:
        check_comparison_destination(output)
    requests = []
    for given in map(str, expanded_boards(boards)):
        mover, closes = with_saved_rules(given, piece or DEFAULT_PIECE, closed)
        board = board_argument(given, topology, size, hole)
        requests.append(make_request(board, piece=mover, closed=closes, start=start))
    comparison = compare_requests(requests, methods, trials, seed, time_limit, tie_break, merge_loops)
    if output:
        comparison.save(output)
        note(f"Saved {output}.")
    if json:
        print_json(comparison.as_json())
    else:
        print(comparison)
