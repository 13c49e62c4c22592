"""From what users type to model objects."""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from numbers import Integral
from typing import IO, Any, Protocol, Unpack

import numpy as np

from knightstour.api.keywords import BoardKeywords, PieceLike, SizeLike, takes
from knightstour.check.rules import LOOP_SYMMETRIES, SYMMETRIES, check_moves, check_shape_rules
from knightstour.model.board import Board, parse_shape
from knightstour.model.limits import MAX_GRAPH_SQUARES
from knightstour.model.piece import KNIGHT, TRAVELLER, Piece
from knightstour.model.request import Request
from knightstour.model.squares import MoveLike, SquareLike, is_square_name, parse_moves
from knightstour.outcome.advice import Advice
from knightstour.outcome.errors import InputError, one_of, quoted
from knightstour.read.posed import Posed
from knightstour.read.source import Source, as_json_source, is_loadable, load
from knightstour.runtime.arrays import Mask
from knightstour.runtime.context import holding


class _NetworkXGraph(Protocol):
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
    | _NetworkXGraph
    | _Image
    | Source
    | Posed
    | Request
)


_SIZE_LIKE = re.compile(r"(?!-$)[-+0-9xX×*., ]{0,60}")
_THICKEST = 8
_TYPE_SQUARES = 22  # The height of type, for each square of the piece's reach.
READ_AS = ("board", "edges", "arcs", "matrix")
_reading_listener: ContextVar[Callable[[Posed], None] | None] = ContextVar("readings", default=None)
_USES = {
    "size": "{} scales a picture",
    "thicken": "{} widens the strokes of a picture",
    "hole": "{} takes squares such as c3, or the symbols of a drawn board",
    "read_as": "{} says what a text file holds",
    "encoding": "{} is for a text file",
}


@takes(BoardKeywords)
def read_board(board: BoardLike, **on_board: Unpack[BoardKeywords]) -> Board:
    """A Board from a size (`8`, `"5x6"`, `(4, 4, 4)`), a file, the text of a board, a mask or a PIL image.

    `holes` cuts squares, and `clues` maps steps to squares. `size` scales a picture: to that many squares on
    its longer side, or to that shape. `hole` names the symbols that are holes, split by spaces, or is "blank"
    or "none"; for a picture, "light" or "dark". `read_as` is "board", "edges", "arcs" or "matrix", for text
    that may be either. `encoding` overrules the detected one. Any function that takes a board takes these.

    >>> read_board("#..\\n...\\n...", holes=["c1"])
    <Board: 3x3 board with 2 holes>
    """
    return pose(board, **on_board).board


def board_readings(listener: Callable[[Posed], None]) -> AbstractContextManager[None]:
    """Within the block, the listener is told how each board was read, if there was anything to interpret."""
    return holding(_reading_listener, listener)


def pose(
    board: BoardLike,
    *,
    topology: str | None = None,
    number: int | None = None,
    holes: Mask | Iterable[SquareLike] | None = None,
    clues: Mapping[int, SquareLike] | Iterable[str] | None = None,
    size: SizeLike | None = None,
    hole: str | None = None,
    read_as: str | None = None,
    encoding: str | None = None,
    thicken: int | None = None,
) -> Posed:
    """The board, with any piece and rules that were saved with it. `number` picks one of a file's puzzles."""
    squares, symbols = split_hole(hole)
    if read_as is not None:
        one_of(read_as, "way to read a file", READ_AS)
    found = _read(board, symbols, read_as, encoding, size=size, thicken=thicken)
    number = 1 if number is None else whole_number(number, "the number of the puzzle", 1, len(found))
    posed = found[number - 1]
    if posed.text and posed is not board and (listener := _reading_listener.get()):
        listener(posed)
    result = posed.board if topology is None else posed.board.replace(topology=topology)
    if not result.drawable:
        squares += (symbols or "").split()  # A graph has no symbols, and a vertex may have any name.
    result = _with_holes(_with_holes(result, squares), holes)
    return replace(posed, board=_with_clues(result, _steps_and_squares(clues)) if clues else result)


def split_hole(hole: str | None) -> tuple[list[str], str | None]:
    """The squares that `hole` names, and its other words, which are symbols."""
    if not isinstance(hole, str | None):
        raise InputError(f"hole= is text, not {quoted(hole)}: give a list of squares as holes=")
    words = re.sub(r"(?<=[0-9]),\s*(?=[A-Za-z])", " ", hole or "").split()
    if squares := list(filter(is_square_name, words)):
        return squares, " ".join(word for word in words if word not in squares) or None
    return [], hole


