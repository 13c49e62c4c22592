"""The board: a shape, its holes, how its edges join, and any step numbers fixed in advance."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, get_args

import numpy as np

from knightstour.model.display import Display
from knightstour.model.limits import MAX_GRAPH_SQUARES, MAX_SIDES, MAX_SQUARES
from knightstour.model.squares import (
    Move,
    MoveLike,
    Shape,
    Square,
    SquareLike,
    parse_moves,
    parse_square,
    shape_name,
    square_name,
)
from knightstour.outcome.errors import InputError, LimitError, one_of, quoted
from knightstour.outcome.words import counted, listed
from knightstour.runtime.arrays import Ints, Mask

TopologyName = Literal["flat", "cylinder", "torus", "mobius", "klein"]
TOPOLOGIES: tuple[str, ...] = get_args(TopologyName)
_SHAPE = re.compile(r"\s*[0-9]{1,40}(\s*[xX×]\s*[0-9]{1,40})*\s*")


class Clues(dict[int, Square]):
    """Steps and their squares. They are part of a board's hash, so they cannot be changed."""

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError("a board's clues cannot be changed: board.replace(clues=...) gives a new board")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Clues, (dict(self),)


class Board:
    """An immutable board.

    `shape` is a tuple or a size such as `8` or `"5x6"`. `holes` is a Boolean array of the board's shape or a
    list of squares; `clues` maps steps to squares. A tour makes each move in `required`, in either direction,
    and none in `forbidden`.

    >>> Board((3, 3), holes=["b2"], clues={1: "a1"}).size
    8
    >>> Board("8x8", required=["a1-b3"]).required
    (((5, 1), (7, 0)),)
    """

    drawable = True  # A user's own graph has no geometry.
    _finished = False

    def __init__(
        self,
        shape: Sequence[int] | int | str,
        *,
        holes: Mask | Iterable[SquareLike] | None = None,
        topology: str = "flat",
        clues: Mapping[int, SquareLike] | None = None,
        required: Iterable[MoveLike] = (),
        forbidden: Iterable[MoveLike] = (),
    ) -> None:
        self.shape: Shape = _checked_shape(shape)
        self.topology = _checked_topology(topology, self.shape)
        self.holes: Mask | None = _hole_mask(holes, self.shape)
        self.size: int = math.prod(self.shape) - (0 if self.holes is None else int(self.holes.sum()))
        if self.size == 0:
            raise InputError("the board has no squares, only holes")
        self.clues: dict[int, Square] = self._checked_clues(clues or {})
        self.required: tuple[Move, ...] = parse_moves(required, self._stored_square)
        self.forbidden: tuple[Move, ...] = parse_moves(forbidden, self._stored_square)
        self._finished = True

    def __setattr__(self, name: str, value: object) -> None:
        if self._finished:
            raise AttributeError(f"a board's {name} cannot be changed: board.replace(...) gives a new board")
        super().__setattr__(name, value)

    def _checked_clues(self, clues: Mapping[int, SquareLike]) -> Clues:
        steps: dict[Square, int] = {}
        for step, given in clues.items():
            if not isinstance(step, int | np.integer) or not 1 <= step <= self.size:
                raise InputError(f"clue {step} is not a step of a board with {self.size} squares")
            square = self._stored_square(given)
            if steps.setdefault(square, int(step)) != step:
                raise InputError(f"{self.name(square)} cannot be both step {steps[square]} and step {step}")
        return Clues(sorted((step, square) for square, step in steps.items()))

    def _stored_square(self, given: Any) -> Square:
        """A square as the constructor takes it."""
        return self.square(given)

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("holes", "topology", "clues", "required", "forbidden")}

    def replace(self, **changes: Any) -> Board:
        """A copy with other `holes`, `topology`, `clues`, `required` or `forbidden`."""
        return Board(self.shape, **(self._settings() | changes))

    @property
    def is_rectangle(self) -> bool:
        return len(self.shape) == 2 and self.holes is None and self.topology == "flat"

    @property
    def wraps(self) -> tuple[bool, ...]:
        """For each axis, whether its two ends are joined."""
        others = self.topology in ("torus", "klein")
        return (*[others] * (len(self.shape) - 1), self.topology != "flat")

    @property
    def twisted(self) -> bool:
        """Whether crossing the left and right edges flips the rows."""
        return self.topology in ("mobius", "klein")

    def square(self, given: SquareLike) -> Square:
        """The indices of a square given as `"a1"`, `"7,0"` or `(7, 0)`. A hole is an error."""
        square = parse_square(given, self.shape)
        if self.holes is not None and self.holes[square]:
            raise InputError(f"square {quoted(given)} is a hole")
        return square

    def name(self, square: Iterable[int]) -> str:
        return square_name(square, self.shape)

    def names(self, squares: Sequence[Iterable[int]] | Ints, most: int = 6) -> str:
        """A few squares in a sentence: "a1, b2 and c3", or "a1, b2 and 40 more"."""
        return listed([self.name(square) for square in squares[:most]], len(squares))

    def move_name(self, move: Iterable[Iterable[int]]) -> str:
        return "-".join(sorted(map(self.name, move)))

    def public(self, square: Iterable[int]) -> Any:
        """The square as Python callers get it: a tuple of indices, or on a graph its node."""
        return tuple(square)

    def json_square(self, square: Iterable[int]) -> Any:
        """The square as JSON shows it: a list of indices, or on a graph its name."""
        return [int(index) for index in square]

    def json_squares(self, squares: Any) -> list[Any]:
        return list(np.asarray(squares).tolist())

    def mask(self) -> Mask:
        """True on the squares and False on the holes."""
        _require_listable(self.shape)
        return np.ones(self.shape, bool) if self.holes is None else ~self.holes

    def squares(self) -> Ints:
        """All squares, one a row, in reading order."""
        return np.argwhere(self.mask())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        holes = None if self.holes is None else self.holes.tobytes()
        return self.shape, self.topology, holes, tuple(self.clues.items()), self.required, self.forbidden

    def __str__(self) -> str:
        flat = "board" if len(self.shape) == 2 else "box"
        names = {"flat": flat, "mobius": "Möbius strip", "klein": "Klein bottle"}
        text = f"{shape_name(self.shape)} {names.get(self.topology, self.topology)}"
        holes = math.prod(self.shape) - self.size
        return f"{text} with {counted(holes, 'hole')}" if holes else text

    def __repr__(self) -> str:
        return f"<Board: {self}>"

    def _repr_svg_(self) -> str | None:
        return Display.svg(self)


