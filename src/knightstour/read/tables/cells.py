"""What the text in one cell of a table says: a number, a mark, or nothing that can be read."""

import re
from typing import Any

import numpy as np

from knightstour.outcome.errors import InputError
from knightstour.runtime.arrays import Ints

START_WORDS = {"s", "st", "start", "begin", "first"}
END_WORDS = {"e", "f", "end", "fin", "finish", "last", "goal", "stop"}
KNIGHT_SIGNS = {"n", "k", "kn", "kt", "knight", "♞", "♘", "🐴", "🐎", "@"}
NULL_WORDS = {"none", "null", "nan", "na", "nil", "n/a"}
STEP_WORDS = START_WORDS | END_WORDS | KNIGHT_SIGNS
KNOWN_WORDS = STEP_WORDS | NULL_WORDS | {"hole"}
MAX_MARKS = 12  # Kinds of symbol in one grid.

_NUMBER = re.compile(
    r"(?P<before>[^0-9]{0,12})(?P<digits>[0-9]{1,3}(?:[,'][0-9]{3}){1,2}(?![0-9])|[0-9]{1,15})"
    r"(?:[.,]0{0,20})?(?:/[0-9]{1,15})?(?P<after>[^0-9]{0,12})"
)
_NEGATIVE = re.compile(r"-0*([0-9]{1,9})(?:[.,]0{0,20})?")
_MARK = re.compile(r"[\W_]{0,12}|([^\W\d])\1{0,4}")


def cell_value(cell: str) -> int | str | None:
    """A number, a mark (such as `#`, `-1` or `start`), or None if the cell is neither."""
    if len(cell) < 16 and cell.isascii() and cell.isdigit():
        return int(cell)
    if negative := _NEGATIVE.fullmatch(cell):
        return f"-{negative[1]}" if int(negative[1]) else 0
    if number := _NUMBER.fullmatch(cell):
        # Signs and a word such as "start" may stand round a step number. Other letters are a slip.
        words = set(re.findall(r"[^\W_]+", f"{number['before']} {number['after']}".lower()))
        return int(re.sub("[,']", "", number["digits"])) if words <= STEP_WORDS | {"nd", "rd", "th"} else None
    if cell.strip("*").lower() in KNOWN_WORDS:
        return cell.strip("*")
    return cell if _MARK.fullmatch(cell) else None


def whole_numbers(array: np.ndarray[Any, Any]) -> Ints:
    if not (abs(array.astype(float)) <= 1e15).all() or (array.dtype.kind == "f" and (array % 1).any()):
        raise InputError("the array must hold whole numbers, of at most 15 digits")
    return array.astype(np.int64)


def mark_text(mark: str) -> str:
    return f"`{mark}`" if mark else "blank"
