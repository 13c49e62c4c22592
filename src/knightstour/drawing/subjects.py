"""The figures of the model's own things: a tour, a proof that there is none, a piece's moves, and puzzles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knightstour.drawing.figure import Book, BookItem, Figure
from knightstour.drawing.layout import numbered_by_default
from knightstour.model.board import Board
from knightstour.model.graph import MoveGraph, move_graph
from knightstour.model.parts import TourSet
from knightstour.model.piece import Piece
from knightstour.model.tour import Tour
from knightstour.outcome.errors import InputError, LimitError, NoTour
from knightstour.outcome.words import counted, plural, sentence
from knightstour.puzzles.values import Puzzle
from knightstour.runtime.arrays import Ints

MAX_DRAWN_MOVES = 200_000
_MOST_WITNESS_BOARD = 400  # On larger boards the moves would hide the witness.


def tour_figure(tour: Tour) -> Figure:
    board = tour.board
    title = f"{'Closed' if tour.closed else 'Open'} {tour.piece}'s tour of the {board}"
    caption = f"From {board.name(tour[0])} (ring) to {board.name(tour[-1])} (square)."
    if len(board.shape) > 2:
        caption += " Thin ticks are moves between layers."
    if tour.dropped:
        caption += f" Squares dropped to allow a tour: {len(tour.dropped):,}."
    return Figure(
        board, tour.piece, tour.path(), tour.closed, dropped=tour.dropped, title=title, caption=caption
    )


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
    degrees = dict(zip(squares, map(str, graph.degrees), strict=False))
    title = f"The {piece}'s {counted(len(links), 'move')} on the {board}"
    caption = "Each square shows how many moves leave it." if degrees else ""
    return Figure(board, piece, links=links, labels=degrees, title=title, caption=caption)


def puzzle_book(puzzles: Sequence[Puzzle]) -> Book:
    first = puzzles[0]
    if any(puzzle.rules != first.rules for puzzle in puzzles):
        # The sentence names the piece and the last number, so it would be wrong for some.
        rules = "Number the squares so that each number is one move from the last."
    else:
        rules = first.rules
    sheets = []
    for puzzle in puzzles:
        note = puzzle.difficulty
        if rules != puzzle.rules:
            note = f"{puzzle.piece}, {'closed, ' if puzzle.closed else ''}{note}"
        answer = Figure(puzzle.board, puzzle.piece, puzzle.solution.path(), puzzle.closed)
        sheets.append(BookItem(Figure(puzzle.board, puzzle.piece), answer, note))
    kind = f"{first.piece}'s tour" if all(puzzle.piece == first.piece for puzzle in puzzles) else "tour"
    return Book(sheets, sentence(f"{kind} {plural('puzzle', len(puzzles))}"), rules)


def _all_moves(graph: MoveGraph, piece: Piece) -> Ints:
    moves = np.column_stack([graph.sources, graph.targets]) if piece.forward_only else graph.edges()
    return graph.squares(moves)
