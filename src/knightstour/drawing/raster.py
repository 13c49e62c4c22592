"""Scenes as PNG and GIF. Pillow draws hard edges, so each scene is drawn large and then reduced."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import IO

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from knightstour.drawing import palette
from knightstour.drawing.fonts import font_for
from knightstour.drawing.scene import Box, Cells, Dots, Lines, Scene, Text
from knightstour.model.clock import report
from knightstour.model.limits import require_memory

_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_WORKING_PIXELS = 20_000_000  # Smoothing stops where the enlarged picture would pass this.
_PALETTE_SAMPLES = 4


def write_png(scene: Scene, scale: float, stream: IO[bytes]) -> None:
    paint(scene, scale).save(stream, "PNG", dpi=(96 * scale, 96 * scale))


def write_gif(scenes: Sequence[Scene], milliseconds: Sequence[int], scale: float, stream: IO[bytes]) -> None:
    """All frames share one palette, so that nothing flickers and each frame stores only what changed."""
    height = max(scene.height for scene in scenes)
    scenes = [Scene(scene.width, height, list(scene.marks), scene.description) for scene in scenes]
    require_memory(int(2 * len(scenes) * scenes[0].width * height * scale**2), "the animation")
    samples = [paint(scene, scale, 2) for scene in scenes[:: -math.ceil(len(scenes) / _PALETTE_SAMPLES)]]
    sheet = Image.fromarray(np.concatenate([np.asarray(sample) for sample in samples]))
    colours = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    colours.putpalette(_with_exact_flat_colours(colours))
    frames: list[Image.Image] = []
    for scene in scenes:
        report("drawing the frames", len(frames) / len(scenes))
        frames.append(paint(scene, scale, 2).quantize(palette=colours, dither=Image.Dither.NONE))
    frames[0].save(
        stream, "GIF", save_all=True, append_images=frames[1:], duration=list(milliseconds), loop=0
    )


def _with_exact_flat_colours(image: Image.Image) -> list[int]:
    """The palette, with the entries close to the paper and the squares moved onto them."""
    entries = np.array(image.getpalette()).reshape(-1, 3)
    for colour in (palette.PAPER, palette.LIGHT_SQUARE, palette.DARK_SQUARE):
        wanted = ImageColor.getrgb(colour)
        distances = np.abs(entries - wanted).max(axis=1)
        entries[distances <= max(8, distances.min())] = wanted
    return [int(value) for value in entries.ravel()]


def paint(scene: Scene, scale: float, most_smoothing: int = 3) -> Image.Image:
    width, height = max(1, round(scene.width * scale)), max(1, round(scene.height * scale))
    smoothing = max(1, min(most_smoothing, math.isqrt(_WORKING_PIXELS // (width * height))))
    require_memory(5 * width * height * smoothing**2, "the picture")
    image = Image.new("RGB", (width * smoothing, height * smoothing), palette.PAPER)
    pen = ImageDraw.Draw(image, "RGBA")
    zoom = scale * smoothing
    for mark in scene.marks:
        match mark:
            case Box():
                _box(pen, mark, zoom)
            case Cells():
                _cells(image, mark, zoom)
            case Lines():
                _lines(pen, mark, zoom)
            case Dots():
                _dots(pen, mark, zoom)
            case Text():
                _text(pen, mark, zoom)
    return image.reduce(smoothing) if smoothing > 1 else image


def _box(pen: ImageDraw.ImageDraw, box: Box, zoom: float) -> None:
    half = box.thickness / 2 if box.stroke else 0  # Pillow's outlines lie inside the box, and SVG's on it.
    left, top = round((box.x - half) * zoom), round((box.y - half) * zoom)
    right, bottom = round((box.x + box.width + half) * zoom), round((box.y + box.height + half) * zoom)
    corners = (left, top, max(left, right - 1), max(top, bottom - 1))
    rounding = (box.rounding + half) * zoom if box.rounding else 0
    look = (box.fill, box.stroke, max(1, round(box.thickness * zoom)))
    if 2 * box.rounding >= box.width:
        pen.ellipse(corners, *look)
    elif rounding >= 2:  # Pillow fails on corners that barely fit.
        pen.rounded_rectangle(corners, rounding, *look)
    else:
        pen.rectangle(corners, *look)


def _cells(image: Image.Image, cells: Cells, zoom: float) -> None:
    colours = [(*bytes.fromhex(colour[1:]), 255) if colour else (0, 0, 0, 0) for colour in cells.colours]
    small = Image.fromarray(np.array(colours, np.uint8)[cells.indices])
    left, top = round(cells.x * zoom), round(cells.y * zoom)
    right = round((cells.x + small.width * cells.side) * zoom)
    bottom = round((cells.y + small.height * cells.side) * zoom)
    if cells.indices.any() or cells.colours[0]:
        large = small.resize((max(1, right - left), max(1, bottom - top)), Image.Resampling.NEAREST)
        image.paste(large, (left, top), large)


def _lines(pen: ImageDraw.ImageDraw, lines: Lines, zoom: float) -> None:
    colour = (*bytes.fromhex(lines.colour[1:]), round(255 * lines.opacity))
    thickness = max(1, round(lines.thickness * zoom))
    for points in lines.strokes():
        pen.line((points * zoom).ravel().tolist(), colour, thickness)
        if thickness > 3 and lines.opacity == 1:
            _dots(pen, Dots(points, lines.thickness / 2, lines.colour), zoom)


def _dots(pen: ImageDraw.ImageDraw, dots: Dots, zoom: float) -> None:
    radius = max(0, dots.radius * zoom - 0.5)
    for x, y in (dots.centres * zoom).tolist():
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), dots.colour)


def _text(pen: ImageDraw.ImageDraw, text: Text, zoom: float) -> None:
    font, letters = font_for(" ".join(text.text.split()), text.size * zoom)
    weight = int(text.size * zoom / 40 + 0.3) if text.bold else 0  # The face has no bold, so it is thickened.
    place = (text.x * zoom, text.baseline * zoom)
    pen.text(place, letters, text.colour, font, _ANCHORS[text.anchor], stroke_width=weight)
