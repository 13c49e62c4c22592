"""A board's moves as a graph file: TSPLIB's .hcp, DIMACS's .col, or .edges, which has two names a line."""

from collections.abc import Iterator

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph
from knightstour.outcome.errors import InputError

GRAPH_FORMATS = ("hcp", "col", "edges")


def graph_lines(board: Board, graph: MoveGraph, title: str, format: str) -> Iterator[str]:
    """The lines of the file. In .hcp and .col the squares are numbered from 1, in reading order."""
    if format == "edges":
        yield f"# {title}"
        yield from _named_edges(board, graph)
        return
    if graph.one_way:
        raise InputError(f"a .{format} file cannot hold one-way moves: use .edges")
    edges = (graph.edges() + 1).tolist()
    if format == "col":
        yield from (f"c {title}", f"p edge {len(graph)} {len(edges)}")
        yield from (f"e {one} {other}" for one, other in edges)
    else:
        yield from ("NAME : knightstour", f"COMMENT : {title}", "TYPE : HCP", f"DIMENSION : {len(graph)}")
        yield from ("EDGE_DATA_FORMAT : EDGE_LIST", "EDGE_DATA_SECTION")
        yield from (f"{one} {other}" for one, other in edges)
        yield from ("-1", "EOF")


def _named_edges(board: Board, graph: MoveGraph) -> Iterator[str]:
    """As NetworkX reads them: a name has no space and no #, and only a comment tells the direction."""
    names = [board.name(square).replace(", ", ",") for square in board.squares().tolist()]
    names = ["_".join(name.replace("#", " ").split()) for name in names]
    if len(set(names)) < len(names):
        raise InputError("without their spaces some names are the same: use .hcp or .col, which number them")
    yield "# Directed: each line is a one-way move" if graph.one_way else "# Undirected"
    for one, other in zip(graph.sources.tolist(), graph.targets.tolist(), strict=True):
        if graph.one_way or one < other:
            yield f"{names[one]} {names[other]}"
    for lonely in np.flatnonzero(graph.undirected().degrees == 0).tolist():
        yield f"{names[lonely]} {names[lonely]}"  # A self-loop, only so that the square is not lost.
