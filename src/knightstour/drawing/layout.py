"""Where everything goes: a heading, the board (a box as its layers, in rows), and a caption."""

import math

import numpy as np

from knightstour.drawing.figure import Figure
from knightstour.drawing.palette import palette_for
from knightstour.drawing.paper import millimetres_a_pixel
from knightstour.drawing.style import Style
from knightstour.drawing.words import CAPTION_SIZE, TITLE_SIZE, height_of, wrapped
from knightstour.model.board import Board
from knightstour.model.network import Network
from knightstour.runtime.arrays import Floats, Ints

MAX_NUMBERED_BY_DEFAULT = 150
MAX_NUMBERED_BOX_BY_DEFAULT = 512  # Between layers, only the numbers tell where the path goes on.
MAX_NUMBERED_SQUARES = 40_000
LEAST_DETAILED_CELL = 14  # Smaller squares get no dots, crosses or clue numbers.
_PAD = 16
_BARE_MARGIN = 0.06  # Of the longer side: room for a frame.
_LEAST_TEXT_WIDTH = 400


def numbered_by_default(board: Board) -> bool:
    return board.size <= (MAX_NUMBERED_BY_DEFAULT if len(board.shape) == 2 else MAX_NUMBERED_BOX_BY_DEFAULT)


class Layout:
    """All lengths are whole pixels and `cell` is even, so that a large path is written in short numbers."""

    def __init__(self, figure: Figure, style: Style, small: bool = False, cell: int | None = None) -> None:
        """A `small` grid is in a book, where a line among the numbers would only be clutter."""
        board = figure.board
        self.style = style
        self.small = small
        self.colours = palette_for(style)
        self.shape = board.shape
        self.rows, self.columns = board.shape[-2:]
        self.places = None  # For each node of a graph: its x and y, in squares.
        if isinstance(board, Network) and board.positions is not None:
            self.places = _in_squares(board.positions)
            self.columns, self.rows = (math.ceil(side) + 1 for side in self.places.max(axis=0))
            self.places += (np.array([self.columns, self.rows]) - self.places.max(axis=0)) / 2
        self.layers = math.prod(board.shape[:-2])
        self.across = self._layers_across()
        self.down = math.ceil(self.layers / self.across)
        by_default = numbered_by_default(board) or 0 < len(figure.labels) <= MAX_NUMBERED_SQUARES
        self.numbers = not style.bare and (by_default if style.numbers is None else style.numbers)
        self.cell = cell or self._cell_side(figure)
        self.seam = 0 if board.topology == "flat" or style.bare else 12
        title, caption = _words(figure, style)
        worded = style.title != "" and not style.bare
        self.coordinates = len(self.shape) == 2 and self.cell >= 16 and worded and board.drawable
        self.layer_names = len(self.shape) > 2 and self.columns * self.cell >= 40 and not style.bare
        self.gap = 2 * self.seam + (28 if self.layer_names else 6)
        self.board_width = self.across * (self.columns * self.cell + self.gap) - self.gap
        self.board_height = self.down * (self.rows * self.cell + self.gap) - self.gap

        pad = self._pad()
        side = pad + self.seam + 14 * self.coordinates
        has_sums = figure.line_sums and not style.bare
        drawn = self.board_width + (8 * len(str(board.size * max(self.shape))) if has_sums else 0)
        self.width = max(drawn + 2 * side, (_LEAST_TEXT_WIDTH + 2 * _PAD) * bool(title or caption))
        self.title = wrapped(title, TITLE_SIZE, self.width - 2 * _PAD)
        self.caption = wrapped(caption, CAPTION_SIZE, self.width - 2 * _PAD)

        heading = round(height_of(self.title, TITLE_SIZE)) + 10 * bool(title)
        has_legend = not style.bare and (figure.heat is not None or figure.link_weights is not None)
        self.title_top = pad
        self.left = (self.width - drawn) // 2
        self.top = pad + heading + self.seam + 18 * (self.layer_names or has_sums)
        self.bottom = self.top + self.board_height
        self.legend_top = self.bottom + self.seam + 20 * self.coordinates + 10
        self.caption_top = self.legend_top + 26 * has_legend
        self.height = self.caption_top + round(height_of(self.caption, CAPTION_SIZE)) + pad
        self.height -= 10 * (not caption)

    @property
    def thickness(self) -> float:
        """Of a line of ordinary weight."""
        return float(np.interp(self.cell, (4, 14, 56), (1.1, 2, 3.4)))

    def stroke(self, default: float) -> float:
        """The thickness of the moves: what the style asks for, or else the default."""
        if (stroke := self.style.stroke) is None:
            return default
        if stroke.in_millimetres:
            return stroke.width / millimetres_a_pixel(self.width, self.height, self.style)
        return stroke.width * self.cell

    def _pad(self) -> int:
        if self.style.plotter:
            return 0
        return round(_BARE_MARGIN * max(self.board_width, self.board_height)) if self.style.bare else _PAD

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
        if self.places is not None:
            return np.asarray(self.places[indices[:, 1]] * self.cell + (self.left, self.top))
        centres: Floats = self.corners(self.layer_of(indices)) + (indices[:, :-3:-1] + 0.5) * self.cell
        return centres


def _in_squares(positions: Floats) -> Floats:
    """From the top left, with near neighbours about a square apart. A graph's y runs upwards."""
    places = positions * (1, -1)
    places -= places.min(axis=0)
    places /= places.max()
    distances = (np.hypot(*(places - place).T) for place in places[:: 1 + len(places) // 64])
    nearest = np.median([apart[apart > 0].min() for apart in distances])
    least = 1 / (3 * math.sqrt(len(places)))  # Else a tight clump would make the picture huge.
    return np.asarray(places / max(nearest, least))


def _words(figure: Figure, style: Style) -> tuple[str, str]:
    """The heading and the caption."""
    if style.plotter:
        return "", ""
    if style.bare or style.title == "":
        return style.title or "", style.rules or ""
    title = figure.title if style.title is None else style.title
    if style.rules is not None:
        return title, style.rules
    return title, f"{figure.caption} {key_to_rules(figure.board)}".strip()


def key_to_rules(board: Board) -> str:
    """What the marks on required and forbidden moves mean."""
    keys = (
        (board.required, "A broad band is a required move."),
        (board.forbidden, "A dashed line with a cross is a forbidden move."),
    )
    return " ".join(text for moves, text in keys if moves)
