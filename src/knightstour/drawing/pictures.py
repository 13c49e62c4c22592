"""Figures as picture files, and the limits on them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import IO

import numpy as np

from knightstour.drawing.compose import compose
from knightstour.drawing.figure import Figure, Style
from knightstour.drawing.layout import MAX_NUMBERED_SQUARES, Layout
from knightstour.drawing.scene import Scene
from knightstour.drawing.svg import plotter_svg, svg_text
from knightstour.model.board import Board
from knightstour.model.errors import InputError, LimitError
from knightstour.model.limits import MAX_GRAPH_SQUARES, require_memory

PICTURE_FORMATS = ("svg", "png", "gif")
MAX_PICTURE_SQUARES = MAX_GRAPH_SQUARES
MAX_ANIMATED_SQUARES = 40_000
MAX_RASTER_SIDE_SQUARES = 8_000
MAX_LAYERS = 10_000
MAX_PIXELS = 16_384
MAX_FRAMES = 150

_BYTES_A_SQUARE = 60  # The path, its steps and its colours.
_DEFAULT_AREA = {"png": 20_000_000, "gif": 1_000_000}
_ANIMATION_MILLISECONDS = 10_000
_PAUSE_MILLISECONDS = 2_500


def check_picture(board: Board, format: str, style: Style) -> None:
    """Refuse what is too large to draw, before any work is done."""
    squares = math.prod(board.shape)
    limits = [
        (squares, MAX_PICTURE_SQUARES, "squares in a picture: save it as .npy, .txt or .csv"),
        (squares * (format == "gif"), MAX_ANIMATED_SQUARES, "squares in a .gif: save it as .png or .svg"),
        (squares * bool(style.numbers), MAX_NUMBERED_SQUARES, "numbered squares in a picture"),
        (max(board.shape) * (format != "svg"), MAX_RASTER_SIDE_SQUARES, f"squares a side in a .{format}"),
        (math.prod(board.shape[:-2]), MAX_LAYERS, "layers in a picture"),
    ]
    for count, limit, what in limits:
        if count > limit:
            raise LimitError(f"the {board} is too large to draw: the limit is {limit:,} {what}")
    require_memory(_BYTES_A_SQUARE * squares, f"a picture of the {board}")


def write_picture(figure: Figure, format: str, style: Style, stream: IO[bytes]) -> None:
    if format == "gif":
        write_animation(_growth(figure), style, stream)
    elif style.plotter:
        _write_plotter(figure, style, stream)
    else:
        write_scene(compose(figure, style), format, style.pixels, stream)


def write_scene(scene: Scene, format: str, pixels: int | None, stream: IO[bytes]) -> None:
    if format == "svg":
        stream.writelines(text.encode() for text in svg_text(scene, pixels))
    else:
        from knightstour.drawing.raster import write_png

        write_png(scene, _scale([scene], "png", pixels), stream)


def write_animation(figures: Sequence[Figure], style: Style, stream: IO[bytes]) -> None:
    """About ten seconds in all, with a pause on the last frame."""
    from knightstour.drawing.raster import write_gif

    scenes = [compose(figure, style) for figure in figures]
    beat = 10 * min(60, round(_ANIMATION_MILLISECONDS / len(scenes) / 10))
    milliseconds = [beat] * (len(scenes) - 1) + [_PAUSE_MILLISECONDS]
    write_gif(scenes, milliseconds, _scale(scenes, "gif", style.pixels), stream)


def _scale(scenes: Sequence[Scene], format: str, pixels: int | None) -> float:
    width, height = scenes[0].width, max(scene.height for scene in scenes)
    if pixels:
        return pixels / max(width, height)
    sharpest = 2 if format == "png" else 1
    return min(sharpest, math.sqrt(_DEFAULT_AREA[format] / (width * height)), MAX_PIXELS / max(width, height))


def _growth(figure: Figure) -> list[Figure]:
    """The path as it is drawn, a step or a few to a frame."""
    if figure.path is None or len(figure.path) < 2:
        return [figure]
    length, steps = len(figure.path), figure.step_numbers()
    frames = []
    for stop in range(1, length, math.ceil(length / MAX_FRAMES)):
        frames.append(
            replace(figure, path=figure.path[:stop], steps=steps[:stop], closed=False, growing=length)
        )
    return [*frames, figure]


def _write_plotter(figure: Figure, style: Style, stream: IO[bytes]) -> None:
    if figure.path is None or not len(figure.path):
        raise InputError("a plotter picture shows a path, and there is none here")
    layout = Layout(Figure(figure.board), Style(numbers=False))
    points = layout.centres(figure.path) - (layout.left, layout.top)
    last_corner = layout.corners(np.arange(layout.layers)).max(axis=0) - (layout.left, layout.top)
    width, height = (last_corner + np.array([layout.columns, layout.rows]) * layout.cell).astype(int)
    stream.writelines(
        text.encode() for text in plotter_svg(points, figure.closed, width, height, style.pixels)
    )
