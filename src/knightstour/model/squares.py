"""Squares, and the ways in which people name them."""

import operator
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from knightstour.outcome.errors import InputError, quoted

Square = tuple[int, ...]
Shape = tuple[int, ...]
SquareLike = str | Sequence[int]
Move = tuple[Square, Square]
MoveLike = str | Sequence[SquareLike]

HEBREW_FILES = "אבגדהוזחטיכלמנסעפצקרשת"
_ALGEBRAIC = re.compile(rf"([a-z]{{1,14}}|[{HEBREW_FILES}])\s*([0-9]{{1,19}})")
_INDICES = re.compile(r"[(\[]?\s*(-?[0-9]{1,19}(?:\s*,\s*-?[0-9]{1,19})+)\s*[)\]]?")


def file_name(column: int) -> str:
    """0 is a, 25 is z, 26 is aa."""
    name = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        name, column = chr(ord("a") + letter) + name, column - 1
    return name


def file_index(name: str) -> int:
    """The column of a file, in Latin letters of either case or as one Hebrew letter."""
    if name in HEBREW_FILES:
        return HEBREW_FILES.index(name)
    index = 0
    for letter in name.lower():
        index = index * 26 + ord(letter) - ord("a") + 1
    return index - 1


def square_name(square: Iterable[int], shape: Shape) -> str:
    """Chess notation on a two-sided board, else (and where that gets unreadable) the indices."""
    indices = [int(index) for index in square]
    if len(shape) == 2 and 0 <= indices[1] < shape[1] <= 26 * 27 and 0 <= indices[0] < shape[0]:
        return f"{file_name(indices[1])}{shape[0] - indices[0]}"
    return ",".join(map(str, indices))


def shape_name(shape: Shape) -> str:
    return "x".join(map(str, shape))


def is_square_name(text: str) -> bool:
    """Whether a word is one square. Longer runs of letters are more likely the names of files."""
    algebraic = _ALGEBRAIC.fullmatch(text)
    return bool(_INDICES.fullmatch(text) or (algebraic and len(algebraic[1]) <= 2))


def parse_square(given: SquareLike, shape: Shape) -> Square:
    """Read `a1`, `ROW,COL` or a tuple of indices, and require it to lie within the shape."""
    square = _parse_text(given, shape) if isinstance(given, str) else _parse_indices(given)
    if len(square) != len(shape):
        raise InputError(f"square {quoted(given)} needs {len(shape)} indices on a {shape_name(shape)} board")
    if not all(0 <= index < side for index, side in zip(square, shape, strict=True)):
        first, last = [0] * len(shape), [side - 1 for side in shape]
        span = f"{','.join(map(str, first))} to {','.join(map(str, last))}"
        if len(shape) == 2:
            span = f"a1 to {file_name(last[1])}{shape[0]}, or {span}"
        raise InputError(f"square {quoted(given)} is off the {shape_name(shape)} board, which runs {span}")
    return square


def _parse_text(given: str, shape: Shape) -> Square:
    text = given.strip().strip("\u200e\u200f").lower()  # Direction marks come along with pasted Hebrew.
    if match := _INDICES.fullmatch(text):
        return tuple(int(index) for index in match[1].split(","))
    if match := _ALGEBRAIC.fullmatch(text):
        return (shape[0] - int(match[2]), file_index(match[1]))
    example = "a1, or ROW,COL counted from 0" if len(shape) == 2 else ",".join("0" * len(shape))
    raise InputError(f"cannot read {quoted(given)} as a square: write it like {example}")


def _parse_indices(given: Sequence[int]) -> Square:
    try:
        return tuple(operator.index(index) for index in given)
    except TypeError:
        raise InputError(f"a square is a name or a tuple of whole numbers, not {quoted(given)}") from None


def parse_moves(given: Iterable[MoveLike], square: Callable[[Any], Square]) -> tuple[Move, ...]:
    """Moves written `a1-b3`, split by spaces, or as pairs of squares. Each comes once, with no direction.

    `square` reads one square.
    """
    if not isinstance(given, Iterable):
        raise InputError(f"moves are a list such as ['a1-b3'], not {quoted(given)}")
    moves = []
    for item in [given] if isinstance(given, str) else given:
        if isinstance(item, str):
            words = re.sub(r"\s+[-–]\s+", "-", item).split()
            moves += [_parse_move(word, square) for word in words]
        elif isinstance(item, Collection) and len(item) == 2:
            moves.append([square(end) for end in item])
        else:
            raise InputError(f"a move is two squares, or text such as a1-b3, not {quoted(item)}")
    return tuple(sorted({(min(move), max(move)) for move in moves}))


def _parse_move(text: str, square: Callable[[Any], Square]) -> list[Square]:
    """A graph's names may hold dashes themselves, so each dash is tried as the divide."""
    readings, problem = [], "write it like a1-b3 or 0,0-1,2"
    for dash in re.finditer("[-–]", text):
        try:
            readings.append([square(text[: dash.start()]), square(text[dash.end() :])])
        except InputError as error:
            problem = error.text
    if len(readings) != 1:
        problem = "it can be split in more than one way" if readings else problem
        raise InputError(f"cannot read {quoted(text)} as a move: {problem}")
    return readings[0]
