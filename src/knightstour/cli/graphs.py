"""graph."""

from knightstour.api import graphs
from knightstour.cli.flags import cannot_obey
from knightstour.cli.options import JsonOption
from knightstour.cli.outputs import Outputs, output_flags
from knightstour.cli.requests import request_flags
from knightstour.cli.streams import note, print_json
from knightstour.model.request import Request


@output_flags("Save as .hcp, .col or .edges.", looks=())
@cannot_obey("clue")
@request_flags("forbid")
def graph_command(request: Request, as_json: JsonOption = False, *, outputs: Outputs) -> None:
    """Export a board's moves as a graph.

    \b
    Examples:
      knightstour graph 8x8 -o knight.hcp
      knightstour graph 5x5 --piece zebra
    """
    board = request.board
    if board.clues or board.required:
        note("A graph holds only the moves, so the board's clues and required moves are left out.")
    for file in outputs.files:
        graphs.check_graph_destination(file)
    outputs.write(lambda file: graphs.save_graph(request, file))
    if as_json:
        moves = request.graph()
        edges = moves.squares(moves.sources), moves.squares(moves.targets)
        pairs = list(zip(*map(board.json_squares, edges), strict=True))
        print_json({"squares": board.json_squares(board.squares()), "moves": pairs})
    elif not outputs:
        for line in graphs.lines_of(request, "edges"):
            print(line)
