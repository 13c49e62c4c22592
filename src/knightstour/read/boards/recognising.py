"""What a file that was given as a board holds. Its content decides, and a tie is a question for the user."""

from __future__ import annotations

import itertools
import os
import re
from collections import Counter
from typing import Any, NoReturn

import numpy as np

from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.boards.headers import KEYS
from knightstour.read.boards.texts import read_board_array, read_board_text
from knightstour.read.graphs.edges import AS_ARCS, AS_EDGES, EdgeRow, edge_rows, read_edges, stated_kind
from knightstour.read.graphs.formats import EDGE_SUFFIXES, graph_format, read_graph
from knightstour.read.graphs.matrices import could_be_adjacency, matrix_draft, read_matrix
from knightstour.read.hints import Hints
from knightstour.read.posed import Posed
from knightstour.read.saved.objects import board_text, json_object, saved_board, saved_piece
from knightstour.read.saved.parts import read_parts
from knightstour.read.saved.puzzles import read_puzzles
from knightstour.read.source import Source

_BOARD_SIGNS = re.compile(r"(?i)\W*|_+|0+|-1|[xo]|true|false")
_THREE_NUMBERS = re.compile(r"(?m)^([ \t,;]*+[0-9]++){3}[ \t,;]*+$")
_AS_BOARD = Advice("For the board, give {}", "read_as", "board")
_AS_MATRIX = Advice("For an adjacency matrix, give {}", "read_as", "matrix")
_SAVED_FIELDS = {"shape", "holes", "dropped", "topology", "clues", "required", "forbidden", "piece", "closed"}


def read_boards(source: Source, hole: str | None = None, read_as: str | None = None) -> list[Posed]:
    """The board or the graph. Only a saved file of puzzles holds several."""
    if (array := source.array) is not None:
        if not (read_as or hole) and array.dtype != bool and could_be_adjacency(array):
            _ask("an adjacency matrix", _AS_MATRIX)
        return [read_board_or_matrix(array, hole, read_as)]
    source = source.one_sheet()
    found = _announced(source)
    if found and hole is not None and found[0].board.drawable:
        raise InputError(f"this file has no symbols to read as holes, and {quoted(hole)} is no square of it")
    if found and read_as not in (None, "board" if found[0].board.drawable else "edges"):
        raise InputError(f"the file says what it holds, so it cannot be read as {read_as}: {found[0].text}")
    return [posed.noted(*source.notes) for posed in found or [_unannounced(source, hole, read_as)]]


def read_board_or_matrix(array: np.ndarray[Any, Any], hole: str | None, read_as: str | None) -> Posed:
    if read_as == "matrix":
        return matrix_draft(array).posed()
    if read_as in ("edges", "arcs"):
        raise InputError(f"an array is read as a board or a matrix, not as {read_as}")
    return read_board_array(array, Hints(hole=hole))


def _announced(source: Source) -> list[Posed]:
    """One of our own files, or a graph in a standard format. Empty for anything else."""
    text = source.text
    if puzzles := read_puzzles(text):
        return puzzles
    if tours := read_parts(source):
        return [Posed(tours.board, f"the {tours.board}, from saved parts", tours.piece)]
    if (fields := json_object(text)) is None:
        format = graph_format(text)
        return [read_graph(text, format).posed()] if format else []
    match fields:
        case {"path": [str(), *_], "shape": [1, _]}:
            raise InputError("this is a tour of a graph, which does not hold the graph's edges")
        case {"nodes": list()} | {"edges": list()} | {"squares": list(), "moves": list()}:
            raise InputError("a graph in JSON is not read: save it as an edge list, GraphML, GML or DOT")
    # A field that only a text would have, such as "start" or "blocked", must not be dropped.
    others = [
        key for key in fields.keys() - _SAVED_FIELDS if key in KEYS or isinstance(fields[key], list | dict)
    ]
    if "shape" not in fields or (others and not fields.keys() & {"path", "status", "format"}):
        return []
    board = saved_board(fields)
    closed = fields.get("closed") is True and "path" not in fields  # A tour only happens to be closed.
    return [Posed(board, f"the {board}, from JSON", saved_piece(fields), closed)]


def _unannounced(source: Source, hole: str | None, read_as: str | None) -> Posed:
    """Free text: a drawn board, an edge list or a matrix."""
    text = source.text
    if (fields := json_object(text)) is not None:
        text = board_text(fields)
    if read_as == "board":
        return read_board_text(text, Hints(hole=hole))
    if read_as == "matrix":
        return matrix_draft(*read_matrix(text)).posed()
    if read_as or stated_kind(text) or os.path.splitext(source.name)[1].lower() in EDGE_SUFFIXES:
        return read_edges(text, edge_rows(text), read_as).posed()
    if hole is not None:
        return read_board_text(text, Hints(hole=hole))
    if _could_be_matrix(text):
        _ask("an adjacency matrix", _AS_MATRIX)
    return _board_or_edges(text)


def _could_be_matrix(text: str) -> bool:
    try:
        return "0" in text and could_be_adjacency(read_matrix(text)[0])
    except InputError:
        return False


def _board_or_edges(text: str) -> Posed:
    rows = edge_rows(text)
    shared = _shared_names(rows)
    if shared <= 2 or _THREE_NUMBERS.search(text):  # Those may be a label and a row of a board.
        try:
            board = read_board_text(text, Hints())
        except InputError as problem:
            if shared <= 1:  # One slip in a board repeats only one clue.
                advice = [AS_EDGES] if rows and rows[-1].is_edge else []
                raise type(problem)(problem.text, *problem.advice, *advice) from None
        else:
            return _ask("an edge list", AS_EDGES, AS_ARCS) if shared else board
    try:
        return read_edges(text, rows).posed()
    except InputError as problem:
        raise type(problem)(f"as an edge list, {problem.text}", *problem.advice, _AS_BOARD) from None


def _shared_names(rows: list[EdgeRow]) -> int:
    """How many names recur as only a graph's do. A narrow board repeats a few signs, and whole rows."""
    body = list(itertools.dropwhile(lambda row: not row.is_edge, rows))
    edges = {tuple(row.names) for row in body if row.is_edge and len(set(row.names)) == 2}
    degrees = Counter(name for edge in edges for name in edge)
    if 2 * len(edges) <= len(body) or len(degrees) < 3:
        return 0
    return sum(degree > 1 and not _BOARD_SIGNS.fullmatch(name) for name, degree in degrees.items())


def _ask(graph: str, *advice: Advice) -> NoReturn:
    raise InputError(f"the input may be a board or {graph}", _AS_BOARD, *advice)
