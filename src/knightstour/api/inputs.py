"""From what users type to model objects."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import IO, Any, Protocol

import numpy as np

from knightstour.model.board import Board, parse_shape
from knightstour.model.errors import InputError, one_of, quoted
from knightstour.model.limits import MAX_GRAPH_SQUARES
from knightstour.model.piece import KNIGHT, TRAVELLER, Piece
from knightstour.model.request import Request
from knightstour.model.rules import LOOP_SYMMETRIES, SYMMETRIES, check_moves, check_shape_rules
from knightstour.model.squares import MoveLike, SquareLike, parse_moves


class _Graph(Protocol):
    """As NetworkX has them."""

    def is_directed(self) -> bool: ...


class _Image(Protocol):
    """As Pillow has them."""

    def getbands(self) -> tuple[str, ...]: ...


BoardLike = (
    Board
    | str
    | int
    | Sequence[int]
    | os.PathLike[str]
    | np.ndarray[Any, Any]
    | IO[Any]
    | Mapping[Any, Any]
    | _Graph
    | _Image
)
PieceLike = Piece | str
SizeLike = int | str | Sequence[int]


class _Unstated(str):
    """A default that can be told from the same text given by the caller."""


DEFAULT_PIECE = _Unstated("knight")  # Unless a saved file of puzzles names another.
_SIZE_LIKE = re.compile(r"(?!-$)[-+0-9xX×*., ]{0,60}")
_MAX_NAME_LENGTH = 1024


def read_board(
    board: BoardLike, *, topology: str | None = None, size: SizeLike | None = None, hole: str | None = None
) -> Board:
    """A Board from a size (`8`, `"5x6"`, `(4, 4, 4)`), a file, the text of a board, a mask or a PIL image.

    `size` scales a picture: to that many squares on its longer side, or to that shape. `hole` names
    the symbols that are holes, split by spaces, or is "blank" or "none"; for a picture, "light" or "dark".

    >>> read_board("#..\\n...\\n..#")
    <Board: 3x3 board with 2 holes>
    """
    result, reading = describe_board(board, topology=topology, size=size, hole=hole)
    if hole is not None and isinstance(board, Board | str | int | tuple) and _plain_board(board):
        warnings.warn(f"hole= has no effect on {reading}", stacklevel=2)
    return result


def describe_board(
    board: BoardLike, *, topology: str | None = None, size: SizeLike | None = None, hole: str | None = None
) -> tuple[Board, str]:
    """The board, and how it was read. That is "" where there was nothing to interpret, as for a size."""
    reading = ""
    plain: Board | None
    board = _contents(board)
    if (graph := _graph_board(board)) is not None:
        if size is not None or hole is not None:
            raise InputError("a graph has no picture to scale and no holes to mark")
        plain, reading = graph
    elif (plain := _plain_board(board)) is None:
        plain, reading = _drawn_board(board, size, hole)
    elif size is not None:
        raise InputError("a size scales a picture, and this board is not one")
    elif hole is not None:
        reading = f"the {plain}, which has no marks to read as holes (to cut holes, draw it in a file)"
    return plain if topology is None else plain.replace(topology=topology), reading


def board_from_text(text: str, *, topology: str | None = None, hole: str | None = None) -> Board:
    """A size or a drawn board. The text is never taken for the name of a file."""
    if not isinstance(text, str):
        raise InputError(f"a board's text is a string, not {quoted(text)}")
    return read_board(text if _SIZE_LIKE.fullmatch(text) else f"{text}\n", topology=topology, hole=hole)


def names_file(text: str) -> bool:
    """Whether a string is meant as a file (or `-` for stdin), rather than being the contents of one."""
    if "\n" in text or "\r" in text or len(text) > _MAX_NAME_LENGTH or not text.strip():
        return False
    few_numbers = len(re.findall("[0-9]+", text)) < 4
    word = re.fullmatch(r"[\w.~/\\:-]*[^\W_][\w.~/\\:-]*", text) and few_numbers
    return (
        text == "-" or bool(word or re.search(r"\.[A-Za-z][A-Za-z0-9]{1,4}$", text)) or os.path.exists(text)
    )


def load_source(source: Any) -> Any:
    """The one rule for a file or a gallery name: a file of that name wins, then the gallery.

    Returns the file's bytes, the HistoricTour, or the source itself if it is not a name.
    """
    if not (isinstance(source, os.PathLike) or (isinstance(source, str) and names_file(source))):
        return source
    from knightstour.read.decoding import read_bytes
    from knightstour.special.gallery import find_historic

    name = os.fspath(source)
    return (None if os.path.isfile(name) else find_historic(name)) or read_bytes(name)


def _contents(board: Any) -> Any:
    """An open file gives way to what it holds, and the fields of a saved board or tour to their JSON."""
    if isinstance(board, Mapping) and {"shape", "piece"} <= board.keys():
        return json.dumps(board).encode()
    if hasattr(board, "read"):
        contents = board.read()
        return f"{contents}\n" if isinstance(contents, str) else contents
    return board


def graph_format(file: object) -> str | None:
    """The kind of graph file that this name stands for, if any."""
    if not isinstance(file, str | os.PathLike):
        return None
    format = os.path.splitext(file)[1][1:].lower()
    return format if format in ("hcp", "col", "edges") else None


def _graph_board(board: Any) -> tuple[Board, str] | None:
    """A graph file, a NetworkX graph, or a mapping from each node to its neighbours."""
    neighbours = board.adj if hasattr(board, "is_directed") else board
    if (format := graph_format(board)) is None and not isinstance(neighbours, Mapping):
        return None
    from knightstour.read.decoding import decode, read_bytes
    from knightstour.write.graphs import graph_from_neighbours, read_graph

    return (
        read_graph(decode(read_bytes(board)), format) if format else (graph_from_neighbours(neighbours), "")
    )


def _plain_board(board: BoardLike) -> Board | None:
    if isinstance(board, Board):
        return board
    if isinstance(board, Integral) and not isinstance(board, bool):
        return Board((int(board), int(board)))
    if isinstance(board, str):
        if shape := parse_shape(board):
            return Board(shape)
        if _SIZE_LIKE.fullmatch(board) and not os.path.exists(board):
            raise InputError(f"cannot read {quoted(board)} as a board size: write it like 8, 5x6 or 4x4x4")
        return None
    if isinstance(board, os.PathLike | bytes) or (isinstance(board, np.ndarray) and board.ndim > 1):
        return None
    if isinstance(board, Sequence) and board and isinstance(board[0], Sequence | np.ndarray):
        return None
    if hasattr(board, "getbands"):  # A PIL image.
        return None
    return Board(board)  # type: ignore[arg-type]


def _drawn_board(board: Any, size: SizeLike | None, hole: str | None) -> tuple[Board, str]:
    # The readers load only here, so that a plain size starts fast.
    from knightstour.read.boards import BoardReading, read_board_array, read_board_file
    from knightstour.read.decoding import read_bytes
    from knightstour.read.hints import Hints
    from knightstour.read.images import is_picture, read_image
    from knightstour.write.saved_puzzles import describe_saved, read_puzzles

    if isinstance(board, os.PathLike) or (isinstance(board, str) and names_file(board)):
        board = read_bytes(board)
    if is_picture(board):
        reading: BoardReading = read_image(board, _picture_size(size), hole)
    elif size is not None:
        raise InputError("a size scales a picture, and this board is not one")
    elif isinstance(board, str | bytes) and (saved := read_puzzles(board)):
        reading = BoardReading(saved[0].board, describe_saved(saved, 1))
    elif isinstance(board, str | bytes):
        reading = read_board_file(board, Hints(hole=hole))
    elif all(isinstance(row, str) for row in board):
        reading = read_board_file("\n".join(board), Hints(hole=hole))
    else:
        try:
            array = np.asarray(board)
        except ValueError:
            raise InputError("the rows of the board differ in length") from None
        reading = read_board_array(array, Hints(hole=hole))
    return reading.board, reading.text


def _picture_size(size: SizeLike | None) -> int | tuple[int, ...] | None:
    if isinstance(size, str) and (shape := parse_shape(size)):
        size = shape[0] if size.strip().isdigit() else shape
    if isinstance(size, Sequence) and not isinstance(size, str) and len(size) == 2:
        return tuple(whole_number(side, "a side of the size", 1, MAX_GRAPH_SQUARES) for side in size)
    if isinstance(size, str | Sequence):
        raise InputError(f"cannot read {quoted(size)} as the size of a picture: write it like 40 or 30x40")
    return None if size is None else whole_number(size, "the size", 1, MAX_GRAPH_SQUARES)


def make_request(
    board: BoardLike,
    *,
    piece: PieceLike = DEFAULT_PIECE,
    topology: str | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    path: Any = None,
    played: Sequence[SquareLike] = (),
    require: Iterable[MoveLike] = (),
    forbid: Iterable[MoveLike] = (),
    symmetry: str | None = None,
    halves: bool = False,
) -> Request:
    """The request, with the ends, the squares played so far and the moves added to the board's own rules.

    Those squares are `played`, or are read from `path`, which may be text or a file.
    """
    piece, closed = with_saved_rules(board, piece, closed)
    board = read_board(board, topology=topology)
    if path is not None and not (isinstance(path, tuple | str) and len(path) == 0):
        from knightstour.api.checking import played_squares

        played = played_squares(path, board, piece)
    if len(played) > board.size:
        raise InputError(f"the path has {len(played):,} steps, and the board has {board.size:,} squares")
    clues = dict(board.clues)
    for step, given in [(1, start), (board.size, end), *enumerate(played, 1)]:
        if given is not None and clues.setdefault(step, square := board.square(given)) != square:
            raise InputError(f"step {step} cannot be both {board.name(clues[step])} and {board.name(square)}")
    required = board.required + parse_moves(() if require is None else require, board.square)
    forbidden = board.forbidden + parse_moves(() if forbid is None else forbid, board.square)
    board = board.replace(clues=clues, required=required, forbidden=forbidden)
    mover = piece_on(board, piece)
    check_moves(board, mover)
    if symmetry is not None:
        symmetry = one_of(symmetry, "symmetry", SYMMETRIES)
    request = Request(board, mover, bool(closed) or symmetry in LOOP_SYMMETRIES, symmetry, bool(halves))
    check_shape_rules(request)
    return request


def with_saved_rules(board: BoardLike, piece: PieceLike, closed: bool) -> tuple[PieceLike, bool]:
    """A saved file of puzzles brings its piece, unless the user chose one, and whether the tour closes."""
    if not (isinstance(board, str | os.PathLike) and os.path.isfile(board)):
        return piece, closed
    from knightstour.read.decoding import read_bytes
    from knightstour.write.saved_puzzles import read_puzzles

    if graph_format(board) or not (saved := read_puzzles(read_bytes(board))):
        return piece, closed
    return saved[0].piece if piece is DEFAULT_PIECE else piece, closed or saved[0].closed


def piece_on(board: Board, piece: PieceLike) -> Piece:
    """The piece. On a graph there is none to choose."""
    if board.drawable:
        return Piece.parse(piece)
    if Piece.parse(piece) not in (KNIGHT, TRAVELLER):
        raise InputError("a graph lists its own moves, so it has no piece to choose")
    return TRAVELLER


def several(value: Any, name: str) -> list[Any]:
    """An argument that is a list of things."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise InputError(f"{name} must be a list, not {quoted(value)}")
    return list(value)


def whole_number(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """Check an argument such as a seed, a limit or a number of trials."""
    if not isinstance(value, Integral) or int(value) < least or (most is not None and int(value) > most):
        span = f"of at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a whole number {span}, not {quoted(value)}")
    return int(value)