def _with_holes(board: Board, holes: Mask | Iterable[SquareLike] | None) -> Board:
    """The end stays the end, though it is then an earlier step."""
    if holes is None or (isinstance(holes, list | tuple) and not holes):
        return board
    if not (isinstance(holes, np.ndarray) and holes.dtype == bool):
        named = holes.split() if isinstance(holes, str) else several(holes, "holes")
        holes = named if board.drawable else list(map(board.square, named))
    mask = board.mask() & Board(board.shape, holes=holes).mask()
    clues = dict(board.clues)
    if board.size in clues and mask.sum() not in clues:
        clues[int(mask.sum())] = clues.pop(board.size)
    return board.replace(holes=~mask, clues=clues)


def _steps_and_squares(clues: Mapping[int, SquareLike] | Iterable[str]) -> Iterator[tuple[int, SquareLike]]:
    """From a mapping, or from text such as `9=b1`."""
    if isinstance(clues, Mapping):
        yield from clues.items()
        return
    for text in [clues] if isinstance(clues, str) else several(clues, "clues"):
        for clue in re.split(r"[\s,;]+(?=[0-9]+\s*=)", str(text).strip()):
            if not (match := re.fullmatch(r"([0-9]{1,19})\s*=(.+)", clue)):
                raise InputError(f"cannot read {quoted(clue)} as a clue: write it like 9=b1")
            yield int(match[1]), match[2]


def _with_clues(board: Board, added: Iterable[tuple[int, SquareLike | None]]) -> Board:
    clues = dict(board.clues)
    for step, given in added:
        if given is not None and clues.setdefault(step, square := board.square(given)) != square:
            raise InputError(f"step {step} cannot be both {board.name(clues[step])} and {board.name(square)}")
    return board if len(clues) == len(board.clues) else board.replace(clues=clues)


def _read(
    board: Any, hole: str | None, read_as: str | None, encoding: str | None, **scaling: Any
) -> list[Posed]:
    if (ready := _ready(board)) is not None:
        symbols = hole if ready.board.drawable else None
        _refuse_unused(f"the {ready.board}", hole=symbols, read_as=read_as, encoding=encoding, **scaling)
        return [ready]
    # The readers load only here, so that a plain size starts fast.
    from knightstour.read.boards.recognising import read_board_or_matrix, read_boards
    from knightstour.read.pictures.images import is_picture, read_image

    if isinstance(board, Mapping):
        board = as_json_source(board)
    elif isinstance(board, list | tuple) and all(isinstance(row, str) for row in board):
        board = Source("\n".join(board))
    source = load(board, encoding) if is_loadable(board) else None
    picture: Any = source.data if source else board
    if is_picture(picture):
        _refuse_unused("a picture", read_as=read_as, encoding=encoding)
        if (thicken := scaling["thicken"]) is not None:
            thicken = whole_number(thicken, "the least thickness", 2, _THICKEST)
        reading = read_image(picture, _picture_size(scaling["size"]), hole, thicken)
        return [Posed(reading.board, reading.text)]
    _refuse_unused("a board that is not a picture", **scaling)
    if source:
        return read_boards(source, hole, read_as)
    try:
        array = np.asarray(board)
    except ValueError:
        raise InputError("the rows of the board differ in length") from None
    return [read_board_or_matrix(array, hole, read_as)]


