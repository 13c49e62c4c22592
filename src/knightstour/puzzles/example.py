"""A small puzzle of the lowest grade for any piece, with which a book teaches its reader."""

import numpy as np

from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import Piece
from knightstour.model.request import Request
from knightstour.puzzles.grading import grade
from knightstour.puzzles.making import PuzzleDesign, Setter
from knightstour.puzzles.values import DIFFICULTIES, Deduction, Puzzle
from knightstour.runtime.clock import Clock

_LEAST_SQUARES, _MOST_SQUARES = 8, 20
_LONGEST_LEAP = 5  # A longer one needs a board that is no longer small.
_WALKS = 100


def worked_example(piece: Piece) -> tuple[Puzzle, tuple[Deduction, ...]] | None:
    """Many pieces tour no small board, so the board is cut down to the squares of a long walk."""
    reach, rng = max(2, *map(max, piece.leaps)), np.random.default_rng(0)
    if reach > _LONGEST_LEAP:
        return None
    shape = (reach + 2, reach + 3)
    graph = move_graph(Board(shape), piece)
    walk = max((_walk(graph.lists(), rng) for _ in range(_WALKS)), key=len)[:_MOST_SQUARES]
    if len(walk) < _LEAST_SQUARES:
        return None
    board = Board(shape, holes=~np.isin(graph.number, walk))
    puzzle = Setter(Request(board, piece), PuzzleDesign(DIFFICULTIES[0]), Clock(), rng).new_puzzle()
    return puzzle, grade(puzzle.request, Clock()).deductions


def _walk(neighbours: list[list[int]], rng: np.random.Generator) -> list[int]:
    """From any square, always to the one with the fewest ways on."""
    walk = [int(rng.integers(len(neighbours)))]
    while onward := sorted(set(neighbours[walk[-1]]) - set(walk)):
        walk.append(min(onward, key=lambda square: len(set(neighbours[square]) - set(walk)) + rng.random()))
    return walk
