"""Scenes as PNG and GIF. Pillow draws hard edges, so each scene is drawn large and then reduced."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import IO

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFont
from uharfbuzz import RasterDraw

from knightstour.drawing import palette
from knightstour.drawing.fonts import font_in, typeset
from knightstour.drawing.scene import Box, Dots, Inset, Lines, Mark, Mosaic, Scene, Text
from knightstour.runtime.arrays import Floats
from knightstour.runtime.clock import report
from knightstour.runtime.machine import require_memory

_ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}
_WORKING_PIXELS = 20_000_000  # Smoothing stops where the enlarged picture would pass this.
_PALETTE_SAMPLES = 4
_NEAR = 12  # Of 255.
_THIN_LINE = 3


def write_png(scene: Scene, scale: float, stream: IO[bytes]) -> None:
    image = paint(scene, scale) if scene.background else _see_through(scene, scale)
    dots_an_inch = 25.4 * image.width / scene.millimetres if scene.millimetres else 96 * scale
    image.save(stream, "PNG", dpi=(dots_an_inch, dots_an_inch))


def write_gif(scenes: Sequence[Scene], milliseconds: Sequence[int], scale: float, stream: IO[bytes]) -> None:
    """All frames share one palette, so that nothing flickers and each frame stores only what changed."""
    height = max(scene.height for scene in scenes)
    scenes = [replace(scene, height=height, marks=_kept(scene.marks)) for scene in scenes]
    require_memory(int(2 * len(scenes) * scenes[0].width * height * scale**2), "the animation")
    samples = [paint(scene, scale, 2) for scene in scenes[:: -math.ceil(len(scenes) / _PALETTE_SAMPLES)]]
    sheet = Image.fromarray(np.concatenate([np.asarray(sample) for sample in samples]))
    colours = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    colours.putpalette(_with_exact_flat_colours(colours, scenes[0].background or palette.PAPER))
    frames: list[Image.Image] = []
    for scene in scenes:
        report("drawing the frames", len(frames) / len(scenes))
        frames.append(paint(scene, scale, 2).quantize(palette=colours, dither=Image.Dither.NONE))
    frames[0].save(
        stream, "GIF", save_all=True, append_images=frames[1:], duration=list(milliseconds), loop=0
    )


def _with_exact_flat_colours(image: Image.Image, paper: str) -> list[int]:
    """The palette, with the entries close to the paper and the squares moved onto them."""
    entries = np.array(image.getpalette()).reshape(-1, 3)
    for colour in filter(None, (paper, palette.Palette.light, palette.Palette.dark)):
        wanted = ImageColor.getrgb(colour)
        distances = np.abs(entries - wanted).max(axis=1)
        if distances.min() <= _NEAR:  # Else the picture has no such colour.
            entries[distances <= max(8, distances.min())] = wanted
    return [int(value) for value in entries.ravel()]


def paint(scene: Scene, scale: float, most_smoothing: int = 3) -> Image.Image:
    width, height = max(1, round(scene.width * scale)), max(1, round(scene.height * scale))
    smoothing = max(1, min(most_smoothing, math.isqrt(_WORKING_PIXELS // (width * height))))
    require_memory(5 * width * height * smoothing**2, "the picture")
    image = Image.new("RGB", (width * smoothing, height * smoothing), scene.background or palette.PAPER)
    _Painter(image, scale * smoothing, np.zeros(2)).draw(scene.marks)
    return image.reduce(smoothing) if smoothing > 1 else image


def _see_through(scene: Scene, scale: float) -> Image.Image:
    """Pillow cannot blend onto nothing. What differs between white paper and black is the paper."""
    marks = _kept(scene.marks)
    on_white, on_black = (
        paint(replace(scene, marks=marks, background=paper), scale)
        for paper in (palette.PAPER, palette.BLACK)
    )
    opacity = ImageChops.invert(ImageChops.subtract(on_white, on_black).convert("L"))
    return Image.merge("RGBa", (*on_black.split(), opacity)).convert("RGBA")


def _kept(marks: Iterable[Mark]) -> list[Mark]:
    """The marks in a form that can be drawn twice."""
    return [replace(mark, marks=_kept(mark.marks)) if isinstance(mark, Inset) else mark for mark in marks]


class _Painter:
    """A point of the scene lands on the pixel `origin + zoom * point`."""

    def __init__(self, image: Image.Image, zoom: float, origin: Floats) -> None:
        self.image, self.zoom, self.origin = image, zoom, origin
        self.pen = ImageDraw.Draw(image, "RGBA")

    def draw(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            match mark:
                case Box():
                    self._box(mark)
                case Mosaic():
                    self._cells(mark)
                case Lines():
                    self._lines(mark)
                case Dots():
                    self._dots(mark)
                case Text():
                    self._text(mark)
                case Inset():
                    _Painter(self.image, self.zoom * mark.scale, self._at((mark.x, mark.y))).draw(mark.marks)

    def _at(self, points: object) -> Floats:
        pixels: Floats = self.origin + self.zoom * np.asarray(points, float)
        return pixels

    def _pixel(self, x: float, y: float) -> tuple[int, int]:
        left, top = self.origin.tolist()
        return round(left + x * self.zoom), round(top + y * self.zoom)

    def _box(self, box: Box) -> None:
        # Pillow's outlines lie inside the box, and SVG's on it.
        half = box.thickness / 2 if box.stroke else 0
        left, top = self._pixel(box.x - half, box.y - half)
        right, bottom = self._pixel(box.x + box.width + half, box.y + box.height + half)
        corners = (left, top, max(left, right - 1), max(top, bottom - 1))
        rounding = (box.rounding + half) * self.zoom if box.rounding else 0
        look = (box.fill, box.stroke, max(1, round(box.thickness * self.zoom)))
        if 2 * box.rounding >= box.width:
            self.pen.ellipse(corners, *look)
        elif rounding >= 2:  # Pillow fails on corners that barely fit.
            self.pen.rounded_rectangle(corners, rounding, *look)
        else:
            self.pen.rectangle(corners, *look)

    def _cells(self, cells: Mosaic) -> None:
        colours = [(*bytes.fromhex(colour[1:]), 255) if colour else (0, 0, 0, 0) for colour in cells.colours]
        small = Image.fromarray(np.array(colours, np.uint8)[cells.indices])
        left, top = self._pixel(cells.x, cells.y)
        right, bottom = self._pixel(cells.x + small.width * cells.side, cells.y + small.height * cells.side)
        if cells.indices.any() or cells.colours[0]:
            large = small.resize((max(1, right - left), max(1, bottom - top)), Image.Resampling.NEAREST)
            self.image.paste(large, (left, top), large)

    def _lines(self, lines: Lines) -> None:
        exact, opacity = lines.thickness * self.zoom, lines.opacity
        thickness = round(exact)
        if exact <= _THIN_LINE:  # Pillow's widths are whole, so a thin line is drawn wider and paler.
            thickness = max(1, math.ceil(exact))
            opacity *= exact / thickness
        colour = (*bytes.fromhex(lines.colour[1:]), round(255 * opacity))
        for points in lines.strokes():
            self.pen.line(self._at(points).ravel().tolist(), colour, thickness)
            if thickness > _THIN_LINE and opacity == 1:
                self._dots(Dots(points, lines.thickness / 2, lines.colour))

    def _dots(self, dots: Dots) -> None:
        radius = max(0, dots.radius * self.zoom - 0.5)
        for x, y in self._at(dots.centres).tolist():
            self.pen.ellipse((x - radius, y - radius, x + radius, y + radius), dots.colour)

    def _text(self, text: Text) -> None:
        line, size = typeset(text.text, text.bold, "ascii"), text.size * self.zoom
        if isinstance(line, str):
            weight = int(size / 40 + 0.3) if text.bold else 0  # The face has no bold, so it is thickened.
            x, y = self._at((text.x, text.baseline))
            self.pen.text(
                (x, y), line, text.colour, _own_face(size), _ANCHORS[text.anchor], stroke_width=weight
            )
            return
        left, baseline = self._at((text.left(line.width * text.size), text.baseline))
        for glyph in line.glyphs:
            font, pen = font_in(glyph.file), RasterDraw()
            scale = size / font.face.upem
            pen.transform = (scale, 0, 0, -scale, left + glyph.x * size, baseline - glyph.y * size)
            pen.draw_glyph(font, glyph.number)
            if (shape := pen.render()) and shape.extents.width and shape.extents.height:
                x, y, width, height, stride = shape.extents
                mask = Image.frombytes("L", (width, height), shape.buffer, "raw", "L", stride)
                self.image.paste(text.colour, (x, y), mask)


@lru_cache(maxsize=64)
def _own_face(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(1, size))
