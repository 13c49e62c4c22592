"""Figures, charts and books as picture files, and the limits on them.

Every command loads this module, so each way of drawing is imported only when it is used.
"""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import IO

from knightstour.drawing import unused
from knightstour.drawing.figure import BarChart, Book, Figure
from knightstour.drawing.layout import MAX_NUMBERED_SQUARES, Layout
from knightstour.drawing.paper import mounted
from knightstour.drawing.scene import Scene
from knightstour.drawing.style import Style
from knightstour.model.board import Board
from knightstour.model.limits import MAX_GRAPH_SQUARES
from knightstour.model.network import Network
from knightstour.outcome.errors import InputError, LimitError
from knightstour.runtime.machine import require_memory

STILL_FORMATS = ("svg", "png", "pdf")
PICTURE_FORMATS = (*STILL_FORMATS, "gif")
MAX_PICTURE_SQUARES = MAX_GRAPH_SQUARES
MAX_ANIMATED_SQUARES = 40_000
MAX_TONED_SQUARES = 250_000
MAX_NOTEBOOK_SQUARES = 40_000
MAX_RASTER_SIDE_SQUARES = 8_000
MAX_LAYERS = 10_000
MAX_PIXELS = 16_384

_BYTES_A_SQUARE = 60  # The path, its steps and its colours.
_PDF_BYTES_A_SQUARE = 200  # A page is held whole before it is compressed.
_DEFAULT_AREA = {"png": 20_000_000, "gif": 1_000_000}
_PRINTED_PIXELS_A_MILLIMETRE = 300 / 25.4
_ANIMATION_MILLISECONDS = 10_000
_PAUSE_MILLISECONDS = 2_500


def has_places(board: Board) -> bool:
    """Whether it is a board, or a graph whose nodes say where they stand."""
    return not isinstance(board, Network) or board.positions is not None


def check_drawable(board: Board) -> None:
    if not has_places(board):
        raise InputError(
            "the graph cannot be drawn unless each node has a position (pos, or x and y): "
            "save the result as .json or .txt"
        )


def check_picture(board: Board, format: str, style: Style) -> None:
    """Refuse what cannot be drawn, before any work is done."""
    check_drawable(board)
    squares = math.prod(board.shape)
    limits = [
        (True, squares, MAX_PICTURE_SQUARES, "squares in a picture: save it as .npy, .txt or .csv"),
        (format == "gif", squares, MAX_ANIMATED_SQUARES, "squares in a .gif: save it as .png or .svg"),
        (bool(style.numbers), squares, MAX_NUMBERED_SQUARES, "numbered squares in a picture"),
        (style.tone is not None, squares, MAX_TONED_SQUARES, "squares with a tone"),
        (
            format in ("png", "gif") and board.drawable,
            max(board.shape),
            MAX_RASTER_SIDE_SQUARES,
            f"squares a side in a .{format}",
        ),
        (True, math.prod(board.shape[:-2]), MAX_LAYERS, "layers in a picture"),
    ]
    for applies, count, limit, what in limits:
        if applies and count > limit:
            raise LimitError(f"the {board} is too large to draw: the limit is {limit:,} {what}")
    cost = _PDF_BYTES_A_SQUARE if format == "pdf" else _BYTES_A_SQUARE
    require_memory(cost * squares, f"a picture of the {board}")


def check_style(board: Board | None, format: str, style: Style, sheets: int) -> None:
    """Refuse letters that no font has, and sizes that cannot fit the paper, before a long search."""
    words = (style.title, style.rules, style.answers_title, style.author)
    texts = [text for text in words if text and not text.isascii()]
    if format in ("png", "gif", "pdf") and texts:
        from knightstour.drawing.fonts import typeset

        for text in texts:
            typeset(text, False, "cp1252" if format == "pdf" else "ascii")
    if board is None or format not in STILL_FORMATS:
        return
    if sheets and format == "pdf":
        from knightstour.drawing.pages import check_fit

        check_fit(board, sheets, style)
    elif style.width and style.paper:
        layout = Layout(Figure(board, title="A title"), style)
        mounted(Scene(layout.width, layout.height, (), ""), style)


