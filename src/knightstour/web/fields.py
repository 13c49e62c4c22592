"""A request's JSON, checked and turned into model objects.

Boards are only ever built from numbers here. No text from a request reaches a function that reads files.
A *cell* is a square's place in reading order, from 0.
"""

from __future__ import annotations

import base64
import json
import math
from functools import partial
from typing import Any

import numpy as np

from knightstour.api.inputs import make_request, whole_number
from knightstour.model.board import Board
from knightstour.model.request import Request
from knightstour.model.squares import Shape, Square, shape_name, square_name
from knightstour.outcome.errors import InputError, LimitError, quoted
from knightstour.web.limits import MAX_PAGE_CELLS


class Fields:
    """A missing field and a null one are the same."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = {name: value for name, value in values.items() if value is not None}

    @staticmethod
    def parse(body: bytes) -> Fields:
        try:
            values = json.loads(body)
        except (ValueError, RecursionError):
            raise InputError("the request is not JSON, or is nested too deeply") from None
        if not isinstance(values, dict):
            raise InputError("the request must be a JSON object")
        return Fields(values)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def flag(self, name: str) -> bool:
        return bool(self._values.get(name))

    def text(self, name: str, otherwise: str = "") -> str:
        if not isinstance(value := self._values.get(name, otherwise), str):
            raise InputError(f"{name} must be text, not {quoted(value)}")
        return value or otherwise

    def number(self, name: str) -> int | None:
        return whole_number(self._values[name], f"the {name}", most=2**53) if name in self else None

    def numbers(self, name: str, group: int = 1) -> list[int]:
        """A list of whole numbers, or with `group` a list of lists that long, flattened."""
        values = self._values.get(name, [])
        if not isinstance(values, list):
            raise InputError(f"{name} must be a list, not {quoted(values)}")
        if group > 1:
            if not all(isinstance(part, list) and len(part) == group for part in values):
                raise InputError(f"each entry of {name} must be a list of {group} numbers")
            values = [value for part in values for value in part]
        return [whole_number(value, f"each number in {name}", most=2**53) for value in values]

    def data(self, name: str) -> bytes:
        try:
            return base64.b64decode(self.text(name), validate=True)
        except ValueError:
            raise InputError(f"the {name} must be in base 64") from None

    def steps(self, name: str, shape: Shape) -> list[tuple[int, Square]]:
        """A list of [step, cell]."""
        flat = self.numbers(name, 2)
        return [(step, _square(cell, shape)) for step, cell in zip(flat[::2], flat[1::2], strict=True)]

    def moves(self, name: str, shape: Shape) -> list[tuple[str, str]]:
        ends = [square_name(square, shape) for square in self.squares(name, shape, 2)]
        return list(zip(ends[::2], ends[1::2], strict=True))

    def squares(self, name: str, shape: Shape, group: int = 1) -> list[Square]:
        return [_square(cell, shape) for cell in self.numbers(name, group)]

    def request(self) -> Request:
        """The puzzle, with its start and end among the board's clues."""
        shape = Board(self.numbers("shape")).shape
        require_showable(shape)
        name = partial(square_name, shape=shape)  # Messages repeat a square as it was given.
        board = Board(
            shape,
            holes=self.squares("holes", shape),
            topology=self.text("topology", "flat"),
            clues={step: name(square) for step, square in self.steps("clues", shape)},
        )
        ends = (self.number("start"), self.number("end"))
        start, end = (None if cell is None else name(_square(cell, shape)) for cell in ends)
        return make_request(
            board,
            piece=self.text("piece", "knight"),
            closed=self.flag("closed"),
            start=start,
            end=end,
            require=self.moves("require", shape),
            forbid=self.moves("forbid", shape),
            symmetry=self.text("symmetry") or None,
        )


def is_showable(shape: Shape) -> bool:
    return math.prod(shape) <= MAX_PAGE_CELLS


def require_showable(shape: Shape) -> None:
    if not is_showable(shape):
        raise LimitError(
            f"{shape_name(shape)} is past the page's limit of {MAX_PAGE_CELLS:,} squares. Explore shows "
            "rectangles of any size, and the command line takes larger shapes"
        )


def _square(cell: int, shape: Shape) -> Square:
    if cell >= math.prod(shape):
        raise InputError(f"cell {cell} is off the {shape_name(shape)} board")
    return tuple(map(int, np.unravel_index(cell, shape)))