def _refuse_unused(board: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(f"{quoted(value)} means nothing for {board}", Advice(_USES[name], name))


def _ready(board: Any) -> Posed | None:
    """A size, a Board or a graph in Python. None for what has to be read."""
    if isinstance(board, Posed):
        return board
    if isinstance(board, Request):
        return Posed(board.board, "", board.piece, board.closed)
    if isinstance(board, Board):
        return Posed(board)
    if isinstance(board, str):
        is_size = parse_shape(board) or (_SIZE_LIKE.fullmatch(board) and not os.path.exists(board))
        return Posed(Board(board)) if is_size else None
    if hasattr(board, "is_directed") or (isinstance(board, Mapping) and not _is_saved(board)):
        from knightstour.read.graphs.drafts import graph_from_neighbours

        return Posed(graph_from_neighbours(board))
    has_rows = isinstance(board, Sequence) and board and isinstance(board[0], Sequence | np.ndarray)
    is_array = has_rows or (isinstance(board, np.ndarray) and board.ndim > 1)
    if is_array or is_loadable(board) or isinstance(board, Mapping) or hasattr(board, "getbands"):
        return None
    return Posed(Board(board))


def _is_saved(fields: Mapping[Any, Any]) -> bool:
    """Whether they are those of a saved board or tour, and not a graph that has a node named "shape"."""
    sides = fields.get("shape")
    return isinstance(sides, list | tuple) and all(isinstance(side, Integral) for side in sides)


def _picture_size(size: SizeLike | None) -> int | tuple[int, ...] | None:
    if isinstance(size, str) and (shape := parse_shape(size)):
        size = shape[0] if size.strip().isdigit() else shape
    if isinstance(size, Sequence) and not isinstance(size, str) and len(size) == 2:
        return tuple(whole_number(side, "a side of the size", 1, MAX_GRAPH_SQUARES) for side in size)
    if isinstance(size, str | Sequence):
        raise InputError(f"cannot read {quoted(size)} as the size of a picture: write it like 40 or 30x40")
    return None if size is None else whole_number(size, "the size", 1, MAX_GRAPH_SQUARES)


def _lettered(text: str, piece: Piece, size: SizeLike | None, thicken: int | None) -> Board:
    from knightstour.drawing.lettering import TYPE_SIZE, lettering

    picture = lettering(text)
    reach = max(2, int(np.abs(piece.vectors(2)).max()))
    if size is None:
        size = round(max(picture.size) / TYPE_SIZE * _TYPE_SQUARES * reach)
    least = min(reach + 1, _THICKEST) if thicken is None else thicken
    return _read(picture, "light", None, None, size=size, thicken=least)[0].board


def make_request(
    board: BoardLike | None = None,
    *,
    text: str | None = None,
    piece: PieceLike | None = None,
    closed: bool = False,
    start: SquareLike | None = None,
    end: SquareLike | None = None,
    path: Any = None,
    require: Iterable[MoveLike] | None = None,
    forbid: Iterable[MoveLike] | None = None,
    symmetry: str | None = None,
    halves: bool = False,
    **on_board: Any,
) -> Request:
    """The request, with the ends, the `path` played so far and the moves added to the board's own rules.

    A saved file brings its piece, unless the user chose one, and whether the tour must close. A Request
    brings all its rules: that is how the command and the page hand theirs to the public functions.
    """
    if text is not None:
        if board is not None:
            raise InputError("the text is the board, so give one or the other")
        mover = Piece.parse(KNIGHT if piece is None else piece)
        board = _lettered(text, mover, on_board.pop("size", None), on_board.pop("thicken", None))
    elif board is None:
        raise InputError("a board is needed, such as 8x8")
    if isinstance(board, Request):
        symmetry, halves = symmetry or board.symmetry, halves or board.halves
    posed = pose(board, **on_board)
    board, closed = posed.board, closed or posed.closed
    mover = piece_on(board, (posed.piece or KNIGHT) if piece is None else piece)
    is_begun = path is not None and not (isinstance(path, tuple | str) and len(path) == 0)
    played = played_squares(path, board, mover) if is_begun else ()
    if len(played) > board.size:
        raise InputError(f"the path has {len(played):,} steps, and the board has {board.size:,} squares")
    board = _with_clues(board, [(1, start), (board.size, end), *enumerate(played, 1)])
    board = with_moves(board, require, forbid)
    check_moves(board, mover)
    if symmetry is not None:
        symmetry = one_of(symmetry, "symmetry", SYMMETRIES)
    request = Request(board, mover, bool(closed) or symmetry in LOOP_SYMMETRIES, symmetry, bool(halves))
    check_shape_rules(request)
    return request


def with_moves(board: Board, require: Iterable[MoveLike] | None, forbid: Iterable[MoveLike] | None) -> Board:
    required, forbidden = (
        () if moves is None else parse_moves(moves, board.square) for moves in (require, forbid)
    )
    if not (required or forbidden):
        return board
    return board.replace(required=board.required + required, forbidden=board.forbidden + forbidden)


def played_squares(path: Any, board: Board, piece: PieceLike = "knight") -> Sequence[SquareLike]:
    """The squares played so far. Values stand as they are. Text may have any layout."""
    if not (isinstance(path, str | bytes | os.PathLike) or hasattr(path, "read")):
        return several(path, "the path")
    if isinstance(path, str):
        words = path.strip().removeprefix("[]").split()
        if not words or (board.drawable and all(map(is_square_name, words))):
            return words
        if not board.drawable and not os.path.isfile(path) and path != "-":
            path = f"{path}\n"
    from knightstour.api.attempts import read_attempt
    from knightstour.check.faults import find_faults
    from knightstour.read.hints import Hints

    mover = piece_on(board, piece)
    attempt = read_attempt(path, Hints(board, mover, board.topology)).attempt
    if attempt.board.shape != board.shape:
        raise InputError(f"the played path is on a {attempt.board}, not on the {board}")
    # Whether the moves are legal and meet the rules is for the solver to say.
    for fault in find_faults(attempt, mover)[0]:
        if fault.kind not in ("unvisited", "illegal-move", "clue", "required-move", "forbidden-move"):
            raise InputError(f"the played path is not a path: {fault}")
    return [board.public(square) for square in attempt.squares.tolist()]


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


def checked_seed(seed: int | str | None) -> int | None:
    """Text, such as a date, stands for a number that is the same on every machine."""
    if isinstance(seed, str) and (text := unicodedata.normalize("NFC", seed.strip())):
        try:
            seed = int(text)
        except ValueError:
            seed = int.from_bytes(hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:6])
    return None if seed is None else whole_number(seed, "the seed")
