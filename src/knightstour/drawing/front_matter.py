"""The pages that only a bound book has: its title, contents and lessons, and the opening of each section."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from knightstour.drawing.blocks import SMALL_SIZE, Block, BookGrid, PageSetter, overlaid, stacked
from knightstour.drawing.figure import Book, BookSection, Figure
from knightstour.drawing.scene import Lines
from knightstour.drawing.style import Style
from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import Piece
from knightstour.outcome.words import counted
from knightstour.puzzles.example import worked_example

_WORKED_STEPS = 4
_JOURNEY = (
    "Each puzzle hides a journey on which the {piece} visits every square once. The numbers count its steps: "
    "some are given, and you find the rest. {move}"
)
_MOVES = {
    "knight": "A knight jumps in an L: two squares along a row or a column, and then one to the side.",
    "king": "A king steps to any square that touches its own, at a side or a corner.",
}
_DIAGRAM_CAPTION = "If 1 stands here, 2 is on a square with a dot."


def span_of(numbers: Sequence[str]) -> str:
    return f"Puzzles {numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else f"Puzzle {numbers[0] or 1}"


def title_page(setter: PageSetter, book: Book) -> Block:
    """Its ornament is every move of the first piece on a chessboard, which gives no answer away."""
    for size in (40, 32, 24, 16, 8):
        if (title := setter.words(book.title, size, "middle", bold=True)).height <= setter.depth / 4:
            break
    about = setter.words(f"{counted(len(book.sheets), 'puzzle')}, {book.grades}", 17, "middle")
    graph = move_graph(Board((8, 8)), book.sheets[0].puzzle.piece)
    side = 0.42 * setter.depth
    ends = graph.squares(graph.edges())[..., ::-1] * side / 7 + ((setter.room - side) / 2, 0)
    ornament = Block(side, [Lines(ends, setter.colours.text, 1.1)])
    author = setter.words(setter.style.author or "", 19, "middle")
    gap = Block((setter.depth - stacked([title, about, ornament, author]).height) / 4)
    return stacked([Block(gap.height / 2), title, Block(10), about, gap, ornament, gap, author])


def imprint(setter: PageSetter) -> Block:
    words = setter.words("Every puzzle in this book has exactly one solution.", SMALL_SIZE)
    return stacked([Block(setter.depth - words.height), words])


def contents(setter: PageSetter, chapters: Sequence[tuple[str, str, int]], before: int) -> list[Block]:
    """Each chapter has a name, a line about it, and a number of pages. So many pages come `before` these."""

    def starting_on(page: int) -> list[Block]:
        blocks = [_heading(setter, "Contents")]
        for name, about, length in chapters:
            line = overlaid(setter.words(name, 16, bold=bool(about)), setter.words(str(page), 16, "end"))
            blocks.append(stacked([Block(17), line, setter.words(about, 12, inset=18)]))
            page += length
        return setter.flowed(blocks)

    return starting_on(before + len(starting_on(0)) + 1)


def lesson(setter: PageSetter, piece: Piece, name: str) -> list[Block]:
    """The piece's move and a worked example. Nothing for a piece that cannot get about on a flat board."""
    if not (example := worked_example(piece)):
        return []
    puzzle, deductions = example[0], example[1][:_WORKED_STEPS]
    side = 2 * max(2, *map(max, piece.leaps)) + 1
    diagram = BookGrid(_moves_from_the_middle(Board((side, side)), piece), _plain(setter), cell=32)
    move = _JOURNEY.format(piece=piece, move=_MOVES.get(piece.name, ""))
    blocks = [_heading(setter, name), Block(14), setter.words(move), setter.row([diagram], 150 / side, 1)]

    found = {deduction.square: str(deduction.step) for deduction in deductions}
    stages = [
        Figure(puzzle.board, caption="The puzzle"),
        Figure(puzzle.board, labels=found, caption=f"With {counted(len(found), 'more number')}"),
        Figure(puzzle.board, path=puzzle.solution.path(), caption="Solved"),
    ]
    grids = [BookGrid(stage, replace(_plain(setter), coordinates=True), cell=30) for stage in stages]
    row = setter.row(grids, min(32, (setter.room - 24) / 3 / grids[0].wide), 3)
    blocks += [stacked([Block(18), setter.words("A worked example", 17, bold=True), Block(-12), row]), Block(8)]
    for deduction in deductions:
        step = overlaid(setter.words(str(deduction.step), bold=True), setter.words(deduction.text, inset=26))
        blocks.append(stacked([Block(5), step]))
    return setter.flowed(blocks)


def opening(setter: PageSetter, section: BookSection, number: int, span: str) -> list[Block]:
    """The section's name, its own board with the piece's move, and its rules."""
    first = section.sheets[0].puzzle
    diagram = BookGrid(_moves_from_the_middle(first.board.replace(clues={}), first.piece), _plain(setter))
    square = min(0.8 * setter.room / diagram.wide, 0.33 * setter.depth / diagram.high)
    heading = [
        setter.words(f"SECTION {number}", 12, "middle"),
        setter.words(section.name, 36, "middle", bold=True),
        setter.words(section.kind, 16, "middle"),
        setter.words(span, 16, "middle"),
    ]
    blocks = [Block(30), *heading, Block(10), setter.row([diagram], square, 1), Block(26), setter.rule()]
    for name, text in (("The rules", section.rules), ("What to expect", section.advice)):
        if text:
            blocks.append(stacked([Block(14), setter.words(name, bold=True), setter.words(text)]))
    return setter.flowed(blocks)


def _heading(setter: PageSetter, text: str) -> Block:
    return stacked([setter.words(text, 25, bold=True), Block(4), setter.rule(1.5)])


def _plain(setter: PageSetter) -> Style:
    return replace(setter.style, coordinates=False, numbers=None)


def _moves_from_the_middle(board: Board, piece: Piece) -> Figure:
    """Of the squares with the most moves, the one nearest the middle."""
    graph, squares = move_graph(board, piece), board.squares()
    distances = np.abs(squares - squares.mean(axis=0)).sum(axis=1)
    middle = int(np.lexsort((distances, -graph.degrees))[0])
    reached = list(map(tuple, graph.squares(graph[middle]).tolist()))
    return Figure(board.replace(clues={1: tuple(squares[middle])}), chosen=reached, caption=_DIAGRAM_CAPTION)
