"""A tour, as a sequence of squares that need not be stored."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Protocol, overload

import numpy as np

from knightstour.model.board import Board
from knightstour.model.display import Display
from knightstour.model.limits import MAX_JSON_PATH
from knightstour.model.piece import Piece
from knightstour.model.squares import Shape, Square, SquareLike
from knightstour.outcome.errors import InputError
from knightstour.runtime.arrays import Ints
from knightstour.runtime.machine import require_memory

Bounds = Sequence[tuple[int, int]]  # For each axis, the first index and one past the last.
CHUNK = 1 << 16


class Route(Protocol):
    """The order of the squares, stored or computed."""

    def squares_at(self, places: Ints) -> Ints:
        """The squares at these places, which count from 0."""

    def window(self, bounds: Bounds) -> Ints:
        """A new array of the step numbers, from 1, in a part of the board."""


class ListedRoute:
    """A route held in memory."""

    def __init__(self, path: Ints, shape: Shape) -> None:
        self._path = path
        self._shape = shape

    def squares_at(self, places: Ints) -> Ints:
        return np.asarray(self._path[places], np.int64)

    def window(self, bounds: Bounds) -> Ints:
        return self._grid[tuple(slice(*bound) for bound in bounds)].copy()

    @cached_property
    def _grid(self) -> Ints:
        grid = np.zeros(self._shape, np.int32)
        grid[tuple(self._path.T)] = np.arange(1, len(self._path) + 1)
        return grid


class Tour(Sequence[Square]):
    """A checked tour: a sequence of index tuples.

    It is `closed` if its last square is a move from its first. `method` names the engine that found it,
    `work` holds that engine's counters, and `dropped` the squares that `trim` took from the board. A search
    for the best tour sets `score`, and `optimal` if it has a proof. Two tours are equal if their boards,
    pieces and squares are. On a graph, the items are its nodes.
    """

    def __init__(self, board: Board, piece: Piece, route: Route, method: str, closed: bool) -> None:
        self.board = board
        self.piece = piece
        self.method = method
        self.closed = closed
        self.work: dict[str, int] = {}
        self.dropped: tuple[Square, ...] = ()
        self.score: int | None = None
        self.optimal: bool | None = None
        self._route = route

    @property
    def shape(self) -> Shape:
        return self.board.shape

    def __len__(self) -> int:
        return self.board.size

    @overload
    def __getitem__(self, place: int) -> Square: ...
    @overload
    def __getitem__(self, place: slice) -> list[Square]: ...
    def __getitem__(self, place: int | slice) -> Square | list[Square]:
        if isinstance(place, slice):
            places = range(len(self))[place]
            require_memory(200 * len(places), "that slice of the tour")
            chosen = places.start + places.step * np.arange(len(places))
            return list(self._items(chosen))
        size = self.board.size  # In a browser, `len` ends at 2^31.
        if not -size <= operator.index(place) < size:
            raise IndexError(f"the tour has {size:,} squares, so there is no index {place}")
        return next(self._items(np.array([place % size], np.int64)))

    def _items(self, places: Ints) -> Iterator[Square]:
        return map(self.board.public, self._route.squares_at(places).tolist())

    def __iter__(self) -> Iterator[Square]:
        for first in range(0, len(self), CHUNK):
            yield from self._items(np.arange(first, min(first + CHUNK, len(self))))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tour):
            return NotImplemented
        if self._identity() != other._identity():
            return False
        if self._route == other._route:  # Two lazy tours with one formula, whatever their size.
            return True
        spans = ((first, first + CHUNK) for first in range(0, len(self), CHUNK))
        return all(np.array_equal(self.path(*span), other.path(*span)) for span in spans)

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        """What is quick to compare. The clues and rules that led to a tour are no part of it."""
        sample = self._route.squares_at(np.arange(0, len(self), 1 + len(self) // 64))
        return self.board.replace(clues={}, required=(), forbidden=()), self.piece, sample.tobytes()

    def __contains__(self, square: Any) -> bool:
        try:
            self.board.square(square)
        except InputError:
            return False
        return True

    def index(self, square: SquareLike, start: int = 0, stop: int | None = None) -> int:
        """The place of a square in the sequence: its step number less 1."""
        place = int(self._route.window([(at, at + 1) for at in self.board.square(square)]).item()) - 1
        if place not in range(self.board.size)[start:stop]:
            raise InputError(f"square {square} is not in that part of the tour")
        return place

    def count(self, square: Any) -> int:
        return int(square in self)

    def path(self, start: int = 0, stop: int | None = None) -> Ints:
        """The squares in order, one a row; `start` and `stop` slice the sequence."""
        places = range(len(self))[start:stop]
        require_memory(8 * len(self.shape) * len(places), f"the path of the {self.board}")
        path = np.empty((len(places), len(self.shape)), np.int64)
        for first in range(0, len(places), CHUNK):
            part = places[first : first + CHUNK]
            path[first : first + CHUNK] = self._route.squares_at(np.arange(part.start, part.stop))
        return path

    def grid(self, *window: slice) -> Ints:
        """The step numbers, from 1, with 0 on holes. One slice an axis picks a window of the board."""
        if len(window) > len(self.shape) or not all(
            isinstance(part, slice) and part.step in (None, 1) for part in window
        ):
            raise InputError("a window is at most one slice an axis, each without a stride")
        parts = [*window, *[slice(None)] * (len(self.shape) - len(window))]
        spans = [range(side)[part] for side, part in zip(self.shape, parts, strict=True)]
        cell = 4 if self.board.size < 2**31 else 8
        require_memory(cell * math.prod(map(len, spans)), f"the grid of the {self.board}")
        return self._route.window([(span.start, span.start + len(span)) for span in spans])

    def text(self) -> str:
        """The labelled grid of step numbers, or a summary if that would not fit a terminal."""
        return Display.text(self)

    def as_json(self) -> dict[str, Any]:
        """The fields that `solve --json` prints."""
        board = self.board
        fields = {"status": "found", "shape": list(self.shape), "closed": self.closed, "method": self.method}
        if board.drawable:
            fields |= {"piece": self.piece.name, "topology": board.topology}
            if board.holes is not None and len(self) <= MAX_JSON_PATH:
                fields["holes"] = np.argwhere(board.holes).tolist()
        for name, moves in (("required", board.required), ("forbidden", board.forbidden)):
            if moves:
                fields[name] = [board.json_squares(move) for move in moves]
        if self.work:
            fields["work"] = self.work
        if self.score is not None:
            fields |= {"score": self.score, "optimal": bool(self.optimal)}
        if self.dropped:
            fields["dropped"] = board.json_squares(self.dropped)
        if len(self) <= MAX_JSON_PATH:
            fields["path"] = board.json_squares(self.path())
        return fields

    def __str__(self) -> str:
        kind = "closed" if self.closed else "open"
        first, last = map(self.board.name, self._route.squares_at(np.array([0, len(self) - 1])))
        return f"{kind} {self.piece.tour_name} of the {self.board} from {first} to {last}"

    def __repr__(self) -> str:
        return f"<Tour: {self}>"

    def _repr_svg_(self) -> str | None:
        return Display.svg(self)
