"""`draw`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from knightstour.cli.options import JsonOption, TopologyOption
from knightstour.cli.pictures import StyleKeywords, book_flags
from knightstour.cli.reading import (
    CountFromOption,
    HoleOption,
    LabelsOption,
    LayoutOption,
    SizeOption,
    TourBoardOption,
    TourPieceOption,
    board_argument,
)
from knightstour.cli.streams import note, print_json
from knightstour.model.advice import as_flag


@book_flags
def draw_command(
    source: Annotated[
        str,
        Argument(metavar="FILE", help="A tour (- for stdin), a gallery name, or a board for its move graph."),
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="PICTURE", help="An .svg, .pdf, .png or .gif file.")
    ],
    board: TourBoardOption = None,
    piece: TourPieceOption = None,
    topology: TopologyOption = None,
    layout: LayoutOption = None,
    count_from: CountFromOption = None,
    hole: HoleOption = None,
    labels: LabelsOption = None,
    size: SizeOption = None,
    json: JsonOption = False,
    *,
    style: StyleKeywords,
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
    from knightstour.api.drawables import draw, read_drawable
    from knightstour.api.output import check_picture_destination

    check_picture_destination(output, **style)
    reading: dict[str, Any] = {"layout": layout, "count_from": count_from, "labels": labels}
    if board is None:
        reading |= {"size": size, "hole": hole}
    else:
        reading["board"] = board_argument(board, topology, size, hole)
    drawable = read_drawable(source, piece=piece, topology=topology, naming=as_flag, **reading)
    draw(drawable.thing, output, **style)
    if json:
        valid = {} if drawable.fault is None else {"valid": not drawable.fault}
        print_json({"file": str(output), "shape": drawable.board.shape, **valid})
    if drawable.reading:
        note(f"Read as {drawable.reading}.")
    if drawable.fault:
        note(f"The tour is {drawable.fault}.")
    note(f"Saved {output}.")
    raise Exit(1 if drawable.fault else 0)
