"""What a file that was given as a board holds. Its content decides, and a tie is a question for the user."""

from __future__ import annotations

import os
import re
from collections import Counter
from typing import Any, NoReturn

import numpy as np

from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, quoted
from knightstour.read.boards.texts import read_board_array, read_board_text
from knightstour.read.graphs.drafts import Draft
from knightstour.read.graphs.edges import read_edges, stated_kind
from knightstour.read.graphs.formats import EDGE_SUFFIXES, graph_format, read_graph
from knightstour.read.graphs.matrices import could_be_adjacency, matrix_draft, read_matrix
from knightstour.read.hints import Hints
from knightstour.read.posed import Posed
from knightstour.read.saved.parts import read_parts
from knightstour.read.saved.puzzles import read_puzzles
from knightstour.read.saved.tours import (
    NPY_SIGNATURE,
    body_text,
    json_object,
    read_npy,
    saved_board,
    saved_piece,
)
from knightstour.read.source import Source

_BOARD_SIGNS = re.compile(r"(?i)\W*|_+|0+|-1|[xo]|true|false")
_THREE_NUMBERS = re.compile(r"(?m)^([ \t,;]*+[0-9]++){3}[ \t,;]*+$")
_AS_BOARD = Advice("For the board, give {}", "read_as", "board")
_AS_MATRIX = Advice("For an adjacency matrix, give {}", "read_as", "matrix")
_AS_EDGES = Advice("For an edge list, give {}", "read_as", "edges")
_AS_ARCS = Advice("If its edges are one-way, give {}", "read_as", "arcs")


def read_boards(source: Source, hole: str | None = None, read_as: str | None = None) -> list[Posed]:
    """The board or the graph. Only a saved file of puzzles holds several."""
    if isinstance(source.data, bytes) and source.data.startswith(NPY_SIGNATURE):
        array = read_npy(source.data)
        if not (read_as or hole) and array.dtype != bool and could_be_adjacency(array):
            _ask("an adjacency matrix", _AS_MATRIX)
        return [read_array(array, hole, read_as)]
    source = source.one_sheet()
    found = _announced(source)
    if found and hole is not None and found[0].board.drawable:
        raise InputError(f"this file has no symbols to read as holes, and {quoted(hole)} is no square of it")
    if found and read_as not in (None, "board" if found[0].board.drawable else "edges"):
        raise InputError(f"the file says what it holds, so it cannot be read as {read_as}: {found[0].text}")
    return [posed.noted(*source.notes) for posed in found or [_unannounced(source, hole, read_as)]]


def read_array(array: np.ndarray[Any, Any], hole: str | None, read_as: str | None) -> Posed:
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
        case {"nodes": list()} | {"squares": list(), "moves": list()}:
            raise InputError("a graph in JSON is not read: save it as an edge list, GraphML, GML or DOT")
    if "shape" not in fields:
        return []
    board = saved_board(fields, None)
    closed = fields.get("closed") is True and "path" not in fields  # A tour only happens to be closed.
    return [Posed(board, f"the {board}, from JSON", saved_piece(fields), closed)]


def _unannounced(source: Source, hole: str | None, read_as: str | None) -> Posed:
    """Free text: a drawn board, an edge list or a matrix."""
    text = source.text
    if (fields := json_object(text)) is not None:
        text = Source(body_text(fields)).text
    if read_as == "board":
        return read_board_text(text, Hints(hole=hole))
    if read_as == "matrix":
        return matrix_draft(*read_matrix(text)).posed()
    if read_as or stated_kind(text) or os.path.splitext(source.name)[1].lower() in EDGE_SUFFIXES:
        return read_edges(text, read_as).posed()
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
    try:
        draft = read_edges(text)
    except InputError as problem:
        if _lists_pairs(text):
            raise InputError(f"as an edge list, {problem.text}", *problem.advice, _AS_BOARD) from None
        return read_board_text(text, Hints())
    shared = _shared_vertices(draft)
    if shared > 2 and not _THREE_NUMBERS.search(text):  # Those may be a label and a row of a board.
        return draft.posed()
    try:
        board = read_board_text(text, Hints())
    except InputError as problem:
        if shared > 1:  # One slip in a board repeats only one clue.
            return draft.posed()
        raise type(problem)(problem.text, *problem.advice, _AS_EDGES) from None
    if shared:
        _ask("an edge list", _AS_EDGES, _AS_ARCS)
    return board


def _shared_vertices(draft: Draft) -> int:
    """How many names recur as only a graph's do. A narrow board repeats a few signs, and whole rows."""
    edges = {(one, other) for one, other, _ in draft.edges if one != other}
    if 2 * len(edges) <= len(draft.edges) or len(draft.names) < 3:
        return 0
    degrees = Counter(vertex for edge in edges for vertex in edge)
    names = [name for name, vertex in draft.names.items() if degrees[vertex] > 1]
    return sum(not _BOARD_SIGNS.fullmatch(str(name)) for name in names)


def _lists_pairs(text: str) -> bool:
    """Whether most lines are edges of a graph, though some line is not."""
    pairs = re.findall(r"(?m)^[ \t]*+(\w++)[ \t,;]++(\w++)(?:[ \t,;]++[0-9.]++)?[ \t]*+$", text[:20_000])
    draft = Draft("")
    for one, other in pairs:
        draft.join(one, other, False)
    return 2 * len(pairs) > text[:20_000].count("\n") and _shared_vertices(draft) > 1


def _ask(graph: str, *advice: Advice) -> NoReturn:
    raise InputError(f"the input may be a board or {graph}", _AS_BOARD, *advice)
