"""A picture's tones from the path alone: a stroke that swells where it is dark, or a pen that zigzags."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from knightstour.drawing import palette
from knightstour.drawing.figure import Figure
from knightstour.drawing.layout import Layout
from knightstour.drawing.scene import Lines, divided, polyline
from knightstour.drawing.style import TRANSPARENT
from knightstour.drawing.unused import UnusedStyle
from knightstour.model.board import Board
from knightstour.outcome.advice import Advice
from knightstour.read.pictures.images import shape_box
from knightstour.runtime.arrays import Floats, Ints

_SAMPLES_A_SQUARE = 3  # Each way. The lines lie about half a square apart, so they can show no finer detail.
_PIECES_A_MOVE = 5
_WIDTHS = 40
_WIDEST = 0.94  # Of the gap between parallel moves, which then all but touch.
_THINNEST = 0.07  # Of the widest, so that the line is never lost.
_SWING = 0.65  # A slight zigzag adds hardly any ink, so the width rises fast at first.
_MOST_BENDS = 600_000  # Of the pen. Some XML parsers refuse a longer path.
_LEAST_CANVAS = 1_000  # Squares. Fewer show no picture in any case.
_MUDDY = 0.5  # Of the paper, under ink even where the picture is white.


class Tone:
    """How much ink a picture asks for at each place on the board, and the two ways of laying it."""

    def __init__(self, figure: Figure, layout: Layout) -> None:
        self._board, self._layout = figure.board, layout
        self._ink = _ink_wanted(figure.board, layout)
        if figure.path is not None and figure.board.is_rectangle and len(figure.path) > _LEAST_CANVAS:
            turns = np.diff(figure.path, 2, axis=0).any(axis=1)
            if turns.mean() > 0.5:
                advice = Advice("This tour's own pattern hides the tone: solve again with {}.", "hatch", True)
                warnings.warn(UnusedStyle(advice), stacklevel=1)

    def swelling(self, pieces: Floats, shades: Ints, inks: Sequence[str]) -> Iterator[Lines]:
        """The pieces cut short, each as wide as the picture asks at its middle."""
        short = divided(pieces, _PIECES_A_MOVE)
        widths = (self._ink_at(short.mean(axis=2)) * (_WIDTHS - 1)).round().astype(int)
        kinds = (shades.astype(int)[:, None] * _WIDTHS + widths).ravel()
        order = np.argsort(kinds, kind="stable")
        found, firsts = np.unique(kinds[order], return_index=True)
        widest = self._layout.stroke(_WIDEST * self._gap(pieces))
        for kind, places in zip(found.tolist(), np.split(order, firsts[1:]), strict=False):
            shade, width = divmod(kind, _WIDTHS)
            share = _THINNEST + (1 - _THINNEST) * width / (_WIDTHS - 1)
            yield Lines(_rejoined(short.reshape(-1, 2, 2)[places], places), inks[shade], widest * share)

    def zigzag(self, centres: Floats, pen: float) -> Floats:
        """A line through all the centres, which bends wider and more often where the picture is dark."""
        moves = polyline(centres)
        starts, leaps = moves[:, 0], moves[:, 1] - moves[:, 0]
        lengths, gap = np.linalg.norm(leaps, axis=1), self._gap(moves)
        if pen > _MUDDY * gap:
            cure = "use fewer squares, larger paper or a finer stroke"
            warnings.warn(f"the pen inks over half of the paper even in the lights: {cure}", stacklevel=1)
        # At their closest the bends are a pen apart, which gives solid ink.
        pitch = max(pen, lengths.mean() * self._board.size / _MOST_BENDS)
        darkness = self._ink_at(divided(moves, _PIECES_A_MOVE).mean(axis=2)).max(axis=1)
        counts = (np.sqrt(darkness) * lengths / pitch).round().astype(int)
        move = np.repeat(np.arange(len(moves)), counts)
        turn = np.arange(len(move))
        along = (turn - (np.cumsum(counts) - counts)[move] + 0.5) / counts[move]
        bends = starts[move] + along[:, None] * leaps[move]
        swings = (-1) ** turn * self._ink_at(bends) ** _SWING * max(gap, pen) / 2
        bends += (swings / lengths[move])[:, None] * leaps[move, ::-1] * (1, -1)
        return np.insert(centres, move + 1, bends, axis=0)

    def _gap(self, moves: Floats) -> float:
        """Between parallel moves. There is one move to a square, so the longer they are, the closer."""
        usual = float(np.median(np.linalg.norm(moves[:, 1] - moves[:, 0], axis=1)))
        return self._layout.cell**2 / max(usual, self._layout.cell)

    def _ink_at(self, points: Floats) -> Floats:
        layout = self._layout
        samples = (points - (layout.left, layout.top)) * _SAMPLES_A_SQUARE / layout.cell
        samples = np.clip(samples.astype(int), 0, np.array(self._ink.shape[::-1]) - 1)
        return np.asarray(self._ink[samples[..., 1], samples[..., 0]])


def _rejoined(pieces: Floats, places: Ints) -> Floats:
    """Neighbouring pieces of one move as one again, which keeps the file small."""
    begins = (np.diff(places, prepend=-2) != 1) | (places % _PIECES_A_MOVE == 0)
    return np.stack([pieces[begins, 0], pieces[np.roll(begins, -1), 1]], axis=1)


def _ink_wanted(board: Board, layout: Layout) -> Floats:
    """From 0 to 1, over the board. The picture is scaled to cover it, and what overhangs is cut off."""
    style = layout.style
    assert style.tone is not None
    paper = style.background if style.background and style.background != TRANSPARENT else palette.PAPER
    light_on_dark = palette.lightness(layout.colours.line) > palette.lightness(paper)
    grey = Image.new("L", style.tone.size, 0 if light_on_dark else 255)
    grey.paste(style.tone.convert("L"), mask=style.tone.getchannel("A"))
    if board.holes is not None:
        grey = _cropped_like(grey, shape_box(style.tone), board)
    size = [side * _SAMPLES_A_SQUARE // layout.cell for side in (layout.board_width, layout.board_height)]
    grey = ImageOps.fit(grey, (size[0], size[1]), Image.Resampling.LANCZOS)
    # Lines blur what is finer than they are, so eyes and lips are sharpened first.
    sharpened = ImageFilter.UnsharpMask(radius=2 * _SAMPLES_A_SQUARE, percent=70, threshold=0)
    lightness: Floats = np.asarray(ImageOps.autocontrast(grey, cutoff=0.5).filter(sharpened)) / 255
    return lightness if light_on_dark else 1 - lightness


def _cropped_like(grey: Image.Image, box: tuple[int, int, int, int] | None, board: Board) -> Image.Image:
    """A board that was cut from this very picture lost its margins, so the picture must lose them too."""
    if box is None:
        return grey
    cropped, (rows, columns) = grey.crop(box), board.shape[-2:]
    scale = max(rows, columns) / max(cropped.size)
    same_shape = abs(cropped.height * scale - rows) <= 1 and abs(cropped.width * scale - columns) <= 1
    return cropped if same_shape and grey.size != (columns, rows) else grey
