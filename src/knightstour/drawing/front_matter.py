"""The pages that only a bound book has: its title, contents and lessons, and the opening of each section."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knightstour.drawing.figure import Book, BookSection, Figure
from knightstour.drawing.panels import SMALL_SIZE, BookGrid, PageSetter, Panel, stacked
from knightstour.drawing.scene import Lines
from knightstour.model.board import Board
from knightstour.model.graph import move_graph
from knightstour.model.piece import Piece
from knightstour.outcome.words import counted, sentence
from knightstour.puzzles.example import worked_example

_WORKED_STEPS = 3
_JOURNEY = (
    "Each puzzle hides a journey on which the {} visits every square once. Numbers count its steps: "
    "some are given, and you find the rest. There is always exactly one solution."
)
_MOVES = {
    "knight": "The knight jumps in an L: two squares along a row or a column, and one to the side.",
    "king": "The king steps to any square that touches its own, at a side or a corner.",
}


class Chapter(NamedTuple):
    name: str
    pages: list[Panel]
    kind: str = ""  # For the running head.
    about: str = ""  # For the contents.


def title_page(setter: PageSetter, book: Book) -> Panel:
    """Its ornament is every move of the first piece on a chessboard, which gives no answer away."""
    for size in (40, 32, 24, 16, 8):
        if (title := setter.words(book.title, size, "middle", bold=True)).height <= setter.depth / 4:
            break
    about = setter.words(f"{counted(len(book.sheets), 'puzzle')}, {book.grades}", 17, "middle")
    graph = move_graph(Board((8, 8)), book.sheets[0].puzzle.piece)
    side = 0.42 * setter.depth
    ends = graph.squares(graph.edges())[..., ::-1] * side / 7 + ((setter.room - side) / 2, 0)
    ornament = Panel(side, [Lines(ends, setter.colours.text, 1.1)])
    author = setter.words(setter.style.author or "", 19, "middle")
    gap = Panel((setter.depth - stacked([title, about, ornament, author]).height) / 4)
    return stacked([Panel(gap.height / 2), title, Panel(10), about, gap, ornament, gap, author])


def contents(setter: PageSetter, chapters: Sequence[Chapter], pages_before: int) -> Chapter:
    def starting_on(page: int) -> list[Panel]:
        panels = [setter.heading("Contents")]
        for chapter in filter(lambda chapter: chapter.pages, chapters):
            line = setter.line(chapter.name, str(page), 15)
            panels.append(stacked([Panel(8), line, setter.words(chapter.about, 12), Panel(8)]))
            page += len(chapter.pages)
        return setter.flowed(panels)

    return Chapter("Contents", starting_on(pages_before + len(starting_on(0)) + 1))


def lesson(setter: PageSetter, piece: Piece) -> Chapter:
    """The piece's move and a worked example. No pages for one that cannot get about a small flat board."""
    name = f"How the {piece} moves"
    if not (example := worked_example(piece)):
        return Chapter(name, [])
    puzzle, deductions = example[0], example[1][:_WORKED_STEPS]
    words = setter.words(f"{_JOURNEY.format(piece)} {_MOVES.get(piece.name, '')}")
    panels = [setter.heading(name), words]
    found = {deduction.square: str(deduction.step) for deduction in deductions}
    stages = [
        Figure(puzzle.board, caption="The puzzle"),
        Figure(puzzle.board, labels=found, caption=f"With {counted(len(found), 'more number')}"),
        Figure(puzzle.board, path=puzzle.solution.path(), caption="Solved"),
    ]
    style = replace(setter.style, coordinates=True, numbers=True)
    grids = [BookGrid(stage, style, cell=30) for stage in stages]
    row = setter.row(grids, min(32, (setter.room - 24) / 3 / grids[0].wide), 3)
    heading = setter.words("A worked example", 17, bold=True)
    panels.append(stacked([Panel(20), heading, Panel(-12), row, Panel(8)]))  # These grids have no numbers.
    for step, _, why in (deduction.text.partition(": ") for deduction in deductions):
        panels.append(stacked([Panel(5), setter.words(step, 13, bold=True), setter.words(sentence(why), 13)]))
    panels.append(stacked([Panel(5), setter.words("Go on in the same way until the grid is full.", 13)]))
    side = 2 * max(2, *map(max, piece.leaps)) + 1
    spare = setter.depth - stacked(panels).height - 50  # The diagram gives way, to keep all on one page.
    panels.insert(2, _moves_on(setter, Board((side, side)), piece, min(max(spare, 100), 170)))
    return Chapter(name, setter.flowed(panels))


def opening(setter: PageSetter, section: BookSection, number: int, span: str) -> list[Panel]:
    """The section's name, its own board with the piece's move, and its rules."""
    first = section.sheets[0].puzzle
    panels = [
        Panel(40),
        setter.words(f"SECTION {number}", 12, "middle"),
        setter.words(section.name, 30, "middle", bold=True),
        setter.words(section.kind, 16, "middle"),
        setter.words(span, 16, "middle"),
        _moves_on(setter, first.board.replace(clues={}), first.piece, 0.36 * setter.depth),
        stacked([Panel(24), setter.rule()]),
    ]
    for name, text in (("The rules", section.rules), ("A hint", section.advice)):
        if text:
            panels.append(stacked([Panel(14), setter.words(name, bold=True), setter.words(text)]))
    return setter.flowed(panels)


def _moves_on(setter: PageSetter, board: Board, piece: Piece, height: float) -> Panel:
    """The piece's moves from a square that has the most, and is nearest the middle."""
    graph, squares = move_graph(board, piece), board.squares()
    distances = np.abs(squares - squares.mean(axis=0)).sum(axis=1)
    middle = int(np.lexsort((distances, -graph.degrees))[0])
    reached = list(map(tuple, graph.squares(graph[middle]).tolist()))
    figure = Figure(board.replace(clues={1: tuple(squares[middle])}), piece, chosen=reached)
    grid = BookGrid(figure, replace(setter.style, coordinates=False))
    caption = setter.words("If 1 stands here, 2 goes on a square with a dot.", SMALL_SIZE, "middle")
    square = min(setter.room / grid.wide, height / grid.high)
    return stacked([setter.row([grid], square, 1), Panel(7), caption])