def parse_shape(text: str) -> Shape | None:
    """The shape that `8`, `5x6` or `4x4x4` names, or None if the text is not a size."""
    if not _SHAPE.fullmatch(text):
        return None
    sides = tuple(int(side) for side in re.split("[xX×]", text))
    return sides * 2 if len(sides) == 1 else sides


def _checked_shape(given: Any) -> Shape:
    if isinstance(given, int | np.integer) and not isinstance(given, bool):
        given = (given, given)
    elif isinstance(given, str):
        if (sides := parse_shape(given)) is None:
            raise InputError(f"cannot read {quoted(given)} as a board size: write it like 8, 5x6 or 4x4x4")
        given = sides
    try:
        shape = tuple(operator.index(side) for side in given)
    except TypeError:
        raise InputError(f"a shape is a tuple of whole numbers, not {quoted(given)}") from None
    if len(shape) < 2:
        raise InputError("a board needs at least two sides, such as (8, 8)")
    if len(shape) > MAX_SIDES:
        raise LimitError(f"the board has {len(shape)} sides, and the limit is {MAX_SIDES}")
    if min(shape) < 1:
        raise InputError(
            f"every side of a board must be at least 1, and {shape_name(shape)} has {min(shape)}"
        )
    if math.prod(shape) > MAX_SQUARES:
        raise LimitError(f"the board is past the limit of {MAX_SQUARES:,} squares")
    return shape


def _checked_topology(given: str, shape: Shape) -> str:
    topology = one_of(str(given).strip().lower().replace("ö", "o"), "topology", TOPOLOGIES)
    if topology in ("mobius", "klein") and len(shape) > 2:
        raise InputError(f"the {topology} topology needs a board with two sides, not {shape_name(shape)}")
    return topology


def _hole_mask(holes: Mask | Iterable[SquareLike] | None, shape: Shape) -> Mask | None:
    if holes is None:
        return None
    if isinstance(holes, np.ndarray) and holes.dtype == bool:
        if holes.shape != shape:
            raise InputError(f"the holes are {shape_name(holes.shape)}, and the board is {shape_name(shape)}")
        mask = holes.copy()
    else:
        _require_listable(shape)
        mask = np.zeros(shape, bool)
        for hole in holes.split() if isinstance(holes, str) else holes:
            mask[parse_square(hole, shape)] = True
    mask.flags.writeable = False
    return mask if mask.any() else None


def _require_listable(shape: Shape) -> None:
    if math.prod(shape) > MAX_GRAPH_SQUARES:
        raise LimitError(
            f"{shape_name(shape)} has {math.prod(shape):,} squares, and the limit for this request is "
            f"{MAX_GRAPH_SQUARES:,}. Only plain rectangles with no end or clues go beyond it"
        )
