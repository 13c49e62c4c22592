"""A stroke that swells where a picture is dark, as in an engraving."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageOps

from knightstour.drawing import palette
from knightstour.drawing.layout import Layout
from knightstour.drawing.scene import Lines, divided
from knightstour.model.board import Board
from knightstour.read.pictures.images import shape_box
from knightstour.runtime.arrays import Floats, Ints

_SAMPLES_A_SQUARE = 2  # Each way. The lines lie about half a square apart, so they can show no finer detail.
_PIECES_A_MOVE = 5
_WIDTHS = 40
_WIDEST = 0.42  # Of a square: parallel knight's moves then all but touch.
_THINNEST = 0.07  # Of the widest, so that the line is never lost.


def toned(pieces: Floats, shades: Ints, inks: Sequence[str], board: Board, layout: Layout) -> Iterator[Lines]:
    """The pieces cut short, each as wide as the picture asks at its middle."""
    short = divided(pieces, _PIECES_A_MOVE)
    middles = (short.mean(axis=2) - (layout.left, layout.top)) * _SAMPLES_A_SQUARE / layout.cell
    ink = _ink_wanted(board, layout)
    columns, rows = np.clip(middles.astype(int), 0, np.array(ink.shape[::-1]) - 1).T
    widths = (ink[rows, columns].T * (_WIDTHS - 1)).round().astype(int)
    kinds = (shades.astype(int)[:, None] * _WIDTHS + widths).ravel()
    order = np.argsort(kinds, kind="stable")
    found, firsts = np.unique(kinds[order], return_index=True)
    widest = layout.stroke(_WIDEST * layout.cell)
    for kind, places in zip(found.tolist(), np.split(order, firsts[1:]), strict=False):
        shade, width = divmod(kind, _WIDTHS)
        share = _THINNEST + (1 - _THINNEST) * width / (_WIDTHS - 1)
        yield Lines(_rejoined(short.reshape(-1, 2, 2)[places], places), inks[shade], widest * share)


def _rejoined(pieces: Floats, places: Ints) -> Floats:
    """Neighbouring pieces of one move as one again, which keeps the file small."""
    begins = (np.diff(places, prepend=-2) != 1) | (places % _PIECES_A_MOVE == 0)
    return np.stack([pieces[begins, 0], pieces[np.roll(begins, -1), 1]], axis=1)


def _ink_wanted(board: Board, layout: Layout) -> Floats:
    """From 0 to 1, over the board. The picture is scaled to cover it, and what overhangs is cut off."""
    picture, colours = layout.style.tone, layout.colours
    assert picture is not None
    light_on_dark = palette.lightness(colours.line) > palette.lightness(colours.paper or palette.PAPER)
    grey = Image.new("L", picture.size, 0 if light_on_dark else 255)
    grey.paste(picture.convert("L"), mask=picture.getchannel("A"))
    if board.holes is not None:
        grey = _cropped_like(grey, shape_box(picture), board)
    size = [side * _SAMPLES_A_SQUARE // layout.cell for side in (layout.board_width, layout.board_height)]
    grey = ImageOps.fit(grey, (size[0], size[1]), Image.Resampling.LANCZOS)
    lightness: Floats = np.asarray(ImageOps.autocontrast(grey, cutoff=0.5)) / 255
    return lightness if light_on_dark else 1 - lightness


def _cropped_like(grey: Image.Image, box: tuple[int, int, int, int] | None, board: Board) -> Image.Image:
    """A board that was cut from this very picture lost its margins, so the picture must lose them too."""
    if box is None:
        return grey
    cropped, (rows, columns) = grey.crop(box), board.shape[-2:]
    scale = max(rows, columns) / max(cropped.size)
    same_shape = abs(cropped.height * scale - rows) <= 1 and abs(cropped.width * scale - columns) <= 1
    return cropped if same_shape and grey.size != (columns, rows) else grey
