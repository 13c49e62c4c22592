"""A figure as a labelled grid of text, which `verify` can read back."""

import math
import unicodedata

import numpy as np

from knightstour.drawing.figure import Figure
from knightstour.drawing.words import text_width
from knightstour.model.board import Board
from knightstour.model.squares import Square, file_name

MAX_TERMINAL_SQUARES = 2_500
MAX_TERMINAL_WIDTH = 210

# Each sets both colours, so that the board reads the same on dark and light terminals.
_LIGHT, _DARK = "38;5;235;48;5;230", "38;5;235;48;5;187"
_START, _END, _WRONG = "1;38;5;231;48;5;30", "1;38;5;231;48;5;166", "1;38;5;231;48;5;160"
_CHOSEN = "38;5;235;48;5;151"


def fits_terminal(board: Board) -> bool:
    width = board.shape[-1] * (len(str(board.size)) + 1)
    return math.prod(board.shape) <= MAX_TERMINAL_SQUARES and width <= MAX_TERMINAL_WIDTH


def cell_texts(figure: Figure) -> dict[Square, str]:
    """What stands on each square that has anything: a label, a value or a step."""
    if figure.labels:
        return dict(figure.labels)
    if figure.heat is not None:
        return {square: str(figure.heat[square]) for square in map(tuple, figure.board.squares().tolist())}
    grid = figure.grid()
    return {square: str(grid[square]) for square in map(tuple, np.argwhere(grid).tolist())}


def grid_text(figure: Figure, colour: bool) -> str:
    """`#` is a hole, `.` an empty square, `x` or `!` a marked one and `o` a chosen one."""
    board = figure.board
    *outer, rows, columns = board.shape
    texts = _texts(figure, colour)
    paints = _paints(figure)
    files = [str(column) if outer else file_name(column) for column in range(columns)]
    sums = figure.grid() if figure.line_sums and not outer else None
    column_sums = [] if sums is None else [str(total) for total in sums.sum(axis=0)]
    width = max(map(text_width, [*texts.values(), *files, *column_sums]))
    margin = len(str(rows))
    padding = " " if colour else ""  # A coloured cell has a space on both sides.

    def cell(square: Square) -> str:
        text = texts.get(square, ".")
        text = " " * (1 + width - text_width(text)) + text
        if not colour or (text.strip() == "#" and square not in paints):
            return text + padding
        return f"\x1b[{paints.get(square, _DARK if sum(square) % 2 else _LIGHT)}m{text} \x1b[0m"

    def footer(words: list[str]) -> str:
        return (" " * (margin + 2) + "".join(f" {word:>{width}}{padding}" for word in words)).rstrip()

    layers = []
    for layer in np.ndindex(*outer):
        lines = [f"layer {','.join(map(str, layer))}"] if outer else []
        for row in range(rows):
            cells = "".join(cell((*layer, row, column)) for column in range(columns))
            total = "" if sums is None else f"  = {sums[row].sum()}"
            lines.append(f"{row if outer else rows - row:>{margin}} |{cells}{total}")
        lines += [" " * margin + " +" + "-" * columns * (width + 1 + len(padding)), footer(files)]
        if column_sums:
            lines.append(footer(column_sums))
        layers.append("\n".join(lines))
    return "\n\n".join(layers)


def _texts(figure: Figure, colour: bool) -> dict[Square, str]:
    texts = {square: printable(text) for square, text in cell_texts(figure).items()}
    for square in map(tuple, figure.marked):
        texts[square] = texts[square] + ("" if colour else "!") if square in texts else "x"
    if figure.board.holes is not None:
        texts = dict.fromkeys(map(tuple, np.argwhere(figure.board.holes).tolist()), "#") | texts
    return dict.fromkeys(map(tuple, figure.chosen), "o") | texts


def _paints(figure: Figure) -> dict[Square, str]:
    paints = dict.fromkeys(map(tuple, figure.chosen), _CHOSEN)
    for part in figure.each_part():
        path = np.asarray(part.path)
        paints |= {tuple(path[-1]): _END, tuple(path[0]): _START}
    return paints | dict.fromkeys(map(tuple, figure.marked), _WRONG)


def printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    return "".join("\ufffd" if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
