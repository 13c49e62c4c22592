"""The figures of the model's own things: a tour, a proof that there is none, a piece's moves, and puzzles."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knightstour.drawing.figure import Book, BookItem, BookSection, Figure
from knightstour.drawing.layout import numbered_by_default
from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.parts import TourSet
from knightstour.model.piece import Piece
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, NoTour
from knightstour.outcome.words import counted, plural, sentence
from knightstour.puzzles.values import DIFFICULTIES, Puzzle
from knightstour.runtime.arrays import Ints

MAX_DRAWN_MOVES = 200_000
_MOST_WITNESS_BOARD = 400  # On larger boards the moves would hide the witness.
_ADVICE = {
    "beginner": "Work on from the numbers that you have. There is always one that fits on just one square.",
    "easy": "Look at the empty squares too. One that has only two moves left needs both: one in and one out.",
    "medium": "Find two numbers a few steps apart, pencil in the routes between them, and see what is left.",
    "hard": "Follow long routes across the board. Never shut a loop while squares remain outside it.",
    "fiendish": "When nothing else works, choose one of two squares, and follow it through until it fails.",
}


def tour_figure(tour: Tour) -> Figure:
    board = tour.board
    title = f"{'Closed' if tour.closed else 'Open'} {tour.piece.tour_name} of the {board}"
    path = tour.path()
    caption = f"From {board.name(path[0].tolist())} (ring) to {board.name(path[-1].tolist())} (square)."
    if len(board.shape) > 2:
        caption += " Thin ticks are moves between layers."
    if tour.dropped:
        caption += f" Squares dropped to allow a tour: {len(tour.dropped):,}."
    return Figure(board, tour.piece, path, tour.closed, dropped=tour.dropped, title=title, caption=caption)


def parts_figure(tours: TourSet) -> Figure:
    caption = "Each part begins at a ring and ends at a square."
    holes = ~tours.board.mask()
    if tours.dropped:
        caption += f" Squares dropped to allow the tours: {len(tours.dropped):,}."
        holes[tuple(np.transpose(tours.dropped))] = True
    parts = [(tour.path(), tour.closed) for tour in tours]
    figure = Figure(tours.board.replace(holes=holes), tours.piece, parts=parts, dropped=tours.dropped)
    return replace(figure, title=sentence(str(tours)), caption=caption)


def witness_figure(proof: NoTour) -> Figure:
    """The squares that the reason speaks of, and on a small board the piece's moves."""
    if (request := proof.request) is None:
        raise InputError("this reason came without its board, so it cannot be drawn")
    board, marked, links = request.board, proof.reason.squares, None
    if not board.drawable:
        marked = tuple(map(board.square, marked))  # The reason names a graph's own nodes.
    if board.size <= _MOST_WITNESS_BOARD and not request.piece.rides:
        links = _all_moves(move_graph(board, request.piece), request.piece)
    figure = Figure(board, request.piece, marked=marked, links=links, is_reason=True)
    return replace(figure, title=f"No {request}", caption=sentence(proof.reason.text))


def graph_figure(board: Board, piece: Piece) -> Figure:
    """Every move, and on a small board how many each square has."""
    too_many = LimitError(f"the {piece} on the {board} is past the limit of {MAX_DRAWN_MOVES:,} moves drawn")
    if board.size > MAX_DRAWN_MOVES:
        raise too_many
    graph = move_graph(board, piece)
    if len(graph.targets) > 2 * MAX_DRAWN_MOVES:
        raise too_many
    links = _all_moves(graph, piece)
    squares = map(tuple, board.squares().tolist()) if numbered_by_default(board) else ()
    if not board.drawable:
        names = {square: board.name(square) for square in squares}
        return Figure(board, piece, links=links, labels=names, title=f"A {board}")
    degrees = dict(zip(squares, map(str, graph.degrees), strict=False))
    title = f"The {piece}'s {counted(len(links), 'move')} on the {board}"
    caption = "Each square shows how many moves leave it." if degrees else ""
    return Figure(board, piece, links=links, labels=degrees, title=title, caption=caption)


def puzzle_book(sets: Sequence[Sequence[Puzzle]]) -> Book:
    """A section for each set. The puzzles of one set share their board, piece and rules."""
    puzzles = [puzzle for one in sets for puzzle in one]
    kinds = {puzzle.piece.tour_name for puzzle in puzzles}
    title = sentence(f"{kinds.pop() if len(kinds) == 1 else 'tour'} {plural('puzzle', len(puzzles))}")
    return Book(list(map(_section, sets)), title, " to ".join(_grades(puzzles)))


def _section(puzzles: Sequence[Puzzle]) -> BookSection:
    sheets = []
    for puzzle in puzzles:
        answer = Figure(puzzle.board, puzzle.piece, puzzle.solution.path(), puzzle.closed)
        sheets.append(BookItem(Figure(puzzle.board, puzzle.piece), answer, puzzle.difficulty))
    first, grades = puzzles[0], _grades(puzzles)
    name = sentence(f"{' to '.join(grades)} {first.piece.tour_name}s").replace("'", "’")
    board = re.sub("(?<=[0-9])x", "×", str(first.board))
    kind = f"Closed loops on the {board}" if first.closed else f"On the {board}"
    return BookSection(sheets, first.rules, name, kind, _ADVICE[grades[-1]])


def _grades(puzzles: Sequence[Puzzle]) -> list[str]:
    """The lowest and the highest, or the only one."""
    grades = sorted({puzzle.difficulty for puzzle in puzzles}, key=DIFFICULTIES.index)
    return grades[:1] + grades[1:][-1:]


def _all_moves(graph: MoveGraph, piece: Piece) -> Ints:
    moves = np.column_stack([graph.sources, graph.targets]) if piece.forward_only else graph.edges()
    return graph.squares(moves)
