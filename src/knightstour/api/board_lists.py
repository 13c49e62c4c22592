"""Several boards in one argument: a list, or a range of sizes."""

import itertools
import re
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any

from knightstour.api.inputs import BoardLike
from knightstour.model.board import parse_shape
from knightstour.outcome.errors import InputError, LimitError

MAX_COMPARED_BOARDS = 200
_FILE_NAME = re.compile(r"\w\.[A-Za-z]{3,5}$")
_RANGE = re.compile(r"([0-9]{1,9})\.\.([0-9]{1,9})(?::([1-9][0-9]{0,8}))?")


def expanded_boards(given: Sequence[Any]) -> list[BoardLike]:
    expanded: list[BoardLike] = []
    lists = (item if _lists_boards(item) else [item] for item in given)
    for board in itertools.islice(itertools.chain.from_iterable(lists), MAX_COMPARED_BOARDS + 1):
        if isinstance(board, str) and (match := _RANGE.fullmatch(board)):
            expanded += range(int(match[1]), int(match[2]) + 1, int(match[3] or 1))[: MAX_COMPARED_BOARDS + 1]
        else:
            expanded.append(board)
    if not expanded:
        raise InputError("there is no board to compare on: give one such as 8x8, or a range such as 6..20")
    if len(expanded) > MAX_COMPARED_BOARDS:
        raise LimitError(f"a comparison is limited to {MAX_COMPARED_BOARDS} boards")
    return expanded


def _lists_boards(given: object) -> bool:
    """Whether a list holds boards, rather than the sides or the rows of one."""
    if isinstance(given, range | Iterator) and not hasattr(given, "read"):
        return True
    if not isinstance(given, list | tuple):
        return getattr(given, "ndim", None) == 1  # Sizes, as from `numpy.arange`.
    if all(isinstance(item, Integral) for item in given):
        return isinstance(given, list) or not given  # [5, 6] is two boards, and (5, 6) is the 5x6 board.
    return all(map(_is_whole_board, given))


def _is_whole_board(item: object) -> bool:
    if isinstance(item, str):
        is_row_of_digits = item.isdigit() and len(item) > 2 and set(item) <= {"0", "1"} and item != "100"
        is_size = parse_shape(item) is not None and not is_row_of_digits
        return is_size or "\n" in item or bool(_RANGE.fullmatch(item) or _FILE_NAME.search(item))
    if isinstance(item, list | tuple):  # A shape. A row of a mask has a 0 or a 1.
        return all(isinstance(side, int) and side > 1 for side in item)
    return getattr(item, "ndim", None) != 1
