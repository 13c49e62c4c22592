"""`draw`."""

from typing import Annotated, Any

from typer import Argument, Exit

from knightstour.api.inputs import BoardKeywords
from knightstour.cli.options import JsonOption, TopologyOption
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.pictures import BOOK_LOOKS, PATH_LOOKS
from knightstour.cli.reading import (
    CountFromOption,
    LabelsOption,
    LayoutOption,
    TourBoardOption,
    TourPieceOption,
    board_argument,
    board_flags,
)
from knightstour.cli.streams import note, print_json
from knightstour.outcome.advice import as_flag


@output_flags("An .svg, .pdf, .png or .gif file.", PATH_LOOKS + BOOK_LOOKS, required=True)
@board_flags
def draw_command(
    source: Annotated[
        str,
        Argument(metavar="FILE", help="A tour (- for stdin), a gallery name, or a board for its move graph."),
    ],
    board: TourBoardOption = None,
    piece: TourPieceOption = None,
    topology: TopologyOption = None,
    layout: LayoutOption = None,
    count_from: CountFromOption = None,
    labels: LabelsOption = None,
    json: JsonOption = False,
    *,
    on_board: BoardKeywords,
    outputs: Outputs,
) -> None:
    """Draw a saved or pasted tour, saved puzzles, or a piece's moves on a board.

    A wrong tour is drawn with its mistakes in red, and the exit code is then 1.

    \b
    Examples:
      knightstour draw tour.txt -o tour.png
      knightstour draw tour.json --plotter --width 120mm -o pen.svg
      knightstour draw tour.json --tone photo.jpg --paper a4 -o portrait.pdf
      knightstour draw beverley -o beverley.gif
      knightstour draw 8x8 --piece zebra -o moves.svg
    """
    from knightstour.api.drawables import read_drawable
    from knightstour.api.output import check_picture_destination

    for file, style in outputs.each:
        check_picture_destination(file, **style)
    reading: dict[str, Any] = {"layout": layout, "count_from": count_from, "labels": labels}
    if board is not None:
        reading["board"] = board_argument(board, topology, on_board | {"encoding": None})
        on_board = {"encoding": on_board["encoding"]}
    drawable = read_drawable(
        source, piece=piece, topology=topology, naming=as_flag, on_board=on_board, **reading
    )
    outputs.save(drawable.thing)
    if json:
        valid = {} if drawable.fault is None else {"valid": not drawable.fault}
        files = list(map(str, outputs.files))
        print_json({"file": files[0], "files": files, "shape": drawable.board.shape, **valid})
    if drawable.reading:
        note(f"Read as {drawable.reading}.")
    if drawable.fault:
        note(f"The tour is {drawable.fault}.")
    raise Exit(1 if drawable.fault else 0)
