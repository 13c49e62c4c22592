"""A board's move graph, for other programs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import IO, Any, Unpack

from knightstour.api.inputs import BoardLike, make_request
from knightstour.api.keywords import PieceKeywords, takes
from knightstour.api.results import Document
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike
from knightstour.outcome.errors import InputError
from knightstour.runtime.machine import require_memory
from knightstour.write.graphs import GRAPH_FORMATS, graph_lines


class Neighbours(dict[Any, list[Any]], Document):
    """For each square, the squares that are one move from it. It is saved as .hcp, .col or .edges."""

    formats = GRAPH_FORMATS

    def __init__(self, request: Request) -> None:
        board, moves = request.board, request.graph()
        self._board, self._piece, self._moves = board, request.piece, moves
        require_memory(300 * len(moves) + 50 * len(moves.targets), f"the graph of the {board}")
        squares = list(map(board.public, board.squares().tolist()))
        for square, near in zip(squares, moves.lists(), strict=True):
            self[square] = [squares[other] for other in sorted(near)]

    def as_json(self) -> dict[str, Any]:
        board, moves = self._board, self._moves
        ends = moves.squares(moves.sources), moves.squares(moves.targets)
        pairs = list(zip(*map(board.json_squares, ends), strict=True))
        return {"squares": board.json_squares(board.squares()), "moves": pairs}

    def lines(self, format: str = "edges") -> Iterator[str]:
        """The lines of its file."""
        title = f"The {self._piece}'s moves on the {self._board}" if self._board.drawable else "A graph"
        return graph_lines(self._board, self._moves, title, format)

    def _write(self, format: str, stream: IO[bytes]) -> None:
        stream.writelines(f"{line}\n".encode() for line in self.lines(format))


@takes(PieceKeywords)
def graph(
    board: BoardLike,
    *,
    forbid: Iterable[MoveLike] = (),
    **rules: Unpack[PieceKeywords],
) -> Neighbours:
    """For each square, the squares that are one move from it. `networkx.Graph` accepts this.

    >>> graph("3x4")[0, 0]
    [(1, 2), (2, 1)]
    """
    if rules.get("clues"):
        raise InputError("a graph holds only the moves, so it cannot take clues")
    return Neighbours(make_request(board, forbid=forbid, **rules))
