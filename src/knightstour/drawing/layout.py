"""Where everything goes: a heading, the board (a box as its layers, in rows), and a caption."""

from __future__ import annotations

import math
import textwrap

import numpy as np

from knightstour.drawing.figure import Figure, Style
from knightstour.model.arrays import Floats, Ints
from knightstour.model.board import Board

MAX_NUMBERED_BY_DEFAULT = 150
MAX_NUMBERED_BOX_BY_DEFAULT = 512  # Between layers, only the numbers tell where the path goes on.
MAX_NUMBERED_SQUARES = 40_000
LETTER_WIDTH = 0.58  # Of the type size: a little over the average of the usual sans-serif faces.
TITLE_SIZE = 17
CAPTION_SIZE = 13
LINE_SPACING = 1.4
_PAD = 16
_LEAST_TEXT_WIDTH = 400


def numbered_by_default(board: Board) -> bool:
    return board.size <= (MAX_NUMBERED_BY_DEFAULT if len(board.shape) == 2 else MAX_NUMBERED_BOX_BY_DEFAULT)


class Layout:
    """All lengths are whole pixels and `cell` is even, so that a large path is written in short numbers."""

    def __init__(self, figure: Figure, style: Style) -> None:
        board = figure.board
        self.shape = board.shape
        self.rows, self.columns = board.shape[-2:]
        self.layers = math.prod(board.shape[:-2])
        self.across = self._layers_across()
        self.down = math.ceil(self.layers / self.across)
        by_default = numbered_by_default(board) or 0 < len(figure.labels) <= MAX_NUMBERED_SQUARES
        self.numbers = by_default if style.numbers is None else style.numbers
        self.cell = self._cell_side(figure)
        self.seam = 0 if board.topology == "flat" else 12
        self.coordinates = len(self.shape) == 2 and self.cell >= 16 and style.title != ""
        self.layer_names = len(self.shape) > 2 and self.columns * self.cell >= 40
        self.gap = 2 * self.seam + (28 if self.layer_names else 6)

        side = _PAD + self.seam + 14 * self.coordinates
        sums = 8 * len(str(board.size * max(self.shape))) if figure.line_sums else 0
        drawn = self.across * (self.columns * self.cell + self.gap) - self.gap + sums
        title = figure.title if style.title is None else style.title
        caption = "" if style.title == "" else figure.caption
        self.width = max(drawn + 2 * side, (_LEAST_TEXT_WIDTH + 2 * _PAD) * bool(title or caption))
        self.title = self._wrapped(title, TITLE_SIZE)
        self.caption = self._wrapped(caption, CAPTION_SIZE)

        heading = round(len(self.title) * TITLE_SIZE * LINE_SPACING) + 10 * bool(title)
        self.title_top = _PAD
        self.left = (self.width - drawn) // 2
        self.top = _PAD + heading + self.seam + 18 * (self.layer_names or figure.line_sums)
        self.bottom = self.top + self.down * (self.rows * self.cell + self.gap) - self.gap
        self.legend_top = self.bottom + self.seam + 20 * self.coordinates + 10
        self.caption_top = self.legend_top + 26 * (figure.heat is not None)
        self.height = self.caption_top + round(len(self.caption) * CAPTION_SIZE * LINE_SPACING) + _PAD
        self.height -= 10 * (not caption)

    def _layers_across(self) -> int:
        if len(self.shape) > 3 and self.layers <= 4 * self.shape[-3] ** 2:
            return self.shape[-3]
        if self.layers * self.columns <= 16:
            return self.layers
        return min(self.layers, math.ceil(math.sqrt(self.layers * self.rows / self.columns)))

    def _cell_side(self, figure: Figure) -> int:
        wide, high = self.across * self.columns, self.down * self.rows
        side = min(56, 720 / math.sqrt(wide * high), 1200 / max(wide, high))
        if self.numbers:
            side = max(side, 12 + 8 * max(2, len(str(figure.board.size))))
        return max(4, 2 * math.ceil(side / 2))

    def _wrapped(self, text: str, size: int) -> list[str]:
        return textwrap.wrap(text, min(110, int((self.width - 2 * _PAD) / (0.93 * LETTER_WIDTH * size))))

    def layer_of(self, squares: Ints) -> Ints:
        if len(self.shape) == 2:
            return np.zeros(len(squares), np.int64)
        return np.asarray(np.ravel_multi_index(tuple(squares.T[:-2]), self.shape[:-2]))

    def corners(self, layers: Ints) -> Floats:
        """The top left of each layer."""
        down, across = np.divmod(layers, self.across)
        x = self.left + across * (self.columns * self.cell + self.gap)
        return np.column_stack([x, self.top + down * (self.rows * self.cell + self.gap)]).astype(float)

    def centres(self, squares: object) -> Floats:
        indices = np.asarray(squares, np.int64).reshape(-1, len(self.shape))
        centres: Floats = self.corners(self.layer_of(indices)) + (indices[:, :-3:-1] + 0.5) * self.cell
        return centres