def fits_notebook(board: Board) -> bool:
    """Whether a board can be drawn, and is small enough to be shown unasked."""
    squares, layers = math.prod(board.shape), math.prod(board.shape[:-2])
    return has_places(board) and squares <= MAX_NOTEBOOK_SQUARES and layers <= MAX_NOTEBOOK_SQUARES // 100


def notebook_svg(figure: Figure) -> str | None:
    """None is what a notebook takes as "show the text instead"."""
    if not fits_notebook(figure.board):
        return None
    _write_still(figure, "svg", Style(), stream := io.BytesIO())
    return stream.getvalue().decode()


def write_picture(subject: Figure | BarChart | Book, format: str, style: Style, stream: IO[bytes]) -> None:
    if isinstance(subject, Book):
        from knightstour.drawing.pages import book_pages
        from knightstour.drawing.pdf import write_pdf

        style = replace(style, bound=True) if style.bound is None and len(subject.sections) > 1 else style
        style = unused.without(style, unused.in_book(style, subject))
        write_pdf(book_pages(subject, style), stream, style.author or "")
    elif format == "gif" and isinstance(subject, Figure):
        from knightstour.drawing.animation import growth

        write_animation(growth(subject), style, stream)
    elif format == "gif":
        raise InputError("a chart does not move: save it as .svg, .png or .pdf")
    else:
        _write_still(subject, format, unused.without(style, unused.in_format(style, format)), stream)


def _write_still(subject: Figure | BarChart, format: str, style: Style, stream: IO[bytes]) -> None:
    from knightstour.drawing.compose import compose, plotter_scene
    from knightstour.drawing.svg import plotter_svg

    if isinstance(subject, BarChart):
        from knightstour.drawing.charts import bar_scene

        style = unused.without(style, unused.in_chart(style))
        scene = bar_scene(subject, style)
    else:
        style = unused.without(style, unused.in_figure(style, subject))
        scene = plotter_scene(subject, style) if style.plotter else compose(subject, style)
    scene = mounted(scene, style)
    if style.plotter and format == "svg":
        stream.writelines(text.encode() for text in plotter_svg(scene, style.pixels))
    else:
        write_scene(scene, format, style.pixels, stream)


def write_scene(scene: Scene, format: str, pixels: int | None, stream: IO[bytes]) -> None:
    if format == "svg":
        from knightstour.drawing.svg import svg_text

        stream.writelines(text.encode() for text in svg_text(scene, pixels))
    elif format == "pdf":
        from knightstour.drawing.pdf import write_pdf

        write_pdf([scene], stream)
    else:
        from knightstour.drawing.raster import write_png

        write_png(scene, _scale([scene], "png", pixels), stream)


def write_animation(figures: Sequence[Figure], style: Style, stream: IO[bytes]) -> None:
    """About ten seconds in all, with a pause on the last frame."""
    from knightstour.drawing.compose import compose
    from knightstour.drawing.raster import write_gif

    style = unused.without(style, unused.in_format(style, "gif"))
    style = unused.without(style, unused.in_figure(style, figures[-1]))
    scenes = [compose(figure, style) for figure in figures]
    beat = 10 * min(60, round(_ANIMATION_MILLISECONDS / len(scenes) / 10))
    milliseconds = [beat] * (len(scenes) - 1) + [_PAUSE_MILLISECONDS]
    write_gif(scenes, milliseconds, _scale(scenes, "gif", style.pixels), stream)


def _scale(scenes: Sequence[Scene], format: str, pixels: int | None) -> float:
    width, height = scenes[0].width, max(scene.height for scene in scenes)
    if pixels:
        return pixels / max(width, height)
    sharpest = 2.0 if format == "png" else 1.0
    if scenes[0].millimetres:
        sharpest = _PRINTED_PIXELS_A_MILLIMETRE * scenes[0].millimetres / width
    return min(sharpest, math.sqrt(_DEFAULT_AREA[format] / (width * height)), MAX_PIXELS / max(width, height))
