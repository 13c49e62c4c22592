"""A request as plain lists of moves, worked out afresh from `check/legality.py`."""

import math
from functools import cached_property

import numpy as np

from knightstour.check.legality import directions, fold
from knightstour.model.network import Network
from knightstour.model.request import Request
from knightstour.outcome.errors import LimitError
from knightstour.runtime.arrays import Ints, Mask
from knightstour.runtime.clock import Clock
from knightstour.runtime.machine import require_memory

MAX_MOVES = 40_000_000
_BYTES_A_MOVE = 80


class Rejected(Exception):
    """The certificate does not prove its claim. The message says where it fails."""


class Question:
    """Squares are numbered in reading order. An *arc* is a row (from, to), and a *move* (lower, higher)."""

    def __init__(self, request: Request, clock: Clock) -> None:
        board = request.board
        self.request, self.clock, self.closed, self.size = request, clock, request.closed, board.size
        self.squares = board.squares()
        self.grid = np.full(board.shape, -1)
        self.grid[tuple(self.squares.T)] = np.arange(self.size)
        self.clues = {step: int(self.grid[square]) for step, square in board.clues.items()}
        self.required = self.numbers(board.required).reshape(-1, 2)
        forbidden = self.numbers(board.forbidden).reshape(-1, 2)
        arcs = self.distinct(self._every_arc())
        self.arcs = arcs[~self.among(np.sort(arcs), forbidden) & (arcs[:, 0] != arcs[:, 1])]
        self.moves = self.distinct(np.sort(self.arcs))
        self.one_way = len(self.arcs) < 2 * len(self.moves)

    def _every_arc(self) -> Ints:
        board, piece = self.request.board, self.request.piece
        if isinstance(board, Network):
            listed = self.grid[0, board.arcs]
            return np.asarray(listed[(listed >= 0).all(axis=1)])
        found, total = [np.zeros((0, 2), np.int64)], 0
        for vector in directions(piece, len(board.shape)):
            origins = np.arange(self.size)
            # After this many leaps, a ride round any surface repeats itself.
            for leaps in range(1, 2 * math.lcm(*board.shape) + 1 if piece.rides else 2):
                self.clock.check()
                goals, on_board = fold(board, self.squares[origins] + leaps * np.array(vector))
                origins = origins[on_board]
                if len(origins) == 0:
                    break
                total += len(origins)
                if total > MAX_MOVES:
                    raise LimitError(f"the board is past a certificate's limit of {MAX_MOVES:,} moves")
                found.append(np.column_stack([origins, self.numbers(goals[on_board])]))
        require_memory(_BYTES_A_MOVE * total, "listing the moves")
        return np.concatenate(found)

    def numbers(self, squares: object) -> Ints:
        """The number of each square in a list."""
        rows = np.array(squares, np.int64)
        if rows.size == 0:
            return np.zeros(0, np.int64)
        inside = rows.shape[-1] == self.grid.ndim and ((rows >= 0) & (rows < self.grid.shape)).all()
        if not inside or (self.grid[tuple(rows.T)] < 0).any():
            raise Rejected("it names a square that is not on the board")
        return np.asarray(self.grid[tuple(rows.T)].T)

    def distinct(self, pairs: Ints) -> Ints:
        """Each row once, in order."""
        codes = np.sort(pairs @ [self.size, 1])
        return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], self.size))

    def among(self, pairs: Ints, others: Ints) -> Mask:
        return np.isin(pairs @ [self.size, 1], others @ [self.size, 1])

    @cached_property
    def ends(self) -> list[int]:
        """The squares that the clues make ends of an open tour."""
        return [] if self.closed else [self.clues[step] for step in {1, self.size} if step in self.clues]

    @cached_property
    def played(self) -> Ints:
        """The arcs between clues that follow each other."""
        steps = [(step, step % self.size + 1) for step in self.clues if self.closed or step < self.size]
        arcs = [(self.clues[step], self.clues[after]) for step, after in steps if after in self.clues]
        return np.array(arcs, np.int64).reshape(-1, 2)

    @cached_property
    def fixed(self) -> Ints:
        """The moves that every tour makes."""
        return self.distinct(np.sort(np.concatenate([self.required, self.played])))

    @cached_property
    def needs(self) -> Ints:
        """How many moves each square has besides the fixed ones, if it is not an end of unknown place."""
        needs: Ints = 2 - np.bincount(self.fixed.ravel(), minlength=self.size)
        needs[self.ends] -= 1
        return needs

    @cached_property
    def free(self) -> Ints:
        """The moves that a tour could make besides the fixed ones."""
        return np.asarray(
            self.moves[(self.needs[self.moves] > 0).all(axis=1) & ~self.among(self.moves, self.fixed)]
        )

    @property
    def unknown_ends(self) -> int:
        return 0 if self.closed else 2 - len(self.ends)

    @cached_property
    def colour(self) -> Ints | None:
        """0 or 1 for each square, so that every move changes it, if that can be done."""
        # Take two copies of each square, and let every move change copy. An odd circuit joins the two.
        doubled = np.concatenate([2 * self.moves + [0, 1], 2 * self.moves + [1, 0]])
        even, odd = parts(2 * self.size, doubled).reshape(-1, 2).T
        return None if (even == odd).any() else (even > odd).astype(np.int64)


def parts(size: int, moves: Ints) -> Ints:
    """For each square, the lowest square that these moves join it to."""
    lowest = np.arange(size)
    while len(moves):
        np.minimum.at(lowest, moves.max(axis=1), moves.min(axis=1))
        while not np.array_equal(lowest, lower := lowest[lowest]):
            lowest = lower
        moves = lowest[moves]
        moves = moves[moves[:, 0] != moves[:, 1]]
    return lowest


def neighbours(size: int, arcs: Ints) -> list[list[int]]:
    near: list[list[int]] = [[] for _ in range(size)]
    for origin, goal in arcs.tolist():
        near[origin].append(goal)
    return near
