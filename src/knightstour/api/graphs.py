"""A board's move graph, for other programs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

from knightstour.api.inputs import DEFAULT_PIECE, BoardKeywords, BoardLike, PieceLike, make_request
from knightstour.model.board import TopologyName
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike
from knightstour.outcome.errors import InputError
from knightstour.runtime.machine import require_memory
from knightstour.write.destination import check_writable, whole_file
from knightstour.write.graphs import GRAPH_FORMATS, graph_lines


def graph(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: TopologyName | None = None,
    forbid: Iterable[MoveLike] = (),
    **on_board: Unpack[BoardKeywords],
) -> dict[Any, list[Any]]:
    """For each square, the squares that are one move from it. `networkx.Graph` accepts this.

    >>> graph("3x4")[0, 0]
    [(1, 2), (2, 1)]
    """
    if on_board.get("clues"):
        raise InputError("a graph holds only the moves, so it cannot take clues")
    request = make_request(board, piece=piece, topology=topology, forbid=forbid, **on_board)
    moves = request.graph()
    require_memory(300 * len(moves) + 50 * len(moves.targets), f"the graph of the {request.board}")
    squares = list(map(request.board.public, request.board.squares().tolist()))
    return {
        squares[vertex]: [squares[other] for other in sorted(near)]
        for vertex, near in enumerate(moves.lists())
    }


def lines_of(request: Request, format: str) -> Iterable[str]:
    title = f"The {request.piece}'s moves on the {request.board}" if request.board.drawable else "A graph"
    return graph_lines(request.board, request.graph(), title, format)


def check_graph_destination(file: Path) -> str:
    if (format := file.suffix[1:].lower()) not in GRAPH_FORMATS:
        raise InputError(f"cannot write a graph to {file}: its extension is .hcp, .col or .edges")
    check_writable(file)
    return format


def save_graph(request: Request, file: Path) -> None:
    lines = lines_of(request, check_graph_destination(file))
    with whole_file(file) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)
